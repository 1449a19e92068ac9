//! Goes through one store from its bookmark, and removes what no row names.

use std::collections::{BTreeSet, HashSet};

use futures_util::StreamExt;
use oblivio_connect::stores::{Object, Removal, Store};
use oblivio_core::outlet::{TemplateInput, TemplateInputId};
use oblivio_core::schema::Kind;
use oblivio_core::template::Template;
use oblivio_engine::templates::PlannedCells;

use super::{Bookmark, OrphanRun, Orphans};
use crate::error::{Error, Result};
use crate::external::survivors::{self, KeySet};
use crate::journal::Journal;
use crate::source::Source;

/// One run looks at no more keys than this, and the next goes on from there.
pub(super) const MOST_EXAMINED: u64 = 100_000;

/// A key of a template's form, with all its versions, and whether a row names it.
pub(super) struct Examined {
    objects: Vec<Object>,
    /// The position of that template.
    pub form: usize,
    /// What a missing row would have given: the key, or the prefix that it is under.
    pub unit: String,
    pub has_row: bool,
}

pub(super) struct Search<'a> {
    pub journal: &'a Journal<'a>,
    pub id: usize,
    pub store: &'a dyn Store,
}

impl Search<'_> {
    pub async fn run(
        &self,
        source: &mut dyn Source,
        run: OrphanRun,
        report: &mut Orphans,
    ) -> Result<()> {
        let OrphanRun { terms, removes, force, .. } = run;
        let (state, now) = (self.journal.state, self.journal.context.now());
        let mut bookmark = match state {
            Some(state) => state.bookmark(&report.store).await?.unwrap_or_default(),
            None => Bookmark::default(),
        };
        let (mut to_remove, mut forms, mut is_full) = (Vec::new(), BTreeSet::new(), false);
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
                    to_remove.extend(key.objects);
                    forms.insert(key.form);
                }
                !is_full
            };
            self.examine(source, &head, &after, &mut visit).await?;
        }
        report.finished = !is_full;
        if !to_remove.is_empty() {
            report.refused = self.objection(source, &forms, force).await?;
        }
        let Some(state) = state.filter(|_| removes) else { return Ok(()) };
        let mut failure = None;
        if report.refused.is_none() {
            failure = self.remove(source, &to_remove, report).await?;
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
    pub async fn examine(
        &self,
        source: &mut dyn Source,
        head: &str,
        after: &str,
        visit: &mut (dyn FnMut(Examined) -> bool + Send),
    ) -> Result<()> {
        let templates = survivors::templates(self.journal, self.id)?;
        let held = self.held().await?;
        let pages = self.store.list(head, after);
        let mut pages = pages.ok_or_else(|| {
            Error::failed("this kind of store cannot tell an object's age; remove its `orphans`")
        })?;
        let (mut objects, mut has_more) = (Vec::<Object>::new(), true);
        while has_more {
            self.journal.ensure_running()?;
            let page = pages.next().await.transpose()?;
            has_more = page.is_some();
            objects.extend(page.into_iter().flatten());
            // The last key may have more versions on the next page.
            let last = objects.last().filter(|_| has_more).map(|object| object.key.clone());
            let whole: Vec<_> =
                objects.extract_if(.., |object| Some(&object.key) != last.as_ref()).collect();
            let keys: Vec<_> = whole.iter().map(|object| object.key.as_str()).collect();
            let survivors =
                survivors::of(source, self.journal, self.id, &keys, &PlannedCells::default())
                    .await?;
            for versions in whole.chunk_by(|a, b| a.key == b.key) {
                let key = &versions[0].key;
                let mut forms = templates.iter().enumerate();
                let form = forms.find_map(|(at, one)| Some((at, self.unit(one.0, one.1, key)?)));
                let has_row = survivors.covering(key).chain(held.covering(key)).next().is_some();
                if form.is_some_and(|(form, unit)| {
                    !visit(Examined { objects: versions.to_vec(), form, unit, has_row })
                }) {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    /// What the accounts under a hold have by their keys alone, even if their rows are gone.
    async fn held(&self) -> Result<KeySet<()>> {
        let (plan, mut held) = (self.journal.plan, Vec::new());
        let holds = match self.journal.state {
            Some(state) => state.holds().await?,
            None => Vec::new(),
        };
        for (template, input) in survivors::templates(self.journal, self.id)? {
            let TemplateInput { table, columns, .. } = &plan.template_inputs[input];
            if *table == plan.subject.table && columns.iter().all(|it| *it == plan.subject.key) {
                let keys = holds.iter().map(|(key, _)| vec![key.value.to_text(); columns.len()]);
                let filled = keys.filter_map(|values| template.fill(&values));
                held.extend(filled.map(|filled| (filled.text, template.is_prefix, ())));
            }
        }
        Ok(KeySet::new(held))
    }

    /// What a row would have to give for `key`, if a row could: no integer is `default`.
    fn unit(&self, template: &Template, input: TemplateInputId, key: &str) -> Option<String> {
        let (plan, mut values) = (self.journal.plan, Vec::new());
        for (at, column) in plan.template_inputs[input].columns.iter().enumerate() {
            let kind = plan.table(plan.template_inputs[input].table).columns[*column].kind;
            values.push(template.readings(key, at).into_iter().find(|text| fits(kind, text))?);
        }
        Some(if template.is_prefix {
            [template.head(), values[0]].concat()
        } else {
            key.to_owned()
        })
    }

    /// Returns why an object could not be removed, if one could not.
    async fn remove(
        &self,
        source: &mut dyn Source,
        to_remove: &[Object],
        report: &mut Orphans,
    ) -> Result<Option<Error>> {
        let (mut left, mut adopted, mut failure) = (HashSet::new(), HashSet::new(), None);
        for objects in to_remove.chunks(1_000) {
            // A row may have taken an old key since the search.
            let keys: Vec<_> = objects.iter().map(|object| object.key.as_str()).collect();
            let survivors =
                survivors::of(source, self.journal, self.id, &keys, &PlannedCells::default())
                    .await?;
            adopted.extend(keys.into_iter().filter(|key| survivors.covering(key).next().is_some()));
            let mut objects = objects.to_vec();
            objects.retain(|object| !adopted.contains(&*object.key));
            let mut removals = self.store.remove(&objects, "orphans").await?.into_iter();
            for object in objects {
                failure.get_or_insert(match removals.next() {
                    Some(Removal::Done) => continue,
                    Some(Removal::Failed(error)) => error.into(),
                    Some(_) => Error::failed("an orphan is locked"),
                    None => Error::failed("it did not say what became of an orphan"),
                });
                left.insert(object.key);
            }
        }
        report.orphans.retain(|key| !adopted.contains(key.as_str()));
        report.removed = report.orphans.iter().filter(|key| !left.contains(*key)).count() as u64;
        Ok(failure)
    }
}

/// Whether a value of this kind can be spelt so in a key.
fn fits(kind: Kind, text: &str) -> bool {
    match kind {
        Kind::Integer => text.parse::<i64>().is_ok_and(|number| number.to_string() == text),
        Kind::Number => text.parse::<f64>().is_ok_and(f64::is_finite),
        Kind::Uuid => uuid::Uuid::try_parse(text).is_ok(),
        Kind::Binary => text.bytes().all(|byte| byte.is_ascii_hexdigit()),
        _ => true,
    }
}
