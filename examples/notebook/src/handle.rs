//! The name under which a person publishes.

use oblivio_http::{Problem, Result};

/// In characters.
const LONGEST: usize = 64;

/// Any text, markup included: whatever shows it must escape it.
pub struct Handle {
    pub text: String,
    /// The same for handles that differ only in letter case or in control characters.
    pub key: String,
}

impl Handle {
    pub fn parse(text: &str) -> Result<Self> {
        let text = text.trim();
        if text.chars().count() > LONGEST {
            return Err(Problem::bad_request(format!(
                "the handle is longer than {LONGEST} characters; shorten it"
            )));
        }
        // There and back, since lowering alone keeps ß from ss, and ς from σ.
        let key = text.replace(char::is_control, "").to_lowercase().to_uppercase().to_lowercase();
        match key.trim() {
            "" => Err(Problem::bad_request("the handle is empty; choose one")),
            key => Ok(Self { text: text.to_owned(), key: key.to_owned() }),
        }
    }
}
