//! Brings a state of an earlier format up to date, in one transaction.

use oblivio_core::value::Value;
use oblivio_db::sql;

use super::cases::SELECT;
use super::transaction::ROWS_AT_ONCE;
use super::{FORMAT, State, text};
use crate::error::Result;

impl State {
    pub(super) async fn migrate(&self) -> Result<()> {
        let mut transaction = self.begin().await?;
        let version = sql!["SELECT version FROM oblivio_format", self.store.lock()];
        let version =
            transaction.run(vec![version]).await?.iter().flatten().find_map(Value::as_int);
        // Another process may have been quicker.
        let Some(version) = version.filter(|version| *version < FORMAT) else {
            return transaction.commit().await;
        };
        transaction.script(&self.store.additions(version)).await?;

        // Writing a case fills in the new columns.
        let mut after = String::new();
        loop {
            let page =
                sql![SELECT, "id > ", text(&after), format!(" ORDER BY id LIMIT {ROWS_AT_ONCE}")];
            let mut cases = self.decode(transaction.run(vec![page]).await?)?;
            let Some(last) = cases.last() else { break };
            after.clone_from(&last.id);
            transaction.update(Vec::from_iter(&mut cases)).await?;
        }
        transaction
            .run(vec![sql!["UPDATE oblivio_format SET version = ", Value::Int(FORMAT)]])
            .await?;
        transaction.commit().await
    }
}
