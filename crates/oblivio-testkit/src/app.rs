//! A real application's database, and the checks that judge an erasure from it.
//!
//! `tests/apps/README.md` describes the applications.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::{Archive, Backend, Scratch};

/// A folder with a `dump.sql` and an `expect.toml`.
pub struct App {
    dump: String,
    expect: Expectations,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Expectations {
    subject: String,
    /// The keys of the other people's accounts.
    others: Vec<String>,
    /// Values that are the subject's alone, so that a scan must report whichever of them is left.
    distinctive: Vec<String>,
    /// Text that must be in no row.
    gone: Vec<String>,
    /// Queries, by name, that are true once the subject's data has gone.
    erased: BTreeMap<String, String>,
    /// Queries, by name, that are true while everyone else's data is whole.
    kept: BTreeMap<String, String>,
    export: ExportExpectations,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ExportExpectations {
    /// Text that a copy of the subject's data must have.
    has: Vec<String>,
    /// Secrets and other people's data, which it must not.
    lacks: Vec<String>,
}

impl App {
    /// Reads the folder. A dump such as `dump.postgres.sql` is for that backend alone.
    pub fn load(folder: &Path, backend: Backend) -> Result<Self> {
        let own = Some(folder.join(format!("dump.{backend}.sql"))).filter(|dump| dump.exists());
        let dump = own.unwrap_or_else(|| folder.join("dump.sql"));
        let read = || {
            anyhow::Ok(Self {
                dump: std::fs::read_to_string(&dump)?,
                expect: toml::from_str(&std::fs::read_to_string(folder.join("expect.toml"))?)?,
            })
        };
        read().with_context(|| format!("cannot read {}", folder.display()))
    }

    /// The key of the account to erase.
    pub fn subject(&self) -> &str {
        &self.expect.subject
    }

    /// The key of every person's account, the subject's first.
    pub fn people(&self) -> impl Iterator<Item = &String> {
        [&self.expect.subject].into_iter().chain(&self.expect.others)
    }

    /// Each `table.column` that has one of the subject's distinctive values.
    pub fn columns_naming_subject(&self, db: &Scratch) -> Result<BTreeSet<String>> {
        crate::search::columns_holding(db, &self.expect.distinctive)
    }

    /// Fills an empty database.
    pub fn restore(&self, db: &Scratch) -> Result<()> {
        // A dump from MySQL escapes with backslashes.
        let mode = if db.backend().is_mysql() { "SET sql_mode = DEFAULT;" } else { "" };
        db.execute(&format!("{mode}{}", self.dump))
    }

    /// Fails unless every check finds the subject, and finds everyone else whole. A check that
    /// passed before the erasure would prove nothing after it.
    pub fn ensure_untouched(&self, db: &Scratch) -> Result<()> {
        self.judge(db, false)
    }

    /// Fails, naming each check that does not pass, unless the subject is gone and everyone else
    /// is whole.
    pub fn ensure_erased(&self, db: &Scratch) -> Result<()> {
        self.judge(db, true)
    }

    /// A line for each check that does not pass after an erasure, such as `kept: pages is false`.
    pub fn misses(&self, db: &Scratch) -> Result<Vec<String>> {
        self.faults(db, true)
    }

    /// A line for each text that the subject's export lacks or leaks.
    pub fn export_misses(&self, archive: &Archive) -> Vec<String> {
        let ExportExpectations { has, lacks } = &self.expect.export;
        let missing = has.iter().filter(|text| archive.files_holding(text).is_empty());
        let leaked = lacks
            .iter()
            .map(|text| (text, archive.files_holding(text)))
            .filter(|(_, files)| !files.is_empty());
        let leaked =
            leaked.map(|(text, files)| format!("export leaks: {text} is in {}", files.join(", ")));
        missing.map(|text| format!("export misses: {text}")).chain(leaked).collect()
    }

    fn judge(&self, db: &Scratch, erased: bool) -> Result<()> {
        let faults = self.faults(db, erased)?;
        ensure!(faults.is_empty(), "checks failed:\n  {}", faults.join("\n  "));
        Ok(())
    }

    fn faults(&self, db: &Scratch, erased: bool) -> Result<Vec<String>> {
        let mut connection = db.connect()?;
        let mut faults = Vec::new();
        for (kind, checks, wanted) in
            [("erased", &self.expect.erased, erased), ("kept", &self.expect.kept, true)]
        {
            for (name, query) in checks {
                if connection.holds(query)? != wanted {
                    faults.push(format!("{kind}: {name} is {}", !wanted));
                }
            }
        }
        let contents = db.contents()?;
        for text in &self.expect.gone {
            let tables = contents.tables_holding(text);
            if tables.is_empty() != erased {
                faults.push(format!("gone: {text} is in [{}]", tables.join(", ")));
            }
        }
        Ok(faults)
    }
}
