//! What the gate asks of the state, for many requests at once.

use std::collections::HashMap;

use jiff::Timestamp;
use oblivio_core::value::{Key, Value};

use super::{State, broken};
use crate::case::{Case, CaseState};
use crate::error::Result;

/// What can be told about an id without decrypting anything.
#[derive(Clone, Copy, Default)]
pub(crate) struct GateFacts {
    pub revoked_at: Option<Timestamp>,
    /// Whether an account with this id is suspended.
    pub is_suspended: bool,
    /// Whether one is being erased in the application's own transaction.
    pub is_unconfirmed: bool,
    /// When its last pending case was opened.
    pub pending_since: Option<Timestamp>,
    /// When the last case was opened whose erasure has begun.
    pub erased_since: Option<Timestamp>,
}

/// One statement, so that it sees a case either before or after a step. It gives one cell, as in
/// `0,1 revoked:17 closed:15`, since a row costs more to pass on than to find.
const FACTS: &str = "SELECT string_agg(concat_ws(' ', at, (SELECT 'revoked:' || revoked_at FROM \
    oblivio_revocations WHERE key_digest = digest), (SELECT 'suspended:0' FROM \
    oblivio_suspensions WHERE key_digest = digest), (SELECT string_agg(state || ':' || \
    opened_at, ' ') FROM oblivio_cases WHERE key_digest = digest)), ',') FROM asked";

impl GateFacts {
    /// Reads one id's part of what [`FACTS`] gives, and its position.
    fn read(part: &str) -> Option<(usize, Self)> {
        let (mut words, mut facts) = (part.split(' '), Self::default());
        let at = words.next()?.parse().ok()?;
        for word in words {
            let (mark, time) = word.split_once(':')?;
            let time = Some(Timestamp::from_microsecond(time.parse().ok()?).ok()?);
            match mark {
                "revoked" => facts.revoked_at = time,
                "suspended" => facts.is_suspended = true,
                state if state == CaseState::Cancelled.name() => {}
                state if state == CaseState::Unconfirmed.name() => facts.is_unconfirmed = true,
                state if state == CaseState::Pending.name() => {
                    facts.pending_since = facts.pending_since.max(time)
                }
                _ => facts.erased_since = facts.erased_since.max(time),
            }
        }
        Some((at, facts))
    }
}

impl State {
    pub(super) fn login_digest(&self, login: &Value) -> Value {
        Value::Blob(self.data_key.digest("login", Key::of([login]).as_bytes()).to_vec())
    }

    pub async fn facts(&self, keys: &[Key]) -> Result<Vec<GateFacts>> {
        let digests: Vec<_> = keys.iter().map(|key| self.key_digest(key)).collect();
        let cells = self.read_by_digests(FACTS, &digests).await?.concat();
        let parts = cells.first().and_then(Value::as_str).unwrap_or_default().split(',');
        let mut facts: Vec<_> = parts.filter_map(GateFacts::read).collect();
        facts.sort_unstable_by_key(|(at, _)| *at);
        match facts.len() == keys.len() {
            true => Ok(facts.into_iter().map(|(_, facts)| facts).collect()),
            false => Err(broken("part of it is damaged; restore it from a backup")),
        }
    }

    /// For each value of `auth.column`, the cases of the accounts that had it, but for cancelled
    /// ones.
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
