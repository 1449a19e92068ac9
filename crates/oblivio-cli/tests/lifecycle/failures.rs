//! A step fails: what is reported, and what can still be undone.

use anyhow::Result;
use oblivio_testkit::Backend;

use crate::fixture::{App, Layout, on_each, without};

/// Makes each `event`, such as `DELETE ON notes`, fail. Returns the statement that ends that.
fn refuse(app: &App, event: &str) -> Result<&'static str> {
    let head = format!("CREATE TRIGGER refuse BEFORE {event} FOR EACH ROW");
    let (trigger, undo) = match app.db().backend() {
        Backend::Sqlite => {
            (format!("{head} BEGIN SELECT RAISE(ABORT, 'no'); END"), "DROP TRIGGER refuse")
        }
        Backend::MySql | Backend::MariaDb => {
            (format!("{head} SIGNAL SQLSTATE '45000'"), "DROP TRIGGER refuse")
        }
        _ => (
            format!(
                "CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE ''no''; END'; {head} EXECUTE FUNCTION refuse()"
            ),
            "DROP FUNCTION refuse CASCADE",
        ),
    };
    app.db().execute(&trigger).map(|()| undo)
}

#[test]
fn a_suspension_or_a_revocation_that_failed_is_not_reported_as_done() -> Result<()> {
    on_each(|layout| {
        for (event, suspends) in [("UPDATE ON users", false), ("DELETE ON sessions", true)] {
            let app = App::new(layout)?;
            let undo = refuse(&app, event)?;
            for output in [app.run("request 1", 1)?, app.run("status 1", 0)?] {
                assert!(
                    !output.says("sessions revoked at")
                        && output.says("Access: suspended") == suspends,
                    "{output}"
                );
            }
            app.db().execute(undo)?;
            app.run("work --once", 0)?;
            app.run_saying("status 1", 0, "suspended; sessions revoked at")?;
        }
        Ok(())
    })
}

#[test]
fn an_erasure_that_failed_with_nothing_lost_can_be_cancelled() -> Result<()> {
    on_each(|layout| {
        let app = App::new(layout)?;
        let undo = refuse(&app, "DELETE ON notes")?;
        app.run("erase 1 --yes", 1)?;
        app.run("work --once", 1)?;
        app.run_saying("status 1", 0, "oblivio cancel")?;
        app.run("cancel 1", 0)?;
        app.run("cancel 1", 0)?;

        app.db().execute(undo)?;
        app.run("work --once", 0)?;
        assert_eq!(app.json("replay")?["checked"], 0);
        app.ensure_changed_as_by("DELETE FROM sessions WHERE user_id = 1")
    })
}

#[test]
fn one_that_has_lost_rows_cannot_and_its_receipt_counts_them_all() -> Result<()> {
    let app = App::extended(Layout::SQLITE, "", "[throttle]\nbatch_rows = 1")?;
    let undo = refuse(&app, "DELETE ON users")?;
    app.run("erase 1 --yes", 1)?;
    app.run_saying("cancel 1", 3, "too late")?;
    app.db().execute(undo)?;
    app.run("work --once", 0)?;
    app.close()?;
    app.run_saying("receipt show 1", 0, "erased: 4 rows deleted")?;
    app.ensure_changed_as_by(&without("1"))
}
