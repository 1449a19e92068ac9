//! The end of a pass: the search for residue, and for the worker, closing the case.

use oblivio_sql::{Group, Session};

use super::Driver;
use super::pass::Pass;
use crate::case::{AttentionKind, Case, CaseState, Duty, Scan};
use crate::error::Result;
use crate::inspect::unsearched;
use crate::receipt;
use crate::replica::verify;
use crate::report::Clocks;

impl Pass<'_> {
    pub(super) async fn scan(
        &mut self,
        session: &mut Session<'_>,
        group: &mut Group<'_>,
    ) -> Result<()> {
        let (job, live) = (self.job, self.live());
        let ids: Vec<_> = live.iter().filter_map(|at| self.members[*at].case_id()).collect();
        let mut clocks = job.state.clocks_of(&ids).await?;
        let mut running = Vec::new();
        for &at in &live {
            let own =
                self.members[at].case_id().and_then(|id| clocks.remove(&id)).unwrap_or_default();
            self.reports[at].clocks = Clocks::summarise(&own);
            running.extend(own);
        }
        let owing = live.iter().filter_map(|at| {
            self.members[*at].case.as_ref().filter(|case| case.owes.contains(&Duty::Scan))
        });
        let owing: Vec<_> = owing.map(|case| case.id.clone()).collect();
        match self.driver {
            _ if self.options.no_scan || live.is_empty() => return Ok(()),
            Driver::Worker { .. } if owing.is_empty() => return Ok(()),
            Driver::Worker { scan_at: Some(then), .. } => {
                let postpone = |_, case: &mut Case| {
                    case.wake_at = case.passes.iter().copied().chain([then]).min()
                };
                return job.state.change(&owing, postpone).await.map(drop);
            }
            _ => {}
        }

        let (at, journal) = (job.oblivio.now(), job.journal());
        let keys: Vec<_> = live.iter().map(|at| self.members[*at].key.value.clone()).collect();
        let verdicts = verify(session, &journal, (group, &keys), &running, None).await?;
        for (position, verdict) in
            verdicts.into_iter().enumerate().filter(|(at, _)| self.stops[*at].is_none())
        {
            let report = &mut self.reports[position];
            report.warnings.extend(
                unsearched(&self.members[position].subject).filter(|_| report.changes.found),
            );
            report.verdict = Some(verdict);
        }
        self.verify_outside(session, group).await;
        if self.driver.is_worker() && job.oblivio.config.policy.scan_every.is_some() {
            job.state.note_scan(at).await?;
        }
        self.record_scan(at, job.oblivio.config.policy.scan_url.is_some()).await
    }

    async fn record_scan(&mut self, began: jiff::Timestamp, on_replica: bool) -> Result<()> {
        let (job, now) = (self.job, self.job.oblivio.now());
        let settling: Vec<_> = self
            .live()
            .into_iter()
            .filter(|at| self.members[*at].state() == Some(CaseState::Settling))
            .collect();
        let (ids, keys): (Vec<_>, Vec<_>) = settling
            .iter()
            .filter_map(|at| {
                Some((self.members[*at].case_id()?, self.members[*at].key.canonical.clone()))
            })
            .unzip();
        let undelivered = job.state.undelivered(&keys).await?;
        let cases = job.state.change(&ids, |position, case| {
            let report = &self.reports[settling[position]];
            let is_ours = case.state == CaseState::Settling
                && case.unsealed.holder.as_ref() == Some(&job.lease.id);
            let Some(verdict) = report.verdict.clone().filter(|_| is_ours) else { return };
            for (name, seen) in &report.outside {
                case.outside.entry(name.clone()).or_insert_with(|| seen.clone()).left = seen.left;
            }
            let may_close = case.scanned(now, Scan { at: began, on_replica, verdict })
                && case.passes.is_empty()
                && self.driver.is_worker();
            if may_close && undelivered[position] > 0 && !job.plan.recorded.is_empty() {
                case.wait(
                    now,
                    AttentionKind::Undelivered,
                    "the application has not been told to fetch its records",
                );
            } else if may_close {
                case.close(now);
                case.unsealed.receipt = Some(receipt::sign(job, case, &report.clocks));
            }
        });
        for (at, case) in settling.iter().zip(cases.await?) {
            self.reports[*at].needs_review =
                case.as_ref().is_some_and(|case| case.attention.is_some());
            self.members[*at].case = case;
        }
        Ok(())
    }
}
