//! The page's notes and projects in Chromium.

use anyhow::Result;
use oblivio_testkit::{Browser, eventually};
use serde_json::{Value, json};

use crate::browser::{HANDLE, fill, look, sign_in, sign_up, until};
use crate::device::{Device, set};
use crate::fixture::{Notebook, PATIENT};

/// All that the page holds, whether it is shown or not.
const HELD: &str = "[
    document.documentElement.outerHTML,
    ...[...document.querySelectorAll('input, textarea')].map(it => it.value),
    ...Object.entries(localStorage), ...Object.entries(sessionStorage),
].join()";

fn enter(browser: &Browser, label: &str, text: &str) -> Result<()> {
    fill(browser, label, &format!("{text}{}", Browser::ENTER))
}

fn wait_for_values(browser: &Browser, selector: &str, values: Value) -> Result<()> {
    let shown = format!("[...document.querySelectorAll('{selector}')].map(it => it.value)");
    until(browser, &format!("JSON.stringify({shown}) === JSON.stringify({values})"))
}

fn wait_for_row(notebook: &Notebook, device: &Device, field: &str, value: &str) -> Result<String> {
    eventually(&format!("a row's {field} is {value}"), || {
        let row = notebook.rows(device)?.into_iter().find(|(_, row)| row[field] == value);
        Ok(row.and_then(|(key, _)| Some(key.split_once('/')?.1.to_owned())))
    })
}

#[test]
fn another_members_change_appears_at_once_and_a_401_clears_everything() -> Result<()> {
    let Some(browser) = Browser::start()? else { return Ok(()) };
    let notebook = Notebook::start(PATIENT)?;
    let bob = notebook.device("Bobby")?;
    browser.open(&notebook.url)?;
    sign_in(&browser)?;
    sign_up(&browser)?;
    for text in ["Buy <i>seeds</i> for the spring", "Call the nursery"] {
        fill(&browser, "New note", text)?;
        browser.click("Add note")?;
    }
    look(&browser, "notes", "Saved")?;
    fill(&browser, "Search", "SEEDS")?;
    until(&browser, "document.querySelectorAll('#notes > :not([hidden])').length === 1")?;

    browser.click("Projects")?;
    enter(&browser, "New project", "<u>Garden</u>")?;
    enter(&browser, "New task", "Dig the beds")?;
    enter(&browser, "New member", "bobby")?;
    browser.sees("Added.")?;
    let project = wait_for_row(&notebook, &bob, "name", "<u>Garden</u>")?;
    let dig = wait_for_row(&notebook, &bob, "title", "Dig the beds")?;
    browser.evaluate("document.querySelector('#tasks select').focus()")?;
    browser.press("Bob")?;
    wait_for_row(&notebook, &bob, "assignee_id", &bob.person.id)?;
    browser.sees("1 open task")?;

    browser.evaluate(
        "(it => (it.focus(), it.setSelectionRange(4, 4)))(document.querySelector('.title'))",
    )?;
    browser.press("all ")?;
    let sow = json!({ "project_id": project, "title": "<img src=x> Sow beans" });
    notebook.push(&bob, [set("tasks", "0", sow), set("tasks", &dig, json!({ "done": true }))])?;
    until(&browser, "document.querySelectorAll('#tasks input:checked').length === 1")?;
    browser.press("of ")?;
    wait_for_values(&browser, ".title", json!(["<img src=x> Sow beans", "Dig all of the beds"]))?;
    wait_for_row(&notebook, &bob, "title", "Dig all of the beds")?;
    look(&browser, "projects", "<u>Garden</u>")?;

    fill(&browser, "New task", "Half a thought")?;
    browser.click("Remove")?;
    browser.sees("Remove Bobby?")?;
    let zoe = notebook.sign_in("zoe", HANDLE)?;
    let traces = ["seeds", "SEEDS", "Garden", "beds", "Half a", "Bobby", "Zoë", &zoe.id, &project];
    let held = || -> Result<Vec<&str>> {
        let held = browser.evaluate(HELD)?.to_string();
        Ok(traces.into_iter().filter(|trace| held.contains(trace)).collect())
    };
    assert_eq!(held()?, traces);
    // It is not under her id, so it is not sent, and is still in the outbox when the 401 comes.
    browser.evaluate("import('/outbox.js').then(it => it.enqueue('zoe', { table: 'notes', id: 'seeds', set: {} }))")?;

    notebook.request_deletion(&zoe)?;

    browser.sees("Your session has ended")?;
    assert_eq!(held()?, [""; 0]);
    assert_eq!(browser.evaluate("localStorage.length + sessionStorage.length")?, 0);
    let rows =
        "import('/replica.js').then(it => ['notes', 'projects', 'tasks'].flatMap(it.rowsOf))";
    assert_eq!(browser.evaluate(rows)?, json!([]));
    browser.ensure_nothing_was_blocked()
}

#[test]
fn what_two_tabs_write_while_the_server_is_away_is_sent_later_or_undone() -> Result<()> {
    let Some(browser) = Browser::start()? else { return Ok(()) };
    let notebook = Notebook::start(PATIENT)?;
    let (zoe, bob) = (Device::of(notebook.sign_in("zoe", HANDLE)?), notebook.device("Bob")?);
    notebook.found(&zoe, "p", "Garden", &["Bob"])?;
    notebook.found(&zoe, "q", "Attic", &[])?;
    // More than one page of a pull, with the last project on the second.
    let box_of = |number| set("tasks", &format!("{number}"), json!({ "project_id": "q" }));
    notebook.push(&zoe, (0..999).map(box_of))?;
    notebook.push(&zoe, [set("projects", "r", json!({ "name": "Shed" }))])?;
    notebook.push(&bob, [set("tasks", "t", json!({ "project_id": "p", "title": "Dig" }))])?;
    browser.open(&format!("{}/#/projects", notebook.url))?;
    sign_in(&browser)?;
    browser.sees("Shed")?;
    browser.evaluate("void (window.other = open('/'))")?;
    until(&browser, "other.document.querySelector('#progress')?.textContent === 'Saved'")?;
    let address = notebook.url.trim_start_matches("http://").to_owned();
    let (data, _) = notebook.stop()?;

    enter(&browser, "New task", "Water")?;
    browser.evaluate("(it => (it.querySelector('#note-text').value = 'From the other tab', it.querySelector('#new-note').requestSubmit()))(other.document)")?;
    browser.sees("Offline · 2 changes to send")?;
    browser.evaluate("other.close()")?;
    browser.evaluate("document.querySelector('[data-id=t] .title').focus()")?;
    browser.press(&format!("deep{}", Browser::TAB))?;
    browser.sees("Offline · 3 changes to send")?;
    // Meanwhile, where the page cannot reach it, the notebook loses a task and a project.
    let notebook = Notebook::start_in(data, PATIENT)?;
    notebook.push(&bob, [json!({ "table": "tasks", "id": "t", "delete": true })])?;
    notebook.by(&zoe, &format!("DELETE /api/projects/r/members/{}", zoe.person.id)).expect(204)?;
    let notebook = notebook.restart(&format!("{PATIENT} --listen {address} --after-restore"))?;
    browser.evaluate("dispatchEvent(new Event('online'))")?;

    browser.sees("was undone: this row has been deleted")?;
    browser.sees("Saved")?;
    wait_for_values(&browser, ".title", json!(["Water"]))?;
    wait_for_values(&browser, "#notes textarea", json!(["From the other tab"]))?;
    assert!(!browser.text()?.contains("Shed"), "a reset drops the rows that were pulled before");
    wait_for_row(&notebook, &bob, "title", "Water")?;
    assert!(notebook.db()?.holds("SELECT group_concat(text) = 'From the other tab' FROM notes")?);
    assert_eq!(browser.evaluate("Object.keys(localStorage)")?, json!(["notebook.session"]));
    Ok(())
}
