//! A database that cannot be reached, read or written: the cause is named and nothing changes.

use anyhow::Result;
use oblivio_testkit::{Backend, Postgres};

use crate::fixture::{Fixture, databases, postgres, without};

const COMMANDS: [&str; 5] =
    ["check", "plan 1", "erase 1 --yes --json", "verify 1", "init --policy new.toml"];

#[test]
fn a_wrong_password_is_named_and_not_repeated() -> Result<()> {
    let Some(backend) = postgres() else { return Ok(()) };
    let mut app = Fixture::new(backend)?;
    app.set_url(app.db().url_with(Postgres::USER, "hunter2"));
    for command in COMMANDS {
        let output = app.run_saying(command, 1, "password")?;
        assert!(!output.says("hunter2"), "{output}");
    }
    assert!(!app.has(".oblivio") && !app.has("new.toml"));
    app.ensure_unchanged()
}

#[test]
fn a_malformed_url_is_named_and_not_repeated() -> Result<()> {
    let Some(backend) = postgres() else { return Ok(()) };
    let mut app = Fixture::new(backend)?;
    let url = app.db().url_with(Postgres::USER, "hunter2");
    for malformed in [
        url.replace("hunter2", "a#hunter2"),
        url.replace("hunter2", "a/hunter2"),
        url.replace("hunter2", "a?hunter2"),
        url.replace("postgres://", "mongodb://"),
        url.replace("postgres://", "postgres:"),
        format!("{url}?sslmode=surely"),
        "user=postgres password=hunter2".to_owned(),
    ] {
        app.set_url(malformed);
        for command in COMMANDS {
            let output = app.run_saying(command, 2, "URL")?;
            assert!(!output.says("hunter2"), "{output}");
        }
    }
    app.ensure_unchanged()
}

#[test]
fn an_unset_variable_is_named() -> Result<()> {
    let app = Fixture::extended(Backend::Sqlite, "", "[database]\nurl = 'env:OBLIVIO_UNSET'")?;
    app.run_saying("erase 1 --yes", 2, "OBLIVIO_UNSET is not set")?;
    app.ensure_unchanged()
}

#[test]
fn a_missing_sqlite_file_is_never_created() -> Result<()> {
    let mut app = Fixture::new(Backend::Sqlite)?;
    for url in ["gone.db", "sqlite://gone.db", "file:gone.db?mode=rwc"] {
        app.set_url(url);
        for command in COMMANDS {
            let output = app.run_saying(command, 2, "no such file")?;
            assert!(output.says("gone.db"), "{output}");
        }
    }
    assert!(!app.has("gone.db") && !app.has(".oblivio") && !app.has("new.toml"));
    Ok(())
}

#[test]
fn a_file_that_is_no_database_is_left_as_it_is() -> Result<()> {
    let mut app = Fixture::new(Backend::Sqlite)?;
    let dump = "INSERT INTO users VALUES (1);\n".repeat(50);
    app.project.write("dump.sql", &dump)?;
    app.set_url("dump.sql");
    app.run_saying("erase 1 --yes", 2, "not an SQLite database")?;
    assert_eq!(app.project.read("dump.sql")?, dump);
    Ok(())
}

#[test]
fn a_locked_database_is_named_and_can_be_erased_from_later() -> Result<()> {
    // Side by side, since each waits ten seconds for the lock.
    let mut attempts = Vec::new();
    for backend in databases() {
        let app = Fixture::new(backend)?;
        let mut application = app.db().connect()?;
        application.execute("BEGIN; UPDATE notes SET body = 'z' WHERE id = 2")?;
        attempts.push((app.project.spawn(["erase", "1", "--yes"])?, application, app));
    }
    for (erasing, application, app) in attempts {
        let output = erasing.wait()?.ensure_code(1)?;
        assert!(output.says("locked"), "{output}");
        drop(application);
        app.ensure_unchanged()?;

        app.run("erase 1 --yes", 0)?;
        app.ensure_changed_as_by(&without("1"))?;
    }
    Ok(())
}

#[test]
fn a_read_only_database_can_be_planned_on_but_not_erased_from() -> Result<()> {
    for backend in databases() {
        let app = Fixture::new(backend)?;
        match app.db().file() {
            // Permissions do not stop root. A write version from the future stops everyone.
            Some(file) => {
                let mut bytes = std::fs::read(file)?;
                bytes[18] = 3;
                std::fs::write(file, bytes)?;
            }
            None => app.db().execute(
                "DO $$ BEGIN EXECUTE format(
                     'ALTER DATABASE %I SET default_transaction_read_only = on', current_database()
                 ); END $$",
            )?,
        }
        app.run("plan 1", 0)?;
        app.run_saying("erase 1 --yes", 1, "read-only")?;
        app.ensure_unchanged()?;
    }
    Ok(())
}

#[test]
fn the_grants_that_check_prints_are_enough() -> Result<()> {
    let Some(backend) = postgres() else { return Ok(()) };
    let setup = r#"
        CREATE SCHEMA "Help Desk";
        CREATE TABLE "Help Desk".tickets (id integer PRIMARY KEY, user_id integer REFERENCES users);
        CREATE INDEX ON "Help Desk".tickets (user_id);
        INSERT INTO "Help Desk".tickets VALUES (1, 1), (2, 2);
        CREATE TABLE logs (line text);"#;
    let mut app = Fixture::extended(backend, setup, r#""Help Desk.tickets.user_id" = "detach""#)?;
    app.db().execute("CREATE ROLE newcomer LOGIN PASSWORD 'newcomer'")?;
    app.set_url(app.db().url_as("newcomer"));

    insta::assert_snapshot!("missing_rights", app.run("check", 2)?.stderr);
    app.run_saying("erase 1 --yes", 2, "GRANT")?;
    app.ensure_unchanged()?;

    for finding in app.run("check --json", 2)?.json_lines()? {
        let help = finding["help"].as_str().unwrap_or_default();
        for grant in help.lines().filter(|line| line.starts_with("GRANT")) {
            app.db().execute(grant)?;
        }
    }
    app.run("check", 0)?;
    app.run("erase 1 --yes", 0)?;
    let detach = r#"UPDATE "Help Desk".tickets SET user_id = NULL WHERE id = 1;"#;
    app.ensure_changed_as_by(&format!("{detach}{}", without("1")))
}

#[test]
fn a_table_that_the_scan_may_not_read_is_not_called_clean() -> Result<()> {
    let Some(backend) = postgres() else { return Ok(()) };
    let mut app = Fixture::extended(backend, "CREATE TABLE logs (line text);", "")?;
    app.db().execute(
        "CREATE ROLE purblind LOGIN PASSWORD 'purblind';
         GRANT SELECT, UPDATE, DELETE ON users, notes TO purblind",
    )?;
    app.set_url(app.db().url_as("purblind"));
    app.run_saying("erase 1 --yes", 4, "Not verified: logs")?;
    app.ensure_changed_as_by(&without("1"))
}
