//! Judges a folder or a bucket by the columns that hold the names of files.
//!
//! A row with a file's name says that the file exists. So, unlike with `avatars/{users.id}/*`, each
//! such column must be borne out by the store, whatever the other templates find there.

use std::collections::{BTreeMap, HashSet};

use futures_util::StreamExt;
use oblivio_connect::stores::{Store, Target};
use oblivio_core::outlet::{TemplateInput, TemplateInputId};
use oblivio_core::plan::Plan;
use oblivio_core::schema::{ColumnId, Kind};
use oblivio_core::template::{Filled, Template};

use super::place_check::{
    FIRST_KEYS, MOST_KEYS, PlaceCheck, PlaceVerdict, knows_any, tolerating, without,
};
use super::survivors;
use crate::case::PlaceProof;
use crate::error::Result;
use crate::source::Source;

/// How many of the files that live rows name are in the store.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Share {
    /// No live row names one.
    Unknown,
    None,
    /// As when the mount has vanished, and the application has gone on writing to the bare folder.
    Few,
    Most,
}

impl PlaceCheck<'_> {
    /// `own` are the keys of those who are being erased.
    pub(super) async fn by_file_names(
        self,
        source: &mut dyn Source,
        store: &dyn Store,
        own: &[(&Template, &Filled)],
    ) -> Result<PlaceVerdict> {
        let (plan, mut columns) = (self.journal.plan, BTreeMap::<_, Vec<_>>::new());
        for (template, id) in survivors::templates(self.journal, self.id)? {
            let input = &plan.template_inputs[id];
            if let Some(column) = file_name_column(plan, input).filter(|_| !template.is_prefix) {
                columns.entry((input.table, column)).or_default().push((template, id));
            }
        }
        let (mut proof, mut lone, mut sparse) = (None, Vec::new(), None);
        let is_check = own.is_empty();
        for templates in columns.values() {
            let is_ours =
                |template: &Template| templates.iter().any(|it| it.0.text == template.text);
            let own = own.iter().filter(|(template, _)| is_ours(template));
            let own = Vec::from_iter(own.map(|(_, key)| (key.text.as_str(), false)));
            // One template may be for thumbnails, which not every file has.
            let mut share = Share::Unknown;
            for &(template, input) in templates {
                if share != Share::Most {
                    share = share.max(self.share(source, store, template, input, &own).await?);
                }
            }
            let own = match share {
                Share::Most => Vec::new(),
                _ => self.unshared(source, own).await?,
            };
            let template = &templates[0].0.text;
            match share {
                Share::Unknown => lone.extend((!own.is_empty()).then_some((template, own))),
                Share::Few if own.is_empty() => sparse = Some(template),
                Share::Most => _ = proof.get_or_insert(PlaceProof::NamedObject),
                _ if knows_any(store, own).await? => proof = Some(PlaceProof::OwnKey),
                Share::None => {
                    return Ok(wrong("none of a sample of the keys that live rows give", template));
                }
                Share::Few => {
                    let found =
                        "none of this account's keys, and few of those that live rows give,";
                    return Ok(wrong(found, template));
                }
            }
        }
        if let Some(template) = sparse.filter(|_| is_check) {
            return Ok(PlaceVerdict::FewFiles(template.clone()));
        }
        let (None, Some((template, _))) = (proof, lone.first()) else {
            return Ok(proof.map_or(PlaceVerdict::Open, PlaceVerdict::Right));
        };
        let own = lone.iter().flat_map(|(_, own)| own.iter().copied()).collect();
        Ok(match knows_any(store, own).await? {
            true => PlaceVerdict::Right(PlaceProof::OwnKey),
            false => wrong("none of the keys that this account's rows give", template),
        })
    }

    /// Some of the keys that no other row gives. Every installation may have a `default.png`.
    async fn unshared<'k>(
        self,
        source: &mut dyn Source,
        mut own: Vec<(&'k str, bool)>,
    ) -> Result<Vec<(&'k str, bool)>> {
        own.truncate(MOST_KEYS);
        let keys = Vec::from_iter(own.iter().map(|(key, _)| *key));
        let live = survivors::of(source, self.journal, self.id, &keys, self.planned_cells).await?;
        own.retain(|(key, _)| live.exactly(key).is_none());
        Ok(own)
    }

    async fn share(
        self,
        source: &mut dyn Source,
        store: &dyn Store,
        template: &Template,
        input: TemplateInputId,
        own: &[(&str, bool)],
    ) -> Result<Share> {
        let mut sample = self.sample(source, template, input, MOST_KEYS).await?;
        sample.retain(|key| !key.leaves_its_folder());
        let sample = without(sample, own.iter().map(|(key, _)| *key));
        let (first, rest) = sample.split_at(sample.len().min(FIRST_KEYS));
        let mut missing = absent(store, first).await?;
        if !first.is_empty() && missing.len() * 4 <= first.len() {
            return Ok(Share::Most);
        }
        missing.extend(absent(store, rest).await?);
        let present = sample.len() - missing.len();
        // A tombstone's files are gone by rights.
        let live =
            survivors::of(source, self.journal, self.id, &missing, self.planned_cells).await?;
        missing.retain(|key| live.covering(key).next().is_some());
        Ok(match (present, missing.len()) {
            (0, 0) => Share::Unknown,
            (0, _) => Share::None,
            (_, missing) if missing >= present.max(2) => Share::Few,
            _ => Share::Most,
        })
    }
}

fn wrong(found: &str, template: &str) -> PlaceVerdict {
    PlaceVerdict::Wrong(format!(
        "it seems to be the wrong store, or an empty mount: it has {found} for `{template}`"
    ))
}

/// A column that a row would not have without a file, unlike a number, a key or a handle.
pub(super) fn file_name_column(plan: &Plan, input: &TemplateInput) -> Option<ColumnId> {
    let table = plan.table(input.table);
    let names_an_account = |id: ColumnId| {
        let mut sources = plan.subject.identifiers.iter().flat_map(|it| &it.sources);
        sources.any(|source| source.table == input.table && source.columns == [id])
            || (input.table == plan.subject.table && table.is_unique(&[id]))
    };
    let points = |id: ColumnId| {
        plan.references.iter().any(|it| it.table == input.table && it.columns.contains(&id))
            || table.foreign_keys.iter().any(|key| key.columns.contains(&id))
    };
    input.columns.iter().copied().find(|id| {
        table.columns[*id].kind != Kind::Integer
            && !(table.key.contains(id) || names_an_account(*id) || points(*id))
    })
}

/// Those of `keys` that the store does not have.
async fn absent<'k>(store: &dyn Store, keys: &'k [String]) -> Result<Vec<&'k str>> {
    let mut targets = Vec::from_iter(keys.iter().map(Target::key));
    targets.sort_unstable();
    let (mut pages, mut found) = (store.find(&targets), HashSet::new());
    while !targets.is_empty()
        && let Some(page) = tolerating(pages.next().await)?
    {
        found.extend(page.into_iter().map(|object| object.key));
    }
    Ok(keys.iter().filter(|key| !found.contains(*key)).map(String::as_str).collect())
}
