//! Who is charged while a case is open, after a cancel, and after the erasure.

use anyhow::Result;
use oblivio_testkit::fakes::{Fake, Stripe};

use crate::fixture::{App, HOUR, Layout, cut_off, on_both, without};
use crate::places::billing;

/// Account 1 is alone in team 1, and shares team 2 with account 2.
const SETUP: &str = "
ALTER TABLE users ADD COLUMN payer text;
UPDATE users SET payer = CASE id WHEN 1 THEN 'cus_ann' WHEN 2 THEN 'cus_bob' END;
CREATE TABLE teams (id integer PRIMARY KEY, payer text);
CREATE TABLE members (
    team_id integer NOT NULL REFERENCES teams, user_id integer NOT NULL REFERENCES users,
    PRIMARY KEY (team_id, user_id)
);
CREATE INDEX members_by_user ON members (user_id);
INSERT INTO teams VALUES (1, 'cus_solo'), (2, 'cus_duo');
INSERT INTO members VALUES (1, 1), (2, 1), (2, 2);
";
const POLICY: &str = "
members.user_id = 'delete'
members.team_id = 'delete'

[spaces.teams]
members = { table = 'members', space = 'team_id', user = 'user_id' }
empty = 'delete'
";
const EVERYONE: [&str; 4] = ["ann", "bob", "duo", "solo"];
const LEAVE_TEAMS: &str = "DELETE FROM members WHERE user_id = 1;";

fn start(layout: Layout) -> Result<(App, Fake<Stripe>)> {
    let stripe = Fake::start(Stripe::default())?;
    for name in EVERYONE {
        stripe.state().add_customer(&format!("cus_{name}"), &[&format!("sub_{name}")]);
    }
    let policy = POLICY.to_owned() + &billing(&stripe, "['{users.payer}', '{teams.payer}']");
    Ok((App::extended(layout, SETUP, &policy)?, stripe))
}

fn renewing(stripe: &Fake<Stripe>) -> Vec<&'static str> {
    EVERYONE.into_iter().filter(|name| stripe.state().would_renew(&format!("sub_{name}"))).collect()
}

fn customers(stripe: &Fake<Stripe>) -> Vec<&'static str> {
    let is_there = |name: &&str| stripe.state().has_customer(&format!("cus_{name}"));
    EVERYONE.into_iter().filter(is_there).collect()
}

#[test]
fn nothing_renews_inside_the_window_and_a_cancel_brings_renewals_back() -> Result<()> {
    on_both(|layout| {
        let (app, stripe) = start(layout)?;
        for _ in 0..2 {
            app.run("request 1", 0)?;
            app.work_after(24 * HOUR)?;
            assert_eq!(renewing(&stripe), ["bob", "duo"]);
            assert_eq!(customers(&stripe), EVERYONE);
            app.ensure_changed_as_by(&cut_off("1"))?;

            app.run("cancel 1", 0)?;
            assert_eq!(renewing(&stripe), EVERYONE);
        }
        app.ensure_changed_as_by("DELETE FROM sessions WHERE user_id = 1")
    })
}

#[test]
fn an_emptied_teams_customer_is_deleted_and_one_with_members_is_kept() -> Result<()> {
    on_both(|layout| {
        let (app, stripe) = start(layout)?;
        app.run("request 1", 0)?;
        app.work_after(15 * 24 * HOUR)?;
        assert_eq!(customers(&stripe), ["bob", "duo"]);
        assert_eq!(renewing(&stripe), ["bob", "duo"]);

        app.work_after(16 * 24 * HOUR)?;
        let receipt = app.json("receipt show 1")?["receipt"].take();
        assert_eq!(receipt["outside"]["providers.billing"]["erased"], 2, "{receipt}");
        assert!(app.connect_to_state()?.holds("SELECT count(*) = 0 FROM oblivio_blocks")?);
        let rows = format!("{LEAVE_TEAMS} DELETE FROM teams WHERE id = 1; {}", without("1"));
        app.ensure_changed_as_by(&rows)
    })
}

#[test]
fn a_team_that_gains_a_member_inside_the_window_is_kept_and_renews_again() -> Result<()> {
    let (app, stripe) = start(Layout::SQLITE)?;
    let join = "INSERT INTO members VALUES (1, 3);";
    app.run("request 1", 0)?;
    app.db().execute(join)?;
    app.run("erase 1 --yes", 0)?;
    assert_eq!(customers(&stripe), ["bob", "duo", "solo"]);
    assert_eq!(renewing(&stripe), ["bob", "duo", "solo"]);
    app.ensure_changed_as_by(&format!("{join}{LEAVE_TEAMS}{}", without("1")))
}

#[test]
fn a_team_whose_members_go_together_loses_its_customer() -> Result<()> {
    let (app, stripe) = start(Layout::SQLITE)?;
    app.run("erase 1 2 --yes", 0)?;
    assert_eq!(customers(&stripe), [""; 0]);
    app.ensure_changed_as_by(&format!("DELETE FROM members; DELETE FROM teams;{}", without("1, 2")))
}

#[test]
fn a_cancel_leaves_a_subscription_paused_that_was_paused_before() -> Result<()> {
    let (app, stripe) = start(Layout::SQLITE)?;
    stripe.state().subscriptions.get_mut("sub_ann").unwrap().pause = Some("void".to_owned());
    app.run("request 1", 0)?;
    app.run("cancel 1", 0)?;
    assert_eq!(renewing(&stripe), ["bob", "duo", "solo"]);
    Ok(())
}

#[test]
fn an_account_that_an_operator_suspended_pays_as_before() -> Result<()> {
    let (app, stripe) = start(Layout::SQLITE)?;
    app.run("suspend 1", 0)?;
    assert_eq!(renewing(&stripe), EVERYONE);
    app.run("request 1", 0)?;
    app.run("cancel 1", 0)?;
    assert_eq!(renewing(&stripe), EVERYONE);
    app.ensure_changed_as_by(&cut_off("1"))
}

/// Account 1's customer has a subscription, and is detached or retained by `rule`.
fn ensure_billing_ends(rule: &str, more: &str, ends: bool) -> Result<()> {
    let setup = "
        CREATE TABLE customers (id varchar(20) PRIMARY KEY, user_id integer REFERENCES users (id));
        CREATE TABLE seats (id integer PRIMARY KEY, customer_id varchar(20) REFERENCES customers (id), user_id integer REFERENCES users (id));
        INSERT INTO customers VALUES ('cus_ann', 1), ('cus_bob', 2), ('cus_solo', NULL);";
    on_both(|layout| {
        let stripe = Fake::start(Stripe::default())?;
        EVERYONE.iter().for_each(|name| {
            stripe.state().add_customer(&format!("cus_{name}"), &[&format!("sub_{name}")])
        });
        let policy = format!(
            "customers.user_id = {rule}\nseats.user_id = 'delete'\nseats.customer_id = 'delete'\n{}",
            billing(&stripe, "'{customers.id}'")
        );
        let app = App::extended(layout, &format!("{setup}{more}"), &policy)?;
        let left = &EVERYONE[usize::from(ends)..];
        app.run("check", 0)?;
        app.run("request 1", 0)?;
        assert_eq!((&renewing(&stripe)[..], &customers(&stripe)[..]), (left, &EVERYONE[..]));

        app.run("erase 1 --yes", 0)?;
        app.close()?;
        assert_eq!((&renewing(&stripe)[..], &customers(&stripe)[..]), (left, left));
        let outside = &app.json("status 1")?["outside"]["providers.billing"];
        assert_eq!(outside[if ends { "erased" } else { "shared" }], 1, "{outside}");
        app.ensure_changed_as_by(&format!(
            "UPDATE customers SET user_id = NULL WHERE user_id = 1; {}",
            without("1")
        ))
    })
}

#[test]
fn billing_ends_with_the_person_although_the_customers_row_stays() -> Result<()> {
    ensure_billing_ends("{ action = 'detach', retain_for = '7y', reason = 'tax law' }", "", true)?;
    ensure_billing_ends("'detach'", "", true)
}

#[test]
fn a_customer_whose_row_stays_goes_on_paying_for_other_accounts() -> Result<()> {
    ensure_billing_ends("'detach'", "INSERT INTO seats VALUES (1, 'cus_ann', 3);", false)
}

#[test]
fn a_customer_of_two_accounts_goes_with_the_second_although_both_rows_are_retained() -> Result<()> {
    let setup = "
        CREATE TABLE payers (id integer PRIMARY KEY, user_id integer REFERENCES users (id), customer varchar(20));
        INSERT INTO payers VALUES (1, 1, 'cus_ann'), (2, 2, 'cus_ann'), (3, 3, 'cus_bob');";
    on_both(|layout| {
        let stripe = Fake::start(Stripe::default())?;
        EVERYONE.iter().for_each(|name| {
            stripe.state().add_customer(&format!("cus_{name}"), &[&format!("sub_{name}")])
        });
        let rule = "payers.user_id = { action = 'detach', retain_for = '7y', reason = 'tax law' }";
        let app = App::extended(
            layout,
            setup,
            &format!("{rule}\n{}", billing(&stripe, "'{payers.customer}'")),
        )?;
        app.run("erase 1 --yes", 0)?;
        app.close()?;
        assert_eq!(customers(&stripe), EVERYONE);
        assert!(!app.run("status 1 --history", 0)?.says("also at providers.billing"));

        app.run("erase 2 --yes", 0)?;
        assert_eq!(customers(&stripe), EVERYONE[1..]);
        app.ensure_changed_as_by(&format!(
            "UPDATE payers SET user_id = NULL WHERE id < 3; {}",
            without("1, 2")
        ))
    })
}
