//! The tables that an erasure locks or changes.

use std::collections::BTreeMap;

use oblivio_core::finding::Span;
use oblivio_core::plan::Plan;
use oblivio_core::schema::{Storage, TableId};
use oblivio_db::{Error, Result};

/// The tables that an erasure may lock or change, each with a place in the policy that says so.
pub(crate) fn used_tables(plan: &Plan) -> BTreeMap<TableId, &Span> {
    let mut used: BTreeMap<TableId, &Span> =
        BTreeMap::from([(plan.subject.table, &plan.subject.span)]);
    let ruled = plan.references.iter().flat_map(|reference| {
        let parent =
            plan.targets[reference.target].table.filter(|t| plan.tables[*t].group.is_some());
        [Some(reference.table), parent].into_iter().flatten().map(|table| (table, &reference.span))
    });
    let shared = plan.spaces.iter().flat_map(|s| [(s.table, &s.span), (s.members, &s.span)]);
    let counted = plan.recounts.iter().flat_map(|r| [(r.table, &r.span), (r.children, &r.span)]);
    for (table, span) in ruled.chain(shared).chain(counted) {
        used.entry(table).or_insert(span);
    }
    used
}

/// Whether a rollback undoes every change that an erasure can make.
pub fn has_transactions(plan: &Plan) -> bool {
    ensure_transactions(plan).is_ok()
}

pub(crate) fn ensure_transactions(plan: &Plan) -> Result<()> {
    let mut tables = used_tables(plan).into_keys().map(|id| plan.table(id));
    match tables.find(|table| table.storage == Storage::NoTransactions) {
        Some(table) => Err(Error::input(format!(
            "`{}` has no transactions, so this could not be rolled back; \
             move it to InnoDB, or erase in batches",
            table.label
        ))),
        None => Ok(()),
    }
}
