//! The one HTTP client.

use std::time::Duration;

use reqwest::redirect::Policy;
use reqwest::{Client, RequestBuilder, Url};

use crate::{Error, Result};

const TIMEOUT: Duration = Duration::from_secs(15);

pub(crate) fn client() -> Result<Client> {
    // A redirect would take the body and its credentials to wherever the answer says.
    let builder = Client::builder().timeout(TIMEOUT).redirect(Policy::none());
    builder.user_agent(concat!("oblivio/", env!("CARGO_PKG_VERSION"))).build().map_err(explain)
}

pub(crate) fn url(text: &str) -> Result<Url> {
    let url = Url::parse(text.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    url.ok_or_else(|| Error("the URL is malformed; write https://host/path".to_owned()))
}

/// Fails unless the answer is a 2xx.
pub(crate) async fn send(request: RequestBuilder) -> Result<()> {
    match request.send().await.map_err(explain)?.status() {
        status if status.is_success() => Ok(()),
        status if status.is_redirection() => {
            Err(Error(format!("it answered {status}; give the URL that it redirects to")))
        }
        status => Err(Error(format!("it answered {status}"))),
    }
}

/// The client's own words would quote the URL, which can hold an id or a token.
fn explain(error: reqwest::Error) -> Error {
    if error.is_timeout() {
        return Error(format!("it did not answer within {} seconds", TIMEOUT.as_secs()));
    }
    let error = error.without_url();
    let causes =
        std::iter::successors(Some(&error as &dyn std::error::Error), |error| error.source());
    Error(format!("it cannot be reached: {}", causes.last().unwrap_or(&error)))
}
