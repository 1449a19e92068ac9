//! Sends the deletion page's mails.

use std::time::Duration;

use lettre::message::header::ContentType;
use lettre::message::{Mailbox, Message};
use lettre::transport::smtp;
use lettre::{Address, AsyncSmtpTransport, AsyncTransport, Tokio1Executor};
use oblivio::Error;
use oblivio::desk::bad_setting;
use oblivio_connect::http::is_loopback;
use oblivio_core::policy::serving::Mail;
use tokio::sync::Semaphore;
use url::Url;

use crate::settings::value;

const TIMEOUT: Duration = Duration::from_secs(15);
/// The waits between tries. Someone is waiting for the mail, and can ask for another.
const PAUSES: [Duration; 2] = [Duration::from_secs(1), Duration::from_secs(4)];

type Show = Box<dyn Fn(&str, &str, &str) + Send + Sync>;

pub(crate) struct Mailer {
    way: Way,
    /// Places for addresses that are yet to be looked up and mailed.
    pub queue: std::sync::Arc<Semaphore>,
    /// A look-up reads all accounts, so strangers get to cause one at a time.
    pub lookups: Semaphore,
}

enum Way {
    Smtp(Box<AsyncSmtpTransport<Tokio1Executor>>, Mailbox),
    Show(Show),
}

/// The URL as the client takes it. Only a server on this machine goes without TLS, unless it says so.
fn secured(text: &str) -> Option<Url> {
    let mut url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "smtp" | "smtps"))?;
    let tls = url.query_pairs().find(|(key, _)| key == "tls").map(|(_, tls)| tls.into_owned());
    match tls.as_deref() {
        Some("none") => url.set_query(None),
        None if url.scheme() == "smtp" && !is_loopback(&url) => url.set_query(Some("tls=required")),
        _ => {}
    }
    Some(url)
}

/// The server's own words would quote the address.
fn explain(error: &smtp::Error) -> String {
    match error.status() {
        Some(code) => format!("the mail server answered {code}"),
        None if error.is_tls() => "TLS with the mail server failed".to_owned(),
        None if error.is_client() => {
            "the mail server lacks STARTTLS, a way to sign in, or SMTPUTF8".to_owned()
        }
        None => "the mail server cannot be reached".to_owned(),
    }
}

impl Mailer {
    fn new(way: Way) -> Self {
        Self { way, queue: Semaphore::new(100).into(), lookups: Semaphore::new(1) }
    }

    pub fn smtp(mail: &Mail) -> Result<Self, Error> {
        let url = secured(&value(&mail.url, "the mail server's URL")?);
        let transport =
            url.and_then(|url| AsyncSmtpTransport::<Tokio1Executor>::from_url(url.as_str()).ok());
        let transport = transport.ok_or_else(|| {
            bad_setting("`mail.url` is malformed; write smtp://user:password@host:587 or smtps://user:password@host")
        })?;
        let from = value(&mail.from, "the sender's address")?.parse();
        let from = from.map_err(|_| {
            bad_setting("`mail.from` is not an address; write Name <privacy@example.com>")
        })?;
        Ok(Self::new(Way::Smtp(transport.timeout(Some(TIMEOUT)).build().into(), from)))
    }

    pub fn showing(show: impl Fn(&str, &str, &str) + Send + Sync + 'static) -> Self {
        Self::new(Way::Show(Box::new(show)))
    }

    /// The error names nobody.
    pub async fn send(&self, to: &str, subject: &str, text: &str) -> Result<(), String> {
        let to: Address = to
            .trim()
            .parse()
            .map_err(|_| "the account's address is not one that mail can go to")?;
        let subject = subject.replace(char::is_control, " ");
        let (transport, from) = match &self.way {
            Way::Smtp(transport, from) => (transport, from),
            Way::Show(show) => {
                show(to.as_ref(), &subject, text);
                return Ok(());
            }
        };
        let id = format!("<{}@{}>", uuid::Uuid::new_v4(), from.email.domain());
        let message = Message::builder()
            .from(from.clone())
            .to(to.into())
            .subject(subject)
            .message_id(Some(id));
        let message = message.header(ContentType::TEXT_PLAIN).body(text.to_owned());
        let (message, mut pauses) =
            (message.map_err(|_| "the mail cannot be put together")?, PAUSES.into_iter());
        loop {
            let (why, is_lasting) =
                match tokio::time::timeout(TIMEOUT, transport.send(message.clone())).await {
                    Ok(Ok(_)) => return Ok(()),
                    Ok(Err(error)) => (explain(&error), error.is_permanent() || error.is_client()),
                    Err(_) => ("the mail server did not answer in time".to_owned(), true),
                };
            tokio::time::sleep(pauses.next().filter(|_| !is_lasting).ok_or(why)?).await;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mail_leaves_the_machine_in_the_clear_only_if_the_url_says_so() {
        let query = |url| secured(url).unwrap().query().map(str::to_owned);
        assert_eq!(query("smtp://mail.example.test:587").as_deref(), Some("tls=required"));
        assert_eq!(query("smtp://mail.example.test?tls=none"), None);
        assert_eq!(query("smtp://127.0.0.1:1025"), None);
        assert_eq!(secured("https://mail.example.test"), None);
    }
}
