//! The gate: whether a token that is still valid may be used. A signed token outlives its account.

mod batch;
mod standby;
mod whose;

use std::sync::Arc;

pub(crate) use batch::Batcher;
use jiff::Timestamp;
use oblivio_core::plan::Plan;
use oblivio_core::value::{Key, Value};
use oblivio_sql::accounts::{canonical_key, canonical_login, parse_cell};
use serde::Serialize;
pub(crate) use standby::Standby;
use whose::Owner;

use crate::case::{Case, CaseState};
use crate::error::{Error, Result};
use crate::keys::{ensure_exact, parse_keys, spell};
use crate::service::Oblivio;
use crate::state::Marks;

/// Why the gate keeps a token out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Refusal {
    /// The account is switched off, by an operator or for a pending case.
    Suspended,
    /// The token is from no later than the last revoke.
    Revoked,
    /// The account is erased, or is being.
    Erased,
}

impl Refusal {
    /// Its name, as the HTTP service gives it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Suspended => "suspended",
            Self::Revoked => "revoked",
            Self::Erased => "erased",
        }
    }
}

/// What the gate says about a token.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
#[non_exhaustive]
pub struct Admission {
    /// Why the token must be kept out. `None` lets it in.
    pub refusal: Option<Refusal>,
    /// The key of the account that is let in. `None` if no row has the value of `auth.column` yet.
    pub subject: Option<String>,
}

/// Decides whether tokens may be used. Make one and clone it: it keeps its connections open, and
/// requests that come together share a read.
///
/// It remembers no answer, so what any process has committed counts on the next call. An `Err`
/// means that it cannot tell, and the request must not be let in.
#[derive(Clone)]
pub struct Gate(Arc<Readers>);

struct Readers {
    standby: Arc<Standby>,
    marks: Batcher<Key, Marks>,
    owners: Batcher<Value, Owner>,
    keys: Batcher<Value, Vec<Value>>,
    cases: Batcher<Value, Vec<Case>>,
}

impl std::fmt::Debug for Gate {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_tuple("Gate").field(&self.0.standby.oblivio).finish()
    }
}

/// A [`Batcher`] that answers with `$read`, on new connections if the kept ones fail.
macro_rules! batcher {
    ($standby:ident, |$questions:ident| $read:expr) => {{
        let $standby = Arc::clone(&$standby);
        Batcher::new(move |$questions: Vec<_>| {
            let $standby = Arc::clone(&$standby);
            async move { $standby.read(|| async { $read }).await }
        })
    }};
}
pub(crate) use batcher;

impl Oblivio {
    /// Opens the gate. The state is made if there is none, with a warning.
    pub async fn gate(&self) -> Result<Gate> {
        self.state_or_new(true).await?.close().await;
        let standby = Standby::new(self)?;
        // Made now, it outlasts a migration. If it cannot be, each request tries and says why.
        let _ = standby.plan().await;
        Ok(Gate(Arc::new(Readers {
            marks: batcher!(standby, |keys| standby.state().await?.marks(&keys).await),
            owners: batcher!(standby, |keys| whose::owners(&standby, &keys).await),
            keys: batcher!(standby, |logins| whose::keys(&standby, &logins).await),
            cases: batcher!(standby, |logins| standby
                .state()
                .await?
                .cases_of_logins(&logins)
                .await),
            standby,
        })))
    }
}

/// How a token names its account.
#[derive(Clone, Copy, PartialEq)]
enum Named {
    ByKey,
    /// Whoever had its key before is then no concern of it.
    ByLogin,
}

/// A token that does not say when it was issued may be of any age.
fn is_from_before(issued_at: Option<Timestamp>, moment: Option<Timestamp>) -> bool {
    moment.is_some_and(|moment| issued_at.is_none_or(|issued_at| issued_at <= moment))
}

impl Gate {
    pub(crate) fn standby(&self) -> &Arc<Standby> {
        &self.0.standby
    }

    /// Decides about a token, issued at that time, of the account with this key.
    pub async fn check(&self, id: &str, issued_at: Option<Timestamp>) -> Result<Admission> {
        let plan = self.0.standby.plan().await?;
        ensure_exact(id)?;
        let (_, key) = parse_keys(&plan, &[id])?.remove(0);
        let refusal = self.refusal(&plan, (&key, Named::ByKey), issued_at).await?;
        Ok(Admission { refusal, subject: refusal.is_none().then(|| key.to_text()) })
    }

    /// Decides about the account itself, for a caller that has judged its session in its own way.
    /// The refusal is never [`Refusal::Revoked`].
    pub async fn check_account(&self, id: &str) -> Result<Admission> {
        self.check(id, Some(Timestamp::MAX)).await
    }

    /// As [`Gate::check`], for the value of the claim that names the user: what the policy's `auth.column`
    /// holds, or without one the key.
    pub async fn check_claim(
        &self,
        claim: &str,
        issued_at: Option<Timestamp>,
    ) -> Result<Admission> {
        let plan = self.0.standby.plan().await?;
        let Some(column) = plan.subject.login else { return self.check(claim, issued_at).await };
        ensure_exact(claim)?;
        let login = parse_cell(&plan, column, claim)
            .map_err(|fault| Error::argument(format!("the claim {fault}")))?;
        // In this order: a case has its login before its row goes.
        let keys = self.0.keys.ask(login.clone()).await?;
        let cases = self.0.cases.ask(canonical_login(&plan, &login)).await?;
        let refused = |refusal| Ok(Admission { refusal: Some(refusal), subject: None });
        for case in &cases {
            match case.state {
                _ if is_from_before(issued_at, case.ended_at()) => return refused(Refusal::Erased),
                CaseState::Pending if keys.is_empty() => return refused(Refusal::Suspended),
                CaseState::Unconfirmed | CaseState::Erasing if keys.is_empty() => {
                    return refused(Refusal::Erased);
                }
                _ => {}
            }
        }
        // A tombstone may keep its login, beside the row of a new sign-up.
        let mut live = Vec::new();
        for key in &keys {
            match self.refusal(&plan, (key, Named::ByLogin), issued_at).await? {
                None => live.push(spell(&plan, key)?),
                Some(Refusal::Erased) => {}
                Some(refusal) => return refused(refusal),
            }
        }
        match live.len() {
            0 if !keys.is_empty() => refused(Refusal::Erased),
            0 | 1 => Ok(Admission { refusal: None, subject: live.pop() }),
            _ => Err(Error::general(
                "several accounts have this value in `auth.column`; make that column unique",
            )),
        }
    }

    async fn refusal(
        &self,
        plan: &Plan,
        (key, named): (&Value, Named),
        issued_at: Option<Timestamp>,
    ) -> Result<Option<Refusal>> {
        let marks = self.0.marks.ask(canonical_key(plan, key)).await?;
        let is_erased = marks.is_unconfirmed || marks.erased_since.is_some();
        let precedes = |case| named == Named::ByKey && is_from_before(issued_at, case);
        // Only a token that is newer than the key's cases can be a later account's.
        let owner = if precedes(marks.erased_since) {
            Owner::Erased
        } else if precedes(marks.pending_since) {
            Owner::Suspended
        } else if is_erased || marks.is_suspended || marks.pending_since.is_some() {
            self.0.owners.ask(key.clone()).await?
        } else {
            Owner::Live
        };
        let is_revoked = is_from_before(issued_at, marks.revoked_at);
        Ok(match owner {
            Owner::Nobody if is_erased => Some(Refusal::Erased),
            Owner::Nobody | Owner::Suspended => Some(Refusal::Suspended),
            Owner::Erased => Some(Refusal::Erased),
            Owner::Later { ended_at, before } if precedes(ended_at.max(before)) => {
                Some(Refusal::Erased)
            }
            Owner::Later { ended_at, .. } if marks.revoked_at <= ended_at => None,
            _ if is_revoked => Some(Refusal::Revoked),
            Owner::Live | Owner::Later { .. } => None,
            Owner::Unclear => {
                return Err(Error::general(
                    "nothing tells whether the row with this key is the account of an earlier case; see `oblivio status`",
                ));
            }
        })
    }
}
