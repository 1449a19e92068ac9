//! Ways to get in an erasure's way at a known point.

use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use oblivio_testkit::{Running, Scratch};

/// On Postgres: some connection to this database is waiting for a lock.
pub const SOMEONE_WAITS: &str = "SELECT count(*) > 0 FROM pg_stat_activity
    WHERE datname = current_database() AND wait_event_type = 'Lock'";

/// Runs `body` before each `event`, such as `DELETE ON notes`, of a row for which `when` holds.
/// A database can have one at a time.
pub fn add_trigger(db: &Scratch, event: &str, when: &str, body: &str) -> Result<()> {
    let head = format!("CREATE TRIGGER interfere BEFORE {event} FOR EACH ROW");
    if db.backend().is_mysql() {
        return db.execute(&format!("{head} IF {when} THEN {body}; END IF"));
    }
    let head = format!("{head} WHEN ({when})");
    db.execute(&match db.backend().is_postgres() {
        true => format!(
            "CREATE FUNCTION interfere() RETURNS trigger LANGUAGE plpgsql
                 AS $$ BEGIN {body}; RETURN coalesce(NEW, OLD); END $$;
             {head} EXECUTE FUNCTION interfere()"
        ),
        false => format!("{head} BEGIN {body}; END"),
    })
}

pub fn remove_trigger(db: &Scratch) -> Result<()> {
    db.execute(match db.backend().is_postgres() {
        true => "DROP FUNCTION interfere CASCADE",
        false => "DROP TRIGGER interfere",
    })
}

/// Makes deleting the account's row fail, with a message that quotes its address.
pub fn refuse_to_delete_user(db: &Scratch, id: u32) -> Result<()> {
    let raise = match db.backend().is_postgres() {
        true => "RAISE EXCEPTION 'cannot delete %', OLD.email",
        false => "SELECT RAISE(ABORT, 'cannot delete ' || OLD.email)",
    };
    add_trigger(db, "DELETE ON users", &format!("OLD.id = {id}"), raise)
}

/// Hands the command back once `query` holds. Fails if it ends first.
pub fn run_until(mut running: Running, db: &Scratch, query: &str) -> Result<Running> {
    let (mut observer, deadline) = (db.connect()?, Instant::now() + Duration::from_secs(60));
    while !observer.holds(query)? {
        if running.has_ended()? {
            bail!("it ended before `{query}` held: {}", running.wait()?);
        }
        ensure!(Instant::now() < deadline, "`{query}` never held: {}", running.kill()?);
        std::thread::sleep(Duration::from_millis(5));
    }
    Ok(running)
}
