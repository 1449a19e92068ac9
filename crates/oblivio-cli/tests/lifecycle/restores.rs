//! What comes back, or is written late, after a case has closed or a period has ended.

use anyhow::Result;

use crate::fixture::{ANNS_ROWS, App, HOUR, Layout, cut_off, on_each, without};

const YEAR: std::time::Duration = HOUR.saturating_mul(24 * 366);
const INVOICES: &str = "
CREATE TABLE invoices (id integer PRIMARY KEY, user_id integer REFERENCES users (id), number_ varchar(9) UNIQUE, total integer);
INSERT INTO invoices VALUES (1, 1, 'A1', 10), (2, 2, 'A2', 20);";
const RETAINED: &str =
    "invoices.user_id = { action = 'detach', retain_for = '1y', reason = 'tax law' }";

fn with_retained_invoice(layout: Layout, setup: &str) -> Result<App> {
    let app = App::extended(layout, setup, RETAINED)?;
    app.run("erase 1 --yes", 0)?;
    app.close().map(|()| app)
}

fn ensure_expired(app: &App) -> Result<()> {
    app.ensure_changed_as_by(&format!("DELETE FROM invoices WHERE id = 1; {}", without("1")))
}

#[test]
fn a_retained_row_goes_although_it_was_away_when_its_period_ended_and_goes_again_after_a_restore()
-> Result<()> {
    let restore = "INSERT INTO invoices VALUES (1, NULL, 'A1', 10)";
    on_each(|layout| {
        let app = with_retained_invoice(layout, INVOICES)?;
        app.db().execute("DELETE FROM invoices WHERE id = 1")?;
        app.work_after(YEAR)?;
        app.db().execute(restore)?;
        assert_eq!(app.json("replay")?["back"], 1);
        ensure_expired(&app)?;

        app.db().execute(restore)?;
        app.work_after(YEAR)?;
        ensure_expired(&app)?;
        assert_eq!(app.json("replay")?["back"], 0);
        Ok(())
    })
}

#[test]
fn a_later_row_with_the_key_of_an_expired_one_is_left_alone() -> Result<()> {
    // With no number, only all of its cells tell a row from another.
    for number in ["'A1'", "NULL"] {
        let app = with_retained_invoice(Layout::SQLITE, &INVOICES.replace("'A1'", number))?;
        app.work_after(YEAR)?;
        app.db().execute("INSERT INTO invoices VALUES (1, NULL, NULL, 77)")?;
        app.work_after(YEAR)?;
        app.run("replay", 0)?;
        assert!(app.db().holds("SELECT count(*) = 1 FROM invoices WHERE total = 77")?);

        app.db().execute(&format!("REPLACE INTO invoices VALUES (1, NULL, {number}, 10)"))?;
        app.run("replay", 0)?;
        ensure_expired(&app)?;
    }
    Ok(())
}

#[test]
fn replay_suspends_again_whomever_a_restore_has_switched_on() -> Result<()> {
    on_each(|layout| {
        let app = App::new(layout)?;
        let due_at = app.json("request 1")?["due_at"].take();
        app.run("suspend 2", 0)?;
        app.run("revoke 2", 0)?;
        app.db().execute(
            "UPDATE users SET status = 'active'; INSERT INTO sessions VALUES (1, 1), (2, 2)",
        )?;
        app.run("work --once", 0)?;

        assert_eq!(app.json("replay")?["suspended"], 2);
        app.ensure_changed_as_by(&cut_off("1, 2"))?;
        app.ensure_standing(1, "pending")?;
        assert_eq!(app.json("status 1")?["due_at"], due_at);
        app.run("cancel 1", 0)?;
        app.ensure_changed_as_by(&format!(
            "DELETE FROM sessions WHERE user_id = 1; {}",
            cut_off("2")
        ))
    })
}

#[test]
fn the_worker_erases_a_row_that_is_written_after_the_case_has_closed() -> Result<()> {
    let setup = "CREATE TABLE visits (id integer PRIMARY KEY, user_id integer); INSERT INTO visits VALUES (1, 2);";
    on_each(|layout| {
        let app = App::extended(layout, setup, "visits.user_id = 'delete users'")?;
        app.run("erase 1 --yes", 0)?;
        app.close()?;
        let forget_worker = || {
            app.connect_to_state()?
                .execute("DELETE FROM oblivio_bookmarks WHERE store = 'worker seen'")
        };
        forget_worker()?;
        app.ensure_untouched_by(|| app.work_after(3 * HOUR).and_then(|_| forget_worker()))?;

        app.db().execute("INSERT INTO visits VALUES (2, 1)")?;
        app.run("work --once", 0)?;
        app.ensure_changed_as_by(&without("1"))?;
        app.work_after(5 * HOUR)?;
        app.run_saying("receipt show 1", 0, "written late").map(drop)
    })
}

#[test]
fn a_restore_does_not_start_a_retention_period_again() -> Result<()> {
    let app = with_retained_invoice(Layout::SQLITE, INVOICES)?;
    app.db().execute(&format!("{ANNS_ROWS} UPDATE invoices SET user_id = 1 WHERE id = 1"))?;
    app.work_after(YEAR / 2)?;
    assert!(app.db().holds("SELECT user_id IS NULL FROM invoices WHERE id = 1")?);
    app.work_after(YEAR + 5 * HOUR)?;
    ensure_expired(&app)
}
