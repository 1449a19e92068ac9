//! What the names and types of columns suggest. `check` and `init` both start from these guesses.

mod addresses;
mod claims;
mod details;
mod names;
mod prefixes;
mod references;
pub mod roles;
mod secrets;
mod spelling;
mod tables;
mod ties;
mod words;

pub use addresses::{is_address, is_ciphertext, is_encrypted_address, looks_encrypted};
pub use details::{Detail, is_about_another, is_for_user_name, is_login};
pub use names::Names;
pub use references::{Basis, KeyFit, Lookalike, Pointer, Values, names_table};
pub use roles::{is_agent, is_role};
pub use secrets::is_secret;
pub(crate) use secrets::parts_of_secret_names;
pub use tables::is_short_for;
pub use ties::{Tie, history_link, is_named_for_people, points_at};
pub use words::{Words, endings, ends_in, singular, stem};
