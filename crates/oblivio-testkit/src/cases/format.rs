//! Reads a case. A key that would have no effect is an error, since it would be a check that never runs.

use std::collections::BTreeMap;
use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::Value;

use crate::{Backend, Batches};

/// One case file.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    pub(super) about: String,
    on: Option<Vec<Dialect>>,
    pub(super) role: Option<String>,
    #[serde(default)]
    one_transaction: bool,
    setup: String,
    #[serde(default)]
    spelling: Spellings,
    pub(super) policy: Option<String>,
    pub(super) same_as: Option<String>,
    #[serde(default)]
    pub(super) except: Vec<String>,
    #[serde(default)]
    pub(super) files: BTreeMap<String, String>,
    pub(super) files_left: Option<Vec<String>>,
    #[serde(default)]
    pub(super) bytes_gone: Vec<String>,
    #[serde(rename = "step")]
    pub(super) steps: Vec<Step>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Dialect {
    Sqlite,
    Postgres,
    Mysql,
}

/// Parts of `setup` that a server does not read, each with what to write there instead.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Spellings {
    /// For MariaDB too, unless it has its own.
    mysql: Option<BTreeMap<String, String>>,
    mariadb: Option<BTreeMap<String, String>>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "toml::Table")]
pub(super) enum Step {
    Run(Invocation),
    Sql(String),
    Holds(String),
    AcceptDraft,
}

/// A command, and what it must do.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Invocation {
    pub run: String,
    exit: Option<Codes>,
    #[serde(default)]
    pub says: Vec<String>,
    #[serde(default)]
    pub never_says: Vec<String>,
    pub json: Option<Value>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, expecting = "an exit code or a list of them")]
enum Codes {
    One(i32),
    AnyOf(Vec<i32>),
}

impl Case {
    /// Reads a case file. The error names the file.
    pub fn load(path: &Path) -> Result<Self> {
        let read = || std::fs::read_to_string(path)?.parse::<Self>();
        read().with_context(|| format!("cannot read {}", path.display()))
    }

    /// Every way in which the case is meant to run, whether or not the backend is installed.
    pub fn variants(&self) -> Vec<(Backend, Batches)> {
        let batches: &[_] = if self.policy.is_some() && !self.one_transaction {
            &Batches::ALL
        } else {
            &[Batches::Default]
        };
        let backends = Backend::ALL.into_iter().chain(Backend::MYSQL).filter(|b| self.is_for(*b));
        backends
            .flat_map(|backend| batches.iter().map(move |batches| (backend, *batches)))
            .collect()
    }

    /// The SQL that builds the database on `backend`.
    pub(super) fn setup(&self, backend: Backend) -> String {
        let Spellings { mysql, mariadb } = &self.spelling;
        let spelling = match backend {
            Backend::MySql => mysql.as_ref(),
            Backend::MariaDb => mariadb.as_ref().or(mysql.as_ref()),
            Backend::Sqlite | Backend::Postgres | Backend::PgBouncer => None,
        };
        let changes = spelling.into_iter().flatten();
        changes.fold(self.setup.clone(), |setup, (from, to)| setup.replace(from, to))
    }

    fn is_for(&self, backend: Backend) -> bool {
        let dialect = match backend {
            Backend::Sqlite => Dialect::Sqlite,
            Backend::Postgres | Backend::PgBouncer => Dialect::Postgres,
            Backend::MySql | Backend::MariaDb => Dialect::Mysql,
        };
        self.on.as_ref().is_none_or(|on| on.contains(&dialect))
    }
}

impl FromStr for Case {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let case: Self = toml::from_str(text)?;
        ensure!(!case.steps.is_empty(), "a case needs a step");
        ensure!(case.on.as_ref().is_none_or(|on| !on.is_empty()), "`on` names no database");
        ensure!(
            case.bytes_gone.iter().all(|text| !text.is_empty()),
            "`bytes_gone` holds an empty text"
        );
        let Spellings { mysql, mariadb } = &case.spelling;
        for text in mysql.iter().chain(mariadb).flat_map(BTreeMap::keys) {
            ensure!(case.setup.contains(text), "`spelling` has {text:?}, which is not in `setup`");
        }
        Ok(case)
    }
}

impl TryFrom<toml::Table> for Step {
    type Error = String;

    fn try_from(table: toml::Table) -> Result<Self, String> {
        if table.contains_key("run") {
            let invocation = table.try_into::<Invocation>();
            return invocation.map(Self::Run).map_err(|error| error.to_string());
        }
        let entries: Vec<_> = table.iter().map(|(k, v)| (k.as_str(), v)).collect();
        match entries[..] {
            [("sql", toml::Value::String(sql))] => Ok(Self::Sql(sql.clone())),
            [("holds", toml::Value::String(sql))] => Ok(Self::Holds(sql.clone())),
            [("accept_draft", toml::Value::Boolean(true))] => Ok(Self::AcceptDraft),
            _ => Err(format!(
                "a step has `run`, or only one of `sql`, `holds` and `accept_draft = true`; found {:?}",
                table.keys().collect::<Vec<_>>()
            )),
        }
    }
}

impl Invocation {
    /// The exit codes that pass.
    pub fn codes(&self) -> &[i32] {
        match &self.exit {
            None => &[0],
            Some(Codes::One(code)) => std::slice::from_ref(code),
            Some(Codes::AnyOf(codes)) => codes,
        }
    }
}
