//! The statements that count an account's rows on paths, each row once.
//!
//! Each table that loses rows gets a common table expression with their identities. It selects the
//! rows that point at a starting value, or at a row in an earlier expression.

use std::collections::{BTreeMap, BTreeSet};

use oblivio_core::plan::{Plan, ReferenceId};
use oblivio_core::policy::Action;
use oblivio_core::schema::{ColumnId, DatabaseId, TableId};
use oblivio_core::value::{Key, Value};
use oblivio_db::dialect::Dialect;
use oblivio_db::{Result, Sessions, Sql, sql};

use super::shared::{OwnValues, points_at_another_account};
use crate::count::Counts;
use crate::select::{Read, pointing_condition, rule_choice, rule_is};
use crate::stored::Direction;

/// SQLite joins at most 500 queries by `UNION`.
const MOST_QUERIES: usize = 400;

/// What the rules on paths do with a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fate {
    Deleted,
    Detached,
}

/// Finds the rows that point at starting values, or else at the deleted rows of one table.
struct Way {
    is_start: bool,
    from: Sql,
    condition: Sql,
}

/// The rows that paths reach from one account's starting values.
pub(crate) struct Census<'a> {
    plan: &'a Plan,
    database: DatabaseId,
    dialect: &'a dyn Dialect,
    /// The values that each starting reference's rows point at.
    starts: BTreeMap<ReferenceId, Vec<Vec<Value>>>,

    own: OwnValues,
    /// The references on the way, by their table.
    references: BTreeMap<TableId, BTreeSet<ReferenceId>>,
    /// The tables that lose rows, parents first.
    losing: Vec<TableId>,
}

impl<'a> Census<'a> {
    /// It follows only the references that are `relevant`. The starting ones must be in one database.
    pub fn new(
        plan: &'a Plan,
        (database, dialect): (DatabaseId, &'a dyn Dialect),
        starts: BTreeMap<ReferenceId, Vec<Vec<Value>>>,
        own: OwnValues,
        relevant: &[bool],
    ) -> Self {
        let roots = Vec::from_iter(starts.keys().copied());
        let mut census = Self {
            plan,
            database,
            dialect,
            starts,
            own,
            references: BTreeMap::new(),
            losing: Vec::new(),
        };
        let mut seen = BTreeSet::new();
        roots.into_iter().for_each(|id| census.follow(id, relevant, &mut seen));
        census.losing.reverse();
        census
    }

    fn follow(&mut self, id: ReferenceId, relevant: &[bool], seen: &mut BTreeSet<TableId>) {
        let (plan, table) = (self.plan, self.plan.references[id].table);
        self.references.entry(table).or_default().insert(id);
        if plan.references[id].has(Action::Delete) && seen.insert(table) {
            let below = plan.references_into(table).filter(|id| relevant[*id]);
            below.for_each(|id| self.follow(id, relevant, seen));
            self.losing.push(table);
        }
    }

    /// The tables in which it can find rows.
    pub fn tables(&self) -> impl Iterator<Item = TableId> {
        self.references.keys().copied()
    }

    /// The first reference with a row that blocks the erasure, and the number of its rule.
    pub async fn block(&self, session: &mut Sessions<'_>) -> Result<Option<(ReferenceId, u8)>> {
        for id in self.references.values().flatten().copied() {
            let reference = &self.plan.references[id];
            for Way { from, condition, .. } in self.ways_to(id, Action::Block) {
                let choice = rule_choice(reference, Direction::Incoming);
                let query = Sql::select(choice, from, condition);
                session.at(self.database).lift_time_limit().await?;
                let found =
                    session.at(self.database).value(sql![self.head(), query, " LIMIT 1"]).await?;
                if let Some(number) = found.as_int() {
                    return Ok(Some((id, number as u8)));
                }
            }
        }
        Ok(None)
    }

    /// How many rows each table loses, and how many are detached.
    pub async fn counts(&self, session: &mut Sessions<'_>) -> Result<BTreeMap<TableId, Counts>> {
        let deleted = self.losing.iter().map(|table| {
            sql![format!(
                "SELECT {table}, count(*), count(oblivio_shared), 0 FROM {}",
                gone(*table)
            )]
        });
        let detached = self.tables().filter_map(|table| {
            let select = format!("SELECT {table}, 0, 0, count(*) FROM (");
            Some(sql![select, self.detached(table)?, ") AS oblivio_detached"])
        });
        let mut counts = BTreeMap::<_, Counts>::new();
        for queries in Vec::from_iter(deleted.chain(detached)).chunks(MOST_QUERIES) {
            session.at(self.database).lift_time_limit().await?;
            let query = sql![self.head(), Sql::join(queries.iter().cloned(), " UNION ALL ")];
            for row in session.at(self.database).rows(query).await? {
                let number = |at: usize| row[at].as_int().unwrap_or_default() as u64;
                let counts = counts.entry(number(0) as TableId).or_default();
                counts.deleted += number(1);
                counts.others += number(2);
                counts.detached += number(3);
            }
        }
        Ok(counts)
    }

    /// Which of these rows of a table it counts, and as what.
    pub async fn fates(
        &self,
        session: &mut Sessions<'_>,
        id: TableId,
        keys: &[Key],
    ) -> Result<Vec<(Key, Fate)>> {
        let table = self.plan.table(id);
        let identity = Sql::list(table.identity.iter().map(|column| cell(*column)));
        let deleted = sql!["SELECT ", identity, " FROM ", gone(id)];
        let deleted = self.losing.contains(&id).then_some(deleted);
        let mut fates = Vec::new();
        for (fate, rows) in [(Fate::Deleted, deleted), (Fate::Detached, self.detached(id))] {
            let Some(rows) = rows else { continue };
            let own = self.dialect.columns(table, &table.identity);
            let is_among = sql!["(", own, ") IN (", self.head(), rows, ")"];
            session.at(self.database).lift_time_limit().await?;
            let read = Read::identified(session, table, &[]).only(Some(is_among));
            fates.extend(read.collect(session, keys).await?.iter().map(|it| (Key::of(it), fate)));
        }
        Ok(fates)
    }

    fn table(&self, table: TableId) -> String {
        self.dialect.table(self.plan.table(table))
    }

    /// The `WITH` clause.
    fn head(&self) -> Sql {
        let expression = |table: &TableId| {
            let names =
                self.columns(*table).into_iter().map(cell).chain(["oblivio_shared".to_owned()]);
            sql![gone(*table), "(", Sql::list(names), ") AS (", self.deleted(*table), ")"]
        };
        match self.losing.is_empty() {
            true => Sql::default(),
            false => sql!["WITH RECURSIVE ", Sql::list(self.losing.iter().map(expression)), " "],
        }
    }

    /// The columns of a table that its expression has.
    fn columns(&self, table: TableId) -> BTreeSet<ColumnId> {
        let targets = self.plan.tables[table].targets.iter();
        let pointed_at = targets.flat_map(|target| &self.plan.targets[*target].columns);
        self.plan.table(table).identity.iter().chain(pointed_at).copied().collect()
    }

    /// The ways by which a reference's rules do `action` to a row. One to its own table's deleted rows
    /// is left out for deleting, since that is recursive.
    fn ways_to(&self, id: ReferenceId, action: Action) -> Vec<Way> {
        let (plan, reference) = (self.plan, &self.plan.references[id]);
        let Some(is_ruled) = rule_is(reference, action) else { return Vec::new() };
        let (table, target) = (plan.table(reference.table), &plan.targets[reference.target]);
        let start = self.starts.get(&id).map(|values| {
            (
                None,
                pointing_condition(self.dialect, plan, table, target, &reference.columns, values),
            )
        });
        let parent = target.table.filter(|parent| {
            self.losing.contains(parent) && (*parent != reference.table || action != Action::Delete)
        });
        let below = parent.map(|parent| {
            let key = format!(" = {}.{}", gone(parent), cell(target.columns[0]));
            (Some(gone(parent)), sql![self.dialect.column(table, reference.columns[0]), key])
        });
        let ruled = |(parents, points): (Option<String>, Sql)| Way {
            is_start: parents.is_none(),
            from: Sql::list(parents.into_iter().chain([self.table(reference.table)])),
            condition: sql![points, " AND ", is_ruled.clone()],
        };
        start.into_iter().chain(below).map(ruled).collect()
    }

    /// Selects `cells` of each row of a table that any of its references does `action` to.
    fn select(&self, table: TableId, action: Action, cells: &Sql) -> Option<Sql> {
        let all = self.references[&table].iter().flat_map(|id| self.ways_to(*id, action));
        let (starts, below): (Vec<_>, Vec<_>) = all.partition(|way| way.is_start);
        // To leave out what an earlier query has is cheaper than to sort out the repeats.
        let operator = if below.len() > 1 { " UNION " } else { " UNION ALL " };
        let (mut queries, mut is_new) = (Vec::new(), Sql::default());
        for Way { is_start, from, condition } in starts.into_iter().chain(below) {
            let only = sql![condition.clone(), is_new.clone()];
            queries.push(Sql::select(cells.clone(), from, only));
            if is_start {
                is_new.push(sql![" AND (", condition, ") IS NOT TRUE"]);
            }
        }
        (!queries.is_empty()).then(|| Sql::join(queries, operator))
    }

    fn deleted(&self, id: TableId) -> Sql {
        let (plan, table) = (self.plan, self.plan.table(id));
        let columns = self.dialect.columns(table, &Vec::from_iter(self.columns(id)));
        let cells = sql![
            columns,
            ", CASE WHEN ",
            points_at_another_account(plan, self.dialect, id, &self.own),
            " THEN 1 END"
        ];
        let mut query = self.select(id, Action::Delete, &cells).unwrap_or_default();
        let replies =
            self.references[&id].iter().map(|it| &plan.references[*it]).filter_map(|it| {
                let target = Some(&plan.targets[it.target]).filter(|it| it.table == Some(id))?;
                let parent = format!(" = {}.{} AND ", gone(id), cell(target.columns[0]));
                let own = self.dialect.column(table, it.columns[0]);
                Some(sql!["(", own, parent, rule_is(it, Action::Delete)?, ")"])
            });
        let replies = Vec::from_iter(replies);
        if !replies.is_empty() {
            let both = format!("{}, {}", gone(id), self.table(id));
            query.push(sql![" UNION ", Sql::select(cells, both, Sql::join(replies, " OR "))]);
        }
        query
    }

    fn detached(&self, id: TableId) -> Option<Sql> {
        let identity = &self.plan.table(id).identity;
        let named = |column: &ColumnId| {
            sql![self.dialect.column(self.plan.table(id), *column), " AS ", cell(*column)]
        };
        let rows = self.select(id, Action::Detach, &Sql::list(identity.iter().map(named)))?;
        let mut query = sql!["SELECT * FROM (", rows, ") AS oblivio_pointing"];
        if self.losing.contains(&id) {
            let same =
                |it: &ColumnId| format!("{}.{1} = oblivio_pointing.{1}", gone(id), cell(*it));
            let same = Sql::join(identity.iter().map(same), " AND ");
            query.push(sql![" WHERE NOT EXISTS (", Sql::select("1", gone(id), same), ")"]);
        }
        Some(query)
    }
}

fn gone(table: TableId) -> String {
    format!("oblivio_gone_{table}")
}

fn cell(column: ColumnId) -> String {
    format!("oblivio_{column}")
}
