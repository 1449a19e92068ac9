//! People's text as it is shown. The snapshot keeps it as it was given.

/// A character that would act on the text around it becomes a visible mark.
fn harmless(c: char) -> char {
    let overrides_direction = matches!(c, '\u{202d}' | '\u{202e}');
    if c.is_control() || overrides_direction { char::REPLACEMENT_CHARACTER } else { c }
}

/// Spaces, joiners, fillers, marks of direction and selectors of variants, which show nothing by themselves.
pub(crate) fn is_unseen(c: char) -> bool {
    c.is_whitespace()
        || matches!(c, '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{180e}' | '\u{feff}')
        || matches!(c, '\u{115f}' | '\u{1160}' | '\u{3164}' | '\u{ffa0}')
        || matches!(c, '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202c}' | '\u{2060}'..='\u{206f}')
        || matches!(c, '\u{fe00}'..='\u{fe0f}' | '\u{e0000}'..='\u{e0fff}')
}

/// On one line, and cut with an ellipsis to at most `longest` characters.
pub(crate) fn line(text: &str, longest: usize) -> String {
    let words = text.split_whitespace().flat_map(|word| std::iter::once(' ').chain(word.chars()));
    let mut shown: Vec<char> = words.skip(1).map(harmless).take(longest + 1).collect();
    if shown.len() > longest {
        shown.truncate(longest - 1);
        shown.push('…');
    }
    shown.into_iter().collect()
}

/// With its lines and tabs.
pub(crate) fn lines(text: &str) -> String {
    text.chars().map(|c| if matches!(c, '\n' | '\r' | '\t') { c } else { harmless(c) }).collect()
}
