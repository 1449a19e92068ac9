//! Which keys belong to rows that stay.

use std::collections::{BTreeSet, HashMap};

use oblivio_connect::stores::Target;
use oblivio_core::outlet::TemplateInputId;
use oblivio_core::template::Template;
use oblivio_engine::templates::PlannedCells;

use crate::error::{Error, Result};
use crate::journal::Journal;
use crate::source::Source;

/// Keys and prefixes, each with a `T`, to be found by a key that they cover.
pub(super) struct KeySet<T> {
    keys: HashMap<String, T>,
    prefixes: HashMap<String, T>,
    lengths: BTreeSet<usize>,
}

impl<T> KeySet<T> {
    pub fn new(entries: impl IntoIterator<Item = (String, bool, T)>) -> Self {
        let mut covers =
            Self { keys: HashMap::new(), prefixes: HashMap::new(), lengths: BTreeSet::new() };
        for (text, is_prefix, value) in entries {
            covers.lengths.extend(is_prefix.then_some(text.len()));
            if is_prefix { &mut covers.prefixes } else { &mut covers.keys }
                .entry(text)
                .or_insert(value);
        }
        covers
    }

    pub fn exactly(&self, key: &str) -> Option<&T> {
        self.keys.get(key)
    }

    /// The prefixes of `key`, the longest first, each with its length.
    pub fn above<'a>(&'a self, key: &'a str) -> impl Iterator<Item = (usize, &'a T)> {
        self.lengths
            .iter()
            .rev()
            .filter_map(|length| Some((*length, self.prefixes.get(key.get(..*length)?)?)))
    }

    /// All that cover `key`, the closest first.
    pub fn covering<'a>(&'a self, key: &'a str) -> impl Iterator<Item = &'a T> {
        self.exactly(key).into_iter().chain(self.above(key).map(|(_, value)| value))
    }

    /// Sorted, and without those that another covers.
    pub fn targets(&self) -> Vec<Target> {
        let keys = self.keys.keys().filter(|key| self.above(key).next().is_none()).map(Target::key);
        let prefixes = self
            .prefixes
            .keys()
            .filter(|prefix| self.above(prefix).count() == 1)
            .map(Target::prefix);
        let mut targets: Vec<_> = keys.chain(prefixes).collect();
        targets.sort_unstable();
        targets
    }
}

/// The templates of the outlet at `id`, each with its template input.
pub(super) fn templates<'a>(
    journal: &Journal<'a>,
    id: usize,
) -> Result<Vec<(&'a Template, TemplateInputId)>> {
    let template_inputs = journal.plan.outlets[id].as_ref();
    let template_inputs = template_inputs.ok_or_else(|| {
        Error::failed("its templates no longer fit the schema; run `oblivio check`")
    })?;
    Ok(journal.outlets()[id]
        .templates
        .iter()
        .map(|template| &template.value)
        .zip(template_inputs.iter().copied())
        .collect())
}

/// What rows that stay give at the outlet `id`, as far as it covers any of `keys`. The templates of
/// another outlet for the same place count too.
pub(super) async fn of(
    source: &mut dyn Source,
    journal: &Journal<'_>,
    id: usize,
    keys: &[&str],
    planned_cells: &PlannedCells,
) -> Result<KeySet<()>> {
    let (outlets, mut found) = (&journal.outlets(), Vec::new());
    for (at, outlet) in outlets.iter().enumerate() {
        let ground = match at == id {
            true => Some(Default::default()),
            false => journal.context.config.shared_roots(&outlets[id], outlet),
        };
        let Some([ours, theirs]) = ground else { continue };
        let keys = Vec::from_iter(keys.iter().filter_map(|key| respell(key, &ours, &theirs)));
        let keys = &Vec::from_iter(keys.iter().map(String::as_str));
        for (template, input) in templates(journal, at)? {
            let mut input = journal.plan.template_inputs[input].clone();
            // A row that `when` leaves out still has its objects. At a provider, `when` says whose
            // id the column holds.
            input.when.take_if(|_| outlet.is_store());
            let texts =
                source.surviving_keys(journal, template, &input, keys, planned_cells).await?;
            for text in texts {
                // A prefix in an outer folder can cover the whole of this one.
                let is_above = template.is_prefix && ours.starts_with(&format!("{theirs}{text}"));
                let text = respell(&text, &theirs, &ours).or(is_above.then(String::new));
                found.extend(text.map(|text| (text, template.is_prefix, ())));
            }
        }
    }
    Ok(KeySet::new(found))
}

/// A key in the folder `from` as a key in the folder `to`, if it lies in that too.
fn respell(key: &str, from: &str, to: &str) -> Option<String> {
    format!("{from}{key}").strip_prefix(to).map(str::to_owned)
}
