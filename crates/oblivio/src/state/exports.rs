//! Reads and writes exports, and the encrypted pieces of their archives.

use jiff::Timestamp;
use oblivio_core::value::{Key, Value};
use oblivio_db::{Sql, sql};

use super::cases::texts;
use super::lease::Lease;
use super::transaction::{Rows, Transaction, among, inserts};
use super::{State, damaged, mails, text, time};
use crate::case::{ExportRecord, ExportState};
use crate::error::{Error, Result};

const SELECT: &str = "SELECT id, sealed FROM oblivio_exports WHERE ";
const CHANGING: [&str; 5] = ["state", "completed_at", "wake_at", "expires_at", "sealed"];

/// A piece opens only in its own place in its own archive.
pub(crate) fn piece_context(export: &str, number: u64) -> String {
    format!("piece {number} of {export}")
}

/// Holds for an export that the worker is to make.
pub(super) fn is_due(now: Timestamp) -> Sql {
    sql!["holder IS NULL AND wake_at <= ", time(now)]
}

pub(super) fn has_expired(now: Timestamp) -> Sql {
    sql!["expires_at <= ", time(now)]
}

impl State {
    fn decode_exports(&self, rows: Rows) -> Result<Vec<ExportRecord>> {
        rows.iter().map(|row| self.data_key.unseal(&row[0].to_text(), &row[1])).collect()
    }

    pub async fn export_record(&self, id: &str) -> Result<Option<ExportRecord>> {
        Ok(self.decode_exports(self.read(sql![SELECT, "id = ", text(id)]).await?)?.pop())
    }

    /// The exports of one person, oldest first.
    pub async fn exports_of(&self, key: &Key) -> Result<Vec<ExportRecord>> {
        let query = sql![SELECT, "key_digest = ", self.digest(key), " ORDER BY received_at"];
        self.decode_exports(self.read(query).await?)
    }

    /// Puts the export that has been due the longest under `lease`.
    pub async fn claim_export(
        &self,
        lease: &Lease,
        now: Timestamp,
    ) -> Result<Option<ExportRecord>> {
        let query = sql![SELECT, is_due(now), " ORDER BY wake_at LIMIT 1"];
        Ok(self.decode_exports(self.claim(lease, query, "oblivio_exports", "id").await?)?.pop())
    }

    /// Stores a sealed piece of an archive. It fails unless the export is still pending under `lease`.
    pub async fn add_piece(
        &self,
        lease: &Lease,
        export: &str,
        number: u64,
        sealed: Vec<u8>,
    ) -> Result<()> {
        let mut transaction = self.begin().await?;
        transaction.lock_pending_export(lease, export).await?.ok_or_else(Error::lost)?;
        // An earlier try may have left some.
        let earlier = if number == 0 { vec![text(export)] } else { Vec::new() };
        let row = vec![text(export), Value::Int(number as i64), Value::Blob(sealed)];
        transaction
            .run([drop_pieces(&earlier), inserts("oblivio_downloads", vec![row], "")].concat())
            .await?;
        transaction.commit().await
    }

    /// A piece of an archive, decrypted. `None` if the download has gone.
    pub async fn piece(&self, export: &str, number: u64) -> Result<Option<Vec<u8>>> {
        let own = sql!["export_id = ", text(export), " AND number = ", Value::Int(number as i64)];
        let Some(row) = self.read(Sql::select("sealed", "oblivio_downloads", own)).await?.pop()
        else {
            return Ok(None);
        };
        self.data_key
            .unseal_bytes(&piece_context(export, number), row.first().ok_or_else(damaged)?)
            .map(Some)
    }

    /// Deletes the archives whose time is up.
    pub async fn expire_downloads(&self) -> Result<()> {
        let expired = sql![SELECT, has_expired(self.now())];
        if self.read(expired.clone()).await?.is_empty() {
            return Ok(());
        }
        let mut transaction = self.begin().await?;
        let mut exports =
            self.decode_exports(transaction.run(vec![sql![expired, self.store.lock()]]).await?)?;
        exports.iter_mut().for_each(ExportRecord::end_download);
        transaction.put_exports(&exports).await?;
        transaction.commit().await
    }
}

fn drop_pieces(exports: &[Value]) -> Vec<Sql> {
    among("DELETE FROM oblivio_downloads WHERE export_id", exports, "")
}

impl Transaction<'_> {
    /// Locks the exports of these people.
    pub async fn lock_exports_of(&mut self, keys: &[&Key]) -> Result<Vec<ExportRecord>> {
        let (digests, tail) = (
            self.state.digests(keys.iter().copied()),
            format!("ORDER BY id{}", self.state.store.lock()),
        );
        let rows = self.run(among(sql![SELECT, "key_digest"], &digests, &tail)).await?;
        self.state.decode_exports(rows)
    }

    /// Locks an export, if it is still pending and under `lease`.
    pub async fn lock_pending_export(
        &mut self,
        lease: &Lease,
        id: &str,
    ) -> Result<Option<ExportRecord>> {
        let query = sql![
            SELECT,
            "state = 'pending' AND id = ",
            text(id),
            " AND holder = ",
            text(&lease.id),
            self.state.store.lock()
        ];
        let rows = self.run(vec![query]).await?;
        Ok(self.state.decode_exports(rows)?.pop())
    }

    /// Adds or changes exports. An archive goes unless its export is ready, and so does the address of
    /// a mail that would lead to nothing.
    pub async fn put_exports(&mut self, exports: &[ExportRecord]) -> Result<()> {
        let state = self.state;
        let row = |export: &ExportRecord| {
            // Only a new export's digest is written, and that has its person.
            let digest = export
                .person
                .as_ref()
                .map_or(Value::Blob(Vec::new()), |it| state.digest(&it.key.canonical));
            Ok(vec![
                text(&export.id),
                digest,
                text(export.state.name()),
                time(export.received_at),
                time(export.deadline_at),
                time(export.completed_at),
                time(export.wake_at),
                time(export.expires_at),
                Value::Null,
                state.data_key.seal(&export.id, export)?,
            ])
        };
        let ids = |is_meant: fn(ExportState) -> bool| {
            texts(exports.iter().filter(|it| is_meant(it.state)).map(|it| &it.id))
        };
        let columns = CHANGING.map(|column| format!("{column} = excluded.{column}"));
        let tail = format!("ON CONFLICT (id) DO UPDATE SET {}", columns.join(", "));
        let statements = [
            inserts("oblivio_exports", exports.iter().map(row).collect::<Result<_>>()?, &tail),
            drop_pieces(&ids(|state| state != ExportState::Ready)),
            mails::forget(&ids(|state| matches!(state, ExportState::Done | ExportState::Dropped))),
            mails::wake(&ids(|state| state == ExportState::Ready), state.now()),
        ];
        self.run(statements.concat()).await.map(drop)
    }

    /// As their erasure begins: deletes these people's archives, and whatever in their exports names them.
    pub(super) async fn forget_exports_of(&mut self, keys: &[&Key]) -> Result<()> {
        let mut exports = self.lock_exports_of(keys).await?;
        exports.iter_mut().for_each(ExportRecord::forget_person);
        self.put_exports(&exports).await
    }
}
