//! What a guest's erasure leaves alone: rows that point at a live account, and once the case has
//! closed, rows that it has never seen.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use heck::ToSnakeCase;
use oblivio_core::naming::Words;
use oblivio_core::plan::{Plan, Reference};
use oblivio_core::refusal::Refusal;
use oblivio_core::schema::{Column, ColumnId, Kind, TableId};
use oblivio_core::time::read_time;
use oblivio_core::value::{Key, Value};
use oblivio_db::{Result, Sessions};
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

/// The key and the time of creation, or else every column that neither a pause nor a later update changes.
fn telling_columns(plan: &Plan, id: TableId) -> Vec<ColumnId> {
    let table = plan.table(id);
    let rules = plan.references.iter().filter(|it| it.table == id).flat_map(|it| &it.rules);
    let paused = Vec::from_iter(rules.flat_map(|rule| &rule.pause).map(|write| write.column));
    let is_steady = |(id, column): &(ColumnId, &Column)| {
        !paused.contains(id)
            && !column.updates_itself
            && !Words("updated modified changed").occur_in(&column.name.to_snake_case())
    };
    match table.visible_columns().find(|(_, column)| column.is_creation_time()) {
        Some((created, _)) if !table.key.is_empty() => [&table.key[..], &[created]].concat(),
        _ => table.visible_columns().filter(is_steady).map(|(id, _)| id).collect(),
    }
}

/// Whether a new row could not have this cell by chance, as it could a freed id or a status.
fn is_unrepeatable(cell: &Value, column: &Column) -> bool {
    let is_time = column.kind == Kind::Time
        || column.is_creation_time()
        || cell.as_str().is_some() && read_time(cell).is_some();
    !cell.is_null() && (is_time || column.kind == Kind::Uuid)
}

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
        session: &mut Sessions<'_>,
        reference: &Reference,
        keys: &[Key],
    ) -> Result<GuestRows> {
        let (table, mut rows) = (self.plan.table(reference.table), GuestRows::default());
        let taken = self.account_pointers().among(session, reference.table, keys).await?;
        let columns = telling_columns(self.plan, reference.table);
        for row in Read::identified(session, table, &columns).collect(session, keys).await? {
            let (identity, cells) = row.split_at(table.identity.len());
            let is_distinctive = cells
                .iter()
                .zip(&columns)
                .any(|(cell, id)| is_unrepeatable(cell, &table.columns[*id]));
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

    /// Refuses each guest whose erasure has not begun, and would find nothing since the identifier is an account's.
    pub(super) fn refuse_guests_with_accounts(&mut self) {
        for owner in self.group.leaving() {
            let is_waiting =
                self.group.is_guest(owner) && self.group.subject(owner).erased_at.is_none();
            if is_waiting && self.group.identifiers(owner).any(|(_, is_shared)| is_shared) {
                self.refuse(RefusalKind::Rule, owner, || Refusal::GuestHasAccount);
            }
        }
    }

    /// Refuses each guest below whose rows there is one that points at an account.
    pub(super) async fn refuse_rows_of_accounts(
        &mut self,
        session: &mut Sessions<'_>,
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
