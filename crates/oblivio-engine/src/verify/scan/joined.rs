//! Searches the text that the server has joined from a range's cells, on other threads.

use std::sync::Arc;

use oblivio_core::matching::{Finder, Sighting};
use oblivio_core::value::Value;
use tokio::task::{JoinHandle, spawn_blocking};

/// Parts the cells.
pub(super) const BREAK: char = '\u{1f}';
/// Stands for a row that is too long to be joined. It is no harm if a cell has it too.
pub(super) const LONG_ROW: &str = "\u{1e}";
/// About how many bytes one thread searches.
const PIECE: usize = 1 << 20;

/// What a joined text has.
#[derive(Default)]
pub(super) struct Joined {
    /// Each cell that has something, and what it has.
    pub found: Vec<(String, Vec<Sighting>)>,
    pub cells: usize,
    pub long_rows: usize,
}

pub(super) struct Searching(Vec<JoinHandle<Option<Joined>>>);

impl Searching {
    /// `None` for bytes. SQLite lets any column hold those, and they have a meaning only cell by cell.
    pub fn start(finder: &Arc<Finder>, joined: Value) -> Option<Self> {
        let text = match joined {
            Value::Null => Arc::default(),
            Value::Text(text) => Arc::new(text),
            _ => return None,
        };
        let (mut pieces, mut start) = (Vec::new(), 0);
        while start < text.len() {
            let rest = text.as_bytes().get(start + PIECE..).unwrap_or_default();
            let end = memchr::memchr(BREAK as u8, rest).map_or(text.len(), |at| start + PIECE + at);
            let (finder, text, piece) = (Arc::clone(finder), Arc::clone(&text), start..end);
            pieces.push(spawn_blocking(move || search(&finder, &text[piece])));
            start = end + 1;
        }
        Some(Self(pieces))
    }

    /// `None` if only the rows themselves can tell.
    pub async fn finish(self) -> Option<Joined> {
        let mut all = Joined::default();
        for piece in self.0 {
            let Joined { found, cells, long_rows } = piece.await.ok()??;
            all.found.extend(found);
            (all.cells, all.long_rows) = (all.cells + cells, all.long_rows + long_rows);
        }
        Some(all)
    }
}

pub(super) fn search(finder: &Finder, text: &str) -> Option<Joined> {
    let (mut joined, mut found, mut start) = (Joined::default(), Vec::new(), 0);
    for end in memchr::memchr_iter(BREAK as u8, text.as_bytes()).chain([text.len()]) {
        let cell = &text[std::mem::replace(&mut start, end + 1)..end];
        joined.cells += 1;
        joined.long_rows += usize::from(cell == LONG_ROW);
        finder.search_text(cell, &mut found).ok()?;
        if !found.is_empty() {
            joined.found.push((cell.to_owned(), std::mem::take(&mut found)));
        }
    }
    Some(joined)
}
