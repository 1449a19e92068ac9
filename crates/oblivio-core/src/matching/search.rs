//! Searches a cell of any format for values, through every encoding that it can undo.

use heck::ToSnakeCase;

use super::finder::{Finder, Found, Reading};
use super::text::Standing;
use crate::cell::{Allowance, MOST_LAYERS, Unreadable, base64_runs, decode_base64, inflate};
use crate::value::Value;

/// The spellings that [`Finder::search`] finds, as a receipt lists them.
pub const SPELLINGS: [&str; 9] = [
    "any letter case",
    "percent-encoding",
    "HTML entities",
    "quoted-printable",
    "backslash escapes",
    "Base64, zlib and gzip",
    "binary and numeric columns",
    "MD5, SHA-1 and SHA-256 of an email address",
    "phone numbers in any spacing",
];

/// Shorter values turn up by chance among random bytes.
const SHORTEST_AMONG_BYTES: usize = 8;
/// A longer run of Base64 is a file, and so begins where its run does.
const LONGEST_FRAGMENT: usize = 4_096;

/// What surrounds a value in a cell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Setting {
    /// Nothing: it is the whole cell.
    Alone,
    /// It follows an `@` that begins a word.
    Mention,
    /// It is the whole value of a member or a parameter with this name, in snake case.
    Named(String),
    /// Punctuation on both sides, as in a path or in quotes.
    Enclosed,
    /// Other words.
    Prose,
}

/// A value found in a cell.
#[derive(Clone, Debug)]
pub struct Sighting {
    /// Which of the values it is.
    pub value: usize,
    /// How it sits among the letters beside it, which is never as a part of a word.
    pub standing: Standing,
    /// What surrounds it.
    pub setting: Setting,
}

impl Finder {
    /// Adds each place where `cell` has one of the values to `found`. After an error, only a part
    /// of the cell has been searched.
    pub fn search(&self, cell: &Value, found: &mut Vec<Sighting>) -> Result<(), Unreadable> {
        let mut search = Search { finder: self, found, allowance: Allowance::default() };
        match cell {
            Value::Text(text) => search.text(text, 0, 0),
            Value::Blob(bytes) => search.bytes(bytes, 0),
            Value::Int(_) | Value::Real(_) => search.text(&cell.to_text(), 0, 0),
            Value::Null => Ok(()),
        }
    }

    /// The same for a cell of text.
    pub fn search_text(&self, text: &str, found: &mut Vec<Sighting>) -> Result<(), Unreadable> {
        Search { finder: self, found, allowance: Allowance::default() }.text(text, 0, 0)
    }
}

struct Search<'a> {
    finder: &'a Finder,
    found: &'a mut Vec<Sighting>,
    allowance: Allowance,
}

impl Search<'_> {
    fn text(&mut self, text: &str, layer: usize, shortest: usize) -> Result<(), Unreadable> {
        let (finder, mut result) = (self.finder, Ok(()));
        let sifted = finder.sieve.sift(text);
        if !(sifted.value || sifted.number || sifted.escape || sifted.base64) {
            return result;
        }
        let mut visit = |reading: Reading, found: Vec<Found>| {
            let found = found.iter().filter(|it| it.occurrence.range.len() >= shortest);
            self.found.extend(found.filter_map(|found| sighting(reading.text, found)));
            let may_be_encoded = sifted.base64 || reading.text.len() != text.len();
            if reading.is_final && may_be_encoded && layer < MOST_LAYERS && result.is_ok() {
                let mut runs = base64_runs(reading.text);
                result = runs.try_for_each(|run| self.base64(&reading.text[run], layer + 1));
            }
        };
        match sifted.escape {
            true => finder.read(text, Finder::find_standing, visit),
            false => visit(Reading::literal(text), finder.find_sifted(text, sifted)),
        }
        result
    }

    /// What comes before the Base64 may be made of its characters too, as in `/u/YW5u`.
    fn base64(&mut self, run: &str, layer: usize) -> Result<(), Unreadable> {
        let mut parts = vec![run];
        if run.len() <= LONGEST_FRAGMENT {
            let signs = ['/', '_', '-', '+'];
            parts.extend((1..4).map(|skipped| &run[skipped..]));
            parts.extend(run.split(signs).filter(|it| (12..run.len()).contains(&it.len())));
            parts.extend(run.match_indices(signs).take(4).map(|(at, _)| &run[at + 1..]));
        }
        for part in parts {
            let Some(bytes) = decode_base64(part.as_bytes()) else { continue };
            self.bytes(&bytes, layer)?;
            // Text from end to end shows where the Base64 begins.
            if part.len() == run.len() && std::str::from_utf8(&bytes).is_ok() {
                break;
            }
        }
        Ok(())
    }

    fn bytes(&mut self, bytes: &[u8], layer: usize) -> Result<(), Unreadable> {
        for value in self.finder.packed.get(bytes).into_iter().flatten() {
            let (standing, setting) = (Standing::Whole, Setting::Alone);
            self.found.push(Sighting { value: *value, standing, setting });
        }
        if layer < MOST_LAYERS
            && let Some(inflated) = inflate(bytes, &mut self.allowance)?
        {
            self.bytes(&inflated.bytes, layer + 1)?;
        }
        if let Ok(text) = std::str::from_utf8(bytes) {
            return self.text(text, layer, 0);
        }
        let texts = bytes.utf8_chunks().map(|chunk| chunk.valid());
        let mut texts = texts.filter(|text| text.len() >= SHORTEST_AMONG_BYTES);
        texts.try_for_each(|text| self.text(text, layer, SHORTEST_AMONG_BYTES))
    }
}

fn sighting(text: &str, Found { occurrence, standing: limits, .. }: &Found) -> Option<Sighting> {
    let (before, after) = (&text[..occurrence.range.start], &text[occurrence.range.end..]);
    let mention = before.strip_suffix('@').filter(|it| !it.ends_with(char::is_alphanumeric));
    // Chinese, Japanese and Thai put no space before or after a name.
    let is_unspaced = |it: &char| matches!(it, '\u{e00}'..='\u{eff}' | '\u{3040}'..='\u{9fff}');
    let spaced = |letter| Some(letter).filter(|it| !is_unspaced(it)).unwrap_or(' ');
    let standing = Standing::beside(before.chars().rev().map(spaced))
        .min(Standing::beside(after.chars().map(spaced)))
        .clamp(*limits.start(), *limits.end());
    if standing == Standing::Embedded {
        return None;
    }
    let is_in_words = |side: Option<char>| side.is_some_and(char::is_whitespace);
    let setting = match name_before(before) {
        _ if before.trim_end().is_empty() && after.trim_start().is_empty() => Setting::Alone,
        _ if mention.is_some() => Setting::Mention,
        Some(name) if !after.starts_with(' ') => Setting::Named(name.to_snake_case()),
        _ if is_in_words(before.chars().next_back()) || is_in_words(after.chars().next()) => {
            Setting::Prose
        }
        _ => Setting::Enclosed,
    };
    Some(Sighting { value: occurrence.needle, standing, setting })
}

/// The name in `"name": "`, `name=`, `name: ` or PHP's `"name";s:3:"`, if `text` ends so.
fn name_before(text: &str) -> Option<&str> {
    let text = text.trim_end_matches(['"', '\'', ' ', '[']).strip_suffix([':', '='])?;
    let php = text.trim_end_matches(|it: char| it.is_ascii_digit()).strip_suffix(";s:");
    let text = php.unwrap_or(text).trim_end_matches(['"', '\'']);
    let name =
        text.bytes().rev().take(64).take_while(|it| it.is_ascii_alphanumeric() || *it == b'_');
    Some(&text[text.len() - name.count()..]).filter(|name| !name.is_empty())
}
