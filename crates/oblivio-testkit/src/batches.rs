//! The batch sizes that a policy is tried with.

/// How many rows the binary may change at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Batches {
    /// As the policy says. A small account then goes in one transaction.
    Default,
    /// Two, so that a small account takes the path of a large one.
    Small,
}

/// Appended to a policy, this makes even a small account take several batches.
pub const SMALL_BATCHES: &str = "\n[throttle]\nbatch_rows = 2\n";

impl Batches {
    /// Both sizes.
    pub const ALL: [Self; 2] = [Self::Default, Self::Small];

    /// The policy that asks for this size. `policy` must have no `[throttle]` table of its own.
    pub fn apply_to(self, policy: &str) -> String {
        match self {
            Self::Default => policy.to_owned(),
            Self::Small => format!("{policy}{SMALL_BATCHES}"),
        }
    }
}
