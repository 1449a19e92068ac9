//! Results as text for a person.

mod case;
mod drill;
mod keys;
mod receipt;
mod report;
mod requests;

pub use case::{cases, holds, manual_steps, summary};
use std::collections::BTreeMap;

use clap::builder::styling::{AnsiColor, Style};
pub use drill::drill;
use indicatif::HumanCount;
pub use keys::api_keys;
pub use receipt::receipt;
pub use report::{Mode, report, tree};
pub use requests::{RequestTally, requests};

pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const NOTE: Style = AnsiColor::Yellow.on_default().bold();
pub const STRONG: Style = Style::new().bold();

const GUEST: &str = "no account has this identifier, so only the rules that point at it apply";

pub fn paint(style: Style, text: &str) -> String {
    format!("{style}{text}{style:#}")
}

pub fn count(number: u64, thing: &str) -> String {
    format!("{} {thing}{}", HumanCount(number), if number == 1 { "" } else { "s" })
}

/// As in "3 accounts: 2 erased, 1 refused."
pub fn tally(classes: &BTreeMap<String, u64>) -> String {
    let parts = classes.iter().map(|(class, number)| format!("{number} {class}"));
    format!("{}: {}.", count(classes.values().sum(), "account"), Vec::from_iter(parts).join(", "))
}

/// Text from outside, without the control characters that could move the cursor or fake a line.
pub fn quote(text: &str) -> String {
    text.replace(char::is_control, " ")
}

fn grid<const N: usize>(
    titles: [&str; N],
    to_right: [bool; N],
    mut rows: Vec<[String; N]>,
) -> String {
    rows.insert(0, titles.map(str::to_owned));
    let widths: [_; N] =
        std::array::from_fn(|at| rows.iter().map(|row| row[at].chars().count()).max().unwrap_or(0));
    let line = |(number, row): (usize, &[String; N])| {
        let cell = |at: usize| match (&row[at], widths[at], to_right[at]) {
            (text, width, true) => format!("{text:>width$}"),
            (text, width, false) => format!("{text:width$}"),
        };
        let line = Vec::from_iter((0..N).map(cell)).join("  ");
        if number == 0 {
            paint(STRONG, line.trim_end()) + "\n"
        } else {
            format!("{}\n", line.trim_end())
        }
    };
    rows.iter().enumerate().map(line).collect()
}
