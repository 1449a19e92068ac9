//! Leaves a large account's rows on [paths](crate::paths) unread, and counts them instead.

use std::collections::{BTreeMap, BTreeSet};

use oblivio_core::plan::ReferenceId;
use oblivio_core::policy::Action;
use oblivio_core::schema::TableId;
use oblivio_core::value::Value;
use oblivio_db::{Result, Sessions};

use super::Traversal;
use super::marks::{MarkId, Outcome, RuleId};
use super::mode::Mode;
use crate::paths::{Census, Fate, OwnValues};
use crate::stored::SubjectIndex;

/// The most values that one account's paths start from, since a statement has to list them.
const MOST_STARTS: usize = 1_000;
/// Among other accounts, one is listed up to this many rows, so that a row of two counts only once.
const MOST_ROWS_IN_A_GROUP: usize = 50_000;

/// Which accounts are too large to list, and how near the others are to that.
#[derive(Clone, Default)]
pub(crate) struct Sizes {
    /// False if every row is to be listed.
    may_count: bool,
    most_rows: usize,
    pub large: BTreeSet<SubjectIndex>,
    rows: BTreeMap<SubjectIndex, usize>,
    starts: BTreeMap<SubjectIndex, usize>,
}

impl Sizes {
    pub fn new(batch_rows: usize, accounts: usize) -> Self {
        let most_rows =
            if accounts > 1 { batch_rows.max(MOST_ROWS_IN_A_GROUP) } else { batch_rows };
        Self { may_count: true, most_rows, ..Self::default() }
    }

    /// The accounts that this traversal has found too large, and has listed only in part.
    pub fn outgrown(&self) -> impl Iterator<Item = SubjectIndex> {
        self.rows.iter().filter(|(_, rows)| **rows > self.most_rows).map(|(owner, _)| *owner)
    }

    pub(super) fn has_outgrown(&self, owner: SubjectIndex) -> bool {
        self.rows.get(&owner).is_some_and(|rows| *rows > self.most_rows)
    }

    pub(super) fn add_rows(&mut self, owner: SubjectIndex, rows: usize) {
        if !self.large.contains(&owner) {
            *self.rows.entry(owner).or_default() += rows;
        }
    }
}

impl Traversal<'_> {
    fn may_count(&self, id: ReferenceId) -> bool {
        self.sizes.may_count && self.group.is_path(id)
    }

    /// Takes out of `parents` those whose children are not to be listed.
    pub(super) fn leave_to_paths(&mut self, id: ReferenceId, parents: &mut Vec<MarkId>) {
        let is_path = self.may_count(id);
        let (marks, sizes) = (&self.found.marks, &mut self.sizes);
        parents.retain(|parent| !sizes.has_outgrown(marks[*parent].owner));
        if !is_path || sizes.large.is_empty() {
            return;
        }
        let starts = parents.extract_if(.., |parent| {
            let (mark, starts) = (&marks[*parent], &mut sizes.starts);
            let starts = starts.entry(mark.owner).or_default();
            let is_start =
                sizes.large.contains(&mark.owner) && !mark.deferred && *starts < MOST_STARTS;
            *starts += usize::from(is_start);
            is_start
        });
        self.found.paths.extend(starts.map(|parent| (id, parent)));
    }

    /// How many rows a search may read before it is sure that there are too many.
    pub(super) fn row_limit(&self, id: ReferenceId, parents: &[MarkId]) -> Option<usize> {
        if let Mode::Write(write) = self.mode {
            return write.most_rows.filter(|_| self.group.is_path(id)).map(|most| most + 1);
        }
        let owners = BTreeSet::from_iter(parents.iter().map(|it| self.found.marks[*it].owner));
        (self.may_count(id) && owners.is_disjoint(&self.sizes.large))
            .then(|| (self.sizes.most_rows + 1) * owners.len())
    }

    /// Deals with a search that was cut short at its limit.
    pub(super) fn reached_limit(&mut self, parents: &[MarkId]) {
        if self.follows_plan() {
            self.found.is_too_large = true;
        } else if self.sizes.outgrown().next().is_none() {
            for parent in parents {
                self.sizes.add_rows(self.found.marks[*parent].owner, self.sizes.most_rows + 1);
            }
        }
    }

    pub(super) fn own_values(&self, owner: SubjectIndex) -> OwnValues {
        let own = |target: &usize| {
            let values = self.group.values(*target).iter().filter(|(_, it)| *it == owner);
            (*target, values.map(|(value, _)| value.clone()).collect())
        };
        self.plan.tables[self.plan.subject.table].targets.iter().map(own).collect()
    }

    /// Counts the rows on the paths, and refuses the accounts that any of them blocks.
    pub(super) async fn count_paths(&mut self, session: &mut Sessions<'_>) -> Result<()> {
        let mut starts = BTreeMap::<_, BTreeMap<_, Vec<Vec<Value>>>>::new();
        for &(id, parent) in &self.found.paths {
            let (marks, target) = (&self.found.marks, self.plan.references[id].target);
            let value = marks.value(self.plan, parent, target);
            let database = self.plan.table(self.plan.references[id].table).database;
            starts
                .entry((marks[parent].owner, database))
                .or_default()
                .entry(id)
                .or_default()
                .push(value);
        }
        for ((owner, database), starts) in starts {
            let (own, place) = (self.own_values(owner), (database, session.at(database).dialect));
            let census = Census::new(self.plan, place, starts, own, &self.relevant);
            if let Some((id, number)) = census.block(session).await? {
                self.refuse_blocked(RuleId::new(id, number), owner);
            } else if self.mode.is_complete() {
                self.refuse_held_paths(session, &census, owner).await?;
                if self.found.needs_every_row {
                    return Ok(());
                }
                let counts = census.counts(session).await?.into_iter();
                self.found.counted.extend(counts.map(|(table, it)| ((owner, table), it)));
                for table in Vec::from_iter(census.tables()) {
                    self.count_once(session, &census, table, owner).await?;
                }
            }
        }
        Ok(())
    }

    /// Settles the rows that a path reaches and that are listed too, since another rule led to them.
    async fn count_once(
        &mut self,
        session: &mut Sessions<'_>,
        census: &Census<'_>,
        table: TableId,
        owner: SubjectIndex,
    ) -> Result<()> {
        let found = &mut self.found;
        let listed = found
            .marks
            .iter()
            .filter(|(_, it)| it.table() == table && it.outcome != Outcome::ValueOnly);
        let keys = found.marks.keys(&Vec::from_iter(listed.map(|(id, _)| id)));
        if keys.is_empty() {
            return Ok(());
        }
        let detached =
            found.edits.iter().filter(|it| it.rule.of(self.plan).action == Action::Detach);
        let detached = BTreeSet::from_iter(detached.map(|edit| edit.row));
        let counts = found.counted.entry((owner, table)).or_default();
        for (key, fate) in census.fates(session, table, &keys).await? {
            let Some(id) = found.marks.find(table, &key) else { continue };
            let mark = &mut found.marks[id];
            match fate {
                // It is counted with the paths alone.
                Fate::Deleted => (mark.outcome, mark.is_on_path) = (Outcome::Deleted, true),
                Fate::Detached if mark.outcome == Outcome::Deleted || detached.contains(&id) => {
                    counts.detached = counts.detached.saturating_sub(1);
                }
                Fate::Detached => {}
            }
        }
        Ok(())
    }
}
