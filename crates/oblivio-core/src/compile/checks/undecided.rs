//! Reports each personal column that the policy leaves, without a word, in a row that stays.

use crate::finding::{Findings, Severity};
use crate::plan::{Plan, Undecided};
use crate::policy::quoted;

pub(super) fn check(plan: &Plan, findings: &mut Findings) {
    for Undecided { table, column, rule, span, fix, .. } in &plan.undecided {
        let place = plan.table(*table).place(&[*column]);
        let row = match rule {
            Some((reference, _)) => format!("rows that `{}` keeps", plan.place(*reference)),
            None => "the tombstone".to_owned(),
        };
        let message = format!("`{place}` looks personal, and nothing overwrites it in {row}");
        let help = format!("{fix}\nor keep it, in [ignore]: {} = \"why\"", quoted(&place));
        findings.add(Severity::Gap, "personal-column", span, message, help);
    }
}
