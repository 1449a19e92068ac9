//! Finds the servers' programs, which distributions keep off the `PATH`.

use std::cmp::Reverse;
use std::env;
use std::path::PathBuf;
use std::process::Command;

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
    Ok(shlex::try_quote(&require(name)?.to_string_lossy())?.into_owned())
}

/// A command that runs the program.
pub(super) fn command(name: &str) -> Result<Command> {
    require(name).map(Command::new)
}

/// What stands for `/usr` to the program, if `scripts/test` unpacked it from a Debian package.
pub(crate) fn unpacked_prefix(name: &str) -> Option<PathBuf> {
    let launchers = unpacked_folder()?;
    let prefix = launchers.with_file_name("root").join("usr");
    let is_unpacked = find_program(name)?.starts_with(launchers);
    (is_unpacked && prefix.join("bin").join(name).is_file()).then_some(prefix)
}

fn require(name: &str) -> Result<PathBuf> {
    find_program(name).with_context(|| format!("`{name}` is not installed"))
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
