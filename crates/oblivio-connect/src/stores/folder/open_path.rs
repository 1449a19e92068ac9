//! Goes from the root to a directory one name at a time, and never through a symbolic link.
//!
//! Paths are bytes, since a file's name need not be UTF-8. That of a directory ends with `/`, and
//! the root's is empty.

use std::ffi::OsStr;
use std::io::{self, ErrorKind};
use std::path::Path;
use std::sync::Arc;

use cap_std::fs::{Dir, Metadata};

use crate::{Error, Result};

/// The open directories from the root down to the one last entered. Sorted keys reuse most of them.
pub(super) struct OpenPath {
    levels: Vec<Level>,
}

pub(super) struct Level {
    pub dir: Dir,
    name: Vec<u8>,
    names: Option<Arc<[Vec<u8>]>>,
}

impl OpenPath {
    pub fn open(root: &Path) -> Result<Self> {
        let dir = Dir::open_ambient_dir(root, cap_std::ambient_authority());
        let dir = dir.and_then(|dir| dir.entries().map(|_| dir)).map_err(|error| {
            Error::outage(format!("its folder cannot be opened ({}); check `path`", error.kind()))
        })?;
        Ok(Self { levels: vec![Level { dir, name: Vec::new(), names: None }] })
    }

    /// `None` if there is no such directory.
    pub fn enter(&mut self, directory: &[u8]) -> Result<Option<&mut Level>> {
        let mut depth = 1;
        for part in directory.split_inclusive(|byte| *byte == b'/') {
            if self.levels.get(depth).is_none_or(|level| level.name != part) {
                self.levels.truncate(depth);
                let child = self.levels[depth - 1].child(&part[..part.len() - 1])?;
                let Some(dir) = child else { return Ok(None) };
                self.levels.push(Level { dir, name: part.to_vec(), names: None });
            }
            depth += 1;
        }
        self.levels.truncate(depth);
        Ok(self.levels.last_mut())
    }

    /// Whether a link is why `directory` could not be entered just now.
    pub fn stopped_at_a_link(&self, directory: &[u8]) -> bool {
        let depth = self.levels.len() - 1;
        let part = directory.split(|byte| *byte == b'/').nth(depth).unwrap_or_default();
        matches!(self.levels[depth].metadata(part), Ok(Some(found)) if found.is_symlink())
    }
}

impl Level {
    /// What has this name: a link itself, not what it points at.
    pub fn metadata(&self, part: &[u8]) -> Result<Option<Metadata>> {
        let name = name(part)?;
        if part.contains(&0) { Ok(None) } else { if_there(self.dir.symlink_metadata(name)) }
    }

    /// What is in it, with `/` after each directory, which makes their order that of the keys.
    /// It is read once, however many prefixes end in it.
    pub fn names(&mut self) -> Result<Arc<[Vec<u8>]>> {
        if let Some(names) = &self.names {
            return Ok(Arc::clone(names));
        }
        let mut names = Vec::new();
        for entry in if_there(self.dir.entries())?.into_iter().flatten() {
            let entry = entry.map_err(|error| explain(&error))?;
            let mut name = entry.file_name().into_encoded_bytes();
            let is_directory = match entry.file_type() {
                Ok(kind) if kind.is_dir() || kind.is_file() => kind.is_dir(),
                // Some file systems list no types.
                _ => self.metadata(&name)?.is_some_and(|found| found.is_dir()),
            };
            name.extend(is_directory.then_some(b'/'));
            names.push(name);
        }
        names.sort_unstable();
        Ok(Arc::clone(self.names.insert(names.into())))
    }

    fn child(&self, part: &[u8]) -> Result<Option<Dir>> {
        let Some(seen) = self.metadata(part)? else { return Ok(None) };
        if seen.is_symlink() {
            return Err(Error::new(
                "a key leads through a symbolic link, which is never followed; put a \
                 directory in the link's place, or make the link's target a separate store",
            ));
        }
        if !seen.is_dir() {
            return Ok(None);
        }
        let Some(dir) = if_there(self.dir.open_dir(name(part)?))? else { return Ok(None) };
        // Opening follows a link that stays inside, and one could have come since the look.
        #[cfg(unix)]
        {
            use cap_std::fs::MetadataExt;
            let opened = dir.dir_metadata().map_err(|error| explain(&error))?;
            if (opened.dev(), opened.ino()) != (seen.dev(), seen.ino()) {
                return Err(Error::new("a directory was replaced meanwhile; run it again"));
            }
        }
        Ok(Some(dir))
    }
}

/// A path's directory, and what follows it.
pub(super) fn split(path: &[u8]) -> (&[u8], &[u8]) {
    path.split_at(path.iter().rposition(|byte| *byte == b'/').map_or(0, |slash| slash + 1))
}

/// One part of a path, unless the system would take it for something other than a name.
pub(super) fn name(part: &[u8]) -> Result<&OsStr> {
    #[cfg(unix)]
    let name = Some(<OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(part));
    #[cfg(not(unix))]
    let name = str::from_utf8(part).ok().filter(|text| !text.contains(['\\', ':'])).map(OsStr::new);
    name.filter(|_| !matches!(part, b"" | b"." | b"..")).ok_or_else(|| {
        Error::new(
            "a key has a part that is empty, `.` or `..`; check the template against its column",
        )
    })
}

pub(super) fn if_there<T>(result: io::Result<T>) -> Result<Option<T>> {
    match result {
        Ok(found) => Ok(Some(found)),
        // No file has a name that is too long.
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::InvalidFilename) => {
            Ok(None)
        }
        Err(error) => Err(explain(&error)),
    }
}

/// Only the kind is shown, which holds no path.
pub(super) fn explain(error: &io::Error) -> Error {
    Error::new(format!(
        "a file or directory cannot be used ({}); check that Oblivio's user may read and \
         write there",
        error.kind()
    ))
}
