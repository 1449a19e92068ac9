//! Counts rows, each once, however many rules and batches reach it.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};

use oblivio_core::plan::Plan;
use oblivio_core::schema::TableId;
use oblivio_core::value::Key;
use serde::{Deserialize, Serialize};

use crate::stored::SubjectIndex;

/// What happened to the rows of one table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Counts {
    /// Rows that were deleted.
    pub deleted: u64,
    /// Rows that stay and stopped pointing.
    pub detached: u64,
    /// Rows that stay and go on pointing, and a tombstone.
    pub kept: u64,
    /// Deleted rows that also pointed at another account.
    pub others: u64,
}

/// What an erasure changed, or would change, for one subject.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Changes {
    /// Whether there was anything to change.
    pub found: bool,
    /// The counts, by table.
    pub tables: BTreeMap<String, Counts>,
    /// The spaces that the subject was in, as `table:key`.
    pub spaces: Vec<String>,
    /// Those of them that have no member left.
    pub empty_spaces: Vec<String>,
}

impl Changes {
    /// Adds what a later pass did. A row that is kept is found by every pass, and counts once.
    pub fn add(&mut self, later: &Self) {
        self.found |= later.found;
        for (table, more) in &later.tables {
            let counts = self.tables.entry(table.clone()).or_default();
            counts.deleted += more.deleted;
            counts.detached += more.detached;
            counts.others += more.others;
            counts.kept = counts.kept.max(more.kept);
        }
        for (all, more) in
            [(&mut self.spaces, &later.spaces), (&mut self.empty_spaces, &later.empty_spaces)]
        {
            *all = Vec::from_iter(BTreeSet::from_iter(all.drain(..).chain(more.iter().cloned())));
        }
    }

    /// What of this plan has been done, given that `left` is still to do.
    pub fn done_before(mut self, left: &Self) -> Self {
        for (table, counts) in &mut self.tables {
            let left = left.tables.get(table).copied().unwrap_or_default();
            *counts = Counts {
                deleted: counts.deleted.saturating_sub(left.deleted),
                detached: counts.detached.saturating_sub(left.detached),
                others: counts.others.saturating_sub(left.others),
                kept: 0,
            };
        }
        self.tables.retain(|_, counts| *counts != Counts::default());
        let still_in = BTreeSet::from_iter(&left.spaces);
        self.spaces.retain(|space| !still_in.contains(space));
        self.empty_spaces.retain(|space| !still_in.contains(space));
        Self { found: !self.tables.is_empty(), ..self }
    }
}

/// Stands for a row where only counts depend on telling rows apart.
pub(crate) fn fingerprint(table: TableId, key: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    (table, key).hash(&mut hasher);
    hasher.finish()
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Event {
    Deleted {
        table: TableId,
        row: u64,
        owner: SubjectIndex,
        shared: bool,
    },
    Stays {
        table: TableId,
        row: u64,
        owner: SubjectIndex,
        detached: bool,
    },
    /// Rows were deleted unread.
    Swept {
        table: TableId,
        owner: SubjectIndex,
        counts: Counts,
    },
    /// An update gave a row another identity.
    Moved {
        from: u64,
        to: u64,
    },
}

impl Event {
    /// How many rows it is about.
    pub fn rows(&self) -> usize {
        match self {
            Self::Swept { counts, .. } => counts.deleted as usize,
            _ => 1,
        }
    }
}

/// How a row that stays has been counted.
#[derive(Clone, Copy)]
struct Survivor {
    owner: SubjectIndex,
    detached: bool,
}

#[derive(Clone, Default)]
pub(crate) struct Tally {
    /// The subjects of which anything changed.
    pub changed: BTreeSet<SubjectIndex>,
    counts: BTreeMap<(SubjectIndex, TableId), Counts>,
    surviving_rows: HashMap<u64, Survivor>,
    /// The spaces that each subject was in, and whether they are empty.
    pub spaces: BTreeMap<(SubjectIndex, usize, Key), bool>,
}

impl Tally {
    pub fn add(&mut self, event: Event) {
        match event {
            Event::Deleted { table, row, owner, shared } => {
                self.forget(table, row);
                let counts = self.counts.entry((owner, table)).or_default();
                counts.deleted += 1;
                counts.others += u64::from(shared);
            }
            Event::Stays { table, row, owner, detached } => {
                if self.surviving_rows.get(&row).is_none_or(|was| detached && !was.detached) {
                    self.forget(table, row);
                    self.surviving_rows.insert(row, Survivor { owner, detached });
                    *self.staying(table, Survivor { owner, detached }) += 1;
                }
            }
            Event::Swept { table, owner, counts } => self.add_counts(owner, table, counts),
            Event::Moved { from, to } => {
                let survivor = self.surviving_rows.remove(&from);
                self.surviving_rows.extend(survivor.map(|survivor| (to, survivor)));
            }
        }
    }

    /// Adds rows that were counted without being listed.
    pub fn add_counts(&mut self, owner: SubjectIndex, table: TableId, more: Counts) {
        let counts = self.counts.entry((owner, table)).or_default();
        counts.deleted += more.deleted;
        counts.detached += more.detached;
        counts.others += more.others;
    }

    fn forget(&mut self, table: TableId, row: u64) {
        if let Some(survivor) = self.surviving_rows.remove(&row) {
            *self.staying(table, survivor) -= 1;
        }
    }

    fn staying(&mut self, table: TableId, survivor: Survivor) -> &mut u64 {
        let counts = self.counts.entry((survivor.owner, table)).or_default();
        if survivor.detached { &mut counts.detached } else { &mut counts.kept }
    }

    pub fn changes(&self, plan: &Plan, owner: SubjectIndex, found: bool) -> Changes {
        let counts = self.counts.range((owner, 0)..=(owner, TableId::MAX));
        let counts = counts.filter(|(_, counts)| **counts != Counts::default());
        let spaces = self
            .spaces
            .range((owner, 0, Key::default())..)
            .take_while(|((of, ..), _)| *of == owner);
        let name = |((_, space, key), _): (&(SubjectIndex, usize, Key), &bool)| {
            format!("{}:{}", plan.table(plan.spaces[*space].table).label, key.to_text())
        };
        Changes {
            found,
            tables: counts
                .map(|((_, table), counts)| (plan.table(*table).label.clone(), *counts))
                .collect(),
            spaces: spaces.clone().map(name).collect(),
            empty_spaces: spaces.filter(|(_, is_empty)| **is_empty).map(name).collect(),
        }
    }
}
