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

    /// Saves a block that `stands`, or forgets it.
    pub async fn set_block(&self, key: &Key, block: &Block, stands: bool) -> Result<()> {
        let user = self.vault.digest("user", [&*block.provider, &block.id].join("\0").as_bytes());
        let (digest, user) = (self.digest(key), Value::Blob(user.to_vec()));
        let statements = match stands {
            true => {
                let row = vec![digest.clone(), user, self.vault.seal(&digest.to_text(), block)?];
                inserts(
                    "oblivio_blocks",
                    vec![row],
                    "ON CONFLICT (key_digest, user_digest) DO UPDATE SET sealed = excluded.sealed",
                )
            }
            false => vec![sql![
                "DELETE FROM oblivio_blocks WHERE key_digest = ",
                digest,
                " AND user_digest = ",
                user
            ]],
        };
        self.write(statements).await.map(drop)
    }

    pub async fn bookmark<T: DeserializeOwned>(&self, store: &str) -> Result<Option<T>> {
        let rows = self
            .read(sql!["SELECT sealed FROM oblivio_bookmarks WHERE store = ", text(store)])
            .await?;
        rows.first().map(|row| self.vault.unseal(store, &row[0])).transpose()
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
