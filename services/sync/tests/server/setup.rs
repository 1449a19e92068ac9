//! Schemas, and what happens when one changes.

use anyhow::Result;
use oblivio_sync::protocol::Change;
use oblivio_sync::server::{Options, Server, Sql};
use oblivio_sync::{Kind, Schema, Table};
use oblivio_testkit::{Backend, Scratch};
use serde_json::json;

use crate::world::*;

fn open_with(world: &World, table: Table) -> Result<Server> {
    let schema = Schema::new(tables().into_iter().chain([table]))?;
    Ok(world.run(Server::open(schema, Sql::new(world.pool()), Options::default()))?)
}

#[test]
fn a_schema_with_a_bad_or_repeated_name_is_refused() {
    let notes = || Table::private("notes");
    for (tables, words) in [
        (vec![Table::private("my notes")], "cannot name a table"),
        (vec![Table::spaces("teams", "a:b")], "cannot name a sort of space"),
        (vec![notes().field("", Kind::Text)], "cannot name a field"),
        (vec![notes().field("id", Kind::Text)], "has `id` already"),
        (
            vec![Table::shared("tasks", "team", "team").field("team", Kind::User)],
            "has `team` already",
        ),
        (vec![notes(), notes()], "two tables are named `notes`"),
    ] {
        let error = Schema::new(tables).unwrap_err().to_string();
        assert!(error.contains(words), "{error} lacks {words:?}");
    }
}

#[test]
fn a_field_that_is_marked_later_is_cleared_in_what_was_written_before() -> Result<()> {
    everywhere(|world| {
        let likes = |kind| Table::private("likes").field("liked", kind);
        let like = |id: usize, user| Change::set("likes", id.to_string(), json!({ "liked": user }));
        let changes =
            (0..150).map(|id| like(id, ADA)).chain([like(0, CYD), Change::delete("likes", "1")]);
        world.push_to(&open_with(world, likes(Kind::Text))?, BOB, changes)?;
        let rows = world.device(BOB)?.rows;

        open_with(world, likes(Kind::User))?;
        // The mark outlasts a schema that lacks it.
        let server = open_with(world, likes(Kind::Text))?;
        let mut bob = world.device(BOB)?;
        (bob.server, bob.cursor) = (server.clone(), None);
        bob.catch_up()?;
        assert_eq!(bob.rows, rows);
        world.run(server.delete_user(ADA))?;
        assert_eq!(world.tables_holding(ADA)?, ["users"]);
        assert_eq!(bob.catch_up()?.len(), 148);
        assert_eq!(bob.rows["0"]["liked"], CYD);
        Ok(())
    })
}

#[test]
fn a_server_with_an_older_schema_still_reads_marked_fields() -> Result<()> {
    everywhere(|world| {
        let server = open_with(world, Table::private("likes").field("liked", Kind::User))?;
        world.push_to(&server, BOB, [Change::set("likes", "l1", json!({ "liked": ADA }))])?;
        assert_eq!(world.device(BOB)?.rows["l1"]["liked"], ADA);
        Ok(())
    })
}

#[test]
fn a_table_with_rows_cannot_change_who_reads_it() -> Result<()> {
    everywhere(|world| {
        open_with(world, Table::spaces("drafts", "draft"))?;
        let server = open_with(world, Table::private("drafts"))?;
        world.push_to(&server, ADA, [Change::set("drafts", "d1", json!({}))])?;
        let error = open_with(world, Table::spaces("drafts", "draft")).unwrap_err();
        assert!(error.to_string().contains("who may read it cannot change"), "{error}");
        Ok(())
    })
}

#[test]
fn a_later_format_and_a_slip_in_the_rules_are_refused() -> Result<()> {
    everywhere(|world| {
        let sql = Sql::new(world.pool()).rules("pins.note = \"remove\"");
        let error = world.run(Server::open(schema(), sql, Options::default())).unwrap_err();
        assert!(error.to_string().contains("remove"), "{error}");

        world.db.execute("UPDATE oblivio_sync_meta SET format = 2")?;
        let error = world.open(Options::default()).unwrap_err();
        assert!(error.to_string().contains("have format 2, and this release reads 1"), "{error}");
        Ok(())
    })
}

#[test]
fn servers_that_start_together_need_no_table_of_accounts() -> Result<()> {
    for backend in Backend::available().into_iter().filter(|backend| *backend != Backend::PgBouncer)
    {
        let db = Scratch::new(backend)?;
        let open = async || {
            let sql = match db.file() {
                Some(file) => Sql::new(sqlx::SqlitePool::connect(file.to_str().unwrap()).await?),
                None => Sql::new(sqlx::PgPool::connect(&db.url()).await?),
            };
            anyhow::Ok(Server::open(schema(), sql, Options::default()).await?)
        };
        let found = tokio::runtime::Runtime::new()?.block_on(async {
            let (one, other, _) = tokio::try_join!(open(), open(), open())?;
            one.write(Some(ADA), &[note("n1", "x")]).await?;
            anyhow::Ok(other.delete_user(ADA).await?.records.len())
        })?;
        assert_eq!(found, 1);
        assert_eq!(db.contents()?.tables_holding(ADA), NOTHING);
    }
    Ok(())
}
