//! The scan that a case needs before it closes: residue, `[scan] every`, and a replica.

use anyhow::Result;
use oblivio_testkit::Replica;

use crate::fixture::{App, HOUR, LOGS, Layout, on, on_both, without};

#[test]
fn residue_keeps_a_case_open_until_it_is_accepted() -> Result<()> {
    on_both(|layout| {
        let app = App::extended(layout, LOGS, "")?;
        app.run("request 1 --window 0s", 0)?;
        app.ensure_refused("accept 1 --reason early", "nothing to accept")?;
        app.run("work --once", 0)?;
        app.work_after(2 * HOUR)?;
        app.ensure_standing(1, "settling/residue")?;
        app.run_saying("status", 0, "logs.line")?;

        app.run("accept 1", 2)?;
        app.run("accept 1 --reason 'the log rotates'", 0)?;
        app.close()?;
        let receipt = app.json("receipt show 1")?["receipt"].take();
        assert_eq!(receipt["accepted"][0], "the log rotates");
        assert!(receipt["scan"].to_string().contains("logs"), "{receipt}");
        app.ensure_changed_as_by(&without("1"))
    })
}

#[test]
fn accepting_one_place_does_not_accept_another() -> Result<()> {
    let app = App::extended(Layout::SQLITE, LOGS, "")?;
    app.run("erase 1 --yes", 4)?;
    app.run("accept 1 --reason 'the log rotates'", 0)?;
    app.db().execute("UPDATE notes SET body = 'ask annie_lee' WHERE id = 3")?;
    app.work_after(2 * HOUR)?;
    app.ensure_standing(1, "settling/residue")?;

    app.db().execute("UPDATE notes SET body = 'c' WHERE id = 3")?;
    app.close()?;
    app.ensure_changed_as_by(&without("1"))
}

#[test]
fn with_every_a_case_waits_for_the_next_scan() -> Result<()> {
    on_both(|layout| {
        let app = App::extended(layout, "", "[scan]\nevery = '1d'\n")?;
        for id in [1, 2] {
            app.run(&format!("request {id} --window 0s"), 0)?;
            app.run("work --once", 0)?;
        }
        assert!(app.json("status 1")?["scan"].is_object());
        assert_eq!(app.work_after(23 * HOUR)?.closed, 0);
        assert!(app.json("status 2")?["scan"].is_null());

        assert_eq!(app.work_after(25 * HOUR)?.closed, 2);
        app.ensure_changed_as_by(&without("1, 2"))
    })
}

#[test]
fn a_replica_is_scanned_only_once_it_has_caught_up() -> Result<()> {
    on(&[Layout::STATE_ON_SQLITE], |layout| {
        let (app, replica) = (App::new(layout)?, Replica::start()?);
        let scan = format!("[scan]\nurl = '{}'\n[rules]", replica.url_of(&app.db().url()));
        app.edit_policy("[rules]", &scan)?;
        app.run("erase 1 --yes", 0)?;

        // The replica is clean, and does not have this yet.
        replica.pause()?;
        app.db().execute(
            "SET synchronous_commit = local; UPDATE notes SET body = 'ask annie_lee' WHERE id = 3",
        )?;
        assert_eq!(app.work_after(2 * HOUR)?.failed, 1);
        app.ensure_standing(1, "settling/failed")?;
        app.run_saying("status 1", 0, "has not caught up")?;

        replica.resume()?;
        app.work_after(2 * HOUR)?;
        app.ensure_standing(1, "settling/residue")?;

        app.db()
            .execute("SET synchronous_commit = local; UPDATE notes SET body = 'c' WHERE id = 3")?;
        app.close()?;
        app.run_saying("receipt show 1", 0, "on a replica")?;
        app.ensure_changed_as_by(&without("1"))
    })
}
