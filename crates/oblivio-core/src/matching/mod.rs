//! The matching that SQL cannot do exactly: letter case, whole words, spellings, patterns and paths.

mod detach;
mod equality;
mod escapes;
mod finder;
mod inside;
mod json_path;
mod matcher;
mod pattern;
mod phone;
mod search;
mod segments;
mod sieve;
mod text;

pub use equality::Equality;
pub use finder::{Finder, Sought};
pub use inside::{ERASED, Inside, NO_NAME};
pub use json_path::JsonPath;
pub use matcher::Matcher;
pub use pattern::{Fit, Pattern};
pub(crate) use phone::phone_digits;
pub use search::{SPELLINGS, Setting, Sighting};
pub use text::{Needles, Occurrence, Standing, fold};
