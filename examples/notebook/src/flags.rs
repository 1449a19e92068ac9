//! The command line.

use std::net::SocketAddr;
use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};
use oblivio_http::tokens::trusted_url;
use reqwest::Url;

use crate::period::Period;

/// A small application with sign-in, sync, public shares and account deletion
#[derive(Parser)]
#[command(name = "notebook", version)]
pub struct Flags {
    /// The address to listen on. Port 0 takes a free one
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8080", value_parser = address)]
    pub listen: SocketAddr,

    /// The folder for all that the notebook keeps. It is made if it is missing
    #[arg(long, value_name = "DIR", default_value = "notebook-data")]
    pub data: PathBuf,

    /// How long a deletion can be cancelled, in ms, s, min, h or d
    #[arg(long, value_name = "PERIOD", default_value = "14d", allow_hyphen_values = true)]
    pub window: Period,

    /// The pause between two runs of the worker, and of the sweep
    #[arg(long, value_name = "PERIOD", default_value = "6h", allow_hyphen_values = true)]
    pub tick: Period,

    /// Let anyone sign in as anyone, for trying it out. Only on loopback
    #[arg(long)]
    pub dev_signin: bool,

    /// Where people reach the notebook, for links and previews [default: the address listened on]
    #[arg(long, value_parser = origin)]
    pub url: Option<String>,

    /// The OpenID Connect provider, exactly as its tokens give it in `iss`
    #[arg(long, value_name = "URL", requires = "oidc_client_id", value_parser = issuer)]
    pub oidc_issuer: Option<String>,

    /// The notebook's client id at that provider
    #[arg(long, value_name = "ID", requires = "oidc_issuer")]
    #[arg(value_parser = clap::builder::NonEmptyStringValueParser::new())]
    pub oidc_client_id: Option<String>,

    /// Give it once, after restoring a backup: erases again whoever that brought back, and has
    /// every device start over
    #[arg(long)]
    pub after_restore: bool,

    /// A folder of more fonts for previews, such as those for CJK and emoji
    #[arg(long, value_name = "DIR")]
    pub fonts: Option<PathBuf>,
}

impl Flags {
    /// Refuses values that are well-formed, but that the notebook must not run with.
    pub fn checked(self) -> Result<Self, clap::Error> {
        let fault = if self.dev_signin && !self.listen.ip().to_canonical().is_loopback() {
            "--dev-signin lets anyone sign in as anyone, so it is allowed on loopback only; \
             listen on 127.0.0.1, or use --oidc-issuer"
        } else if self.tick.length().is_zero() {
            "--tick must be longer than zero, as in 500ms or 6h"
        } else {
            return Ok(self);
        };
        Err(Self::command().error(ErrorKind::ValueValidation, fault))
    }
}

fn address(text: &str) -> Result<SocketAddr, &'static str> {
    text.parse().map_err(|_| "give an IP address and a port, as in 127.0.0.1:8080")
}

fn origin(text: &str) -> Result<String, &'static str> {
    let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    url.map(|url| (url.origin().ascii_serialization(), url))
        .and_then(|(origin, url)| (url.as_str() == format!("{origin}/")).then_some(origin))
        .ok_or("give an http or https URL with no path, as in https://notes.example.com")
}

fn issuer(text: &str) -> Result<String, &'static str> {
    trusted_url(text)
        .map(|_| text.to_owned())
        .ok_or("give an https URL, or an http one on loopback")
}
