//! An export's ZIP file, unpacked in memory.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

/// The files of an archive, by their paths.
pub struct Archive(pub BTreeMap<String, Vec<u8>>);

impl Archive {
    /// Reads the file at `path`.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::of(&std::fs::read(path)?)
    }

    /// Unpacks `bytes`. It fails if a path would lead out of the folder, or is there twice.
    pub fn of(bytes: &[u8]) -> Result<Self> {
        let (mut zip, mut files) = (zip::ZipArchive::new(Cursor::new(bytes))?, BTreeMap::new());
        for at in 0..zip.len() {
            let (mut entry, mut bytes) = (zip.by_index(at)?, Vec::new());
            let path = String::from_utf8(entry.name_raw().to_vec())?;
            let is_inside = path.split(['/', '\\']).all(|it| !["", ".", ".."].contains(&it));
            ensure!(is_inside && !path.contains(':'), "{path} leaves the folder");
            entry.read_to_end(&mut bytes)?;
            ensure!(files.insert(path, bytes).is_none(), "a path is there twice");
        }
        Ok(Self(files))
    }

    /// A file's text.
    pub fn text(&self, path: &str) -> Result<&str> {
        Ok(std::str::from_utf8(self.0.get(path).with_context(|| format!("no {path}"))?)?)
    }

    /// A table's rows. One with no file has none.
    pub fn rows(&self, table: &str) -> Result<Vec<Value>> {
        let file = self.0.get(&format!("tables/{table}.json"));
        Ok(file.map(|json| serde_json::from_slice(json)).transpose()?.unwrap_or_default())
    }

    /// The values of one column of a table.
    pub fn column(&self, table: &str, column: &str) -> Result<Value> {
        Ok(self.rows(table)?.iter_mut().map(|row| row[column].take()).collect())
    }

    /// The paths of the files that have `text`, in any letter case or encoding.
    pub fn files_holding(&self, text: &str) -> Vec<&str> {
        let text = [text.to_lowercase()];
        let files = self.0.iter().filter(|(_, bytes)| crate::search::holds(bytes, &text, 2));
        files.map(|(path, _)| path.as_str()).collect()
    }
}
