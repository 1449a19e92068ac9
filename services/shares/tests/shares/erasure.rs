//! Shares when their owner's account is deleted.

use std::sync::Mutex;

use anyhow::Result;
use oblivio::{CaseState, Origin, PlanOptions, Pool};
use oblivio_testkit::Backend;
use serde_json::json;

use crate::world::{ADA, BOB, World, everywhere};

const DAY: u64 = 24;

#[test]
fn shares_last_through_the_window_and_end_when_the_case_is_due() -> Result<()> {
    everywhere(|world| {
        let app = world.start()?;
        let slugs = [app.publish(ADA, "Engines")?, app.publish(ADA, "Looms")?];
        let kept = app.publish(BOB, "Bob's")?;
        let bobs_row = || world.db.query("SELECT * FROM oblivio_shares WHERE owner = '10'");
        let before = (bobs_row()?, app.run(app.shares.preview(&kept))?);
        let plan = app.run(app.oblivio.plan(&[ADA], &PlanOptions::default()))?;
        assert_eq!(plan[0].changes.tables["oblivio_shares"].deleted, 2);

        app.request(ADA, "14d")?;
        world.wait_hours(14 * DAY - 1);
        assert_eq!(app.tick()?.erased, 0);
        app.ensure_whole(&slugs[0], "Engines")?;

        world.wait_hours(1);
        assert_eq!(app.run(app.oblivio.work_once())?.erased, 1);
        slugs.iter().try_for_each(|slug| app.ensure_gone(slug))?;
        app.post(ADA, json!({ "title": "From beyond", "body": "" })).expect(403)?;
        world.wait_hours(40 * DAY);
        app.tick()?;
        assert_eq!(app.run(app.oblivio.status(ADA))?.state, Some(CaseState::Closed));
        assert_eq!((bobs_row()?, app.run(app.shares.preview(&kept))?), before);
        assert!(!slugs.iter().any(|slug| world.has_logged(slug)));
        app.ensure_whole(&kept, "Bob's")
    })
}

#[test]
fn a_suspended_author_can_revoke_but_not_publish() -> Result<()> {
    everywhere(|world| {
        let app = world.start()?;
        let (kept, revoked) = (app.publish(ADA, "Engines")?, app.publish(ADA, "Looms")?);
        app.run(app.oblivio.suspend(ADA, &Origin::default()))?;
        app.post(ADA, json!({ "title": "New", "body": "" })).expect(403)?.saying("suspended")?;
        app.post(ADA, json!({ "title": "New", "body": "", "slug": kept })).expect(403)?;
        app.revoke(ADA, &revoked).expect(204)?;
        assert_eq!(world.rows_of(ADA)?, [kept.as_str()]);
        app.ensure_whole(&kept, "Engines")?;

        app.run(app.oblivio.reinstate(ADA, &Origin::default()))?;
        app.publish(ADA, "New").map(drop)
    })
}

#[test]
fn a_cancel_after_the_worker_listed_the_case_keeps_the_shares() -> Result<()> {
    everywhere(|world| {
        if world.db.backend() == Backend::Sqlite {
            // Otherwise the worker's read would hold up the cancel.
            world.db.execute("PRAGMA journal_mode = WAL")?;
        }
        let app = world.start()?;
        let slug = app.publish(ADA, "Engines")?;
        app.request(ADA, "1h")?;
        world.wait_hours(2);
        // The worker first reports progress as it reads the rows of the cases that it has listed.
        let ((is_reading, reading), (go_on, may_go_on)) =
            (std::sync::mpsc::channel(), std::sync::mpsc::channel::<()>());
        let may_go_on = Mutex::new(may_go_on);
        let worker = app.oblivio.clone().on_progress(move |_| {
            let _ = is_reading.send(());
            let _ = tokio::task::block_in_place(|| may_go_on.lock().unwrap().recv());
        });
        let turn = app.spawn(async move { worker.work_once().await });
        reading.recv()?;
        app.run(app.oblivio.cancel(ADA, &Origin::default()))?;
        drop(go_on);

        assert_eq!(app.run(turn)??.erased, 0);
        assert_eq!(app.tick()?.erased, 0);
        app.ensure_whole(&slug, "Engines")?;
        app.publish(ADA, "Back").map(drop)
    })
}

#[test]
fn an_account_is_not_erased_while_its_objects_cannot_be_removed() -> Result<()> {
    everywhere(|world| {
        let app = world.start()?;
        let (slug, kept) = (app.publish(ADA, "Engines")?, app.publish(BOB, "Bob's")?);
        let outage = app.traps.fail("before remove", "");
        app.request(ADA, "0s")?;
        assert_eq!(app.run(app.oblivio.work_once())?.erased, 0);
        app.ensure_reads(&slug, 410)?;
        assert!(world.has_logged("shares could not be ended"));
        drop(outage);
        assert_eq!(app.run(app.oblivio.work_once())?.erased, 1);
        app.ensure_gone(&slug)?;
        app.ensure_whole(&kept, "Bob's")
    })
}

#[test]
fn an_object_under_a_legal_hold_keeps_the_case_open() -> Result<()> {
    let Some(world) = Backend::Postgres
        .is_available()
        .then(|| World::on(Backend::Postgres))
        .transpose()?
        .flatten()
    else {
        return Ok(());
    };
    let app = world.start()?;
    let (slug, kept) = (app.publish(ADA, "Engines")?, app.publish(BOB, "Bob's")?);
    world.bucket.as_ref().unwrap().put_held(&format!("shares/{slug}/1.json"))?;
    app.revoke(ADA, &slug).expect(204)?;
    assert!(world.has_logged("under a lock"));

    app.request(ADA, "0s")?;
    app.tick()?;
    world.wait_hours(40 * DAY);
    app.tick()?;
    let case = app.run(app.oblivio.status(ADA))?;
    assert_ne!(case.state, Some(CaseState::Closed));
    assert!(json!(case).to_string().contains("stores.shares"), "{case:?}");
    assert_eq!(world.objects_of(&slug)?, ["1.json"]);
    app.ensure_reads(&slug, 410)?;
    app.ensure_whole(&kept, "Bob's")
}

#[test]
fn an_erasure_in_the_applications_transaction_ends_the_shares_too() -> Result<()> {
    everywhere(|world| {
        let app = world.start()?;
        let (slug, kept) = (app.publish(ADA, "Engines")?, app.publish(BOB, "Bob's")?);
        app.run(async {
            match app.oblivio.pool() {
                Pool::Sqlite(pool) => {
                    let mut transaction = pool.begin().await?;
                    app.oblivio.erase_within(&mut transaction, ADA).await?;
                    transaction.commit().await?;
                }
                Pool::Postgres { pool, begin, .. } => {
                    let mut transaction = pool.begin_with(sqlx::AssertSqlSafe(begin)).await?;
                    app.oblivio.erase_within(&mut transaction, ADA).await?;
                    transaction.commit().await?;
                }
                pool => anyhow::bail!("{pool:?}"),
            }
            Ok(())
        })?;
        app.ensure_reads(&slug, 410)?;
        app.run(app.oblivio.work_once())?;
        app.ensure_gone(&slug)?;
        app.ensure_whole(&kept, "Bob's")
    })
}

#[test]
fn shares_that_a_backup_brings_back_end_again() -> Result<()> {
    everywhere(|world| {
        let app = world.start()?;
        let (slug, kept) = (app.publish(ADA, "Engines")?, app.publish(BOB, "Bob's")?);
        let columns =
            "slug, owner, title, claimed, version, fence, published_at, live_until, preview_gaps";
        let row =
            world.db.query(&format!("SELECT {columns} FROM oblivio_shares WHERE owner = '1'"))?;
        let row: Vec<_> = row[0].iter().flatten().map(|cell| format!("'{cell}'")).collect();
        app.request(ADA, "0s")?;
        app.tick()?;
        world.wait_hours(40 * DAY);
        app.tick()?;

        world.db.execute(&format!(
            "INSERT INTO users VALUES (1, 'ada@example.test', 'active', '2020-01-01');
             INSERT INTO oblivio_shares VALUES ({}); UPDATE oblivio_shares_slugs SET ended_at = NULL",
            row.join(", ")
        ))?;
        world.plant(&[format!("shares/{slug}/1.json"), format!("shares/{slug}/1.png")])?;
        assert_eq!(app.run(app.oblivio.work_once())?.restored, 1);
        app.ensure_gone(&slug)?;
        app.ensure_whole(&kept, "Bob's")
    })
}

#[test]
fn an_account_with_more_shares_than_a_batch_loses_them_all() -> Result<()> {
    everywhere(|world| {
        let app = world.start()?;
        let kept = app.publish(BOB, "Bob's")?;
        let slugs: Vec<_> = (0..450).map(|number| format!("{number:032x}")).collect();
        let values = |rest: &str| {
            slugs.iter().map(|slug| format!("('{slug}', {rest})")).collect::<Vec<_>>().join(", ")
        };
        world.db.execute(&format!(
            "INSERT INTO oblivio_shares_slugs VALUES {}; INSERT INTO oblivio_shares VALUES {}",
            values("NULL"),
            values(&format!("'1', 'Planted', 1, 1, 1, 0, {}, ''", i64::MAX)),
        ))?;
        world.plant(&Vec::from_iter(
            slugs.iter().step_by(9).map(|slug| format!("shares/{slug}/1.json")),
        ))?;
        app.request(ADA, "0s")?;
        assert_eq!(app.run(app.oblivio.work_once())?.erased, 1);
        assert_eq!(world.column("SELECT slug FROM oblivio_shares")?, [kept.as_str()]);
        assert_eq!(
            world
                .column("SELECT slug FROM oblivio_shares_slugs WHERE ended_at > 0 ORDER BY slug")?,
            slugs
        );
        assert_eq!(world.keys()?.len(), 2);
        app.ensure_whole(&kept, "Bob's")
    })
}
