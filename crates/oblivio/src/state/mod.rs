//! Oblivio's own memory, kept apart from the application's database.
//!
//! Whatever could name a person is encrypted, or is a keyed digest. `docs/state.md` has the format.

mod api_keys;
mod binding;
mod cases;
mod clocks;
mod events;
mod figures;
mod key;
mod lease;
mod ledger;
mod marks;
mod notes;
mod outside;
mod queue;
mod standing;
mod store;
mod tickets;
mod transaction;
mod vault;

use std::sync::{Arc, Mutex};

pub(crate) use binding::Ends;
pub use figures::Figures;
use jiff::Timestamp;
pub(crate) use lease::Lease;
pub use ledger::Imported;
pub(crate) use marks::Marks;
use oblivio_core::value::{Key, Value};
use oblivio_sql::{Connection, Sql, sql};
pub(crate) use queue::Queue;
pub use standing::Hold;
pub(crate) use standing::{Standing, Suspension};
use store::Store;
pub(crate) use transaction::Transaction;
use vault::Vault;

use crate::case::CaseState;
use crate::error::{Error, Result};
use crate::service::Oblivio;

/// The version of the tables, and of what is sealed in them.
const FORMAT: i64 = 1;
pub(crate) const FOLDER: &str = ".oblivio";

pub(crate) struct State {
    oblivio: Oblivio,
    store: Box<dyn Store>,
    idle: Mutex<Vec<Connection>>,
    pub vault: Vault,
}

fn broken(error: impl std::fmt::Display) -> Error {
    Error::general(format!("cannot use Oblivio's state: {error}"))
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
    pub async fn open(oblivio: &Oblivio) -> Result<Option<Arc<Self>>> {
        let Some(state) = Self::open_unbound(oblivio).await? else { return Ok(None) };
        state.ensure_bound().await.map(|()| Some(Arc::new(state)))
    }

    /// The state, for a command that makes no sense without one.
    pub async fn existing(oblivio: &Oblivio) -> Result<Arc<Self>> {
        Self::open(oblivio).await?.ok_or_else(|| Self::missing(oblivio))
    }

    fn missing(oblivio: &Oblivio) -> Error {
        let place = oblivio.config.state_address().map(|address| address.to_string());
        Error::input(format!(
            "there is no state at {}; the first `request`, `erase` or `work` makes one. If there was one, check [state] in the policy, restore the state, or run `oblivio ledger import`",
            place.unwrap_or_default()
        ))
    }

    pub async fn open_or_create(oblivio: &Oblivio) -> Result<Arc<Self>> {
        match Self::open(oblivio).await? {
            Some(state) => Ok(state),
            None => Self::create(oblivio, &Vault::generate()?).await,
        }
    }

    async fn create(oblivio: &Oblivio, vault: &Vault) -> Result<Arc<Self>> {
        let config = &oblivio.config;
        let wrapped = vault.wrap(&key::load_or_create(config)?[0])?;
        if config.policy.state_url.is_none() {
            key::create_folder(config)?;
        }
        let format = sql![
            "INSERT INTO oblivio_format VALUES (",
            Value::Int(FORMAT),
            ", ",
            wrapped,
            ", NULL)"
        ];
        let store = store::at(config.state_address()?);
        store.create([vec![format], binding::bind(oblivio)].concat()).await.map_err(broken)?;
        Self::existing(oblivio).await
    }

    async fn open_unbound(oblivio: &Oblivio) -> Result<Option<Self>> {
        let store = store::at(oblivio.config.state_address()?);
        let Some(mut connection) = store.find().await.map_err(broken)? else { return Ok(None) };
        let mut session = connection.session();
        ensure_format(
            &session.rows(sql!["SELECT version FROM oblivio_format"]).await.map_err(broken)?,
        )?;
        let wrapped =
            session.rows(sql!["SELECT wrapped_key FROM oblivio_format"]).await.map_err(broken)?;
        session.rest().await.map_err(broken)?;
        let wrapped = wrapped.into_iter().flatten().next().unwrap_or(Value::Null);
        let vault = key::load(&oblivio.config)?.iter().find_map(|key| Vault::unwrap(key, &wrapped));
        let vault = vault.ok_or_else(|| {
            let place = store.address();
            Error::input(format!("this is not the key of the state at {place}; restore that key"))
        })?;
        Ok(Some(Self {
            oblivio: oblivio.clone(),
            store,
            idle: Mutex::new(vec![connection]),
            vault,
        }))
    }

    /// Wraps the data key in a new key. The key is in place first, so a crash between loses nothing.
    pub async fn rotate_key(&self) -> Result<()> {
        let keys = key::renew(&self.oblivio.config)?;
        let wrapped = self.read(sql!["SELECT wrapped_key FROM oblivio_format"]).await?.concat();
        if wrapped.iter().any(|wrapped| Vault::unwrap(&keys[0], wrapped).is_some()) {
            return Err(Error::input(
                "the state is under the first key of [state] key already; set that to the new key, a comma and the present one, and run this again",
            ));
        }
        self.write(vec![sql![
            "UPDATE oblivio_format SET wrapped_key = ",
            self.vault.wrap(&keys[0])?
        ]])
        .await?;
        // The write-ahead log would still hold the data key in its old wrapping.
        let mut connection = self.connection().await?;
        connection.session().scrub().await.map_err(broken)?;
        connection.close().await;
        Ok(())
    }

    /// Fails if there is no state, and none could be made as the policy describes it.
    pub async fn check(oblivio: &Oblivio) -> Result<()> {
        let Some(state) = Self::open(oblivio).await? else {
            return key::ensure_lasting(&oblivio.config);
        };
        state.close().await;
        Ok(())
    }

    /// Whether the key would be lost with this machine's disk, and the state would not.
    pub fn may_outlive_key(&self) -> bool {
        key::ensure_lasting(&self.oblivio.config).is_err()
    }

    /// Whether a restore of the application's server would rewind the state too.
    pub fn shares_server(&self) -> bool {
        let (own, database) = (self.store.address(), &self.oblivio.address);
        own.path().is_some() && own.identity() == database.identity()
            || own.server().is_some_and(|server| Some(server) == database.server())
    }

    fn key_digest(&self, key: &Key) -> [u8; 32] {
        self.vault.digest("key", key.as_bytes())
    }

    fn digest(&self, key: &Key) -> Value {
        Value::Blob(self.key_digest(key).to_vec())
    }

    fn digests<'a>(&self, keys: impl IntoIterator<Item = &'a Key>) -> Vec<Value> {
        keys.into_iter().map(|key| self.digest(key)).collect()
    }
}

fn ensure_format(rows: &[Vec<Value>]) -> Result<()> {
    match rows.iter().flatten().all(|version| version.as_int() == Some(FORMAT)) {
        true => Ok(()),
        false => {
            Err(Error::input("the state is from a newer release of Oblivio; upgrade this one"))
        }
    }
}
