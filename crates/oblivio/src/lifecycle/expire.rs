//! Ends the clocks whose time has come.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use jiff::{SignedDuration, Timestamp};
use oblivio_sql::erase::Expired;
use oblivio_sql::feeds::Foreseen;
use oblivio_sql::{Clock, Group, Session, Subject};

use super::{HELD, Job, error_of};
use crate::case::{AttentionKind, Case, What, after, describe};
use crate::error::{Cause, Error, OrDatabase, Result};
use crate::journal::{Journal, Purpose, expiry_of};
use crate::outside::{Errand, Reach};
use crate::report::Report;

/// How long clocks wait whose rows could not be erased.
const PAUSE: SignedDuration = SignedDuration::from_hours(1);

/// What became of one case's clocks.
#[derive(Default)]
struct Ending<'a> {
    ended: Vec<&'a Clock>,
    /// How many of those were on a row that is no longer the same.
    changed: usize,
    left: Vec<&'a Clock>,
    outlasted: Vec<(&'a Clock, Timestamp)>,
    why: Option<Error>,
    detail: Option<String>,
}

impl Job<'_> {
    /// The cases must be under the lease. Reports on each.
    pub async fn expire(
        self,
        session: &mut Session<'_>,
        cases: &[Case],
        now: Timestamp,
    ) -> Result<Vec<Report>> {
        let ids: Vec<_> = cases.iter().map(|case| case.id.clone()).collect();
        let positions: HashMap<_, _> = ids.iter().zip(0..).collect();
        let due = self.state.due_clocks(&ids, now).await?.into_iter();
        let due: Vec<(usize, Clock)> = due.map(|(case, clock)| (positions[&case], clock)).collect();

        let mut endings: Vec<Ending> = cases.iter().map(|_| Ending::default()).collect();
        let mut by_table: BTreeMap<_, Vec<_>> = BTreeMap::new();
        due.iter().for_each(|due| by_table.entry(&due.1.table).or_default().push(due));
        let mut wanted = Vec::new();
        for (table, due) in by_table {
            let keys: Vec<_> = due.iter().map(|(_, clock)| clock.key.clone()).collect();
            let (last, are_held) = (
                self.state.clocks_on(table, &keys).await?,
                self.state.are_held(table, &keys).await?,
            );
            for (((at, clock), last), is_held) in due.into_iter().zip(last).zip(are_held) {
                let later = last.map(|last| last.until).filter(|until| *until > now);
                match (later, self.misfit.cloned().or(is_held.then(|| Error::refused(HELD)))) {
                    // Another case keeps the row for longer. This clock stays, for a hold to find it by.
                    (Some(until), _) => endings[*at].outlasted.push((clock, until)),
                    (_, Some(error)) => endings[*at].leave(clock, error),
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
        let mut group =
            Group::new(session, self.plan, &journal, cases.iter().map(subject).collect(), now)
                .await
                .or_database()?;
        group.protect().await.or_database()?;
        let outcomes = group.expire(session, &mut wanted).await;
        let mut parties = Vec::from_iter(
            BTreeSet::from_iter(wanted.iter().map(|(at, _)| *at))
                .into_iter()
                .map(|at| cases[at].party(at)),
        );
        Reach { journal: &journal, group: &group, foreseen: &Foreseen::default() }
            .visit(session, &mut parties, Errand::Erase, |_| true)
            .await;
        // The clocks stay until the rows' objects have gone too.
        let failures: HashMap<_, _> =
            parties.iter().filter_map(|party| Some((party.subject, party.hindrance()?))).collect();
        let done = parties.iter().filter(|party| {
            !self.plan.outlets.is_empty() && !failures.contains_key(&party.subject)
        });
        self.state
            .drop_notes(&Vec::from_iter(done.map(|party| names[party.subject].clone())))
            .await?;
        for (position, (at, clock)) in wanted.iter().enumerate() {
            match outcomes.as_ref().map(|outcomes| &outcomes[position]) {
                _ if failures.contains_key(at) => endings[*at].leave(clock, failures[at].clone()),
                Ok(Expired::Left(stop)) => endings[*at].leave(clock, error_of(stop.clone())),
                Ok(expired) => {
                    endings[*at].ended.push(clock);
                    endings[*at].changed += usize::from(matches!(expired, Expired::Changed));
                }
                Err(error) => endings[*at].leave(clock, Error::of_database(error.clone())),
            }
        }
        for (at, ending) in endings.iter_mut().enumerate() {
            ending.detail = Some(describe(&group.changes(at))).filter(|_| !ending.ended.is_empty());
        }
        session
            .scrub()
            .await
            .or_database()?
            .into_iter()
            .for_each(|warning| self.oblivio.warn(warning));
        self.record_endings(&ids, &endings).await?;
        let report = |(at, (case, ending)): (usize, (&Case, &Ending))| {
            let mut report = Report {
                case: Some(case.id.clone()),
                state: Some(case.state),
                changes: group.changes(at),
                ..Report::default()
            };
            ending.why.iter().for_each(|why| report.stop(why));
            report
        };
        Ok(cases.iter().zip(&endings).enumerate().map(report).collect())
    }

    async fn record_endings(self, ids: &[String], endings: &[Ending<'_>]) -> Result<()> {
        let (mut transaction, now) = (self.state.begin().await?, self.oblivio.now());
        let mut cases = transaction.lock(ids).await?;
        for (case, ending) in cases
            .iter_mut()
            .zip(endings)
            .filter_map(|(case, ending)| Some((case.as_mut()?, ending)))
        {
            // The row may only be away for now, and a restore can bring it back.
            let ended = ending
                .ended
                .iter()
                .map(|clock| (case.id.clone(), Clock { has_ended: true, ..(*clock).clone() }));
            transaction.start_clocks(&Vec::from_iter(ended)).await?;
            for (clock, until) in &ending.outlasted {
                transaction.wake_clocks(&case.id, &[clock], *until).await?;
            }
            if let Some(detail) = &ending.detail {
                let changed = match ending.changed {
                    0 => String::new(),
                    rows => format!("; left {rows} that the application has changed or replaced"),
                };
                case.note(
                    now,
                    What::Expired,
                    &format!("a retention period ended: {detail}{changed}"),
                );
            }
            match &ending.why {
                Some(error) if error.cause == Cause::Interrupted => {}
                Some(error) => {
                    transaction.wake_clocks(&case.id, &ending.left, after(now, PAUSE)).await?;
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

impl<'a> Ending<'a> {
    fn leave(&mut self, clock: &'a Clock, why: Error) {
        self.left.push(clock);
        self.why.get_or_insert(why);
    }
}
