//! Tells the application's store or provider from a wrong one, in which every look is in vain too.
//!
//! The right one knows some key that a live row gives.

use futures_util::StreamExt;
use oblivio_connect::providers::Presence;
use oblivio_connect::stores::Store;
use oblivio_core::outlet::FeedId;
use oblivio_core::policy::Outlet;
use oblivio_core::schema::Kind;
use oblivio_core::template::{Filled, Template};
use oblivio_sql::feeds::Foreseen;
use oblivio_sql::{Host, Moment, Session};
use serde::{Deserialize, Serialize};

use super::providers::Breaker;
use super::survivors::{self, Covers};
use crate::error::{Cause, Error, OrDatabase, Result};
use crate::journal::Journal;

/// So many keys are tried first, which is enough where most rows have an object.
pub(super) const FIRST_KEYS: usize = 8;
pub(super) const MOST_KEYS: usize = 500;
/// Each takes a call, and a free plan allows few.
const MOST_USERS: usize = 50;
/// Where few rows have an object, it is quicker to ask whether listed objects have a row.
const MOST_LISTED: usize = 3_000;

/// What to do about a place that seems to be the wrong one.
pub(super) const WAY_OUT: &str = "check its settings, its credentials and its mount, or write \
    `may_be_empty = true` there if it is the right one";

/// What showed a place to be the right one.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Proof {
    /// It has an object that a live row names, and so can be expected to have one later too.
    NamedObject,
    /// It has something for a live row, perhaps for the only one.
    LiveKey,
    /// It has something of those who are being erased, and may be empty afterwards.
    OwnKey,
}

pub(super) enum Judgement {
    Right(Proof),
    /// With what shows that.
    Wrong(String),
    /// No live row gives a key, or the place cannot be asked, or it may be empty.
    Open,
}

impl Judgement {
    pub fn into_proof(self) -> Result<Option<Proof>> {
        match self {
            Self::Right(proof) => Ok(Some(proof)),
            Self::Wrong(why) => Err(Error::general(format!("{why}; {WAY_OUT}"))),
            Self::Open => Ok(None),
        }
    }
}

/// One store or provider, on trial.
#[derive(Clone, Copy)]
pub(super) struct Trial<'a> {
    pub journal: &'a Journal<'a>,
    pub id: usize,
    /// Rows that are about to go, and so are not live.
    pub foreseen: &'a Foreseen,
}

/// What a store has under one template.
enum Holding {
    Live,
    Nothing,
    /// Objects of its form, none of which a live row gives.
    Strangers,
}

impl<'a> Trial<'a> {
    fn outlet(self) -> &'a Outlet {
        &self.journal.oblivio.config.policy.outlets[self.id]
    }

    /// `own` are the keys of those who are being erased. With `only_named`, the place has been seen
    /// to be right, and only templates by which a row names an object can speak against it.
    pub async fn store(
        self,
        session: &mut Session<'_>,
        own: &[(&Template, &Filled)],
        only_named: bool,
    ) -> Result<Judgement> {
        let store = self.journal.oblivio.store(self.outlet())?;
        if self.outlet().may_be_empty || store.only_notifies() {
            return Ok(Judgement::Open);
        }
        if !only_named && store.has_paths() {
            match self.by_file_names(session, &*store, own).await? {
                Judgement::Open => {}
                judgement => return Ok(judgement),
            }
        }
        let (named, others): (Vec<_>, Vec<_>) = survivors::templates(self.journal, self.id)?
            .into_iter()
            .partition(|(template, feed)| self.names_an_object(template, *feed));
        let mut missing = None;
        for (templates, proof) in [(named, Proof::NamedObject), (others, Proof::LiveKey)] {
            let mut has_strangers = false;
            for &(template, feed) in &templates {
                let mut sample = self.sample(session, (template, feed), MOST_KEYS).await?;
                sample.retain(|key| !(store.has_paths() && key.leaves_its_folder()));
                let sample = without(sample, own.iter().map(|(_, key)| key.text.as_str()));
                if sample.is_empty() {
                    continue;
                }
                let holding = self.holding(session, &*store, template, &sample).await?;
                if matches!(holding, Holding::Live) {
                    return Ok(Judgement::Right(proof));
                }
                if self.has_live_row(session, template, &sample).await? {
                    has_strangers |= matches!(holding, Holding::Strangers);
                    missing.get_or_insert(template);
                }
            }
            // Another installation has `avatars/1/` too, but its own names for files.
            let is_another = proof == Proof::NamedObject && has_strangers;
            if is_another || only_named || proof == Proof::LiveKey {
                let is_witness = |template: &Template| {
                    !is_another || templates.iter().any(|(it, _)| it.text == template.text)
                };
                let own = own.iter().filter(|(template, _)| is_witness(template));
                let own = own.map(|(template, key)| (key.text.as_str(), template.is_prefix));
                if !only_named && knows_any(&*store, own.collect()).await? {
                    return Ok(Judgement::Right(Proof::OwnKey));
                }
                break;
            }
        }
        Ok(missing.map_or(Judgement::Open, |template| {
            Judgement::Wrong(format!(
                "it seems to be the wrong store, or an empty mount: it has none of a sample of the \
                 keys that live rows give for `{}`",
                template.text
            ))
        }))
    }

    /// `unasked` are ids of those who are being erased, which have not been looked up yet.
    pub async fn provider(self, session: &mut Session<'_>, unasked: &[&str]) -> Result<Judgement> {
        if self.outlet().may_be_empty {
            return Ok(Judgement::Open);
        }
        let unasked = &unasked[..unasked.len().min(FIRST_KEYS)];
        if let Some(judgement) = self.look_up_any(unasked, Proof::OwnKey).await? {
            return Ok(judgement);
        }
        let mut missing = None;
        for (template, feed) in survivors::templates(self.journal, self.id)? {
            let sample = self.sample(session, (template, feed), MOST_USERS).await?;
            let sample = without(sample, unasked.iter().copied());
            let ids = Vec::from_iter(sample.iter().map(String::as_str));
            if let Some(judgement) = self.look_up_any(&ids, Proof::LiveKey).await? {
                return Ok(judgement);
            }
            if self.has_live_row(session, template, &sample).await? {
                missing.get_or_insert(template);
            }
        }
        Ok(missing.map_or(Judgement::Open, |template| {
            Judgement::Wrong(format!(
                "it seems to be the wrong tenant, project or account: it knows none of a sample of \
                 the ids that live rows give for `{}`",
                template.text
            ))
        }))
    }

    /// `None` if the provider has none of them.
    async fn look_up_any(self, ids: &[&str], proof: Proof) -> Result<Option<Judgement>> {
        let (provider, breaker) =
            (self.journal.oblivio.provider(self.outlet())?, Breaker::default());
        let mut failures = Vec::new();
        for id in ids {
            match breaker.call(self.journal, provider.look_up(id)).await {
                Ok(Presence::Absent) => {}
                Ok(Presence::Present(_)) => return Ok(Some(Judgement::Right(proof))),
                Ok(_) => return Ok(Some(Judgement::Open)),
                // A row can hold an id that the provider takes for malformed.
                Err(error) if error.cause == Cause::Subject => failures.push(error),
                Err(error) => return Err(error),
            }
        }
        failures.pop().filter(|_| failures.len() + 1 == ids.len()).map_or(Ok(None), Err)
    }

    /// Whether a row holds the name of one object, as opposed to a number that any account has or
    /// a prefix under which there may be nothing.
    fn names_an_object(self, template: &Template, feed: FeedId) -> bool {
        let (plan, feed) = (self.journal.plan, &self.journal.plan.feeds[feed]);
        let is_name = |id: &usize| plan.table(feed.table).columns[*id].kind != Kind::Integer;
        !template.is_prefix && feed.columns.iter().any(is_name)
    }

    pub(super) async fn sample(
        self,
        session: &mut Session<'_>,
        (template, feed): (&Template, FeedId),
        most: usize,
    ) -> Result<Vec<Filled>> {
        self.journal.reached(Moment::BetweenBatches).or_database()?;
        let plan = self.journal.plan;
        oblivio_sql::live::keys(session, plan, (template, &plan.feeds[feed]), most)
            .await
            .or_database()
    }

    /// Whether a row that stays gives one of them. A tombstone's objects are gone by rights.
    async fn has_live_row(
        self,
        session: &mut Session<'_>,
        template: &Template,
        keys: &[String],
    ) -> Result<bool> {
        let keys = keys.iter().map(String::as_str);
        let keys = Vec::from_iter(keys.filter(|key| !template.readings(key, 0).is_empty()));
        if keys.is_empty() {
            return Ok(false);
        }
        let live = survivors::of(session, self.journal, self.id, &keys, self.foreseen).await?;
        Ok(keys.iter().any(|key| live.covering(key).next().is_some()))
    }

    async fn holding(
        self,
        session: &mut Session<'_>,
        store: &dyn Store,
        template: &Template,
        sample: &[String],
    ) -> Result<Holding> {
        let (first, rest) = sample.split_at(sample.len().min(FIRST_KEYS));
        let [first, rest] = [first, rest]
            .map(|keys| Vec::from_iter(keys.iter().map(|key| (key.as_str(), template.is_prefix))));
        if knows_any(store, first).await? {
            return Ok(Holding::Live);
        }
        let (mut holding, mut listed) = (Holding::Nothing, 0);
        if let Some(mut pages) = store.list(template.head(), "") {
            while listed < MOST_LISTED
                && let Some(page) = tolerating(pages.next().await)?
            {
                let keys = Vec::from_iter(page.into_iter().map(|object| object.key));
                if self.has_live_row(session, template, &keys).await? {
                    return Ok(Holding::Live);
                }
                if keys.iter().any(|key| !template.readings(key, 0).is_empty()) {
                    holding = Holding::Strangers;
                }
                listed += keys.len();
            }
        }
        Ok(if knows_any(store, rest).await? { Holding::Live } else { holding })
    }
}

pub(super) fn without<'k>(sample: Vec<Filled>, own: impl Iterator<Item = &'k str>) -> Vec<String> {
    let own: std::collections::HashSet<_> = own.collect();
    sample.into_iter().map(|key| key.text).filter(|key| !own.contains(key.as_str())).collect()
}

/// Each key comes with whether it is a prefix.
pub(super) async fn knows_any(store: &dyn Store, keys: Vec<(&str, bool)>) -> Result<bool> {
    let wanted = Covers::new(keys.into_iter().map(|(key, is_prefix)| (key.into(), is_prefix, ())));
    let targets = wanted.targets();
    if targets.is_empty() {
        return Ok(false);
    }
    let mut pages = store.find(&targets);
    while let Some(page) = tolerating(pages.next().await)? {
        if page.iter().any(|object| wanted.covering(&object.key).next().is_some()) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// A failure that concerns one key of someone else's ends a look, and must not fail a case.
pub(super) fn tolerating<T>(page: Option<oblivio_connect::Result<T>>) -> Result<Option<T>> {
    match page {
        Some(Err(error)) if error.is_outage() => Err(error.into()),
        page => Ok(page.and_then(|page| page.ok())),
    }
}
