//! Sends messages that are signed as [Standard Webhooks](https://www.standardwebhooks.com).

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use hmac::{Hmac, KeyInit, Mac};
use jiff::Timestamp;
use reqwest::Url;
use secrecy::{ExposeSecret, SecretSlice, SecretString};
use sha2::Sha256;

use crate::http::Http;
use crate::{Error, Result, urls};

const TIMEOUT: std::time::Duration = std::time::Duration::from_secs(15);

/// An endpoint of the application, and the secret that it checks messages with.
pub struct Webhook {
    http: Http,
    url: Url,
    secret: SecretSlice<u8>,
}

impl Webhook {
    /// `secret` is `whsec_` and then bytes in Base64.
    pub fn new(url: &SecretString, secret: &SecretString) -> Result<Self> {
        Self::with(Http::new(TIMEOUT)?, url, secret)
    }

    pub(crate) fn with(http: Http, url: &SecretString, secret: &SecretString) -> Result<Self> {
        let encoded = secret.expose_secret().trim();
        let decoded = BASE64_STANDARD.decode(encoded.strip_prefix("whsec_").unwrap_or(encoded));
        let secret = decoded.ok().filter(|bytes| !bytes.is_empty()).ok_or_else(|| {
            Error::new(
                "the secret is not `whsec_` and Base64; make one with `echo \
                 whsec_$(openssl rand -base64 32)`",
            )
        })?;
        Ok(Self { url: urls::endpoint(url.expose_secret())?, secret: secret.into(), http })
    }

    /// Fails if messages would cross the internet without TLS. It sends nothing.
    pub async fn check(&self) -> Result<()> {
        urls::ensure_protected(&self.url).await
    }

    /// Posts the JSON `body`. A retry has the same `id` and a later `now`.
    pub async fn send(&self, id: &str, now: Timestamp, body: String) -> Result<()> {
        // The caller keeps the message, and tries again later.
        self.http.send_once(self.request(id, now, body)).await?.ensure_success(None)
    }

    /// The tries share one signature, which receivers commonly accept for five minutes.
    pub(crate) async fn send_with_retries(&self, id: &str, body: String) -> Result<()> {
        self.http.send(self.request(id, Timestamp::now(), body)).await?.ensure_success(None)
    }

    fn request(&self, id: &str, now: Timestamp, body: String) -> reqwest::RequestBuilder {
        self.http
            .client
            .post(self.url.clone())
            .header("content-type", "application/json")
            .header("webhook-id", id)
            .header("webhook-timestamp", now.as_second())
            .header("webhook-signature", self.sign(id, now.as_second(), &body))
            .body(body)
    }

    fn sign(&self, id: &str, second: i64, body: &str) -> String {
        let mac = Hmac::<Sha256>::new_from_slice(self.secret.expose_secret())
            .expect("HMAC takes a key of any length");
        let signature = mac.chain_update(format!("{id}.{second}.{body}")).finalize();
        format!("v1,{}", BASE64_STANDARD.encode(signature.into_bytes()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The example with which the specification's reference libraries test themselves.
    #[test]
    fn the_signature_is_the_standard_one() {
        let secret = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw";
        let webhook = Webhook::new(&"http://127.0.0.1/".into(), &secret.into()).unwrap();
        assert_eq!(
            webhook.sign("msg_p5jXN8AQM9LWM0D4loKWxJek", 1_614_265_330, r#"{"test": 2432232314}"#),
            "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE="
        );
    }
}
