//! Periods as a policy writes them, and times as applications store them.

use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp};

use crate::value::Value;

/// A length of time in calendar units, such as `7y`.
#[derive(Clone, Copy, Debug)]
pub struct Period(pub(crate) Span);

impl Period {
    /// Reads `90s`, `15min`, `1h`, `14d`, `6mo` or `7y`.
    pub fn parse(text: &str) -> Option<Self> {
        // `6m` is minutes to some people and months to others, and a wrong guess erases records.
        let mut units = text.split(|c: char| !c.is_alphabetic());
        if units.any(|unit| unit.eq_ignore_ascii_case("m")) {
            return None;
        }
        let span: Span = text.trim().to_lowercase().parse().ok()?;
        (!span.is_negative()).then_some(Self(span))
    }

    /// When the period ends if it begins at `start`, counted in UTC.
    pub fn end(self, start: Timestamp) -> Timestamp {
        let end = start.to_zoned_datetime(TimeZone::UTC).checked_add(self.0);
        end.map_or(Timestamp::MAX, |end| end.timestamp())
    }
}

impl std::fmt::Display for Period {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{:#}", self.0)
    }
}

/// Reads a timestamp, ISO text or a Unix number. A time with no offset is in UTC.
pub fn read_time(value: &Value) -> Option<Timestamp> {
    let text = value.to_text();
    let text = text.trim().trim_end_matches(" UTC");
    if let Ok(number) = text.parse::<f64>() {
        return match text {
            "infinity" => Some(Timestamp::MAX),
            "-infinity" => Some(Timestamp::MIN),
            _ => from_unix(number),
        };
    }
    // Sequelize and Go put a space before the offset.
    let text = text.replace(" +", "+").replace(" -", "-");
    text.parse().ok().or_else(|| {
        let local: DateTime = text.parse().ok()?;
        Some(local.to_zoned_datetime(TimeZone::UTC).ok()?.timestamp())
    })
}

/// The unit follows from the size: no two units give a date between 1973 and 5138 for one number.
/// A smaller number could be a year, a Julian day, `20240101` or "never", so it is not a time.
fn from_unix(number: f64) -> Option<Timestamp> {
    let mut seconds = [1.0, 1e3, 1e6, 1e9].into_iter().map(|per_second| number / per_second);
    let seconds = seconds.find(|seconds| (1e8..1e11).contains(seconds))?;
    Timestamp::from_second(seconds as i64).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_one_instant_reads_the_same() {
        let texts = [
            "2024-03-01",
            "2024-03-01 00:00:00",
            "2024-03-01T00:00:00.000Z",
            "2024-03-01 02:00:00+02",
            "2024-02-29 19:00:00.000 -05:00",
            "2024-03-01 00:00:00 UTC",
            "1709251200",
        ];
        let numbers = [1_709_251_200, 1_709_251_200_000, 1_709_251_200_000_000].map(Value::Int);
        for value in texts.map(Value::from).iter().chain(&numbers) {
            let time = read_time(value).map(|time| time.as_second());
            assert_eq!(time, Some(1_709_251_200), "{value:?}");
        }
    }

    #[test]
    fn what_could_be_another_date_is_not_guessed() {
        for text in ["01/02/2024", "20240301", "2460370.5", "0", "", "soon", "NaN"] {
            assert_eq!(read_time(&text.into()), None, "{text}");
        }
    }

    #[test]
    fn periods_follow_the_calendar() {
        let start = "2024-02-29T00:00:00Z".parse().unwrap();
        let end = |text| Period::parse(text).map(|period| period.end(start).to_string());
        assert_eq!(end("7y").unwrap(), "2031-02-28T00:00:00Z");
        assert_eq!(end("6mo").unwrap(), "2024-08-29T00:00:00Z");
        assert_eq!(end("15min").unwrap(), "2024-02-29T00:15:00Z");
        assert_eq!([end("6m"), end("7"), end("-1d")], [None, None, None]);
    }
}
