//! The server releases the locks of a frozen process, and not those of one that only waits.

use std::sync::Once;
use std::time::Duration;

use anyhow::Result;
use oblivio::{EraseOptions, Oblivio};
use oblivio_testkit::{Backend, Connection, Project, Running};
use tokio::runtime::{Builder, Runtime};

use crate::fixture::run_until;
use crate::silence::{only_bob_is_left, project, side_by_side, slow_servers};

/// Longer than a transaction may be idle.
const A_LONG_WHILE: Duration = Duration::from_secs(27);

/// Whether someone else has one of the rows that `query` reads locked.
fn is_locked(connection: &mut Connection, query: &str) -> bool {
    connection.execute(&format!("{query} FOR UPDATE NOWAIT")).is_err()
}

/// Freezes the process at a moment when it has such a lock, and waits until that is released.
fn freeze_holding(running: Running, db: &mut Connection, query: &str) -> Result<Running> {
    loop {
        running.freeze()?;
        std::thread::sleep(Duration::from_millis(200));
        if is_locked(db, query) {
            return run_until(running, || Ok(!is_locked(db, query)));
        }
        running.thaw()?;
        std::thread::sleep(Duration::from_millis(fastrand::u64(1..20)));
    }
}

fn finish(project: &Project, frozen: &Running) -> Result<()> {
    frozen.thaw()?;
    project.run_line("erase 1 --yes")?.ensure_code(0)?;
    assert!(only_bob_is_left(project)?);
    Ok(())
}

#[test]
fn a_frozen_erasure_loses_its_locks() -> Result<()> {
    let cases =
        slow_servers().flat_map(|db| [(db, "erase 1 --yes"), (db, "erase 1 --yes --atomic")]);
    side_by_side(cases, |(db, command)| {
        let project = project(db, Backend::Sqlite, oblivio_testkit::SMALL_BATCHES)?;
        let running = project.spawn(command.split(' '))?;
        let frozen = freeze_holding(running, &mut project.db().connect()?, "SELECT id FROM notes")?;
        finish(&project, &frozen)
    })
}

#[test]
fn a_frozen_process_loses_its_locks_in_the_state() -> Result<()> {
    side_by_side(slow_servers().filter(|state| state.is_postgres()), |state| {
        let project = project(Backend::Sqlite, state, "")?;
        project.run_line("request 1")?.ensure_code(0)?;
        // The command has the case locked by the time that it waits here.
        let (mut obstacle, mut state) = (project.connect_to_state()?, project.connect_to_state()?);
        obstacle.execute("BEGIN; LOCK oblivio_cases IN SHARE MODE")?;
        let waits = "SELECT count(*) > 0 FROM pg_locks WHERE NOT granted
            AND database = (SELECT oid FROM pg_database WHERE datname = current_database())";
        let running = run_until(project.spawn(["erase", "1", "--yes"])?, || state.holds(waits))?;
        running.freeze()?;
        obstacle.execute("COMMIT")?;
        let frozen = freeze_holding(running, &mut state, "SELECT id FROM oblivio_cases")?;
        finish(&project, &frozen)
    })
}

/// The library on a project, and a runtime of one thread, which whatever blocks holds up.
fn library(project: &Project) -> Result<(Oblivio, Runtime)> {
    let (policy, url) = (project.read("oblivio.toml")?, project.db().url());
    project.write("oblivio.toml", format!("{policy}\n[database]\nurl = '{url}'"))?;
    let oblivio = Oblivio::open(project.folder().join("oblivio.toml"))?;
    Ok((oblivio, Builder::new_current_thread().enable_all().build()?))
}

#[test]
fn a_transaction_that_waits_for_its_recorder_is_not_cut_off() -> Result<()> {
    side_by_side(slow_servers(), |db| {
        let project = project(db, Backend::Sqlite, "")?;
        let (slept, mut options) = (Once::new(), EraseOptions::default());
        options.record_with(move |_| {
            slept.call_once(|| std::thread::sleep(A_LONG_WHILE));
            Ok(())
        });
        let (oblivio, runtime) = library(&project)?;
        let reports = runtime.block_on(oblivio.erase(&["1"], &options))?;
        assert_eq!(reports[0].error, None);
        assert!(only_bob_is_left(&project)?);
        Ok(())
    })
}

#[test]
fn a_process_that_is_held_up_while_it_only_reads_goes_on() -> Result<()> {
    side_by_side(slow_servers(), |db| {
        let (project, slept) = (project(db, Backend::Sqlite, "")?, Once::new());
        let (oblivio, runtime) = library(&project)?;
        let oblivio = oblivio.on_progress(move |progress| {
            if progress.stage == "finding" {
                slept.call_once(|| std::thread::sleep(A_LONG_WHILE));
            }
        });
        let reports = runtime.block_on(oblivio.erase(&["1"], &EraseOptions::default()))?;
        assert_eq!(reports[0].error, None);
        assert!(only_bob_is_left(&project)?);
        Ok(())
    })
}
