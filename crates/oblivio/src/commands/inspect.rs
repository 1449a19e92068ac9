//! `plan` and `verify`, which change nothing: not the database, and not the state.

use oblivio_core::value::Value;
use oblivio_engine::{Identifier, MOST_SUBJECTS};

use super::people::{each_key, keys_of};
use super::whom::Whom;
use crate::context::Context;
use crate::error::{Answer, Error, Result};
use crate::external::{ExternalAction, ExternalContext, read_template_inputs};
use crate::journal::Journal;
use crate::lifecycle::{
    AccountChoice, DOUBT, Obstacle, ReadSession, identify, identify_one, preview, retained_rows,
    search_residue, unsearched,
};
use crate::report::{Clocks, Report};
use crate::source::{AccountSource, Database, Need};

/// How [`Oblivio::plan`](crate::Oblivio::plan) works.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct PlanOptions {
    /// Also searches for what the erasure would leave.
    pub scan: bool,
    /// Plans for an account even though an earlier one with its id was erased.
    pub new_account: bool,
}

pub(crate) fn plan<'a>(
    context: &'a Context,
    whom: &'a [Whom],
    options: &'a PlanOptions,
) -> Answer<'a, Vec<Report>> {
    Box::pin(async move {
        let mut database = Database::open(context, Need::Read).await?;
        let ids = keys_of(context, &mut database, whom).await?;
        let mut command = ReadSession::new(context, database).await?;
        let ((journal, source), mut reports) = (&mut command.parts(), Vec::new());
        for keys in ids.values.chunks(MOST_SUBJECTS) {
            let mut members = Vec::new();
            for member in
                identify(source, journal, keys, AccountChoice::new_account(options.new_account))
                    .await?
            {
                let refusal = member.refusal(journal.plan);
                members.push((member, refusal));
            }
            reports.extend(preview(source, journal, members, options.scan).await?);
        }
        command.close().await;
        Ok(ids.number(reports, |report| &mut report.position))
    })
}

pub(crate) fn verify<'a>(
    context: &'a Context,
    whom: Whom,
    identifiers: &'a [&'a str],
) -> Answer<'a, Report> {
    Box::pin(async move {
        let mut database = Database::open(context, Need::Read).await?;
        let key = each_key(context, &mut database, &[whom]).await?.remove(0);
        let mut command = ReadSession::new(context, database).await?;
        let (journal, source) = &mut command.parts();
        let report = search_for(source, journal, key, identifiers).await;
        command.close().await;
        report
    })
}

async fn search_for(
    source: &mut dyn AccountSource,
    journal: &Journal<'_>,
    key: Value,
    identifiers: &[&str],
) -> Result<Report> {
    let mut member = identify_one(source, journal, &key, AccountChoice::Earlier).await?;
    let mut report = Report { position: 1, ..Report::default() };
    member.describe(&mut report);
    match member.obstacle {
        Some(Obstacle::LaterAccount) => report
            .warnings
            .push("a later account has this id; only the erased one was looked for".to_owned()),
        Some(Obstacle::Doubt) => {
            return Ok(Report { refused: Some(DOUBT.to_owned()), ..report });
        }
        Some(obstacle) => {
            return Ok(Report { refused: Some(obstacle.explain(journal.plan)), ..report });
        }
        None => {}
    }
    let mut subject = member.take_subject();
    for text in identifiers {
        let given = Identifier::new("given", &(*text).into());
        subject
            .identifiers
            .push(given.ok_or_else(|| Error::input("an identifier to look for is empty"))?);
    }

    let mut group = source.start_group(journal, vec![subject], journal.context.now()).await?;
    source.collect_traces(&mut group, None).await?;
    let clocks = retained_rows(journal.state, Vec::from_iter(report.case.clone())).await?;
    report.verdict =
        search_residue(source, journal, &mut group, &[key], &clocks, None).await?.pop();
    report.warnings.extend(report.verdict.as_ref().and_then(|it| unsearched(it, report.is_guest)));
    let mut all_progress = [member.external(0)];
    let planned_cells = read_template_inputs(source, journal, &group, None, |_| true).await?;
    ExternalContext { journal, group: &group, planned_cells: &planned_cells }
        .visit(source, &mut all_progress, ExternalAction::Verify, |_| true)
        .await;
    report.verdict.iter_mut().for_each(|verdict| all_progress[0].judge(verdict));
    report
        .verdict
        .iter_mut()
        .for_each(|verdict| verdict.unseen.extend(all_progress[0].unfinished()));
    report.outside = std::mem::take(&mut all_progress[0].outside);
    report.changes.found =
        report.verdict.as_ref().is_some_and(|verdict| !verdict.residue.is_empty());
    (report.clocks, report.shared_identifiers) =
        (Clocks::summarise(&clocks), group.shared_identifiers(0));
    Ok(report)
}
