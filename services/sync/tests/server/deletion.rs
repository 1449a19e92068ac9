//! `delete_user` and `delete_user_within`.

use anyhow::{Result, ensure};
use oblivio_sync::protocol::Change;
use oblivio_sync::server::{Deletion, Error, Options, Server, Sql};
use oblivio_testkit::Backend;
use serde_json::json;

use crate::world::*;

pub const SECRET: &str = "a private thought";

/// Ada has private rows, shares `p1` with Bob, is alone in `p2` and was removed from `p3`.
pub fn fill(world: &World) -> Result<()> {
    world.share_a_project()?;
    world.push(BOB, [note("bobs", "Bob's own"), project("p3")])?;
    world.run(world.server.add_member("project:p3", ADA))?;
    world.run(world.server.remove_member("project:p3", ADA))?;
    let about = Change::set("notes", "n1", json!({ "about": BOB }));
    world.push(ADA, [note("n1", SECRET), about, note("n1", "rewritten"), project("p2")])?;
    world.push(ADA, [note("n2", SECRET), Change::delete("notes", "n2")])?;
    world.rejection(ADA, Change::set("notes", "n1", json!({ SECRET: 1 }))).map(drop)
}

pub fn records(deletion: &Deletion) -> Vec<String> {
    deletion.records.iter().map(|record| format!("{}/{}", record.table, record.id)).collect()
}

/// The SQLite files that have this text.
fn files_holding(world: &World, text: &str) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in world
        .db
        .file()
        .map(|file| std::fs::read_dir(file.parent().unwrap()))
        .transpose()?
        .into_iter()
        .flatten()
    {
        // Closing a file ends this process's locks on it, so another process reads it.
        let path = entry?.path();
        let status = std::process::Command::new("grep").args(["-qaF", text]).arg(&path).status()?;
        ensure!(matches!(status.code(), Some(0 | 1)));
        names.extend(status.success().then(|| path.display().to_string()));
    }
    Ok(names)
}

#[test]
fn the_user_is_gone_from_rows_and_bytes_and_nobody_else_notices() -> Result<()> {
    everywhere(|world| {
        fill(world)?;
        for round in 0..10 {
            for (user, text) in [(ADA, SECRET), (BOB, "Bob's own")] {
                world.push(
                    user,
                    (0..10).map(|at| note(&format!("{}{round}{at}", &user[..1]), text)),
                )?;
            }
        }
        let (mut bob, mut ada) = (world.device(BOB)?, world.device(ADA)?);
        let mirrors = || {
            world.db.query("SELECT id, body FROM my_notes WHERE body LIKE 'Bob%' UNION ALL SELECT id, title FROM my_tasks")
        };
        let (rows, mirrored) = (bob.rows.clone(), mirrors()?);
        let oblivio = world.server.attach(world.oblivio(), async |_, _| Ok(()))?;
        let residue = || -> Result<usize> {
            Ok(world.run(oblivio.verify(ADA, &[SECRET]))?.verdict.unwrap().residue.len())
        };
        let securely = if world.db.file().is_some() { "PRAGMA secure_delete = ON;" } else { "" };
        world.db.execute(&format!("{securely} DELETE FROM users WHERE id = '{ADA}'"))?;
        assert!(residue()? > 5);
        assert_eq!(files_holding(world, SECRET)?.is_empty(), world.db.backend().is_postgres());

        let no_hooks = Options::default()
            .validate(|_| panic!("validate ran"))
            .on_write(|_, _| panic!("on_write ran"))
            .after_commit(async |_| panic!("after_commit ran"))
            .claim_space(async |_| panic!("claim_space ran"));
        let deletion = world.run(world.open(no_hooks)?.delete_user(ADA))?;
        assert_eq!((deletion.found, &deletion.warning), (true, &None));
        assert_eq!(records(&deletion)[99..], ["notes/a99", "notes/n1", "notes/n2"]);
        assert_eq!(deletion.spaces, [P1, "project:p2"]);
        assert_eq!(deletion.empty_spaces, ["project:p2"]);

        for text in [ADA, SECRET, "rewritten"] {
            assert_eq!(
                [world.tables_holding(text)?, files_holding(world, text)?],
                [NOTHING; 2],
                "{text}"
            );
        }
        assert_eq!(residue()?, 0);
        assert_eq!(bob.catch_up()?, NOTHING);
        assert_eq!((world.device(BOB)?.rows, mirrors()?), (rows, mirrored));
        world.push(BOB, [task("t2", "p1")])?;
        assert_eq!(bob.catch_up()?, ["t2"]);
        assert_eq!(ada.catch_up()?, ["reset"]);
        Ok(())
    })
}

#[test]
fn a_second_call_finds_nothing_until_a_late_write() -> Result<()> {
    everywhere(|world| {
        fill(world)?;
        let mut ada = world.device(ADA)?;
        world.run(world.server.delete_user(ADA))?;
        let after = world.db.contents()?;
        world.device(ADA)?;
        assert_eq!(world.run(world.server.delete_user(ADA))?, Deletion::default());
        world.db.contents()?.ensure_same_as(&after)?;

        world.push(ADA, [note("late", SECRET)])?;
        assert_eq!(ada.catch_up()?, ["late", "reset"]);
        let again = world.run(world.server.delete_user(ADA))?;
        assert_eq!((again.found, records(&again)), (true, vec!["notes/late".to_owned()]));
        assert_eq!(
            [world.tables_holding(ADA)?, world.tables_holding(SECRET)?],
            [vec!["users"], vec![]]
        );
        Ok(())
    })
}

#[test]
fn marked_fields_are_cleared_aloud_in_live_rows_and_silently_elsewhere() -> Result<()> {
    everywhere(|world| {
        world.push(
            BOB,
            [project("p1"), Change::set("notes", "bobs", json!({ "about": ADA, "text": "kept" }))],
        )?;
        for id in ["live", "deleted", "reassigned", "similar"] {
            world.push(BOB, [task(id, "p1"), assign(id, ADA)])?;
        }
        let similar = format!("{ADA}0");
        world.push(
            BOB,
            [
                Change::delete("tasks", "deleted"),
                assign("reassigned", CYD),
                assign("similar", &similar),
            ],
        )?;
        let mut bob = world.device(BOB)?;

        // She has never synced.
        let deletion = world.run(world.server.delete_user(ADA))?;
        assert_eq!((deletion.found, deletion.records.len(), deletion.spaces.len()), (true, 0, 0));
        assert_eq!(bob.catch_up()?, ["bobs", "live"]);
        assert_eq!(bob.rows["bobs"], json!({ "about": null, "text": "kept" }));
        assert_eq!(
            bob.rows["live"],
            json!({ "project_id": "p1", "title": "title of live", "assignee_id": null })
        );
        let doers =
            ["live NULL".to_owned(), format!("reassigned {CYD}"), format!("similar {similar}")];
        assert_eq!(world.select("SELECT id, doer FROM my_tasks ORDER BY id")?, doers);
        let deleted = world.run(world.server.row("tasks", "deleted"))?.unwrap().fields;
        assert_eq!(
            (&deleted["title"], &deleted["assignee_id"]),
            (&json!("title of deleted"), &json!(null))
        );
        let history = world.run(world.server.history("tasks", "reassigned", None))?;
        assert_eq!(
            json!([&history[0].set, &history[1].set]),
            json!([{ "assignee_id": CYD }, { "assignee_id": null }])
        );

        world.run(world.server.delete_user(&similar))?;
        assert_eq!(world.tables_holding(ADA)?, ["users"]);
        Ok(())
    })
}

#[test]
fn within_a_transaction_it_commits_and_rolls_back_with_the_callers_delete() -> Result<()> {
    everywhere(|world| {
        fill(world)?;
        world.push(BOB, [assign("t1", ADA)])?;
        let (before, mut bob) = (world.db.contents()?, world.device(BOB)?);
        for commit in [false, true] {
            world.db.contents()?.ensure_same_as(&before)?;
            assert_eq!(bob.catch_up()?, NOTHING);
            let mut own = world.begin()?;
            own.execute(&format!("DELETE FROM users WHERE id = '{ADA}'"))?;
            let deletion = world.run(world.server.delete_user_within(own.connection(), ADA))?;
            assert_eq!(records(&deletion), ["notes/n1", "notes/n2"]);
            own.end(commit)?;
        }
        assert_eq!([world.tables_holding(ADA)?, world.tables_holding(SECRET)?], [NOTHING; 2]);
        assert_eq!(bob.catch_up()?, ["t1"]);
        assert_eq!(bob.ids(), ["bobs", "p1", "p3", "t1"]);
        Ok(())
    })
}

#[test]
fn a_foreign_key_to_a_private_mirror_needs_a_rule() -> Result<()> {
    everywhere(|world| {
        fill(world)?;
        world.db.execute(
            "CREATE TABLE pins (id INTEGER PRIMARY KEY, pinned TEXT REFERENCES my_notes (id) ON DELETE CASCADE);
             INSERT INTO pins VALUES (1, 'n1'), (2, 'bobs')",
        )?;
        let before = world.db.contents()?;
        let error = world.run(world.server.delete_user(ADA)).unwrap_err();
        assert!(
            error.to_string().contains("`pins.pinned` is a foreign key to `my_notes`"),
            "{error}"
        );
        let mut own = world.begin()?;
        assert!(world.run(world.server.delete_user_within(own.connection(), ADA)).is_err());
        own.execute("SELECT 1")?;
        own.end(true)?;
        world.db.contents()?.ensure_same_as(&before)?;

        let sql = mirrored(Sql::new(world.pool())).rules("pins.pinned = \"delete\"");
        world.run(world.run(Server::open(schema(), sql, Options::default()))?.delete_user(ADA))?;
        assert_eq!(world.select("SELECT pinned FROM pins")?, ["bobs"]);
        Ok(())
    })
}

#[test]
fn an_id_that_is_empty_or_could_be_taken_for_anothers_changes_nothing() -> Result<()> {
    everywhere(|world| {
        fill(world)?;
        let (before, mut own) = (world.db.contents()?, world.begin()?);
        for id in ["", " ", &format!("{ADA} "), "\0"] {
            assert!(matches!(world.run(world.server.delete_user(id)), Err(Error::Invalid(_))));
            let within = world.run(world.server.delete_user_within(own.connection(), id));
            assert!(matches!(within, Err(Error::Invalid(_))));
        }
        own.end(true)?;
        for id in ["%", "ada", &ADA.to_uppercase(), "' OR ''='"] {
            assert!(!world.run(world.server.delete_user(id))?.found);
        }
        world.db.contents()?.ensure_same_as(&before)
    })
}

#[test]
fn a_failure_half_way_changes_nothing() -> Result<()> {
    let world = World::on(Backend::Sqlite)?;
    fill(&world)?;
    world.db.execute("CREATE TRIGGER no BEFORE DELETE ON oblivio_sync_users BEGIN SELECT raise(ABORT, 'no'); END")?;
    let before = world.db.contents()?;
    assert!(world.run(world.server.delete_user(ADA)).is_err());
    world.db.contents()?.ensure_same_as(&before)
}

#[test]
fn a_reader_that_keeps_the_bytes_alive_is_reported() -> Result<()> {
    let world = World::on(Backend::Sqlite)?;
    fill(&world)?;
    let mut reader = world.begin()?;
    reader.execute("SELECT * FROM users")?;
    assert!(world.run(world.server.delete_user(ADA))?.warning.unwrap().contains("call this again"));
    reader.end(true)?;
    assert_eq!(world.run(world.server.delete_user(ADA))?, Deletion::default());
    assert_eq!(files_holding(&world, SECRET)?, NOTHING);
    Ok(())
}

/// With this much churn, SQLite leaves copies in the unused parts of pages.
#[test]
fn after_a_scrub_not_even_a_stale_copy_is_left() -> Result<()> {
    let (world, mut random) = (World::on(Backend::Sqlite)?, fastrand::Rng::with_seed(1));
    let leaver = "has-no-row-in-users";
    for _ in 0..100 {
        for (user, text) in [(leaver, SECRET), (BOB, "Bob's own"), (CYD, "Cyd's own")] {
            let edit = |_| {
                let id = format!("{:x}{}", random.usize(..1000), &user[..1]);
                note(&id, &format!("{text}{}", "x".repeat(random.usize(..300))))
            };
            world.push(user, (0..10).map(edit))?;
        }
    }
    let mut bob = world.device(BOB)?;
    world.run(world.server.delete_user(leaver))?;
    world.run(world.server.scrub())?;
    assert_eq!([files_holding(&world, leaver)?, files_holding(&world, SECRET)?], [NOTHING; 2]);
    assert_eq!((bob.catch_up()?.len(), world.device(BOB)?.rows), (0, bob.rows));
    Ok(())
}
