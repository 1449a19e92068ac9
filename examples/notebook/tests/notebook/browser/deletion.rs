//! Deleting the account and keeping it: the page says what the server knows.

use anyhow::Result;
use jiff::{SignedDuration, Timestamp};
use serde_json::json;

use super::visit::{HANDLE, Visit};
use crate::fixture::{Notebook, PATIENT, PROMPT};

fn cancel_elsewhere(notebook: &Notebook) -> Result<()> {
    let refusal = notebook.signin(json!({ "sub": "zoe" })).expect(403)?;
    notebook.cancel(&refusal.member("cancel_token")?).expect(200).map(drop)
}

#[test]
fn a_person_deletes_the_account_and_keeps_it_with_nothing_that_the_browser_stored() -> Result<()> {
    let Some(visit) = Visit::start()? else { return Ok(()) };
    let notebook = Notebook::start("--dev-signin --window 36h")?;
    visit.devtools("Emulation.setTimezoneOverride", json!({ "timezoneId": "Asia/Kolkata" }))?;
    visit.open(&notebook.url)?;
    visit.look("welcome", "Who you are")?;
    visit.sign_in()?;
    visit.look("newcomer", "Choose a handle")?;
    visit.sign_up()?;
    visit.tap("Account")?;
    visit.look("account", "Delete account")?;
    visit.tap("Delete account")?;
    visit.look("confirm", "You can change your mind for 36 hours")?;
    visit.tap("Go back")?;
    assert!(notebook.db()?.holds("SELECT count(*) = 1 FROM sessions")?);

    visit.tap("Delete account")?;
    visit.sees("Delete your account?")?;
    visit.tap_twice("#agree", true)?;
    visit.sees("You asked to delete your account")?;
    let due_at = notebook.signin(json!({ "sub": "zoe" })).expect(403)?.member("due_at")?;
    let local = due_at.parse::<Timestamp>()? + SignedDuration::from_mins(5 * 60 + 30);
    visit.sees(&local.strftime("%-I:%M:%S").to_string())?;
    assert_eq!(visit.evaluate("localStorage.length")?, 0, "the next user is offered nothing");

    visit.evaluate("sessionStorage.clear()")?;
    visit.reload()?;
    visit.sign_in()?;
    visit.look("leaving", "You can change your mind until")?;
    visit.tap_twice("#stay", false)?;
    visit.look("kept", "Your account stays")?;
    visit.tap("Back to sign-in")?;
    visit.sign_in()?;
    visit.sees(HANDLE)
}

#[test]
fn the_page_follows_a_cancel_and_a_new_request_that_are_made_elsewhere() -> Result<()> {
    let Some(visit) = Visit::start()? else { return Ok(()) };
    let notebook = Notebook::start_overdue()?;
    notebook.zoe()?;
    visit.arrive(&notebook, "notes")?;
    visit.delete_account()?;
    visit.sees("Nothing has been erased yet")?;

    cancel_elsewhere(&notebook)?;
    visit.sees("Your account stays")?;
    visit.reload()?;
    visit.sees("Your account stays")?;
    visit.sees_no("Keep my account")?;

    notebook.request_deletion(&notebook.zoe()?.person)?;
    visit.sees("A newer request is pending")?;
    visit.tap("Back to sign-in")?;
    visit.sign_in()?;
    visit.tap("Keep my account")?;
    visit.sees("Your account stays")?;
    notebook.zoe().map(drop)
}

#[test]
fn a_lost_answer_still_leads_to_the_undo() -> Result<()> {
    let Some(visit) = Visit::start()? else { return Ok(()) };
    let notebook = Notebook::start(PATIENT)?;
    notebook.zoe()?;
    visit.arrive(&notebook, "notes")?;
    visit.lose_answer("/api/me/delete")?;

    visit.delete_account()?;

    visit.sees("You can change your mind until")?;
    visit.sees_no("did not answer")?;
    visit.tap("Keep my account")?;
    visit.sees("Your account stays")?;
    notebook.zoe().map(drop)
}

#[test]
fn after_the_erasure_the_page_says_so_and_offers_no_undo() -> Result<()> {
    let Some(visit) = Visit::start()? else { return Ok(()) };
    let notebook = Notebook::start(PROMPT)?;
    let (zoe, bob) = (notebook.zoe()?.person, notebook.sign_in("bob", "Bob")?);
    let (hers, his) =
        (notebook.publish(&zoe, "Hers", "tide")?, notebook.publish(&bob, "His", "b")?);
    visit.arrive(&notebook, "account")?;
    visit.tap("Delete account")?;
    visit.sees("Delete your account?")?;
    assert!(!visit.text()?.contains("change your mind"));
    visit.tap("Delete my account")?;

    visit.look("erased", "Your account has been erased")?;

    visit.sees_no("Keep my account")?;
    visit.open(&format!("{}/s/{hers}", notebook.url))?;
    visit.sees("This share has ended")?;
    visit.evaluate("history.back()")?;
    visit.sees("Your account has been erased")?;
    notebook.wait_for_reads(&his, 200)?;
    assert_eq!(notebook.slugs_of(&bob)?, [his]);
    Ok(())
}

#[test]
fn no_period_is_overstated() -> Result<()> {
    let Some(visit) = Visit::start()? else { return Ok(()) };
    let notebook = Notebook::start(PATIENT)?;
    visit.open(&notebook.url)?;
    let spelt = "import('/time.js').then(it =>
        [1, 60, 90, 3599, 86400, 36 * 3600, 71 * 3600, 14 * 86400].map(it.spellPeriod).join(', '))";
    assert_eq!(
        visit.evaluate(spelt)?,
        "1 second, 1 minute, 90 seconds, 59 minutes, 1 day, 36 hours, 2 days, 14 days"
    );
    Ok(())
}

#[test]
fn a_sign_in_in_another_tab_ends_this_tabs_offer_to_keep_the_account() -> Result<()> {
    let Some(visit) = Visit::start()? else { return Ok(()) };
    let notebook = Notebook::start(PATIENT)?;
    notebook.zoe()?;
    visit.arrive(&notebook, "notes")?;
    visit.delete_account()?;
    visit.sees("Keep my account")?;

    // A frame is another window of the origin, so the page is told of what it stores.
    visit.evaluate(
        "document.body.appendChild(document.createElement('iframe'))
            .contentWindow.localStorage.setItem('notebook.session', '\"of someone who has left again\"')",
    )?;

    visit.sees("Who you are")?;
    visit.sees_no("Keep my account")
}
