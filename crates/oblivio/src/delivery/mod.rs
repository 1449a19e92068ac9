//! What leaves Oblivio for the application and the person: events and receipts.

mod events;
mod receipt;
pub(crate) mod signed;

pub(crate) use self::events::{EventSender, run_before_erase};
pub use self::receipt::Receipt;
pub(crate) use self::receipt::sign_receipt;
