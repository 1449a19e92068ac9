//! An SQLite URL: which file it means, and whether that may be written.

use percent_encoding::percent_decode_str;

use super::parts::{UrlContext, UrlOption};
use super::{Address, Location};
use crate::error::{Error, Result};

/// These decide neither which file is opened nor whether it is written: pools, time-outs, and
/// settings of a connection, of which Oblivio has its own.
const HARMLESS: &str = "
    cache psow uri timeout busy_timeout socket_timeout pool pool_size pool_timeout connection_limit
    check_same_thread detect_types cached_statements isolation_level journal journal_mode sync synchronous
    fk foreign_keys defer_fk defer_foreign_keys recursive_triggers txlock transaction_mode mutex loc
    time_format cache_size mmap_size temp_store auto_vacuum vacuum secure_delete case_sensitive_like
    cslike date_class date_string_format encoding charset";

pub(super) fn in_memory() -> Error {
    Error::input("an SQLite database in memory would be gone with the process: write a file's path")
}

pub(super) fn read(rest: &str, context: &UrlContext) -> Result<Address> {
    let (place, query) = rest.split_once('?').unwrap_or((rest, ""));
    let read_only = is_read_only(&UrlOption::all(query))?;
    // SQLAlchemy and JDBC can have SQLite's own URI inside theirs.
    let inner = place.trim_start_matches('/').strip_prefix("file:");
    let is_uri = inner.is_some() || context.scheme == "file";
    let place = inner.unwrap_or(place);
    let local = place.strip_prefix("//localhost").filter(|path| is_uri && path.starts_with('/'));
    let path = local.or(place.strip_prefix("//")).unwrap_or(place);
    let decoded = percent_decode_str(path).decode_utf8_lossy();
    if decoded.ends_with(":memory:") {
        return Err(in_memory());
    }
    if path.is_empty() {
        return Err(Error::input("the SQLite URL names no file: write sqlite://PATH"));
    }
    // Tools disagree on whether the path is escaped, on whether `sqlite:///a.db` is `/a.db` or
    // `a.db`, and on where a relative path starts. The reading that names a file is taken, and two
    // files are never chosen between.
    let mut readings = vec![path, &decoded];
    if place.starts_with("///") {
        readings.extend([&path[1..], &decoded[1..]]);
    }
    let mut folders = vec![context.folder.to_owned()];
    if context.scheme == "file" {
        folders.extend(context.prisma_folders());
    }
    let files = folders.iter().flat_map(|folder| readings.iter().map(|path| folder.join(path)));
    let mut files: Vec<_> = files.filter_map(|file| file.canonicalize().ok()).collect();
    files.sort();
    files.dedup();
    match &files[..] {
        [one, other, ..] => Err(Error::input(format!(
            "the SQLite URL could mean {} or {}: give the path alone",
            one.display(),
            other.display()
        ))),
        _ => Ok(Address(Location::Sqlite {
            path: files.pop().unwrap_or_else(|| context.folder.join(path)),
            read_only,
        })),
    }
}

fn is_read_only(options: &[UrlOption]) -> Result<bool> {
    let mut read_only = false;
    for option in options {
        // Go's drivers take any pragma, as in `_pragma=busy_timeout(5000)`.
        let (name, value) = option.value.split_once(['(', '=']).unwrap_or((&option.value, ""));
        let pragma = UrlOption::new(name.trim(), value.trim_end_matches(')'));
        let option = if option.key == "pragma" { &pragma } else { option };
        match (option.key.as_str(), option.word().as_str()) {
            ("mode", "memory") | ("vfs", "memdb") => return Err(in_memory()),
            ("mode", "ro") => read_only = true,
            ("mode", "rw" | "rwc") | ("vfs", "unix" | "win32") => {}
            ("mode", _) => return Err(option.bad("ro, rw or rwc")),
            ("immutable" | "queryonly" | "readonly", _) => read_only |= option.is_on()?,
            ("nolock", _) if !option.is_on()? => {}
            ("vfs" | "nolock", _) => {
                return Err(option.unsupported(
                    "it locks the file in SQLite's usual way, and so must the application",
                ));
            }
            _ if option.is_among(HARMLESS) => {}
            _ => return Err(option.unknown()),
        }
    }
    Ok(read_only)
}
