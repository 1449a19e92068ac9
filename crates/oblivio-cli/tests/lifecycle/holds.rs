//! Legal holds.

use anyhow::Result;

use crate::fixture::{App, HOUR, cut_off, on_both, without};

const REASON: &str = "subpoena 77";

#[test]
fn a_request_under_a_hold_ends_access_now_and_is_erased_when_the_hold_is_lifted() -> Result<()> {
    on_both(|layout| {
        let app = App::new(layout)?;
        app.run(&format!("hold add 1 --reason '{REASON}'"), 0)?;
        app.run("request 1 --window 0s", 0)?;
        app.ensure_changed_as_by(&cut_off("1"))?;

        let waited = app.run("work --once", 0)?;
        app.work_after(1000 * HOUR)?;
        app.ensure_standing(1, "pending/hold")?;
        app.run_saying("status 1", 0, REASON)?;
        app.run_saying("erase 1 --yes", 3, REASON)?;
        app.ensure_changed_as_by(&cut_off("1"))?;

        app.run("hold lift 1", 0)?;
        let erased = app.run("work --once --json", 0)?;
        app.ensure_changed_as_by(&without("1"))?;

        app.work_after(1002 * HOUR)?;
        let receipt = app.run("receipt show 1 --json", 0)?;
        assert!(!receipt.says("legal hold"), "{receipt}");
        for output in [waited, erased, receipt] {
            assert!(!output.says(REASON), "{output}");
        }
        Ok(())
    })
}

#[test]
fn holds_are_listed_until_they_are_lifted() -> Result<()> {
    on_both(|layout| {
        let app = App::new(layout)?;
        app.run_saying("hold list", 0, "no holds")?;
        app.run("hold add 2 --by counsel --reason audit", 0)?;
        app.run(&format!("hold add 1 --reason '{REASON}'"), 0)?;
        app.run("hold add 2 --reason lawsuit", 0)?;
        app.run("hold add 99 --reason mistyped", 3)?;
        app.run("hold add 3", 2)?;
        app.run("hold add 3 --reason ' '", 2)?;

        let holds = app.run("hold list --json", 0)?.json_lines()?;
        assert_eq!(Vec::from_iter(holds.iter().map(|hold| &hold["subject"])), ["2", "1"]);
        app.run_saying("hold list", 0, "audit; lawsuit")?;
        assert_eq!(holds[0]["by"], "counsel");
        app.run("hold add 2 --by sam --reason audit", 0)?;
        app.run_saying("hold list", 0, "counsel; sam")?;

        app.run("hold lift 2", 0)?;
        app.run_saying("hold lift 2", 0, "no hold")?;
        assert!(!app.run_saying("hold list", 0, REASON)?.says("audit"));
        app.ensure_changed_as_by("")
    })
}

#[test]
fn a_hold_keeps_anothers_erasure_from_the_rows_that_point_at_its_account() -> Result<()> {
    let setup = "
        CREATE TABLE messages (
            id integer PRIMARY KEY, sender integer REFERENCES users, reader integer REFERENCES users
        );
        INSERT INTO messages VALUES (1, 1, 2), (2, 3, 2);";
    let rules = "messages.sender = 'delete'\nmessages.reader = 'delete'\n";
    on_both(|layout| {
        let app = App::extended(layout, setup, rules)?;
        app.run(&format!("hold add 2 --reason '{REASON}'"), 0)?;
        app.run_saying("erase 1 --yes", 3, "hold")?;
        app.ensure_changed_as_by("")?;

        app.run("request 1 --window 0s", 0)?;
        let waited = app.run("work --once", 0)?;
        assert!(!waited.says(REASON), "{waited}");
        app.ensure_changed_as_by(&cut_off("1"))?;

        app.run("hold lift 2", 0)?;
        app.run("work --once", 0)?;
        app.ensure_changed_as_by(&format!("DELETE FROM messages WHERE id = 1; {}", without("1")))
    })
}
