//! `work --dry-run`: what the worker would do now.

use std::collections::HashSet;
use std::sync::atomic::AtomicBool;

use oblivio_sql::MOST_SUBJECTS;

use crate::admit::admit_cases;
use crate::case::{AttentionKind, CaseState};
use crate::config::Need;
use crate::error::Result;
use crate::inspect::preview;
use crate::report::Report;
use crate::service::Oblivio;
use crate::state::{Queue, State};
use crate::steps::{Depth, Job, brake};

/// What the worker would do now.
#[derive(Clone, Debug, Default, serde::Serialize)]
#[non_exhaustive]
pub struct Rehearsal {
    /// A plan for each case that is due or whose account is back, or why it would wait.
    #[serde(skip)]
    pub reports: Vec<Report>,
    /// Cases for which a retention period has ended.
    pub expiring: u64,
    /// Deliveries of events that are outstanding.
    pub undelivered: u64,
}

impl Oblivio {
    /// Says what [`Oblivio::work_once`] would do. Changes nothing.
    pub async fn rehearse(&self) -> Result<Rehearsal> {
        let (mut connection, planned) = self.connect(Need::Read).await?;
        let Some(state) = State::open(self).await? else { return Ok(Rehearsal::default()) };
        let (lease, stop, now) = (state.lease(), AtomicBool::new(false), self.now());
        let job = Job {
            oblivio: self,
            state: &state,
            plan: &planned.plan,
            misfit: None,
            lease: &lease,
            stop: &stop,
        };
        let (session, mut cases, mut after) =
            (&mut connection.session(), Vec::new(), String::new());
        for queue in [Queue::Single, Queue::Bulk, Queue::Settling] {
            cases.extend(state.due_cases(queue, now).await?);
        }
        while let Some(sighting) = job.sight(session, &after, Depth::Accounts).await? {
            cases.extend(sighting.back.into_iter().filter_map(|member| member.case));
            after = sighting.last;
        }
        let mut seen = HashSet::new();
        cases.retain(|case| {
            case.state != CaseState::Cancelled
                && case.within.is_none()
                && case.is_due(now)
                && seen.insert(case.key.canonical.clone())
        });

        let mut allowance = job.allowance(&mut state.begin().await?).await?;
        let mut reports = Vec::new();
        for cases in cases.chunks(MOST_SUBJECTS) {
            let members = admit_cases(session, &job.journal(), cases).await?;
            let switched_on = job.switched_on(session, &members).await?;
            let refusals = members
                .iter()
                .zip(switched_on)
                .map(|(member, is_on)| job.hindrance(member, is_on).map(|(_, why)| why));
            let refusals = refusals.collect();
            for (mut report, case) in preview(session, &job.journal(), members, refusals, false)
                .await?
                .into_iter()
                .zip(cases)
            {
                if case.waits_for(AttentionKind::Approval) {
                    report.refused = case.attention.clone().map(|attention| attention.detail);
                } else if report.refused.is_none() && case.state == CaseState::Pending {
                    report.refused = brake(self, case, &report.changes, &mut allowance);
                }
                reports.push(Report { position: reports.len() + 1, ..report });
            }
        }
        let (expiring, undelivered) = (
            state.due_cases(Queue::Clocks, now).await?.len() as u64,
            state.undelivered_in_all().await?,
        );
        connection.close().await;
        state.close().await;
        Ok(Rehearsal { reports, expiring, undelivered })
    }
}
