//! Pages, cursors and waiting.

use std::time::Duration;

use anyhow::Result;
use oblivio_sync::protocol::{Change, Pull, Pulled};
use oblivio_sync::server::{Error, Options, Server, Timestamp};
use tokio::task::JoinHandle;

use crate::world::*;

/// A pull that has been given time to begin waiting. If it has not, the test is only easier.
fn waiting(world: &World, server: &Server, device: &Device) -> JoinHandle<Pulled> {
    let (server, user, pull) =
        (server.clone(), device.user.clone(), device.next_pull().waiting(60));
    let handle = world.runtime.spawn(async move { server.pull(&user, pull).await.unwrap() });
    std::thread::sleep(Duration::from_millis(150));
    assert!(!handle.is_finished());
    handle
}

/// Well before the pull would end by itself.
fn answer(world: &World, pull: JoinHandle<Pulled>) -> Result<Vec<String>> {
    let pulled =
        world.run(async { tokio::time::timeout(Duration::from_secs(30), pull).await })??;
    Ok(pulled.changes.into_iter().map(|update| update.id).collect())
}

#[test]
fn small_pages_miss_nothing_while_rows_change_between_them() -> Result<()> {
    everywhere(|world| {
        world.share_a_project()?;
        world.push(BOB, [project("a"), project("z"), task("moved", "z"), task("t2", "z")])?;
        world.push(BOB, (1..=5).map(|at| note(&format!("n{at}"), "old")))?;
        let mut bob = world.device(BOB)?;
        (bob.server, bob.cursor) = (world.open(Options::default().page_size(3))?, None);
        bob.rows.clear();
        for _ in 0..2 {
            let page = bob.pull()?;
            assert_eq!((page.changes.len(), page.more, page.reset), (3, true, false));
        }
        // Into a space that has been read, from one that has not.
        world.push(
            BOB,
            [task("moved", "a"), note("n1", "new"), Change::delete("notes", "n2"), note("n0", "x")],
        )?;
        world.run(world.server.remove_member(P1, BOB))?;
        bob.catch_up()?;
        assert_eq!(bob.ids(), ["a", "moved", "n0", "n1", "n3", "n4", "n5", "t2", "z"]);
        assert_eq!(bob.rows, world.device(BOB)?.rows);
        assert_eq!(bob.catch_up()?, NOTHING);
        Ok(())
    })
}

#[test]
fn a_page_of_large_rows_ends_early() -> Result<()> {
    everywhere(|world| {
        let (mut ada, text) = (world.device(ADA)?, "x".repeat(500_000));
        world.push(ADA, (0..12).map(|at| note(&format!("n{at}"), &text)))?;
        for _ in ["the log", "the current rows"] {
            assert_eq!(ada.pull()?.changes.len(), 9);
            assert_eq!(ada.catch_up()?.len(), 3);
            ada.cursor = None;
        }
        Ok(())
    })
}

#[test]
fn a_cursor_that_is_altered_or_anothers_gives_a_reset_or_an_error() -> Result<()> {
    everywhere(|world| {
        world.push(ADA, [note("adas", "x")])?;
        world.push(BOB, [note("bobs", "x")])?;
        let own = world.device(BOB)?.cursor.unwrap();
        let altered = (0..own.len()).map(|at| {
            let other = if &own[at..=at] == "Q" { "g" } else { "Q" };
            format!("{}{other}{}", &own[..at], &own[at + 1..])
        });
        let others = [world.device(ADA)?.cursor.unwrap(), world.device(CYD)?.cursor.unwrap()];
        let made_up =
            ["0", "-1", "' OR 1=1 --", "\0", &"A".repeat(5000), &own[..20]].map(str::to_owned);
        let mut resets = 0;
        for cursor in altered.chain(others).chain(made_up) {
            match world.run(world.server.pull(BOB, Pull::new("phone", Some(cursor)))) {
                Ok(Pulled { reset: true, changes, .. })
                    if changes.len() == 1 && changes[0].id == "bobs" =>
                {
                    resets += 1
                }
                Err(Error::Invalid(words)) => assert!(words.contains("start over")),
                other => panic!("{other:?}"),
            }
        }
        assert!(resets > own.len() / 2);
        Ok(())
    })
}

#[test]
fn retention_resets_only_the_devices_that_missed_what_went() -> Result<()> {
    everywhere(|world| {
        world.push(ADA, [note("n1", "x"), note("n2", "x")])?;
        let mut behind = world.device(ADA)?;
        world.push(ADA, [Change::delete("notes", "n1")])?;
        let (mut current, cut) = (world.device(ADA)?, Timestamp::now() + Duration::from_micros(1));
        world.push(ADA, [note("n2", "later")])?;

        assert_eq!(world.run(world.server.trim_history(cut))?, 3);
        assert_eq!(current.catch_up()?, ["n2"]);
        assert_eq!(behind.catch_up()?, ["n2", "reset"]);
        assert_eq!(behind.rows, current.rows);
        assert_eq!(world.run(world.server.history("notes", "n2", None))?.len(), 1);

        assert_eq!(world.run(world.server.trim_history(Timestamp::MAX))?, 1);
        world.push(ADA, [note("n3", "x")])?;
        assert_eq!(current.catch_up()?, ["n3"]);
        Ok(())
    })
}

#[test]
fn after_a_restore_every_device_starts_over_once() -> Result<()> {
    everywhere(|world| {
        world.push(ADA, [note("n1", "x")])?;
        let mut ada = world.device(ADA)?;
        world.run(world.open(Options::default())?.after_restore())?;
        assert_eq!(ada.catch_up()?, ["n1", "reset"]);
        assert_eq!(ada.catch_up()?, NOTHING);
        Ok(())
    })
}

#[test]
fn a_waiting_pull_hears_of_its_own_rows_from_any_process() -> Result<()> {
    everywhere(|world| {
        world.share_a_project()?;
        let never_polls = world.open(Options::default().poll_every(Duration::from_hours(1)))?;
        let mut bob = world.device(BOB)?;

        let pull = waiting(world, &never_polls, &bob);
        world.push_to(&never_polls, CYD, [note("cyds", "x")])?;
        world.push_to(&never_polls, ADA, [task("t2", "p1")])?;
        assert_eq!(answer(world, pull)?, ["t2"]);

        bob.catch_up()?;
        let (pull, mut own) = (waiting(world, &world.server, &bob), world.begin()?);
        world.run(never_polls.write_within(own.connection(), None, &[task("t3", "p1")]))?;
        own.end(true)?;
        assert_eq!(answer(world, pull)?, ["t3"]);

        // A space with no rows is joined during the wait.
        bob.catch_up()?;
        let pull = waiting(world, &world.server, &bob);
        world.run(world.server.add_member("project:bare", BOB))?;
        std::thread::sleep(Duration::from_millis(150));
        world.run(world.server.write(None, &[task("t4", "bare")]))?;
        assert_eq!(answer(world, pull)?, ["t4"]);
        Ok(())
    })
}

#[test]
fn a_wait_ends_with_its_time_or_with_the_server() -> Result<()> {
    everywhere(|world| {
        let bob = world.device(BOB)?;
        let pulled = world.run(world.server.pull(BOB, bob.next_pull().waiting(1)))?;
        assert_eq!((pulled.changes.len(), pulled.more, pulled.reset), (0, false, false));
        let pull = waiting(world, &world.server, &bob);
        world.server.stop_waiting();
        assert_eq!(answer(world, pull)?, NOTHING);
        Ok(())
    })
}
