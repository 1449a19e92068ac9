//! Once a case has closed, nothing of Oblivio's names the person.

use anyhow::{Result, ensure};
use oblivio_testkit::{Output, runs_slow_test};

use crate::fixture::{ANN, App, LOGS, Layout, on_both, run_until, terminate, without};

const RECEIPT: &str = "receipt.json";

/// Takes account 1 to `settling`, and names its owner wherever an operator can write.
fn erase_naming_the_person(layout: Layout) -> Result<(App, Vec<Output>)> {
    let app = App::extended(layout, LOGS, "[lifecycle]\ntoken_lifetime = '0s'\n")?;
    app.run("request 1 --by annie_lee --reason 'first thought of ann@example.test'", 0)?;
    app.run("cancel 1 --by Annie_Lee --reason 'ann@example.test stays'", 0)?;
    app.run("request 1 --window 0s --by ANN@example.test --reason 'asked by annie_lee.'", 0)?;
    app.run_saying("status 1 --history", 0, "asked by annie_lee")?;
    app.run("hold add 1 --by annie_lee --reason 'suit against <ann@example.test>'", 0)?;
    let mut logs = vec![app.run("work --once", 0)?];
    app.run("hold lift 1 --reason 'annie_lee settled'", 0)?;
    logs.push(app.run("work --once --json", 0)?);
    app.ensure_standing(1, "settling/residue")?;
    app.run("accept 1 --by annie_lee --reason 'the log of ann@example.test rotates'", 0)?;
    app.run_saying("status 1 --history", 0, "asked by [erased]")?;
    Ok((app, logs))
}

fn ensure_nameless(what: &str, bytes: &[u8]) -> Result<()> {
    let text = String::from_utf8_lossy(bytes).to_lowercase();
    ANN.iter().try_for_each(|name| {
        ensure!(!text.contains(name), "{what} holds {name}");
        Ok(())
    })
}

fn ensure_forgotten(app: &App, logs: &[Output]) -> Result<()> {
    // A state in Postgres has no folder.
    for entry in std::fs::read_dir(app.project.folder().join(".oblivio")).into_iter().flatten() {
        let path = entry?.path();
        ensure_nameless(&path.to_string_lossy(), &std::fs::read(&path)?)?;
    }
    let state = app.state_contents()?;
    assert!(ANN.iter().all(|name| state.tables_holding(name).is_empty()));

    let mut outputs = logs.to_vec();
    outputs.push(app.run_saying("status 1 --history", 0, "asked by [erased]")?);
    let show = format!("receipt show 1 --out {RECEIPT}");
    outputs.push(app.run_saying(&show, 0, "the log of [erased] rotates")?);
    for case in app.run("status --all --json", 0)?.json_lines()? {
        outputs.push(app.run(&format!("status --case {} --history --json", case["case"]), 0)?);
    }
    outputs.push(app.run("ledger export", 0)?);
    for output in outputs.iter().map(Output::to_string) {
        ensure_nameless(&output, output.as_bytes())?;
    }
    ensure_nameless("the receipt", app.project.read(RECEIPT)?.as_bytes())?;

    let key = app.run("receipt key", 0)?.stdout;
    app.run(&format!("receipt verify {RECEIPT} --public-key {key}"), 0)?;
    app.ensure_changed_as_by(&without("1"))
}

#[test]
fn a_closed_case_does_not_name_the_person() -> Result<()> {
    on_both(|layout| {
        let (app, logs) = erase_naming_the_person(layout)?;
        app.close()?;
        ensure_forgotten(&app, &logs)
    })
}

/// Takes the minute that the first later pass waits for, once for all the layouts.
#[test]
fn a_running_worker_erases_a_late_write_and_closes_the_case() -> Result<()> {
    if !runs_slow_test() {
        return Ok(());
    }
    let mut waiting = Vec::new();
    for layout in Layout::ALL.into_iter().filter(|layout| layout.is_available()) {
        let (app, logs) = erase_naming_the_person(layout)?;
        let unguarded =
            if layout.db.is_postgres() { "SET session_replication_role = replica;" } else { "" };
        app.db().execute(&format!("{unguarded} INSERT INTO notes VALUES (9, 1, 'late')"))?;
        waiting.push((app.project.spawn(["work"])?, app, logs));
    }
    for (worker, app, mut logs) in waiting {
        let mut state = app.connect_to_state()?;
        let is_closed = "SELECT count(*) > 0 FROM oblivio_cases WHERE state = 'closed'";
        let log = terminate(run_until(worker, || state.holds(is_closed))?)?;
        assert!(log.says("closed, and signed the receipt"), "{log}");
        logs.push(log);
        ensure_forgotten(&app, &logs)?;
    }
    Ok(())
}
