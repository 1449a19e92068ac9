//! Outside services that have an account for the subject: sign-in and billing.

#[cfg(feature = "apple")]
mod apple;
#[cfg(feature = "auth0")]
mod auth0;
#[cfg(feature = "clerk")]
mod clerk;
#[cfg(feature = "cognito")]
mod cognito;
#[cfg(feature = "firebase")]
mod firebase;
#[cfg(feature = "keycloak")]
mod keycloak;
#[cfg(feature = "rest")]
mod rest;
#[cfg(feature = "stripe")]
mod stripe;
#[cfg(feature = "supabase")]
mod supabase;

#[cfg(any(feature = "apple", feature = "firebase"))]
mod private_key;
#[cfg(any(
    feature = "auth0",
    feature = "clerk",
    feature = "cognito",
    feature = "firebase",
    feature = "keycloak"
))]
mod sign_in;
#[cfg(any(
    feature = "apple",
    feature = "auth0",
    feature = "clerk",
    feature = "cognito",
    feature = "firebase",
    feature = "keycloak",
    feature = "rest",
    feature = "stripe",
    feature = "supabase"
))]
mod success;
#[cfg(any(feature = "auth0", feature = "firebase", feature = "keycloak"))]
mod token;

use futures_util::future::BoxFuture;

use crate::{Kind, Result, Settings};

/// The kinds that this build has.
pub const KINDS: &[Kind<dyn Provider>] = &[
    #[cfg(feature = "rest")]
    rest::KIND,
    #[cfg(feature = "auth0")]
    auth0::KIND,
    #[cfg(feature = "firebase")]
    firebase::KIND,
    #[cfg(feature = "cognito")]
    cognito::KIND,
    #[cfg(feature = "supabase")]
    supabase::KIND,
    #[cfg(feature = "clerk")]
    clerk::KIND,
    #[cfg(feature = "keycloak")]
    keycloak::KIND,
    #[cfg(feature = "apple")]
    apple::KIND,
    #[cfg(feature = "stripe")]
    stripe::KIND,
];

/// Whether undoing a suspension at such a provider could lift someone else's ban, although its
/// settings do not allow that. It needs no secret.
pub fn may_lift_bans(kind: &str, settings: &Settings) -> bool {
    match (kind, settings) {
        #[cfg(feature = "rest")]
        ("rest", settings) => rest::may_lift_bans(settings),
        _ => false,
    }
}

/// One step for one user.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Call<'a> {
    /// The user's id at the provider. It is never empty.
    pub id: &'a str,
    /// The same for every try of this step, also after a crash, and for nothing else.
    pub idempotency_key: &'a str,
    /// To suspend and to reinstate: the parts that [`Presence::Present`] said were active.
    pub parts: &'a [String],
}

impl<'a> Call<'a> {
    /// For a test of a provider.
    pub fn new(id: &'a str, idempotency_key: &'a str, parts: &'a [String]) -> Self {
        Self { id, idempotency_key, parts }
    }
}

/// What a provider knows of a user.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Presence {
    /// The user is there, and suspending would disable these parts: the account, or each
    /// subscription that would renew. Only they are reactivated after a cancel.
    Present(Vec<String>),
    /// The provider says that it has no such user. That is not the same as having no such route.
    Absent,
    /// The provider cannot be asked.
    Unknown,
}

impl Presence {
    /// A user who is there, and can sign in unless `is_blocked`.
    pub fn account(is_blocked: bool) -> Self {
        Self::Present(if is_blocked { Vec::new() } else { vec!["account".to_owned()] })
    }
}

/// An outside service with an account for the subject.
///
/// Every step may be taken twice, and succeeds if the user is not there.
pub trait Provider: Send + Sync {
    /// Tries the connection and the credentials, and changes nothing.
    fn check(&self) -> BoxFuture<'_, Result<()>>;

    /// Whether the user is there. Changes nothing.
    fn look_up<'a>(&'a self, id: &'a str) -> BoxFuture<'a, Result<Presence>>;

    /// Disables the call's parts.
    fn suspend<'a>(&'a self, call: Call<'a>) -> BoxFuture<'a, Result<()>>;

    /// Reactivates the call's parts.
    fn reinstate<'a>(&'a self, call: Call<'a>) -> BoxFuture<'a, Result<()>>;

    /// Ends the user's sessions and refresh tokens.
    fn revoke_sessions<'a>(&'a self, call: Call<'a>) -> BoxFuture<'a, Result<()>>;

    /// Deletes the user.
    fn delete<'a>(&'a self, call: Call<'a>) -> BoxFuture<'a, Result<()>>;

    /// What it can do before the deletion. Steps that it cannot take are not called, and the
    /// history does not claim them.
    fn abilities(&self) -> Abilities {
        Abilities::SIGN_IN
    }

    /// What it cannot promise with these settings, and how to fix that. `check` warns of it.
    fn caveat(&self) -> Option<(&'static str, &'static str)> {
        None
    }
}

/// What a provider can do before the deletion.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Abilities {
    /// Whether it can suspend and reinstate.
    pub suspends: bool,
    /// Whether it can end sessions.
    pub revokes: bool,
    /// Whether suspending stops renewals. That is done for a request, and not for a stolen account.
    pub bills: bool,
}

impl Abilities {
    /// It suspends and revokes.
    pub const SIGN_IN: Self = Self { suspends: true, revokes: true, bills: false };
    /// It stops renewals, and has no sessions.
    pub const BILLING: Self = Self { suspends: true, revokes: false, bills: true };
    /// It can only delete.
    pub const NONE: Self = Self { suspends: false, revokes: false, bills: false };
}
