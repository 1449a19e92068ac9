//! An archive that is to be downloaded. It is encrypted piece by piece as it is written, so it never
//! lies on a disk as plain text.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::sync::Arc;

use super::archive::unwritable;
use crate::error::Result;
use crate::state::{DataKey, Lease, State, piece_context};

const PIECE_BYTES: usize = 1 << 20;
/// The state is a database, and no file server.
const MOST_PIECES: usize = 4 << 10;

/// Collects the pieces in a temporary file, since the database's snapshot is not to wait for the state.
pub(crate) struct SealedPieces {
    export: String,
    key: Arc<DataKey>,
    file: File,
    plain: Vec<u8>,
    /// The length of each piece in the file.
    lengths: Vec<usize>,
}

impl SealedPieces {
    pub fn new(state: &State, export: &str) -> Result<Self> {
        let file = tempfile::tempfile().map_err(unwritable)?;
        Ok(Self {
            export: export.to_owned(),
            key: state.data_key.clone(),
            file,
            plain: Vec::new(),
            lengths: Vec::new(),
        })
    }

    fn seal(&mut self) -> io::Result<()> {
        if self.lengths.len() == MOST_PIECES {
            return Err(io::Error::other(
                "a download is at most 4 GiB; use `oblivio export` for this person",
            ));
        }
        let context = piece_context(&self.export, self.lengths.len() as u64);
        let sealed = self.key.seal_bytes(&context, &self.plain).map_err(io::Error::other)?;
        let sealed = sealed.as_bytes().unwrap_or_default();
        self.plain.clear();
        self.lengths.push(sealed.len());
        self.file.write_all(sealed)
    }

    /// Moves the pieces into the state.
    pub async fn store(mut self, state: &State, lease: &Lease) -> Result<()> {
        if !self.plain.is_empty() {
            self.seal().map_err(unwritable)?;
        }
        self.file.rewind().map_err(unwritable)?;
        for (length, number) in self.lengths.into_iter().zip(0..) {
            let mut sealed = vec![0; length];
            self.file.read_exact(&mut sealed).map_err(unwritable)?;
            state.add_piece(lease, &self.export, number, sealed).await?;
        }
        Ok(())
    }
}

impl Write for SealedPieces {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.plain.len() == PIECE_BYTES {
            self.seal()?;
        }
        let taken = bytes.len().min(PIECE_BYTES - self.plain.len());
        self.plain.extend_from_slice(&bytes[..taken]);
        Ok(taken)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
