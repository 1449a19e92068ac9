//! A rule's `pause`: rows that change for the length of the window.

use anyhow::Result;

use crate::fixture::{App, HOUR, Layout, cut_off, on_each, without};

const SETUP: &str = "
CREATE TABLE subscriptions (id integer PRIMARY KEY, user_id integer REFERENCES users (id), state varchar(9));
CREATE TABLE readers (email varchar(80) PRIMARY KEY, is_on integer);
INSERT INTO subscriptions VALUES (1, 1, 'daily'), (2, 1, 'off'), (3, 1, NULL), (4, 1, 'daily'), (5, 2, 'daily');
INSERT INTO readers VALUES ('Ann@example.test', 1), ('bob@example.test', 1), ('gus@example.test', 1);";

const RULES: &str = "
subscriptions.user_id = { action = 'delete', pause = { state = 'off' } }
readers.email = { action = 'delete', to = '@email', pause = { is_on = 0 } }";

const PAUSED: &str = "UPDATE subscriptions SET state = 'off' WHERE user_id = 1;
UPDATE readers SET is_on = 0 WHERE email = 'Ann@example.test';";

#[test]
fn a_cancel_puts_back_what_nobody_has_changed_since() -> Result<()> {
    on_each(|layout| {
        let app = App::extended(layout, SETUP, RULES)?;
        for _ in 0..2 {
            app.run("request 1", 0)?;
            app.ensure_changed_as_by(&(cut_off("1") + PAUSED))?;
        }
        let change = "UPDATE subscriptions SET state = 'weekly' WHERE id = 3;
            DELETE FROM subscriptions WHERE id = 4; INSERT INTO subscriptions VALUES (4, 3, 'off');";
        app.db().execute(change)?;
        app.run("cancel 1", 0)?;
        app.ensure_changed_as_by(&format!("{change} DELETE FROM sessions WHERE user_id = 1"))
    })
}

#[test]
fn paused_rows_are_erased_as_their_rules_say() -> Result<()> {
    on_each(|layout| {
        let app = App::extended(layout, SETUP, RULES)?;
        app.run("request 1", 0)?;
        app.work_after(15 * 24 * HOUR)?;
        let gone = "DELETE FROM subscriptions WHERE user_id = 1; DELETE FROM readers WHERE email = 'Ann@example.test';";
        app.ensure_changed_as_by(&(gone.to_owned() + &without("1")))
    })
}

#[test]
fn a_guests_rows_are_paused_too_and_a_suspension_pauses_nothing() -> Result<()> {
    let app = App::extended(Layout::SQLITE, SETUP, RULES)?;
    app.run("suspend 2", 0)?;
    app.run("request --identifier gus@example.test", 0)?;
    let suspended = "UPDATE users SET status = 'suspended' WHERE id = 2;";
    app.ensure_changed_as_by(&format!(
        "{suspended} UPDATE readers SET is_on = 0 WHERE email = 'gus@example.test'"
    ))?;
    app.run("cancel --identifier gus@example.test", 0)?;
    app.ensure_changed_as_by(suspended)
}

#[test]
fn a_pause_that_fails_is_finished_by_the_worker_and_can_be_cancelled() -> Result<()> {
    let app = App::extended(Layout::SQLITE, SETUP, RULES)?;
    app.db().execute(
        "CREATE TRIGGER no BEFORE UPDATE ON readers BEGIN SELECT RAISE(ABORT, 'no'); END",
    )?;
    app.run_saying("request 1", 1, "the request is accepted")?;
    app.db().execute("DROP TRIGGER no")?;
    app.run("work --once", 0)?;
    app.ensure_changed_as_by(&(cut_off("1") + PAUSED))?;
    app.run("cancel 1", 0)?;
    app.ensure_changed_as_by("DELETE FROM sessions WHERE user_id = 1")
}

#[test]
fn a_pause_of_a_column_that_the_erasure_reads_is_refused() -> Result<()> {
    let rules = RULES.replace(
        "action = 'delete', pause",
        "action = 'delete', when = 'state IS NULL OR id > 0', pause",
    );
    App::extended(Layout::SQLITE, SETUP, &rules)?.run_saying("check", 2, "bad-pause").map(drop)
}
