//! The editor, and the list of shares.

use anyhow::Result;
use serde_json::json;

use super::visit::Visit;
use crate::fixture::{Notebook, PATIENT};

const TITLE: &str = "<img src=x> & a walk by the sea, from the harbour to the lighthouse and back";

#[test]
fn a_person_publishes_copies_the_link_edits_and_revokes() -> Result<()> {
    let Some(visit) = Visit::start()? else { return Ok(()) };
    let notebook = Notebook::start(PATIENT)?;
    let zoe = notebook.zoe()?.person;
    visit.arrive(&notebook, "shares")?;
    visit.sees("Nothing yet")?;
    visit.publish(TITLE, "The tide was out.")?;
    visit.sees("Published.")?;
    let slug = notebook.slugs_of(&zoe)?.concat();
    let permissions = ["clipboardReadWrite", "clipboardSanitizedWrite"];
    visit.devtools("Browser.grantPermissions", json!({ "permissions": permissions }))?;
    visit.tap("Copy link")?;
    visit.sees("Copied.")?;
    let link = format!("{}/s/{slug}", notebook.url);
    assert_eq!(visit.evaluate("navigator.clipboard.readText()")?, link);

    visit.click("Edit")?;
    visit.sees("Edit your share")?;
    visit.press(", again")?;
    visit.reload()?;
    visit.sees("Edit your share")?;
    visit.evaluate("document.querySelector('#expiry').value = '2099-06-01T12:00'")?;
    visit.click("Replace")?;
    visit.sees("Replaced.")?;
    let snapshot = notebook.call(&format!("GET /api/snapshots/{slug}")).expect(200)?.json()?;
    assert_eq!(
        snapshot,
        json!({ "title": format!("{TITLE}, again"), "body": "The tide was out." })
    );
    visit.sees("2099")?;
    visit.until("(it => (it.scrollIntoView(), it.naturalWidth === 1200))(document.querySelector('#shares img'))")?;
    visit.look("shares", "2099")?;
    visit.click(TITLE)?;
    visit.sees("The tide was out.")?;
    visit.inspect("share")?;

    let ending = "2099-06-01T12:00:59Z";
    let share = json!({ "slug": slug, "title": "Tides", "body": "a", "expires_at": ending });
    notebook.publishing(&zoe, share).expect(200)?;
    visit.evaluate("history.back()")?;
    visit.sees("Tides")?;
    visit.confirm("Edit", "Replace")?;
    visit.sees("Replaced.")?;
    notebook.call("GET /api/shares").bearer(&zoe.token).expect(200)?.saying(ending)?;

    visit.until("!document.querySelector('[aria-busy]')")?;
    visit.confirm("Revoke", "Revoke it")?;
    visit.sees("Nothing yet")?;
    assert_eq!(notebook.reads(&slug)?, [410; 3]);
    assert_eq!(visit.evaluate("document.activeElement.id")?, "editor-heading");
    visit.click("Sign out")?;
    visit.sees("Signed out.")?;
    assert!(notebook.db()?.holds("SELECT count(*) = 1 FROM sessions")?, "her other one stays");
    visit.ensure_nothing_was_blocked()
}

#[test]
fn a_publish_that_is_retried_makes_one_share() -> Result<()> {
    let Some(visit) = Visit::start()? else { return Ok(()) };
    let notebook = Notebook::start(PATIENT)?;
    let zoe = notebook.zoe()?.person;
    visit.arrive(&notebook, "shares")?;
    visit.lose_answer("/api/publish")?;
    visit.publish("Once", "a")?;
    visit.sees("may or may not have been done")?;
    let slugs = notebook.slugs_of(&zoe)?;
    assert_eq!(slugs.len(), 1);

    visit.reload()?;
    visit.sees_values("#title, #body", json!(["Once", "a"]))?;
    visit.tap_twice("#publish", true)?;

    visit.sees("Published.")?;
    visit.sees_values("#title, #body", json!(["", ""]))?;
    assert_eq!(notebook.slugs_of(&zoe)?, slugs);

    visit.lose_answer("/api/publish")?;
    visit.publish("Once", "a")?;
    visit.sees("may or may not have been done")?;
    let second = notebook.slugs_of(&zoe)?.remove(0);
    assert_ne!(second, slugs[0], "the same text, written again, is another share");
    notebook.call(&format!("DELETE /api/shares/{second}")).bearer(&zoe.token).expect(204)?;
    visit.click("Publish")?;
    visit.sees("Published.")?;
    assert_eq!((notebook.slugs_of(&zoe)?.len(), notebook.reads(&second)?), (2, [410; 3]));
    Ok(())
}

#[test]
fn a_publish_that_is_corrected_after_a_lost_answer_points_at_the_first() -> Result<()> {
    let Some(visit) = Visit::start()? else { return Ok(()) };
    let notebook = Notebook::start(PATIENT)?;
    notebook.zoe()?;
    visit.arrive(&notebook, "shares")?;
    visit.lose_answer("/api/publish")?;
    visit.publish("Once", "a")?;
    visit.sees("may or may not have been done")?;

    visit.append("#body", "b")?;
    visit.click("Publish")?;

    visit.sees("The text that got no answer may be published too")
}

#[test]
fn a_replacement_asks_before_it_overwrites_a_newer_text() -> Result<()> {
    let Some(visit) = Visit::start()? else { return Ok(()) };
    let notebook = Notebook::start(PATIENT)?;
    let zoe = notebook.zoe()?.person;
    let slug = notebook.publish(&zoe, "Tides", "low")?;
    let has = |body| notebook.call(&format!("GET /api/snapshots/{slug}")).expect(200)?.saying(body);
    visit.arrive(&notebook, "shares")?;
    visit.click("Edit")?;
    visit.sees("Edit your share")?;
    visit.append("#body", " at noon")?;
    let newer = json!({ "slug": slug, "title": "Tides", "body": "high" });
    notebook.publishing(&zoe, newer).expect(200)?;

    visit.click("Replace")?;
    visit.sees("Overwrite the newer text?")?;
    has("high")?;
    visit.click("Overwrite it")?;
    visit.sees("Replaced.")?;
    has("low at noon").map(drop)
}

#[test]
fn the_list_follows_another_device() -> Result<()> {
    let Some(visit) = Visit::start()? else { return Ok(()) };
    let notebook = Notebook::start(PATIENT)?;
    let zoe = notebook.zoe()?.person;
    visit.arrive(&notebook, "shares")?;
    visit.sees("Nothing yet")?;

    let slug = notebook.publish(&zoe, "From the phone", "a")?;
    visit.sees("From the phone")?;
    visit.click("Edit")?;
    visit.sees("Edit your share")?;
    notebook.call(&format!("DELETE /api/shares/{slug}")).bearer(&zoe.token).expect(204)?;
    visit.sees("Nothing yet")?;

    visit.click("Replace")?;
    visit.sees("That share has ended. You can publish your text as a new one.")?;
    visit.sees_values("#title, #body", json!(["From the phone", "a"]))
}

#[test]
fn a_refusal_is_in_the_words_of_the_form() -> Result<()> {
    let Some(visit) = Visit::start()? else { return Ok(()) };
    let notebook = Notebook::start(PATIENT)?;
    let zoe = notebook.zoe()?.person;
    visit.arrive(&notebook, "shares")?;
    for (field, value, words) in [
        ("title", "' '", "The title is empty; give one."),
        ("title", "'a'.repeat(2001)", "The title has 2001 characters"),
        ("expiry", "'2001-01-01T00:00'", "The share's end is in the past"),
        ("body", "'a'.repeat(1 << 20)", "This is too long for the notebook"),
    ] {
        visit.evaluate("document.forms.editor.reset()")?;
        for (id, value) in [("title", "'A walk'"), (field, value)] {
            visit.evaluate(&format!("void (document.getElementById('{id}').value = {value})"))?;
        }
        visit.click("Publish")?;
        visit.sees(words)?;
        assert!(!visit.text()?.contains('`'), "{words}");
    }
    assert_eq!(notebook.slugs_of(&zoe)?, [""; 0]);
    Ok(())
}
