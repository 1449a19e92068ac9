//! The addresses that wait for a last mail. Each is kept only until that is sent or given up.

use jiff::{SignedDuration, Timestamp};
use oblivio_core::value::Value;
use oblivio_db::{Sql, sql};

use super::transaction::{Transaction, among, inserts};
use super::{State, text, time};
use crate::case::{AT_ONCE, Recipient, RequestKind, after, backoff};
use crate::error::Result;

/// A mail that could not be sent for this long is given up.
const PATIENCE: SignedDuration = SignedDuration::from_hours(3 * 24);
/// Whoever takes a mail has at least this long to send it, before another may.
const SENDING_TIME: SignedDuration = SignedDuration::from_mins(1);

/// A mail to say that a request is done.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DueMail {
    /// The id of the case, or of the export.
    pub request: String,
    /// Which of the two it is.
    pub kind: RequestKind,
    /// Whom to write to.
    pub to: Recipient,
}

/// Makes the mails about these requests due.
pub(super) fn wake(requests: &[Value], now: Timestamp) -> Vec<Sql> {
    let head = sql![
        "UPDATE oblivio_mails SET wake_at = ",
        time(AT_ONCE),
        ", give_up_at = ",
        time(after(now, PATIENCE)),
        " WHERE request_id"
    ];
    among(head, requests, "")
}

pub(super) fn forget(requests: &[Value]) -> Vec<Sql> {
    among("DELETE FROM oblivio_mails WHERE request_id", requests, "")
}

impl Transaction<'_> {
    /// Keeps an address until the request is done.
    pub async fn mail_when_done(
        &mut self,
        request: &str,
        kind: RequestKind,
        to: &Recipient,
    ) -> Result<()> {
        let sealed = self.state.data_key.seal(request, &(kind, to))?;
        let row = vec![text(request), Value::Null, Value::Null, Value::Int(0), sealed];
        let tail = "ON CONFLICT (request_id) DO UPDATE SET sealed = excluded.sealed";
        self.run(inserts("oblivio_mails", vec![row], tail)).await.map(drop)
    }
}

impl State {
    /// Takes the next mail that is due. Unless it is forgotten, it comes again later.
    pub async fn take_mail(&self) -> Result<Option<DueMail>> {
        let now = self.now();
        let query = sql![
            "SELECT request_id, failures, sealed FROM oblivio_mails WHERE wake_at <= ",
            time(now),
            " AND give_up_at > ",
            time(now),
            " ORDER BY wake_at LIMIT 1"
        ];
        if self.read(query.clone()).await?.is_empty() {
            return Ok(None);
        }
        let mut transaction = self.begin().await?;
        let Some(row) =
            transaction.run(vec![sql![query, self.store.lock_free_rows()]]).await?.pop()
        else {
            return transaction.commit().await.map(|()| None);
        };
        let again = after(now, SENDING_TIME + backoff(row[1].as_int().unwrap_or_default() as u32));
        let head = sql![
            "UPDATE oblivio_mails SET failures = failures + 1, wake_at = ",
            time(again),
            " WHERE request_id"
        ];
        transaction.run(among(head, &row[..1], "")).await?;
        transaction.commit().await?;
        let (kind, to) = self.data_key.unseal(&row[0].to_text(), &row[2])?;
        Ok(Some(DueMail { request: row[0].to_text(), kind, to }))
    }

    /// Drops the address of a mail that was sent, or never can be.
    pub async fn forget_mail(&self, request: &str) -> Result<()> {
        self.write(forget(&[text(request)])).await.map(drop)
    }

    /// Drops the addresses of the mails that have waited too long. Returns how many.
    pub async fn give_up_mails(&self) -> Result<usize> {
        let late = sql![
            "SELECT request_id FROM oblivio_mails WHERE wake_at IS NOT NULL AND give_up_at <= ",
            time(self.now())
        ];
        let late = self.read(late).await?.concat();
        self.write(forget(&late)).await.map(|_| late.len())
    }
}
