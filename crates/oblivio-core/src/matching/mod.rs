//! The matching that SQL cannot do exactly: letter case, whole words, patterns and JSON.

mod equality;
mod json;
mod matcher;
mod path;
mod pattern;
mod text;

pub use equality::Equality;
pub use json::{JsonPath, TooDeep, strings};
pub use matcher::{Inside, Matcher};
pub use pattern::{ERASED, Pattern};
pub use text::{Needles, Occurrence, Standing, fold};
