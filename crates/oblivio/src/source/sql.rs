//! The [`Source`] for SQLite, Postgres and MySQL. It hands the work to the engine.

use std::collections::BTreeSet;

use futures_util::future::BoxFuture;
use jiff::{SignedDuration, Timestamp};
use oblivio_core::Compiled;
use oblivio_core::finding::Findings;
use oblivio_core::outlet::{TemplateInput, TemplateInputId};
use oblivio_core::plan::{Export, Plan, ReferenceId};
use oblivio_core::policy::Policy;

use oblivio_core::schema::{ColumnId, DatabaseId};
use oblivio_core::template::{Filled, Template};
use oblivio_core::value::{Key, Value};
use oblivio_db::{Address, CommitOrder, Sessions, TransactionState};
use oblivio_engine::accounts::{self, Account, SuspendedCell};
use oblivio_engine::templates::{self, PlannedCells};
use oblivio_engine::{
    DatabaseIdentity, Decision, Expired, Group, Identifier, PausedRow, Proof, RetainedRow, RowSink,
    Stop, Subject, Verdict, verify,
};

use super::database::{Need, UNREACHABLE};
use super::group::AccountGroup;
use super::replica::verify_on_replica;
use super::{AccountSource, Commits, PlanHost, SavePaused, Search, Source, SuspensionRecord};
use crate::error::{Answer, Error, OrDatabase, Result};

pub(crate) struct SqlSource<'c>(pub(super) Sessions<'c>);

fn boxed<'a, T>(work: impl Future<Output = oblivio_db::Result<T>> + Send + 'a) -> Answer<'a, T> {
    Box::pin(async { work.await.or_database() })
}

fn errors(stops: Vec<Option<Stop>>) -> Vec<Option<Error>> {
    stops.into_iter().map(|stop| stop.map(Error::of_stop)).collect()
}

impl Source for SqlSource<'_> {
    fn check<'a>(
        &'a mut self,
        policy: &'a Policy,
        need: Need,
        findings: &'a mut Findings,
    ) -> Answer<'a, Option<Compiled>> {
        boxed(async move {
            let (mut schema, mut failures) = (self.0.main().catalogue().await?, Vec::new());
            for (database, id) in policy.databases.iter().zip(1..) {
                let catalogue = match need.covers(policy, database) {
                    true => self.0.at(id).catalogue().await.map(Some),
                    false => Ok(None),
                };
                failures.extend(catalogue.as_ref().err().map(|it| (database, it.to_string())));
                schema.add_database(&database.name, catalogue.ok().flatten());
            }
            let compiled = oblivio_core::compile(policy, &schema, findings);
            for (database, why) in failures {
                let help = "check its `url`, and that it is up";
                findings.reject(UNREACHABLE, &database.name.span, why, help);
            }
            if let Some(compiled) = compiled.as_ref().filter(|_| !need.is_lenient()) {
                oblivio_engine::check(&mut self.0, compiled, need.writes(), findings).await?;
            }
            Ok(compiled)
        })
    }

    fn check_identifiers<'a>(
        &'a mut self,
        plan: &'a Plan,
        findings: &'a mut Findings,
    ) -> Answer<'a, ()> {
        boxed(oblivio_engine::sample::check_identifiers(&mut self.0, plan, findings))
    }

    fn identity<'a>(
        &'a mut self,
        database: (DatabaseId, &'a Address),
        plan: &'a Plan,
    ) -> Answer<'a, (DatabaseIdentity, String)> {
        boxed(DatabaseIdentity::read(&mut self.0, database, plan))
    }

    fn clock_offset(&mut self) -> Answer<'_, Option<SignedDuration>> {
        boxed(self.0.main().clock_offset())
    }

    fn ensure_writable<'a>(&'a mut self, plan: &'a Plan) -> Answer<'a, ()> {
        boxed(oblivio_engine::ensure_writable(&mut self.0, plan))
    }

    fn start_group<'a, 'g: 'a>(
        &'a mut self,
        host: &'g dyn PlanHost,
        subjects: Vec<Subject>,
        now: Timestamp,
    ) -> Answer<'a, AccountGroup<'g>> {
        boxed(async move {
            Group::new(&mut self.0, host.plan(), host, subjects, now).await.map(AccountGroup)
        })
    }

    fn start_access_group<'a, 'g: 'a>(
        &'a mut self,
        host: &'g dyn PlanHost,
        subjects: Vec<Subject>,
        now: Timestamp,
    ) -> Answer<'a, AccountGroup<'g>> {
        boxed(async move {
            Group::for_access(&mut self.0, host.plan(), host, subjects, now).await.map(AccountGroup)
        })
    }

    fn count_large_accounts(&mut self, group: &mut AccountGroup<'_>) {
        group.0.count_large_accounts(&self.0);
    }

    fn assess<'a>(&'a mut self, group: &'a mut AccountGroup<'_>) -> Answer<'a, Decision> {
        boxed(group.0.decide(&mut self.0))
    }

    fn collect_traces<'a>(
        &'a mut self,
        group: &'a mut AccountGroup<'_>,
        decision: Option<&'a Decision>,
    ) -> Answer<'a, ()> {
        boxed(group.0.collect_traces(&mut self.0, decision))
    }

    fn erase<'a>(
        &'a mut self,
        group: &'a mut AccountGroup<'_>,
        decision: Decision,
        commits: Commits,
    ) -> BoxFuture<'a, Vec<Option<Error>>> {
        Box::pin(async move {
            errors(group.0.erase(&mut self.0, decision, commits == Commits::One).await)
        })
    }

    fn verify<'a>(
        &'a mut self,
        group: &'a mut AccountGroup<'_>,
        search: Search<'a>,
    ) -> Answer<'a, Vec<Verdict>> {
        match search.replica {
            Some(replica) => Box::pin(verify_on_replica(self, group, search, replica)),
            None => boxed(group.0.verify(&mut self.0, search.retained, search.decision)),
        }
    }

    fn expire<'a>(
        &'a mut self,
        group: &'a mut AccountGroup<'_>,
        rows: &'a mut [(usize, RetainedRow)],
    ) -> Answer<'a, Vec<Expired>> {
        boxed(group.0.expire(&mut self.0, rows))
    }

    fn find_retained<'a>(
        &'a mut self,
        plan: &'a Plan,
        rows: &'a [&'a RetainedRow],
        proof: Proof,
    ) -> Answer<'a, Vec<bool>> {
        boxed(oblivio_engine::rows_are_back(&mut self.0, plan, rows, proof))
    }

    fn read_template_inputs<'a>(
        &'a mut self,
        group: &'a AccountGroup<'_>,
        template_inputs: &'a [TemplateInputId],
        decision: Option<&'a Decision>,
    ) -> Answer<'a, PlannedCells> {
        boxed(group.0.read_template_inputs(&mut self.0, template_inputs, decision))
    }

    fn save_template_inputs<'a>(
        &'a mut self,
        group: &'a mut AccountGroup<'_>,
        inputs: PlannedCells,
        accounts: &'a [usize],
    ) -> Answer<'a, ()> {
        boxed(group.0.save_template_inputs(&mut self.0, inputs, accounts))
    }

    fn inputs_for_providers<'a>(
        &'a mut self,
        group: &'a AccountGroup<'_>,
        inputs: &'a PlannedCells,
    ) -> Answer<'a, PlannedCells> {
        boxed(group.0.gone_for_providers(&mut self.0, inputs))
    }

    fn surviving_keys<'a>(
        &'a mut self,
        host: &'a dyn PlanHost,
        template: &'a Template,
        input: &'a TemplateInput,
        keys: &'a [&'a str],
        leaving: &'a PlannedCells,
    ) -> Answer<'a, Vec<String>> {
        boxed(templates::survivors(&mut self.0, host.plan(), host, template, input, keys, leaving))
    }

    fn find_holders<'a>(&'a mut self, group: &'a mut AccountGroup<'_>) -> Answer<'a, ()> {
        boxed(group.0.refresh_holders(&mut self.0))
    }

    fn sample_keys<'a>(
        &'a mut self,
        plan: &'a Plan,
        template: &'a Template,
        input: &'a TemplateInput,
        most: usize,
    ) -> Answer<'a, Vec<Filled>> {
        boxed(templates::sample_keys(&mut self.0, plan, template, input, most))
    }

    fn begin_snapshot(&mut self) -> Answer<'_, ()> {
        boxed(self.0.begin_snapshot())
    }

    fn export<'a>(
        &'a mut self,
        group: &'a AccountGroup<'_>,
        export: &'a Export,
        sink: &'a mut dyn RowSink,
    ) -> Answer<'a, PlannedCells> {
        boxed(group.0.export(&mut self.0, export, sink))
    }

    fn pause<'a, 'b: 'a>(
        &'a mut self,
        group: &'a mut AccountGroup<'_>,
        save: SavePaused<'a, 'b>,
    ) -> Answer<'a, bool> {
        Box::pin(async move {
            let targets = group.0.pause_targets(&mut self.0).await.or_database()?;
            let paused = group.0.pause(&mut self.0, &targets).await.or_database()?;
            let is_saved = paused.is_empty() || save(paused).await?;
            match is_saved {
                true => self.0.commit(CommitOrder::MainLast).await.or_database()?,
                false => self.0.rollback().await,
            }
            Ok(is_saved)
        })
    }

    fn resume<'a>(&'a mut self, plan: &'a Plan, rows: &'a [PausedRow]) -> Answer<'a, usize> {
        boxed(async move {
            let changed = oblivio_engine::resume(&mut self.0, plan, rows).await?;
            self.0.commit(CommitOrder::MainLast).await.map(|()| changed)
        })
    }

    fn purge_deleted_data(&mut self) -> Answer<'_, Option<&'static str>> {
        boxed(async {
            let mut warning = None;
            for session in self.0.iter_mut() {
                warning = warning.or(session.purge_deleted_data().await?);
            }
            Ok(warning)
        })
    }

    fn end_read(&mut self) -> Answer<'_, ()> {
        boxed(self.0.end_read())
    }

    fn recover(&mut self) -> BoxFuture<'_, ()> {
        Box::pin(self.0.rollback())
    }
}

impl AccountSource for SqlSource<'_> {
    fn find<'a>(
        &'a mut self,
        host: &'a dyn PlanHost,
        ids: &'a [Value],
    ) -> Answer<'a, Vec<Option<Account>>> {
        boxed(accounts::find(&mut self.0, host.plan(), host, ids))
    }

    fn identifiers<'a>(
        &'a mut self,
        host: &'a dyn PlanHost,
        rows: &'a [(&'a Value, Option<&'a Account>)],
    ) -> Answer<'a, Vec<BTreeSet<Identifier>>> {
        boxed(accounts::identifiers(&mut self.0, host.plan(), host, rows))
    }

    fn tombstone_cells<'a>(
        &'a mut self,
        host: &'a dyn PlanHost,
        row: &'a Account,
    ) -> Answer<'a, Vec<accounts::TombstoneCell>> {
        boxed(accounts::tombstone_cells(&mut self.0, host.plan(), host, row))
    }

    fn find_by_identifier<'a>(
        &'a mut self,
        plan: &'a Plan,
        texts: &'a [&'a str],
        kind: Option<&'a str>,
    ) -> Answer<'a, Vec<Vec<(Account, String)>>> {
        boxed(accounts::find_by_identifier(&mut self.0, plan, texts, kind))
    }

    fn find_by_column<'a>(
        &'a mut self,
        plan: &'a Plan,
        column: ColumnId,
        values: &'a [Value],
    ) -> Answer<'a, Vec<Vec<Value>>> {
        boxed(accounts::keys_by_column(&mut self.0, plan, column, values))
    }

    fn all_stay<'a>(&'a mut self, host: &'a dyn PlanHost, ids: &'a [Value]) -> Answer<'a, bool> {
        boxed(accounts::all_stay(&mut self.0, host.plan(), host, ids))
    }

    fn assess_request<'a>(
        &'a mut self,
        group: &'a mut AccountGroup<'_>,
    ) -> Answer<'a, Vec<Option<Error>>> {
        boxed(async {
            let refusals = match group.0.decide_request(&mut self.0).await {
                // A table that the policy no longer fits must not keep anyone from asking. The erasure
                // waits for the policy, and is then assessed in full.
                Err(error) if error.kind == oblivio_db::ErrorKind::Statement => Vec::new(),
                refusals => refusals?,
            };
            let refusals = refusals.into_iter();
            Ok(refusals.map(|refusal| refusal.as_ref().map(Error::of_refused_request)).collect())
        })
    }

    fn suspend<'a>(
        &'a mut self,
        host: &'a dyn PlanHost,
        rows: &'a [&'a Account],
        record: &'a mut dyn SuspensionRecord,
    ) -> Answer<'a, ()> {
        Box::pin(self.suspend_locked(host, rows, record))
    }

    fn suspend_cells<'a>(&'a mut self, plan: &'a Plan, row: &'a Account) -> Answer<'a, Vec<Value>> {
        boxed(accounts::suspend_cells(&mut self.0, plan, row))
    }

    fn are_reactivated<'a>(
        &'a mut self,
        plan: &'a Plan,
        rows: &'a [(&'a Account, &'a [SuspendedCell])],
    ) -> Answer<'a, Vec<bool>> {
        boxed(accounts::are_reactivated(&mut self.0, plan, rows))
    }

    fn reinstate<'a>(
        &'a mut self,
        host: &'a dyn PlanHost,
        row: Option<&'a Account>,
        saved: Answer<'a, Option<Vec<SuspendedCell>>>,
    ) -> Answer<'a, Vec<String>> {
        Box::pin(self.reinstate_locked(host, row, saved))
    }

    fn revoke<'a>(&'a mut self, group: &'a mut AccountGroup<'_>) -> Answer<'a, Vec<Option<Error>>> {
        boxed(async { group.0.revoke(&mut self.0).await.map(errors) })
    }

    fn transaction_outcome<'a>(
        &'a mut self,
        plan: &'a Plan,
        transaction: &'a str,
        id: &'a Value,
    ) -> Answer<'a, TransactionState> {
        boxed(oblivio_engine::transaction_state(&mut self.0, transaction, plan, id))
    }
}

/// What only a drill asks.
impl SqlSource<'_> {
    /// How many of these rows still point at the account `id` by `reference`.
    pub async fn count_joined(
        &mut self,
        plan: &Plan,
        reference: ReferenceId,
        rows: &[Key],
        id: &Value,
    ) -> Result<usize> {
        verify::count_pointing(&mut self.0, plan, reference, rows, id).await.or_database()
    }

    /// How many of these retained rows are there.
    pub async fn count_retained(&mut self, plan: &Plan, rows: &[RetainedRow]) -> Result<usize> {
        verify::count_retained(&mut self.0, plan, rows).await.or_database()
    }
}
