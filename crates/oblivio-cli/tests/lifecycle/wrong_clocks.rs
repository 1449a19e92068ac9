//! The system's clock is wrong, for one command or in the middle of a worker's run.

use anyhow::Result;
use oblivio::Timestamp;
use oblivio_testkit::{Output, Running, WrongClock};

use crate::fixture::{App, HOUR, Layout, cut_off, on, on_each, run_until, terminate, without};

const INVOICES: &str = "
CREATE TABLE invoices (id integer PRIMARY KEY, user_id integer REFERENCES users (id));
INSERT INTO invoices VALUES (1, 1), (2, 2);";
const RETAINED: &str =
    "invoices.user_id = { action = 'detach', retain_for = '7y', reason = 'tax law' }";

fn start(app: &App, clock: &WrongClock, line: &str) -> Result<Running> {
    Running::start(clock.apply(app.project.command().args(line.split(' '))))
}

fn run_at(app: &App, offset: &str, line: &str, code: i32) -> Result<Output> {
    let clock = WrongClock::new()?;
    clock.set(offset)?;
    start(app, &clock, line)?.wait()?.ensure_code(code)
}

/// Account 1 is pending, and account 2 is erased but for an invoice.
fn with_things_to_lose(layout: Layout) -> Result<(App, String)> {
    let app = App::extended(layout, INVOICES, RETAINED)?;
    app.run("request 1", 0)?;
    app.run("erase 2 --yes", 0)?;
    Ok((
        app,
        format!(
            "UPDATE invoices SET user_id = NULL WHERE id = 2; {}{}",
            without("2"),
            cut_off("1")
        ),
    ))
}

#[test]
fn a_worker_whose_clock_jumps_erases_nothing_and_status_says_why() -> Result<()> {
    if !WrongClock::is_available() {
        return Ok(());
    }
    on_each(|layout| {
        let ((app, change), clock) = (with_things_to_lose(layout)?, WrongClock::new()?);
        app.run("request 3 --window 0s", 0)?;
        let worker =
            run_until(start(&app, &clock, "work")?, || Ok(app.standing(3)? == "settling"))?;

        clock.set("+10y")?;
        let says_so = || {
            Ok(app.run("status", 0)?.says("clock is 3650 days ahead")
                || app.standing(1)? != "pending")
        };
        let worker = run_until(worker, says_so)?;
        app.run_saying("status 1", 0, "nothing is erased while clocks disagree")?;

        clock.set("+0")?;
        let worker = run_until(worker, || Ok(!app.run("status", 0)?.says("clock")))?;
        assert!(terminate(worker)?.says("the clocks agree again"));
        app.ensure_standing(1, "pending")?;
        app.ensure_changed_as_by(&(change + &without("3")))
    })
}

#[test]
fn nothing_is_erased_on_a_clock_that_a_server_contradicts() -> Result<()> {
    if !WrongClock::is_available() {
        return Ok(());
    }
    on(&[Layout::STATE_ON_SQLITE, Layout::STATE_ON_POSTGRES, Layout::MYSQL], |layout| {
        let (app, change) = with_things_to_lose(layout)?;
        for line in ["erase 3 --yes", "replay", "work --once"] {
            assert!(run_at(&app, "+10y", line, 1)?.says("days ahead of the"));
        }
        app.run_saying("status", 0, "a worker has stopped")?;
        app.run_saying("status --json", 0, "a worker has stopped")?;
        app.run("work --once", 0)?;
        assert!(!app.run("status", 0)?.says("clock"));
        app.ensure_changed_as_by(&change)
    })
}

#[test]
fn a_request_on_a_wrong_clock_gets_its_whole_window_and_no_more() -> Result<()> {
    if !WrongClock::is_available() {
        return Ok(());
    }
    let cases = [
        (Layout::SQLITE, "-20d"),
        (Layout::POSTGRES, "-20d"),
        (Layout::MYSQL, "-20d"),
        (Layout::STATE_ON_POSTGRES, "+10y"),
    ];
    cases.into_iter().try_for_each(|(layout, offset)| {
        on(&[layout], |layout| {
            let app = App::new(layout)?;
            run_at(&app, offset, "request 1", 0)?;
            app.run("work --once", 0)?;
            app.work_after(13 * 24 * HOUR)?;
            app.ensure_standing(1, "pending")?;
            app.ensure_changed_as_by(&cut_off("1"))?;
            let status = app.json("status 1")?;
            assert!(
                status["revoked_at"].as_str().unwrap_or_default().parse::<Timestamp>()?
                    <= Timestamp::now()
            );

            app.work_after(15 * 24 * HOUR)?;
            app.ensure_changed_as_by(&without("1"))
        })
    })
}
