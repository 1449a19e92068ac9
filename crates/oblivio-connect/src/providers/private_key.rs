//! The private key with which a provider's credentials are signed.

use jsonwebtoken::{EncodingKey, Header};
use secrecy::SecretString;
use serde_json::Value;

use crate::{Error, Result, Settings};

/// The setting `key`, or the contents of the file that `key_file` names.
pub(super) fn read(settings: &Settings) -> Result<SecretString> {
    match ["key", "key_file"].map(|key| settings.values.contains_key(key)) {
        [true, false] => settings.secret("key"),
        [false, true] => std::fs::read_to_string(settings.path("key_file")?)
            .map(Into::into)
            .map_err(|error| Error::new(format!("`key_file` cannot be read: {}", error.kind()))),
        _ => Err(Error::new("give either `key` or `key_file`")),
    }
}

/// A token with these claims that is valid for ten minutes, which outlasts the retries of a call.
pub(super) fn sign(header: &Header, mut claims: Value, key: &EncodingKey) -> Result<String> {
    let now = jiff::Timestamp::now().as_second();
    (claims["iat"], claims["exp"]) = (now.into(), (now + 600).into());
    jsonwebtoken::encode(header, &claims, key)
        .map_err(|_| Error::outage("the private key cannot sign; download a new one"))
}
