//! Finds the servers' programs, which distributions keep off the `PATH`.

use std::cmp::Reverse;
use std::env;
use std::path::PathBuf;

use anyhow::{Context, Result};

/// The first program of that name on the `PATH`, in Debian's places, or among those that
/// `scripts/test` unpacked.
pub fn find_program(name: &str) -> Option<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    env::split_paths(&path)
        .chain(debian_postgres_folders())
        .chain([PathBuf::from("/usr/sbin")])
        .chain(unpacked_folder())
        .map(|folder| folder.join(name))
        .find(|program| program.is_file())
}

/// The program's path, quoted for `sh`.
pub(super) fn shell_word(name: &str) -> Result<String> {
    let program = find_program(name).with_context(|| format!("`{name}` is not installed"))?;
    Ok(shlex::try_quote(&program.to_string_lossy())?.into_owned())
}

/// Newest version first.
fn debian_postgres_folders() -> Vec<PathBuf> {
    let entries = std::fs::read_dir("/usr/lib/postgresql").into_iter();
    let mut versions: Vec<_> = entries.flatten().flatten().collect();
    versions.sort_by_key(|entry| Reverse(entry.file_name().to_string_lossy().parse::<u32>().ok()));
    versions.iter().map(|v| v.path().join("bin")).collect()
}

/// Must agree with `tools_folder` in `scripts/lib/tools.sh`.
fn unpacked_folder() -> Option<PathBuf> {
    let cache = if rustix::process::geteuid().is_root() {
        PathBuf::from("/var/cache")
    } else if let Some(cache) = env::var_os("XDG_CACHE_HOME").filter(|cache| !cache.is_empty()) {
        PathBuf::from(cache)
    } else {
        env::home_dir()?.join(".cache")
    };
    Some(cache.join("oblivio-tools/bin"))
}
