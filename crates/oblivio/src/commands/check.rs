//! `check`: tests the policy against the database, the settings, and the stores and providers.

use std::path::Path;

use oblivio_core::Compiled;
use oblivio_core::finding::{Findings, Severity};

use crate::checked::Checked;
use crate::config::{Config, is_set};
use crate::context::Context;
use crate::error::{Answer, Result};
use crate::external::try_connectors;
use crate::source::{Need, Source, SourceConnection, check_binding};
use crate::state::State;

/// How [`check_with`](crate::check_with) works.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct CheckOptions {
    /// Calls no store and no provider, and so needs none of their secrets.
    pub offline: bool,
}

pub(crate) fn check_with<'a>(path: &'a Path, options: &'a CheckOptions) -> Answer<'a, Checked> {
    Box::pin(async move {
        let config = Config::read(path)?;
        if !config.findings.has_errors() {
            return check(&Context::new(config)?, options).await;
        }
        // What is wrong with the file itself can be said without a database.
        let mut findings = config.findings.clone();
        if let Ok(address) = config.address()
            && let Ok(mut connection) = SourceConnection::open_at(&config, &address).await
        {
            let compiled =
                connection.source().check(&config.policy, Need::Write, &mut findings).await;
            connection.close().await;
            compiled?;
        }
        Ok(config.checked(findings))
    })
}

pub(crate) fn check<'a>(context: &'a Context, options: &'a CheckOptions) -> Answer<'a, Checked> {
    Box::pin(async move {
        let mut connection = SourceConnection::open(context).await?;
        let mut findings = context.config.findings.clone();
        let compiled = check_database(context, &mut connection.source(), &mut findings).await;
        connection.close().await;
        let compiled = compiled?;
        context.config.report_absent_parts(Severity::Warning, &mut findings);
        if !findings.has_errors() {
            check_settings(context).await?;
        }
        if !options.offline {
            try_connectors(context, compiled.as_ref().map(|it| &it.plan), &mut findings).await?;
        }
        Ok(context.config.checked(findings))
    })
}

async fn check_database(
    context: &Context,
    source: &mut dyn Source,
    findings: &mut Findings,
) -> Result<Option<Compiled>> {
    let compiled = source.check(context.policy(), Need::Write, findings).await?;
    if let Some(Compiled { plan, knows_accounts, .. }) = &compiled {
        if *knows_accounts {
            check_binding(context, source, plan).await?;
        }
        source.check_identifiers(plan, findings).await?;
    }
    Ok(compiled)
}

/// Tries the settings whose values are at hand.
async fn check_settings(context: &Context) -> Result<()> {
    let policy = context.policy();
    context.config.languages()?;
    let webhook = policy.events.as_ref().and_then(|events| events.webhook.as_ref());
    if webhook.is_some_and(|(url, secret)| is_set(url) && is_set(secret)) {
        context.webhook()?;
    }
    if policy.scan_url.as_deref().is_some_and(is_set) {
        context.config.replica_address()?;
    }
    if policy.state_url.as_deref().is_none_or(is_set) {
        State::check(&context.state_settings()?).await?;
    }
    Ok(())
}
