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
use application::Application;
use fastrand::Rng;
use faults::{Aim, Fault};
use oblivio_testkit::{Backend, Output, WrongClock, slow_suites_enabled};
use promises::Promised;
use world::{FIRST_LEAVER, NEWCOMERS, PATIENT, World};

/// Where the application's rows are, where the state is, and where a second database is, if there is
/// one. The first three run without `--all`.
const LAYOUTS: [(Backend, Backend, Option<Backend>); 8] = [
    (Backend::Sqlite, Backend::Sqlite, None),
    (Backend::Postgres, Backend::Postgres, None),
    (Backend::MySql, Backend::Sqlite, None),
    (Backend::Postgres, Backend::Sqlite, None),
    (Backend::PgBouncer, Backend::PgBouncer, None),
    (Backend::MariaDb, Backend::Postgres, None),
    (Backend::Postgres, Backend::Sqlite, Some(Backend::MySql)),
    (Backend::MySql, Backend::Sqlite, Some(Backend::Postgres)),
];

/// Of the silences and freezes, every so many last until a server gives up.
const ONE_LONG_IN: usize = 10;
const LONG_FREEZE: Duration = Duration::from_secs(35);

fn setting(name: &str, default: u64) -> Result<u64> {
    std::env::var(name)
        .map_or(Ok(default), |text| text.parse().context(format!("{name} is no number")))
}

/// One test, since a crash of the server would be a fault in any other that ran beside it.
#[test]
fn no_fault_breaks_a_promise() -> Result<()> {
    let (seed, faults) =
        (setting("OBLIVIO_SEED", 1)?, setting("OBLIVIO_FAULTS", Fault::ALL.len() as u64)?);
    let wanted = match std::env::var_os("OBLIVIO_LAYOUT") {
        Some(_) => setting("OBLIVIO_LAYOUT", 0).map(|at| at..at + 1)?,
        None => 0..if slow_suites_enabled() { LAYOUTS.len() as u64 } else { 3 },
    };
    for (layout @ (db, state, second), at) in
        LAYOUTS.into_iter().zip(0..).filter(|(_, at)| wanted.contains(at))
    {
        let mut backends = [db, state].into_iter().chain(second);
        if !(backends.all(Backend::is_available) && WrongClock::is_available()) {
            println!("{layout:?}: skipped, since a server or faketime is not installed");
            continue;
        }
        let mut rng = Rng::with_seed(LAYOUTS.len() as u64 * seed + at);
        let mut run = Run::new(World::new(layout, faults, &mut rng)?, rng)?;
        let ended = run.endure(faults);
        ended.with_context(|| {
            format!("seed {seed}, {layout:?}, after:\n{}", run.diary.join("\n"))
        })?;
        let taken =
            run.world.number(&format!("SELECT count(*) FROM users WHERE id > {NEWCOMERS}"))?;
        let changed_hands = run.world.number(
            "SELECT count(*) FROM first_projects JOIN projects USING (id) WHERE user_id <> -whose",
        )?;
        let joined = run.world.number(
            "SELECT count(*) FROM first_projects JOIN members ON team_id = id WHERE user_id <> -whose",
        )?;
        println!(
            "{layout:?}: {faults} faults, of which {} stopped a command; {taken} freed handles were taken, \
             {changed_hands} projects changed hands and {joined} teams were joined",
            run.felt
        );
        let least = [run.felt as u64, taken, changed_hands, joined].into_iter().min();
        ensure!(faults < 200 || least > Some(0), "the faults all missed");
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
        world.project.run_line(&format!("request {PATIENT} --window 1y"))?.ensure_code(0)?;
        let start = Instant::now();
        world.project.run_line(&format!("erase {FIRST_LEAVER} --yes"))?.ensure_code(0)?;
        let (promised, span) = (vec![(FIRST_LEAVER, Promised::Erasure)], start.elapsed());
        Ok(Self { world, rng, promised, span, printed: String::new(), diary: Vec::new(), felt: 0 })
    }

    fn endure(&mut self, faults: u64) -> Result<()> {
        let application = application::start(&self.world, self.rng.u64(..));
        let mut worker = self.world.spawn("work")?;
        for (id, turn) in (FIRST_LEAVER + 1..).zip(0..faults as usize) {
            let (cycle, fault) = (turn / Fault::ALL.len(), Fault::ALL[turn % Fault::ALL.len()]);
            // No server could take a frozen process's lock on an SQLite file.
            let is_long = cycle % ONE_LONG_IN == 1
                && matches!(fault, Fault::Silence | Fault::Freeze)
                && self.world.to_database.is_some();
            self.trouble(id, (fault, is_long), worker.id(), &application)?;
            if worker.has_ended()? {
                let ended = std::mem::replace(&mut worker, self.world.spawn("work")?);
                self.hear("work", &ended.wait()?)?;
            }
        }
        self.hear("work", &worker.kill()?)?;
        let written = application.stop()?;
        self.world.project.db().execute("DELETE FROM disputes")?;
        // The second day is past the window of those who cancelled.
        [0, 15].into_iter().try_for_each(|day| {
            self.world.settle(day)?;
            promises::ensure_kept(&self.world, &mut self.promised, &written, &self.printed)
        })
    }

    /// Has one account leave, or think better of it, with a fault on the way.
    fn trouble(
        &mut self,
        id: u64,
        (fault, is_long): (Fault, bool),
        worker: u32,
        application: &Application,
    ) -> Result<()> {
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
        if is_long {
            application.be_patient(true);
        }
        let command = self.world.spawn(&line)?;
        let is_brief = line.starts_with("request") || line.starts_with("cancel");
        std::thread::sleep(self.span.mul_f64(self.rng.f64() * if is_brief { 0.3 } else { 1.0 }));
        self.diary.push(format!("{fault:?}"));
        let lasting = if is_long && fault == Fault::Freeze {
            LONG_FREEZE
        } else {
            self.span.mul_f64(self.rng.f64())
        };
        let aim =
            Aim { account: id, processes: [command.id(), worker], lasting, is_for_good: is_long };
        fault.inflict(&self.world, &aim, &mut self.rng)?;

        let output = command.wait()?;
        if fault == Fault::Freeze {
            application.be_patient(false);
        }
        ensure!(
            fault != Fault::HoldABystander || !output.says("hold"),
            "a hold on a bystander disturbed it: {output}"
        );
        if !self.hear(&line, &output)? {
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
