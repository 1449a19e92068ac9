//! Suspends and reinstates.
//!
//! Both read the state while they have the account's row locked, so a request and its cancel end
//! with the account as the later of them wants it, in whatever order their steps run.

use std::time::{Duration, Instant};

use oblivio_sql::accounts::{self, Account};
use oblivio_sql::{Host, Moment, Progress, Session, switch};

use super::{Job, Parts, Stall};
use crate::admit::Admitted;
use crate::case::{AccountKey, AttentionKind, Case, CaseState, Duty};
use crate::error::{Error, OrDatabase, Result};
use crate::outside::Block;
use crate::state::Suspension;

const LOCK_WAIT: Duration = Duration::from_millis(500);
const PATIENCE: Duration = Duration::from_secs(10);
/// Their rows stay locked meanwhile.
const ACCOUNTS_AT_ONCE: usize = 200;
const LEAVING: &[CaseState] = &[CaseState::Pending, CaseState::Erasing];

impl Job<'_> {
    /// Begins a transaction with these rows locked. Says which are still there.
    async fn lock(self, session: &mut Session<'_>, rows: &[&Account]) -> Result<Vec<bool>> {
        let start = Instant::now();
        loop {
            let locked = match session.begin(LOCK_WAIT).await {
                Ok(()) => switch::lock(session, self.plan, rows).await,
                Err(error) => Err(error),
            };
            match locked {
                Err(error)
                    if error.kind == oblivio_sql::ErrorKind::Busy && start.elapsed() < PATIENCE =>
                {
                    session.rollback().await;
                    (self.oblivio.watcher)(Progress::waiting("a lock", start.elapsed()));
                    tokio::time::sleep(LOCK_WAIT / 10).await;
                }
                locked => return locked.or_database(),
            }
        }
    }

    async fn commit(self, session: &mut Session<'_>) -> oblivio_sql::Result<()> {
        self.journal().reached(Moment::BeforeCommit)?;
        session.commit().await?;
        self.journal().reached(Moment::AfterCommit)
    }

    /// Switches off those of the accounts that have a row: for an operator, or else for their cases.
    pub async fn suspend(
        self,
        session: &mut Session<'_>,
        members: &[&Admitted],
        by_operator: bool,
    ) -> Vec<Result<()>> {
        let mut results = Vec::new();
        for members in members.chunks(ACCOUNTS_AT_ONCE) {
            let mut parts = Parts::new(members.len());
            while let Some(part) = parts.next() {
                let result =
                    self.suspend_together(session, &members[part.clone()], by_operator).await;
                if let Err(error) = &result {
                    session.rollback().await;
                    if parts.retry(&part, error) {
                        continue;
                    }
                }
                results.extend(part.map(|_| result.clone()));
            }
        }
        results
    }

    async fn suspend_together(
        self,
        session: &mut Session<'_>,
        members: &[&Admitted],
        by_operator: bool,
    ) -> Result<()> {
        let present: Vec<_> = members
            .iter()
            .filter_map(|member| Some((*member, member.subject.row.as_ref()?)))
            .collect();
        if present.is_empty() {
            return Ok(());
        }
        let (keys, rows): (Vec<_>, Vec<_>) =
            present.iter().map(|(member, row)| (member.key.canonical.clone(), *row)).unzip();
        let is_there = self.lock(session, &rows).await?;
        let is_leaving = self.state.have_case(&keys, LEAVING).await?;
        let standings = self.state.standings(&keys).await?;
        let wanted: Vec<_> = (0..rows.len())
            .filter(|at| is_there[*at] && (by_operator || is_leaving[*at]))
            .collect();
        let earlier = |at: usize| standings[at].suspension_of(rows[at]);
        let accounts: Vec<_> = wanted
            .iter()
            .map(|at| (rows[*at], earlier(*at).map_or(&[][..], |earlier| &earlier.cells)))
            .collect();
        let cells =
            switch::suspend(session, self.plan, &self.journal(), &accounts).await.or_database()?;
        let suspension = |(&at, cells): (&usize, _)| {
            let suspension = Suspension {
                key: Some(present[at].0.key.value.clone()),
                created: rows[at].created.clone(),
                by_operator: by_operator || earlier(at).is_some_and(|earlier| earlier.by_operator),
                cells,
                identifiers: present[at].0.subject.identifiers.iter().cloned().collect(),
                stored: None,
            };
            (&keys[at], suspension)
        };
        // What the state records is shown as done, so whatever would fail the commit must fail first.
        session.check_deferred().await.or_database()?;
        self.state
            .save_suspensions(&Vec::from_iter(wanted.iter().zip(cells).map(suspension)))
            .await?;
        self.commit(session).await.or_database()
    }

    /// Switches an account on again, and says what came of it. An operator's suspension is lifted
    /// only `by_operator`.
    pub async fn reinstate(
        self,
        session: &mut Session<'_>,
        key: &AccountKey,
        (by_operator, is_leased): (bool, bool),
    ) -> Result<Reinstated> {
        let outcome = match self.reinstate_locked(session, key, by_operator).await {
            Ok(Reinstated::Leaving) => return Ok(Reinstated::Leaving),
            Ok(outcome) => outcome,
            Err(error) => {
                session.rollback().await;
                return Err(error);
            }
        };
        if !self.plan.outlets.is_empty() && !is_leased {
            self.take_for_providers(std::slice::from_ref(&key.canonical)).await?;
        }
        // Someone whom an operator keeps out stays out, and pays as before.
        let lifted = Block::lift_all(
            &self.journal(),
            self.state,
            &key.canonical,
            matches!(outcome, Reinstated::Banned),
        )
        .await?;
        Ok(if matches!(outcome, Reinstated::WasOn) && !lifted.is_empty() {
            Reinstated::Done(Vec::new())
        } else {
            outcome
        })
    }

    async fn reinstate_locked(
        self,
        session: &mut Session<'_>,
        key: &AccountKey,
        by_operator: bool,
    ) -> Result<Reinstated> {
        let (keys, values) =
            (std::slice::from_ref(&key.canonical), std::slice::from_ref(&key.value));
        let row = accounts::find(session, self.plan, &self.journal(), values)
            .await
            .or_database()?
            .remove(0);
        self.lock(session, &Vec::from_iter(&row)).await?;
        let is_own = |case: &Case| {
            row.as_ref().is_none_or(|row| case.fingerprint.has_created(&row.created) != Some(false))
        };
        let is_leaving = self.state.cases_of(keys).await?[0]
            .iter()
            .any(|case| case.state.is_leaving() && is_own(case));
        let standing = self.state.standings(keys).await?.remove(0);
        let mut outcome = match &standing.suspension {
            _ if is_leaving => Reinstated::Leaving,
            None => Reinstated::WasOn,
            Some(suspension) if suspension.by_operator && !by_operator => Reinstated::Banned,
            Some(_) => Reinstated::Done(Vec::new()),
        };
        if let (Reinstated::Done(changed), Some(row)) = (&mut outcome, &row)
            && let Some(suspension) = standing.suspension_of(row)
        {
            *changed = switch::reinstate(session, self.plan, row, &suspension.cells)
                .await
                .or_database()?;
        }
        self.commit(session).await.or_database()?;
        if let (Reinstated::Done(_), Some(suspension)) = (&outcome, &standing.suspension) {
            let mut transaction = self.state.begin().await?;
            transaction.drop_suspension(&key.canonical, suspension).await?;
            transaction.commit().await?;
        }
        Ok(outcome)
    }

    /// Does what a cancelled case still owes. The worker tries again if that fails.
    pub async fn finish_cancel(
        self,
        session: &mut Session<'_>,
        case: &Case,
    ) -> Result<Option<Case>> {
        let outcome = match self
            .reinstate(
                session,
                &case.key,
                (false, case.unsealed.holder.as_ref() == Some(&self.lease.id)),
            )
            .await
        {
            Ok(outcome) => outcome,
            Err(error) => {
                self.stall(&Vec::from_iter(Stall::of_error(case, &error))).await?;
                return Err(Error::failed(format!(
                    "it is cancelled, but still suspended until this is run again or the worker runs: {error}"
                )));
            }
        };
        let changed = self.state.change(std::slice::from_ref(&case.id), |_, case| {
            case.fulfil(self.oblivio.now(), Duty::Reinstate, &outcome.describe());
            case.release_from(AttentionKind::Failed);
            case.schedule();
        });
        Ok(changed.await?.remove(0))
    }
}

/// What came of reinstating.
pub(crate) enum Reinstated {
    /// These columns had been changed meanwhile, and were left so.
    Done(Vec<String>),
    WasOn,
    Banned,
    Leaving,
}

impl Reinstated {
    pub fn describe(&self) -> String {
        match self {
            Self::Done(changed) if changed.is_empty() => {
                "put back what suspending had overwritten".to_owned()
            }
            Self::Done(changed) => format!(
                "left `{}` as someone has set it since the suspension",
                changed.join("`, `")
            ),
            Self::WasOn => "there was no suspension to undo".to_owned(),
            Self::Banned => {
                "left it suspended, as `oblivio suspend` asked; `oblivio reinstate` ends that"
                    .to_owned()
            }
            Self::Leaving => "left it suspended, since it has an open case".to_owned(),
        }
    }
}
