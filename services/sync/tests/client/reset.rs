//! 401, and wiping a device.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Result;
use oblivio_sync::client::{Changed, Client, Error, Options, State, TransportError};
use oblivio_sync::protocol::Change;

use crate::file::tamper;
use crate::world::*;

/// Options whose handler resets, and how often it has.
pub fn resetting() -> (Options, impl Fn() -> usize) {
    let calls = Arc::new(AtomicUsize::new(0));
    let counted = Arc::clone(&calls);
    let options = options().on_unauthorized(move |client| {
        let calls = Arc::clone(&counted);
        async move {
            client.reset().await.unwrap();
            calls.fetch_add(1, Ordering::SeqCst);
        }
    });
    (options, move || calls.load(Ordering::SeqCst))
}

#[tokio::test]
async fn after_401_and_reset_no_file_has_a_byte_of_the_users() -> Result<()> {
    for count in [3, 2_000] {
        let world = World::new().await?;
        let (mut options, calls) = resetting();
        options.user = Some(ADA.to_owned());
        let (client, wire) = world.device_with("a", ADA, options).await?;
        // Rows that grow and shrink, in no order, split pages and leave copies behind.
        let mut random = fastrand::Rng::with_seed(1);
        let mut edits = |table: &str, word: &str| {
            let edit = |_| {
                let (id, most) =
                    (random.usize(..count), if random.u8(..50) == 0 { 900 } else { 20 });
                let title = titled(&word.repeat(random.usize(1..most)));
                Change::set(table, format!("secret-id-{id}"), title)
            };
            Vec::from_iter((0..count).map(edit))
        };
        client.write(edits("notes", "secret-pulled ")).await?;
        client.set("notes", "secret-report", titled("bad")).await?;
        client.sync().await?;
        client.write(edits("drafts", "secret-local ")).await?;
        client.write(edits("notes", "secret-unsent ")).await?;
        client.sync().await?;
        client.write(edits("notes", "secret-unsent ")).await?;
        let last = wire.line().pulls.last().cloned().unwrap();
        let traces =
            ["secret-id", "secret-pulled", "secret-local", "secret-unsent", "secret-report"];
        for trace in traces.into_iter().chain([ADA, &last.device]) {
            assert!(!world.files_with(trace)?.is_empty(), "{trace} was never there");
        }

        wire.line().user = None;
        let mut changes = client.changes();
        assert!(matches!(client.sync().await, Err(Error::Transport(TransportError::Unauthorized))));
        assert_eq!((calls(), changes.next().await), (1, Some(Changed::Everything)));
        let now = status(&client);
        assert_eq!((now.state, now.unsent, now.rejected), (State::Unauthenticated, 0, 0));
        for trace in ["secret", ADA, &last.device] {
            assert!(world.files_with(trace)?.is_empty(), "{trace} is left");
        }

        wire.line().user = Some(BOB.to_owned());
        client.set("notes", "n1", titled("Bob's")).await?;
        client.sync().await?;
        assert_eq!(ids(&client, "notes").await?, ["n1"]);
        assert_eq!(wire.line().pulls.last().unwrap().cursor, None);
    }
    Ok(())
}

#[tokio::test]
async fn a_reset_that_a_crash_cut_short_is_finished_at_the_next_open() -> Result<()> {
    let before_deleting = "UPDATE meta SET wiping = 1";
    let before_vacuuming = "PRAGMA secure_delete = OFF; UPDATE meta SET wiping = 1;
                            DELETE FROM synced; DELETE FROM outbox";
    for crash in [before_deleting, before_vacuuming] {
        let world = World::new().await?;
        let (client, _) = world.device("a", ADA).await?;
        client.write(notes(300, "secret")).await?;
        client.close().await?;
        tamper(&world, "a", crash).await?;
        assert!(!world.files_with("secret")?.is_empty());

        let (client, _) = world.device("a", ADA).await?;
        assert!(world.files_with("secret")?.is_empty());
        assert_eq!(status(&client).unsent, 0);
    }
    Ok(())
}

#[tokio::test]
async fn an_answer_in_flight_during_a_reset_is_dropped() -> Result<()> {
    for hold in [Wire::hold_pull, Wire::hold_push] {
        let world = World::new().await?;
        let (client, wire) = world.device("a", ADA).await?;
        world.server.write(Some(ADA), &notes(1, "secret")).await?;
        client.set("notes", "secret", titled("bad")).await?;
        let (answer, syncing) = (hold(&wire), spawn_sync(&client));
        answer.reached().await?;
        soon(client.reset()).await??;
        answer.open();

        assert!(matches!(syncing.await?, Err(Error::Interrupted)));
        assert!(world.files_with("secret")?.is_empty());
        assert_eq!(status(&client).state, State::Unsynced);
    }
    Ok(())
}

#[tokio::test]
async fn a_401_from_before_a_reset_does_not_wipe_the_next_user() -> Result<()> {
    let world = World::new().await?;
    let (options, calls) = resetting();
    let (client, wire) = world.device_with("a", ADA, options).await?;
    wire.line().user = None;
    let (answer, _running) = (wire.hold_pull(), spawn_run(&client));
    answer.reached().await?;
    wire.line().user = Some(BOB.to_owned());
    client.reset().await?;
    client.set("notes", "n1", titled("Bob's")).await?;
    answer.open();

    until(|| (status(&client).state, status(&client).unsent) == (State::Idle, 0)).await?;
    assert_eq!((calls(), world.row("notes", "n1").await?), (0, titled("Bob's")));
    Ok(())
}

#[tokio::test]
async fn a_handler_can_renew_the_token_and_can_sync() -> Result<()> {
    let world = World::new().await?;
    let wire = world.wire(ADA);
    let renewed = wire.clone();
    let options = options().on_unauthorized(move |client| {
        let wire = renewed.clone();
        async move {
            assert!(client.sync().await.is_err());
            wire.line().user = Some(ADA.to_owned());
        }
    });
    let client = Client::open(world.path("a"), schema(), wire.clone(), options).await?;
    client.set("notes", "n1", titled("One")).await?;
    wire.line().user = None;
    soon(client.sync()).await??;
    assert_eq!(world.row("notes", "n1").await?, titled("One"));
    Ok(())
}
