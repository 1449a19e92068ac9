//! What an erasure does to notes, projects and tasks.

use anyhow::Result;
use oblivio::CaseState;
use serde_json::json;

use crate::deletion::settle;
use crate::device::{Device, Rows, set};
use crate::disk::search;
use crate::fixture::{Notebook, PATIENT, PROMPT, problem};

const TRACES: [&str; 6] =
    ["quokka-subject", "WombatHandle", "numbat-note", "numbat-draft", "bilby-name", "bilby-task"];

/// The tables of the sync server and the mirrors in which some value has `words`.
fn tables_with(notebook: &Notebook, words: &str) -> Result<Vec<String>> {
    let (mut db, mut found) = (notebook.db()?, Vec::new());
    let tables = "SELECT name FROM sqlite_schema WHERE type = 'table'
                  AND (name GLOB 'oblivio_sync_*' OR name IN ('notes', 'tasks'))";
    for table in db.query(tables)?.into_iter().flatten().flatten() {
        let rows = db.query(&format!("SELECT * FROM {table}"))?;
        if rows.iter().flatten().flatten().any(|value| value.contains(words)) {
            found.push(table);
        }
    }
    Ok(found)
}

#[test]
fn what_was_hers_alone_goes_and_shared_work_stays() -> Result<()> {
    let notebook = Notebook::start(PROMPT)?;
    let ann = Device::of(notebook.sign_in("provider|quokka-subject-0451", "WombatHandle")?);
    let (bob, cat) = (notebook.device("Bob")?, notebook.device("Cat")?);
    let (her_id, data) = (&ann.person.id, notebook.data.path().to_owned());
    // Rows of many sizes, in turns, so that SQLite splits pages and moves her rows among theirs.
    for number in 0..12 {
        let note = |id: &str, words: &str| {
            let text = words.repeat(1 + number * 37 % 110);
            set("notes", &format!("{id}{number}"), json!({ "text": text }))
        };
        notebook.push(&ann, [note("a", "numbat-draft "), note("a", "numbat-note ")])?;
        notebook.push(&bob, [note("b", "his note ")])?;
    }
    notebook.push(&ann, [json!({ "table": "notes", "id": "a3", "delete": true })])?;
    notebook.found(&ann, "solo", "bilby-name", &[])?;
    notebook.found(&ann, "ours", "Garden", &["Bob"])?;
    notebook.found(&cat, "theirs", "Kitchen", &["Bob"])?;
    let task = |id, project, title, assignee: &str| {
        set("tasks", id, json!({ "project_id": project, "title": title, "assignee_id": assignee }))
    };
    notebook.push(&ann, [task("alone", "solo", "bilby-task", her_id)])?;
    notebook
        .push(&ann, [task("dig", "ours", "Dig", her_id), task("sow", "ours", "Sow", her_id)])?;
    notebook.push(&bob, [task("sow", "ours", "Sow", &bob.person.id)])?;
    notebook.push(&cat, [task("cook", "theirs", "Cook", &bob.person.id)])?;
    let (his, cats) = (notebook.pull(&bob, "")?, notebook.pull(&cat, "")?);
    for trace in TRACES {
        assert_ne!(search(&data, &[trace])?, [""; 0], "the search cannot see {trace}");
    }
    assert_eq!(tables_with(&notebook, her_id)?.len(), 8, "the search sees her id");

    let deletion = notebook.erase(&ann.person)?;

    assert_eq!(search(&data, &TRACES)?, [""; 0]);
    for gone in [her_id, "solo", "alone"] {
        assert_eq!(tables_with(&notebook, gone)?, [""; 0], "{gone}");
    }
    problem(notebook.pushing(&ann, [set("notes", "late", json!({}))]), 401)?;
    let dig = json!({ "project_id": "ours", "title": "Dig", "assignee_id": null });
    let (cleared, news) =
        (Rows::from([("tasks/dig".into(), dig)]), notebook.pull(&bob, &his.cursor)?);
    assert_eq!((&news.rows, news.reset), (&cleared, false));
    assert_eq!(notebook.rows(&bob)?, Rows::from_iter(his.rows.into_iter().chain(cleared)));
    let news = notebook.pull(&cat, &cats.cursor)?;
    assert_eq!((news.rows.len(), news.reset, notebook.rows(&cat)?), (0, false, cats.rows));
    let mirrored = "SELECT (SELECT count(*) FROM notes) = 12 AND count(*) = 3
                    AND count(assignee_id) = 2 FROM tasks";
    assert!(notebook.db()?.holds(mirrored)?);
    assert!(notebook.rejection(&bob, task("dig", "ours", "Dig", her_id))?.contains("deleted"));

    let eve = notebook.device("Eve")?;
    let cursor = notebook.pull(&eve, "")?.cursor;
    notebook.push(&eve, [set("projects", "solo", json!({}))])?;
    let blank = Rows::from([("projects/solo".into(), json!({}))]);
    assert_eq!((&notebook.pull(&eve, &cursor)?.rows, &notebook.rows(&eve)?), (&blank, &blank));

    let notebook = notebook.restart(PATIENT)?;
    let summary = settle(&notebook, &deletion, 1)?;
    assert_eq!(summary.state, Some(CaseState::Closed), "{:?}", summary.attention);
    assert_eq!(notebook.rows(&eve)?, blank);
    assert_eq!(search(&data, &TRACES)?, [""; 0]);
    Ok(())
}

#[test]
fn the_projects_of_people_who_are_erased_together_leave_no_byte() -> Result<()> {
    let notebook = Notebook::start("--dev-signin --window 0s")?;
    let people = ["Ann", "Bob", "Cat"].map(|handle| notebook.device(handle));
    let people = people.into_iter().collect::<Result<Vec<_>>>()?;
    notebook.found(&people[0], "ours", "bilby-name", &["Bob"])?;
    let mut deletions = Vec::new();
    for device in &people {
        notebook.found(device, &device.person.id, "bilby-name", &[])?;
        deletions.push(notebook.request_deletion(&device.person)?);
    }

    let notebook = notebook.restart(PATIENT)?;
    deletions.iter().try_for_each(|deletion| notebook.wait_for_erasure(deletion))?;

    assert_eq!(search(notebook.data.path(), &TRACES)?, [""; 0]);
    Ok(())
}

#[test]
fn a_cancel_keeps_every_row_and_every_project() -> Result<()> {
    let notebook = Notebook::start("--dev-signin --tick 50ms")?;
    let ann = notebook.device("Ann")?;
    notebook.found(&ann, "p", "Garden", &[])?;
    let task = json!({ "project_id": "p", "assignee_id": ann.person.id });
    notebook.push(&ann, [set("notes", "n", json!({ "text": "Kept" })), set("tasks", "t", task)])?;
    let before = notebook.rows(&ann)?;

    let deletion = notebook.request_deletion(&ann.person)?;
    let notebook = notebook.restart(PATIENT)?;
    notebook.cancel(&deletion.cancel_token).expect(200)?;

    assert_eq!(notebook.rows(&notebook.device("Ann")?)?, before);
    Ok(())
}
