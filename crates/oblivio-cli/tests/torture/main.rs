//! Erasures under seeded faults, beside an application that writes. `scripts/torture` runs it long.
//!
//! The seed decides the commands, the faults and their delays. Where each fault lands depends on
//! the machine too, so a failure prints all that was done.
#![cfg(target_os = "linux")]

mod application;
mod faults;
mod promises;
mod world;

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use faults::Fault;
use oblivio_testkit::{Backend, Output};
use promises::Promised;
use world::{FIRST_LEAVER, World};

/// Where the application's rows are, and where the state is.
const LAYOUTS: [(Backend, Backend); 3] = [
    (Backend::Postgres, Backend::Sqlite),
    (Backend::Postgres, Backend::Postgres),
    (Backend::PgBouncer, Backend::PgBouncer),
];

fn setting(name: &str, default: u64) -> Result<u64> {
    std::env::var(name)
        .map_or(Ok(default), |text| text.parse().context(format!("{name} is no number")))
}

/// One test, since a crash of the server would be a fault in any other that ran beside it.
#[test]
fn no_fault_breaks_a_promise() -> Result<()> {
    let (seed, faults) = (setting("OBLIVIO_SEED", 1)?, setting("OBLIVIO_FAULTS", 30)?);
    for (layout, at) in LAYOUTS.into_iter().zip(0..).filter(|((db, _), _)| db.is_available()) {
        let (mut rng, faults) = (Rng::with_seed(3 * seed + at), faults.div_ceil(3));
        let mut run = Run::new(World::new(layout, faults, &mut rng)?, rng)?;
        let ended = run.endure(faults);
        ended.with_context(|| {
            format!("seed {seed}, {layout:?}, after:\n{}", run.diary.join("\n"))
        })?;
        println!("{layout:?}: {faults} faults, of which {} stopped a command", run.felt);
        ensure!(faults < 50 || run.felt > 0, "the faults all missed");
    }
    Ok(())
}

struct Run {
    world: World,
    rng: Rng,
    promised: Vec<(u64, Promised)>,
    /// How long a command has lately taken, which is the span in which a fault can hit the next.
    span: Duration,
    /// All that any process printed.
    printed: String,
    diary: Vec<String>,
    felt: usize,
}

impl Run {
    fn new(world: World, rng: Rng) -> Result<Self> {
        let start = Instant::now();
        world.project.run_line(&format!("erase {FIRST_LEAVER} --yes"))?.ensure_code(0)?;
        let (promised, span) = (vec![(FIRST_LEAVER, Promised::Erasure)], start.elapsed());
        Ok(Self { world, rng, promised, span, printed: String::new(), diary: Vec::new(), felt: 0 })
    }

    fn endure(&mut self, faults: u64) -> Result<()> {
        let application = application::start(&self.world, faults, self.rng.u64(..))?;
        let mut worker = self.world.project.spawn(["work"])?;
        for (id, turn) in (FIRST_LEAVER + 1..).zip(0..faults as usize) {
            self.trouble(id, Fault::ALL[turn % Fault::ALL.len()], worker.id())?;
            if worker.has_ended()? {
                let ended = std::mem::replace(&mut worker, self.world.project.spawn(["work"])?);
                self.hear("work", &ended.wait()?)?;
            }
        }
        self.hear("work", &worker.kill()?)?;
        let written = application.stop()?;
        // The second day is past the window of those who cancelled.
        [0, 15].into_iter().try_for_each(|day| {
            self.world.settle(day)?;
            promises::ensure_kept(&self.world, &self.promised, &written, &self.printed)
        })
    }

    /// Has one account leave, or think better of it, with a fault on the way.
    fn trouble(&mut self, id: u64, fault: Fault, worker: u32) -> Result<()> {
        let (line, mut promised) = match self.rng.u8(..5) {
            0 | 1 => (format!("erase {id} --yes"), Promised::Erasure),
            2 => (format!("request {id} --window 0s"), Promised::Erasure),
            3 => {
                let line = format!("request {id} --window 0s");
                let output = self.world.project.run_line(&line)?;
                let is_accepted = self.hear(&line, &output)?;
                self.promised.extend(is_accepted.then_some((id, Promised::Erasure)));
                ("work --once".to_owned(), Promised::Nothing)
            }
            _ => {
                let line = format!("request {id}");
                let output = self.world.project.run_line(&line)?;
                self.hear(&line, &output)?;
                (format!("cancel {id}"), Promised::Return)
            }
        };
        let command = self.world.project.spawn(line.split(' '))?;
        let is_brief = line.starts_with("request") || line.starts_with("cancel");
        std::thread::sleep(self.span.mul_f64(self.rng.f64() * if is_brief { 0.3 } else { 1.0 }));
        self.diary.push(format!("{fault:?}"));
        let lasting = self.span.mul_f64(self.rng.f64());
        fault.inflict(&self.world, [command.id(), worker], lasting, &mut self.rng)?;

        if !self.hear(&line, &command.wait()?)? {
            (self.felt, promised) = (self.felt + 1, Promised::Nothing);
        } else if line.starts_with("erase") {
            promises::ensure_gone(&self.world, id).context("`erase` reported success")?;
        }
        self.promised.push((id, promised));
        Ok(())
    }

    /// Says whether the command succeeded.
    fn hear(&mut self, line: &str, output: &Output) -> Result<bool> {
        self.printed.extend([&*output.stdout, &output.stderr]);
        let last =
            output.stderr.lines().chain(output.stdout.lines()).last().filter(|_| output.code != 0);
        self.diary.push(format!("  {line}: {} {}", output.code, last.unwrap_or_default()));
        ensure!(!output.says("panicked") && output.code != 101, "{output}");
        Ok(output.code == 0)
    }
}
