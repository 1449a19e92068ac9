//! When a user is suspended, signed out, let in again and deleted at a sign-in service.

use anyhow::Result;
use oblivio_testkit::fakes::{Fake, Rest};

use crate::fixture::{App, HOUR, Layout, cut_off, on_both, without};
use crate::places::{ANNS_LOGIN, LOGINS, anns_login, blind_provider, provider, sign_in_service};

fn start(layout: Layout) -> Result<(App, Fake<Rest>)> {
    let service = sign_in_service()?;
    Ok((App::extended(layout, LOGINS, &provider("sign_in", &service))?, service))
}

/// The methods of the requests since the last call, but for the look-ups.
fn writes(service: &Fake<Rest>) -> Vec<String> {
    service.take().into_iter().map(|it| it.method).filter(|method| method != "GET").collect()
}

#[test]
fn each_step_is_taken_once_and_at_its_moment() -> Result<()> {
    on_both(|layout| {
        let (app, service) = start(layout)?;
        assert_eq!(app.json("plan 1")?["outside"]["providers.sign_in"]["erased"], 1);
        assert_eq!(writes(&service), [""; 0]);

        app.run("request 1", 0)?;
        app.work_after(13 * 24 * HOUR)?;
        assert_eq!(writes(&service), ["PATCH", "POST"]);
        assert_eq!(anns_login(&service)?, "suspended, signed out");
        app.ensure_changed_as_by(&cut_off("1"))?;

        app.work_after(15 * 24 * HOUR)?;
        app.work_after(16 * 24 * HOUR)?;
        app.ensure_standing(1, "closed")?;
        assert_eq!(writes(&service), ["DELETE"]);
        assert_eq!(anns_login(&service)?, "deleted");
        app.ensure_changed_as_by(&without("1"))
    })
}

#[test]
fn every_request_suspends_and_every_cancel_reinstates() -> Result<()> {
    let (app, service) = start(Layout::SQLITE)?;
    for _ in 0..2 {
        service.state().add_user(ANNS_LOGIN);
        app.run("request 1", 0)?;
        assert_eq!(anns_login(&service)?, "suspended, signed out");
        app.run("cancel 1", 0)?;
        assert_eq!(anns_login(&service)?, "signed out");
    }
    Ok(())
}

#[test]
fn the_steps_alone_reach_the_provider() -> Result<()> {
    let (app, service) = start(Layout::SQLITE)?;
    for (line, standing) in [
        ("suspend 1", "suspended, signed in"),
        ("revoke 1", "suspended, signed out"),
        ("request 1", "suspended, signed out"),
        ("cancel 1", "suspended, signed out"),
        ("reinstate 1", "signed out"),
    ] {
        app.run(line, 0)?;
        assert_eq!(anns_login(&service)?, standing, "after `{line}`");
    }
    Ok(())
}

#[test]
fn a_user_who_was_already_blocked_stays_blocked_after_a_cancel() -> Result<()> {
    let (app, service) = start(Layout::SQLITE)?;
    service.state().users.get_mut(ANNS_LOGIN).unwrap().is_suspended = true;
    app.run("request 1", 0)?;
    app.run("cancel 1", 0)?;
    assert_eq!(anns_login(&service)?, "suspended, signed out");
    Ok(())
}

#[test]
fn a_read_only_provider_is_never_written_to_and_is_on_the_receipt() -> Result<()> {
    let (old, new) = (sign_in_service()?, sign_in_service()?);
    let policy = format!("{}read_only = true\n{}", provider("old", &old), provider("new", &new));
    let app = App::extended(Layout::SQLITE, LOGINS, &policy)?;
    for line in ["request 1", "cancel 1", "erase 1 --yes"] {
        app.run(line, 0)?;
    }
    app.close()?;
    assert_eq!(writes(&old), [""; 0]);
    assert_eq!([anns_login(&old)?, anns_login(&new)?], ["signed in", "deleted"]);
    let outside = app.json("receipt show 1")?["receipt"]["outside"].take();
    assert_eq!(outside["providers.old"]["left"], 1, "{outside}");
    assert_eq!(outside["providers.new"]["erased"], 1, "{outside}");
    app.run_saying("receipt show 1", 0, "read-only")?;
    app.ensure_changed_as_by(&without("1"))
}

#[test]
fn a_deletion_that_cannot_be_looked_up_is_only_accepted() -> Result<()> {
    let service = sign_in_service()?;
    let app = App::extended(Layout::SQLITE, LOGINS, &blind_provider("sign_in", &service))?;
    app.run("erase 1 --yes", 0)?;
    app.close()?;
    assert_eq!(writes(&service), ["PATCH", "POST", "DELETE"]);
    assert_eq!(anns_login(&service)?, "deleted");
    let seen = app.json("receipt show 1")?["receipt"]["outside"]["providers.sign_in"].take();
    assert_eq!([&seen["accepted"], &seen["erased"]], [1, 0]);
    Ok(())
}

#[test]
fn a_user_who_signs_up_there_again_goes_in_the_next_pass() -> Result<()> {
    let (app, service) = start(Layout::SQLITE)?;
    app.run("erase 1 --yes", 0)?;
    service.state().add_user(ANNS_LOGIN);
    app.run("verify 1", 4)?;
    app.close()?;
    assert_eq!(anns_login(&service)?, "deleted");
    Ok(())
}

#[test]
fn a_user_that_another_account_has_too_is_left_alone() -> Result<()> {
    let (app, service) = start(Layout::SQLITE)?;
    let share = format!("UPDATE users SET idp = '{ANNS_LOGIN}' WHERE id = 2;");
    app.db().execute(&share)?;
    assert_eq!(app.json("erase 1 --yes")?["outside"]["providers.sign_in"]["shared"], 1);
    app.close()?;
    assert_eq!(anns_login(&service)?, "signed in");
    app.ensure_changed_as_by(&(share + &without("1")))
}

#[test]
fn a_user_that_two_leaving_accounts_have_is_back_when_either_cancels() -> Result<()> {
    for (stays, goes) in [(1, 2), (2, 1)] {
        for lines in [
            [format!("cancel {stays}"), format!("erase {goes} --yes")],
            [format!("erase {goes} --yes"), format!("cancel {stays}")],
        ] {
            let (app, service) = start(Layout::SQLITE)?;
            app.db().execute(&format!("UPDATE users SET idp = '{ANNS_LOGIN}' WHERE id = 2"))?;
            app.run("request 1 2", 0)?;
            app.run(&lines[0], 0)?;
            let is_off = anns_login(&service)?.starts_with("suspended");
            assert_eq!(is_off, lines[0].starts_with("erase"), "{lines:?}");
            app.run(&lines[1], 0)?;
            assert_eq!(anns_login(&service)?, "signed out", "{lines:?}");
        }
    }
    Ok(())
}

#[test]
fn a_login_that_is_unlinked_inside_the_window_is_deleted_too() -> Result<()> {
    let (app, service) = start(Layout::SQLITE)?;
    app.run("request 1", 0)?;
    app.db().execute("UPDATE users SET idp = NULL WHERE id = 1")?;
    app.run("erase 1 --yes", 0)?;
    assert_eq!(anns_login(&service)?, "deleted");
    app.ensure_changed_as_by(&without("1"))
}

#[test]
fn a_user_who_was_blocked_by_a_mistaken_template_is_not_deleted() -> Result<()> {
    let (app, service) = start(Layout::SQLITE)?;
    let (policy, stranger) = (app.project.read("oblivio.toml")?, "1");
    service.state().add_user(stranger);
    app.project.write("oblivio.toml", policy.replace("{users.idp}", "{users.id}"))?;
    app.run("request 1", 0)?;
    app.project.write("oblivio.toml", policy)?;
    app.run("erase 1 --yes", 0)?;
    assert_eq!(anns_login(&service)?, "deleted");
    assert!(service.state().users.contains_key(stranger));
    Ok(())
}

#[test]
fn the_login_of_an_earlier_account_with_the_key_is_not_deleted() -> Result<()> {
    let (app, service) = start(Layout::SQLITE)?;
    app.run("suspend 1", 0)?;
    app.db().execute("UPDATE users SET idp = 'new', created_at = '2025-05-05' WHERE id = 1")?;
    app.run("erase 1 --yes", 0)?;
    assert_eq!(anns_login(&service)?, "suspended, signed in");
    Ok(())
}

#[test]
fn a_provider_that_cannot_see_bans_suspends_only_once_the_policy_has_chosen() -> Result<()> {
    let service = sign_in_service()?;
    let blind = blind_provider("sign_in", &service);
    let app = App::extended(Layout::SQLITE, LOGINS, &blind)?;
    for line in ["check --offline", "request 1", "suspend 1"] {
        app.run_saying(line, 2, "lift_any_ban")?;
    }
    assert_eq!(anns_login(&service)?, "signed in");
    app.ensure_changed_as_by("")?;

    for (choice, standing) in [
        ("skip = 'suspend'", "suspended, signed out"),
        ("suspend = false", "suspended, signed out"),
        ("read_only = true", "suspended, signed out"),
        ("lift_any_ban = true", "signed out"),
    ] {
        service.state().users.get_mut(ANNS_LOGIN).unwrap().is_suspended = true;
        let app = App::extended(Layout::SQLITE, LOGINS, &format!("{blind}{choice}"))?;
        app.run("check", 0)?;
        app.run("request 1", 0)?;
        app.run("cancel 1", 0)?;
        assert_eq!(anns_login(&service)?, standing, "{choice}");
    }
    Ok(())
}

#[test]
fn an_earlier_suspension_is_not_undone_until_the_policy_has_chosen() -> Result<()> {
    let service = sign_in_service()?;
    let policy = blind_provider("sign_in", &service) + "lift_any_ban = true";
    let app = App::extended(Layout::SQLITE, LOGINS, &policy)?;
    app.run("request 1", 0)?;
    app.edit_policy("lift_any_ban = true", "lift_any_ban = false")?;
    app.run_saying("cancel 1", 1, "lift_any_ban")?;
    assert_eq!(anns_login(&service)?, "suspended, signed out");

    app.edit_policy("lift_any_ban = false", "lift_any_ban = true")?;
    app.run("work --once", 0)?;
    assert_eq!(anns_login(&service)?, "signed out");
    Ok(())
}

#[test]
fn check_says_nothing_of_a_step_that_is_skipped() -> Result<()> {
    let service = sign_in_service()?;
    for choice in ["skip = 'suspend'", "read_only = true"] {
        let app =
            App::extended(Layout::SQLITE, LOGINS, &(blind_provider("sign_in", &service) + choice))?;
        assert!(!app.run("check", 0)?.says("earlier ban"), "{choice}");
    }
    Ok(())
}

#[test]
fn the_last_pass_waits_for_auth0s_tokens_unless_the_policy_says_otherwise() -> Result<()> {
    // No account has an id there, so it is never called.
    let setup = "ALTER TABLE users ADD COLUMN idp text;";
    let auth0 = "[providers.sign_in]\nkind = 'auth0'\ndomain = 'acme.example.test'
        url = 'http://127.0.0.1:1'\nclient_id = 'c'\nclient_secret = 's'\nid = '{users.idp}'\n";
    for (lifecycle, hours) in [("", 24), ("[lifecycle]\ntoken_lifetime = '3h'", 3)] {
        let app = App::extended(Layout::SQLITE, setup, &format!("{auth0}{lifecycle}"))?;
        app.run("erase 1 --yes", 0)?;
        app.work_after((hours - 1) * HOUR)?;
        app.ensure_standing(1, "settling")?;
        app.work_after((hours + 1) * HOUR)?;
        app.ensure_standing(1, "closed")?;
    }
    Ok(())
}
