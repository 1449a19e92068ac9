//! The rows that a traversal found, packed so that a million take a few tens of megabytes.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};
use oblivio_core::plan::{Plan, ReferenceId, Rule, TargetId, Write};
use oblivio_core::policy::Expr;
use oblivio_core::schema::TableId;
use oblivio_core::value::{Key, Value};
use oblivio_db::{Error, Result};

use crate::select::pick;
use crate::stored::SubjectIndex;

pub(crate) type MarkId = u32;

/// One rule of one reference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct RuleId {
    reference: u32,
    pub number: u8,
}

impl RuleId {
    pub fn new(reference: ReferenceId, number: u8) -> Self {
        Self { reference: reference as u32, number }
    }

    pub fn reference(self) -> ReferenceId {
        self.reference as ReferenceId
    }

    pub fn of(self, plan: &Plan) -> &Rule {
        &plan.references[self.reference()].rules[usize::from(self.number)]
    }

    /// The rule's writes that a row must still show long afterwards. A trigger may have given it
    /// another value than the rule's, and so may another rule.
    pub fn lasting_writes(self, plan: &Plan) -> Vec<Write> {
        let table = plan.references[self.reference()].table;
        let rules = plan.references.iter().filter(|it| it.table == table).flat_map(|it| &it.rules);
        let all = Vec::from_iter(rules.flat_map(|rule| &rule.writes));
        let lasts = |write: &&Write| {
            (write.value == Expr::NULL || plan.table(table).triggers.is_none())
                && all.iter().all(|other| {
                    other.column != write.column
                        || other == write
                        || (other.member.is_some()
                            && write.member.is_some()
                            && other.member != write.member)
                })
        };
        self.of(plan).writes.iter().filter(lasts).cloned().collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    /// The row stays, perhaps with edits.
    Stays,
    Deleted,
    Tombstone,
    /// Not a row to change, only a value for other rows to point at.
    ValueOnly,
}

/// Why a row is erased.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Cause {
    /// It is not, or the reason was checked elsewhere.
    None,
    Subject,
    /// An identifier, or the value of a row that went earlier. The mark holds just that value.
    Gone(u32),
    /// It points at its parent.
    Rule(RuleId),
    /// `delete_target`, and nothing else needs it. It is known by this target.
    Unneeded(u32),
    /// It is a space with no member left.
    Emptied(u32),
    /// Its retention period has ended.
    Due,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Mark {
    /// Where its cells end in the arena. They begin where the previous mark's end.
    end: u32,
    /// How many of those bytes are its identity.
    key_length: u32,
    table: u32,
    /// The mark that led to it, or itself.
    pub parent: MarkId,
    pub cause: Cause,
    pub owner: SubjectIndex,
    pub outcome: Outcome,
    /// It hangs on a `delete_target` row, whose fate is certain only once others are gone.
    pub deferred: bool,
    /// A rule keeps it as a tombstone, so what points at it is treated as if it were erased.
    pub is_kept_tombstone: bool,
    /// It also points at another account.
    pub shared: bool,
    /// A path reaches it too, and it is counted there.
    pub is_on_path: bool,
    /// The traversal of a write transaction has deleted it already, as a leaf.
    pub done: bool,
}

impl Mark {
    pub fn table(&self) -> TableId {
        self.table as TableId
    }

    /// Whether the rules for what points at it apply.
    pub fn is_followed(&self) -> bool {
        self.outcome != Outcome::Stays || self.is_kept_tombstone
    }

    pub fn is_erased(&self) -> bool {
        matches!(self.outcome, Outcome::Deleted | Outcome::Tombstone)
    }
}

#[derive(Default)]
pub(crate) struct Marks {
    marks: Vec<Mark>,
    arena: Vec<u8>,
    index: HashTable<MarkId>,
    hasher: DefaultHashBuilder,
}

fn start(marks: &[Mark], id: MarkId) -> usize {
    id.checked_sub(1).map_or(0, |previous| marks[previous as usize].end as usize)
}

fn identity<'a>(marks: &[Mark], arena: &'a [u8], id: MarkId) -> (u32, &'a [u8]) {
    let mark = &marks[id as usize];
    (mark.table, &arena[start(marks, id)..][..mark.key_length as usize])
}

impl Marks {
    pub fn iter(&self) -> impl Iterator<Item = (MarkId, &Mark)> + Clone {
        (0..).zip(&self.marks)
    }

    pub fn len(&self) -> usize {
        self.marks.len()
    }

    pub fn find(&self, table: TableId, key: &Key) -> Option<MarkId> {
        let wanted = (table as u32, key.as_bytes());
        let is_it = |id: &MarkId| identity(&self.marks, &self.arena, *id) == wanted;
        self.index.find(self.hasher.hash_one(wanted), is_it).copied()
    }

    /// The mark of a row, which is added as one that stays if it is new.
    /// `cells` begin with the row's identity, which is `width` of them.
    pub fn intern(
        &mut self,
        table: TableId,
        cells: &[Value],
        width: usize,
        owner: SubjectIndex,
    ) -> Result<MarkId> {
        let key = Key::of(&cells[..width]);
        if let Some(id) = self.find(table, &key) {
            return Ok(id);
        }
        let id = self.push(table, &key, &cells[width..], owner)?;
        let Self { marks, arena, index, hasher } = self;
        let hash = |id: &MarkId| hasher.hash_one(identity(marks, arena, *id));
        index.insert_unique(hash(&id), id, hash);
        Ok(id)
    }

    /// Adds a value for other rows to point at.
    pub fn add_value(
        &mut self,
        table: TableId,
        cells: &[Value],
        cause: Cause,
        owner: SubjectIndex,
    ) -> Result<MarkId> {
        let id = self.push(table, &Key::default(), cells, owner)?;
        (self[id].outcome, self[id].cause) = (Outcome::ValueOnly, cause);
        Ok(id)
    }

    fn push(
        &mut self,
        table: TableId,
        key: &Key,
        rest: &[Value],
        owner: SubjectIndex,
    ) -> Result<MarkId> {
        self.arena.extend(key.as_bytes());
        self.arena.extend(Key::of(rest).as_bytes());
        let (Ok(end), Ok(id)) = (self.arena.len().try_into(), self.marks.len().try_into()) else {
            return Err(Error::failed(
                "the keys to erase exceed 4 GiB; erase fewer accounts at a time",
            ));
        };
        self.marks.push(Mark {
            end,
            key_length: key.as_bytes().len() as u32,
            table: table as u32,
            parent: id,
            cause: Cause::None,
            owner,
            outcome: Outcome::Stays,
            deferred: false,
            is_kept_tombstone: false,
            shared: false,
            is_on_path: false,
            done: false,
        });
        Ok(id)
    }

    /// Copies a mark of `other` with all those that led to it, and returns the copy.
    pub fn copy_chain(&mut self, other: &Self, last: MarkId) -> Result<MarkId> {
        let above = |id: &MarkId| Some(other[*id].parent).filter(|parent| parent != id);
        let (chain, mut parent) = (Vec::from_iter(std::iter::successors(Some(last), above)), None);
        for id in chain.into_iter().rev() {
            let (mark, cells) = (other[id], other.cells(id));
            let copy = match other.key(id).values().len() {
                0 => self.add_value(mark.table(), &cells, mark.cause, mark.owner)?,
                width => self.intern(mark.table(), &cells, width, mark.owner)?,
            };
            let Mark { end, key_length, .. } = self[copy];
            self[copy] = Mark { end, key_length, parent: parent.unwrap_or(copy), ..mark };
            parent = Some(copy);
        }
        Ok(parent.unwrap_or_default())
    }

    pub fn key_bytes(&self, id: MarkId) -> &[u8] {
        identity(&self.marks, &self.arena, id).1
    }

    pub fn key(&self, id: MarkId) -> Key {
        Key::from_bytes(self.key_bytes(id))
    }

    pub fn keys(&self, ids: &[MarkId]) -> Vec<Key> {
        ids.iter().map(|id| self.key(*id)).collect()
    }

    /// As many of the row's carried cells as were kept.
    pub fn cells(&self, id: MarkId) -> Vec<Value> {
        Key::from_bytes(&self.arena[start(&self.marks, id)..self[id].end as usize]).values()
    }

    /// What rows that point at this one hold.
    pub fn value(&self, plan: &Plan, id: MarkId, target: TargetId) -> Vec<Value> {
        match self[id].cause {
            Cause::Gone(_) => self.cells(id),
            _ => pick(plan, self[id].table(), &plan.targets[target].columns, &self.cells(id)),
        }
    }
}

impl std::ops::Index<MarkId> for Marks {
    type Output = Mark;

    fn index(&self, id: MarkId) -> &Mark {
        &self.marks[id as usize]
    }
}

impl std::ops::IndexMut<MarkId> for Marks {
    fn index_mut(&mut self, id: MarkId) -> &mut Mark {
        &mut self.marks[id as usize]
    }
}
