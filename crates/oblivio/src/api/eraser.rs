//! The engine alone, for a library that must delete a user where no policy file or state exists.

use std::path::Path;
use std::sync::{Mutex, PoisonError};

use futures_util::future::ok;
use jiff::Timestamp;
use oblivio_core::plan::Plan;
use oblivio_core::value::{Key, Value};
use oblivio_db::{LentConnection, Link};
use oblivio_engine::{
    Changes, Checkpoint, HeldAccount, Host, JournalEntry, Progress, Record, RetainedRow, Subject,
};
use sha2::{Digest, Sha256};

use crate::case::parse_id;
use crate::config::Config;
use crate::error::{Answer, Error, Result};
use crate::source::{Commits, EngineAnswer, Need, PlanHost, Planned, Source, SqlSource};

/// Erases by the rules of a [`Part`](crate::Part), in the caller's transaction.
///
/// It keeps nothing, so there is no case, hold, ledger, later pass, scan or receipt.
#[derive(Clone)]
pub struct Eraser(Config);

impl std::fmt::Debug for Eraser {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Eraser").finish_non_exhaustive()
    }
}

/// What an [`Eraser`] did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Erased {
    /// The counts and the spaces.
    pub changes: Changes,
    /// The rows deleted from the tables that the part names in `records`.
    pub records: Vec<Record>,
}

impl Eraser {
    /// `name` and `policy` are as for [`Part::new`](crate::Part::new), with no store, provider or
    /// `retain_for`. `@subject` is the primary key of the table `accounts`.
    pub fn new(name: &str, policy: &str, accounts: &str) -> Result<Self> {
        // A string in JSON is one in TOML too.
        let [include, table] = [name, accounts].map(serde_json::Value::from);
        let frame = format!("version = 1\ninclude = [{include}]\nsubject.table = {table}");
        let config = Config::parse(Path::new(name), frame).with_part(name, policy)?;
        match config.policy.outlets.is_empty() {
            true => Ok(Self(config)),
            false => Err(needs_a_case("a store or a provider")),
        }
    }

    /// Erases the account that has this id, and what points at the id even if no row has it.
    /// After an `Err` the transaction is as it was, and can go on.
    pub async fn erase_within(&self, transaction: LentConnection<'_>, id: &str) -> Result<Erased> {
        self.erase_lent(transaction.into_link(), id).await
    }

    fn erase_lent<'a>(&'a self, lent: &'a mut dyn Link, id: &'a str) -> Answer<'a, Erased> {
        Box::pin(async move {
            let mut source = SqlSource::join(lent, None, Vec::new()).await?;
            let erased = self.erase(&mut source, id).await;
            source.leave(erased).await
        })
    }

    async fn erase(&self, source: &mut SqlSource<'_>, id: &str) -> Result<Erased> {
        let plan = &Planned::read(&self.0, source, Need::Write).await?.plan;
        let mut rules = plan.references.iter().flat_map(|reference| &reference.rules);
        if rules.any(|rule| rule.retention.is_some()) {
            return Err(needs_a_case("`retain_for`"));
        }
        let key = parse_id(plan, id)?;
        let host = StatelessHost { plan, salt: uuid::Uuid::new_v4(), records: Mutex::default() };
        let row = source.lock_account(&host, &key).await?;
        let subjects = vec![Subject::new(key, row)];
        let mut group = source.start_group(&host, subjects, Timestamp::now()).await?;
        let decision = source.assess(&mut group).await?;
        if let Some(error) = source.erase(&mut group, decision, Commits::One).await.remove(0) {
            return Err(error);
        }
        let records =
            std::mem::take(&mut *host.records.lock().unwrap_or_else(PoisonError::into_inner));
        Ok(Erased { changes: group.changes(0), records })
    }
}

fn needs_a_case(what: &str) -> Error {
    Error::input(format!(
        "{what} needs a case, and an `Eraser` opens none; erase through a policy that includes \
         the part"
    ))
}

/// Stands in for the state: nobody was erased before, and only the records are kept.
struct StatelessHost<'a> {
    plan: &'a Plan,
    salt: uuid::Uuid,
    records: Mutex<Vec<Record>>,
}

impl PlanHost for StatelessHost<'_> {
    fn plan(&self) -> &Plan {
        self.plan
    }
}

impl Host for StatelessHost<'_> {
    fn save(&self, entry: JournalEntry) -> EngineAnswer<'_, ()> {
        let mut records = self.records.lock().unwrap_or_else(PoisonError::into_inner);
        records.extend(entry.records.into_iter().map(|(_, record)| record));
        Box::pin(ok(()))
    }

    fn retention_periods<'a>(
        &'a self,
        _: &'a str,
        keys: &'a [Key],
    ) -> EngineAnswer<'a, Vec<Option<RetainedRow>>> {
        Box::pin(ok(vec![None; keys.len()]))
    }

    fn were_erased<'a>(&'a self, keys: &'a [Value]) -> EngineAnswer<'a, Vec<bool>> {
        Box::pin(ok(vec![false; keys.len()]))
    }

    fn are_being_erased<'a>(&'a self, keys: &'a [Value]) -> EngineAnswer<'a, Vec<bool>> {
        self.were_erased(keys)
    }

    fn legal_holds(&self) -> EngineAnswer<'_, Vec<HeldAccount>> {
        Box::pin(ok(Vec::new()))
    }

    fn has_other_holds<'a>(&'a self, _: &'a [HeldAccount]) -> EngineAnswer<'a, bool> {
        Box::pin(ok(false))
    }

    fn checkpoint(&self, _: Checkpoint) -> oblivio_db::Result<()> {
        Ok(())
    }

    fn keyed_digest(&self, seed: &[u8]) -> [u8; 32] {
        Sha256::new().chain_update(self.salt).chain_update(seed).finalize().into()
    }

    fn wants_records(&self, table: &str) -> bool {
        self.plan.records(table)
    }

    fn report_progress(&self, _: Progress) {}
}
