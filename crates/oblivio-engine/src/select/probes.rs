//! Asks many tables in one statement whether they have any row to find.

use oblivio_core::matching::{Inside, Matcher};
use oblivio_core::plan::{Plan, Target};
use oblivio_core::schema::{ColumnId, Table};
use oblivio_core::value::Value;
use oblivio_db::dialect::Dialect;
use oblivio_db::{Error, Result, Session, Sql, sql};

use super::{narrow_to, pointing_condition};

/// Fewer tables than this are asked one by one.
pub(crate) const FEWEST_PROBED: usize = 4;
/// The most values that a probe looks for in one table.
pub(crate) const MOST_PROBED_VALUES: usize = 200;
/// A table with no index for the column is probed only if it has no more rows than this.
const MOST_UNINDEXED_ROWS: usize = 5_000;

/// Columns that may point at some values of a target.
pub(crate) struct Probe<'a> {
    pub table: &'a Table,
    pub columns: &'a [ColumnId],
    pub inside: &'a Inside,
    pub target: &'a Target,
    pub values: Vec<Vec<Value>>,
    /// Whether an index finds such rows.
    pub is_indexed: bool,
    /// Whether the database's comparison finds them all. Otherwise the process reads the cells.
    pub is_exact: bool,
}

impl Probe<'_> {
    /// Gives 0 only if no row points.
    fn flag(&self, dialect: &dyn Dialect, plan: &Plan) -> Sql {
        let &Self { table, columns, target, ref values, .. } = self;
        let points = match self.is_exact {
            true => pointing_condition(dialect, plan, table, target, columns, values),
            false => {
                let tagged = values.iter().map(|value| (value.clone(), ()));
                let matcher = Matcher::new(self.inside, &target.equality, tagged);
                narrow_to(dialect, table, columns[0], &matcher)
            }
        };
        let from = dialect.table(table);
        let points = Sql::flag(sql!["EXISTS (", Sql::select("1", from.clone(), points), ")"]);
        let is_large = format!("(SELECT 1 FROM {from} LIMIT 1 OFFSET {MOST_UNINDEXED_ROWS}) = 1");
        match self.is_exact && self.is_indexed {
            true => points,
            false => sql!["CASE WHEN ", is_large, " THEN 1 ELSE ", points, " END"],
        }
    }
}

/// Whether each of the first `probes` may find a row. It takes as many as fit in one statement, all
/// of which must be in the session's database, and answers none if that would save nothing.
pub(crate) async fn may_find<'a>(
    session: &mut Session<'_>,
    plan: &Plan,
    probes: impl Iterator<Item = Probe<'a>> + Send,
) -> Result<Vec<bool>> {
    let (dialect, mut values) = (session.dialect, 0);
    let (most, most_values) = dialect.most_subqueries();
    let fitting = probes.take(most).take_while(|probe| {
        values += probe.values.len() * probe.columns.len();
        values <= most_values
    });
    let flags = Vec::from_iter(fitting.map(|probe| probe.flag(dialect, plan)));
    if flags.len() < FEWEST_PROBED {
        return Ok(Vec::new());
    }
    let (asked, mut answers) = (flags.len(), Vec::new());
    let visit = &mut |row: Vec<Value>| {
        answers.extend(row.iter().map(Value::is_true));
        Ok(())
    };
    session.each_of(flags, visit).await?;
    match answers.len() == asked {
        true => Ok(answers),
        false => Err(Error::failed("the driver did not give every row of a query")),
    }
}
