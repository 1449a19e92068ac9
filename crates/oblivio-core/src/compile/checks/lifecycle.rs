//! Warns of the steps of a case that the policy leaves with nothing to do.

use jiff::Timestamp;

use crate::finding::Findings;
use crate::plan::Plan;
use crate::policy::{Outlet, Policy, Role, Stage};

pub(super) fn check(plan: &Plan, policy: &Policy, findings: &mut Findings) {
    let subject = &plan.subject;
    if findings.has_errors() {
        return;
    }
    // These providers do not stop anyone from signing in.
    let signs_in = |outlet: &&Outlet| !["stripe", "apple"].contains(&outlet.kind.as_str());
    let outlets = || policy.outlets.iter().filter(signs_in);
    let is_suspended_outside = outlets().any(Outlet::may_suspend);
    let is_revoked_outside = outlets().any(|outlet| {
        matches!(
            outlet.role,
            Role::Provider { read_only: false, skips_revoke: false, .. }
                | Role::Store { at_revoke: true, .. }
        )
    });
    if subject.suspend.is_empty() && !is_suspended_outside {
        let message = "there is nothing to suspend, so an account stays usable until it is erased";
        findings.warn(
            "no-suspend",
            &subject.span,
            message,
            "add, for example, `suspend = { status = \"suspended\" }`",
        );
    }
    if !plan.has_stage(Stage::Revoke) && !is_revoked_outside {
        let message =
            "there is nothing to revoke, so only the gate can end a session before the erasure";
        findings.warn(
            "no-revoke",
            &subject.span,
            message,
            "add `at = \"revoke\"` to the rules for sessions and tokens",
        );
    }
    // A month is at its shortest from the first of February.
    let (periods, start) = (&policy.lifecycle, Timestamp::constant(31 * 24 * 3600, 0));
    if let Some(span) = &periods.window_span
        && periods.cancel_window.end(start) >= periods.deadline.end(start)
    {
        let message = format!(
            "a cancel window of {} can end after the deadline of {}",
            periods.cancel_window, periods.deadline
        );
        let help = "shorten `cancel_window`, so that the erasure has time before the deadline";
        findings.warn("late-window", span, message, help);
    }
    if subject.created.is_none() {
        let message = "without `created`, only identifiers can tell a restored account from a new \
             account with the same id";
        findings.warn(
            "no-created",
            &subject.span,
            message,
            "name a column that never changes: `created = \"...\"`",
        );
    }
}
