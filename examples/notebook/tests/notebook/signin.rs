//! Accounts, handles and sessions.

use std::sync::Barrier;

use anyhow::Result;
use oblivio::Origin;
use oblivio_testkit::eventually;
use serde_json::json;

use crate::disk::search;
use crate::fixture::{Notebook, PATIENT, PROMPT, Person, block_on, problem};

#[test]
fn a_returning_sub_gets_its_account_whatever_handle_it_gives() -> Result<()> {
    let notebook = Notebook::start(PATIENT)?;
    let ann = notebook.sign_in("ann", " Ann ")?;
    notebook.sign_in("bob", "Bob")?;

    let notebook = notebook.restart(PATIENT)?;

    for body in [json!({ "sub": "ann" }), json!({ "sub": "ann", "handle": "Bob" })] {
        let again = Person::of(notebook.signin(body))?;
        assert_ne!(again.token, ann.token);
        for session in [&ann, &again] {
            let me = notebook.me(session).expect(200)?.json()?;
            assert_eq!(me, json!({ "user": ann.id, "handle": "Ann" }));
        }
    }
    Ok(())
}

#[test]
fn a_handle_is_taken_in_any_letter_case() -> Result<()> {
    let notebook = Notebook::start(PATIENT)?;
    for (first, second) in [("Ann", "aNN"), ("Жанна", "ЖАННА"), ("Straße", "STRASSE"), ("x", "x\0")]
    {
        notebook.sign_in(first, first)?;
        problem(notebook.signin(json!({ "sub": "late", "handle": second })), 409)?
            .saying("taken")?;
    }
    assert!(notebook.db()?.holds("SELECT count(*) = 4 FROM users")?);
    Ok(())
}

#[test]
fn a_handle_is_taken_in_any_spelling_that_reads_the_same() -> Result<()> {
    let notebook = Notebook::start(PATIENT)?;
    for (first, others) in [
        ("bob", ["bob\u{200b}", "\u{3164} b\u{ad}ob\u{fe0f}", "ＢＯＢ"]),
        ("René", ["Rene\u{301}", "RENE\u{34f}\u{301}", "ℛené"]),
    ] {
        notebook.sign_in(first, first)?;
        for handle in others {
            problem(notebook.signin(json!({ "sub": "late", "handle": handle })), 409)?;
        }
    }
    notebook.sign_in("late", "Rene").map(drop)
}

#[test]
fn a_handle_may_be_any_text_up_to_its_limit() -> Result<()> {
    let notebook = Notebook::start(PATIENT)?;
    for handle in ["<script>alert(1)</script>", "\"O'Brien\"; --", "ليلى", &"語".repeat(64)] {
        let person = notebook.sign_in(handle, handle)?;
        assert_eq!(notebook.me(&person).expect(200)?.member("handle")?, handle);
    }
    Ok(())
}

#[test]
fn a_bad_sign_in_names_its_cause_and_makes_no_account() -> Result<()> {
    let notebook = Notebook::start(PATIENT)?;
    for (body, cause) in [
        (json!({}), "either"),
        (json!([]), "JSON object"),
        (json!({ "sub": "ann", "id_token": "x" }), "either"),
        (json!({ "id_token": "x" }), "--oidc-issuer"),
        (json!({ "sub": 1, "handle": "ann" }), "`sub` must be text in quotes"),
        (json!({ "sub": " ", "handle": "ann" }), "1 to 255"),
        (json!({ "sub": "a".repeat(256), "handle": "ann" }), "1 to 255"),
        (json!({ "sub": "ann" }), "handle_needed"),
        (json!({ "sub": "ann", "handle": " \u{7} " }), "empty"),
        (json!({ "sub": "ann", "handle": "\u{200b}" }), "empty"),
        (json!({ "sub": "ann", "handle": "\u{3164} \u{2800}" }), "empty"),
        (json!({ "sub": "ann", "handle": "a".repeat(65) }), "64 characters"),
    ] {
        problem(notebook.signin(body), 400)?.saying(cause)?;
    }
    problem(notebook.call("POST /api/signin").body(*b"{\"sub\": \"\xff"), 400)?;
    assert!(notebook.db()?.holds("SELECT count(*) = 0 FROM users")?);
    Ok(())
}

#[test]
fn first_sign_ins_that_come_together_make_one_account() -> Result<()> {
    let (notebook, start) = (Notebook::start(PATIENT)?, Barrier::new(8));
    let sign_in = || {
        start.wait();
        notebook.sign_in("ann", "Ann").map(|person| person.id)
    };
    let ids: Result<Vec<_>> = std::thread::scope(|scope| {
        let threads = [(); 8].map(|()| scope.spawn(sign_in));
        threads.into_iter().map(|thread| thread.join().expect("no panic")).collect()
    });
    assert!(ids?.windows(2).all(|pair| pair[0] == pair[1]));
    assert!(notebook.db()?.holds("SELECT count(*) = 1 FROM users")?);
    Ok(())
}

#[test]
fn signing_out_ends_that_session_alone_and_no_token_is_stored() -> Result<()> {
    let notebook = Notebook::start(PATIENT)?;
    let (laptop, phone) = (notebook.sign_in("ann", "Ann")?, notebook.sign_in("ann", "Ann")?);
    assert_eq!(search(notebook.data.path(), &[&laptop.token, &phone.token])?, [""; 0]);

    for _ in 0..2 {
        notebook.call("POST /api/signout").bearer(&laptop.token).expect(204)?;
    }

    problem(notebook.me(&laptop), 401)?;
    notebook.me(&phone).expect(200)?;
    for route in ["GET /api/me", "POST /api/me/delete", "POST /api/signout", "GET /api/shares"] {
        problem(notebook.call(route), 401)?;
    }
    Ok(())
}

#[test]
fn a_session_expires_says_so_for_a_while_and_is_then_removed() -> Result<()> {
    let notebook = Notebook::start(PROMPT)?;
    let (ann, bob) = (notebook.sign_in("ann", "Ann")?, notebook.sign_in("bob", "Bob")?);
    let mut db = notebook.db()?;

    db.execute(&format!(
        "UPDATE sessions SET expires_at = issued_at WHERE user_id = '{}'",
        ann.id
    ))?;

    assert_eq!(problem(notebook.me(&ann), 401)?.member("reason")?, "expired");
    problem(notebook.call("GET /api/shares").bearer(&ann.token), 401)?;
    db.execute(&format!("UPDATE sessions SET expires_at = 0 WHERE user_id = '{}'", ann.id))?;
    eventually("it is removed", || {
        Ok(db.holds("SELECT count(*) = 1 FROM sessions")?.then_some(()))
    })?;
    assert!(problem(notebook.me(&ann), 401)?.member("reason").is_err());
    notebook.me(&bob).expect(200).map(drop)
}

#[test]
fn someone_whom_an_operator_suspends_can_neither_publish_nor_sign_in() -> Result<()> {
    let notebook = Notebook::start(PATIENT)?;
    let (ann, origin) = (notebook.sign_in("ann", "Ann")?, Origin::default().because("spam"));

    block_on(notebook.oblivio()?.suspend(&ann.id, &origin))?;

    problem(notebook.publishing(&ann, json!({ "title": "More", "body": "spam" })), 401)?;
    let refusal = problem(notebook.signin(json!({ "sub": "ann" })), 403)?.json()?;
    assert_eq!((&refusal["reason"], refusal.get("cancel_token")), (&json!("suspended"), None));

    block_on(notebook.oblivio()?.reinstate(&ann.id, &origin))?;
    assert_eq!(notebook.slugs_of(&notebook.sign_in("ann", "Ann")?)?, [""; 0]);
    Ok(())
}
