//! Outside services that have an account for the subject: sign-in, billing, mail and the like.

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
mod manual;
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

use std::sync::LazyLock;
use std::time::Duration;

use futures_util::future::BoxFuture;

use crate::{Kind, Result, Settings};

/// The kinds that this build has.
pub static KINDS: LazyLock<Vec<Kind<dyn Provider>>> = LazyLock::new(|| {
    let kinds = CODED_KINDS.iter().copied();
    #[cfg(feature = "rest")]
    let kinds = kinds.chain(rest::kinds());
    kinds.collect()
});

const CODED_KINDS: &[Kind<dyn Provider>] = &[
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
    manual::KIND,
];

/// What a provider's kind and settings say of it. Reading this needs no secret.
#[derive(Clone, Copy, Default)]
pub struct Outline {
    /// Nobody signs in or pays there, so it takes no step before the erasure.
    pub only_deletes: bool,
    /// Undoing a suspension could lift someone else's ban, and the settings do not allow that.
    pub may_lift_bans: bool,
    /// Ids that differ only in letter case lead to the same user.
    pub ignores_case: bool,
    /// It has none of the settings that can hold its credentials.
    pub lacks_credentials: bool,
}

impl Outline {
    /// Of a provider of this kind.
    #[cfg_attr(not(feature = "rest"), expect(unused_variables))]
    pub fn of(kind: &str, settings: &Settings) -> Self {
        #[cfg(feature = "rest")]
        if let Some(outline) = rest::outline(kind, settings) {
            return outline;
        }
        Self { only_deletes: kind == manual::KIND.name, ..Self::default() }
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
    /// To suspend, to reinstate and to start a deletion: the parts that [`Presence::Present`] gave.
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
    /// The provider has no user with exactly this id. It answered with others, who are left alone.
    OnlyOthers,
    /// The provider cannot be asked.
    Unknown,
}

/// How a deletion at a provider comes to its end.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Completion {
    /// When [`Provider::delete`] returns.
    AtOnce,
    /// When every job of [`Provider::start_deletion`] is done.
    Later {
        /// How often to ask.
        every: Duration,
    },
    /// When staff confirm that they have done it by hand.
    ByStaff {
        /// What they are to do.
        instructions: String,
    },
}

/// How far a provider is with a deletion that finishes later.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum JobState {
    /// It has finished.
    Done,
    /// It has not finished yet.
    Running,
    /// The provider has given it up, or does not know it. Staff must finish it.
    Failed,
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

    /// How a deletion ends. Unless that is at once, the case stays open until then.
    fn completion(&self) -> Completion {
        Completion::AtOnce
    }

    /// Called in the place of [`Provider::delete`] if a deletion finishes later. Returns the ids of
    /// the jobs to wait for. After a crash it is called again, with the same parts.
    fn start_deletion<'a>(&'a self, call: Call<'a>) -> BoxFuture<'a, Result<Vec<String>>> {
        Box::pin(async move { self.delete(call).await.map(|()| Vec::new()) })
    }

    /// How far such a job is. Changes nothing.
    fn job_state<'a>(&'a self, _job: &'a str) -> BoxFuture<'a, Result<JobState>> {
        Box::pin(async { Ok(JobState::Failed) })
    }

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
