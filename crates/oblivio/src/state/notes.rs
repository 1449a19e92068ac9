//! What a transaction in the application's database leaves for later: notes, and deleted keys.

use std::collections::HashMap;

use oblivio_core::value::{Key, Value};
use oblivio_db::sql;
use oblivio_engine::{Note, Record};

use super::cases::texts;
use super::transaction::{Transaction, among, inserts};
use super::{State, text};
use crate::error::Result;

/// In `is_lasting`, for a note that outlasts its case.
pub(super) const PERMANENT: i64 = 2;

impl State {
    /// The notes of these cases, by case.
    pub async fn notes_of(&self, cases: &[String]) -> Result<HashMap<String, Vec<Note>>> {
        let head = "SELECT case_id, sealed FROM oblivio_notes WHERE case_id";
        let mut notes: HashMap<String, Vec<Note>> = HashMap::new();
        for row in self.read_among(head, &texts(cases), "ORDER BY number").await? {
            let case = row[0].to_text();
            let note = self.data_key.unseal(&case, &row[1])?;
            notes.entry(case).or_default().push(note);
        }
        Ok(notes)
    }

    /// Drops what was kept under these names, which stand for work that no open case covers.
    pub async fn drop_notes(&self, names: &[String]) -> Result<()> {
        let tables = ["notes", "records"].map(|table| {
            among(sql!["DELETE FROM oblivio_", table, " WHERE case_id"], &texts(names), "")
        });
        self.write(tables.concat()).await.map(drop)
    }

    /// The name under which a revocation without a case keeps its notes.
    pub fn revocation_of(&self, key: &Key) -> String {
        format!("revocation {}", self.digest(key).to_text())
    }

    /// A case's records after the one with this number, each with its own.
    pub async fn records_of(
        &self,
        case: &str,
        after: i64,
        limit: usize,
    ) -> Result<Vec<(i64, Record)>> {
        let query = sql![
            "SELECT number, sealed FROM oblivio_records WHERE case_id = ",
            text(case),
            " AND number > ",
            Value::Int(after),
            format!(" ORDER BY number LIMIT {limit}")
        ];
        let record = |row: Vec<Value>| {
            Ok((row[0].as_int().unwrap_or_default(), self.data_key.unseal(case, &row[1])?))
        };
        self.read(query).await?.into_iter().map(record).collect()
    }
}

impl Transaction<'_> {
    pub async fn add_notes(&mut self, notes: &[(String, Note)]) -> Result<()> {
        let row = |(case, note): &(String, Note)| {
            Ok(vec![
                text(case),
                Value::Int(if note.permanent { PERMANENT } else { note.lasting.into() }),
                self.state.data_key.seal(case, note)?,
            ])
        };
        let rows = notes.iter().map(row).collect::<Result<_>>()?;
        self.run(inserts("oblivio_notes (case_id, is_lasting, sealed)", rows, "")).await.map(drop)
    }

    pub async fn add_records(&mut self, records: &[(String, Record)]) -> Result<()> {
        let row = |(case, record): &(String, Record)| {
            Ok(vec![text(case), self.state.data_key.seal(case, record)?])
        };
        let rows = records.iter().map(row).collect::<Result<_>>()?;
        self.run(inserts("oblivio_records (case_id, sealed)", rows, "")).await.map(drop)
    }
}
