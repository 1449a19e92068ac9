//! Runs the binary on scenarios and holds it to the model.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use fastrand::Rng;

use super::erase::Counts;
use super::scenario::Scenario;
use super::split::{self, Moved, SECOND};
use super::sql::{self, Dialect};
use super::{policy_file, rows};
use crate::{Backend, Batches, Contents, Output, Project, Scratch, slow_suites_enabled};

/// How many seeds an ordinary run takes: one for each feature.
pub const DEFAULT_SEEDS: u64 = 60;

/// Runs `binary` on every seed, with default batches and with batches of two rows.
///
/// # Errors
///
/// If it departs from the model. The error has the first failure in full, with the seed, the SQL,
/// the policy and the difference, and a line for each other seed that failed.
pub fn check(binary: impl AsRef<Path>, backend: Backend) -> Result<()> {
    check_seeds(binary.as_ref(), backend, &seeds(backend)?)
}

/// As [`check`], on the given seeds.
pub fn check_seeds(binary: &Path, backend: Backend, seeds: &[u64]) -> Result<()> {
    check_on(binary, (backend, None), seeds)
}

/// As [`check`], with as many tables as can be in a second database.
///
/// # Errors
///
/// As [`check`] does, and if fewer than half of the seeds could be split.
pub fn check_split(binary: &Path, main: Backend, second: Backend) -> Result<()> {
    // One that takes longer has fewer.
    let all = [seeds(main)?, seeds(second)?].into_iter().min_by_key(Vec::len).unwrap_or_default();
    let split = Vec::from_iter(all.iter().copied().filter(|seed| !moved(*seed).is_empty()));
    ensure!(2 * split.len() >= all.len(), "only {} of {} seeds were split", split.len(), all.len());
    check_on(binary, (main, Some(second)), &split)
}

fn moved(seed: u64) -> Moved {
    let scenario = Scenario::shared(seed);
    split::choose(&scenario.before, &scenario.policy, &mut Rng::with_seed(seed))
}

fn check_on(
    binary: &Path,
    (backend, second): (Backend, Option<Backend>),
    seeds: &[u64],
) -> Result<()> {
    ensure!(!seeds.is_empty(), "there is no seed to run on {backend}");
    let (mut first, mut summary) = (None, Vec::new());
    for &seed in seeds {
        let scenario = Scenario::shared(seed);
        for batches in Batches::ALL {
            let second = second.map(|second| (second, moved(seed)));
            let trial = Trial::new(&scenario, backend, second, batches);
            let Err(error) = trial.run(binary) else {
                continue;
            };
            let feature = scenario.feature.name;
            let title = format!("OBLIVIO_SEED={seed} ({feature}; {backend}; batches: {batches:?})");
            let error = format!("{error:#}");
            let gist = error.lines().next().unwrap_or_default();
            summary.push(format!("{title}: {gist}"));
            first.get_or_insert_with(|| {
                let (setup, policy) = (trial.setup.concat(), trial.policy);
                format!("{title}\n--- SQL\n{setup}--- policy\n{policy}--- difference\n{error}")
            });
            break;
        }
    }
    match first {
        Some(first) => bail!("{first}\n--- seeds that failed\n{}", summary.join("\n")),
        None => Ok(()),
    }
}

/// Erases an account in a transaction of its own. It gives the report as JSON, or `None` if it is refused.
pub type EraseWithin<'a> = &'a dyn Fn(&Project, &str) -> Result<Option<serde_json::Value>>;

/// Holds `erase` to the model on the seeds that have one subject. No worker runs after it.
///
/// # Errors
///
/// At the first seed on which it departs from the model.
pub fn check_within(binary: &Path, backend: Backend, erase: EraseWithin) -> Result<()> {
    for seed in seeds(backend)? {
        let scenario = Scenario::shared(seed);
        let [key] = &scenario.keys()[..] else { continue };
        let trial = Trial::new(&scenario, backend, None, Batches::Default);
        trial.run_within(binary, key, erase).with_context(|| {
            let (setup, policy) = (trial.setup.concat(), trial.policy);
            format!("OBLIVIO_SEED={seed} ({backend})\n--- SQL\n{setup}--- policy\n{policy}")
        })?;
    }
    Ok(())
}

/// A tombstone that points at itself, a `delete_target` across batches, and '01' beside 1 in a recount.
const RARE_SEEDS: [u64; 3] = [149, 362, 447];

fn seeds(backend: Backend) -> Result<Vec<u64>> {
    if let Ok(seed) = std::env::var("OBLIVIO_SEED") {
        return Ok(vec![seed.parse().context("OBLIVIO_SEED is not a number")?]);
    }
    let with_rare = |seeds: Range<u64>| seeds.chain(RARE_SEEDS).collect();
    Ok(match (backend, slow_suites_enabled()) {
        (Backend::MySql, true) => (0..150).collect(),
        (Backend::MariaDb, true) => (150..200).collect(),
        (_, true) => (0..10 * DEFAULT_SEEDS).collect(),
        (Backend::Sqlite, false) => with_rare(0..DEFAULT_SEEDS),
        // A seed takes longer on a server, so the two ways to Postgres have a quarter each.
        (Backend::Postgres, false) => with_rare(0..DEFAULT_SEEDS / 4),
        (Backend::PgBouncer, false) => with_rare(DEFAULT_SEEDS / 4..DEFAULT_SEEDS / 2),
        // Neighbouring seeds show related features.
        (Backend::MySql, false) => (0..DEFAULT_SEEDS).step_by(10).collect(),
        (Backend::MariaDb, false) => (5..DEFAULT_SEEDS).step_by(10).collect(),
    })
}

/// The flavour of SQL that a backend reads.
pub fn dialect(backend: Backend) -> Dialect {
    match backend {
        Backend::Sqlite => Dialect::Sqlite,
        Backend::Postgres | Backend::PgBouncer => Dialect::Postgres,
        Backend::MySql | Backend::MariaDb => Dialect::MySql,
    }
}

struct Trial<'a> {
    scenario: &'a Scenario,
    backend: Backend,
    second: Option<Backend>,
    moved: Moved,
    /// For the main database, and for the second.
    setup: [String; 2],
    policy: String,
}

impl<'a> Trial<'a> {
    fn new(
        scenario: &'a Scenario,
        backend: Backend,
        second: Option<(Backend, Moved)>,
        batches: Batches,
    ) -> Self {
        let (second, moved) = second.unzip();
        let (moved, dialects) =
            (moved.unwrap_or_default(), [backend, second.unwrap_or(backend)].map(dialect));
        let policy = policy_file::render(&scenario.before, &scenario.policy, &moved, dialects);
        let parts = split::parts(&scenario.before, &moved);
        let setup = [0, 1].map(|at| sql::setup(&parts[at], dialects[at]));
        Self { scenario, backend, second, moved, setup, policy: batches.apply_to(&policy) }
    }

    fn set_up(&self, binary: &Path) -> Result<Project> {
        let mut project = Project::new(binary, self.backend)?;
        project.db().execute(&self.setup[0])?;
        if let Some(backend) = self.second {
            project.add_database("SECOND_URL", backend)?.execute(&self.setup[1])?;
        }
        project.write("oblivio.toml", &self.policy)?;
        Ok(project)
    }

    fn run_within(&self, binary: &Path, key: &str, erase: EraseWithin) -> Result<()> {
        let project = self.set_up(binary)?;
        let report = erase(&project, key)?;
        ensure!(report.is_none() == self.scenario.refused, "the report is {report:?}");
        rows::ensure_same(project.db(), &self.scenario.after)?;
        let Some(mut report) = report else { return Ok(()) };
        let counts = serde_json::from_value(report["tables"].take())?;
        ensure_same_counts(("erase_within", &counts), ("the model", &self.scenario.counts))
    }

    fn run(&self, binary: &Path) -> Result<()> {
        let project = self.set_up(binary)?;
        // `plan` takes one subject, and a row that two subjects share has no one report to be in.
        if self.scenario.subjects.len() > 1 {
            return self.erase(&project).map(drop);
        }

        let before = contents(&project)?;
        let planned = self.command(&project, "plan", &[])?;
        ensure_unchanged(&project, &before).context("`plan` changed rows")?;

        let erased = self.erase(&project)?;
        let counts = tables(&erased)?;
        if !self.scenario.refused {
            ensure_same_counts(("erase", &counts), ("the model", &self.scenario.counts))?;
            let found = erased.json()?["found"] == true;
            ensure!(found, "`found` is not true: {erased}");
        }
        ensure_same_counts(("plan", &tables(&planned)?), ("erase", &counts))?;
        if self.scenario.refused {
            return Ok(());
        }
        self.erase_again(&project).context("the second erasure")
    }

    fn erase(&self, project: &Project) -> Result<Output> {
        let erased = self.command(project, "erase", &["--yes", "--no-scan"])?;
        for (db, part) in project.databases().zip(split::parts(&self.scenario.after, &self.moved)) {
            if let Err(difference) = rows::ensure_same(db, &part) {
                bail!("{difference:#}\n{erased}");
            }
        }
        Ok(erased)
    }

    fn erase_again(&self, project: &Project) -> Result<()> {
        // Not the model's rows, which would let a tombstone's token be written twice.
        let before = contents(project)?;
        let again = self.command(project, "erase", &["--yes", "--no-scan"])?;
        ensure_unchanged(project, &before)?;
        let idle = again.json()?["found"] == false;
        ensure!(idle, "`found` is not false: {again}");
        Ok(())
    }

    /// Runs a command on the subjects, and checks its exit code.
    fn command(&self, project: &Project, name: &str, options: &[&str]) -> Result<Output> {
        let keys = self.scenario.keys();
        let mut args = vec![name];
        args.extend(keys.iter().map(String::as_str));
        args.extend(options);
        args.push("--json");
        let code = if self.scenario.refused { 3 } else { 0 };
        project.run(args)?.ensure_code(code)
    }
}

fn contents(project: &Project) -> Result<Vec<Contents>> {
    project.databases().map(Scratch::contents).collect()
}

fn ensure_unchanged(project: &Project, before: &[Contents]) -> Result<()> {
    contents(project)?.iter().zip(before).try_for_each(|(now, before)| now.ensure_same_as(before))
}

type Tables = BTreeMap<String, Counts>;

/// The `tables` of a report. A refusal need not have any.
fn tables(output: &Output) -> Result<Tables> {
    let tables: Option<Tables> = serde_json::from_value(output.json()?["tables"].take())
        .with_context(|| format!("`tables` is ill-formed: {output}"))?;
    let prefix = format!("{SECOND}:");
    let bare = |(name, counts): (String, _)| (name.trim_start_matches(&prefix).to_owned(), counts);
    Ok(tables.into_iter().flatten().map(bare).collect())
}

fn ensure_same_counts(left: (&str, &Tables), right: (&str, &Tables)) -> Result<()> {
    let mut faults = Vec::new();
    for ((name, these), (_, those)) in [(left, right), (right, left)] {
        let differing = these.iter().filter(|(t, c)| those.get(*t) != Some(c));
        faults.extend(differing.map(|(table, counts)| format!("{table}: {counts:?} in {name}")));
    }
    faults.sort();
    let (left, right, faults) = (left.0, right.0, faults.join("\n  "));
    ensure!(faults.is_empty(), "the counts of {left} and {right} differ:\n  {faults}");
    Ok(())
}
