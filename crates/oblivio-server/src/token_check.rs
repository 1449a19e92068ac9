//! The whole decision about a request's JWT: its signature and claims, and then the gate.

use std::num::NonZeroU32;

use axum::http::{HeaderMap, StatusCode};
use jiff::Timestamp;
use oblivio::server::ServerPolicy;
use oblivio::{Error, Gate, Oblivio, Refusal};
use oblivio_http::tokens::Tokens;
use oblivio_http::{Limit, Problem, Quota, Result, bearer};

/// Whom the gate has let in. [`GateLayer`](crate::GateLayer) adds it to the request's extensions.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct User {
    /// The account's id. `None` if no row has the value of `auth.column` yet, as at a sign-up.
    pub subject: Option<String>,
    /// The value of the claim that names the user.
    pub claim: String,
    /// When the token was issued, if it says.
    pub issued_at: Option<Timestamp>,
    /// When the user last proved who they are. A token that does not say counts from its issue.
    pub signed_in_at: Option<Timestamp>,
    /// All of the token's claims.
    pub claims: serde_json::Map<String, serde_json::Value>,
}

pub(crate) struct TokenCheck {
    pub gate: Gate,
    oblivio: Oblivio,
    tokens: Option<Tokens>,
    warnings: Limit,
}

pub(crate) fn refused(status: StatusCode, refusal: Refusal) -> Problem {
    let detail = match refusal {
        Refusal::Suspended => "the account is suspended",
        Refusal::Erased => "the account is erased",
        _ => "the token is from before the account's sessions were revoked",
    };
    let mut problem = Problem::new(status, detail);
    problem.reason = Some(refusal.name());
    problem
}

impl TokenCheck {
    pub async fn open(
        oblivio: &Oblivio,
        policy: &ServerPolicy,
    ) -> std::result::Result<Self, Error> {
        Ok(Self {
            tokens: policy.auth.as_ref().map(crate::settings::tokens).transpose()?,
            gate: oblivio.gate().await?,
            oblivio: oblivio.clone(),
            warnings: Limit::new(Quota::per_second(NonZeroU32::MIN)),
        })
    }

    /// Logs a warning that could come with every request, at most once a second.
    pub fn warn_throttled(&self, detail: String) {
        if self.warnings.take(()).is_ok() {
            self.oblivio.warn(detail);
        }
    }

    /// 401 to keep the token out, and 503 if it cannot tell. Only the log says why not.
    pub async fn admit(&self, headers: &HeaderMap) -> Result<User> {
        match self.examine(headers).await? {
            (_, Some(refusal)) => Err(refused(StatusCode::UNAUTHORIZED, refusal)),
            (user, None) => Ok(user),
        }
    }

    /// The same, but a good token that the gate refuses comes back with that refusal.
    pub async fn examine(&self, headers: &HeaderMap) -> Result<(User, Option<Refusal>)> {
        self.decide(headers).await.map_err(|problem| match problem.status() {
            StatusCode::UNAUTHORIZED => problem,
            StatusCode::BAD_REQUEST => Problem::unauthorized(
                "the token's claim cannot name an account; check `auth.claim` and `auth.column`",
            ),
            _ => {
                self.warn_throttled(format!("the gate cannot tell: {}", problem.detail));
                Problem::unavailable("the token cannot be checked just now; try again")
            }
        })
    }

    async fn decide(&self, headers: &HeaderMap) -> Result<(User, Option<Refusal>)> {
        let tokens = self.tokens.as_ref();
        let tokens = tokens.ok_or_else(|| {
            Problem::unauthorized("the policy has no [auth], so no token can be checked")
        })?;
        let token = bearer(headers).ok_or_else(|| {
            Problem::unauthorized("send the user's token as `Authorization: Bearer TOKEN`")
        })?;
        let token = tokens.verify(token).await?;
        let admission = self.gate.check_claim(&token.claim, token.issued_at).await?;
        let user = User {
            subject: admission.subject.or(admission.suspended),
            claim: token.claim,
            issued_at: token.issued_at,
            signed_in_at: token.signed_in_at,
            claims: token.claims,
        };
        Ok((user, admission.refusal))
    }
}
