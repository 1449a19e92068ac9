//! Shows long work on standard error: as one line that changes on a terminal, else as plain lines.

use std::io::{IsTerminal, Write};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{HumanCount, ProgressBar};
use oblivio::Progress;
use serde_json::json;

/// Work that ends sooner shows nothing.
const QUIET_START: Duration = Duration::from_millis(700);
const BETWEEN_LINES: Duration = Duration::from_secs(3);

#[derive(Clone)]
pub struct Meter {
    spinner: Option<ProgressBar>,
    /// When something may next be shown.
    due: Arc<Mutex<Instant>>,
    /// Whether its lines are JSON, like those of the worker's log.
    is_json: bool,
}

impl Meter {
    pub fn new(is_json: bool) -> Self {
        let spinner = std::io::stderr().is_terminal().then(ProgressBar::new_spinner);
        Self { spinner, due: Arc::new(Mutex::new(Instant::now() + QUIET_START)), is_json }
    }

    pub fn show(&self, progress: Progress) {
        let mut due = self.due.lock().unwrap_or_else(PoisonError::into_inner);
        if Instant::now() < *due {
            return;
        }
        let (done, table) = (HumanCount(progress.done), progress.table);
        let line = match (progress.stage, progress.total.map(HumanCount)) {
            _ if let Some(awaited) = progress.awaited => {
                format!("waiting for {awaited}, {done} s so far")
            }
            ("removing", _) => format!("removing: {done} objects  {table}"),
            ("exporting", _) if table.starts_with("stores.") => {
                format!("exporting: {done} files  {table}")
            }
            ("scanning", Some(total)) => format!("scanning: {done} of {total} tables  {table}"),
            (stage, Some(total)) => format!("{stage}: {done} of {total} rows  {table}"),
            (stage, None) => format!("{stage}: {done} rows  {table}"),
        };
        match &self.spinner {
            Some(spinner) => spinner.set_message(line),
            None => {
                let line = match self.is_json {
                    true => {
                        let (at, detail) = (oblivio::Timestamp::now(), line.trim_end());
                        json!({ "at": at, "case": null, "what": "progress", "detail": detail })
                            .to_string()
                    }
                    false => line,
                };
                let _ = writeln!(std::io::stderr(), "{}", line.trim_end());
                *due = Instant::now() + BETWEEN_LINES;
            }
        }
    }

    /// Clears the line. The next piece of work again shows nothing at first.
    pub fn clear(&self) {
        *self.due.lock().unwrap_or_else(PoisonError::into_inner) = Instant::now() + QUIET_START;
        if let Some(spinner) = &self.spinner {
            spinner.finish_and_clear();
        }
    }
}
