//! The server's clock, beside this machine's.

use jiff::{SignedDuration, Timestamp};
use oblivio_core::value::Value;

use crate::error::Result;
use crate::session::Session;

impl Session<'_> {
    /// How far the server's clock is ahead of this machine's, at the least. `None` if there is no server.
    pub async fn clock_offset(&mut self) -> Result<Option<SignedDuration>> {
        let Some(query) = self.dialect.now() else { return Ok(None) };
        let asked = Timestamp::now();
        let micros = self.rows(query.into()).await?.iter().flatten().find_map(Value::as_int);
        let answered = Timestamp::now().max(asked);
        self.rest().await?;
        let theirs = micros.and_then(|micros| Timestamp::from_microsecond(micros).ok());
        // However long the answer took, a time between the question and the answer is right.
        Ok(theirs.map(|theirs| theirs.duration_since(theirs.clamp(asked, answered))))
    }
}
