//! What scans have found of a case's subject, and what an operator has accepted of that.

use std::collections::BTreeSet;

use jiff::Timestamp;
use oblivio_engine::{Omission, Place, Verdict};

use super::attention::AttentionKind;
use super::history::What;
use super::origin::Origin;
use super::{Case, CaseState, OwedStep, Scan};

impl Case {
    /// Where it has been found, and no search has found the place clean since.
    pub fn known_residue(&self) -> Vec<Place> {
        let last = self.scan.iter().flat_map(|scan| &scan.verdict.residue);
        let mut seen = BTreeSet::new();
        last.chain(&self.earlier_residue)
            .filter(|place| seen.insert((&place.table, &place.column)))
            .cloned()
            .collect()
    }

    /// A place is forgotten only when a search for the same values finds it clean.
    fn carry_residue_into(&mut self, verdict: &mut Verdict) {
        let mut missed = self.known_residue();
        missed.retain(|old| {
            !old.is_external()
                && verdict
                    .residue
                    .iter()
                    .all(|new| (&new.table, &new.column) != (&old.table, &old.column))
        });
        // Closing dropped the identifiers, so a case that was reopened without them cannot search
        // again.
        if self.identifiers.is_empty() && self.returns > 0 {
            verdict.residue.append(&mut missed);
        }
        missed.retain(|old| verdict.unseen.iter().any(|unseen| unseen.place == old.table));
        self.earlier_residue = missed;
    }

    /// When the request was answered: when its rows had gone with no residue known and no task left, or
    /// it was withdrawn.
    pub fn completed_at(&self) -> Option<Timestamp> {
        match self.state {
            CaseState::Cancelled => self.closed_at,
            // A restore does not undo that it was answered.
            _ if self.returns == 0 && (self.has_open_residue() || !self.tasks.is_empty()) => None,
            _ => self.cleared_at.or(self.erased_at),
        }
    }

    fn has_open_residue(&self) -> bool {
        self.scan
            .as_ref()
            .is_some_and(|scan| !unclean_places(&scan.verdict).is_subset(&self.accepted.places))
    }

    /// Records a scan. Returns whether its result and the tasks let the case close.
    pub fn scanned(&mut self, now: Timestamp, mut scan: Scan) -> bool {
        let was_unanswered = self.completed_at().is_none();
        self.carry_residue_into(&mut scan.verdict);
        if self.lacks_identifiers {
            let why = "the case came from an exported ledger, which has no identifiers";
            scan.verdict.unseen.push(Omission::new("text".to_owned(), why.to_owned()));
        }
        self.compare_scan(&scan.verdict);
        let open = Vec::from_iter(
            unclean_places(&scan.verdict).difference(&self.accepted.places).cloned(),
        );
        let detail = match (scan.verdict.is_clean(), open.is_empty()) {
            (true, _) if !scan.verdict.covered.has_searched_text() => {
                "scanned, and found nothing that points at it; no identifier could be searched \
                 for in text"
            }
            (true, _) => "scanned, and found no residue",
            (false, true) => "scanned, and found only what was accepted",
            (false, false) => "scanned, and found residue or could not see everything",
        };
        if self.scan.as_ref().is_none_or(|last| last.verdict.is_clean() != scan.verdict.is_clean())
        {
            self.owes.insert(OwedStep::Scan);
        } else if !open.is_empty() {
            // A case that waits is scanned every day, which is no news.
            self.owes.remove(&OwedStep::Scan);
        }
        self.complete(now, OwedStep::Scan, detail);
        self.scan = Some(scan);
        match open.is_empty() {
            true => {
                self.cleared_at = was_unanswered.then_some(now).or(self.cleared_at);
                self.release_from(AttentionKind::Residue);
                self.await_tasks(now);
                self.schedule();
            }
            false => {
                self.wait(now, AttentionKind::Residue, &format!("not clean: {}", open.join(", ")))
            }
        }
        open.is_empty() && self.tasks.is_empty()
    }

    /// Lets it close with the residue that the last scan found.
    pub fn accept_residue(&mut self, now: Timestamp, origin: &Origin) {
        let places =
            self.scan.as_ref().map(|scan| unclean_places(&scan.verdict)).unwrap_or_default();
        let detail =
            format!("accepted: {}", Vec::from_iter(places.iter().map(String::as_str)).join(", "));
        self.note_from(now, What::Accepted, &detail, origin);
        self.cleared_at = self.completed_at().is_none().then_some(now).or(self.cleared_at);
        self.accepted.places.extend(places);
        self.accepted.reasons.extend(origin.reason.clone());
        self.release_from(AttentionKind::Residue);
        self.await_tasks(now);
    }
}

/// The names under which an operator accepts what a scan found, or could not see.
pub(super) fn unclean_places(verdict: &Verdict) -> BTreeSet<String> {
    let residue = verdict.residue.iter().map(|place| {
        let separator = if place.is_external() { ' ' } else { '.' };
        format!("{}{separator}{}", place.table, place.column)
    });
    let unseen = verdict.unseen.iter().map(|omission| format!("{} (not seen)", omission.place));
    residue.chain(unseen).collect()
}
