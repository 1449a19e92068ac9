//! The key that opens the state: from the policy's `[state] key`, or a file beside the state.

use std::io::{ErrorKind, Write};
use std::path::Path;

use secrecy::{ExposeSecret, SecretString};
use tempfile::NamedTempFile;

use super::broken;
use super::vault::random;
use crate::config::{Config, secret};
use crate::error::{Error, Result};

const FILE: &str = "key";
const PREFIX: &str = "oblivio-key-1-";
/// The key is not stretched, so it must be too long to guess.
const SHORTEST: usize = 32;

pub(super) fn load(config: &Config, folder: &Path) -> Result<SecretString> {
    let file = folder.join(FILE);
    let key = match &config.policy.state_key {
        Some(setting) => secret(setting, "the state's key")?,
        None => std::fs::read_to_string(&file).map(SecretString::from).map_err(|error| {
            Error::input(format!(
                "cannot read the state's key {}: {error}; restore it from a backup",
                file.display()
            ))
        })?,
    };
    match key.expose_secret().trim() {
        key if key.len() >= SHORTEST => Ok(key.into()),
        _ => Err(Error::input(format!(
            "the state's key has fewer than {SHORTEST} characters; make one with `openssl rand -hex 32`"
        ))),
    }
}

pub(super) fn load_or_create(config: &Config, folder: &Path) -> Result<SecretString> {
    if config.policy.state_key.is_none() {
        // A temporary file can be read by its owner only.
        let mut draft = NamedTempFile::new_in(folder).map_err(broken)?;
        writeln!(draft, "{PREFIX}{}", hex::encode(random::<32>()?)).map_err(broken)?;
        publish(draft, &folder.join(FILE))?;
    }
    load(config, folder)
}

/// Gives a finished file its name, durably. If another process was first, its file stands.
pub(super) fn publish(draft: NamedTempFile, path: &Path) -> Result<()> {
    draft.as_file().sync_all().map_err(broken)?;
    match draft.persist_noclobber(path) {
        Err(failure) if failure.error.kind() != ErrorKind::AlreadyExists => {
            return Err(broken(failure.error));
        }
        _ => {}
    }
    #[cfg(unix)]
    if let Some(folder) = path.parent() {
        std::fs::File::open(folder).and_then(|folder| folder.sync_all()).map_err(broken)?;
    }
    Ok(())
}
