//! The order in which a large account's rows go.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use oblivio_core::plan::Plan;
use oblivio_core::schema::TableId;
use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;

use crate::stored::SubjectIndex;
use crate::traverse::{BatchInput, Cause, Change, MarkId, Outcome, RowPlan};

/// Rows that point at each other in a circle go in one transaction, up to this many. A longer
/// circle is cut wherever one of its rules is `detach`.
const LONGEST_CIRCLE: usize = 5_000;

/// Up to this many leaves go in their parent's batch, which saves looking for each a second time.
const MOST_LEAVES: usize = 100;

/// Work that goes in batches of one size.
pub(super) struct Queue {
    pub table: TableId,
    /// Rows to delete, or positions among the edits.
    items: Vec<u32>,
    pub are_edits: bool,
    /// Items that must be in the same batch as the one before.
    tied: HashSet<u32>,
    next: usize,
    /// For each mark, how many leaves go with it.
    leaves: Arc<[u8]>,
}

impl Queue {
    /// The next batch of about `size` rows, and how many it has.
    pub fn take(&mut self, planned: &RowPlan, size: usize) -> Option<(BatchInput, usize)> {
        let start = Some(self.next).filter(|start| *start < self.items.len())?;
        let mut rows = 0;
        while let Some(item) = self.items.get(self.next) {
            let more =
                1 + if self.are_edits { 0 } else { usize::from(self.leaves[*item as usize]) };
            if rows > 0 && rows + more > size && !self.tied.contains(item) {
                break;
            }
            (rows, self.next) = (rows + more, self.next + 1);
        }
        let items = self.items[start..self.next].iter().copied();
        let input = match self.are_edits {
            true => {
                BatchInput { edits: items.map(|at| at as usize).collect(), ..BatchInput::default() }
            }
            false => BatchInput {
                rows: items.filter(|id| !planned.marks[*id].done).collect(),
                ..BatchInput::default()
            },
        };
        Some((input, rows))
    }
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

/// All that can go before a subject's own row: edits, then children before parents.
pub(super) fn queues(plan: &Plan, planned: &RowPlan, owner: SubjectIndex) -> Vec<Queue> {
    let marks = &planned.marks;
    let by_key = |a: &MarkId, b: &MarkId| {
        (marks[*a].table(), marks.key_bytes(*a)).cmp(&(marks[*b].table(), marks.key_bytes(*b)))
    };
    let mut groups = BTreeMap::<_, Vec<MarkId>>::new();
    let ours =
        planned.erased.iter().filter(|id| marks[**id].owner == owner && !marks[**id].deferred);
    let leaf_of = |id: &MarkId| {
        let parent = &marks[marks[*id].parent];
        let is_leaf = matches!(marks[*id].cause, Cause::Rule(rule)
            if plan.references[rule.reference()].sweepable && rule.of(plan).at.is_none());
        (is_leaf && parent.outcome == Outcome::Deleted && parent.cause != Cause::Subject)
            .then_some(marks[*id].parent as usize)
    };
    let mut leaves = vec![0u8; marks.len()];
    ours.clone()
        .filter_map(leaf_of)
        .for_each(|parent| leaves[parent] = leaves[parent].saturating_add(1));
    let most = MOST_LEAVES.min(plan.throttle.batch_rows - 1);
    let leaves: Arc<[u8]> =
        leaves.into_iter().map(|n| if usize::from(n) <= most { n } else { 0 }).collect();
    for id in ours.filter(|id| leaf_of(id).is_none_or(|parent| leaves[parent] == 0)) {
        groups.entry(plan.tables[marks[*id].table()].group).or_default().push(*id);
    }
    let deleting = |items: Vec<MarkId>, tied| {
        Some(Queue {
            table: marks[*items.first()?].table(),
            items,
            are_edits: false,
            tied,
            next: 0,
            leaves: leaves.clone(),
        })
    };
    let mut queues = Vec::new();

    let row = |at: &u32| planned.edits[*at as usize].row;
    let mut edits: Vec<_> = (0..planned.edits.len() as u32).collect();
    edits.retain(|at| {
        let edit = &planned.edits[*at as usize];
        let (row, parent) = (&marks[edit.row], &marks[edit.parent]);
        let is_certain = !parent.deferred && parent.is_followed();
        let stays_for_now = row.outcome == Outcome::Stays || row.deferred;
        edit.owner == owner
            && edit.pending
            && edit.change == Change::AsRuled
            && is_certain
            && stays_for_now
    });
    edits.sort_by(|a, b| by_key(&row(a), &row(b)));
    for items in edits.chunk_by(|a, b| marks[row(a)].table() == marks[row(b)].table()) {
        let tied = items
            .windows(2)
            .filter(|pair| row(&pair[0]) == row(&pair[1]))
            .map(|pair| pair[1])
            .collect();
        queues.push(Queue {
            table: marks[row(&items[0])].table(),
            items: items.to_vec(),
            are_edits: true,
            tied,
            next: 0,
            leaves: leaves.clone(),
        });
    }

    for mut rows in groups.into_values() {
        let mut tied = HashSet::new();
        match plan.tables[marks[rows[0]].table()].cyclic {
            true => rows = children_first(planned, &rows, &by_key, &mut tied),
            false => rows.sort_unstable_by(by_key),
        }
        rows.retain(|id| marks[*id].cause != Cause::Subject);
        queues.extend(deleting(rows, tied));
    }
    queues
}

/// Sorts rows that can point at each other. `rows` are in the order of their finding.
fn children_first(
    planned: &RowPlan,
    rows: &[MarkId],
    by_key: &dyn Fn(&MarkId, &MarkId) -> std::cmp::Ordering,
    tied: &mut HashSet<MarkId>,
) -> Vec<MarkId> {
    // For each row, how many children it still has. Other marks have no count.
    let mut children: Vec<Option<u32>> = vec![None; planned.marks.len()];
    rows.iter().for_each(|id| children[*id as usize] = Some(0));
    let is_ours = |id: MarkId| children[id as usize].is_some();
    let mut edges: Vec<_> = planned
        .edges
        .iter()
        .copied()
        .filter(|(c, p)| c != p && is_ours(*c) && is_ours(*p))
        .collect();
    edges.sort_unstable();
    edges.dedup();
    edges.iter().for_each(|(_, parent)| *children[*parent as usize].get_or_insert(0) += 1);

    let mut order = Vec::with_capacity(rows.len());
    let mut level: Vec<_> =
        rows.iter().copied().filter(|id| children[*id as usize] == Some(0)).collect();
    while !level.is_empty() {
        level.sort_unstable_by(by_key);
        order.extend(&level);
        for child in std::mem::take(&mut level) {
            let parents = edges[edges.partition_point(|edge| edge.0 < child)..].iter();
            for (_, parent) in parents.take_while(|edge| edge.0 == child) {
                let left = children[*parent as usize].get_or_insert(1);
                *left -= 1;
                level.extend((*left == 0).then_some(*parent));
            }
        }
    }

    // What is left lies on a circle, or above one.
    let is_left = |id: &MarkId| children[*id as usize].is_some_and(|left| left > 0);
    let found_at: HashMap<_, _> = rows.iter().copied().filter(is_left).zip(0..).collect();
    let downwards =
        edges.iter().filter(|(child, _)| is_left(child)).map(|(child, parent)| (*parent, *child));
    for mut circle in kosaraju_scc(&DiGraphMap::<MarkId, ()>::from_edges(downwards)) {
        // Wherever it is cut, what is left can then be found again from the subject.
        circle.sort_unstable_by_key(|id| std::cmp::Reverse(found_at[id]));
        if circle.len() <= LONGEST_CIRCLE {
            if circle.iter().any(|id| planned.marks[*id].cause == Cause::Subject) {
                continue;
            }
            tied.extend(&circle[1..]);
        }
        order.extend(circle);
    }
    order
}
