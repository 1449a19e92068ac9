//! The OpenID Connect provider: where to send a browser, and whether to believe what it brings back.

use std::time::Duration;

use anyhow::{Context, ensure};
use oblivio_http::tokens::{Keys, Tokens, trusted_url};
use oblivio_http::{Problem, Result};
use reqwest::Url;
use reqwest::redirect::Policy;
use serde::Deserialize;
use sha2::{Digest, Sha256};
use tokio::sync::OnceCell;

use crate::accounts::Identity;

const TIMEOUT: Duration = Duration::from_secs(5);

pub struct Provider {
    issuer: String,
    client_id: String,
    redirect_uri: String,
    /// Asked for at the first sign-in, so that a provider which is down delays no erasure.
    discovered: OnceCell<Discovered>,
}

struct Discovered {
    authorization_endpoint: Url,
    tokens: Tokens,
}

#[derive(Deserialize)]
struct Metadata {
    issuer: String,
    authorization_endpoint: String,
    jwks_uri: String,
}

impl Provider {
    pub fn new(issuer: String, client_id: String, redirect_uri: String) -> Self {
        Self { issuer, client_id, redirect_uri, discovered: OnceCell::new() }
    }

    /// Where a browser signs in. It comes back with the ID token in the URL's fragment.
    pub async fn authorization_url(&self, state: &str, nonce_digest: &str) -> Result<Url> {
        let mut url = self.discovered().await?.authorization_endpoint.clone();
        url.query_pairs_mut().extend_pairs([
            ("response_type", "id_token"),
            ("scope", "openid"),
            ("client_id", &self.client_id),
            ("redirect_uri", &self.redirect_uri),
            ("state", state),
            ("nonce", nonce_digest),
        ]);
        Ok(url)
    }

    /// A token holds only the digest of its nonce. One that leaks from a browser's history is then of
    /// no use, since the nonce itself has never been in a URL.
    pub async fn identify(&self, id_token: &str, nonce: Option<&str>) -> Result<Identity> {
        let token = self.discovered().await?.tokens.verify(id_token).await?;
        let digest = nonce.map(|nonce| hex::encode(Sha256::digest(nonce)).into());
        if token.claims.get("nonce") != digest.as_ref() {
            return Err(Problem::unauthorized(
                "the token's nonce is not the SHA-256 of `nonce`; sign in again",
            ));
        }
        Identity::new(&self.issuer, token.claim)
    }

    async fn discovered(&self) -> Result<&Discovered> {
        // The time limit includes waiting for other callers, whose limits would otherwise add up.
        let discovery = self.discovered.get_or_try_init(|| self.discover());
        let discovered = tokio::time::timeout(TIMEOUT, discovery).await.context("no answer");
        discovered.flatten().map_err(|error| {
            Problem::unavailable(format!("cannot read the provider's configuration: {error:#}"))
        })
    }

    async fn discover(&self) -> anyhow::Result<Discovered> {
        let url = format!("{}/.well-known/openid-configuration", self.issuer.trim_end_matches('/'));
        // A redirect could lead to plain HTTP.
        let client = reqwest::Client::builder().redirect(Policy::none()).build()?;
        let metadata: Metadata = client.get(url).send().await?.error_for_status()?.json().await?;
        ensure!(
            metadata.issuer == self.issuer,
            "it calls itself {:?}; --oidc-issuer must be exactly the same",
            metadata.issuer
        );
        let keys = Keys::at(&metadata.jwks_uri, None).context("`jwks_uri` is not an https URL")?;
        Ok(Discovered {
            authorization_endpoint: trusted_url(&metadata.authorization_endpoint)
                .context("`authorization_endpoint` is not an https URL")?,
            tokens: Tokens::new(keys, metadata.issuer, vec![self.client_id.clone()]),
        })
    }
}
