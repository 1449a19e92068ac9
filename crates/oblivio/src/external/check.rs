//! What `check` asks of stores, providers and the events' webhook. It changes nothing.

use futures_util::future::join_all;
use oblivio_core::finding::{Findings, Severity};
use oblivio_core::plan::Plan;
use oblivio_core::policy::Outlet;
use oblivio_engine::templates::PlannedCells;

use super::place_check::{PlaceCheck, PlaceVerdict, WAY_OUT};
use crate::config::{gives_access, is_custom};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::journal::Journal;
use crate::source::{Source, SourceConnection};

/// Tries each store and provider: its connection, and with a `plan`, whether it is the
/// application's.
pub(crate) async fn try_connectors(
    context: &Context,
    plan: Option<&Plan>,
    findings: &mut Findings,
) -> Result<()> {
    let (outlets, mut attempts, mut reached) = (&context.policy().outlets, Vec::new(), Vec::new());
    for outlet in outlets {
        attempts.push(try_connection(context, outlet));
    }
    for (id, result) in join_all(attempts).await.into_iter().enumerate() {
        let outlet = &outlets[id];
        report_caveat(context, outlet, findings);
        match result {
            Ok(()) => reached.extend((!outlet.may_be_empty).then_some(id)),
            Err(error) => report_unusable(context, outlet, &error, findings),
        }
    }
    if let (Some(events), Ok(Some(webhook))) = (&context.policy().events, context.webhook())
        && let Err(error) = webhook.check().await
    {
        let (message, help) = ("the webhook for events cannot be used", error.to_string());
        findings.add(Severity::Gap, "no-connection", &events.span, message, help);
    }
    match plan.filter(|_| !reached.is_empty() && !findings.has_errors()) {
        Some(plan) => try_places(context, plan, &reached, findings).await,
        None => Ok(()),
    }
}

async fn try_connection(context: &Context, outlet: &Outlet) -> Result<()> {
    let shapes: Vec<_> = outlet.templates.iter().map(|template| template.shape()).collect();
    match outlet.is_store() {
        true => context.store(outlet)?.check(&shapes).await?,
        false => context.provider(outlet)?.check().await?,
    }
    Ok(())
}

async fn try_places(
    context: &Context,
    plan: &Plan,
    ids: &[usize],
    findings: &mut Findings,
) -> Result<()> {
    let mut connection = SourceConnection::open(context).await?;
    // It tells tombstones from live rows, but `check` must work where it is out of reach.
    let state = context.state().await.ok().flatten();
    let (journal, planned_cells) =
        (Journal::new(context, plan, state.as_deref()), PlannedCells::default());
    let mut source = connection.source();
    for &id in ids {
        let outlet = &context.policy().outlets[id];
        let place_check = PlaceCheck { journal: &journal, id, planned_cells: &planned_cells };
        let verdict = match outlet.is_store() {
            true => place_check.store(&mut source, &[], None).await,
            false => place_check.provider(&mut source, &[]).await,
        };
        match verdict {
            Ok(PlaceVerdict::Wrong(why)) => {
                let message = format!("`{}` cannot be used: {why}", *outlet.name);
                findings.add(Severity::Gap, "wrong-place", &outlet.name.span, message, WAY_OUT);
            }
            Ok(PlaceVerdict::FewFiles(template)) => {
                let message = format!(
                    "`{}` lacks most of the files that live rows give for `{template}`, so the case \
                     of an account with none of its files there will wait",
                    *outlet.name
                );
                let help = "check the mount; if only some rows have a file, put this template in a \
                            store of its own, with a `when`";
                findings.warn("few-files", &outlet.name.span, message, help);
            }
            Ok(_) => {}
            Err(error) => {
                source.recover().await;
                report_unusable(context, outlet, &error, findings);
            }
        }
    }
    connection.close().await;
    if let Some(state) = state {
        state.close().await;
    }
    Ok(())
}

/// A provider that is only looked at takes no step of which there could be a caveat.
fn report_caveat(context: &Context, outlet: &Outlet, findings: &mut Findings) {
    if !outlet.is_store()
        && gives_access(outlet)
        && let Some((caveat, help)) = context.provider(outlet).ok().and_then(|it| it.caveat())
    {
        let message = format!("`{}` {caveat}", *outlet.name);
        findings.warn("provider-limit", &outlet.name.span, message, help);
    }
}

fn report_unusable(context: &Context, outlet: &Outlet, error: &Error, findings: &mut Findings) {
    let is_absent =
        is_custom(outlet) && context.store(outlet).is_err() && context.provider(outlet).is_err();
    let (severity, help) = match is_absent {
        true => (Severity::Warning, "have the application call `Oblivio::check`"),
        false => {
            (Severity::Gap, "fix that; `oblivio check --offline` does not try stores and providers")
        }
    };
    let message = format!("`{}` cannot be used: {error}", *outlet.name);
    findings.add(severity, "no-connection", &outlet.name.span, message, help);
}
