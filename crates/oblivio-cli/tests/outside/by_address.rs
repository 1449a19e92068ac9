//! Providers that know the person by their addresses: Mailchimp, HubSpot and Intercom.

use anyhow::Result;
use oblivio_testkit::fakes::Fake;

use crate::fixture::{ANN, App, Layout, on_each, without};
use crate::vendors::{ANN_AT_WORK, ANN_THERE, KEY, OTHERS, Vendors, preset};

const KINDS: [&str; 3] = ["mailchimp", "hubspot", "intercom"];

/// Gives account 1 a second address.
const ADDRESSES: &str = "
CREATE TABLE addresses (
    id integer PRIMARY KEY, user_id integer NOT NULL REFERENCES users (id), email varchar(80)
);
CREATE INDEX addresses_by_user ON addresses (user_id);
INSERT INTO addresses VALUES (1, 1, 'Ann@Work.test');
";

fn start(layout: Layout, kind: &str, setup: &str) -> Result<(App, Fake<Vendors>)> {
    let service = Vendors::start()?;
    service.state().people.push(ANN_AT_WORK);
    let policy = format!("addresses.user_id = 'delete'\n{}", preset(kind, &service));
    let app = App::extended(layout, &format!("{ADDRESSES}{setup}"), &policy)?;
    app.edit_policy("[\"users.email\"]", "['users.email', 'addresses.email']")?;
    Ok((app, service))
}

fn without_ann() -> String {
    format!("DELETE FROM addresses WHERE user_id = 1; {}", without("1"))
}

#[test]
fn each_of_the_persons_addresses_goes_and_nobody_who_only_resembles_them() -> Result<()> {
    for kind in KINDS {
        let (app, service) = start(Layout::SQLITE, kind, "")?;
        app.run("check", 0)?;
        assert_eq!(app.json("plan 1")?["outside"]["providers.vendor"]["erased"], 2, "{kind}");
        app.run("request 1", 0)?;
        assert_eq!(service.state().people.len(), 4);

        app.run("erase 1 --yes", 0)?;
        app.close()?;
        assert_eq!(service.state().ids(), OTHERS, "{kind}");
        let seen = app.json("receipt show 1")?["receipt"]["outside"]["providers.vendor"].take();
        assert!(seen["kind"] == kind && seen["erased"] == 2 && seen["left"] == 0, "{seen}");
        app.ensure_changed_as_by(&without_ann())?;
    }
    Ok(())
}

#[test]
fn an_address_that_another_account_has_too_is_never_sent() -> Result<()> {
    on_each(|layout| {
        let share = "INSERT INTO addresses VALUES (2, 2, 'ANN@work.test');";
        let (app, service) = start(layout, "intercom", share)?;
        app.run("erase 1 --yes", 0)?;
        app.close()?;
        assert_eq!(service.state().ids(), [OTHERS[0], OTHERS[1], ANN_AT_WORK.id]);
        let seen = app.json("receipt show 1")?["receipt"]["outside"]["providers.vendor"].take();
        assert_eq!([&seen["erased"], &seen["shared"]], [1, 1]);
        let is_about_it = |body: &[u8]| String::from_utf8_lossy(body).contains("ann@work");
        assert!(!service.take().iter().any(|request| is_about_it(&request.body)));
        app.ensure_changed_as_by(&without_ann())
    })
}

#[test]
fn whoever_signs_up_with_the_address_afterwards_keeps_their_contact() -> Result<()> {
    let (app, service) = start(Layout::SQLITE, "mailchimp", "")?;
    app.run("erase 1 --yes", 0)?;
    let new = "INSERT INTO users VALUES (9, 'ann@example.test', 'new', 'active', '2026-01-01');";
    app.db().execute(new)?;
    service.state().people.push(ANN_THERE);
    app.close()?;
    assert_eq!(service.state().ids(), [OTHERS[0], OTHERS[1], ANN_THERE.id]);
    app.ensure_changed_as_by(&(without_ann() + new))
}

#[test]
fn the_wrong_audience_is_not_taken_for_success() -> Result<()> {
    let (app, service) = start(Layout::SQLITE, "mailchimp", "")?;
    app.edit_policy("list = 'a1'", "list = 'b2'")?;
    app.run_saying("check", 2, "wrong-place")?;
    let output = app.run_saying("erase 1 --yes", 1, "wrong tenant")?;
    assert!(!output.says(ANN[0]) && !output.says(KEY), "{output}");
    app.ensure_standing(1, "erasing/failed")?;

    app.edit_policy("list = 'b2'", "list = 'a1'")?;
    app.run("erase 1 --yes", 0)?;
    app.close()?;
    assert_eq!(service.state().ids(), OTHERS);
    app.ensure_changed_as_by(&without_ann())
}

#[test]
fn a_policy_that_could_reach_the_wrong_person_is_a_finding() -> Result<()> {
    let (app, _service) = start(Layout::SQLITE, "mailchimp", "")?;
    let (policy, id) = (app.project.read("oblivio.toml")?, "id = '{@email}'");
    let store = "[stores.s]\nkind = 'folder'\npath = '.'\nerase = 'a/{@email}'\n[providers.vendor]";
    for (from, to, words) in [
        (id, "id = '{users.email}'", "ignores letter case"),
        (id, "id = '{@mail}'", "there is no identifier `@mail`"),
        (id, "id = '{md5(users.email)}'", "/users/{md5(id)}"),
        (id, "id = '{@email}:{users.id}'", "the only placeholder"),
        (id, "id = '{@email}'\nwhen = 'true'", "`when` cannot apply"),
        ("[providers.vendor]", store, "only a provider takes one"),
        ("list = 'a1'", "", "`list` is missing"),
        ("list = 'a1'", "lists = 'a1'", "unknown key `lists`"),
    ] {
        app.project.write("oblivio.toml", policy.replace(from, to))?;
        app.run_saying("check --offline", 2, words)?;
    }
    Ok(())
}

#[test]
fn a_mailing_list_does_not_pass_for_a_way_to_suspend_and_a_request_needs_no_key_of_it() -> Result<()>
{
    let (app, service) = start(Layout::SQLITE, "hubspot", "")?;
    app.edit_policy("suspend = { status = \"suspended\" }", "")?;
    app.edit_policy(KEY, "env:OBLIVIO_TEST_UNSET")?;
    app.run_saying("check --offline", 0, "no-suspend")?;
    app.run("request 1", 0)?;
    app.run_saying("erase 1 --yes", 2, "OBLIVIO_TEST_UNSET")?;
    assert!(service.take().is_empty());
    Ok(())
}
