//! API keys, of which only digests are kept.

use std::collections::BTreeSet;
use std::str::FromStr;

use jiff::Timestamp;
use oblivio_core::value::Value;
use oblivio_db::sql;
use serde::Serialize;

use super::encryption::random;
use super::transaction::inserts;
use super::{State, text, time, time_of};
use crate::error::{Error, Result};

/// Lets people and secret scanners tell what it is.
const PREFIX: &str = "oblivio_";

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
    /// Make and download copies of people's data.
    Export,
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
        Self::Export,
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
            Self::Export => "export",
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

impl ApiKey {
    /// A keyed digest of the key, or `None` once it is revoked. A session can store this, and
    /// [find the key by it](crate::server::ServerState::api_key_by_digest) for as long as the key
    /// holds.
    pub fn digest(&self) -> Option<[u8; 32]> {
        self.digest
    }
}

fn decode(row: &[Value]) -> ApiKey {
    ApiKey {
        name: row[0].to_text(),
        digest: match &row[1] {
            Value::Blob(digest) => digest[..].try_into().ok(),
            _ => None,
        },
        scopes: row[2].to_text().split(',').filter_map(|scope| scope.parse().ok()).collect(),
        created_at: time_of(&row[3]).unwrap_or_default(),
        revoked_at: time_of(&row[4]),
    }
}

impl State {
    pub fn api_key_digest(&self, secret: &str) -> [u8; 32] {
        self.data_key.digest("api key", secret.as_bytes())
    }

    /// Returns the new key, or `None` if one that is not revoked has the name.
    pub async fn add_api_key(&self, name: &str, scopes: &[Scope]) -> Result<Option<String>> {
        let secret = format!("{PREFIX}{}", hex::encode(random::<32>()?));
        let scopes = Vec::from_iter(scopes.iter().map(|scope| scope.name())).join(",");
        let digest = Value::Blob(self.api_key_digest(&secret).into());
        let row = vec![text(name), digest, text(&scopes), time(self.now()), Value::Null];
        let tail = "ON CONFLICT (name) DO UPDATE SET digest = excluded.digest, scopes = \
            excluded.scopes, created_at = excluded.created_at, revoked_at = NULL WHERE \
            oblivio_api_keys.digest IS NULL RETURNING name";
        let added = self.write(inserts("oblivio_api_keys", vec![row], tail)).await?;
        Ok((!added.is_empty()).then_some(secret))
    }

    /// Returns whether there is a key of that name.
    pub async fn revoke_api_key(&self, name: &str) -> Result<bool> {
        let revoke = sql![
            "UPDATE oblivio_api_keys SET digest = NULL, revoked_at = coalesce(revoked_at, ",
            time(self.now()),
            ") WHERE name = ",
            text(name),
            " RETURNING name"
        ];
        Ok(!self.write(vec![revoke]).await?.is_empty())
    }

    pub async fn api_keys(&self) -> Result<Vec<ApiKey>> {
        let rows = self.read(sql!["SELECT * FROM oblivio_api_keys ORDER BY name"]).await?;
        Ok(rows.iter().map(|row| decode(row)).collect())
    }

    /// The keys that have one of these digests, and so are not revoked.
    pub async fn api_keys_by(&self, digests: &[[u8; 32]]) -> Result<Vec<ApiKey>> {
        let query = "SELECT own.* FROM asked CROSS JOIN oblivio_api_keys own WHERE own.digest = \
            asked.digest";
        Ok(self.read_by_digests(query, digests).await?.iter().map(|row| decode(row)).collect())
    }
}
