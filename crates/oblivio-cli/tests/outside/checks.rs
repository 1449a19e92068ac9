//! What `check` asks of stores and providers.

use anyhow::Result;
use oblivio_testkit::fakes::{Fake, Rest, Stripe};

use crate::fixture::{App, Layout};
use crate::places::{
    ANNS_FILES, LOGINS, OTHERS_FILES, billing, provider, sign_in_service, with_uploads,
};

#[test]
fn check_tries_each_connector_and_changes_nothing() -> Result<()> {
    let (service, stripe) = (sign_in_service()?, Fake::start(Stripe::default())?);
    stripe.state().add_customer("idp_2_k7", &[]);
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

#[test]
fn a_template_that_would_give_the_wrong_keys_is_rejected() -> Result<()> {
    let setup = "CREATE TABLE invoices (
        id integer PRIMARY KEY, user_id integer REFERENCES users, pdf text
    );";
    let head = "invoices.user_id = { action = 'detach', clear = ['pdf'], retain_for = '7y', reason = 'tax' }
        [stores.uploads]\nkind = 'folder'\npath = 'uploads'\n";
    for (lines, words) in [
        ("erase = 'a/{users.status}'", "`suspend` overwrites"),
        ("erase = 'a/{users.id}'\nwhen = \"status = 'active'\"", "`suspend` overwrites"),
        ("erase = 'a/{invoices.user_id}/{invoices.id}'", "a rule overwrites"),
        ("erase = 'a/{invoices.pdf}'", "a rule overwrites"),
        ("erase = 'a/{invoices.id}'\nwhen = 'pdf IS NOT NULL'", "a rule overwrites"),
        ("erase = '{users.handle}/*'", "begins with a free-text column"),
    ] {
        let app = App::extended(Layout::SQLITE, setup, &format!("{head}{lines}"))?;
        app.upload(&["a/1"])?;
        app.run_saying("check --offline", 2, words)?;
        app.run_saying("erase 1 --yes", 2, words)?;
        app.ensure_changed_as_by("")?;
    }
    let sound = "erase = ['{users.id}/*', 'a/{users.handle}/*', 'b/{invoices.id}']";
    let app = App::extended(Layout::SQLITE, setup, &format!("{head}{sound}"))?;
    app.run("check --offline", 0).map(drop)
}

#[test]
fn check_warns_of_a_templates_column_without_an_index() -> Result<()> {
    let app = with_uploads(Layout::SQLITE, "", "")?;
    app.run_saying("check", 0, "`attachments.file` has no index")?;
    app.db().execute("CREATE INDEX attachments_by_file ON attachments (file)")?;
    assert!(!app.run("check", 0)?.says("has no index"));
    Ok(())
}
