//! Databases that cannot be drafted for, or only in part.

use anyhow::Result;
use oblivio_testkit::Backend;

use super::{USERS, accepted, drafts, has, project};
use crate::fixture::postgres;

#[test]
fn with_no_clear_accounts_it_says_so_and_writes_nothing() -> Result<()> {
    for (setup, words) in [
        ("CREATE TABLE a (id integer); DROP TABLE a", "the database has no tables"),
        ("CREATE TABLE boats (id integer PRIMARY KEY)", "no table looks like the accounts"),
        (
            &format!("{USERS} CREATE TABLE customers (id integer PRIMARY KEY, email text)"),
            "several tables look like the accounts (`users`, `customers`)",
        ),
    ] {
        let project = project(Backend::Sqlite, setup)?;
        let refused = project.run_line("init")?.ensure_code(2)?;
        assert!(refused.says(words) && refused.says("--subject"), "{refused}");
        assert!(project.read("oblivio.toml").is_err());
    }
    Ok(())
}

#[test]
fn a_table_that_cannot_be_read_is_listed_and_still_gets_its_rules() -> Result<()> {
    let Some(backend) = postgres() else { return Ok(()) };
    let setup = "
        CREATE TABLE secrets (user_id integer NOT NULL REFERENCES users);
        CREATE TABLE diaries (user_id integer NOT NULL REFERENCES users); ALTER TABLE diaries ENABLE ROW LEVEL SECURITY;
        DO $$ BEGIN CREATE ROLE drafter LOGIN PASSWORD 'drafter'; EXCEPTION WHEN duplicate_object THEN END $$;
        GRANT SELECT ON users, diaries TO drafter;";
    let mut project = project(backend, &format!("{USERS}{setup}"))?;
    project.set_env("DATABASE_URL", project.db().url_as("drafter"));
    let drafted = project.run_line("init --json")?.ensure_code(0)?;
    assert_eq!(drafted.json()?["unreadable"], serde_json::json!(["diaries", "secrets"]));
    has(
        &project.read("oblivio.toml")?,
        &["This database role cannot read all of secrets", "secrets.user_id = \"delete\""],
    )
}

#[test]
fn a_librarys_tables_are_left_to_its_part() -> Result<()> {
    let setup = "CREATE TABLE oblivio_pins_meta (format integer); CREATE TABLE oblivio_pins (user_id text);";
    drafts(setup, &["include = [\"pins\"]", "!oblivio_pins"])
}

#[test]
fn check_warns_of_an_identifier_that_looks_encrypted() -> Result<()> {
    for (column, value, is_warned) in [
        ("email", r#"{"p":"n7J0/ol+a7DRMeaE","h":{"iv":"DXZMDWUKfp3bg/Yu"}}"#, true),
        ("email", "bjdKMC9vbCthN0RSTWVhRURYWk1EV1VLZnAzYmcvWXU=", true),
        ("email_ciphertext", "x", true),
        ("email", "a-very-long-name-of-more-than-32-letters@example.test", false),
    ] {
        let setup = format!(
            "CREATE TABLE users (id integer PRIMARY KEY, {column} text); INSERT INTO users VALUES (1, '{value}')"
        );
        let project = project(Backend::Sqlite, &setup)?;
        accepted(&project)?;
        let checked = project.run_line("check")?;
        assert_eq!(
            checked.says(&format!("`users.{column}` looks encrypted")),
            is_warned,
            "{checked}"
        );
        assert!(value.len() == 1 || !checked.says(value));
    }
    Ok(())
}

#[test]
fn a_thousand_tables_are_drafted() -> Result<()> {
    let table = |at: usize| {
        let (parent, person) = (at / 10, ["user_id", "author_id", "updated_by", "size"][at % 4]);
        format!(
            "CREATE TABLE thing{at}s (id integer PRIMARY KEY, thing{parent}_id integer, {person} integer NOT NULL, title text);"
        )
    };
    let project = project(
        Backend::Sqlite,
        &format!("BEGIN; {USERS}{} COMMIT", String::from_iter((0..1000).map(table))),
    )?;
    let drafted = project.run_line("init --json")?.ensure_code(0)?.json()?;
    assert!(
        drafted["rules"].as_u64() >= Some(750) && drafted["review"].as_u64() <= Some(15),
        "{drafted}"
    );
    Ok(())
}

#[test]
fn init_says_what_its_rehearsal_leaves_and_what_it_did_not_search() -> Result<()> {
    let project = project(
        Backend::Sqlite,
        "CREATE TABLE users (id integer PRIMARY KEY, email text, last_ip text);
         INSERT INTO users VALUES (1, 'ann@example.test', '203.0.113.7');
         CREATE TABLE blocked (line text); INSERT INTO blocked VALUES ('from 203.0.113.7');
         CREATE TABLE hits (id integer PRIMARY KEY, path text);
         INSERT INTO hits WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i <= 200000) SELECT i, '/' FROM n;",
    )?;
    let drafted = project.run_line("init")?.ensure_code(0)?;
    assert!(drafted.says("Would be left: blocked.line."), "{drafted}");
    assert!(drafted.says("Only the latest rows were searched of: hits."), "{drafted}");
    assert!(project.read("oblivio.toml")?.contains("blocked.line still named the person"));
    Ok(())
}

#[test]
fn a_subject_that_is_no_table_of_accounts_is_questioned() -> Result<()> {
    let setup = "CREATE TABLE users (id integer PRIMARY KEY, email text);
                 CREATE TABLE events (id integer PRIMARY KEY, user_id integer REFERENCES users);";
    for (subject, is_questioned) in [("events", true), ("users", false)] {
        let project = project(Backend::Sqlite, setup)?;
        project.run(["init", "--subject", subject])?.ensure_code(0)?;
        let draft = project.read("oblivio.toml")?;
        assert_eq!(draft.contains("does not look like the table of accounts"), is_questioned);
    }
    Ok(())
}
