//! Runs each file in `tests/cases` as a test, once for each backend and batch size.

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use libtest_mimic::{Arguments, Completion, Trial};
use oblivio_testkit::cases::{self, Case};
use oblivio_testkit::{Backend, Batches, repository_path, slow_suites_enabled};

fn main() -> Result<ExitCode> {
    let folder = repository_path("tests/cases");
    let mut trials = Vec::new();
    for file in cases::find(&folder)? {
        let name = file.strip_prefix(&folder)?.with_extension("");
        let name = name.to_string_lossy().replace('/', "::");
        match Case::load(&file) {
            Ok(case) => {
                for (backend, batches) in case.variants() {
                    trials.push(trial(&name, case.clone(), (backend, Backend::Sqlite), batches));
                    if name.starts_with("lifecycle::") && batches == Batches::Default {
                        let state = backend.max(Backend::Postgres);
                        trials.push(trial(&name, case.clone(), (backend, state), batches));
                    }
                }
            }
            // One broken file should not stop the others from running.
            Err(error) => trials.push(Trial::test(name, move || Err(format!("{error:#}").into()))),
        }
    }
    ensure!(!trials.is_empty(), "no cases in {}", folder.display());
    Ok(libtest_mimic::run(&Arguments::from_args(), trials).exit_code())
}

fn trial(name: &str, case: Case, (backend, state): (Backend, Backend), batches: Batches) -> Trial {
    let name = match batches {
        _ if state.is_postgres() => format!("{name}::{backend}::state_on_{state}"),
        Batches::Default => format!("{name}::{backend}"),
        Batches::Small => format!("{name}::{backend}::small_batches"),
    };
    Trial::ignorable_test(name, move || {
        if !backend.is_available() || !state.is_available() {
            return Ok(Completion::ignored_with("not installed"));
        }
        // In every run, the model's tests take rows through Postgres, its pooler and small batches.
        let runs_on_sqlite = case.variants().into_iter().any(|(on, _)| on == Backend::Sqlite);
        let is_repeat = runs_on_sqlite || batches == Batches::Small;
        let is_slow = backend == Backend::PgBouncer || (backend.is_postgres() && is_repeat);
        if is_slow && !state.is_postgres() && !slow_suites_enabled() {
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
