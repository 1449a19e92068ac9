//! The retention periods of rows that are kept for a time.

use std::collections::{BTreeMap, HashMap, HashSet};

use jiff::Timestamp;
use oblivio_core::value::{Key, Value};
use oblivio_db::sql;
use oblivio_engine::RetainedRow;

use super::cases::texts;
use super::transaction::{Rows, Transaction, among, inserts};
use super::{State, text, time};
use crate::error::Result;

const SELECT: &str = "SELECT case_id, sealed FROM oblivio_clocks WHERE ";
/// The most periods that are ended at a time for one slice of cases.
const MOST_DUE: &str = "ORDER BY wake_at LIMIT 10000";

/// The `wake_at` of a period that has ended, and is kept in case a restore brings its row back.
pub(super) const NEVER: i64 = i64::MAX;

impl State {
    fn row_digest(&self, table: &str, key: &Key) -> Value {
        let row = [table.as_bytes(), &[0], key.as_bytes()].concat();
        Value::Blob(self.data_key.digest("row", &row).to_vec())
    }

    fn retained_rows_in(&self, rows: Rows) -> Result<Vec<(String, RetainedRow)>> {
        let clock = |row: Vec<Value>| {
            Ok((row[0].to_text(), self.data_key.unseal(&row[0].to_text(), &row[1])?))
        };
        rows.into_iter().map(clock).collect()
    }

    /// For each row of `table`, the period on it that ends last.
    pub async fn retention_of_rows(
        &self,
        table: &str,
        keys: &[Key],
    ) -> Result<Vec<Option<RetainedRow>>> {
        let digests: Vec<_> = keys.iter().map(|key| self.row_digest(table, key)).collect();
        let found = self.retained_rows_in(
            self.read_among(sql![SELECT, "row_digest"], &digests, "ORDER BY until").await?,
        )?;
        let last: HashMap<_, _> = found
            .into_iter()
            .filter(|(_, clock)| !clock.has_ended)
            .map(|(_, clock)| (clock.key.clone(), clock))
            .collect();
        Ok(keys.iter().map(|key| last.get(key).cloned()).collect())
    }

    /// For each row of `table`, whether an account that has a period on it is under a hold.
    pub async fn are_held(&self, table: &str, keys: &[Key]) -> Result<Vec<bool>> {
        let digests: Vec<_> = keys.iter().map(|key| self.row_digest(table, key)).collect();
        let head = "SELECT row_digest FROM oblivio_clocks JOIN oblivio_cases ON id = case_id \
            JOIN oblivio_holds USING (key_digest) WHERE row_digest";
        let held: HashSet<_> =
            self.read_among(head, &digests, "").await?.iter().map(Key::of).collect();
        Ok(digests.iter().map(|digest| held.contains(&Key::of([digest]))).collect())
    }

    /// Has the periods of these cases that are due wait until `then`.
    pub async fn postpone_retention(&self, cases: &[String], then: Timestamp) -> Result<()> {
        let head = sql![
            "UPDATE oblivio_clocks SET wake_at = ",
            time(then),
            " WHERE wake_at < ",
            time(then),
            " AND case_id"
        ];
        self.write(among(head, &texts(cases), "")).await.map(drop)
    }

    /// The periods of these cases that have not ended, by case.
    pub async fn retained_rows_of(
        &self,
        cases: &[String],
    ) -> Result<HashMap<String, Vec<RetainedRow>>> {
        let mut by_case = self.all_retained_rows_of(cases).await?;
        by_case.values_mut().for_each(|clocks| clocks.retain(|clock| !clock.has_ended));
        Ok(by_case)
    }

    /// The periods of these cases that have ended, each with its case.
    pub async fn expired_rows(&self, cases: &[String]) -> Result<Vec<(String, RetainedRow)>> {
        let head = sql![SELECT, "wake_at = ", Value::Int(NEVER), " AND case_id"];
        self.retained_rows_in(self.read_among(head, &texts(cases), "").await?)
    }

    pub(super) async fn all_retained_rows_of(
        &self,
        cases: &[String],
    ) -> Result<HashMap<String, Vec<RetainedRow>>> {
        let mut by_case: HashMap<_, Vec<_>> = HashMap::new();
        for (case, clock) in self
            .retained_rows_in(self.read_among(sql![SELECT, "case_id"], &texts(cases), "").await?)?
        {
            by_case.entry(case).or_default().push(clock);
        }
        Ok(by_case)
    }

    /// Clocks of these cases that have ended, and are not waiting for another try.
    pub async fn due_retained_rows(
        &self,
        cases: &[String],
        now: Timestamp,
    ) -> Result<Vec<(String, RetainedRow)>> {
        let head = sql![SELECT, "wake_at <= ", time(now), " AND case_id"];
        self.retained_rows_in(self.read_among(head, &texts(cases), MOST_DUE).await?)
    }
}

impl Transaction<'_> {
    /// Where two rules keep one row, the longer period counts.
    pub async fn start_retention(&mut self, clocks: &[(String, RetainedRow)]) -> Result<()> {
        let mut longest: BTreeMap<_, &RetainedRow> = BTreeMap::new();
        for (case, clock) in clocks {
            let known = longest.entry((case, &clock.table, &clock.key)).or_insert(clock);
            *known = std::cmp::max_by_key(*known, clock, |clock| clock.until);
        }
        let row = |((case, ..), clock): ((&String, _, _), &RetainedRow)| {
            let (row, until) = (self.state.row_digest(&clock.table, &clock.key), time(clock.until));
            let wake_at = if clock.has_ended { Value::Int(NEVER) } else { until.clone() };
            Ok(vec![row, text(case), until, wake_at, self.state.data_key.seal(case, clock)?])
        };
        let rows = longest.into_iter().map(row).collect::<Result<_>>()?;
        let tail = "ON CONFLICT (row_digest, case_id) DO UPDATE SET until = excluded.until, \
            wake_at = excluded.wake_at, sealed = excluded.sealed WHERE excluded.until >= \
            oblivio_clocks.until";
        self.run(inserts("oblivio_clocks", rows, tail)).await.map(drop)
    }

    /// Has these periods of a case looked at again at that time.
    pub async fn wake_retention(
        &mut self,
        case: &str,
        clocks: &[&RetainedRow],
        at: Timestamp,
    ) -> Result<()> {
        let rows: Vec<_> =
            clocks.iter().map(|clock| self.state.row_digest(&clock.table, &clock.key)).collect();
        let verb = sql!["UPDATE oblivio_clocks SET wake_at = ", time(at)];
        self.run(among(sql![verb, " WHERE case_id = ", text(case), " AND row_digest"], &rows, ""))
            .await
            .map(drop)
    }
}
