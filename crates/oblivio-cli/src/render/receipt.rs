//! A receipt as text.

use oblivio::{Coverage, Receipt};

use super::case::history;
use super::report::{Mode, RETAINED_UNTIL, counts, outside, retention, scan};
use super::{NOTE, STRONG, count, paint, quote};

pub fn receipt(receipt: &Receipt) -> String {
    let mut lines = vec![
        paint(STRONG, &format!("Receipt for case {}", receipt.case)),
        String::new(),
        history(&receipt.steps),
        String::new(),
        counts(&receipt.tables),
    ];
    let mut line =
        |style, label: &str, text: &str| lines.push(format!("{} {text}", paint(style, label)));
    if receipt.is_guest {
        line(STRONG, "Guest:", "the person had an identifier and no account");
    }
    if let Some(at) = receipt.received_at {
        line(STRONG, "Received:", &format!("{at:.0}"));
    }
    if receipt.counts_are_estimated {
        line(
            NOTE,
            "Counts:",
            "a pass was interrupted, so some counts are planned rather than observed",
        );
    }
    if let Some(table) = &receipt.tombstone {
        line(STRONG, "Anonymised:", &format!("the account's row in {table}, which counts as kept"));
    }
    outside(&receipt.outside, Mode::Erase, &mut line);
    for retained in &receipt.retained {
        line(STRONG, RETAINED_UNTIL, &retention(retained));
    }
    receipt
        .kept
        .iter()
        .for_each(|kept| line(STRONG, "Kept:", &format!("{} ({})", kept.place, kept.reason)));
    if let Some(last) = &receipt.scan {
        let Coverage { references, values, traces, tables, columns, binary_columns, .. } =
            last.verdict.covered;
        let text = match values + traces {
            0 => "no text, since there was no identifier to search for".to_owned(),
            _ => format!(
                "{} in {} for {}",
                count(columns, "column"),
                count(tables, "table"),
                count(values + traces, "value")
            ),
        };
        let place = if last.on_replica { ", on a replica" } else { "" };
        line(STRONG, "Scanned:", &format!("{}, and {text}{place}", count(references, "reference")));
        for (label, items) in
            [("Searched for:", &last.verdict.sought), ("Spellings:", &receipt.spellings)]
        {
            if !items.is_empty() {
                line(STRONG, label, &items.join("; "));
            }
        }
        scan(&last.verdict, Mode::Erase, &mut line);
        if last.verdict.is_clean() {
            match values + traces {
                0 => line(
                    NOTE,
                    "Residue:",
                    "unknown; nothing points at the account, but text was not searched",
                ),
                _ => line(STRONG, "Residue:", "none"),
            }
        }
        if binary_columns > 0 {
            line(STRONG, "Out of reach:", &count(binary_columns, "binary column"));
        }
    }
    receipt.accepted.iter().for_each(|reason| line(NOTE, "Accepted, because:", &quote(reason)));
    receipt.out_of_reach.iter().for_each(|place| line(STRONG, "Out of reach:", place));
    line(STRONG, "Policy:", &format!("SHA-256 {}", receipt.policy_sha256));
    line(STRONG, "Signed by:", &format!("Ed25519 key {}", receipt.public_key));
    lines.join("\n")
}
