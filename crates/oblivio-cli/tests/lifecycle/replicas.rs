//! What `[scan] url` leads to must be a replica, but need not say how far it has come.

use anyhow::Result;

use crate::fixture::{App, LOGS, Layout, on, on_both, without};

#[test]
fn another_database_is_not_scanned_in_the_replicas_place() -> Result<()> {
    on_both(|layout| {
        let (app, staging) = (App::extended(layout, LOGS, "")?, App::extended(layout, LOGS, "")?);
        let others = "DELETE FROM logs; UPDATE users SET email = 'staging' || id";
        staging.db().execute(&(without("1") + others))?;
        app.edit_policy("[rules]", &format!("[scan]\nurl = '{}'\n[rules]", staging.db().url()))?;
        app.run_saying("erase 1 --yes", 1, "does not lead to a replica")?;
        app.ensure_changed_as_by(&without("1"))
    })
}

#[test]
fn a_server_that_refuses_its_position_is_scanned_all_the_same() -> Result<()> {
    on(&[Layout::STATE_ON_SQLITE], |layout| {
        let app = App::extended(layout, LOGS, "")?;
        // As Aurora does.
        app.db().execute(
            "ALTER FUNCTION pg_catalog.pg_current_wal_lsn() RENAME TO aurora_has_no_such_function",
        )?;
        app.edit_policy("[rules]", &format!("[scan]\nurl = '{}'\n[rules]", app.db().url()))?;
        app.run_saying("erase 1 --yes", 4, "logs")?;
        app.ensure_changed_as_by(&without("1"))
    })
}
