//! Runs each file in `tests/cases` as a test, once for each backend and batch size.

mod within;

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use libtest_mimic::{Arguments, Completion, Trial};
use oblivio_testkit::cases::{self, Case};
use oblivio_testkit::{Backend, Batches, repository_path, slow_suites_enabled};

/// The cases for every database that run on MySQL or MariaDB without `--all`. Each leans on something
/// that those do in a way of their own.
const ALWAYS: [(&str, Backend, Batches); 12] = [
    ("inference::with-foreign-keys", Backend::MySql, Batches::Default),
    ("lifecycle::cancelled", Backend::MySql, Batches::Default),
    ("rows::composite-reference", Backend::MySql, Batches::Small),
    ("rows::counters", Backend::MySql, Batches::Default),
    ("rows::folder-tree", Backend::MySql, Batches::Small),
    ("rows::foreign-key-cycle", Backend::MySql, Batches::Default),
    ("rows::ids-inside-json", Backend::MySql, Batches::Default),
    ("rows::text-keys-are-exact", Backend::MySql, Batches::Default),
    ("inference::draft-odd-names", Backend::MariaDb, Batches::Default),
    ("rows::space-promoted-or-deleted", Backend::MariaDb, Batches::Default),
    ("rows::tombstones", Backend::MariaDb, Batches::Small),
    ("rows::trigger-writes-history", Backend::MariaDb, Batches::Default),
];

fn main() -> Result<ExitCode> {
    let folder = repository_path("tests/cases");
    let mut trials = Vec::new();
    for (position, file) in cases::find(&folder)?.into_iter().enumerate() {
        let name = file.strip_prefix(&folder)?.with_extension("");
        let name = name.to_string_lossy().replace('/', "::");
        match Case::load(&file) {
            Ok(case) => {
                if name.starts_with("rows::") {
                    trials.extend(within::trials(position, &name, &case));
                }
                for (backend, batches) in case.variants() {
                    trials.push(trial(&name, case.clone(), (backend, Backend::Sqlite), batches));
                    if name.starts_with("lifecycle::") && batches == Batches::Default {
                        let state = if backend.is_postgres() { backend } else { Backend::Postgres };
                        trials.push(trial(&name, case.clone(), (backend, state), batches));
                    }
                }
            }
            // One broken file should not stop the others from running.
            Err(error) => trials.push(Trial::test(name, move || Err(format!("{error:#}").into()))),
        }
    }
    ensure!(!trials.is_empty(), "no cases in {}", folder.display());
    for (name, ..) in ALWAYS {
        let file = folder.join(name.replace("::", "/")).with_extension("toml");
        ensure!(file.is_file(), "there is no case {name}");
    }
    Ok(libtest_mimic::run(&Arguments::from_args(), trials).exit_code())
}

fn trial(name: &str, case: Case, (backend, state): (Backend, Backend), batches: Batches) -> Trial {
    let is_slow = is_slow(name, &case, (backend, state), batches);
    let name = match batches {
        _ if state.is_postgres() => format!("{name}::{backend}::state_on_{state}"),
        Batches::Default => format!("{name}::{backend}"),
        Batches::Small => format!("{name}::{backend}::small_batches"),
    };
    Trial::ignorable_test(name, move || {
        if !backend.is_available() || !state.is_available() {
            return Ok(Completion::ignored_with("not installed"));
        }
        if is_slow && !slow_suites_enabled() {
            return Ok(Completion::ignored_with("only with --all"));
        }
        let outcome = case.run_with_state(
            Path::new(env!("CARGO_BIN_EXE_oblivio")),
            (backend, state),
            batches,
        );
        outcome.map_err(|error| format!("{error:#}"))?;
        Ok(Completion::Completed)
    })
}

/// Whether this way to run the case is left to `--all`.
fn is_slow(
    name: &str,
    case: &Case,
    (backend, state): (Backend, Backend),
    batches: Batches,
) -> bool {
    if backend.is_mysql() {
        let is_only_here = case.variants().iter().all(|(on, _)| on.is_mysql());
        let is_chosen = ALWAYS.contains(&(name, backend, batches))
            || (is_only_here && batches == Batches::Default);
        return state.is_postgres() || !is_chosen;
    }
    // In every run, the model's tests take rows through the pooler, and through Postgres in small batches.
    let is_repeat =
        backend == Backend::PgBouncer || (backend.is_postgres() && batches == Batches::Small);
    is_repeat && !state.is_postgres()
}
