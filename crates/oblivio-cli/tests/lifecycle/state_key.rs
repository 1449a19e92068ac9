//! A new state never outlives its key.

use anyhow::Result;
use oblivio_testkit::{Backend, Scratch};

use crate::fixture::{App, KEY, Layout, on, without};

#[test]
fn a_state_in_postgres_is_not_made_without_a_key_but_opens_with_its_file() -> Result<()> {
    on(&[Layout::STATE_ON_POSTGRES], |layout| {
        let (app, line) = (App::new(layout)?, format!("key = '{KEY}'"));
        app.edit_policy(&line, "# key")?;
        for command in
            ["check", "request 1", "erase 1 --yes", "work --once", "hold add 1 --reason a"]
        {
            app.run_saying(command, 2, "`[state] key`")?;
        }
        assert!(!app.has_state()? && !app.project.folder().join(".oblivio").exists());
        app.ensure_changed_as_by("")?;

        app.edit_policy("# key", &line)?;
        app.run("request 1 --window 0s", 0)?;
        app.edit_policy(&line, "")?;
        app.project.write(".oblivio/key", KEY)?;
        app.run("state rotate-key", 0)?;
        app.run_saying("work --once", 0, "`[state] key`")?;
        app.ensure_changed_as_by(&without("1"))
    })
}

#[test]
fn a_state_on_other_storage_survives_a_deploy() -> Result<()> {
    let (app, volume) = (App::new(Layout::SQLITE)?, Scratch::new(Backend::Sqlite)?);
    let url = volume.url().replace("app.db", "state.db");
    app.edit_policy("[state]", &format!("[state]\nurl = '{url}'"))?;
    app.run("request 1 --window 0s", 0)?;
    app.run("state rotate-key", 0)?;
    let key = url.replace("sqlite://", "") + ".key";
    app.run_saying(&format!("ledger export {key}"), 2, "the state's key")?;
    // It is there only if it holds the key.
    let _ = std::fs::remove_dir_all(app.project.folder().join(".oblivio"));
    app.run("work --once", 0)?;
    app.ensure_changed_as_by(&without("1"))
}

#[test]
fn a_state_in_memory_is_refused() -> Result<()> {
    for url in [":memory:", "sqlite::memory:", "file:state?mode=memory", "file:/state?vfs=memdb"] {
        let app = App::new(Layout::SQLITE)?;
        app.edit_policy("[state]", &format!("[state]\nurl = '{url}'"))?;
        app.run_saying("request 1", 2, "in memory")?;
        assert!(!app.project.folder().join(":memory:").exists());
        app.ensure_changed_as_by("")?;
    }
    Ok(())
}

#[test]
fn no_second_state_is_made_beside_one_that_the_url_leads_to() -> Result<()> {
    on(&[Layout::STATE_ON_POSTGRES], |layout| {
        let (app, state) = (App::new(Layout::SQLITE)?, Scratch::new(layout.state)?);
        let section = |query| format!("[state]\nkey = '{KEY}'\nurl = '{}{query}'", state.url());
        app.edit_policy("[state]", &section(""))?;
        app.run("hold add 1 --reason court", 0)?;
        state.execute("CREATE SCHEMA own")?;
        for query in ["?schema_search_path=own", "?search_path=own,public"] {
            app.edit_policy(&section(""), &section(query))?;
            app.run_saying("erase 1 --yes", 1, "`?schema=public`")?;
            app.edit_policy(&section(query), &section(""))?;
        }
        app.ensure_changed_as_by("")
    })
}
