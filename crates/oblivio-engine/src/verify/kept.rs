//! Checks that the rows which the policy keeps are still there, for a drill.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use futures_util::future::BoxFuture;
use oblivio_core::matching::Matcher;
use oblivio_core::plan::{Plan, ReferenceId};
use oblivio_core::policy::Action;
use oblivio_core::value::{Key, Value};
use oblivio_db::{Result, Sessions};

use crate::decide::Decision;
use crate::select::{Read, WHOLE};
use crate::stored::RetainedRow;
use crate::traverse::{Change, Outcome};

/// For a group of one: the identities of the rows that would go on holding its key, under each
/// `keep` rule's column.
pub fn kept_rows(decision: &Decision, plan: &Plan) -> Vec<(ReferenceId, Vec<Key>)> {
    let planned = &decision.planned;
    let mut rows: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for edit in &planned.edits {
        let reference = &plan.references[edit.rule.reference()];
        if edit.change == Change::AsRuled
            && edit.rule.of(plan).action == Action::Keep
            && reference.target == plan.subject.target
            && reference.inside.is_whole()
            && planned.marks[edit.row].outcome != Outcome::Deleted
        {
            rows.entry(edit.rule.reference()).or_default().insert(edit.row);
        }
    }
    let identities =
        |rows: BTreeSet<_>| rows.into_iter().map(|row| planned.marks.key(row)).collect();
    rows.into_iter().map(|(reference, rows)| (reference, identities(rows))).collect()
}

/// How many of the rows with these identities hold the account's `key` in the column of `reference`.
pub fn count_pointing<'f>(
    session: &'f mut Sessions<'_>,
    plan: &'f Plan,
    reference: ReferenceId,
    identities: &'f [Key],
    key: &'f Value,
) -> BoxFuture<'f, Result<usize>> {
    Box::pin(async move {
        let reference = &plan.references[reference];
        let target = &plan.targets[reference.target];
        let matcher = Matcher::new(WHOLE, &target.equality, [(vec![key.clone()], ())]);
        let read = Read::columns(session, plan.table(reference.table), &reference.columns);
        let mut rows = 0;
        let mut count = |row: Vec<Value>| {
            rows += usize::from(matcher.get(&row).is_some());
            Ok(())
        };
        read.rows(session, identities, &mut count).await?;
        Ok(rows)
    })
}

/// How many of the rows that these retention periods are on are there.
pub fn count_retained<'f>(
    session: &'f mut Sessions<'_>,
    plan: &'f Plan,
    clocks: &'f [RetainedRow],
) -> BoxFuture<'f, Result<usize>> {
    Box::pin(async move {
        let mut found = HashSet::new();
        for table in &plan.schema.tables {
            let own = clocks.iter().filter(|clock| clock.table == table.label);
            let keys: Vec<_> = own.map(|clock| clock.key.values()).collect();
            if keys.is_empty() {
                continue;
            }
            let rows = Read::columns(session, table, &table.key)
                .collect_having(session, &table.key, &keys)
                .await?;
            found.extend(rows.iter().map(|row| (&table.label, Key::of(row))));
        }
        Ok(found.len())
    })
}
