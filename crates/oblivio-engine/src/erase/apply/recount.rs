//! Redoes counters on the surviving parents of changed rows.

use std::collections::HashSet;

use oblivio_core::matching::Matcher;
use oblivio_core::plan::{Plan, Recount};
use oblivio_core::policy::Fragment;
use oblivio_core::schema::{Table, TableId};
use oblivio_core::value::{Key, Value};
use oblivio_db::dialect::{Among, TableColumn};
use oblivio_db::{Error, Result, Sessions, Sql, sql};

use super::Writer;
use crate::rewrite::Assignments;
use crate::select::{LOOKUP, Read, WHOLE, pick};
use crate::stored::{SubjectIndex, Topic};

/// How far a change climbs through counters that sum up other counters.
const MOST_LEVELS: usize = 1_000;

impl Writer<'_> {
    /// Notes the parents of a changed row, given its carried cells.
    pub(super) fn note_parents(&mut self, table: TableId, cells: &[Value], owner: SubjectIndex) {
        for (id, recount) in
            self.plan.recounts.iter().enumerate().filter(|(_, r)| r.children == table)
        {
            self.note_parent(id, &pick(self.plan, table, &recount.of.columns, cells), owner);
        }
    }

    fn note_parent(&mut self, recount: usize, value: &[Value], owner: SubjectIndex) {
        if !value.iter().any(Value::is_null) {
            self.work.notes.add(Topic::Recount(recount), Key::of(value), owner);
        }
    }

    /// Redoes every counter that this transaction has noted.
    pub(super) async fn recount(&mut self, session: &mut Sessions<'_>) -> Result<()> {
        for _ in 0..MOST_LEVELS {
            let mut any = false;
            for id in 0..self.plan.recounts.len() {
                let parents = self.work.notes.take(Topic::Recount(id));
                any |= !parents.is_empty();
                for parents in parents.chunks(LOOKUP) {
                    self.redo(session, &self.plan.recounts[id], parents).await?;
                }
            }
            if !any {
                return Ok(());
            }
        }
        Err(Error::failed("the counters in [recount] depend on each other in a circle; remove one"))
    }

    async fn redo(
        &mut self,
        session: &mut Sessions<'_>,
        recount: &Recount,
        parents: &[(Key, SubjectIndex)],
    ) -> Result<()> {
        let (plan, dialect) = (self.plan, session.dialect(self.plan.table(recount.table)));
        let (table, target) = (plan.table(recount.table), &plan.targets[recount.of.target]);
        let reads_counter = |other: &Recount| {
            let mut sql = other.value.iter().chain(&other.when);
            other.children == recount.table
                && sql.any(|sql| sql.mentions(&table.columns[recount.column].name))
        };
        let above: Vec<_> =
            plan.recounts.iter().enumerate().filter(|(_, other)| reads_counter(other)).collect();
        let values: Vec<_> = parents.iter().map(|(parent, _)| parent.values()).collect();
        let columns =
            [&plan.tables[recount.table].carried[..], &[recount.column], &target.columns].concat();
        // The database takes '01' for 1, which is no parent of the row that has it.
        let matcher =
            Matcher::new(WHOLE, &target.equality, values.iter().map(|value| (value.clone(), ())));
        let is_parent =
            |row: &[Value]| matcher.get(&row[row.len() - target.columns.len()..]).is_some();
        let read = Read::columns(session, table, &columns).locking(true);
        let read = read.then(sql!["ORDER BY ", dialect.columns(table, &table.identity)]);
        // Locked in a statement of its own, so that the count sees every child committed by then.
        let (mut rows, mut before) = (Vec::new(), HashSet::new());
        read.pointing(session, plan, target, &target.columns, &values, &mut |mut row| {
            before.insert(Key::of(&row));
            if is_parent(&row) {
                row.truncate(table.identity.len());
                rows.push(row);
            }
            Ok(())
        })
        .await?;
        for rows in rows.chunks(dialect.most_tuples(table.identity.len())) {
            let redone = write_counter(session, plan, recount, rows).await;
            redone.map_err(|error| error.during("redo", &recount.label))?;
        }
        if !above.is_empty() {
            read.pointing(session, plan, target, &target.columns, &values, &mut |row| {
                for (id, other) in above.iter().filter(|_| !before.contains(&Key::of(&row))) {
                    let value = pick(plan, recount.table, &other.of.columns, &row);
                    self.note_parent(*id, &value, parents[0].1);
                }
                Ok(())
            })
            .await?;
        }
        Ok(())
    }
}

async fn write_counter(
    session: &mut Sessions<'_>,
    plan: &Plan,
    recount: &Recount,
    rows: &[Vec<Value>],
) -> Result<()> {
    let table = plan.table(recount.table);
    if !plan.table(recount.children).is_indexed(&recount.of.columns) {
        session.of(table).lift_time_limit().await?;
    }
    let statement = recount_statement(plan, session, recount, rows, &|sql| sql.sql().to_owned());
    let mut assignments = Assignments::new(table, Vec::new());
    for mut row in session.of(table).rows(statement).await? {
        let counter = row.pop().map(|counter| (recount.column, counter));
        assignments.add(Key::of(&row), counter);
    }
    assignments.write(session, false).await.map(drop)
}

/// The `UPDATE` that redoes a counter on the rows with these identities. Where an `UPDATE` cannot
/// query its own table, it is a `SELECT` of each identity with its counter.
pub(crate) fn recount_statement(
    plan: &Plan,
    session: &Sessions,
    recount: &Recount,
    rows: &[Vec<Value>],
    spell: &dyn Fn(&Fragment) -> String,
) -> Sql {
    let (table, children) = (plan.table(recount.table), plan.table(recount.children));
    let dialect = session.dialect(table);
    // The policy's SQL means the child by the table's name, so a parent of the same name gives way.
    let name = if table.name == children.name { "oblivio_parent" } else { &table.name };
    let parent = Table { name: name.to_owned(), ..table.clone() };
    let pairs = recount.of.columns.iter().zip(&plan.targets[recount.of.target].columns);
    let links = pairs.map(|(own, theirs)| {
        dialect.join_condition(
            TableColumn { table: children, id: *own },
            TableColumn { table: &parent, id: *theirs },
        )
    });
    let when = recount.when.iter().map(|when| sql![format!("({})", spell(when))]);
    let value = recount.value.as_ref().map_or_else(|| "count(*)".to_owned(), spell);
    let wanted = Among::rows(&parent, rows);
    let (from, links) = (dialect.table(children), Sql::join(links.chain(when), " AND "));
    let query = Sql::select(format!("({value})"), from, links);
    let counter = sql!["(", query, session.latest_rows_clause(table), ")"];
    let (column, alias) = (&table.columns[recount.column], format!(" AS {}", dialect.quote(name)));
    let head = match dialect.update_can_read_own_table() {
        true => {
            sql![dialect.update(table), alias, " SET ", dialect.quote(&column.name), " = ", counter]
        }
        false => {
            let identity = Sql::list(dialect.select(&parent, &table.identity));
            let counter = dialect.readable(counter, column);
            sql!["SELECT ", identity, ", ", counter, " FROM ", dialect.table(table), alias]
        }
    };
    sql![head, " WHERE ", dialect.among(&wanted), session.latest_rows_clause(table)]
}
