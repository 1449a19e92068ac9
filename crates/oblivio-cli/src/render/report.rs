//! The report of a plan, an erasure or a search.

use std::collections::BTreeMap;

use clap::builder::styling::Style;
use indicatif::HumanCount;
use oblivio::{CaseState, Clocks, Counts, Outside, Place, Report, Status, Step, Verdict};

use super::{BAD, GOOD, GUEST, NOTE, STRONG, count, grid, paint, quote};

/// Conditions can be long, and the policy has them in full.
const LONGEST_DETAIL: usize = 70;
/// The most spaces or counters that a line names.
const MOST_LISTED: usize = 50;

pub(super) const RETAINED_UNTIL: &str = "Retention period:";

/// Which command a report is from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Plan,
    /// A plan that the worker would carry out.
    Rehearse,
    Erase,
    Verify,
}

pub fn report(report: &Report, mode: Mode) -> String {
    let mut lines = Vec::new();
    if !report.steps.is_empty() && report.changes.found {
        lines.push(tree(&report.steps));
    } else if mode == Mode::Erase && report.changes.found && !report.changes.tables.is_empty() {
        lines.push(counts(&report.changes.tables));
    }
    let mut line = |style: Style, label: &str, text: &str| {
        lines.push(format!("{} {text}", paint(style, label)))
    };
    if report.is_guest {
        line(NOTE, "Guest:", GUEST);
    }
    if matches!(mode, Mode::Plan | Mode::Rehearse) && report.changes.found {
        let others = report.changes.tables.iter().filter(|(_, counts)| counts.others > 0);
        let others: Vec<_> = others
            .map(|(table, counts)| format!("{} of {table}", count(counts.others, "row")))
            .collect();
        if !others.is_empty() {
            line(
                NOTE,
                "Other people:",
                &format!("{} would go that also point at another account", others.join(", ")),
            );
        }
    }
    let lists = [
        ("Recounted:", &report.recounts),
        ("Leaves:", &report.changes.spaces),
        ("Left empty:", &report.changes.empty_spaces),
    ];
    for (label, items) in lists.into_iter().filter(|(_, items)| !items.is_empty()) {
        let (shown, more) = items.split_at(items.len().min(MOST_LISTED));
        let rest = match more.len() {
            0 => String::new(),
            more => format!(" and {more} more (--json lists all)"),
        };
        line(STRONG, label, &(shown.join(", ") + &rest));
    }
    outside(&report.outside, mode, &mut line);
    for retained in &report.clocks {
        line(STRONG, RETAINED_UNTIL, &retention(retained));
    }
    for kind in &report.shared_identifiers {
        line(
            NOTE,
            "Not used:",
            &format!("one `{kind}` identifier, because another account has it too"),
        );
    }
    if let Some(verdict) = &report.verdict {
        scan(verdict, mode, &mut line);
    }
    report.warnings.iter().for_each(|warning| line(NOTE, "Warning:", warning));
    let case = report
        .case
        .as_ref()
        .zip(report.state)
        .map(|(case, state)| format!(" Case {case} is {}.", state.name()));
    let case = case.unwrap_or_default();
    let is_unsearched = report.verdict.as_ref().is_some_and(|it| !it.covered.has_searched_text());
    let is_only_unseen = report.verdict.as_ref().is_some_and(|it| it.residue.is_empty());
    match (report.status(), mode) {
        (Status::Failed, _) => {
            line(BAD, "Failed:", &format!("{}.{case}", report.error.as_deref().unwrap_or_default()))
        }
        (Status::Refused, Mode::Rehearse) => line(
            NOTE,
            "Would wait:",
            &format!("{}.{case}", report.refused.as_deref().unwrap_or_default()),
        ),
        (_, Mode::Rehearse) => line(STRONG, "Would go on.", case.trim_start()),
        (Status::Refused, _) => line(
            BAD,
            "Refused:",
            &format!("{}.", quote(report.refused.as_deref().unwrap_or_default())),
        ),
        (Status::Residue, _) if is_only_unseen => line(
            BAD,
            "Not clean:",
            &format!(
                "the scan cannot vouch for the places above. Repair or delete a cell that it cannot \
                 read, restore what a row has lost, and run `oblivio check` for anything else.{case}"
            ),
        ),
        (Status::Residue, Mode::Plan) => {
            line(BAD, "Not clean:", "add a rule for each place above. Nothing was changed.")
        }
        (Status::Residue, _) if matches!(report.state, None | Some(CaseState::Pending)) => {
            line(BAD, "Not clean:", "Oblivio has not erased this account.")
        }
        (Status::Residue, _) => line(
            BAD,
            "Not clean:",
            &format!("add a rule for each place above that has none, then erase again.{case}"),
        ),
        (_, Mode::Verify) if is_unsearched => {
            line(NOTE, "Nothing points at it,", &format!("but text was not searched.{case}"))
        }
        (_, Mode::Verify) => line(GOOD, "Clean:", &format!("no residue was found.{case}")),
        _ if !report.changes.found => line(GOOD, "Nothing to erase.", case.trim_start()),
        (_, Mode::Plan) if is_unsearched => line(
            NOTE,
            "Nothing would point at it,",
            "but text was not searched. Nothing was changed.",
        ),
        (_, Mode::Plan) if report.verdict.is_some() => {
            line(GOOD, "No residue would be left.", "Nothing was changed.")
        }
        (_, Mode::Plan) => {
            line(STRONG, "Nothing was changed.", "Add --scan to see what would be left.")
        }
        _ if is_unsearched => line(
            GOOD,
            "Erased,",
            &format!("and nothing points at it, but text was not searched.{case}"),
        ),
        _ if report.verdict.is_some() => {
            line(GOOD, "Erased,", &format!("and the scan found no residue.{case}"))
        }
        _ => line(GOOD, "Erased,", &format!("without a scan.{case}")),
    }
    if mode == Mode::Erase && report.state == Some(CaseState::Settling) {
        lines.push(
            "Only the worker closes the case, after a second erasure that catches late \
             writes: keep `oblivio work` or `serve` running."
                .to_owned(),
        );
    }
    Vec::from_iter(lines.iter().map(|line| line.trim_end_matches(' '))).join("\n")
}

pub(super) fn retention(Clocks { rows, table, until, reason, .. }: &Clocks) -> String {
    let day = until.split('T').next().unwrap_or_default();
    format!("{} of {table} until {day} ({reason})", count(*rows, "row"))
}

pub(super) fn outside(
    all: &BTreeMap<String, Outside>,
    mode: Mode,
    line: &mut impl FnMut(Style, &str, &str),
) {
    let is_plan = matches!(mode, Mode::Plan | Mode::Rehearse);
    for (name, outside) in all {
        let parts = [
            (outside.erased, if is_plan { "to erase" } else { "erased" }),
            (
                outside.accepted,
                if is_plan {
                    "to delete, which it cannot confirm"
                } else {
                    "accepted for deletion, which it cannot confirm"
                },
            ),
            (
                outside.pending,
                if is_plan { "to erase, which takes time" } else { "not finished yet" },
            ),
            (outside.manual, "for staff to delete by hand"),
            (outside.confirmed, "confirmed by staff, and not verified"),
            (outside.notified, if is_plan { "to notify" } else { "notified" }),
            (outside.absent, "unknown there"),
            (outside.shared, "left to others"),
            (
                outside.left,
                if outside.read_only { "left there, since it is read-only" } else { "still there" },
            ),
        ];
        let parts: Vec<_> = parts
            .iter()
            .filter(|(number, _)| *number > 0)
            .map(|(number, what)| format!("{} {what}", HumanCount(*number)))
            .collect();
        line(
            STRONG,
            &format!("{name}:"),
            &if parts.is_empty() { "nothing".to_owned() } else { parts.join(", ") },
        );
    }
}

pub(super) fn scan(verdict: &Verdict, mode: Mode, line: &mut impl FnMut(Style, &str, &str)) {
    let residue = if mode == Mode::Plan { "Would be left:" } else { "Residue:" };
    let classes = [
        (STRONG, "Retained:", &verdict.retained),
        (STRONG, "Kept:", &verdict.kept),
        (NOTE, "Possible:", &verdict.possible),
        (BAD, residue, &verdict.residue),
    ];
    for (style, label, places) in classes {
        for place @ Place { table, column, rows, kinds, fixes, reason, .. } in places {
            let mut text = match place.is_external() {
                true => format!("{table}, {rows} under {column}"),
                false => format!("{table}.{column}, {}", count(*rows, "row")),
            };
            text.extend((!kinds.is_empty()).then(|| format!(": {}", kinds.join(", "))));
            text.extend(reason.iter().map(|reason| format!(" ({reason})")));
            text.extend(fixes.iter().flat_map(|fix| fix.lines()).map(|fix| format!("\n  {fix}")));
            line(style, label, &text);
        }
    }
    for omission in &verdict.skipped {
        line(STRONG, "Skipped:", &format!("{} ({})", omission.place, omission.reason));
    }
    for values in &verdict.left_out {
        line(NOTE, "Not searched for:", values);
    }
    for omission in &verdict.unseen {
        line(BAD, "Not verified:", &format!("{}, since {}", omission.place, omission.reason));
    }
}

pub(super) fn counts(tables: &BTreeMap<String, Counts>) -> String {
    let cell =
        |number: u64| if number == 0 { "-".to_owned() } else { HumanCount(number).to_string() };
    let rows = tables.iter().map(|(table, counts)| {
        [
            table.clone(),
            cell(counts.deleted),
            cell(counts.detached),
            cell(counts.kept),
            cell(counts.others),
        ]
    });
    grid(
        ["table", "deleted", "detached", "kept", "others"],
        [false, true, true, true, true],
        rows.collect(),
    )
}

pub fn tree(steps: &[Step]) -> String {
    let children =
        |parent: Option<usize>| (0..steps.len()).filter(move |at| steps[*at].parent == parent);
    let mut pending: Vec<_> =
        children(None).rev().map(|at| (at, String::new(), String::new())).collect();
    let mut rows = Vec::new();
    while let Some((at, branch, below)) = pending.pop() {
        let Step { table, rows: number, action, rule, detail, .. } = &steps[at];
        let why = match detail.char_indices().nth(LONGEST_DETAIL) {
            _ if detail.is_empty() => rule.clone(),
            Some((end, _)) => format!("{rule}: {}…", &detail[..end]),
            None => format!("{rule}: {detail}"),
        };
        rows.push([branch + table, HumanCount(*number).to_string(), (*action).to_owned(), why]);
        for (from_last, child) in children(Some(at)).rev().enumerate() {
            let (branch, bar) =
                if from_last == 0 { ("└─ ", "   ") } else { ("├─ ", "│  ") };
            pending.push((child, below.clone() + branch, below.clone() + bar));
        }
    }
    grid(["table", "rows", "action", "rule"], [false, true, false, false], rows)
}
