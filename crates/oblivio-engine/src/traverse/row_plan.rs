//! The result of a traversal: what is to be done, before any of it is.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use oblivio_core::matching::Matcher;
use oblivio_core::plan::{Plan, ReferenceId, TargetId, Write};
use oblivio_core::policy::{Action, Expr};
use oblivio_core::refusal::Refusal;
use oblivio_core::schema::TableId;
use oblivio_core::value::{Key, Value};

use super::marks::{Cause, MarkId, Marks, Outcome, RuleId};
use crate::count::{Counts, Event, fingerprint};
use crate::group::Holders;
use crate::rewrite::{Removal, Rewrite};
use crate::select::pick;
use crate::stored::{RetainedRow, SubjectIndex};

/// Handing over a space takes about as long as deleting this many rows.
const ROWS_OF_A_HANDOVER: usize = 10;

/// A rule that applies to a row without erasing it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Edit {
    pub row: MarkId,
    /// What it points at. For [`Change::Unlink`] by `delete_target`, the row itself.
    pub parent: MarkId,
    pub owner: SubjectIndex,
    pub rule: RuleId,
    pub change: Change,
    /// False if the row already is as the rule wants it.
    pub pending: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Change {
    /// The rule's `detach` or `keep`, with its `set` and `clear`.
    AsRuled,
    /// The row outlives what it points at, whatever the rule, so the column becomes NULL.
    Unlink,
    /// Nothing lets the row stop pointing. Unless it is erased too, the erasure is refused.
    Stuck,
}

/// A row that points at another under a reference.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RowLink {
    pub reference: ReferenceId,
    pub row: MarkId,
    pub parent: MarkId,
}

/// A space that passes to its heir.
#[derive(Debug)]
pub(crate) struct Handover {
    pub space: usize,
    pub owner: SubjectIndex,
    /// The space's value, as memberships hold it.
    pub value: Key,
    /// The heir's membership, unless it is an owner's already.
    pub promoted: Option<Key>,
    /// The memberships of the owners who leave.
    pub stepping_down: Vec<Key>,
    /// The space's row, and what its `owner_column` becomes.
    pub repointed: Option<(Key, Vec<Value>)>,
}

/// The order in which refusals take effect. A subject with a refusal of an earlier kind stays, which
/// may lift a refusal of a later kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum RefusalKind {
    /// A `block` that refuses the request as well.
    Request,
    Rule,
    /// A row stays in the way. In a batch that may only mean that its turn has not come.
    Survivor,
    LastOwner,
    LastAccount,
}

/// Each subject's first refusal of each kind.
pub(crate) type Refusals = BTreeMap<(RefusalKind, SubjectIndex), Refusal>;

#[derive(Default)]
pub(crate) struct RowPlan {
    pub marks: Marks,
    /// The erased rows in the order of their finding, so each comes after its parent.
    pub erased: Vec<MarkId>,
    pub edits: Vec<Edit>,
    /// Tombstones that are still to be written.
    pub tombstones: Vec<MarkId>,
    pub handovers: Vec<Handover>,
    /// The retention periods on rows that stay, by position in `edits`.
    pub clocks: BTreeMap<usize, RetainedRow>,

    pub refusals: Refusals,
    /// The spaces that subjects were in, and whether each is left empty.
    pub spaces: BTreeMap<(SubjectIndex, usize, Key), bool>,
    /// What erased rows point at under `delete_target`.
    pub wanted: Vec<(TargetId, Key, SubjectIndex)>,
    /// The rows that a rule revokes.
    pub revoked: Vec<RowLink>,
    /// Child and parent, among rows of tables that point at each other.
    pub edges: Vec<(MarkId, MarkId)>,
    /// The rows found by walking a table, by the value that they point at, so that no write
    /// transaction has to walk it again.
    pub walked: HashMap<(ReferenceId, Key), Vec<MarkId>>,
    /// The keys of the accounts that must stay for this to be allowed.
    pub required_accounts: Vec<Value>,
    /// The references that any row was found by.
    pub fruitful: HashSet<ReferenceId>,
    /// The [paths](crate::paths) whose rows are not listed, each with the mark that they point at.
    pub paths: Vec<(ReferenceId, MarkId)>,
    /// How many rows those are. In a write transaction, the leaves that it has deleted unread.
    pub counted: BTreeMap<(SubjectIndex, TableId), Counts>,
    /// Whether its rows are locked, so that the open transaction can carry it out as it is.
    pub is_locked: bool,
    /// Whether it has only some rows of one path, and those that lead to them.
    pub is_page: bool,
    /// The subjects that turned out too large to list. The plan is then incomplete.
    pub outgrown: Vec<SubjectIndex>,
    /// Whether a write transaction found more rows than it may take. It is then incomplete.
    pub is_too_large: bool,
    /// The rows whose children a write transaction takes, and which it leaves in place.
    pub begun: Vec<(TableId, Key, SubjectIndex)>,
    /// Who had the identifiers that a write transaction acted on.
    pub holders: Holders,
    /// The reading of the holds by which it was judged.
    pub holds_reading: Option<u32>,
    /// Whether a transaction may take these rows as free of holds. That is so only where none of them
    /// is protected, and the held accounts are too large to traverse in each transaction.
    pub clears_its_rows: bool,
    /// Whether it must be made again without paths, because each transaction would take too long to
    /// find the rows that holds protect.
    pub needs_every_row: bool,
    /// The closed guests whose rows cannot have been written anew, as far as anything can tell.
    pub restored_guests: BTreeSet<SubjectIndex>,
}

type Rules = Vec<(RuleId, Change)>;

/// Rows of one table that get the same changes.
pub(crate) struct Batch<'a> {
    pub table: TableId,
    pub rewrite: Rewrite<'a>,
    pub rules: Rules,
    pub rows: Vec<MarkId>,
}

impl RowPlan {
    /// The edits to rows that are not deleted.
    pub fn live_edits(&self) -> impl Iterator<Item = &Edit> {
        self.edits.iter().filter(|edit| self.marks[edit.row].outcome != Outcome::Deleted)
    }

    /// The rows that would be deleted, except those that are counted with a path.
    pub fn listed_deletions(&self) -> impl Iterator<Item = MarkId> {
        let is_listed = |id: &MarkId| {
            self.marks[*id].outcome == Outcome::Deleted && !self.marks[*id].is_on_path
        };
        self.erased.iter().copied().filter(is_listed)
    }

    /// How many rows a write transaction has found so far.
    pub fn rows_taken(&self) -> usize {
        self.erased.len()
            + self.edits.len()
            + self.counted.values().map(|it| it.deleted as usize).sum::<usize>()
    }

    pub fn has_paths(&self, owner: SubjectIndex) -> bool {
        self.paths.iter().any(|(_, parent)| self.marks[*parent].owner == owner)
    }

    /// The rows that would be deleted or written, each with the subject for whom. A row can come twice.
    pub fn changed_rows(&self) -> impl Iterator<Item = (MarkId, SubjectIndex)> {
        let rows = self.listed_deletions().chain(self.tombstones.iter().copied());
        let rows = rows.map(|id| (id, self.marks[id].owner));
        rows.chain(self.live_edits().filter(|edit| edit.pending).map(|edit| (edit.row, edit.owner)))
    }

    /// For each subject, how many rows would change.
    pub fn sizes(&self) -> BTreeMap<SubjectIndex, usize> {
        let listed = self.changed_rows().map(|(_, owner)| (owner, 1));
        let spaces = self.handovers.iter().map(|handover| (handover.owner, ROWS_OF_A_HANDOVER));
        let counted = self
            .counted
            .iter()
            .map(|((owner, _), it)| (*owner, (it.deleted + it.detached) as usize));
        let mut sizes = BTreeMap::new();
        for (owner, rows) in listed.chain(spaces).chain(counted).filter(|(_, rows)| *rows > 0) {
            *sizes.entry(owner).or_default() += rows;
        }
        sizes
    }

    /// Whether all that would change hangs from `delete_target` rows that an earlier round left.
    pub fn is_only_leftover_targets(&self) -> bool {
        let mut is_below = vec![false; self.marks.len()];
        for id in &self.erased {
            let mark = &self.marks[*id];
            is_below[*id as usize] = is_below[mark.parent as usize]
                || (matches!(mark.cause, Cause::Unneeded(_)) && !mark.deferred);
        }
        let mut edits = self.live_edits().filter(|edit| edit.pending);
        self.tombstones.is_empty()
            && self.paths.is_empty()
            && self.handovers.is_empty()
            && edits.all(|edit| is_below[edit.parent as usize])
            && self
                .erased
                .iter()
                .all(|id| is_below[*id as usize] || self.marks[*id].outcome != Outcome::Deleted)
    }

    /// The pending edits, with all of a row's in one batch.
    pub fn batches<'a>(&self, plan: &'a Plan) -> Vec<Batch<'a>> {
        let mut rows: BTreeMap<MarkId, BTreeSet<(RuleId, Change)>> = BTreeMap::new();
        let mut parents: HashMap<ReferenceId, BTreeSet<MarkId>> = HashMap::new();
        for edit in self.live_edits().filter(|edit| edit.pending && edit.change != Change::Stuck) {
            rows.entry(edit.row).or_default().insert((edit.rule, edit.change));
            if !plan.references[edit.rule.reference()].inside.is_whole() {
                parents.entry(edit.rule.reference()).or_default().insert(edit.parent);
            }
        }
        let mut alike: BTreeMap<_, Vec<MarkId>> = BTreeMap::new();
        for (row, rules) in rows {
            // What `delete_target` takes out of a cell is that row's own, so it goes alone.
            let alone = rules.iter().any(|(rule, _)| {
                rule.of(plan).action == Action::DeleteTarget
                    && parents.contains_key(&rule.reference())
            });
            alike.entry((Vec::from_iter(rules), alone.then_some(row))).or_default().push(row);
        }
        let batch = |((rules, _), rows): ((Rules, _), Vec<MarkId>)| {
            let table = self.marks[rows[0]].table();
            let mut rewrite = Rewrite::new(plan.table(table), &writes(plan, &rules));
            for (id, change) in &rules {
                let (reference, rule) = (&plan.references[id.reference()], id.of(plan));
                if reference.inside.is_whole()
                    || (rule.action == Action::Keep && *change == Change::AsRuled)
                {
                    continue;
                }
                let values: Vec<_> = if rule.action == Action::DeleteTarget {
                    let cell = pick(plan, table, &reference.columns, &self.marks.cells(rows[0]));
                    let values = reference.inside.values_in(&cell[0]);
                    values.into_iter().map(|value| vec![value]).collect()
                } else {
                    let value = |parent: &MarkId| self.marks.value(plan, *parent, reference.target);
                    parents[&id.reference()].iter().map(value).collect()
                };
                let equality = &plan.targets[reference.target].equality;
                rewrite.remove(Removal {
                    column: reference.columns[0],
                    matcher: Matcher::new(
                        &reference.inside,
                        equality,
                        values.into_iter().map(|v| (v, ())),
                    ),
                    replacement: literal(rule.replace_with.as_ref()).cloned(),
                });
            }
            Batch { table, rewrite, rules, rows }
        };
        alike.into_iter().map(batch).collect()
    }
}

/// What these rules write to whole columns and to members.
pub(crate) fn writes(plan: &Plan, rules: &[(RuleId, Change)]) -> Vec<Write> {
    let mut writes = Vec::new();
    for (id, change) in rules {
        let rule = id.of(plan);
        let stops_pointing = *change == Change::Unlink || rule.action == Action::Detach;
        if stops_pointing && plan.references[id.reference()].inside.is_whole() {
            let value = rule.replace_with.clone().unwrap_or(Expr::NULL);
            let write =
                |column: &usize| Write { column: *column, member: None, value: value.clone() };
            writes.extend(rule.detached.iter().map(write));
        }
    }
    writes.extend(rules.iter().flat_map(|(id, _)| id.of(plan).writes.clone()));
    writes
}

/// The value of a `replace_with` that is one.
pub(crate) fn literal(value: Option<&Expr>) -> Option<&Value> {
    match value {
        Some(Expr::Literal(value)) => Some(value),
        _ => None,
    }
}

impl RowPlan {
    pub fn deletion(&self, id: MarkId) -> Event {
        let (mark, table) = (&self.marks[id], self.marks[id].table());
        Event::Deleted {
            table,
            row: fingerprint(table, self.marks.key_bytes(id)),
            owner: mark.owner,
            shared: mark.shared,
        }
    }

    /// The rows that stay. Those that are detached are left out unless `with_detached`.
    pub fn surviving_rows(&self, plan: &Plan, with_detached: bool) -> impl Iterator<Item = Event> {
        let ruled = self.live_edits().filter(|edit| edit.change == Change::AsRuled);
        let ruled =
            ruled.map(|edit| (edit.row, edit.owner, edit.rule.of(plan).action == Action::Detach));
        let tombstones =
            self.erased.iter().filter(|id| self.marks[**id].outcome == Outcome::Tombstone);
        let all = tombstones.map(|id| (*id, self.marks[*id].owner, false)).chain(ruled);
        all.filter(move |(.., detached)| with_detached || !detached).map(|(id, owner, detached)| {
            let table = self.marks[id].table();
            Event::Stays {
                table,
                row: fingerprint(table, self.marks.key_bytes(id)),
                owner,
                detached,
            }
        })
    }
}
