//! Joining, leaving, claiming and purging.

use anyhow::Result;
use oblivio_sync::protocol::{Change, Code};
use oblivio_sync::server::Error;

use crate::world::*;

#[test]
fn a_new_member_gets_the_rows_and_hears_of_none_deleted_before() -> Result<()> {
    everywhere(|world| {
        let (mut bob, mut cyd) = (world.device(BOB)?, world.device(CYD)?);
        world.push(
            ADA,
            [project("p1"), task("t1", "p1"), task("old", "p1"), Change::delete("tasks", "old")],
        )?;
        assert!(world.run(world.server.add_member(P1, BOB))?);
        assert!(!world.run(world.server.add_member(P1, BOB))?);
        assert_eq!(bob.catch_up()?, ["p1", "t1"]);
        assert_eq!(cyd.catch_up()?, NOTHING);
        assert_eq!(world.run(world.server.members(P1))?, [ADA, BOB]);
        Ok(())
    })
}

#[test]
fn a_removed_member_drops_the_rows_and_hears_of_no_later_one() -> Result<()> {
    everywhere(|world| {
        world.push(ADA, [project("p1"), task("old", "p1"), Change::delete("tasks", "old")])?;
        world.run(world.server.add_member(P1, BOB))?;
        world.push(ADA, [task("t1", "p1"), task("t2", "p1"), task("t3", "p1"), project("p2")])?;
        let mut bob = world.device(BOB)?;
        world.push(ADA, [Change::delete("tasks", "t1"), task("t2", "p2")])?;
        assert!(world.run(world.server.remove_member(P1, BOB))?);
        assert!(!world.run(world.server.remove_member(P1, BOB))?);
        world.push(ADA, [task("later", "p1")])?;

        assert_eq!(bob.catch_up()?, ["-p1", "-t1", "-t2", "-t3"]);
        assert_eq!(world.rejection(BOB, task("t3", "p1"))?.0, Code::Forbidden);
        assert_eq!(world.device(ADA)?.ids(), ["later", "p1", "p2", "t2", "t3"]);
        Ok(())
    })
}

#[test]
fn a_row_that_moves_leaves_one_space_and_enters_the_other() -> Result<()> {
    everywhere(|world| {
        world.share_a_project()?;
        world.push(ADA, [project("p2")])?;
        world.run(world.server.add_member("project:p2", CYD))?;
        let [mut ada, mut bob, mut cyd] =
            [world.device(ADA)?, world.device(BOB)?, world.device(CYD)?];
        world.push(ADA, [task("t1", "p2")])?;
        assert_eq!([ada.catch_up()?, bob.catch_up()?, cyd.catch_up()?], [["t1"], ["-t1"], ["t1"]]);
        Ok(())
    })
}

#[test]
fn an_emptied_space_is_claimed_only_once_its_rows_are_gone_and_shows_no_history() -> Result<()> {
    everywhere(|world| {
        let mut cyd = world.device(CYD)?;
        world.push(ADA, [project("p1"), task("t1", "p1")])?;
        assert_eq!(world.run(world.server.delete_user(ADA))?.empty_spaces, [P1]);
        assert_eq!(world.rejection(CYD, project("p1"))?.0, Code::Forbidden);
        world.run(world.server.write(None, &[Change::delete("projects", "p1")]))?;
        assert_eq!(world.rejection(CYD, project("p1"))?.0, Code::Forbidden);
        world.run(world.server.write(None, &[Change::delete("tasks", "t1")]))?;

        let bare = |table, id, fields| Change::set(table, id, fields);
        let fields = serde_json::json!({ "project_id": "p1" });
        world.push(
            CYD,
            [bare("projects", "p1", serde_json::json!({})), bare("tasks", "t1", fields)],
        )?;
        assert_eq!(cyd.catch_up()?, ["p1", "t1"]);
        assert_eq!(world.run(world.server.history("projects", "p1", None))?.len(), 1);
        assert_eq!(
            [world.tables_holding("name of")?, world.tables_holding("title of")?],
            [NOTHING; 2]
        );
        Ok(())
    })
}

#[test]
fn a_purge_takes_an_empty_space_whole_and_nothing_else() -> Result<()> {
    everywhere(|world| {
        world.push(BOB, [project("other"), task("kept", "other"), assign("kept", CYD)])?;
        world.push(ADA, [project("p1"), task("t1", "p1"), assign("t1", CYD), task("t2", "p1")])?;
        assert!(!world.run(world.server.purge_space(P1))?);
        assert_eq!(world.run(world.server.empty_spaces())?, NOTHING);
        let others = world.device(BOB)?.rows;

        world.run(world.server.delete_user(ADA))?;
        assert_eq!(world.run(world.server.empty_spaces())?, [P1]);
        assert!(world.run(world.server.purge_space(P1))?);
        for text in ["p1", "t1", "t2"] {
            assert_eq!(world.tables_holding(text)?, NOTHING);
        }
        assert_eq!(world.device(BOB)?.rows, others);
        assert_eq!(world.select("SELECT id, doer FROM my_tasks")?, [format!("kept {CYD}")]);
        Ok(())
    })
}

#[test]
fn a_removed_members_device_brings_nothing_of_a_purged_space_back() -> Result<()> {
    everywhere(|world| {
        world.share_a_project()?;
        world.push(BOB, [project("own")])?;
        let mut bob = world.device(BOB)?;
        for user in [ADA, BOB] {
            world.run(world.server.remove_member(P1, user))?;
        }
        world.run(world.server.purge_space(P1))?;
        assert_eq!(world.tables_holding("title of")?, NOTHING);
        for change in [project("p1"), task("t1", "p1"), task("t1", "own")] {
            assert_eq!(world.rejection(BOB, change)?.0, Code::Forbidden);
        }
        world.push(CYD, [project("p1")])?;
        assert_eq!(bob.catch_up()?, ["-p1", "-t1"]);
        assert_eq!(world.device(CYD)?.ids(), ["p1"]);
        Ok(())
    })
}

#[test]
fn a_space_or_a_user_that_is_ill_named_is_an_error() -> Result<()> {
    everywhere(|world| {
        let before = world.db.contents()?;
        for (space, user) in [("p1", BOB), ("team:p1", BOB), ("project:", BOB), ("", BOB), (P1, "")]
        {
            assert!(matches!(
                world.run(world.server.add_member(space, user)),
                Err(Error::Invalid(_))
            ));
        }
        assert!(matches!(world.run(world.server.purge_space("")), Err(Error::Invalid(_))));
        assert!(!world.run(world.server.remove_member(P1, BOB))?);
        world.db.contents()?.ensure_same_as(&before)
    })
}

#[test]
fn a_row_that_moved_away_and_was_deleted_stays_so_after_a_purge() -> Result<()> {
    everywhere(|world| {
        world.share_a_project()?;
        world.push(ADA, [project("p2"), task("t1", "p2"), Change::delete("tasks", "t1")])?;
        world.run(world.server.delete_user(ADA))?;
        assert!(world.run(world.server.purge_space("project:p2"))?);
        assert_eq!(world.rejection(BOB, task("t1", "p1"))?.0, Code::Forbidden);
        Ok(())
    })
}
