//! What the console says of how a case or an account stands, and what staff can do about it.

use oblivio::server::Standing;
use oblivio::{AttentionKind, CaseState, Summary};

/// What a case's state means.
pub(super) fn meaning(case: &Summary) -> String {
    let what = if case.is_guest { "The guest's data" } else { "The account" };
    let erased = match case.is_id_taken {
        true => "The row with this case's account id was taken for someone else's, and was not \
                 erased."
            .to_owned(),
        false => format!("{what} is erased."),
    };
    match case.state {
        Some(CaseState::Pending) => "Nothing is erased yet, and the case can be cancelled.".into(),
        Some(CaseState::Erasing) if case.can_be_cancelled => {
            "The erasure has failed before it took anything, so the case can be cancelled.".into()
        }
        Some(CaseState::Erasing) => {
            "The erasure has begun and is not finished. It can no longer be cancelled.".into()
        }
        Some(CaseState::Settling) => {
            erased + " Oblivio erases again for late writes, verifies, and then signs the receipt."
        }
        Some(CaseState::Closed) => erased + " The receipt is signed.",
        Some(CaseState::Cancelled) => "The request was withdrawn before the erasure.".into(),
        _ => "The application erased the account in a transaction whose commit has not been seen \
              yet."
            .into(),
    }
}

/// An account's standing as a badge, and in a sentence.
pub(super) struct StandingWords {
    pub tone: &'static str,
    pub label: &'static str,
    pub sentence: &'static str,
}

pub(super) fn standing(standing: Standing) -> StandingWords {
    let (tone, label, sentence) = match standing {
        Standing::Unrestricted => (
            "plain",
            "not suspended by Oblivio",
            "Oblivio has not suspended the account. The application may have a ban of its own.",
        ),
        Standing::Suspended => ("warn", "suspended", "The account is suspended."),
        Standing::SuspendedOnRecord => (
            "warn",
            "refused by the gate",
            "Oblivio's gate refuses the account's tokens. The policy has no `suspend`, so its row \
             is unchanged, and the application may still let the person in.",
        ),
        Standing::SuspensionOwed => (
            "bad",
            "not yet suspended",
            "Suspending the account has not succeeded yet, so the person may still get in. The \
             worker keeps trying.",
        ),
        Standing::Reactivated => (
            "bad",
            "switched on again",
            "The account's row no longer has what suspending wrote, so the person may be using it.",
        ),
        Standing::Erasing => {
            ("bad", "being erased", "The account's erasure has begun, and is not finished.")
        }
        Standing::Erased => ("good", "erased", "The account is erased."),
        Standing::Back => (
            "bad",
            "back",
            "The account was erased, and its row is there again, as after a restore. The worker \
             erases it again.",
        ),
        Standing::Gone => {
            ("plain", "no row", "The application has no row for the account any more.")
        }
    };
    StandingWords { tone, label, sentence }
}

/// A heading for what a case waits for, and what staff can do about it.
pub(super) fn advice(kind: AttentionKind) -> (&'static str, &'static str) {
    match kind {
        AttentionKind::Hold => (
            "Under a legal hold",
            "Lift the hold on the account's page once it has ended. The case then goes on by \
             itself.",
        ),
        AttentionKind::Blocked => (
            "Blocked by the policy",
            "Settle this in the application. Oblivio looks again every five minutes.",
        ),
        AttentionKind::SwitchedOn => (
            "Switched on again",
            "Cancel the case to keep the account, or open it again on the account's page to \
             suspend it anew.",
        ),
        AttentionKind::Approval => (
            "Needs approval",
            "Look at the plan on the account's page, then approve the case or cancel it.",
        ),
        AttentionKind::Policy => (
            "The policy is out of date",
            "An engineer needs to run `oblivio check`, fix the policy and restart the server.",
        ),
        AttentionKind::Residue => (
            "Something is left",
            "Remove it, or have an engineer add a rule for it, and then scan again. If it may stay, \
             accept it with a reason, which the receipt shows.",
        ),
        AttentionKind::Doubt => (
            "Another row has its id",
            "Look at that row in the application. If it is the same person's, an engineer first \
             erases it with `oblivio erase ID --new-account`. Then say that it is someone else's.",
        ),
        AttentionKind::Undelivered => (
            "The application is not listening",
            "An engineer needs to fix the receiver of the webhooks. Oblivio keeps trying.",
        ),
        AttentionKind::Manual => (
            "To be deleted by hand",
            "Delete the person in each system that this page lists, and confirm it here. The list \
             is shown to keys with the scope `review`.",
        ),
        AttentionKind::Clock => (
            "A clock is wrong",
            "An engineer needs to set the server's clock right. The cancel window starts then.",
        ),
        AttentionKind::Retention => (
            "Retained rows could not go",
            "An engineer needs to fix the cause. Oblivio keeps trying.",
        ),
        _ => (
            "A step failed",
            "Oblivio keeps trying. If it goes on failing, an engineer needs to fix the cause.",
        ),
    }
}
