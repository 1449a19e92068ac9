//! Requests and cancels: their windows, and the ways to name whom they are for.

use anyhow::{Context, Result};
use oblivio::Timestamp;

use crate::fixture::{App, HOUR, Layout, cut_off, on_both, without};

#[test]
fn the_worker_erases_only_once_the_window_has_ended() -> Result<()> {
    on_both(|layout| {
        let app = App::new(layout)?;
        app.run("request 1", 0)?;
        app.run("request 2 --window 30d", 0)?;
        app.work_after((14 * 24 - 1) * HOUR)?;
        app.ensure_changed_as_by(&cut_off("1, 2"))?;

        app.work_after((14 * 24 + 1) * HOUR)?;
        app.ensure_changed_as_by(&(without("1") + &cut_off("2")))?;
        app.run_saying("status 1 --history", 0, "the policy's cancel window of 14d ended").map(drop)
    })
}

#[test]
fn a_late_cancel_is_refused_and_says_when_the_erasure_began() -> Result<()> {
    on_both(|layout| {
        let app = App::new(layout)?;
        app.run("request 1 --window 0s", 0)?;
        app.run("work --once", 0)?;
        let began: Timestamp = serde_json::from_value(app.json("status 1")?["began_at"].take())?;
        let words = format!("the erasure began at {began:.0}");
        app.ensure_refused("cancel 1", &words)?;
        app.close()?;
        app.ensure_refused("cancel 1", &words)?;
        app.ensure_changed_as_by(&without("1"))
    })
}

#[test]
fn a_case_can_be_named_instead_of_its_account() -> Result<()> {
    on_both(|layout| {
        let app = App::new(layout)?;
        let open = |id: u32| -> Result<String> {
            let case = app.json(&format!("request {id}"))?["case"].take();
            Ok(case.as_str().context("no case")?.to_owned())
        };
        let (erased, cancelled) = (open(1)?, open(2)?);
        assert_eq!(open(1)?, erased);
        assert_eq!(app.json(&format!("status --case {erased}"))?["state"], "pending");
        assert_eq!(app.json(&format!("cancel --case {cancelled}"))?["state"], "cancelled");
        assert_eq!(app.json(&format!("erase --case {erased} --yes"))?["case"], *erased);
        app.run(&format!("verify --case {erased}"), 0)?;
        app.close()?;
        app.run_saying(&format!("receipt show --case {erased}"), 0, &erased)?;

        app.ensure_untouched_by(|| {
            app.run("cancel --case 00000000-0000-4000-8000-000000000000", 2)?;
            app.run(&format!("status 1 --case {erased}"), 2)
        })?;
        app.ensure_changed_as_by(&(without("1") + "DELETE FROM sessions WHERE user_id = 2"))
    })
}

#[test]
fn cancelling_an_old_case_leaves_the_accounts_new_one_open() -> Result<()> {
    let app = App::new(Layout::SQLITE)?;
    let old = app.json("request 1")?["case"].take();
    app.run("cancel 1", 0)?;
    assert_ne!(app.json("request 1")?["case"], old);
    app.run_saying(&format!("cancel --case {old}"), 3, "a newer request")?;
    app.ensure_standing(1, "pending")?;
    app.ensure_changed_as_by(&cut_off("1"))
}

#[test]
fn each_account_in_a_file_is_decided_alone() -> Result<()> {
    on_both(|layout| {
        let app = App::new(layout)?;
        app.project.write("ids.csv", "name,id\nx,1\n\ny,99\nz, 3 \nx,1\n")?;
        let results = app.run("request --file ids.csv --window 0s --json", 3)?.json_lines()?;
        let states = Vec::from_iter(results.iter().map(|result| result["state"].as_str()));
        assert_eq!(states, [Some("pending"), None, Some("pending")]);
        app.ensure_changed_as_by(&cut_off("1, 3"))?;

        app.run("work --once", 0)?;
        app.ensure_changed_as_by(&without("1, 3"))
    })
}

#[test]
fn a_request_with_bad_input_changes_nothing() -> Result<()> {
    let app = App::new(Layout::SQLITE)?;
    app.project.write("ids", "1\ntwo\n")?;
    for rest in ["--file ids", "--file nowhere", "1 --window 14", "1 --window -1d", "''", ""] {
        app.run(&format!("request {rest}"), 2)?;
    }
    assert!(!app.has_state()?);
    app.ensure_changed_as_by("")
}

#[test]
fn several_results_are_headed_by_their_place_and_not_by_what_looks_like_a_key() -> Result<()> {
    let app = App::new(Layout::SQLITE)?;
    app.run_saying("request 99 3", 3, "Argument 1 of 2\nRefused")?;
    app.ensure_standing(3, "pending")
}
