//! Encryption and keyed digests.
//!
//! Both use a random data key, which the state holds wrapped in the operator's key. Digests, tokens
//! and the receipts' public key therefore stay the same when the operator's key changes.

use oblivio_cipher::{NONCE, decrypt, encrypt, hmac};
use oblivio_core::value::Value;
use secrecy::{ExposeSecret, SecretSlice, SecretString};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{broken, damaged};
use crate::error::Result;

const TAG: usize = 16;
const DATA_KEY: &str = "data key";

#[derive(Clone)]
pub(crate) struct DataKey(SecretSlice<u8>);

pub(super) fn random<const N: usize>() -> Result<[u8; N]> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).map_err(broken)?;
    Ok(bytes)
}

impl DataKey {
    fn of(key: &SecretString) -> Self {
        Self(key.expose_secret().as_bytes().to_vec().into())
    }

    pub(super) fn generate() -> Result<Self> {
        Ok(Self(random::<32>()?.to_vec().into()))
    }

    /// The data key, wrapped in `key`.
    pub(super) fn wrap(&self, key: &SecretString) -> Result<Value> {
        Self::of(key).seal(DATA_KEY, &self.0.expose_secret())
    }

    /// `None` if `key` is the wrong one.
    pub(super) fn unwrap(key: &SecretString, wrapped: &Value) -> Option<Self> {
        let data_key = Self::of(key).unseal::<Vec<u8>>(DATA_KEY, wrapped).ok()?;
        Some(Self(data_key.into()))
    }

    /// HMAC-SHA-256. Equal bytes give unrelated digests for different purposes.
    pub fn digest(&self, purpose: &str, bytes: &[u8]) -> [u8; 32] {
        hmac(self.0.expose_secret(), &[purpose.as_bytes(), &[0], bytes])
    }

    fn cipher_key(&self) -> [u8; 32] {
        self.digest("cipher", &[])
    }

    /// Encrypts `content`, such that it opens only with the same `context`.
    pub fn seal(&self, context: &str, content: &impl Serialize) -> Result<Value> {
        self.seal_bytes(context, &serde_json::to_vec(content).map_err(broken)?)
    }

    pub fn seal_bytes(&self, context: &str, plain: &[u8]) -> Result<Value> {
        let nonce = random::<NONCE>()?;
        let sealed = encrypt(self.cipher_key(), nonce, plain, context.as_bytes());
        Ok(Value::Blob(
            [&nonce[..], &sealed.ok_or_else(|| broken("a record is too long to encrypt"))?]
                .concat(),
        ))
    }

    pub fn unseal<T: DeserializeOwned>(&self, context: &str, sealed: &Value) -> Result<T> {
        serde_json::from_slice(&self.unseal_bytes(context, sealed)?).map_err(|_| damaged())
    }

    pub(super) fn unseal_bytes(&self, context: &str, sealed: &Value) -> Result<Vec<u8>> {
        let open = || {
            let Value::Blob(sealed) = sealed else { return None };
            let (nonce, msg) = sealed.split_first_chunk::<NONCE>()?;
            decrypt(self.cipher_key(), *nonce, msg, context.as_bytes())
        };
        open().ok_or_else(damaged)
    }

    /// Whether these could be the first bytes of something long that this vault has sealed. It
    /// proves nothing, but spares reading the rest of what is not.
    pub(super) fn may_begin(&self, bytes: &[u8]) -> bool {
        let Some((nonce, rest)) = bytes.split_first_chunk::<NONCE>() else { return false };
        // The last bytes may be the tag. A stream cipher undoes itself, and JSON has no control
        // character.
        let rest = &rest[..rest.len().saturating_sub(TAG)];
        let plain = encrypt(self.cipher_key(), *nonce, rest, &[]);
        plain.is_some_and(|plain| plain[..rest.len()].iter().all(|byte| *byte >= b' '))
    }

    /// `content` as a token that nobody can read or forge.
    pub fn token(&self, purpose: &str, content: &impl Serialize) -> Result<String> {
        Ok(self.seal(&format!("token for {purpose}"), content)?.to_text())
    }

    /// What [`DataKey::token`] was given for this purpose.
    pub fn open_token<T: DeserializeOwned>(&self, purpose: &str, token: &str) -> Option<T> {
        self.unseal(&format!("token for {purpose}"), &Value::Blob(hex::decode(token).ok()?)).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_sealed_opens_only_with_its_key_and_context() {
        let key = SecretString::from("a".repeat(32));
        let wrapped = DataKey::generate().unwrap().wrap(&key).unwrap();
        assert!(DataKey::unwrap(&"b".repeat(32).into(), &wrapped).is_none());

        let sealed = DataKey::unwrap(&key, &wrapped).unwrap().seal("one", &"ann").unwrap();
        let data_key = DataKey::unwrap(&key, &wrapped).unwrap();
        assert_eq!(data_key.unseal::<String>("one", &sealed).unwrap(), "ann");
        assert!(data_key.unseal::<String>("two", &sealed).is_err());
    }
}
