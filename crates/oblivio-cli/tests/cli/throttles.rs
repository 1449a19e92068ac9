//! `[throttle]`: an erasure that gives way, and says to what.

use anyhow::{Context, Result, ensure};
use oblivio_testkit::{Backend, Replica, Running, eventually};

use crate::fixture::{Fixture, POLICY, postgres, without};

const PLAIN: &str = "
CREATE TABLE users (id integer PRIMARY KEY, email varchar(80) NOT NULL, created_at varchar(20));
CREATE TABLE notes (id integer PRIMARY KEY, user_id integer, FOREIGN KEY (user_id) REFERENCES users (id));
CREATE INDEX notes_by_user ON notes (user_id);
INSERT INTO users VALUES (1, 'ann@example.test', '2024-01-01'), (2, 'bob@example.test', '2024-02-01');
INSERT INTO notes VALUES (1, 1), (2, 1), (3, 2)";

fn throttled(backend: Backend, lines: &str) -> Result<Fixture> {
    Fixture::custom(backend, PLAIN, &format!("{POLICY}[throttle]\n{lines}"))
}

/// Starts to erase account 1, and returns once that says what it waits for.
fn waiting_for(app: &Fixture, what: &str) -> Result<Running> {
    let mut erasing = app.project.spawn(["erase", "1", "--yes"])?;
    eventually(what, || {
        let (has_ended, (_, said)) = (erasing.has_ended()?, erasing.printed()?);
        let has_said = said.contains(&format!("waiting for {what}"));
        ensure!(has_said || !has_ended, "it did not wait: {said}");
        Ok(has_said.then_some(()))
    })?;
    Ok(erasing)
}

#[test]
fn a_limit_of_rows_makes_it_wait() -> Result<()> {
    let app = throttled(Backend::Sqlite, "rows_per_second = 1\nbatch_time = '20ms'")?;
    waiting_for(&app, "`rows_per_second`")?.wait()?.ensure_code(0)?;
    app.ensure_changed_as_by(&without("1"))
}

#[test]
fn it_waits_while_a_replica_is_behind() -> Result<()> {
    let Some(backend) = postgres() else { return Ok(()) };
    let (app, replica) = (throttled(backend, "replica_lag = '500ms'")?, Replica::start()?);
    // Its lag never ends, and must not count.
    let _archiver = Replica::archiver(app.project.folder())?;
    replica.pause()?;
    eventually("both are behind", || {
        app.db().execute("UPDATE notes SET id = id WHERE id = 3")?;
        let lags = "SELECT count(DISTINCT replay_lsn IS NULL) = 2 FROM pg_stat_replication
            WHERE replay_lag > interval '1s'";
        Ok(app.db().holds(lags)?.then_some(()))
    })?;
    let erasing = waiting_for(&app, "a replica")?;
    app.ensure_unchanged()?;
    replica.resume()?;
    erasing.wait()?.ensure_code(0)?;
    app.ensure_changed_as_by(&without("1"))
}

#[test]
fn it_waits_while_others_wait_for_locks_but_ends_access_at_once() -> Result<()> {
    for backend in postgres().into_iter().chain(Backend::available_mysql()) {
        let app = throttled(backend, "lock_waiters = 0")?;
        let policy = app.project.read("oblivio.toml")?;
        let revoking = policy.replace("\"delete\"", "{ action = 'delete', at = 'revoke' }");
        app.project.write("oblivio.toml", revoking)?;
        let (mut holder, mut waiter) = (app.db().connect()?, app.db().connect()?);
        let change = "UPDATE notes SET user_id = 2 WHERE id = 3";
        holder.execute(&format!("BEGIN; {change}"))?;
        let waiter = std::thread::spawn(move || waiter.execute(change));
        let waits = match backend.is_postgres() {
            true => {
                "pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'"
            }
            false => {
                "information_schema.PROCESSLIST WHERE DB = DATABASE() AND INFO LIKE 'UPDATE notes%'"
            }
        };
        let waits = format!("SELECT count(*) > 0 FROM {waits}");
        eventually("it waits", || Ok(app.db().holds(&waits)?.then_some(())))?;

        let erasing = waiting_for(&app, "other sessions").context(backend)?;
        app.ensure_changed_as_by("DELETE FROM notes WHERE user_id = 1")?;
        holder.execute("COMMIT")?;
        waiter.join().ok().context("the waiter panicked")??;
        erasing.wait()?.ensure_code(0)?;
        app.ensure_changed_as_by(&without("1"))?;
    }
    Ok(())
}

#[test]
fn a_limit_that_cannot_be_kept_is_refused() -> Result<()> {
    for (line, words) in [
        ("replica_lag = '5s'", "cannot measure"),
        ("lock_waiters = 3", "cannot measure"),
        ("rows_per_second = 0", "from 1 to"),
        ("batch_time = '0s'", "from 1ms to 1h"),
        ("batch_time = '9999y'", "from 1ms to 1h"),
    ] {
        let app = throttled(Backend::Sqlite, line)?;
        app.run_saying("erase 1 --yes", 2, words)?;
        app.ensure_unchanged()?;
    }
    Ok(())
}

#[test]
fn a_role_that_cannot_see_the_lag_is_told_the_grant() -> Result<()> {
    let Some(backend) = postgres() else { return Ok(()) };
    let mut app = throttled(backend, "replica_lag = '1h'")?;
    let role =
        app.db().query("SELECT current_database()")?.concat().remove(0).context("no name")?;
    app.db().execute(&format!(
        "CREATE ROLE {role} LOGIN PASSWORD '{role}'; GRANT ALL ON users, notes TO {role}"
    ))?;
    app.set_url(app.db().url_as(&role));
    app.run_saying("check", 2, "GRANT pg_read_all_stats")?;
    app.db().execute(&format!("GRANT pg_read_all_stats TO {role}"))?;
    app.run("erase 1 --yes", 0)?;
    app.ensure_changed_as_by(&without("1"))
}
