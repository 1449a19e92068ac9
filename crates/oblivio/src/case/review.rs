//! How far an approval, an acceptance or a cancel reaches.

use oblivio_engine::{Changes, Verdict};

use super::residue::unclean_places;
use super::{Case, CaseState};

/// How many of the rows that would go also point at other accounts.
pub(crate) fn others_in(planned: &Changes) -> u64 {
    planned.tables.values().map(|counts| counts.others).sum()
}

impl Case {
    /// If it is cancelled, the first of its id's `cases` that came later and is not.
    pub fn overtaken_by<'a>(&self, cases: &'a [Self]) -> Option<&'a Self> {
        let is_cancelled = |case: &Self| case.state == CaseState::Cancelled;
        let mut later = cases.iter().filter(|it| it.generation > self.generation);
        later.find(|case| !is_cancelled(case)).filter(|_| is_cancelled(self))
    }

    /// Whether it is approved for this many rows of others, where the policy allows `most`.
    pub fn is_approved_for(&self, others: u64, most: Option<u64>) -> bool {
        let covered = self.others.zip(most).map(|(approved, most)| approved.max(most));
        self.is_approved && covered.is_none_or(|covered| others <= covered)
    }

    /// Notes what an approval is asked for. An earlier one did not cover that.
    pub fn ask_approval_for(&mut self, planned: &Changes) {
        (self.is_approved, self.others) = (false, Some(others_in(planned)));
    }

    /// Notes where a new scan has found more than the last. Nobody has seen that, so an earlier
    /// acceptance of the place does not cover it.
    pub fn compare_scan(&mut self, new: &Verdict) {
        let Some(last) = self.scan.as_ref().map(|scan| &scan.verdict) else { return };
        let mut more = new.clone();
        more.residue.retain(|place| {
            !last.residue.iter().any(|known| {
                (&known.table, &known.column) == (&place.table, &place.column)
                    && known.rows >= place.rows
            })
        });
        more.unseen.retain(|it| last.unseen.iter().all(|known| known.place != it.place));
        let places = unclean_places(&more);
        self.has_residue_grown |= !places.is_empty() && !last.is_clean();
        self.accepted.places.retain(|place| !places.contains(place));
    }
}
