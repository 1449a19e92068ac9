//! A state that must not be used stops every command, and nothing changes.

use anyhow::Result;

use crate::fixture::{App, Layout, cut_off, on_both, without};

/// Each would do or show something with a good state.
const COMMANDS: [&str; 27] = [
    "check",
    "plan 3",
    "erase 3 --yes",
    "verify 1",
    "request 3",
    "cancel 2",
    "status",
    "status 2 --history",
    "suspend 3",
    "reinstate 3",
    "revoke 3",
    "hold add 3 --reason audit",
    "hold lift 3",
    "hold list",
    "accept 1 --reason harmless",
    "approve 2",
    "approve --all",
    "work",
    "work --once",
    "work --dry-run",
    "replay",
    "receipt show 1",
    "receipt key",
    "records 1",
    "state rotate-key",
    "ledger export copy",
    "ledger import ledger",
];

/// Account 1 is erased, and account 2 is due.
fn in_use(layout: Layout) -> Result<App> {
    let app = App::new(layout)?;
    app.run("erase 1 --yes", 0)?;
    app.run("request 2 --window 0s", 0)?;
    app.run("ledger export ledger", 0)?;
    Ok(app)
}

fn ensure_all_stop(app: &App, more: &[&str], words: &str) -> Result<()> {
    let key = app.project.read(".oblivio/key").ok();
    let mut commands = COMMANDS.iter().chain(more);
    app.ensure_untouched_by(|| {
        commands.try_for_each(|line| app.run_saying(line, 2, words).map(drop))
    })?;
    assert_eq!(app.project.read(".oblivio/key").ok(), key);
    assert!(!app.project.folder().join("copy").exists());
    Ok(())
}

#[test]
fn a_missing_key_stops_every_command() -> Result<()> {
    let app = in_use(Layout::SQLITE)?;
    std::fs::remove_file(app.project.folder().join(".oblivio/key"))?;
    ensure_all_stop(&app, &["state rebind"], "cannot read the state's key")
}

#[test]
fn a_key_whose_variable_is_not_set_stops_every_command() -> Result<()> {
    let app = in_use(Layout::SQLITE)?;
    app.edit_policy("[state]", "[state]\nkey = 'env:OBLIVIO_KEY'")?;
    ensure_all_stop(&app, &["state rebind"], "OBLIVIO_KEY is not set")
}

#[test]
fn a_wrong_key_stops_every_command() -> Result<()> {
    on_both(|layout| {
        let app = in_use(layout)?;
        app.set_key("another-key-which-is-long-enough-to-pass")?;
        ensure_all_stop(&app, &["state rebind"], "key")
    })
}

#[test]
fn a_state_from_a_newer_release_stops_every_command() -> Result<()> {
    on_both(|layout| {
        let app = in_use(layout)?;
        app.connect_to_state()?.execute("UPDATE oblivio_format SET version = 1000")?;
        ensure_all_stop(&app, &["state rebind"], "newer release")
    })
}

#[test]
fn a_state_that_serves_another_database_stops_every_command_until_it_is_rebound() -> Result<()> {
    on_both(|layout| {
        let (app, staging) = (in_use(layout)?, App::new(layout)?);
        app.edit_policy(&app.db().url(), &staging.db().url())?;
        ensure_all_stop(&app, &[], "oblivio state rebind")?;
        staging.ensure_changed_as_by("")?;

        app.run("state rebind", 0)?;
        app.run("erase 1 --yes", 0)?;
        staging.ensure_changed_as_by(&without("1"))?;

        app.edit_policy(&staging.db().url(), &app.db().url())?;
        app.run("status", 2)?;
        app.run("state rebind --also", 0)?;
        app.run("status", 0)?;
        app.edit_policy(&app.db().url(), &staging.db().url())?;
        app.run("status", 0)?;
        app.ensure_changed_as_by(&(without("1") + &cut_off("2")))
    })
}
