//! Chooses a face for each piece of a text.
//!
//! cosmic-text's own fallback opens nearly every font for each picture, prefers outlines of faces
//! to emoji, and ends in a box.

use cosmic_text::{Fallback, PlatformFallback, Weight};
use unicode_script::{Script, UnicodeScript};
use unicode_segmentation::UnicodeSegmentation;

use super::face::{Face, Origin};
use super::fonts::Shelf;

/// After a character, these ask for it as text or as an emoji.
const AS_TEXT: char = '\u{fe0e}';
const AS_EMOJI: char = '\u{fe0f}';

/// Chooses for one text, whose language decides between the forms of Han, and of punctuation.
pub(super) struct Chooser<'a> {
    shelf: &'a Shelf<'a>,
    locale: &'static str,
    main_script: Script,
}

/// That of its first character.
fn script_of(piece: &str) -> Script {
    piece.chars().next().map_or(Script::Common, |c| c.script())
}

impl<'a> Chooser<'a> {
    pub fn new(shelf: &'a Shelf<'a>, text: &str) -> Self {
        let mut scripts = text.chars().map(|c| c.script());
        let locale = scripts.clone().find_map(|script| match script {
            Script::Hiragana | Script::Katakana => Some("ja"),
            Script::Hangul => Some("ko"),
            _ => None,
        });
        let main_script =
            scripts.find(|it| !matches!(it, Script::Common | Script::Inherited | Script::Latin));
        Self {
            shelf,
            locale: locale.unwrap_or("zh"),
            main_script: main_script.unwrap_or(Script::Latin),
        }
    }

    /// The best face that has all of a piece, which is in one script.
    pub fn face(&self, piece: &str, weight: Weight) -> Option<&'a Face> {
        // What a font has for a private or an unassigned character is a guess, or a box.
        if piece.chars().any(|c| c.script() == Script::Unknown) {
            return None;
        }
        let distance = |face: &Face| face.info.weight.0.abs_diff(weight.0);
        let main = self.shelf.main().filter(|it| !piece.contains(AS_EMOJI) && it.covers(piece));
        main.min_by_key(|face| distance(face)).or_else(|| {
            let fitting = self.shelf.all().filter(|face| face.covers(piece));
            fitting.min_by_key(|face| (self.rank(face, piece), distance(face)))
        })
    }

    /// The lowest is the best.
    fn rank(&self, face: &Face, piece: &str) -> impl Ord + use<> {
        let script = match script_of(piece) {
            Script::Common | Script::Inherited => self.main_script,
            script => script,
        };
        let name = face.family();
        let is_usual = PlatformFallback.script_fallback(script, self.locale).contains(&name);
        let source = match face.origin {
            Origin::Main | Origin::Folder => 0,
            Origin::System if is_usual => 1,
            Origin::Spare => 2,
            Origin::System => 3,
        };
        // Unifont has nearly every character, in coarse pixels and without shaping.
        let looks = (name.contains("Unifont"), face.info.monospaced, name.contains("Serif"));
        (face.is_emoji == piece.contains(AS_TEXT), source, !is_usual, looks)
    }

    /// The text in pieces, each with its face.
    pub fn pieces<'t>(&self, text: &'t str, weight: Weight) -> Vec<(&'t str, Option<&'a Face>)> {
        let mut pieces = Vec::new();
        for word in words(text) {
            match self.face(word, weight) {
                Some(face) => pieces.push((word, Some(face))),
                None => pieces.extend(word.graphemes(true).map(|it| (it, self.face(it, weight)))),
            }
        }
        pieces
    }
}

/// Letters of one script stay together, since they join only within one face. Han does not join,
/// and one rare character must not take its whole sentence to a poorer font.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let mut clusters = text.grapheme_indices(true).peekable();
    std::iter::from_fn(move || {
        let (start, first) = clusters.next()?;
        let script = script_of(first);
        let joins = |next: &str| {
            script_of(next) == script && !matches!(script, Script::Common | Script::Han)
        };
        while clusters.next_if(|(_, next)| joins(next)).is_some() {}
        Some(&text[start..clusters.peek().map_or(text.len(), |(end, _)| *end)])
    })
}
