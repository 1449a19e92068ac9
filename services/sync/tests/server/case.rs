//! The library as a part of an application's policy.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::Result;
use oblivio::{CaseState, CheckOptions, EraseOptions, Oblivio, RequestOptions, Status, Timestamp};
use oblivio_sync::server::Deletion;

use crate::deletion::{SECRET, fill, records};
use crate::world::*;

#[derive(Default)]
struct Application {
    ahead: Mutex<Duration>,
    told: Mutex<Vec<Deletion>>,
    is_down: Mutex<bool>,
}

impl Application {
    fn start(world: &World) -> Result<(Arc<Self>, Oblivio)> {
        let application = Arc::new(Self::default());
        let (clock, listener) = (Arc::clone(&application), Arc::clone(&application));
        let oblivio =
            world.oblivio().with_clock(move || Timestamp::now() + *clock.ahead.lock().unwrap());
        let oblivio = world.server.attach(oblivio, move |event, deletion| {
            assert_eq!(event.subject, ADA);
            let is_down = *listener.is_down.lock().unwrap();
            listener.told.lock().unwrap().extend((!is_down).then_some(deletion));
            async move { if is_down { Err("the index is down".into()) } else { Ok(()) } }
        })?;
        Ok((application, oblivio))
    }

    /// Runs the worker after a time, and gives what the application was told.
    fn after(&self, minutes: u64, world: &World, oblivio: &Oblivio) -> Result<Vec<Deletion>> {
        *self.ahead.lock().unwrap() += Duration::from_mins(minutes);
        world.run(oblivio.work_once())?;
        Ok(std::mem::take(&mut self.told.lock().unwrap()))
    }
}

#[test]
fn one_case_erases_hands_over_erases_again_and_replays() -> Result<()> {
    everywhere(|world| {
        fill(world)?;
        world.push(BOB, [assign("t1", ADA)])?;
        let ((application, oblivio), mut bob) = (Application::start(world)?, world.device(BOB)?);
        let after = |minutes| application.after(minutes, world, &oblivio);
        let checked = world.run(oblivio.check(&CheckOptions::default()))?;
        assert_eq!(
            Vec::from_iter(checked.findings.iter().map(|finding| finding.code)),
            ["no-revoke"]
        );

        world.run(oblivio.request(ADA, &RequestOptions::default()))?;
        assert_eq!(after(60)?, []);
        assert_eq!(world.device(ADA)?.rows.len(), 4);
        let told = after(14 * 24 * 60)?.remove(0);
        assert_eq!(records(&told), ["notes/n1", "notes/n2"]);
        assert_eq!((told.spaces.len(), told.empty_spaces), (2, vec!["project:p2".to_owned()]));
        assert_eq!([world.tables_holding(ADA)?, world.tables_holding(SECRET)?], [NOTHING; 2]);
        assert_eq!(bob.catch_up()?, ["t1"]);

        // Her token is still good.
        world.push(ADA, [note("late", SECRET), project("p4")])?;
        let told = after(2)?.remove(0);
        assert_eq!(records(&told), ["notes/late", "notes/n1", "notes/n2"]);
        assert_eq!(told.empty_spaces, ["project:p2", "project:p4"]);
        assert_eq!(after(60)?, []);
        let summary = world.run(oblivio.status(ADA))?;
        assert_eq!(summary.state, Some(CaseState::Closed), "{summary:?}");

        // What a backup would bring back.
        world.db.execute(&format!("INSERT INTO users VALUES ('{ADA}', 'active', '2020-01-01')"))?;
        world.push(ADA, [note("restored", SECRET)])?;
        world.run(oblivio.replay(&EraseOptions::default()))?;
        assert_eq!(records(&after(0)?[0]), ["notes/restored"]);
        assert_eq!([world.tables_holding(ADA)?, world.tables_holding(SECRET)?], [NOTHING; 2]);
        assert_eq!(bob.catch_up()?, NOTHING);
        assert_eq!(world.device(BOB)?.rows, bob.rows);
        assert_eq!(bob.ids(), ["bobs", "p1", "p3", "t1"]);
        Ok(())
    })
}

#[test]
fn the_case_stays_open_until_the_application_has_its_records() -> Result<()> {
    everywhere(|world| {
        fill(world)?;
        let (application, oblivio) = Application::start(world)?;
        *application.is_down.lock().unwrap() = true;
        assert_eq!(
            world.run(oblivio.erase(&[ADA], &EraseOptions::default()))?[0].status(),
            Status::Done
        );
        assert_eq!(application.after(120, world, &oblivio)?, []);
        assert_eq!(world.run(oblivio.status(ADA))?.state, Some(CaseState::Settling));

        *application.is_down.lock().unwrap() = false;
        assert_eq!(records(&application.after(120, world, &oblivio)?[0]), ["notes/n1", "notes/n2"]);
        application.after(120, world, &oblivio)?;
        assert_eq!(world.run(oblivio.status(ADA))?.state, Some(CaseState::Closed));
        Ok(())
    })
}

#[test]
fn a_process_without_the_part_erases_nobody() -> Result<()> {
    everywhere(|world| {
        fill(world)?;
        let before = world.db.contents()?;
        let error = world.run(world.oblivio().erase(&[ADA], &EraseOptions::default())).unwrap_err();
        assert!(error.to_string().contains("the part `sync`"), "{error}");
        world.db.contents()?.ensure_same_as(&before)
    })
}

#[test]
fn an_accounts_key_may_be_a_number_or_a_uuid_and_a_batch_one_row() -> Result<()> {
    let uuids = ["0a000000-0000-4000-8000-000000000001", "0a000000-0000-4000-8000-000000000002"];
    for (kind, [gone, kept]) in [("BIGINT", ["0", "7"]), ("BIGINT", ["7", "07"]), ("UUID", uuids)] {
        everywhere(|world| {
            world.db.execute(&format!(
                "CREATE TABLE accounts (id {kind} PRIMARY KEY); INSERT INTO accounts VALUES ('{gone}')"
            ))?;
            let (policy, url) = (world.folder.path().join("keys.toml"), world.db.url());
            let text = "version = 1\ninclude = [\"sync\"]\nsubject.table = \"accounts\"";
            std::fs::write(
                &policy,
                format!("{text}\nthrottle.batch_rows = 1\ndatabase.url = {url:?}\n"),
            )?;
            let oblivio = world.server.attach(Oblivio::open(policy)?, async |_, _| Ok(()))?;
            world.push(
                kept,
                [project("p1"), task("t1", "p1"), assign("t1", gone), note("kept", "a")],
            )?;
            world.run(world.server.add_member(P1, gone))?;
            world.push(gone, [note("gone", "b"), task("t2", "p1"), assign("t2", kept)])?;
            let mut device = world.device(kept)?;
            let erased = world.run(oblivio.erase(&[gone], &EraseOptions::default()))?;
            assert_eq!(erased[0].status(), Status::Done, "{kind} {erased:?}");
            assert_eq!(device.catch_up()?, ["t1"], "{kind} {gone}");
            assert_eq!(world.device(kept)?.ids(), ["kept", "p1", "t1", "t2"]);
            assert!(!world.run(world.server.delete_user(gone))?.found);
            Ok(())
        })?;
    }
    Ok(())
}
