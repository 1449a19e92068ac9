//! The loop.

use std::time::{Duration, Instant};

use anyhow::Result;
use oblivio_sync::client::{State, TransportError};

use crate::world::*;

#[tokio::test]
async fn a_write_passes_a_waiting_poll_and_wakes_another_devices() -> Result<()> {
    let world = World::new().await?;
    let ((a, a_wire), (b, b_wire)) = (world.device("a", ADA).await?, world.device("b", ADA).await?);
    let ((stop, a_loop), (_stop, b_loop)) = (spawn_run(&a), spawn_run(&b));
    for title in ["One", "Two"] {
        a_wire.polling().await?;
        b_wire.polling().await?;
        a.set("notes", "n1", titled(title)).await?;
        until_row(&b, "notes", "n1", titled(title)).await?;
    }
    drop(stop);
    soon(a_loop).await??;
    b.close().await?;
    soon(b_loop).await??;
    assert_eq!(status(&b).state, State::Closed);
    Ok(())
}

#[tokio::test]
async fn it_comes_back_from_an_outage_by_itself() -> Result<()> {
    let world = World::new().await?;
    let (client, wire) = world.device("a", ADA).await?;
    wire.line().push_fates.extend([offline(), Fate::LoseAnswer, offline()]);
    let (last, _running) = (wire.hold_push(), spawn_run(&client));
    client.set("notes", "n1", titled("One")).await?;
    last.reached().await?;
    assert_eq!((status(&client).state, status(&client).unsent), (State::Offline, 1));

    last.open();
    until(|| status(&client).state == State::Idle).await?;
    assert_eq!((status(&client).unsent, status(&client).last_error), (0, None));
    Ok(())
}

#[tokio::test]
async fn with_no_handler_it_reads_unauthenticated_and_keeps_trying() -> Result<()> {
    let world = World::new().await?;
    let (client, wire) = world.device("a", ADA).await?;
    client.set("notes", "n1", titled("One")).await?;
    wire.line().user = None;
    let _running = spawn_run(&client);
    until(|| wire.line().pushes.len() > 4).await?;
    assert_eq!((status(&client).state, status(&client).unsent), (State::Unauthenticated, 1));

    wire.line().user = Some(ADA.to_owned());
    until(|| status(&client).state == State::Idle).await?;
    assert_eq!(world.row("notes", "n1").await?, titled("One"));
    Ok(())
}

#[tokio::test]
async fn it_keeps_to_retry_after_until_a_sync_works() -> Result<()> {
    let world = World::new().await?;
    let (client, wire) = world.device("a", ADA).await?;
    let retry_after = Some(Duration::from_hours(1));
    let busy = TransportError::Unavailable { cause: "429".into(), retry_after };
    wire.line().pull_fates.push_back(Fate::Fail(busy));
    let _running = spawn_run(&client);
    until(|| status(&client).state == State::Offline).await?;
    client.set("notes", "n1", titled("One")).await?;
    tokio::time::sleep(options().longest_retry * 5).await;
    assert_eq!((wire.line().pulls.len(), status(&client).unsent), (1, 1));

    client.sync().await?;
    wire.polling().await
}

#[tokio::test]
async fn a_server_that_does_not_wait_is_asked_once_a_second() -> Result<()> {
    let world = World::new().await?;
    let (client, wire) = world.device("a", ADA).await?;
    world.server.stop_waiting();
    let (start, _running) = (Instant::now(), spawn_run(&client));
    until(|| wire.line().pulls.len() >= 4).await?;
    // A slow machine only makes fewer.
    let pulls = wire.line().pulls.len() as u64;
    assert!(pulls <= 2 + start.elapsed().as_secs(), "{pulls} pulls");
    Ok(())
}
