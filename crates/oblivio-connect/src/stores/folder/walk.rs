//! Finds what targets cover, in the order of the keys, a page at a time. It blocks.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use cap_std::fs::Metadata;
use jiff::Timestamp;

use super::PAGE;
use super::handle::{self, OUT_OF_REACH};
use super::open_path::{OpenPath, split};
use crate::stores::{Object, Target};
use crate::{Error, Result};

pub(super) struct Walk {
    open_path: OpenPath,
    /// Given in a search for orphans.
    after: Option<String>,
    targets: VecDeque<Target>,
    frames: Vec<Frame>,
    /// Only directories that the present target covers may go. The others are the application's.
    prune_from: usize,
    /// Kept until the end, so that one bad key does not keep the other keys' files from being
    /// found.
    error: Option<Error>,
}

/// A directory, and which of its names are still to be visited.
struct Frame {
    directory: Vec<u8>,
    names: Arc<[Vec<u8>]>,
    left: Range<usize>,
}

impl Walk {
    pub fn new(open_path: OpenPath, after: Option<String>) -> Self {
        Self {
            open_path,
            after,
            targets: VecDeque::new(),
            frames: Vec::new(),
            prune_from: 0,
            error: None,
        }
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
                self.begin(&target)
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

    fn begin(&mut self, target: &Target) -> Result<Option<Object>> {
        let text = target.text.as_bytes();
        // A search for orphans begins at the directory that all the keys share.
        self.prune_from = text.len() + usize::from(self.after.is_some());
        let found = if target.is_prefix { self.descend(text) } else { self.exact(text) };
        if found.is_err() && self.after.is_none() && self.open_path.stopped_at_a_link(split(text).0)
        {
            return Ok(Some(Object::new(&target.text).with_handle(OUT_OF_REACH)));
        }
        found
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
        // Files such as `.htaccess` belong to no row, and are not orphans.
        let name = split(path.strip_suffix(b"/").unwrap_or(path)).1;
        if self.after.is_some() && name.starts_with(b".") {
            return Ok(None);
        }
        if is_directory {
            return self.descend(path);
        }
        let found = self.metadata(path)?;
        // Live files can lie behind a link.
        let is_no_orphan = |found: &Metadata| self.after.is_some() && found.is_symlink();
        Ok(found.filter(|found| !is_no_orphan(found)).map(|found| self.object(path, &found)))
    }

    fn descend(&mut self, prefix: &[u8]) -> Result<Option<Object>> {
        let (directory, start) = split(prefix);
        let Some(level) = self.open_path.enter(directory)? else { return Ok(None) };
        let names = level.names()?;
        // An empty directory is an object, since its name can be an id.
        if names.is_empty() && start.is_empty() && !directory.is_empty() && self.after.is_none() {
            return Ok(Some(handle::object(directory, self.prune_from)));
        }
        let first = names.partition_point(|name| name.as_slice() < start);
        let left = first..first + names[first..].partition_point(|name| name.starts_with(start));
        self.frames.push(Frame { directory: directory.to_vec(), names, left });
        Ok(None)
    }

    fn exact(&mut self, key: &[u8]) -> Result<Option<Object>> {
        Ok(self.metadata(key)?.map(|found| match found.is_dir() {
            true => self.object(key, &found).with_handle(OUT_OF_REACH),
            false => self.object(key, &found),
        }))
    }

    fn object(&self, path: &[u8], found: &Metadata) -> Object {
        let mut object = handle::object(path, self.prune_from);
        let modified = found.modified().ok();
        object.modified = modified.and_then(|time| Timestamp::try_from(time.into_std()).ok());
        object
    }

    fn metadata(&mut self, path: &[u8]) -> Result<Option<Metadata>> {
        let (directory, name) = split(path);
        self.open_path.enter(directory)?.map_or(Ok(None), |level| level.metadata(name))
    }
}
