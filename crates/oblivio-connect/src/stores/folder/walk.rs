//! Finds what targets cover, in the order of the keys, a page at a time. It blocks.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use cap_std::fs::Metadata;
use jiff::Timestamp;

use super::PAGE;
use super::trail::{Trail, split};
use crate::stores::{Object, Target};
use crate::{Error, Result};

pub(super) struct Walk {
    trail: Trail,
    /// Given in a search for orphans.
    after: Option<String>,
    targets: VecDeque<Target>,
    frames: Vec<Frame>,
    /// Kept until the end, so that one bad key does not save the files of the others.
    error: Option<Error>,
}

/// A directory, and which of its names are still to be visited.
struct Frame {
    directory: Vec<u8>,
    names: Arc<[Vec<u8>]>,
    left: Range<usize>,
}

impl Walk {
    pub fn new(trail: Trail, after: Option<String>) -> Self {
        Self { trail, after, targets: VecDeque::new(), frames: Vec::new(), error: None }
    }

    /// Takes a page's worth of targets, and says whether there is work left.
    pub fn top_up(&mut self, targets: impl Iterator<Item = Target>) -> bool {
        self.targets.extend(targets.take(PAGE - self.targets.len()));
        !(self.targets.is_empty() && self.frames.is_empty())
    }

    pub fn page(&mut self) -> Vec<Object> {
        let mut page = Vec::new();
        while page.len() < PAGE {
            let found = if let Some(path) = self.next_path() {
                self.visit(&path)
            } else if let Some(target) = self.targets.pop_front() {
                let text = target.text.as_bytes();
                if target.is_prefix { self.descend(text) } else { self.exact(text) }
            } else {
                break;
            };
            match found {
                Ok(object) => page.extend(object),
                Err(error) => self.error = self.error.take().or(Some(error)),
            }
        }
        page
    }

    pub fn finish(self) -> Result<()> {
        self.error.map_or(Ok(()), Err)
    }

    fn next_path(&mut self) -> Option<Vec<u8>> {
        loop {
            let frame = self.frames.last_mut()?;
            if let Some(index) = frame.left.next() {
                return Some([&frame.directory[..], &frame.names[index]].concat());
            }
            self.frames.pop();
        }
    }

    fn visit(&mut self, path: &[u8]) -> Result<Option<Object>> {
        let is_directory = path.ends_with(b"/");
        if let Some(after) = self.after.as_deref().map(str::as_bytes)
            && path <= after
            && !(is_directory && after.starts_with(path))
        {
            return Ok(None);
        }
        if is_directory {
            return self.descend(path);
        }
        Ok(self.look(path)?.map(|found| object(path, Some(&found))))
    }

    fn descend(&mut self, prefix: &[u8]) -> Result<Option<Object>> {
        let (directory, start) = split(prefix);
        let Some(level) = self.trail.enter(directory)? else { return Ok(None) };
        let names = level.names()?;
        // An empty directory is an object, since its name can be an id.
        if names.is_empty() && start.is_empty() && !directory.is_empty() && self.after.is_none() {
            return Ok(Some(object(directory, None)));
        }
        let first = names.partition_point(|name| name.as_slice() < start);
        let left = first..first + names[first..].partition_point(|name| name.starts_with(start));
        self.frames.push(Frame { directory: directory.to_vec(), names, left });
        Ok(None)
    }

    fn exact(&mut self, key: &[u8]) -> Result<Option<Object>> {
        match self.look(key)? {
            // To find nothing would pass off all that is in it as erased.
            Some(found) if found.is_dir() => Err(Error::new(
                "a key names a directory; end the template with `/*` if all that is in it is meant",
            )),
            found => Ok(found.map(|found| object(key, Some(&found)))),
        }
    }

    fn look(&mut self, path: &[u8]) -> Result<Option<Metadata>> {
        let (directory, name) = split(path);
        self.trail.enter(directory)?.map_or(Ok(None), |level| level.look(name))
    }
}

/// A path that is not UTF-8 is kept whole in the handle.
fn object(path: &[u8], found: Option<&Metadata>) -> Object {
    let mut object = match str::from_utf8(path) {
        Ok(key) => Object::new(key),
        Err(_) => Object::new(String::from_utf8_lossy(path)).with_handle(hex::encode(path)),
    };
    let modified = found.and_then(|found| found.modified().ok());
    object.modified = modified.and_then(|time| Timestamp::try_from(time.into_std()).ok());
    object
}

pub(super) fn path(object: &Object) -> Vec<u8> {
    let whole = hex::decode(&object.handle).ok().filter(|path| !path.is_empty());
    whole.unwrap_or_else(|| object.key.clone().into_bytes())
}
