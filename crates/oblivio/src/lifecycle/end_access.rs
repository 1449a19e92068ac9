//! Ends the access of accounts that are to go: suspends them, then revokes their sessions.

use std::collections::{BTreeSet, HashMap};

use oblivio_core::plan::{Plan, Source};
use oblivio_core::policy::Stage;
use oblivio_sql::accounts::{self, Identifier};
use oblivio_sql::erase::{Changes, Stop};
use oblivio_sql::{Group, Session, switch};

use super::{Job, Stall};
use crate::admit::Admitted;
use crate::case::{AttentionKind, CaseState, Duty, describe};
use crate::error::{Error, OrDatabase, Result};
use crate::outside::{self, Party, Reach, gives_access};

pub(crate) fn error_of(stop: Stop) -> Error {
    match stop {
        Stop::Refused(why) => Error::refused(why),
        Stop::Failed(error) => Error::of_database(error),
    }
}

fn places(party: Option<&Party>) -> Option<String> {
    // A user who is someone else's too was left alone.
    let reached =
        party?.outside.iter().filter(|(_, outside)| outside.shared == 0 || outside.erased > 0);
    let names = Vec::from_iter(reached.map(|(name, _)| name.as_str()));
    (!names.is_empty()).then(|| format!("at {}", names.join(", ")))
}

fn describe_suspension(plan: &Plan, has_row: bool, party: Option<&Party>) -> String {
    match (plan.subject.suspend.is_empty() || !has_row, places(party)) {
        (true, None) if !has_row => "suspended nothing, since the account's row is gone".to_owned(),
        (true, None) => "suspended nothing, since the policy has no `suspend`".to_owned(),
        (true, Some(places)) => format!("suspended the account {places}"),
        (false, None) => "suspended the account".to_owned(),
        (false, Some(places)) => format!("suspended the account, also {places}"),
    }
}

pub(crate) fn describe_revocation(plan: &Plan, changes: &Changes, party: Option<&Party>) -> String {
    match (plan.has_stage(Stage::Revoke), places(party)) {
        (false, None) => "revoked nothing, since no rule has `at = \"revoke\"`".to_owned(),
        (false, Some(places)) => format!("revoked its sessions {places}"),
        (true, None) => format!("revoked its sessions: {}", describe(changes)),
        (true, Some(places)) => {
            format!("revoked its sessions: {}; also {places}", describe(changes))
        }
    }
}

impl Job<'_> {
    /// Ends the access of accounts with a case, and leaves what fails to the worker.
    pub async fn end_access(
        self,
        session: &mut Session<'_>,
        members: &mut [Admitted],
    ) -> Result<Vec<Option<Error>>> {
        if members.is_empty() {
            return Ok(Vec::new());
        }
        let journal = self.journal();
        journal.set_cases(members.iter().map(Admitted::case_id));
        let subjects = members.iter().map(|member| member.subject.clone()).collect();
        let mut group = Group::new(session, self.plan, &journal, subjects, self.oblivio.now())
            .await
            .or_database()?;
        let all = Vec::from_iter(0..members.len());
        let failures = self.end_access_in(session, &mut group, (members, &all), true).await?;
        if !self.plan.feeds.is_empty() {
            let mut notes = self
                .state
                .notes_of(&Vec::from_iter(members.iter().filter_map(Admitted::case_id)))
                .await?;
            for member in members.iter_mut() {
                member.subject.notes =
                    member.case_id().and_then(|id| notes.remove(&id)).unwrap_or_default();
            }
        }
        let failed = members
            .iter()
            .zip(&failures)
            .filter_map(|(member, error)| Stall::of_error(member.case.as_ref()?, error.as_ref()?));
        self.stall(&Vec::from_iter(failed)).await.map(|()| failures)
    }

    /// The same for the `live` members of `group`. What is revoked counts for the cases `at_once`,
    /// unless an erasure follows, which counts all that the group did.
    pub(super) async fn end_access_in(
        self,
        session: &mut Session<'_>,
        group: &mut Group<'_>,
        (members, live): (&mut [Admitted], &[usize]),
        at_once: bool,
    ) -> Result<Vec<Option<Error>>> {
        let (plan, mut failures) = (self.plan, vec![None; members.len()]);
        let leaving: Vec<_> = live
            .iter()
            .copied()
            .filter(|at| members[*at].state().is_some_and(CaseState::is_leaving))
            .collect();
        if leaving.is_empty() {
            return Ok(failures);
        }
        let is_on = |at: &usize| {
            let (case, row) = (members[*at].case.as_ref(), members[*at].subject.row.as_ref());
            // An interrupted pass may have written the tombstone, which must stay as it is.
            let is_tombstone = plan.leaves_tombstone() && row.is_some_and(|row| row.looks_erased);
            !plan.subject.suspend.is_empty()
                && (!is_tombstone || case.is_some_and(|case| case.owes.contains(&Duty::Suspend)))
        };
        let on: Vec<_> = leaving.iter().copied().filter(is_on).collect();
        let suspended =
            self.suspend(session, &Vec::from_iter(on.iter().map(|at| &members[*at])), false).await;
        on.iter().zip(suspended).for_each(|(at, result)| failures[*at] = result.err());
        let owing = |duty| {
            let owes = |at: &&usize| {
                members[**at].case.as_ref().is_some_and(|case| case.owes.contains(&duty))
            };
            Vec::from_iter(leaving.iter().filter(owes).map(|at| members[*at].party(*at)))
        };
        let (mut blocked, mut signed_out, journal) =
            (owing(Duty::Suspend), owing(Duty::Revoke), self.journal());
        let feeds = outside::feeds(&journal, |outlet| {
            gives_access(outlet) && !(blocked.is_empty() && signed_out.is_empty())
        });
        let foreseen = group.foresee(session, &feeds, None).await.or_database()?;
        let keys: Vec<_> =
            blocked.iter().map(|party| members[party.subject].key.canonical.clone()).collect();
        Reach { journal: &journal, group, foreseen: &foreseen }
            .suspend(session, self.state, (&mut blocked, &keys), true)
            .await;
        blocked.iter().for_each(|party| {
            failures[party.subject] = failures[party.subject].take().or(party.failure())
        });
        let suspended_at = self.oblivio.now();
        let written = self.names_written(session, members, &on).await?;

        // An account that could not be suspended has all the more need of this.
        let mut unrevoked: Vec<_> = match group.revoke(session).await.or_database() {
            Ok(stops) => stops.into_iter().map(|stop| stop.map(error_of)).collect(),
            Err(error) => vec![Some(error); members.len()],
        };
        Reach { journal: &journal, group, foreseen: &foreseen }
            .revoke(session, &mut signed_out)
            .await;
        signed_out.iter().for_each(|party| {
            unrevoked[party.subject] = unrevoked[party.subject].take().or(party.failure())
        });
        let [blocked, signed_out] = [blocked, signed_out].map(|parties| {
            HashMap::<_, _>::from_iter(parties.into_iter().map(|party| (party.subject, party)))
        });
        let now = self.oblivio.now();
        let ids: Vec<_> = leaving.iter().filter_map(|at| members[*at].case_id()).collect();
        let mut transaction = self.state.begin().await?;
        let mut cases = transaction.lock(&ids).await?;
        for (&at, case) in leaving.iter().zip(&mut cases) {
            let Some(case) = case.as_mut().filter(|case| case.state.is_leaving()) else { continue };
            case.is_key_taken = members[at].is_key_taken();
            case.fingerprint.learn_names(written.get(&at).into_iter().flatten());
            let changes = group.changes(at);
            if failures[at].is_none() {
                case.fulfil(
                    suspended_at,
                    Duty::Suspend,
                    &describe_suspension(plan, members[at].subject.row.is_some(), blocked.get(&at)),
                );
            }
            signed_out.get(&at).into_iter().for_each(|party| case.reached(party));
            // Until it is suspended, it can sign in again.
            if failures[at].is_none() && unrevoked[at].is_none() {
                case.fulfil(
                    now,
                    Duty::Revoke,
                    &describe_revocation(plan, &changes, signed_out.get(&at)),
                );
            }
            if at_once {
                case.changes.add(&changes);
            }
            if at_once && !case.owes_access() {
                case.release_from(AttentionKind::Failed);
                case.schedule();
                // The keys of revoked rows may be other rows' by the time of the erasure.
                case.unsealed.has_ended_pass |= case.state == CaseState::Pending;
            }
        }
        transaction.update(Vec::from_iter(cases.iter_mut().flatten())).await?;
        transaction
            .note_revocations(
                &Vec::from_iter(
                    leaving
                        .iter()
                        .filter(|at| {
                            members[**at].subject.row.is_some() && unrevoked[**at].is_none()
                        })
                        .map(|at| &members[*at].key.canonical),
                ),
                now,
            )
            .await?;
        transaction.commit().await?;
        for (&at, case) in leaving.iter().zip(cases) {
            members[at].case = case;
            failures[at] = failures[at].take().or(unrevoked[at].clone());
        }
        Ok(failures)
    }

    /// What these members are called now, if suspending overwrites an identifier. The case must know its row by that too.
    async fn names_written(
        self,
        session: &mut Session<'_>,
        members: &[Admitted],
        on: &[usize],
    ) -> Result<HashMap<usize, BTreeSet<Identifier>>> {
        let subject = &self.plan.subject;
        let is_written = |source: &Source| {
            source.via.is_none()
                && subject.suspend.iter().any(|write| write.column == source.column)
        };
        if !subject.identifiers.iter().any(|identifier| identifier.sources.iter().any(is_written)) {
            return Ok(HashMap::new());
        }
        let on: Vec<_> =
            on.iter().copied().filter(|at| members[*at].subject.row.is_some()).collect();
        let rows: Vec<_> = on
            .iter()
            .map(|at| (&members[*at].key.value, members[*at].subject.row.as_ref()))
            .collect();
        let names = accounts::identifiers(session, self.plan, &self.journal(), &rows)
            .await
            .or_database()?;
        Ok(on.into_iter().zip(names).collect())
    }

    /// For each member, whether it is pending and someone has undone its suspension.
    pub async fn switched_on(
        self,
        session: &mut Session<'_>,
        members: &[Admitted],
    ) -> Result<Vec<bool>> {
        let suspended = members.iter().enumerate().filter_map(|(at, member)| {
            let row = member.subject.row.as_ref()?;
            let is_waiting = member.case.as_ref().is_some_and(|case| {
                case.state == CaseState::Pending && !case.owes.contains(&Duty::Suspend)
            });
            Some((at, (row, &member.standing.suspension_of(row).filter(|_| is_waiting)?.cells[..])))
        });
        let (positions, accounts): (Vec<_>, Vec<_>) = suspended.unzip();
        let mut switched_on = vec![false; members.len()];
        for (at, is_undone) in positions
            .into_iter()
            .zip(switch::is_undone(session, self.plan, &accounts).await.or_database()?)
        {
            switched_on[at] = is_undone;
        }
        Ok(switched_on)
    }
}
