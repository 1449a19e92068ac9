//! Refuses an erasure by which somebody else would lose.

use std::collections::{BTreeMap, BTreeSet};

use oblivio_core::matching::Matcher;
use oblivio_core::policy::Action;
use oblivio_core::refusal::Refusal;
use oblivio_core::schema::TableId;
use oblivio_core::value::{Key, Value};
use oblivio_db::{Error, ErrorKind, LOCKED, Result, Sessions, Sql, sql};

use super::marks::{Cause, MarkId, Outcome, RuleId};
use super::row_plan::{Change, RefusalKind, literal};
use super::{Origin, Traversal};
use crate::accounts;
use crate::select::{Read, WHOLE, pick};
use crate::stored::SubjectIndex;

impl Traversal<'_> {
    /// Names what erases a row, for a message.
    fn describe_cause(&self, cause: Cause) -> String {
        let plan = self.plan;
        match cause {
            Cause::Rule(rule) => format!("the rule for `{}`", plan.place(rule.reference())),
            Cause::Unneeded(target) => {
                let references = plan.targets[target as usize].references.iter();
                let pointers =
                    references.filter(|id| plan.references[**id].has(Action::DeleteTarget));
                let places: Vec<_> = pointers.map(|id| format!("`{}`", plan.place(*id))).collect();
                format!("`delete_target` on {}", places.join(" or "))
            }
            Cause::Emptied(space) => {
                format!("emptying `{}`", plan.table(plan.spaces[space as usize].table).label)
            }
            Cause::Due => "the end of its period".to_owned(),
            _ => "erasing the account".to_owned(),
        }
    }

    /// Deals with a rule that reaches a row of the accounts' table.
    /// Returns false if the row is no account, and so is erased like any other.
    pub(super) fn guard_account(
        &mut self,
        id: MarkId,
        row: &[Value],
        cause: Cause,
        origin: Origin,
    ) -> bool {
        let Origin { parent, owner } = origin;
        let (plan, subject) = (self.plan, &self.plan.subject);
        let whose =
            self.group.owner_of(subject.target, &pick(plan, subject.table, &[subject.key], row));
        if whose.is_none() && !row[self.width(subject.table) - 1].is_true() {
            return false;
        }
        let described = self.describe_cause(cause);
        match (cause, parent) {
            _ if whose != Some(owner) => self.refuse(RefusalKind::Rule, owner, || {
                Refusal::ErasesOtherAccount { cause: described }
            }),
            (Cause::Rule(rule), Some(parent)) if plan.leaves_tombstone() => {
                let columns = &plan.table(subject.table).columns;
                let can_unlink = !plan.references[rule.reference()].inside.is_whole()
                    || rule.of(plan).detached.iter().all(|column| columns[*column].nullable);
                let change = if can_unlink { Change::Unlink } else { Change::Stuck };
                self.edit(id, parent, rule, change);
            }
            _ if plan.leaves_tombstone() || self.found.marks[id].is_erased() => {}
            _ => self.refuse(RefusalKind::Survivor, owner, || Refusal::ErasesLaterAccount {
                cause: described,
            }),
        }
        true
    }

    pub(super) async fn find_refusals(&mut self, session: &mut Sessions<'_>) -> Result<()> {
        self.refuse_stuck_rows();
        self.refuse_lost_placeholders(session).await?;
        self.refuse_shared_values(session).await?;
        self.refuse_spaces_with_members(session).await?;
        self.refuse_retained_rows(session).await
    }

    fn deleted_from(&self, table: TableId) -> Vec<MarkId> {
        let is_from = |id: &MarkId| {
            let mark = &self.found.marks[*id];
            mark.outcome == Outcome::Deleted && mark.table() == table
        };
        self.found.erased.iter().copied().filter(is_from).collect()
    }

    fn refuse_stuck_rows(&mut self) {
        let plan = self.plan;
        let stuck = self.found.live_edits().filter(|edit| edit.change == Change::Stuck);
        let stuck =
            stuck.filter(|edit| !self.released.contains(&(edit.row, edit.rule.reference())));
        // A tombstone is still there to point at.
        let stuck =
            stuck.filter(|edit| self.found.marks[edit.parent].outcome != Outcome::Tombstone);
        // Without a foreign key, a row that a later batch takes can wait for it.
        let stuck = stuck.filter(|edit| {
            plan.references[edit.rule.reference()].foreign_key || !self.is_planned_to_go(edit.row)
        });
        for edit in stuck.copied().collect::<Vec<_>>() {
            let described = self.describe_cause(self.found.marks[edit.parent].cause);
            self.refuse(RefusalKind::Survivor, edit.owner, || Refusal::StillReferenced {
                cause: described,
                place: plan.place(edit.rule.reference()),
            });
        }
    }

    fn is_planned_to_go(&self, row: MarkId) -> bool {
        let (table, key) = (self.found.marks[row].table(), self.found.marks.key(row));
        self.mode.planned().is_some_and(|planned| {
            planned
                .marks
                .find(table, &key)
                .is_some_and(|id| planned.marks[id].outcome == Outcome::Deleted)
        })
    }

    async fn refuse_lost_placeholders(&mut self, session: &mut Sessions<'_>) -> Result<()> {
        let plan = self.plan;
        let replacing =
            self.found.live_edits().filter(|edit| edit.rule.of(plan).replace_with.is_some());
        let mut used: BTreeMap<RuleId, BTreeSet<SubjectIndex>> = BTreeMap::new();
        for edit in replacing {
            used.entry(edit.rule).or_default().insert(edit.owner);
        }
        for (rule, owners) in used {
            let (reference, place) =
                (&plan.references[rule.reference()], plan.place(rule.reference()));
            let placeholder = literal(rule.of(plan).replace_with.as_ref());
            let (Some(placeholder), Some(table), [_]) =
                (placeholder, plan.targets[reference.target].table, &reference.columns[..])
            else {
                continue;
            };
            let (target, found) = (&plan.targets[reference.target], plan.table(table));
            let (mut exists, mut erased) = (false, None);
            let (read, values) =
                (Read::identified(session, found, &[]), [vec![placeholder.clone()]]);
            read.pointing(session, plan, target, &target.columns, &values, &mut |row| {
                exists = true;
                erased =
                    self.found.marks.find(table, &Key::of(&row)).map(|id| self.found.marks[id]);
                Ok(())
            })
            .await?;
            if let Some(mark) = erased.filter(|mark| mark.is_erased()) {
                self.refuse(RefusalKind::Rule, mark.owner, || Refusal::ErasesPlaceholder { place });
            } else if !exists && reference.foreign_key {
                for owner in owners {
                    self.refuse(RefusalKind::Rule, owner, || Refusal::MissingPlaceholder {
                        table: found.label.clone(),
                        place: place.clone(),
                    });
                }
            }
        }
        Ok(())
    }

    /// A row that points at a value which a survivor has too is as much the survivor's.
    async fn refuse_shared_values(&mut self, session: &mut Sessions<'_>) -> Result<()> {
        let plan = self.plan;
        for (id, parents) in std::mem::take(&mut self.shared_value_parents) {
            let target = &plan.targets[id];
            let Some(table) = target.table else { continue };
            let values: Vec<_> =
                parents.iter().map(|parent| self.found.marks.value(plan, *parent, id)).collect();
            let owners = parents.iter().map(|parent| self.found.marks[*parent].owner);
            let matcher = Matcher::new(WHOLE, &target.equality, values.iter().cloned().zip(owners));
            let identity = &plan.table(table).identity;
            let read = Read::identified(session, plan.table(table), &target.columns);
            read.pointing(session, plan, target, &target.columns, &values, &mut |row| {
                let mark = self.found.marks.find(table, &Key::of(&row[..identity.len()]));
                let survives = !mark.is_some_and(|mark| self.found.marks[mark].is_erased());
                if let Some(owner) = matcher.get(&row[identity.len()..]).filter(|_| survives) {
                    self.refuse(RefusalKind::Survivor, owner, || Refusal::SharedValue {
                        place: target.label.clone(),
                    });
                }
                Ok(())
            })
            .await?;
        }
        Ok(())
    }

    async fn refuse_spaces_with_members(&mut self, session: &mut Sessions<'_>) -> Result<()> {
        let plan = self.plan;
        for (index, space) in plan.spaces.iter().enumerate() {
            let mut ids = self.deleted_from(space.table);
            ids.retain(|id| self.found.marks[*id].cause != Cause::Emptied(index as u32));
            let values: Vec<_> = ids
                .iter()
                .map(|id| self.found.marks.value(plan, *id, space.space.target))
                .collect();
            let rows = self.shared_rows(session, space.space.target, &values).await?;
            for at in BTreeSet::from_iter(self.with_members_left(session, index, &rows).await?) {
                let mark = self.found.marks[ids[at]];
                let (described, label) =
                    (self.describe_cause(mark.cause), &plan.table(space.table).label);
                self.refuse(RefusalKind::Rule, mark.owner, || Refusal::SpaceHasMembers {
                    cause: described,
                    space: format!("{label}:{}", Key::of(&values[at]).to_text()),
                });
            }
        }
        Ok(())
    }

    async fn refuse_retained_rows(&mut self, session: &mut Sessions<'_>) -> Result<()> {
        let (plan, now) = (self.plan, self.group.now);
        let starting =
            self.found.clocks.iter().map(|(at, clock)| (self.found.edits[*at].row, clock.clone()));
        let mut clocks: Vec<_> = starting
            .filter(|(row, _)| self.found.marks[*row].outcome == Outcome::Deleted)
            .collect();
        for (id, table) in
            plan.schema.tables.iter().enumerate().filter(|(id, _)| plan.tables[*id].has_retention)
        {
            let ids = self.deleted_from(id);
            let keys: Vec<_> = ids
                .iter()
                .map(|row| Key::of(&pick(plan, id, &table.key, &self.found.marks.cells(*row))))
                .collect();
            session.end_read().await?;
            let running = self.group.host.retention_periods(&table.label, &keys).await?;
            clocks.extend(
                ids.into_iter().zip(running).filter_map(|(row, clock)| Some((row, clock?))),
            );
        }
        for (row, clock) in clocks.into_iter().filter(|(_, clock)| clock.until > now) {
            let mark = self.found.marks[row];
            let described = self.describe_cause(mark.cause);
            self.refuse(RefusalKind::Rule, mark.owner, || Refusal::RetainedRow {
                cause: described,
                place: clock.rule,
                until: clock.until.strftime("%F").to_string(),
                reason: clock.reason,
            });
        }
        Ok(())
    }

    /// Whether `keep_one` holds of an account that stays.
    pub(super) async fn another_matches_keep_one(
        &mut self,
        session: &mut Sessions<'_>,
    ) -> Result<bool> {
        let (plan, group, subject) = (self.plan, self.group, &self.plan.subject);
        let Some(keep_one) = &subject.keep_one else { return Ok(true) };
        let table = plan.table(subject.table);
        let mut most = 8;
        loop {
            let mut keys = Vec::new();
            let read = Read::columns(session, table, &[subject.key]).only(subject.when.as_ref());
            read.then(sql![format!("LIMIT {most}")])
                .matching(session, keep_one.into(), &mut |key| {
                    keys.push(key);
                    Ok(())
                })
                .await?;
            let saw_all = keys.len() < most;
            keys.retain(|key| {
                !group.owner_of(subject.target, key).is_some_and(|owner| group.is_leaving(owner))
            });
            let mut found = accounts::by_target(session, plan, subject.target, &keys).await?;
            let mut dead = accounts::tombstones(session, plan, group.host, &mut found).await?;
            dead.extend(accounts::leaving(group.host, &found).await?);
            let mut alive = found.iter().enumerate().filter(|(at, _)| !dead.contains(at));
            if let Some(account) = alive.find_map(|(_, account)| account.as_ref()) {
                if self.locking() {
                    // Two erasures must not each count on the other's subject.
                    let (row, condition) = (account.identity(plan), Some(keep_one.into()));
                    self.lock_unchanged(session, subject.table, &[row], condition).await?;
                }
                self.found.required_accounts.push(account.key.clone());
                return Ok(true);
            }
            if saw_all {
                return Ok(false);
            }
            most *= 8;
        }
    }

    /// Locks rows that a decision rests on. If one has changed meanwhile, the transaction starts over.
    pub(super) async fn lock_unchanged(
        &self,
        session: &mut Sessions<'_>,
        table: TableId,
        keys: &[Key],
        condition: Option<Sql>,
    ) -> Result<()> {
        let table = self.plan.table(table);
        let read = Read::identified(session, table, &[]).only(condition).locking(true);
        let is_there = read.collect(session, keys).await?.len() == BTreeSet::from_iter(keys).len();
        if is_there { Ok(()) } else { Err(Error::new(ErrorKind::Busy, LOCKED)) }
    }
}
