//! The encryption and keyed digests of Oblivio's state.
//!
//! The ciphers are generic, so they are compiled in the crate that calls them. In a crate of their
//! own they can be optimised in debug builds too, where they would otherwise take most of the time.
//!
//! This crate is internal and its interface changes between releases. Applications use `oblivio`.

use chacha20poly1305::aead::{Aead, Payload};
use chacha20poly1305::{KeyInit, XChaCha20Poly1305};
use hmac::{Hmac, Mac};
use sha2::Sha256;

/// The length of a nonce, in bytes.
pub const NONCE: usize = 24;

/// HMAC-SHA-256 of the `parts`, one after another.
pub fn hmac(key: &[u8], parts: &[&[u8]]) -> [u8; 32] {
    let mut mac = Hmac::<Sha256>::new_from_slice(key).expect("HMAC takes a key of any length");
    parts.iter().for_each(|part| mac.update(part));
    mac.finalize().into_bytes().into()
}

/// XChaCha20-Poly1305. `None` if the message is longer than the cipher allows.
pub fn encrypt(key: [u8; 32], nonce: [u8; NONCE], msg: &[u8], aad: &[u8]) -> Option<Vec<u8>> {
    XChaCha20Poly1305::new(&key.into()).encrypt(&nonce.into(), Payload { msg, aad }).ok()
}

/// `None` unless [`encrypt`] made `msg` with the same key, nonce and associated data.
pub fn decrypt(key: [u8; 32], nonce: [u8; NONCE], msg: &[u8], aad: &[u8]) -> Option<Vec<u8>> {
    XChaCha20Poly1305::new(&key.into()).decrypt(&nonce.into(), Payload { msg, aad }).ok()
}
