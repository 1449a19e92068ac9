//! Writes and reads whole files. It blocks.

use std::io::{self, ErrorKind, Write};

use cap_std::fs::{Dir, OpenOptions};

use super::trail::{Trail, explain, if_there, name, split};
use crate::{Error, Result};

pub(super) fn read(trail: &mut Trail, path: &[u8]) -> Result<Option<Vec<u8>>> {
    let (directory, file) = split(path);
    let Some(level) = trail.enter(directory)? else { return Ok(None) };
    match level.look(file)? {
        Some(found) if found.is_file() => if_there(level.dir.read(name(file)?)),
        _ => Ok(None),
    }
}

pub(super) fn write(trail: &mut Trail, path: &[u8], bytes: &[u8]) -> Result<()> {
    let (directory, file) = split(path);
    let dir = make(trail, directory)?;
    let (file, mut draft) = (name(file)?, name(file)?.to_owned());
    draft.push(format!(".{}.tmp", uuid::Uuid::new_v4().simple()));
    let write = || {
        let mut opened = dir.open_with(&draft, OpenOptions::new().write(true).create_new(true))?;
        opened.write_all(bytes)?;
        opened.sync_data()?;
        dir.rename(&draft, dir, file)?;
        sync(dir)
    };
    write().map_err(|error| {
        // It may never have been made.
        let _ = dir.remove_file(&draft);
        explain(&error)
    })
}

/// Enters `directory`, after making it and those above it.
fn make<'t>(trail: &'t mut Trail, directory: &[u8]) -> Result<&'t Dir> {
    if trail.enter(directory)?.is_none() {
        let (parent, last) = split(&directory[..directory.len() - 1]);
        let parent = make(trail, parent)?;
        match parent.create_dir(name(last)?) {
            Err(error) if error.kind() != ErrorKind::AlreadyExists => Err(error),
            _ => sync(parent),
        }
        .map_err(|error| explain(&error))?;
    }
    let level = trail.enter(directory)?;
    level.map(|level| &level.dir).ok_or_else(|| Error::new("a key's directory cannot be made"))
}

/// Makes the names in a directory outlast a crash. Only Unix can open one as a file.
fn sync(dir: &Dir) -> io::Result<()> {
    if cfg!(unix) { dir.open(".")?.sync_all() } else { Ok(()) }
}
