//! What every command starts from: the policy and the output.

use std::path::PathBuf;
use std::time::Duration;

use oblivio::{Oblivio, Timestamp};

use crate::output::Output;
use crate::progress::Meter;
use crate::render::{STRONG, paint};

pub struct Context {
    pub policy: PathBuf,
    pub output: Output,
    pub meter: Meter,
    /// How far the demo has put the clock forward.
    pub skipped: Duration,
}

/// Stands above one of several results.
pub struct Heading {
    pub title: String,
    /// The others have an empty line above them.
    pub is_first: bool,
}

impl Context {
    pub fn new(policy: PathBuf, output: Output) -> Self {
        Self { policy, output, meter: Meter::new(output.json), skipped: Duration::ZERO }
    }

    pub fn open(&self) -> anyhow::Result<Oblivio> {
        let (meter, skipped) = (self.meter.clone(), self.skipped);
        let oblivio =
            Oblivio::open(&self.policy)?.on_progress(move |progress| meter.show(progress));
        Ok(oblivio.with_clock(move || Timestamp::now() + skipped))
    }

    /// Prints each of the results: under its title if there are several.
    pub fn print_each<T: serde::Serialize>(
        &self,
        results: &[T],
        title: impl Fn(&T) -> String,
        text: impl Fn(&T) -> String,
    ) {
        for (at, result) in results.iter().enumerate() {
            let heading = || Heading { title: title(result), is_first: at == 0 };
            self.print_under((results.len() > 1).then(heading), result, || text(result));
        }
    }

    /// Prints a command's only result.
    pub fn print(&self, result: &impl serde::Serialize, text: impl Fn() -> String) {
        self.print_under(None, result, text);
    }

    /// Prints one result, under a heading if it has one.
    pub fn print_under(
        &self,
        heading: Option<Heading>,
        result: &impl serde::Serialize,
        text: impl Fn() -> String,
    ) {
        self.meter.clear();
        self.output.result(result, || match &heading {
            None => text(),
            Some(Heading { title, is_first }) => {
                format!("{}{}\n{}", if *is_first { "" } else { "\n" }, paint(STRONG, title), text())
            }
        });
    }
}
