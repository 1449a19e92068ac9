//! Times, numbers and names as a page says them.

use jiff::Timestamp;

/// A moment, for a `<time>` element.
pub(super) struct When {
    pub exact: String,
    /// As in "26 Dec 2026, 10:16 UTC".
    pub text: String,
    /// As in "in 13 days" and "2 hours ago".
    pub relative: String,
}

impl When {
    pub fn new(at: Timestamp, now: Timestamp) -> Self {
        let seconds = at.as_second() - now.as_second();
        let relative = match seconds {
            60.. => format!("in {}", roughly(seconds.unsigned_abs())),
            ..=-60 => format!("{} ago", roughly(seconds.unsigned_abs())),
            1.. => "within a minute".to_owned(),
            _ => "just now".to_owned(),
        };
        Self {
            exact: format!("{at:.0}"),
            text: at.strftime("%-d %b %Y, %H:%M UTC").to_string(),
            relative,
        }
    }

    /// The same for a time that may stand for a day alone, which no time zone should shift.
    pub fn or_day(at: Timestamp, now: Timestamp) -> Self {
        let when = Self::new(at, now);
        match at.as_second() % 86_400 {
            0 => Self { exact: at.strftime("%F").to_string(), text: day(&when.exact), ..when },
            _ => when,
        }
    }
}

/// A piece of Oblivio's own words.
pub(super) enum Piece<'a> {
    Text(&'a str),
    /// What stands between backticks.
    Name(&'a str),
    Time(When),
}

pub(super) fn pieces(text: &str) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    for (at, part) in text.split('`').enumerate() {
        if at % 2 == 1 {
            pieces.push(Piece::Name(part));
            continue;
        }
        for word in part.split_inclusive(' ') {
            let bare = word.trim_end_matches([' ', ',', ';', '.']);
            match bare.parse() {
                Ok(at) => pieces
                    .extend([Piece::Time(When::new(at, at)), Piece::Text(&word[bare.len()..])]),
                Err(_) => pieces.push(Piece::Text(word)),
            }
        }
    }
    pieces
}

/// With a capital letter, unless it begins with a name, such as `users.email`.
pub(super) fn capitalised(text: &str) -> String {
    let first_word = text.split([' ', ',', ':']).next().unwrap_or_default();
    match first_word.bytes().all(|it| it.is_ascii_lowercase()) && !first_word.is_empty() {
        true => text[..1].to_ascii_uppercase() + &text[1..],
        false => text.to_owned(),
    }
}

/// As much of a case's or an export's id as lists show.
pub(super) fn short_id(id: &str) -> &str {
    id.get(..8).unwrap_or(id)
}

/// The day of a time in RFC 3339.
pub(super) fn day(time: &str) -> String {
    time.parse::<Timestamp>()
        .map_or_else(|_| time.to_owned(), |at| at.strftime("%-d %b %Y").to_string())
}

/// Enough of an identifier to recognise it by, and too little to collect.
pub(super) fn masked(identifier: &str) -> String {
    let (name, host) = identifier.split_at(identifier.rfind('@').unwrap_or(identifier.len()));
    let shown = (name.chars().count() / 3).min(2);
    format!("{}•••{host}", String::from_iter(name.chars().take(shown)))
}

pub(super) fn count(number: u64, thing: &str) -> String {
    format!("{number} {thing}{}", if number == 1 { "" } else { "s" })
}

pub(super) fn length(seconds: u64) -> String {
    let (number, unit) = in_one_unit(seconds);
    count(number, unit)
}

const UNITS: [(u64, &str); 5] =
    [(31_557_600, "year"), (86_400, "day"), (3_600, "hour"), (60, "minute"), (1, "second")];

/// A length of time in the largest unit that it fills.
fn roughly(seconds: u64) -> String {
    let (unit, name) = UNITS.into_iter().find(|(unit, _)| seconds >= *unit).unwrap_or(UNITS[4]);
    count(seconds / unit, name)
}

/// A period in one unit, and never longer than it is: 36 hours are not 2 days, nor 1.
pub(super) fn in_one_unit(seconds: u64) -> (u64, &'static str) {
    let fits = |(unit, _): &(u64, &str)| {
        seconds >= *unit && (seconds.is_multiple_of(*unit) || seconds / unit >= 3)
    };
    let (unit, name) = UNITS.into_iter().find(fits).unwrap_or(UNITS[4]);
    (seconds / unit, name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mask_leaves_at_most_a_third_of_a_name() {
        let masks = ["ann@example.test", "annie_lee", "é", ""].map(masked);
        assert_eq!(masks, ["a•••@example.test", "an•••", "•••", "•••"]);
    }

    #[test]
    fn a_length_is_never_overstated() {
        let lengths = [1, 90, 1_800, 3_599, 36 * 3_600, 14 * 86_400, 400 * 86_400].map(length);
        assert_eq!(
            lengths,
            [
                "1 second",
                "90 seconds",
                "30 minutes",
                "59 minutes",
                "36 hours",
                "14 days",
                "400 days"
            ]
        );
        assert_eq!([90, 36 * 3_600].map(roughly), ["1 minute", "1 day"]);
    }
}
