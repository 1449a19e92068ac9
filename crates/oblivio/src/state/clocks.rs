//! The clocks on rows that are kept for a period.

use std::collections::{BTreeMap, HashMap};

use jiff::Timestamp;
use oblivio_core::value::{Key, Value};
use oblivio_sql::{Clock, Sql, sql};

use super::{State, inserts, text};
use crate::error::Result;

const COLUMNS: &str = "row_digest, case_id, table_name, sealed_key, until, rule, reason";

impl State {
    fn row_digest(&self, table: &str, key: &Key) -> Value {
        let row = [table.as_bytes(), &[0], key.as_bytes()].concat();
        Value::Blob(self.vault.digest("row", &row).to_vec())
    }

    /// Where two rules keep one row, the longer period counts.
    pub(super) fn start_clocks(&self, clocks: &[(&str, Clock)]) -> Result<Vec<Sql>> {
        let mut longest: BTreeMap<_, &Clock> = BTreeMap::new();
        for (case, clock) in clocks {
            let known = longest.entry((*case, &clock.table, &clock.key)).or_insert(clock);
            *known = std::cmp::max_by_key(*known, clock, |clock| clock.until);
        }
        let row = |((case, ..), clock): ((&str, _, _), &Clock)| {
            Ok(vec![
                self.row_digest(&clock.table, &clock.key),
                text(case),
                text(&clock.table),
                self.vault.seal(case, &clock.key)?,
                Value::Int(clock.until.as_microsecond()),
                text(&clock.rule),
                text(&clock.reason),
            ])
        };
        Ok(inserts(
            &format!("INSERT INTO clocks ({COLUMNS})"),
            longest.into_iter().map(row).collect::<Result<_>>()?,
            "ON CONFLICT (row_digest, case_id) DO UPDATE \
             SET until = excluded.until, rule = excluded.rule, reason = excluded.reason WHERE excluded.until > clocks.until",
        ))
    }

    /// The clocks whose `column` is among `values`, the longest last, each with that value.
    async fn clocks_where(&self, column: &str, values: &[Value]) -> Result<Vec<(Value, Clock)>> {
        let query = |values| {
            sql![
                "SELECT ",
                COLUMNS,
                ", ",
                column,
                " FROM clocks WHERE ",
                column,
                " IN (",
                values,
                ") ORDER BY until"
            ]
        };
        let clock = |row: Vec<Value>| {
            let until = row[4].as_int().and_then(|until| Timestamp::from_microsecond(until).ok());
            let clock = Clock {
                table: row[2].to_text(),
                key: self.vault.unseal(&row[1].to_text(), &row[3])?,
                until: until.unwrap_or(Timestamp::MAX),
                rule: row[5].to_text(),
                reason: row[6].to_text(),
            };
            Ok((row[7].clone(), clock))
        };
        self.read_among(values, query).await?.into_iter().map(clock).collect()
    }

    /// For each row of `table`, the clock on it that ends last.
    pub async fn clocks_on(&self, table: &str, keys: &[Key]) -> Result<Vec<Option<Clock>>> {
        let digests: Vec<_> = keys.iter().map(|key| self.row_digest(table, key)).collect();
        let found = self.clocks_where("row_digest", &digests).await?;
        let last: HashMap<_, _> =
            found.into_iter().map(|(_, clock)| (clock.key.clone(), clock)).collect();
        Ok(keys.iter().map(|key| last.get(key).cloned()).collect())
    }

    /// The clocks of these cases, by case.
    pub async fn clocks_of(&self, cases: &[String]) -> Result<HashMap<String, Vec<Clock>>> {
        let cases: Vec<_> = cases.iter().map(|case| text(case)).collect();
        let mut by_case: HashMap<_, Vec<_>> = HashMap::new();
        for (case, clock) in self.clocks_where("case_id", &cases).await? {
            by_case.entry(case.to_text()).or_default().push(clock);
        }
        Ok(by_case)
    }
}
