//! Other people's transactions, and tables that have none.

use anyhow::Result;
use oblivio_testkit::Backend;

use super::{SCHEMA, on_both};
use crate::fixture::{Fixture, POLICY, without};

#[test]
fn a_lock_on_someone_elses_rows_holds_nothing_up() -> Result<()> {
    // So many of the rows are account 1's that the server would rather read them all.
    let setup = "INSERT INTO notes VALUES (4, 1), (5, 1), (6, 1), (7, 1), (8, 1), (9, 1);
        INSERT INTO users VALUES (3, 'cyd@example.test', '2024-03-01'); ANALYZE TABLE notes, users";
    on_both(setup, "", |app| {
        let mut other = app.db().connect()?;
        other.execute("BEGIN; UPDATE notes SET id = 30 WHERE id = 3; SELECT * FROM users WHERE id = 2 FOR UPDATE")?;
        app.run("erase 1 3 --yes", 0)?;
        other.execute("ROLLBACK")?;
        app.ensure_changed_as_by(&without("1, 3"))
    })
}

#[test]
fn an_erasure_that_waits_takes_no_gap_from_others() -> Result<()> {
    on_both("", "", |app| {
        let mut other = app.db().connect()?;
        other.execute("BEGIN; SELECT * FROM notes WHERE id = 2 FOR UPDATE")?;
        let mut erasing = app.project.spawn(["erase", "1", "--yes", "--atomic"])?;
        let waits = "SELECT count(*) > 0 FROM information_schema.PROCESSLIST \
            WHERE DB = DATABASE() AND INFO LIKE '/* oblivio%notes%FOR UPDATE'";
        while !app.db().holds(waits)? {
            anyhow::ensure!(!erasing.has_ended()?, "it never waited");
        }
        // In the index on `user_id`, this row comes just before those that are locked.
        let newcomer = "INSERT INTO users VALUES (0, 'new@example.test', '2025-01-01'); INSERT INTO notes VALUES (0, 0);";
        app.db().execute(&format!("SET innodb_lock_wait_timeout = 1; {newcomer}"))?;
        other.execute("ROLLBACK")?;
        erasing.wait()?.ensure_code(0)?;
        app.ensure_changed_as_by(&format!("{newcomer}{}", without("1")))
    })
}

#[test]
fn a_table_with_no_transactions_is_named_and_never_promised_a_rollback() -> Result<()> {
    let setup = "CREATE TABLE hits (id integer PRIMARY KEY, user_id integer, INDEX (user_id)) ENGINE = MyISAM;
        INSERT INTO hits VALUES (1, 1), (2, 2)";
    on_both(setup, "hits.user_id = 'delete users'", |app| {
        app.run_saying("check", 0, "ALTER TABLE `hits` ENGINE = InnoDB")?;
        app.run_saying("erase 1 --yes --atomic", 1, "`hits` has no transactions")?;
        app.ensure_unchanged()?;
        app.run("erase 1 --yes", 0)?;
        app.ensure_changed_as_by(&format!("DELETE FROM hits WHERE id = 1; {}", without("1")))
    })
}

#[test]
fn a_table_that_keeps_its_history_is_refused() -> Result<()> {
    if !Backend::MariaDb.is_available() {
        return Ok(());
    }
    let app = Fixture::custom(
        Backend::MariaDb,
        &format!("{SCHEMA} ALTER TABLE notes ADD SYSTEM VERSIONING"),
        POLICY,
    )?;
    app.run_saying("erase 1 --yes", 2, "DROP SYSTEM VERSIONING")?;
    assert!(app.db().holds("SELECT count(*) = 3 FROM notes")?);
    Ok(())
}
