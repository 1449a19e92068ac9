//! The ledger outlives the state, and a change of key.

use anyhow::Result;

use crate::fixture::{ANNS_ROWS, App, Layout, on, on_both, without};

const OLD_KEY: &str = "the-old-key-which-is-long-enough-to-pass";
const NEW_KEY: &str = "the-new-key-which-is-long-enough-to-pass";

fn restore_and_replay(app: &App, ledger: &str) -> Result<()> {
    app.lose_state()?;
    app.db().execute(ANNS_ROWS)?;
    app.run_saying("replay", 2, "no state")?;
    assert_eq!(app.json(&format!("ledger import {ledger}"))?["added"], 1);
    assert_eq!(app.json("replay")?["back"], 1);
    app.ensure_changed_as_by(&without("1"))
}

#[test]
fn an_imported_ledger_erases_a_restored_account() -> Result<()> {
    on_both(|layout| {
        let app = App::new(layout)?;
        app.run("erase 1 --yes", 0)?;
        app.close()?;
        let receipt = app.run("receipt show 1 --json", 0)?.stdout;
        assert_eq!(app.json("ledger export ledger")?["exported"], 1);

        app.lose_state()?;
        app.run("ledger import ledger", 0)?;
        assert_eq!(app.run("receipt show 1 --json", 0)?.stdout, receipt);
        let again = app.ensure_untouched_by(|| app.json("ledger import ledger"))?;
        assert_eq!([&again["added"], &again["known"]], [0, 1]);

        restore_and_replay(&app, "ledger")
    })
}

#[test]
fn a_ledger_leaves_out_requests_that_can_be_cancelled_or_were() -> Result<()> {
    let app = App::new(Layout::SQLITE)?;
    app.run("request 2 3", 0)?;
    app.run("cancel 3", 0)?;
    assert_eq!(app.json("ledger export ledger")?["exported"], 0);
    Ok(())
}

#[test]
fn a_ledger_made_on_sqlite_goes_into_a_state_on_postgres() -> Result<()> {
    if !Layout::POSTGRES.is_available() {
        return Ok(());
    }
    let (old, new) = (App::new(Layout::SQLITE)?, App::new(Layout::POSTGRES)?);
    old.run("erase 1 --yes", 0)?;
    new.project.write("ledger", old.run("ledger export", 0)?.stdout)?;
    new.set_key(old.project.read(".oblivio/key")?.trim())?;
    new.run("ledger import ledger", 0)?;
    new.run("replay", 0)?;
    new.ensure_changed_as_by(&without("1"))
}

#[test]
fn ledgers_from_before_and_after_a_new_key_file_both_work() -> Result<()> {
    on(&[Layout::SQLITE], |layout| {
        let app = App::new(layout)?;
        app.run("erase 1 --yes", 0)?;
        app.run("ledger export before", 0)?;
        let (old, signer) = (app.project.read(".oblivio/key")?, app.json("receipt key")?);
        app.run("state rotate-key", 0)?;
        app.run("ledger export after", 0)?;
        let both = app.project.read(".oblivio/key")?;

        app.project.write(".oblivio/key", &old)?;
        app.run_saying("status 1", 2, "not the key")?;
        app.project.write(".oblivio/key", both.replace(&old, ""))?;
        app.ensure_standing(1, "settling")?;
        restore_and_replay(&app, "after")?;

        app.project.write(".oblivio/key", both)?;
        restore_and_replay(&app, "before")?;
        assert_eq!(app.json("receipt key")?, signer);
        Ok(())
    })
}

#[test]
fn a_key_in_the_environment_is_rotated_by_naming_the_new_one_first() -> Result<()> {
    on_both(|layout| {
        let mut app = App::new(layout)?;
        app.set_key("env:OBLIVIO_KEY")?;
        app.project.set_env("OBLIVIO_KEY", OLD_KEY);
        app.run("erase 1 --yes", 0)?;
        app.run("ledger export before", 0)?;
        app.ensure_untouched_by(|| app.run_saying("state rotate-key", 2, "a comma"))?;

        app.project.set_env("OBLIVIO_KEY", format!("{NEW_KEY},{OLD_KEY}"));
        app.run("state rotate-key", 0)?;
        app.project.set_env("OBLIVIO_KEY", OLD_KEY);
        app.run_saying("status 1", 2, "not the key")?;

        app.project.set_env("OBLIVIO_KEY", NEW_KEY);
        app.run("ledger export after", 0)?;
        app.run_saying("ledger import before", 2, "another key")?;
        restore_and_replay(&app, "after")?;

        app.project.set_env("OBLIVIO_KEY", format!("{NEW_KEY},{OLD_KEY}"));
        restore_and_replay(&app, "before")?;
        assert!(!app.project.folder().join(".oblivio/key").exists());
        Ok(())
    })
}

#[test]
fn a_ledger_that_is_not_whole_is_refused_and_makes_no_state() -> Result<()> {
    let stranger = App::new(Layout::SQLITE)?;
    stranger.run("erase 1 --yes", 0)?;
    let foreign = stranger.run("ledger export", 0)?.stdout;
    on_both(|layout| {
        let app = App::new(layout)?;
        app.run("erase 1 2 --yes", 0)?;
        let whole = app.run("ledger export", 0)?.stdout;
        let lines = Vec::from_iter(whole.lines());
        let only = |kept: &[usize]| Vec::from_iter(kept.iter().map(|at| lines[*at])).join("\n");
        let damaged = whole.replace(lines[2], &lines[2].replacen('0', "1", 1));
        app.lose_state()?;

        for (text, words) in [
            (String::new(), "not a ledger"),
            ("id\n1\n2\n".to_owned(), "not a ledger"),
            (only(&[0]), "line 2"),
            (only(&[0, 1, 2]), "line 4"),
            (only(&[0, 1, 3]), "line 3"),
            (only(&[0, 2, 1, 3]), "line 2"),
            (whole[..whole.len() - 9].to_owned(), "line 4"),
            (damaged, "line 3"),
            (foreign.clone(), "another key"),
            (whole.replace(r#""oblivio_ledger":1"#, r#""oblivio_ledger":2"#), "newer release"),
        ] {
            app.project.write("ledger", text)?;
            app.run_saying("ledger import ledger", 2, words)?;
            assert!(!app.has_state()?, "{words}");
        }
        app.run_saying("ledger import nowhere", 2, "cannot read")?;
        app.ensure_changed_as_by(&without("1, 2"))
    })
}

#[test]
fn importing_without_the_key_makes_nothing() -> Result<()> {
    let (old, new) = (App::new(Layout::SQLITE)?, App::new(Layout::SQLITE)?);
    old.run("erase 1 --yes", 0)?;
    new.project.write("ledger", old.run("ledger export", 0)?.stdout)?;
    new.run_saying("ledger import ledger", 2, "key")?;
    assert!(!new.project.folder().join(".oblivio").exists());
    Ok(())
}
