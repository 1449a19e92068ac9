//! An account's whole life, with a real OpenID Connect provider.

use anyhow::Result;
use oblivio_testkit::{Browser, OidcProvider, eventually};

use super::visit::{HANDLE, Visit};
use crate::disk::search;
use crate::fixture::{Notebook, PATIENT};

const SUB: &str = "provider-5f7c8ec7c33c6c004b";

/// The provider asks for the password once in each browser, and for consent each time.
fn sign_in(visit: &Visit, is_known: bool) -> Result<()> {
    visit.tap("Sign in with your provider")?;
    if !is_known {
        visit.until("document.activeElement.name === 'login'")?;
        visit.press(&format!("{SUB}{}a password{}", Browser::TAB, Browser::ENTER))?;
    }
    visit.tap("Continue")
}

#[test]
fn a_person_signs_in_deletes_undoes_that_in_another_browser_and_deletes_for_good() -> Result<()> {
    let notebook = Notebook::start(PATIENT)?;
    let Some(provider) = OidcProvider::start(&format!("{}/", notebook.url))? else { return Ok(()) };
    let (Some(laptop), Some(phone)) = (Visit::start()?, Visit::start()?) else { return Ok(()) };
    let bob = notebook.sign_in("bob", "Bob")?;
    let his = notebook.publish(&bob, "His", "b")?;
    let (address, issuer) = (notebook.same_address(), provider.issuer());
    let flags =
        format!("{address} --oidc-issuer {issuer} --oidc-client-id {}", OidcProvider::CLIENT_ID);
    let notebook = notebook.restart(&flags)?;

    laptop.open(&format!("{}/#id_token=a-strangers&state=theirs", notebook.url))?;
    laptop.look("welcome-provider", "did not begin in this tab")?;
    laptop.confirm("Sign in with your provider", "Cancel")?;
    laptop.sees("Signing in was cancelled at your provider")?;
    sign_in(&laptop, false)?;
    laptop.sees("Choose a handle")?;
    assert_eq!(laptop.url()?, format!("{}/", notebook.url), "the token is out of the address");
    laptop.sign_up()?;
    let identity = format!("SELECT count(*) = 1 FROM identities WHERE issuer = '{issuer}'");
    assert!(notebook.db()?.holds(&format!("{identity} AND sub = '{SUB}'"))?);
    laptop.tap("Shares")?;
    laptop.publish("A walk", "The tide was out.")?;
    laptop.sees("Copy link")?;
    let link = laptop.evaluate("document.querySelector('#shares a').href")?;
    let slug = link.as_str().and_then(|link| link.rsplit('/').next()).unwrap_or_default();
    laptop.delete_account()?;
    laptop.sees("You can change your mind until")?;

    phone.open(&notebook.url)?;
    sign_in(&phone, false)?;
    phone.tap("Keep my account")?;
    phone.sees("Your account stays")?;
    laptop.tap("Back to sign-in")?;
    sign_in(&laptop, true)?;
    laptop.sees(HANDLE)?;
    laptop.tap("Shares")?;
    laptop.sees("A walk")?;

    let notebook = notebook.restart(&format!("{flags} --window 0s --tick 50ms"))?;
    laptop.delete_account()?;
    laptop.sees("Your account has been erased")?;
    notebook.wait_for_reads(slug, 410)?;
    eventually("the files have lost her", || {
        Ok(search(notebook.data.path(), &[SUB, "tide"])?.is_empty().then_some(()))
    })?;
    notebook.wait_for_reads(&his, 200)?;
    assert_eq!(notebook.slugs_of(&bob)?, [his]);
    laptop.tap("Back to sign-in")?;
    sign_in(&laptop, true)?;
    laptop.sees("Choose a handle")
}
