//! The client's side of SCRAM-SHA-256 with channel binding (RFC 5802, 5929 and 7677).

use base64::prelude::{BASE64_STANDARD, Engine};
use hmac::{Hmac, KeyInit, Mac};
use sha2::{Digest, Sha256};

pub(super) const NAME: &str = "SCRAM-SHA-256-PLUS";
const HEADER: &str = "p=tls-server-end-point,,";

pub(super) struct Scram {
    nonce: String,
    /// The digest of the server's certificate.
    binding: Vec<u8>,
}

fn sign(key: &[u8], message: &[u8]) -> [u8; 32] {
    let mac = Hmac::<Sha256>::new_from_slice(key).expect("HMAC takes a key of any length");
    mac.chain_update(message).finalize().into_bytes().into()
}

fn xor(one: [u8; 32], other: [u8; 32]) -> [u8; 32] {
    std::array::from_fn(|at| one[at] ^ other[at])
}

impl Scram {
    pub fn new(binding: Vec<u8>) -> Self {
        Self { nonce: uuid::Uuid::new_v4().simple().to_string(), binding }
    }

    /// Postgres has the user's name already.
    fn bare(&self) -> String {
        format!("n=,r={}", self.nonce)
    }

    pub fn first(&self) -> String {
        HEADER.to_owned() + &self.bare()
    }

    /// The answer to the server's challenge, and what the server must then say.
    pub async fn answer(&self, challenge: &str, password: &str) -> Option<(String, String)> {
        let field = |name: &str| challenge.split(',').find_map(|field| field.strip_prefix(name));
        let nonce = field("r=").filter(|nonce| nonce.starts_with(&self.nonce))?;
        let (salt, rounds) =
            (BASE64_STANDARD.decode(field("s=")?).ok()?, field("i=")?.parse().ok()?);
        // As in Postgres, a password that cannot be prepared is taken as it is.
        let password = stringprep::saslprep(password).unwrap_or(password.into());
        let salted = stretch(password.as_bytes(), &salt, rounds).await;

        let channel = BASE64_STANDARD.encode([HEADER.as_bytes(), &self.binding].concat());
        let answer = format!("c={channel},r={nonce}");
        let said = format!("{},{challenge},{answer}", self.bare());
        let key = sign(&salted, b"Client Key");
        let proof = BASE64_STANDARD.encode(xor(key, sign(&Sha256::digest(key), said.as_bytes())));
        let expected = BASE64_STANDARD.encode(sign(&sign(&salted, b"Server Key"), said.as_bytes()));
        Some((format!("{answer},p={proof}"), format!("v={expected}")))
    }
}

/// PBKDF2. It yields, so that the time-out ends it if a server asks for billions of rounds.
async fn stretch(password: &[u8], salt: &[u8], rounds: u32) -> [u8; 32] {
    let mut last = sign(password, &[salt, &1u32.to_be_bytes()].concat());
    let mut sum = last;
    for round in 1..rounds {
        last = sign(password, &last);
        sum = xor(sum, last);
        if round % 1024 == 0 {
            tokio::task::yield_now().await;
        }
    }
    sum
}
