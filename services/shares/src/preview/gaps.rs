//! Leaves out of a text what no font has, and remembers it, for the log and for a later drawing.

use std::collections::BTreeSet;

use cosmic_text::Weight;
use unicode_script::{Script, UnicodeScript};
use unicode_segmentation::UnicodeSegmentation;

use super::choice::Chooser;
use super::fonts::Shelf;
use crate::text::{is_unseen, line};

/// The clusters of characters that a preview leaves out.
#[derive(Default)]
pub(crate) struct Gaps(BTreeSet<String>);

impl Gaps {
    /// One to a line, as the share's row keeps them.
    pub fn stored(&self) -> String {
        Vec::from_iter(self.0.iter().map(String::as_str)).join("\n")
    }

    /// Which fonts are wanted, in words that quote nobody's text. `None` if there are no gaps.
    pub fn scripts(&self) -> Option<String> {
        let name = |cluster: &String| {
            let mut scripts = cluster.chars().map(|c| c.script());
            let script = scripts.find(|it| !matches!(it, Script::Common | Script::Inherited));
            script.map_or("emoji or symbols", Script::full_name)
        };
        let names = BTreeSet::from_iter(self.0.iter().map(name));
        (!names.is_empty()).then(|| Vec::from_iter(names).join(", "))
    }

    pub(super) fn add(&mut self, cluster: &str) {
        // No font that is added later is used for a private or an unassigned character.
        let is_known = cluster.chars().all(|c| c.script() != Script::Unknown);
        if is_known && !cluster.chars().all(is_unseen) {
            self.0.insert(cluster.to_owned());
        }
    }

    /// `text` as it can be drawn: an ellipsis stands for letters that no font has, and such symbols
    /// are dropped. `None` if most of its letters are missing, since the rest would mislead.
    pub(super) fn legible(&mut self, shelf: &Shelf, text: &str) -> Option<String> {
        let chooser = Chooser::new(shelf, text);
        let has = |piece: &str| chooser.face(piece, Weight::BOLD).is_some();
        let (mut shown, mut kept, mut lost) = (String::new(), 0, 0);
        for cluster in text.graphemes(true) {
            let base = &cluster[..cluster.chars().next().map_or(0, char::len_utf8)];
            let is_letter = base.starts_with(char::is_alphanumeric);
            if !has(cluster) {
                self.add(cluster);
            }
            // A letter can do without its accent, and an emoji without its skin tone.
            if let Some(piece) = [cluster, base].into_iter().find(|piece| has(piece)) {
                shown.push_str(piece);
                kept += usize::from(is_letter);
            } else if is_letter {
                shown.extend((!shown.trim_end().ends_with('…')).then_some('…'));
                lost += 1;
            }
        }
        (kept >= lost && !shown.chars().all(is_unseen)).then(|| line(&shown, text.len() + 1))
    }
}

/// Whether there is now a font for any of the gaps that a row keeps.
pub(super) fn can_fill(shelf: &Shelf, stored: &str) -> bool {
    let chooser = Chooser::new(shelf, stored);
    stored.lines().any(|cluster| chooser.face(cluster, Weight::BOLD).is_some())
}
