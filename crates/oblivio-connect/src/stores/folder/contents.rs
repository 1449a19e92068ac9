//! Writes and reads files. It blocks.

use std::io::{self, ErrorKind, Read, Write};

use cap_std::fs::{Dir, File, OpenOptions};

use super::open_path::{OpenPath, explain, if_there, name, split};
use crate::{Error, Result};

const CHUNK_BYTES: u64 = 1 << 20;

/// `None` for anything but a plain file. A link is not followed.
pub(super) fn open(open_path: &mut OpenPath, path: &[u8]) -> Result<Option<File>> {
    let (directory, file) = split(path);
    let Some(level) = open_path.enter(directory)? else {
        return Ok(None);
    };
    match level.metadata(file)? {
        Some(found) if found.is_file() => if_there(level.dir.open(name(file)?)),
        _ => Ok(None),
    }
}

/// `None` at the file's end.
pub(super) fn next_chunk(file: &mut File) -> Result<Option<Vec<u8>>> {
    let mut chunk = Vec::new();
    file.take(CHUNK_BYTES).read_to_end(&mut chunk).map_err(|error| explain(&error))?;
    Ok(Some(chunk).filter(|chunk| !chunk.is_empty()))
}

pub(super) fn read(open_path: &mut OpenPath, path: &[u8]) -> Result<Option<Vec<u8>>> {
    let (Some(mut file), mut bytes) = (open(open_path, path)?, Vec::new()) else { return Ok(None) };
    file.read_to_end(&mut bytes).map_err(|error| explain(&error))?;
    Ok(Some(bytes))
}

pub(super) fn write(open_path: &mut OpenPath, path: &[u8], bytes: &[u8]) -> Result<()> {
    let (directory, file) = split(path);
    let dir = make(open_path, directory)?;
    let (file, mut temporary) = (name(file)?, name(file)?.to_owned());
    temporary.push(format!(".{}.tmp", uuid::Uuid::new_v4().simple()));
    let write = || {
        let mut opened =
            dir.open_with(&temporary, OpenOptions::new().write(true).create_new(true))?;
        opened.write_all(bytes)?;
        opened.sync_data()?;
        dir.rename(&temporary, dir, file)?;
        sync(dir)
    };
    write().map_err(|error| {
        // It may never have been made.
        let _ = dir.remove_file(&temporary);
        explain(&error)
    })
}

/// Enters `directory`, after making it and those above it.
fn make<'t>(open_path: &'t mut OpenPath, directory: &[u8]) -> Result<&'t Dir> {
    if open_path.enter(directory)?.is_none() {
        let (parent, last) = split(&directory[..directory.len() - 1]);
        let parent = make(open_path, parent)?;
        match parent.create_dir(name(last)?) {
            Err(error) if error.kind() != ErrorKind::AlreadyExists => Err(error),
            _ => sync(parent),
        }
        .map_err(|error| explain(&error))?;
    }
    let level = open_path.enter(directory)?;
    level.map(|level| &level.dir).ok_or_else(|| Error::new("a key's directory cannot be made"))
}

/// Makes the names in a directory outlast a crash. Only Unix can open one as a file.
fn sync(dir: &Dir) -> io::Result<()> {
    if cfg!(unix) { dir.open(".")?.sync_all() } else { Ok(()) }
}
