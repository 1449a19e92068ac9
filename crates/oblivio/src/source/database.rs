//! Connects to the application's databases, and compiles the policy against their schemas.

use oblivio_core::Compiled;
use oblivio_core::finding::{EXPORT_MISFIT, EXPORT_UNDECIDED, Severity};
use oblivio_core::plan::Plan;
use oblivio_core::policy::{self, Policy};
use oblivio_core::schema::{MAIN, MAIN_NAME};
use oblivio_db::{Address, LazyConnection, Session, Sessions};

use super::Source;
use super::sql::SqlSource;
use crate::config::{Config, ensure_reachable};
use crate::context::{Context, Planned};
use crate::error::{Answer, Error, OrDatabase, Result};
use crate::state::{Binding, Reached};

/// What a plan is wanted for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Need {
    Read,
    Write,
    /// To read, by an `[export]` that has decided everything.
    Export,
    /// To end or give back access, which must go on after a migration has left the policy short.
    Access,
    /// The same, but with every database that can be reached, to look and not to erase.
    Outline,
    /// To write in the main database alone.
    WriteMain,
    /// To read the databases that can refuse an erasure.
    Refusals,
}

impl Need {
    /// Whether the plan is to have the tables of this other database.
    pub fn covers(self, policy: &Policy, database: &policy::Database) -> bool {
        match self {
            Self::Read | Self::Write | Self::Export | Self::Outline => true,
            Self::Access => policy.bears_on_access(database),
            Self::Refusals => policy.may_refuse(database),
            Self::WriteMain => false,
        }
    }

    /// Whether the plan serves even if the policy does not fit.
    pub fn is_lenient(self) -> bool {
        matches!(self, Self::Access | Self::Outline)
    }

    pub fn writes(self) -> bool {
        matches!(self, Self::Write | Self::WriteMain)
    }
}

/// The code of the finding for one of `[databases]` whose catalogue could not be read.
pub(super) const UNREACHABLE: &str = "unreachable-database";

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
        // That is no fault of the policy's, and may pass by itself.
        let down = checked.findings.iter().find(|finding| finding.code == UNREACHABLE);
        let down = down.map(|finding| Error::general(finding.message.clone()));
        match compiled.filter(|compiled| compiled.knows_accounts) {
            Some(Compiled { plan, .. }) => Ok(Self {
                plan,
                misfit: down.or((!checked.findings.is_empty()).then(|| Error::policy(checked))),
            }),
            None => Err(Error::policy(checked)),
        }
    }

    /// The plan, if it meets the need.
    pub async fn read(config: &Config, source: &mut dyn Source, need: Need) -> Result<Self> {
        match Self::partial(config, source, need).await? {
            Self { misfit: Some(error), .. } if !need.is_lenient() => Err(error),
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

/// The connections to the policy's `[databases]`. Each is made when it is first needed.
#[derive(Default)]
pub(crate) struct OtherConnections(Vec<LazyConnection>);

impl OtherConnections {
    pub fn new(config: &Config, main: &Address) -> Self {
        let mut known = vec![(MAIN_NAME, main.identity() + &main.tenant())];
        let mut all = Vec::new();
        for database in &config.policy.databases {
            let address = config.address_of(database).map_err(Error::into_database);
            let place = address.as_ref().ok().map(|it| it.identity() + &it.tenant());
            // One transaction would wait for the other's locks.
            let address = match known.iter().find(|(_, it)| Some(it) == place.as_ref()) {
                Some((other, _)) => Err(oblivio_db::Error::input(format!(
                    "the URL leads to the same database as that of `{other}`; name each once"
                ))),
                None => address,
            };
            known.extend(place.map(|place| (database.name.as_str(), place)));
            all.push(LazyConnection::new(&database.name, address));
        }
        Self(all)
    }

    pub fn sessions(&mut self) -> impl Iterator<Item = Session<'_>> {
        self.0.iter_mut().map(LazyConnection::session)
    }

    pub async fn close(self) {
        for connection in self.0 {
            connection.close().await;
        }
    }
}

/// Connections of Oblivio's own.
pub(crate) struct SourceConnection {
    main: oblivio_db::Connection,
    others: OtherConnections,
}

impl SourceConnection {
    pub fn open(context: &Context) -> Answer<'_, Self> {
        Self::open_at(&context.config, &context.address)
    }

    /// The same, with the main database at `address`.
    pub fn open_at<'a>(config: &'a Config, address: &'a Address) -> Answer<'a, Self> {
        Box::pin(async {
            ensure_reachable(address)?;
            let main = oblivio_db::Connection::open(address).await.or_database()?;
            Ok(Self { main, others: OtherConnections::new(config, address) })
        })
    }

    pub fn source(&mut self) -> SqlSource<'_> {
        SqlSource(self.sessions())
    }

    pub fn sessions(&mut self) -> Sessions<'_> {
        Sessions::new(self.main.session(), self.others.sessions())
    }

    pub async fn close(self) {
        self.main.close().await;
        self.others.close().await;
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
            let mut connection = SourceConnection::open(context).await?;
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
    let (reach, instance) = source.identity((MAIN, &context.address), plan).await?;
    let mut others = Vec::new();
    for (database, id) in context.policy().databases.iter().zip(1..) {
        if !plan.schema.databases[id].is_absent {
            let address = context.config.address_of(database)?;
            let (reach, _) = source.identity((id, &address), plan).await?;
            others.push(Binding::of_other(&database.name, &address, reach));
        }
    }
    let reached = Reached { main: reach, instance, others };
    context.binding.observe(&context.address, reached, || context.state_settings()).await
}
