//! Checks of a policy as a whole, after its names are bound. Each is a file.
//!
//! To add one, write a function that reads the [`Plan`] and reports to [`Findings`] under a stable
//! code, and call it from [`run`]. `coverage` runs earlier, since it adds to the plan.

mod coverage;
mod databases;
mod lifecycle;
mod overwrites;
mod pauses;
mod templates;
mod undecided;

use crate::finding::Findings;
use crate::plan::Plan;
use crate::policy::Policy;

pub(super) fn run(plan: &Plan, policy: &Policy, findings: &mut Findings) {
    databases::check(plan, findings);
    overwrites::check(plan, findings);
    templates::check(plan, &policy.outlets, findings);
    undecided::check(plan, findings);
    pauses::check(plan, findings);
    // Last, since it is silent after any error.
    lifecycle::check(plan, policy, findings);
}
