//! SIGKILL while some publish and another is being erased.

use std::sync::Mutex;
use std::time::Duration;

use anyhow::{Result, ensure};
use oblivio_testkit::{Call, eventually};
use serde_json::json;

use crate::disk::{objects_of, search};
use crate::fixture::{Notebook, PATIENT, PROMPT, Person};

/// The slugs that the notebook has answered for.
#[derive(Default)]
struct Promised {
    live: Vec<String>,
    revoked: Vec<String>,
    /// Their revoke was sent, and perhaps not answered.
    in_doubt: Vec<String>,
}

/// Publishes, and revokes every other share, until the notebook stops answering.
fn keep_writing(url: &str, author: &Person, promised: &Mutex<Promised>) -> Result<()> {
    let promised = || promised.lock().expect("no panic");
    let send = |method, path: &str, body| {
        Call::new(method, &format!("{url}{path}")).bearer(&author.token).json(body).send().ok()
    };
    for number in 0.. {
        let share = json!({ "title": "Busy", "body": "intact" });
        let Some(answer) = send("POST", "/api/publish", share) else { break };
        let slug = answer.member("slug")?;
        if number % 2 == 0 {
            promised().live.push(slug);
            continue;
        }
        let Some(answer) = send("DELETE", &format!("/api/shares/{slug}"), json!({})) else {
            promised().in_doubt.push(slug);
            break;
        };
        ensure!(answer.status == 204, "{answer}");
        promised().revoked.push(slug);
        std::thread::sleep(Duration::from_millis(20));
    }
    Ok(())
}

#[test]
fn after_a_kill_no_ended_share_has_an_object_and_no_live_one_lost_one() -> Result<()> {
    // How many of the leaver's shares have ended by the time of the kill.
    for ended in [0, 1, 6] {
        let notebook = Notebook::start(PROMPT)?;
        let (ann, bob) = (notebook.sign_in("ann", "LeaverAnn")?, notebook.sign_in("bob", "Bob")?);
        let publish = |_| notebook.publish(&ann, "leaver-title", "leaver-body");
        let hers = (0..6).map(publish).collect::<Result<Vec<_>>>()?;
        let (url, promised) = (notebook.url.clone(), Mutex::new(Promised::default()));

        let (data, deletion) = std::thread::scope(|scope| {
            // It is dropped, and so killed, before the scope waits for the writer.
            let notebook = notebook;
            let writer = scope.spawn(|| keep_writing(&url, &bob, &promised));
            eventually("Bob is at work", || {
                Ok(promised.lock().expect("no panic").revoked.first().cloned())
            })?;
            let deletion = notebook.request_deletion(&ann)?;
            eventually("the erasure has come so far", || {
                let is_gone = |slug: &&String| {
                    objects_of(notebook.data.path(), slug).is_ok_and(|it| it.is_empty())
                };
                Ok((hers.iter().filter(is_gone).count() >= ended).then_some(()))
            })?;
            notebook.process.kill()?.ensure_code(128 + 9)?;
            writer.join().expect("no panic")?;
            anyhow::Ok((notebook.data, deletion))
        })?;

        // With no further tick: the start's own run of the worker and the sweep must do.
        let notebook = Notebook::start_in(data, PATIENT)?;
        notebook.wait_for_erasure(&deletion)?;

        let Promised { mut live, mut revoked, in_doubt } = promised.into_inner()?;
        for slug in in_doubt {
            if notebook.reads(&slug)?[0] == 200 { live.push(slug) } else { revoked.push(slug) }
        }
        for slug in live.iter().chain(&notebook.slugs_of(&bob)?) {
            notebook.wait_for_reads(slug, 200)?;
            notebook.call(&format!("GET /api/snapshots/{slug}")).expect(200)?.saying("intact")?;
        }
        for slug in revoked.iter().chain(&hers) {
            assert_eq!(notebook.reads(slug)?, [410; 3]);
            eventually("an ended share has no object", || {
                Ok(objects_of(notebook.data.path(), slug)?.is_empty().then_some(()))
            })?;
        }
        let traces = ["LeaverAnn", "leaver-title", "leaver-body"];
        assert_eq!(search(notebook.data.path(), &traces)?, [""; 0]);
    }
    Ok(())
}
