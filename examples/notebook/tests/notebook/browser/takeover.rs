//! What release 0.1.0 left in a browser is taken over.

use anyhow::Result;
use serde_json::{Value, json};

use super::visit::Visit;
use crate::device::set;
use crate::fixture::{Notebook, PATIENT};

fn note(id: &str, text: &str) -> Value {
    set("notes", id, json!({ "text": text }))
}

/// Each tab was a device, and `changes` has the oldest first.
fn outbox(user: &str, changes: &[(&str, u32, Value)]) -> Value {
    Value::from_iter(changes.iter().enumerate().map(|(at, (device, seq, change))| {
        let entry =
            json!({ "user": user, "device": device, "seq": seq, "at": at, "change": change });
        (format!("notebook.outbox.{device}.{seq}"), entry)
    }))
}

/// Stores these values while none of the notebook's scripts runs, and then opens the page.
fn arrive_with(visit: &Visit, notebook: &Notebook, values: Value) -> Result<()> {
    visit.open(&format!("{}/style.css", notebook.url))?;
    visit.evaluate(&format!(
        "Object.entries({values}).forEach(([key, value]) => localStorage[key] = JSON.stringify(value))"
    ))?;
    visit.open(&notebook.url)
}

#[test]
fn unsent_changes_are_sent_in_their_order_and_none_is_made_twice() -> Result<()> {
    let Some(visit) = Visit::start()? else { return Ok(()) };
    let notebook = Notebook::start(PATIENT)?;
    let zoe = notebook.zoe()?;
    notebook.push(&zoe, [note("gone", "Old"), note("b", "Tea")])?;
    notebook.push(&zoe, [json!({ "table": "notes", "id": "gone", "delete": true })])?;
    let changes = [
        ("tab2", 8, note("a", "Milk")),
        ("tab2", 9, note("gone", "Too late")),
        ("tab2", 10, note("c", "First")),
        ("tab1", 1, note("c", "Second")),
        ("tab1", 2, json!({ "table": "notes", "id": "b", "delete": true })),
        ("tab1", 3, note("d", "A\0NUL")),
    ];
    // The answer to the first two was lost, and one of the notes has been changed since.
    let received = changes[..2].iter().cloned().map(|(_, seq, mut change)| {
        change["seq"] = json!(seq);
        change
    });
    let push = json!({ "device": "tab2", "changes": Vec::from_iter(received) });
    notebook.by(&zoe, "POST /sync/push").json(push).expect(200)?;
    notebook.push(&zoe, [note("a", "Milk and bread")])?;
    let mut values = outbox(&zoe.person.id, &changes);
    values["notebook.session"] = json!(zoe.person.token);

    arrive_with(&visit, &notebook, values)?;

    notebook.wait_for_row(&zoe, "text", "Second")?;
    visit.sees_values("#notes textarea", json!(["Second", "Milk and bread"]))?;
    visit.sees_values("#rejections textarea", json!(["A\0NUL", "Too late"]))?;
    let rows = json!({ "notes/a": { "text": "Milk and bread" }, "notes/c": { "text": "Second" } });
    assert_eq!(json!(notebook.rows(&zoe)?), rows);
    assert_eq!(visit.holds(&["notebook.outbox"])?, [""; 0]);
    Ok(())
}

#[test]
fn they_outlast_an_expired_session_and_a_sync_that_does_not_answer() -> Result<()> {
    let Some(visit) = Visit::start()? else { return Ok(()) };
    let notebook = Notebook::start(PATIENT)?;
    let zoe = notebook.zoe()?.person;
    notebook.db()?.execute("UPDATE sessions SET expires_at = issued_at")?;
    let mut values = outbox(&zoe.id, &[("tab", 1, note("a", "Unsent quoll"))]);
    values["notebook.session"] = json!(zoe.token);
    arrive_with(&visit, &notebook, values)?;
    visit.sees("This browser keeps your 1 unsent change")?;
    visit.block(&["*/sync/*"])?;

    visit.sign_in()?;

    visit.sees("Offline · 1 change to send")?;
    visit.sees_values("#notes textarea", json!(["Unsent quoll"]))?;
    visit.go_online()?;
    notebook.wait_for_row(&notebook.zoe()?, "text", "Unsent quoll").map(drop)
}

#[test]
fn they_go_to_no_other_account() -> Result<()> {
    let Some(visit) = Visit::start()? else { return Ok(()) };
    let notebook = Notebook::start(PATIENT)?;
    let (zoe, bob) = (notebook.zoe()?.person, notebook.device("Bob")?.person);
    let mut values = outbox(&zoe.id, &[("tab", 1, note("a", "Unsent quoll"))]);
    values["notebook.session"] = json!(bob.token);

    arrive_with(&visit, &notebook, values)?;

    visit.sees("discarded the previous account’s 1 unsent change")?;
    visit.sees("Saved")?;
    assert_eq!(visit.holds(&["quoll", &zoe.id])?, [""; 0]);
    assert!(notebook.db()?.holds("SELECT count(*) = 0 FROM notes")?);
    Ok(())
}

#[test]
fn a_pending_deletion_can_still_be_cancelled() -> Result<()> {
    let Some(visit) = Visit::start()? else { return Ok(()) };
    let notebook = Notebook::start(PATIENT)?;
    notebook.request_deletion(&notebook.zoe()?.person)?;
    let refusal = notebook.signin(json!({ "sub": "zoe" })).expect(403)?;
    let [token, due_at] = [refusal.member("cancel_token")?, refusal.member("due_at")?];
    let values = json!({ "notebook.deletion": { "cancel_token": token, "due_at": due_at } });

    arrive_with(&visit, &notebook, values)?;

    visit.tap("Keep my account")?;
    visit.sees("Your account stays")?;
    assert_eq!(visit.evaluate("localStorage.length")?, 0);
    notebook.zoe().map(drop)
}
