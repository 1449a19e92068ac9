//! Looks for what is left of a subject.
//!
//! It does not ask the executor what it did. It goes through the catalogue: every column that
//! refers to an account or looks as if it did, then every column that can hold text.

pub(crate) mod overwritten;
mod references;
mod scan;

use std::collections::{BTreeMap, HashMap, HashSet};

use oblivio_core::schema::{ColumnId, TableId};
use oblivio_core::value::{Key, Value};
pub(crate) use scan::{scanned_columns, why_stale};
use serde::{Deserialize, Serialize};

use crate::erase::marked::{Batch, Marked};
use crate::erase::marks::{Fate, MarkId};
use crate::erase::survey::Survey;
use crate::erase::{Decision, fingerprint};
use crate::error::Result;
use crate::group::{Group, Owner};
use crate::host::Clock;
use crate::notes::Notes;

use crate::rewrite::Rewrite;
use crate::session::Session;

/// Where something of a subject was found. It never says what.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Place {
    /// The table, or a store or a provider, as in `stores.uploads`.
    pub table: String,
    /// The column, or the template.
    pub column: String,
    /// In how many rows or objects.
    pub rows: u64,
}

/// A part of the database that was not searched.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Omission {
    /// The table or column.
    pub place: String,
    /// Why not.
    pub reason: String,
}

impl Place {
    #[doc(hidden)]
    pub fn new(table: String, column: String, rows: u64) -> Self {
        Self { table, column, rows }
    }
}

impl Omission {
    #[doc(hidden)]
    pub fn new(place: String, reason: String) -> Self {
        Self { place, reason }
    }
}

/// What is left of one subject.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Verdict {
    /// What is still there, and that the policy does not say to keep.
    pub residue: Vec<Place>,
    /// Where an identifier touches other text through punctuation, and so may be someone else's.
    pub possible: Vec<Place>,
    /// What is in rows on a clock, and in the rows that will go with them.
    pub retained: Vec<Place>,
    /// Tables that could not be read. With any, nothing is proven.
    pub unseen: Vec<Omission>,
    /// What `[scan] skip` leaves out.
    pub skipped: Vec<Omission>,
    /// How much was searched.
    pub covered: Coverage,
}

/// How much of the database a scan searched, and for how many values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Coverage {
    /// Columns that were checked for pointing at the subject or at its rows.
    pub references: u64,
    /// The subject's identifiers, and its key if that is distinctive.
    pub values: u64,
    /// Its identifiers that were not searched for, since another account has them too.
    #[serde(default)]
    pub shared_values: u64,
    /// Tables whose text was searched for those values.
    pub tables: u64,
    /// Their columns that were.
    pub columns: u64,
    /// Columns of bytes, which are not searched.
    pub binary_columns: u64,
}

impl Verdict {
    /// Whether there is no residue and nothing was out of sight.
    pub fn is_clean(&self) -> bool {
        self.residue.is_empty() && self.unseen.is_empty()
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Class {
    Residue,
    Possible,
    Retained,
}

/// A cell, by its row's identity.
type Cell = (TableId, ColumnId, Key);

/// A plan, by which cells are judged as they would be afterwards.
struct Foresight<'a> {
    planned: &'a Marked,
    batches: Vec<Batch<'a>>,
    batch_of: HashMap<MarkId, usize>,
    tombstone: Rewrite<'a>,
}

struct Verifier<'a> {
    group: &'a Group<'a>,
    foresight: Option<Foresight<'a>>,
    /// The rows on a clock, with all that goes when it ends.
    retained: Marked,
    /// Cells that the policy says to keep pointing at a subject, as fingerprints.
    kept: HashSet<(Owner, ColumnId, u64)>,
    found: BTreeMap<(Owner, Class, TableId, ColumnId), HashSet<u64>>,
    unseen: Vec<Omission>,
    covered: Coverage,
    /// For each subject, how many values the scan looks for.
    sought: HashMap<Owner, u64>,
}

impl Group<'_> {
    /// Looks for what is left of each subject; with `decision`, for what would be left after it.
    /// `clocks` are those that run for the subjects. Changes nothing.
    pub async fn verify(
        &mut self,
        session: &mut Session<'_>,
        clocks: &[Clock],
        decision: Option<&Decision>,
    ) -> Result<Vec<Verdict>> {
        self.refresh(session).await?;
        if decision.is_some() {
            return self.search(session, clocks, decision).await;
        }
        self.find_holders(session).await?;
        loop {
            let (sought, verdicts) = (self.own_values(), self.search(session, clocks, None).await?);
            if verdicts.iter().all(|verdict| verdict.residue.is_empty()) {
                return Ok(verdicts);
            }
            // What was found may be that of someone who took a freed key or identifier during the search.
            self.refresh(session).await?;
            self.find_holders(session).await?;
            session.rest().await?;
            if self.own_values() >= sought {
                return Ok(verdicts);
            }
        }
    }

    /// How many keys and identifiers are the subjects' alone.
    fn own_values(&self) -> usize {
        let identifiers = self.owners().into_iter().flat_map(|owner| self.identifiers(owner));
        identifiers.filter(|(_, is_shared)| !is_shared).count()
            + self.values(self.plan.subject.target).len()
    }

    async fn search(
        &self,
        session: &mut Session<'_>,
        clocks: &[Clock],
        decision: Option<&Decision>,
    ) -> Result<Vec<Verdict>> {
        let plan = self.plan;
        let foresight = decision.map(|decision| {
            let batches = decision.planned.batches(plan);
            let rows = batches
                .iter()
                .enumerate()
                .flat_map(|(at, batch)| batch.rows.iter().map(move |row| (*row, at)));
            let tombstone = Rewrite::new(plan.table(plan.subject.table), &plan.subject.tombstone);
            Foresight { planned: &decision.planned, batch_of: rows.collect(), batches, tombstone }
        });
        let retained = self.retained(session, clocks).await?;
        let (kept, found, unseen, covered, sought) = Default::default();
        let mut verifier =
            Verifier { group: self, foresight, retained, kept, found, unseen, covered, sought };
        verifier.accounts(session).await?;
        verifier.references(session).await?;
        if decision.is_none() {
            verifier.refilled_cells(session).await?;
        }
        verifier.scan(session).await?;
        session.rest().await?;
        Ok((0..self.subjects.len() as Owner).map(|owner| verifier.verdict(owner)).collect())
    }

    async fn retained(&self, session: &mut Session<'_>, clocks: &[Clock]) -> Result<Marked> {
        let mut chosen = Notes::default();
        let mut survey = Survey::new(self, &mut chosen, None, true).only_marking(self.now);
        let running = Vec::from_iter(clocks.iter().filter(|clock| clock.until > self.now).cloned());
        survey.seed_clocks(session, &running).await?;
        survey.finish(session).await
    }
}

impl Verifier<'_> {
    /// A cell as it is, or as the plan would leave it.
    fn after(&self, (table, column, key): &Cell, value: Value) -> Result<Value> {
        let Some(foresight) = &self.foresight else { return Ok(value) };
        let Some(id) = foresight.planned.marks.find(*table, key) else { return Ok(value) };
        let value = match foresight.batch_of.get(&id) {
            Some(at) => foresight.batches[*at].rewrite.foresee(*column, value)?,
            None => value,
        };
        match foresight.planned.marks[id].fate {
            Fate::Deleted => Ok(Value::Null),
            Fate::Tombstone => foresight.tombstone.foresee(*column, value),
            _ => Ok(value),
        }
    }

    /// Whether an earlier scan found the subject in this column, or in one that may have been renamed to it.
    fn was_found(&self, owner: Owner, table: TableId, column: ColumnId) -> bool {
        let (schema, table) = (&self.group.plan.schema, self.group.plan.table(table));
        let is_gone = |place: &Place| {
            schema
                .table_named(&place.table)
                .and_then(|id| schema.column_named(id, &place.column))
                .is_none()
        };
        self.group.subject(owner).residue.iter().any(|place| {
            match (place.table == table.label, place.column == table.columns[column].name) {
                (true, true) => true,
                (false, false) => false,
                _ => is_gone(place),
            }
        })
    }

    fn keep(&mut self, owner: Owner, (table, column, key): &Cell) {
        self.kept.insert((owner, *column, fingerprint(*table, key.as_bytes())));
    }

    fn report(&mut self, owner: Owner, class: Class, (table, column, key): &Cell) {
        let row = fingerprint(*table, key.as_bytes());
        let marks = &self.retained.marks;
        let is_retained = marks.find(*table, key).is_some_and(|id| marks[id].is_erased());
        let class = if is_retained && class == Class::Residue { Class::Retained } else { class };
        if !self.kept.contains(&(owner, *column, row)) {
            self.found.entry((owner, class, *table, *column)).or_default().insert(row);
        }
    }

    fn verdict(&self, owner: Owner) -> Verdict {
        let plan = self.group.plan;
        let places = |class: Class| {
            let found =
                self.found.range((owner, class, 0, 0)..=(owner, class, usize::MAX, usize::MAX));
            let place =
                |((.., table, column), rows): (&(_, _, TableId, ColumnId), &HashSet<u64>)| {
                    let table = plan.table(*table);
                    Place {
                        table: table.label.clone(),
                        column: table.names(&[*column]),
                        rows: rows.len() as u64,
                    }
                };
            found.map(place).collect()
        };
        let skipped = plan
            .skips
            .iter()
            .map(|skip| Omission { place: skip.label.clone(), reason: skip.reason.clone() });
        let shared_values =
            self.group.identifiers(owner).filter(|(_, is_shared)| *is_shared).count() as u64;
        let covered = Coverage { shared_values, ..self.covered };
        Verdict {
            residue: places(Class::Residue),
            possible: places(Class::Possible),
            retained: places(Class::Retained),
            unseen: self.unseen.clone(),
            skipped: skipped.collect(),
            covered: match self.sought.get(&owner) {
                Some(&values) => Coverage { values, ..covered },
                None => Coverage { tables: 0, columns: 0, ..covered },
            },
        }
    }
}
