//! A share's name in URLs and keys.

use sha2::{Digest, Sha256};

use crate::error::{Error, Result};

/// At least 122 unguessable bits, in one letter case, since some file systems do not tell the cases apart.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Slug(String);

impl Slug {
    pub fn random() -> Self {
        Self(uuid::Uuid::new_v4().simple().to_string())
    }

    /// The same for each repeat of a keyed publish. `installation` is secret, so that not even a poor
    /// key gives a link that can be guessed.
    pub fn derived(installation: &str, owner: &str, key: &str) -> Self {
        let digest = Sha256::digest(serde_json::json!([installation, owner, key]).to_string());
        Self(digest[..16].iter().map(|byte| format!("{byte:02x}")).collect())
    }

    pub fn parse(text: &str) -> Result<Self> {
        let is_digit = |byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f');
        let is_slug = text.len() == 32 && text.bytes().all(is_digit);
        is_slug.then(|| Self(text.to_owned())).ok_or(Error::IllFormedSlug)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl std::fmt::Display for Slug {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.fmt(formatter)
    }
}
