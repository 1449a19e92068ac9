//! Waits for something that another process does.

use std::time::{Duration, Instant};

use anyhow::{Result, bail};

/// Asks until there is an answer, for up to a minute.
pub fn eventually<T>(what: &str, mut ask: impl FnMut() -> Result<Option<T>>) -> Result<T> {
    let deadline = Instant::now() + Duration::from_secs(60);
    loop {
        match ask()? {
            Some(answer) => return Ok(answer),
            None if Instant::now() > deadline => bail!("waited in vain until {what}"),
            None => std::thread::sleep(Duration::from_millis(20)),
        }
    }
}
