//! Verifies the application's own JWTs. Nothing in a token chooses how it is checked.

mod jwks;

use jiff::{SignedDuration, Timestamp};
use jsonwebtoken::errors::ErrorKind;
use jsonwebtoken::{Algorithm, DecodingKey, Validation};
use jwks::Jwks;
use oblivio::Error;
use oblivio::desk::{self, bad_setting};
use oblivio_core::policy::serving::{Auth, Keys};
use secrecy::ExposeSecret;
use serde_json::{Map, Value};

use crate::problem::{Problem, Result};
use crate::settings::value;

/// How far the issuer's clock may be ahead.
const SKEW: SignedDuration = SignedDuration::from_mins(5);

pub(crate) struct Tokens {
    source: Source,
    issuer: String,
    audiences: Vec<String>,
    audience_claim: String,
    claim: String,
}

enum Source {
    Secret(Key),
    Jwks(Box<Jwks>),
}

/// A key, with the one algorithm that it is used with.
#[derive(Clone)]
struct Key {
    id: Option<String>,
    algorithm: Algorithm,
    key: DecodingKey,
}

pub(crate) struct Token {
    /// The value of the claim that names the user.
    pub claim: String,
    pub issued_at: Option<Timestamp>,
    pub claims: Map<String, Value>,
}

/// A Unix time in seconds, which may have a fraction.
pub(crate) fn unix_time(seconds: f64) -> Option<Timestamp> {
    Timestamp::from_microsecond((seconds * 1e6) as i64).ok().filter(|_| seconds >= 0.0)
}

fn rejected(why: &str) -> Problem {
    Problem::unauthorized(format!("the token {why}"))
}

impl Tokens {
    pub fn new(auth: &Auth) -> std::result::Result<Self, Error> {
        let algorithm = auth.algorithm.and_then(|name| name.parse().ok());
        let source = match &auth.keys {
            Keys::Jwks(url) => Source::Jwks(
                Jwks::new(&value(url, "the URL of the issuer's keys")?, algorithm)?.into(),
            ),
            Keys::Secret(secret) => {
                let secret =
                    desk::setting(secret, "the secret that signs the application's tokens")?;
                let key = DecodingKey::from_secret(secret.expose_secret().as_bytes());
                let key = key.map_err(|_| {
                    bad_setting("`auth.secret` is empty; give the secret that signs the tokens")
                })?;
                Source::Secret(Key {
                    id: None,
                    algorithm: algorithm.unwrap_or(Algorithm::HS256),
                    key,
                })
            }
        };
        let audiences =
            auth.audiences.iter().map(|audience| value(audience, "the tokens' audience"));
        Ok(Self {
            source,
            issuer: value(&auth.issuer, "the tokens' issuer")?,
            audiences: audiences.collect::<std::result::Result<_, _>>()?,
            audience_claim: auth.audience_claim.clone(),
            claim: auth.claim.clone(),
        })
    }

    /// 401 for a token that is not good, and 503 if the keys to tell that by cannot be had.
    pub async fn verify(&self, token: &str) -> Result<Token> {
        let header =
            jsonwebtoken::decode_header(token).map_err(|_| rejected("is not a signed JWT"))?;
        let claims = match &self.source {
            Source::Secret(key) => signed_by(token, [key]),
            Source::Jwks(jwks) => signed_by(token, &jwks.keys_for(header.kid.as_deref()).await?),
        };
        self.read(claims?, Timestamp::now()).map_err(rejected)
    }

    fn read(
        &self,
        claims: Map<String, Value>,
        now: Timestamp,
    ) -> std::result::Result<Token, &'static str> {
        let time = |name: &str| {
            let claim = claims.get(name).map(|claim| claim.as_f64().and_then(unix_time));
            claim.map(|time| time.ok_or("has a time that is not in seconds since 1970")).transpose()
        };
        let is_ours = |audience: &Value| self.audiences.iter().any(|ours| audience == ours);
        let issued_at = time("iat")?;
        if time("exp")?.ok_or("has no `exp`")? <= now {
            return Err("has expired");
        }
        // One from the future would outlive every revoke until then.
        if issued_at.max(time("nbf")?).is_some_and(|start| start.duration_since(now) > SKEW) {
            return Err("is not valid yet");
        }
        if claims.get("iss").is_none_or(|issuer| *issuer != self.issuer) {
            return Err("is from another issuer");
        }
        match claims.get(&self.audience_claim) {
            Some(Value::Array(audiences)) if audiences.iter().any(is_ours) => {}
            Some(audience) if is_ours(audience) => {}
            _ => return Err("is for another audience"),
        }
        let claim = match claims.get(&self.claim) {
            Some(Value::String(text)) => text.clone(),
            Some(Value::Number(number)) if !number.is_f64() => number.to_string(),
            _ => return Err("lacks the claim that names the user"),
        };
        Ok(Token { claim, issued_at, claims })
    }
}

/// The claims, if one of `keys` signed them. They are not judged yet.
fn signed_by<'a>(
    token: &str,
    keys: impl IntoIterator<Item = &'a Key>,
) -> Result<Map<String, Value>> {
    let mut why = "is signed with an unknown key";
    for Key { algorithm, key, .. } in keys {
        let mut validation = Validation::new(*algorithm);
        (validation.validate_exp, validation.validate_aud) = (false, false);
        validation.required_spec_claims.clear();
        why = match jsonwebtoken::decode(token, key, &validation) {
            Ok(token) => return Ok(token.claims),
            Err(error) if *error.kind() == ErrorKind::InvalidAlgorithm => {
                "is signed with another algorithm"
            }
            Err(_) => "has a signature that does not match",
        };
    }
    Err(rejected(why))
}
