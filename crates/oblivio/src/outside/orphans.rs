//! `orphans`: objects that have a template's form, but that no row yields.

use std::collections::HashSet;

use futures_util::StreamExt;
use jiff::Timestamp;
use oblivio_connect::stores::{Object, Removal, Store};
use oblivio_core::policy::{self, Role};
use oblivio_core::time::Period;
use oblivio_sql::feeds::Foreseen;
use oblivio_sql::{Host, Moment, Session};
use serde::{Deserialize, Serialize};

use super::survivors;
use crate::case::CaseState;
use crate::config::Need;
use crate::error::{Cause, Error, OrDatabase, Result};
use crate::inspect::close;
use crate::journal::Journal;
use crate::report::Status;
use crate::service::Oblivio;
use crate::state::State;

/// One run looks at no more keys than this, and the next goes on from there.
const MOST_EXAMINED: u64 = 100_000;
/// Whether the database fits the store is judged on this many keys from the start of each template's part.
const SAMPLE: u64 = 10_000;
/// Fewer orphans than this are no sign of a wrong database, as long as some object has a row.
const FEW: usize = 10;

/// How [`Oblivio::orphans`] works.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct OrphanOptions {
    /// Only this store. Without it, every store that can be listed is looked at, and those whose
    /// policy has `orphans` are swept.
    pub store: Option<String>,
    /// Removes them, instead of only listing them.
    pub remove: bool,
    /// Goes on although most of the store looks orphaned.
    pub force: bool,
    /// Instead of the policy's, as in `"7d"`.
    pub min_age: Option<String>,
    /// Instead of the policy's.
    pub limit: Option<u64>,
}

/// What one run found in one store.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Orphans {
    /// The store, as in `stores.uploads`.
    pub store: String,
    /// How many keys were looked at.
    pub examined: u64,
    /// The orphans' keys, which can name people.
    pub orphans: Vec<String>,
    /// How many of them were removed.
    pub removed: u64,
    /// Whether the run reached the end of the store. If not, the next that removes goes on from there.
    pub finished: bool,
    /// Why nothing was removed.
    pub refused: Option<String>,
    /// What failed.
    pub error: Option<String>,
}

impl Orphans {
    /// How the run fared.
    pub fn status(&self) -> Status {
        match (&self.error, &self.refused) {
            (Some(_), _) => Status::Failed,
            (_, Some(_)) => Status::Refused,
            _ => Status::Done,
        }
    }
}

/// Where the sweep of one store stands.
#[derive(Default, Serialize, Deserialize)]
struct Bookmark {
    after: String,
    /// When it last reached the end, or was refused.
    rested_at: Option<Timestamp>,
}

/// A key of a template's form, with all its versions, and whether a row yields it.
struct Examined {
    objects: Vec<Object>,
    /// What a missing row would have given: the key, or the prefix that it is under.
    unit: String,
    has_row: bool,
}

struct Search<'a> {
    journal: &'a Journal<'a>,
    id: usize,
    store: &'a dyn Store,
}

impl Oblivio {
    /// Lists, or removes, objects that have the form of one of a store's templates, that no row
    /// yields, and that are older than `min_age`.
    pub async fn orphans(&self, options: &OrphanOptions) -> Result<Vec<Orphans>> {
        let min_age = options.min_age.as_deref().map(|text| {
            Period::parse(text)
                .ok_or_else(|| Error::input("the age is not a period; write it as 1h or 7d"))
        });
        let (min_age, named) = (
            min_age.transpose()?,
            options
                .store
                .as_ref()
                .map(|name| format!("stores.{}", name.trim_start_matches("stores."))),
        );
        self.ensure_connectors(policy::Outlet::is_store)?;
        let mut wanted = Vec::new();
        for (id, outlet) in self.config.policy.outlets.iter().enumerate() {
            let Role::Store { orphans, .. } = outlet.role else { continue };
            let can_list = orphans.is_some()
                || self.store(outlet).is_ok_and(|store| store.list("", "").is_some());
            if named.as_ref().map_or(can_list, |named| *named == *outlet.name) {
                let terms = orphans.unwrap_or_default();
                let terms = policy::Orphans {
                    min_age: min_age.unwrap_or(terms.min_age),
                    limit: options.limit.unwrap_or(terms.limit),
                    ..terms
                };
                wanted.push((id, terms, options.remove && (orphans.is_some() || named.is_some())));
            }
        }
        if wanted.is_empty() {
            return Err(Error::input(
                "the policy has no such store, or none that can be listed; folders and buckets can",
            ));
        }
        let (mut connection, planned) = self.connect(Need::Read).await?;
        let state = if options.remove {
            Some(State::open_or_create(self).await?)
        } else {
            State::open(self).await?
        };
        let (journal, mut all) = (Journal::new(self, &planned.plan, state.as_deref()), Vec::new());
        let mut session = connection.session();
        for (id, terms, removes) in wanted {
            all.push(run(&mut session, &journal, id, terms, (removes, options.force)).await?);
        }
        connection.close().await;
        close(state.as_deref()).await;
        Ok(all)
    }
}

impl Orphans {
    /// Sweeps the stores whose policy asks for it, and whose turn it is.
    pub(crate) async fn sweep(
        session: &mut Session<'_>,
        journal: &Journal<'_>,
        state: &State,
    ) -> Result<Vec<Self>> {
        let (now, mut all) = (journal.oblivio.now(), Vec::new());
        for (id, outlet) in journal.oblivio.config.policy.outlets.iter().enumerate() {
            let Role::Store { orphans: Some(terms), .. } = outlet.role else { continue };
            let bookmark: Bookmark = state.bookmark(&outlet.name).await?.unwrap_or_default();
            if bookmark.rested_at.is_none_or(|then| then > now || terms.every.end(then) <= now) {
                all.push(run(session, journal, id, terms, (true, false)).await?);
            }
        }
        Ok(all)
    }
}

async fn run(
    session: &mut Session<'_>,
    journal: &Journal<'_>,
    id: usize,
    terms: policy::Orphans,
    how: (bool, bool),
) -> Result<Orphans> {
    let outlet = &journal.oblivio.config.policy.outlets[id];
    let mut report = Orphans { store: outlet.name.value.clone(), ..Orphans::default() };
    let result = match journal.oblivio.store(outlet) {
        Ok(store) => {
            Search { journal, id, store: &*store }.run(session, terms, how, &mut report).await
        }
        Err(error) => Err(error),
    };
    match result {
        Err(error) if error.cause == Cause::Interrupted => return Err(error),
        result => report.error = result.err().map(|error| error.to_string()),
    }
    Ok(report)
}

impl Search<'_> {
    async fn run(
        &self,
        session: &mut Session<'_>,
        terms: policy::Orphans,
        (removes, force): (bool, bool),
        report: &mut Orphans,
    ) -> Result<()> {
        let (state, now) = (self.journal.state, self.journal.oblivio.now());
        let mut bookmark = match state {
            Some(state) => state.bookmark(&report.store).await?.unwrap_or_default(),
            None => Bookmark::default(),
        };
        let (mut doomed, mut is_full) = (Vec::new(), false);
        for head in self.heads()? {
            let after = bookmark.after.clone();
            let mut visit = |key: Examined| {
                is_full =
                    report.orphans.len() as u64 >= terms.limit || report.examined >= MOST_EXAMINED;
                let is_old = |object: &Object| {
                    object.modified.is_some_and(|then| terms.min_age.end(then) <= now)
                };
                if !is_full {
                    bookmark.after.clone_from(&key.objects[0].key);
                    report.examined += 1;
                }
                if !is_full && !key.has_row && key.objects.iter().all(is_old) {
                    report.orphans.push(bookmark.after.clone());
                    doomed.extend(key.objects);
                }
                !is_full
            };
            self.examine(session, (&head, &after), &mut visit).await?;
        }
        report.finished = !is_full;
        if !doomed.is_empty() {
            report.refused = self.objection(session, force).await?;
        }
        let Some(state) = state.filter(|_| removes) else { return Ok(()) };
        let mut failure = None;
        if report.refused.is_none() {
            failure = self.remove(&doomed, report).await?;
        }
        // One that cannot be removed is met again in the next round, and must not stop this one.
        let rests = report.finished || report.refused.is_some();
        let bookmark = if rests {
            Bookmark { after: String::new(), rested_at: Some(now) }
        } else {
            Bookmark { rested_at: None, ..bookmark }
        };
        state.set_bookmark(&report.store, &bookmark).await?;
        failure.map_or(Ok(()), Err)
    }

    /// What the templates begin with, in order, and without those that begin with another.
    fn heads(&self) -> Result<Vec<String>> {
        let mut heads: Vec<_> = survivors::templates(self.journal, self.id)?
            .iter()
            .map(|(template, _)| template.head().to_owned())
            .collect();
        heads.sort_unstable();
        heads.dedup_by(|later, earlier| later.starts_with(&*earlier));
        Ok(heads)
    }

    /// Gives `visit` each key of a template's form, until it says to stop.
    async fn examine(
        &self,
        session: &mut Session<'_>,
        (head, after): (&str, &str),
        visit: &mut (dyn FnMut(Examined) -> bool + Send),
    ) -> Result<()> {
        let templates = survivors::templates(self.journal, self.id)?;
        let pages = self.store.list(head, after);
        let mut pages = pages.ok_or_else(|| {
            Error::failed("this kind of store cannot tell an object's age; remove its `orphans`")
        })?;
        let (mut objects, mut has_more) = (Vec::<Object>::new(), true);
        while has_more {
            self.journal.reached(Moment::BetweenBatches).or_database()?;
            let page = pages.next().await.transpose()?;
            has_more = page.is_some();
            objects.extend(page.into_iter().flatten());
            // The last key may have more versions on the next page.
            let last = objects.last().filter(|_| has_more).map(|object| object.key.clone());
            let whole: Vec<_> =
                objects.extract_if(.., |object| Some(&object.key) != last.as_ref()).collect();
            let keys: Vec<_> = whole.iter().map(|object| object.key.as_str()).collect();
            let survivors =
                survivors::of(session, self.journal, self.id, &keys, &Foreseen::default()).await?;
            for versions in whole.chunk_by(|a, b| a.key == b.key) {
                let key = &versions[0].key;
                let unit = templates.iter().find_map(|(template, _)| {
                    let first = template.readings(key, 0).into_iter().next()?;
                    Some(if template.is_prefix {
                        [template.head(), first].concat()
                    } else {
                        key.clone()
                    })
                });
                let has_row = survivors.covering(key).next().is_some();
                if unit.is_some_and(|unit| {
                    !visit(Examined { objects: versions.to_vec(), unit, has_row })
                }) {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    /// Why orphans must not be removed now, if there is a reason.
    async fn objection(&self, session: &mut Session<'_>, force: bool) -> Result<Option<String>> {
        if let Some(state) = self.journal.state {
            let held: Vec<_> =
                state.holds().await?.into_iter().map(|(key, _)| key.canonical).collect();
            if state
                .have_case(&held, &[CaseState::Erasing, CaseState::Settling])
                .await?
                .contains(&true)
            {
                return Ok(Some("an account under a hold has lost its rows, so its objects would pass for orphans; wait until the hold is lifted".to_owned()));
            }
        }
        let (mut with_row, mut without) = (HashSet::new(), HashSet::new());
        for head in self.heads()?.into_iter().filter(|_| !force) {
            let mut seen = 0;
            let mut visit = |key: Examined| {
                if key.has_row { &mut with_row } else { &mut without }.insert(key.unit);
                seen += 1;
                seen < SAMPLE
            };
            self.examine(session, (&head, ""), &mut visit).await?;
        }
        let (with_row, without) = (with_row.len(), without.len());
        Ok((without > with_row && (with_row == 0 || without >= FEW)).then(|| {
            format!(
                "most of the store looks orphaned ({without} of {} keys and prefixes), as with an empty or a wrong database; \
                 if it is the right one, run `oblivio orphans --yes --force`",
                with_row + without
            )
        }))
    }

    /// Returns why an object could not be removed, if one could not.
    async fn remove(&self, doomed: &[Object], report: &mut Orphans) -> Result<Option<Error>> {
        let (mut left, mut failure) = (HashSet::new(), None);
        for objects in doomed.chunks(1_000) {
            for (object, removal) in
                objects.iter().zip(self.store.remove(objects, "orphans").await?)
            {
                let error = match removal {
                    Removal::Done => continue,
                    Removal::Failed(error) => error.into(),
                    _ => Error::failed("an orphan is locked"),
                };
                left.insert(&object.key);
                failure.get_or_insert(error);
            }
        }
        report.removed = (report.orphans.len() - left.len()) as u64;
        Ok(failure)
    }
}
