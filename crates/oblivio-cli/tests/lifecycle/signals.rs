//! A large erasure is stopped or killed part-way, and the next process finishes it.

use anyhow::Result;
use oblivio_testkit::{Running, SMALL_BATCHES};

use crate::fixture::{App, Layout, on, on_both, run_until, terminate, without};

/// In batches of two, far more than can go before a signal arrives.
const MANY_NOTES: &str = "INSERT INTO notes
    WITH RECURSIVE n(i) AS (SELECT 100 UNION ALL SELECT i + 1 FROM n WHERE i < 30099)
    SELECT i, 1, 'x' FROM n";
const SOME_ARE_GONE: &str = "SELECT count(*) < 30000 FROM notes";

/// Has `stop` end `first` in the middle of the erasure, and `second` finish that.
fn interrupt(
    layout: Layout,
    first: &[&str],
    stop: fn(Running) -> Result<()>,
    second: &str,
) -> Result<()> {
    let app = App::extended(layout, "", SMALL_BATCHES)?;
    app.db().execute(MANY_NOTES)?;
    let case = app.json("request 1 --window 0s")?["case"].take();
    stop(run_until(app.project.spawn(first)?, || app.db().holds(SOME_ARE_GONE))?)?;

    app.ensure_standing(1, "erasing")?;
    assert!(app.db().holds("SELECT count(*) > 0 FROM notes WHERE user_id = 1")?);
    assert!(app.db().holds("SELECT status = 'suspended' FROM users WHERE id = 1")?);
    app.run_saying("cancel 1", 3, "too late")?;

    app.edit_policy(SMALL_BATCHES, "")?;
    app.run(second, 0)?;
    app.ensure_standing(1, "settling")?;
    let status = app.json("status 1")?;
    assert_eq!(status["case"], case);
    assert_eq!(status["tables"]["notes"]["deleted"], 30_002);
    app.ensure_changed_as_by(&without("1"))
}

fn kill(running: Running) -> Result<()> {
    running.kill()?.ensure_code(128 + 9).map(drop)
}

#[test]
fn sigterm_ends_the_worker_between_batches() -> Result<()> {
    let stop = |running| {
        let output = terminate(running)?;
        assert!(output.says("Stopped") && !output.says("Nothing was due"), "{output}");
        Ok(())
    };
    on_both(|layout| interrupt(layout, &["work"], stop, "work --once"))
}

#[test]
fn a_killed_worker_is_followed_by_another() -> Result<()> {
    on_both(|layout| interrupt(layout, &["work"], kill, "work --once"))
}

#[test]
fn a_killed_worker_is_followed_by_erase() -> Result<()> {
    on(&[Layout::STATE_ON_POSTGRES], |layout| interrupt(layout, &["work"], kill, "erase 1 --yes"))
}

#[test]
fn a_killed_erase_is_followed_by_another() -> Result<()> {
    let erase = ["erase", "1", "--yes"];
    on(&[Layout::POSTGRES], |layout| interrupt(layout, &erase, kill, "erase 1 --yes"))
}

#[test]
fn a_killed_erase_is_followed_by_the_worker() -> Result<()> {
    let erase = ["erase", "1", "--yes"];
    on(&[Layout::STATE_ON_POSTGRES], |layout| interrupt(layout, &erase, kill, "work --once"))
}
