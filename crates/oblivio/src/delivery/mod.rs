//! What leaves Oblivio for the application and the person: events and receipts.

mod events;
mod receipt;

pub(crate) use self::events::{EventSender, run_before_erase};
pub use self::receipt::Receipt;
pub(crate) use self::receipt::{receipt_key, sign_receipt};
