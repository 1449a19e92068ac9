//! The page while the notebook, or one of its routes, does not answer.

use anyhow::Result;
use serde_json::json;

use super::visit::Visit;
use crate::device::set;
use crate::fixture::{Notebook, PATIENT};

#[test]
fn signing_out_needs_no_server_and_waits_for_no_publish() -> Result<()> {
    let Some(visit) = Visit::start()? else { return Ok(()) };
    let notebook = Notebook::start(PATIENT)?;
    notebook.zoe()?;
    visit.arrive(&notebook, "shares")?;
    visit.hang("/api/publish")?;
    visit.publish("Stuck", "in the mud")?;
    visit.until("document.forms.editor.ariaBusy === 'true'")?;
    notebook.stop()?;

    visit.click("Sign out")?;
    visit.sees("Only this browser has your 1 draft")?;
    visit.click("Sign out anyway")?;

    visit.sees("This browser is signed out. The notebook could not be told")?;
    visit.sees("Who you are")?;
    assert_eq!(visit.holds(&["Stuck", "mud", "Zoë", "notebook.session"])?, [""; 0]);
    assert_eq!(visit.evaluate("document.forms.editor.ariaBusy")?, json!(null));
    Ok(())
}

#[test]
fn a_route_that_fails_costs_only_its_part_and_only_while_it_fails() -> Result<()> {
    let Some(visit) = Visit::start()? else { return Ok(()) };
    let notebook = Notebook::start(PATIENT)?;
    notebook.publish(&notebook.zoe()?.person, "A walk", "a")?;
    visit.block(&["*/api/shares"])?;

    visit.arrive(&notebook, "shares")?;

    visit.look("shares-failing", "Your shares cannot be fetched just now")?;
    visit.sees_no("Nothing yet")?;
    visit.go_online()?;
    visit.sees("A walk")?;
    visit.sees_no("cannot be fetched")?;

    visit.block(&["*/api/me"])?;
    visit.reload()?;
    visit.look("away", "The notebook does not answer")?;
    visit.go_online()?;
    visit.sees("A walk")
}

#[test]
fn the_search_takes_words_in_any_order_and_needs_no_server() -> Result<()> {
    let Some(visit) = Visit::start()? else { return Ok(()) };
    let notebook = Notebook::start(PATIENT)?;
    let note = |id, text| set("notes", id, json!({ "text": text }));
    notebook.push(&notebook.zoe()?, [note("a", "Seeds for the STRASSE"), note("b", "Seeds")])?;
    visit.arrive(&notebook, "notes")?;
    visit.go_offline()?;
    visit.fill("New note", "Straße: more seeds")?;
    visit.click("Add note")?;

    visit.fill("Search", "straße SEEDS")?;

    let found = "#notes li:not([hidden]) textarea";
    visit.sees_values(found, json!(["Straße: more seeds", "Seeds for the STRASSE"]))?;
    visit.press(" beans")?;
    visit.sees("No note has these words")?;
    visit.sees_values(found, json!([]))
}

#[test]
fn a_message_covers_no_tab_and_goes_when_it_is_dismissed_or_its_cause_does() -> Result<()> {
    let Some(visit) = Visit::start()? else { return Ok(()) };
    let notebook = Notebook::start(PATIENT)?;
    notebook.zoe()?;
    visit.arrive(&notebook, "shares")?;
    visit.go_offline()?;
    visit.publish("A walk", "a")?;
    visit.look("message", "did not answer")?;
    visit.emulate(360, "light")?;
    let top = "document.querySelector('.messages').getBoundingClientRect().top";
    let tabs = "document.querySelector('nav').getBoundingClientRect().bottom";
    assert_eq!(visit.evaluate(&format!("{top} > {tabs} && {top} < innerHeight"))?, true);

    visit.click("✕")?;
    visit.sees_no("did not answer")?;
    assert_eq!(visit.evaluate("document.activeElement.id")?, "publish");

    visit.confirm("Publish", "Notes")?;
    visit.sees_no("did not answer")?;
    visit.confirm("Shares", "Publish")?;
    visit.sees("did not answer")?;
    visit.go_online()?;
    visit.sees_no("did not answer")
}
