//! Receipts: what a closed case says was done.

use std::collections::BTreeMap;

use jiff::Timestamp;
use oblivio_core::matching::SPELLINGS;
use oblivio_core::plan::Plan;
use oblivio_core::policy::Action;
use oblivio_engine::{Counts, Coverage, Omission};
use serde::{Deserialize, Serialize};

use super::signed;
use crate::case::{Case, Happening, Origin, Outside, Scan, What};
use crate::error::{Error, Result};
use crate::report::Clocks;
use crate::state::State;

const FORMAT: u64 = 1;
const NAME: &str = "receipt";
const OUT_OF_REACH: [&str; 4] = [
    "backups, and the database's own logs and free pages",
    "personal data that holds none of the values that were searched for",
    "values that are encrypted, or encoded in a way that is not among the spellings",
    "copies in places that the policy does not name",
];

const LATER_ACCOUNT: &str =
    "the row that has the account's id now, which was taken for another account's and left alone";

/// What was done for a case. It does not name the person.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Receipt {
    /// The version of this format.
    pub format: u64,
    /// The case.
    pub case: String,
    /// The key that signed it, in hexadecimal. Trust only one that you got in some other way.
    pub public_key: String,
    /// Whether it is about a guest, who had an identifier and no account.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_guest: bool,
    /// When the request arrived, if that was before it was entered.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub received_at: Option<Timestamp>,
    /// When the erasure was asked for.
    pub requested_at: Timestamp,
    /// When the rows were first gone.
    pub erased_at: Timestamp,
    /// When this was signed.
    pub closed_at: Timestamp,
    /// The steps that were taken, oldest first.
    pub steps: Vec<Happening>,
    /// The counts of all passes, by table.
    pub tables: BTreeMap<String, Counts>,
    /// The table in which the account's row stays as a tombstone. It counts as kept.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tombstone: Option<String>,
    /// What was done in each store and at each provider.
    pub outside: BTreeMap<String, Outside>,
    /// Whether a pass was cut short, so that some counts are those that it had planned.
    pub counts_are_estimated: bool,
    /// The rows that are kept until a period ends, and why.
    pub retained: Vec<Clocks>,
    /// The rules that keep rows for good in the tables that have such rows, and why.
    pub kept: Vec<Omission>,
    /// The last search for residue.
    pub scan: Option<Scan>,
    /// The spellings in which that search finds a value.
    #[serde(default)]
    pub spellings: Vec<String>,
    /// Why residue was accepted, if any was.
    pub accepted: Vec<String>,
    /// What no scan can see.
    pub out_of_reach: Vec<String>,
    /// The SHA-256 of the policy's file at the last pass.
    pub policy_sha256: String,
    /// The same for other policies that earlier passes used.
    pub earlier_policy_sha256: Vec<String>,
}

impl Receipt {
    /// Reads a signed receipt, if `public_key` signed it and no byte has changed. It needs no
    /// database and no state.
    pub fn verify(signed: &[u8], public_key: &str) -> Result<Self> {
        serde_json::from_str::<Self>(signed::verified_body(NAME, signed, public_key)?)
            .ok()
            .filter(|receipt| receipt.format == FORMAT)
            .ok_or_else(|| {
                Error::input(
                    "the signature is good, but the receipt is from a newer release of Oblivio; \
                     upgrade this one",
                )
            })
    }
}

/// Advice on the policy is for the operator, and a receipt is for anyone.
fn without_fixes(mut scan: Scan) -> Scan {
    scan.verdict.residue.iter_mut().for_each(|place| place.fixes.clear());
    scan
}

/// The signed receipt of a case that has just closed.
pub(crate) fn sign_receipt(
    state: &State,
    plan: &Plan,
    case: &Case,
    retained: &[Clocks],
    now: Timestamp,
) -> String {
    // Holds, approvals and what the case waited for are the operators' business.
    let is_private =
        |what| matches!(what, What::Held | What::HoldLifted | What::Waiting | What::Approved);
    let steps = case.history.iter().filter(|happening| !is_private(happening.what));
    let kept = plan.references.iter().enumerate().flat_map(|(id, reference)| {
        let has_rows = case
            .changes
            .tables
            .get(&plan.table(reference.table).label)
            .is_some_and(|counts| counts.kept > 0);
        let rules = reference.rules.iter().filter(move |rule| {
            has_rows && rule.action == Action::Keep && rule.retention.is_none()
        });
        rules.filter_map(move |rule| Some(Omission::new(plan.place(id), rule.reason.clone()?)))
    });
    let unsearched = case.scan.as_ref().and_then(|scan| match scan.verdict.covered {
        Coverage { shared_values: 1.., .. } => {
            Some("text with an identifier that another account has too")
        }
        Coverage { shared_traces: 1.., .. } => {
            Some("text with a value that another account has too")
        }
        Coverage { values: 0, traces: 0, .. } => {
            Some("all text, since there was no identifier to search for")
        }
        _ => None,
    });
    let left_out = case.scan.iter().flat_map(|scan| &scan.verdict.left_out).map(String::as_str);
    let has_searched = case.scan.as_ref().is_some_and(|it| it.verdict.covered.has_searched_text());
    let (last, earlier) = case.policies.split_last().unzip();
    let receipt = Receipt {
        format: FORMAT,
        case: case.id.clone(),
        public_key: signed::public_key(state),
        is_guest: case.key.is_guest(),
        received_at: case.received_at,
        requested_at: case.opened_at,
        erased_at: case.erased_at.unwrap_or(now),
        closed_at: case.closed_at.unwrap_or(now),
        steps: steps
            .map(|happening| Happening { origin: Origin::default(), ..happening.clone() })
            .collect(),
        tables: case.changes.tables.clone(),
        tombstone: Some(plan.table(plan.subject.table).label.clone()).filter(|table| {
            plan.leaves_tombstone()
                && !case.key.is_guest()
                && case.changes.tables.get(table).is_some_and(|counts| counts.kept > 0)
        }),
        outside: case.outside.clone(),
        counts_are_estimated: case.is_estimated,
        retained: retained.to_vec(),
        kept: kept.collect(),
        scan: case.scan.clone().map(without_fixes),
        spellings: SPELLINGS.iter().filter(|_| has_searched).map(|it| (*it).to_owned()).collect(),
        accepted: case.accepted.reasons.clone(),
        out_of_reach: OUT_OF_REACH
            .into_iter()
            .chain(unsearched)
            .chain(case.is_key_taken.then_some(LATER_ACCOUNT))
            .chain(left_out)
            .map(str::to_owned)
            .collect(),
        policy_sha256: last.cloned().unwrap_or_default(),
        earlier_policy_sha256: earlier.unwrap_or_default().to_vec(),
    };
    signed::sign(state, NAME, &receipt)
}
