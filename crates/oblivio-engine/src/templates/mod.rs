//! Reads the cells that the templates of stores and providers are filled from.

use std::collections::{BTreeSet, HashMap, HashSet};

use oblivio_core::matching::Equality;
use oblivio_core::outlet::{Feed, FeedId};
use oblivio_core::plan::Plan;
use oblivio_core::schema::{Kind, TableId};
use oblivio_core::template::Template;
use oblivio_core::value::{Key, Value};

use crate::accounts;
use crate::dialect::{Among, Compare};
use crate::erase::Decision;
use crate::erase::marked::Marked;
use crate::erase::marks::{Fate, MarkId};
use crate::erase::survey::Survey;
use crate::error::Result;
use crate::group::{Group, Owner};
use crate::host::{Entry, Host};
use crate::notes::{Notes, Topic};
use crate::read::Read;
use crate::session::Session;

/// The rows that an erasure would take, as far as templates are filled from them.
#[derive(Default)]
pub struct Foreseen {
    cells: Vec<(FeedId, Owner, Key)>,
    rows: HashSet<(TableId, Key)>,
    /// What providers need of the rows that would stay.
    outliving: Notes,
}

/// The feed's cells in the rows with these identities.
pub(crate) async fn read_cells(
    session: &mut Session<'_>,
    plan: &Plan,
    feed: &Feed,
    rows: Vec<(Key, Owner)>,
) -> Result<Vec<(Owner, Key)>> {
    let table = plan.table(feed.table);
    let keys: Vec<_> = rows.iter().map(|(key, _)| key.clone()).collect();
    let (owners, mut cells) = (HashMap::<_, _>::from_iter(rows), Vec::new());
    Read::columns(session, table, &[&table.identity[..], &feed.columns].concat())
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
    /// Reads these feeds in the rows that `decision` would erase. Without one, it finds those rows itself.
    pub async fn foresee(
        &self,
        session: &mut Session<'_>,
        feeds: &[FeedId],
        decision: Option<&Decision>,
    ) -> Result<Foreseen> {
        let (plan, mut foreseen) = (self.plan, Foreseen::default());
        if feeds.is_empty() {
            return Ok(foreseen);
        }
        let own: Marked;
        let planned = match decision {
            Some(decision) => &decision.planned,
            None => {
                let (mut chosen, tables) = (
                    Notes::default(),
                    Vec::from_iter(feeds.iter().map(|feed| plan.feeds[*feed].table)),
                );
                let mut survey = Survey::new(self, &mut chosen, None, true).towards(&tables);
                survey.seed_subjects(session, &self.owners()).await?;
                own = survey.finish(session).await?;
                &own
            }
        };
        for &id in &BTreeSet::from_iter(feeds.iter().copied()) {
            let (feed, marks) = (&plan.feeds[id], &planned.marks);
            // A tombstone that is there already has only what Oblivio wrote.
            let is_wanted = |row: &&MarkId| {
                marks[**row].table() == feed.table
                    && (marks[**row].fate == Fate::Deleted
                        || self.notes.get(Topic::Written(None), &marks.key(**row)).is_none())
            };
            let rows: Vec<_> = planned
                .erased
                .iter()
                .filter(is_wanted)
                .map(|row| (marks.key(*row), marks[*row].owner))
                .collect();
            foreseen.rows.extend(rows.iter().map(|(key, _)| (feed.table, key.clone())));
            foreseen.cells.extend(
                read_cells(session, plan, feed, rows)
                    .await?
                    .into_iter()
                    .map(|(owner, cells)| (id, owner, cells)),
            );
        }
        if feeds.iter().any(|feed| plan.feeds[*feed].is_for_provider) {
            foreseen.outliving = self.new_outliving(session, &self.owners()).await?;
        }
        session.rest().await.map(|()| foreseen)
    }

    /// The rows that spare no user at a provider: the `foreseen` ones, and those that outlast a subject whose own they are.
    pub async fn gone_for_providers(
        &self,
        session: &mut Session<'_>,
        foreseen: &Foreseen,
    ) -> Result<Foreseen> {
        let mut rows = self.outliving_rows(session, &foreseen.outliving).await?;
        let is_wanted = |(table, _): &&(TableId, Key)| {
            self.plan.feeds.iter().any(|feed| feed.is_for_provider && feed.table == *table)
        };
        rows.extend(foreseen.rows.iter().filter(is_wanted).cloned());
        Ok(Foreseen { rows, ..Foreseen::default() })
    }

    /// Commits these subjects' `foreseen` cells to the state, before someone else may delete the rows.
    pub async fn save_cells(&mut self, foreseen: Foreseen, subjects: &[usize]) -> Result<()> {
        let mut new = foreseen.outliving;
        new.retain(|_, _, owner| subjects.contains(&owner.into()));
        for (id, owner, cells) in foreseen.cells {
            if subjects.contains(&owner.into()) && self.notes.get(Topic::Fed(id), &cells).is_none()
            {
                new.add(Topic::Fed(id), cells, owner);
            }
        }
        self.host.save(Entry { notes: new.to_stored(self.plan), ..Entry::default() }).await?;
        self.notes.absorb(new);
        Ok(())
    }

    /// The labels under which the subject's cells were saved, and that no feed has any more.
    pub fn lost_feeds(&self, subject: usize) -> Vec<String> {
        let own = self.lost_feeds.iter().filter(|(owner, _)| usize::from(*owner) == subject);
        own.map(|(_, label)| label.clone()).collect()
    }

    /// The feed's cells, as text, in the rows that were erased or are `foreseen` to be, each with its subject.
    /// `for_provider` adds those in the subjects' rows that stay.
    pub fn cells(
        &self,
        id: FeedId,
        foreseen: &Foreseen,
        for_provider: bool,
    ) -> Vec<(usize, Vec<String>)> {
        let (feed, subject) = (&self.plan.feeds[id], &self.plan.subject);
        let mut cells: BTreeSet<_> = self
            .notes
            .list(Topic::Fed(id))
            .into_iter()
            .map(|(cells, owner)| (owner, cells.clone()))
            .collect();
        cells.extend(
            foreseen
                .cells
                .iter()
                .filter(|(feed, ..)| *feed == id)
                .map(|(_, owner, cells)| (*owner, cells.clone())),
        );
        let named = [&self.notes, &foreseen.outliving]
            .into_iter()
            .flat_map(|notes| notes.list(Topic::Named(id)));
        cells.extend(named.filter(|_| for_provider).map(|(cells, owner)| (owner, cells.clone())));
        if !self.is_expiring
            && feed.table == subject.table
            && feed.when.is_none()
            && feed.columns.iter().all(|column| *column == subject.key)
        {
            // The key is known even if the row went long ago.
            let gone = self
                .subjects
                .iter()
                .zip(0..)
                .filter(|(subject, _)| subject.row.is_none() || subject.is_tombstone);
            cells.extend(gone.map(|(subject, owner)| {
                (owner, Key::of(feed.columns.iter().map(|_| &subject.key)))
            }));
        }
        let spell = |(owner, cells): (Owner, Key)| {
            (usize::from(owner), cells.values().iter().map(Value::to_text).collect())
        };
        cells.into_iter().map(spell).collect()
    }
}

/// What rows that stay give under `template`: at least all that gives one of `keys`, or a prefix of one.
/// The `foreseen` rows and tombstones do not stay.
pub async fn survivors(
    session: &mut Session<'_>,
    (plan, host): (&Plan, &dyn Host),
    (template, feed): (&Template, &Feed),
    keys: &[&str],
    foreseen: &Foreseen,
) -> Result<Vec<String>> {
    let table = plan.table(feed.table);
    let rank = |at: &usize| {
        (table.is_unique(&feed.columns[*at..=*at]), table.is_indexed(&feed.columns[*at..=*at]))
    };
    let at = (0..feed.columns.len()).max_by_key(rank).unwrap_or(0);
    let column = &table.columns[feed.columns[at]];
    let readings = BTreeSet::from_iter(keys.iter().flat_map(|key| template.readings(key, at)));
    let spellings = |text: &str| {
        let bytes =
            hex::decode(text).ok().filter(|_| matches!(column.kind, Kind::Binary | Kind::Untyped));
        Equality::of(column)
            .spellings(&text.into(), column)
            .into_iter()
            .chain(bytes.map(Value::Blob))
    };
    let tuples: Vec<_> =
        readings.into_iter().flat_map(spellings).map(|value| vec![value]).collect();
    // Any text can be in a key, and casting it to another type would fail.
    let is_plain = matches!(
        column.kind,
        Kind::Integer | Kind::Number | Kind::Text | Kind::Uuid | Kind::Binary
    );
    let wanted = Among {
        table,
        columns: &feed.columns[at..=at],
        tuples: &tuples,
        compare: if is_plain { Compare::Native } else { Compare::AsText },
    };

    let may_be_tombstone = feed.table == plan.subject.table && plan.leaves_tombstone();
    let account = may_be_tombstone.then_some(plan.subject.key);
    let (mut found, mut accounts) = (Vec::new(), Vec::new());
    Read::columns(
        session,
        table,
        &[&table.identity[..], &feed.columns, account.as_slice()].concat(),
    )
    .only(feed.when.as_ref())
    .among(session, wanted, &mut |row| {
        let (identity, rest) = row.split_at(table.identity.len());
        let (cells, account) = rest.split_at(feed.columns.len());
        let filled = template.fill(&Vec::from_iter(cells.iter().map(Value::to_text)));
        if let Some(filled) =
            filled.filter(|_| !foreseen.rows.contains(&(feed.table, Key::of(identity))))
        {
            found.push(filled.text);
            accounts.extend(may_be_tombstone.then(|| account.to_vec()));
        }
        Ok(())
    })
    .await?;
    let mut dead = HashSet::new();
    if !accounts.is_empty() {
        let mut rows = accounts::by_target(session, plan, plan.subject.target, &accounts).await?;
        dead = accounts::tombstones(session, plan, host, &mut rows).await?;
        // A later account with an erased key may merely have one of the cleared columns empty.
        dead.retain(|at| rows[*at].as_ref().is_some_and(|row| row.looks_erased));
    }
    session.rest().await?;
    Ok(found
        .into_iter()
        .enumerate()
        .filter(|(at, _)| !dead.contains(at))
        .map(|(_, text)| text)
        .collect())
}
