//! Looks for what is left of a subject.
//!
//! It does not ask the executor what it did. It goes through the catalogue: every column that
//! refers to an account or looks as if it did, then every column that can hold text.

mod begun;
mod kept;
mod overwritten;
mod references;
mod scan;
mod undecided;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use futures_util::future::BoxFuture;
use oblivio_core::naming::Detail;
use oblivio_core::policy::Action;
use oblivio_core::schema::{ColumnId, TableId};
use oblivio_core::value::{Key, Value};
use oblivio_db::{Result, Sessions};
use oblivio_draft::{Leftover, Shape};

pub use self::kept::{count_pointing, count_retained, kept_rows};
pub(crate) use self::scan::{scanned_columns, why_stale};
use crate::accounts::guest_of;
use crate::count::fingerprint;
use crate::decide::Decision;
use crate::group::{Group, GroupMember};
use crate::rewrite::Rewrite;
use crate::stored::{Coverage, Notes, Omission, Place, RetainedRow, SubjectIndex, Verdict};
use crate::traverse::{Batch, MarkId, Mode, Outcome, RowPlan, Traversal};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Class {
    Residue,
    Possible,
    Retained,
    Kept,
}

/// A cell, by its row's identity.
#[derive(Clone)]
struct Cell {
    table: TableId,
    column: ColumnId,
    row: Key,
}

/// What was found in one column.
#[derive(Default)]
struct Finds {
    /// Fingerprints of the rows.
    rows: HashSet<u64>,
    kinds: BTreeSet<String>,
    fixes: BTreeSet<String>,
    /// What was found, and how it stood in its cell.
    shapes: BTreeSet<(Option<Detail>, Shape)>,
}

/// The kind of value that a reference is.
const ACCOUNT_ID: &str = "account id";

const OF_AN_ACCOUNT: &str = "a guest's case leaves the rows of live accounts alone: change the row in the application, or accept it";

/// A plan, by which cells are judged as they would be afterwards.
struct Prediction<'a> {
    planned: &'a RowPlan,
    batches: Vec<Batch<'a>>,
    batch_of: HashMap<MarkId, usize>,
    tombstone: Rewrite<'a>,
}

struct Verifier<'a> {
    group: &'a Group<'a>,
    prediction: Option<Prediction<'a>>,
    /// The retained rows, with all that goes when it ends.
    retained: RowPlan,
    /// Cells that the policy says to keep pointing at a subject, as fingerprints.
    kept: HashSet<(SubjectIndex, ColumnId, u64)>,
    /// The rows that rules keep as tombstones, until what points at them has been checked.
    tombstones: BTreeMap<TableId, HashMap<Key, SubjectIndex>>,
    found: BTreeMap<(SubjectIndex, Class, TableId, ColumnId), Finds>,
    /// Each place that could not be read, with why, and for whom if not for everyone.
    unseen: BTreeSet<(String, &'static str, Option<SubjectIndex>)>,
    covered: Coverage,
    /// For each subject that has any, what the scan looks for.
    searched: HashMap<SubjectIndex, scan::Searched>,
}

impl Group<'_> {
    /// Looks for what is left of each subject; with `decision`, for what would be left after it.
    /// `clocks` are those that run for the subjects. Changes nothing.
    pub fn verify<'f>(
        &'f mut self,
        session: &'f mut Sessions<'_>,
        clocks: &'f [RetainedRow],
        decision: Option<&'f Decision>,
    ) -> BoxFuture<'f, Result<Vec<Verdict>>> {
        Box::pin(async move {
            self.refresh(session).await?;
            for GroupMember { subject, .. } in &mut self.members {
                // Whatever has a closed guest's identifier now may have been written since, and is no residue.
                if subject.has_closed_before && guest_of(&subject.key).is_some() {
                    (subject.identifiers, subject.traces) = Default::default();
                }
            }
            if decision.is_some() {
                return self.search(session, clocks, decision).await;
            }
            self.find_holders(session).await?;
            loop {
                let (searched, verdicts) =
                    (self.own_values(), self.search(session, clocks, None).await?);
                if verdicts.iter().all(|verdict| verdict.residue.is_empty()) {
                    return Ok(verdicts);
                }
                // What was found may be that of someone who took a freed key or identifier during
                // the search.
                self.refresh(session).await?;
                self.find_holders(session).await?;
                session.end_read().await?;
                if self.own_values() >= searched {
                    return Ok(verdicts);
                }
            }
        })
    }

    /// How many keys and identifiers are the subjects' alone.
    fn own_values(&self) -> usize {
        let identifiers = self.leaving().into_iter().flat_map(|owner| self.identifiers(owner));
        identifiers.filter(|(_, is_shared)| !is_shared).count()
            + self.values(self.plan.subject.target).len()
    }

    /// What a decision would leave, for the drafter to learn from.
    pub(crate) async fn leftovers(
        &self,
        session: &mut Sessions<'_>,
        clocks: &[RetainedRow],
        decision: &Decision,
    ) -> Result<Vec<Leftover>> {
        let mut leftovers = Vec::new();
        for ((_, class, table, column), finds) in
            self.look(session, clocks, Some(decision)).await?.found
        {
            let mut shapes = finds.shapes;
            shapes.extend(shapes.is_empty().then_some((None, Shape::Whole)));
            let shapes = shapes.into_iter().filter(|_| class == Class::Residue);
            leftovers.extend(shapes.map(|(detail, shape)| Leftover {
                table,
                column,
                detail,
                shape,
            }));
        }
        Ok(leftovers)
    }

    async fn search(
        &self,
        session: &mut Sessions<'_>,
        clocks: &[RetainedRow],
        decision: Option<&Decision>,
    ) -> Result<Vec<Verdict>> {
        let verifier = self.look(session, clocks, decision).await?;
        Ok((0..self.members.len() as SubjectIndex).map(|owner| verifier.verdict(owner)).collect())
    }

    async fn look<'v>(
        &'v self,
        session: &mut Sessions<'_>,
        clocks: &[RetainedRow],
        decision: Option<&'v Decision>,
    ) -> Result<Verifier<'v>> {
        let plan = self.plan;
        let prediction = decision.map(|decision| {
            let batches = decision.planned.batches(plan);
            let rows = batches
                .iter()
                .enumerate()
                .flat_map(|(at, batch)| batch.rows.iter().map(move |row| (*row, at)));
            let tombstone = Rewrite::new(plan.table(plan.subject.table), &plan.subject.tombstone);
            Prediction { planned: &decision.planned, batch_of: rows.collect(), batches, tombstone }
        });
        let retained = self.retained(session, clocks).await?;
        let (kept, tombstones, found, unseen, covered, searched) = Default::default();
        let mut verifier = Verifier {
            group: self,
            prediction,
            retained,
            kept,
            tombstones,
            found,
            unseen,
            covered,
            searched,
        };
        verifier.accounts(session).await?;
        verifier.references(session).await?;
        if decision.is_none() {
            verifier.refilled_cells(session).await?;
            verifier.spared_rows(session).await?;
        }
        verifier.undecided_cells(session).await?;
        verifier.scan(session).await?;
        session.end_read().await.map(|()| verifier)
    }

    async fn retained(
        &self,
        session: &mut Sessions<'_>,
        clocks: &[RetainedRow],
    ) -> Result<RowPlan> {
        let mut chosen = Notes::default();
        let mut traversal =
            Traversal::new(self, &mut chosen, Mode::MarkOnly { at: self.now, towards: None });
        let running = Vec::from_iter(clocks.iter().filter(|clock| clock.until > self.now).cloned());
        traversal.start_from_retained(session, &running).await?;
        traversal.finish(session).await
    }
}

impl Verifier<'_> {
    /// A cell as it is, or as the plan would leave it.
    fn after(&self, cell: &Cell, value: Value) -> Result<Value> {
        let Cell { table, column, row: key } = cell;
        let Some(prediction) = &self.prediction else { return Ok(value) };
        let Some(id) = prediction.planned.marks.find(*table, key) else { return Ok(value) };
        let value = match prediction.batch_of.get(&id) {
            Some(at) => prediction.batches[*at].rewrite.predict(*column, value)?,
            None => value,
        };
        match prediction.planned.marks[id].outcome {
            Outcome::Deleted => Ok(Value::Null),
            Outcome::Tombstone => prediction.tombstone.predict(*column, value),
            _ => Ok(value),
        }
    }

    /// Whether an earlier scan found the subject in this column, or in one that may have been
    /// renamed to it.
    fn was_found(&self, owner: SubjectIndex, table: TableId, column: ColumnId) -> bool {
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

    fn keep(&mut self, owner: SubjectIndex, cell: &Cell) {
        let Cell { table, column, row: key } = cell;
        self.kept.insert((owner, *column, fingerprint(*table, key.as_bytes())));
    }

    /// Reports a cell as residue, unless it is retained or the policy says to keep it.
    fn report(&mut self, owner: SubjectIndex, cell: &Cell, kind: &str, fix: Option<&String>) {
        if let Some((class, row)) = self.classify(owner, Class::Residue, cell) {
            let finds = self.found.entry((owner, class, cell.table, cell.column)).or_default();
            finds.rows.insert(row);
            finds.kinds.insert(kind.to_owned());
            finds.fixes.extend(fix.cloned());
        }
    }

    /// What a find in a cell counts as, and its row's fingerprint. `None` if it is to stay.
    fn classify(&self, owner: SubjectIndex, class: Class, cell: &Cell) -> Option<(Class, u64)> {
        let Cell { table, row: key, .. } = cell;
        let row = fingerprint(*table, key.as_bytes());
        let marks = &self.retained.marks;
        let is_retained = marks.find(*table, key).is_some_and(|id| marks[id].is_erased());
        let class = if is_retained && class == Class::Residue { Class::Retained } else { class };
        (class == Class::Kept || !self.has_keep_rule(owner, cell)).then_some((class, row))
    }

    /// Whether a `keep` rule has matched this cell.
    fn has_keep_rule(&self, owner: SubjectIndex, cell: &Cell) -> bool {
        self.kept.contains(&(owner, cell.column, fingerprint(cell.table, cell.row.as_bytes())))
    }

    fn reason_of_keep_rule(&self, table: TableId, column: ColumnId) -> Option<&String> {
        let references = self.group.plan.references.iter();
        let own = references.filter(|it| it.table == table && it.columns == [column]);
        own.flat_map(|it| &it.rules)
            .filter(|it| it.action == Action::Keep)
            .find_map(|it| it.reason.as_ref())
    }

    /// Why the policy lets a column keep the person's details, if it does.
    fn why_kept(&self, table: TableId, column: ColumnId) -> Option<&String> {
        let mut kept = self.group.plan.kept.iter();
        kept.find(|it| (it.table, it.column) == (table, column)).map(|it| &it.reason)
    }

    fn verdict(&self, owner: SubjectIndex) -> Verdict {
        let plan = self.group.plan;
        let is_left_to_accounts = |table, column| {
            let mut ruled = plan.references.iter().filter(|it| it.inside.is_whole());
            table == plan.subject.table
                || ruled.any(|it| {
                    it.table == table
                        && it.columns == [column]
                        && plan.targets[it.target].table.is_none()
                })
        };
        let places = |class: Class| {
            let found =
                self.found.range((owner, class, 0, 0)..=(owner, class, usize::MAX, usize::MAX));
            let place = |(&(.., table, column), finds): (&(_, _, TableId, ColumnId), &Finds)| {
                let found = plan.table(table);
                Place {
                    kinds: finds.kinds.iter().cloned().collect(),
                    fixes: match class {
                        Class::Residue
                            if self.group.is_guest(owner) && is_left_to_accounts(table, column) =>
                        {
                            vec![OF_AN_ACCOUNT.to_owned()]
                        }
                        Class::Residue => finds.fixes.iter().cloned().collect(),
                        _ => Vec::new(),
                    },
                    reason: self
                        .why_kept(table, column)
                        .or_else(|| self.reason_of_keep_rule(table, column))
                        .filter(|_| class == Class::Kept)
                        .cloned(),
                    ..Place::new(
                        found.label.clone(),
                        found.names(&[column]),
                        finds.rows.len() as u64,
                    )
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
        let unseen = self.unseen.iter().filter(|(.., whose)| whose.is_none_or(|it| it == owner));
        let searched = self.searched.get(&owner);
        Verdict {
            residue: places(Class::Residue),
            possible: places(Class::Possible),
            retained: places(Class::Retained),
            kept: places(Class::Kept),
            unseen: unseen
                .map(|(place, why, _)| Omission::new(place.clone(), (*why).to_owned()))
                .collect(),
            sought: searched.iter().flat_map(|it| &it.kinds).cloned().collect(),
            left_out: self.group.subject(owner).traces.left_out.iter().cloned().collect(),
            skipped: skipped.collect(),
            covered: match searched {
                Some(&scan::Searched { values, traces, shared_traces, .. }) => {
                    Coverage { values, traces, shared_traces, ..covered }
                }
                None => Coverage { tables: 0, columns: 0, ..covered },
            },
        }
    }
}
