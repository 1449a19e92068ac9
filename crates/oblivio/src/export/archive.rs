//! Writes a ZIP file on a thread of its own, so that reading and compressing overlap.

use std::io::{self, Write};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use jiff::Timestamp;
use jiff::tz::TimeZone;
use sha2::{Digest, Sha256};
use tokio::sync::oneshot;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, ZipWriter};

use super::manifest::ArchivedFile;
use crate::error::{Error, Result};

/// Bytes go to the thread in blocks of about this size, of which this many may wait.
const BLOCK_BYTES: usize = 256 << 10;
const BLOCKS_WAITING: usize = 4;
/// On a person's data, higher levels take twice the time and save a few percent.
const DEFLATE_LEVEL: i64 = 3;

enum Message {
    Start(String),
    Bytes(Vec<u8>),
    /// Ends the present entry, and asks for all so far.
    List(oneshot::Sender<Vec<ArchivedFile>>),
    Finish,
}

/// If it is dropped unfinished, so is its file.
pub(super) struct Archive<W> {
    messages: SyncSender<Message>,
    block: Vec<u8>,
    outcome: oneshot::Receiver<io::Result<(W, u64)>>,
}

struct Counted<W> {
    file: W,
    bytes: u64,
}

impl<W: Write> Write for Counted<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes).inspect(|written| self.bytes += *written as u64)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

pub(super) fn unwritable(error: impl std::fmt::Display) -> Error {
    Error::general(format!("cannot write the archive: {error}"))
}

impl<W: Write + Send + 'static> Archive<W> {
    pub fn new(file: W, now: Timestamp) -> Self {
        let ((messages, received), (report, outcome)) =
            (sync_channel(BLOCKS_WAITING), oneshot::channel());
        std::thread::spawn(move || {
            // The outcome is there before the channel is seen to be closed.
            drop(report.send(compress(file, now, &received)));
        });
        Self { messages, block: Vec::new(), outcome }
    }

    /// Begins an entry. Its path must be a safe one.
    pub fn start(&mut self, path: &str) -> Result<()> {
        self.send(Message::Start(path.to_owned()))
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.block.extend_from_slice(bytes);
        if self.block.len() < BLOCK_BYTES { Ok(()) } else { self.send_block() }
    }

    /// The entries so far, with their digests.
    pub async fn entries(&mut self) -> Result<Vec<ArchivedFile>> {
        let (answer, entries) = oneshot::channel();
        self.send(Message::List(answer))?;
        entries.await.map_err(|_| self.failure())
    }

    /// Returns the file and its length.
    pub async fn finish(mut self) -> Result<(W, u64)> {
        self.send(Message::Finish)?;
        self.outcome.await.map_err(unwritable)?.map_err(unwritable)
    }

    fn send_block(&mut self) -> Result<()> {
        let block =
            std::mem::replace(&mut self.block, Vec::with_capacity(BLOCK_BYTES + BLOCK_BYTES / 8));
        self.messages.send(Message::Bytes(block)).map_err(|_| self.failure())
    }

    fn send(&mut self, message: Message) -> Result<()> {
        if !self.block.is_empty() {
            self.send_block()?;
        }
        self.messages.send(message).map_err(|_| self.failure())
    }

    fn failure(&mut self) -> Error {
        match self.outcome.try_recv() {
            Ok(Err(error)) => unwritable(error),
            _ => unwritable("its thread has ended"),
        }
    }
}

fn compress<W: Write>(
    file: W,
    now: Timestamp,
    messages: &Receiver<Message>,
) -> io::Result<(W, u64)> {
    let at = TimeZone::UTC.to_datetime(now);
    let [month, day, hour, minute] =
        [at.month(), at.day(), at.hour(), at.minute()].map(|it| it as u8);
    let modified = DateTime::from_date_and_time(at.year() as u16, month, day, hour, minute, 0);
    let options = SimpleFileOptions::default()
        .compression_method(CompressionMethod::Deflated)
        .compression_level(Some(DEFLATE_LEVEL))
        .last_modified_time(modified.unwrap_or_default())
        .unix_permissions(0o600);

    let file = io::BufWriter::with_capacity(BLOCK_BYTES, Counted { file, bytes: 0 });
    let (mut zip, mut entries) = (ZipWriter::new_stream(file).set_auto_large_file(), Vec::new());
    let mut open = None::<(String, u64, Sha256)>;
    loop {
        let message = messages.recv().map_err(io::Error::other)?;
        if let (Message::Bytes(bytes), Some((_, length, digest))) = (&message, &mut open) {
            zip.write_all(bytes)?;
            digest.update(bytes);
            *length += bytes.len() as u64;
            continue;
        }
        let ended = open.take();
        entries.extend(ended.map(|(path, bytes, digest)| ArchivedFile {
            path,
            bytes,
            sha256: hex::encode(digest.finalize()),
        }));
        match message {
            Message::Start(path) => {
                zip.start_file(&path, options)?;
                open = Some((path, 0, Sha256::new()));
            }
            Message::List(answer) => drop(answer.send(std::mem::take(&mut entries))),
            Message::Bytes(_) => return Err(io::Error::other("no entry is open")),
            Message::Finish => {
                let Counted { file, bytes } =
                    zip.finish()?.into_inner().into_inner().map_err(|it| it.into_error())?;
                return Ok((file, bytes));
            }
        }
    }
}
