//! Arguments that cannot be followed.

use anyhow::Result;
use oblivio_testkit::Backend;

use crate::fixture::Fixture;

#[test]
fn a_history_needs_to_be_someones() -> Result<()> {
    let app = Fixture::new(Backend::Sqlite)?;
    app.run("request 1", 0)?;
    for line in ["status --history", "status --history --all", "status --history --json"] {
        app.run_saying(line, 2, "give its id or --case")?;
    }
    app.run_saying("status 1 --history", 0, "requested").map(drop)
}

#[test]
fn a_file_in_a_folder_that_is_not_there_is_refused_with_the_way_forward() -> Result<()> {
    let app = Fixture::new(Backend::Sqlite)?;
    for line in [
        "init --policy gone/oblivio.toml",
        "demo --create gone/sample.db",
        "erase 1 --yes --records gone/rows.jsonl",
        "ledger export gone/ledger",
    ] {
        app.run_saying(line, 2, "the folder gone does not exist; make it first")?;
    }
    app.run_saying("init --policy oblivio.toml/new.toml", 2, "oblivio.toml is not a folder")?;
    app.run_saying("init --policy .", 2, "it is a folder")?;
    assert!(!app.has("gone"));
    app.ensure_unchanged()
}
