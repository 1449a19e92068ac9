//! What lies in a data folder, byte for byte.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::Result;

/// Every file under `folder`. One that a running notebook removes meanwhile is left out.
pub fn files(folder: &Path) -> Result<BTreeMap<PathBuf, Vec<u8>>> {
    let (mut files, mut paths) = (BTreeMap::new(), vec![folder.to_owned()]);
    while let Some(path) = paths.pop() {
        let read = match path.is_dir() {
            true => path.read_dir().map(|list| paths.extend(list.flatten().map(|it| it.path()))),
            false => std::fs::read(&path).map(|bytes| drop(files.insert(path, bytes))),
        };
        read.or_else(|error| (error.kind() == ErrorKind::NotFound).then_some(()).ok_or(error))?;
    }
    Ok(files)
}

pub fn objects_of(data: &Path, slug: &str) -> Result<BTreeMap<PathBuf, Vec<u8>>> {
    files(&data.join("objects/shares").join(slug))
}

/// Says which files hold which of `words`.
pub fn search(folder: &Path, words: &[&str]) -> Result<Vec<String>> {
    let mut found = Vec::new();
    for (path, bytes) in files(folder)? {
        let text = String::from_utf8_lossy(&bytes);
        let held = words.iter().filter(|word| text.contains(**word));
        found.extend(held.map(|word| format!("{word} in {}", path.display())));
    }
    Ok(found)
}
