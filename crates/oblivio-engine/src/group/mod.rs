//! Subjects that are handled together, and what is known of them.

mod holds;
mod identifiers;
mod saved_rows;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use futures_util::future::BoxFuture;
use jiff::Timestamp;
use oblivio_core::matching::Matcher;
use oblivio_core::plan::{Plan, ReferenceId, TargetId, Write};
use oblivio_core::policy::Action;
use oblivio_core::policy::Expr;
use oblivio_core::schema::{ColumnId, TableId};
use oblivio_core::trace::Traces;
use oblivio_core::value::{Key, Value};
use oblivio_db::{Result, Sessions};

use self::holds::Holds;
pub(crate) use self::identifiers::Holders;
pub(crate) use self::saved_rows::SavedRows;
use crate::accounts;
use crate::accounts::{Account, SuspendedCell};
use crate::count::{Changes, Tally};
use crate::host::Host;
use crate::rewrite::NotedCells;
use crate::select::{WHOLE, pick};
use crate::stored::{Identifier, Note, Noted, Notes, Place, SubjectIndex, Topic};
use crate::tables::has_transactions;

/// Values, each with the subject whose it is.
pub(crate) type SubjectValues = Vec<(Vec<Value>, SubjectIndex)>;

/// The most subjects in one group.
pub const MOST_SUBJECTS: usize = 5_000;

/// An account to erase or to look for.
#[derive(Clone, Debug)]
pub struct Subject {
    /// Its key, which may be a [guest's](accounts::guest_key).
    pub key: Value,
    /// Its row, if that is there.
    pub row: Option<Account>,
    /// Whether that row is the tombstone that an earlier pass wrote.
    pub is_tombstone: bool,
    /// Its identifiers, from now and from earlier passes.
    pub identifiers: Vec<Identifier>,
    /// The other values by which the scan knows its person.
    pub traces: Traces,
    /// What earlier passes noted.
    pub notes: Vec<Note>,
    /// Whether its erasure is over and its notes are dropped, so that only looks can tell what was
    /// written.
    pub is_closed: bool,
    /// Where earlier scans found it. These places are searched even for values that are someone
    /// else's by now.
    pub residue: Vec<Place>,
    /// What its suspension has overwritten.
    pub suspended: Vec<SuspendedCell>,
    /// When its rows first went, if they have. Retention periods that have no column count from then.
    pub erased_at: Option<Timestamp>,
    /// Whether its erasure ended with no note of the rows that conditions spared.
    pub lacks_choices: bool,
    /// Whether its case is closed, or has been. A guest then has only the rows that the case has noted.
    pub has_closed_before: bool,
}

impl Subject {
    /// An account of which nothing is known but its key and its row.
    pub fn new(key: Value, row: Option<Account>) -> Self {
        Self {
            key,
            row,
            is_tombstone: false,
            identifiers: Vec::new(),
            traces: Traces::default(),
            notes: Vec::new(),
            is_closed: false,
            residue: Vec::new(),
            suspended: Vec::new(),
            erased_at: None,
            lacks_choices: false,
            has_closed_before: false,
        }
    }
}

/// A subject, with what has become of it in this group.
pub(crate) struct GroupMember {
    pub subject: Subject,
    /// False if it was refused, and so is one more account that stays.
    pub is_leaving: bool,
    /// Whether the erasure has tried to commit a change for it.
    pub has_tried_commit: bool,
    /// Whether its first pass has sent a tombstone before, which no trigger undid.
    pub has_tried_tombstone: bool,
    /// The labels of the template inputs that have notes of it, but have left the plan.
    pub lost_inputs: BTreeSet<String>,
}

/// At most [`MOST_SUBJECTS`] subjects, whose rows one statement can handle together.
pub struct Group<'a> {
    pub(crate) plan: &'a Plan,
    pub(crate) host: &'a dyn Host,
    pub(crate) now: Timestamp,
    pub(crate) members: Vec<GroupMember>,
    pub(crate) notes: Notes,

    /// Whether this run has begun to change the data.
    pub(crate) has_begun: bool,
    /// Whether it ends retention periods, and so has nothing to do with the accounts themselves.
    pub(crate) is_expiring: bool,
    /// The legal holds that it obeys, if it does.
    pub(crate) holds: Option<Holds>,
    /// The keys of the accounts that the last decision needs to stay: heirs, owners, and one for
    /// `keep_one`.
    pub(crate) required_accounts: Vec<Value>,

    /// For each reference, whether it is a [path](crate::paths). Empty if every row is to be listed.
    pub(crate) paths: Vec<bool>,

    /// What has been committed so far.
    pub(crate) tally: Tally,
    /// For each target in the accounts' table: the subjects' values, and a way back from them.
    values: HashMap<TargetId, (SubjectValues, Matcher<'a, SubjectIndex>)>,
    pub(crate) saved_rows: SavedRows,
    pub(crate) holders: Holders,
    /// Whether those have been read.
    pub(crate) knows_holders: bool,
}

impl<'a> Group<'a> {
    /// Gathers the subjects, and finds out who else has their identifiers.
    pub fn new<'f>(
        session: &'f mut Sessions<'_>,
        plan: &'a Plan,
        host: &'a dyn Host,
        subjects: Vec<Subject>,
        now: Timestamp,
    ) -> BoxFuture<'f, Result<Self>>
    where
        'a: 'f,
    {
        Box::pin(async move {
            let mut group = Self::gather(session, plan, host, subjects, now).await?;
            group.find_holders(session).await.map(|()| group)
        })
    }

    /// The same, for a request or for revoking. Who else has an identifier takes a read of all
    /// accounts, so it is asked only once a row is found by one.
    pub fn for_access<'f>(
        session: &'f mut Sessions<'_>,
        plan: &'a Plan,
        host: &'a dyn Host,
        subjects: Vec<Subject>,
        now: Timestamp,
    ) -> BoxFuture<'f, Result<Self>>
    where
        'a: 'f,
    {
        let tables = Vec::from_iter(plan.template_inputs.iter().map(|input| input.table));
        let mut on_the_way = plan.references.iter().zip(plan.references_to(&tables));
        match on_the_way.any(|(it, is_on_it)| is_on_it && plan.targets[it.target].table.is_none()) {
            true => Self::new(session, plan, host, subjects, now),
            false => Box::pin(Self::gather(session, plan, host, subjects, now)),
        }
    }

    /// Gathers the subjects, each with all of its identifiers.
    pub(crate) async fn gather(
        session: &mut Sessions<'_>,
        plan: &'a Plan,
        host: &'a dyn Host,
        mut subjects: Vec<Subject>,
        now: Timestamp,
    ) -> Result<Self> {
        assert!(subjects.len() <= MOST_SUBJECTS, "the caller cuts its subjects into groups");
        let mut saved_rows = SavedRows::default();
        let all = subjects.iter_mut().flat_map(|subject| &mut subject.notes);
        saved_rows.find(session, plan, all.collect()).await?;
        let stored = subjects
            .iter()
            .zip(0..)
            .flat_map(|(subject, owner)| subject.notes.iter().map(move |note| (owner, note)));
        let mut notes = Notes::load(plan, stored);
        for (subject, owner) in subjects.iter().zip(0..) {
            // A note is made before its transaction commits, and outlives a restore.
            match &subject.row {
                Some(row) if subject.is_tombstone => {
                    notes.add(Topic::Written(None), row.identity(plan), owner)
                }
                Some(row) if !row.looks_erased => {
                    notes.remove(Topic::Written(None), &row.identity(plan))
                }
                _ => {}
            }
        }
        let member = |mut subject: Subject| {
            let notes = std::mem::take(&mut subject.notes);
            let lost_inputs =
                notes.iter().filter_map(|note| note.lost_input(plan)).map(str::to_owned).collect();
            let has_tried_tombstone = subject.erased_at.is_none()
                && notes.iter().any(|note| note.is_of_account_row(plan));
            GroupMember {
                subject,
                is_leaving: true,
                has_tried_commit: false,
                has_tried_tombstone,
                lost_inputs,
            }
        };
        let mut group = Self {
            plan,
            host,
            now,
            members: subjects.into_iter().map(member).collect(),
            notes,
            saved_rows,
            values: HashMap::new(),
            holders: Holders::new(),
            knows_holders: false,
            holds: None,
            paths: Vec::new(),
            tally: Tally::default(),
            required_accounts: Vec::new(),
            has_begun: false,
            is_expiring: false,
        };
        group.refresh(session).await.map(|()| group)
    }

    /// The accounts that must stay for the last decision to hold.
    pub fn required_accounts(&self) -> &[Value] {
        &self.required_accounts
    }

    /// Whether the erasure may have deleted or overwritten anything for a subject. Revoking does
    /// not count.
    pub fn may_have_destroyed(&self, subject: usize) -> bool {
        self.members[subject].has_tried_commit || (self.has_begun && !has_transactions(self.plan))
    }

    /// Takes a subject out of the group. A decision made before this must be made again.
    pub fn withdraw(&mut self, subject: usize) {
        self.members[subject].is_leaving = false;
    }

    /// What has been committed for a subject so far.
    pub fn changes(&self, subject: usize) -> Changes {
        let owner = subject as SubjectIndex;
        self.tally.changes(self.plan, owner, self.tally.changed.contains(&owner))
    }

    /// Works out again which values are the subjects': a deleted row's may be another's by now.
    pub(crate) async fn refresh(&mut self, session: &mut Sessions<'_>) -> Result<()> {
        let plan = self.plan;
        for target in &plan.tables[plan.subject.table].targets {
            let values = self.read_values(session, *target).await?;
            let matcher = Matcher::new(WHOLE, &plan.targets[*target].equality, values.clone());
            self.values.insert(*target, (values, matcher));
        }
        Ok(())
    }

    /// Whether a subject's row has these of the tombstone's writes. Any value could be one that SQL
    /// computed, so only the case can tell of those.
    pub(crate) fn is_overwritten(&self, owner: SubjectIndex, writes: &[&Write]) -> bool {
        let subject = self.subject(owner);
        let is_known = |row: &Account| {
            !writes.iter().any(|write| matches!(write.value, Expr::Sql(_)))
                || self.notes.get(Topic::Written(None), &row.identity(self.plan)).is_some()
        };
        subject.is_tombstone
            || subject.row.as_ref().is_some_and(|row| row.looks_erased && is_known(row))
    }

    async fn read_values(&self, session: &mut Sessions<'_>, id: TargetId) -> Result<SubjectValues> {
        let (subject, columns) = (&self.plan.subject, &self.plan.targets[id].columns);
        let writes =
            Vec::from_iter(subject.tombstone.iter().filter(|it| columns.contains(&it.column)));
        let mut values = Vec::new();
        let mut former: Vec<_> =
            self.notes.list(Topic::Gone(id)).into_iter().map(|(k, o)| (k.values(), o)).collect();
        for (Subject { key, row, .. }, owner) in self.subjects() {
            match row {
                Some(_) if !writes.is_empty() && self.is_overwritten(owner, &writes) => {}
                Some(row) => {
                    values.push((pick(self.plan, subject.table, columns, &row.cells), owner))
                }
                None if id == subject.target && !self.is_guest(owner) => {
                    former.push((vec![key.clone()], owner))
                }
                None => {}
            }
        }
        // A former value that a row has again is that row's.
        let tuples: Vec<_> = former.iter().map(|(value, _)| value.clone()).collect();
        let rows = accounts::by_target(session, self.plan, id, &tuples).await?;
        values.extend(
            former.into_iter().zip(rows).filter(|(_, row)| row.is_none()).map(|(value, _)| value),
        );
        Ok(values)
    }

    /// The rule for a row that points: the `noted` one, or else the one that its conditions choose
    /// `now`.
    /// If the erasure may have spared the row and left no note of that, it stays.
    pub(crate) fn incoming_rule(
        &self,
        id: ReferenceId,
        owner: SubjectIndex,
        noted: Option<Noted>,
        now: Option<u8>,
    ) -> Option<u8> {
        if let Some((_, earlier)) = noted {
            return earlier;
        }
        let reference = &self.plan.references[id];
        let may_spare = || {
            reference.has(Action::Keep) || reference.rules.iter().all(|rule| rule.when.is_some())
        };
        let is_doubtful = self.subject(owner).lacks_choices && reference.volatile && may_spare();
        now.filter(|rule| {
            !is_doubtful || reference.rules[usize::from(*rule)].action == Action::Keep
        })
    }

    /// The cells of a table that were noted on a topic for the subjects that are leaving, by column.
    pub(crate) fn noted_cells(
        &self,
        table: TableId,
        topic: Topic,
    ) -> BTreeMap<ColumnId, NotedCells> {
        let mut by_column = BTreeMap::<_, NotedCells>::new();
        for (key, owner) in self.notes.list(topic) {
            let [row @ .., name, old] = &key.values()[..] else { continue };
            if let Some(column) = self.plan.schema.column_named(table, &name.to_text())
                && row.len() == self.plan.table(table).identity.len()
                && self.is_leaving(owner)
            {
                by_column.entry(column).or_default().insert(Key::of(row), (old.clone(), owner));
            }
        }
        by_column
    }

    pub(crate) fn is_guest(&self, owner: SubjectIndex) -> bool {
        accounts::guest_of(&self.subject(owner).key).is_some()
    }

    pub(crate) fn has_guests(&self) -> bool {
        self.subjects().any(|(_, owner)| self.is_guest(owner))
    }

    pub(crate) fn is_path(&self, id: ReferenceId) -> bool {
        self.paths.get(id) == Some(&true)
    }

    /// The subjects that were not refused.
    pub(crate) fn leaving(&self) -> Vec<SubjectIndex> {
        (0..self.members.len() as SubjectIndex).filter(|owner| self.is_leaving(*owner)).collect()
    }

    pub(crate) fn is_leaving(&self, owner: SubjectIndex) -> bool {
        self.members[usize::from(owner)].is_leaving
    }

    pub(crate) fn subject(&self, owner: SubjectIndex) -> &Subject {
        &self.members[usize::from(owner)].subject
    }

    /// Every subject with its index, whether refused or not.
    pub(crate) fn subjects(&self) -> impl Iterator<Item = (&Subject, SubjectIndex)> {
        self.members.iter().map(|member| &member.subject).zip(0..)
    }

    /// The subjects' values of a target in the accounts' table.
    pub(crate) fn values(&self, target: TargetId) -> &[(Vec<Value>, SubjectIndex)] {
        self.values.get(&target).map_or(&[], |(values, _)| values)
    }

    /// The subject that has this value of a target in the accounts' table.
    pub(crate) fn owner_of(&self, target: TargetId, value: &[Value]) -> Option<SubjectIndex> {
        self.values.get(&target)?.1.get(value)
    }
}
