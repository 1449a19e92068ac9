//! Shapes that are too large for the executor's simple paths.

use anyhow::Result;
use oblivio_testkit::Backend;

use crate::fixture::{Fixture, databases, postgres, without};

/// The start of a statement in which `n` has `i` from 1 to `last`.
fn counting_to(last: u32) -> String {
    format!("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {last})")
}

/// Revisions 1 to 5,200 are account 1's, and the rest account 2's. Each list is one circle.
fn erase_linked_list(backend: Backend, action: &str) -> Result<()> {
    let setup = format!(
        "CREATE TABLE revisions (
             id integer PRIMARY KEY, user_id integer REFERENCES users,
             previous_id integer REFERENCES revisions, next_id integer REFERENCES revisions
         );
         CREATE INDEX by_user ON revisions (user_id);
         CREATE INDEX by_previous ON revisions (previous_id);
         CREATE INDEX by_next ON revisions (next_id);
         {} INSERT INTO revisions SELECT i, CASE WHEN i <= 5200 THEN 1 ELSE 2 END,
             CASE WHEN i NOT IN (1, 5201) THEN i - 1 END,
             CASE WHEN i NOT IN (5200, 5210) THEN i + 1 END FROM n;",
        counting_to(5210)
    );
    let rules = format!(
        "revisions.user_id = 'delete'\nrevisions.previous_id = '{action}'\n\
         revisions.next_id = 'detach'\n[throttle]\nbatch_rows = 500"
    );
    let app = Fixture::extended(backend, &setup, &rules)?;
    let result = app.run("erase 1 --yes --json", 0)?.json()?;
    assert_eq!(result["tables"]["revisions"]["deleted"], 5200);
    app.ensure_changed_as_by(&format!("DELETE FROM revisions WHERE user_id = 1; {}", without("1")))
}

#[test]
fn a_long_doubly_linked_list_goes() -> Result<()> {
    databases().try_for_each(|backend| erase_linked_list(backend, "detach"))
}

#[test]
fn a_long_doubly_linked_list_goes_when_each_row_takes_the_next() -> Result<()> {
    databases().try_for_each(|backend| erase_linked_list(backend, "delete"))
}

/// 41,000 events are three ranges of keys, and two of Postgres's blocks. Account 1 has some at each
/// end of each range, and its address is in the last row, which is someone else's.
fn erase_by_walking(backend: Backend, key: &str, last: i64) -> Result<()> {
    let setup = format!(
        "CREATE TABLE events (id {key}, user_id integer, line text);
         {} INSERT INTO events SELECT {last} - 41001 + i, CASE WHEN i % 100 < 2 THEN 1 ELSE 2 END, '{}' FROM n;
         INSERT INTO events VALUES ({last}, 2, 'wrote to ann@example.test');",
        counting_to(41_000),
        "x".repeat(90)
    );
    let rules = "events.user_id = 'delete users'\n[throttle]\nbatch_rows = 300";
    let app = Fixture::extended(backend, &setup, rules)?;
    let result = app.run("erase 1 --yes --json", 4)?.json()?;
    assert_eq!(result["tables"]["events"]["deleted"], 820);
    assert_eq!(places(&result["residue"]), ["events.line: 1"]);
    app.ensure_changed_as_by(&format!("DELETE FROM events WHERE user_id = 1; {}", without("1")))
}

fn places(residue: &serde_json::Value) -> Vec<String> {
    let place =
        |it: &serde_json::Value| format!("{}.{}: {}", it["table"], it["column"], it["rows"]);
    residue.as_array().into_iter().flatten().map(|it| place(it).replace('"', "")).collect()
}

#[test]
fn a_large_table_with_no_index_is_walked_to_its_end() -> Result<()> {
    databases().try_for_each(|backend| erase_by_walking(backend, "integer PRIMARY KEY", 41_001))
}

#[test]
fn a_table_is_walked_up_to_the_largest_key_of_its_type() -> Result<()> {
    databases().try_for_each(|backend| {
        erase_by_walking(backend, "integer PRIMARY KEY", i32::MAX.into())?;
        erase_by_walking(backend, "bigint PRIMARY KEY", i64::MAX)
    })
}

#[test]
fn a_large_table_with_no_key_is_walked_to_its_end() -> Result<()> {
    postgres().map_or(Ok(()), |backend| erase_by_walking(backend, "integer", 41_001))
}

#[test]
fn the_server_keeps_back_no_row_that_points_by_text_or_by_uuid() -> Result<()> {
    let Some(backend) = postgres() else { return Ok(()) };
    let setup = "ALTER TABLE users ADD handle text UNIQUE, ADD token uuid UNIQUE;
         UPDATE users SET handle = 'Ann''s \"é\\' || id, token = md5(id::text)::uuid;
         CREATE TABLE visits (id integer PRIMARY KEY, a varchar(20), b uuid, c text, d text, e numeric);
         INSERT INTO visits (id, a) SELECT id, handle FROM users;
         INSERT INTO visits (id, b) SELECT 10 + id, token FROM users;
         INSERT INTO visits (id, c) SELECT 20 + id, upper(token::text) FROM users;
         INSERT INTO visits (id, d) VALUES (31, '1'), (32, '01'), (33, '11');
         INSERT INTO visits (id, e) VALUES (41, 1.00), (42, 1.5);";
    let rules = "visits.a = 'delete users.handle'\nvisits.b = 'delete users.token'\n\
         visits.c = 'delete users.token'\nvisits.d = 'delete users'\nvisits.e = 'delete users'";
    let app = Fixture::extended(backend, setup, rules)?;
    app.run("erase 1 --yes", 0)?;
    app.ensure_changed_as_by(&format!("DELETE FROM visits WHERE id % 10 = 1; {}", without("1")))
}

#[test]
fn the_server_keeps_back_no_row_that_the_scan_would_report() -> Result<()> {
    let Some(backend) = postgres() else { return Ok(()) };
    for (identifier, in_json) in [
        ("ann@example.test", r"ann\u0040example.test"),
        ("+15550100", r"\u002b15550100"),
        ("ann-marie", r"ann\u002dmarie"),
        ("annmarie", r"\u0061nnmarie"),
    ] {
        let setup = format!(
            "UPDATE users SET email = '{identifier}' WHERE id = 1;
             CREATE TABLE logs (id integer PRIMARY KEY, head text, line text);
             INSERT INTO logs VALUES
                 (1, NULL, upper('to {identifier}')), (2, 'plain', '[\"{in_json}\"]'), (3, 'a@b', 'none');"
        );
        let app = Fixture::extended(backend, &setup, "")?;
        let result = app.run("erase 1 --yes --json", 4)?.json()?;
        assert_eq!(places(&result["residue"]), ["logs.line: 2"], "{identifier}");
        app.ensure_changed_as_by(&without("1"))?;
    }
    Ok(())
}

#[test]
fn a_foreign_key_with_no_index_outlasts_the_roles_statement_timeout() -> Result<()> {
    let Some(backend) = postgres().filter(|_| oblivio_testkit::slow_suites_enabled()) else {
        return Ok(());
    };
    let setup = "CREATE TABLE visits (id integer PRIMARY KEY, user_id integer);
        INSERT INTO visits SELECT i, CASE WHEN i % 100000 = 0 THEN 1 ELSE 2 END FROM generate_series(1, 4000000) i;
        ALTER TABLE visits ADD FOREIGN KEY (user_id) REFERENCES users; ANALYZE visits;";
    let app = Fixture::extended(backend, setup, "visits.user_id = 'delete'")?;
    let limit = |time| {
        format!(
            "DO $$ BEGIN EXECUTE format('ALTER DATABASE %I SET statement_timeout = {time}', current_database()); END $$"
        )
    };
    app.db().execute(&limit(80))?;
    app.run("erase 1 --yes", 0)?;
    app.db().execute(&limit(0))?;
    assert!(app.db().holds("SELECT count(*) = 3999960 AND min(user_id) = 2 AND (SELECT count(*) FROM users) = 2 FROM visits")?);
    Ok(())
}
