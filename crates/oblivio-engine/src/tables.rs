//! The tables that an erasure locks or changes.

use std::collections::BTreeMap;

use oblivio_core::finding::Span;
use oblivio_core::plan::{Plan, Reference};
use oblivio_core::schema::{Index, Storage, TableId};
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

/// False if the rules only set columns to NULL, and nothing in the table could object to that.
pub(crate) fn may_reject_edits(plan: &Plan, id: TableId) -> bool {
    let table = plan.table(id);
    let is_at_risk = |reference: &Reference| {
        let constrains = |index: &Index| {
            let has_column = index.columns.iter().any(|it| reference.columns.contains(it));
            index.unique && (has_column || index.predicate.is_some())
        };
        let mut rules = reference.rules.iter();
        rules.any(|rule| rule.replace_with.is_some() || !rule.writes.is_empty())
            || !reference.inside.is_whole()
            || table.indexes.iter().any(constrains)
    };
    table.has_computed_key
        || table.partitioned
        || table.triggers.is_some()
        || !table.checks.is_empty()
        || table.columns.iter().any(|column| column.generated)
        || plan.references.iter().filter(|it| it.table == id).any(is_at_risk)
}
