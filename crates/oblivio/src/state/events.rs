//! The events that have not been delivered yet.

use std::collections::HashMap;

use jiff::Timestamp;
use oblivio_core::value::{Key, Value};
use oblivio_db::{Sql, sql};

use super::lease::Lease;
use super::transaction::{Transaction, among, inserts};
use super::{State, text, time};
use crate::case::{AT_ONCE, Channel, Event, after, backoff};
use crate::error::Result;

const CONTEXT: &str = "event";
const DELIVERIES_AT_ONCE: usize = 32;

/// An event on its way through one channel.
pub(crate) struct Delivery {
    number: Value,
    failures: u32,
    pub event: Event,
    pub has_arrived: bool,
}

impl Transaction<'_> {
    pub async fn enqueue(&mut self, events: Vec<(Key, Event)>) -> Result<()> {
        let mut rows = Vec::new();
        for channel in &self.state.settings.channels {
            for (key, event) in &events {
                let sealed = self.state.data_key.seal(CONTEXT, event)?;
                rows.push(vec![
                    text(channel.name()),
                    self.state.digest(key),
                    Value::Int(0),
                    time(AT_ONCE),
                    sealed,
                ]);
            }
        }
        self.run(inserts(
            "oblivio_events (channel, key_digest, failures, wake_at, sealed)",
            rows,
            "",
        ))
        .await
        .map(drop)
    }
}

/// Holds for an event that is due, and that no earlier one about the same account stands before.
pub(super) fn is_next(channel: Channel, now: Timestamp) -> Sql {
    sql![
        "channel = ",
        text(channel.name()),
        " AND holder IS NULL AND wake_at <= ",
        time(now),
        " AND NOT EXISTS (SELECT 1 FROM oblivio_events earlier WHERE earlier.key_digest = \
         oblivio_events.key_digest AND earlier.channel = oblivio_events.channel AND \
         earlier.number < oblivio_events.number)"
    ]
}

impl State {
    /// Takes the next events for `lease` to deliver; with `keys`, only those about these accounts.
    pub async fn claim_events(
        &self,
        lease: &Lease,
        channel: Channel,
        now: Timestamp,
        keys: Option<&[Key]>,
    ) -> Result<Vec<Delivery>> {
        let only =
            keys.map(|keys| sql![" AND key_digest IN (", Sql::list(self.digests(keys)), ")"]);
        let query = sql![
            "SELECT number, failures, sealed FROM oblivio_events WHERE ",
            is_next(channel, now),
            only.unwrap_or_default(),
            format!(" ORDER BY failures, number LIMIT {DELIVERIES_AT_ONCE}")
        ];
        let rows = self.claim(lease, query, "oblivio_events", "number").await?;
        let delivery = |row: Vec<Value>| {
            let (failures, event) = (
                row[1].as_int().unwrap_or_default() as u32,
                self.data_key.unseal(CONTEXT, &row[2])?,
            );
            Ok(Delivery { number: row[0].clone(), failures, event, has_arrived: false })
        };
        rows.into_iter().map(delivery).collect()
    }

    /// Forgets the deliveries that arrived, and sets the time at which the others are tried again.
    pub async fn settle_deliveries(&self, deliveries: &[Delivery], now: Timestamp) -> Result<()> {
        let (arrived, failed): (Vec<_>, Vec<_>) = deliveries.iter().partition(|it| it.has_arrived);
        let arrived = Vec::from_iter(arrived.iter().map(|it| it.number.clone()));
        let mut statements = among("DELETE FROM oblivio_events WHERE number", &arrived, "");
        statements.extend(failed.iter().map(|delivery| {
            sql![
                "UPDATE oblivio_events SET holder = NULL, failures = failures + 1, wake_at = ",
                time(after(now, backoff(delivery.failures))),
                " WHERE number = ",
                delivery.number.clone()
            ]
        }));
        self.write(statements).await.map(drop)
    }

    /// For each account, how many deliveries are outstanding.
    pub async fn undelivered(&self, keys: &[Key]) -> Result<Vec<u64>> {
        let (digests, head) = (
            self.digests(keys),
            "SELECT key_digest, count(*) FROM oblivio_events WHERE key_digest",
        );
        let rows = self.read_among(head, &digests, "GROUP BY key_digest").await?;
        let counts: HashMap<_, _> = rows
            .iter()
            .map(|row| (Key::of(&row[..1]), row[1].as_int().unwrap_or_default() as u64))
            .collect();
        Ok(digests
            .iter()
            .map(|digest| counts.get(&Key::of([digest])).copied().unwrap_or(0))
            .collect())
    }

    pub async fn undelivered_in_all(&self) -> Result<u64> {
        let rows = self.read(sql!["SELECT count(*) FROM oblivio_events"]).await?;
        Ok(rows.iter().flatten().find_map(Value::as_int).unwrap_or_default() as u64)
    }
}
