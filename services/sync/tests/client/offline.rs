//! Reading and writing with no server.

use anyhow::Result;
use oblivio_sync::client::{Changed, Error, State};
use oblivio_sync::protocol::{Change, LARGEST_ROW};
use serde_json::json;

use crate::world::*;

#[tokio::test]
async fn writes_show_at_once_and_outlast_a_restart() -> Result<()> {
    let world = World::new().await?;
    let (client, wire) = world.device("a", ADA).await?;
    client.set("notes", "n1", json!({"title": "One", "body": "Text"})).await?;
    client.set("notes", "n1", titled("Uno")).await?;
    client.set("notes", "n2", titled("Two")).await?;
    client.delete("notes", "n2").await?;
    client.close().await?;
    assert!(wire.line().pushes.is_empty() && wire.line().pulls.is_empty());

    let (client, _) = world.device("a", ADA).await?;
    let merged = json!({"title": "Uno", "body": "Text"});
    assert_eq!(json!(client.list("notes").await?), json!([["n1", merged]]));
    assert_eq!((status(&client).state, status(&client).unsent), (State::Unsynced, 4));
    client.sync().await?;
    assert_eq!(world.row("notes", "n1").await?, merged);
    assert_eq!(json!(client.list("notes").await?), json!([["n1", merged]]));
    assert_eq!((status(&client).state, status(&client).unsent), (State::Idle, 0));
    Ok(())
}

#[tokio::test]
async fn one_bad_change_stops_the_whole_write() -> Result<()> {
    let world = World::new().await?;
    let (client, _) = world.device("a", ADA).await?;
    let half = "x".repeat(LARGEST_ROW / 2);
    let good = Change::set("notes", "n1", titled(&half));
    for (bad, words) in [
        (Change::set("nots", "n", json!({})), "no table `nots`"),
        (Change::set("notes", "n", json!({"titel": ""})), "no field `titel`"),
        (Change::set("drafts", "d", json!({"title": 1})), "must be text"),
        (Change::set("notes", "n", json!("title")), "an object"),
        (Change::delete("notes", ""), "is empty"),
        (Change::set("notes", "n1", json!({"body": half})), "larger than 512 KiB"),
    ] {
        let error = client.write([good.clone(), bad]).await.unwrap_err();
        assert!(matches!(&error, Error::Invalid(text) if text.contains(words)), "{error}");
    }
    assert!(client.list("notes").await?.is_empty());
    assert_eq!(status(&client).unsent, 0);
    assert!(matches!(client.get("nots", "n").await, Err(Error::Invalid(_))));
    Ok(())
}

#[tokio::test]
async fn pages_hold_pulled_and_pending_rows_and_no_deleted_ones() -> Result<()> {
    let world = World::new().await?;
    let (client, _) = world.device("a", ADA).await?;
    client.write(notes(4, "Old")).await?;
    client.sync().await?;
    client.delete("notes", "n0001").await?;
    client.set("notes", "n0002a", titled("New")).await?;

    let page = async |after| -> Result<Vec<String>> {
        Ok(client.list_after("notes", after, 2).await?.into_iter().map(|(id, _)| id).collect())
    };
    assert_eq!(page("").await?, ["n0000", "n0002"]);
    assert_eq!(page("n0002").await?, ["n0002a", "n0003"]);
    assert!(page("n0003").await?.is_empty());
    Ok(())
}

#[tokio::test]
async fn local_tables_stay_on_the_device() -> Result<()> {
    let world = World::new().await?;
    let (client, wire) = world.device("a", ADA).await?;
    client.set("drafts", "d1", titled("Mine")).await?;
    client.set("drafts", "d2", titled("Gone")).await?;
    client
        .write([Change::delete("drafts", "d2"), Change::set("notes", "n1", titled("Out"))])
        .await?;
    client.sync().await?;
    client.close().await?;

    let sent: Vec<_> = wire.line().pushes.iter().flat_map(|push| push.changes.clone()).collect();
    assert_eq!(sent, [Change::set("notes", "n1", titled("Out")).numbered(1)]);
    let (client, _) = world.device("a", ADA).await?;
    assert_eq!(json!(client.list("drafts").await?), json!([["d1", titled("Mine")]]));
    Ok(())
}

#[tokio::test]
async fn a_listener_hears_of_writes_pulls_and_undoing() -> Result<()> {
    let world = World::new().await?;
    let (client, _) = world.device("a", ADA).await?;
    let mut changes = client.changes();
    let note = |id: &str| Some(Changed::Rows([("notes".to_owned(), id.to_owned())].into()));
    world.server.write(Some(ADA), &[Change::set("notes", "n2", titled("Given"))]).await?;
    client.set("notes", "n1", titled("bad")).await?;
    client.sync().await?;
    for expected in [note("n1"), note("n1"), note("n2")] {
        assert_eq!(changes.next().await, expected);
    }

    for _ in 0..100 {
        client.set("drafts", "d", titled("Again")).await?;
    }
    assert_eq!(changes.next().await, Some(Changed::Everything));
    Ok(())
}
