//! Oblivio's own memory, kept apart from the application's database.
//!
//! Whatever could name a person is encrypted, or is a keyed digest. `docs/state.md` has the format.

mod actions;
mod api_keys;
mod binding;
mod cases;
mod compression;
mod counters;
mod encryption;
mod events;
mod exports;
mod external;
mod gate;
mod key;
mod lease;
mod ledger;
mod mails;
mod migration;
mod notes;
mod queue;
mod requests;
mod restrictions;
mod retention;
mod store;
mod tickets;
mod transaction;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use jiff::Timestamp;
use oblivio_core::time::Period;
use oblivio_core::value::{Key, Value};
use oblivio_db::{Address, Connection, Sql, sql};

pub use self::api_keys::{ApiKey, Scope};
pub(crate) use self::binding::{Binding, BindingCache, Reached};
pub use self::counters::{Counters, WorkerSeen};
pub(crate) use self::encryption::DataKey;
pub(crate) use self::exports::piece_context;
pub(crate) use self::gate::GateFacts;
pub(crate) use self::lease::Lease;
pub use self::ledger::Imported;
pub use self::mails::DueMail;
pub(crate) use self::queue::Queue;
use self::store::Store;
pub(crate) use self::transaction::Transaction;
use crate::case::{CaseState, Channel, Milestone};
use crate::environment::Environment;
use crate::error::{Error, Result};

/// The version of the tables, and of what is sealed in them.
const FORMAT: i64 = 4;

/// All that the state needs to know of the policy and the process.
#[derive(Clone)]
pub(crate) struct StateSettings {
    pub address: Address,
    /// Whether the policy names no `[state] url`, so that the state is in the folder beside it.
    pub is_default_address: bool,
    /// The policy's `[state] key`. Without it, the encryption key is in a file.
    pub encryption_key: Option<String>,
    pub policy_folder: PathBuf,
    /// The application's database, to which the state is bound.
    pub database: Address,
    pub binding: Arc<BindingCache>,
    /// The channels for which events are queued.
    pub channels: Vec<Channel>,
    /// The policy's `lifecycle.deadline`.
    pub deadline: Period,
    pub env: Environment,
}

pub(crate) struct State {
    settings: StateSettings,
    /// How many of each have been committed through this value.
    milestones: Mutex<BTreeMap<Milestone, u64>>,
    store: Box<dyn Store>,
    idle: Mutex<Vec<Connection>>,
    pub data_key: Arc<DataKey>,
}

fn broken(error: impl std::fmt::Display) -> Error {
    Error::general(format!("cannot use Oblivio's state: {error}"))
}

fn damaged() -> Error {
    broken("part of it is damaged; restore it from a backup")
}

fn text(text: &str) -> Value {
    text.into()
}

fn time(time: impl Into<Option<Timestamp>>) -> Value {
    time.into().map_or(Value::Null, |time| Value::Int(time.as_microsecond()))
}

fn time_of(cell: &Value) -> Option<Timestamp> {
    Timestamp::from_microsecond(cell.as_int()?).ok()
}

fn state_in(states: &[CaseState]) -> Sql {
    sql!["state IN (", Sql::list(states.iter().map(|state| text(state.name()))), ")"]
}

impl State {
    /// The state, or `None` if none has been made yet.
    pub async fn open(settings: &StateSettings) -> Result<Option<Arc<Self>>> {
        let Some(state) = Self::open_unbound(settings).await? else { return Ok(None) };
        state.ensure_bound().await.map(|()| Some(Arc::new(state)))
    }

    /// The state, for a command that makes no sense without one.
    pub async fn existing(settings: &StateSettings) -> Result<Arc<Self>> {
        Self::open(settings).await?.ok_or_else(|| Self::missing(settings))
    }

    fn missing(settings: &StateSettings) -> Error {
        Error::input(format!(
            "there is no state at {}; the first `request`, `erase` or `work` makes one. If there \
             was one, check [state] in the policy, restore the state, or run `oblivio ledger \
             import`",
            settings.address
        ))
    }

    pub async fn open_or_create(settings: &StateSettings) -> Result<Arc<Self>> {
        match Self::open(settings).await? {
            Some(state) => Ok(state),
            None => Self::create(settings, &DataKey::generate()?).await,
        }
    }

    async fn create(settings: &StateSettings, data_key: &DataKey) -> Result<Arc<Self>> {
        let wrapped = data_key.wrap(&key::load_or_create(settings)?[0])?;
        if settings.is_default_address {
            key::create_folder(settings)?;
        }
        let format = sql![
            "INSERT INTO oblivio_format VALUES (",
            Value::Int(FORMAT),
            ", ",
            wrapped,
            ", NULL)"
        ];
        let store = store::at(settings.address.clone());
        store.create([vec![format], binding::bind(settings)].concat()).await.map_err(broken)?;
        Self::existing(settings).await
    }

    async fn open_unbound(settings: &StateSettings) -> Result<Option<Self>> {
        let store = store::at(settings.address.clone());
        let Some(mut connection) = store.find().await.map_err(broken)? else { return Ok(None) };
        let mut session = connection.session();
        let version =
            session.rows(sql!["SELECT version FROM oblivio_format"]).await.map_err(broken)?;
        ensure_format(&version)?;
        let wrapped =
            session.rows(sql!["SELECT wrapped_key FROM oblivio_format"]).await.map_err(broken)?;
        session.end_read().await.map_err(broken)?;
        let wrapped = wrapped.into_iter().flatten().next().unwrap_or(Value::Null);
        let data_key = key::load(settings)?.iter().find_map(|key| DataKey::unwrap(key, &wrapped));
        let data_key = data_key.ok_or_else(|| {
            let place = store.address();
            Error::input(format!("this is not the key of the state at {place}; restore that key"))
        })?;
        let state = Self {
            settings: settings.clone(),
            milestones: Mutex::default(),
            store,
            idle: Mutex::new(vec![connection]),
            data_key: Arc::new(data_key),
        };
        if version.concat() != [Value::Int(FORMAT)] {
            state.migrate().await?;
        }
        Ok(Some(state))
    }

    /// The same state under other hooks or another clock. The open connections move there.
    pub fn with_settings(&self, settings: &StateSettings) -> Self {
        let idle = std::mem::take(&mut *self.idle.lock().unwrap_or_else(PoisonError::into_inner));
        Self {
            settings: settings.clone(),
            milestones: Mutex::default(),
            store: store::at(settings.address.clone()),
            idle: Mutex::new(idle),
            data_key: Arc::clone(&self.data_key),
        }
    }

    /// Wraps the data key in a new key. The key is in place first, so a crash between loses
    /// nothing.
    pub async fn rotate_key(&self) -> Result<()> {
        let keys = key::renew(&self.settings)?;
        let wrapped = self.read(sql!["SELECT wrapped_key FROM oblivio_format"]).await?.concat();
        if wrapped.iter().any(|wrapped| DataKey::unwrap(&keys[0], wrapped).is_some()) {
            return Err(Error::input(
                "the state is under the first key of [state] key already; set that to the new \
                 key, a comma and the present one, and run this again",
            ));
        }
        self.write(vec![sql![
            "UPDATE oblivio_format SET wrapped_key = ",
            self.data_key.wrap(&keys[0])?
        ]])
        .await?;
        // The write-ahead log would still hold the data key in its old wrapping.
        let mut connection = self.connection().await?;
        connection.session().purge_deleted_data().await.map_err(broken)?;
        connection.close().await;
        Ok(())
    }

    /// Fails if there is no state, and none could be made as the policy describes it.
    pub async fn check(settings: &StateSettings) -> Result<()> {
        let Some(state) = Self::open(settings).await? else {
            return key::ensure_lasting(settings);
        };
        state.close().await;
        Ok(())
    }

    fn now(&self) -> Timestamp {
        self.settings.env.now()
    }

    /// How often cases have reached this milestone in transactions that this value committed.
    pub fn reached(&self, milestone: Milestone) -> u64 {
        let counts = self.milestones.lock().unwrap_or_else(PoisonError::into_inner);
        counts.get(&milestone).copied().unwrap_or(0)
    }

    /// Whether the key would be lost with this machine's disk, and the state would not.
    pub fn may_outlive_key(&self) -> bool {
        key::ensure_lasting(&self.settings).is_err()
    }

    /// Whether a restore of the application's server would rewind the state too.
    pub fn shares_server(&self) -> bool {
        let (own, database) = (self.store.address(), &self.settings.database);
        own.path().is_some() && own.identity() == database.identity()
            || own.server().is_some_and(|server| Some(server) == database.server())
    }

    fn key_digest(&self, key: &Key) -> [u8; 32] {
        self.data_key.digest("key", key.as_bytes())
    }

    fn digest(&self, key: &Key) -> Value {
        Value::Blob(self.key_digest(key).to_vec())
    }

    fn digests<'a>(&self, keys: impl IntoIterator<Item = &'a Key>) -> Vec<Value> {
        keys.into_iter().map(|key| self.digest(key)).collect()
    }
}

fn ensure_format(rows: &[Vec<Value>]) -> Result<()> {
    match rows.iter().flatten().all(|version| matches!(version.as_int(), Some(1..=FORMAT))) {
        true => Ok(()),
        false => {
            Err(Error::input("the state is from a newer release of Oblivio; upgrade this one"))
        }
    }
}
