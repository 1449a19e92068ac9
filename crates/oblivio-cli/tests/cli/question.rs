//! The question that `erase` asks at a terminal.
#![cfg(target_os = "linux")]

use std::io::Write;
use std::process::Command;

use anyhow::Result;
use oblivio_testkit::{Backend, Output, Running, eventually, is_installed};

use crate::fixture::{Fixture, without};

const MESSAGES: &str = "CREATE TABLE messages (
    id integer PRIMARY KEY, sender integer REFERENCES users, reader integer REFERENCES users
);";

/// Runs `erase 1` at a terminal, and `meanwhile` while it asks. Answers `yes`, and then `no`.
fn agree_after(app: &Fixture, meanwhile: &str) -> Result<Output> {
    let (plain, (keys, mut keyboard)) = (app.project.command(), std::io::pipe()?);
    let mut terminal = Command::new("script");
    terminal
        .args(["-qec", "\"$OBLIVIO\" erase 1", "/dev/null"])
        .env("OBLIVIO", plain.get_program());
    terminal.envs(plain.get_envs().filter_map(|(name, value)| Some((name, value?))));
    let running = Running::start(terminal.current_dir(app.project.folder()).stdin(keys))?;
    eventually("it asks", || Ok(running.printed()?.0.contains("Type `yes`").then_some(())))?;
    app.db().execute(meanwhile)?;
    keyboard.write_all(b"yes\nno\n")?;
    running.wait()
}

#[test]
fn a_yes_covers_neither_another_account_nor_more_rows_of_others() -> Result<()> {
    if !is_installed("a terminal", "script") {
        return Ok(());
    }
    let rules = "messages.sender = 'delete'\nmessages.reader = 'delete'\n";
    let newcomer = without("1") + "INSERT INTO users VALUES (1, 'dee@example.test', '2026-01-01')";
    for change in [&*newcomer, "INSERT INTO messages VALUES (1, 2, 1)"] {
        let app = Fixture::extended(Backend::Sqlite, MESSAGES, rules)?;
        let output = agree_after(&app, change)?.ensure_code(2)?;
        assert!(output.says("Since you were asked"), "{output}");
        app.ensure_changed_as_by(change)?;
    }
    let app = Fixture::extended(Backend::Sqlite, MESSAGES, rules)?;
    agree_after(&app, "INSERT INTO notes VALUES (9, 1, 'late')")?.ensure_code(0)?;
    app.ensure_changed_as_by(&without("1"))
}
