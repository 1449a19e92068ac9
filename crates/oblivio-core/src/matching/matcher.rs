//! Finds the values of erased rows in a cell, and takes them out of it.

use std::sync::OnceLock;

use hashbrown::HashMap;

use super::detach::Detaching;
use super::equality::Equality;
use super::finder::{Finder, Sought};
use super::inside::Inside;

use crate::cell::Unreadable;
use crate::schema::Kind;
use crate::value::{Key, Value};

/// A set of target values, each with a tag that says whose it is.
pub struct Matcher<'a, T> {
    pub(super) inside: &'a Inside,
    pub(super) equality: &'a [Equality],
    tags: HashMap<Key, T>,
    /// The values as text, and their tags.
    texts: OnceLock<(Finder, Vec<T>)>,
}

impl<'a, T: Copy> Matcher<'a, T> {
    /// Prepares to look for `values`. Of equal ones, the first keeps its tag.
    pub fn new(
        inside: &'a Inside,
        equality: &'a [Equality],
        values: impl IntoIterator<Item = (Vec<Value>, T)>,
    ) -> Self {
        let mut this = Self { inside, equality, tags: HashMap::new(), texts: OnceLock::new() };
        for (tuple, tag) in values {
            if let Some(key) = this.key(&tuple) {
                this.tags.entry(key).or_insert(tag);
            }
        }
        this
    }

    /// What finds the values in text, and the tag of each value that it knows.
    pub(super) fn finder(&self) -> &(Finder, Vec<T>) {
        self.texts.get_or_init(|| {
            let (equality, mut values, mut tags) = (self.equality[0], Vec::new(), Vec::new());
            let sought = if equality == Equality::Phone { Sought::Phone } else { Sought::Text };
            for (key, tag) in &self.tags {
                values.extend(equality.texts(&key.values()[0]).into_iter().map(sought));
                tags.resize(values.len(), *tag);
            }
            (Finder::new(values, !matches!(equality, Equality::Exact | Equality::Numeric)), tags)
        })
    }

    fn key(&self, tuple: &[Value]) -> Option<Key> {
        let mut key = Key::default();
        for (equality, value) in self.equality.iter().zip(tuple) {
            key.push(&Some(equality.canonical(value)).filter(|value| !value.is_null())?);
        }
        Some(key)
    }

    /// The tag of the value that equals `tuple`.
    pub fn get(&self, tuple: &[Value]) -> Option<T> {
        self.tags.get(&self.key(tuple)?).copied()
    }

    /// If whole cells are matched against identifiers: those, in lower case.
    pub fn identifiers(&self) -> Option<Vec<String>> {
        let applies = self.inside.is_whole() && self.equality == [Equality::Identifier];
        applies.then(|| self.tags.keys().map(Key::to_text).collect())
    }

    /// If a cell of this kind matches just when its text is one of at most `most`: those.
    pub fn texts(&self, kind: Kind, most: usize) -> Option<Vec<String>> {
        let has_one_spelling = match (self.equality, kind) {
            (_, Kind::Binary) => false,
            ([Equality::Exact], _) | ([Equality::Numeric], Kind::Integer) => true,
            (equality, kind) => equality == [Equality::Uuid] && kind == Kind::Uuid,
        };
        let applies = has_one_spelling && self.inside.is_whole() && self.tags.len() <= most;
        applies.then(|| self.tags.keys().map(Key::to_text).collect())
    }

    /// The tags of the values that these cells point at.
    pub fn find(&self, cells: &[Value]) -> Vec<T> {
        self.read(cells).unwrap_or_default()
    }

    /// The same, but a cell that cannot be read counts as pointing at each value that it mentions.
    pub fn find_possible(&self, cells: &[Value]) -> Vec<T> {
        self.read(cells).unwrap_or_else(|_| self.mentioned(&cells[0]))
    }

    /// The tags of the values that these cells point at, unless a cell cannot be read.
    pub fn read(&self, cells: &[Value]) -> Result<Vec<T>, Unreadable> {
        if self.inside.is_whole() {
            return Ok(self.get(cells).into_iter().collect());
        }
        let mut detaching = Detaching::new(self, None);
        cells.first().and_then(Value::as_bytes).map(|cell| detaching.cell(cell)).transpose()?;
        Ok(detaching.found)
    }

    /// The tags of the values that stand anywhere in a cell, whatever its format.
    pub fn mentioned(&self, cell: &Value) -> Vec<T> {
        let ((finder, tags), mut found) = (self.finder(), Vec::new());
        // A part that cannot be searched is for the scan to report.
        let _ = finder.search(cell, &mut found);

        found.into_iter().map(|sighting| tags[sighting.value]).collect()
    }

    /// `cell` with the values taken out, or with `replacement` in each one's place. `None` if it has
    /// none that can be taken out.
    pub fn detach(&self, cell: &Value, replacement: Option<&Value>) -> Option<Value> {
        let new = Detaching::new(self, replacement).cell(cell.as_bytes()?).ok()??;
        Some(cell.with_bytes(new))
    }
}
