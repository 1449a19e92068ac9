//! Erasure cases: a small database, a policy, some commands, and the exact state that must result.
//!
//! `tests/cases/README.md` describes the format.

mod format;
mod outcome;
mod run;
mod within;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

pub use format::Case;
pub use within::{Caller, INTERRUPTIONS};

/// The case files under `folder`, at any depth, in order.
pub fn find(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = files_under(folder)?;
    files.retain(|file| file.extension().is_some_and(|end| end == "toml"));
    Ok(files)
}

/// Every file under `folder`, in order. A folder that does not exist has none.
fn files_under(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    if !folder.exists() {
        return Ok(files);
    }
    let entries = folder.read_dir();
    for entry in entries.with_context(|| format!("cannot list {}", folder.display()))? {
        let path = entry?.path();
        if path.is_dir() {
            files.extend(files_under(&path)?);
        } else {
            files.push(path);
        }
    }
    files.sort();
    Ok(files)
}
