//! The tunnel's part in the start of a connection to MySQL or MariaDB.

use tokio::io::AsyncReadExt;

use super::tunnel::{Client, Duplex, Stream, dial, send, unexpected};
use super::{Endpoint, tls};
use crate::address::{Mode, Server};

/// The flag for TLS, in the second byte of the capabilities.
const TLS: u8 = 0x08;
/// How much of the client's first packet asks for TLS.
const TLS_REQUEST: usize = 32;

const OK: u8 = 0x00;
const MORE: u8 = 0x01;
const SWITCH: u8 = 0xfe;
const ERROR: u8 = 0xff;

/// A packet's number and its payload.
async fn read(from: &mut impl Duplex) -> sqlx::Result<(u8, Vec<u8>)> {
    let head = from.read_u32_le().await?;
    let mut payload = vec![0; head as usize & 0xff_ffff];
    from.read_exact(&mut payload).await?;
    Ok(((head >> 24) as u8, payload))
}

fn packet(number: u8, payload: &[u8]) -> Vec<u8> {
    [&(payload.len() as u32 | u32::from(number) << 24).to_le_bytes(), payload].concat()
}

/// What a server would send to refuse a connection with these words.
pub(super) fn refusal(words: &str) -> Vec<u8> {
    const CANNOT_CONNECT: u16 = 2003;
    packet(0, &[&[ERROR][..], &CANNOT_CONNECT.to_le_bytes(), words.as_bytes()].concat())
}

/// After the server's version come its number for the connection, 8 random bytes and a filler.
fn offers_tls(greeting: &[u8]) -> bool {
    let end_of_version = greeting.iter().position(|byte| *byte == 0);
    end_of_version.and_then(|at| greeting.get(at + 15)).is_some_and(|flags| flags & TLS != 0)
}

pub(super) async fn handshake(
    server: &Server,
    endpoint: &Endpoint,
    client: Client<'_>,
) -> sqlx::Result<Stream> {
    let mut upstream = dial(server, endpoint).await?;
    let (_, greeting) = read(&mut upstream).await?;
    let is_refusal = greeting.first() == Some(&ERROR);
    let encrypts = endpoint.mode > Mode::Disable && offers_tls(&greeting);
    if !is_refusal && !encrypts && endpoint.mode > Mode::Prefer {
        return Err(tls::not_offered());
    }
    send(client.stream, &packet(0, &greeting)).await?;
    if is_refusal {
        return Ok(upstream);
    }
    let (_, response) = read(client.stream).await?;
    let mut response = client.replace_ticket(&response, &server.user)?;
    if !encrypts {
        return send(&mut upstream, &packet(1, &response)).await.map(|()| upstream);
    }
    if response.len() < TLS_REQUEST {
        return Err(unexpected("the driver's first packet is too short"));
    }
    response[1] |= TLS;
    send(&mut upstream, &packet(1, &response[..TLS_REQUEST])).await?;
    let (mut upstream, _) = tls::secure(upstream, server, endpoint).await?;
    send(&mut upstream, &packet(2, &response)).await?;
    sign_in(server, client.stream, &mut upstream).await.map(|()| upstream)
}

/// Where the server wants the password itself, the driver would not send it, as it knows of no TLS.
async fn sign_in(
    server: &Server,
    client: &mut impl Duplex,
    upstream: &mut Stream,
) -> sqlx::Result<()> {
    const KNOWN_PASSWORD: [u8; 2] = [MORE, 3];
    const SEND_PASSWORD: [u8; 2] = [MORE, 4];
    loop {
        let (number, request) = read(upstream).await?;
        let answer = if request == SEND_PASSWORD || request.starts_with(b"\xfesha256_password\0") {
            [server.password.as_deref().unwrap_or_default().as_bytes(), &[0]].concat()
        } else {
            send(client, &packet(number, &request)).await?;
            match request.first() {
                Some(&(OK | ERROR)) => return Ok(()),
                _ if request == KNOWN_PASSWORD => continue,
                Some(&SWITCH) => read(client).await?.1,
                _ => {
                    return Err(unexpected(
                        "the server asks for a way of signing in that Oblivio lacks",
                    ));
                }
            }
        };
        send(upstream, &packet(number.wrapping_add(1), &answer)).await?;
    }
}
