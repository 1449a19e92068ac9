//! Sends the deletion page's mails.

use std::error::Error as _;
use std::time::Duration;

use lettre::message::header::ContentType;
use lettre::message::{Mailbox, Message};
use lettre::transport::smtp;
use lettre::{Address, AsyncTransport};
use oblivio::Error;
use oblivio::server::Mail;
use tokio::sync::Semaphore;
use url::Url;

use crate::settings::{bad_setting, value};
use crate::smtp::{Smtp, full_name};

const TIMEOUT: Duration = Duration::from_secs(15);
/// The waits between tries. Someone is waiting for the mail, and can ask for another.
const PAUSES: [Duration; 2] = [Duration::from_secs(1), Duration::from_secs(4)];

type Show = Box<dyn Fn(&str, &str, &str) + Send + Sync>;

pub(crate) struct Mailer {
    way: Way,
    /// Places for addresses that are yet to be looked up and mailed.
    pub queue: std::sync::Arc<Semaphore>,
    /// A look-up reads all accounts, so anonymous clients get to cause one at a time.
    pub lookups: Semaphore,
    /// Why the last mail was not sent.
    pub failure: tokio::sync::Mutex<Option<String>>,
}

enum Way {
    Smtp(Box<Smtp>, Mailbox),
    Show(Show),
}

/// The server's own words would quote the address.
fn explain(error: &smtp::Error) -> String {
    // A handshake that fails is reported as a connection that did.
    let causes = std::iter::successors(error.source(), |cause| (*cause).source());
    let mut causes = causes.filter_map(|cause| cause.downcast_ref::<std::io::Error>());
    let is_handshake = causes.any(|cause| cause.kind() == std::io::ErrorKind::InvalidData);
    match error.status() {
        Some(code) => format!("the mail server answered {code}"),
        None if error.is_tls() || is_handshake => {
            "TLS with the mail server failed: its certificate is not trusted or is for another \
             name, or this port does not speak TLS"
                .to_owned()
        }
        None if error.is_client() => {
            "the mail server lacks STARTTLS, a way to sign in, or SMTPUTF8".to_owned()
        }
        None => "the mail server cannot be reached".to_owned(),
    }
}

/// One try. The error says why not, and whether another would fail too.
async fn deliver(smtp: &Smtp, message: Message) -> Result<(), (String, bool)> {
    let transport = smtp.transport().await.map_err(|why| (why, false))?;
    let sent = transport.send(message).await.map(drop);
    sent.map_err(|error| (explain(&error), error.is_permanent() || error.is_client()))
}

impl Mailer {
    fn new(way: Way) -> Self {
        Self {
            way,
            queue: Semaphore::new(100).into(),
            lookups: Semaphore::new(1),
            failure: Default::default(),
        }
    }

    /// It greets the server with the host of `own_url`, or else with the sender's domain.
    pub fn smtp(mail: &Mail, own_url: Option<&str>) -> Result<Self, Error> {
        let url = value(&mail.url, "the mail server's URL")?;
        let from: Mailbox = value(&mail.from, "the sender's address")?.parse().map_err(|_| {
            bad_setting("`mail.from` is not an address; write Name <privacy@example.com>")
        })?;
        let own_host = own_url.and_then(|url| full_name(Url::parse(url).ok()?.host_str()?));
        let domain = from.email.domain();
        let own_name = own_host.or_else(|| full_name(domain)).unwrap_or_else(|| domain.to_owned());
        let smtp =
            Smtp::parse(&url, own_name).map_err(|why| bad_setting(format!("`mail.url` {why}")))?;
        Ok(Self::new(Way::Smtp(smtp.into(), from)))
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
        let (smtp, from) = match &self.way {
            Way::Smtp(smtp, from) => (smtp, from),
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
                match tokio::time::timeout(TIMEOUT, deliver(smtp, message.clone())).await {
                    Ok(Ok(())) => return Ok(()),
                    Ok(Err(failure)) => failure,
                    Err(_) => ("the mail server did not answer in time".to_owned(), true),
                };
            tokio::time::sleep(pauses.next().filter(|_| !is_lasting).ok_or(why)?).await;
        }
    }
}
