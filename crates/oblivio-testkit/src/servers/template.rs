//! Files that a server starts from: made once, kept under `target/tmp`, and copied for each start.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::os::unix::fs::chown;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::repository_path;

/// The folder that the command from `fill` fills. It is made again only when `identity` changes.
pub(super) fn cached(
    name: &str,
    identity: impl Hash,
    fill: impl FnOnce(&Path) -> Result<Command>,
) -> Result<PathBuf> {
    let mut hasher = DefaultHasher::new();
    identity.hash(&mut hasher);
    let cache = repository_path("target/tmp");
    fs::create_dir_all(&cache)?;
    let cache = cache.canonicalize()?;
    let template = cache.join(format!("{name}-{:016x}", hasher.finish()));
    if template.is_dir() {
        return Ok(template);
    }

    // Made under another name, so that no process sees half of one.
    let draft = tempfile::Builder::new().prefix(name).tempdir_in(&cache)?;
    let output = fill(draft.path())?.output()?;
    let log = [output.stdout, output.stderr].concat();
    ensure!(output.status.success(), "cannot make its files:\n{}", String::from_utf8_lossy(&log));
    match fs::rename(draft.path(), &template) {
        // Another process was quicker.
        Err(_) if template.is_dir() => {}
        renamed => renamed.with_context(|| format!("cannot make {}", template.display()))?,
    }
    Ok(template)
}

/// Copies all that is in one folder into another, and gives it to `owner` if there is one.
pub(super) fn copy(from: &Path, to: &Path, owner: Option<u32>) -> Result<()> {
    for entry in from.read_dir()? {
        let entry = entry?;
        let path = to.join(entry.file_name());
        if entry.file_type()?.is_dir() {
            fs::create_dir(&path)?;
            copy(&entry.path(), &path, owner)?;
        } else {
            fs::copy(entry.path(), &path)?;
        }
        chown(&path, owner, owner)?;
    }
    Ok(())
}
