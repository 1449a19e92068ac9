//! The keys and the configuration of a provider, for the bad tokens and answers that no real one gives.

use anyhow::Result;
use jsonwebtoken::jwk::Jwk;
use jsonwebtoken::{Algorithm, EncodingKey, Header};
use oblivio_testkit::{Receiver, Request, Response, repository_path, unix_now};
use serde_json::{Value, json};
use url::Url;

pub const SUB: &str = "provider|5f7c8ec7c33c6c004b";
const CLIENT_ID: &str = "notebook";

pub struct Issuer {
    pub server: Receiver,
    signer: Signer,
}

#[derive(Clone)]
struct Signer {
    url: String,
    key: EncodingKey,
}

impl Issuer {
    pub fn start() -> Result<Self> {
        let pem = repository_path("crates/oblivio-connect/tests/providers/keys/rsa.pem");
        let (server, key) = (Receiver::start()?, EncodingKey::from_rsa_pem(&std::fs::read(pem)?)?);
        let issuer = Self { signer: Signer { url: server.url(""), key }, server };
        issuer.behave();
        Ok(issuer)
    }

    /// Has the server answer as a provider should.
    pub fn behave(&self) {
        let signer = self.signer.clone();
        self.server.answer(move |request| {
            signer.answer(request).unwrap_or_else(|why| Response::status(400).body(why.to_string()))
        });
    }

    pub fn flags(&self) -> String {
        format!("--oidc-issuer {} --oidc-client-id {CLIENT_ID}", self.signer.url)
    }

    /// A good ID token, but for these claims.
    pub fn token(&self, changes: Value) -> Result<String> {
        self.signer.token(changes)
    }
}

impl Signer {
    fn token(&self, changes: Value) -> Result<String> {
        let mut claims =
            json!({ "iss": self.url, "aud": CLIENT_ID, "sub": SUB, "exp": unix_now() + 300 });
        for (name, value) in changes.as_object().into_iter().flatten() {
            claims[name] = value.clone();
        }
        Ok(jsonwebtoken::encode(&Header::new(Algorithm::RS256), &claims, &self.key)?)
    }

    fn answer(&self, request: &Request) -> Result<Response> {
        let url = Url::parse(&self.url)?.join(&request.target)?;
        let document = match url.path() {
            "/.well-known/openid-configuration" => json!({
                "issuer": self.url,
                "authorization_endpoint": format!("{}/authorize?tenant=1", self.url),
                "jwks_uri": format!("{}/keys", self.url),
            }),
            "/keys" => json!({ "keys": [Jwk::from_encoding_key(&self.key, Algorithm::RS256)?] }),
            _ => return Ok(Response::status(404)),
        };
        Ok(Response::status(200).body(document.to_string()))
    }
}
