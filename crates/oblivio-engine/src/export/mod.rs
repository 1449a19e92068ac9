//! Reads a person's rows for an export. It changes nothing, and keeps no row in memory.

mod conditions;

use std::collections::BTreeSet;

use futures_util::future::BoxFuture;
use oblivio_core::plan::{Export, ExportedTable};
use oblivio_core::value::{Key, Value};
use oblivio_db::{Result, Sessions, Sql, Visit, sql};

use self::conditions::Conditions;
use crate::group::Group;
use crate::host::{Checkpoint, Progress};
use crate::select::Read;
use crate::templates::PlannedCells;

/// Progress is reported, and a stop is noticed, after this many rows.
const ROWS_BETWEEN_CHECKS: u64 = 10_000;

/// Takes an export's rows, one table after another.
pub trait RowSink: Send {
    /// A table begins. It may have no rows.
    fn begin_table(&mut self, table: &ExportedTable) -> Result<()>;

    /// The cells of the table's [`columns`](ExportedTable::columns).
    fn row(&mut self, cells: Vec<Value>) -> Result<()>;
}

impl Group<'_> {
    /// Gives `sink` the rows of the group's only subject. Returns the cells in those rows that name
    /// files. The session should be in a snapshot.
    pub fn export<'f>(
        &'f self,
        session: &'f mut Sessions<'_>,
        export: &'f Export,
        sink: &'f mut dyn RowSink,
    ) -> BoxFuture<'f, Result<PlannedCells>> {
        Box::pin(async move {
            let (plan, mut done) = (self.plan, 0);
            let conditions = Conditions::read(session, self, export).await?;
            for exported in export.tables.iter().filter(|it| !it.columns.is_empty()) {
                let table = plan.table(exported.table);
                sink.begin_table(exported)?;
                let cells =
                    exported.columns.iter().map(|id| session.dialect(table).exported(table, *id));
                let read = Read::columns(session, table, &[]).and(Vec::from_iter(cells));
                let visit = &mut |cells| {
                    if done % ROWS_BETWEEN_CHECKS == 0 {
                        self.host.checkpoint(Checkpoint::BetweenBatches)?;
                        self.host.report_progress(Progress::new(
                            "exporting",
                            &table.label,
                            done,
                            None,
                        ));
                    }
                    done += 1;
                    sink.row(cells)
                };
                each_row(session, &read, conditions.of(exported), visit).await?;
            }
            self.file_names(session, export, &conditions).await
        })
    }

    /// The cells that fill templates, in exported rows and exported columns.
    async fn file_names(
        &self,
        session: &mut Sessions<'_>,
        export: &Export,
        conditions: &Conditions<'_>,
    ) -> Result<PlannedCells> {
        let (plan, mut found) = (self.plan, PlannedCells::default());
        for (id, input) in plan.template_inputs.iter().enumerate() {
            let omits = |it: &&ExportedTable| {
                BTreeSet::from_iter(&it.omitted).is_disjoint(&input.columns.iter().collect())
            };
            let Some(exported) = export.table(input.table).filter(omits) else { continue };
            let table = plan.table(input.table);
            let read = Read::identified(session, table, &input.columns).only(input.when.as_ref());
            let visit = &mut |row: Vec<Value>| {
                let (identity, cells) = row.split_at(table.identity.len());
                if !cells.iter().any(Value::is_null) {
                    found.add(id, (input.table, Key::of(identity)), Key::of(cells));
                }
                Ok(())
            };
            each_row(session, &read, conditions.of(exported), visit).await?;
        }
        Ok(found)
    }
}

/// Visits once each row for which any of `ways` holds. Each way has a query of its own, so that it
/// can use its index.
async fn each_row(
    session: &mut Sessions<'_>,
    read: &Read<'_>,
    ways: Vec<Sql>,
    visit: Visit<'_>,
) -> Result<()> {
    let mut is_new = Sql::default();
    for way in ways {
        read.matching(session, sql![way.clone(), is_new.clone()], visit).await?;
        is_new.push(sql![" AND (", way, ") IS NOT TRUE"]);
    }
    Ok(())
}
