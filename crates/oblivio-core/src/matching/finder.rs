//! Finds values in a text in each of the spellings that they can have there.

use std::net::IpAddr;
use std::ops::{Range, RangeInclusive};

use hashbrown::HashMap;
use md5::Md5;
use sha1::Sha1;
use sha2::{Digest, Sha256};
use unicode_normalization::UnicodeNormalization;

use super::escapes::{Rewritten, is_escape, unescaped, unquoted};
use super::phone::{Likeness, Phone, Phones};
use super::sieve::{Sieve, Sifted};
use super::text::{Needles, Occurrence, Standing, fold};

/// How many hexadecimal digits MD5, SHA-1 and SHA-256 have.
const DIGEST_LENGTHS: [usize; 3] = [32, 40, 64];

/// A value to look for. Its variant says which spellings it has.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Sought {
    /// It has no other. An email address is also found by its digests.
    Text(String),
    /// A part of a longer text, so random that it counts whatever touches it.
    Fragment(String),
    /// A person's name, whose words may be joined in other ways.
    Name(String),
    /// The line of an address that has the street, whose words may be joined in other ways.
    Street(String),
    /// A phone number.
    Phone(String),
    /// An IP address.
    Ip(IpAddr),
}

/// A value found in one reading of a text.
pub(super) struct Found {
    pub occurrence: Occurrence,
    /// How it stands, where the letters beside it do not decide that.
    pub standing: RangeInclusive<Standing>,
    /// Whether it is the value itself, and not a form that could be another's too.
    pub is_exact: bool,
}

type Find = fn(&Finder, &str) -> Vec<Found>;

/// Values to look for, in all their spellings.
pub struct Finder {
    needles: Needles,
    /// The value that each needle spells, and the least that it counts for.
    values: Vec<(usize, Standing)>,
    /// Values by the bytes that stand for them in a binary cell: digests and packed addresses.
    pub(super) packed: HashMap<Vec<u8>, Vec<usize>>,
    phones: Phones,
    pub(super) sieve: Sieve,
}

impl Finder {
    /// Prepares the search. Each value is known by its position.
    pub fn new(values: impl IntoIterator<Item = Sought>, ignore_case: bool) -> Self {
        let (mut texts, mut phones) = (Vec::new(), Phones::default());
        let mut packed: HashMap<Vec<u8>, Vec<usize>> = HashMap::new();
        let mut sieve = Sieve::new();
        for (at, value) in values.into_iter().enumerate() {
            let mut pack = |bytes: &[u8]| packed.entry(bytes.to_vec()).or_default().push(at);
            let least =
                if let Sought::Fragment(_) = value { Standing::Whole } else { Standing::Embedded };
            let spellings = match value {
                Sought::Fragment(text) => vec![text],
                Sought::Phone(text) if let Some(phone) = Phone::parse(&text) => {
                    phones.add(at, phone);
                    Vec::new()
                }
                Sought::Text(text) | Sought::Phone(text) => {
                    if text.contains('@') {
                        let address = fold(text.trim());
                        pack(&Md5::digest(&address));
                        pack(&Sha1::digest(&address));
                        pack(&Sha256::digest(&address));
                    }
                    vec![text]
                }
                Sought::Name(name) => names(&name),
                Sought::Street(line) => [joined(&line.replace(',', " ")), vec![line]].concat(),
                Sought::Ip(IpAddr::V4(address)) => {
                    pack(&address.octets());
                    pack(&address.to_ipv6_mapped().octets());
                    vec![address.to_string()]
                }
                Sought::Ip(IpAddr::V6(address)) => {
                    pack(&address.octets());
                    let short = address.segments().map(|part| format!("{part:x}"));
                    let long = address.segments().map(|part| format!("{part:04x}"));
                    vec![address.to_string(), short.join(":"), long.join(":")]
                }
            };
            for text in &spellings {
                if least == Standing::Whole { sieve.add_fragment(text) } else { sieve.add(text) }
            }
            texts.extend(spellings.into_iter().map(|text| (text, (at, least))));
        }
        packed.keys().for_each(|bytes| sieve.add(&hex::encode(bytes)));
        texts.sort_unstable();
        texts.dedup();
        let (texts, values): (Vec<_>, _) = texts.into_iter().unzip();
        Self { needles: Needles::new(texts, ignore_case), values, packed, phones, sieve }
    }

    /// The values in `text` as it stands.
    pub(super) fn find(&self, text: &str) -> Vec<Found> {
        self.find_sifted(text, Sifted::ANYTHING)
    }

    /// The same, but it may leave out those that a letter or a digit touches.
    pub(super) fn find_standing(&self, text: &str) -> Vec<Found> {
        match self.sieve.sift(text) {
            Sifted { value: false, number: false, .. } => Vec::new(),
            sifted => self.find_sifted(text, sifted),
        }
    }

    /// Where `text` has any of the values, in any spelling but Base64, and how each stands there.
    pub fn places(&self, text: &str) -> Vec<(Range<usize>, Standing)> {
        let mut places = Vec::new();
        self.read(text, Self::find, |reading, found| {
            let place = |Found { occurrence: it, .. }| {
                (reading.original(it.range.clone()), it.standing(reading.text))
            };
            places.extend(found.into_iter().map(place));
        });
        places
    }

    pub(super) fn find_sifted(&self, text: &str, sifted: Sifted) -> Vec<Found> {
        let exact = |needle, range| Found {
            occurrence: Occurrence { needle, range },
            standing: Standing::Embedded..=Standing::Whole,
            is_exact: true,
        };
        let literal = sifted.value.then(|| self.needles.find(text)).into_iter().flatten();
        let mut found = Vec::from_iter(literal.map(|Occurrence { needle, range }| {
            let (value, least) = self.values[needle];
            Found { standing: least..=Standing::Whole, ..exact(value, range) }
        }));
        self.phones.find(if sifted.number { text } else { "" }, |value, range, likeness| {
            let at_most =
                if likeness == Likeness::BareDigits { Standing::Possible } else { Standing::Whole };
            found.push(Found {
                standing: Standing::Embedded..=at_most,
                is_exact: likeness == Likeness::Same,
                ..exact(value, range)
            });
        });
        for run in digest_runs(text).take_while(|_| sifted.value && !self.packed.is_empty()) {
            let mut bytes = [0; 32];
            let digest = &mut bytes[..run.len() / 2];
            if hex::decode_to_slice(&text[run.clone()], digest).is_ok() {
                let values = self.packed.get(&*digest).into_iter().flatten();
                // No other value is a part of `DIGEST.jpg`.
                let standing = Standing::Whole..=Standing::Whole;
                found.extend(
                    values
                        .map(|it| Found { standing: standing.clone(), ..exact(*it, run.clone()) }),
                );
            }
        }
        found
    }

    /// Calls `visit` with `text`, and with each way to read its escapes, and with what `find` finds there.
    pub(super) fn read(&self, text: &str, find: Find, mut visit: impl FnMut(Reading, Vec<Found>)) {
        if !text.bytes().fold(false, |has, byte| has | is_escape(byte) | (byte == b'=')) {
            return visit(Reading { text, layers: &[], is_final: true }, find(self, text));
        }
        self.read_layers(text, find, unescaped(text), 0, &mut visit);
        if let Some(first) = unquoted(text) {
            let rest = unescaped(&first.text);
            self.read_layers(text, find, [first].into_iter().chain(rest).collect(), 1, &mut visit);
        }
    }

    /// Visits the readings after all of the `layers`, then after fewer, down to `fewest`.
    fn read_layers(
        &self,
        text: &str,
        find: Find,
        layers: Vec<Rewritten>,
        fewest: usize,
        visit: &mut impl FnMut(Reading, Vec<Found>),
    ) {
        let mut decoded: HashMap<(usize, Range<usize>), Standing> = HashMap::new();
        for count in (fewest..=layers.len()).rev() {
            let (is_final, layers) = (count == layers.len(), &layers[..count]);
            let text = layers.last().map_or(text, |layer| &layer.text);
            let (reading, mut found) = (Reading { text, layers, is_final }, find(self, text));
            // In `j&#111;ann`, the name only seems to stand whole.
            found.retain(|Found { occurrence, .. }| {
                let place = (occurrence.needle, reading.original(occurrence.range.clone()));
                let standing = occurrence.standing(text);
                *decoded.entry(place).or_insert(standing) >= standing
            });
            visit(reading, found);
        }
    }
}

/// A text with some of its escapes decoded.
#[derive(Clone, Copy)]
pub(super) struct Reading<'a> {
    pub text: &'a str,
    layers: &'a [Rewritten],
    /// Whether no escape is left to decode.
    pub is_final: bool,
}

impl<'a> Reading<'a> {
    pub fn literal(text: &'a str) -> Self {
        Self { text, layers: &[], is_final: true }
    }

    /// Where a range of this reading is in the text as it was written.
    pub fn original(&self, range: Range<usize>) -> Range<usize> {
        self.layers.iter().rev().fold(range, |range, layer| layer.original(range))
    }
}

/// The runs of hexadecimal digits that are as long as a digest.
fn digest_runs(text: &str) -> impl Iterator<Item = Range<usize>> {
    let (bytes, mut at) = (text.as_bytes(), 0);
    let runs = std::iter::from_fn(move || {
        // Every run that is long enough has one of the bytes that are looked at.
        while !bytes.get(at + DIGEST_LENGTHS[0] - 1)?.is_ascii_hexdigit() {
            at += DIGEST_LENGTHS[0];
        }
        let (before, after) = bytes.split_at(at + DIGEST_LENGTHS[0] - 1);
        let is_digit = |byte: &&u8| byte.is_ascii_hexdigit();
        let start = before.len() - before[at..].iter().rev().take_while(is_digit).count();
        at = before.len() + after.iter().take_while(is_digit).count();
        Some(start..at)
    });
    runs.filter(|run| DIGEST_LENGTHS.contains(&run.len()))
}

/// A name as it is written in prose, in a sorted list, in a form's data and in a slug.
fn names(name: &str) -> Vec<String> {
    let name = name.replace('’', "'");
    let words = Vec::from_iter(name.split_whitespace());
    let mut all = joined(&name);
    for at in 1..words.len() {
        all.extend([", ", " "].map(|gap| [words[at..].join(" "), words[..at].join(" ")].join(gap)));
    }
    if name.contains('\'') {
        all.extend(["’", "", "-"].iter().flat_map(|it| joined(&name.replace('\'', it))));
    }
    all
}

/// Words with each kind of gap between them, and with their letters in each form.
fn joined(text: &str) -> Vec<String> {
    let words = Vec::from_iter(text.split_whitespace());
    let mut all = Vec::from_iter([" ", "\u{a0}", "\n", "+", "-", "_"].map(|gap| words.join(gap)));
    if !text.is_ascii() {
        // In capitals, `ß` is `SS` and the dotless `ı` is `I`.
        all.extend([text.nfc().collect(), text.nfd().collect(), text.to_uppercase()]);
    }
    all
}
