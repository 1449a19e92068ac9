//! Verifies JWTs. Nothing in a token chooses how it is checked.

mod jwks;
mod sign_in;

use jiff::{SignedDuration, Timestamp};
use jsonwebtoken::errors::ErrorKind;
use jsonwebtoken::{Algorithm, DecodingKey, Validation};
use jwks::Jwks;
use oblivio_connect::http;
use serde_json::{Map, Value};
use url::Url;

use crate::problem::{Problem, Result};

/// How far the issuer's clock may be ahead.
const SKEW: SignedDuration = SignedDuration::from_mins(5);

/// The tokens of one issuer.
pub struct Tokens {
    source: Source,
    issuer: String,
    audiences: Vec<String>,
    audience_claim: String,
    claim: String,
}

/// What an issuer signs with.
pub struct Keys(Source);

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

/// A verified token.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Token {
    /// The value of the claim that names the user.
    pub claim: String,
    /// When it was issued, if it says.
    pub issued_at: Option<Timestamp>,
    /// When the user last proved who they are: by `auth_time`, Clerk's `fva` or Supabase's `amr`,
    /// and with none of those, when it was issued. `None` if it cannot be told.
    pub signed_in_at: Option<Timestamp>,
    /// All of its claims.
    pub claims: Map<String, Value>,
}

/// A Unix time in seconds, which may have a fraction.
pub fn unix_time(seconds: f64) -> Option<Timestamp> {
    Timestamp::from_microsecond((seconds * 1e6) as i64).ok().filter(|_| seconds >= 0.0)
}

fn rejected(why: &str) -> Problem {
    Problem::unauthorized(format!("the token {why}"))
}

/// Reads an https URL, or an http one on this machine. Whoever can change the answer of any other
/// could sign tokens.
pub fn trusted_url(text: &str) -> Option<Url> {
    http::url(text).ok().filter(|url| url.scheme() == "https" || http::is_loopback(url))
}

impl Keys {
    /// The key set at `url`, fetched when it is needed. Each key says its own `algorithm`, unless one
    /// is given. `None` unless the URL is [trusted](trusted_url) and the algorithm is known.
    pub fn at(url: &str, algorithm: Option<&str>) -> Option<Self> {
        let algorithm = algorithm.map(str::parse).transpose().ok()?;
        Some(Self(Source::Jwks(Jwks::new(trusted_url(url)?, algorithm).into())))
    }

    /// A shared secret, by default for HS256. `None` if it is empty, or the algorithm is not known.
    pub fn secret(secret: &[u8], algorithm: Option<&str>) -> Option<Self> {
        let algorithm = algorithm.unwrap_or("HS256").parse().ok()?;
        let key = DecodingKey::from_secret(secret).ok()?;
        Some(Self(Source::Secret(Key { id: None, algorithm, key })))
    }

    /// Has errors call the key set `name`, such as the setting that gives its URL.
    #[must_use]
    pub fn called(mut self, name: &'static str) -> Self {
        if let Source::Jwks(set) = &mut self.0 {
            set.name = name;
        }
        self
    }
}

impl Tokens {
    /// Takes those that have this `iss`, one of these in `aud`, and a `sub`.
    pub fn new(keys: Keys, issuer: String, audiences: Vec<String>) -> Self {
        let (claim, audience_claim) = ("sub".to_owned(), "aud".to_owned());
        Self { source: keys.0, issuer, audiences, audience_claim, claim }
    }

    /// Reads other claims than `sub` and `aud`. With `azp`, a token that has none is judged by its
    /// `aud`, and taken if it has neither.
    #[must_use]
    pub fn with_claims(self, user: &str, audience: &str) -> Self {
        Self { claim: user.to_owned(), audience_claim: audience.to_owned(), ..self }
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
        let given = |name: &str| claims.get(name).filter(|value| !value.is_null() && *value != "");
        // `azp` is optional. Clerk leaves it out where there is no origin, as on a phone, and
        // OpenID Connect where `aud` says the same.
        let is_optional = self.audience_claim == "azp";
        match given(&self.audience_claim).or(given("aud").filter(|_| is_optional)) {
            Some(Value::Array(audiences)) if audiences.iter().any(is_ours) => {}
            Some(audience) if is_ours(audience) => {}
            Some(_) => return Err("is for another audience"),
            None if is_optional => {}
            None => {
                return Err(
                    "lacks the claim that names its audience, so it may be for another audience",
                );
            }
        }
        let claim = match claims.get(&self.claim) {
            Some(Value::String(text)) => text.clone(),
            Some(Value::Number(number)) if !number.is_f64() => number.to_string(),
            _ => return Err("lacks the claim that names the user"),
        };
        let signed_in_at =
            sign_in::time(&claims, issued_at).filter(|at| at.duration_since(now) <= SKEW);
        Ok(Token { claim, issued_at, signed_in_at, claims })
    }
}

/// The claims, if one of `keys` signed them. They are not checked yet.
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
