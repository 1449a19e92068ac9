//! A system clock that a test can set for the processes that it starts, through libfaketime.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::servers::programs::unpacked_prefix;

/// It is right until it is [set](WrongClock::set). The monotonic clock and the times of files stay right.
pub struct WrongClock {
    library: PathBuf,
    folder: TempDir,
}

fn library() -> Option<PathBuf> {
    let prefixes = unpacked_prefix("faketime").into_iter().chain([PathBuf::from("/usr")]);
    let folders =
        prefixes.filter_map(|prefix| prefix.join("lib").read_dir().ok()).flatten().flatten();
    folders
        .map(|folder| folder.path().join("faketime/libfaketimeMT.so.1"))
        .find(|path| path.is_file())
}

impl WrongClock {
    /// Whether libfaketime is installed.
    pub fn is_available() -> bool {
        library().is_some()
    }

    /// A clock that is right for now.
    pub fn new() -> Result<Self> {
        let clock = Self {
            library: library().context("faketime is not installed")?,
            folder: TempDir::new()?,
        };
        clock.set("+0").map(|()| clock)
    }

    /// Puts it off by `offset`, such as `+10y` or `-20d`. Running processes see that at once.
    pub fn set(&self, offset: &str) -> Result<()> {
        let draft = self.folder.path().join("draft");
        std::fs::write(&draft, offset)?;
        Ok(std::fs::rename(draft, self.folder.path().join("offset"))?)
    }

    /// Has `command` run on this clock.
    pub fn apply<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        command
            .env("LD_PRELOAD", &self.library)
            .env("FAKETIME_TIMESTAMP_FILE", self.folder.path().join("offset"))
            .envs([
                ("FAKETIME_NO_CACHE", "1"),
                ("FAKETIME_DONT_FAKE_MONOTONIC", "1"),
                ("NO_FAKE_STAT", "1"),
            ])
    }
}
