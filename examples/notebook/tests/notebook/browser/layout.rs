//! Long texts, on a phone and at twice the size.

use anyhow::Result;
use serde_json::json;

use super::visit::Visit;
use crate::device::set;
use crate::fixture::{Notebook, PATIENT};

const LONG: &str = "Ask the nursery whether the pear trees can still be planted in November";

#[test]
fn titles_are_shown_whole_and_no_tab_breaks_inside_its_word() -> Result<()> {
    let Some(visit) = Visit::start()? else { return Ok(()) };
    let notebook = Notebook::start(PATIENT)?;
    let (zoe, handle) = (notebook.zoe()?, "W".repeat(64));
    let other = notebook.device(&handle)?;
    notebook.found(&zoe, "p", "The community garden behind the old station", &[&handle])?;
    let task = json!({ "project_id": "p", "title": LONG, "assignee_id": other.person.id });
    notebook.push(&zoe, [set("tasks", "t", task)])?;
    visit.arrive(&notebook, "projects")?;
    visit.look("long-titles", "1 open task")?;

    visit.emulate(360, "light")?;
    let cut = "[...document.querySelectorAll('.title, #projects button, bdi')]
        .filter(it => it.scrollWidth > it.clientWidth + 1 || it.scrollHeight > it.clientHeight + 1)
        .map(it => it.outerHTML)";
    assert_eq!(visit.evaluate(cut)?, json!([]));
    visit.devtools("Page.setFontSizes", json!({ "fontSizes": { "standard": 32 } }))?;
    let lines = "[...document.querySelectorAll('nav a')].map(it => {
        const range = new Range();
        return range.selectNodeContents(it), range.getClientRects().length;
    })";
    assert_eq!(visit.evaluate(lines)?, json!([1, 1, 1, 1]));
    Ok(())
}
