//! Push and pull, the search, and what the notebook does about them as it runs, stops and starts.

use std::io::Write;
use std::net::TcpStream;
use std::time::Duration;

use anyhow::Result;
use oblivio::Origin;
use oblivio_testkit::eventually;
use serde_json::{Value, json};

use crate::device::{Device, set};
use crate::disk::search;
use crate::fixture::{Notebook, PATIENT, PROMPT, block_on, database_in, problem};

/// Sends a pull that waits for longer than its answer is waited for.
fn begin_waiting(notebook: &Notebook, device: &Device) -> Result<TcpStream> {
    let (cursor, token) = (notebook.pull(device, "")?.cursor, &device.person.token);
    let mut stream = TcpStream::connect(notebook.url.trim_start_matches("http://"))?;
    stream.set_read_timeout(Some(Duration::from_secs(30)))?;
    let head = format!("GET /sync/pull?cursor={cursor}&wait=60 HTTP/1.1\r\nhost: notebook");
    let request = format!("{head}\r\nconnection: close\r\nauthorization: Bearer {token}\r\n\r\n");
    stream.write_all(request.as_bytes())?;
    // Later requests of the same cost have been answered, so this one has been read.
    (0..3).try_for_each(|_| notebook.pull(device, &cursor).map(drop))?;
    Ok(stream)
}

#[test]
fn notes_are_private_and_no_field_is_needed_but_a_tasks_project() -> Result<()> {
    let notebook = Notebook::start(PATIENT)?;
    let (ann, bob) = (notebook.device("Ann")?, notebook.device("Bob")?);
    let task = json!({ "project_id": "p", "assignee_id": "no account's id" });
    let bare = [set("notes", "n", json!({})), set("projects", "p", json!({}))];

    notebook.push(&ann, bare.into_iter().chain([set("tasks", "t", task)]))?;

    assert_eq!(Vec::from_iter(notebook.rows(&ann)?.keys()), ["notes/n", "projects/p", "tasks/t"]);
    for (table, id) in [("notes", "n"), ("projects", "p"), ("tasks", "t")] {
        assert!(notebook.rejection(&bob, set(table, id, json!({})))?.contains("not yours"));
    }
    assert!(notebook.rows(&bob)?.is_empty());
    Ok(())
}

#[test]
fn the_search_finds_ones_own_notes_as_they_are_now() -> Result<()> {
    let notebook = Notebook::start(PATIENT)?;
    let (ann, bob) = (notebook.device("Ann")?, notebook.device("Bob")?);
    let note = |id, text| set("notes", id, json!({ "text": text }));
    notebook.push(&bob, [note("his", "café")])?;
    notebook.push(&ann, [note("a", "Le CAFÉ"), note("b", "café"), note("c", "café 100%")])?;
    let found = |text| -> Result<Value> {
        let call = notebook.by(&ann, "POST /api/search").json(json!({ "text": text }));
        Ok(call.expect(200)?.json()?["notes"].take())
    };
    assert_eq!((found("cafe\u{301}")?, found("%")?), (json!(["a", "b", "c"]), json!(["c"])));
    assert_eq!(found("café  le")?, json!(["a"]), "every word, in any order");

    let gone = json!({ "table": "notes", "id": "c", "delete": true });
    notebook.push(&ann, [note("b", "tea"), gone])?;

    assert_eq!(found("café")?, json!(["a"]));
    Ok(())
}

#[test]
fn only_an_account_in_good_standing_syncs() -> Result<()> {
    let notebook = Notebook::start(PATIENT)?;
    let (ann, bob) = (notebook.device("Ann")?, notebook.device("Bob")?);

    block_on(notebook.oblivio()?.suspend(&ann.person.id, &Origin::default().because("spam")))?;
    notebook.request_deletion(&bob.person)?;

    for line in
        ["GET /sync/pull", "POST /sync/push", "POST /api/search", "POST /api/projects/p/members"]
    {
        for call in [notebook.call(line), notebook.by(&ann, line), notebook.by(&bob, line)] {
            problem(call, 401)?;
        }
    }
    Ok(())
}

#[test]
fn a_waiting_pull_gets_401_as_soon_as_its_session_ends() -> Result<()> {
    let notebook = Notebook::start(PATIENT)?;
    for (ending, status) in [("POST /api/signout", 204), ("POST /api/me/delete", 202)] {
        let ann = notebook.device("Ann")?;
        let waiting = begin_waiting(&notebook, &ann)?;

        notebook.by(&ann, ending).expect(status)?;

        let answer = std::io::read_to_string(waiting)?;
        assert!(answer.starts_with("HTTP/1.1 401"), "{ending}: {answer}");
    }
    Ok(())
}

#[test]
fn sigterm_has_a_waiting_pull_answered() -> Result<()> {
    let notebook = Notebook::start(PATIENT)?;
    let waiting = begin_waiting(&notebook, &notebook.device("Ann")?)?;

    let process = notebook.process.terminate()?;

    let answer = std::io::read_to_string(waiting)?;
    assert!(answer.starts_with("HTTP/1.1 200") && answer.contains(r#""changes":[]"#), "{answer}");
    process.wait()?.ensure_code(0).map(drop)
}

#[test]
fn a_tick_drops_old_history_and_projects_with_no_member() -> Result<()> {
    let notebook = Notebook::start(PROMPT)?;
    let (ann, mut db) = (notebook.device("Ann")?, notebook.db()?);
    let outdated = notebook.pull(&ann, "")?.cursor;
    notebook.push(&ann, ["old", "recent"].map(|id| set("notes", id, json!({ "text": id }))))?;
    notebook.found(&ann, "p", "Deserted", &[])?;

    db.execute(
        "DELETE FROM oblivio_sync_members;
         UPDATE oblivio_sync_log SET at = at - iif(item = 'old', 31, 29) * 86400000000",
    )?;

    eventually("only the recent note has a history", || {
        let left = "SELECT group_concat(item) = 'recent' FROM oblivio_sync_log WHERE item != ''";
        Ok(db.holds(left)?.then_some(()))
    })?;
    assert!(db.holds("SELECT count(*) = 0 FROM oblivio_sync_rows WHERE tbl = 'projects'")?);
    let pulled = notebook.pull(&ann, &outdated)?;
    assert!(pulled.reset);
    assert_eq!(Vec::from_iter(pulled.rows.keys()), ["notes/old", "notes/recent"]);
    Ok(())
}

#[test]
fn after_a_restore_devices_start_over_and_the_erased_stay_erased() -> Result<()> {
    let notebook = Notebook::start(PROMPT)?;
    let (ann, bob) = (notebook.device("Ann")?, notebook.device("Bob")?);
    notebook.push(&ann, [set("notes", "n", json!({ "text": "quoll-note" }))])?;
    notebook.found(&ann, "own", "quoll-project", &[])?;
    notebook.found(&bob, "p", "Garden", &["Ann"])?;
    let task = json!({ "project_id": "p", "assignee_id": ann.person.id });
    notebook.push(&bob, [set("tasks", "t", task)])?;
    let cursor = notebook.pull(&bob, "")?.cursor;
    let elsewhere = tempfile::tempdir()?;
    let backup = elsewhere.path().join("backup.db");
    notebook.db()?.execute(&format!("VACUUM INTO '{}'", backup.display()))?;
    notebook.erase(&ann.person)?;
    let (data, _) = notebook.stop()?;

    for suffix in ["-wal", "-shm"] {
        let _ = std::fs::remove_file(data.path().join(format!("notebook.db{suffix}")));
    }
    std::fs::copy(backup, data.path().join("notebook.db"))?;
    let notebook = Notebook::start_in(data, "--dev-signin --after-restore")?;

    let pulled = notebook.pull(&bob, &cursor)?;
    assert!(pulled.reset);
    assert_eq!(pulled.rows["tasks/t"], json!({ "project_id": "p", "assignee_id": null }));
    problem(notebook.by(&ann, "GET /sync/pull"), 401)?;
    eventually("her words are gone again", || {
        Ok(search(notebook.data.path(), &["quoll"])?.is_empty().then_some(()))
    })
}

#[test]
fn a_data_folder_with_the_first_schema_opens() -> Result<()> {
    let data = tempfile::tempdir()?;
    std::fs::write(data.path().join("notebook.db"), "")?;
    database_in(data.path())?.execute(concat!(
        include_str!("../../src/schema/1.sql"),
        "INSERT INTO users (id, handle, handle_key, created_at) VALUES
             ('1', 'Zoe\u{308}', 'zoe\u{308}', '2026-01-01T00:00:00Z'),
             ('2', 'bob\u{200b}', 'bob\u{200b}', '2026-01-01T00:00:00Z'),
             ('3', 'bob', 'bob', '2026-01-02T00:00:00Z');
         INSERT INTO identities VALUES ('dev', 'zoe', '1'), ('dev', 'bob', '3');
         PRAGMA user_version = 1"
    ))?;

    let notebook = Notebook::start_in(data, PATIENT)?;

    notebook.found(&notebook.device("Ann")?, "p", "Garden", &["Zoë", "Bob"])?;
    for (sub, id) in [("zoe", "1"), ("bob", "3")] {
        let device = notebook.device(sub)?;
        assert_eq!(device.person.id, id);
        assert_eq!(notebook.rows(&device)?["projects/p"], json!({ "name": "Garden" }));
    }
    Ok(())
}
