//! The data folder, which holds all that the notebook keeps.

use std::fs::{self, DirBuilder};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::period::Period;

const POLICY: &str = include_str!("policy.toml");

pub struct DataFolder(PathBuf);

impl DataFolder {
    /// Makes what is missing, for this user alone.
    pub fn open(path: &Path) -> Result<Self> {
        let folder = Self(path.to_owned());
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(folder.objects()).with_context(|| folder.unusable())?;
        Ok(folder)
    }

    /// The file that the policy names.
    pub fn database(&self) -> PathBuf {
        self.0.join("notebook.db")
    }

    pub fn objects(&self) -> PathBuf {
        self.0.join("objects")
    }

    /// Returns the policy's path. Oblivio keeps its state beside it.
    pub fn write_policy(&self, window: Period) -> Result<PathBuf> {
        let (temporary, path) = (self.0.join("oblivio.toml.new"), self.0.join("oblivio.toml"));
        // The `oblivio` command may be reading it, and half a policy can be a valid one.
        fs::write(&temporary, POLICY.replace("{window}", &window.to_string()))
            .and_then(|()| fs::rename(&temporary, &path))
            .with_context(|| self.unusable())?;
        Ok(path)
    }

    fn unusable(&self) -> String {
        format!("cannot write in {}; choose another folder with --data", self.0.display())
    }
}
