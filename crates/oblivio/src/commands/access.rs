//! `suspend`, `reinstate` and `revoke`: the steps alone, as for a stolen account.

use oblivio_core::policy::Stage;
use oblivio_sql::erase::{Changes, Stop};
use oblivio_sql::{Group, Session};

use crate::admit::{Admitted, Meant, admit};
use crate::case::{CaseState, Origin, What};
use crate::config::Need;
use crate::error::{Error, OrDatabase, Result};
use crate::events::{Event, EventKind};
use crate::keys::{Named, parse_keys};
use crate::outside::{self, Party, Reach, gives_access};
use crate::request::{NOTHING_TO_REVOKE, NOTHING_TO_SUSPEND};
use crate::revision::Matter;
use crate::service::Oblivio;
use crate::state::State;
use crate::status::Summary;
use crate::steps::{Job, Reinstated, Site, describe_revocation, error_of};

#[derive(Clone, Copy)]
enum Step {
    Suspend,
    Reinstate,
    Revoke,
}

/// What a step did.
struct Done {
    what: What,
    event: Option<EventKind>,
    detail: String,
    warning: Option<String>,
}

impl Oblivio {
    /// Switches an account off, until [`Oblivio::reinstate`]. A cancel does not undo this.
    pub async fn suspend(&self, id: &str, origin: &Origin) -> Result<Summary> {
        self.ensure_reversible()?;
        self.take_step(id, Step::Suspend, origin).await
    }

    /// Puts back what suspending overwrote. It is refused while the account has an open case,
    /// and if it was suspended anew after [`Origin::if_revision`].
    pub async fn reinstate(&self, id: &str, origin: &Origin) -> Result<Summary> {
        self.take_step(id, Step::Reinstate, origin).await
    }

    /// Ends an account's sessions, by the rules with `at = "revoke"`.
    pub async fn revoke(&self, id: &str, origin: &Origin) -> Result<Summary> {
        self.take_step(id, Step::Revoke, origin).await
    }

    async fn take_step(&self, id: &str, step: Step, origin: &Origin) -> Result<Summary> {
        origin.ensure_fits()?;
        let connected = self.connect(Need::Access).await?;
        let (_, key) = parse_keys(&connected.1.plan, &[id])?.remove(0);
        self.ensure_connectors(gives_access)?;
        let mut site = Site::new(self, connected, State::open_or_create(self).await?);
        let (job, mut session) = site.job();
        let summaries = async {
            let member =
                admit(&mut session, &job.journal(), &[key], Meant::Present).await?.remove(0);
            if let (Step::Reinstate, Some(suspension)) = (step, &member.standing.suspension) {
                Matter::Suspension(Some(suspension)).ensure_as_seen(origin)?;
            }
            let done = job.take_step(&mut session, &member, step).await?;
            job.record_step(member, done, origin).await
        };
        let summaries = summaries.await;
        site.close().await;
        Summary::only(summaries?)
    }
}

impl Job<'_> {
    async fn take_step(
        self,
        session: &mut Session<'_>,
        member: &Admitted,
        step: Step,
    ) -> Result<Done> {
        let open = |state: CaseState| {
            Error::refused(format!(
                "the case of this account is {}, and only `oblivio cancel` undoes a request",
                state.name()
            ))
        };
        match (step, member.obstacle, member.state()) {
            (_, Some(obstacle), _) => Err(Error::refused(obstacle.explain(self.plan))),
            (Step::Reinstate, _, Some(state)) => Err(open(state)),
            _ if member.subject.row.is_none() || member.subject.is_tombstone => {
                Err(Error::no_account())
            }
            (Step::Suspend, ..) => {
                self.suspend(session, &[member], true).await.remove(0)?;
                let party = self.step_outside(session, member, step).await?.1;
                let is_idle = self.plan.subject.suspend.is_empty() && party.outside.is_empty();
                Ok(Done {
                    what: What::Suspended,
                    event: Some(EventKind::ProfileSuspended),
                    detail: "suspended, whatever becomes of the case".to_owned(),
                    warning: is_idle.then(|| NOTHING_TO_SUSPEND.to_owned()),
                })
            }
            (Step::Reinstate, ..) => {
                let outcome = self.reinstate(session, &member.key, (true, false)).await?;
                let (event, is_plain) = match &outcome {
                    Reinstated::Leaving => return Err(open(CaseState::Pending)),
                    Reinstated::Done(changed) => {
                        (Some(EventKind::ProfileReinstated), changed.is_empty())
                    }
                    _ => (None, false),
                };
                Ok(Done {
                    what: What::Reinstated,
                    event,
                    detail: outcome.describe(),
                    warning: (!is_plain).then(|| outcome.describe()),
                })
            }
            (Step::Revoke, ..) => {
                let (changes, party) = self.step_outside(session, member, step).await?;
                let is_idle = !self.plan.has_stage(Stage::Revoke) && party.outside.is_empty();
                let (detail, warning) = (
                    describe_revocation(self.plan, &changes, Some(&party)),
                    is_idle.then(|| NOTHING_TO_REVOKE.to_owned()),
                );
                Ok(Done {
                    what: What::Revoked,
                    event: Some(EventKind::SessionsRevoked),
                    detail,
                    warning,
                })
            }
        }
    }

    /// Suspends at providers; or revokes there, in stores, and in the database.
    async fn step_outside(
        self,
        session: &mut Session<'_>,
        member: &Admitted,
        step: Step,
    ) -> Result<(Changes, Party)> {
        // The keys of revoked rows are kept until the stores have been reached, in this run or the next.
        let (journal, name, mut subject) = (
            self.journal(),
            [self.state.revocation_of(&member.key.canonical)],
            member.subject.clone(),
        );
        journal.set_cases([Some(name[0].clone())]);
        subject.notes.extend(self.state.notes_of(&name).await?.into_values().flatten());
        let mut group = Group::new(session, self.plan, &journal, vec![subject], self.oblivio.now())
            .await
            .or_database()?;
        let foreseen = group
            .foresee(session, &outside::feeds(&journal, gives_access), None)
            .await
            .or_database()?;
        let mut parties = [Party::new(0, uuid::Uuid::new_v4().to_string())];
        if let Step::Suspend = step {
            let keys = std::slice::from_ref(&member.key.canonical);
            Reach { journal: &journal, group: &group, foreseen: &foreseen }
                .suspend(session, self.state, (&mut parties, keys), false)
                .await;
        } else {
            let stop = group.revoke(session).await.or_database().map(|mut stops| stops.remove(0));
            Reach { journal: &journal, group: &group, foreseen: &foreseen }
                .revoke(session, &mut parties)
                .await;
            // The other rows have gone, so it cannot be said that nothing changed.
            let partly =
                |stop| Error::failed(format!("not all could be revoked: {}", error_of(stop)));
            stop?
                .map(|stop| match stop {
                    Stop::Refused(_) => partly(stop),
                    _ => error_of(stop),
                })
                .or(parties[0].failure())
                .map_or(Ok(()), Err)?;
            self.state.drop_notes(&name).await?;
        }
        let [party] = parties;
        party.failure().map_or(Ok((group.changes(0), party)), Err)
    }

    async fn record_step(
        self,
        member: Admitted,
        done: Done,
        origin: &Origin,
    ) -> Result<Vec<Summary>> {
        let (key, id, now) = (&member.key, member.case_id(), self.oblivio.now());
        let mut transaction = self.state.begin().await?;
        let mut case = transaction.lock(id.as_slice()).await?.pop().flatten();
        case.iter_mut().for_each(|case| case.note_from(now, done.what, &done.detail, origin));
        transaction.update(Vec::from_iter(&mut case)).await?;
        if done.what == What::Revoked {
            transaction.note_revocations(&[&key.canonical], now).await?;
        }
        let event = done
            .event
            .map(|kind| (key.canonical.clone(), Event::new(kind, now, key, id.as_deref())));
        transaction.enqueue(Vec::from_iter(event)).await?;
        transaction.commit().await?;
        let warnings: Vec<_> = done
            .warning
            .into_iter()
            .chain(self.tell(std::slice::from_ref(&key.canonical)).await)
            .collect();
        self.summarise(
            vec![Named { position: 0, key: member.key, case }],
            &[Ok(done.event.is_some())],
            &warnings,
        )
        .await
    }
}
