//! `--yes`, `--records` and `--atomic`.

use std::collections::BTreeSet;

use anyhow::Result;
use oblivio_testkit::{Backend, Batches, SMALL_BATCHES};
use serde_json::{Value, json};

use crate::fixture::{Fixture, databases, without};
use crate::interference::{refuse_to_delete_user, remove_trigger};

const MORE_NOTES: &str = "INSERT INTO notes VALUES (5, 1, 'e'), (6, 1, 'f'), (7, 1, 'g');";

fn records(app: &Fixture) -> Result<BTreeSet<String>> {
    let text = app.project.read("gone.jsonl")?;
    text.lines().map(|line| Ok(serde_json::from_str::<Value>(line)?.to_string())).collect()
}

fn record(table: &str, key: Value) -> String {
    json!({ "table": table, "key": key }).to_string()
}

#[test]
fn without_yes_or_a_terminal_nothing_is_erased() -> Result<()> {
    let app = Fixture::new(Backend::Sqlite)?;
    app.run_saying("erase 1", 2, "--yes")?;
    app.ensure_unchanged()
}

#[test]
fn records_list_the_deleted_rows_and_no_others() -> Result<()> {
    let setup = "
        CREATE TABLE tags (note_id integer REFERENCES notes, tag text, PRIMARY KEY (note_id, tag));
        CREATE TABLE tasks (id integer PRIMARY KEY, user_id integer REFERENCES users);
        INSERT INTO tags VALUES (1, 'red'), (3, 'red');
        INSERT INTO tasks VALUES (1, 1);";
    let rules = "tags.note_id = 'delete'\ntasks.user_id = 'detach'\n";
    let wanted = BTreeSet::from([
        record("users", json!({ "id": 1 })),
        record("notes", json!({ "id": 1 })),
        record("notes", json!({ "id": 2 })),
        record("tags", json!({ "note_id": 1, "tag": "red" })),
    ]);
    for backend in databases() {
        for batches in Batches::ALL {
            let app = Fixture::extended(backend, setup, &batches.apply_to(rules))?;
            app.run("erase 1 --yes --records gone.jsonl", 0)?;
            assert_eq!(records(&app)?, wanted);
            let change = "DELETE FROM tags WHERE note_id = 1; UPDATE tasks SET user_id = NULL;";
            app.ensure_changed_as_by(&format!("{change}{}", without("1")))?;
        }
    }
    Ok(())
}

#[test]
fn a_second_run_adds_to_the_records_of_one_that_failed() -> Result<()> {
    let app = Fixture::extended(Backend::Sqlite, MORE_NOTES, SMALL_BATCHES)?;
    refuse_to_delete_user(app.db(), 1)?;
    app.run("erase 1 --yes --records gone.jsonl", 1)?;
    let mut wanted = BTreeSet::from([1, 2, 5, 6, 7].map(|id| record("notes", json!({ "id": id }))));
    assert_eq!(records(&app)?, wanted);

    remove_trigger(app.db())?;
    app.run("erase 1 --yes --records gone.jsonl", 0)?;
    wanted.insert(record("users", json!({ "id": 1 })));
    assert_eq!(records(&app)?, wanted);
    app.ensure_changed_as_by(&without("1"))
}

#[test]
fn nothing_is_erased_if_the_records_cannot_be_written() -> Result<()> {
    let app = Fixture::new(Backend::Sqlite)?;
    app.run_saying("erase 1 --yes --records nowhere/gone.jsonl", 2, "nowhere/gone.jsonl")?;
    app.ensure_unchanged()
}

#[test]
fn with_atomic_a_late_failure_changes_nothing() -> Result<()> {
    for backend in Backend::available() {
        let app = Fixture::extended(backend, MORE_NOTES, SMALL_BATCHES)?;
        refuse_to_delete_user(app.db(), 1)?;
        let failed = app.run("erase 3 1 --yes --atomic --json --records gone.jsonl", 1)?;
        for result in failed.json_lines()? {
            assert!(result["error"].is_string() && result["tables"] == json!({}), "{failed}");
        }
        assert!(records(&app)?.is_empty());
        app.ensure_unchanged()?;

        remove_trigger(app.db())?;
        app.run("erase 3 1 --yes --atomic --records gone.jsonl", 0)?;
        assert_eq!(records(&app)?.len(), 8);
        app.ensure_changed_as_by(&without("1, 3"))?;
    }
    Ok(())
}
