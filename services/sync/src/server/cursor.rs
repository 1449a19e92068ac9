//! A device's place, as signed text.
//!
//! What a user may read never depends on the cursor. The signature is there so that one which is
//! altered, another user's or from before a restore starts its device over, and skips nothing.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

use super::error::{Error, Result};
use super::storage::{Page, Place};

const FORMAT: u8 = 1;
const LONGEST: usize = 4_096;
const SIGNATURE_BYTES: usize = 12;

pub(super) struct Cursor {
    /// `None` if it has another format.
    content: Option<(i64, Place)>,
    payload: Vec<u8>,
    signature: Vec<u8>,
}

fn signer(page: &Page, user: &str, payload: &[u8]) -> Hmac<Sha256> {
    let signer =
        Hmac::new_from_slice(page.secret.as_bytes()).expect("HMAC takes a key of any length");
    Mac::chain_update(signer, user).chain_update([0]).chain_update(payload)
}

impl Cursor {
    pub fn parse(text: &str) -> Result<Self> {
        let bytes = Some(text)
            .filter(|text| text.len() <= LONGEST)
            .and_then(|text| BASE64.decode(text).ok());
        let Some(mut signature) = bytes.filter(|bytes| bytes.len() > SIGNATURE_BYTES) else {
            return Err(Error::Invalid(
                "`cursor` is not one that this server gave; pull without it to start over".into(),
            ));
        };
        let payload = signature.split_off(SIGNATURE_BYTES);
        let content = match serde_json::from_slice(&payload) {
            Ok((FORMAT, incarnation, position, resume)) => {
                Some((incarnation, Place { position, resume }))
            }
            _ => None,
        };
        // It goes to the database before its signature is checked.
        let is_text = |(_, place): &(i64, Place)| {
            place.resume.iter().flatten().all(|part| !part.contains('\0'))
        };
        Ok(Self { content: content.filter(is_text), payload, signature })
    }

    pub fn place(&self) -> Option<&Place> {
        self.content.as_ref().map(|(_, place)| place)
    }

    /// Whether `page`, which was read from this place, is all that the device lacks.
    pub fn holds_for(&self, user: &str, page: &Page) -> bool {
        let is_current = |(incarnation, place): &(i64, Place)| {
            // A user of whom nothing was stored had no rows, so the log has all that they lack.
            [0, page.incarnation].contains(incarnation)
                && (page.floor..=page.head).contains(&place.position)
        };
        self.content.as_ref().is_some_and(is_current)
            && signer(page, user, &self.payload).verify_truncated_left(&self.signature).is_ok()
    }

    /// The cursor that follows `page`.
    pub fn after(user: &str, page: &Page) -> Result<String> {
        let Place { position, resume } = &page.next;
        let payload = serde_json::to_vec(&(FORMAT, page.incarnation, position, resume))?;
        let signature = signer(page, user, &payload).finalize().into_bytes();
        Ok(BASE64.encode([&signature[..SIGNATURE_BYTES], &payload].concat()))
    }
}
