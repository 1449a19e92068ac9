//! What `check` asks of stores and providers.

use anyhow::Result;
use oblivio_testkit::fakes::{Fake, Rest, Stripe};

use crate::fixture::Layout;
use crate::places::{
    ANNS_FILES, LOGINS, OTHERS_FILES, billing, provider, sign_in_service, with_uploads,
};

#[test]
fn check_tries_each_connector_and_changes_nothing() -> Result<()> {
    let (service, stripe) = (sign_in_service()?, Fake::start(Stripe::default())?);
    let policy = provider("sign_in", &service) + &billing(&stripe, "'{users.idp}'");
    let app = with_uploads(Layout::SQLITE, LOGINS, &policy)?;
    app.run("check", 0)?;
    for requests in [service.take(), stripe.take()] {
        assert!(!requests.is_empty() && requests.iter().all(|it| it.method == "GET"));
    }
    assert!(!app.has_state()?);
    app.ensure_uploads(&[&ANNS_FILES, &OTHERS_FILES])?;
    app.ensure_changed_as_by("")
}

#[test]
fn check_names_every_connector_that_fails_and_no_secret() -> Result<()> {
    let stripe = Fake::start(Stripe::default())?;
    let mut app = with_uploads(Layout::SQLITE, LOGINS, &billing(&stripe, "'{users.idp}'"))?;
    app.project.set_env("BILLING_KEY", "a-wrong-key");
    app.edit_policy(Stripe::KEY, "env:BILLING_KEY")?;
    app.edit_policy("path = 'uploads'", "path = 'unmounted'")?;
    let output = app.run_saying("check", 2, "`providers.billing` cannot be used")?;
    assert!(output.says("`stores.uploads` cannot be used"), "{output}");
    assert!(!output.says("a-wrong-key"), "{output}");
    Ok(())
}

#[test]
fn an_offline_check_contacts_none_and_needs_no_secret() -> Result<()> {
    let service = sign_in_service()?;
    let app = with_uploads(Layout::SQLITE, LOGINS, &provider("sign_in", &service))?;
    app.edit_policy("path = 'uploads'", "path = 'unmounted'")?;
    app.run("check --offline", 0)?;
    app.edit_policy(Rest::KEY, "env:A_KEY_THAT_IS_NOT_SET")?;
    app.run("check --offline", 0)?;
    assert!(service.take().is_empty());

    app.edit_policy("{users.id}/*", "{users.id}*")?;
    app.run_saying("check --offline", 2, "no delimiter").map(drop)
}
