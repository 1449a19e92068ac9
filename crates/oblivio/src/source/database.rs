//! Connects to the application's database, and compiles the policy against its schema.

use oblivio_core::Compiled;
use oblivio_core::finding::{EXPORT_MISFIT, EXPORT_UNDECIDED, Severity};
use oblivio_core::plan::Plan;
use oblivio_db::Address;

use super::Source;
use super::sql::SqlSource;
use crate::config::{Config, ensure_reachable};
use crate::context::{Context, Planned};
use crate::error::{Answer, Error, OrDatabase, Result};

/// What a plan is wanted for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Need {
    Read,
    Write,
    /// To read, by an `[export]` that has decided everything.
    Export,
    /// To end or give back access, which must go on after a migration has left the policy short.
    Access,
}

impl Planned {
    /// The plan for the schema as it is now, as long as it is clear what an account is.
    pub async fn partial(config: &Config, source: &mut dyn Source, need: Need) -> Result<Self> {
        let mut findings = config.findings.clone();
        let compiled = source.check(&config.policy, need, &mut findings).await?;
        config.report_absent_parts(Severity::Error, &mut findings);
        let mut checked = config.checked(findings);
        for finding in checked.findings.iter_mut().filter(|_| need == Need::Export) {
            if [EXPORT_MISFIT, EXPORT_UNDECIDED].contains(&finding.code) {
                finding.severity = Severity::Error;
            }
        }
        checked.findings.retain(|finding| finding.severity == Severity::Error);
        match compiled.filter(|compiled| compiled.knows_accounts) {
            Some(Compiled { plan, .. }) => Ok(Self {
                plan,
                misfit: (!checked.findings.is_empty()).then(|| Error::policy(checked)),
            }),
            None => Err(Error::policy(checked)),
        }
    }

    /// The plan, if it meets the need.
    pub async fn read(config: &Config, source: &mut dyn Source, need: Need) -> Result<Self> {
        match Self::partial(config, source, need).await? {
            Self { misfit: Some(error), .. } if need != Need::Access => Err(error),
            planned => Ok(planned),
        }
    }

    /// The same from a connection of its own, which is closed again.
    pub async fn fetch(context: &Context, need: Need) -> Result<Self> {
        let Database { connection, planned } = Database::open(context, need).await?;
        connection.close().await;
        Ok(planned)
    }
}

/// A connection of Oblivio's own.
pub(crate) struct SourceConnection(oblivio_db::Connection);

impl SourceConnection {
    pub fn open(address: &Address) -> Answer<'_, Self> {
        Box::pin(async {
            ensure_reachable(address)?;
            oblivio_db::Connection::open(address).await.map(Self).or_database()
        })
    }

    pub fn source(&mut self) -> SqlSource<'_> {
        SqlSource(self.0.session())
    }

    pub async fn close(self) {
        self.0.close().await;
    }
}

/// An open connection to the application's database, with the plan for its schema.
pub(crate) struct Database {
    pub connection: SourceConnection,
    pub planned: Planned,
}

impl Database {
    /// It reads the catalogue each time, so that a migration is never overlooked.
    pub fn open(context: &Context, need: Need) -> Answer<'_, Self> {
        Box::pin(async move {
            let mut connection = SourceConnection::open(&context.address).await?;
            let planned = Planned::read(&context.config, &mut connection.source(), need).await?;
            check_binding(context, &mut connection.source(), &planned.plan).await?;
            Ok(Self { connection, planned })
        })
    }
}

/// Fails if a state that this process has opened serves another database than `source`.
pub(crate) async fn check_binding(
    context: &Context,
    source: &mut dyn Source,
    plan: &Plan,
) -> Result<()> {
    let (reach, instance) = source.identity(&context.address, plan).await?;
    context.binding.observe(&context.address, reach, instance, || context.state_settings()).await
}
