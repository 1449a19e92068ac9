//! Finds the rows that an erasure has spared after it had deleted some of what belonged to them.

use std::collections::{BTreeSet, HashMap};

use oblivio_core::plan::Plan;
use oblivio_core::policy::Action;
use oblivio_core::schema::TableId;
use oblivio_core::value::Key;
use oblivio_db::{Result, Sessions};

use super::Verifier;
use crate::select::Read;
use crate::stored::Topic;

const SPARED: &str = "the erasure had begun to delete what belongs to this row, and the row is still there. \
    If it has changed hands, restore the rest from a backup, and then `accept` the case";

/// The tables whose rows change with a row of `table`, at any depth.
fn tables_below(plan: &Plan, table: TableId) -> BTreeSet<&str> {
    let (mut labels, mut seen, mut next) = (BTreeSet::new(), BTreeSet::new(), vec![table]);
    while let Some(table) = next.pop() {
        for id in plan.references_into(table) {
            let reference = &plan.references[id];
            labels.insert(plan.table(reference.table).label.as_str());
            let goes_on = reference.has(Action::Delete) && seen.insert(reference.table);
            next.extend(goes_on.then_some(reference.table));
        }
    }
    labels
}

impl Verifier<'_> {
    pub(super) async fn spared_rows(&mut self, session: &mut Sessions<'_>) -> Result<()> {
        let (plan, group) = (self.group.plan, self.group);
        for id in (0..plan.tables.len()).filter(|id| group.notes.has(Topic::Begun(*id))) {
            let is_unfinished = |key: &Key| {
                group.notes.get(Topic::Begun(id), key).is_some_and(|(_, end)| end.is_none())
            };
            let noted = group
                .notes
                .list(Topic::Begun(id))
                .into_iter()
                .filter(|(key, _)| is_unfinished(key));
            let (table, owners) = (plan.table(id), HashMap::<_, _>::from_iter(noted));
            let below = Vec::from_iter(tables_below(plan, id)).join(" or ");
            let keys = Vec::from_iter(owners.keys().map(|key| (*key).clone()));
            for row in Read::identified(session, table, &table.key).collect(session, &keys).await? {
                let (identity, key) = row.split_at(table.identity.len());
                let (owner, key) = (
                    owners.get(&Key::of(identity)).copied(),
                    if key.is_empty() { identity } else { key },
                );
                let place = format!(
                    "{}:{} (has lost rows of {below})",
                    table.label,
                    Key::of(key).to_text()
                );
                self.unseen.insert((place, SPARED, owner));
            }
        }
        Ok(())
    }
}
