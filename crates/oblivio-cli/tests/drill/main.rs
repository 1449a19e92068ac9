//! `drill`, against a small web application.

mod application;
mod staging;

use anyhow::Result;
use application::{Application, PASSWORD, SCHEMA};
use oblivio::DrillAccount;
use oblivio_testkit::fakes::{Fake, Fault};
use oblivio_testkit::{Backend, Response, Scratch};
use staging::{BEARER, COOKIES, DRILL, Staging, without};

const REHEARSALS: [&str; 4] = ["logout", "stolen account", "shutdown", "dispute"];

fn in_each(rehearsals: &[&str], miss: &str) -> Vec<String> {
    rehearsals.iter().map(|rehearsal| format!("{rehearsal}: {miss}")).collect()
}

#[test]
fn it_passes_with_cookies_or_a_token_and_spares_other_accounts() -> Result<()> {
    for section in [COOKIES, BEARER] {
        let staging = Staging::new(section)?;
        let output = staging.run(DRILL, 0, "All four rehearsals held")?;
        assert!(output.says("2 of 2 by `invoices.user_id`"), "{output}");
        staging.ensure_changed_as_by(&without("1, 2"))?;
    }
    Ok(())
}

#[test]
fn paths_are_encoded_and_headers_come_from_the_environment() -> Result<()> {
    let staging = Staging::new(BEARER)?;
    staging.run(DRILL, 0, "")?;
    let read = staging.server.take().remove(0);
    assert_eq!(read.target, "/api/notes/ann%2Bdrill%40example.test");
    assert_eq!(read.header("x-api-key")?, "staging");
    Ok(())
}

#[test]
fn a_policy_that_forgets_its_sessions_fails_and_can_be_mended() -> Result<()> {
    for section in [COOKIES, BEARER] {
        let staging = Staging::new(section)?;
        staging.edit_policy(r#"{ action = "delete", at = "revoke" }"#, r#""delete" # late"#)?;
        let wanted = in_each(&REHEARSALS[1..], "the old credential is refused: broken");
        assert_eq!(staging.misses(4)?, wanted);
        staging.run(DRILL, 4, "Did not hold: stolen account, shutdown, dispute.")?;
        staging.ensure_changed_as_by("")?;

        staging.edit_policy(r#""delete" # late"#, r#"{ action = "delete", at = "revoke" }"#)?;
        staging.run(DRILL, 0, "All four rehearsals held")?;
    }
    Ok(())
}

#[test]
fn a_policy_that_does_not_suspend_fails() -> Result<()> {
    for section in [COOKIES, BEARER] {
        let staging = Staging::new(section)?;
        staging.edit_policy("suspend =", "# suspend =")?;
        assert_eq!(staging.misses(4)?, in_each(&REHEARSALS[2..], "sign-in is refused: broken"));
        staging.ensure_changed_as_by("")?;
    }
    Ok(())
}

#[test]
fn a_sign_out_that_keeps_the_session_fails() -> Result<()> {
    let staging = Staging::new(COOKIES)?;
    staging.server.state().keeps_sessions = true;
    assert_eq!(staging.misses(4)?, ["logout: the old credential is refused: broken"]);
    Ok(())
}

#[test]
fn a_tombstone_that_keeps_the_address_fails() -> Result<()> {
    let staging = Staging::new(BEARER)?;
    staging.edit_policy("[rules]", "set = { status = 'erased' }\n[rules]")?;
    let misses = staging.misses(4)?;
    let wanted = in_each(&REHEARSALS[2..], "it is not found by its address: broken");
    assert!(wanted.iter().all(|miss| misses.contains(miss)), "{misses:?}");
    Ok(())
}

#[test]
fn records_that_go_with_the_account_fail_the_dispute() -> Result<()> {
    let staging = Staging::new(BEARER)?;
    staging.project.db().execute(
        "CREATE TRIGGER tidy AFTER DELETE ON users BEGIN DELETE FROM invoices WHERE user_id = old.id; END",
    )?;
    let wanted = [
        "dispute: kept rows join to the same key: broken",
        "dispute: the key's case leads to rows on a clock: broken",
    ];
    assert_eq!(staging.misses(4)?, wanted);
    Ok(())
}

#[test]
fn the_very_rows_that_each_rule_keeps_must_join() -> Result<()> {
    let staging = Staging::new(BEARER)?;
    let rule = "payments.payer = { action = 'keep', to = 'users', when = \"kind = 'user'\", reason = 'tax law' }";
    staging.edit_policy("[rules]", &format!("[rules]\n{rule}"))?;
    staging.project.db().execute(
        "CREATE TABLE payments (id integer PRIMARY KEY, kind text, payer integer);
         INSERT INTO payments VALUES (1, 'user', 2), (2, 'team', 2);
         CREATE TRIGGER tidy AFTER DELETE ON users WHEN old.id = 2
         BEGIN DELETE FROM payments WHERE id = 1; END",
    )?;
    let output = staging.run(DRILL, 4, "0 of 1 by `payments.payer`")?;
    assert!(output.says("2 of 2 by `invoices.user_id`"), "{output}");
    Ok(())
}

#[test]
fn detached_records_are_reached_through_the_case() -> Result<()> {
    let staging = Staging::new(BEARER)?;
    staging.edit_policy(r#"action = "keep""#, r#"action = "detach""#)?;
    let output = staging.run(DRILL, 0, "2 of 2 are there")?;
    assert!(!output.says("kept rows join"), "{output}");
    let detach = "UPDATE invoices SET user_id = NULL WHERE user_id = 2";
    staging.ensure_changed_as_by(&(without("1, 2") + detach))
}

#[test]
fn a_dispute_with_no_records_proves_nothing_and_spares_its_account() -> Result<()> {
    let (staging, change) = (Staging::new(BEARER)?, "DELETE FROM invoices WHERE user_id = 2;");
    staging.project.db().execute(change)?;
    staging.run(DRILL, 3, "Proved nothing: dispute.")?;
    staging.ensure_changed_as_by(&(without("1") + change))
}

#[test]
fn a_public_page_proves_nothing() -> Result<()> {
    let staging = Staging::new(COOKIES)?;
    staging.edit_policy("/notes", "/about")?;
    assert_eq!(staging.misses(3)?, in_each(&REHEARSALS, "a stranger cannot read: unproven"));
    staging.ensure_changed_as_by("")
}

#[test]
fn an_error_is_never_taken_for_a_refusal() -> Result<()> {
    for status in [500, 429, 404] {
        let staging = Staging::new(BEARER)?;
        staging.server.state().stale_status = status;
        let wanted = in_each(&REHEARSALS, "the old credential is refused: failed");
        assert_eq!(staging.misses(1)?, wanted);
        staging.ensure_changed_as_by("")?;
    }
    Ok(())
}

#[test]
fn an_application_that_is_down_fails_and_nothing_is_erased() -> Result<()> {
    let staging = Staging::new(COOKIES)?;
    staging.server.fail(|_| Some(Fault::Answer(Response::none())));
    staging.run(DRILL, 1, "cannot be reached")?;
    staging.server.fail_with(503);
    assert_eq!(staging.misses(1)?, in_each(&REHEARSALS, "a stranger cannot read: failed"));
    staging.ensure_changed_as_by("")
}

#[test]
fn nothing_is_erased_in_a_database_that_the_application_does_not_use() -> Result<()> {
    let (mut staging, other) = (Staging::new(BEARER)?, Scratch::new(Backend::Sqlite)?);
    other.execute(SCHEMA)?;
    let elsewhere = Fake::start(Application::new(other.connect()?))?;
    staging.project.set_env("STAGING_URL", elsewhere.url(""));
    staging.run(DRILL, 4, "the request is withdrawn")?;
    staging.ensure_changed_as_by("")
}

#[test]
fn an_account_is_erased_only_with_its_own_password() -> Result<()> {
    let staging = Staging::new(COOKIES)?;
    staging.project.write("passwords", format!("{PASSWORD}\r\ntr0ub-wrong\r\n"))?;
    let line = format!("{DRILL} --password-file passwords");
    staging.run(&line, 1, "Could not be finished: dispute.")?;
    staging.ensure_changed_as_by(&without("1"))
}

#[test]
fn a_later_drill_can_use_the_same_keys_and_logins() -> Result<()> {
    let staging = Staging::new(BEARER)?;
    staging.run(DRILL, 0, "")?;
    staging.project.db().execute(
        "INSERT INTO users VALUES (1, 'ann+drill@example.test', 'active', '2025-01-01'),
             (4, 'bob@example.test', 'active', '2025-02-01');
         INSERT INTO invoices VALUES (4, 4, 100)",
    )?;
    staging.run(DRILL, 0, "1 of 1 by `invoices.user_id`").map(drop)
}

#[test]
fn without_yes_it_says_what_it_would_erase() -> Result<()> {
    let staging = Staging::new(COOKIES)?;
    staging.ensure_stops(&DRILL.replace(" --yes", ""), 2, "the ids 1 and 2")?;
    assert!(!staging.project.folder().join(".oblivio").exists());
    Ok(())
}

#[test]
fn bad_accounts_and_passwords_stop_it_before_it_begins() -> Result<()> {
    let mut staging = Staging::new(COOKIES)?;
    staging.ensure_stops(&DRILL.replace("bob", "nobody"), 2, "no account has login 2")?;
    staging.ensure_stops(&DRILL.replace("ann+drill", "BOB"), 2, "a drill needs two")?;
    staging.project.write("passwords", "a\nb\nc\n")?;
    staging.ensure_stops(&format!("{DRILL} --password-file passwords"), 2, "one line")?;
    staging.ensure_stops(&format!("{DRILL} --password-file tr0ub"), 2, "cannot read")?;
    staging.project.set_env("OBLIVIO_DRILL_PASSWORD", "");
    staging.ensure_stops(DRILL, 2, "set OBLIVIO_DRILL_PASSWORD")?;
    staging.run("request 2", 0, "")?;
    staging.ensure_stops(DRILL, 3, "account 2 has a case already")?;
    staging.run("hold add 1 --reason audit", 0, "")?;
    staging.ensure_stops(DRILL, 3, "account 1 cannot be erased")
}

#[test]
fn a_missing_or_bad_section_stops_it_before_it_begins() -> Result<()> {
    Staging::new("")?.ensure_stops(DRILL, 2, "the policy has no [drill]")?;
    let mistakes = [
        ("sign_out =", "signout =", "unknown key `signout`"),
        ("sign_out =", "# sign_out =", "`sign_out` is missing"),
        ("form =", "body =", "unknown key `body`"),
        ("form =", "json = {}, form =", "one body"),
        ("\"{password}\"", "\"tr0ub\"", "does not send `{password}`"),
        ("/notes", "/notes?p={password}", "`read` cannot use `{password}`"),
        ("/notes", "notes", "a path begins with `/`"),
        ("read = {", "read = { method = 'FETCH',", "unknown method"),
        ("url =", "credential = 'jwt'\nurl =", "unknown credential"),
        ("url =", "credential.bearer = 'token'\nurl =", "JSON pointer"),
        ("read = {", "read = { headers.'a b' = 'c',", "the header `a b`"),
        ("env:STAGING_URL", "http://127.0.0.1:9/?a=b", "has the option `a`"),
        ("env:STAGING_URL", "staging", "the URL is malformed"),
        ("env:STAGING_URL", "env:DRILL_UNSET", "DRILL_UNSET is not set"),
    ];
    for (from, to, words) in mistakes {
        Staging::new(&COOKIES.replacen(from, to, 1))?.ensure_stops(DRILL, 2, words)?;
    }
    Ok(())
}

#[test]
fn the_section_means_nothing_to_other_commands() -> Result<()> {
    let staging = Staging::new("")?;
    staging.run("request 1 --window 0s", 0, "")?;
    let section = COOKIES.replace("STAGING_URL", "DRILL_UNSET");
    staging.edit_policy("[rules]", &format!("{section}[rules]"))?;
    staging.run("check", 0, "")?;
    staging.run("work --once", 0, "")?;
    assert!(staging.server.take().is_empty());
    staging.ensure_changed_as_by(&without("1"))
}

#[test]
fn an_account_does_not_show_its_password() {
    assert!(!format!("{:?}", DrillAccount::new("ann", PASSWORD)).contains("tr0ub"));
}
