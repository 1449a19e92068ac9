//! What the sample says for or against a column being a reference.

use oblivio_core::naming::Values;
use oblivio_core::schema::{ColumnId, TableId};

use super::facts::Facts;
use super::words::VERIFICATIONS;

impl Values for Facts<'_> {
    fn agreement(&self, table: TableId, column: ColumnId, parent: TableId) -> Option<f64> {
        let values = Some(self.sample.keys(table, column)).filter(|it| !it.is_empty())?;
        let found = self.rows_with(parent, self.key_of(parent)?, &values)?;
        Some(found.len() as f64 / values.len() as f64)
    }

    fn are_flags(&self, table: TableId, column: ColumnId) -> Option<bool> {
        (!self.sample.rows(table).is_empty()).then(|| self.is_flag(table, column))
    }

    fn are_lists(&self, table: TableId, column: ColumnId) -> Option<bool> {
        Some(self.sample.texts(table, column).all(|text| text.starts_with('[') || text == "null"))
    }

    fn are_like_long_ids(&self, table: TableId, column: ColumnId) -> Option<bool> {
        let length = self.sample.cells(self.accounts, self.key).next()?.to_text().len();
        // A table of pending verifications holds many kinds of value, so its sample proves nothing.
        Some(
            self.has_distinctive_keys()
                && !self.is(table, VERIFICATIONS)
                && self.sample.keys(table, column).iter().all(|it| it.to_text().len() == length),
        )
    }
}
