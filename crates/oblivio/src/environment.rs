//! The clock and the log, which the application can replace and every layer uses.

use std::sync::Arc;

use jiff::Timestamp;
use oblivio_engine::Progress;
use serde::Serialize;

use crate::case::{Happening, What};
use crate::error::{Error, Result};

/// A line for the log. It never names the person.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Notice {
    /// When.
    pub at: Timestamp,
    /// The case, if it is about one.
    pub case: Option<String>,
    /// What happened to the case. `None` for a warning.
    pub what: Option<What>,
    /// The words.
    pub detail: String,
}

impl Notice {
    pub(crate) fn of_case(case: &str, Happening { at, what, detail, .. }: Happening) -> Self {
        Self { at, case: Some(case.to_owned()), what: Some(what), detail }
    }
}

#[derive(Clone)]
pub(crate) struct Environment {
    pub clock: Arc<dyn Fn() -> Timestamp + Send + Sync>,
    pub logger: Arc<dyn Fn(&Notice) + Send + Sync>,
    pub progress: Arc<dyn Fn(Progress) + Send + Sync>,
    /// Lets the tests fail any step, just before or just after its effect.
    pub fault: Option<Arc<dyn Fn(&'static str) -> bool + Send + Sync>>,
}

impl Default for Environment {
    fn default() -> Self {
        Self {
            clock: Arc::new(Timestamp::now),
            logger: Arc::new(|_| {}),
            progress: Arc::new(|_| {}),
            fault: None,
        }
    }
}

impl Environment {
    /// The time to the microsecond, as the state stores it.
    pub fn now(&self) -> Timestamp {
        let now = (self.clock)();
        Timestamp::from_microsecond(now.as_microsecond()).unwrap_or(now)
    }

    /// Marks a point just before or after an effect, where a test can inject a fault.
    pub fn fault_point(&self, point: &'static str) -> Result<()> {
        match self.fault.as_ref().is_some_and(|fails| fails(point)) {
            true => Err(Error::general(format!("a fault was injected {point}"))),
            false => Ok(()),
        }
    }
}
