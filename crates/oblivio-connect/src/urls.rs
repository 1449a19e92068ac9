//! Reads and builds the URLs of services. No error repeats a URL, since it can hold a secret.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use url::{Host, Url};

use crate::plaintext::{self, Unusable};
use crate::{Error, Result};

pub(crate) const IN_THE_CLEAR: &str = "`http://` would cross the internet unencrypted, since the host's address \
    is public; write `https://`, or give a private address";

/// All but the characters that RFC 3986 leaves unreserved.
pub(crate) const RESERVED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// Reads an HTTP URL. The error does not repeat it.
pub fn url(text: &str) -> Result<Url> {
    let url = Url::parse(text.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    url.ok_or_else(|| Error::new("the URL is malformed; write https://host/path"))
}

/// Reads a [`url()`] that requests will go to, and refuses `http://` to a public address. A name is
/// judged when it is resolved.
pub fn endpoint(text: &str) -> Result<Url> {
    let url = url(text)?;
    ensure_no_public_literal(&url).map(|()| url)
}

pub(crate) fn ensure_no_public_literal(url: &Url) -> Result<()> {
    match url.scheme() == "http" && url.host_str().is_some_and(plaintext::is_public_literal) {
        true => Err(Error::outage(IN_THE_CLEAR)),
        false => Ok(()),
    }
}

/// Fails if it is `http://` to a name that has only public addresses. It connects to nothing.
pub(crate) async fn ensure_protected(url: &Url) -> Result<()> {
    let Some(name) = url.domain().filter(|_| url.scheme() == "http") else { return Ok(()) };
    match plaintext::private_addresses(name, 0).await {
        Err(Unusable::Public) => Err(Error::outage(IN_THE_CLEAR)),
        _ => Ok(()),
    }
}

/// Whether it leads to this machine.
pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        // Outside HTTP, an address of version 4 is parsed as a name.
        Some(Host::Domain(name)) => {
            name == "localhost" || name.parse().is_ok_and(|ip: std::net::IpAddr| ip.is_loopback())
        }
        Some(Host::Ipv4(ip)) => ip.is_loopback(),
        Some(Host::Ipv6(ip)) => ip.is_loopback(),
        None => false,
    }
}

/// Passes on a URL that paths can be put [under], as one with a query cannot.
pub fn base(url: Url) -> Result<Url> {
    let what = match url.query_pairs().next() {
        Some((name, _)) => format!("{}, which would be ignored", option_in(&url, &name)),
        None if url.query().or(url.fragment()).is_some() => "a `?` or a `#`".to_owned(),
        None => return Ok(url),
    };
    Err(Error::new(format!("the URL has {what}; end it with its path")))
}

/// Names an option of `url` for an error, unless the name could be part of a secret.
pub(crate) fn option_in(url: &Url, name: &str) -> String {
    let is_word = (1..=40).contains(&name.len())
        && name.bytes().all(|b| b.is_ascii_alphanumeric() || b"_-.[]".contains(&b));
    // A bare `?` in a password makes the rest of it a query, and a bare token has no `=`.
    let is_sound = url.query().is_some_and(|query| !query.contains('@') && query.contains('='));
    if is_word && is_sound { format!("the option `{name}`") } else { "an option".to_owned() }
}

/// `id` as one segment of a path.
pub fn segment(id: &str) -> Result<String> {
    match id {
        "" | "." | ".." => {
            Err(Error::new("an id is empty or only dots, so the request would go to another route"))
        }
        _ => Ok(utf8_percent_encode(id, RESERVED).to_string()),
    }
}

/// `path`, whose ids are already [segments](segment), under `base`.
pub fn under(base: &Url, path: &str) -> String {
    format!("{}/{}", base.as_str().trim_end_matches('/'), path.trim_start_matches('/'))
}
