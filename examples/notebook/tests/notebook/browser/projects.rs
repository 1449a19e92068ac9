//! Tasks and members.

use anyhow::Result;
use serde_json::json;

use super::visit::Visit;
use crate::device::set;
use crate::fixture::{Notebook, PATIENT};

#[test]
fn a_double_tap_deletes_one_task_and_the_focus_stays_near() -> Result<()> {
    let Some(visit) = Visit::start()? else { return Ok(()) };
    let notebook = Notebook::start(PATIENT)?;
    let zoe = notebook.zoe()?;
    notebook.found(&zoe, "p", "Garden", &[])?;
    let task = |id| set("tasks", id, json!({ "project_id": "p", "title": id }));
    notebook.push(&zoe, ["a", "b", "c", "d", "e"].map(task))?;
    visit.arrive(&notebook, "projects")?;
    visit.sees("Leave")?;

    visit.tap_twice("[data-id=a] button", true)?;
    visit.tap_twice("[data-id=c] button", false)?;

    visit.sees_values("#tasks .title", json!(["b", "d", "e"]))?;
    visit.evaluate("document.querySelector('[data-id=d] button').focus()")?;
    visit.press("  ")?;
    visit.sees_values("#tasks .title", json!(["b", "e"]))?;
    assert_eq!(visit.evaluate("document.activeElement.dataset.id")?, "e");
    visit.sees("Saved")?;
    assert!(notebook.db()?.holds("SELECT count(*) = 2 AND min(id) = 'b' FROM tasks")?);
    Ok(())
}

#[test]
fn a_half_typed_task_stays_with_its_project_and_outlasts_it() -> Result<()> {
    let Some(visit) = Visit::start()? else { return Ok(()) };
    let notebook = Notebook::start(PATIENT)?;
    let (zoe, bob) = (notebook.zoe()?, notebook.device("Bob")?);
    notebook.found(&zoe, "p", "Garden", &["Bob"])?;
    notebook.found(&zoe, "q", "Attic", &[])?;
    visit.arrive(&notebook, "projects")?;
    visit.fill("New task", "Sow the")?;

    visit.click("Attic")?;
    visit.sees_values("#task-text", json!([""]))?;
    visit.click("Garden")?;
    visit.sees_values("#task-text", json!(["Sow the"]))?;

    notebook.by(&bob, &format!("DELETE /api/projects/p/members/{}", zoe.person.id)).expect(204)?;
    visit.sees("you are no longer in its project")?;
    visit.sees_values("#rejections textarea, #task-text", json!(["Sow the", ""]))
}

#[test]
fn adding_and_leaving_say_what_is_so_at_that_moment() -> Result<()> {
    let Some(visit) = Visit::start()? else { return Ok(()) };
    let notebook = Notebook::start(PATIENT)?;
    let (zoe, bob) = (notebook.zoe()?, notebook.device("Bob")?);
    notebook.found(&zoe, "p", "Garden", &["Bob"])?;
    notebook.push(&zoe, [set("tasks", "t", json!({ "project_id": "p", "title": "Dig" }))])?;
    visit.arrive(&notebook, "projects")?;
    visit.enter("New member", "BOB")?;
    visit.sees("Bob is a member already.")?;
    visit.tap("Leave")?;
    visit.sees("Its tasks stay with the others, until")?;

    notebook.by(&bob, &format!("DELETE /api/projects/p/members/{}", bob.person.id)).expect(204)?;
    visit.click("Leave it")?;

    visit.sees("You are its last member, so leaving erases it")?;
    assert_eq!(notebook.rows(&zoe)?["tasks/t"]["title"], "Dig");
    visit.click("Leave and erase it")?;
    visit.sees("No projects yet")?;
    assert!(notebook.db()?.holds("SELECT count(*) = 0 FROM tasks")?);
    Ok(())
}
