//! The end of a pass: the search for residue, and for the worker, closing the case.

use jiff::Timestamp;
use oblivio_core::value::Value;
use oblivio_engine::{Decision, RetainedRow, Verdict};

use super::options::RunBy;
use super::pass::{Member, Pass};
use crate::case::{AttentionKind, Case, CaseState, OwedStep, Scan};
use crate::delivery::sign_receipt;
use crate::error::Result;
use crate::journal::Journal;
use crate::report::Clocks;
use crate::source::{AccountGroup, AccountSource, Search};

impl Pass<'_> {
    pub(super) async fn scan(
        &mut self,
        source: &mut dyn AccountSource,
        group: &mut AccountGroup<'_>,
    ) -> Result<()> {
        let (step, live) = (self.step, self.live());
        let ids: Vec<_> =
            live.iter().filter_map(|at| self.members[*at].account.case_id()).collect();
        let mut clocks = step.state.retained_rows_of(&ids).await?;
        let mut running = Vec::new();
        for &at in &live {
            let own = self.members[at]
                .account
                .case_id()
                .and_then(|id| clocks.remove(&id))
                .unwrap_or_default();
            self.members[at].report.clocks = Clocks::summarise(&own);
            running.extend(own);
        }
        let owing = live.iter().filter_map(|at| {
            self.members[*at]
                .account
                .case
                .as_ref()
                .filter(|case| case.owes.contains(&OwedStep::Scan))
        });
        let owing: Vec<_> = owing.map(|case| case.id.clone()).collect();
        match self.run_by {
            _ if self.options.no_scan || live.is_empty() => return Ok(()),
            RunBy::Worker { .. } if owing.is_empty() => return Ok(()),
            RunBy::Worker { scan_at: Some(then), .. } => {
                let postpone = |_, case: &mut Case| {
                    case.wake_at = case.passes.iter().copied().chain([then]).min()
                };
                return step.state.change(&owing, postpone).await.map(drop);
            }
            _ => {}
        }

        let (at, journal) = (step.now(), step.journal());
        let keys: Vec<_> =
            live.iter().map(|at| self.members[*at].account.key.value.clone()).collect();
        let verdicts = search_residue(source, &journal, group, &keys, &running, None).await?;
        for (Member { report, stop, account, .. }, verdict) in self.members.iter_mut().zip(verdicts)
        {
            if stop.is_none() {
                report.warnings.extend(
                    unsearched(&verdict, account.key.is_guest()).filter(|_| report.changes.found),
                );
                report.verdict = Some(verdict);
            }
        }
        self.verify_externally(source, group).await;
        if self.run_by.is_worker() && step.context.policy().scan_every.is_some() {
            step.state.note_scan(at).await?;
        }
        self.record_scan(at).await
    }

    async fn record_scan(&mut self, began: Timestamp) -> Result<()> {
        let on_replica = self.step.context.policy().scan_url.is_some();
        let (step, now) = (self.step, self.step.now());
        let settling: Vec<_> = self
            .live()
            .into_iter()
            .filter(|at| self.members[*at].account.state() == Some(CaseState::Settling))
            .collect();
        let (ids, keys): (Vec<_>, Vec<_>) = settling
            .iter()
            .filter_map(|at| {
                Some((
                    self.members[*at].account.case_id()?,
                    self.members[*at].account.key.canonical.clone(),
                ))
            })
            .unzip();
        let undelivered = step.state.undelivered(&keys).await?;
        let cases = step.state.change(&ids, |position, case| {
            let report = &self.members[settling[position]].report;
            let is_ours = case.state == CaseState::Settling && step.has_lease_on(case);
            let Some(verdict) = report.verdict.clone().filter(|_| is_ours) else { return };
            for (name, seen) in &report.outside {
                case.outside.entry(name.clone()).or_insert_with(|| seen.clone()).left = seen.left;
            }
            let may_close = case.scanned(now, Scan { at: began, on_replica, verdict })
                && case.passes.is_empty()
                && self.run_by.is_worker();
            if may_close && undelivered[position] > 0 && !step.plan.recorded.is_empty() {
                case.wait(
                    now,
                    AttentionKind::Undelivered,
                    "the application has not been told to fetch its records",
                );
            } else if may_close {
                case.close(now);
                case.receipt =
                    Some(sign_receipt(step.state, step.plan, case, &report.clocks, step.now()));
            }
        });
        for (at, case) in settling.iter().zip(cases.await?) {
            self.members[*at].report.needs_review =
                case.as_ref().is_some_and(|case| case.attention.is_some());
            self.members[*at].account.case = case;
        }
        Ok(())
    }
}

/// Searches the database, or the replica that the policy names, for what is left of the group.
pub(crate) async fn search_residue(
    source: &mut dyn AccountSource,
    journal: &Journal<'_>,
    group: &mut AccountGroup<'_>,
    ids: &[Value],
    retained: &[RetainedRow],
    decision: Option<&Decision>,
) -> Result<Vec<Verdict>> {
    let (primary, replica) = (&journal.context.address, journal.context.config.replica_address()?);
    let search =
        Search { host: journal, primary, replica: replica.as_ref(), ids, retained, decision };
    source.verify(group, search).await
}

/// A warning, if the scan has nothing to look for in text.
pub(crate) fn unsearched(verdict: &Verdict, is_guest: bool) -> Option<String> {
    let warning = match is_guest {
        true => {
            "this guest's case had closed, so only the rows that it had seen were looked for; `oblivio plan --identifier` shows any others"
        }
        false => {
            "no identifier of this account is known, so text was not searched for any; \
                   give them to `verify` with --identifier"
        }
    };
    (!verdict.covered.has_searched_text() && verdict.covered.shared_values == 0)
        .then(|| warning.to_owned())
}
