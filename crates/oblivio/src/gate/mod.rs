//! The gate: whether a token that is still valid may be used. A signed token outlives its account.

mod batch;
mod connections;
mod holders;

use std::sync::Arc;

use futures_util::future::try_join_all;
use jiff::Timestamp;
use oblivio_core::plan::Plan;
use oblivio_core::value::{Key, Value};
use oblivio_engine::accounts::{canonical_key, canonical_login, key_spellings, parse_cell};
use serde::Serialize;

pub(crate) use self::batch::Batcher;
pub(crate) use self::connections::ConnectionCache;
use self::holders::IdHolder;
use crate::case::{Case, CaseState, ensure_exact_id, id_as_text, parse_id};
use crate::context::Context;
use crate::error::{Answer, Error, Result};
use crate::lifecycle::{Process, state_or_new};
use crate::state::GateFacts;

/// Why the gate keeps a token out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Refusal {
    /// The account is suspended, by an operator or for a pending case.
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
    /// The id of the account that is let in. `None` if no row has the value of `auth.column` yet.
    pub subject: Option<String>,
    /// With [`Refusal::Suspended`], the id of the account that is kept out, if it is known.
    pub suspended: Option<String>,
}

/// Decides whether tokens may be used. Make one and clone it: it keeps its connections open, and
/// requests that come together share a read.
///
/// It remembers no answer, so what any process has committed counts on the next call. An `Err`
/// means that it cannot tell, and the request must not be let in.
#[derive(Clone)]
pub struct Gate(Arc<Readers>);

struct Readers {
    cache: Arc<ConnectionCache>,
    facts: Batcher<Key, GateFacts>,
    id_holders: Batcher<Value, IdHolder>,
    keys: Batcher<Value, Vec<Value>>,
    cases: Batcher<Value, Vec<Case>>,
}

impl std::fmt::Debug for Gate {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_tuple("Gate").field(&self.0.cache.context.address).finish()
    }
}

/// A [`Batcher`] that answers with `$read`, on new connections if the kept ones fail.
macro_rules! batcher {
    ($cache:ident, |$questions:ident| $read:expr) => {{
        let $cache = Arc::clone(&$cache);
        Batcher::new(move |$questions: Vec<_>| {
            let $cache = Arc::clone(&$cache);
            async move { $cache.read(|| async { $read }).await }
        })
    }};
}
pub(crate) use batcher;

/// How a token names its account.
#[derive(Clone, Copy, PartialEq)]
enum Naming {
    ByKey,
    /// Whoever had its id before is then no concern of it.
    ByLogin,
}

/// A token that does not say when it was issued may be of any age.
fn is_from_before(issued_at: Option<Timestamp>, moment: Option<Timestamp>) -> bool {
    moment.is_some_and(|moment| issued_at.is_none_or(|issued_at| issued_at <= moment))
}

impl Gate {
    pub(crate) fn open(context: &Context) -> Answer<'_, Self> {
        Box::pin(async {
            state_or_new(context, Process::LongRunning).await?.close().await;
            let cache = ConnectionCache::new(context)?;
            // Made now, it outlasts a migration. If it cannot be, each request tries and says why.
            let _ = cache.plan().await;
            Ok(Self(Arc::new(Readers {
                facts: batcher!(cache, |keys| cache.state().await?.facts(&keys).await),
                id_holders: batcher!(cache, |keys| holders::id_holders(&cache, &keys).await),
                keys: batcher!(cache, |logins| holders::keys(&cache, &logins).await),
                cases: batcher!(cache, |logins| cache
                    .state()
                    .await?
                    .cases_of_logins(&logins)
                    .await),
                cache,
            })))
        })
    }

    pub(crate) fn cache(&self) -> &Arc<ConnectionCache> {
        &self.0.cache
    }

    /// Decides about a token, issued at that time, of the account with this id.
    pub async fn check(&self, id: &str, issued_at: Option<Timestamp>) -> Result<Admission> {
        self.check_id(id, issued_at).await
    }

    fn check_id<'a>(&'a self, id: &'a str, issued_at: Option<Timestamp>) -> Answer<'a, Admission> {
        Box::pin(async move {
            let plan = self.0.cache.plan().await?;
            ensure_exact_id(id)?;
            let key = parse_id(&plan, id)?;
            let spellings = key_spellings(&plan, &key);
            let asked =
                spellings.iter().map(|it| self.refusal(&plan, it, Naming::ByKey, issued_at));
            let refused = try_join_all(asked).await?.into_iter().zip(spellings);
            let refused = refused.into_iter().find(|(refusal, _)| refusal.is_some());
            let (refusal, key) = refused.unwrap_or((None, key));
            let id_if = |wanted| (refusal == wanted).then(|| key.to_text());
            Ok(Admission {
                refusal,
                subject: id_if(None),
                suspended: id_if(Some(Refusal::Suspended)),
            })
        })
    }

    /// Decides about the account itself, for a caller that has judged its session in its own way.
    /// The refusal is never [`Refusal::Revoked`].
    pub async fn check_account(&self, id: &str) -> Result<Admission> {
        self.check(id, Some(Timestamp::MAX)).await
    }

    /// As [`Gate::check`], for the value of the claim that names the user: what the policy's
    /// `auth.column` holds, or without one the id.
    pub async fn check_claim(
        &self,
        claim: &str,
        issued_at: Option<Timestamp>,
    ) -> Result<Admission> {
        self.check_login(claim, issued_at).await
    }

    fn check_login<'a>(
        &'a self,
        claim: &'a str,
        issued_at: Option<Timestamp>,
    ) -> Answer<'a, Admission> {
        Box::pin(async move {
            let plan = self.0.cache.plan().await?;
            let Some(column) = plan.subject.login else {
                return self.check(claim, issued_at).await;
            };
            ensure_exact_id(claim)?;
            let login = parse_cell(&plan, column, claim)
                .map_err(|fault| Error::argument(format!("the claim {fault}")))?;
            // In this order: a case has its login before its row goes.
            let keys = self.0.keys.ask(login.clone()).await?;
            let cases = self.0.cases.ask(canonical_login(&plan, &login)).await?;
            let refused =
                |refusal| Ok(Admission { refusal: Some(refusal), ..Admission::default() });
            for case in &cases {
                match case.state {
                    _ if is_from_before(issued_at, case.ended_at()) => {
                        return refused(Refusal::Erased);
                    }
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
                match self.refusal(&plan, key, Naming::ByLogin, issued_at).await? {
                    None => live.push(id_as_text(&plan, key)?),
                    Some(Refusal::Erased) => {}
                    refusal @ Some(Refusal::Suspended) => {
                        let suspended = Some(id_as_text(&plan, key)?);
                        return Ok(Admission { refusal, subject: None, suspended });
                    }
                    Some(refusal) => return refused(refusal),
                }
            }
            match live.len() {
                0 if !keys.is_empty() => refused(Refusal::Erased),
                0 | 1 => Ok(Admission { subject: live.pop(), ..Admission::default() }),
                _ => Err(Error::general(
                    "several accounts have this value in `auth.column`; make that column unique",
                )),
            }
        })
    }

    async fn refusal(
        &self,
        plan: &Plan,
        key: &Value,
        naming: Naming,
        issued_at: Option<Timestamp>,
    ) -> Result<Option<Refusal>> {
        let facts = self.0.facts.ask(canonical_key(plan, key)).await?;
        let is_erased = facts.is_unconfirmed || facts.erased_since.is_some();
        let precedes = |case| naming == Naming::ByKey && is_from_before(issued_at, case);
        // Only a token that is newer than the id's cases can be a later account's.
        let owner = if precedes(facts.erased_since) {
            IdHolder::Erased
        } else if precedes(facts.pending_since) {
            IdHolder::Suspended
        } else if is_erased || facts.is_suspended || facts.pending_since.is_some() {
            self.0.id_holders.ask(key.clone()).await?
        } else {
            IdHolder::Live
        };
        let is_revoked = is_from_before(issued_at, facts.revoked_at);
        Ok(match owner {
            IdHolder::Nobody if is_erased => Some(Refusal::Erased),
            IdHolder::Nobody | IdHolder::Suspended => Some(Refusal::Suspended),
            IdHolder::Erased => Some(Refusal::Erased),
            IdHolder::Later { ended_at, before } if precedes(ended_at.max(before)) => {
                Some(Refusal::Erased)
            }
            IdHolder::Later { ended_at, .. } if facts.revoked_at <= ended_at => None,
            _ if is_revoked => Some(Refusal::Revoked),
            IdHolder::Live | IdHolder::Later { .. } => None,
            IdHolder::Unclear => {
                return Err(Error::general(
                    "nothing tells whether the row with this id is the account of an earlier \
                     case; see `oblivio status`",
                ));
            }
        })
    }
}
