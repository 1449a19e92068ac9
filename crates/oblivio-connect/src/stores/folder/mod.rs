//! Files under a folder on this machine. A key is a path with `/` between its parts.

mod contents;
mod handle;
mod open_path;
mod walk;

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use cap_std::fs::File;
use futures_util::future::BoxFuture;
use futures_util::{FutureExt, StreamExt, TryFutureExt, stream};

use self::open_path::{OpenPath, explain, name, split};
use self::walk::Walk;
use super::{Chunks, Files, Object, Pages, Removal, Store, Target};
use crate::{Error, Kind, Result};

pub(super) const KIND: Kind<dyn Store> = Kind {
    name: "folder",
    required: &["path"],
    optional: &[],
    open: |settings| Ok(Box::new(Folder { root: settings.path("path")? })),
};

const PAGE: usize = 1000;

/// The root is opened anew for each call, since a volume can be mounted while the worker runs.
struct Folder {
    root: PathBuf,
}

impl Store for Folder {
    fn check<'a>(&'a self, shapes: &'a [String]) -> BoxFuture<'a, Result<()>> {
        let (root, shapes) = (self.root.clone(), shapes.to_vec());
        let check = move || {
            let mut open_path = OpenPath::open(&root)?;
            for shape in &shapes {
                let fixed = shape.split("{}").next().unwrap_or_default();
                open_path.enter(split(fixed.as_bytes()).0)?;
            }
            Ok(())
        };
        blocking(check).boxed()
    }

    fn find<'a>(&'a self, targets: &'a [Target]) -> Pages<'a> {
        self.pages(targets.iter().cloned(), None)
    }

    fn remove<'a>(
        &'a self,
        objects: &'a [Object],
        _operation: &'a str,
    ) -> BoxFuture<'a, Result<Vec<Removal>>> {
        let (root, objects) = (self.root.clone(), objects.to_vec());
        blocking(move || remove_all(&root, &objects)).boxed()
    }

    fn list<'a>(&'a self, prefix: &'a str, after: &'a str) -> Option<Pages<'a>> {
        Some(self.pages(std::iter::once(Target::prefix(prefix)), Some(after)))
    }

    fn has_paths(&self) -> bool {
        true
    }

    fn has_files(&self) -> bool {
        true
    }

    fn download<'a>(&'a self, object: &'a Object) -> BoxFuture<'a, Result<Option<Chunks<'a>>>> {
        let (root, (path, _)) = (self.root.clone(), handle::read(object));
        let next = |mut file: File| {
            blocking(move || Ok(contents::next_chunk(&mut file)?.map(|chunk| (chunk, file))))
        };
        let file = blocking(move || match path.ends_with(b"/") {
            true => Ok(None),
            false => contents::open(&mut OpenPath::open(&root)?, &path),
        });
        file.map_ok(move |file| file.map(|file| stream::try_unfold(file, next).boxed())).boxed()
    }
}

/// The files under `path`, which must be there.
pub fn folder(path: impl Into<PathBuf>) -> impl Files {
    Folder { root: path.into() }
}

impl Files for Folder {
    fn write<'a>(&'a self, key: &'a str, bytes: Vec<u8>) -> BoxFuture<'a, Result<()>> {
        let (root, key) = (self.root.clone(), key.to_owned());
        blocking(move || contents::write(&mut OpenPath::open(&root)?, key.as_bytes(), &bytes))
            .boxed()
    }

    fn read<'a>(&'a self, key: &'a str) -> BoxFuture<'a, Result<Option<Vec<u8>>>> {
        let (root, key) = (self.root.clone(), key.to_owned());
        blocking(move || contents::read(&mut OpenPath::open(&root)?, key.as_bytes())).boxed()
    }
}

impl Folder {
    fn pages<'a>(
        &'a self,
        targets: impl Iterator<Item = Target> + Send + 'a,
        after: Option<&'a str>,
    ) -> Pages<'a> {
        let next = move |(walk, mut targets): (Option<Walk>, _)| async move {
            let mut walk = match walk {
                Some(walk) => walk,
                None => {
                    let (root, after) = (self.root.clone(), after.map(str::to_owned));
                    blocking(move || Ok(Walk::new(OpenPath::open(&root)?, after))).await?
                }
            };
            while walk.top_up(&mut targets) {
                let page;
                (page, walk) = blocking(move || Ok((walk.page(), walk))).await?;
                if !page.is_empty() {
                    return Ok(Some((page, (Some(walk), targets))));
                }
            }
            walk.finish().map(|()| None)
        };
        stream::try_unfold((None, targets), next).boxed()
    }
}

async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    let done = tokio::task::spawn_blocking(work).await;
    done.map_err(|_| Error::new("the work on its files was interrupted; run it again"))?
}

fn remove_all(root: &Path, objects: &[Object]) -> Result<Vec<Removal>> {
    let mut open_path = OpenPath::open(root)?;
    let mut removals = Vec::with_capacity(objects.len());
    let paths: Vec<_> = objects.iter().map(handle::read).collect();
    for siblings in paths.chunk_by(|a, b| split(&a.0).0 == split(&b.0).0) {
        for (path, _) in siblings {
            removals.push(match &*objects[removals.len()].handle {
                handle::OUT_OF_REACH => Removal::Locked,
                _ => remove(&mut open_path, path).map_or_else(Removal::Failed, |()| Removal::Done),
            });
        }
        // A directory that must stay fails no file. One that a prefix covers is found again.
        let (mut directory, prune_from) = (split(&siblings[0].0).0, siblings[0].1.max(1));
        while directory.len() >= prune_from
            && matches!(remove_if_empty(&mut open_path, directory), Ok(true))
        {
            directory = split(&directory[..directory.len() - 1]).0;
        }
    }
    Ok(removals)
}

fn remove(open_path: &mut OpenPath, path: &[u8]) -> Result<()> {
    let (directory, file) = split(path);
    if file.is_empty() {
        return remove_if_empty(open_path, directory).map(drop);
    }
    let file = name(file)?;
    match open_path.enter(directory)?.map(|level| level.dir.remove_file(file)) {
        Some(Err(error)) if error.kind() != ErrorKind::NotFound => Err(explain(&error)),
        _ => Ok(()),
    }
}

/// Whether it is gone now. The root has no name, so it is refused.
fn remove_if_empty(open_path: &mut OpenPath, directory: &[u8]) -> Result<bool> {
    let (parent, last) = split(directory.strip_suffix(b"/").unwrap_or_default());
    let last = name(last)?;
    match open_path.enter(parent)?.map(|level| level.dir.remove_dir(last)) {
        Some(Err(error)) => match error.kind() {
            ErrorKind::NotFound => Ok(true),
            ErrorKind::DirectoryNotEmpty | ErrorKind::AlreadyExists => Ok(false),
            _ => Err(explain(&error)),
        },
        _ => Ok(true),
    }
}
