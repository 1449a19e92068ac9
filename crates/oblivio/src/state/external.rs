//! What is kept for stores and providers: blocks to lift, and bookmarks.

use oblivio_core::value::{Key, Value};
use oblivio_sql::sql;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::transaction::inserts;
use super::{State, text};
use crate::error::Result;
use crate::outside::Block;

impl State {
    pub async fn blocks(&self, key: &Key) -> Result<Vec<Block>> {
        let digest = self.digest(key);
        let rows = self
            .read(sql!["SELECT sealed FROM oblivio_blocks WHERE key_digest = ", digest.clone()])
            .await?;
        rows.iter().map(|row| self.vault.unseal(&digest.to_text(), &row[0])).collect()
    }

    fn blocked_user(&self, block: &Block) -> Value {
        let name = [&*block.provider, &block.id].join("\0");
        Value::Blob(self.vault.digest("user", name.as_bytes()).to_vec())
    }

    pub async fn save_block(&self, key: &Key, block: &Block) -> Result<()> {
        let digest = self.digest(key);
        let sealed = self.vault.seal(&digest.to_text(), block)?;
        let statements = inserts(
            "oblivio_blocks",
            vec![vec![digest, self.blocked_user(block), sealed]],
            "ON CONFLICT (key_digest, user_digest) DO UPDATE SET sealed = excluded.sealed",
        );
        self.write(statements).await.map(drop)
    }

    /// Forgets a block that was lifted, for every account that had it.
    pub async fn drop_block(&self, block: &Block) -> Result<()> {
        let user = self.blocked_user(block);
        self.write(vec![sql!["DELETE FROM oblivio_blocks WHERE user_digest = ", user]])
            .await
            .map(drop)
    }

    /// Whether an account other than `key` has a block on the same user.
    pub async fn is_block_shared(&self, key: &Key, block: &Block) -> Result<bool> {
        let others = sql![
            "SELECT key_digest FROM oblivio_blocks WHERE user_digest = ",
            self.blocked_user(block),
            " AND key_digest <> ",
            self.digest(key)
        ];
        Ok(!self.read(others).await?.is_empty())
    }

    pub async fn bookmark<T: DeserializeOwned>(&self, store: &str) -> Result<Option<T>> {
        let rows = self
            .read(sql!["SELECT sealed FROM oblivio_bookmarks WHERE store = ", text(store)])
            .await?;
        rows.first().map(|row| self.vault.unseal(store, &row[0])).transpose()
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
        let row = vec![text(store), self.vault.seal(store, bookmark)?];
        self.write(inserts(
            "oblivio_bookmarks",
            vec![row],
            "ON CONFLICT (store) DO UPDATE SET sealed = excluded.sealed",
        ))
        .await
        .map(drop)
    }
}
