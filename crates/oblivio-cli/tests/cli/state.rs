//! The state names nobody, opens only with its key, and serves only its own database.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use anyhow::Result;
use oblivio_testkit::{Backend, Connection, Postgres, SMALL_BATCHES};

use crate::fixture::{ANN, Fixture, POLICY, databases, postgres, without};
use crate::interference::refuse_to_delete_user;

const COMMANDS: [&str; 3] = ["plan 2", "verify 2", "erase 2 --yes"];

/// A project that has a state, in which account 1 is erased.
fn with_state(backend: Backend) -> Result<Fixture> {
    let app = Fixture::new(backend)?;
    app.run("erase 1 --yes", 0)?;
    Ok(app)
}

fn every_command_stops(app: &Fixture, cause: &str) -> Result<()> {
    for command in COMMANDS {
        app.run_saying(command, 2, cause)?;
    }
    app.ensure_changed_as_by(&without("1"))
}

/// Every file of the state, in lower case.
fn state_text(app: &Fixture) -> Result<String> {
    let files = fs::read_dir(app.project.folder().join(".oblivio"))?;
    files.map(|file| Ok(String::from_utf8_lossy(&fs::read(file?.path())?).to_lowercase())).collect()
}

#[test]
fn neither_the_state_nor_any_output_names_the_person() -> Result<()> {
    let setup = "
        CREATE TABLE users (id text PRIMARY KEY, email text, created_at text);
        CREATE TABLE notes (id text PRIMARY KEY, user_id text REFERENCES users);
        CREATE TABLE tags (note_id text);
        CREATE TABLE invoices (id text PRIMARY KEY, user_id text REFERENCES users);
        CREATE TABLE logs (line text);
        INSERT INTO users VALUES ('annika', 'ann@example.test', '1999-12-31'), ('bob', NULL, '2024');
        INSERT INTO notes VALUES ('annika-1', 'annika'), ('annika-2', 'annika'), ('b', 'bob');
        INSERT INTO tags VALUES ('annika-1'), ('b');
        INSERT INTO invoices VALUES ('annika-3', 'annika');
        INSERT INTO logs VALUES ('mail to ann@example.test');";
    let policy = format!(
        "{POLICY}tags.note_id = 'delete notes'
        invoices.user_id = {{ action = 'detach', retain_for = '7y', reason = 'tax law' }}
        {SMALL_BATCHES}"
    );
    for backend in databases() {
        let (app, mut text) = (Fixture::custom(backend, setup, &policy)?, String::new());
        for command in ["plan annika --scan", "erase annika --yes", "verify annika"] {
            for format in ["", "--json"] {
                let output = app.run(&format!("{command} {format}"), 4)?;
                text += &(output.stdout + &output.stderr).to_lowercase();
            }
        }
        text += &state_text(&app)?;
        for secret in ["annika", ANN, "1999-12-31"] {
            let in_hex: String = secret.bytes().map(|byte| format!("{byte:02x}")).collect();
            assert!(!text.contains(secret) && !text.contains(&in_hex), "{secret} on {backend}");
        }
    }
    Ok(())
}

#[test]
fn the_state_holds_no_password() -> Result<()> {
    let Some(backend) = postgres() else { return Ok(()) };
    let password = Postgres::shared()?.password().to_lowercase();
    assert!(!state_text(&with_state(backend)?)?.contains(&password));
    Ok(())
}

#[test]
fn a_triggers_message_is_not_shown() -> Result<()> {
    for backend in databases() {
        let app = Fixture::new(backend)?;
        refuse_to_delete_user(app.db(), 1)?;
        for command in ["erase 1 --yes", "erase 1 --yes --json"] {
            let output = app.run_saying(command, 1, "a trigger refused")?;
            assert!(output.says("users") && !output.says(ANN), "{output}");
        }
        assert!(!state_text(&app)?.contains(ANN));
        app.ensure_unchanged()?;
    }
    Ok(())
}

#[test]
fn looking_creates_no_state() -> Result<()> {
    let app = Fixture::new(Backend::Sqlite)?;
    for (command, code) in
        [("check", 0), ("plan 1 --scan", 0), ("verify 1", 4), ("state rebind", 2)]
    {
        app.run(command, code)?;
        assert!(!app.has(".oblivio"), "{command}");
    }
    app.ensure_unchanged()
}

#[test]
fn only_the_owner_may_read_the_state() -> Result<()> {
    let app = with_state(Backend::Sqlite)?;
    for (path, mode) in [(".oblivio", 0o700), (".oblivio/key", 0o600), (".oblivio/state.db", 0o600)]
    {
        let permissions = fs::metadata(app.project.folder().join(path))?.permissions();
        assert_eq!(permissions.mode() & 0o777, mode, "{path}");
    }
    Ok(())
}

#[test]
fn a_missing_or_wrong_key_stops_everything_until_it_is_restored() -> Result<()> {
    let app = with_state(Backend::Sqlite)?;
    let key = app.project.read(".oblivio/key")?;

    fs::remove_file(app.project.folder().join(".oblivio/key"))?;
    every_command_stops(&app, "cannot read the state's key")?;
    assert!(!app.has(".oblivio/key"));

    app.project.write(".oblivio/key", "0".repeat(64))?;
    every_command_stops(&app, "not the key")?;

    app.project.write(".oblivio/key", key)?;
    app.run("erase 2 --yes", 0).map(drop)
}

#[test]
fn a_key_from_the_environment_is_not_written_down() -> Result<()> {
    let mut app = Fixture::extended(Backend::Sqlite, "", "[state]\nkey = 'env:OBLIVIO_KEY'")?;
    app.run_saying("erase 1 --yes", 2, "OBLIVIO_KEY is not set")?;
    app.project.set_env("OBLIVIO_KEY", "hunter2");
    assert!(!app.run_saying("erase 1 --yes", 2, "fewer than 32")?.says("hunter2"));
    app.ensure_unchanged()?;

    app.project.set_env("OBLIVIO_KEY", "hunter2".repeat(5));
    app.run("erase 1 --yes", 0)?;
    assert!(!app.has(".oblivio/key") && !state_text(&app)?.contains("hunter2"));

    app.project.set_env("OBLIVIO_KEY", "hunter3".repeat(5));
    every_command_stops(&app, "not the key")
}

#[test]
fn a_state_from_a_newer_release_is_refused() -> Result<()> {
    let app = with_state(Backend::Sqlite)?;
    let url = format!("sqlite://{}/.oblivio/state.db", app.project.folder().display());
    Connection::open(&url)?.execute("UPDATE oblivio_format SET version = 1000")?;
    every_command_stops(&app, "newer release")
}

#[test]
fn another_database_is_refused_until_the_state_is_rebound() -> Result<()> {
    for backend in databases() {
        let (mut app, clone) = (with_state(backend)?, Fixture::new(backend)?);
        app.set_url(clone.db().url());
        every_command_stops(&app, "oblivio state rebind")?;
        clone.ensure_unchanged()?;

        app.run("state rebind", 0)?;
        app.run("erase 2 --yes", 0)?;
        clone.ensure_changed_as_by(&without("2"))?;

        app.set_url(app.db().url());
        every_command_stops(&app, "oblivio state rebind")?;
    }
    Ok(())
}

#[test]
fn rebind_also_admits_both_addresses() -> Result<()> {
    let (mut app, clone) = (with_state(Backend::Sqlite)?, Fixture::new(Backend::Sqlite)?);
    app.set_url(clone.db().url());
    app.run("state rebind --also", 0)?;
    app.run("plan 2", 0)?;
    app.set_url(app.db().url());
    app.run("plan 2", 0).map(drop)
}

#[test]
fn a_later_account_with_an_erased_key_goes_only_when_asked_for() -> Result<()> {
    let app = with_state(Backend::Sqlite)?;
    let later = "INSERT INTO users VALUES (1, 'dee@example.test', '2025-01-01');
                 INSERT INTO notes VALUES (1, 1, 'new');";
    app.db().execute(later)?;
    app.run_saying("erase 1 --yes", 3, "--new-account")?;
    app.ensure_changed_as_by(&(without("1") + later))?;

    app.run("erase 1 --yes --new-account", 0)?;
    app.ensure_changed_as_by(&without("1"))
}
