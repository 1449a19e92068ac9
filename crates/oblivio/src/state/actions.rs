//! What was done to accounts that had no case: suspensions, revocations and holds, with who and why.

use oblivio_core::value::{Key, Value};
use oblivio_db::{Sql, sql};

use super::transaction::Transaction;
use super::{State, time};
use crate::case::{Action, Case};
use crate::error::Result;

/// Of one account. Beyond this, the oldest make room.
const MOST_ACTIONS: usize = 200;

/// Forgets those of an erased account whose id another account has by now.
pub(super) fn forget_earlier(state: &State, case: &Case) -> Sql {
    let digest = state.digest(&case.key.canonical);
    let head = "DELETE FROM oblivio_actions WHERE key_digest = ";
    sql![head, digest, " AND done_at <= ", time(case.opened_at)]
}

fn of_account(digest: &Value) -> Sql {
    sql![" FROM oblivio_actions WHERE key_digest = ", digest.clone()]
}

impl State {
    /// Oldest first.
    pub async fn actions_of(&self, key: &Key) -> Result<Vec<Action>> {
        let digest = self.digest(key);
        let rows =
            self.read(sql!["SELECT sealed", of_account(&digest), " ORDER BY number"]).await?;
        rows.iter().map(|row| self.data_key.unseal(&digest.to_text(), &row[0])).collect()
    }
}

impl Transaction<'_> {
    pub async fn add_action(&mut self, key: &Key, action: &Action) -> Result<()> {
        let digest = self.state.digest(key);
        let sealed = self.state.data_key.seal(&digest.to_text(), action)?;
        let cells = Sql::list([digest.clone(), time(action.happening.at), sealed]);
        let newest_surplus = format!(" ORDER BY number DESC LIMIT 1 OFFSET {MOST_ACTIONS})");
        let statements = vec![
            sql!["INSERT INTO oblivio_actions (key_digest, done_at, sealed) VALUES (", cells, ")"],
            sql![
                "DELETE",
                of_account(&digest),
                " AND number <= (SELECT number",
                of_account(&digest),
                newest_surplus
            ],
        ];
        self.run(statements).await.map(drop)
    }
}
