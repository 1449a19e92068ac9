//! What a guest's erasure leaves alone: rows that point at a live account, and once the case has
//! closed, rows that it has never seen.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use oblivio_core::plan::Reference;
use oblivio_core::refusal::Refusal;
use oblivio_core::schema::{ColumnId, Table};
use oblivio_core::value::{Key, Value};
use oblivio_db::{Result, Session};
use sha2::{Digest, Sha256};

use super::Traversal;
use super::marks::MarkId;
use super::row_plan::RefusalKind;
use crate::accounts::AccountPointers;
use crate::select::Read;
use crate::stored::{SubjectIndex, Topic};

/// The rows that a search by identifier has found, as far as guests may have them.
#[derive(Default)]
pub(super) struct GuestRows {
    /// For each row that points at no account, what tells it from a later row.
    signatures: BTreeMap<Key, Key>,
}

/// The key and the time of creation, or else every column.
fn telling_columns(table: &Table) -> Vec<ColumnId> {
    match table.visible_columns().find(|(_, column)| column.is_creation_time()) {
        Some((created, _)) if !table.key.is_empty() => [&table.key[..], &[created]].concat(),
        _ => table.visible_columns().map(|(id, _)| id).collect(),
    }
}

/// Whether a signature has more to go by than a key and the identifier, which a new row may share.
fn is_distinctive(signature: &Key) -> bool {
    signature.values().first().is_some_and(Value::is_true)
}

impl Traversal<'_> {
    fn account_pointers(&self) -> AccountPointers<'_> {
        AccountPointers { plan: self.plan, host: self.group.host, lock: self.locking() }
    }

    /// Reads `keys`, which an identifier has found by `reference`.
    pub(super) async fn guest_rows(
        &self,
        session: &mut Session<'_>,
        reference: &Reference,
        keys: &[Key],
    ) -> Result<GuestRows> {
        let (table, mut rows) = (self.plan.table(reference.table), GuestRows::default());
        let taken = self.account_pointers().among(session, reference.table, keys).await?;
        let columns = telling_columns(table);
        let is_distinctive =
            columns.iter().any(|it| !table.key.contains(it) && !reference.columns.contains(it));
        for row in Read::identified(session, table, &columns).collect(session, keys).await? {
            let (identity, cells) = row.split_at(table.identity.len());
            let digest =
                Sha256::new().chain_update(&table.label).chain_update(Key::of(cells).as_bytes());
            let signature =
                [Value::Int(is_distinctive.into()), Value::Blob(digest.finalize()[..16].into())];
            if !taken.contains(&Key::of(identity)) {
                rows.signatures.insert(Key::of(identity), Key::of(&signature));
            }
        }
        Ok(rows)
    }

    /// Whether a row that has the subject's identifier is theirs. A guest's is noted, to be known
    /// again after a restore.
    pub(super) fn claim_row(&mut self, rows: &GuestRows, row: &Key, owner: SubjectIndex) -> bool {
        if !self.group.is_guest(owner) {
            return true;
        }
        let Some(signature) = rows.signatures.get(row) else { return false };
        let is_known = self.noted(Topic::GuestRow, signature).is_some();
        if self.group.subject(owner).has_closed_before {
            self.found
                .restored_guests
                .extend((is_known && is_distinctive(signature)).then_some(owner));
            return is_known;
        }
        if !is_known {
            self.staged.add(Topic::GuestRow, signature.clone(), owner);
        }
        true
    }

    /// Counts as restored the closed guests of whom no distinctive row is known, and so none can be back.
    pub(super) fn note_undistinctive_guests(&mut self) {
        let noted = self.group.notes.list(Topic::GuestRow).into_iter();
        let distinctive = noted.filter(|(signature, _)| is_distinctive(signature));
        let distinctive = HashSet::<_>::from_iter(distinctive.map(|(_, owner)| owner));
        let guests = self.group.leaving().into_iter().filter(|it| self.group.is_guest(*it));
        self.found.restored_guests.extend(guests.filter(|owner| !distinctive.contains(owner)));
    }

    /// Refuses each guest below whose rows there is one that points at an account.
    pub(super) async fn refuse_rows_of_accounts(
        &mut self,
        session: &mut Session<'_>,
    ) -> Result<()> {
        let mut by_table = BTreeMap::<_, Vec<(MarkId, SubjectIndex)>>::new();
        for (id, owner) in self.found.changed_rows().filter(|(_, it)| self.group.is_guest(*it)) {
            by_table.entry(self.found.marks[id].table()).or_default().push((id, owner));
        }
        for (table, rows) in by_table {
            let keys = Vec::from_iter(rows.iter().map(|(id, _)| self.found.marks.key(*id)));
            let taken = self.account_pointers().among(session, table, &keys).await?;
            let hits = rows.iter().zip(&keys).filter(|(_, key)| taken.contains(key));
            for owner in BTreeSet::from_iter(hits.map(|((_, owner), _)| *owner)) {
                let table = self.plan.table(table).label.clone();
                self.refuse(RefusalKind::Rule, owner, || Refusal::GuestReachesAccount { table });
            }
        }
        Ok(())
    }
}
