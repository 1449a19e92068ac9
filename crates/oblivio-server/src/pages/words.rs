//! Times, numbers and reasons as a page says them.

use jiff::Timestamp;
use oblivio::{AttentionKind, CaseState};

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
}

/// Oblivio's words, with the times in them as a page writes those.
pub(super) fn with_times(text: &str) -> String {
    let word =
        |word: &str| word.parse().map_or_else(|_| word.to_owned(), |at| When::new(at, at).text);
    Vec::from_iter(text.split(' ').map(word)).join(" ")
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

pub(super) fn meaning(state: CaseState, is_guest: bool) -> &'static str {
    match state {
        CaseState::Pending if is_guest => "The request can still be cancelled.",
        CaseState::Settling if is_guest => {
            "The guest's data is erased. Oblivio erases again for late writes, verifies, and then signs the receipt."
        }
        CaseState::Closed if is_guest => {
            "The guest's data is erased, the result was verified, and the receipt is signed."
        }
        CaseState::Pending => "The account is suspended, and the request can still be cancelled.",
        CaseState::Erasing => "The erasure has begun, and can no longer be cancelled.",
        CaseState::Settling => {
            "The account is erased. Oblivio erases again for late writes, verifies, and then \
             signs the receipt."
        }
        CaseState::Closed => {
            "The account is erased, the result was verified, and the receipt is signed."
        }
        CaseState::Cancelled => "The request was withdrawn, and nothing was erased.",
        _ => {
            "The application erased the account in a transaction whose commit has not been seen \
             yet."
        }
    }
}

/// A heading for what a case waits for, and what staff can do about it.
pub(super) fn advice(kind: AttentionKind) -> (&'static str, &'static str) {
    match kind {
        AttentionKind::Hold => (
            "Under a legal hold",
            "Lift the hold on the account's page once it has ended. The case then goes on by \
             itself.",
        ),
        AttentionKind::Blocked => (
            "Blocked by the policy",
            "Settle this in the application. Oblivio looks again every five minutes.",
        ),
        AttentionKind::SwitchedOn => (
            "Reactivated",
            "Cancel the case to keep the account, or open it again on the account's page to \
             suspend it anew.",
        ),
        AttentionKind::Approval => (
            "Needs approval",
            "Look at the plan on the account's page, then approve the case or cancel it.",
        ),
        AttentionKind::Policy => (
            "The policy is out of date",
            "An engineer needs to run `oblivio check`, fix the policy and restart the server.",
        ),
        AttentionKind::Residue => (
            "Something is left",
            "An engineer can add a rule for it and run `oblivio erase` again. If it may stay, \
             accept it with a reason, which the receipt shows.",
        ),
        AttentionKind::Doubt => (
            "Another row has its id",
            "If that row is someone else's account, accept that. If it should go too, an \
             engineer first runs `oblivio erase --new-account`.",
        ),
        AttentionKind::Undelivered => (
            "The application is not listening",
            "An engineer needs to fix the receiver of the webhooks. Oblivio keeps trying.",
        ),
        AttentionKind::Clock => (
            "A clock is wrong",
            "An engineer needs to set the server's clock right. The cancel window starts then.",
        ),
        AttentionKind::Retention => (
            "Retained rows could not go",
            "An engineer needs to fix the cause. Oblivio keeps trying.",
        ),
        _ => (
            "A step failed",
            "Oblivio keeps trying. If it goes on failing, an engineer needs to fix the cause.",
        ),
    }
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
