//! The policy file: reading it, its secrets, and the settings of its stores and providers.

mod connectors;
mod overrides;
mod secrets;

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs_io::DecodeReaderBytesBuilder;
use oblivio_core::finding::{Findings, Severity, Text};
use oblivio_core::policy::{Database, MAX_POLICY_BYTES, Policy};
use oblivio_db::Address;
use oblivio_language::{Language, Languages};
use secrecy::ExposeSecret;
use sha2::{Digest, Sha256};

use self::connectors::validate_connectors;
pub(crate) use self::connectors::{
    LIFTS_BANS, LIFTS_BANS_FIX, gives_access, is_custom, is_file_system, is_read_only,
};
pub(crate) use self::overrides::ensure_reachable;
pub(crate) use self::secrets::is_set;
pub use self::secrets::secret;
use crate::checked::{ABSENT_PART, Checked};
use crate::error::{Error, OrDatabase, Result};

pub(crate) const DEFAULT_URL: &str = "env:DATABASE_URL";
/// Holds the state and its encryption key, beside the policy, unless the policy names other places.
pub(crate) const STATE_FOLDER: &str = ".oblivio";

#[derive(Clone)]
pub(crate) struct Config {
    pub policy: Policy,
    /// The file's SHA-256, for receipts.
    pub digest: String,
    path: PathBuf,
    /// The file, and then the parts.
    texts: Arc<[Text]>,
    /// What is wrong with the file, whatever the database.
    pub findings: Findings,
    /// The folder of a state that is not kept.
    pub scratch: Option<Arc<tempfile::TempDir>>,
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
        let mut policy = Policy::parse(&source, &mut findings);
        validate_connectors(&mut policy, &mut findings);
        Self {
            policy,
            digest: String::new(),
            scratch: None,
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
                    "the policy does not include the part `{name}`; write `include = \
                     [\"{name}\"]` under `version` in {path}"
                ),
            }));
        }
        let start = self.texts.iter().map(|text| text.source.len() + 1).sum();
        let (text, mut config) =
            (Text { name: name.to_owned(), start, source: source.to_owned() }, self.clone());
        config.policy.add_part(&text, &mut config.findings);
        validate_connectors(&mut config.policy, &mut config.findings);
        config.texts = self.texts.iter().cloned().chain([text]).collect();
        config.ensure_readable().map(|()| config)
    }

    /// A process that lacks a part can end and give back access, but it would erase too little.
    pub fn report_absent_parts(&self, severity: Severity, findings: &mut Findings) {
        for part in &self.policy.absent_parts {
            let message =
                format!("the part `{}` is a library's, and this process does not have it", **part);
            let help = "leave `check`, `plan` and the worker to the application, which adds it \
                with `Oblivio::with_part`";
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

    /// The address of one of `[databases]`.
    pub fn address_of(&self, database: &Database) -> Result<Address> {
        self.locate(&database.url, &format!("the URL of the database `{}`", *database.name))
    }

    pub fn state_address(&self) -> Result<Address> {
        match &self.policy.state_url {
            Some(setting) => self.locate(setting, "the state's URL")?.for_state().or_database(),
            None => Ok(Address::file(&self.folder().join(STATE_FOLDER).join("state.db"))),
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

    /// The built-in languages, and those of `page.translations`.
    pub fn languages(&self) -> Result<Languages> {
        let (page, folder) = (&self.policy.page, self.folder());
        let translations = page.translations.as_ref().map(|path| folder.join(path));
        Languages::load(translations.as_deref(), page.language.as_deref()).map_err(Error::input)
    }

    /// The language with this tag, or else the default.
    pub fn language(&self, tag: Option<&str>) -> Result<Arc<Language>> {
        let languages = self.languages()?;
        tag.map_or_else(
            || Ok(languages.default()),
            |tag| languages.named(tag).map_err(Error::argument),
        )
    }

    pub fn checked(&self, findings: Findings) -> Checked {
        Checked::new(findings, Arc::clone(&self.texts))
    }
}
