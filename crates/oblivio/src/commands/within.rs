//! `erase_within`: an erasure that commits, or rolls back, with the caller's own transaction.

use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use oblivio_core::plan::Plan;
use oblivio_core::value::Value;
use oblivio_sql::{Address, Driver, Entry, Group, Session, accounts, switch};

use crate::admit::{Admitted, Meant, admit};
use crate::case::{Case, CaseState, What, Within};
use crate::config::Need;
use crate::error::{Error, OrDatabase, Result};
use crate::journal::{Journal, Purpose};
use crate::keys::parse_keys;
use crate::outside::{self, Reach};
use crate::report::{Clocks, Report};
use crate::service::Oblivio;
use crate::state::State;
use crate::steps::{HELD, Job, error_of};

const LONGEST_LOOK: Duration = Duration::from_secs(30);

/// An open `sqlx` transaction on the policy's database: SQLite, Postgres or MySQL.
pub trait Transaction: sealed::Lend + Send {}

mod sealed {
    pub trait Lend {
        fn lend(&mut self) -> oblivio_sql::Driver<'_>;
    }
}

impl Transaction for sqlx::Transaction<'_, sqlx::Sqlite> {}
impl sealed::Lend for sqlx::Transaction<'_, sqlx::Sqlite> {
    fn lend(&mut self) -> Driver<'_> {
        Driver::Sqlite(self)
    }
}

impl Transaction for sqlx::Transaction<'_, sqlx::Postgres> {}
impl sealed::Lend for sqlx::Transaction<'_, sqlx::Postgres> {
    fn lend(&mut self) -> Driver<'_> {
        Driver::Postgres(self)
    }
}

impl Transaction for sqlx::Transaction<'_, sqlx::MySql> {}
impl sealed::Lend for sqlx::Transaction<'_, sqlx::MySql> {
    fn lend(&mut self) -> Driver<'_> {
        Driver::MySql(self)
    }
}

impl Oblivio {
    /// Erases the account that has this key in `transaction`, which the caller commits or rolls back.
    ///
    /// The case is `unconfirmed` until the worker sees the commit. Only then does it enter the ledger,
    /// send its events and get its later passes; after a rollback it is forgotten. `before_erase`
    /// does not run, since the caller can clean up in the same transaction.
    ///
    /// After an `Err` the transaction is as it was, and can go on. The exception is a deadlock on
    /// MySQL, which rolls all of it back; the error says so.
    pub async fn erase_within(
        &self,
        transaction: &mut impl Transaction,
        id: &str,
    ) -> Result<Report> {
        let mut session = Session::join(transaction.lend(), &self.address).await.or_database()?;
        let report = self.erase_joined(&mut session, id).await;
        let left = session.leave(report.is_ok()).await.or_database();
        report.and_then(|report| left.map(|()| report))
    }

    /// Fails unless the caller's transaction is on the policy's database, and finds the same tables there.
    async fn ensure_own(&self, session: &mut Session<'_>, plan: &Plan) -> Result<()> {
        let (instance, address) = (session.instance().await.or_database()?, &self.address);
        let is_own = match address.path() {
            Some(_) => Address::file(Path::new(&instance)).identity() == address.identity(),
            None if self.ends.has_reached(&instance, plan) => true,
            None => {
                // Behind a pooler, callers such as this one may hold every connection that there is.
                let connecting = tokio::time::timeout(LONGEST_LOOK, self.connect(Need::Access));
                let no_room =
                    |_| Error::general("no second connection to the database could be had");
                connecting.await.map_err(no_room)??.0.close().await;
                self.ends.has_reached(&instance, plan)
            }
        };
        is_own.then_some(()).ok_or_else(|| {
            Error::input(format!(
                "the transaction is not one on {address}, the policy's database, or its search path leads to other tables"
            ))
        })
    }

    async fn erase_joined(&self, session: &mut Session<'_>, id: &str) -> Result<Report> {
        let plan = &self.config.plan(session, Need::Write).await?.plan;
        self.ensure_own(session, plan).await?;
        let keys = [parse_keys(plan, &[id])?.remove(0).1];
        let state = State::open_or_create(self).await?;
        let oblivio = &self.timed(session, &state).await?;
        let (lease, stop) = (state.lease(), AtomicBool::new(false));
        let job = Job { oblivio, state: &state, plan, misfit: None, lease: &lease, stop: &stop };
        // With the row locked, no earlier attempt is still open, and the worker can see that this one is.
        let row =
            accounts::find(session, plan, &job.journal(), &keys).await.or_database()?.remove(0);
        switch::lock(session, plan, &Vec::from_iter(&row)).await.or_database()?;
        let member = admit(session, &job.journal(), &keys, Meant::Asker).await?.remove(0);
        let report = job.erase_within(session, member).await;
        drop(lease);
        state.close().await;
        report
    }
}

impl Job<'_> {
    async fn erase_within(self, session: &mut Session<'_>, mut member: Admitted) -> Result<Report> {
        let mut report = Report { position: 1, ..Report::default() };
        member.describe(&mut report);
        let looks_erased = self.plan.leaves_tombstone()
            && member.subject.row.as_ref().is_some_and(|row| row.looks_erased);
        match (member.refusal(self.plan), &member.case) {
            // The reason of a hold is not for the person, who may be shown this.
            (Some(_), _) if member.standing.hold.is_some() => {
                return Err(Error::refused(HELD));
            }
            (Some(why), _) => return Err(Error::refused(why)),
            _ if member.subject.row.is_none() || member.subject.is_tombstone => return Ok(report),
            (_, Some(case)) if looks_erased && case.within.is_some() => return Ok(report),
            (_, Some(case))
                if !matches!(case.state, CaseState::Pending | CaseState::Unconfirmed) =>
            {
                return Err(Error::refused(
                    "its erasure has begun already, and the worker finishes it",
                ));
            }
            _ if looks_erased => {
                return Err(Error::refused(
                    "its row already looks like a tombstone, so the commit could not be seen; use `erase`",
                ));
            }
            _ => {}
        }
        let entry = Mutex::new(Entry::default());
        let journal = Journal { purpose: Purpose::Within(&entry), ..self.journal() };
        let mut group = Group::new(
            session,
            self.plan,
            &journal,
            vec![member.take_subject()],
            self.oblivio.now(),
        )
        .await
        .or_database()?;
        group.protect().await.or_database()?;
        if group.is_held(0) {
            return Err(Error::refused(HELD));
        }
        let decision = group.decide(session).await.or_database()?;
        if let Some(why) = decision.refusal(0) {
            return Err(Error::refused(why));
        }

        let foreseen = group
            .foresee(
                session,
                &outside::feeds(&journal, |outlet| outlet.is_store()),
                Some(&decision),
            )
            .await
            .or_database()?;
        let reach = Reach { journal: &journal, group: &group, foreseen: &foreseen };
        if let Some((_, refusal)) = reach.refusals(&[member.party(0)])?.pop() {
            return Err(refusal);
        }

        let (attempt, transaction) =
            (uuid::Uuid::new_v4().to_string(), session.transaction_id().await.or_database()?);
        let case = self
            .record_attempt(
                session,
                (&member, group.counted_on()),
                Within { attempt: attempt.clone(), transaction, ..Within::default() },
            )
            .await?;
        if let Some(stop) = group.erase(session, decision, true).await.remove(0) {
            self.conclude(&case.id, &attempt, Some(false), false).await?;
            return Err(error_of(stop));
        }
        let Entry { notes, clocks, records } =
            std::mem::take(&mut *entry.lock().unwrap_or_else(PoisonError::into_inner));
        let clocks: Vec<_> = clocks.into_iter().map(|(_, clock)| clock).collect();
        (report.changes, report.clocks, report.shared_identifiers) =
            (group.changes(0), Clocks::summarise(&clocks), group.shared_identifiers(0));
        let mut done = Some(Within {
            changes: report.changes.clone(),
            notes: notes.into_iter().map(|(_, note)| note).filter(|note| note.lasting).collect(),
            clocks,
            records: records.into_iter().map(|(_, record)| record).collect(),
            ..case.within.unwrap_or_default()
        });
        let save = |_, case: &mut Case| {
            if case.within.as_ref().is_some_and(|within| within.attempt == attempt) {
                case.within = done.take();
            }
        };
        self.state.change(std::slice::from_ref(&case.id), save).await?;
        match done {
            Some(_) => Err(Error::failed(
                "the worker did not see this transaction; is it on the policy's database?",
            )),
            None => {
                Ok(Report { case: Some(case.id), state: Some(CaseState::Unconfirmed), ..report })
            }
        }
    }

    async fn record_attempt(
        self,
        session: &mut Session<'_>,
        (member, counted_on): (&Admitted, &[Value]),
        within: Within,
    ) -> Result<Case> {
        let (mut transaction, now) = (self.state.begin().await?, self.oblivio.now());
        self.ensure_others_stay(session, &mut transaction, counted_on).await?;
        let known = transaction.lock(member.case_id().as_slice()).await?.pop().flatten();
        let is_new = known.is_none();
        let mut case = known.unwrap_or_else(|| {
            let mut case = Case::new(member.key.clone(), member.generation, now);
            case.state = CaseState::Unconfirmed;
            case.note(now, What::Requested, "requested by the application, within a transaction");
            case
        });
        if !matches!(case.state, CaseState::Pending | CaseState::Unconfirmed) {
            return Err(Error::failed("its case has just moved on; try again"));
        }
        case.learn(&member.subject);
        (case.within, case.policies) = (Some(within), vec![self.oblivio.config.digest.clone()]);
        case.schedule();
        match is_new {
            true => transaction.insert(vec![&mut case]).await?,
            false => transaction.update(vec![&mut case]).await?,
        }
        transaction.commit().await.map(|()| case)
    }
}
