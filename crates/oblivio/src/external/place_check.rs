//! Tells the application's store or provider from a wrong one, in which every look is in vain too.
//!
//! The right one knows some key that a live row gives.

use futures_util::StreamExt;
use oblivio_connect::providers::Presence;
use oblivio_connect::stores::Store;
use oblivio_core::outlet::TemplateInputId;
use oblivio_core::policy::{At, Outlet};
use oblivio_core::schema::Kind;
use oblivio_core::template::{Filled, Template};
use oblivio_engine::Identifier;
use oblivio_engine::templates::PlannedCells;

use super::file_names::file_name_column;
use super::providers::Connected;
use super::survivors::{self, KeySet};
use crate::case::PlaceProof;
use crate::error::{Cause, Error, Result};
use crate::journal::Journal;
use crate::source::Source;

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

pub(super) enum PlaceVerdict {
    Right(PlaceProof),
    /// With what shows that.
    Wrong(String),
    /// Only for `check`: the store lacks most of the files that live rows give for this template.
    FewFiles(String),
    /// No live row gives a key, or the place cannot be asked, or it may be empty.
    Open,
}

impl PlaceVerdict {
    pub fn into_proof(self) -> Result<Option<PlaceProof>> {
        match self {
            Self::Right(proof) => Ok(Some(proof)),
            Self::Wrong(why) => Err(Error::general(format!("{why}; {WAY_OUT}"))),
            Self::FewFiles(_) | Self::Open => Ok(None),
        }
    }
}

/// Checks that one store or provider is the application's.
#[derive(Clone, Copy)]
pub(super) struct PlaceCheck<'a> {
    pub journal: &'a Journal<'a>,
    pub id: usize,
    /// Rows that are about to go, and so are not live.
    pub planned_cells: &'a PlannedCells,
}

/// What a store has under one template.
enum StoreContents {
    Live,
    Nothing,
    /// Objects of its form, none of which a live row gives.
    Unrelated,
}

impl<'a> PlaceCheck<'a> {
    fn outlet(self) -> &'a Outlet {
        &self.journal.outlets()[self.id]
    }

    /// `own` are the keys of those who are being erased. With an `earlier` proof that the place is
    /// the right one, only templates by which a row names an object can speak against it.
    pub async fn store(
        self,
        source: &mut dyn Source,
        own: &[(&Template, &Filled)],
        earlier: Option<PlaceProof>,
    ) -> Result<PlaceVerdict> {
        let only_named = earlier.is_some();
        let store = self.journal.context.store(self.outlet())?;
        if self.outlet().may_be_empty || store.only_notifies() {
            return Ok(PlaceVerdict::Open);
        }
        if !only_named && store.has_paths() {
            match self.by_file_names(source, &*store, own).await? {
                PlaceVerdict::Open => {}
                verdict => return Ok(verdict),
            }
        }
        let (named, others): (Vec<_>, Vec<_>) = survivors::templates(self.journal, self.id)?
            .into_iter()
            .partition(|(template, input)| self.names_an_object(template, *input));
        let mut missing = None;
        for (templates, proof) in [(named, PlaceProof::NamedObject), (others, PlaceProof::LiveKey)]
        {
            let mut has_unrelated = false;
            for &(template, input) in &templates {
                let mut sample = self.sample(source, template, input, MOST_KEYS).await?;
                sample.retain(|key| !(store.has_paths() && key.leaves_its_folder()));
                let sample = without(sample, own.iter().map(|(_, key)| key.text.as_str()));
                if sample.is_empty() {
                    continue;
                }
                let contents = self.contents(source, &*store, template, &sample).await?;
                if matches!(contents, StoreContents::Live) {
                    return Ok(PlaceVerdict::Right(proof));
                }
                if self.has_live_row(source, template, &sample).await? {
                    has_unrelated |= matches!(contents, StoreContents::Unrelated);
                    missing.get_or_insert(template);
                }
            }
            // Another installation has `avatars/1/` too, but its own names for files.
            let is_another = proof == PlaceProof::NamedObject && has_unrelated;
            if is_another || only_named || proof == PlaceProof::LiveKey {
                let is_witness = |template: &Template| {
                    !is_another || templates.iter().any(|(it, _)| it.text == template.text)
                };
                let own = own.iter().filter(|(template, _)| is_witness(template));
                let own = own.map(|(template, key)| (key.text.as_str(), template.is_prefix));
                if !only_named && knows_any(&*store, own.collect()).await? {
                    return Ok(PlaceVerdict::Right(PlaceProof::OwnKey));
                }
                break;
            }
        }
        Ok(missing.map_or(PlaceVerdict::Open, |template| {
            PlaceVerdict::Wrong(format!(
                "it seems to be the wrong store, or an empty mount: it has none of a sample of the \
                 keys that live rows give for `{}`",
                template.text
            ))
        }))
    }

    /// `unasked` are ids of those who are being erased, which have not been looked up yet.
    pub async fn provider(self, source: &mut dyn Source, unasked: &[&str]) -> Result<PlaceVerdict> {
        if self.outlet().may_be_empty {
            return Ok(PlaceVerdict::Open);
        }
        let unasked = &unasked[..unasked.len().min(FIRST_KEYS)];
        if let Some(verdict) = self.look_up_any(unasked, PlaceProof::OwnKey).await? {
            return Ok(verdict);
        }
        let mut missing = None;
        for (template, input) in survivors::templates(self.journal, self.id)? {
            let sample = self.sample(source, template, input, MOST_USERS).await?;
            let sample = without(sample, unasked.iter().copied());
            let ids = Vec::from_iter(sample.iter().map(String::as_str));
            if let Some(verdict) = self.look_up_any(&ids, PlaceProof::LiveKey).await? {
                return Ok(verdict);
            }
            if self.has_live_row(source, template, &sample).await? {
                missing.get_or_insert(template);
            }
        }
        for template in &self.outlet().identifier_templates {
            let sample = self.sample_identifiers(source, template).await?;
            let sample = without(sample, unasked.iter().copied());
            let ids = Vec::from_iter(sample.iter().map(String::as_str));
            if let Some(verdict) = self.look_up_any(&ids, PlaceProof::LiveKey).await? {
                return Ok(verdict);
            }
            missing = missing.or((!ids.is_empty()).then_some(&template.value));
        }
        Ok(missing.map_or(PlaceVerdict::Open, |template| {
            PlaceVerdict::Wrong(format!(
                "it seems to be the wrong tenant, project or account: it knows none of a sample of \
                 the ids that live rows give for `{}`",
                template.text
            ))
        }))
    }

    /// `None` if the provider has none of them.
    async fn look_up_any(self, ids: &[&str], proof: PlaceProof) -> Result<Option<PlaceVerdict>> {
        let connected = Connected::new(self.journal, self.outlet())?;
        let mut failures = Vec::new();
        for id in ids {
            match connected.look_up(id).await {
                Ok(Presence::Absent | Presence::OnlyOthers) => {}
                Ok(Presence::Present(_)) => return Ok(Some(PlaceVerdict::Right(proof))),
                Ok(_) => return Ok(Some(PlaceVerdict::Open)),
                // A row can hold an id that the provider takes for malformed.
                Err(error) if error.cause == Cause::Subject => failures.push(error),
                Err(error) => return Err(error),
            }
        }
        failures.pop().filter(|_| failures.len() + 1 == ids.len()).map_or(Ok(None), Err)
    }

    /// Whether a row holds the name of an object or of its folder, as opposed to an id that any
    /// installation has.
    fn names_an_object(self, template: &Template, input: TemplateInputId) -> bool {
        let (plan, input) = (self.journal.plan, &self.journal.plan.template_inputs[input]);
        let is_name = |id: &usize| plan.table(input.table).columns[*id].kind != Kind::Integer;
        (!template.is_prefix && input.columns.iter().any(is_name))
            || file_name_column(plan, input).is_some()
    }

    pub(super) async fn sample(
        self,
        source: &mut dyn Source,
        template: &Template,
        input: TemplateInputId,
        most: usize,
    ) -> Result<Vec<Filled>> {
        self.journal.ensure_running()?;
        let plan = self.journal.plan;
        source.sample_keys(plan, template, &plan.template_inputs[input], most).await
    }

    /// The ids that some live accounts' identifiers give.
    async fn sample_identifiers(
        self,
        source: &mut dyn Source,
        template: &At<Template>,
    ) -> Result<Vec<Filled>> {
        let (plan, mut ids) = (self.journal.plan, Vec::new());
        let kind = template.identifier().unwrap_or_default();
        for input in plan.identifier_inputs(kind, &template.span) {
            self.journal.ensure_running()?;
            let sample = source.sample_keys(plan, template, &input, MOST_USERS).await?;
            let keys = Vec::from_iter(sample.iter().map(|key| key.text.as_str()));
            let live =
                source.surviving_keys(self.journal, template, &input, &keys, self.planned_cells);
            let live = live.await?;
            for key in sample.iter().filter(|key| live.contains(&key.text)) {
                let identifier = Identifier::new(kind, &key.text[key.values[0].clone()].into());
                ids.extend(identifier.and_then(|it| template.fill(&[it.value])));
            }
        }
        ids.truncate(MOST_USERS);
        Ok(ids)
    }

    /// Whether a row that stays gives one of them. A tombstone's objects are gone by rights.
    async fn has_live_row(
        self,
        source: &mut dyn Source,
        template: &Template,
        keys: &[String],
    ) -> Result<bool> {
        let keys = keys.iter().map(String::as_str);
        let keys = Vec::from_iter(keys.filter(|key| !template.readings(key, 0).is_empty()));
        if keys.is_empty() {
            return Ok(false);
        }
        let live = survivors::of(source, self.journal, self.id, &keys, self.planned_cells).await?;
        Ok(keys.iter().any(|key| live.covering(key).next().is_some()))
    }

    async fn contents(
        self,
        source: &mut dyn Source,
        store: &dyn Store,
        template: &Template,
        sample: &[String],
    ) -> Result<StoreContents> {
        let (first, rest) = sample.split_at(sample.len().min(FIRST_KEYS));
        let [first, rest] = [first, rest]
            .map(|keys| Vec::from_iter(keys.iter().map(|key| (key.as_str(), template.is_prefix))));
        if knows_any(store, first).await? {
            return Ok(StoreContents::Live);
        }
        let (mut contents, mut listed) = (StoreContents::Nothing, 0);
        if let Some(mut pages) = store.list(template.head(), "") {
            while listed < MOST_LISTED
                && let Some(page) = tolerating(pages.next().await)?
            {
                let keys = Vec::from_iter(page.into_iter().map(|object| object.key));
                if self.has_live_row(source, template, &keys).await? {
                    return Ok(StoreContents::Live);
                }
                if keys.iter().any(|key| !template.readings(key, 0).is_empty()) {
                    contents = StoreContents::Unrelated;
                }
                listed += keys.len();
            }
        }
        Ok(if knows_any(store, rest).await? { StoreContents::Live } else { contents })
    }
}

pub(super) fn without<'k>(sample: Vec<Filled>, own: impl Iterator<Item = &'k str>) -> Vec<String> {
    let own: std::collections::HashSet<_> = own.collect();
    sample.into_iter().map(|key| key.text).filter(|key| !own.contains(key.as_str())).collect()
}

/// Each key comes with whether it is a prefix.
pub(super) async fn knows_any(store: &dyn Store, keys: Vec<(&str, bool)>) -> Result<bool> {
    let wanted = KeySet::new(keys.into_iter().map(|(key, is_prefix)| (key.into(), is_prefix, ())));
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
