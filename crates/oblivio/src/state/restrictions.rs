//! Reads and writes suspensions, revocations and legal holds.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use jiff::Timestamp;
use oblivio_core::value::{Key, Value};
use oblivio_db::sql;
use oblivio_engine::HeldAccount;

use super::transaction::{Rows, Transaction, inserts};
use super::{State, time, time_of};
use crate::case::{AccountId, Case, Hold, Restrictions, Suspension};
use crate::error::Result;

fn by_digest(rows: Rows) -> HashMap<Key, Value> {
    rows.into_iter().map(|mut row| (Key::of(&row[..1]), row.swap_remove(1))).collect()
}

impl State {
    pub async fn restrictions(&self, keys: &[Key]) -> Result<Vec<Restrictions>> {
        let (digests, mut found) = (self.digests(keys), Vec::new());
        for what in [
            "sealed FROM oblivio_suspensions",
            "revoked_at FROM oblivio_revocations",
            "sealed FROM oblivio_holds",
        ] {
            found.push(by_digest(
                self.read_among(
                    sql!["SELECT key_digest, ", what, " WHERE key_digest"],
                    &digests,
                    "",
                )
                .await?,
            ));
        }
        let restrictions = |digest: &Value| {
            let [suspension, revoked_at, hold] =
                [0, 1, 2].map(|at| found[at].get(&Key::of([digest])));
            let context = digest.to_text();
            let open = |sealed: &Value| -> Result<Suspension> {
                Ok(Suspension {
                    stored: Some(sealed.clone()),
                    ..self.data_key.unseal(&context, sealed)?
                })
            };
            let hold = hold
                .map(|sealed| self.data_key.unseal::<(AccountId, Hold)>(&context, sealed))
                .transpose()?;
            Ok(Restrictions {
                suspension: suspension.map(open).transpose()?,
                revoked_at: revoked_at.and_then(time_of),
                hold: hold.map(|(_, hold)| hold),
            })
        };
        digests.iter().map(restrictions).collect()
    }

    pub async fn holds(&self) -> Result<Vec<(AccountId, Hold)>> {
        let rows = self.read(sql!["SELECT key_digest, sealed FROM oblivio_holds"]).await?;
        rows.iter().map(|row| self.data_key.unseal(&row[0].to_text(), &row[1])).collect()
    }

    /// The accounts under a hold, with all that their cases know of their rows.
    pub async fn held_accounts(&self) -> Result<Vec<HeldAccount>> {
        let keys = Vec::from_iter(self.holds().await?.into_iter().map(|(key, _)| key));
        let cases =
            self.cases_of(&Vec::from_iter(keys.iter().map(|key| key.canonical.clone()))).await?;
        let ids = Vec::from_iter(cases.iter().flatten().map(|case| case.id.clone()));
        let (mut notes, mut clocks) =
            (self.notes_of(&ids).await?, self.retained_rows_of(&ids).await?);
        let held = |(key, cases): (AccountId, Vec<Case>)| HeldAccount {
            key: key.value,
            canonical: key.canonical,
            notes: cases.iter().filter_map(|case| notes.remove(&case.id)).flatten().collect(),
            clocks: cases.iter().filter_map(|case| clocks.remove(&case.id)).flatten().collect(),
            identifiers: cases.into_iter().flat_map(|case| case.identifiers).collect(),
        };
        Ok(keys.into_iter().zip(cases).map(held).collect())
    }

    /// The ids of the accounts that an operator has suspended.
    pub async fn suspended_by_operators(&self) -> Result<Vec<Value>> {
        let rows = self.read(sql!["SELECT key_digest, sealed FROM oblivio_suspensions"]).await?;
        let all = rows
            .iter()
            .map(|row| self.data_key.unseal(&row[0].to_text(), &row[1]))
            .collect::<Result<Vec<Suspension>>>()?;
        Ok(all.into_iter().filter(|it| it.by_operator).filter_map(|it| it.key).collect())
    }

    /// Whether anyone but these accounts is under a hold.
    pub async fn has_hold_beyond(&self, known: &[HeldAccount]) -> Result<bool> {
        let held = self.read(sql!["SELECT key_digest FROM oblivio_holds"]).await?;
        let known =
            BTreeSet::from_iter(known.iter().map(|key| Key::of([&self.digest(&key.canonical)])));
        Ok(held.iter().any(|digest| !known.contains(&Key::of(digest))))
    }

    pub async fn save_suspensions(&self, suspensions: &[(&Key, Suspension)]) -> Result<()> {
        let row = |(key, suspension): &(&Key, Suspension)| {
            let digest = self.digest(key);
            Ok(vec![digest.clone(), self.data_key.seal(&digest.to_text(), suspension)?])
        };
        let rows = suspensions.iter().map(row).collect::<Result<_>>()?;
        self.write(inserts("oblivio_suspensions", rows, REPLACE)).await.map(drop)
    }
}

const REPLACE: &str = "ON CONFLICT (key_digest) DO UPDATE SET sealed = excluded.sealed";

impl Transaction<'_> {
    /// Leaves it if the account has been suspended anew since it was read.
    pub async fn drop_suspension(&mut self, key: &Key, suspension: &Suspension) -> Result<()> {
        let (digest, stored) =
            (self.state.digest(key), suspension.stored.clone().unwrap_or(Value::Null));
        self.run(vec![sql![
            "DELETE FROM oblivio_suspensions WHERE key_digest = ",
            digest,
            " AND sealed = ",
            stored
        ]])
        .await
        .map(drop)
    }

    /// The time never moves back, so a token that was revoked stays so.
    pub async fn note_revocations(&mut self, keys: &[&Key], now: Timestamp) -> Result<()> {
        let rows: BTreeMap<_, _> =
            keys.iter().map(|key| (*key, vec![self.state.digest(key), time(now)])).collect();
        let tail = "ON CONFLICT (key_digest) DO UPDATE SET revoked_at = excluded.revoked_at \
                    WHERE excluded.revoked_at > oblivio_revocations.revoked_at";
        self.run(inserts("oblivio_revocations", rows.into_values().collect(), tail)).await.map(drop)
    }

    /// The hold on an account. Until the transaction ends, no other can read one in this way.
    pub async fn lock_hold(&mut self, key: &AccountId) -> Result<Option<Hold>> {
        // A hold that is not there yet has no row to lock.
        self.exclude_others().await?;
        let digest = self.state.digest(&key.canonical);
        let query = sql!["SELECT sealed FROM oblivio_holds WHERE key_digest = ", digest.clone()];
        let Some(row) = self.run(vec![query]).await?.pop() else { return Ok(None) };
        let (_, hold): (AccountId, Hold) =
            self.state.data_key.unseal(&digest.to_text(), &row[0])?;
        Ok(Some(hold))
    }

    pub async fn set_hold(&mut self, key: &AccountId, hold: Option<&Hold>) -> Result<()> {
        let digest = self.state.digest(&key.canonical);
        let statements = match hold {
            Some(hold) => {
                let sealed = self.state.data_key.seal(&digest.to_text(), &(key, hold))?;
                inserts("oblivio_holds", vec![vec![digest, sealed]], REPLACE)
            }
            None => vec![sql!["DELETE FROM oblivio_holds WHERE key_digest = ", digest]],
        };
        self.run(statements).await.map(drop)
    }
}
