//! The HTTP client that every connector uses. It has a time limit, a few retries, no redirects, TLS
//! on the internet, and errors that quote neither the URL nor the answer.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;
use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use reqwest::header::HeaderMap;
use reqwest::redirect::Policy;
use reqwest::{Client, ClientBuilder, RequestBuilder, StatusCode, Url};
use serde::de::DeserializeOwned;

use crate::plaintext::{self, Unusable};
use crate::urls::{IN_THE_CLEAR, ensure_no_public_literal, ensure_protected};
pub use crate::urls::{base, endpoint, is_loopback, segment, under, url};
use crate::{Error, Result, Settings};

/// The waits between the tries of one call. After the last, the worker tries again later.
const PAUSES: [Duration; 3] =
    [Duration::from_secs(1), Duration::from_secs(2), Duration::from_secs(4)];
const LONGEST_PAUSE: Duration = Duration::from_secs(8);
/// A 500 can be about one user. After this many calls in a row end in one, the service counts as
/// down.
const FAILURES_OF_AN_OUTAGE: usize = 8;
const LARGEST_REPLY: usize = 32 << 20;

const PROXY_VARIABLES: [&str; 4] = ["HTTP_PROXY", "http_proxy", "ALL_PROXY", "all_proxy"];

/// A client. Build a request with [`Http::client`], and give it to [`Http::send`].
#[derive(Clone)]
pub struct Http {
    /// For building requests.
    pub client: Client,
    /// For `http://` to a name. It connects to no public address.
    private_client: Arc<OnceLock<Result<Client>>>,
    timeout: Duration,
    failures_in_a_row: Arc<AtomicUsize>,
}

/// An answer, read to its end.
pub struct Reply {
    /// Its status.
    pub status: StatusCode,
    /// Its headers.
    pub headers: HeaderMap,
    /// Its body, which can hold personal data.
    pub body: Vec<u8>,
}

impl Http {
    /// With this limit on each try.
    pub fn new(timeout: Duration) -> Result<Self> {
        let client = builder(timeout).build().map_err(|error| explain(error, timeout))?;
        let (private_client, failures_in_a_row) = Default::default();
        Ok(Self { client, private_client, timeout, failures_in_a_row })
    }

    /// With the setting `timeout`, or ten seconds.
    pub(crate) fn of(settings: &Settings) -> Result<Self> {
        Self::new(settings.timeout()?)
    }

    /// Sends a request that is safe to repeat, and repeats it unchanged after a 429, a 5xx other
    /// than 501, or no answer. The last answer is returned whatever its status, unless many calls in a
    /// row have ended so.
    pub async fn send(&self, request: RequestBuilder) -> Result<Reply> {
        self.send_judged(request, Reply::is_transient).await
    }

    /// As [`Http::send`], for a service that says in its own way when to try again.
    pub async fn send_judged(
        &self,
        request: RequestBuilder,
        is_transient: fn(&Reply) -> bool,
    ) -> Result<Reply> {
        let reply = self.send_repeatedly(request, is_transient).await?;
        if !is_transient(&reply) {
            self.failures_in_a_row.store(0, Relaxed);
        } else if self.failures_in_a_row.fetch_add(1, Relaxed) + 1 >= FAILURES_OF_AN_OUTAGE {
            self.failures_in_a_row.store(0, Relaxed);
            return Err(Error::outage(format!("it keeps answering {}", reply.status)));
        }
        Ok(reply)
    }

    async fn send_repeatedly(
        &self,
        request: RequestBuilder,
        is_transient: fn(&Reply) -> bool,
    ) -> Result<Reply> {
        let mut was_unanswered = false;
        for pause in PAUSES {
            let Some(copy) = request.try_clone() else { break };
            let pause = match self.send_once(copy).await {
                Ok(reply) if is_transient(&reply) => {
                    reply.retry_after(Timestamp::now()).unwrap_or(pause)
                }
                // Once, for a connection that had gone stale or an answer that was lost.
                Err(_) if !std::mem::replace(&mut was_unanswered, true) => pause / 10,
                result => return result,
            };
            tokio::time::sleep(pause.min(LONGEST_PAUSE)).await;
        }
        self.send_once(request).await
    }

    /// One try.
    pub async fn send_once(&self, request: RequestBuilder) -> Result<Reply> {
        let explain = |error| explain(error, self.timeout);
        let request = request.build().map_err(explain)?;
        let response = self.client_for(request.url()).await?.execute(request).await;
        let (mut response, mut body) = (response.map_err(explain)?, Vec::new());
        while let Some(chunk) = response.chunk().await.map_err(explain)? {
            body.extend_from_slice(&chunk);
            if body.len() > LARGEST_REPLY {
                return Err(Error::new("its answer is larger than 32 MiB; check the URL"));
            }
        }
        Ok(Reply {
            status: response.status(),
            headers: std::mem::take(response.headers_mut()),
            body,
        })
    }

    async fn client_for(&self, url: &Url) -> Result<Client> {
        ensure_no_public_literal(url)?;
        if url.scheme() == "https" || url.domain().is_none() {
            return Ok(self.client.clone());
        }
        // With a proxy, the client resolves only the proxy's name.
        if PROXY_VARIABLES.iter().any(|name| std::env::var_os(name).is_some()) {
            ensure_protected(url).await?;
        }
        let make = || {
            let client = builder(self.timeout).dns_resolver(PrivateNames).build();
            client.map_err(|error| explain(error, self.timeout))
        };
        self.private_client.get_or_init(make).clone()
    }
}

fn builder(timeout: Duration) -> ClientBuilder {
    // A redirect would take the body and its credentials to wherever the answer says.
    let builder = Client::builder().timeout(timeout).redirect(Policy::none());
    builder.user_agent(concat!("oblivio/", env!("CARGO_PKG_VERSION")))
}

struct PrivateNames;

impl Resolve for PrivateNames {
    fn resolve(&self, name: Name) -> Resolving {
        Box::pin(async move {
            match plaintext::private_addresses(name.as_str(), 0).await {
                Ok(addresses) => Ok(Box::new(addresses.into_iter()) as Addrs),
                Err(Unusable::Public) => Err(IN_THE_CLEAR.into()),
                Err(Unusable::Unresolved(error)) => Err(error.into()),
            }
        })
    }
}

impl Reply {
    pub(crate) fn is_transient(&self) -> bool {
        self.status == StatusCode::TOO_MANY_REQUESTS
            || (self.status.is_server_error() && self.status != StatusCode::NOT_IMPLEMENTED)
    }

    /// A header, if it is there and is text.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok().map(str::trim)
    }

    fn retry_after(&self, now: Timestamp) -> Option<Duration> {
        let until = match self.header("retry-after") {
            Some(text) if text.bytes().all(|b| b.is_ascii_digit()) => {
                return text.parse().ok().map(Duration::from_secs);
            }
            Some(date) => DateTimeParser::new().parse_timestamp(date).ok()?,
            // Auth0's, which is a Unix time.
            None => Timestamp::from_second(
                self.header("x-ratelimit-reset")?
                    .parse()
                    .ok()
                    .filter(|second| *second > 1 << 30)?,
            )
            .ok()?,
        };
        // A time that has passed shows only that the clocks differ.
        until.duration_since(now).try_into().ok()
    }

    /// The body as JSON, or null if it is none. For looking at an error.
    pub fn value(&self) -> serde_json::Value {
        serde_json::from_slice(&self.body).unwrap_or_default()
    }

    /// The body of a 2xx, as a `T`.
    pub fn json<T: DeserializeOwned>(&self) -> Result<T> {
        self.ensure_success(None)?;
        // The parser's own message would quote the body.
        serde_json::from_slice(&self.body).map_err(|_| {
            Error::outage("its answer is not what this kind of service sends; check the URL")
        })
    }

    /// Fails unless it is a 2xx. `code` is the service's name for the error.
    pub fn ensure_success(&self, code: Option<&str>) -> Result<()> {
        if self.status.is_success() { Ok(()) } else { Err(self.error(code)) }
    }

    /// This answer as a failure. `code` is shown only if it looks like one, and not like a sentence or an id.
    pub fn error(&self, code: Option<&str>) -> Error {
        let is_code = |code: &&str| {
            (1..=64).contains(&code.len())
                && code.bytes().all(|b| b.is_ascii_alphabetic() || b == b'_')
        };
        let code = code.filter(is_code).map(|code| format!(" ({code})")).unwrap_or_default();
        let message = format!("it answered {}{code}", self.status);
        match self.status.as_u16() {
            300..=399 => Error::outage(message + "; give the URL that it redirects to"),
            401 => Error::outage(message + "; check the credentials"),
            403 => Error::new(message + "; check the credentials and their rights"),
            429 | 502..=504 => Error::outage(message),
            _ => Error::new(message),
        }
    }
}

/// The client's own message would quote the URL, which can hold an id or a token.
fn explain(error: reqwest::Error, timeout: Duration) -> Error {
    if error.is_timeout() {
        return Error::outage(format!("it did not answer within {timeout:?}"));
    }
    let error = error.without_url();
    let causes =
        std::iter::successors(Some(&error as &dyn std::error::Error), |error| error.source());
    Error::outage(format!("it cannot be reached: {}", causes.last().unwrap_or(&error)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_wait_is_read_as_seconds_or_as_a_date() {
        let now = "2015-10-21T07:27:55Z".parse().unwrap();
        let wait = |name, value: &str| {
            let headers = HeaderMap::from_iter([(
                reqwest::header::HeaderName::from_static(name),
                value.parse().unwrap(),
            )]);
            Reply { status: StatusCode::TOO_MANY_REQUESTS, headers, body: Vec::new() }
                .retry_after(now)
                .map(|wait| wait.as_secs())
        };
        assert_eq!(wait("retry-after", "3"), Some(3));
        assert_eq!(wait("retry-after", "Wed, 21 Oct 2015 07:28:00 GMT"), Some(5));
        assert_eq!(wait("retry-after", "Wed, 21 Oct 2015 07:00:00 GMT"), None);
        assert_eq!(wait("retry-after", "soon"), None);
        assert_eq!(wait("x-ratelimit-reset", "1445412477"), Some(2));
    }
}
