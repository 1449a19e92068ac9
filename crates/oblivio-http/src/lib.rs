//! What Oblivio's server, its libraries and their applications do alike over HTTP: problem
//! documents, JSON bodies and rate limits.
//!
//! The feature `serve` adds a server that no client can stall, and `tokens` the check of JWTs.

mod invalid_input;
mod limit;
#[cfg(feature = "serve")]
mod listen;
mod problem;
#[cfg(feature = "serve")]
mod receive;
mod request;
mod signals;
#[cfg(feature = "tokens")]
pub mod tokens;

pub use governor::Quota;
pub use limit::Limit;
#[cfg(feature = "serve")]
pub use listen::{Peer, serve};
pub use problem::{Problem, Result, finish};
pub use request::{Fields, LARGEST_BODY, Parameters, bearer, to_its_end};
pub use signals::termination;
