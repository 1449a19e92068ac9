//! The issuer's public keys: kept for a while, and fetched again when a token names a new one.

use std::sync::{Arc, PoisonError, RwLock};
use std::time::Duration;

use jsonwebtoken::jwk::Jwk;
use jsonwebtoken::{Algorithm, AlgorithmFamily, DecodingKey};
use oblivio_connect::http::Http;
use serde::Deserialize;
use serde_json::Value;
use tokio::sync::Mutex;
use tokio::time::{Instant, sleep_until};
use url::Url;

use super::Key;
use crate::problem::{Problem, Result};

/// After this, a key that the issuer has withdrawn stops working.
const FRESH: Duration = Duration::from_mins(5);
/// While the issuer cannot be reached, the keys that were fetched serve for this long.
const STALE: Duration = Duration::from_hours(1);
/// Tokens with made-up key ids cause no more fetches than this.
const BETWEEN_FETCHES: Duration = Duration::from_secs(1);
const TIMEOUT: Duration = Duration::from_secs(5);

pub(super) struct Jwks {
    url: Url,
    /// What errors call it. The URL may hold a secret.
    pub name: &'static str,
    algorithm: Option<Algorithm>,
    known: RwLock<Option<(Arc<[Key]>, Instant)>>,
    /// When the last fetch began, and how it ended. It is locked during one.
    last: Mutex<Option<(Instant, Result<()>)>>,
}

#[derive(Deserialize)]
struct KeySet {
    keys: Vec<Value>,
}

/// `None` for a key that is not for signatures, is of an unknown sort, or is a shared secret.
fn key_of(jwk: &Value, pinned: Option<Algorithm>) -> Option<Key> {
    let usual = match (jwk["kty"].as_str()?, jwk["crv"].as_str()) {
        _ if jwk.get("use").is_some_and(|purpose| purpose != "sig") => return None,
        ("RSA", _) => Algorithm::RS256,
        ("EC", Some("P-256")) => Algorithm::ES256,
        ("EC", Some("P-384")) => Algorithm::ES384,
        ("OKP", Some("Ed25519")) => Algorithm::EdDSA,
        _ => return None,
    };
    let algorithm: Algorithm = match jwk["alg"].as_str() {
        Some(name) => {
            name.parse().ok().filter(|named| pinned.is_none_or(|pinned| pinned == *named))?
        }
        None => pinned.unwrap_or(usual),
    };
    let key = DecodingKey::from_jwk(&Jwk::deserialize(jwk).ok()?).ok()?;
    let fits =
        key.family() != AlgorithmFamily::Hmac && key.family().algorithms().contains(&algorithm);
    fits.then(|| Key { id: jwk["kid"].as_str().map(str::to_owned), algorithm, key })
}

impl Jwks {
    pub fn new(url: Url, algorithm: Option<Algorithm>) -> Self {
        let (known, last) = Default::default();
        Self { url, name: "the issuer's keys", algorithm, known, last }
    }

    /// The keys with this id that were fetched no longer ago than `age`.
    fn known(&self, id: Option<&str>, age: Duration) -> Vec<Key> {
        let known = self.known.read().unwrap_or_else(PoisonError::into_inner);
        let keys = known
            .iter()
            .filter(|(_, fetched)| fetched.elapsed() < age)
            .flat_map(|(keys, _)| keys.iter());
        keys.filter(|key| id.is_none() || key.id.is_none() || key.id.as_deref() == id)
            .cloned()
            .collect()
    }

    /// The keys that a token with this `kid` may be signed with.
    pub async fn keys_for(&self, id: Option<&str>) -> Result<Vec<Key>> {
        let (asked, fresh) = (Instant::now(), self.known(id, FRESH));
        if !fresh.is_empty() {
            return Ok(fresh);
        }
        let stale = self.known(id, STALE);
        let mut last = match self.last.try_lock() {
            Ok(last)
                if stale.is_empty()
                    || last.as_ref().is_none_or(|(began, _)| began.elapsed() > 2 * TIMEOUT) =>
            {
                last
            }
            _ if !stale.is_empty() => return Ok(stale),
            _ => self.last.lock().await,
        };
        let fetched = match &*last {
            Some((began, fetched)) if *began >= asked => fetched.clone(),
            earlier => {
                sleep_until(earlier.as_ref().map_or(asked, |(began, _)| *began + BETWEEN_FETCHES))
                    .await;
                // Noted first, since the caller may go before the answer comes.
                let unanswered =
                    Err(Problem::unavailable(format!("the fetch of {} was cut short", self.name)));
                let (_, outcome) = last.insert((Instant::now(), unanswered));
                *outcome = self.fetch().await;
                outcome.clone()
            }
        };
        match self.known(id, STALE) {
            keys if keys.is_empty() => fetched.map(|()| keys),
            keys => Ok(keys),
        }
    }

    async fn fetch(&self) -> Result<()> {
        let set = async {
            let http = Http::new(TIMEOUT)?;
            http.send_once(http.client.get(self.url.clone())).await?.json::<KeySet>()
        };
        let set = set
            .await
            .map_err(|error| Problem::unavailable(format!("cannot read {}: {error}", self.name)))?;
        let keys = set.keys.iter().filter_map(|jwk| key_of(jwk, self.algorithm)).collect();
        *self.known.write().unwrap_or_else(PoisonError::into_inner) = Some((keys, Instant::now()));
        Ok(())
    }
}
