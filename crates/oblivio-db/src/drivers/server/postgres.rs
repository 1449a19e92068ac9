//! The tunnel's part in the start of a connection to Postgres.

use tokio::io::AsyncReadExt;

use super::certificate::Certificate;
use super::options::APPLICATION;
use super::scram::Scram;
use super::tunnel::{Client, Duplex, Stream, dial, send, unexpected};
use super::{Endpoint, scram, tls};
use crate::address::{Mode, Server};

const SSL_REQUEST: [u8; 8] = [0, 0, 0, 8, 4, 210, 22, 47];
/// No message before a connection is ready is nearly as long.
const LONGEST_MESSAGE: usize = 1 << 20;

// What an authentication message asks for.
const DONE: u32 = 0;
const PASSWORD: u32 = 3;
const MD5: u32 = 5;
const SASL: u32 = 10;
const SASL_CONTINUE: u32 = 11;
const SASL_FINAL: u32 = 12;

struct Message {
    kind: u8,
    body: Vec<u8>,
}

impl Message {
    async fn read(from: &mut impl Duplex) -> sqlx::Result<Self> {
        Ok(Self { kind: from.read_u8().await?, body: read_body(from).await? })
    }

    fn bytes(&self) -> Vec<u8> {
        [&[self.kind][..], &with_length(&self.body)].concat()
    }

    /// What it asks for and its data, if it is an authentication message.
    fn request(&self) -> Option<(u32, &[u8])> {
        let (code, data) = self.body.split_first_chunk().filter(|_| self.kind == b'R')?;
        Some((u32::from_be_bytes(*code), data))
    }
}

async fn read_body(from: &mut impl Duplex) -> sqlx::Result<Vec<u8>> {
    let length = (from.read_u32().await? as usize).checked_sub(4);
    let length = length.filter(|length| *length <= LONGEST_MESSAGE);
    let mut body = vec![0; length.ok_or_else(|| unexpected("a message has a wrong length"))?];
    from.read_exact(&mut body).await?;
    Ok(body)
}

fn with_length(body: &[u8]) -> Vec<u8> {
    [&(body.len() as u32 + 4).to_be_bytes(), body].concat()
}

/// What a server would send to refuse a connection with these words.
pub(super) fn refusal(words: &str) -> Vec<u8> {
    Message { kind: b'E', body: format!("SFATAL\0VFATAL\0C08001\0M{words}\0\0").into() }.bytes()
}

pub(super) async fn handshake(
    server: &Server,
    endpoint: &Endpoint,
    client: Client<'_>,
) -> sqlx::Result<Stream> {
    let startup = read_body(client.stream).await?;
    let startup = client.replace_ticket(&startup, APPLICATION)?;
    let (mut upstream, mut certificate) = (dial(server, endpoint).await?, None);
    if endpoint.mode > Mode::Disable {
        send(&mut upstream, &SSL_REQUEST).await?;
        match upstream.read_u8().await? {
            b'S' => (upstream, certificate) = tls::secure(upstream, server, endpoint).await?,
            b'N' if endpoint.mode == Mode::Prefer => {}
            _ => return Err(tls::not_offered()),
        }
    }
    send(&mut upstream, &with_length(&startup)).await?;
    if server.security.binds_channel || server.security.methods.is_some() {
        sign_in(server, client.stream, &mut upstream, certificate.as_deref()).await?;
    }
    Ok(upstream)
}

fn refuse<T>(what: &str, option: &str) -> sqlx::Result<T> {
    Err(sqlx::Error::InvalidArgument(format!(
        "the server {what}, which `{option}` in the URL does not allow; if the host is the right \
         one, take that option out and use `sslmode=verify-full`"
    )))
}

/// Lets the driver answer only the requests that the URL allows.
async fn sign_in(
    server: &Server,
    client: &mut impl Duplex,
    upstream: &mut Stream,
    certificate: Option<&[u8]>,
) -> sqlx::Result<()> {
    let (security, mut was_asked) = (&server.security, false);
    loop {
        let message = Message::read(upstream).await?;
        let Some((code, data)) = message.request() else {
            return match message.kind {
                b'E' => send(client, &message.bytes()).await,
                _ => Err(unexpected("the server skipped signing in")),
            };
        };
        let method = match code {
            DONE if was_asked => return send(client, &message.bytes()).await,
            DONE => "none",
            PASSWORD => "password",
            MD5 => "md5",
            SASL | SASL_CONTINUE | SASL_FINAL => "scram-sha-256",
            _ => {
                return Err(unexpected(
                    "the server asks for a way of signing in that Oblivio lacks",
                ));
            }
        };
        if security.methods.as_ref().is_some_and(|allowed| !allowed.contains(&method)) {
            return refuse(&format!("signs in by the method `{method}`"), "require_auth");
        }
        was_asked = true;
        if security.binds_channel {
            let mut offers = data.split(|byte| *byte == 0);
            let is_offered = code == SASL && offers.any(|name| name == scram::NAME.as_bytes());
            let Some(certificate) = certificate.filter(|_| is_offered) else {
                return refuse("signs in without channel binding", "channel_binding=require");
            };
            if let Some(failure) = bind(client, upstream, certificate).await? {
                return send(client, &failure.bytes()).await;
            }
            continue;
        }
        send(client, &message.bytes()).await?;
        match code {
            DONE => return Ok(()),
            SASL_FINAL => {}
            _ => send(upstream, &Message::read(client).await?.bytes()).await?,
        }
    }
}

/// Signs in with channel binding, in the driver's stead. Returns the server's error, if it has one.
async fn bind(
    client: &mut impl Duplex,
    upstream: &mut Stream,
    certificate: &[u8],
) -> sqlx::Result<Option<Message>> {
    let binding = Certificate::read(certificate).and_then(|certificate| certificate.end_point());
    let Some(binding) = binding else {
        return refuse(
            "has a certificate that no channel can be bound to",
            "channel_binding=require",
        );
    };
    // The driver knows where passwords are kept.
    send(client, &Message { kind: b'R', body: PASSWORD.to_be_bytes().into() }.bytes()).await?;
    let password = Message::read(client).await?.body;
    let password = String::from_utf8_lossy(password.strip_suffix(&[0]).unwrap_or(&password));

    let scram = Scram::new(binding);
    let first = scram.first();
    let length = (first.len() as u32).to_be_bytes();
    let body = [scram::NAME.as_bytes(), &[0], &length, first.as_bytes()].concat();
    let challenge = match ask(upstream, body, SASL_CONTINUE).await? {
        Ok(challenge) => challenge,
        Err(failure) => return Ok(Some(failure)),
    };
    let answer = scram.answer(&challenge, &password).await;
    let (answer, proof) =
        answer.ok_or_else(|| unexpected("the server's challenge is malformed"))?;
    match ask(upstream, answer.into(), SASL_FINAL).await? {
        Ok(given) if given == proof => Ok(None),
        Ok(_) => Err(unexpected("the server did not prove that it knows the password")),
        Err(failure) => Ok(Some(failure)),
    }
}

/// Sends one step, and returns the server's next one or else its error.
async fn ask(
    upstream: &mut Stream,
    body: Vec<u8>,
    expected: u32,
) -> sqlx::Result<Result<String, Message>> {
    send(upstream, &Message { kind: b'p', body }.bytes()).await?;
    let reply = Message::read(upstream).await?;
    match reply.request() {
        Some((code, data)) if code == expected => Ok(Ok(String::from_utf8_lossy(data).into())),
        _ if reply.kind == b'E' => Ok(Err(reply)),
        _ => Err(unexpected("the server did not prove that it knows the password")),
    }
}
