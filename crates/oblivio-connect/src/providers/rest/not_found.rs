//! How the service says that a user is missing.

use serde::Deserialize;
use serde_json::Value;

use crate::http::Reply;
use crate::{Error, Result};

const ERROR_FIELDS: [&str; 6] =
    ["/error", "/code", "/error_code", "/errorCode", "/error/code", "/error/message"];
/// Compared whole, since "route /user not found" holds the same words.
const PLAIN_WORDS: [&str; 6] = [
    "usernotfound",
    "usernotfoundexception",
    "userdoesnotexist",
    "nosuchuser",
    "unknownuser",
    "inexistentuser",
];

pub(super) enum NotFound {
    /// A 404 whose JSON says so in plain words.
    Plain,
    Marked(Marker),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Marker {
    status: Option<u16>,
    text: Option<String>,
}

impl NotFound {
    pub(super) fn read(setting: Option<&Value>) -> Result<Self> {
        let marker = match setting {
            None => return Ok(Self::Plain),
            Some(Value::String(text)) => Some(Marker { status: None, text: Some(text.clone()) }),
            Some(table) => Marker::deserialize(table).ok(),
        };
        let is_specific = |marker: &Marker| match (marker.status, marker.text.as_deref()) {
            (None | Some(200..300 | 400..500), Some(text)) => !text.is_empty(),
            (Some(204 | 404 | 410), None) => true,
            _ => false,
        };
        marker.filter(is_specific).map(Self::Marked).ok_or_else(|| {
            Error::new(
                "`not_found` must be a text in the body of a 404, or a table such as \
                 { status = 400, text = \"no such user\" }; only 204, 404 and 410 need no text",
            )
        })
    }

    pub(super) fn matches(&self, reply: &Reply) -> bool {
        match self {
            Self::Marked(Marker { status, text }) => {
                let body = String::from_utf8_lossy(&reply.body);
                reply.status == status.unwrap_or(404)
                    && text.as_deref().is_none_or(|text| body.contains(text))
            }
            Self::Plain if reply.status == 404 => {
                let body = reply.value();
                ERROR_FIELDS.iter().filter_map(|field| body.pointer(field)?.as_str()).any(|text| {
                    let letters = text.replace([' ', '_', '-', '.'], "").to_ascii_lowercase();
                    PLAIN_WORDS.contains(&letters.as_str())
                })
            }
            Self::Plain => false,
        }
    }
}
