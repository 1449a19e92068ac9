//! Typed text is kept, or its loss is named.

use anyhow::Result;
use serde_json::{Value, json};

use super::visit::{STORED, Visit};
use crate::device::set;
use crate::fixture::{Notebook, PATIENT};

const NOTE: &str = "[data-id=a] textarea";

/// Writes to a database of its own until the browser refuses.
const FILL: &str = "new Promise(done => Object.assign(indexedDB.open('filler'), {
    onupgradeneeded: ({ target }) => target.result.createObjectStore('filler'),
    onerror: () => done(),
    onsuccess: function fill({ target }) {
        Object.assign(target.result.transaction('filler', 'readwrite'), {
            oncomplete: () => fill({ target }),
            onabort: () => done(),
        }).objectStore('filler').put(crypto.getRandomValues(new Uint8Array(2e4)), Math.random());
    },
}))";

fn note(id: &str, text: &str) -> Value {
    set("notes", id, json!({ "text": text }))
}

#[test]
fn every_change_that_is_not_saved_is_listed_with_its_text_and_no_newer_text_is_lost() -> Result<()>
{
    let Some(visit) = Visit::start()? else { return Ok(()) };
    let notebook = Notebook::start(PATIENT)?;
    let zoe = notebook.zoe()?;
    notebook
        .push(&zoe, [note("a", "Milk"), note("b", "Pears"), note("c", "Tea"), note("d", "Jam")])?;
    visit.arrive(&notebook, "notes")?;
    visit.go_offline()?;
    for id in ["a", "b", "c", "d"] {
        visit.append(&format!("[data-id={id}] textarea"), " <i>today</i>")?;
    }
    visit.sees("4 changes to send")?;
    let gone = |id| json!({ "table": "notes", "id": id, "delete": true });
    notebook.push(&zoe, [note("a", "Milk and bread"), gone("b"), gone("c")])?;

    visit.go_online()?;

    notebook.wait_for_row(&zoe, "text", "Jam <i>today</i>")?;
    visit.look("not-saved", "3 changes not saved")?;
    visit.reload()?;
    let texts = ["Milk", "Pears", "Tea"].map(|text| format!("{text} <i>today</i>"));
    visit.sees_values("#rejections textarea", json!(texts))?;
    visit.sees_values(NOTE, json!(["Milk and bread"]))?;
    assert_eq!(notebook.rows(&zoe)?["notes/a"]["text"], "Milk and bread");

    visit.tap("Use my text instead")?;
    assert_eq!(notebook.wait_for_row(&zoe, "text", &texts[0])?, "a");
    visit.click("Discard")?;
    visit.sees_values("#rejections textarea", json!([texts[1]]))
}

#[test]
fn an_offline_delete_does_not_take_text_that_was_written_later() -> Result<()> {
    let Some(visit) = Visit::start()? else { return Ok(()) };
    let notebook = Notebook::start(PATIENT)?;
    let zoe = notebook.zoe()?;
    notebook.push(&zoe, [note("a", "Milk"), note("b", "Tea")])?;
    visit.arrive(&notebook, "notes")?;
    visit.go_offline()?;
    visit.append("[data-id=b] textarea", " for two")?;
    for id in ["a", "b"] {
        visit.evaluate(&format!("document.querySelector('[data-id={id}] button').click()"))?;
        visit.click("Delete it")?;
        visit.until(&format!("!document.querySelector('[data-id={id}]')"))?;
    }
    notebook.push(&zoe, [note("a", "Milk and bread")])?;

    visit.go_online()?;

    visit.sees("that newer text stays")?;
    visit.sees_no("to send")?;
    visit.sees_no("Use my text instead")?;
    visit.sees_values(NOTE, json!(["Milk and bread"]))?;
    assert_eq!(notebook.rows(&zoe)?["notes/a"]["text"], "Milk and bread");
    Ok(())
}

#[test]
fn an_edit_whose_answer_was_lost_is_not_taken_for_someone_elses() -> Result<()> {
    let Some(visit) = Visit::start()? else { return Ok(()) };
    let notebook = Notebook::start(PATIENT)?;
    let zoe = notebook.zoe()?;
    notebook.push(&zoe, [note("a", "One\r\n")])?;
    visit.arrive(&notebook, "notes")?;
    // Each change arrives, and the page learns of none.
    visit.evaluate(
        "void (real => window.fetch = (url, request) => real(url, request).then(answer =>
            request.body?.includes('seq') && !window.isMended ? Response.error() : answer))(fetch.bind(window))",
    )?;
    for (more, whole) in [("two", "One\ntwo"), (" three", "One\ntwo three")] {
        visit.append(NOTE, more)?;
        notebook.wait_for_row(&zoe, "text", whole)?;
    }

    visit.evaluate("window.isMended = true")?;

    visit.sees("Saved")?;
    visit.sees_values(NOTE, json!(["One\ntwo three"]))
}

#[test]
fn a_long_note_is_stored_once_and_a_full_browser_never_says_saved() -> Result<()> {
    let Some(visit) = Visit::start()? else { return Ok(()) };
    let notebook = Notebook::start(PATIENT)?;
    let (zoe, long) = (notebook.zoe()?, "word ".repeat(14_000));
    notebook.push(&zoe, [note("a", &long)])?;
    // From the start, since the browser remembers for a while how much room it had.
    visit.limit_storage(&notebook, 2 << 20)?;
    visit.arrive(&notebook, "notes")?;
    visit.go_offline()?;
    for (more, ending) in [("a", " a"), ("b", " ab"), ("c", " abc")] {
        visit.append(NOTE, more)?;
        let has_it = format!("it.outbox.some(it => it.change.set.text.endsWith('{ending}'))");
        visit.until(&format!("{STORED}.then(it => {has_it})"))?;
    }
    assert_eq!(visit.evaluate(&format!("{STORED}.then(it => it.outbox.length)"))?, 1);

    visit.limit_storage(&notebook, 1)?;
    visit.evaluate(FILL)?;
    visit.append(NOTE, "d")?;
    visit.sees("This browser has no room")?;
    visit.sees("1 change not saved")?;
    visit.limit_storage(&notebook, 100 << 20)?;
    visit.go_online()?;

    notebook.wait_for_row(&zoe, "text", &format!("{long}abcd"))?;
    visit.sees("Saved")?;
    visit.sees_no("no room")
}

#[test]
fn text_that_is_typed_as_the_page_closes_is_saved_at_the_next_load() -> Result<()> {
    let Some(visit) = Visit::start()? else { return Ok(()) };
    let notebook = Notebook::start(PATIENT)?;
    let zoe = notebook.zoe()?;
    notebook.push(&zoe, [note("a", "Milk")])?;
    visit.arrive(&notebook, "notes")?;
    // No write to IndexedDB finishes from here on.
    visit.evaluate(
        "void (IDBObjectStore.prototype.add = function spin() { this.count().onsuccess = spin.bind(this) })",
    )?;
    visit.append(NOTE, " and honey")?;

    visit.reload()?;

    notebook.wait_for_row(&zoe, "text", "Milk and honey")?;
    visit.sees("Saved")?;
    assert_eq!(visit.holds(&["notebook.parked"])?, [""; 0]);
    Ok(())
}

#[test]
fn a_paste_that_is_too_long_stays_whole_and_is_named() -> Result<()> {
    let Some(visit) = Visit::start()? else { return Ok(()) };
    let notebook = Notebook::start(PATIENT)?;
    let (zoe, long) = (notebook.zoe()?, "word ".repeat(16_000));
    notebook.push(&zoe, [note("a", "!")])?;
    visit.arrive(&notebook, "notes")?;

    visit.append("#note-text", &format!("{long}??"))?;
    visit.click("Add note")?;
    visit.sees("it has 80,002 characters, and may have 80,000")?;
    visit.reload()?;
    visit.until("document.querySelector('#note-text').value.length === 80_002")?;

    visit.sees("Saved")?;
    visit.append(NOTE, &long)?;
    visit.sees("it has 80,001 characters")?;
    visit.sees("1 change not saved")?;
    assert_eq!(notebook.rows(&zoe)?.into_values().collect::<Vec<_>>(), [json!({ "text": "!" })]);
    visit.press("\u{e003}")?;
    notebook.wait_for_row(&zoe, "text", &format!("!{}", long.trim_end()))?;
    visit.sees_no("characters")
}

/// Leaves an unsent note and a draft in the browser of someone whose session has expired.
fn write_and_expire(visit: &Visit, notebook: &Notebook) -> Result<()> {
    visit.arrive(notebook, "notes")?;
    visit.go_offline()?;
    visit.fill("New note", "Unsent quoll")?;
    visit.click("Add note")?;
    visit.fill("New note", "Drafted wombat")?;
    notebook.db()?.execute("UPDATE sessions SET expires_at = issued_at")?;
    visit.go_online()?;
    visit.sees("This browser keeps your 1 unsent change and 1 draft")
}

#[test]
fn unsent_work_outlasts_an_expired_session() -> Result<()> {
    let Some(visit) = Visit::start()? else { return Ok(()) };
    let notebook = Notebook::start(PATIENT)?;
    notebook.zoe()?;
    write_and_expire(&visit, &notebook)?;
    visit.sees_values("#note-text, #notes textarea", json!([""]))?;
    visit.reload()?;
    visit.look("expired", "Your session has expired")?;

    visit.sign_in()?;

    notebook.wait_for_row(&notebook.zoe()?, "text", "Unsent quoll")?;
    visit.sees_values("#note-text", json!(["Drafted wombat"]))
}

#[test]
fn that_work_goes_to_no_other_account_and_does_not_outlast_a_deletion() -> Result<()> {
    let Some(visit) = Visit::start()? else { return Ok(()) };
    let notebook = Notebook::start(PATIENT)?;
    notebook.zoe()?;
    notebook.device("Bob")?;
    write_and_expire(&visit, &notebook)?;

    visit.enter("Who you are", "Bob")?;
    visit.sees("discarded the previous account’s 1 unsent change and 1 draft")?;
    visit.sees("Saved")?;
    assert_eq!(visit.holds(&["quoll", "wombat"])?, [""; 0]);
    visit.click("Sign out")?;
    visit.sees("Signed out.")?;

    write_and_expire(&visit, &notebook)?;
    notebook.request_deletion(&notebook.zoe()?.person)?;
    visit.reload()?;
    visit.sees("This browser has discarded your 1 unsent change and 1 draft")?;
    assert_eq!(visit.holds(&["quoll", "wombat"])?, [""; 0]);
    assert!(notebook.db()?.holds("SELECT count(*) = 0 FROM notes")?);
    Ok(())
}
