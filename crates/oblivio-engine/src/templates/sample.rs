//! Samples the keys that a template gives in rows that are there, to try a store or a provider with.

use std::collections::HashSet;

use futures_util::future::BoxFuture;
use oblivio_core::outlet::TemplateInput;
use oblivio_core::plan::Plan;
use oblivio_core::schema::Table;
use oblivio_core::template::{Filled, Template};
use oblivio_core::value::Value;
use oblivio_db::{Result, Sessions, Sql, sql};

use crate::select::{Read, TableRanges};

/// A column can be NULL in most rows, and a statement must not read a whole table to fill a sample.
const LATEST_ROWS: usize = 20_000;
const MOST_RANGES: usize = 10;

/// Up to `most` different keys: by turns from the latest rows, whose objects have not expired, and
/// from the earliest, whose uploads have finished.
pub fn sample_keys<'f>(
    session: &'f mut Sessions<'_>,
    plan: &'f Plan,
    template: &'f Template,
    input: &'f TemplateInput,
    most: usize,
) -> BoxFuture<'f, Result<Vec<Filled>>> {
    Box::pin(async move {
        let table = plan.table(input.table);
        let dialect = session.dialect(table);
        let mut read = Read::columns(session, table, &input.columns).only(input.when.as_ref());
        for column in &input.columns {
            read = read.only(Some(sql![dialect.column(table, *column), " IS NOT NULL"]));
        }
        let limit = || Sql::from(format!("LIMIT {most}"));
        let fill = |row: Vec<Value>| template.fill(&Vec::from_iter(row.iter().map(Value::to_text)));

        let (mut latest, mut earliest) = (Vec::new(), Vec::new());
        if let Some((range, order)) = latest_rows(session, table).await? {
            let read = read.clone().then(sql![order, " ", limit()]);
            read.matching(session, range, &mut |row| {
                latest.extend(fill(row));
                Ok(())
            })
            .await?;
        }
        let (mut walk, read) = (TableRanges::new(table), read.then(limit()));
        for _ in 0..MOST_RANGES {
            let Some(range) = walk.next(session).await? else { break };
            read.matching(session, range, &mut |row| {
                earliest.extend(fill(row));
                Ok(())
            })
            .await?;
            if !earliest.is_empty() {
                break;
            }
        }
        session.end_read().await?;

        let turns = (0..most).flat_map(|at| [latest.get(at), earliest.get(at)]).flatten();
        let mut seen = HashSet::new();
        Ok(turns.filter(|key| seen.insert(&key.text)).take(most).cloned().collect())
    })
}

/// The condition for the rows with the highest keys, and the order that has the highest first.
async fn latest_rows(session: &mut Sessions<'_>, table: &Table) -> Result<Option<(Sql, Sql)>> {
    if table.key.is_empty() {
        return Ok(None);
    }
    let dialect = session.dialect(table);
    let columns = Vec::from_iter(table.key.iter().map(|id| dialect.column(table, *id)));
    let order = sql!["ORDER BY ", Sql::list(columns.iter().map(|it| sql![it.clone(), " DESC"]))];
    let mut range = sql!["true"];
    Read::columns(session, table, &table.key)
        .then(sql![order.clone(), format!(" LIMIT 1 OFFSET {LATEST_ROWS}")])
        .matching(session, sql!["true"], &mut |bound| {
            let typed = table.key.iter().zip(&bound);
            let typed = typed.map(|(id, value)| dialect.typed(value, &table.columns[*id]));
            range = dialect.compare_to_bound(columns.clone(), ">", typed.collect());
            Ok(())
        })
        .await?;
    Ok(Some((range, order)))
}
