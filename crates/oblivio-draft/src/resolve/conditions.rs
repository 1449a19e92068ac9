//! SQL conditions that tell, row by row, whether someone else's row depends on one of the person's.

use oblivio_core::schema::{ColumnId, TableId};

use super::dependents::Dependent;
use super::edges::Edge;
use super::graph::{Category, Graph};
use super::roles::Role;

/// A longer condition is more than anyone would review.
const MOST_TESTS: usize = 8;
/// The most tables that one test goes through.
const LONGEST_WAY: usize = 3;

impl Graph<'_> {
    /// A condition that holds of a child whose person is not its parent's. `None` unless each has just one.
    pub fn sql_is_anothers(&self, edge: &Edge) -> Option<String> {
        let facts = self.facts;
        let one = |table| {
            let is_owner = |it: &&Edge| matches!(self.role(it), Role::Holder | Role::Author);
            let [person] = Vec::from_iter(self.people_of(table).filter(is_owner))[..] else {
                return None;
            };
            (person.when.is_none() && self.category(table) == Category::Content).then_some(person)
        };
        facts.can_join(edge.table, edge.parent).then_some(())?;
        let (person, holder) = (one(edge.table)?, one(edge.parent)?);
        let same = |theirs, own| {
            let theirs = facts.sql_column(edge.parent, theirs);
            format!("other.{theirs} = {}", facts.sql_own(edge.table, own))
        };
        let (join, is_one_person) =
            (same(edge.key[0], edge.column()), same(holder.column(), person.column()));
        let from = facts.sql_table(edge.parent);
        (edge.when.is_none() && edge.columns.len() == 1 && person.parent == holder.parent).then(
            || format!("NOT EXISTS (SELECT 1 FROM {from} other WHERE {join} AND {is_one_person})"),
        )
    }

    /// A condition that holds of `holder`'s row if one of these `dependents` hangs from it, by any way.
    /// `None` if the ways are too many or too long, or one cannot be written as a join.
    pub fn sql_has_others(&self, holder: &Edge, dependents: &[Dependent]) -> Option<String> {
        let leads_on = self.tables_above(dependents);
        let (mut tests, mut ways) = (Vec::new(), vec![Vec::<&Edge>::new()]);
        while let Some(way) = ways.pop() {
            let table = way.last().map_or(holder.table, |last| last.table);
            let is_wanted = |edge: &Edge| dependents.iter().any(|it| std::ptr::eq(it.edge, edge));
            for edge in self.to(table).filter(|edge| self.depends_on_parent(edge)) {
                let is_loop = edge.table == table;
                // Replies to replies are in the same parent, so the test for that parent sees them.
                if is_loop && way.last().is_some_and(|last| self.is_required(last)) {
                    continue;
                }
                let longer = [&way[..], &[edge]].concat();
                if is_wanted(edge) {
                    tests.push(self.sql_has_other(holder, &longer)?);
                }
                if is_loop && !way.is_empty() && leads_on.contains(&table) {
                    return None;
                }
                let is_end = self.is_people(edge.table)
                    || is_wanted(edge) && self.sql_differs(holder, edge).is_none();
                let is_on_the_way = !is_loop && !is_end && leads_on.contains(&edge.table);
                ways.extend(is_on_the_way.then_some(longer));
            }
            if tests.len() > MOST_TESTS || way.len() >= LONGEST_WAY {
                return None;
            }
        }
        Some(tests.join(" OR "))
    }

    /// The tables that these rows hang from, directly or not.
    fn tables_above(&self, dependents: &[Dependent]) -> Vec<TableId> {
        let mut tables = Vec::from_iter(dependents.iter().map(|it| it.edge.parent));
        let mut next = tables.clone();
        while let Some(table) = next.pop() {
            for edge in self.from(table).filter(|edge| self.depends_on_parent(edge)) {
                if !tables.contains(&edge.parent) {
                    tables.push(edge.parent);
                    next.push(edge.parent);
                }
            }
        }
        tables
    }

    /// The test for someone else's row at the end of one way down from `holder`'s row.
    fn sql_has_other(&self, holder: &Edge, way: &[&Edge]) -> Option<String> {
        let facts = self.facts;
        let alias = |at: usize| match way.len() - at {
            1 => "other".to_owned(),
            _ => format!("link{}", at + 1),
        };
        let (mut tables, mut tests) = (Vec::new(), Vec::new());
        for (at, edge) in way.iter().enumerate() {
            for (column, key) in edge.columns.iter().zip(&edge.key) {
                if edge.when.is_some()
                    || !facts.can_join(edge.table, edge.parent)
                    || !self.are_alike((edge.table, *column), (edge.parent, *key))
                {
                    return None;
                }
                let parent = match at.checked_sub(1) {
                    Some(above) => {
                        format!("{}.{}", alias(above), facts.sql_column(edge.parent, *key))
                    }
                    None => facts.sql_own(edge.parent, *key),
                };
                tests.push(format!(
                    "{}.{} = {parent}",
                    alias(at),
                    facts.sql_column(edge.table, *column)
                ));
            }
            tables.push(format!("{} {}", facts.sql_table(edge.table), alias(at)));
        }
        tests.extend(self.sql_differs(holder, way.last()?));
        Some(format!("EXISTS (SELECT 1 FROM {} WHERE {})", tables.join(", "), tests.join(" AND ")))
    }

    /// A condition that holds of a row `other` of `edge`'s table unless it is the holder's own.
    fn sql_differs(&self, holder: &Edge, edge: &Edge) -> Option<String> {
        let facts = self.facts;
        // Under a row of the person's own there may be a reply of someone else's, which would go too.
        let has_replies =
            edge.table == holder.table && self.is_required(edge) && !self.uses_zero(edge);
        let (column, is_required) = match Vec::from_iter(self.people_of(edge.table))[..] {
            _ if (edge.table, holder.parent) == (facts.accounts, facts.accounts) => {
                (Some(facts.key).filter(|key| holder.key == [*key])?, true)
            }
            [person]
                if !has_replies
                    && !matches!(
                        self.category(edge.table),
                        Category::LegalRecord | Category::People
                    )
                    && person.parent == holder.parent
                    && person.when.is_none()
                    && holder.when.is_none() =>
            {
                (person.column(), self.is_required(person))
            }
            _ => return None,
        };
        let theirs = format!("other.{}", facts.sql_column(edge.table, column));
        let differs = format!("{theirs} <> {}", facts.sql_own(holder.table, holder.column()));
        self.are_alike((edge.table, column), (holder.table, holder.column()))
            .then(|| if is_required { differs } else { format!("({theirs} IS NULL OR {differs})") })
    }

    fn are_alike(&self, a: (TableId, ColumnId), b: (TableId, ColumnId)) -> bool {
        self.facts.column(a.0, a.1).kind == self.facts.column(b.0, b.1).kind
    }
}
