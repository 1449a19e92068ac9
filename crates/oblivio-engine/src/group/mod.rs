//! Subjects that are handled together, and what is known of them.

use std::collections::{BTreeSet, HashMap};

use jiff::Timestamp;
use oblivio_core::matching::{Equality, Matcher};
use oblivio_core::plan::{Plan, ReferenceId, TargetId};
use oblivio_core::policy::Action;
use oblivio_core::value::{Key, Value};

use crate::accounts::{self, Account, Identifier, pick, read_source};
use crate::check::has_transactions;
use crate::erase::{Changes, Tally};
use crate::error::Result;
use crate::holds::Holds;
use crate::host::{Entry, Host};
use crate::notes::{Note, Notes, Topic};
use crate::read::{WHOLE, walk_for};
use crate::session::Session;
use crate::switch::Overwritten;
use crate::verify::Place;

/// A subject's position in its group.
pub(crate) type Owner = u16;

/// Values, each with the subject whose it is.
pub(crate) type Owned = Vec<(Vec<Value>, Owner)>;

/// The most subjects in one group.
pub const MOST_SUBJECTS: usize = 5_000;

/// An account to erase or to look for.
#[derive(Clone, Debug)]
pub struct Subject {
    /// Its key.
    pub key: Value,
    /// Its row, if that is there.
    pub row: Option<Account>,
    /// Whether that row is the tombstone that an earlier pass wrote.
    pub is_tombstone: bool,
    /// Its identifiers, from now and from earlier passes.
    pub identifiers: Vec<Identifier>,
    /// What earlier passes noted.
    pub notes: Vec<Note>,
    /// Whether its erasure is over and its notes are dropped, so that only looks can tell what was written.
    pub is_closed: bool,
    /// Where earlier scans found it. These places are searched even for values that are someone else's by now.
    pub residue: Vec<Place>,
    /// What its suspension has overwritten.
    pub suspended: Vec<Overwritten>,
    /// When its rows first went, if they have. Retention periods that have no column count from then.
    pub erased_at: Option<Timestamp>,
    /// Whether its erasure ended with no note of the rows that conditions spared.
    pub lacks_choices: bool,
}

impl Subject {
    /// An account of which nothing is known but its key and its row.
    pub fn new(key: Value, row: Option<Account>) -> Self {
        let (identifiers, notes, residue, suspended, erased_at) = Default::default();
        let (is_tombstone, is_closed, lacks_choices) = (false, false, false);
        Self {
            key,
            row,
            is_tombstone,
            identifiers,
            notes,
            is_closed,
            residue,
            suspended,
            erased_at,
            lacks_choices,
        }
    }
}

/// Who has each identifier: a subject, or `None` for any other account.
pub(crate) type Holders = HashMap<Identifier, Vec<Option<Owner>>>;

/// At most [`MOST_SUBJECTS`] subjects, whose rows one statement can handle together.
pub struct Group<'a> {
    pub(crate) plan: &'a Plan,
    pub(crate) host: &'a dyn Host,
    pub(crate) now: Timestamp,
    pub(crate) subjects: Vec<Subject>,
    /// False for a subject that was refused, and so is one more account that stays.
    pub(crate) leaving: Vec<bool>,
    pub(crate) notes: Notes,
    /// The feeds that have notes, but have left the plan.
    pub(crate) lost_feeds: BTreeSet<(Owner, String)>,
    /// Whether this run has begun to change the data.
    pub(crate) has_begun: bool,
    /// Whether it ends clocks, and so has nothing to do with the accounts themselves.
    pub(crate) is_expiring: bool,
    /// The legal holds that it heeds, if it does.
    pub(crate) holds: Option<Holds>,
    /// The keys of the accounts that the last decision needs to stay: heirs, owners, and one for `keep_one`.
    pub(crate) counted_on: Vec<Value>,
    /// The subjects for which the erasure has tried to commit a change.
    pub(crate) committed_for: BTreeSet<Owner>,
    /// What has been committed so far.
    pub(crate) tally: Tally,
    /// For each target in the accounts' table: the subjects' values, and a way back from them.
    values: HashMap<TargetId, (Owned, Matcher<'a, Owner>)>,
    pub(crate) holders: Holders,
}

impl<'a> Group<'a> {
    /// Gathers the subjects, and finds out who else has their identifiers.
    pub async fn new(
        session: &mut Session<'_>,
        plan: &'a Plan,
        host: &'a dyn Host,
        subjects: Vec<Subject>,
        now: Timestamp,
    ) -> Result<Self> {
        let mut group = Self::gather(session, plan, host, subjects, now).await?;
        group.find_holders(session).await.map(|()| group)
    }

    /// Gathers the subjects, each with all of its identifiers.
    pub(crate) async fn gather(
        session: &mut Session<'_>,
        plan: &'a Plan,
        host: &'a dyn Host,
        mut subjects: Vec<Subject>,
        now: Timestamp,
    ) -> Result<Self> {
        assert!(subjects.len() <= MOST_SUBJECTS, "the caller cuts its subjects into groups");
        let stored = subjects
            .iter()
            .zip(0..)
            .flat_map(|(s, owner)| s.notes.iter().map(move |n| (owner, n)))
            .collect::<Vec<_>>();
        let lost = |(owner, note): (Owner, &Note)| Some((owner, note.lost_feed(plan)?.to_owned()));
        let lost_feeds = stored.iter().copied().filter_map(lost).collect();
        let mut notes = Notes::load(plan, stored.into_iter());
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
        subjects.iter_mut().for_each(|subject| subject.notes = Vec::new());
        let (leaving, values, holders) =
            (vec![true; subjects.len()], HashMap::new(), HashMap::new());
        let (holds, tally, counted_on, committed_for) = Default::default();
        let mut group = Self {
            plan,
            host,
            now,
            subjects,
            leaving,
            notes,
            lost_feeds,
            values,
            holders,
            holds,
            tally,
            counted_on,
            committed_for,
            has_begun: false,
            is_expiring: false,
        };
        group.refresh(session).await.map(|()| group)
    }

    /// The accounts that must stay for the last decision to hold.
    pub fn counted_on(&self) -> &[Value] {
        &self.counted_on
    }

    /// Whether the erasure may have deleted or overwritten anything for a subject. Revoking does not count.
    pub fn may_have_destroyed(&self, subject: usize) -> bool {
        self.committed_for.contains(&(subject as Owner))
            || (self.has_begun && !has_transactions(self.plan))
    }

    /// Takes a subject out of the group. A decision made before this must be made again.
    pub fn withdraw(&mut self, subject: usize) {
        self.leaving[subject] = false;
    }

    /// What has been committed for a subject so far.
    pub fn changes(&self, subject: usize) -> Changes {
        let owner = subject as Owner;
        self.tally.changes(self.plan, owner, self.tally.changed.contains(&owner))
    }

    /// Works out again which values are the subjects': a deleted row's may be another's by now.
    pub(crate) async fn refresh(&mut self, session: &mut Session<'_>) -> Result<()> {
        let plan = self.plan;
        for target in &plan.tables[plan.subject.table].targets {
            let values = self.read_values(session, *target).await?;
            let matcher = Matcher::new(WHOLE, &plan.targets[*target].equality, values.clone());
            self.values.insert(*target, (values, matcher));
        }
        Ok(())
    }

    async fn read_values(&self, session: &mut Session<'_>, id: TargetId) -> Result<Owned> {
        let (subject, columns) = (&self.plan.subject, &self.plan.targets[id].columns);
        let overwritten = subject.tombstone.iter().any(|write| columns.contains(&write.column));
        let mut values = Vec::new();
        let mut former: Vec<_> =
            self.notes.list(Topic::Gone(id)).into_iter().map(|(k, o)| (k.values(), o)).collect();
        for (Subject { key, row, is_tombstone, .. }, owner) in self.subjects.iter().zip(0..) {
            match row {
                Some(row) if overwritten && (row.looks_erased || *is_tombstone) => {}
                Some(row) => {
                    values.push((pick(self.plan, subject.table, columns, &row.cells), owner))
                }
                None if id == subject.target => former.push((vec![key.clone()], owner)),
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

    pub(crate) async fn find_holders(&mut self, session: &mut Session<'_>) -> Result<()> {
        let mut holders = Holders::new();
        for identifier in &self.plan.subject.identifiers {
            let kind = &self.plan.targets[identifier.target].label;
            let own = self.subjects.iter().flat_map(|s| &s.identifiers).filter(|i| i.kind == *kind);
            let values = own.map(|own| vec![own.value.as_str().into()]).collect();
            holders.extend(self.read_holders(session, identifier.target, values).await?);
        }
        self.holders = holders;
        Ok(())
    }

    /// Who has these values of an identifier's target now.
    pub(crate) async fn read_holders(
        &self,
        session: &mut Session<'_>,
        id: TargetId,
        values: Vec<Vec<Value>>,
    ) -> Result<Holders> {
        let (plan, mut holders) = (self.plan, Holders::new());
        let kinds =
            plan.subject.identifiers.iter().filter(|it| it.target == id && !values.is_empty());
        let sources = Vec::from_iter(kinds.flat_map(|identifier| &identifier.sources));
        let matcher = Matcher::new(
            WHOLE,
            &[Equality::Identifier],
            values.into_iter().map(|value| (value, ())),
        );
        for source in sources {
            let keys =
                walk_for(session, (plan.table(source.table), &[source.column]), &matcher).await?;
            let (read, target, _) = read_source(session, plan, source);
            let (mut held, mut ties) = (Vec::new(), Vec::new());
            read.rows(session, &keys, &mut |mut row| {
                ties.push(row.split_off(1));
                held.push(Identifier::new(&plan.targets[id].label, &row[0]));
                Ok(())
            })
            .await?;
            let rows = accounts::by_target(session, plan, target, &ties).await?;
            for ((held, tie), row) in held.into_iter().zip(&ties).zip(rows) {
                if let (Some(held), Some(row)) = (held, row.filter(|row| row.is_account)) {
                    // A new account may have been given the key of a subject that has just gone.
                    let is_same = |owner: &Owner| {
                        self.subject(*owner)
                            .row
                            .as_ref()
                            .is_some_and(|own| own.created == row.created)
                    };
                    holders
                        .entry(held)
                        .or_default()
                        .push(self.owner_of(target, tie).filter(is_same));
                }
            }
        }
        Ok(holders)
    }

    /// Whether an account that stays, other than `owner`, is among those that have `identifier`. One
    /// that has given it up again may have left rows under it, so that counts too.
    pub(crate) fn is_shared(
        &self,
        holders: &Holders,
        identifier: &Identifier,
        owner: Owner,
    ) -> bool {
        let stays = |holder: Owner| holder != owner && !self.is_leaving(holder);
        match holders.get(identifier) {
            Some(holders) => holders.iter().any(|holder| holder.is_none_or(stays)),
            None => {
                self.notes.has(Topic::Ceded)
                    && self.notes.get(Topic::Ceded, &self.ceded(identifier, owner)).is_some()
            }
        }
    }

    fn ceded(&self, identifier: &Identifier, owner: Owner) -> Key {
        Key::of([
            &identifier.kind.as_str().into(),
            &identifier.value.as_str().into(),
            &self.subject(owner).key,
        ])
    }

    /// Commits to the state which identifiers other accounts have been seen to have.
    pub async fn save_shared_identifiers(&mut self) -> Result<()> {
        let mut new = Notes::default();
        for owner in self.owners() {
            let is_another = |it: &&Identifier| {
                self.holders.get(*it).is_some_and(|holders| holders.contains(&None))
            };
            let keys = self
                .subject(owner)
                .identifiers
                .iter()
                .filter(is_another)
                .map(|it| self.ceded(it, owner));
            keys.filter(|key| self.notes.get(Topic::Ceded, key).is_none())
                .for_each(|key| new.add(Topic::Ceded, key, owner));
        }
        if new.has(Topic::Ceded) {
            self.host.save(Entry { notes: new.to_stored(self.plan), ..Entry::default() }).await?;
            self.notes.absorb(new);
        }
        Ok(())
    }

    /// The rule for a row that points and has no note, given the one that its conditions choose now.
    /// If the erasure may have spared it and left no note of that, it stays.
    pub(crate) fn unnoted_choice(
        &self,
        id: ReferenceId,
        owner: Owner,
        now: Option<u8>,
    ) -> Option<u8> {
        let reference = &self.plan.references[id];
        let may_spare = || {
            reference.has(Action::Keep) || reference.rules.iter().all(|rule| rule.when.is_some())
        };
        let is_doubtful = self.subject(owner).lacks_choices && reference.volatile && may_spare();
        now.filter(|rule| {
            !is_doubtful || reference.rules[usize::from(*rule)].action == Action::Keep
        })
    }

    /// The subjects that were not refused.
    pub(crate) fn owners(&self) -> Vec<Owner> {
        (0..self.subjects.len() as Owner).filter(|owner| self.is_leaving(*owner)).collect()
    }

    pub(crate) fn is_leaving(&self, owner: Owner) -> bool {
        self.leaving[usize::from(owner)]
    }

    pub(crate) fn subject(&self, owner: Owner) -> &Subject {
        &self.subjects[usize::from(owner)]
    }

    /// The subjects' values of a target in the accounts' table.
    pub(crate) fn values(&self, target: TargetId) -> &[(Vec<Value>, Owner)] {
        self.values.get(&target).map_or(&[], |(values, _)| values)
    }

    /// The subject that has this value of a target in the accounts' table.
    pub(crate) fn owner_of(&self, target: TargetId, value: &[Value]) -> Option<Owner> {
        self.values.get(&target)?.1.get(value)
    }

    /// A subject's identifiers, each with whether an account that stays has it too.
    pub(crate) fn identifiers(&self, owner: Owner) -> impl Iterator<Item = (&Identifier, bool)> {
        self.subject(owner)
            .identifiers
            .iter()
            .map(move |it| (it, self.is_shared(&self.holders, it, owner)))
    }

    /// The values of an identifier's target that are these subjects' alone.
    pub(crate) fn usable_identifiers(&self, target: TargetId, owners: &[Owner]) -> Owned {
        let all =
            owners.iter().flat_map(|owner| self.identifiers(*owner).map(move |i| (i, *owner)));
        let own = all.filter(|((identifier, shared), _)| {
            !shared && identifier.kind == self.plan.targets[target].label
        });
        own.map(|((identifier, _), owner)| (vec![identifier.value.as_str().into()], owner))
            .collect()
    }

    /// The kinds of a subject's identifiers that are not used, since another account has them too.
    pub fn shared_identifiers(&self, subject: usize) -> Vec<String> {
        let shared = self.identifiers(subject as Owner).filter(|(_, shared)| *shared);
        shared.map(|(identifier, _)| identifier.kind.trim_start_matches('@').to_owned()).collect()
    }
}
