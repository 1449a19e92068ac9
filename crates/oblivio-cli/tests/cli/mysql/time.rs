//! Times that move by themselves, dates that are none, and the server's zone.

use anyhow::Result;

use super::{on_both, on_both_alone};
use crate::fixture::without;

const SELF_MOVING: &str = "timestamp NOT NULL DEFAULT '2020-01-01' ON UPDATE current_timestamp";

#[test]
fn a_time_that_moves_by_itself_is_not_when_an_account_was_made() -> Result<()> {
    on_both(&format!("ALTER TABLE users MODIFY created_at {SELF_MOVING}"), "", |app| {
        app.run_saying("request 1", 2, "changes whenever its row does")?;
        app.ensure_unchanged()
    })
}

#[test]
fn a_time_that_moves_by_itself_stays_when_another_cell_is_written() -> Result<()> {
    let setup = format!(
        "CREATE TABLE users (id integer PRIMARY KEY, live integer, seen {SELF_MOVING});
         CREATE TABLE log (id integer, user_id integer, at {SELF_MOVING}, PRIMARY KEY (id, at));
         INSERT INTO users (id, live) VALUES (1, 1), (2, 1);
         INSERT INTO log (id, user_id) VALUES (1, 1), (2, 2)"
    );
    let policy = "version = 1\nsubject = { table = 'users', suspend.live = 0 }\nrules.log.user_id = 'detach users'";
    on_both_alone(&setup, policy, |app| {
        app.run("request 1", 0)?;
        app.run("cancel 1", 0)?;
        app.ensure_unchanged()?;
        app.run("erase 1 --yes", 0)?;
        app.ensure_changed_as_by(
            "UPDATE log SET user_id = NULL, at = at WHERE id = 1; DELETE FROM users WHERE id = 1",
        )
    })
}

#[test]
fn a_record_with_the_zero_date_is_kept_from_today() -> Result<()> {
    let setup = "SET sql_mode = '';
        CREATE TABLE bills (id integer PRIMARY KEY, user_id integer, paid datetime NOT NULL);
        INSERT INTO bills VALUES (1, 1, '0000-00-00'), (2, 1, '2001-01-01'), (3, 2, '2001-01-01')";
    let rules = "bills.user_id = { action = 'detach', to = 'users', reason = 'tax', retain_for = '7y', retain_from = 'paid' }";
    on_both(setup, rules, |app| {
        app.run("erase 1 --yes", 0)?;
        app.ensure_changed_as_by(&format!(
            "UPDATE bills SET user_id = NULL WHERE id = 1; DELETE FROM bills WHERE id = 2; {}",
            without("1")
        ))
    })
}

#[test]
fn a_condition_on_the_time_is_questioned_if_the_server_is_not_in_utc() -> Result<()> {
    let setup = "CREATE TABLE loans (id integer PRIMARY KEY, user_id integer, due datetime)";
    let rules =
        "loans.user_id = { action = 'block', to = 'users', reason = 'lent', when = 'due > NOW()' }";
    on_both(setup, rules, |app| {
        // Every connection of the tests sets its own zone, so no other test notices.
        for (zone, is_questioned) in [("+09:00", true), ("+00:00", false)] {
            app.db().execute(&format!("SET GLOBAL time_zone = '{zone}'"))?;
            assert_eq!(app.run("check", 0)?.says("time-zone"), is_questioned);
        }
        Ok(())
    })
}
