//! Dates as people type them.

use jiff::civil::{Date, DateTime};
use jiff::fmt::rfc2822;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};

const WAY: &str = "write it as 2027-01-31";
const WITH_MONTH_NAMES: [&str; 4] = ["%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y"];

/// A day, or a moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum When {
    /// A whole day in UTC.
    Day(Date),
    /// A moment. One that was given without an offset is in UTC.
    Moment(Timestamp),
}

impl When {
    /// Reads ISO 8601, a mail's `Date`, a date with the month's English name, or one of three
    /// numbers that can be read in only one way. The error follows the date's name, as in "is
    /// ambiguous".
    pub fn parse(text: &str) -> Result<Self, String> {
        let text = text.trim().trim_start_matches("Date:").trim_start();
        if text.contains(':') {
            let local = || text.trim_end_matches(" UTC").parse::<DateTime>().ok().and_then(in_utc);
            let mailed = || rfc2822::DateTimeParser::new().parse_timestamp(text).ok();
            let after_day = || {
                let (day, time) = text
                    .trim_end_matches(" UTC")
                    .rsplit_once(' ')
                    .filter(|(day, _)| !day.contains(':'))?;
                let Ok(Self::Day(day)) = Self::parse(day) else { return None };
                in_utc(day.to_datetime(format!("{time:0>5}").parse().ok()?))
            };
            let moment = text.parse().ok().or_else(local).or_else(mailed).or_else(after_day);
            return moment.map(Self::Moment).ok_or(format!("is not a time; {WAY}T09:30:00Z"));
        }
        let parts = text.split(['-', '/', '.', ',', ' ']).filter(|part| !part.is_empty());
        let parts = Vec::from_iter(parts.map(without_ordinal));
        let day = |year: &str, month: &str, day: &str| {
            let year = year.parse().ok().filter(|_| year.len() == 4)?;
            Date::new(year, month.parse().ok()?, day.parse().ok()?).ok()
        };
        let mut readings = match parts[..] {
            [first, second, third] => {
                let spelt = parts.join(" ");
                let named = WITH_MONTH_NAMES.map(|format| Date::strptime(format, &spelt).ok());
                let named = named.into_iter().flatten().filter(|_| third.len() == 4);
                let numbered = [
                    day(first, second, third),
                    day(third, second, first),
                    day(third, first, second),
                ];
                Vec::from_iter(numbered.into_iter().flatten().chain(named))
            }
            _ => Vec::from_iter(text.parse::<Date>().ok()),
        };
        readings.dedup();
        match readings[..] {
            [day] => Ok(Self::Day(day)),
            [one, other] => Err(format!("is ambiguous; write {one} or {other}")),
            _ => Err(format!("is not a date; {WAY}")),
        }
    }

    /// Its first moment.
    pub fn start(self) -> Timestamp {
        match self {
            Self::Day(day) => in_utc(day.into()).unwrap_or(Timestamp::MAX),
            Self::Moment(moment) => moment,
        }
    }

    /// The first moment after it.
    pub fn end(self) -> Timestamp {
        let length = if matches!(self, Self::Day(_)) { 24.hours() } else { 1.second() };
        self.start().checked_add(length).unwrap_or(Timestamp::MAX)
    }
}

/// `31` for `31st`.
fn without_ordinal(word: &str) -> &str {
    let number = ["st", "nd", "rd", "th"].iter().find_map(|ending| word.strip_suffix(ending));
    number.filter(|it| it.parse::<u8>().is_ok()).unwrap_or(word)
}

fn in_utc(time: DateTime) -> Option<Timestamp> {
    TimeZone::UTC.to_timestamp(time).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_spelling_of_a_day_gives_that_day() {
        let spellings = "2026-12-25| 2026/12/25 |25.12.2026|12/25/2026|25/12/2026|25 Dec 2026|\
            December 25, 2026|25 december 2026|25-Dec-2026|20261225|25th Dec 2026";
        for text in spellings.split('|') {
            assert_eq!(When::parse(text), Ok(When::Day(Date::constant(2026, 12, 25))), "{text}");
        }
        assert_eq!(When::parse("05/05/2026"), Ok(When::Day(Date::constant(2026, 5, 5))));
    }

    #[test]
    fn a_moment_keeps_its_offset() {
        let moment = When::Moment("2026-12-25T09:30:00Z".parse().unwrap());
        for text in [
            "2026-12-25 09:30",
            "25.12.2026 9:30",
            "2026-12-25T10:30+01:00",
            "Date: Fri, 25 Dec 2026 04:30:00 -0500",
        ] {
            assert_eq!(When::parse(text), Ok(moment), "{text}");
        }
    }

    #[test]
    fn what_could_be_two_days_or_none_is_refused() {
        assert_eq!(
            When::parse("01/02/2026").unwrap_err(),
            "is ambiguous; write 2026-02-01 or 2026-01-02"
        );
        for text in ["", "yesterday", "25/12/26", "2026-02-30", "25 Dec 26", "9999999-1-1", "25:61"]
        {
            assert!(When::parse(text).unwrap_err().starts_with("is not a"), "{text}");
        }
    }
}
