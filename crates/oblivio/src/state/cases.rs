//! Cases, their notes, and their entries in the ledger.

use std::collections::{BTreeSet, HashMap, HashSet};

use jiff::Timestamp;
use oblivio_core::plan::Plan;
use oblivio_core::value::{Key, Value};
use oblivio_sql::accounts::{Account, Identifier, canonical_key};
use oblivio_sql::{Clock, Note, Sql, sql};
use serde::{Deserialize, Serialize};

use super::{ROWS_AT_ONCE, State, broken, inserts, text};
use crate::admit::Admitted;
use crate::error::Result;
use crate::report::CaseState;

pub(crate) struct Case {
    pub id: String,
    pub state: CaseState,
    pub fingerprint: Fingerprint,
    pub identifiers: Vec<Identifier>,
    pub notes: Vec<Note>,
}

/// What tells an account from another with the same key, without saying who it is.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Fingerprint {
    /// False if the case found only traces of the account.
    pub had_row: bool,
    pub created: Option<String>,
    pub identifiers: BTreeSet<String>,
}

impl Fingerprint {
    pub fn of<'a>(
        state: &State,
        row: Option<&Account>,
        identifiers: impl IntoIterator<Item = &'a Identifier>,
    ) -> Self {
        let digest =
            |purpose, text: &str| hex::encode(state.vault.digest(purpose, text.as_bytes()));
        let created = row.map(|row| &row.created).filter(|created| !created.is_null());
        Self {
            had_row: row.is_some(),
            created: created.map(|created| digest("created", &created.to_text())),
            identifiers: identifiers.into_iter().map(|i| digest("identifier", &i.value)).collect(),
        }
    }
}

impl State {
    fn key_digests(&self, plan: &Plan, keys: &[Value]) -> Vec<Value> {
        let digest = |key| {
            Value::Blob(self.vault.digest("key", canonical_key(plan, key).as_bytes()).to_vec())
        };
        keys.iter().map(digest).collect()
    }

    /// For each key, its cases, the latest last.
    pub async fn cases_of(&self, plan: &Plan, keys: &[Value]) -> Result<Vec<Vec<Case>>> {
        let digests = self.key_digests(plan, keys);
        let cases = self.read_among(&digests, |digests| {
            sql![
                "SELECT c.key_digest, c.id, c.state, l.fingerprint, c.sealed_identifiers \
                 FROM cases c JOIN ledger l ON l.case_id = c.id WHERE c.key_digest IN (",
                digests,
                ") ORDER BY c.generation"
            ]
        });
        let cases = cases.await?;
        let ids: Vec<_> = cases.iter().map(|row| row[1].clone()).collect();
        let mut notes: HashMap<String, Vec<Note>> = HashMap::new();
        for row in self
            .read_among(&ids, |ids| {
                sql!["SELECT case_id, sealed FROM notes WHERE case_id IN (", ids, ") ORDER BY id"]
            })
            .await?
        {
            let id = row[0].to_text();
            notes.entry(id.clone()).or_default().push(self.vault.unseal(&id, &row[1])?);
        }
        let mut by_key: HashMap<Key, Vec<Case>> = HashMap::new();
        for row in cases {
            let id = row[1].to_text();
            let state =
                CaseState::ALL.into_iter().find(|state| row[2].as_str() == Some(state.name()));
            by_key.entry(Key::of(&row[..1])).or_default().push(Case {
                state: state.ok_or_else(|| broken("a case has an unknown state"))?,
                fingerprint: serde_json::from_str(&row[3].to_text()).map_err(broken)?,
                identifiers: self.vault.unseal(&id, &row[4])?,
                notes: notes.remove(&id).unwrap_or_default(),
                id,
            });
        }
        Ok(digests
            .iter()
            .map(|digest| by_key.remove(&Key::of([digest])).unwrap_or_default())
            .collect())
    }

    /// For each key, whether the ledger has it.
    pub async fn in_ledger(&self, plan: &Plan, keys: &[Value]) -> Result<Vec<bool>> {
        let digests = self.key_digests(plan, keys);
        let found = self.read_among(&digests, |digests| {
            sql!["SELECT key_digest FROM ledger WHERE key_digest IN (", digests, ")"]
        });
        let found: HashSet<_> = found.await?.iter().map(Key::of).collect();
        Ok(digests.iter().map(|digest| found.contains(&Key::of([digest]))).collect())
    }

    /// Commits each subject's case, with its identifiers and its entry in the ledger, before any
    /// row goes. Returns the cases' ids.
    pub async fn begin_erasing(
        &self,
        plan: &Plan,
        members: &[&Admitted],
        now: Timestamp,
    ) -> Result<Vec<String>> {
        let keys: Vec<_> = members.iter().map(|member| member.subject.key.clone()).collect();
        let (mut ids, mut cases, mut entries) = (Vec::new(), Vec::new(), Vec::new());
        for (Admitted { subject, case, generation, .. }, digest) in
            members.iter().zip(self.key_digests(plan, &keys))
        {
            let id = case
                .as_ref()
                .map_or_else(|| uuid::Uuid::new_v4().to_string(), |case| case.id.clone());
            let mut fingerprint = Fingerprint::of(self, subject.row.as_ref(), &subject.identifiers);
            if let Some(earlier) = case.as_ref().map(|case| case.fingerprint.clone()) {
                fingerprint.identifiers.extend(earlier.identifiers);
                fingerprint.created = earlier.created.or(fingerprint.created);
                fingerprint.had_row |= earlier.had_row;
            }
            cases.push(vec![
                text(&id),
                digest.clone(),
                Value::Int(*generation as i64),
                text(CaseState::Erasing.name()),
                Value::Int(now.as_microsecond()),
                self.vault.seal(&id, &subject.identifiers)?,
            ]);
            let fingerprint = serde_json::to_string(&fingerprint).map_err(broken)?;
            entries.push(vec![
                text(&id),
                digest,
                self.vault.seal(&id, &Key::of([&subject.key]))?,
                text(&fingerprint),
            ]);
            ids.push(id);
        }
        let mut statements = inserts(
            "INSERT INTO cases (id, key_digest, generation, state, opened_at, sealed_identifiers)",
            cases,
            "ON CONFLICT (id) DO UPDATE SET state = excluded.state, sealed_identifiers = excluded.sealed_identifiers",
        );
        statements.extend(inserts(
            "INSERT INTO ledger (case_id, key_digest, sealed_key, fingerprint)",
            entries,
            "ON CONFLICT (case_id) DO UPDATE SET fingerprint = excluded.fingerprint",
        ));
        self.write(statements).await.map(|_| ids)
    }

    /// Saves what a transaction is about to commit.
    pub async fn save(&self, notes: Vec<(&str, Note)>, clocks: Vec<(&str, Clock)>) -> Result<()> {
        let row = |(case, note): &(&str, Note)| {
            Ok(vec![text(case), Value::Int(note.lasting.into()), self.vault.seal(case, note)?])
        };
        let notes = notes.iter().map(row).collect::<Result<_>>()?;
        let mut statements = inserts("INSERT INTO notes (case_id, lasting, sealed)", notes, "");
        statements.extend(self.start_clocks(&clocks)?);
        self.write(statements).await.map(drop)
    }

    /// Ends a pass over these cases.
    pub async fn settle(&self, cases: &[String], now: Timestamp) -> Result<()> {
        self.for_cases(cases, |ids| {
            let (state, now) = (text(CaseState::Settling.name()), Value::Int(now.as_microsecond()));
            vec![
                sql![
                    "UPDATE cases SET state = ",
                    state,
                    ", erased_at = coalesce(erased_at, ",
                    now,
                    ") WHERE id IN (",
                    ids.clone(),
                    ")"
                ],
                sql!["DELETE FROM notes WHERE lasting = 0 AND case_id IN (", ids, ")"],
            ]
        })
        .await
    }

    /// Forgets new cases that were refused after all, before anything changed.
    pub async fn withdraw(&self, cases: &[String]) -> Result<()> {
        let places = [
            "cases WHERE id",
            "ledger WHERE case_id",
            "notes WHERE case_id",
            "clocks WHERE case_id",
        ];
        self.for_cases(cases, |ids| {
            places.map(|place| sql!["DELETE FROM ", place, " IN (", ids.clone(), ")"]).into()
        })
        .await
    }

    async fn for_cases(
        &self,
        cases: &[String],
        statements: impl Fn(Sql) -> Vec<Sql>,
    ) -> Result<()> {
        let lists = cases.chunks(ROWS_AT_ONCE).map(|ids| Sql::list(ids.iter().map(|id| text(id))));
        let statements = lists.flat_map(statements).collect();
        self.write(statements).await.map(drop)
    }
}
