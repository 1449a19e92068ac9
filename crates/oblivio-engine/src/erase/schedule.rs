//! The order in which a large account's rows go: depth first, so that each row goes in the same
//! transaction as all that hangs from it.

use std::collections::{BTreeMap, HashMap, HashSet};

use oblivio_core::plan::Plan;
use oblivio_core::schema::TableId;

use crate::stored::SubjectIndex;
use crate::tables::may_reject_edits;
use crate::traverse::{BatchInput, Cause, Change, Edit, MarkId, Outcome, RowPlan};

/// What a transaction can be given by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Item {
    /// A position among the plan's edits.
    Edit(u32),
    /// A row to delete, with its subtree.
    Row(MarkId),
}

impl Item {
    /// The row that it changes.
    pub fn row(self, planned: &RowPlan) -> MarkId {
        match self {
            Self::Edit(at) => planned.edits[at as usize].row,
            Self::Row(id) => id,
        }
    }

    pub fn table(self, planned: &RowPlan) -> TableId {
        planned.marks[self.row(planned)].table()
    }

    /// The row whose deletion it follows from, unless that is the account's.
    fn parent(self, planned: &RowPlan) -> Option<MarkId> {
        let parent = match self {
            Self::Edit(at) => planned.edits[at as usize].parent,
            Self::Row(id) => Some(planned.marks[id].parent).filter(|parent| *parent != id)?,
        };
        let mark = &planned.marks[parent];
        (mark.outcome == Outcome::Deleted && mark.cause != Cause::Subject).then_some(parent)
    }

    /// It, and each row that it lies under.
    fn lineage(self, planned: &RowPlan) -> Vec<Self> {
        std::iter::successors(Some(self), |item| item.parent(planned).map(Self::Row)).collect()
    }

    pub fn add_to(self, input: &mut BatchInput) {
        match self {
            Self::Edit(at) => input.edits.push(at as usize),
            Self::Row(id) => input.rows.push(id),
        }
    }
}

/// One account's part of a plan, as subtrees.
#[derive(Default)]
pub(super) struct Subtrees {
    /// Each item, after the row that it lies under. Sorted.
    below: Vec<(Option<MarkId>, Item)>,
    /// For each mark, how many listed rows change with it.
    weights: Vec<u32>,
    /// The items that must not be carried out later than another.
    needs: HashMap<Item, Vec<Item>>,
}

impl Subtrees {
    pub fn of(plan: &Plan, planned: &RowPlan, owner: SubjectIndex) -> Self {
        let marks = &planned.marks;
        let is_certain = |id: MarkId| !marks[id].deferred && marks[id].is_followed();
        let rows = planned.erased.iter().copied().filter(|id| {
            let mark = &marks[*id];
            mark.owner == owner
                && mark.cause != Cause::Subject
                && is_certain(*id)
                && is_certain(mark.parent)
        });
        let edits = (0..)
            .zip(&planned.edits)
            .filter(|(_, edit)| edit.owner == owner && is_certain(edit.parent));
        let ruled =
            edits.clone().filter(|(_, edit)| is_due(planned, edit)).map(|(at, _)| Item::Edit(at));
        let items = rows.map(Item::Row).chain(ruled);
        let mut tree = Self {
            below: items.map(|item| (item.parent(planned), item)).collect(),
            weights: vec![1; marks.len()],
            needs: HashMap::new(),
        };
        // Each row comes after its parent, and the edits after all rows.
        for (parent, item) in tree.below.iter().rev() {
            if let Some(parent) = parent {
                tree.weights[*parent as usize] += tree.weight(*item) as u32;
            }
        }
        tree.below.sort_unstable();
        let is_risky = Vec::from_iter((0..plan.tables.len()).map(|it| may_reject_edits(plan, it)));
        let mut first_edits = HashMap::new();
        for (at, edit) in edits {
            let (item, row) = (Item::Edit(at), &marks[edit.row]);
            if !is_risky[row.table()] && edit.change != Change::Stuck {
                continue;
            }
            // A row that is to go must not be edited first, and one that stays gets all its edits at once.
            if row.outcome == Outcome::Deleted {
                if is_certain(edit.row)
                    && row.owner == owner
                    && !row.is_on_path
                    && row.cause != Cause::Subject
                {
                    tree.tie(planned, item, Item::Row(edit.row));
                }
            } else if let Some(first) =
                is_due(planned, edit).then(|| *first_edits.entry(edit.row).or_insert(item))
            {
                tree.tie(planned, item, first);
                tree.tie(planned, first, item);
            }
        }
        tree
    }

    /// Has `other` carried out no later than `item`, and each with the largest subtree that has only one of them.
    fn tie(&mut self, planned: &RowPlan, item: Item, other: Item) {
        let (own, others) = (item.lineage(planned), other.lineage(planned));
        let common = own.iter().rev().zip(others.iter().rev()).take_while(|(a, b)| a == b).count();
        if let Some(other) = others[..others.len() - common].last() {
            let apart = own[..own.len() - common].last();
            self.needs.entry(*apart.unwrap_or(&item)).or_default().push(*other);
        }
    }

    pub fn weight(&self, item: Item) -> usize {
        match item {
            Item::Edit(_) => 1,
            Item::Row(id) => self.weights.get(id as usize).map_or(1, |weight| *weight as usize),
        }
    }

    /// `item` and all that it needs, leaving out what is `done`.
    pub fn with_needs(&self, item: Item, done: &HashSet<Item>) -> Vec<Item> {
        let (mut all, mut seen, mut next) = (vec![item], None, 0);
        while let Some(item) = all.get(next).copied() {
            for other in self.needs.get(&item).into_iter().flatten() {
                let seen = seen.get_or_insert_with(|| HashSet::from([all[0]]));
                all.extend((!done.contains(other) && seen.insert(*other)).then_some(*other));
            }
            next += 1;
        }
        all
    }

    pub fn has_needs(&self) -> bool {
        !self.needs.is_empty()
    }

    /// The items directly under a row, or else under the account: edits first, then children's
    /// tables before their parents'. An emptied space comes before the memberships in it.
    pub fn under(&self, plan: &Plan, planned: &RowPlan, parent: Option<MarkId>) -> Vec<Item> {
        let from = self.below.partition_point(|(above, _)| *above < parent);
        let own = self.below[from..].iter().take_while(|(above, _)| *above == parent);
        let mut items = Vec::from_iter(own.map(|(_, item)| *item));
        items.sort_unstable_by_key(|item| {
            let (row, table) = (item.row(planned), item.table(planned));
            let turn = match item {
                Item::Row(_) if matches!(planned.marks[row].cause, Cause::Emptied(_)) => (0, None),
                Item::Edit(_) => (1, None),
                Item::Row(_) => (2, plan.tables[table].group),
            };
            (turn, table, planned.marks.key_bytes(row))
        });
        items
    }

    /// Every edit, at any depth, with those of one row together.
    pub fn edits(&self, planned: &RowPlan) -> Vec<Item> {
        let edits =
            self.below.iter().map(|(_, item)| *item).filter(|it| matches!(it, Item::Edit(_)));
        let mut edits = Vec::from_iter(edits);
        edits.sort_by_key(|item| (item.table(planned), item.row(planned)));
        edits
    }
}

/// Whether an edit is still to be made, on a row that stays at least for now.
fn is_due(planned: &RowPlan, edit: &Edit) -> bool {
    let row = &planned.marks[edit.row];
    edit.pending
        && edit.change == Change::AsRuled
        && (row.outcome == Outcome::Stays || row.deferred)
}

/// For each subject, the parts of the plan from which a traversal finds all the others.
pub(super) fn roots(planned: &RowPlan) -> BTreeMap<SubjectIndex, BatchInput> {
    let marks = &planned.marks;
    let is_gone = |id: MarkId| matches!(marks[id].cause, Cause::Gone(_));
    let mut roots: BTreeMap<SubjectIndex, BatchInput> = BTreeMap::new();
    for id in &planned.erased {
        let mark = &marks[*id];
        if !mark.deferred && (!matches!(mark.cause, Cause::Rule(_)) || is_gone(mark.parent)) {
            roots.entry(mark.owner).or_default().rows.push(*id);
        }
    }
    for (at, edit) in
        planned.edits.iter().enumerate().filter(|(_, e)| e.pending && is_gone(e.parent))
    {
        roots.entry(edit.owner).or_default().edits.push(at);
    }
    roots
}
