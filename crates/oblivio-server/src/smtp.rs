//! `mail.url`: which server takes the mail, and how safely it is reached.

use std::net::IpAddr;

use lettre::transport::smtp::authentication::Credentials;
use lettre::transport::smtp::client::{Tls, TlsParameters};
use lettre::transport::smtp::extension::ClientId;
use lettre::{AsyncSmtpTransport, Tokio1Executor};
use oblivio::server::is_public;
use oblivio_connect::http::is_loopback;
use percent_encoding::percent_decode_str;
use url::{Host, Url};

const MALFORMED: &str = "is malformed; write smtp://user:password@host:587 or \
    smtps://user:password@host, with the user and the password percent-encoded";
const IN_THE_CLEAR: &str =
    "has `tls=none`, which would send its password across the internet in the clear; remove that";

pub(crate) type Transport = AsyncSmtpTransport<Tokio1Executor>;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Protection {
    None,
    /// STARTTLS, if the server offers it.
    Opportunistic,
    StartTls,
    /// TLS from the first byte.
    Tls,
}

pub(crate) struct Smtp {
    host: String,
    port: u16,
    protection: Protection,
    credentials: Option<Credentials>,
    /// What this machine calls itself in `EHLO`.
    greeting: String,
}

/// A name with a dot in it, in ASCII. Relays turn away one that says nothing, as `localhost` does.
pub(crate) fn full_name(text: &str) -> Option<String> {
    match Host::parse(text) {
        Ok(Host::Domain(name)) if name.contains('.') => Some(name),
        _ => None,
    }
}

fn protection(url: &Url) -> Result<Protection, String> {
    let mut tls = None;
    for (name, value) in url.query_pairs() {
        if name != "tls" {
            return Err(format!(
                "has the option `{name}`, which is not known; the only one is `tls`"
            ));
        }
        if tls.replace(value).is_some() {
            return Err("has `tls` twice; keep one".to_owned());
        }
    }
    match (url.scheme(), tls.as_deref()) {
        ("smtps", None | Some("required")) => Ok(Protection::Tls),
        ("smtps", Some(_)) => {
            Err("always uses TLS with smtps; remove `tls`, or write smtp".to_owned())
        }
        (_, None) if is_loopback(url) => Ok(Protection::None),
        (_, None | Some("required")) => Ok(Protection::StartTls),
        (_, Some("opportunistic")) => Ok(Protection::Opportunistic),
        (_, Some("none")) => Ok(Protection::None),
        _ => Err("takes `required`, `opportunistic` or `none` for `tls`".to_owned()),
    }
}

impl Smtp {
    /// Greets with the URL's path, or else with `own_name`. The error goes after "`mail.url`".
    pub fn parse(text: &str, own_name: String) -> Result<Self, String> {
        let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "smtp" | "smtps"));
        // Otherwise part of a password has been taken for something else, which errors would quote.
        let is_whole =
            |url: &Url| url.fragment().is_none() && !url[url::Position::BeforePath..].contains('@');
        let url = url.filter(is_whole).ok_or(MALFORMED)?;
        let host = url.host_str().ok_or(MALFORMED)?.trim_matches(['[', ']']).to_owned();
        let decode = |text| percent_decode_str(text).decode_utf8().map_err(|_| MALFORMED);
        let credentials = match (url.username(), url.password()) {
            ("", None) => None,
            ("", _) | (_, None) => {
                return Err("needs both a user and a password, or neither".into());
            }
            (user, Some(password)) => {
                Some(Credentials::new(decode(user)?.into(), decode(password)?.into()))
            }
        };
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "-._[]:".contains(c);
        let greeting = match url.path().trim_matches('/') {
            "" => own_name,
            name if name.chars().all(is_plain) => name.to_owned(),
            _ => {
                return Err("takes only a host's name as its path, to greet the server with".into());
            }
        };
        let protection = protection(&url)?;
        let port = url.port().unwrap_or(match protection {
            Protection::None => 25,
            Protection::Opportunistic | Protection::StartTls => 587,
            Protection::Tls => 465,
        });
        let smtp = Self { host, port, protection, credentials, greeting };
        smtp.protection_at(&Vec::from_iter(smtp.host.parse()))?;
        Ok(smtp)
    }

    /// A password crosses the internet only under TLS.
    fn protection_at(&self, addresses: &[IpAddr]) -> Result<Protection, &'static str> {
        let is_exposed = self.credentials.is_some() && addresses.iter().copied().any(is_public);
        match self.protection {
            Protection::None if is_exposed => Err(IN_THE_CLEAR),
            Protection::Opportunistic if is_exposed => Ok(Protection::StartTls),
            protection => Ok(protection),
        }
    }

    /// For one mail, since a name can come to lead elsewhere.
    pub async fn transport(&self) -> Result<Transport, String> {
        let mut addresses = Vec::new();
        if matches!(self.protection, Protection::None | Protection::Opportunistic) {
            // A name that cannot be looked up is no reason to trust it.
            let found = tokio::net::lookup_host((&*self.host, self.port)).await;
            addresses
                .extend(found.map_err(|_| "the mail server cannot be found")?.map(|it| it.ip()));
        }
        let parameters = || {
            TlsParameters::new(self.host.clone())
                .map_err(|_| "TLS cannot be set up, as when this machine has no root certificates")
        };
        let tls = match self.protection_at(&addresses).map_err(|why| format!("`mail.url` {why}"))? {
            Protection::None => Tls::None,
            Protection::Opportunistic => Tls::Opportunistic(parameters()?),
            Protection::StartTls => Tls::Required(parameters()?),
            Protection::Tls => Tls::Wrapper(parameters()?),
        };
        let builder = Transport::builder_dangerous(&self.host).port(self.port).tls(tls);
        let builder = builder.hello_name(ClientId::Domain(self.greeting.clone()));
        Ok(self.credentials.iter().cloned().fold(builder, |it, own| it.credentials(own)).build())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mail_leaves_the_machine_in_the_clear_only_if_the_url_says_so_and_a_password_never() {
        let at = |url: &str, address: &str| {
            let smtp = Smtp::parse(url, String::new()).unwrap();
            smtp.protection_at(&[address.parse().unwrap()]).ok()
        };
        let (private, public) = ("10.0.0.1", "192.0.2.1");
        for (url, address, wanted) in [
            ("smtp://mail.test", private, Some(Protection::StartTls)),
            ("smtp://a:b@[::1]:1025", "::1", Some(Protection::None)),
            ("smtp://mail.test?tls=none", public, Some(Protection::None)),
            ("smtp://a:b@mail.test?tls=none", private, Some(Protection::None)),
            ("smtp://a:b@mail.test?tls=none", public, None),
            ("smtp://a:b@mail.test?tls=opportunistic", private, Some(Protection::Opportunistic)),
            ("smtp://a:b@mail.test?tls=opportunistic", public, Some(Protection::StartTls)),
        ] {
            assert_eq!(at(url, address), wanted, "{url} at {address}");
        }
    }
}
