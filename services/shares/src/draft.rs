//! What is published, and by whom.

use jiff::Timestamp;

use crate::error::{Error, Result};
use crate::text;

pub(crate) const LONGEST_TITLE: usize = 2000;
/// In bytes. A short key would be used twice by chance.
const KEY_LENGTHS: std::ops::RangeInclusive<usize> = 16..=255;

/// Whoever publishes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Author {
    /// Their account id.
    pub id: String,
    /// The name that the page and the preview show, up to its 200th character. It may be empty.
    pub handle: String,
}

impl Author {
    /// The account with this id and this name.
    pub fn new(id: impl Into<String>, handle: impl Into<String>) -> Self {
        Self { id: id.into(), handle: handle.into() }
    }
}

/// When a share ends by itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Expiry {
    /// As before, which for a new share is never.
    #[default]
    Unchanged,
    /// Never.
    Never,
    /// Then, which must be in the future.
    At(Timestamp),
}

/// The contents of a share.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Draft {
    /// Not blank, and at most 2,000 characters.
    pub title: String,
    /// Plain text, of at most 1 MiB.
    pub body: String,
    /// When it ends.
    pub expiry: Expiry,
    /// Random text of 16 to 255 bytes. All of an author's publishes with one key make one share, so
    /// one whose answer was lost can be sent again. A replace does not use it.
    pub key: Option<String>,
}

impl Draft {
    /// One that leaves the expiry [unchanged](Expiry::Unchanged).
    pub fn new(title: impl Into<String>, body: impl Into<String>) -> Self {
        Self { title: title.into(), body: body.into(), expiry: Expiry::default(), key: None }
    }

    /// The same with this expiry.
    #[must_use]
    pub fn expiring(self, expiry: Expiry) -> Self {
        Self { expiry, ..self }
    }

    /// The same with this [key](Draft::key).
    #[must_use]
    pub fn keyed(self, key: impl Into<String>) -> Self {
        Self { key: Some(key.into()), ..self }
    }

    /// An application may show the messages about the title, the text and the end to the author.
    pub(crate) fn check(&self, now: Timestamp) -> Result<()> {
        let length = self.title.chars().count();
        Err(Error::Invalid(match self.expiry {
            _ if self.title.chars().all(text::is_unseen) => "the title is empty; give one".into(),
            _ if length > LONGEST_TITLE => {
                format!("the title has {length} characters; shorten it to {LONGEST_TITLE}")
            }
            _ if self.body.len() > oblivio_http::LARGEST_BODY => {
                "the text is larger than 1 MiB; shorten it".into()
            }
            _ if self.key.as_ref().is_some_and(|key| !KEY_LENGTHS.contains(&key.len())) => {
                "`key` must have 16 to 255 bytes; use a random UUID".into()
            }
            Expiry::At(time) if time <= now => {
                "the share's end is in the past; choose a later time, or none".into()
            }
            _ => return Ok(()),
        }))
    }
}
