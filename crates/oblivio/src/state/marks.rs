//! What the gate asks of the state, for many requests at once.

use std::collections::HashMap;

use jiff::Timestamp;
use oblivio_core::value::{Key, Value};
use oblivio_sql::{Sql, sql};

use super::{State, time_of};
use crate::case::{Case, CaseState};
use crate::error::Result;

/// What can be told about a key without decrypting anything.
#[derive(Clone, Copy, Default)]
pub(crate) struct Marks {
    pub revoked_at: Option<Timestamp>,
    /// Whether an account with this key is suspended.
    pub is_suspended: bool,
    /// Whether one is being erased in the application's own transaction.
    pub is_unconfirmed: bool,
    /// When its last pending case was opened.
    pub pending_since: Option<Timestamp>,
    /// When the last case was opened whose erasure has begun.
    pub erased_since: Option<Timestamp>,
}

/// One statement, so that it sees a case either before or after a step.
const MARKS: &str = "\
    SELECT key_digest, 'revoked', revoked_at FROM oblivio_revocations WHERE key_digest IN (SELECT * FROM asked) \
    UNION ALL SELECT key_digest, 'suspended', 0 FROM oblivio_suspensions WHERE key_digest IN (SELECT * FROM asked) \
    UNION ALL SELECT key_digest, state, opened_at FROM oblivio_cases WHERE key_digest IN (SELECT * FROM asked)";

impl State {
    pub(super) fn login_digest(&self, login: &Value) -> Value {
        Value::Blob(self.vault.digest("login", Key::of([login]).as_bytes()).to_vec())
    }

    pub async fn marks(&self, keys: &[Key]) -> Result<Vec<Marks>> {
        let (digests, mut found) = (self.digests(keys), HashMap::<_, Marks>::new());
        let asked = Sql::list(digests.iter().map(|digest| sql!["(", digest.clone(), ")"]));
        for row in self.read(sql!["WITH asked (digest) AS (VALUES ", asked, ") ", MARKS]).await? {
            let (marks, time) = (found.entry(Key::of(&row[..1])).or_default(), time_of(&row[2]));
            match row[1].as_str().unwrap_or_default() {
                "revoked" => marks.revoked_at = time,
                "suspended" => marks.is_suspended = true,
                state if state == CaseState::Cancelled.name() => {}
                state if state == CaseState::Unconfirmed.name() => marks.is_unconfirmed = true,
                state if state == CaseState::Pending.name() => {
                    marks.pending_since = marks.pending_since.max(time)
                }
                _ => marks.erased_since = marks.erased_since.max(time),
            }
        }
        Ok(digests
            .iter()
            .map(|digest| found.get(&Key::of([digest])).copied().unwrap_or_default())
            .collect())
    }

    /// For each value of `auth.column`, the cases of the accounts that had it, but for cancelled ones.
    pub async fn cases_of_logins(&self, logins: &[Value]) -> Result<Vec<Vec<Case>>> {
        let digests: Vec<_> = logins.iter().map(|login| self.login_digest(login)).collect();
        let head = "SELECT id, generation, holder, sealed, login_digest FROM oblivio_logins \
                    JOIN oblivio_cases ON id = case_id WHERE login_digest";
        let rows = self.read_among(head, &digests, "").await?;
        let (owners, mut found) =
            (Vec::from_iter(rows.iter().map(|row| Key::of(&row[4..]))), HashMap::new());
        for (owner, case) in owners.into_iter().zip(self.decode(rows)?) {
            found.entry(owner).or_insert_with(Vec::new).push(case);
        }
        Ok(digests
            .iter()
            .map(|digest| found.get(&Key::of([digest])).cloned().unwrap_or_default())
            .collect())
    }
}
