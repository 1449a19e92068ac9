//! `plan` and `verify`, which change nothing: not the database, and not the state.

use oblivio_sql::accounts::Identifier;
use oblivio_sql::{Clock, Group, MOST_SUBJECTS, Session, Subject};

use crate::admit::{Admitted, Meant, Obstacle, admit};
use crate::config::Need;
use crate::error::{Error, OrDatabase, Result};
use crate::journal::Journal;
use crate::keys::parse_keys;
use crate::outside::{self, Errand, Reach};
use crate::replica::verify;
use crate::report::{Clocks, Report};
use crate::service::Oblivio;
use crate::state::State;

/// How [`Oblivio::plan`] works.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct PlanOptions {
    /// Also searches for what the erasure would leave.
    pub scan: bool,
    /// Plans for an account even though an earlier one with its key was erased.
    pub new_account: bool,
}

impl Oblivio {
    /// Says what [`Oblivio::erase`] would do with these keys, and by which rules.
    pub async fn plan(
        &self,
        ids: &[impl AsRef<str> + Sync],
        options: &PlanOptions,
    ) -> Result<Vec<Report>> {
        let (mut connection, planned) = self.connect(Need::Read).await?;
        let keys = parse_keys(&planned.plan, ids)?;
        let state = State::open(self).await?;
        let journal = Journal::new(self, &planned.plan, state.as_deref());
        let (session, mut reports) = (&mut connection.session(), Vec::new());
        for keys in keys.chunks(MOST_SUBJECTS) {
            let (positions, keys): (Vec<_>, Vec<_>) = keys.iter().cloned().unzip();
            let members =
                admit(session, &journal, &keys, Meant::new_account(options.new_account)).await?;
            let refusals = members.iter().map(|member| member.refusal(journal.plan)).collect();
            let previews = preview(session, &journal, members, refusals, options.scan).await?;
            reports.extend(
                previews
                    .into_iter()
                    .zip(positions)
                    .map(|(report, at)| Report { position: at + 1, ..report }),
            );
        }
        connection.close().await;
        close(state.as_deref()).await;
        Ok(reports)
    }

    /// Looks for what is there of the account with this key, whether or not it was erased.
    /// `identifiers` are further values to search for, such as a former address.
    pub async fn verify(&self, id: &str, identifiers: &[impl AsRef<str> + Sync]) -> Result<Report> {
        let (mut connection, planned) = self.connect(Need::Read).await?;
        let plan = &planned.plan;
        let keys: Vec<_> = parse_keys(plan, &[id])?.into_iter().map(|(_, key)| key).collect();
        let state = State::open(self).await?;
        let (journal, session) =
            (Journal::new(self, plan, state.as_deref()), &mut connection.session());
        let mut admitted = admit(session, &journal, &keys, Meant::Earlier).await?.remove(0);
        let mut report = Report { position: 1, ..Report::default() };
        admitted.describe(&mut report);
        match admitted.obstacle {
            Some(Obstacle::LaterAccount) => report.warnings.push(
                "a later account has this key; only the erased one was looked for".to_owned(),
            ),
            Some(Obstacle::Doubt) => {
                return Ok(Report { refused: Some(crate::steps::DOUBT.to_owned()), ..report });
            }
            Some(obstacle) => {
                return Ok(Report { refused: Some(obstacle.explain(plan)), ..report });
            }
            None => {}
        }
        let mut subject = admitted.take_subject();
        for text in identifiers {
            let given = Identifier::new("given", &text.as_ref().into());
            subject
                .identifiers
                .push(given.ok_or_else(|| Error::input("an identifier to look for is empty"))?);
        }
        report.warnings.extend(unsearched(&subject));
        let mut group =
            Group::new(session, plan, &journal, vec![subject], self.now()).await.or_database()?;
        let clocks = running_clocks(state.as_deref(), Vec::from_iter(report.case.clone())).await?;
        report.verdict = verify(session, &journal, (&mut group, &keys), &clocks, None).await?.pop();
        let mut parties = [admitted.party(0)];
        let foreseen = group
            .foresee(session, &outside::feeds(&journal, |_| true), None)
            .await
            .or_database()?;
        Reach { journal: &journal, group: &group, foreseen: &foreseen }
            .visit(session, &mut parties, Errand::Verify, |_| true)
            .await;
        report.verdict.iter_mut().for_each(|verdict| parties[0].judge(verdict));
        report.outside = std::mem::take(&mut parties[0].outside);
        report.changes.found =
            report.verdict.as_ref().is_some_and(|verdict| !verdict.residue.is_empty());
        (report.clocks, report.shared_identifiers) =
            (Clocks::summarise(&clocks), group.shared_identifiers(0));
        connection.close().await;
        close(state.as_deref()).await;
        Ok(report)
    }
}

/// What a pass would do with each member, except those that have a refusal already.
pub(crate) async fn preview(
    session: &mut Session<'_>,
    journal: &Journal<'_>,
    members: Vec<Admitted>,
    refusals: Vec<Option<String>>,
    scan: bool,
) -> Result<Vec<Report>> {
    let (plan, mut subjects, mut own, mut reports) =
        (journal.plan, Vec::new(), Vec::new(), Vec::new());
    let mut parties = Vec::new();
    for (mut member, refused) in members.into_iter().zip(refusals) {
        let mut report = Report { refused, ..Report::default() };
        member.describe(&mut report);
        if report.refused.is_none() {
            parties.push(member.party(subjects.len()));
            subjects.push(member.take_subject());
            own.push(reports.len());
        }
        reports.push(report);
    }
    let keys: Vec<_> = subjects.iter().map(|subject| subject.key.clone()).collect();
    if own.is_empty() {
        return Ok(reports);
    }
    let mut group =
        Group::new(session, plan, journal, subjects, journal.oblivio.now()).await.or_database()?;
    group.protect().await.or_database()?;
    let decision = group.decide(session).await.or_database()?;
    let cases = own.iter().filter_map(|at| reports[*at].case.clone());
    let mut clocks = running_clocks(journal.state, cases.collect()).await?;
    for (at, preview) in own.iter().zip(decision.previews(plan, own.len())) {
        let report = &mut reports[*at];
        (report.changes, report.steps, report.recounts) =
            (preview.changes, preview.steps, preview.recounts);
        report.clocks = Clocks::summarise(&preview.clocks);
        clocks.extend(preview.clocks);
    }
    let mut verdicts = match scan {
        true => verify(session, journal, (&mut group, &keys), &clocks, Some(&decision))
            .await?
            .into_iter(),
        false => Vec::new().into_iter(),
    };
    for (subject, &at) in own.iter().enumerate() {
        reports[at].refused = decision.refusal(subject).map(str::to_owned);
        reports[at].shared_identifiers = group.shared_identifiers(subject);
        reports[at].verdict = verdicts.next().filter(|_| reports[at].refused.is_none());
    }
    let foreseen = group
        .foresee(session, &outside::feeds(journal, |_| true), Some(&decision))
        .await
        .or_database()?;
    let reach = Reach { journal, group: &group, foreseen: &foreseen };
    for (subject, refusal) in reach.refusals(&parties)? {
        reports[own[subject]].refused.get_or_insert(refusal.to_string());
    }
    parties.retain(|party| reports[own[party.subject]].refused.is_none());
    reach.visit(session, &mut parties, Errand::Plan, |_| true).await;
    for party in parties {
        let report = &mut reports[own[party.subject]];
        report.changes.found |= party.outside.values().any(|outside| outside.erased > 0);
        (report.error, report.outside) =
            (party.failure().map(|error| error.to_string()), party.outside);
    }
    Ok(reports)
}

pub(crate) async fn close(state: Option<&State>) {
    if let Some(state) = state {
        state.close().await;
    }
}

/// A warning, if the scan has nothing to look for in text.
pub(crate) fn unsearched(subject: &Subject) -> Option<String> {
    let warning = "no identifier of this account is known, so text was not searched for any; \
                   give them to `verify` with --identifier";
    subject.identifiers.is_empty().then(|| warning.to_owned())
}

async fn running_clocks(state: Option<&State>, cases: Vec<String>) -> Result<Vec<Clock>> {
    match state {
        Some(state) => Ok(state.clocks_of(&cases).await?.into_values().flatten().collect()),
        None => Ok(Vec::new()),
    }
}
