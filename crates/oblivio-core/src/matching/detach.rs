//! Goes through one cell for a rule's path and pattern, and works out the cell without the values.

use std::ops::Range;

use super::finder::{Finder, Found, Reading};
use super::inside::{ERASED, NO_NAME, scalar};
use super::json_path::Located;
use super::matcher::Matcher;
use super::pattern::{Fit, Pattern};
use super::text::Occurrence;
use crate::cell::{
    Allowance, Content, Document, Edit, Edits, Format, MOST_LAYERS, Node, Splice, Unreadable,
    Wrapper, base64_runs, splice,
};
use crate::value::Value;

pub(super) struct Detaching<'a, T> {
    matcher: &'a Matcher<'a, T>,
    replacement: Option<&'a Value>,
    allowance: Allowance,
    /// How many encodings lie around what is being read.
    layers: usize,
    /// The tags of the values that have been found, whether or not they can be taken out.
    pub found: Vec<T>,
}

impl<'a, T: Copy> Detaching<'a, T> {
    pub fn new(matcher: &'a Matcher<'a, T>, replacement: Option<&'a Value>) -> Self {
        Self { matcher, replacement, allowance: Allowance::default(), layers: 0, found: Vec::new() }
    }

    /// The cell without the values, or `None` if it stays as it is.
    pub fn cell(&mut self, cell: &[u8]) -> Result<Option<Vec<u8>>, Unreadable> {
        let (inside, mut edits) = (self.matcher.inside, Edits::default());
        let path = inside.path.as_ref().filter(|_| self.layers == 0);
        let document = match inside.read(cell, &mut self.allowance) {
            Err(Unreadable::Malformed) if path.is_none() => None,
            document => document?,
        };
        match (path, &inside.pattern, &document) {
            (Some(path), _, Some(document)) => {
                for at in path.select(document) {
                    self.selected(at, &mut edits)?;
                }
            }
            (None, Some(pattern), Some(document)) if !self.is_only_text(document) => {
                self.document(pattern, document, Located::root(document), &mut edits)?;
            }
            (None, Some(pattern), _) => return self.unstructured(pattern, cell),
            _ => {}
        }
        Ok(document.and_then(|document| document.write(&edits)))
    }

    /// `[1]` happens to be JSON, but with no string in it, a pattern for a key can only mean text.
    fn is_only_text(&self, document: &Document) -> bool {
        document.format == Format::Json && !self.has_identifiers() && !document.source.contains('"')
    }

    fn has_identifiers(&self) -> bool {
        self.matcher.equality[0].is_of_identifiers()
    }

    fn selected(&mut self, at: Located, edits: &mut Edits) -> Result<(), Unreadable> {
        let inside = self.matcher.inside;
        let Some(holder) = inside.holder(at) else { return Ok(()) };
        match &inside.pattern {
            Some(pattern) if inside.is_name => self.leaf(pattern, holder, at, &[], edits)?,
            Some(pattern) => self.parts(pattern, at, &[], edits)?,
            None => {
                let Some(tag) = self.matcher.get(&[scalar(holder)]) else { return Ok(()) };
                self.found.push(tag);
                let edit = match (self.replacement, holder.innermost()) {
                    // An id that was written as a string stays one.
                    (Some(new), Content::Text(_)) => Edit::text(&new.to_text()),
                    (Some(new), _) => Edit::Set(new.to_json().to_string()),
                    (None, _) if at.is_item() => Edit::Remove,
                    (None, _) => Edit::null(),
                };
                self.edit(at, holder, edit, edits);
            }
        }
        Ok(())
    }

    /// Makes `edit` to the node that holds a value, or what the rule's options put in its place.
    fn edit(&self, at: Located, holder: &Node, edit: Edit, edits: &mut Edits) {
        let inside = self.matcher.inside;
        match at.item.filter(|_| inside.removes_item) {
            Some(item) => edits.add(item, Edit::Remove),
            None if inside.is_name => edits.add(at.node, Edit::Remove),
            None => edits.add(holder, edit),
        }
        for label in at.siblings.iter().filter(|it| inside.labels.iter().any(|l| l == it.name())) {
            edits.add(&label.value, Edit::text(NO_NAME));
        }
    }

    /// A pattern may spell out the syntax of PHP or YAML, so it is tried on their source too.
    fn document(
        &mut self,
        pattern: &Pattern,
        document: &Document,
        root: Located,
        edits: &mut Edits,
    ) -> Result<(), Unreadable> {
        let mut in_source = Vec::new();
        if document.format != Format::Json {
            let found = self.matcher.finder().0.find(&document.source);
            let fits = fits(pattern, Reading::literal(&document.source), found);
            in_source.extend(fits.into_iter().map(|fit| fit.occurrence));
        }
        self.parts(pattern, Located { node: &document.root, ..root }, &in_source, edits)
    }

    /// Tries the pattern on each text and each name in a node.
    fn parts(
        &mut self,
        pattern: &Pattern,
        at: Located,
        in_source: &[Occurrence],
        edits: &mut Edits,
    ) -> Result<(), Unreadable> {
        match &at.node.content {
            Content::Nested { inner, .. } if !self.is_only_text(inner) => {
                self.document(pattern, inner, at, edits)
            }
            Content::List(_) | Content::Map(_) => at.children().into_iter().try_for_each(|child| {
                if let Some(member) = child.member {
                    self.leaf(pattern, &member.name, child, in_source, edits)?;
                }
                self.parts(pattern, child, in_source, edits)
            }),
            _ => self.leaf(pattern, at.node, at, in_source, edits),
        }
    }

    fn leaf(
        &mut self,
        pattern: &Pattern,
        node: &Node,
        at: Located,
        in_source: &[Occurrence],
        edits: &mut Edits,
    ) -> Result<(), Unreadable> {
        let (text, is_text) = match &node.content {
            Content::Text(text) | Content::Nested { text, .. } => (text, true),
            Content::Literal(text) => (text, false),
            Content::List(_) | Content::Map(_) => return Ok(()),
        };
        let ((finder, tags), mut splices) = (self.matcher.finder(), Vec::new());
        if is_text || self.has_identifiers() {
            splices = self.text(pattern, text)?;
        }
        let from = in_source.partition_point(|it| it.range.start < node.range.start);
        let within = in_source[from..].iter().take_while(|it| it.range.end <= node.range.end);
        let values = Vec::from_iter(within.map(|it| it.needle));
        if splices.is_empty() && !values.is_empty() {
            let found = finder.find(text).into_iter().map(|found| found.occurrence);
            let is_meant = |it: &Occurrence| {
                values.contains(&it.needle) && it.standing(text) == super::Standing::Whole
            };
            for Occurrence { needle, range } in found.filter(is_meant) {
                self.found.push(tags[needle]);
                splices.push((range, self.new_text()));
            }
        }
        if let Some(new) = splice(text, splices) {
            let edit = match self.replacement {
                _ if is_text || !std::ptr::eq(node, at.node) => Edit::text(&new),
                Some(new) => Edit::Set(new.to_json().to_string()),
                None => Edit::null(),
            };
            self.edit(at, node, edit, edits);
        }
        Ok(())
    }

    fn new_text(&self) -> String {
        self.replacement.map_or_else(|| ERASED.to_owned(), Value::to_text)
    }

    /// A cell that is no document: text, or compressed text.
    fn unstructured(
        &mut self,
        pattern: &Pattern,
        cell: &[u8],
    ) -> Result<Option<Vec<u8>>, Unreadable> {
        match std::str::from_utf8(cell) {
            Ok(text) => Ok(splice(text, self.text(pattern, text)?).map(String::into_bytes)),
            Err(_) => self.wrapped(cell),
        }
    }

    fn wrapped(&mut self, cell: &[u8]) -> Result<Option<Vec<u8>>, Unreadable> {
        let opened = Wrapper::open(cell, &mut self.allowance)?;
        let is_text = |(_, inner): &(_, Vec<u8>)| std::str::from_utf8(inner).is_ok();
        let Some((wrapper, inner)) = opened.filter(is_text).filter(|_| self.layers < MOST_LAYERS)
        else {
            return Ok(None);
        };
        self.layers += 1;
        let new = self.cell(&inner);
        self.layers -= 1;
        Ok(new?.and_then(|new| wrapper.close(new)))
    }

    fn text(&mut self, pattern: &Pattern, text: &str) -> Result<Vec<Splice>, Unreadable> {
        let ((finder, tags), mut all) = (self.matcher.finder(), Vec::new());
        // A short key can turn up in any encoding by chance.
        match self.has_identifiers() {
            true => finder.read(text, Finder::find, |reading, found| {
                all.extend(fits(pattern, reading, found))
            }),
            false => all = fits(pattern, Reading::literal(text), finder.find(text)),
        }
        let mut splices = Vec::new();
        for Fit { occurrence, label } in all {
            self.found.push(tags[occurrence.needle]);
            splices.push((occurrence.range, self.new_text()));
            splices.extend(label.map(|label| (label, NO_NAME.to_owned())));
        }
        let is_meant = |run: &Range<usize>| {
            run.len() == text.trim_end().len() || (pattern.is_open() && self.has_identifiers())
        };
        for run in Vec::from_iter(base64_runs(text).filter(is_meant)) {
            // A signature may follow, or cover the part before as well.
            let is_signed = text[..run.start].ends_with('.')
                || base64_runs(&text[run.end..text.floor_char_boundary(run.end + 80)])
                    .any(|_| text[run.end..].starts_with([':', '.']));
            let new = self.wrapped(text[run.clone()].as_bytes())?.filter(|_| !is_signed);
            splices.extend(new.and_then(|new| Some((run, String::from_utf8(new).ok()?))));
        }
        // Such bytes are a binary format's lengths or offsets, which an edit would make wrong.
        let is_binary = text.bytes().any(|byte| matches!(byte, 0..=8 | 0x0e..=0x1a));
        Ok(if is_binary { Vec::new() } else { splices })
    }
}

/// Where a reading fits the pattern, with the ranges that this has in the text as it was written.
fn fits(pattern: &Pattern, reading: Reading, found: Vec<Found>) -> Vec<Fit> {
    let exact = found.into_iter().filter(|found| found.is_exact).map(|found| found.occurrence);
    let mut fits = pattern.fits(reading.text, exact.collect());
    for Fit { occurrence, label } in &mut fits {
        occurrence.range = reading.original(occurrence.range.clone());
        *label = label.take().map(|label| reading.original(label));
    }
    fits
}
