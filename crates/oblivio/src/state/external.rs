//! What is kept for stores and providers: suspensions to lift, and bookmarks.

use oblivio_core::value::{Key, Value};
use oblivio_db::sql;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::transaction::inserts;
use super::{State, text};
use crate::case::ProviderSuspension;
use crate::error::Result;

impl State {
    pub async fn provider_suspensions(&self, key: &Key) -> Result<Vec<ProviderSuspension>> {
        let digest = self.digest(key);
        let rows = self
            .read(sql!["SELECT sealed FROM oblivio_blocks WHERE key_digest = ", digest.clone()])
            .await?;
        rows.iter().map(|row| self.data_key.unseal(&digest.to_text(), &row[0])).collect()
    }

    fn user_digest(&self, suspension: &ProviderSuspension) -> Value {
        let name = [&*suspension.provider, &suspension.id].join("\0");
        Value::Blob(self.data_key.digest("user", name.as_bytes()).to_vec())
    }

    pub async fn save_provider_suspension(
        &self,
        key: &Key,
        suspension: &ProviderSuspension,
    ) -> Result<()> {
        let digest = self.digest(key);
        let sealed = self.data_key.seal(&digest.to_text(), suspension)?;
        let statements = inserts(
            "oblivio_blocks",
            vec![vec![digest, self.user_digest(suspension), sealed]],
            "ON CONFLICT (key_digest, user_digest) DO UPDATE SET sealed = excluded.sealed",
        );
        self.write(statements).await.map(drop)
    }

    /// Forgets a suspension that was lifted, for every account that had it.
    pub async fn drop_provider_suspension(&self, suspension: &ProviderSuspension) -> Result<()> {
        let user = self.user_digest(suspension);
        self.write(vec![sql!["DELETE FROM oblivio_blocks WHERE user_digest = ", user]])
            .await
            .map(drop)
    }

    /// Whether an account other than `key` has a suspension of the same user.
    pub async fn is_provider_suspension_shared(
        &self,
        key: &Key,
        suspension: &ProviderSuspension,
    ) -> Result<bool> {
        let others = sql![
            "SELECT key_digest FROM oblivio_blocks WHERE user_digest = ",
            self.user_digest(suspension),
            " AND key_digest <> ",
            self.digest(key)
        ];
        Ok(!self.read(others).await?.is_empty())
    }

    pub async fn bookmark<T: DeserializeOwned>(&self, store: &str) -> Result<Option<T>> {
        let rows = self
            .read(sql!["SELECT sealed FROM oblivio_bookmarks WHERE store = ", text(store)])
            .await?;
        rows.first().map(|row| self.data_key.unseal(store, &row[0])).transpose()
    }

    pub async fn drop_bookmark(&self, store: &str) -> Result<()> {
        self.write(vec![sql!["DELETE FROM oblivio_bookmarks WHERE store = ", text(store)]])
            .await
            .map(drop)
    }

    pub async fn set_bookmark(
        &self,
        store: &str,
        bookmark: &(impl Serialize + Sync),
    ) -> Result<()> {
        let row = vec![text(store), self.data_key.seal(store, bookmark)?];
        self.write(inserts(
            "oblivio_bookmarks",
            vec![row],
            "ON CONFLICT (store) DO UPDATE SET sealed = excluded.sealed",
        ))
        .await
        .map(drop)
    }
}
