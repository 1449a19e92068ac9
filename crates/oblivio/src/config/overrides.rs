//! Settings that a program gives in the place of the policy's.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use oblivio_db::Address;

use super::Config;
use crate::error::{Error, Result};

/// Where Linux keeps files in memory. SQLite's own databases in memory have no write-ahead log, and
/// the state is read while it is being written.
const MEMORY: &str = "/dev/shm";
const IN_MEMORY: &str = ":memory:";
/// Stands for such a database. No file has the name.
const UNREACHABLE: &str = "a database in memory";

/// Fails for the address that stands for a database in the caller's memory.
pub(crate) fn ensure_reachable(address: &Address) -> Result<()> {
    match address.path().is_some_and(|path| path.ends_with(UNREACHABLE)) {
        true => Err(Error::input(
            "only `erase_within` can reach a database in memory; for this call, keep the test's \
             database in a file, and commit its rows",
        )),
        false => Ok(()),
    }
}

impl Config {
    pub fn keep_state_in_memory(&mut self) -> Result<()> {
        let mut builder = tempfile::Builder::new();
        let builder = builder.prefix("oblivio-");
        let folder = builder.tempdir_in(MEMORY).or_else(|_| builder.tempdir());
        let folder =
            folder.map_err(|error| Error::general(format!("cannot make a state: {error}")))?;
        self.policy.state_url = Some(folder.path().join("state.db").display().to_string());
        self.policy.state_key = Some(uuid::Uuid::new_v4().to_string());
        self.scratch = Some(Arc::new(folder));
        Ok(())
    }

    pub fn use_database(&mut self, url: &str) {
        let stand_in = self.stand_in_for_memory().filter(|_| url == IN_MEMORY);
        self.policy.database_url =
            Some(stand_in.map_or(url.to_owned(), |it| it.display().to_string()));
    }

    fn stand_in_for_memory(&self) -> Option<PathBuf> {
        Some(self.scratch.as_ref()?.path().join(UNREACHABLE))
    }

    pub fn is_database_in_memory(&self) -> bool {
        let url = self.policy.database_url.as_deref().map(Path::new);
        url.is_some() && url == self.stand_in_for_memory().as_deref()
    }
}
