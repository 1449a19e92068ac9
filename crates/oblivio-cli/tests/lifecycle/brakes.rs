//! What holds the worker back: `approve_above`, `--dry-run`, and a schema that changed.

use anyhow::Result;

use crate::fixture::{
    ANNS_ROWS, App, HOUR, Layout, cut_off, on_both, run_until, terminate, without,
};

const MESSAGES: &str = "
    CREATE TABLE messages (
        id integer PRIMARY KEY, sender integer REFERENCES users, reader integer REFERENCES users
    );
    INSERT INTO messages VALUES (1, 1, 2), (2, 1, 2), (3, 3, 2);";

const ONE_AN_HOUR: &str = "[lifecycle]\napprove_above = { cases_per_hour = 1 }\n";

#[test]
fn a_case_that_takes_too_much_from_others_waits_for_approval() -> Result<()> {
    let policy = "messages.sender = 'delete'\nmessages.reader = 'delete'
        [lifecycle]\napprove_above = { others = 1 }\n";
    on_both(|layout| {
        let app = App::extended(layout, MESSAGES, policy)?;
        app.run("request 1 3 --window 0s", 0)?;
        app.run("work --once", 0)?;
        app.work_after(48 * HOUR)?;
        app.ensure_standing(1, "pending/approval")?;
        let third = format!("DELETE FROM messages WHERE id = 3; {}", without("3"));
        app.ensure_changed_as_by(&(third + &cut_off("1")))?;

        app.run("approve 1 --by lead", 0)?;
        app.run("work --once", 0)?;
        app.ensure_changed_as_by(&format!("DELETE FROM messages; {}", without("1, 3")))
    })
}

#[test]
fn cases_over_the_hourly_limit_wait_until_all_are_approved() -> Result<()> {
    on_both(|layout| {
        let app = App::extended(layout, "", ONE_AN_HOUR)?;
        app.run("request 1 --window 0s", 0)?;
        app.run("work --once", 0)?;
        app.run_saying("approve --all", 0, "No case")?;
        app.run("request 2 3 --window 0s", 0)?;
        assert_eq!(app.json("work --once")?["waiting"], 2);
        app.ensure_standing(3, "pending/approval")?;
        app.ensure_changed_as_by(&(without("1") + &cut_off("2, 3")))?;

        assert_eq!(app.run("approve --all --json", 0)?.json_lines()?.len(), 2);
        app.run("work --once", 0)?;
        app.ensure_changed_as_by(&without("1, 2, 3"))
    })
}

#[test]
fn the_hourly_limit_does_not_count_earlier_hours() -> Result<()> {
    let app = App::extended(Layout::SQLITE, "", ONE_AN_HOUR)?;
    app.run("request 1 --window 0s", 0)?;
    app.run("request 2 --window 90min", 0)?;
    app.run("work --once", 0)?;
    app.work_after(2 * HOUR)?;
    app.ensure_changed_as_by(&without("1, 2"))
}

#[test]
fn approval_does_not_shorten_the_window() -> Result<()> {
    let app = App::extended(Layout::SQLITE, "", ONE_AN_HOUR)?;
    app.run("request 1", 0)?;
    app.run("approve 1", 0)?;
    app.run("work --once", 0)?;
    app.ensure_changed_as_by(&cut_off("1"))
}

#[test]
fn a_dry_run_shows_what_is_due_and_changes_nothing() -> Result<()> {
    on_both(|layout| {
        let app = App::new(layout)?;
        app.run("work --dry-run", 0)?;
        assert!(!app.has_state()?);

        app.run("erase 1 --yes", 0)?;
        app.db().execute(ANNS_ROWS)?;
        app.run("request 2 3 --window 0s", 0)?;
        app.run("hold add 3 --reason audit", 0)?;
        app.ensure_untouched_by(|| {
            app.run_saying("work --dry-run", 0, "3 cases due, of which 1 would wait")?;
            app.run("work --once --dry-run --json", 0)?.json_lines()
        })?;

        app.run("work --once", 0)?;
        app.ensure_changed_as_by(&(without("1, 2") + &cut_off("3")))
    })
}

#[test]
fn a_cascading_key_added_under_a_running_worker_loses_no_row() -> Result<()> {
    let migration = "
        CREATE TABLE orders (id integer PRIMARY KEY, buyer integer REFERENCES users ON DELETE CASCADE);
        INSERT INTO orders VALUES (1, 1), (2, 2);";
    on_both(|layout| {
        let app = App::new(layout)?;
        app.run("request 3 --window 0s", 0)?;
        let worker = app.project.spawn(["work"])?;
        let worker = run_until(worker, || Ok(app.standing(3)? == "settling"))?;

        app.db().execute(migration)?;
        app.run_saying("request 1 --window 0s", 0, "oblivio check")?;
        let worker = run_until(worker, || Ok(app.standing(1)? == "pending/policy"))?;
        app.run("request 2", 0)?;
        app.run("cancel 2", 0)?;
        let log = terminate(worker)?;
        assert!(log.says("orders.buyer"), "{log}");
        app.run_saying("work --once", 2, "orders.buyer")?;
        let others = format!("{migration}{}DELETE FROM sessions WHERE id = 2;", without("3"));
        app.ensure_changed_as_by(&format!("{others}{}", cut_off("1")))?;

        app.edit_policy("[rules]", "[rules]\norders.buyer = 'detach'")?;
        let worker = app.project.spawn(["work"])?;
        terminate(run_until(worker, || Ok(app.standing(1)? == "settling"))?)?;
        let detached = "UPDATE orders SET buyer = NULL WHERE id = 1;";
        app.ensure_changed_as_by(&format!("{others}{detached}{}", without("1")))
    })
}
