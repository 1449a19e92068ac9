//! Cases and exports together, as requests with deadlines. No column that is read here is encrypted.

use jiff::{SignedDuration, Timestamp};
use oblivio_core::value::Value;
use oblivio_db::{Sql, sql};

use super::{State, text, time, time_of};
use crate::case::{RequestFilter, RequestKind, RequestLine, after};
use crate::error::{Error, Result};

/// A request whose deadline is no further off than this is near it.
pub(super) const NEAR: SignedDuration = SignedDuration::from_hours(7 * 24);

/// The requests of both kinds for which `condition` holds. `tail` bounds each kind's query.
fn both(cells: &str, condition: &Sql, tail: &str) -> Sql {
    let kinds = [(RequestKind::Erasure, "cases"), (RequestKind::Export, "exports")];
    let rows = kinds.map(|(kind, table)| {
        let head = format!(
            "SELECT * FROM (SELECT '{}' AS kind, {cells} FROM oblivio_{table}",
            kind.name()
        );
        sql![
            head,
            " WHERE state <> 'unconfirmed' AND ",
            condition.clone(),
            format!(" {tail}) AS {table}")
        ]
    });
    Sql::join(rows, " UNION ALL ")
}

/// Holds for a request that is still to be answered, with a deadline no later than `by`.
fn is_open(by: Timestamp) -> Sql {
    sql!["completed_at IS NULL AND state <> 'dropped' AND deadline_at <= ", time(by)]
}

impl State {
    /// At most `limit` of the requests that `filter` asks for.
    pub async fn requests(&self, filter: &RequestFilter, limit: usize) -> Result<Vec<RequestLine>> {
        let now = self.now();
        let order = if filter.only_urgent { "deadline_at" } else { "received_at" };
        let mut position = None;
        if let Some(last) = &filter.after {
            let id = text(uuid::Uuid::try_parse(last).unwrap_or_default().to_string().as_str());
            let at = self.read(both(order, &sql!["id = ", id.clone()], "")).await?.concat().pop();
            let at = at.ok_or_else(|| {
                Error::argument(
                    "`after` is not the id of a request; give the last of the page before",
                )
            })?;
            position = Some(sql![
                order,
                " >= ",
                at.clone(),
                " AND (",
                order,
                " > ",
                at,
                " OR id > ",
                id,
                ")"
            ]);
        }
        let conditions = [
            Some(sql!["true"]),
            filter.from.map(|from| sql!["received_at >= ", time(from)]),
            filter.before.map(|before| sql!["received_at < ", time(before)]),
            filter.only_urgent.then(|| is_open(after(now, NEAR))),
            position,
        ];
        let (condition, tail) = (
            Sql::join(conditions.into_iter().flatten(), " AND "),
            format!("ORDER BY {order}, id LIMIT {limit}"),
        );
        let cells = "id, state, received_at, deadline_at, completed_at";
        let rows = self.read(sql![both(cells, &condition, &tail), " ", tail]).await?;
        let line = |row: Vec<Value>| {
            let is_export = row[0].as_str() == Some(RequestKind::Export.name());
            let kind = if is_export { RequestKind::Export } else { RequestKind::Erasure };
            let (received, deadline) = (time_of(&row[3])?, time_of(&row[4])?);
            Some(RequestLine::new(
                (row[1].to_text(), kind, row[2].to_text()),
                [received, deadline],
                time_of(&row[5]),
                now,
            ))
        };
        Ok(rows.into_iter().filter_map(line).collect())
    }

    /// How many requests are still to be answered, with a deadline no later than `by`.
    pub(super) async fn open_requests(&self, by: Timestamp) -> Result<u64> {
        let rows = self.read(both("count(*) AS number", &is_open(by), "")).await?;
        Ok(rows.iter().filter_map(|row| row[1].as_int()).sum::<i64>() as u64)
    }
}
