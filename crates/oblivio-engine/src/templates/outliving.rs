//! The person's rows that outlast their erasure and name a user at a provider, such as a customer
//! whose invoices must be kept. The row stays, and the user still ends with the person.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use jiff::Timestamp;
use oblivio_core::matching::Equality;
use oblivio_core::plan::{Plan, Reference};
use oblivio_core::policy::Action;
use oblivio_core::schema::{ColumnId, TableId};
use oblivio_core::value::{Key, Value};
use oblivio_db::{Result, Sessions};

use super::read_cells;
use crate::accounts;
use crate::group::Group;
use crate::select::Read;
use crate::stored::{Notes, SubjectIndex, Topic};
use crate::traverse::{Cause, Change, MarkId, Mode, Outcome, RowPlan, Traversal, literal};

/// A row that stays, and the references through which the erasure reached it. It has none if the
/// row goes when a retention period ends.
struct Candidate {
    owner: SubjectIndex,
    reached_by: Vec<usize>,
}

impl Group<'_> {
    /// Notes on such rows of these subjects that are not noted yet. Changes nothing.
    pub(crate) async fn new_outliving(
        &self,
        session: &mut Sessions<'_>,
        owners: &[SubjectIndex],
    ) -> Result<Notes> {
        let (plan, mut notes) = (self.plan, Notes::default());
        let template_inputs = plan
            .template_inputs
            .iter()
            .enumerate()
            .filter(|(_, input)| input.is_for_provider && plan.can_outlive(input.table));
        let template_inputs = Vec::from_iter(template_inputs.filter(|_| !self.is_expiring));
        let tables = Vec::from_iter(BTreeSet::from_iter(
            template_inputs.iter().map(|(_, input)| input.table),
        ));
        if tables.is_empty() {
            return Ok(notes);
        }
        let mode = Mode::MarkOnly { at: Timestamp::MAX, towards: Some(&tables) };
        let (found, _) = Traversal::of_subjects(session, self, mode, owners).await?;
        for table in tables {
            let rows = candidates(plan, &found, table);
            let owned = Vec::from_iter(rows.iter().map(|(key, row)| (key.clone(), row.owner)));
            for (id, input) in template_inputs.iter().filter(|(_, input)| input.table == table) {
                for (owner, cells) in read_cells(session, plan, input, owned.clone()).await? {
                    notes.add(Topic::SurvivingCells(*id), cells, owner);
                }
            }
            // A row that is someone else's too goes on naming its user, who is then reported as shared.
            let shared = self.shared_rows(session, table, &rows).await?;
            for (key, owner) in owned.into_iter().filter(|(key, _)| !shared.contains(key)) {
                notes.add(Topic::Outliving(table), key, owner);
            }
        }
        notes.retain(|topic, key, _| self.notes.get(topic, key).is_none());
        session.end_read().await.map(|()| notes)
    }

    /// Those of the rows that also hang from a space, or from another row that they would go with.
    async fn with_other_parents(
        &self,
        session: &mut Sessions<'_>,
        id: TableId,
        rows: &HashMap<Key, Candidate>,
    ) -> Result<Vec<Key>> {
        let (plan, table) = (self.plan, self.plan.table(id));
        let owning = plan.references.iter().enumerate().filter(|(_, it)| {
            it.table == id
                && it.inside.is_whole()
                && plan.targets[it.target].table.is_some()
                && (plan.shows_owner(it) || it.has(Action::Delete))
        });
        let to_spaces = table
            .foreign_keys
            .iter()
            .filter(|key| plan.spaces.iter().any(|space| space.table == key.parent));
        let parents = owning
            .map(|(at, it)| (Some(at), &it.columns))
            .chain(to_spaces.map(|key| (None, &key.columns)));
        let (keys, mut shared) = (Vec::from_iter(rows.keys().cloned()), Vec::new());
        for (reference, columns) in Vec::from_iter(parents) {
            Read::identified(session, table, columns)
                .rows(session, &keys, &mut |row| {
                    let (identity, value) = row.split_at(table.identity.len());
                    let is_other = |row: &Candidate| {
                        !row.reached_by.is_empty()
                            && reference.is_none_or(|id| !row.reached_by.contains(&id))
                    };
                    if !value.iter().any(Value::is_null)
                        && rows.get(&Key::of(identity)).is_some_and(is_other)
                    {
                        shared.push(Key::of(identity));
                    }
                    Ok(())
                })
                .await?;
        }
        Ok(shared)
    }

    /// Those of the rows that another account points at: itself, or by a row of its own such as a
    /// membership.
    async fn with_other_members(
        &self,
        session: &mut Sessions<'_>,
        id: TableId,
        rows: &HashMap<Key, Candidate>,
    ) -> Result<HashSet<Key>> {
        let (plan, table, mut shared) = (self.plan, self.plan.table(id), HashSet::new());
        let (keys, subject) = (Vec::from_iter(rows.keys().cloned()), &plan.subject);
        let spelling = |value: &[Value]| {
            Key::of(&Vec::from_iter(value.iter().map(|part| Equality::Exact.canonical(part))))
        };
        for (child, columns, targets) in pointers_to(plan, id) {
            let owning = plan.references.iter().filter(|it| {
                it.table == child && it.has(Action::Delete) && is_to_accounts(plan, it)
            });
            let mut users = Vec::from_iter(owning.map(|it| (it.target, it.columns.clone())));
            users.extend((child == subject.table).then(|| (subject.target, vec![subject.key])));
            let spaces = plan.spaces.iter().filter(|space| space.members == child);
            users.extend(spaces.map(|space| (space.user.target, space.user.columns.clone())));
            if users.is_empty() {
                continue;
            }
            let (mut values, mut by_value) = (Vec::new(), HashMap::new());
            Read::identified(session, table, &targets)
                .rows(session, &keys, &mut |mut row| {
                    let value = row.split_off(table.identity.len());
                    by_value.insert(spelling(&value), Key::of(&row));
                    values.push(value);
                    Ok(())
                })
                .await?;
            for (target, user) in users {
                Read::columns(session, plan.table(child), &[&columns[..], &user].concat())
                    .having(session, &columns, &values, &mut |row| {
                        let (value, user) = row.split_at(columns.len());
                        if !user.iter().any(Value::is_null)
                            && !self
                                .owner_of(target, user)
                                .is_some_and(|owner| self.is_leaving(owner))
                        {
                            shared.extend(by_value.get(&spelling(value)).cloned());
                        }
                        Ok(())
                    })
                    .await?;
            }
        }
        Ok(shared)
    }

    /// The rows that these notes or the group's own say are a subject's alone, but for any that the
    /// application has given to another account since.
    pub(crate) async fn outliving_rows(
        &self,
        session: &mut Sessions<'_>,
        planned_cells: &Notes,
    ) -> Result<HashSet<(TableId, Key)>> {
        let (plan, mut all) = (self.plan, HashSet::new());
        for id in 0..plan.tables.len() {
            let noted = [&self.notes, planned_cells]
                .into_iter()
                .flat_map(|notes| notes.list(Topic::Outliving(id)));
            let keys = Vec::from_iter(
                noted.filter(|(_, owner)| self.is_leaving(*owner)).map(|(key, _)| key.clone()),
            );
            let mut keys = self.still_ownerless(session, id, keys).await?;
            keys.extend(self.retained_for_others(session, id, planned_cells).await?);
            all.extend(keys.into_iter().map(|key| (id, key)));
        }
        Ok(all)
    }

    /// The rows that name the same users as the subjects' do, and are only retained for an account
    /// that is erased.
    async fn retained_for_others(
        &self,
        session: &mut Sessions<'_>,
        id: TableId,
        planned_cells: &Notes,
    ) -> Result<Vec<Key>> {
        let (plan, table, mut naming) = (self.plan, self.plan.table(id), Vec::new());
        if !plan.tables[id].has_retention {
            return Ok(Vec::new());
        }
        for (at, input) in plan
            .template_inputs
            .iter()
            .enumerate()
            .filter(|(_, it)| it.table == id && it.is_for_provider)
        {
            let noted = [&self.notes, planned_cells].into_iter().flat_map(|notes| {
                [Topic::SurvivingCells(at), Topic::ErasedCells(at)].map(|topic| notes.list(topic))
            });
            let cells = Vec::from_iter(noted.flatten().map(|(cells, _)| cells.values()));
            Read::identified(session, table, &table.key)
                .having(session, &input.columns, &cells, &mut |row| {
                    let (identity, key) = row.split_at(table.identity.len());
                    naming.push((Key::of(identity), Key::of(key)));
                    Ok(())
                })
                .await?;
        }
        session.end_read().await?;
        let (identities, keys): (Vec<_>, Vec<_>) = naming.into_iter().unzip();
        let mut rows = HashMap::new();
        for (identity, clock) in
            identities.into_iter().zip(self.host.retention_periods(&table.label, &keys).await?)
        {
            let is_its_rule = |at: &usize| {
                clock.as_ref().is_some_and(|clock| clock.rule == plan.place(*at))
                    && plan.shows_owner(&plan.references[*at])
            };
            let reached_by = Vec::from_iter((0..plan.references.len()).filter(is_its_rule));
            if !reached_by.is_empty() {
                rows.insert(identity, Candidate { owner: 0, reached_by });
            }
        }
        if rows.is_empty() {
            return Ok(Vec::new());
        }
        let shared = self.shared_rows(session, id, &rows).await?;
        let own = Vec::from_iter(rows.into_keys().filter(|key| !shared.contains(key)));
        self.still_ownerless(session, id, own).await
    }

    async fn shared_rows(
        &self,
        session: &mut Sessions<'_>,
        id: TableId,
        rows: &HashMap<Key, Candidate>,
    ) -> Result<HashSet<Key>> {
        let mut shared = self.with_other_members(session, id, rows).await?;
        shared.extend(self.with_other_parents(session, id, rows).await?);
        Ok(shared)
    }

    /// Those of these rows that the application has not given to another account.
    async fn still_ownerless(
        &self,
        session: &mut Sessions<'_>,
        id: TableId,
        mut keys: Vec<Key>,
    ) -> Result<Vec<Key>> {
        let (plan, table) = (self.plan, self.plan.table(id));
        let owning = plan
            .references
            .iter()
            .filter(|it| it.table == id && is_to_accounts(plan, it) && plan.shows_owner(it));
        for reference in Vec::from_iter(owning.filter(|_| !keys.is_empty())) {
            let placeholders =
                reference.rules.iter().filter_map(|rule| literal(rule.replace_with.as_ref()));
            let placeholders = Vec::from_iter(placeholders.map(Value::to_text));
            let (mut rows, mut users) = (Vec::new(), Vec::new());
            Read::identified(session, table, &reference.columns)
                .rows(session, &keys, &mut |mut row| {
                    let user = row.split_off(table.identity.len());
                    if self.owner_of(reference.target, &user).is_none()
                        && !placeholders.contains(&Key::of(&user).to_text())
                    {
                        rows.push(Key::of(&row));
                        users.push(user);
                    }
                    Ok(())
                })
                .await?;
            let found = accounts::by_target(session, plan, reference.target, &users).await?;
            let given = HashSet::<_>::from_iter(
                rows.into_iter().zip(found).filter(|(_, it)| it.is_some()).map(|(row, _)| row),
            );
            keys.retain(|key| !given.contains(key));
        }
        Ok(keys)
    }
}

fn is_to_accounts(plan: &Plan, reference: &Reference) -> bool {
    reference.inside.is_whole() && plan.targets[reference.target].table == Some(plan.subject.table)
}

/// The tables and columns that point at `table`, each with the columns that they point at.
fn pointers_to(plan: &Plan, table: TableId) -> BTreeSet<(TableId, Vec<ColumnId>, Vec<ColumnId>)> {
    let declared = plan.schema.tables.iter().enumerate().flat_map(|(id, child)| {
        let keys = child.foreign_keys.iter().filter(|key| key.parent == table);
        keys.map(move |key| (id, key.columns.clone(), key.parent_columns.clone()))
    });
    let ruled = plan
        .references
        .iter()
        .filter(|it| it.inside.is_whole())
        .map(|it| (it.table, &it.columns, it.target));
    let members =
        plan.spaces.iter().map(|space| (space.members, &space.space.columns, space.space.target));
    let named =
        ruled.chain(members).filter(|(.., target)| plan.targets[*target].table == Some(table));
    declared
        .chain(named.map(|(id, columns, target)| {
            (id, columns.clone(), plan.targets[target].columns.clone())
        }))
        .collect()
}

/// The rows of `table` that stay for now and are a subject's, in a traversal for which every period
/// has ended.
fn candidates(plan: &Plan, found: &RowPlan, table: TableId) -> HashMap<Key, Candidate> {
    let (marks, mut rows) = (&found.marks, BTreeMap::<MarkId, Candidate>::new());
    let mut is_retained = vec![false; marks.len()];
    for (id, mark) in found.erased.iter().map(|id| (*id, &marks[*id])) {
        is_retained[id as usize] = is_retained[mark.parent as usize]
            || matches!(mark.cause, Cause::Rule(rule) if rule.of(plan).retention.is_some());
        if is_retained[id as usize] && mark.table() == table {
            rows.insert(id, Candidate { owner: mark.owner, reached_by: Vec::new() });
        }
    }
    for edit in found
        .edits
        .iter()
        .filter(|edit| edit.change == Change::AsRuled && marks[edit.row].outcome == Outcome::Stays)
    {
        let reference = &plan.references[edit.rule.reference()];
        if reference.table == table && plan.shows_owner(reference) {
            let row = rows
                .entry(edit.row)
                .or_insert(Candidate { owner: edit.owner, reached_by: Vec::new() });
            row.reached_by.push(edit.rule.reference());
        }
    }
    rows.into_iter().map(|(id, row)| (marks.key(id), row)).collect()
}
