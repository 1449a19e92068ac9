//! Compares what a case's steps left with what it wants.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::{Case, files_under};
use crate::{Project, Scratch};

impl Case {
    pub(super) fn check_outcome(&self, project: &Project) -> Result<()> {
        // First, since reading the rows may tidy SQLite's files.
        self.check_bytes(project)?;
        self.check_rows(project.db())?;
        self.check_files(project.folder())
    }

    fn check_bytes(&self, project: &Project) -> Result<()> {
        if self.bytes_gone.is_empty() {
            return Ok(());
        }
        let state = project.folder().join(".oblivio");
        // The journal and the log have the database's name with a suffix.
        let is_database = |file: &Path| {
            let database = project.db().file().map(Path::to_string_lossy);
            database.is_some_and(|name| file.to_string_lossy().starts_with(&*name))
        };
        let mut files = files_under(project.folder())?;
        files.retain(|file| file.starts_with(&state) || is_database(file));
        for file in files {
            let bytes = std::fs::read(&file)?;
            for text in &self.bytes_gone {
                let found = bytes.windows(text.len()).any(|at| at == text.as_bytes());
                ensure!(!found, "{text:?} is still in {}", file.display());
            }
        }
        Ok(())
    }

    fn check_rows(&self, actual: &Scratch) -> Result<()> {
        let Some(same_as) = &self.same_as else { return Ok(()) };
        let wanted = Scratch::new(actual.backend())?;
        wanted.execute(&self.setup(actual.backend()))?;
        wanted.execute(same_as).context("same_as")?;
        let except: Vec<_> = self.except.iter().map(String::as_str).collect();
        let contents = actual.contents_except(&except)?;
        contents.ensure_same_as(&wanted.contents_except(&except)?)
    }

    fn check_files(&self, folder: &Path) -> Result<()> {
        let Some(wanted) = &self.files_left else {
            return Ok(());
        };
        let wanted: BTreeSet<_> = wanted.iter().map(Path::new).collect();
        let files = files_under(&folder.join("uploads"))?;
        let left: BTreeSet<_> = files.iter().flat_map(|f| f.strip_prefix(folder)).collect();
        ensure!(left == wanted, "files left: {left:?}, not {wanted:?}");
        Ok(())
    }
}
