//! Deletes the retained rows whose retention period has ended.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use jiff::{SignedDuration, Timestamp};
use oblivio_engine::templates::PlannedCells;
use oblivio_engine::{Expired, RetainedRow, Subject};

use super::StepContext;
use crate::case::{AttentionKind, Case, after, describe};
use crate::error::{Cause, Error, Result};
use crate::external::{ExternalAction, ExternalContext, ExternalProgress};
use crate::journal::{Journal, Purpose, expiry_of};
use crate::report::Report;
use crate::source::AccountSource;

/// The pause before retained rows that could not be erased are tried again.
const PAUSE: SignedDuration = SignedDuration::from_hours(1);

/// What became of one case's retention periods.
#[derive(Default)]
struct Expiry<'a> {
    ended: Vec<&'a RetainedRow>,
    /// How many of those were on a row that is no longer the same.
    changed: usize,
    left: Vec<&'a RetainedRow>,
    outlasted: Vec<(&'a RetainedRow, Timestamp)>,
    why: Option<Error>,
    detail: Option<String>,
}

impl StepContext<'_> {
    /// The cases must be under the lease. Reports on each.
    pub async fn expire(
        self,
        source: &mut dyn AccountSource,
        cases: &[Case],
        now: Timestamp,
    ) -> Result<Vec<Report>> {
        let ids: Vec<_> = cases.iter().map(|case| case.id.clone()).collect();
        let positions: HashMap<_, _> = ids.iter().zip(0..).collect();
        let due = self.state.due_retained_rows(&ids, now).await?.into_iter();
        let due: Vec<(usize, RetainedRow)> =
            due.map(|(case, clock)| (positions[&case], clock)).collect();

        let mut expiries: Vec<Expiry> = cases.iter().map(|_| Expiry::default()).collect();
        let mut by_table: BTreeMap<_, Vec<_>> = BTreeMap::new();
        due.iter().for_each(|due| by_table.entry(&due.1.table).or_default().push(due));
        let mut wanted = Vec::new();
        for (table, due) in by_table {
            let keys: Vec<_> = due.iter().map(|(_, clock)| clock.key.clone()).collect();
            let (last, are_held) = (
                self.state.retention_of_rows(table, &keys).await?,
                self.state.are_held(table, &keys).await?,
            );
            for (((at, clock), last), is_held) in due.into_iter().zip(last).zip(are_held) {
                let later = last.map(|last| last.until).filter(|until| *until > now);
                match (later, self.misfit.cloned().or(is_held.then(Error::legal_hold))) {
                    // Another case keeps the row for longer. This period stays on record, for a
                    // hold to find it by.
                    (Some(until), _) => expiries[*at].outlasted.push((clock, until)),
                    (_, Some(error)) => expiries[*at].leave(clock, error),
                    _ => wanted.push((*at, clock.clone())),
                }
            }
        }

        let journal = Journal { purpose: Purpose::Expire(self.lease), ..self.journal() };
        journal.set_cases(ids.iter().cloned().map(Some));
        let names: Vec<_> = ids.iter().map(|id| expiry_of(id)).collect();
        let mut notes = self.state.notes_of(&names).await?;
        let subject = |case: &Case| Subject {
            notes: notes.remove(&expiry_of(&case.id)).unwrap_or_default(),
            is_closed: true,
            ..Subject::new(case.key.value.clone(), None)
        };
        let subjects = cases.iter().map(subject).collect();
        let mut group = source.start_group(&journal, subjects, now).await?;
        group.load_holds().await?;
        let outcomes = source.expire(&mut group, &mut wanted).await;
        let mut all_progress = Vec::from_iter(
            BTreeSet::from_iter(wanted.iter().map(|(at, _)| *at))
                .into_iter()
                .map(|at| ExternalProgress::new(at, &cases[at].key, Some(&cases[at]))),
        );
        ExternalContext {
            journal: &journal,
            group: &group,
            planned_cells: &PlannedCells::default(),
        }
        .visit(source, &mut all_progress, ExternalAction::Erase, |_| true)
        .await;
        // The periods stay on record until the rows' objects have gone too.
        let failures: HashMap<_, _> = all_progress
            .iter()
            .filter_map(|progress| Some((progress.position, progress.reason_to_wait()?)))
            .collect();
        let done = all_progress.iter().filter(|progress| {
            !self.plan.outlets.is_empty() && !failures.contains_key(&progress.position)
        });
        self.state
            .drop_notes(&Vec::from_iter(done.map(|progress| names[progress.position].clone())))
            .await?;
        for (position, (at, clock)) in wanted.iter().enumerate() {
            match outcomes.as_ref().map(|outcomes| &outcomes[position]) {
                _ if failures.contains_key(at) => expiries[*at].leave(clock, failures[at].clone()),
                Ok(Expired::Left(stop)) => expiries[*at].leave(clock, Error::of_stop(stop.clone())),
                Ok(expired) => {
                    expiries[*at].ended.push(clock);
                    expiries[*at].changed += usize::from(matches!(expired, Expired::Changed));
                }
                Err(error) => expiries[*at].leave(clock, error.clone()),
            }
        }
        for (at, expiry) in expiries.iter_mut().enumerate() {
            expiry.detail = Some(describe(&group.changes(at))).filter(|_| !expiry.ended.is_empty());
        }
        self.purge_deleted_data(source).await?;
        self.record_expiries(&ids, &expiries).await?;
        let report = |(at, (case, expiry)): (usize, (&Case, &Expiry))| {
            let mut report = Report {
                case: Some(case.id.clone()),
                state: Some(case.state),
                changes: group.changes(at),
                ..Report::default()
            };
            expiry.why.iter().for_each(|why| report.stop(why));
            report
        };
        Ok(cases.iter().zip(&expiries).enumerate().map(report).collect())
    }

    async fn record_expiries(self, ids: &[String], expiries: &[Expiry<'_>]) -> Result<()> {
        let (mut transaction, now) = (self.state.begin().await?, self.now());
        let mut cases = transaction.lock(ids).await?;
        for (case, expiry) in cases
            .iter_mut()
            .zip(expiries)
            .filter_map(|(case, expiry)| Some((case.as_mut()?, expiry)))
        {
            // The row may only be away for now, and a restore can bring it back.
            let ended = expiry.ended.iter().map(|clock| {
                (case.id.clone(), RetainedRow { has_ended: true, ..(*clock).clone() })
            });
            transaction.start_retention(&Vec::from_iter(ended)).await?;
            for (clock, until) in &expiry.outlasted {
                transaction.wake_retention(&case.id, &[clock], *until).await?;
            }
            if let Some(detail) = &expiry.detail {
                let changed = match expiry.changed {
                    0 => String::new(),
                    rows => format!("; left {rows} that the application has changed or replaced"),
                };
                case.end_retention(now, &format!("{detail}{changed}"));
            }
            match &expiry.why {
                Some(error) if error.cause == Cause::Interrupted => {}
                Some(error) => {
                    transaction.wake_retention(&case.id, &expiry.left, after(now, PAUSE)).await?;
                    if case.attention.is_none() || case.waits_for(AttentionKind::Retention) {
                        case.flag(
                            now,
                            AttentionKind::Retention,
                            &format!("rows are past their period, and still there: {error}"),
                        );
                    }
                }
                None => drop(
                    case.attention.take_if(|attention| attention.kind == AttentionKind::Retention),
                ),
            }
        }
        transaction.update(Vec::from_iter(cases.iter_mut().flatten())).await?;
        transaction.commit().await
    }
}

impl<'a> Expiry<'a> {
    fn leave(&mut self, clock: &'a RetainedRow, why: Error) {
        self.left.push(clock);
        self.why.get_or_insert(why);
    }
}
