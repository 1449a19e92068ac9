//! An account's deletion: the window, the cancel, and what is left afterwards.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;

use anyhow::Result;
use jiff::{SignedDuration, Timestamp};
use oblivio::{AttentionKind, CaseState, CheckOptions, Scan, Summary};
use oblivio_testkit::eventually;
use serde_json::json;

use crate::disk::objects_of;
use crate::fixture::{Deletion, Notebook, PATIENT, PROMPT, Person, block_on, problem};

/// Runs the case's later passes and its scan, `hours` from now.
pub fn settle(notebook: &Notebook, deletion: &Deletion, hours: i64) -> Result<Summary> {
    let then = Timestamp::now() + SignedDuration::from_hours(hours);
    // The notebook's own worker may have the case at first.
    eventually("the case is scanned again", || {
        let oblivio = notebook.oblivio()?.with_clock(move || then);
        block_on(async { anyhow::Ok(notebook.complete(oblivio).await?.work_once().await?) })?;
        let summary = notebook.status(deletion)?;
        let is_recent = |scan: &Scan| scan.at.as_second() == then.as_second();
        Ok(summary.scan.as_ref().is_some_and(is_recent).then_some(summary))
    })
}

#[test]
fn the_policy_fits_the_schema_without_a_warning() -> Result<()> {
    let notebook = Notebook::start(PATIENT)?;
    let checked = block_on(async {
        let oblivio = notebook.complete(notebook.oblivio()?).await?;
        anyhow::Ok(oblivio.check(&CheckOptions::default()).await?)
    })?;
    assert!(checked.findings.is_empty(), "{}", checked.render(false));
    Ok(())
}

#[test]
fn an_account_that_is_due_is_erased_and_one_that_is_not_keeps_its_shares() -> Result<()> {
    let notebook = Notebook::start(PATIENT)?;
    let (ann, bob) = (notebook.sign_in("ann", "Ann")?, notebook.sign_in("bob", "Bob")?);
    let (hers, his) = (notebook.publish(&ann, "Hers", "a")?, notebook.publish(&bob, "His", "b")?);
    let not_due = notebook.request_deletion(&bob)?;
    let notebook = notebook.restart(PROMPT)?;
    notebook.wait_for_reads(&hers, 200)?;

    notebook.erase(&ann)?;

    assert_eq!(notebook.reads(&hers)?, [410; 3]);
    assert!(objects_of(notebook.data.path(), &hers)?.is_empty());
    notebook.wait_for_reads(&his, 200)?;
    assert_eq!(notebook.status(&not_due)?.state, Some(CaseState::Pending));
    Ok(())
}

#[test]
fn the_worker_erases_when_the_window_ends() -> Result<()> {
    let notebook = Notebook::start("--dev-signin --window 700ms --tick 50ms")?;
    let (ann, asked) = (notebook.sign_in("ann", "Ann")?, Timestamp::now());

    let summary = notebook.status(&notebook.erase(&ann)?)?;

    assert!(summary.due_at >= Some(asked + SignedDuration::from_millis(700)));
    assert!(summary.began_at >= summary.due_at);
    Ok(())
}

#[test]
fn a_request_ends_all_access_and_a_cancel_gives_the_account_back() -> Result<()> {
    let notebook = Notebook::start(PATIENT)?;
    let (ann, phone) = (notebook.sign_in("ann", "Ann")?, notebook.sign_in("ann", "Ann")?);
    let slug = notebook.publish(&ann, "Kept", "a")?;

    let accepted = notebook.call("POST /api/me/delete").bearer(&ann.token).expect(202)?;

    let window = accepted.member("due_at")?.parse::<Timestamp>()?.duration_since(Timestamp::now());
    assert_eq!((window + SignedDuration::from_mins(5)).as_hours(), 14 * 24);
    assert_eq!(accepted.header("cache-control"), Some("no-store"));
    assert!(notebook.db()?.holds("SELECT count(*) = 0 FROM sessions")?);
    problem(notebook.publishing(&phone, json!({ "title": "Late", "body": "a" })), 401)?;
    problem(notebook.signin(json!({ "sub": "bob", "handle": "Ann" })), 409)?;
    notebook.wait_for_reads(&slug, 200)?;

    for _ in 0..2 {
        let cancelled = notebook.cancel(&accepted.member("cancel_token")?).expect(200)?.json()?;
        assert_eq!(cancelled, json!({ "case": accepted.member("case")?, "state": "cancelled" }));
    }

    problem(notebook.me(&phone), 401)?;
    let again = notebook.sign_in("ann", "Ann")?;
    assert_eq!((&again.id, notebook.slugs_of(&again)?), (&ann.id, vec![slug]));
    Ok(())
}

#[test]
fn signing_in_during_the_window_gives_only_the_means_to_cancel() -> Result<()> {
    let notebook = Notebook::start(PATIENT)?;
    let ann = notebook.sign_in("ann", "Ann")?;
    let deletion = notebook.request_deletion(&ann)?;

    let refusal = problem(notebook.signin(json!({ "sub": "ann" })), 403)?;

    assert_eq!(refusal.member("case")?, deletion.case);
    assert_eq!(Some(refusal.member("due_at")?.parse()?), notebook.status(&deletion)?.due_at);
    let token = refusal.member("cancel_token")?;
    problem(notebook.call("GET /api/me").bearer(&token), 401)?;
    for wrong in ["", "junk", &ann.token, &token[1..]] {
        problem(notebook.cancel(wrong), 401)?.saying("cancel_token")?;
    }
    assert_eq!(notebook.status(&deletion)?.state, Some(CaseState::Pending));
    notebook.cancel(&token).expect(200)?;
    assert_eq!(notebook.sign_in("ann", "Ann")?.id, ann.id);
    Ok(())
}

#[test]
fn no_sign_in_that_races_with_a_request_leaves_a_session() -> Result<()> {
    let notebook = Notebook::start(PATIENT)?;
    for round in 0..3 {
        let ann = notebook.sign_in("ann", "Ann")?;
        let ((tokens, received), is_over) = (mpsc::channel(), AtomicBool::new(false));
        let keep_signing_in = || {
            while !is_over.load(Ordering::Relaxed) {
                let answer = notebook.signin(json!({ "sub": "ann" })).send()?;
                match answer.status {
                    200 => tokens.send(answer.member("token")?)?,
                    status => anyhow::ensure!(status == 403, "{answer}"),
                }
            }
            Ok(())
        };
        let deletion = std::thread::scope(|scope| {
            let threads = [(); 3].map(|()| scope.spawn(keep_signing_in));
            let deletion = notebook.request_deletion(&ann);
            is_over.store(true, Ordering::Relaxed);
            threads
                .into_iter()
                .try_for_each(|thread| thread.join().expect("no panic"))
                .and(deletion)
        })?;

        assert!(notebook.db()?.holds("SELECT count(*) = 0 FROM sessions")?, "round {round}");
        notebook.cancel(&deletion.cancel_token).expect(200)?;
        for token in received.try_iter().chain([ann.token]) {
            problem(notebook.call("GET /api/me").bearer(&token), 401)?;
        }
    }
    Ok(())
}

#[test]
fn an_erasure_leaves_a_tombstone_and_cannot_be_cancelled() -> Result<()> {
    let notebook = Notebook::start(PROMPT)?;
    let ann = notebook.sign_in("ann", "Ann")?;

    let deletion = notebook.erase(&ann)?;

    problem(notebook.cancel(&deletion.cancel_token), 409)?.saying("too late")?;
    problem(notebook.me(&ann), 401)?;
    let mut db = notebook.db()?;
    let tombstones = "SELECT id, handle, handle_key FROM users WHERE deleted_at IS NOT NULL";
    assert_eq!(db.query(tombstones)?, [[Some(ann.id), None, None]]);
    assert!(db.holds("SELECT count(*) = 0 FROM identities")?);
    Ok(())
}

#[test]
fn a_case_closes_and_harms_nobody_when_its_sub_and_its_handle_are_used_again() -> Result<()> {
    let long = "a-handle-that-is-also-the-sub";
    for (sub, handle) in [("a", "1"), ("provider|5f7c8ec7c33c6c004b", "Ann"), (long, long)] {
        let notebook = Notebook::start(PROMPT)?;
        let old = notebook.sign_in(sub, handle)?;
        let ended = notebook.publish(&old, "Old", "a")?;
        let deletion = notebook.erase(&old)?;

        let stranger = notebook.sign_in("stranger", handle)?;
        problem(notebook.signin(json!({ "sub": sub })), 400)?.saying("handle_needed")?;
        let new = notebook.sign_in(sub, "a")?;
        assert_ne!(new.id, old.id);
        assert_eq!(notebook.slugs_of(&new)?, [""; 0]);
        let publish = |person: &Person| notebook.publish(person, &format!("a {handle}"), "a 1");
        let slugs = [publish(&stranger)?, publish(&new)?];

        let notebook = notebook.restart(PATIENT)?;
        let summary = settle(&notebook, &deletion, 1)?;

        assert_eq!(summary.state, Some(CaseState::Closed), "{sub}: {:?}", summary.attention);
        assert_eq!(notebook.reads(&ended)?, [410; 3]);
        for (person, slug) in [&stranger, &new].into_iter().zip(slugs) {
            notebook.wait_for_reads(&slug, 200)?;
            assert_eq!(notebook.slugs_of(person)?, [slug]);
        }
        assert_eq!(notebook.sign_in(sub, "a")?.id, new.id);
    }
    Ok(())
}

#[test]
fn a_sub_that_is_left_in_the_database_keeps_its_case_open() -> Result<()> {
    let (notebook, sub) = (Notebook::start(PROMPT)?, "provider|5f7c8ec7c33c6c004b");
    let ann = notebook.sign_in(sub, "Ann")?;
    notebook
        .db()?
        .execute(&format!("CREATE TABLE log (line TEXT); INSERT INTO log VALUES ('{sub}')"))?;
    let deletion = notebook.erase(&ann)?;

    let notebook = notebook.restart(PATIENT)?;
    let summary = settle(&notebook, &deletion, 1)?;

    assert_eq!(summary.state, Some(CaseState::Settling));
    assert_eq!(summary.attention.map(|attention| attention.kind), Some(AttentionKind::Residue));
    notebook.db()?.execute("DELETE FROM log")?;
    assert_eq!(settle(&notebook, &deletion, 48)?.state, Some(CaseState::Closed));
    Ok(())
}
