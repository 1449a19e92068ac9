//! The policy file: reading it, its secrets, and holding it against the database.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs_io::DecodeReaderBytesBuilder;
use oblivio_core::Compiled;
use oblivio_core::finding::{Finding, Findings, Severity, Text, render};
use oblivio_core::plan::Plan;
use oblivio_core::policy::{MAX_POLICY_BYTES, Policy};
use oblivio_sql::{Address, Connection, Session};
use secrecy::{ExposeSecret, SecretString};
use sha2::{Digest, Sha256};

use crate::error::{Error, OrDatabase, Result};
use crate::service::Oblivio;
use crate::state::FOLDER;

pub(crate) const DEFAULT_URL: &str = "env:DATABASE_URL";
pub(crate) const ABSENT_PART: &str = "absent-part";

/// What [`check`] found.
#[derive(Clone)]
#[non_exhaustive]
pub struct Checked {
    /// The findings, in the order of the file and then of its parts.
    pub findings: Vec<Finding>,
    texts: Arc<[Text]>,
}

impl Checked {
    /// Whether there is nothing but warnings.
    pub fn passes(&self) -> bool {
        self.findings.iter().all(|finding| finding.severity == Severity::Warning)
    }

    /// The findings as a compiler would show them, each with its line and a fix.
    pub fn render(&self, colour: bool) -> String {
        render(&self.findings, &self.texts, colour)
    }
}

/// The policy's text can hold a password.
impl std::fmt::Debug for Checked {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_list().entries(&self.findings).finish()
    }
}

/// How [`check_with`] works.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct CheckOptions {
    /// Calls no store and no provider, and so needs none of their secrets.
    pub offline: bool,
}

/// Holds the policy at `path` against the live schema, and against the state if there is one, and
/// tries each store and provider. Reads only a few values of each identifier, and changes nothing.
pub async fn check(path: impl AsRef<Path>) -> Result<Checked> {
    check_with(path, &CheckOptions::default()).await
}

/// As [`check`], with options.
pub async fn check_with(path: impl AsRef<Path>, options: &CheckOptions) -> Result<Checked> {
    let config = Config::read(path.as_ref())?;
    if !config.findings.has_errors() {
        return Oblivio::of(config)?.check(options).await;
    }
    // What is wrong with the file itself can be said without a database.
    let opened = async { Connection::open(&config.address()?).await.or_database() }.await;
    let Ok(mut connection) = opened else { return Ok(config.checked(config.findings.clone())) };
    let compiled = config.compile(&mut connection.session(), Need::Write).await;
    connection.close().await;
    Ok(config.checked(compiled?.1))
}

impl Oblivio {
    /// As [`check_with`], which also tries the application's own stores and providers.
    pub async fn check(&self, options: &CheckOptions) -> Result<Checked> {
        let mut connection = Connection::open(&self.address).await.or_database()?;
        let checked = async {
            let session = &mut connection.session();
            let (compiled, mut findings) = self.config.compile(session, Need::Write).await?;
            if let Some(Compiled { plan, knows_accounts, .. }) = &compiled {
                if *knows_accounts {
                    self.identify(session, plan).await?;
                }
                oblivio_sql::sample::check_identifiers(session, plan, &mut findings)
                    .await
                    .or_database()?;
            }
            Ok::<_, Error>((compiled, findings))
        };
        let checked = checked.await;
        connection.close().await;
        let (compiled, mut findings) = checked?;
        self.config.report_absent_parts(Severity::Warning, &mut findings);
        if !findings.has_errors() {
            self.check_settings().await?;
        }
        if !options.offline {
            self.try_connectors(compiled.as_ref().map(|it| &it.plan), &mut findings).await?;
        }
        Ok(self.config.checked(findings))
    }
}

/// What a plan is wanted for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Need {
    Read,
    Write,
    /// To end or give back access, which must go on after a migration has left the policy short.
    Access,
}

/// A plan, and what keeps it from being used to erase, if anything does.
pub(crate) struct Planned {
    pub plan: Plan,
    pub misfit: Option<Error>,
}

#[derive(Clone)]
pub(crate) struct Config {
    pub policy: Policy,
    /// The file's SHA-256, for receipts.
    pub digest: String,
    path: PathBuf,
    /// The file, and then the parts.
    texts: Arc<[Text]>,
    /// What is wrong with the file, whatever the database.
    findings: Findings,
}

impl Config {
    pub fn read(path: &Path) -> Result<Self> {
        let unreadable = |error: std::io::Error| {
            let way = match error.kind() {
                std::io::ErrorKind::NotFound => {
                    "draft one with `oblivio init`, or name it with --policy"
                }
                std::io::ErrorKind::InvalidData => "save it as UTF-8",
                _ => "check the path and its permissions",
            };
            Error::input(format!("cannot read the policy {}: {error}; {way}", path.display()))
        };
        let mut bytes = Vec::new();
        let file = std::fs::File::open(path).map_err(unreadable)?;
        file.take(MAX_POLICY_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(unreadable)?;
        if bytes.len() > MAX_POLICY_BYTES {
            let path = path.display();
            return Err(Error::input(format!(
                "{path} is larger than 4 MiB, the limit for a policy; is it the right file?"
            )));
        }
        let mut source = String::new();
        let mut decoder =
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(&bytes[..]);
        decoder.read_to_string(&mut source).map_err(unreadable)?;
        Ok(Self { digest: hex::encode(Sha256::digest(&bytes)), ..Self::parse(path, source) })
    }

    pub fn parse(path: &Path, source: String) -> Self {
        let mut findings = Findings::default();
        let policy = Policy::parse(&source, &mut findings);
        crate::outside::validate(&policy, &mut findings);
        Self {
            policy,
            digest: String::new(),
            path: path.to_owned(),
            texts: [Text { name: path.display().to_string(), start: 0, source }].into(),
            findings,
        }
    }

    /// The same with a part, which the policy must include.
    pub fn with_part(&self, name: &str, source: &str) -> Result<Self> {
        if self.policy.absent_parts.iter().all(|part| part.value != name) {
            let path = self.path.display();
            return Err(Error::input(match self.texts[1..].iter().any(|text| text.name == name) {
                true => format!("this handle has the part `{name}` already; add it once"),
                false => format!(
                    "the policy does not include the part `{name}`; write `include = [\"{name}\"]` under `version` in {path}"
                ),
            }));
        }
        let start = self.texts.iter().map(|text| text.source.len() + 1).sum();
        let (text, mut config) =
            (Text { name: name.to_owned(), start, source: source.to_owned() }, self.clone());
        config.policy.add_part(&text, &mut config.findings);
        crate::outside::validate(&config.policy, &mut config.findings);
        config.texts = self.texts.iter().cloned().chain([text]).collect();
        config.ensure_readable().map(|()| config)
    }

    /// A process that lacks a part can end and give back access, but it would erase too little.
    fn report_absent_parts(&self, severity: Severity, findings: &mut Findings) {
        for part in &self.policy.absent_parts {
            let message =
                format!("the part `{}` is a library's, and this process does not have it", **part);
            let help = "leave `check`, `plan` and the worker to the application, which adds it with `Oblivio::with_part`";
            findings.add(severity, ABSENT_PART, &part.span, message, help);
        }
    }

    pub fn source(&self) -> &str {
        &self.texts[0].source
    }

    /// The folder that the policy's relative paths start from.
    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    pub fn ensure_readable(&self) -> Result<()> {
        match self.findings.has_errors() {
            true => Err(Error::policy(self.checked(self.findings.clone()))),
            false => Ok(()),
        }
    }

    pub fn address(&self) -> Result<Address> {
        self.locate(
            self.policy.database_url.as_deref().unwrap_or(DEFAULT_URL),
            "the database's URL",
        )
    }

    pub fn state_address(&self) -> Result<Address> {
        match &self.policy.state_url {
            Some(setting) => self.locate(setting, "the state's URL")?.for_state().or_database(),
            None => Ok(Address::file(&self.folder().join(FOLDER).join("state.db"))),
        }
    }

    pub fn replica_address(&self) -> Result<Option<Address>> {
        self.policy
            .scan_url
            .as_ref()
            .map(|url| self.locate(url, "the URL of the replica to scan"))
            .transpose()
    }

    fn locate(&self, setting: &str, what: &str) -> Result<Address> {
        // A path in the environment is the shell's, and one in the policy is the policy's.
        let folder = if setting.starts_with("env:") { Path::new("") } else { self.folder() };
        let address = Address::parse(secret(setting, what)?.expose_secret(), folder);
        address.map_err(|error| Error::input(format!("cannot use {what}: {error}")))
    }

    pub fn checked(&self, findings: Findings) -> Checked {
        Checked { findings: findings.finish(&self.texts), texts: Arc::clone(&self.texts) }
    }

    pub async fn compile(
        &self,
        session: &mut Session<'_>,
        need: Need,
    ) -> Result<(Option<Compiled>, Findings)> {
        let schema = session.catalogue().await.or_database()?;
        let mut findings = self.findings.clone();
        let compiled = oblivio_core::compile(&self.policy, &schema, &mut findings);
        if let Some(compiled) = compiled.as_ref().filter(|_| need != Need::Access) {
            oblivio_sql::check(session, compiled, need == Need::Write, &mut findings)
                .await
                .or_database()?;
        }
        Ok((compiled, findings))
    }

    /// The plan for the schema as it is now, as long as it is clear what an account is.
    pub async fn partial_plan(&self, session: &mut Session<'_>, need: Need) -> Result<Planned> {
        let (compiled, mut findings) = self.compile(session, need).await?;
        self.report_absent_parts(Severity::Error, &mut findings);
        let mut checked = self.checked(findings);
        checked.findings.retain(|finding| finding.severity == Severity::Error);
        match compiled.filter(|compiled| compiled.knows_accounts) {
            Some(Compiled { plan, .. }) => Ok(Planned {
                plan,
                misfit: (!checked.findings.is_empty()).then(|| Error::policy(checked)),
            }),
            None => Err(Error::policy(checked)),
        }
    }

    /// The plan, if it meets the need.
    pub async fn plan(&self, session: &mut Session<'_>, need: Need) -> Result<Planned> {
        match self.partial_plan(session, need).await? {
            Planned { misfit: Some(error), .. } if need != Need::Access => Err(error),
            planned => Ok(planned),
        }
    }
}

/// A setting that is either the value or `env:NAME`.
pub(crate) fn secret(setting: &str, what: &str) -> Result<SecretString> {
    let Some(name) = setting.strip_prefix("env:") else { return Ok(setting.into()) };
    match std::env::var(name.trim()) {
        Ok(value) if !value.trim().is_empty() => Ok(value.into()),
        _ => Err(Error::input(format!(
            "the environment variable {name} is not set; set it to {what}"
        ))),
    }
}
