//! Which files open, and for whom.

use std::time::Duration;

use anyhow::Result;
use oblivio_sync::Table;
use oblivio_sync::client::{Error, Options, State};
use serde_json::json;
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions, Connection, Executor};

use crate::world::*;

/// Changes a file behind the client's back.
pub async fn tamper(world: &World, name: &str, script: &'static str) -> Result<()> {
    let options = SqliteConnectOptions::new().filename(world.path(name)).create_if_missing(true);
    let mut connection = options.connect().await?;
    connection.execute(script).await?;
    Ok(connection.close().await?)
}

async fn refusal(world: &World, name: &str, options: Options) -> Error {
    let opened = world.device_with(name, ADA, options).await;
    opened.map(drop).unwrap_err().downcast().unwrap()
}

fn of(user: &str) -> Options {
    let mut options = options();
    options.user = Some(user.to_owned());
    options
}

#[tokio::test]
async fn other_files_are_refused_and_left_as_they_are() -> Result<()> {
    let world = World::new().await?;
    std::fs::write(world.path("text"), "A letter, and no database. ".repeat(100))?;
    tamper(&world, "foreign", "CREATE TABLE meta (device TEXT)").await?;
    world.device("later", ADA).await?.0.close().await?;
    tamper(&world, "later", "PRAGMA user_version = 2").await?;

    for (name, words) in [
        ("text", "not a sync client's file"),
        ("foreign", "not a sync client's file"),
        ("later", "has format 2, and this release reads 1"),
    ] {
        let before = std::fs::read(world.path(name))?;
        let error = refusal(&world, name, options()).await;
        assert!(matches!(&error, Error::Setup(text) if text.contains(words)), "{name}: {error}");
        assert!(std::fs::read(world.path(name))? == before, "{name} has changed");
    }
    assert!(refusal(&world, "nowhere/a", options()).await.to_string().contains("cannot be made"));
    Ok(())
}

#[tokio::test]
async fn a_file_is_open_once_at_a_time() -> Result<()> {
    let world = World::new().await?;
    let (first, _) = world.device("a", ADA).await?;
    assert!(matches!(refusal(&world, "a", options()).await, Error::InUse));
    first.set("notes", "n1", titled("One")).await?;
    first.clone().close().await?;
    assert!(matches!(first.get("notes", "n1").await, Err(Error::Closed)));
    assert!(matches!(first.sync().await, Err(Error::Closed)));
    assert_eq!(status(&first).state, State::Closed);

    let (second, _) = world.device("a", ADA).await?;
    assert!(matches!(refusal(&world, "a", options()).await, Error::InUse));
    assert_eq!(ids(&second, "notes").await?, ["n1"]);
    Ok(())
}

#[tokio::test]
async fn a_file_is_one_users_until_it_is_reset() -> Result<()> {
    let world = World::new().await?;
    world.device_with("a", ADA, of(ADA)).await?.0.close().await?;
    assert!(matches!(refusal(&world, "a", of(BOB)).await, Error::OtherUser));

    let (client, _) = world.device_with("a", ADA, of(ADA)).await?;
    assert!(matches!(client.set_user(BOB).await, Err(Error::OtherUser)));
    client.reset().await?;
    client.set_user(BOB).await?;
    client.close().await?;
    assert!(matches!(refusal(&world, "a", of(ADA)).await, Error::OtherUser));
    Ok(())
}

#[tokio::test]
async fn the_files_of_a_process_that_died_have_its_outbox() -> Result<()> {
    let world = World::new().await?;
    let (client, _) = world.device("a", ADA).await?;
    client.set("notes", "n1", titled("One")).await?;
    for suffix in ["", "-wal"] {
        std::fs::copy(world.path(&format!("a{suffix}")), world.path(&format!("b{suffix}")))?;
    }
    world.device("b", ADA).await?.0.sync().await?;
    assert_eq!(world.row("notes", "n1").await?, titled("One"));
    Ok(())
}

#[cfg(unix)]
#[tokio::test]
async fn only_the_owner_can_read_the_files() -> Result<()> {
    use std::os::unix::fs::PermissionsExt;

    let world = World::new().await?;
    let _open = world.device("a", ADA).await?;
    for name in ["a", "a-wal"] {
        assert_eq!(std::fs::metadata(world.path(name))?.permissions().mode() & 0o077, 0);
    }
    Ok(())
}

#[tokio::test]
async fn wrong_options_are_named() -> Result<()> {
    let world = World::new().await?;
    let with = |change: fn(&mut Options)| {
        let mut options = options();
        change(&mut options);
        options
    };
    for (options, words) in [
        (with(|options| options.wait = Duration::ZERO), "`wait`"),
        (with(|options| options.first_retry = Duration::ZERO), "`first_retry`"),
        (with(|options| options.longest_retry = Duration::MAX), "`longest_retry`"),
        (with(|options| options.local_tables.push(Table::private("notes"))), "synced and local"),
        (of(""), "the user's id is empty"),
    ] {
        let error = refusal(&world, "a", options).await.to_string();
        assert!(error.contains(words), "{error}");
    }
    Ok(())
}

#[tokio::test]
async fn a_server_and_a_device_of_format_1_go_on_together() -> Result<()> {
    let server = include_str!("../../../../tests/formats/1/sync-server.sql");
    let world = World::from_dump(server, 1_000).await?;
    tamper(&world, "phone", include_str!("../../../../tests/formats/1/sync-device.sql")).await?;
    let (phone, wire) = world.device("phone", ADA).await?;
    assert_eq!(json!(phone.get("drafts", "d1").await?), titled("local"));
    phone.sync().await?;
    assert_eq!(world.row("notes", "n1").await?, json!({"title": "first", "body": "unsent"}));
    let kept = wire.line().pulls[0].clone();
    assert!(kept.cursor.is_some() && !world.server.pull(ADA, kept).await?.reset);

    let (laptop, _) = world.device("laptop", BOB).await?;
    laptop.sync().await?;
    assert_eq!(json!(laptop.get("tasks", "t1").await?)["title"], "task");
    assert_eq!(laptop.list("notes").await?, []);
    assert!(world.server.row("notes", "gone").await?.is_some_and(|row| row.is_deleted));
    Ok(())
}
