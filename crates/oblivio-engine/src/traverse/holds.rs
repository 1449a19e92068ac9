//! Refuses whoever would delete or overwrite a row that a legal hold protects.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use oblivio_core::schema::TableId;
use oblivio_core::value::Key;

use super::Survey;
use crate::erase::marked::{Ground, Marked};
use crate::error::Result;
use crate::group::Owner;
use crate::holds::HELD;
use crate::session::Session;

/// The most that a survey of the held accounts may add to each transaction.
const LONGEST_SURVEY: Duration = Duration::from_millis(100);

impl Survey<'_> {
    pub(super) async fn refuse_held_rows(&mut self, session: &mut Session<'_>) -> Result<()> {
        let Some(reading) = self.group.holds.as_ref().map(|holds| holds.reading) else {
            return Ok(());
        };
        self.found.holds_reading = Some(reading);
        if self.group.held().is_empty() {
            return Ok(());
        }

        let cleared = self
            .planned
            .filter(|planned| planned.holds_reading == Some(reading) && planned.clears_its_rows);
        let has_row = |marked: &Marked, table, key: &Key| marked.marks.find(table, key).is_some();
        if self
            .rows_to_change()
            .all(|(table, key, _)| cleared.is_some_and(|it| has_row(it, table, &key)))
        {
            return Ok(());
        }
        let start = Instant::now();
        let tables =
            Vec::from_iter(BTreeSet::from_iter(self.rows_to_change().map(|(table, ..)| table)));
        let protected = self.group.protected(session, &tables).await?;
        self.found.clears_its_rows = start.elapsed() > LONGEST_SURVEY;
        let hits = self
            .rows_to_change()
            .filter(|(table, key, _)| protected.iter().any(|it| has_row(it, *table, key)));
        for (owner, table) in BTreeSet::from_iter(hits.map(|(table, _, owner)| (owner, table))) {
            self.refuse_held(table, owner);
        }
        Ok(())
    }

    fn rows_to_change(&self) -> impl Iterator<Item = (TableId, Key, Owner)> {
        let marks = &self.found.marks;
        let inherited = self.found.handovers.iter().flat_map(|handover| {
            let space = &self.plan.spaces[handover.space];
            let heir = handover.promoted.iter().map(|key| (space.members, key));
            let rows = heir.chain(handover.repointed.iter().map(|(key, _)| (space.table, key)));
            rows.map(|(table, key)| (table, key.clone(), handover.owner))
        });
        self.found
            .changed_rows()
            .map(|(id, owner)| (marks[id].table(), marks.key(id), owner))
            .chain(inherited)
    }

    pub(super) fn refuse_held(&mut self, table: TableId, owner: Owner) {
        let (table, is_held) = (&self.plan.table(table).label, self.group.is_held(owner.into()));
        self.found.clears_its_rows = false;
        self.refuse(Ground::Rule, owner, || match is_held {
true => HELD.to_owned(),
false => format!("it would delete or overwrite a row of `{table}` that belongs to another account too, which is under a hold"),
});
    }
}
