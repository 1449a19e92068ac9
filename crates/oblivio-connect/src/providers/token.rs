//! An OAuth access token that is fetched when first needed, kept, and renewed.

use std::time::{Duration, Instant};

use reqwest::RequestBuilder;
use secrecy::{ExposeSecret, SecretString};
use serde::Deserialize;
use tokio::sync::Mutex;

use crate::http::{Http, Reply};
use crate::{Error, Result};

/// How long before its end a token is replaced, so that it outlasts the retries of a call.
const MARGIN: Duration = Duration::from_secs(30);
const LONGEST_LIFE: u64 = 86_400;

type Form = Vec<(&'static str, String)>;

pub(super) struct Tokens {
    http: Http,
    url: String,
    form: Box<dyn Fn() -> Result<Form> + Send + Sync>,
    kept: Mutex<Option<(SecretString, Instant)>>,
}

#[derive(Deserialize)]
struct Grant {
    access_token: String,
    expires_in: Option<u64>,
}

impl Tokens {
    /// `form` makes the fields that are posted to `url` for each new token.
    pub(super) fn new(
        http: &Http,
        url: String,
        form: impl Fn() -> Result<Form> + Send + Sync + 'static,
    ) -> Self {
        Self { http: http.clone(), url, form: Box::new(form), kept: Mutex::new(None) }
    }

    /// By the settings `client_id` and `client_secret`.
    #[cfg(any(feature = "auth0", feature = "keycloak"))]
    pub(super) fn of_client(
        settings: &crate::Settings,
        http: &Http,
        url: String,
        audience: Option<String>,
    ) -> Result<Self> {
        let (id, secret) = (settings.text("client_id")?, settings.secret("client_secret")?);
        Ok(Self::new(http, url, move || {
            let mut form = vec![
                ("grant_type", "client_credentials".to_owned()),
                ("client_id", id.clone()),
                ("client_secret", secret.expose_secret().to_owned()),
            ];
            form.extend(audience.clone().map(|audience| ("audience", audience)));
            Ok(form)
        }))
    }

    /// Sends a request with the token, and once more with a new one if that is refused.
    pub(super) async fn send(
        &self,
        request: RequestBuilder,
        is_transient: fn(&Reply) -> bool,
    ) -> Result<Reply> {
        let send = |request: RequestBuilder, token: &SecretString| {
            self.http.send_judged(request.bearer_auth(token.expose_secret()), is_transient)
        };
        let (token, copy) = (self.token(None).await?, request.try_clone());
        let reply = send(request, &token).await?;
        match copy.filter(|_| reply.status == 401) {
            Some(copy) => send(copy, &self.token(Some(&token)).await?).await,
            None => Ok(reply),
        }
    }

    async fn token(&self, refused: Option<&SecretString>) -> Result<SecretString> {
        // Held while fetching: calls that run together share one token, and Auth0 counts them.
        let mut kept = self.kept.lock().await;
        if let Some((token, until)) = &*kept
            && Instant::now() < *until
            && refused.is_none_or(|refused| refused.expose_secret() != token.expose_secret())
        {
            return Ok(token.clone());
        }
        let grant = self.fetch().await;
        let grant =
            grant.map_err(|error| Error::outage(format!("when asked for a token, {error}")))?;
        let life = Duration::from_secs(grant.expires_in.unwrap_or(u64::MAX).min(LONGEST_LIFE));
        let token = SecretString::from(grant.access_token);
        *kept = Some((token.clone(), Instant::now() + life.saturating_sub(MARGIN)));
        Ok(token)
    }

    async fn fetch(&self) -> Result<Grant> {
        let request = self.http.client.post(&self.url).form(&(self.form)()?);
        let reply = self.http.send(request).await?;
        let error = reply.error(reply.value()["error"].as_str());
        match reply.status.as_u16() {
            200..300 => reply.json(),
            400 => Err(Error::new(format!("{error}; check the credentials"))),
            404 => Err(Error::new(format!("{error}; check the URL and the other settings"))),
            _ => Err(error),
        }
    }
}
