//! Checks the subjects' own rows, and every column that points at what was theirs.

use std::collections::{BTreeMap, HashMap};

use oblivio_core::matching::{Inside, Matcher};
use oblivio_core::naming::names_table;
use oblivio_core::plan::TargetId;
use oblivio_core::policy::Action;
use oblivio_core::schema::{ColumnId, TableId};
use oblivio_core::value::{Key, Value};

use super::{Cell, Class, Verifier};
use crate::accounts;
use crate::erase::marks::{Fate, RuleId};
use crate::error::Result;
use crate::group::{Owned, Owner};
use crate::notes::Topic;
use crate::read::{Direction, Read, choice, chosen, taken, too_deep, walk_for};
use crate::rewrite::Rewrite;
use crate::session::Session;
use crate::{Sql, sql};

/// A column to check, and what else to read of the rows that point.
struct Pointer<'a> {
    table: TableId,
    columns: &'a [ColumnId],
    inside: &'a Inside,
    extra: Sql,
}

/// Values of a target, each with the subject whose it is or was.
pub(super) struct Values {
    pub own: Owned,
    /// Those that another row has by now, of subjects that an earlier scan found.
    pub taken: Owned,
}

/// Whose a found cell is, the cell, and what else was read.
type Hit = (Owner, Cell, Value);

impl Verifier<'_> {
    /// An account's row is residue, unless it has become a tombstone.
    pub(super) async fn accounts(&mut self, session: &mut Session<'_>) -> Result<()> {
        let (plan, group) = (self.group.plan, self.group);
        let present = group
            .subjects
            .iter()
            .zip(0..)
            .filter_map(|(subject, owner)| Some((subject.row.as_ref()?, owner)));
        let (before, owners): (Vec<_>, Vec<Owner>) = present.unzip();
        let keys: Vec<_> = before.iter().map(|account| account.key.clone()).collect();
        let now = accounts::find(session, plan, group.host, &keys).await?;
        for ((before, now), owner) in before.into_iter().zip(now).zip(owners) {
            let Some(now) = now.filter(|now| now.created == before.created) else { continue };
            let cell = (plan.subject.table, plan.subject.key, now.identity(plan));
            let is_erased = group.notes.get(Topic::Written(None), &cell.2).is_some();
            match is_erased || self.foresight.is_some() {
                true => self.keep(owner, &cell),
                false => self.report(owner, Class::Residue, &cell),
            }
        }
        Ok(())
    }

    pub(super) async fn references(&mut self, session: &mut Session<'_>) -> Result<()> {
        let plan = self.group.plan;
        self.covered.references = (plan.references.len() + plan.suspects.len()) as u64;
        for id in 0..plan.targets.len() {
            let Values { own, taken } = self.values(session, id).await?;
            for (values, are_taken) in
                [(own, false), (taken, true)].into_iter().filter(|(values, _)| !values.is_empty())
            {
                self.ruled_columns(session, id, &values, are_taken).await?;
                self.suspect_columns(session, id, &values, are_taken).await?;
            }
        }
        Ok(())
    }

    async fn ruled_columns(
        &mut self,
        session: &mut Session<'_>,
        target: TargetId,
        values: &Owned,
        are_taken: bool,
    ) -> Result<()> {
        let plan = self.group.plan;
        let mut kept: BTreeMap<RuleId, HashMap<Key, Owner>> = BTreeMap::new();
        for id in &plan.targets[target].references {
            let reference = &plan.references[*id];
            // A plan applies every rule by its making, so only what it keeps is of interest.
            if self.foresight.is_some() && !reference.has(Action::Keep) {
                continue;
            }
            let (table, columns, inside) =
                (reference.table, &reference.columns[..], &reference.inside);
            let pointer =
                Pointer { table, columns, inside, extra: choice(reference, Direction::Incoming) };
            for (owner, cell, rule) in
                self.find(session, &pointer, (target, values, are_taken)).await?
            {
                let earlier =
                    self.group.notes.get(Topic::Chosen(*id, Direction::Incoming), &cell.2);
                let now = self.group.unnoted_choice(*id, owner, chosen(&rule));
                let Some(rule) = earlier.map_or(now, |(_, rule)| rule) else { continue };
                let rule = RuleId::new(*id, rule);
                if rule.of(plan).action == Action::Keep {
                    self.keep(owner, &cell);
                    kept.entry(rule).or_default().insert(cell.2, owner);
                } else if self.foresight.is_none() {
                    self.report(owner, Class::Residue, &cell);
                }
            }
        }
        match self.foresight {
            None => self.overwritten_columns(session, kept).await,
            Some(_) => Ok(()),
        }
    }

    /// A cell that a `keep` rule overwrites is residue for as long as it has anything else.
    async fn overwritten_columns(
        &mut self,
        session: &mut Session<'_>,
        kept: BTreeMap<RuleId, HashMap<Key, Owner>>,
    ) -> Result<()> {
        let plan = self.group.plan;
        for (rule, rows) in kept {
            let table = plan.references[rule.reference()].table;
            let rewrite = Rewrite::new(plan.table(table), &rule.lasting_writes(plan));
            if rewrite.is_empty() {
                continue;
            }
            for cell in rewrite
                .outstanding(session, self.group.host, &Vec::from_iter(rows.keys().cloned()), false)
                .await?
            {
                if let Some(owner) = rows.get(&cell.row).filter(|_| !cell.value.is_null()) {
                    self.report(*owner, Class::Residue, &(table, cell.column, cell.row));
                }
            }
        }
        Ok(())
    }

    async fn suspect_columns(
        &mut self,
        session: &mut Session<'_>,
        target: TargetId,
        values: &Owned,
        are_taken: bool,
    ) -> Result<()> {
        let plan = self.group.plan;
        for suspect in plan.suspects.iter().filter(|suspect| suspect.target == target) {
            let table = plan.table(suspect.table);
            if plan.is_skipped(suspect.table, suspect.column)
                || table.access.why_unreadable().is_some()
            {
                continue;
            }
            let extra = suspect
                .type_column
                .map_or_else(|| sql!["1"], |c| Sql::list(session.dialect.select(table, &[c])));
            let pointer = Pointer {
                table: suspect.table,
                columns: &[suspect.column],
                inside: &suspect.inside,
                extra,
            };
            for (owner, cell, kind) in
                self.find(session, &pointer, (target, values, are_taken)).await?
            {
                let is_named = || {
                    kind.as_str()
                        .is_some_and(|kind| names_table(kind, plan.table(plan.subject.table)))
                };
                if (suspect.type_column.is_none() || is_named())
                    && !self.after(&cell, Value::Int(1))?.is_null()
                {
                    self.report(owner, Class::Residue, &cell);
                }
            }
        }
        Ok(())
    }

    /// The values of a target that are, or were, the subjects'.
    pub(super) async fn values(&self, session: &mut Session<'_>, id: TargetId) -> Result<Values> {
        let (plan, group) = (self.group.plan, self.group);
        let mut gone = Vec::from_iter(
            group
                .notes
                .list(Topic::Gone(id))
                .into_iter()
                .map(|(value, owner)| (value.values(), owner)),
        );
        let (mut own, mut taken): (Owned, Owned) = match plan.targets[id].table {
            None => (group.usable_identifiers(id, &group.owners()), Vec::new()),
            Some(table) if table == plan.subject.table => {
                let keys = group
                    .subjects
                    .iter()
                    .zip(0..)
                    .map(|(subject, owner)| (vec![subject.key.clone()], owner));
                gone.extend(keys.filter(|_| id == plan.subject.target));
                gone.retain(|(value, owner)| group.owner_of(id, value) != Some(*owner));
                (group.values(id).to_vec(), gone)
            }
            Some(_) => {
                let values = Vec::from_iter(gone.iter().map(|(value, _)| value.clone()));
                let (taken, mut parts) =
                    (taken(session, plan, id, &values).await?, [Vec::new(), Vec::new()]);
                gone.into_iter()
                    .enumerate()
                    .for_each(|(at, value)| parts[usize::from(taken.contains(&at))].push(value));
                parts.into()
            }
        };
        if let Some(marks) = self.foresight.as_ref().map(|foresight| &foresight.planned.marks) {
            let going = marks.iter().filter(|(_, m)| {
                m.fate == Fate::Deleted && Some(m.table()) == plan.targets[id].table
            });
            own.extend(going.map(|(row, mark)| (marks.value(plan, row, id), mark.owner)));
        }
        own.retain(|(_, owner)| group.is_leaving(*owner));
        taken.retain(|(_, owner)| {
            group.is_leaving(*owner) && !group.subject(*owner).residue.is_empty()
        });
        Ok(Values { own, taken })
    }

    async fn find(
        &self,
        session: &mut Session<'_>,
        pointer: &Pointer<'_>,
        (target, values, are_taken): (TargetId, &Owned, bool),
    ) -> Result<Vec<Hit>> {
        let column = pointer.columns[pointer.columns.len() - 1];
        let is_wanted = |(_, owner): &&(Vec<Value>, Owner)| {
            !are_taken || self.was_found(*owner, pointer.table, column)
        };
        let values = Vec::from_iter(values.iter().filter(is_wanted).cloned());
        if values.is_empty() {
            return Ok(Vec::new());
        }
        let (plan, target) = (self.group.plan, &self.group.plan.targets[target]);
        let (table, columns) = (plan.table(pointer.table), pointer.columns);
        let matcher = Matcher::new(pointer.inside, &target.equality, values.clone());
        let by_index =
            pointer.inside.is_whole() && target.table.is_some() && table.is_indexed(columns);
        let walked = if by_index {
            None
        } else {
            Some(walk_for(session, (table, columns), &matcher).await?)
        };
        let read = Read::columns(session, table, &[&table.identity[..], columns].concat())
            .and([pointer.extra.clone()]);
        let mut hits = Vec::new();
        let visit = &mut |mut row: Vec<Value>| {
            let extra = row.pop().unwrap_or(Value::Null);
            let (identity, cells) = row.split_at(table.identity.len());
            let cell = (pointer.table, column, Key::of(identity));
            let owners = matcher.find(cells).map_err(too_deep)?;
            hits.extend(owners.into_iter().map(|owner| (owner, cell.clone(), extra.clone())));
            Ok(())
        };
        match walked {
            Some(keys) => read.rows(session, &keys, visit).await?,
            None => {
                let values: Vec<_> = values.iter().map(|(value, _)| value.clone()).collect();
                read.pointing(session, (plan, target), columns, &values, visit).await?;
            }
        }
        Ok(hits)
    }
}
