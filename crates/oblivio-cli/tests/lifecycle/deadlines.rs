//! When a request arrived, its deadline, and `report`.

use anyhow::Result;
use oblivio::Timestamp;
use serde_json::{Value, json};

use crate::fixture::{App, EXPORT, HOUR, Layout, on_both};

fn days_ago(days: u32) -> String {
    (Timestamp::now() - HOUR * 24 * days).strftime("%F").to_string()
}

fn report(app: &App, options: &str, member: &str) -> Result<Value> {
    Ok(app
        .run(&format!("report {options} --json"), 0)?
        .json_lines()?
        .iter_mut()
        .map(|it| it[member].take())
        .collect())
}

#[test]
fn the_report_says_which_requests_were_on_time_and_names_nobody() -> Result<()> {
    on_both(|layout| {
        let app = App::extended(layout, "", EXPORT)?;
        app.run_saying(
            "request 1 --received 2024-01-31 --by ann@example.test",
            0,
            "the deadline passed",
        )?;
        app.run_saying(
            &format!("request 2 --received {}", days_ago(25)),
            0,
            "ends after the deadline",
        )?;
        app.run(&format!("export 3 --out a.zip --received {}", days_ago(3)), 0)?;
        assert!(!app.run("request 3", 0)?.says("Warning"));
        assert_eq!(report(&app, "", "on_time")?, json!(["no", null, "yes", null]));
        assert_eq!(report(&app, "", "kind")?, json!(["erasure", "erasure", "export", "erasure"]));
        assert_eq!(report(&app, "--to 31.1.2024", "deadline")?, json!(["2024-02-29T00:00:00Z"]));

        app.work_after(15 * 24 * HOUR)?;
        assert_eq!(report(&app, "--from '1 Feb 2024'", "on_time")?, json!(["no", "yes", "yes"]));
        let csv = app.run("report --csv", 0)?.stdout;
        assert!(
            csv.starts_with("case,kind,received,deadline,completed,on_time")
                && csv.lines().count() == 5,
            "{csv}"
        );
        assert!(!csv.contains(['@', '=', '+', '"']), "{csv}");
        Ok(())
    })
}

#[test]
fn a_date_that_is_ambiguous_or_to_come_changes_nothing() -> Result<()> {
    let app = App::new(Layout::SQLITE)?;
    for (date, words) in [
        ("04/05/2024", "2024-05-04 or 2024-04-05"),
        ("2999-01-01", "future"),
        ("2024-02-30", "not a date"),
        ("4.5.24", "not a date"),
    ] {
        app.run_saying(&format!("request 1 --received {date}"), 2, words)?;
    }
    app.run_saying("report --from 2024-02-01 --to 2024-01-01", 2, "swap")?;
    app.run_saying("report", 0, "no requests")?;
    app.ensure_changed_as_by("")
}

#[test]
fn asking_again_can_only_bring_the_deadline_forward() -> Result<()> {
    let app = App::new(Layout::SQLITE)?;
    for date in ["2024-03-01", "2024-01-01", "2024-02-01"] {
        app.run(&format!("request 1 --received {date}"), 0)?;
    }
    assert_eq!(app.json("status 1")?["deadline_at"], "2024-02-01T00:00:00Z");
    Ok(())
}

#[test]
fn check_warns_of_a_window_that_cannot_meet_the_deadline() -> Result<()> {
    for (lifecycle, warns) in [
        ("cancel_window = '30d'", true),
        ("cancel_window = '30d'\ndeadline = '45d'", false),
        ("", false),
    ] {
        let app = App::extended(Layout::SQLITE, "", &format!("[lifecycle]\n{lifecycle}"))?;
        assert_eq!(app.run("check", 0)?.says("late-window"), warns, "{lifecycle}");
    }
    Ok(())
}
