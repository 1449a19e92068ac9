//! What every command starts from: the policy, the output, and whom the arguments name.

use std::path::PathBuf;
use std::time::Duration;

use oblivio::{Oblivio, Timestamp, Whom};

use crate::args::{One, Subjects};
use crate::id_file;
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

/// Accounts or cases, each with words that say which it is without naming the person.
#[derive(Default)]
pub struct Given {
    pub whom: Vec<Whom>,
    pub origins: Vec<String>,
}

impl Context {
    pub fn new(policy: PathBuf, output: Output) -> Self {
        Self { policy, output, meter: Meter::new(), skipped: Duration::ZERO }
    }

    pub fn open(&self) -> anyhow::Result<Oblivio> {
        let (meter, skipped) = (self.meter.clone(), self.skipped);
        let oblivio =
            Oblivio::open(&self.policy)?.on_progress(move |progress| meter.show(progress));
        Ok(oblivio.with_clock(move || Timestamp::now() + skipped))
    }

    /// Prints a result for each of `given`: under its origin if there are several.
    pub fn each<T: serde::Serialize>(
        &self,
        results: &[T],
        origin: impl Fn(&T) -> String,
        text: impl Fn(&T) -> String,
    ) {
        self.meter.clear();
        for (at, result) in results.iter().enumerate() {
            self.output.result(result, || match results.len() {
                1 => text(result),
                _ => format!(
                    "{}{}\n{}",
                    if at > 0 { "\n" } else { "" },
                    paint(STRONG, &origin(result)),
                    text(result)
                ),
            });
        }
    }
}

impl Given {
    pub async fn read(oblivio: &Oblivio, subjects: Subjects) -> anyhow::Result<Self> {
        let mut given = Self::default();
        let total = subjects.ids.len();
        for (id, number) in subjects.ids.into_iter().zip(1..) {
            given.add(Whom::Subject(id), format!("Argument {number} of {total}"));
        }
        if let Some(file) = &subjects.file {
            for (line, key) in id_file::read(file, &oblivio.key_format().await?)? {
                given.add(Whom::Subject(key), format!("Line {line}"));
            }
        }
        subjects.cases.into_iter().for_each(|case| given.add_case(case));
        Ok(given)
    }

    fn add(&mut self, whom: Whom, origin: String) {
        self.whom.push(whom);
        self.origins.push(origin);
    }

    pub fn add_case(&mut self, case: String) {
        let origin = format!("Case {case}");
        self.add(Whom::Case(case), origin);
    }

    /// Positions count from 1.
    pub fn origin(&self, position: usize) -> String {
        self.origins[position - 1].clone()
    }

    pub async fn keys(&self, oblivio: &Oblivio) -> anyhow::Result<Vec<String>> {
        let mut keys = Vec::new();
        for whom in &self.whom {
            keys.push(key_of(oblivio, whom).await?);
        }
        Ok(keys)
    }
}

async fn key_of(oblivio: &Oblivio, whom: &Whom) -> anyhow::Result<String> {
    match whom {
        Whom::Subject(key) => Ok(key.clone()),
        Whom::Case(case) => Ok(oblivio.subject_of(case).await?),
        _ => anyhow::bail!("this command takes an account's key or a case"),
    }
}

impl One {
    pub fn whom(self) -> Whom {
        self.case.map_or(Whom::Subject(self.id.unwrap_or_default()), Whom::Case)
    }

    pub async fn key(self, oblivio: &Oblivio) -> anyhow::Result<String> {
        key_of(oblivio, &self.whom()).await
    }
}
