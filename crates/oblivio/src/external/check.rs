//! What `check` asks of stores, providers and the events' webhook. It changes nothing.

use futures_util::future::join_all;
use oblivio_core::finding::{Findings, Severity};
use oblivio_core::plan::Plan;
use oblivio_core::policy::Outlet;
use oblivio_sql::Connection;
use oblivio_sql::feeds::Foreseen;

use super::connectors::CUSTOM;
use super::gives_access;
use super::place::{Judgement, Trial, WAY_OUT};
use crate::error::{Error, OrDatabase, Result};
use crate::inspect::close;
use crate::journal::Journal;
use crate::service::Oblivio;
use crate::state::State;

impl Oblivio {
    /// Tries each store and provider: its connection, and with a `plan`, whether it is the application's.
    pub(crate) async fn try_connectors(
        &self,
        plan: Option<&Plan>,
        findings: &mut Findings,
    ) -> Result<()> {
        let (outlets, mut trials, mut reached) =
            (&self.config.policy.outlets, Vec::new(), Vec::new());
        for outlet in outlets {
            trials.push(self.try_connection(outlet));
        }
        for (id, result) in join_all(trials).await.into_iter().enumerate() {
            let outlet = &outlets[id];
            self.report_caveat(outlet, findings);
            match result {
                Ok(()) => reached.extend((!outlet.may_be_empty).then_some(id)),
                Err(error) => self.report_unusable(outlet, &error, findings),
            }
        }
        if let (Some(events), Ok(Some(webhook))) = (&self.config.policy.events, self.webhook())
            && let Err(error) = webhook.check().await
        {
            let (message, help) = ("the webhook for events cannot be used", error.to_string());
            findings.add(Severity::Gap, "no-connection", &events.span, message, help);
        }
        match plan.filter(|_| !reached.is_empty() && !findings.has_errors()) {
            Some(plan) => self.try_places(plan, &reached, findings).await,
            None => Ok(()),
        }
    }

    async fn try_connection(&self, outlet: &Outlet) -> Result<()> {
        let shapes: Vec<_> = outlet.templates.iter().map(|template| template.shape()).collect();
        match outlet.is_store() {
            true => self.store(outlet)?.check(&shapes).await?,
            false => self.provider(outlet)?.check().await?,
        }
        Ok(())
    }

    async fn try_places(&self, plan: &Plan, ids: &[usize], findings: &mut Findings) -> Result<()> {
        let mut connection = Connection::open(&self.address).await.or_database()?;
        // It tells tombstones from live rows, but `check` must work where it is out of reach.
        let state = State::open(self).await.ok().flatten();
        let (journal, foreseen) = (Journal::new(self, plan, state.as_deref()), Foreseen::default());
        let mut session = connection.session();
        for &id in ids {
            let outlet = &self.config.policy.outlets[id];
            let trial = Trial { journal: &journal, id, foreseen: &foreseen };
            let judgement = match outlet.is_store() {
                true => trial.store(&mut session, &[], false).await,
                false => trial.provider(&mut session, &[]).await,
            };
            match judgement {
                Ok(Judgement::Wrong(why)) => {
                    let message = format!("`{}` cannot be used: {why}", *outlet.name);
                    findings.add(Severity::Gap, "wrong-place", &outlet.name.span, message, WAY_OUT);
                }
                Ok(_) => {}
                Err(error) => {
                    session.rollback().await;
                    self.report_unusable(outlet, &error, findings);
                }
            }
        }
        connection.close().await;
        close(state.as_deref()).await;
        Ok(())
    }

    /// A provider that is only looked at takes no step of which there could be a caveat.
    fn report_caveat(&self, outlet: &Outlet, findings: &mut Findings) {
        if !outlet.is_store()
            && gives_access(outlet)
            && let Some((caveat, help)) = self.provider(outlet).ok().and_then(|it| it.caveat())
        {
            let message = format!("`{}` {caveat}", *outlet.name);
            findings.warn("provider-limit", &outlet.name.span, message, help);
        }
    }

    fn report_unusable(&self, outlet: &Outlet, error: &Error, findings: &mut Findings) {
        let is_absent =
            *outlet.kind == CUSTOM && self.store(outlet).is_err() && self.provider(outlet).is_err();
        let (severity, help) = match is_absent {
            true => (Severity::Warning, "have the application call `Oblivio::check`"),
            false => (
                Severity::Gap,
                "mend that; `oblivio check --offline` does not try stores and providers",
            ),
        };
        let message = format!("`{}` cannot be used: {error}", *outlet.name);
        findings.add(severity, "no-connection", &outlet.name.span, message, help);
    }
}
