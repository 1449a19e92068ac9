//! What a request and an idle worker leave unread, so that their time does not grow with the accounts.

use anyhow::Result;
use oblivio_testkit::Backend;

use crate::fixture::{Fixture, databases};

const SCHEMA: &str = "
CREATE TABLE users (id integer PRIMARY KEY, email text NOT NULL, status text NOT NULL);
CREATE TABLE resets (id integer PRIMARY KEY, email text NOT NULL);";

const POLICY: &str = r#"version = 1
[subject]
table = "users"
suspend = { status = "suspended" }
identifiers.email = ["users.email"]
[rules]
resets.email = { action = "delete", to = "@email", at = "revoke" }
"#;

#[test]
fn a_request_revokes_by_an_address_only_if_nobody_else_has_it() -> Result<()> {
    let rows = "
        INSERT INTO users VALUES (1, 'ann@example.test', 'on'), (2, 'Ann@example.test', 'on'), (3, 'cyd@example.test', 'on');
        INSERT INTO resets VALUES (1, 'ann@example.test'), (3, 'cyd@example.test');";
    for backend in databases() {
        let app = Fixture::custom(backend, &format!("{SCHEMA}{rows}"), POLICY)?;
        app.run("request 1", 0)?;
        app.run("request 3", 0)?;
        app.ensure_changed_as_by(
            "UPDATE users SET status = 'suspended' WHERE id <> 2; DELETE FROM resets WHERE id = 3",
        )?;
    }
    Ok(())
}

#[test]
fn the_worker_looks_at_500_pending_cases_at_a_time_and_comes_round_to_all() -> Result<()> {
    let rows = Vec::from_iter((1..=600).map(|id| format!("({id}, 'u{id}@example.test', 'on')")));
    let setup = format!("{SCHEMA} INSERT INTO users VALUES {}", rows.join(", "));
    let app = Fixture::custom(Backend::Sqlite, &setup, POLICY)?;
    app.project.write("ids", String::from_iter((1..=600).map(|id| format!("{id}\n"))))?;
    app.run("request --file ids", 0)?;
    app.db().execute("UPDATE users SET status = 'on'")?;
    for flagged in [500, 600] {
        app.project.run_line("work --once")?;
        let cases = app.project.run_line("status --json")?.stdout;
        assert_eq!(cases.lines().filter(|case| case.contains("switched_on")).count(), flagged);
    }
    Ok(())
}
