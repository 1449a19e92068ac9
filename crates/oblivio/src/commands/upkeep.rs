//! Looking after the state: its database, its key, and copies of its ledger.

use std::io::{BufRead, Write};

use crate::config::Need;
use crate::error::Result;
use crate::service::Oblivio;
use crate::state::{Imported, State};

impl Oblivio {
    /// Makes the state serve the database that the policy now leads to: instead of the earlier
    /// ones, or with `also` beside them, as for a pooler's address.
    pub async fn rebind(&self, also: bool) -> Result<()> {
        self.ends.forget_state();
        let (connection, _) = self.connect(Need::Access).await?;
        connection.close().await;
        State::rebind(self, also).await
    }

    /// Puts the state under a new key. A key file gets one; `[state] key` must already list the new
    /// key before the present one. Earlier keys that stay in the list still open earlier ledgers.
    pub async fn rotate_key(&self) -> Result<()> {
        let state = State::existing(self).await?;
        let rotated = state.rotate_key().await;
        state.close().await;
        rotated
    }

    /// Writes the ledger, encrypted under the state's key, and returns how many cases it has.
    pub async fn export_ledger(&self, file: impl Write + Send) -> Result<u64> {
        let state = State::existing(self).await?;
        let count = state.export(file).await;
        state.close().await;
        count
    }

    /// Adds the cases of an exported ledger to the state, which is made if there is none.
    /// [`Oblivio::replay`] then erases those of them that are back.
    pub async fn import_ledger(&self, file: impl BufRead + Send) -> Result<Imported> {
        State::import(self, file).await
    }
}
