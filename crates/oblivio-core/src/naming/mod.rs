//! What the names and types of columns suggest. `check` and `init` both start from these guesses.

mod addresses;
mod details;
mod references;
mod ties;
mod words;

pub use addresses::{is_address, is_ciphertext, is_encrypted_address, looks_encrypted};
pub use details::{Detail, is_about_another, is_for_user_name};
pub use references::{Guesser, KeyFit, Lookalike, names_table};
pub use ties::{Tie, history_link, is_named_for_people, points_at};
pub use words::{Words, endings, ends_in, is_role, singular};
