//! The cases about rows, through `erase_within` from Python and from Node.

use std::path::Path;

use libtest_mimic::{Completion, Trial};
use oblivio_testkit::cases::{Caller, Case, INTERRUPTIONS};
use oblivio_testkit::{Backend, Batches, is_installed, slow_suites_enabled};

const ALL: &[Backend] = &[Backend::Sqlite, Backend::Postgres, Backend::MySql];

/// Each package's drivers, with their databases. A plain driver gets every case, and a library on top
/// of one gets one case in so many.
const DRIVERS: [(&str, &str, &[Backend], usize); 12] = [
    ("python", "sqlite3", &[Backend::Sqlite], 1),
    ("python", "psycopg", &[Backend::Postgres], 1),
    ("python", "pymysql", &[Backend::MySql], 1),
    ("python", "psycopg-async", &[Backend::Postgres], 12),
    ("python", "django", ALL, 12),
    ("python", "sqlalchemy", ALL, 12),
    ("python", "sqlalchemy-async", ALL, 12),
    ("node", "better-sqlite3", &[Backend::Sqlite], 1),
    ("node", "pg", &[Backend::Postgres], 1),
    ("node", "mysql2", &[Backend::MySql], 1),
    ("node", "prisma", ALL, 12),
    ("node", "drizzle", ALL, 12),
];

/// Their SQL needs SQLite 3.45. Python has the system's, which may be older, and Node's driver has its own.
const FOR_NEW_SQLITE: [&str; 2] = ["rows::sql-value-after-promotion", "rows::sqlite-binary-json"];
/// Every value of its tombstone is computed, so a commit could not be seen, and `erase_within` refuses.
const REFUSED: &str = "rows::tombstone-computed-once";

/// The trials of the case with this position among all.
pub fn trials(position: usize, name: &str, case: &Case) -> Vec<Trial> {
    let mut trials = Vec::new();
    for (number, (language, driver, backends, one_in)) in DRIVERS.into_iter().enumerate() {
        let program = if language == "python" { "test-python-caller" } else { "test-node-caller" };
        for &backend in backends {
            let turn = position + number + backend as usize;
            let is_too_new = (language, backend) == ("python", Backend::Sqlite)
                && FOR_NEW_SQLITE.contains(&name);
            if !turn.is_multiple_of(one_in)
                || is_too_new
                || name == REFUSED
                || !case.variants().contains(&(backend, Batches::Default))
            {
                continue;
            }
            let (case, interruption) =
                (case.clone(), INTERRUPTIONS[turn / one_in % INTERRUPTIONS.len()]);
            let name = format!("within::{language}::{driver}::{name}::{backend}::{interruption}");
            trials.push(Trial::ignorable_test(name, move || {
                if !slow_suites_enabled() {
                    return Ok(Completion::ignored_with("only with --all"));
                }
                if !backend.is_available() || !is_installed(language, program) {
                    return Ok(Completion::ignored_with("not installed"));
                }
                let (binary, caller) =
                    (Path::new(env!("CARGO_BIN_EXE_oblivio")), Caller { program, driver });
                let outcome = case.run_within(binary, backend, caller, interruption);
                outcome.map_err(|error| format!("{error:#}"))?;
                Ok(Completion::Completed)
            }));
        }
    }
    trials
}
