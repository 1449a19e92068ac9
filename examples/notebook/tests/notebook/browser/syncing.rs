//! Notes and projects as they sync: with other members, in two tabs, and until the session ends.

use anyhow::Result;
use oblivio_testkit::Browser;
use serde_json::json;

use super::visit::Visit;
use crate::device::set;
use crate::fixture::{Notebook, PATIENT};

#[test]
fn another_members_change_appears_at_once_and_a_401_clears_everything() -> Result<()> {
    let Some(visit) = Visit::start()? else { return Ok(()) };
    let notebook = Notebook::start(PATIENT)?;
    let bob = notebook.device("Bobby")?;
    visit.open(&notebook.url)?;
    visit.sign_in()?;
    visit.sign_up()?;
    for text in ["Buy <i>seeds</i> for the spring", "Call the nursery"] {
        visit.fill("New note", text)?;
        visit.click("Add note")?;
    }
    visit.look("notes", "Saved")?;
    visit.fill("Search", "SEEDS")?;
    visit.until("document.querySelectorAll('#notes > :not([hidden])').length === 1")?;

    visit.click("Projects")?;
    visit.enter("New project", "<u>Garden</u>")?;
    visit.enter("New task", "Dig the beds")?;
    visit.enter("New member", "bobby")?;
    visit.sees("Added.")?;
    let project = notebook.wait_for_row(&bob, "name", "<u>Garden</u>")?;
    let dig = notebook.wait_for_row(&bob, "title", "Dig the beds")?;
    visit.evaluate("document.querySelector('#tasks select').focus()")?;
    visit.press("Bob")?;
    notebook.wait_for_row(&bob, "assignee_id", &bob.person.id)?;
    visit.sees("1 open task")?;

    visit.evaluate(
        "(it => (it.focus(), it.setSelectionRange(4, 4)))(document.querySelector('#tasks .title'))",
    )?;
    visit.press("all ")?;
    let sow = json!({ "project_id": project, "title": "<img src=x> Sow beans" });
    notebook.push(&bob, [set("tasks", "0", sow), set("tasks", &dig, json!({ "done": true }))])?;
    visit.until("document.querySelectorAll('#tasks input:checked').length === 1")?;
    visit.press("of ")?;
    visit.sees_values("#tasks .title", json!(["<img src=x> Sow beans", "Dig all of the beds"]))?;
    notebook.wait_for_row(&bob, "title", "Dig all of the beds")?;
    visit.look("projects", "<u>Garden</u>")?;

    visit.fill("New task", "Half a thought")?;
    visit.click("Remove")?;
    visit.sees("Remove Bobby?")?;
    let zoe = notebook.zoe()?.person;
    let traces = ["seeds", "SEEDS", "Garden", "beds", "Half a", "Bobby", "Zoë", &zoe.id, &project];
    assert_eq!(visit.holds(&traces)?, traces);
    // Pushes are refused and pulls go on, so this is still in the outbox when the 401 comes.
    visit.evaluate(
        "void (real => window.fetch = async (url, request) =>
            url.endsWith('/sync/push') ? new Response('', { status: 403 }) : real(url, request))(fetch.bind(window))",
    )?;
    visit.evaluate(
        "import('/data.js').then(it => it.write({ table: 'notes', id: 'seeds', set: {} }))",
    )?;
    visit.sees("Not syncing · 1 change to send")?;

    notebook.request_deletion(&zoe)?;

    visit.sees(
        "Your session has ended. This browser has discarded your 1 unsent change and 1 draft.",
    )?;
    assert_eq!(visit.holds(&traces)?, [""; 0]);
    assert_eq!(visit.evaluate("localStorage.length + sessionStorage.length")?, 0);
    let rows = "import('/data.js').then(it => ['notes', 'projects', 'tasks'].flatMap(it.rowsOf))";
    assert_eq!(visit.evaluate(rows)?, json!([]));
    visit.ensure_nothing_was_blocked()
}

#[test]
fn what_two_tabs_write_while_the_server_is_away_is_sent_later_or_undone() -> Result<()> {
    let Some(visit) = Visit::start()? else { return Ok(()) };
    let notebook = Notebook::start(PATIENT)?;
    let (zoe, bob) = (notebook.zoe()?, notebook.device("Bob")?);
    notebook.found(&zoe, "p", "Garden", &["Bob"])?;
    notebook.found(&zoe, "q", "Attic", &[])?;
    // More than one page of a pull, with the last project on the second.
    let box_of = |number| set("tasks", &format!("{number}"), json!({ "project_id": "q" }));
    notebook.push(&zoe, (0..999).map(box_of))?;
    notebook.push(&zoe, [set("projects", "r", json!({ "name": "Shed" }))])?;
    notebook.push(&bob, [set("tasks", "t", json!({ "project_id": "p", "title": "Dig" }))])?;
    visit.open(&format!("{}/#/projects", notebook.url))?;
    visit.sign_in()?;
    visit.sees("Shed")?;
    visit.evaluate("void (window.other = open('/'))")?;
    visit.until("other.document.querySelector('#progress')?.textContent === 'Saved'")?;
    let address = notebook.same_address();
    let (data, _) = notebook.stop()?;

    visit.enter("New task", "Water")?;
    visit.evaluate("(it => (it.querySelector('#note-text').value = 'From the other tab', it.querySelector('#new-note').requestSubmit()))(other.document)")?;
    visit.sees("Offline · 2 changes to send")?;
    visit.evaluate("other.close()")?;
    visit.evaluate("document.querySelector('[data-id=t] .title').focus()")?;
    visit.press(&format!("deep{}", Browser::TAB))?;
    visit.sees("Offline · 3 changes to send")?;
    // Meanwhile, where the page cannot reach it, the notebook loses a task and a project.
    let notebook = Notebook::start_in(data, PATIENT)?;
    notebook.push(&bob, [json!({ "table": "tasks", "id": "t", "delete": true })])?;
    notebook.by(&zoe, &format!("DELETE /api/projects/r/members/{}", zoe.person.id)).expect(204)?;
    let notebook = notebook.restart(&format!("{PATIENT} {address} --after-restore"))?;
    visit.evaluate("dispatchEvent(new Event('online'))")?;

    visit.sees("A change to a task was not saved: it has been deleted.")?;
    visit.click("Discard")?;
    visit.sees("Saved")?;
    visit.sees_values("#tasks .title", json!(["Water"]))?;
    visit.sees_values("#notes textarea", json!(["From the other tab"]))?;
    assert!(!visit.text()?.contains("Shed"), "a reset drops the rows that were pulled before");
    notebook.wait_for_row(&bob, "title", "Water")?;
    assert!(notebook.db()?.holds("SELECT group_concat(text) = 'From the other tab' FROM notes")?);
    assert_eq!(
        visit.evaluate("Object.keys(localStorage).sort()")?,
        json!(["notebook.owner", "notebook.session"])
    );
    Ok(())
}
