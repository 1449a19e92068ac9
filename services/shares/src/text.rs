//! People's text as it is shown. The snapshot keeps it as it was given.

/// A character that would act on the text around it becomes a visible mark.
fn harmless(c: char) -> char {
    let overrides_direction = matches!(c, '\u{202d}' | '\u{202e}');
    if c.is_control() || overrides_direction { char::REPLACEMENT_CHARACTER } else { c }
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
