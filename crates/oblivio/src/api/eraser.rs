//! The engine alone, for a library that must delete a user where no policy file or state exists.

use std::path::Path;
use std::sync::{Mutex, PoisonError};

use futures_util::future::{BoxFuture, ok};
use jiff::Timestamp;
use oblivio_core::plan::Plan;
use oblivio_core::value::{Key, Value};
use oblivio_sql::erase::Changes;
use oblivio_sql::{
    Clock, Entry, Group, Held, Host, Moment, Progress, Record, Session, Subject, accounts, switch,
};
use sha2::{Digest, Sha256};

use crate::config::{Config, Need};
use crate::error::{Error, OrDatabase, Result};
use crate::keys::parse_keys;
use crate::pool::Connection;
use crate::steps::error_of;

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

    /// Erases the account that has this key, and what points at the key even if no row has it.
    /// After an `Err` the transaction is as it was, and can go on.
    pub async fn erase_within(&self, transaction: Connection<'_>, id: &str) -> Result<Erased> {
        let mut session = Session::join_any(transaction.into_driver()).await.or_database()?;
        let erased = self.erase(&mut session, id).await;
        let left = session.leave(erased.is_ok()).await.or_database();
        erased.and_then(|erased| left.map(|()| erased))
    }

    async fn erase(&self, session: &mut Session<'_>, id: &str) -> Result<Erased> {
        let plan = &self.0.plan(session, Need::Write).await?.plan;
        let mut rules = plan.references.iter().flat_map(|reference| &reference.rules);
        if rules.any(|rule| rule.retention.is_some()) {
            return Err(needs_a_case("`retain_for`"));
        }
        let keys = [parse_keys(plan, &[id])?.remove(0).1];
        let host = Forgetful { plan, salt: uuid::Uuid::new_v4(), records: Mutex::default() };
        let row = accounts::find(session, plan, &host, &keys).await.or_database()?.remove(0);
        switch::lock(session, plan, &Vec::from_iter(&row)).await.or_database()?;
        let [key] = keys;
        let subject = Subject::new(key, row);
        let mut group = Group::new(session, plan, &host, vec![subject], Timestamp::now())
            .await
            .or_database()?;
        let decision = group.decide(session).await.or_database()?;
        if let Some(stop) = group.erase(session, decision, true).await.remove(0) {
            return Err(error_of(stop));
        }
        let records =
            std::mem::take(&mut *host.records.lock().unwrap_or_else(PoisonError::into_inner));
        Ok(Erased { changes: group.changes(0), records })
    }
}

fn needs_a_case(what: &str) -> Error {
    Error::input(format!(
        "{what} needs a case, and an `Eraser` opens none; erase through a policy that includes the part"
    ))
}

/// Stands in for the state: nobody was erased before, and only the records are kept.
struct Forgetful<'a> {
    plan: &'a Plan,
    salt: uuid::Uuid,
    records: Mutex<Vec<Record>>,
}

type Answer<'a, T> = BoxFuture<'a, oblivio_sql::Result<T>>;

impl Host for Forgetful<'_> {
    fn save(&self, entry: Entry) -> Answer<'_, ()> {
        let mut records = self.records.lock().unwrap_or_else(PoisonError::into_inner);
        records.extend(entry.records.into_iter().map(|(_, record)| record));
        Box::pin(ok(()))
    }

    fn clocks<'a>(&'a self, _: &'a str, keys: &'a [Key]) -> Answer<'a, Vec<Option<Clock>>> {
        Box::pin(ok(vec![None; keys.len()]))
    }

    fn were_erased<'a>(&'a self, keys: &'a [Value]) -> Answer<'a, Vec<bool>> {
        Box::pin(ok(vec![false; keys.len()]))
    }

    fn are_leaving<'a>(&'a self, keys: &'a [Value]) -> Answer<'a, Vec<bool>> {
        self.were_erased(keys)
    }

    fn holds(&self) -> Answer<'_, Vec<Held>> {
        Box::pin(ok(Vec::new()))
    }

    fn has_hold_beyond<'a>(&'a self, _: &'a [Held]) -> Answer<'a, bool> {
        Box::pin(ok(false))
    }

    fn reached(&self, _: Moment) -> oblivio_sql::Result<()> {
        Ok(())
    }

    fn digest(&self, seed: &[u8]) -> [u8; 32] {
        Sha256::new().chain_update(self.salt).chain_update(seed).finalize().into()
    }

    fn wants_records(&self, table: &str) -> bool {
        self.plan.records(table)
    }

    fn progress(&self, _: Progress) {}
}
