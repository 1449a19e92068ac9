//! What a pass would do, for `plan` and for a dry run of the worker. It changes nothing.

use oblivio_engine::RetainedRow;

use super::identify::ResolvedAccount;
use super::scan::search_residue;
use crate::error::Result;
use crate::external::{ExternalAction, ExternalContext, read_template_inputs};
use crate::journal::Journal;
use crate::report::{Clocks, Report};
use crate::source::AccountSource;
use crate::state::State;

/// What a pass would do with each account. One that comes with a refusal is only reported.
pub(crate) async fn preview(
    source: &mut dyn AccountSource,
    journal: &Journal<'_>,
    members: Vec<(ResolvedAccount, Option<String>)>,
    scan: bool,
) -> Result<Vec<Report>> {
    let (plan, mut subjects, mut own, mut reports) =
        (journal.plan, Vec::new(), Vec::new(), Vec::new());
    let mut all_progress = Vec::new();
    for (mut member, refused) in members {
        let mut report = Report { refused, ..Report::default() };
        member.describe(&mut report);
        if report.refused.is_none() {
            all_progress.push(member.external(subjects.len()));
            subjects.push(member.take_subject());
            own.push(reports.len());
        }
        reports.push(report);
    }
    let keys: Vec<_> = subjects.iter().map(|subject| subject.key.clone()).collect();
    if own.is_empty() {
        return Ok(reports);
    }
    let mut group = source.start_group(journal, subjects, journal.context.now()).await?;
    group.load_holds().await?;
    let decision = source.assess(&mut group).await?;
    let cases = own.iter().filter_map(|at| reports[*at].case.clone());
    let mut clocks = retained_rows(journal.state, cases.collect()).await?;
    for (at, preview) in own.iter().zip(decision.previews(plan, own.len())) {
        let report = &mut reports[*at];
        (report.changes, report.steps, report.recounts) =
            (preview.changes, preview.steps, preview.recounts);
        report.clocks = Clocks::summarise(&preview.clocks);
        clocks.extend(preview.clocks);
    }
    if scan {
        source.collect_traces(&mut group, Some(&decision)).await?;
    }
    let mut verdicts = match scan {
        true => search_residue(source, journal, &mut group, &keys, &clocks, Some(&decision))
            .await?
            .into_iter(),
        false => Vec::new().into_iter(),
    };
    for (subject, &at) in own.iter().enumerate() {
        reports[at].refused = decision.refusal(subject).map(ToString::to_string);
        reports[at].shared_identifiers = group.shared_identifiers(subject);
        reports[at].verdict = verdicts.next().filter(|_| reports[at].refused.is_none());
    }
    let planned_cells =
        read_template_inputs(source, journal, &group, Some(&decision), |_| true).await?;
    let external = ExternalContext { journal, group: &group, planned_cells: &planned_cells };
    for (subject, refusal) in external.refusals(&all_progress)? {
        reports[own[subject]].refused.get_or_insert(refusal.to_string());
    }
    all_progress.retain(|progress| reports[own[progress.position]].refused.is_none());
    external.visit(source, &mut all_progress, ExternalAction::Plan, |_| true).await;
    for progress in all_progress {
        let report = &mut reports[own[progress.position]];
        report.changes.found |= progress.has_erased();
        (report.error, report.outside) =
            (progress.failure().map(|error| error.to_string()), progress.outside);
    }
    Ok(reports)
}

pub(crate) async fn retained_rows(
    state: Option<&State>,
    cases: Vec<String>,
) -> Result<Vec<RetainedRow>> {
    match state {
        Some(state) => Ok(state.retained_rows_of(&cases).await?.into_values().flatten().collect()),
        None => Ok(Vec::new()),
    }
}
