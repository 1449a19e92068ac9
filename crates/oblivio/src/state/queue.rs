//! What the worker has to do.

use jiff::Timestamp;
use oblivio_core::value::Value;
use oblivio_db::{Sql, sql};
use oblivio_engine::MOST_SUBJECTS;

use super::cases::SELECT;
use super::events::is_next;
use super::lease::Lease;
use super::retention::NEVER;
use super::transaction::Transaction;
use super::{State, exports, state_in, text, time, time_of};
use crate::case::CaseState::{Cancelled, Closed, Erasing, Pending, Settling, Unconfirmed};
use crate::case::{AT_ONCE, Case, Channel};
use crate::error::Result;

/// The kinds of work, in the order in which they are taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Queue {
    /// Cases that were requested one at a time, up to their erasure.
    Single,
    Bulk,
    /// Later passes, scans and receipts.
    Settling,
    /// Cases with a retention period that has ended.
    Retention,
}

impl Queue {
    pub const ALL: [Self; 4] = [Self::Single, Self::Bulk, Self::Settling, Self::Retention];

    /// How many cases one group has. A scan reads everything once for its group, so that is large.
    fn size(self) -> usize {
        match self {
            Self::Single => 50,
            Self::Bulk | Self::Retention => 1_000,
            Self::Settling => MOST_SUBJECTS,
        }
    }

    fn condition(self, now: Timestamp) -> Sql {
        let awake = |bulk| sql!["is_bulk IN (", bulk, ") AND wake_at <= ", time(now), " AND "];
        let early = || state_in(&[Unconfirmed, Pending, Erasing, Cancelled]);
        match self {
            Self::Single => sql![awake("0"), early()],
            Self::Bulk => sql![awake("1"), early()],
            Self::Settling => sql![awake("0, 1"), state_in(&[Settling])],
            Self::Retention => sql![
                state_in(&[Settling, Closed]),
                " AND id IN (SELECT case_id FROM oblivio_clocks WHERE wake_at <= ",
                time(now),
                ")"
            ],
        }
    }
}

impl State {
    /// Takes a group of the cases that are due, the longest overdue first.
    pub async fn claim_cases(
        &self,
        lease: &Lease,
        queue: Queue,
        now: Timestamp,
    ) -> Result<Vec<Case>> {
        let query = sql![
            SELECT,
            "holder IS NULL AND ",
            queue.condition(now),
            format!(" ORDER BY wake_at LIMIT {}", queue.size())
        ];
        let mut cases = self.decode(self.claim(lease, query, "oblivio_cases", "id").await?)?;
        cases.iter_mut().for_each(|case| case.holder = Some(lease.id.clone()));
        Ok(cases)
    }

    /// The cases that are due or need attention, without taking them.
    pub async fn due_cases(&self, queue: Queue, now: Timestamp) -> Result<Vec<Case>> {
        let waiting = sql![
            "attention IS NOT NULL AND ",
            state_in(if queue == Queue::Settling { &[Settling] } else { &[Pending, Erasing] })
        ];
        let waiting =
            if queue == Queue::Retention { Sql::default() } else { sql![" OR ", waiting] };
        self.decode(
            self.read(sql![SELECT, "(", queue.condition(now), ")", waiting, " ORDER BY wake_at"])
                .await?,
        )
    }

    /// Whether a case, the end of a retention period, an event, an export or the end of a download is due.
    pub async fn has_work(&self, channels: &[Channel], now: Timestamp) -> Result<bool> {
        let cases = Queue::ALL
            .map(|queue| sql!["oblivio_cases WHERE holder IS NULL AND ", queue.condition(now)]);
        let events =
            channels.iter().map(|channel| sql!["oblivio_events WHERE ", is_next(*channel, now)]);
        let exports = [exports::is_due(now), exports::has_expired(now)]
            .map(|rows| sql!["oblivio_exports WHERE ", rows]);
        let any = cases
            .into_iter()
            .chain(events)
            .chain(exports)
            .map(|rows| sql!["EXISTS (SELECT 1 FROM ", rows, ")"]);
        Ok(!self.read(sql!["SELECT 1 WHERE ", Sql::join(any, " OR ")]).await?.is_empty())
    }

    /// Makes due at once whatever waits for another try.
    pub async fn skip_pauses(&self, now: Timestamp) -> Result<()> {
        let at_once = |table, key: &str, condition: Sql| {
            let rows = sql![
                "SELECT ",
                key,
                " FROM ",
                table,
                " WHERE wake_at > ",
                time(now),
                " AND ",
                condition,
                self.store.lock_free_rows()
            ];
            sql![
                "UPDATE ",
                table,
                " SET wake_at = ",
                time(AT_ONCE),
                " WHERE (",
                key,
                ") IN (",
                rows,
                ")"
            ]
        };
        self.write(vec![
            at_once("oblivio_cases", "id", sql!["attention IS NOT NULL"]),
            at_once("oblivio_events", "number", sql!["true"]),
            at_once("oblivio_exports", "id", sql!["true"]),
            at_once(
                "oblivio_clocks",
                "row_digest, case_id",
                sql!["until <= ", time(now), " AND wake_at <> ", Value::Int(NEVER)],
            ),
        ])
        .await
        .map(drop)
    }

    /// The ids of erased accounts, with their cases' ids, in the order of those.
    pub async fn erased_keys(&self, after: &str) -> Result<Vec<(String, Value)>> {
        let query = sql![
            "SELECT id, sealed_key FROM oblivio_cases WHERE id > ",
            text(after),
            // With parameters, the index on these states would not be used.
            " AND state IN ('erasing', 'settling', 'closed')",
            format!(" ORDER BY id LIMIT {}", MOST_SUBJECTS)
        ];
        let key = |row: Vec<Value>| {
            Ok((row[0].to_text(), self.data_key.unseal(&row[0].to_text(), &row[1])?))
        };
        self.read(query).await?.into_iter().map(key).collect()
    }

    /// When the worker last scanned.
    pub async fn scanned_at(&self) -> Result<Option<Timestamp>> {
        Ok(self
            .read(sql!["SELECT scanned_at FROM oblivio_format"])
            .await?
            .iter()
            .flatten()
            .find_map(time_of))
    }

    pub async fn note_scan(&self, now: Timestamp) -> Result<()> {
        self.write(vec![sql!["UPDATE oblivio_format SET scanned_at = ", time(now)]]).await.map(drop)
    }
}

impl Transaction<'_> {
    /// Makes every other transaction that calls this wait until this one ends.
    pub async fn exclude_others(&mut self) -> Result<()> {
        self.run(vec![sql!["SELECT version FROM oblivio_format", self.state.store.lock()]])
            .await
            .map(drop)
    }

    /// How many erasures workers have begun without approval since then. Until the transaction
    /// ends, no other worker can count.
    pub async fn begun_since(&mut self, since: Timestamp) -> Result<u64> {
        self.exclude_others().await?;
        let rows = self
            .run(vec![sql!["SELECT count(*) FROM oblivio_cases WHERE counted_at > ", time(since)]])
            .await?;
        Ok(rows.iter().flatten().find_map(Value::as_int).unwrap_or_default() as u64)
    }
}
