//! `erase_within`: an erasure that commits, or rolls back, with the caller's own transaction.

use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use oblivio_core::plan::Plan;
use oblivio_core::policy::Outlet;
use oblivio_core::value::Value;
use oblivio_db::{Address, Link};
use oblivio_engine::accounts::TombstoneCell;
use oblivio_engine::{Decision, JournalEntry};

use super::within_cache;
use crate::case::{Case, CaseState, Overwritten, RowEvidence, What, Within, parse_id};
use crate::context::Context;
use crate::error::{Answer, Error, Result};
use crate::external::{ExternalContext, read_template_inputs};
use crate::journal::{Journal, Purpose};
use crate::lifecycle::{
    AccountChoice, AttemptOutcome, ResolvedAccount, StepContext, identify_one, with_checked_clock,
};
use crate::report::{Clocks, Report};
use crate::source::{
    AccountGroup, AccountSource, Commits, Need, OtherConnections, Planned, Source,
    SourceConnection, SqlSource, check_binding,
};

const LONGEST_LOOK: Duration = Duration::from_secs(30);

const INVISIBLE: &str = "its tombstone could not be told from its row as it is, or as suspending \
    leaves it, so the commit could not be seen; use `erase`";
const STALE_SNAPSHOT: &str = "rows that decide this erasure differ between the transaction's \
    snapshot and what is committed now; roll the transaction back and run it again, at READ \
    COMMITTED if it changes those rows itself";

pub(crate) fn erase_within<'a>(
    context: &'a Context,
    lent: &'a mut dyn Link,
    id: &'a str,
) -> Answer<'a, Report> {
    Box::pin(async move {
        let mut others = OtherConnections::new(&context.config, &context.address);
        let sessions = others.sessions().collect();
        let mut source = SqlSource::join(lent, Some(&context.address), sessions).await?;
        let report = erase_joined(context, &mut source, id).await;
        let report = source.leave(report).await;
        others.close().await;
        report
    })
}

/// Behind a pooler, callers such as this one may hold every connection that there is.
async fn on_second_connection<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    let no_room = |_| Error::general("no second connection to the database could be had");
    tokio::time::timeout(LONGEST_LOOK, work).await.map_err(no_room)?
}

/// Fails unless the caller's transaction is on the policy's database, and finds the same tables
/// there.
async fn ensure_own(context: &Context, source: &mut SqlSource<'_>, plan: &Plan) -> Result<()> {
    let (instance, address) = (source.instance().await?, &context.address);
    let is_own = match address.path() {
        Some(_) if context.config.is_database_in_memory() => instance.is_empty(),
        Some(_) => Address::file(Path::new(&instance)).identity() == address.identity(),
        None if context.binding.has_reached(&instance, plan) => true,
        None => {
            on_second_connection(Planned::fetch(context, Need::Access)).await?;
            context.binding.has_reached(&instance, plan)
        }
    };
    is_own.then_some(()).ok_or_else(|| {
        Error::input(format!(
            "the transaction is not one on {address}, the policy's database, or its search \
             path leads to other tables"
        ))
    })
}

async fn erase_joined(context: &Context, source: &mut SqlSource<'_>, id: &str) -> Result<Report> {
    let planned = &*within_cache::plan(context, source).await?;
    ensure_own(context, source, &planned.plan).await?;
    let key = parse_id(&planned.plan, id)?;
    let kept = within_cache::state(context).await?;
    let state = &kept.value;
    let (timed, lease) = (with_checked_clock(context, source, state).await?, state.lease());
    let step = StepContext::new(&timed, state, planned, &lease);
    // With the row locked, no earlier attempt is still open, and the worker can see that this one
    // is.
    source.lock_account(&step.journal(), &key).await?;
    let member = identify_one(source, &step.journal(), &key, AccountChoice::Requester).await?;
    let report = step.erase_within(source, member).await;
    drop(lease);
    within_cache::keep(context, source, kept).await;
    report
}

impl StepContext<'_> {
    async fn erase_within(
        self,
        source: &mut SqlSource<'_>,
        mut member: ResolvedAccount,
    ) -> Result<Report> {
        let mut report = Report { position: 1, ..Report::default() };
        member.describe(&mut report);
        if !has_work(self.plan, &member)? {
            return Ok(report);
        }
        let policy = self.context.policy();
        let asks_others = policy.databases.iter().any(|database| policy.may_refuse(database));
        if asks_others {
            let assessed = self.assess_elsewhere(source, &member).await;
            source.release_others().await;
            assessed?;
        }
        let entry = Mutex::new(JournalEntry::default());
        let journal = Journal { purpose: Purpose::Within(&entry), ..self.journal() };
        let mut group =
            source.start_group(&journal, vec![member.take_subject()], self.now()).await?;
        let decision = assess(source, &mut group).await?;
        if source.is_bound_to_snapshot().await? {
            self.ensure_still_true(&member.key.value, (&group, &decision)).await?;
        }
        source.collect_traces(&mut group, Some(&decision)).await?;
        member.subject.traces.clone_from(group.traces(0));
        if !asks_others {
            ensure_stores_agree(source, (&journal, &group), &decision, &member).await?;
        }
        let before = tombstone_cells(source, &journal, &member).await?;

        let (attempt, transaction) =
            (uuid::Uuid::new_v4().to_string(), source.transaction_id().await?);
        let case = self
            .record_attempt(
                source,
                &member,
                group.required_accounts(),
                Within { attempt: attempt.clone(), transaction, ..Within::default() },
            )
            .await?;
        let erased = async {
            if let Some(stop) = source.erase(&mut group, decision, Commits::One).await.remove(0) {
                return Err(stop);
            }
            let after = tombstone_cells(source, &journal, &member).await?;
            let overwritten = Overwritten::between(before, after);
            let savepoint = source.transaction_id().await?;
            match self.plan.leaves_tombstone() && overwritten.is_empty() && savepoint.is_empty() {
                true => Err(Error::refused(INVISIBLE)),
                false => Ok((overwritten, savepoint)),
            }
        };
        let (overwritten, transaction) = match erased.await {
            Ok(proof) => proof,
            Err(stop) => {
                self.conclude(&case.id, &attempt, AttemptOutcome::RolledBack).await?;
                return Err(stop);
            }
        };
        let JournalEntry { notes, clocks, records } =
            std::mem::take(&mut *entry.lock().unwrap_or_else(PoisonError::into_inner));
        let clocks: Vec<_> = clocks.into_iter().map(|(_, clock)| clock).collect();
        (report.changes, report.clocks, report.shared_identifiers) =
            (group.changes(0), Clocks::summarise(&clocks), group.shared_identifiers(0));
        let mut done = Some(Within {
            transaction,
            is_savepoint: true,
            ended_at: Some(self.now()),
            overwritten,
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

    /// Fails if what others have committed since the transaction's snapshot would refuse the
    /// erasure, or keep rows from it.
    async fn ensure_still_true(
        self,
        key: &Value,
        (group, decision): (&AccountGroup<'_>, &Decision),
    ) -> Result<()> {
        let mut connection = on_second_connection(SourceConnection::open(self.context)).await?;
        let (source, journal) = (&mut connection.source(), self.journal());
        let found = identify_one(source, &journal, key, AccountChoice::Requester);
        let mut member = on_second_connection(found).await?;
        let mut fresh =
            source.start_group(&journal, vec![member.take_subject()], self.now()).await?;
        let now = source.assess(&mut fresh).await?;
        // Nobody else can see an account that the transaction itself has made.
        let is_stale = member.subject.row.is_some()
            && (now.refusal(0).is_some()
                || decision.abandons_more_than(&now)
                || fresh.shared_identifiers(0).len() > group.shared_identifiers(0).len());
        connection.close().await;
        if is_stale { Err(Error::failed(STALE_SNAPSHOT)) } else { Ok(()) }
    }

    /// Fails if a row in another database refuses the erasure. The worker erases there later.
    async fn assess_elsewhere(
        self,
        source: &mut SqlSource<'_>,
        member: &ResolvedAccount,
    ) -> Result<()> {
        let planned = Planned::read(&self.context.config, source, Need::Refusals).await?;
        check_binding(self.context, source, &planned.plan).await?;
        let journal = Journal::new(self.context, &planned.plan, Some(self.state));
        // The cells that are read of its row depend on the plan.
        let mut member =
            identify_one(source, &journal, &member.key.value, AccountChoice::Requester).await?;
        let mut group =
            source.start_group(&journal, vec![member.take_subject()], self.now()).await?;
        let decision = assess(source, &mut group).await?;
        ensure_stores_agree(source, (&journal, &group), &decision, &member).await
    }

    async fn record_attempt(
        self,
        source: &mut SqlSource<'_>,
        member: &ResolvedAccount,
        required_accounts: &[Value],
        within: Within,
    ) -> Result<Case> {
        // The next commit makes this one last too, and the caller cannot commit before that.
        let (mut transaction, now) = (self.state.begin_unsynced().await?, self.now());
        self.ensure_others_stay(source, &mut transaction, required_accounts).await?;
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
        (case.within, case.policies) = (Some(within), vec![self.context.config.digest.clone()]);
        case.schedule();
        match is_new {
            true => transaction.insert(vec![&mut case]).await?,
            false => transaction.update(vec![&mut case]).await?,
        }
        transaction.commit().await.map(|()| case)
    }
}

async fn tombstone_cells(
    source: &mut SqlSource<'_>,
    journal: &Journal<'_>,
    member: &ResolvedAccount,
) -> Result<Vec<TombstoneCell>> {
    match &member.subject.row {
        Some(row) => source.tombstone_cells(journal, row).await,
        None => Ok(Vec::new()),
    }
}

async fn assess(source: &mut SqlSource<'_>, group: &mut AccountGroup<'_>) -> Result<Decision> {
    group.load_holds().await?;
    if group.is_held(0) {
        return Err(Error::legal_hold());
    }
    let decision = source.assess(group).await?;
    match decision.refusal(0) {
        Some(why) => Err(Error::of_refusal(why)),
        None => Ok(decision),
    }
}

/// Fails if the account's objects in a store could not safely be erased.
async fn ensure_stores_agree(
    source: &mut SqlSource<'_>,
    (journal, group): (&Journal<'_>, &AccountGroup<'_>),
    decision: &Decision,
    member: &ResolvedAccount,
) -> Result<()> {
    let planned_cells =
        &read_template_inputs(source, journal, group, Some(decision), Outlet::is_store).await?;
    let external = ExternalContext { journal, group, planned_cells };
    external.refusals(&[member.external(0)])?.pop().map_or(Ok(()), |(_, refusal)| Err(refusal))
}

/// Whether there is anything to erase. It fails if that may not be done in a caller's transaction.
fn has_work(plan: &Plan, member: &ResolvedAccount) -> Result<bool> {
    let looks_erased =
        plan.leaves_tombstone() && member.subject.row.as_ref().is_some_and(|row| row.looks_erased);
    match (member.refusal(plan), &member.case) {
        // The reason of a hold is not for the person, who may be shown this.
        (Some(_), _) if member.restrictions.hold.is_some() => Err(Error::legal_hold()),
        (Some(why), _) => Err(Error::refused(why)),
        _ if member.subject.row.is_none() || member.subject.is_tombstone => Ok(false),
        _ if member.shows_commit() => Ok(false),
        _ if member.evidence == Some(RowEvidence::Unclear) => Err(Error::refused(
            "it is not known whether an earlier erasure of it committed; see `status` once the \
             worker has looked",
        )),
        (_, Some(case)) if !matches!(case.state, CaseState::Pending | CaseState::Unconfirmed) => {
            Err(Error::refused("its erasure has begun already, and the worker finishes it"))
        }
        _ if looks_erased => Err(Error::refused(INVISIBLE)),
        _ => Ok(true),
    }
}
