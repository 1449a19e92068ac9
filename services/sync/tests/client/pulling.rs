//! What the application sees while answers come in.

use anyhow::Result;
use oblivio_sync::client::{Client, Options, State, TransportError};
use oblivio_sync::protocol::{Change, Code};
use oblivio_sync::server::Timestamp;
use oblivio_sync::{Kind, Schema, Table};
use serde_json::json;

use crate::world::*;

#[tokio::test]
async fn edits_merge_field_by_field_and_the_last_to_arrive_wins() -> Result<()> {
    let world = World::new().await?;
    let ((a, _), (b, _)) = (world.device("a", ADA).await?, world.device("b", ADA).await?);
    b.set("notes", "n1", titled("From b")).await?;
    a.set("notes", "n1", json!({"title": "From a", "body": "Text"})).await?;
    for client in [&a, &b, &a] {
        client.sync().await?;
    }
    for client in [&a, &b] {
        assert_eq!(row(client, "notes", "n1").await?, json!({"title": "From b", "body": "Text"}));
    }
    Ok(())
}

#[tokio::test]
async fn an_acknowledged_change_shows_until_a_pull_has_caught_up() -> Result<()> {
    let world = World::with_pages_of(2).await?;
    let (client, wire) = world.device("a", ADA).await?;
    client.set("notes", "mine", titled("Old")).await?;
    client.sync().await?;
    world.server.write(Some(ADA), &notes(5, "Given")).await?;
    client.set("notes", "mine", titled("New")).await?;
    wire.line().pull_fates.extend([Fate::Pass, offline()]);
    assert!(client.sync().await.is_err());
    client.close().await?;

    let (client, _) = world.device("a", ADA).await?;
    assert_eq!((status(&client).unsent, client.list("notes").await?.len()), (0, 3));
    assert_eq!(row(&client, "notes", "mine").await?, titled("New"));
    Ok(())
}

#[tokio::test]
async fn a_pull_from_before_an_acknowledgement_does_not_take_the_change_back() -> Result<()> {
    let world = World::new().await?;
    let (client, wire) = world.device("a", ADA).await?;
    wire.line().pull_fates.push_back(Fate::Pass);
    let (poll, _running) = (wire.hold_pull(), spawn_run(&client));
    wire.polling().await?;
    world.server.write(Some(ADA), &notes(1, "Given")).await?;
    poll.reached().await?;

    let pull = wire.hold_pull();
    client.set("notes", "n0000", titled("Mine")).await?;
    poll.open();
    pull.reached().await?;
    assert_eq!(status(&client).unsent, 0);
    assert_eq!(row(&client, "notes", "n0000").await?, titled("Mine"));
    Ok(())
}

#[tokio::test]
async fn a_late_answer_to_a_poll_does_not_overwrite_a_newer_pull() -> Result<()> {
    let world = World::new().await?;
    let (client, wire) = world.device("a", ADA).await?;
    wire.line().pull_fates.push_back(Fate::Pass);
    let (poll, _running) = (wire.hold_pull(), spawn_run(&client));
    wire.polling().await?;
    world.server.write(Some(ADA), &notes(1, "Older")).await?;
    poll.reached().await?;
    world.server.write(Some(ADA), &notes(1, "Newer")).await?;
    client.sync().await?;

    wire.hold_pull();
    poll.open();
    until(|| wire.line().pull_fates.is_empty()).await?;
    assert_eq!(row(&client, "notes", "n0000").await?, titled("Newer"));
    Ok(())
}

#[tokio::test]
async fn an_edit_of_a_row_that_went_is_not_half_a_row() -> Result<()> {
    let world = World::new().await?;
    let (client, wire) = world.device("a", ADA).await?;
    client.set("projects", "p1", titled("Engine")).await?;
    client.set("tasks", "t1", json!({"project": "p1", "title": "Cogs"})).await?;
    client.set("notes", "n1", titled("Note")).await?;
    client.sync().await?;
    world.server.remove_member("project:p1", ADA).await?;
    world.server.write(None, &[Change::delete("notes", "n1")]).await?;

    let (pull, syncing) = (wire.hold_pull(), spawn_sync(&client));
    pull.reached().await?;
    client.set("tasks", "t1", titled("Wheels")).await?;
    client.set("notes", "n1", json!({"body": "More"})).await?;
    pull.open();
    syncing.await??;
    client.set("tasks", "t1", titled("Too late")).await?;
    assert_eq!(status(&client).unsent, 3);
    for table in ["projects", "tasks", "notes"] {
        assert_eq!(client.list(table).await?, []);
    }
    client.sync().await?;
    let codes = Vec::from_iter(client.rejected().await?.iter().map(|report| report.code));
    assert_eq!(codes, [Code::Forbidden, Code::Deleted, Code::Forbidden]);
    Ok(())
}

#[tokio::test]
async fn starting_over_keeps_the_view_until_the_last_page_even_across_a_restart() -> Result<()> {
    let world = World::with_pages_of(2).await?;
    let (client, _) = world.device("a", ADA).await?;
    client.write(notes(6, "Old")).await?;
    client.set("drafts", "d1", titled("Draft")).await?;
    client.sync().await?;
    client.close().await?;
    world.server.write(None, &[Change::delete("notes", "n0005")]).await?;
    world.server.write(None, &notes(5, "New")).await?;
    assert!(world.server.trim_history(Timestamp::MAX).await? > 0);

    let (client, wire) = world.device("a", ADA).await?;
    wire.line().pull_fates.extend([Fate::Pass, offline()]);
    assert!(client.sync().await.is_err());
    let rows = client.list("notes").await?;
    let titles = Vec::from_iter(rows.iter().map(|(_, row)| &row["title"]));
    assert_eq!(titles, ["New", "New", "Old", "Old", "Old", "Old"]);
    client.close().await?;

    let (client, wire) = world.device("a", ADA).await?;
    wire.line().pull_fates.push_back(Fate::Pass);
    let (last_page, syncing) = (wire.hold_pull(), spawn_sync(&client));
    last_page.reached().await?;
    client.set("notes", "unsent", titled("Unsent")).await?;
    last_page.open();
    syncing.await??;
    assert_eq!(wire.line().pulls.len(), 2);
    let kept = ["n0000", "n0001", "n0002", "n0003", "n0004", "unsent"];
    assert_eq!(ids(&client, "notes").await?, kept);
    assert_eq!((status(&client).unsent, ids(&client, "drafts").await?.len()), (1, 1));
    Ok(())
}

#[tokio::test]
async fn a_refused_cursor_starts_over_but_not_for_ever() -> Result<()> {
    let world = World::with_pages_of(2).await?;
    let (client, wire) = world.device("a", ADA).await?;
    client.write(notes(5, "Old")).await?;
    client.sync().await?;
    world.server.write(None, &[Change::delete("notes", "n0004")]).await?;
    let bad = || Fate::Fail(TransportError::BadCursor);

    wire.line().pulls.clear();
    wire.line().pull_fates.extend([bad(), Fate::Pass, bad()]);
    assert!(client.sync().await.is_err());
    assert_eq!(status(&client).state, State::Failed);
    assert_eq!(wire.line().pulls[1].cursor, None);

    wire.line().pull_fates.push_back(bad());
    client.sync().await?;
    assert_eq!(ids(&client, "notes").await?, ["n0000", "n0001", "n0002", "n0003"]);
    Ok(())
}

#[tokio::test]
async fn an_older_schema_keeps_what_it_does_not_know() -> Result<()> {
    let world = World::new().await?;
    let (newer, _) = world.device("new", ADA).await?;
    newer.set("notes", "n1", json!({"title": "One", "body": "Text"})).await?;
    newer.set("projects", "p1", titled("Engine")).await?;
    newer.sync().await?;

    let old = Schema::new([Table::private("notes").field("title", Kind::Text)])?;
    let older = Client::open(world.path("a"), old, world.wire(ADA), Options::default()).await?;
    older.sync().await?;
    older.set("notes", "n1", titled("Uno")).await?;
    older.close().await?;

    let (upgraded, _) = world.device("a", ADA).await?;
    assert_eq!(row(&upgraded, "notes", "n1").await?, json!({"title": "Uno", "body": "Text"}));
    assert_eq!(row(&upgraded, "projects", "p1").await?, titled("Engine"));
    Ok(())
}

#[tokio::test]
async fn a_sync_that_is_dropped_leaves_the_client_usable() -> Result<()> {
    let world = World::new().await?;
    let (client, wire) = world.device("a", ADA).await?;
    client.set("notes", "n1", titled("One")).await?;
    let (push, syncing) = (wire.hold_push(), spawn_sync(&client));
    push.reached().await?;
    assert_eq!(status(&client).state, State::Syncing);
    syncing.abort();
    assert!(syncing.await.is_err());
    assert_eq!(status(&client).state, State::Unsynced);

    soon(client.sync()).await??;
    assert_eq!(world.server.history("notes", "n1", None).await?.len(), 1);
    Ok(())
}
