//! The outbox on its way to the server.

use anyhow::Result;
use oblivio_sync::client::{Error, State, TransportError};
use oblivio_sync::protocol::{Change, Code, LARGEST_PUSH, MOST_CHANGES};
use serde_json::json;

use crate::world::*;

#[tokio::test]
async fn a_push_whose_answer_was_lost_is_applied_once() -> Result<()> {
    let world = World::new().await?;
    let (client, wire) = world.device("a", ADA).await?;
    client.set("notes", "n1", titled("First")).await?;
    wire.line().push_fates.push_back(Fate::LoseAnswer);
    assert!(client.sync().await.is_err());
    assert_eq!((status(&client).state, status(&client).unsent), (State::Offline, 1));
    assert!(status(&client).last_error.unwrap().contains("the answer was lost"));

    world.server.write(None, &[Change::set("notes", "n1", titled("Later"))]).await?;
    client.sync().await?;
    assert_eq!(row(&client, "notes", "n1").await?, titled("Later"));
    assert_eq!((status(&client).state, status(&client).last_error), (State::Idle, None));
    Ok(())
}

#[tokio::test]
async fn a_rejected_change_is_undone_and_reported_through_losses_and_restarts() -> Result<()> {
    let world = World::new().await?;
    let (client, wire) = world.device("a", ADA).await?;
    client.set("notes", "n1", titled("Good")).await?;
    client.sync().await?;
    client.set("notes", "n1", titled("bad")).await?;
    client.set("notes", "n1", json!({"body": "Kept"})).await?;
    wire.line().push_fates.push_back(Fate::LoseAnswer);
    assert!(client.sync().await.is_err());
    assert_eq!(row(&client, "notes", "n1").await?["title"], "bad");
    client.close().await?;

    let (client, wire) = world.device("a", ADA).await?;
    wire.line().pull_fates.push_back(offline());
    assert!(client.sync().await.is_err());
    assert_eq!(row(&client, "notes", "n1").await?, json!({"title": "Good", "body": "Kept"}));
    client.close().await?;

    let (client, _) = world.device("a", ADA).await?;
    assert_eq!(status(&client).rejected, 1);
    let [report] = &client.rejected().await?[..] else { panic!("one report is due") };
    assert_eq!(report.change, Change::set("notes", "n1", titled("bad")).numbered(2));
    assert_eq!((report.code, &*report.reason), (Code::Refused, "no bad titles"));
    client.dismiss(report).await?;
    assert_eq!((client.rejected().await?, status(&client).rejected), (vec![], 0));
    Ok(())
}

#[tokio::test]
async fn pushes_keep_to_the_limits() -> Result<()> {
    let world = World::new().await?;
    let (client, wire) = world.device("a", ADA).await?;
    client.write(notes(MOST_CHANGES + 1, "Small")).await?;
    client.write(notes(5, &"\"é".repeat(100_000))).await?;
    client.sync().await?;

    let pushes = wire.line().pushes.clone();
    assert_eq!(Vec::from_iter(pushes.iter().map(|push| push.changes.len())), [0, 1_000, 3, 2, 1]);
    assert!(pushes.iter().all(|push| json!(push).to_string().len() <= LARGEST_PUSH));
    assert_eq!((status(&client).unsent, status(&client).rejected), (0, 0));
    Ok(())
}

#[tokio::test]
async fn after_413_it_sends_less_and_gives_up_only_a_change_that_cannot_pass() -> Result<()> {
    let world = World::new().await?;
    let (client, wire) = world.device("a", ADA).await?;
    wire.line().largest = Some(1_000);
    client.set("notes", "huge", titled(&"x".repeat(2_000))).await?;
    client.write(notes(50, "Small")).await?;
    client.sync().await?;

    assert_eq!(client.list("notes").await?.len(), 50);
    assert_eq!(world.row("notes", "n0049").await?, titled("Small"));
    let [report] = &client.rejected().await?[..] else { panic!("one report is due") };
    assert_eq!((&*report.change.id, report.code), ("huge", Code::Invalid));
    Ok(())
}

#[tokio::test]
async fn a_push_that_is_repeated_in_parts_loses_no_report() -> Result<()> {
    let world = World::new().await?;
    let (client, wire) = world.device("a", ADA).await?;
    client.write(notes(30, "bad")).await?;
    wire.line().push_fates.push_back(Fate::LoseAnswer);
    assert!(client.sync().await.is_err());
    wire.line().largest = Some(600);
    client.sync().await?;
    assert_eq!(client.rejected().await?.len(), 30);
    Ok(())
}

#[tokio::test]
async fn a_device_whose_pushes_are_refused_keeps_them_and_still_pulls() -> Result<()> {
    let world = World::new().await?;
    let (client, wire) = world.device("a", ADA).await?;
    world.server.write(Some(ADA), &notes(1, "Given")).await?;
    client.set("notes", "n1", titled("Mine")).await?;
    wire.line().push_fates.push_back(Fate::Fail(TransportError::Refused("403".into())));

    assert!(matches!(client.sync().await, Err(Error::Transport(TransportError::Refused(_)))));
    assert_eq!(ids(&client, "notes").await?, ["n0000", "n1"]);
    assert_eq!((status(&client).state, status(&client).unsent), (State::Failed, 1));
    Ok(())
}

#[tokio::test]
async fn a_file_from_a_backup_becomes_a_new_device_and_loses_nothing() -> Result<()> {
    // Fewer, as many and more changes than the original made after the backup.
    for count in [1, 3, 6] {
        let world = World::new().await?;
        let (client, _) = world.device("a", ADA).await?;
        client.set("notes", "before", titled("Before")).await?;
        client.sync().await?;
        client.close().await?;
        std::fs::copy(world.path("a"), world.path("backup"))?;
        let (original, old_wire) = world.device("a", ADA).await?;
        original.write(notes(3, "Original")).await?;
        original.sync().await?;

        let (restored, wire) = world.device("backup", ADA).await?;
        restored.write(notes(count, "Restored")).await?;
        restored.sync().await?;
        for change in notes(count, "") {
            assert_eq!(world.row("notes", &change.id).await?, titled("Restored"));
        }
        assert_ne!(wire.line().pulls[0].device, old_wire.line().pulls[0].device);
    }
    Ok(())
}
