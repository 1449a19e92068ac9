//! The log, on standard error. No line names a person.

use std::fmt::Display;
use std::io::Write;

use jiff::Timestamp;
use oblivio::Notice;

pub fn line(words: impl Display) {
    let line = format!("{:.3} {words}\n", Timestamp::now());
    // `eprintln!` would panic once the log's reader has gone.
    let _ = std::io::stderr().write_all(line.as_bytes());
}

pub fn notice(notice: &Notice) {
    match &notice.case {
        Some(case) => line(format_args!("case {case}: {}", notice.detail)),
        None => line(&notice.detail),
    }
}
