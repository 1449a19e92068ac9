//! Documents that are signed with Ed25519: receipts, and the manifests of exports.
//!
//! Such a document is the one line `{"NAME":BODY,"signature":"HEX"}`. The signature is over the bytes
//! of `BODY` as they stand there, and nothing else may vary, so no byte can change unnoticed.

use ed25519_dalek::{Signature, Signer, SigningKey, VerifyingKey};
use serde::Serialize;

use crate::error::{Error, Result};
use crate::state::State;

const MIDDLE: &str = r#","signature":""#;
const TAIL: &str = r#""}"#;

fn head(name: &str) -> String {
    format!(r#"{{"{name}":"#)
}

fn signing_key(state: &State) -> SigningKey {
    SigningKey::from_bytes(&state.data_key.digest("receipts", &[]))
}

/// The public key that verifies what this state signs, in hexadecimal.
pub(crate) fn public_key(state: &State) -> String {
    hex::encode(signing_key(state).verifying_key())
}

pub(crate) fn sign(state: &State, name: &str, body: &impl Serialize) -> String {
    let body = serde_json::json!(body).to_string();
    let signature = hex::encode(signing_key(state).sign(body.as_bytes()).to_bytes());
    [&head(name), &body, MIDDLE, &signature, TAIL].concat()
}

/// The body of a document, if `public_key` signed it and no byte has changed.
pub(crate) fn verified_body<'a>(name: &str, signed: &'a [u8], public_key: &str) -> Result<&'a str> {
    let key =
        hex::decode(public_key.trim()).ok().and_then(|key| VerifyingKey::try_from(&key[..]).ok());
    let key = key.ok_or_else(|| {
        Error::input("the public key is not 64 hexadecimal digits; `oblivio receipt key` prints it")
    })?;
    let (body, signature) = split(name, signed).ok_or_else(|| {
        Error::failed(format!(
            "this is not a {name} as it was signed; it must not be edited, reformatted or saved as anything but UTF-8"
        ))
    })?;
    key.verify_strict(body.as_bytes(), &signature).map(|()| body).map_err(|_| {
        Error::failed(format!(
            "the signature does not match: the {name} was changed, or another key signed it"
        ))
    })
}

fn split<'a>(name: &str, signed: &'a [u8]) -> Option<(&'a str, Signature)> {
    let text = std::str::from_utf8(signed).ok()?;
    // What saving a line of text adds to it.
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    let text = text.strip_suffix("\r\n").or(text.strip_suffix('\n')).unwrap_or(text);
    let (body, digits) = text.strip_prefix(&head(name))?.strip_suffix(TAIL)?.rsplit_once(MIDDLE)?;
    let signature =
        hex::decode(digits).ok().filter(|signature| hex::encode(signature) == digits)?;
    Some((body, Signature::from_slice(&signature).ok()?))
}
