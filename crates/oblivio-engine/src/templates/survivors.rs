//! Finds the object keys and provider users that rows which stay still name.

use std::collections::{BTreeSet, HashSet};

use futures_util::future::BoxFuture;
use oblivio_core::matching::Equality;
use oblivio_core::outlet::TemplateInput;
use oblivio_core::plan::Plan;
use oblivio_core::schema::Kind;
use oblivio_core::template::Template;
use oblivio_core::value::{Key, Value};
use oblivio_db::dialect::{Among, Compare};
use oblivio_db::{Result, Sessions};

use super::PlannedCells;
use crate::accounts;
use crate::host::Host;
use crate::select::Read;

/// What rows that stay give under `template`: at least all that gives one of `keys`, or a prefix of
/// one.
/// The rows of `planned_cells` and tombstones do not stay.
pub fn survivors<'f>(
    session: &'f mut Sessions<'_>,
    plan: &'f Plan,
    host: &'f dyn Host,
    template: &'f Template,
    input: &'f TemplateInput,
    keys: &'f [&'f str],
    planned_cells: &'f PlannedCells,
) -> BoxFuture<'f, Result<Vec<String>>> {
    Box::pin(async move {
        let table = plan.table(input.table);
        let rank = |at: &usize| {
            (
                table.is_unique(&input.columns[*at..=*at]),
                table.is_indexed(&input.columns[*at..=*at]),
            )
        };
        let at = (0..input.columns.len()).max_by_key(rank).unwrap_or(0);
        let column = &table.columns[input.columns[at]];
        let readings = BTreeSet::from_iter(keys.iter().flat_map(|key| template.readings(key, at)));
        let spellings = |text: &str| {
            let bytes = hex::decode(text)
                .ok()
                .filter(|_| matches!(column.kind, Kind::Binary | Kind::Untyped));
            Equality::of(column)
                .spellings(&text.into(), column)
                .into_iter()
                .chain(bytes.map(Value::Blob))
        };
        let tuples: Vec<_> =
            readings.into_iter().flat_map(spellings).map(|value| vec![value]).collect();
        // Any text can be in a key, and casting it to another type would fail.
        let is_plain = matches!(
            column.kind,
            Kind::Integer | Kind::Number | Kind::Text | Kind::Uuid | Kind::Binary
        );
        let wanted = Among {
            table,
            columns: &input.columns[at..=at],
            tuples: &tuples,
            compare: if is_plain { Compare::Native } else { Compare::AsText },
        };

        let may_be_tombstone = input.table == plan.subject.table && plan.leaves_tombstone();
        let account = may_be_tombstone.then_some(plan.subject.key);
        let (mut found, mut accounts) = (Vec::new(), Vec::new());
        Read::identified(session, table, &[&input.columns, account.as_slice()].concat())
            .only(input.when.as_ref())
            .among(session, wanted, &mut |row| {
                let (identity, rest) = row.split_at(table.identity.len());
                let (cells, account) = rest.split_at(input.columns.len());
                let filled = template.fill(&Vec::from_iter(cells.iter().map(Value::to_text)));
                if let Some(filled) = filled
                    .filter(|_| !planned_cells.rows.contains(&(input.table, Key::of(identity))))
                {
                    found.push(filled.text);
                    accounts.extend(may_be_tombstone.then(|| account.to_vec()));
                }
                Ok(())
            })
            .await?;
        let mut dead = HashSet::new();
        if !accounts.is_empty() {
            let mut rows =
                accounts::by_target(session, plan, plan.subject.target, &accounts).await?;
            dead = accounts::tombstones(session, plan, host, &mut rows).await?;
        }
        session.end_read().await?;
        Ok(found
            .into_iter()
            .enumerate()
            .filter(|(at, _)| !dead.contains(at))
            .map(|(_, text)| text)
            .collect())
    })
}
