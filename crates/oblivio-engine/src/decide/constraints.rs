//! Predicts what the database would reject, before a case is past cancelling: a broken `CHECK`,
//! `NOT NULL`, unique or foreign key, and a large object that the role may not remove.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use oblivio_core::matching::Equality;
use oblivio_core::plan::{Plan, Write};
use oblivio_core::policy::{Expr, Fragment};
use oblivio_core::refusal::Refusal;
use oblivio_core::schema::{ColumnId, Index, Kind, Table, TableId};
use oblivio_core::token;
use oblivio_core::value::{Key, Value};
use oblivio_db::dialect::{Among, Dialect};
use oblivio_db::{ErrorKind, Result, Sessions, Sql, sql};

use crate::large_objects;
use crate::select::{LOOKUP, Read};
use crate::stored::SubjectIndex;
use crate::traverse::{Change, MarkId, Outcome, RefusalKind, RowPlan, literal, writes};

/// Rows of one table that stay and get the same values.
struct Overwrite<'a> {
    id: TableId,
    table: &'a Table,
    writes: Vec<Write>,
    /// What in the policy writes them, for a message.
    writer: String,
    /// Whether `on_conflict` has dealt with collisions.
    deletes_on_conflict: bool,
    rows: HashMap<Key, SubjectIndex>,
}

/// Adds a refusal for each subject whose changes the database would not take.
pub(super) async fn refuse_predicted_failures(
    session: &mut Sessions<'_>,
    plan: &Plan,
    planned: &mut RowPlan,
) -> Result<()> {
    let mut refusals = foreign_large_objects(session, plan, planned).await?;
    for overwrite in overwrites(plan, planned) {
        let (table, writer) = (overwrite.table, || overwrite.writer.clone());
        let mut refuse = |owners: BTreeSet<SubjectIndex>, why: Refusal| {
            refusals.extend(owners.into_iter().map(|owner| (owner, why.clone())));
        };
        for (constraint, condition) in overwrite.conditions() {
            let why = Refusal::BreaksConstraint {
                writer: writer(),
                constraint,
                table: table.label.clone(),
            };
            refuse(overwrite.failing(session, &condition).await?, why);
        }
        for column in overwrite.dangling(session, plan).await? {
            let why = Refusal::BreaksForeignKey { writer: writer(), place: table.place(&[column]) };
            refuse(overwrite.rows.values().copied().collect(), why);
        }
        for index in overwrite.unique_indexes() {
            let why =
                Refusal::BreaksUniqueIndex { writer: writer(), place: table.place(&index.columns) };
            refuse(overwrite.colliding(session, index, planned).await?, why);
        }
    }
    for (owner, why) in refusals {
        planned.refusals.entry((RefusalKind::Rule, owner)).or_insert(why);
    }
    session.end_read().await
}

async fn foreign_large_objects(
    session: &mut Sessions<'_>,
    plan: &Plan,
    planned: &RowPlan,
) -> Result<Vec<(SubjectIndex, Refusal)>> {
    let has_objects = |table: &Table| !table.large_object_columns().is_empty();
    let has_objects = Vec::from_iter(plan.schema.tables.iter().map(has_objects));
    let (mut rows, mut refusals) = (BTreeMap::<_, Vec<Key>>::new(), Vec::new());
    let deleted = planned.marks.iter().filter(|(_, mark)| mark.outcome == Outcome::Deleted);
    for (id, mark) in deleted.filter(|(_, mark)| has_objects[mark.table()]) {
        rows.entry((mark.owner, mark.table())).or_default().push(planned.marks.key(id));
    }
    for ((owner, table), keys) in rows {
        let numbers = large_objects::in_rows(session, plan.table(table), &keys).await?;
        if let Some(other) =
            large_objects::foreign_owner(session.of(plan.table(table)), &numbers).await?
        {
            let (table, role) =
                (plan.table(table).label.clone(), plan.database_of(table).role.clone());
            refusals.push((owner, Refusal::ForeignLargeObject { table, owner: other, role }));
        }
    }
    Ok(refusals)
}

fn overwrites<'a>(plan: &'a Plan, planned: &RowPlan) -> Vec<Overwrite<'a>> {
    let marks = &planned.marks;
    let is_constrained = Vec::from_iter(plan.references.iter().map(|reference| {
        let mut rules = reference.rules.iter();
        !plan.table(reference.table).checks.is_empty()
            || rules.any(|rule| rule.replace_with.is_some() || !rule.writes.is_empty())
    }));
    let tables = BTreeSet::from_iter(
        plan.references.iter().zip(is_constrained).filter(|(_, is)| *is).map(|(it, _)| it.table),
    );
    let mut by_row: BTreeMap<MarkId, (BTreeSet<_>, BTreeSet<SubjectIndex>)> = BTreeMap::new();
    for edit in planned.live_edits().filter(|edit| {
        edit.pending && edit.change != Change::Stuck && tables.contains(&marks[edit.row].table())
    }) {
        let (rules, owners) = by_row.entry(edit.row).or_default();
        rules.insert((edit.rule, edit.change));
        owners.insert(edit.owner);
    }
    let mut alike: BTreeMap<_, HashMap<Key, SubjectIndex>> = BTreeMap::new();
    for (row, (rules, owners)) in by_row {
        // A later subject's conditions will see what an earlier one has written, and may choose
        // other rules.
        let is_open = owners.len() > 1
            && rules.iter().any(|(rule, _)| plan.references[rule.reference()].volatile);
        let owner = owners.last().filter(|_| !is_open);
        alike
            .entry(Vec::from_iter(rules))
            .or_default()
            .extend(owner.map(|owner| (marks.key(row), *owner)));
    }
    let mut all = Vec::from_iter(alike.into_iter().map(|(rules, rows)| {
        let (reference, id) =
            (rules[0].0.reference(), plan.references[rules[0].0.reference()].table);
        let (writer, deletes_on_conflict) = (
            format!("the rule for `{}`", plan.place(reference)),
            rules.iter().any(|(rule, _)| rule.of(plan).delete_on_conflict),
        );
        Overwrite {
            id,
            table: plan.table(id),
            writes: writes(plan, &rules),
            writer,
            deletes_on_conflict,
            rows,
        }
    }));
    let subject = &plan.subject;
    all.push(Overwrite {
        id: subject.table,
        table: plan.table(subject.table),
        writes: [&subject.tombstone[..], &subject.suspend].concat(),
        writer: "the tombstone in [subject]".to_owned(),
        deletes_on_conflict: false,
        rows: planned.tombstones.iter().map(|id| (marks.key(*id), marks[*id].owner)).collect(),
    });
    all.retain(|overwrite| !overwrite.rows.is_empty());
    all
}

impl Overwrite<'_> {
    fn write_to(&self, column: ColumnId) -> Option<&Write> {
        self.writes.iter().find(|write| write.column == column && write.member.is_none())
    }

    /// Whether it is known what a column will hold. A trigger may fix a row before it is checked.
    fn is_predictable(&self, id: ColumnId) -> bool {
        let column = &self.table.columns[id];
        let is_edited =
            self.write_to(id).is_none() && self.writes.iter().any(|write| write.column == id);
        let is_triggered =
            self.table.triggers.as_ref().is_some_and(|code| assigns(code, &column.name));
        !(is_edited || is_triggered || column.generated)
    }

    /// What a cell will hold.
    fn after(&self, dialect: &dyn Dialect, id: ColumnId) -> Sql {
        let column = &self.table.columns[id];
        let literal = match self.write_to(id).map(|write| &write.value) {
            None => return dialect.column(self.table, id),
            Some(Expr::Unique(template)) => {
                token::fill(template, column, &[1; 32]).unwrap_or(Value::Null)
            }
            Some(Expr::Literal(value)) => value.clone(),
            Some(value) => return dialect.expr(value, column).unwrap_or_default(),
        };
        // SQLite converts a value only as it stores it.
        let stored = match (column.kind, &literal) {
            (Kind::Text, Value::Int(_)) => Value::Text(literal.to_text()),
            (Kind::Integer | Kind::Boolean, Value::Text(_)) => Equality::Exact.canonical(&literal),
            _ => literal,
        };
        dialect.typed(&stored, column)
    }

    fn mentioned(&self, condition: &Fragment) -> Vec<ColumnId> {
        self.table
            .visible_columns()
            .filter(|(_, column)| condition.mentions(&column.name))
            .map(|(id, _)| id)
            .collect()
    }

    /// The conditions that these writes could break, each with what a message calls it.
    fn conditions(&self) -> Vec<(String, Fragment)> {
        let checks = self.table.checks.iter().map(|check| {
            (format!("the constraint `{}`", check.name), check.sql.clone(), check.is_validated)
        });
        let computed = self.writes.iter().filter(|write| matches!(write.value, Expr::Sql(_)));
        let required = computed
            .map(|write| &self.table.columns[write.column])
            .filter(|column| !column.nullable)
            .map(|column| {
                (
                    format!("`NOT NULL` on `{}`", column.name),
                    format!("\"{}\" IS NOT NULL", column.name.replace('"', "\"\"")),
                    true,
                )
            });
        let at_stake = |(name, sql, is_validated): (String, String, bool)| {
            let condition = Fragment::parse(&sql).ok()?;
            let columns = self.mentioned(&condition);
            let is_touched = !is_validated || columns.iter().any(|id| self.write_to(*id).is_some());
            (is_touched && columns.iter().all(|id| self.is_predictable(*id)))
                .then_some((name, condition))
        };
        checks.chain(required).filter_map(at_stake).collect()
    }

    /// The subjects that have a row for which `condition` would be false.
    async fn failing(
        &self,
        session: &mut Sessions<'_>,
        condition: &Fragment,
    ) -> Result<BTreeSet<SubjectIndex>> {
        let table = self.table;
        let dialect = session.dialect(table);
        let names = Vec::from_iter((0..table.identity.len()).map(|at| format!("oblivio_{at}")));
        let identity = dialect.select(table, &table.identity).into_iter().zip(names.clone());
        let cells = self
            .mentioned(condition)
            .into_iter()
            .map(|id| (self.after(dialect, id), dialect.quote(&table.columns[id].name)));
        let select =
            Sql::list(identity.chain(cells).map(|(value, name)| sql![value, " AS ", name]));
        let (keys, mut owners) =
            (Vec::from_iter(self.rows.keys().map(Key::values)), BTreeSet::new());
        for tuples in keys.chunks(dialect.most_tuples(table.identity.len()).min(LOOKUP)) {
            let rows = dialect.among(&Among::rows(table, tuples));
            let after = Sql::select(select.clone(), dialect.table(table), rows);
            let from = sql!["(", after, ") AS ", dialect.quote(&table.name)];
            let query = Sql::select(Sql::list(names.clone()), from, sql!["NOT ", condition]);
            match session.of(table).rows(query).await {
                Ok(rows) => {
                    owners.extend(rows.iter().filter_map(|row| self.rows.get(&Key::of(row))))
                }
                // The catalogue's text for it cannot be run as a query. The write itself will tell.
                Err(error) if matches!(error.kind, ErrorKind::Statement | ErrorKind::BadValue) => {
                    break;
                }
                Err(error) => return Err(error),
            }
        }
        Ok(owners)
    }

    /// The columns that would get a value which their foreign key's parent does not have.
    async fn dangling(&self, session: &mut Sessions<'_>, plan: &Plan) -> Result<Vec<ColumnId>> {
        let mut columns = Vec::new();
        for key in &self.table.foreign_keys {
            let (&[column], parent) = (&key.columns[..], plan.table(key.parent)) else { continue };
            let value = self.write_to(column).and_then(|write| literal(Some(&write.value)));
            let Some(value) = value.filter(|value| !value.is_null()) else { continue };
            if !self.is_predictable(column) || parent.access.why_unreadable().is_some() {
                continue;
            }
            let read = Read::columns(session, parent, &key.parent_columns);
            let rows =
                read.collect_having(session, &key.parent_columns, &[vec![value.clone()]]).await?;
            columns.extend(rows.is_empty().then_some(column));
        }
        Ok(columns)
    }

    /// The unique indexes in which these writes could make two rows alike.
    fn unique_indexes(&self) -> Vec<&Index> {
        let at_stake = |index: &&Index| {
            let written = Vec::from_iter(index.columns.iter().filter_map(|id| self.write_to(*id)));
            let never_collides = |write: &&Write| {
                matches!(write.value, Expr::Unique(_) | Expr::Literal(Value::Null))
            };
            let is_steady = |predicate: &String| {
                Fragment::parse(predicate).is_ok_and(|it| {
                    self.mentioned(&it)
                        .into_iter()
                        .all(|id| self.write_to(id).is_none() && self.is_predictable(id))
                })
            };
            index.unique
                && !self.deletes_on_conflict
                && !written.is_empty()
                && !written.iter().any(never_collides)
                && index.columns.iter().all(|id| self.is_predictable(*id))
                && index.predicate.as_ref().is_none_or(is_steady)
        };
        self.table.indexes.iter().filter(at_stake).collect()
    }

    /// The subjects that have a row which would collide with another of these, or with one that the
    /// erasure leaves alone.
    async fn colliding(
        &self,
        session: &mut Sessions<'_>,
        index: &Index,
        planned: &RowPlan,
    ) -> Result<BTreeSet<SubjectIndex>> {
        let (table, width) = (self.table, self.table.identity.len());
        let dialect = session.dialect(table);
        let predicate =
            || index.predicate.as_ref().map(|predicate| sql![format!("({predicate}\n)")]);
        let after = index
            .columns
            .iter()
            .map(|id| dialect.readable(self.after(dialect, *id), &table.columns[*id]));
        let read = Read::identified(session, table, &[]).and(after).only(predicate());
        let mut by_value: HashMap<Key, Vec<SubjectIndex>> = HashMap::new();
        read.rows(session, &Vec::from_iter(self.rows.keys().cloned()), &mut |row| {
            let (identity, value) = row.split_at(width);
            if let Some(owner) = self.rows.get(&Key::of(identity))
                && !value.iter().any(Value::is_null)
            {
                by_value.entry(Key::of(value)).or_default().push(*owner);
            }
            Ok(())
        })
        .await?;
        let (tuples, mut owners) =
            (Vec::from_iter(by_value.keys().map(Key::values)), BTreeSet::new());
        let read = Read::identified(session, table, &index.columns).only(predicate());
        read.having(session, &index.columns, &tuples, &mut |row| {
            if planned.marks.find(self.id, &Key::of(&row[..width])).is_none() {
                owners.extend(by_value.get(&Key::of(&row[width..])).into_iter().flatten());
            }
            Ok(())
        })
        .await?;
        for mut alike in by_value.into_values() {
            alike.sort_unstable();
            owners.extend(&alike[1..]);
        }
        Ok(owners)
    }
}

/// Whether a trigger's code may give the new row's `column` a value, as in `NEW.status := 'open'`.
fn assigns(code: &str, column: &str) -> bool {
    let code = code.to_lowercase().replace(['"', '`'], "");
    code.contains(&format!("new.{}", column.to_lowercase())) || code.contains("into new")
}
