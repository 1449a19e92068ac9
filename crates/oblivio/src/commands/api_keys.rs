//! The keys with which programs and staff use `oblivio serve`.

use std::collections::BTreeSet;
use std::str::FromStr;

use jiff::Timestamp;
use serde::Serialize;

use crate::error::{Error, Result};
use crate::service::Oblivio;
use crate::state::State;

const LONGEST_NAME: usize = 64;

/// What an API key may do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Scope {
    /// Open and cancel cases.
    Request,
    /// With `request`, ask for a shorter window than the policy's.
    Expedite,
    /// See one case or one account.
    Read,
    /// List cases and holds, and read the metrics.
    List,
    /// Suspend, reinstate and revoke.
    Suspend,
    /// Put on and lift holds.
    Hold,
    /// Approve cases and accept residue.
    Review,
    /// Ask the gate about any account.
    Gate,
}

impl Scope {
    /// Every scope.
    pub const ALL: &[Self] = &[
        Self::Request,
        Self::Expedite,
        Self::Read,
        Self::List,
        Self::Suspend,
        Self::Hold,
        Self::Review,
        Self::Gate,
    ];

    /// Its name, as it is typed and stored.
    pub fn name(self) -> &'static str {
        match self {
            Self::Request => "request",
            Self::Expedite => "expedite",
            Self::Read => "read",
            Self::List => "list",
            Self::Suspend => "suspend",
            Self::Hold => "hold",
            Self::Review => "review",
            Self::Gate => "gate",
        }
    }
}

impl FromStr for Scope {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let mut all = Self::ALL.iter().copied();
        all.find(|scope| scope.name().eq_ignore_ascii_case(name.trim())).ok_or_else(|| {
            let names = Vec::from_iter(Self::ALL.iter().map(|scope| scope.name())).join(", ");
            Error::input(format!("there is no such scope; use one of: {names}"))
        })
    }
}

/// What is known of an API key. The key itself is not kept.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ApiKey {
    /// What histories and logs call it.
    pub name: String,
    /// What it may do.
    pub scopes: BTreeSet<Scope>,
    /// When it was made.
    pub created_at: Timestamp,
    /// When it was revoked, if it was.
    pub revoked_at: Option<Timestamp>,
    #[serde(skip)]
    pub(crate) digest: Option<[u8; 32]>,
}

impl Oblivio {
    /// Makes an API key and returns it. It cannot be shown again. A revoked key's name can be reused.
    pub async fn create_api_key(&self, name: &str, scopes: &[Scope]) -> Result<String> {
        let is_plain = |c: char| c.is_alphanumeric() || " ._@+-:/".contains(c);
        let name = name.trim();
        if !(1..=LONGEST_NAME).contains(&name.chars().count()) || !name.chars().all(is_plain) {
            return Err(Error::input(format!(
                "a key's name has from 1 to {LONGEST_NAME} letters, digits, spaces and any of ._@+-:/"
            )));
        }
        if scopes.is_empty() {
            return Err(Error::input("a key needs at least one scope"));
        }
        let state = self.state_or_new(false).await?;
        let key = state.add_api_key(name, scopes).await;
        state.close().await;
        key?.ok_or_else(|| {
            Error::input(
                "there is a key of this name; choose another name, or revoke that key first",
            )
        })
    }

    /// All API keys, the revoked ones too, in the order of their names.
    pub async fn api_keys(&self) -> Result<Vec<ApiKey>> {
        let Some(state) = State::open(self).await? else { return Ok(Vec::new()) };
        let keys = state.api_keys().await;
        state.close().await;
        keys
    }

    /// Ends an API key, and the console's sessions that began with it. It counts on the next request.
    pub async fn revoke_api_key(&self, name: &str) -> Result<()> {
        let state = State::existing(self).await?;
        let is_known = state.revoke_api_key(name.trim()).await;
        state.close().await;
        is_known?.then_some(()).ok_or_else(|| {
            Error::input("there is no key of this name; `oblivio key list` shows them").not_found()
        })
    }
}
