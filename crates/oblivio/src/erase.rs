//! `erase`: decide, open the cases, erase, verify.

use std::sync::Arc;

use jiff::Timestamp;
use oblivio_core::schema::TableKind;
use oblivio_core::value::Value;
use oblivio_sql::erase::Stop;
use oblivio_sql::{Group, MOST_SUBJECTS, Record, Session};

use crate::admit::{Admitted, admit};
use crate::error::{ErrorKind, OrDatabase, Result};
use crate::inspect::unsearched;
use crate::journal::Journal;
use crate::report::{CaseState, Clocks, Report, Status};
use crate::service::{Oblivio, parse_keys};
use crate::state::State;

const INDEXED_WORDS: &str = "a full-text index keeps the words of deleted rows until it is optimized or has `secure-delete` on";

pub(crate) type Recorder = Arc<dyn Fn(&[Record]) -> std::io::Result<()> + Send + Sync>;

/// How [`Oblivio::erase`] works.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct EraseOptions {
    /// Leaves out the search for residue.
    pub no_scan: bool,
    /// Uses one transaction, whatever the size.
    pub atomic: bool,
    /// Erases an account even though an earlier one with its key was erased.
    pub new_account: bool,
    recorder: Option<Recorder>,
}

impl EraseOptions {
    /// Gives `recorder` every deleted row at least once, just before its transaction commits.
    /// If it fails, that transaction is rolled back.
    pub fn record_with(
        &mut self,
        recorder: impl Fn(&[Record]) -> std::io::Result<()> + Send + Sync + 'static,
    ) {
        self.recorder = Some(Arc::new(recorder));
    }
}

impl Oblivio {
    /// Erases the accounts with these keys now, and reports on each; a repeated key only once.
    ///
    /// Each is decided alone, so one that is refused or fails stops no other. Running it again is
    /// safe: it finishes an interrupted erasure, and takes rows that were written since.
    /// An `Err` means that nothing changed.
    pub async fn erase(
        &self,
        ids: &[impl AsRef<str> + Sync],
        options: &EraseOptions,
    ) -> Result<Vec<Report>> {
        let (mut connection, plan) = self.connect(true).await?;
        let keys = parse_keys(&plan, ids)?;
        let state = State::open_or_create(&self.config, &self.address).await?;
        let (mut session, mut reports) = (connection.session(), Vec::new());
        for keys in keys.chunks(MOST_SUBJECTS) {
            let (positions, keys): (Vec<_>, Vec<_>) = keys.iter().cloned().unzip();
            let first = reports.len();
            reports.extend(
                positions.iter().map(|at| Report { position: at + 1, ..Report::default() }),
            );
            let journal = Journal {
                recorder: options.recorder.as_ref(),
                ..Journal::new(&plan, Some(&state), &self.watcher)
            };
            match erase_group(
                &mut session,
                (&journal, &state),
                &keys,
                options,
                &mut reports[first..],
            )
            .await
            {
                Err(error) if error.kind() == ErrorKind::Input && first == 0 => return Err(error),
                Err(error) => {
                    let unfinished = reports[first..]
                        .iter_mut()
                        .filter(|report| report.status() == Status::Done);
                    unfinished.for_each(|report| report.error = Some(error.to_string()));
                }
                Ok(()) => {}
            }
        }
        connection.close().await;
        state.close().await;
        Ok(reports)
    }
}

async fn erase_group(
    session: &mut Session<'_>,
    (journal, state): (&Journal<'_>, &State),
    keys: &[Value],
    options: &EraseOptions,
    reports: &mut [Report],
) -> Result<()> {
    let (plan, now) = (journal.plan, Timestamp::now());
    let (mut members, mut own): (Vec<Admitted>, Vec<&mut Report>) = Default::default();
    for (admitted, report) in
        admit(session, journal, keys, options.new_account).await?.into_iter().zip(reports)
    {
        report.refused = admitted.obstacle.map(|obstacle| obstacle.explain(plan));
        if report.refused.is_none() {
            members.push(admitted);
            own.push(report);
        }
    }
    let subjects = members.iter_mut().map(Admitted::take_subject).collect();
    let mut group = Group::new(session, plan, journal, subjects, now).await.or_database()?;
    let decision = group.decide(session).await.or_database()?;
    for (at, report) in own.iter_mut().enumerate() {
        report.refused = decision.refusal(at).map(str::to_owned);
        report.shared_identifiers = group.shared_identifiers(at);
        members[at].describe(report);
        if !options.no_scan && decision.has_work(at) {
            report.warnings.extend(unsearched(&members[at].subject));
        }
    }
    let working: Vec<_> = (0..members.len()).filter(|at| decision.has_work(*at)).collect();
    if !working.is_empty() {
        session.ensure_writable().await.or_database()?;
    }
    let opened = state
        .begin_erasing(plan, &working.iter().map(|at| &members[*at]).collect::<Vec<_>>(), now)
        .await?;
    for (at, case) in working.iter().zip(opened) {
        (own[*at].case, own[*at].state) = (Some(case), Some(CaseState::Erasing));
    }
    journal.cases.get_or_init(|| own.iter().map(|report| report.case.clone()).collect());

    let (mut ended, mut withdrawn) = (Vec::new(), Vec::new());
    for ((outcome, report), member) in
        group.erase(session, decision, options.atomic).await.into_iter().zip(&mut own).zip(&members)
    {
        report.changes = outcome.changes;
        match outcome.stopped {
            Some(Stop::Refused(why)) => {
                (report.refused, report.changes) = (Some(why), Default::default());
                withdrawn.extend(report.case.take_if(|_| member.case.is_none()));
                report.state = report.state.filter(|_| report.case.is_some());
            }
            Some(Stop::Failed(error)) => report.error = Some(error.to_string()),
            None => ended.extend(report.case.clone()),
        }
    }
    state.withdraw(&withdrawn).await?;
    state.settle(&ended, Timestamp::now()).await?;

    let warning = if ended.is_empty() { None } else { session.scrub().await.or_database()? };
    let mut all_clocks = Vec::new();
    own.iter_mut().filter(|r| r.status() == Status::Done && r.case.is_some()).for_each(|report| {
        report.state = Some(CaseState::Settling);
        report.warnings.extend(warning.map(str::to_owned));
        if report.changes.found
            && plan.schema.tables.iter().any(|table| table.kind == TableKind::Virtual)
        {
            report.warnings.push(INDEXED_WORDS.to_owned());
        }
    });
    let mut clocks = state.clocks_of(&ended).await?;
    for report in &mut own {
        let clocks = report.case.as_ref().and_then(|case| clocks.remove(case)).unwrap_or_default();
        report.clocks = Clocks::summarise(&clocks);
        all_clocks.extend(clocks);
    }
    if !options.no_scan && own.iter().any(|report| report.status() == Status::Done) {
        let verdicts = group.verify(session, &all_clocks, None).await.or_database()?;
        for (report, verdict) in
            own.iter_mut().zip(verdicts).filter(|(report, _)| report.status() == Status::Done)
        {
            report.verdict = Some(verdict);
        }
    }
    Ok(())
}
