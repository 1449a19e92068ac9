//! Checks the subjects' own rows, and every column that points at what was theirs.

use oblivio_core::matching::{Inside, Matcher};
use oblivio_core::naming::names_table;
use oblivio_core::plan::TargetId;
use oblivio_core::policy::Action;
use oblivio_core::schema::{ColumnId, TableId};
use oblivio_core::value::{Key, Value};

use super::{Cell, Class, Verifier};
use crate::accounts;
use crate::erase::marks::Fate;
use crate::error::Result;
use crate::group::Owner;
use crate::notes::Topic;
use crate::read::{Direction, Read, choice, chosen, taken, too_deep, walk_for};
use crate::session::Session;
use crate::{Sql, sql};

/// A column to check, and what else to read of the rows that point.
struct Pointer<'a> {
    table: TableId,
    columns: &'a [ColumnId],
    inside: &'a Inside,
    extra: Sql,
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
        for (id, target) in plan.targets.iter().enumerate() {
            let values = self.values(session, id).await?;
            if values.is_empty() {
                continue;
            }
            for reference_id in &target.references {
                let reference = &plan.references[*reference_id];
                // A plan applies every rule by its making, so only what it keeps is of interest.
                if self.foresight.is_some() && !reference.has(Action::Keep) {
                    continue;
                }
                let (table, columns, inside) =
                    (reference.table, &reference.columns[..], &reference.inside);
                let pointer = Pointer {
                    table,
                    columns,
                    inside,
                    extra: choice(reference, Direction::Incoming),
                };
                for (owner, cell, rule) in self.find(session, &pointer, id, &values).await? {
                    let earlier = self
                        .group
                        .notes
                        .get(Topic::Chosen(*reference_id, Direction::Incoming), &cell.2);
                    let rule = earlier.map_or(chosen(&rule), |(_, rule)| rule);
                    match rule.map(|rule| reference.rules[usize::from(rule)].action) {
                        Some(Action::Keep) => self.keep(owner, &cell),
                        Some(_) if self.foresight.is_none() => {
                            self.report(owner, Class::Residue, &cell)
                        }
                        _ => {}
                    }
                }
            }
            for suspect in plan.suspects.iter().filter(|suspect| suspect.target == id) {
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
                for (owner, cell, kind) in self.find(session, &pointer, id, &values).await? {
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
        }
        Ok(())
    }

    /// The values of a target that are, or were, the subjects'.
    async fn values(
        &self,
        session: &mut Session<'_>,
        id: TargetId,
    ) -> Result<Vec<(Vec<Value>, Owner)>> {
        let (plan, group) = (self.group.plan, self.group);
        let mut values = match plan.targets[id].table {
            None => group.usable_identifiers(id, &group.owners()),
            Some(table) if table == plan.subject.table => group.values(id).to_vec(),
            Some(_) => {
                let gone = group.notes.list(Topic::Gone(id));
                let values: Vec<_> = gone.iter().map(|(value, _)| value.values()).collect();
                let taken = taken(session, plan, id, &values).await?;
                let former =
                    values.into_iter().zip(gone).enumerate().filter(|(at, _)| !taken.contains(at));
                former.map(|(_, (value, (_, owner)))| (value, owner)).collect()
            }
        };
        if let Some(marks) = self.foresight.as_ref().map(|foresight| &foresight.planned.marks) {
            let going = marks.iter().filter(|(_, m)| {
                m.fate == Fate::Deleted && Some(m.table()) == plan.targets[id].table
            });
            values.extend(going.map(|(row, mark)| (marks.value(plan, row, id), mark.owner)));
        }
        values.retain(|(_, owner)| group.is_leaving(*owner));
        Ok(values)
    }

    async fn find(
        &self,
        session: &mut Session<'_>,
        pointer: &Pointer<'_>,
        target: TargetId,
        values: &[(Vec<Value>, Owner)],
    ) -> Result<Vec<Hit>> {
        let (plan, target) = (self.group.plan, &self.group.plan.targets[target]);
        let (table, columns) = (plan.table(pointer.table), pointer.columns);
        let matcher = Matcher::new(pointer.inside, &target.equality, values.to_vec());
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
            let cell = (pointer.table, columns[columns.len() - 1], Key::of(identity));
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
