//! The events that have not been delivered yet.

use std::collections::HashMap;

use jiff::Timestamp;
use oblivio_core::value::{Key, Value};
use oblivio_sql::{Sql, sql};

use super::transaction::{among, inserts};
use super::{Lease, State, Transaction, text, time};
use crate::case::{AT_ONCE, after, backoff};
use crate::error::Result;
use crate::events::{Channel, Event};

const CONTEXT: &str = "event";
const PARCELS_AT_ONCE: usize = 32;

/// An event on its way through one channel.
pub(crate) struct Parcel {
    number: Value,
    failures: u32,
    pub event: Event,
}

impl Transaction<'_> {
    pub async fn enqueue(&mut self, events: Vec<(Key, Event)>) -> Result<()> {
        let mut rows = Vec::new();
        for channel in self.state.oblivio.channels() {
            for (key, event) in &events {
                let sealed = self.state.vault.seal(CONTEXT, event)?;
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
        " AND NOT EXISTS (SELECT 1 FROM oblivio_events earlier WHERE earlier.key_digest = oblivio_events.key_digest \
          AND earlier.channel = oblivio_events.channel AND earlier.number < oblivio_events.number)"
    ]
}

impl State {
    /// Takes the next events for `lease` to deliver; with `keys`, only those about these accounts.
    pub async fn claim_events(
        &self,
        lease: &Lease,
        (channel, now): (Channel, Timestamp),
        keys: Option<&[Key]>,
    ) -> Result<Vec<Parcel>> {
        let only =
            keys.map(|keys| sql![" AND key_digest IN (", Sql::list(self.digests(keys)), ")"]);
        let query = sql![
            "SELECT number, failures, sealed FROM oblivio_events WHERE ",
            is_next(channel, now),
            only.unwrap_or_default(),
            format!(" ORDER BY failures, number LIMIT {PARCELS_AT_ONCE}")
        ];
        let rows = self.claim(lease, query, ("oblivio_events", "number")).await?;
        let parcel = |row: Vec<Value>| {
            let (failures, event) =
                (row[1].as_int().unwrap_or_default() as u32, self.vault.unseal(CONTEXT, &row[2])?);
            Ok(Parcel { number: row[0].clone(), failures, event })
        };
        rows.into_iter().map(parcel).collect()
    }

    /// Forgets the parcels that arrived, and sets the time at which the others are tried again.
    pub async fn settle_parcels(&self, parcels: &[(Parcel, bool)], now: Timestamp) -> Result<()> {
        let arrived = parcels.iter().filter(|(_, arrived)| *arrived);
        let arrived: Vec<_> = arrived.map(|(parcel, _)| parcel.number.clone()).collect();
        let mut statements = among("DELETE FROM oblivio_events WHERE number", &arrived, "");
        statements.extend(parcels.iter().filter(|(_, arrived)| !arrived).map(|(parcel, _)| {
            sql![
                "UPDATE oblivio_events SET holder = NULL, failures = failures + 1, wake_at = ",
                time(after(now, backoff(parcel.failures))),
                " WHERE number = ",
                parcel.number.clone()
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
