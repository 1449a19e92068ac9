//! What `oblivio-server` and the command need beyond the public library. It changes between releases.

mod accounts;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use accounts::{Account, Standing, accounts};
use jiff::Timestamp;
use oblivio_core::map::Map;
use oblivio_core::policy::Policy;
use secrecy::SecretString;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::api_keys::ApiKey;
use crate::config::Need;
use crate::error::{Error, Result};
use crate::gate::{Batcher, Gate, Standby, batcher};
use crate::service::Oblivio;
pub use crate::state::Figures;

const SESSION: &str = "the console";

/// The policy as it was read.
pub fn policy(oblivio: &Oblivio) -> &Policy {
    &oblivio.config.policy
}

/// The value of a setting that may be `env:NAME`. The error says that it should be `what`.
pub fn setting(setting: &str, what: &str) -> Result<SecretString> {
    crate::config::secret(setting, what)
}

/// The error for a setting that cannot be used.
pub fn bad_setting(message: impl Into<String>) -> Error {
    Error::input(message)
}

/// The error for something else that failed.
pub fn failure(message: impl Into<String>) -> Error {
    Error::general(message)
}

/// Fails for an id that would not be taken exactly as it is.
pub fn ensure_exact(id: &str) -> Result<()> {
    crate::keys::ensure_exact(id)
}

/// The state as a server uses it, on connections that stay open.
pub struct Desk {
    standby: Arc<Standby>,
    keys: Batcher<String, Option<Arc<ApiKey>>>,
}

impl Desk {
    /// Shares the connections of `gate`.
    pub fn new(gate: &Gate) -> Self {
        let standby = Arc::clone(gate.standby());
        Self { keys: batcher!(standby, |secrets| api_keys(&standby, &secrets).await), standby }
    }

    /// The API key that `secret` is, unless it is revoked.
    pub async fn authenticate(&self, secret: &str) -> Result<Option<Arc<ApiKey>>> {
        self.keys.ask(secret.to_owned()).await
    }

    /// Begins a session of the console, and returns its token.
    pub async fn sign_in(&self, key: &ApiKey, until: Timestamp) -> Result<String> {
        self.issue(SESSION, &key.digest, until).await
    }

    /// The key with which a session began, if both still hold.
    pub async fn session(&self, token: &str) -> Result<Option<Arc<ApiKey>>> {
        let Some(digest) = self.ticket(SESSION, token).await? else { return Ok(None) };
        let mut keys = self.standby.state().await?.api_keys_by(&[digest]).await?;
        Ok(keys.pop().map(Arc::new))
    }

    /// Ends a session.
    pub async fn sign_out(&self, token: &str) -> Result<()> {
        self.spend::<[u8; 32]>(SESSION, token).await.map(drop)
    }

    /// Keeps `content`, encrypted, for whoever brings the returned token before `until`.
    pub async fn issue(
        &self,
        purpose: &str,
        content: &(impl Serialize + Sync),
        until: Timestamp,
    ) -> Result<String> {
        self.standby.state().await?.issue_ticket(purpose, content, until).await
    }

    /// What a token stands for, unless it has expired or is spent.
    pub async fn ticket<T: DeserializeOwned>(
        &self,
        purpose: &str,
        token: &str,
    ) -> Result<Option<T>> {
        self.standby
            .read(|| async { self.standby.state().await?.ticket(purpose, token).await })
            .await
    }

    /// The same, for one caller only.
    pub async fn spend<T: DeserializeOwned>(
        &self,
        purpose: &str,
        token: &str,
    ) -> Result<Option<T>> {
        self.standby.state().await?.spend_ticket(purpose, token).await
    }

    /// Forgets the tickets that have expired.
    pub async fn tidy(&self) -> Result<()> {
        self.standby.state().await?.drop_expired_tickets().await
    }

    /// `content` as a token that nobody can read or forge. Nothing is stored, and it never expires.
    pub async fn seal(&self, purpose: &str, content: &(impl Serialize + Sync)) -> Result<String> {
        self.standby.state().await?.vault.token(purpose, content)
    }

    /// What [`Desk::seal`] was given for this purpose.
    pub async fn unseal<T: DeserializeOwned>(
        &self,
        purpose: &str,
        token: &str,
    ) -> Result<Option<T>> {
        Ok(self.standby.state().await?.vault.open_token(purpose, token))
    }

    /// The state in figures.
    pub async fn figures(&self) -> Result<Figures> {
        self.standby.read(|| async { self.standby.state().await?.figures().await }).await
    }

    /// The policy as a picture, and what keeps it from fitting the schema, if anything does.
    pub async fn map(&self) -> Result<(Map, Option<Error>)> {
        let oblivio = &self.standby.oblivio;
        let (connection, planned) = oblivio.connect(Need::Access).await?;
        connection.close().await;
        Ok((Map::of(&planned.plan, &policy(oblivio).outlets), planned.misfit))
    }
}

async fn api_keys(standby: &Standby, secrets: &[String]) -> Result<Vec<Option<Arc<ApiKey>>>> {
    let state = standby.state().await?;
    // Nearly all of them are the same one.
    let mut digests = BTreeMap::new();
    for secret in secrets {
        digests.entry(secret).or_insert_with(|| state.api_key_digest(secret));
    }
    let keys = state.api_keys_by(&Vec::from_iter(digests.values().copied())).await?;
    let keys: Vec<_> = keys.into_iter().map(Arc::new).collect();
    Ok(secrets
        .iter()
        .map(|secret| keys.iter().find(|key| key.digest == Some(digests[secret])).cloned())
        .collect())
}
