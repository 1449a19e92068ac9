//! Checks the subjects' own rows, and every column that points at what was theirs.

use std::collections::{BTreeMap, HashMap};

use oblivio_core::cell::Unreadable;
use oblivio_core::matching::{Inside, Matcher};
use oblivio_core::naming::names_table;
use oblivio_core::plan::{Reference, Target, TargetId};
use oblivio_core::policy::Action;
use oblivio_core::schema::{ColumnId, Table, TableId};
use oblivio_core::value::{Key, Value};
use oblivio_db::{Result, Sessions, Sql, sql};

use super::{ACCOUNT_ID, Cell, Verifier};
use crate::accounts;
use crate::group::SubjectValues;
use crate::select::{
    MOST_PROBED_VALUES, Probe, Read, chosen, may_find, rule_choice, taken, walk_for,
};
use crate::stored::{Direction, SubjectIndex, Topic};
use crate::traverse::{Outcome, RuleId};

/// A column to check, and what else to read of the rows that point.
struct Pointer<'a> {
    table: TableId,
    columns: &'a [ColumnId],
    inside: &'a Inside,
    extra: Sql,
}

/// Values of a target, each with the subject whose it is or was.
pub(super) struct Values {
    pub own: SubjectValues,
    /// Those that another row has by now, of subjects that an earlier scan found.
    pub taken: SubjectValues,
}

/// The values of a target that columns are searched for.
struct Search {
    target: TargetId,
    values: SubjectValues,
    /// Whether other rows have them by now. They then count only where an earlier scan found them.
    are_taken: bool,
}

/// A cell that points at a subject's value.
#[derive(Clone)]
struct Hit {
    owner: SubjectIndex,
    cell: Cell,
    /// What else was read of its row.
    extra: Value,
    /// Why it could not be read, if it only mentions the value.
    doubt: Option<Unreadable>,
}

fn is_found_by_index(
    table: &Table,
    columns: &[ColumnId],
    inside: &Inside,
    target: &Target,
) -> bool {
    inside.is_whole() && target.table.is_some() && table.is_indexed(columns)
}

impl Verifier<'_> {
    /// An account's row is residue, unless it has become a tombstone.
    pub(super) async fn accounts(&mut self, session: &mut Sessions<'_>) -> Result<()> {
        let (plan, group) = (self.group.plan, self.group);
        let present =
            group.subjects().filter_map(|(subject, owner)| Some((subject.row.as_ref()?, owner)));
        let (before, owners): (Vec<_>, Vec<SubjectIndex>) = present.unzip();
        let keys: Vec<_> = before.iter().map(|account| account.key.clone()).collect();
        let now = accounts::find(session, plan, group.host, &keys).await?;
        for ((before, now), owner) in before.into_iter().zip(now).zip(owners) {
            let Some(now) = now.filter(|now| now.created == before.created) else { continue };
            let cell = Cell {
                table: plan.subject.table,
                column: plan.subject.key,
                row: now.identity(plan),
            };
            let is_erased = group.notes.get(Topic::Written(None), &cell.row).is_some();
            match is_erased || self.prediction.is_some() {
                true => self.keep(owner, &cell),
                false => self.report(owner, &cell, "account", None),
            }
        }
        Ok(())
    }

    pub(super) async fn references(&mut self, session: &mut Sessions<'_>) -> Result<()> {
        let plan = self.group.plan;
        self.covered.references = (plan.references.len() + plan.suspects.len()) as u64;
        for id in 0..plan.targets.len() {
            let Values { own, taken } = self.values(session, id).await?;
            for (values, are_taken) in
                [(own, false), (taken, true)].into_iter().filter(|(values, _)| !values.is_empty())
            {
                let search = Search { target: id, values, are_taken };
                self.ruled_columns(session, &search).await?;
                self.suspect_columns(session, &search).await?;
            }
        }
        for search in self.kept_tombstones(session).await? {
            self.ruled_columns(session, &search).await?;
            self.suspect_columns(session, &search).await?;
        }
        Ok(())
    }

    /// The values of the subjects' other rows that stay as tombstones.
    async fn kept_tombstones(&mut self, session: &mut Sessions<'_>) -> Result<Vec<Search>> {
        let (plan, mut searches) = (self.group.plan, Vec::new());
        for (id, owners) in std::mem::take(&mut self.tombstones) {
            let (table, keys) = (plan.table(id), Vec::from_iter(owners.keys().cloned()));
            for target in &plan.tables[id].targets {
                let read = Read::identified(session, table, &plan.targets[*target].columns);
                let value = |mut row: Vec<Value>| {
                    let value = row.split_off(table.identity.len());
                    Some((value, *owners.get(&Key::of(&row))?))
                };
                let rows = read.collect(session, &keys).await?.into_iter();
                searches.push(Search {
                    target: *target,
                    values: rows.filter_map(value).collect(),
                    are_taken: false,
                });
            }
        }
        Ok(searches)
    }

    async fn ruled_columns(&mut self, session: &mut Sessions<'_>, search: &Search) -> Result<()> {
        let plan = self.group.plan;
        let mut kept: BTreeMap<RuleId, HashMap<Key, SubjectIndex>> = BTreeMap::new();
        // A plan applies every rule by its making, unless a cell cannot be read or edited.
        let is_predicted = self.prediction.is_some();
        let is_certain = |reference: &Reference| is_predicted && reference.inside.is_whole();
        let all =
            plan.targets[search.target].references.iter().map(|id| (id, &plan.references[*id]));
        let open = Vec::from_iter(all.filter(|(_, it)| !is_certain(it) || it.has(Action::Keep)));
        let places =
            Vec::from_iter(open.iter().map(|(_, it)| (it.table, &it.columns[..], &it.inside)));
        let may_point = self.may_point(session, &places, search).await?;
        for ((id, reference), _) in
            open.into_iter().zip(may_point).filter(|(_, may)| *may).collect::<Vec<_>>()
        {
            let is_certain = is_certain(reference);
            let (table, columns, inside) =
                (reference.table, &reference.columns[..], &reference.inside);
            let pointer = Pointer {
                table,
                columns,
                inside,
                extra: rule_choice(reference, Direction::Incoming),
            };
            for hit in self.find(session, &pointer, search).await? {
                let Hit { owner, cell, extra: rule, .. } = hit.clone();
                let earlier =
                    self.group.notes.get(Topic::Chosen(*id, Direction::Incoming), &cell.row);
                let rule = self.group.incoming_rule(*id, owner, earlier, chosen(&rule));
                let Some(rule) = rule else { continue };
                let rule = RuleId::new(*id, rule);
                if rule.of(plan).action == Action::Keep {
                    self.keep(owner, &cell);
                    if rule.of(plan).is_tombstone {
                        self.tombstones.entry(table).or_default().insert(cell.row.clone(), owner);
                    }
                    kept.entry(rule).or_default().insert(cell.row, owner);
                } else if !is_certain {
                    self.report_hit(&hit, search, None);
                }
            }
        }
        self.undecided_in_kept_rows(session, &kept).await?;
        match self.prediction {
            None => self.overwritten_columns(session, kept).await,
            Some(_) => Ok(()),
        }
    }

    async fn suspect_columns(&mut self, session: &mut Sessions<'_>, search: &Search) -> Result<()> {
        let plan = self.group.plan;
        let suspects = Vec::from_iter(plan.suspects.iter().filter(|suspect| {
            suspect.target == search.target
                && !plan.is_skipped(suspect.table, suspect.column)
                && plan.table(suspect.table).access.why_unreadable().is_none()
        }));
        let places =
            suspects.iter().map(|it| (it.table, std::slice::from_ref(&it.column), &it.inside));
        let may_point = self.may_point(session, &Vec::from_iter(places), search).await?;
        for (suspect, _) in
            suspects.into_iter().zip(may_point).filter(|(_, may)| *may).collect::<Vec<_>>()
        {
            let table = plan.table(suspect.table);
            let extra = suspect.type_column.map_or_else(
                || sql!["1"],
                |c| Sql::list(session.dialect(table).select(table, &[c])),
            );
            let pointer = Pointer {
                table: suspect.table,
                columns: &[suspect.column],
                inside: &suspect.inside,
                extra,
            };
            for hit in self.find(session, &pointer, search).await? {
                let Hit { cell, extra: kind, .. } = &hit;
                let is_named = || {
                    kind.as_str()
                        .is_some_and(|kind| names_table(kind, plan.table(plan.subject.table)))
                };
                if (suspect.type_column.is_none() || is_named())
                    && !self.after(cell, Value::Int(1))?.is_null()
                {
                    self.report_hit(&hit, search, Some(&suspect.fix));
                }
            }
        }
        Ok(())
    }

    fn report_hit(&mut self, hit: &Hit, search: &Search, fix: Option<&String>) {
        let (plan, Hit { owner, cell, doubt, .. }) = (self.group.plan, hit);
        let target = &plan.targets[search.target];
        let kind = match target.table {
            Some(table) if table == plan.subject.table => ACCOUNT_ID.to_owned(),
            Some(table) => format!("id of an erased row of {}", plan.table(table).label),
            None => super::scan::identifier_kind(&target.label),
        };
        match doubt {
            Some(why) => {
                let place = plan.table(cell.table).place(&[cell.column]);
                self.unseen.insert((place, why.reason(), Some(*owner)));
            }
            None => self.report(*owner, cell, &kind, fix),
        }
    }

    /// The values of a target that are, or were, the subjects'.
    pub(super) async fn values(&self, session: &mut Sessions<'_>, id: TargetId) -> Result<Values> {
        let (plan, group) = (self.group.plan, self.group);
        let gone = group.notes.list(Topic::Gone(id)).into_iter();
        let mut gone = Vec::from_iter(gone.map(|(value, owner)| (value.values(), owner)));
        let (mut own, mut taken): (SubjectValues, SubjectValues) = match plan.targets[id].table {
            None => (group.usable_identifiers(id, &group.leaving()), Vec::new()),
            Some(table) if table == plan.subject.table => {
                let keys =
                    group.subjects().map(|(subject, owner)| (vec![subject.key.clone()], owner));
                gone.extend(
                    keys.filter(|(_, owner)| id == plan.subject.target && !group.is_guest(*owner)),
                );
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
        if let Some(marks) = self.prediction.as_ref().map(|prediction| &prediction.planned.marks) {
            let going = marks.iter().filter(|(_, m)| {
                m.outcome == Outcome::Deleted && Some(m.table()) == plan.targets[id].table
            });
            own.extend(going.map(|(row, mark)| (marks.value(plan, row, id), mark.owner)));
        }
        own.retain(|(_, owner)| group.is_leaving(*owner));
        taken.retain(|(_, owner)| {
            group.is_leaving(*owner) && !group.subject(*owner).residue.is_empty()
        });
        Ok(Values { own, taken })
    }

    /// For each place, whether it is worth a search of its own.
    async fn may_point(
        &self,
        session: &mut Sessions<'_>,
        places: &[(TableId, &[ColumnId], &Inside)],
        search: &Search,
    ) -> Result<Vec<bool>> {
        let (plan, mut answers) = (self.group.plan, Vec::new());
        let target = &plan.targets[search.target];
        while let Some((first, ..)) =
            places.get(answers.len()).filter(|_| search.values.len() <= MOST_PROBED_VALUES)
        {
            let database = plan.table(*first).database;
            let rest = places[answers.len()..]
                .iter()
                .take_while(|it| plan.table(it.0).database == database);
            let probes = rest.map(|&(table, columns, inside)| {
                let table = plan.table(table);
                let is_exact = is_found_by_index(table, columns, inside, target);
                let values = search.values.iter().map(|(value, _)| value.clone()).collect();
                Probe { table, columns, inside, target, values, is_indexed: is_exact, is_exact }
            });
            let some = may_find(session.at(database), plan, probes).await?;
            answers.extend(if some.is_empty() { vec![true] } else { some });
        }
        answers.resize(places.len(), true);
        Ok(answers)
    }

    async fn find(
        &self,
        session: &mut Sessions<'_>,
        pointer: &Pointer<'_>,
        search: &Search,
    ) -> Result<Vec<Hit>> {
        let column = pointer.columns[pointer.columns.len() - 1];
        let is_wanted = |(_, owner): &&(Vec<Value>, SubjectIndex)| {
            !search.are_taken || self.was_found(*owner, pointer.table, column)
        };
        let values = Vec::from_iter(search.values.iter().filter(is_wanted).cloned());
        if values.is_empty() {
            return Ok(Vec::new());
        }
        let (plan, target) = (self.group.plan, &self.group.plan.targets[search.target]);
        let (table, columns) = (plan.table(pointer.table), pointer.columns);
        let matcher = Matcher::new(pointer.inside, &target.equality, values.clone());
        let by_index = is_found_by_index(table, columns, pointer.inside, target);
        let walked =
            if by_index { None } else { Some(walk_for(session, table, columns, &matcher).await?) };
        let read = Read::identified(session, table, columns).and([pointer.extra.clone()]);
        let mut hits = Vec::new();
        let visit = &mut |mut row: Vec<Value>| {
            let extra = row.pop().unwrap_or(Value::Null);
            let (identity, cells) = row.split_at(table.identity.len());
            let cell = Cell { table: pointer.table, column, row: Key::of(identity) };
            let mut cells = cells.to_vec();
            if !pointer.inside.is_whole() {
                cells[0] = self.after(&cell, cells[0].clone())?;
            }
            let (owners, doubt) = match matcher.read(&cells) {
                Ok(owners) => (owners, None),
                Err(why) => (matcher.mentioned(&cells[0]), Some(why)),
            };
            let hit = |owner| Hit { owner, cell: cell.clone(), extra: extra.clone(), doubt };
            hits.extend(owners.into_iter().map(hit));
            Ok(())
        };
        match walked {
            Some(keys) => read.rows(session, &keys, visit).await?,
            None => {
                let values: Vec<_> = values.iter().map(|(value, _)| value.clone()).collect();
                read.pointing(session, plan, target, columns, &values, visit).await?;
            }
        }
        Ok(hits)
    }
}
