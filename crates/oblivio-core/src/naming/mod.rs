//! What the names and types of columns suggest. `check` and `init` both start from these guesses.

mod addresses;
mod references;
mod words;

pub use addresses::{is_address, is_ciphertext, is_encrypted_address, looks_encrypted};
pub use references::{Guesser, KeyFit, Lookalike, names_table};
pub use words::{endings, ends_in, is_role, singular};
