//! `work --dry-run`: what the worker would do now.

use std::collections::HashSet;

use oblivio_engine::MOST_SUBJECTS;

use crate::case::{AttentionKind, CaseState};
use crate::context::Context;
use crate::error::{Answer, Result};
use crate::lifecycle::{
    CommandSession, Depth, StepContext, approval_needed, identify_cases, preview,
};
use crate::report::Report;
use crate::source::{AccountSource, Database, Need};
use crate::state::Queue;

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

pub(crate) fn rehearse(context: &Context) -> Answer<'_, Rehearsal> {
    Box::pin(async move {
        let database = Database::open(context, Need::Read).await?;
        let Some(state) = context.state().await? else { return Ok(Rehearsal::default()) };
        let mut command = CommandSession::new(context.clone(), database, state);
        let (step, source) = &mut command.parts();
        let rehearsal = rehearse_turn(*step, source).await;
        command.close().await;
        rehearsal
    })
}

async fn rehearse_turn(step: StepContext<'_>, source: &mut dyn AccountSource) -> Result<Rehearsal> {
    let (state, now, mut cases, mut after) = (step.state, step.now(), Vec::new(), String::new());
    for queue in [Queue::Single, Queue::Bulk, Queue::Settling] {
        cases.extend(state.due_cases(queue, now).await?);
    }
    while let Some(restored) = step.find_restored(source, &after, Depth::Accounts).await? {
        cases.extend(restored.back.into_iter().filter_map(|member| member.case));
        after = restored.last;
    }
    let mut seen = HashSet::new();
    cases.retain(|case| {
        case.state != CaseState::Cancelled
            && case.within.is_none()
            && case.is_due(now)
            && seen.insert(case.key.canonical.clone())
    });

    let mut allowance = step.allowance(&mut state.begin().await?).await?;
    let mut reports = Vec::new();
    for cases in cases.chunks(MOST_SUBJECTS) {
        let members = identify_cases(source, &step.journal(), cases).await?;
        let reactivated = step.reactivated(source, &members).await?;
        let members =
            Vec::from_iter(members.into_iter().zip(reactivated).map(|(member, is_reactivated)| {
                let refusal = step.reason_to_wait(&member, is_reactivated).map(|(_, why)| why);
                (member, refusal)
            }));
        for (mut report, case) in
            preview(source, &step.journal(), members, false).await?.into_iter().zip(cases)
        {
            if case.waits_for(AttentionKind::Approval) {
                report.refused = case.attention.clone().map(|attention| attention.detail);
            } else if report.refused.is_none() && case.state == CaseState::Pending {
                report.refused =
                    approval_needed(step.context, case, &report.changes, &mut allowance);
            }
            reports.push(Report { position: reports.len() + 1, ..report });
        }
    }
    let (expiring, undelivered) = (
        state.due_cases(Queue::Retention, now).await?.len() as u64,
        state.undelivered_in_all().await?,
    );
    Ok(Rehearsal { reports, expiring, undelivered })
}
