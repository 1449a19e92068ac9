//! Refuses whoever would delete or overwrite a row that a legal hold protects.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use oblivio_core::refusal::Refusal;
use oblivio_core::schema::TableId;
use oblivio_core::value::Key;
use oblivio_db::{Result, Sessions};

use super::Traversal;
use super::marks::Outcome;
use super::mode::Mode;
use super::row_plan::{RefusalKind, RowPlan};
use crate::accounts;
use crate::group::{Group, MOST_SUBJECTS, Subject};
use crate::host::HeldAccount;
use crate::paths::Census;
use crate::stored::{Notes, SubjectIndex};

/// The most that a traversal of the held accounts may add to each transaction.
const LONGEST_TRAVERSAL: Duration = Duration::from_millis(100);

impl Traversal<'_> {
    pub(super) async fn refuse_held_rows(&mut self, session: &mut Sessions<'_>) -> Result<()> {
        let Some(reading) = self.group.holds.as_ref().map(|holds| holds.reading) else {
            return Ok(());
        };
        self.found.holds_reading = Some(reading);
        if self.group.held().is_empty() {
            return Ok(());
        }

        let cleared = self
            .mode
            .planned()
            .filter(|planned| planned.holds_reading == Some(reading) && planned.clears_its_rows);
        let has_row = |marked: &RowPlan, table, key: &Key| marked.marks.find(table, key).is_some();
        if self
            .rows_to_change()
            .all(|(table, key, _)| cleared.is_some_and(|it| has_row(it, table, &key)))
        {
            return Ok(());
        }
        let start = Instant::now();
        let tables =
            Vec::from_iter(BTreeSet::from_iter(self.rows_to_change().map(|(table, ..)| table)));
        let protected = protected_rows(session, self.group, &tables).await?;
        self.found.clears_its_rows = start.elapsed() > LONGEST_TRAVERSAL;
        let hits = self
            .rows_to_change()
            .filter(|(table, key, _)| protected.iter().any(|it| has_row(it, *table, key)));
        for (owner, table) in BTreeSet::from_iter(hits.map(|(table, _, owner)| (owner, table))) {
            self.refuse_held(table, owner);
        }
        Ok(())
    }

    /// Refuses an account whose paths reach a protected row.
    pub(super) async fn refuse_held_paths(
        &mut self,
        session: &mut Sessions<'_>,
        census: &Census<'_>,
        owner: SubjectIndex,
    ) -> Result<()> {
        let (tables, start) = (Vec::from_iter(census.tables()), Instant::now());
        let protected = protected_rows(session, self.group, &tables).await?;
        if start.elapsed() > LONGEST_TRAVERSAL {
            self.found.needs_every_row = true;
            return Ok(());
        }
        for table in tables {
            let keys = protected.iter().flat_map(|RowPlan { marks, .. }| {
                let rows = marks
                    .iter()
                    .filter(|(_, it)| it.table() == table && it.outcome != Outcome::ValueOnly);
                rows.map(|(id, _)| marks.key(id))
            });
            let keys = Vec::from_iter(keys);
            if !keys.is_empty() && !census.fates(session, table, &keys).await?.is_empty() {
                self.refuse_held(table, owner);
            }
        }
        Ok(())
    }

    fn rows_to_change(&self) -> impl Iterator<Item = (TableId, Key, SubjectIndex)> {
        let marks = &self.found.marks;
        let inherited = self.found.handovers.iter().flat_map(|handover| {
            let space = &self.plan.spaces[handover.space];
            let heir = handover.promoted.iter().map(|key| (space.members, key));
            let rows = heir.chain(handover.repointed.iter().map(|(key, _)| (space.table, key)));
            rows.map(|(table, key)| (table, key.clone(), handover.owner))
        });
        self.found
            .changed_rows()
            .map(|(id, owner)| (marks[id].table(), marks.key(id), owner))
            .chain(inherited)
    }

    pub(super) fn refuse_held(&mut self, table: TableId, owner: SubjectIndex) {
        let (table, is_held) = (&self.plan.table(table).label, self.group.is_held(owner.into()));
        self.found.clears_its_rows = false;
        self.refuse(RefusalKind::Rule, owner, || match is_held {
            true => Refusal::Held,
            false => Refusal::SharesHeldRow { table: table.clone() },
        });
    }
}

/// Marks each row of `tables` that erasing the held accounts would reach, now or when a retention
/// period ends.
async fn protected_rows(
    session: &mut Sessions<'_>,
    group: &Group<'_>,
    tables: &[TableId],
) -> Result<Vec<RowPlan>> {
    let (plan, mut all) = (group.plan, Vec::new());
    let towards = Some(tables).filter(|tables| !tables.contains(&plan.subject.table));
    for held in group.held().chunks(MOST_SUBJECTS) {
        let subjects = as_subjects(session, group, held).await?;
        let group = Group::gather(session, plan, group.host, subjects, group.now).await?;
        let clocks = Vec::from_iter(held.iter().flat_map(|held| held.clocks.clone()));
        let (mut chosen, mode) = (Notes::default(), Mode::MarkOnly { at: Timestamp::MAX, towards });
        let mut traversal = Traversal::new(&group, &mut chosen, mode);
        traversal.start_from_subjects(session, &group.leaving()).await?;
        traversal.start_from_retained(session, &clocks).await?;
        all.push(traversal.finish(session).await?);
    }
    Ok(all)
}

async fn as_subjects(
    session: &mut Sessions<'_>,
    group: &Group<'_>,
    held: &[HeldAccount],
) -> Result<Vec<Subject>> {
    let keys = Vec::from_iter(held.iter().map(|held| held.key.clone()));
    let rows = accounts::find(session, group.plan, group.host, &keys).await?;
    let pairs = Vec::from_iter(keys.iter().zip(rows.iter().map(Option::as_ref)));
    let identifiers = accounts::identifiers(session, group.plan, group.host, &pairs).await?;
    let subject = |((held, row), identifiers): ((&HeldAccount, _), BTreeSet<_>)| Subject {
        identifiers: identifiers.into_iter().chain(held.identifiers.clone()).collect(),
        notes: held.notes.clone(),
        ..Subject::new(held.key.clone(), row)
    };
    Ok(held.iter().zip(rows).zip(identifiers).map(subject).collect())
}
