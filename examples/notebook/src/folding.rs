//! Comparing texts as a reader would. SQLite's NOCASE knows only ASCII.

use icu_normalizer::ComposingNormalizerBorrowed;
use icu_properties::CodePointSetData;
use icu_properties::props::DefaultIgnorableCodePoint;

/// It shows nothing, though Unicode calls it neither a space nor ignorable.
const BLANK_BRAILLE: char = '\u{2800}';

/// The same for texts that differ only in letter case, in how their letters are encoded, in
/// characters that show nothing, or in the spaces around them.
pub fn fold(text: &str) -> String {
    let ignorable = CodePointSetData::new::<DefaultIgnorableCodePoint>();
    let is_unseen = |c: char| c.is_control() || ignorable.contains(c) || c == BLANK_BRAILLE;
    let nfkc = ComposingNormalizerBorrowed::new_nfkc();
    let seen = text.replace(is_unseen, "");
    // There and back, since lowering alone keeps ß from ss. Only a word's end makes a σ a ς.
    let lowered = nfkc.normalize(&seen).to_lowercase().to_uppercase().to_lowercase();
    nfkc.normalize(lowered.replace('ς', "σ").trim()).into_owned()
}
