//! The handle that every command goes through.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use oblivio_core::naming::singular;
use oblivio_core::plan::Plan;
use oblivio_core::schema::Kind;
use oblivio_core::value::Value;
use oblivio_sql::accounts::{canonical_key, parse_key};
use oblivio_sql::{Address, Connection, Progress};

use crate::config::Config;
use crate::error::{Error, OrDatabase, Result};
use crate::state::State;

pub(crate) type Watcher = Arc<dyn Fn(Progress) + Send + Sync>;

/// A policy and the database that it is for.
///
/// Each call connects, and reads the catalogue again, so a migration is never overlooked.
#[derive(Clone)]
pub struct Oblivio {
    pub(crate) config: Arc<Config>,
    pub(crate) address: Address,
    pub(crate) watcher: Watcher,
}

impl std::fmt::Debug for Oblivio {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Oblivio").field("database", &self.address).finish_non_exhaustive()
    }
}

impl Oblivio {
    /// Reads the policy at `path`. Its state is in `.oblivio/` beside it.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let config = Config::read(path.as_ref())?;
        config.ensure_readable()?;
        Ok(Self { address: config.address()?, config: Arc::new(config), watcher: Arc::new(|_| {}) })
    }

    /// Has long work report to `watcher`, often.
    #[must_use]
    pub fn on_progress(self, watcher: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self { watcher: Arc::new(watcher), ..self }
    }

    /// What the accounts' keys are called and look like.
    pub async fn key_format(&self) -> Result<KeyFormat> {
        let (connection, plan) = self.connect(false).await?;
        connection.close().await;
        Ok(KeyFormat { plan })
    }

    /// Makes the state serve the database that the policy now leads to: instead of the earlier
    /// ones, or with `also` beside them, as for a pooler's address.
    pub async fn rebind(&self, also: bool) -> Result<()> {
        let (connection, _) = self.connect(false).await?;
        connection.close().await;
        State::rebind(&self.config, &self.address, also).await
    }

    pub(crate) async fn connect(&self, to_write: bool) -> Result<(Connection, Plan)> {
        let mut connection = Connection::open(&self.address).await.or_database()?;
        let plan = self.config.plan(&mut connection.session(), to_write).await?;
        Ok((connection, plan))
    }
}

/// What the accounts' keys are called and look like, for reading a list of them.
#[derive(Debug)]
pub struct KeyFormat {
    plan: Plan,
}

impl KeyFormat {
    /// The name of the key's column.
    pub fn column(&self) -> &str {
        &self.plan.table(self.plan.subject.table).columns[self.plan.subject.key].name
    }

    /// The name of the accounts' table, and of one row of it.
    pub fn table(&self) -> [String; 2] {
        let name = &self.plan.table(self.plan.subject.table).name;
        [name.clone(), singular(name)]
    }

    /// Whether any text could be a key.
    pub fn is_free_text(&self) -> bool {
        let kind = self.plan.table(self.plan.subject.table).columns[self.plan.subject.key].kind;
        !matches!(kind, Kind::Integer | Kind::Number | Kind::Uuid | Kind::Binary)
    }

    /// What is wrong with `id`, if anything, as in "is empty". It does not repeat the id.
    pub fn fault(&self, id: &str) -> Option<String> {
        parse_key(&self.plan, id).err()
    }
}

/// The keys without repeats, each with its position among `ids`. One bad id fails them all.
pub(crate) fn parse_keys(plan: &Plan, ids: &[impl AsRef<str>]) -> Result<Vec<(usize, Value)>> {
    let (mut keys, mut seen) = (Vec::new(), HashSet::new());
    for (position, id) in ids.iter().enumerate() {
        let key = parse_key(plan, id.as_ref()).map_err(|fault| {
            let which = if ids.len() == 1 {
                "the id".to_owned()
            } else {
                format!("id number {}", position + 1)
            };
            Error::input(format!("{which} {fault}; give the key of the account's row"))
        })?;
        if seen.insert(canonical_key(plan, &key)) {
            keys.push((position, key));
        }
    }
    Ok(keys)
}
