//! API keys, of which only digests are kept.

use oblivio_core::value::Value;
use oblivio_sql::sql;

use super::transaction::inserts;
use super::vault::random;
use super::{State, text, time, time_of};
use crate::api_keys::{ApiKey, Scope};
use crate::error::Result;

/// Lets people and secret scanners tell what it is.
const PREFIX: &str = "oblivio_";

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
        self.vault.digest("api key", secret.as_bytes())
    }

    /// Returns the new key, or `None` if one that is not revoked has the name.
    pub async fn add_api_key(&self, name: &str, scopes: &[Scope]) -> Result<Option<String>> {
        let secret = format!("{PREFIX}{}", hex::encode(random::<32>()?));
        let scopes = Vec::from_iter(scopes.iter().map(|scope| scope.name())).join(",");
        let digest = Value::Blob(self.api_key_digest(&secret).into());
        let row = vec![text(name), digest, text(&scopes), time(self.oblivio.now()), Value::Null];
        let tail = "ON CONFLICT (name) DO UPDATE SET digest = excluded.digest, scopes = excluded.scopes, \
                    created_at = excluded.created_at, revoked_at = NULL \
                    WHERE oblivio_api_keys.digest IS NULL RETURNING name";
        let added = self.write(inserts("oblivio_api_keys", vec![row], tail)).await?;
        Ok((!added.is_empty()).then_some(secret))
    }

    /// Returns whether there is a key of that name.
    pub async fn revoke_api_key(&self, name: &str) -> Result<bool> {
        let revoke = sql![
            "UPDATE oblivio_api_keys SET digest = NULL, revoked_at = coalesce(revoked_at, ",
            time(self.oblivio.now()),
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
        let query = "SELECT own.* FROM asked CROSS JOIN oblivio_api_keys own WHERE own.digest = asked.digest";
        Ok(self.glance(query, digests).await?.iter().map(|row| decode(row)).collect())
    }
}
