//! Why a case cannot go on, and when it is tried again.

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::Case;
use super::history::What;

/// The sorts of [`Attention`]. `docs/operations.md` has the way out of each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum AttentionKind {
    /// The account is under a legal hold.
    Hold,
    /// A `block` rule holds, or someone else would lose by the erasure.
    Blocked,
    /// Someone changed what suspending wrote.
    SwitchedOn,
    /// It is over a limit of `approve_above`.
    Approval,
    /// The policy no longer fits the schema.
    Policy,
    /// The scan found something, or could not see everything.
    Residue,
    /// A row has the id, and nothing tells whether it is the same account.
    Doubt,
    /// The application has not been told yet, and closing would drop its records.
    Undelivered,
    /// Rows whose period has ended could not be erased.
    Retention,
    /// This machine's clock disagreed with another when it was requested, so its window has not
    /// started.
    Clock,
    /// Staff have to delete the person at a provider by hand, and confirm that.
    Manual,
    /// A step failed.
    Failed,
}

impl AttentionKind {
    /// Its name, as it is printed and stored.
    pub fn name(self) -> &'static str {
        match self {
            Self::Hold => "hold",
            Self::Blocked => "blocked",
            Self::SwitchedOn => "switched_on",
            Self::Approval => "approval",
            Self::Policy => "policy",
            Self::Residue => "residue",
            Self::Doubt => "doubt",
            Self::Undelivered => "undelivered",
            Self::Retention => "retention",
            Self::Clock => "clock",
            Self::Manual => "manual",
            Self::Failed => "failed",
        }
    }

    /// What an operator can do about it.
    pub fn way_out(self) -> &'static str {
        match self {
            Self::Hold => "`oblivio hold lift` once the hold has ended",
            Self::Blocked => "settle that in the application; the worker keeps trying",
            Self::SwitchedOn => {
                "`oblivio cancel` to keep the account, or `oblivio request` to suspend it again"
            }
            Self::Approval => "look at `oblivio plan`, then `oblivio approve` or `oblivio cancel`",
            Self::Policy => "run `oblivio check`, fix the policy, and start the worker again",
            Self::Residue => {
                "add a rule or fix what was not seen, and `oblivio erase` again; or `oblivio accept \
                 --reason WHY`"
            }
            Self::Doubt => {
                "`oblivio erase ID --new-account` if that row should go too; in either case, `oblivio \
                 accept --case CASE --reason WHY`"
            }
            Self::Manual => {
                "`oblivio manual list` shows whom to delete; then `oblivio manual confirm`"
            }
            Self::Clock => "set the clock right; the worker then starts the window",
            Self::Undelivered => "fix the receiver of [events]; the worker keeps trying",
            Self::Retention | Self::Failed => {
                "fix the cause; the worker keeps trying, and `oblivio work --once` tries now"
            }
        }
    }
}

/// Why a case cannot go on.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Attention {
    /// What sort of reason it is.
    pub kind: AttentionKind,
    /// The reason.
    pub detail: String,
    /// Since when.
    pub since: Timestamp,
    /// The store or provider that failed, as in `stores.uploads`, if one did.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub outlet: Option<String>,
}

/// Five seconds after the first failure, and twice as long after each further one, up to an hour.
pub(crate) fn backoff(failures: u32) -> SignedDuration {
    SignedDuration::from_secs((5i64 << failures.min(10)).min(3600))
}

pub(crate) fn after(now: Timestamp, wait: SignedDuration) -> Timestamp {
    now.checked_add(wait).unwrap_or(Timestamp::MAX)
}

impl Case {
    /// Says why it cannot go on, and sets the time of the next try.
    pub fn wait(&mut self, now: Timestamp, kind: AttentionKind, detail: &str) {
        self.flag(now, kind, detail);
        let pause = match kind {
            AttentionKind::Failed => backoff(self.failures),
            // A scan reads the whole database.
            AttentionKind::Residue => SignedDuration::from_hours(24),
            _ => SignedDuration::from_mins(5),
        };
        self.failures =
            if kind == AttentionKind::Failed { self.failures.saturating_add(1) } else { 0 };
        let pass = self.passes.iter().copied().find(|pass| *pass > now);
        self.wake_at = pass
            .into_iter()
            .chain([after(now, pause)])
            .min()
            .filter(|_| kind != AttentionKind::Approval);
    }

    /// Says why it needs attention. The history gets it only if it is news.
    pub fn flag(&mut self, now: Timestamp, kind: AttentionKind, detail: &str) {
        let detail = self.scrub(detail);
        match &mut self.attention {
            Some(known) if known.kind == kind && known.detail == detail => {}
            _ => {
                self.note(now, What::Waiting, &detail);
                self.attention = Some(Attention { kind, detail, since: now, outlet: None });
            }
        }
    }

    pub fn waits_for(&self, kind: AttentionKind) -> bool {
        self.attention.as_ref().is_some_and(|attention| attention.kind == kind)
    }

    /// Has the worker look at it now, if this is what it waited for.
    pub fn release_from(&mut self, kind: AttentionKind) {
        if self.waits_for(kind) {
            self.attention = None;
            self.schedule();
        }
    }
}
