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

    /// Prints each of the results: under its origin if there are several.
    pub fn each<T: serde::Serialize>(
        &self,
        results: &[T],
        origin: impl Fn(&T) -> String,
        text: impl Fn(&T) -> String,
    ) {
        for (at, result) in results.iter().enumerate() {
            let origin = (results.len() > 1).then(|| origin(result));
            self.under(origin, at == 0, result, || text(result));
        }
    }

    /// Prints one result, under a heading if it has one.
    pub fn under(
        &self,
        heading: Option<String>,
        is_first: bool,
        result: &impl serde::Serialize,
        text: impl Fn() -> String,
    ) {
        self.meter.clear();
        self.output.result(result, || match &heading {
            None => text(),
            Some(heading) => {
                format!(
                    "{}{}\n{}",
                    if is_first { "" } else { "\n" },
                    paint(STRONG, heading),
                    text()
                )
            }
        });
    }
}
