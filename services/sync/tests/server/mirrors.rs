//! The application's own tables.

use anyhow::Result;
use oblivio_sync::protocol::{Change, Code};
use oblivio_sync::server::{Mirror, Options, Server, Sql};
use oblivio_sync::{Kind, Schema, Table};
use serde_json::json;

use crate::world::*;

#[test]
fn a_mirror_follows_every_write() -> Result<()> {
    everywhere(|world| {
        world.share_a_project()?;
        let notes =
            [note("n1", "a"), note("n1", "it's b"), note("n2", "c"), Change::delete("notes", "n2")];
        world.push(ADA, notes)?;
        world.push(BOB, [assign("t1", BOB), task("t2", "p1"), Change::delete("tasks", "t2")])?;
        let notes =
            "SELECT id, holder, body, CASE WHEN gone THEN 'gone' END FROM my_notes ORDER BY id";
        assert_eq!(
            world.select(notes)?,
            [format!("n1 {ADA} it's b NULL"), format!("n2 {ADA} c gone")]
        );
        assert_eq!(world.select("SELECT * FROM my_tasks")?, [format!("t1 p1 title of t1 {BOB}")]);

        world.run(world.server.write(None, &[note("n2", "back")]))?;
        assert_eq!(world.select(notes)?[1], format!("n2 {ADA} back NULL"));
        Ok(())
    })
}

#[test]
fn a_constraint_rejects_only_the_change_that_breaks_it() -> Result<()> {
    everywhere(|world| {
        world.db.execute("INSERT INTO my_notes VALUES ('own', 'staff', 'not synced', false)")?;
        let changes =
            [project("p1"), note("n1", "forbidden words"), note("own", "taken"), note("n2", "x")];
        let rejected = world.push_to(&world.server, ADA, changes)?.rejected;
        assert_eq!(
            Vec::from_iter(rejected.iter().map(|why| (why.seq, why.code))),
            [(2, Code::Refused), (3, Code::Refused)]
        );
        assert_eq!(world.device(ADA)?.ids(), ["n2", "p1"]);
        assert_eq!(world.select("SELECT body FROM my_notes ORDER BY id")?, ["x", "not synced"]);
        Ok(())
    })
}

#[test]
fn a_new_mirror_is_filled_and_its_columns_have_their_own_types() -> Result<()> {
    everywhere(|world| {
        let fields = json!({ "count": 3, "weight": 1.5, "done": true, "extra": { "a": ["b"] }, "about": "8" });
        world.push(
            "7",
            [Change::set("notes", "1", fields), note("2", "x"), Change::delete("notes", "2")],
        )?;
        world.push("8", [Change::set("notes", "3", json!({ "about": "7" }))])?;
        let json = if world.db.backend().is_postgres() { "JSONB" } else { "TEXT" };
        world.db.execute(&format!(
            "CREATE TABLE typed (\"order\" INTEGER PRIMARY KEY, holder INTEGER NOT NULL, count BIGINT,
                                 weight REAL, done BOOLEAN, extra {json}, about INTEGER)"
        ))?;
        let mirror = Mirror::new("notes", "typed").id("order").owner("holder");
        let mirror =
            ["count", "weight", "done", "extra", "about"].into_iter().fold(mirror, Mirror::field);
        let server = world.run(Server::open(
            schema(),
            Sql::new(world.pool()).mirror(mirror),
            Options::default(),
        ))?;
        let filled = "SELECT \"order\", holder + count, weight * 2 = 3 AND done AND extra -> 'a' ->> 0 = 'b' FROM typed
                      WHERE about = 8";
        assert!(matches!(&*world.select(filled)?[0], "1 10 1" | "1 10 t" | "1 10 true"));

        // Neither is an id of its own in a column of numbers.
        assert_eq!(
            world.push_to(&server, "8", [note("01", "x"), note("one", "x")])?.rejected.len(),
            2
        );
        assert!(!world.run(server.delete_user("07"))?.found);
        assert!(!world.run(server.delete_user(ADA))?.found);
        assert!(world.run(server.delete_user("7"))?.found);
        assert_eq!(
            world.select("SELECT \"order\", holder, about, extra FROM typed")?,
            ["3 8 NULL NULL"]
        );
        Ok(())
    })
}

#[test]
fn a_mirror_that_does_not_fit_is_named_at_the_start() -> Result<()> {
    let notes = || Mirror::new("notes", "my_notes").owner("holder");
    everywhere(|world| {
        for (mirrors, words) in [
            (vec![Mirror::new("nothing", "my_notes")], "there is no table `nothing`"),
            (vec![Mirror::new("notes", "my_notes")], "name their `owner` column"),
            (vec![Mirror::new("tasks", "my_tasks").owner("doer")], "have no `owner`"),
            (vec![notes().field("colour")], "no field `colour`"),
            (vec![notes().field("count")], "needs these columns"),
            (vec![notes().id("body")], "a unique `body`"),
            (vec![notes().field_as("text", "holder")], "named twice"),
            (vec![notes().field_as("text", "x\"; --")], "cannot name a column"),
            (vec![notes(), Mirror::new("tasks", "my_notes")], "the same table"),
        ] {
            let sql = mirrors.into_iter().fold(Sql::new(world.pool()), Sql::mirror);
            let error = world.run(Server::open(schema(), sql, Options::default())).unwrap_err();
            assert!(error.to_string().contains(words), "{error} lacks {words:?}");
        }
        Ok(())
    })
}

#[test]
fn a_field_that_was_once_marked_is_cleared_in_its_mirror_too() -> Result<()> {
    everywhere(|world| {
        world.push(BOB, [project("p1"), task("t1", "p1"), assign("t1", ADA)])?;
        let [notes, projects, _] = tables();
        let tasks = Table::shared("tasks", "project", "project_id").field("title", Kind::Text);
        let schema = Schema::new([notes, projects, tasks.field("assignee_id", Kind::Text)])?;
        let sql = mirrored(Sql::new(world.pool()));
        let server = world.run(Server::open(schema, sql, Options::default()))?;
        world.run(server.delete_user(ADA))?;
        assert_eq!(world.tables_holding(ADA)?, ["users"]);
        Ok(())
    })
}

#[test]
fn a_purge_leaves_the_mirror_row_that_has_taken_a_deleted_rows_place() -> Result<()> {
    everywhere(|world| {
        world.db.execute("CREATE TABLE numbered (id INTEGER PRIMARY KEY, title TEXT)")?;
        let sql = Sql::new(world.pool()).mirror(Mirror::new("tasks", "numbered").field("title"));
        let server = world.run(Server::open(schema(), sql, Options::default()))?;
        world.push_to(
            &server,
            ADA,
            [project("p1"), task("01", "p1"), Change::delete("tasks", "01")],
        )?;
        world.push_to(&server, BOB, [project("p2"), task("1", "p2")])?;
        world.run(server.delete_user(ADA))?;
        assert!(world.run(server.purge_space(P1))?);
        assert_eq!(world.select("SELECT title FROM numbered")?, ["title of 1"]);
        Ok(())
    })
}
