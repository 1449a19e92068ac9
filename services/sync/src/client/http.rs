//! The transport over HTTP.

use std::error::Error as _;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;
use reqwest::header::RETRY_AFTER;
use reqwest::redirect::Policy;
use reqwest::{RequestBuilder, Response, StatusCode};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use url::Url;

use super::{Error, Transport, TransportError};
use crate::protocol::{LONGEST_WAIT, Pull, Pulled, Push, Pushed};

/// How many characters of the server's explanation are repeated.
const LONGEST_DETAIL: usize = 300;

/// Reaches the server's routes with a bearer token.
#[derive(Clone)]
pub struct Http {
    client: reqwest::Client,
    base_url: String,
    token: Arc<dyn Fn() -> Option<String> + Send + Sync>,
    timeout: Duration,
}

impl fmt::Debug for Http {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Http").field("base_url", &self.base_url).finish_non_exhaustive()
    }
}

impl Http {
    /// `base_url` is what comes before `/sync/push`. `token` is asked before each request, and with
    /// `None` the request has no `Authorization`.
    pub fn new(
        base_url: &str,
        token: impl Fn() -> Option<String> + Send + Sync + 'static,
    ) -> Result<Self, Error> {
        let is_plain = |url: &Url| {
            matches!(url.scheme(), "http" | "https")
                && url.username().is_empty()
                && [url.password(), url.query(), url.fragment()] == [None; 3]
        };
        let url = Url::parse(base_url).ok().filter(is_plain).ok_or_else(|| {
            Error::Setup(
                "the base URL must be like `https://notes.example`, with no user, `?` or `#`"
                    .into(),
            )
        })?;
        // A redirect would take the user's rows to wherever the answer says.
        let client = reqwest::Client::builder()
            .redirect(Policy::none())
            .connect_timeout(Duration::from_secs(15))
            .user_agent(concat!("oblivio-sync/", env!("CARGO_PKG_VERSION")))
            .build()
            .map_err(|error| Error::Setup(format!("HTTP cannot be set up: {}", causes(error))))?;
        let base_url = url.as_str().trim_end_matches('/').to_owned();
        Ok(Self { client, base_url, token: Arc::new(token), timeout: Duration::from_mins(1) })
    }

    /// The same on a client of one's own, for a proxy, certificates or headers.
    #[must_use]
    pub fn with_client(self, client: reqwest::Client) -> Self {
        Self { client, ..self }
    }

    /// How long a request may take, on top of a pull's wait. By default a minute.
    #[must_use]
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    async fn send(&self, request: RequestBuilder, wait: u64) -> Result<Response, TransportError> {
        let wait = Duration::from_secs(wait.min(LONGEST_WAIT));
        let mut request = request.timeout(self.timeout.saturating_add(wait));
        let token = (self.token)();
        if let Some(token) = &token {
            request = request.bearer_auth(token);
        }
        let response = request.send().await.map_err(|error| match error.is_builder() {
            true => TransportError::Refused("the token cannot be sent in a header".into()),
            false => TransportError::unavailable(causes(error)),
        })?;
        // A 401 may wipe the device, and this one says nothing about the present token.
        if response.status() == StatusCode::UNAUTHORIZED && (self.token)() != token {
            return Err(TransportError::unavailable("the token changed during the request"));
        }
        Ok(response)
    }
}

impl Transport for Http {
    async fn push(&self, push: &Push) -> Result<Pushed, TransportError> {
        let request = self.client.post(format!("{}/sync/push", self.base_url)).json(push);
        let response = self.send(request, 0).await?;
        match response.status() {
            StatusCode::PAYLOAD_TOO_LARGE => Err(TransportError::TooLarge),
            _ => read(response).await,
        }
    }

    async fn pull(&self, pull: &Pull) -> Result<Pulled, TransportError> {
        let request = self.client.get(format!("{}/sync/pull", self.base_url)).query(pull);
        let response = self.send(request, pull.wait).await?;
        match response.status() {
            StatusCode::BAD_REQUEST if pull.cursor.is_some() => Err(TransportError::BadCursor),
            _ => read(response).await,
        }
    }
}

async fn read<T: DeserializeOwned>(response: Response) -> Result<T, TransportError> {
    let (status, retry_after) = (response.status(), retry_after(&response));
    if status == StatusCode::UNAUTHORIZED {
        return Err(TransportError::Unauthorized);
    }
    let body =
        response.bytes().await.map_err(|error| TransportError::unavailable(causes(error)))?;
    match status.as_u16() {
        200 => serde_json::from_slice(&body).map_err(|_| {
            TransportError::unavailable(
                "the answer is not a sync server's; check the URL, and whether the network \
                 wants a sign-in",
            )
        }),
        408 | 425 | 429 | 500.. => {
            Err(TransportError::Unavailable { cause: explain(status, &body), retry_after })
        }
        _ => Err(TransportError::Refused(explain(status, &body))),
    }
}

fn retry_after(response: &Response) -> Option<Duration> {
    let text = response.headers().get(RETRY_AFTER)?.to_str().ok()?.trim();
    text.parse().ok().map(Duration::from_secs).or_else(|| {
        let until = DateTimeParser::new().parse_timestamp(text).ok()?;
        until.duration_since(Timestamp::now()).try_into().ok()
    })
}

fn explain(status: StatusCode, body: &[u8]) -> String {
    #[derive(Deserialize)]
    struct Problem {
        detail: String,
    }
    match serde_json::from_slice(body) {
        Ok(Problem { detail }) => {
            format!("{status}: {}", detail.chars().take(LONGEST_DETAIL).collect::<String>())
        }
        Err(_) if status.is_redirection() => format!("{status}; use the URL that it redirects to"),
        Err(_) => status.to_string(),
    }
}

/// The URL is left out for the cursor and the device in it.
fn causes(error: reqwest::Error) -> String {
    let error = error.without_url();
    let sources = std::iter::successors(error.source(), |&cause| cause.source());
    sources.fold(error.to_string(), |text, cause| format!("{text}: {cause}"))
}
