//! The operator's key, which opens the state: from the policy's `[state] key`, or from a file.

use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use secrecy::{ExposeSecret, SecretString};
use tempfile::NamedTempFile;

use super::encryption::random;
use super::{StateSettings, broken};
use crate::config::{STATE_FOLDER, secret};
use crate::error::{Error, Result};

const PREFIX: &str = "oblivio-key-1-";
/// The key is not stretched, so it must be too long to guess.
const SHORTEST: usize = 32;

/// The present key, then earlier ones, which still open what was sealed with them. Never empty.
pub(super) type Keys = Vec<SecretString>;

/// `.oblivio/key` beside the policy. A state outside the policy's folder is on other storage, which
/// may well outlive a deploy that the folder does not, so its key is beside it if that file is
/// absent.
fn file(settings: &StateSettings) -> PathBuf {
    let usual = settings.policy_folder.join(STATE_FOLDER).join("key");
    let state = settings.address.path().and_then(|file| std::path::absolute(file).ok());
    let real = |folder: &Path| folder.canonicalize().ok();
    let is_outside = |state: &PathBuf| {
        let folders = state.parent().and_then(real).zip(real(&settings.policy_folder.join(".")));
        folders.is_some_and(|(states, policys)| !states.starts_with(policys))
    };
    match state.filter(is_outside).map(|state| state.with_added_extension("key")) {
        Some(beside) if beside.exists() || !usual.exists() => beside,
        _ => usual,
    }
}

/// Fails if a state that is made now could outlive its key.
pub(super) fn ensure_lasting(settings: &StateSettings) -> Result<()> {
    if settings.encryption_key.is_some() || settings.address.path().is_some() {
        return Ok(());
    }
    Err(Error::input(
        "a state in Postgres needs `[state] key`, since a key in a file here would be lost with \
         the next deploy; write `key = \"env:OBLIVIO_KEY\"` there, and set that variable to the \
         output of `openssl rand -hex 32`, or to the key of the ledger that is to be imported",
    ))
}

pub(super) fn load(settings: &StateSettings) -> Result<Keys> {
    let text = match &settings.encryption_key {
        Some(setting) => secret(setting, "the state's key")?,
        None => {
            std::fs::read_to_string(file(settings)).map(SecretString::from).map_err(|error| {
                let file = file(settings);
                Error::input(format!(
                    "cannot read the state's key {}: {error}; restore it from a backup",
                    file.display()
                ))
            })?
        }
    };
    let keys = text.expose_secret().split([',', '\n']).map(str::trim).filter(|key| !key.is_empty());
    match Vec::from_iter(keys) {
        keys if !keys.is_empty() && keys.iter().all(|key| key.len() >= SHORTEST) => {
            Ok(keys.into_iter().map(Into::into).collect())
        }
        _ => Err(Error::input(format!(
            "the state's key has fewer than {SHORTEST} characters; make one with `openssl rand \
             -hex 32`"
        ))),
    }
}

/// Makes `.oblivio/`, for its owner only, and keeps it out of git.
pub(super) fn create_folder(settings: &StateSettings) -> Result<()> {
    let (folder, mut builder) =
        (settings.policy_folder.join(STATE_FOLDER), std::fs::DirBuilder::new());
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(&folder).map_err(broken)?;
    std::fs::write(folder.join(".gitignore"), "*\n").map_err(broken)
}

/// A temporary file, which only its owner can read, with a new key above the `earlier` ones.
fn draft(settings: &StateSettings, earlier: &[SecretString]) -> Result<NamedTempFile> {
    let mut draft = NamedTempFile::new_in(file(settings).with_file_name("")).map_err(broken)?;
    writeln!(draft, "{PREFIX}{}", hex::encode(random::<32>()?)).map_err(broken)?;
    earlier
        .iter()
        .try_for_each(|key| writeln!(draft, "{}", key.expose_secret()))
        .map_err(broken)?;
    Ok(draft)
}

pub(super) fn load_or_create(settings: &StateSettings) -> Result<Keys> {
    ensure_lasting(settings)?;
    if settings.encryption_key.is_none() {
        if file(settings).ends_with(Path::new(STATE_FOLDER).join("key")) {
            create_folder(settings)?;
        }
        publish(draft(settings, &[])?, &file(settings)).map_err(broken)?;
    }
    load(settings)
}

/// Puts a new key first in the file, unless the policy names the key.
pub(super) fn renew(settings: &StateSettings) -> Result<Keys> {
    if settings.encryption_key.is_none() {
        let draft = draft(settings, &load(settings)?)?;
        draft.as_file().sync_all().map_err(broken)?;
        draft.persist(file(settings)).map_err(broken)?;
        sync_folder(&file(settings)).map_err(broken)?;
    }
    load(settings)
}

/// Gives a finished file its name, durably. If another process was first, its file stands.
pub(super) fn publish(draft: NamedTempFile, path: &Path) -> std::io::Result<()> {
    draft.as_file().sync_all()?;
    match draft.persist_noclobber(path) {
        Err(failure) if failure.error.kind() != ErrorKind::AlreadyExists => Err(failure.error),
        _ => sync_folder(path),
    }
}

fn sync_folder(file: &Path) -> std::io::Result<()> {
    match file.parent().filter(|_| cfg!(unix)) {
        Some(folder) => std::fs::File::open(folder)?.sync_all(),
        None => Ok(()),
    }
}
