//! Transactions that overlap on Postgres, made to on purpose.

use anyhow::Result;
use oblivio_sync::protocol::{Change, Code, Pushed};
use oblivio_sync::server::{Error, Options};
use oblivio_testkit::eventually;
use serde_json::json;
use tokio::task::JoinHandle;

use crate::world::*;

fn until_one_waits(world: &World) -> Result<()> {
    let waits = "SELECT count(*) > 0 FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'";
    eventually("a transaction waits for a lock", || Ok(world.db.holds(waits)?.then_some(())))
}

fn blocked_push(world: &World, user: &'static str, change: Change) -> Result<JoinHandle<Pushed>> {
    let (server, push) = (world.server.clone(), world.numbered([change]));
    let handle = world.runtime.spawn(async move { server.push(user, push).await.unwrap() });
    until_one_waits(world).map(|()| handle)
}

#[test]
fn a_transaction_that_commits_late_delays_nobody_and_is_not_skipped() -> Result<()> {
    on_postgres(|world| {
        world.share_a_project()?;
        let (mut bob, mut slow) = (world.device(BOB)?, world.begin()?);
        let other = world.open(Options::default())?;
        world.run(other.write_within(slow.connection(), None, &[task("slow", "p1")]))?;
        world.push(ADA, [task("quick", "p1")])?;
        assert_eq!(bob.catch_up()?, ["quick"]);
        let mut fresh = world.device(BOB)?;
        slow.end(true)?;
        assert_eq!([bob.catch_up()?, fresh.catch_up()?], [["slow"]; 2]);
        Ok(())
    })
}

#[test]
fn a_member_who_joins_during_a_write_gets_it() -> Result<()> {
    on_postgres(|world| {
        world.share_a_project()?;
        let (mut cyd, mut slow, server) =
            (world.device(CYD)?, world.begin()?, world.server.clone());
        world.run(server.write_within(slow.connection(), None, &[task("slow", "p1")]))?;
        let joining = world.runtime.spawn(async move { server.add_member(P1, CYD).await });
        until_one_waits(world)?;
        slow.end(true)?;
        world.run(joining)??;
        assert_eq!(cyd.catch_up()?, ["p1", "slow", "t1"]);
        Ok(())
    })
}

#[test]
fn a_write_that_waits_for_its_authors_removal_is_rejected() -> Result<()> {
    on_postgres(|world| {
        world.share_a_project()?;
        let mut removal = world.begin()?;
        world.run(world.server.remove_member_within(removal.connection(), P1, BOB))?;
        let push = blocked_push(world, BOB, task("t2", "p1"))?;
        removal.end(true)?;
        assert_eq!(world.run(push)?.rejected[0].code, Code::Forbidden);
        Ok(())
    })
}

#[test]
fn of_two_who_make_the_same_row_or_space_the_second_is_rejected() -> Result<()> {
    on_postgres(|world| {
        for change in [note("n1", "first"), project("p1")] {
            let mut first = world.begin()?;
            world.run(world.server.write_within(
                first.connection(),
                Some(ADA),
                std::slice::from_ref(&change),
            ))?;
            let push = blocked_push(world, BOB, change)?;
            first.end(true)?;
            assert_eq!(world.run(push)?.rejected[0].code, Code::Forbidden);
        }
        assert_eq!([world.device(ADA)?.ids(), world.device(BOB)?.ids()], [vec!["n1"], vec![]]);
        Ok(())
    })
}

#[test]
fn an_edit_during_a_deletion_does_not_write_the_user_back() -> Result<()> {
    on_postgres(|world| {
        world.push(BOB, [project("p1"), task("t1", "p1"), assign("t1", ADA)])?;
        let mut deletion = world.begin()?;
        world.run(world.server.delete_user_within(deletion.connection(), ADA))?;
        let push =
            blocked_push(world, BOB, Change::set("tasks", "t1", json!({ "title": "edited" })))?;
        deletion.end(true)?;
        assert_eq!(world.run(push)?.rejected, []);
        assert_eq!(world.tables_holding(ADA)?, ["users"]);
        assert_eq!(world.select("SELECT title, doer FROM my_tasks")?, ["edited NULL"]);
        Ok(())
    })
}

#[test]
fn members_do_not_change_under_an_old_snapshot() -> Result<()> {
    on_postgres(|world| {
        let mut own = world.begin()?;
        own.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")?;
        let refused = world.run(world.server.add_member_within(own.connection(), P1, ADA));
        assert!(matches!(refused, Err(Error::Invalid(_))), "{refused:?}");
        Ok(())
    })
}

#[test]
fn many_writers_on_two_servers_lose_nothing_and_a_reader_skips_nothing() -> Result<()> {
    everywhere(|world| {
        world.share_a_project()?;
        let (servers, mut bob) =
            ([world.server.clone(), world.open(Options::default())?], world.device(BOB)?);
        let mut writers = Vec::new();
        for device in 0..4 {
            // Each push goes to both servers at once.
            let pushes = Vec::from_iter((0..15).map(|at| {
                let mut push =
                    world.numbered([task(&format!("{device}-{at}"), "p1"), assign("t1", BOB)]);
                push.device = device.to_string();
                push
            }));
            let [one, other] = servers.clone();
            writers.push(world.runtime.spawn(async move {
                for push in pushes {
                    let answers = tokio::join!(one.push(ADA, push.clone()), other.push(ADA, push));
                    assert_eq!(
                        (answers.0.unwrap().rejected, answers.1.unwrap().rejected),
                        (vec![], vec![])
                    );
                }
            }));
        }
        while !writers.iter().all(JoinHandle::is_finished) {
            bob.pull()?;
        }
        writers.into_iter().try_for_each(|writer| world.run(writer))?;
        bob.catch_up()?;
        assert_eq!(bob.rows.len(), 2 + 60);
        assert_eq!(world.run(world.server.row("tasks", "t1"))?.unwrap().version, 1 + 60);
        Ok(())
    })
}

#[test]
fn a_deletion_that_waits_for_an_edit_clears_what_that_kept() -> Result<()> {
    on_postgres(|world| {
        world.push(BOB, [project("p1"), task("t1", "p1"), assign("t1", ADA)])?;
        let (mut edit, server) = (world.begin()?, world.server.clone());
        let change = Change::set("tasks", "t1", json!({ "title": "edited" }));
        world.run(server.write_within(edit.connection(), None, &[change]))?;
        let deletion = world.runtime.spawn(async move { server.delete_user(ADA).await });
        until_one_waits(world)?;
        edit.end(true)?;
        world.run(deletion)??;
        assert_eq!(world.tables_holding(ADA)?, ["users"]);
        Ok(())
    })
}
