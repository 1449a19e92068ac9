//! The questions that `erase` and `init` ask at a terminal.
#![cfg(target_os = "linux")]

use std::io::Write;
use std::process::Command;

use anyhow::Result;
use oblivio_testkit::{Backend, Output, Project, Running, eventually, is_installed};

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

#[test]
fn init_writes_the_answers_into_the_policy() -> Result<()> {
    if !is_installed("a terminal", "script") {
        return Ok(());
    }
    let project = Project::new(env!("CARGO_BIN_EXE_oblivio"), Backend::Sqlite)?;
    project.db().execute(
        "CREATE TABLE users (id integer PRIMARY KEY, email text UNIQUE);
         CREATE TABLE comments (id integer PRIMARY KEY, author_id integer NOT NULL REFERENCES users, body text);
         CREATE TABLE reviews (id integer PRIMARY KEY, author_id integer NOT NULL REFERENCES users, body text);
         INSERT INTO users VALUES (1, 'ann@example.test'), (2, 'bob@example.test');
         INSERT INTO comments VALUES (1, 1, 'a'), (2, 2, 'b');
         INSERT INTO reviews VALUES (1, 1, 'c'), (2, 2, 'd');",
    )?;
    let (plain, (keys, mut keyboard)) = (project.command(), std::io::pipe()?);
    let mut terminal = Command::new("script");
    terminal.args(["-qec", "\"$OBLIVIO\" init", "/dev/null"]).env("OBLIVIO", plain.get_program());
    terminal.envs(plain.get_envs().filter_map(|(name, value)| Some((name, value?))));
    let running = Running::start(terminal.current_dir(project.folder()).stdin(keys))?;
    eventually("it asks", || Ok(running.printed()?.0.contains("Which?").then_some(())))?;
    // The comments may go and the reviews may not, which then takes a tombstone.
    keyboard.write_all(b"2\n1\n2\n1\n")?;
    running.wait()?.ensure_code(0)?;

    project.run_line("erase 1 --yes")?.ensure_code(0)?;
    let is_so = "SELECT (SELECT group_concat(id) FROM comments) = '2' AND (SELECT count(*) FROM reviews) = 2
        AND (SELECT group_concat(id) FROM users WHERE email LIKE '%@example.test') = '2'";
    assert!(project.db().connect()?.holds(is_so)?, "{}", project.read("oblivio.toml")?);
    Ok(())
}
