//! The results of a drill.

use oblivio::{DrillCheck, DrillOutcome};

use super::{BAD, GOOD, NOTE, grid, paint, quote};

pub fn drill(checks: &[DrillCheck]) -> String {
    let row = |check: &DrillCheck| {
        let outcome = match check.outcome {
            DrillOutcome::Held => "held",
            DrillOutcome::Broken => "BROKEN",
            DrillOutcome::Unproven => "UNPROVEN",
            _ => "FAILED",
        };
        [check.rehearsal, check.check, outcome, &check.detail].map(quote)
    };
    let titles = ["Rehearsal", "Check", "Outcome", "Seen"];
    let table = grid(titles, [false; 4], checks.iter().map(row).collect());
    let misses = [
        (DrillOutcome::Failed, BAD, "Could not be finished:"),
        (DrillOutcome::Broken, BAD, "Did not hold:"),
        (DrillOutcome::Unproven, NOTE, "Proved nothing:"),
    ];
    let mut lines = Vec::new();
    for (outcome, style, label) in misses {
        let alike = checks.iter().filter(|check| check.outcome == outcome);
        let mut rehearsals = Vec::from_iter(alike.map(|check| check.rehearsal));
        rehearsals.dedup();
        if !rehearsals.is_empty() {
            lines.push(format!("{} {}.", paint(style, label), rehearsals.join(", ")));
        }
    }
    if lines.is_empty() {
        lines.push(format!(
            "{} Both accounts are erased.",
            paint(GOOD, "All four rehearsals held.")
        ));
    }
    format!("{table}\n{}", lines.join("\n"))
}
