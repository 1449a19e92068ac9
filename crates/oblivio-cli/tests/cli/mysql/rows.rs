//! Rows with no key, rows in a circle, and tables that are read a range at a time.

use anyhow::Result;

use super::on_both;
use crate::fixture::without;

#[test]
fn rows_with_no_key_are_told_apart_by_their_bytes_and_counted_with_their_copies() -> Result<()> {
    let setup = "
        CREATE TABLE visits (user_id integer, page varchar(9), INDEX (user_id));
        INSERT INTO visits VALUES (1, 'a'), (1, 'a'), (1, 'A'), (1, NULL), (1, ''), (2, 'a'), (NULL, 'a')";
    let rules = "visits.user_id = [{ action = 'detach', to = 'users', when = 'ascii(page) = 65' }, { action = 'delete', to = 'users' }]";
    on_both(setup, rules, |app| {
        let result = app.run("erase 1 --yes --json", 0)?.json()?;
        assert_eq!(result["tables"]["visits"]["deleted"], 4, "{result}");
        app.ensure_changed_as_by(&format!(
            "DELETE FROM visits WHERE user_id = 1; INSERT INTO visits VALUES (NULL, 'A'); {}",
            without("1")
        ))
    })
}

#[test]
fn a_kept_row_with_no_key_is_found_again_after_it_was_written() -> Result<()> {
    let setup = "
        CREATE TABLE log (user_id integer, n decimal(6, 2), code char(5) CHARSET latin1, day datetime(3),
            seen timestamp NOT NULL DEFAULT '2020-01-01' ON UPDATE current_timestamp);
        INSERT INTO log (user_id, n) VALUES (1, 1), (1, 1), (1, 5), (2, 1)";
    let rules = "log.user_id = { action = 'detach', to = 'users', set = { n.sql = 'n + 1', code = 'é ', day = '2021-02-03' } }";
    on_both(setup, rules, |app| {
        app.run("erase 1 --yes", 0)?;
        app.ensure_changed_as_by(&format!(
            "UPDATE log SET user_id = NULL, n = n + 1, code = 'é', day = '2021-02-03', seen = seen WHERE user_id = 1; {}",
            without("1")
        ))
    })
}

#[test]
fn rows_that_point_at_each_other_go_together() -> Result<()> {
    let setup = "
        CREATE TABLE turns (id integer PRIMARY KEY, user_id integer, next_id integer, FOREIGN KEY (next_id) REFERENCES turns (id));
        INSERT INTO turns VALUES (1, 1, NULL), (2, 1, 1), (3, 1, 3), (4, 2, 2);
        UPDATE turns SET next_id = 2 WHERE id = 1";
    on_both(setup, "turns.user_id = 'delete users'\nturns.next_id = 'detach'", |app| {
        app.run("erase 1 --yes", 0)?;
        app.ensure_changed_as_by(&format!(
            "UPDATE turns SET next_id = NULL; DELETE FROM turns WHERE id < 4; {}",
            without("1")
        ))
    })
}

/// 21,000 events are two ranges, whose border lies inside one value of the key's first part.
#[test]
fn a_key_of_two_parts_is_walked_whole() -> Result<()> {
    let setup = "
        CREATE TABLE events (a integer, b integer, user_id integer, PRIMARY KEY (a, b));
        INSERT INTO events WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 149)
        SELECT x.i, y.i, IF(y.i IN (0, 49, 50, 149) OR x.i < 9, 1, 2) FROM n x, n y WHERE x.i < 140";
    on_both(setup, "events.user_id = 'delete users'", |app| {
        let result = app.run("erase 1 --yes --json", 0)?.json()?;
        assert_eq!(result["tables"]["events"]["deleted"], 9 * 150 + 131 * 4);
        app.ensure_changed_as_by(&format!("DELETE FROM events WHERE user_id = 1; {}", without("1")))
    })
}
