//! `erase`: every stage up to `settling`, at once.

use oblivio_core::value::Value;
use oblivio_engine::accounts::canonical_key;

use super::people::keys_of;
use super::whom::Whom;
use crate::context::Context;
use crate::error::{Answer, ErrorKind, Result};
use crate::lifecycle::{
    AccountChoice, CommandSession, EraseOptions, Groups, RunBy, StepContext, identify,
};
use crate::report::Report;
use crate::source::{AccountSource, Database, Need};

pub(crate) fn erase<'a>(
    context: &'a Context,
    whom: &'a [Whom],
    options: &'a EraseOptions,
) -> Answer<'a, Vec<Report>> {
    Box::pin(async move {
        options.origin.ensure_fits()?;
        let mut database = Database::open(context, Need::Write).await?;
        let ids = keys_of(context, &mut database, whom).await?;
        ensure_settings(context, options)?;
        let state = context.state_or_create().await?;
        let mut command = CommandSession::for_erasing(context, database, state).await?;
        let (step, source) = &mut command.parts();
        let reports = step.erase_in_groups(source, &ids.values, options).await;
        command.close().await;
        Ok(ids.number(reports?, |report| &mut report.position))
    })
}

/// Fails for a setting that would stop the work half-way.
pub(super) fn ensure_settings(context: &Context, options: &EraseOptions) -> Result<()> {
    context.ensure_connectors(|_| true)?;
    if context.has_clean_up() {
        context.webhook()?;
    }
    if options.no_scan { Ok(()) } else { context.config.replica_address().map(drop) }
}

impl StepContext<'_> {
    async fn erase_in_groups(
        self,
        source: &mut dyn AccountSource,
        ids: &[Value],
        options: &EraseOptions,
    ) -> Result<Vec<Report>> {
        let mut groups = Groups::new(ids);
        // Halves would not be one transaction.
        groups.may_split = !options.atomic;
        while let Some(ids) = groups.next() {
            let result = match self.erase_now(source, ids, options).await {
                Err(error) if error.kind() == ErrorKind::Input && groups.results.is_empty() => {
                    return Err(error);
                }
                result => result,
            };
            if let Some(error) = groups.record_or_split(source, ids, result).await {
                groups.results.extend(vec![Report::failed(&error); ids.len()]);
            }
        }
        Ok(groups.results)
    }

    async fn erase_now(
        self,
        source: &mut dyn AccountSource,
        keys: &[Value],
        options: &EraseOptions,
    ) -> Result<Vec<Report>> {
        let canonical: Vec<_> = keys.iter().map(|key| canonical_key(self.plan, key)).collect();
        self.lease_cases(&canonical).await?;
        self.confirm_keys(source, &canonical).await?;
        let (mut members, mut refusals) = (Vec::new(), Vec::new());
        for member in
            identify(source, &self.journal(), keys, AccountChoice::new_account(options.new_account))
                .await?
        {
            let refusal = member.refusal(self.plan);
            refusals.push(
                refusal.clone().map(|why| Report { refused: Some(why), ..Report::default() }),
            );
            members.extend(refusal.is_none().then_some(member));
        }
        let mut reports = self.pass(source, members, RunBy::Command, options).await?;
        let warning = self.send_events(&canonical).await;
        reports
            .iter_mut()
            .filter(|report| report.case.is_some())
            .for_each(|report| report.warnings.extend(warning.clone()));
        // If this fails the lease runs out by itself.
        let _ = self.state.release(self.lease).await;
        let mut reports = reports.into_iter();
        Ok(refusals.into_iter().filter_map(|refusal| refusal.or_else(|| reports.next())).collect())
    }
}
