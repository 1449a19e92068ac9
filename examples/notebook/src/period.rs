//! A length of time, as a flag gives it.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

const DAY: Duration = Duration::from_hours(24);
const LONGEST: Duration = DAY.saturating_mul(3_650);
const FORM: &str = "write a whole number and one of ms, s, min, h or d, as in 500ms or 14d";

/// It displays as a policy writes it.
#[derive(Clone, Copy)]
pub struct Period {
    count: u32,
    unit: &'static str,
    length: Duration,
}

impl Period {
    pub fn length(self) -> Duration {
        self.length
    }
}

impl FromStr for Period {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (count, unit) = text.split_at(text.find(char::is_alphabetic).ok_or(FORM)?);
        let count = count.trim().parse().map_err(|_| FORM)?;
        let (unit, one) = match unit {
            "ms" => ("ms", Duration::from_millis(1)),
            "s" => ("s", Duration::from_secs(1)),
            // A policy refuses a bare `m`, since it also knows months.
            "m" | "min" => ("min", Duration::from_mins(1)),
            "h" => ("h", Duration::from_hours(1)),
            "d" => ("d", DAY),
            _ => return Err(FORM),
        };
        match one.saturating_mul(count) {
            length if length > LONGEST => Err("it can be 3650d at most"),
            length => Ok(Self { count, unit, length }),
        }
    }
}

impl fmt::Display for Period {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}{}", self.count, self.unit)
    }
}
