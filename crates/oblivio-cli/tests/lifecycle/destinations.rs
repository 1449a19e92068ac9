//! A file named for a command's output is never one that could not be made again.

use anyhow::Result;

use crate::fixture::{App, Layout, without};

#[test]
fn output_never_goes_over_a_database_the_policy_or_the_key() -> Result<()> {
    let app = App::new(Layout::SQLITE)?;
    app.run("erase 1 --yes", 0)?;
    app.close()?;
    let folder = app.project.folder();
    std::fs::copy(folder.join(".oblivio/state.db"), folder.join("backup.db"))?;
    std::os::unix::fs::symlink(".oblivio/key", folder.join("link"))?;
    for (file, what) in [
        ("backup.db", "a database"),
        (".oblivio/state.db", "a database"),
        ("./oblivio.toml", "the policy"),
        (".oblivio/key", "the state's key"),
        ("link", "the state's key"),
    ] {
        let before = std::fs::read(folder.join(file))?;
        for command in ["ledger export", "receipt show 1 --out", "erase 2 --yes --records"] {
            app.run_saying(&format!("{command} {file}"), 2, what)?;
            assert!(std::fs::read(folder.join(file))? == before, "{command} changed {file}");
        }
    }
    app.project.write("other", "anything else")?;
    assert_eq!(app.json("ledger export other")?["exported"], 1);
    app.ensure_changed_as_by(&without("1"))
}

#[test]
fn a_state_that_was_lost_does_not_replace_its_ledger() -> Result<()> {
    let app = App::new(Layout::SQLITE)?;
    app.run("erase 1 --yes", 0)?;
    app.run("ledger export ledger", 0)?;
    app.run("ledger export ledger", 0)?;
    let whole = app.project.read("ledger")?;

    app.lose_state()?;
    app.run("work --once", 0)?;
    app.run_saying("ledger export ledger", 2, "(1 against 0)")?;
    assert_eq!(app.project.read("ledger")?, whole);

    app.run("ledger import ledger", 0)?;
    assert_eq!(app.json("ledger export ledger")?["exported"], 1);
    Ok(())
}
