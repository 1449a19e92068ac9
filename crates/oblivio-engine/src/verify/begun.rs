//! Finds the rows that an erasure has spared after it had deleted some of what belonged to them.

use std::collections::{BTreeSet, HashMap};

use oblivio_core::value::Key;
use oblivio_db::{Result, Session};

use super::Verifier;
use crate::select::Read;
use crate::stored::Topic;

const SPARED: &str = "the erasure had begun to delete what belongs to this row, and the row is still there. \
    If it has changed hands, restore the rest from a backup, and then `accept` the case";

impl Verifier<'_> {
    pub(super) async fn spared_rows(&mut self, session: &mut Session<'_>) -> Result<()> {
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
            let targets = plan.tables[id].targets.iter();
            let below = targets.flat_map(|target| &plan.targets[*target].references);
            let below = BTreeSet::from_iter(
                below.map(|it| plan.table(plan.references[*it].table).label.as_str()),
            );
            let below = Vec::from_iter(below).join(", ");
            let keys = Vec::from_iter(owners.keys().map(|key| (*key).clone()));
            for row in Read::identified(session, table, &[]).collect(session, &keys).await? {
                let key = Key::of(&row);
                let place = format!("{}:{} (has lost rows of {below})", table.label, key.to_text());
                self.unseen.insert((place, SPARED, owners.get(&key).copied()));
            }
        }
        Ok(())
    }
}
