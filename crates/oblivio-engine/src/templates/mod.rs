//! Reads the cells that the templates of stores and providers are filled from.

mod outliving;
mod sample;
mod survivors;

use std::collections::{BTreeSet, HashMap, HashSet};

use futures_util::future::BoxFuture;
use oblivio_core::outlet::{Feed, FeedId};
use oblivio_core::plan::Plan;
use oblivio_core::schema::TableId;
use oblivio_core::value::{Key, Value};
use oblivio_db::{Result, Session};

pub use self::sample::sample_keys;
pub use self::survivors::survivors;
use crate::decide::Decision;
use crate::group::Group;
use crate::host::JournalEntry;
use crate::select::Read;
use crate::stored::{Notes, SubjectIndex, Topic};
use crate::traverse::{MarkId, Mode, Outcome, RowPlan, Traversal};

/// The rows that an erasure would take, as far as templates are filled from them.
#[derive(Default)]
pub struct Foreseen {
    cells: Vec<(FeedId, SubjectIndex, Key)>,
    rows: HashSet<(TableId, Key)>,
    /// What providers need of the rows that would stay.
    outliving: Notes,
}

/// The feed's cells in the rows with these identities.
pub(crate) async fn read_cells(
    session: &mut Session<'_>,
    plan: &Plan,
    feed: &Feed,
    rows: Vec<(Key, SubjectIndex)>,
) -> Result<Vec<(SubjectIndex, Key)>> {
    let table = plan.table(feed.table);
    let keys: Vec<_> = rows.iter().map(|(key, _)| key.clone()).collect();
    let (owners, mut cells) = (HashMap::<_, _>::from_iter(rows), Vec::new());
    Read::identified(session, table, &feed.columns)
        .only(feed.when.as_ref())
        .rows(session, &keys, &mut |row| {
            let (identity, values) = row.split_at(table.identity.len());
            let owner =
                owners.get(&Key::of(identity)).filter(|_| !values.iter().any(Value::is_null));
            cells.extend(owner.map(|owner| (*owner, Key::of(values))));
            Ok(())
        })
        .await?;
    Ok(cells)
}

impl Group<'_> {
    /// Reads these feeds in the rows that `decision` would erase. Without one, it finds those rows
    /// itself.
    pub fn read_template_inputs<'f>(
        &'f self,
        session: &'f mut Session<'_>,
        feeds: &'f [FeedId],
        decision: Option<&'f Decision>,
    ) -> BoxFuture<'f, Result<Foreseen>> {
        Box::pin(async move {
            let (plan, mut foreseen) = (self.plan, Foreseen::default());
            if feeds.is_empty() {
                return Ok(foreseen);
            }
            let own: RowPlan;
            let planned = match decision {
                Some(decision) => &decision.planned,
                None => {
                    let tables = Vec::from_iter(feeds.iter().map(|feed| plan.feeds[*feed].table));
                    let mode = Mode::MarkOnly { at: self.now, towards: Some(&tables) };
                    own = Traversal::of_subjects(session, self, mode, &self.leaving()).await?.0;
                    &own
                }
            };
            for &id in &BTreeSet::from_iter(feeds.iter().copied()) {
                let (feed, marks) = (&plan.feeds[id], &planned.marks);
                // A tombstone that is there already has only what Oblivio wrote.
                let is_wanted = |row: &&MarkId| {
                    marks[**row].table() == feed.table
                        && (marks[**row].outcome == Outcome::Deleted
                            || self.notes.get(Topic::Written(None), &marks.key(**row)).is_none())
                };
                let rows: Vec<_> = planned
                    .erased
                    .iter()
                    .filter(is_wanted)
                    .map(|row| (marks.key(*row), marks[*row].owner))
                    .collect();
                foreseen.rows.extend(rows.iter().map(|(key, _)| (feed.table, key.clone())));
                let cells = read_cells(session, plan, feed, rows).await?.into_iter();
                foreseen.cells.extend(cells.map(|(owner, cells)| (id, owner, cells)));
            }
            if feeds.iter().any(|feed| plan.feeds[*feed].is_for_provider) {
                foreseen.outliving = self.new_outliving(session, &self.leaving()).await?;
            }
            session.end_read().await.map(|()| foreseen)
        })
    }

    /// The rows that spare no user at a provider: the `foreseen` ones, and those that outlast a
    /// subject whose own they are.
    pub fn gone_for_providers<'f>(
        &'f self,
        session: &'f mut Session<'_>,
        foreseen: &'f Foreseen,
    ) -> BoxFuture<'f, Result<Foreseen>> {
        Box::pin(async move {
            let mut rows = self.outliving_rows(session, &foreseen.outliving).await?;
            let is_wanted = |(table, _): &&(TableId, Key)| {
                self.plan.feeds.iter().any(|feed| feed.is_for_provider && feed.table == *table)
            };
            rows.extend(foreseen.rows.iter().filter(is_wanted).cloned());
            Ok(Foreseen { rows, ..Foreseen::default() })
        })
    }

    /// Commits these subjects' `foreseen` cells to the state, before someone else may delete the rows.
    pub fn save_template_inputs<'f>(
        &'f mut self,
        foreseen: Foreseen,
        subjects: &'f [usize],
    ) -> BoxFuture<'f, Result<()>> {
        Box::pin(async move {
            let mut new = foreseen.outliving;
            new.retain(|_, _, owner| subjects.contains(&owner.into()));
            for (id, owner, cells) in foreseen.cells {
                if subjects.contains(&owner.into())
                    && self.notes.get(Topic::ErasedCells(id), &cells).is_none()
                {
                    new.add(Topic::ErasedCells(id), cells, owner);
                }
            }
            self.host
                .save(JournalEntry { notes: new.to_stored(self.plan), ..JournalEntry::default() })
                .await?;
            self.notes.absorb(new);
            Ok(())
        })
    }

    /// The labels under which the subject's cells were saved, and that no feed has any more.
    pub fn lost_feeds(&self, subject: usize) -> Vec<String> {
        self.members[subject].lost_feeds.iter().cloned().collect()
    }

    /// The feed's cells, as text, in the rows that were erased or are `foreseen` to be, each with
    /// its subject.
    /// `for_provider` adds those in the subjects' rows that stay.
    pub fn template_inputs(
        &self,
        id: FeedId,
        foreseen: &Foreseen,
        for_provider: bool,
    ) -> Vec<(usize, Vec<String>)> {
        let (feed, subject) = (&self.plan.feeds[id], &self.plan.subject);
        let erased = self.notes.list(Topic::ErasedCells(id)).into_iter();
        let mut cells: BTreeSet<_> = erased.map(|(cells, owner)| (owner, cells.clone())).collect();
        let own = foreseen.cells.iter().filter(|(feed, ..)| *feed == id);
        cells.extend(own.map(|(_, owner, cells)| (*owner, cells.clone())));
        let named = [&self.notes, &foreseen.outliving]
            .into_iter()
            .flat_map(|notes| notes.list(Topic::SurvivingCells(id)));
        cells.extend(named.filter(|_| for_provider).map(|(cells, owner)| (owner, cells.clone())));
        if !self.is_expiring
            && feed.table == subject.table
            && feed.when.is_none()
            && feed.columns.iter().all(|column| *column == subject.key)
        {
            // The key is known even if the row went long ago.
            let gone = self
                .subjects()
                .filter(|(subject, _)| subject.row.is_none() || subject.is_tombstone);
            cells.extend(gone.map(|(subject, owner)| {
                (owner, Key::of(feed.columns.iter().map(|_| &subject.key)))
            }));
        }
        let spell = |(owner, cells): (SubjectIndex, Key)| {
            (usize::from(owner), cells.values().iter().map(Value::to_text).collect())
        };
        cells.into_iter().map(spell).collect()
    }
}
