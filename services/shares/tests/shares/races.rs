//! Two things at once, with one of them held at the worst moment.

use anyhow::Result;
use oblivio_shares::{Author, Draft, Error};
use serde_json::json;
use tokio::task::JoinHandle;

use crate::world::{ADA, BOB, Process, everywhere};

fn publish_meanwhile(app: &Process, title: &str) -> JoinHandle<Result<String, Error>> {
    let (shares, draft) = (app.shares.clone(), Draft::new(title, ""));
    app.spawn(async move { shares.publish(&Author::new(ADA, "ada"), draft).await })
}

fn replace_meanwhile(app: &Process, slug: &str, title: &str) -> JoinHandle<Result<(), Error>> {
    let (shares, slug, draft) = (app.shares.clone(), slug.to_owned(), Draft::new(title, ""));
    app.spawn(async move { shares.replace(&Author::new(ADA, "ada"), &slug, draft).await })
}

#[test]
fn a_drawing_that_ends_after_a_revoke_is_not_kept() -> Result<()> {
    everywhere(|world| {
        let app = world.start()?;
        for (point, ending) in
            [("before read", ".json"), ("before write", ".png"), ("after write", ".png")]
        {
            let drawing = app.traps.hold(point, ending);
            let slug = app
                .post(ADA, json!({ "title": "Engines", "body": "" }))
                .expect(201)?
                .member("slug")?;
            drawing.wait()?;
            app.revoke(ADA, &slug).expect(204)?;
            drop(drawing);
            app.settle();
            app.ensure_gone(&slug)?;
        }
        Ok(())
    })
}

#[test]
fn a_drawing_that_ends_after_a_replace_or_an_erasure_is_not_kept() -> Result<()> {
    everywhere(|world| {
        let app = world.start()?;
        let kept = app.publish(BOB, "Bob's")?;
        let drawing = app.traps.hold("before write", "1.png");
        let slug =
            app.post(ADA, json!({ "title": "Engines", "body": "" })).expect(201)?.member("slug")?;
        drawing.wait()?;
        app.post(ADA, json!({ "title": "Looms", "body": "", "slug": slug })).expect(200)?;
        drop(drawing);
        app.settle();
        assert_eq!(world.objects_of(&slug)?, ["2.json", "2.png"]);

        let drawing = app.traps.hold("before write", ".png");
        app.post(ADA, json!({ "title": "Cards", "body": "", "slug": slug })).expect(200)?;
        drawing.wait()?;
        app.request(ADA, "0s")?;
        assert_eq!(app.tick()?.erased, 1);
        drop(drawing);
        app.settle();
        app.ensure_gone(&slug)?;
        app.ensure_whole(&kept, "Bob's")
    })
}

#[test]
fn publishes_that_an_erasure_overtakes_fail_and_leave_nothing() -> Result<()> {
    everywhere(|world| {
        let app = world.start()?;
        let (old, kept) = (app.publish(ADA, "Engines")?, app.publish(BOB, "Bob's")?);
        let holds =
            [("before write", "1.json"), ("after write", "1.json"), ("before write", "2.json")];
        let holds = holds.map(|(point, ending)| app.traps.hold(point, ending));
        let publishes = [publish_meanwhile(&app, "One"), publish_meanwhile(&app, "Two")];
        let replace = replace_meanwhile(&app, &old, "Three");
        holds.iter().try_for_each(|hold| hold.wait())?;
        let slugs = world.rows_of(ADA)?;
        assert_eq!(slugs.len(), 3);

        app.request(ADA, "0s")?;
        assert_eq!(app.tick()?.erased, 1);
        drop(holds);
        for publish in publishes {
            assert!(matches!(app.run(publish)?, Err(Error::Suspended)));
        }
        assert!(matches!(app.run(replace)?, Err(Error::Ended)));
        slugs.iter().try_for_each(|slug| app.ensure_gone(slug))?;
        app.ensure_whole(&kept, "Bob's")
    })
}

#[test]
fn a_publish_in_the_middle_of_an_erasure_is_refused() -> Result<()> {
    everywhere(|world| {
        let app = world.start()?;
        let slug = app.publish(ADA, "Engines")?;
        app.request(ADA, "0s")?;
        let (erasure, oblivio) = (app.traps.hold("after remove", ""), app.oblivio.clone());
        let turn = app.spawn(async move { oblivio.work_once().await });
        erasure.wait()?;
        app.post(ADA, json!({ "title": "Late", "body": "" })).expect(403)?;
        let kept = app.publish(BOB, "Bob's")?;
        drop(erasure);
        assert_eq!(app.run(turn)??.erased, 1);
        app.ensure_gone(&slug)?;
        assert_eq!(world.keys()?.len(), 2);
        app.ensure_whole(&kept, "Bob's")
    })
}

/// The row's insert is held by a lock on its table, which the request does not need.
#[test]
fn a_publish_that_passed_the_gate_just_before_the_request_is_refused() -> Result<()> {
    everywhere(|world| {
        if !world.db.backend().is_postgres() {
            return Ok(());
        }
        let (app, mut lock) = (world.start()?, world.db.connect()?);
        lock.execute("BEGIN; LOCK TABLE oblivio_shares_slugs")?;
        let publish = publish_meanwhile(&app, "Late");
        let waiting = "SELECT mode FROM pg_locks WHERE NOT granted AND relation = 'oblivio_shares_slugs'::regclass";
        oblivio_testkit::eventually("the publish waits", || Ok(world.column(waiting)?.pop()))?;
        app.request(ADA, "14d")?;
        lock.execute("COMMIT")?;
        assert!(matches!(app.run(publish)?, Err(Error::Suspended)));
        assert_eq!((world.keys()?, world.rows_of(ADA)?), (vec![], vec![]));
        Ok(())
    })
}

#[test]
fn a_sweep_during_a_publish_takes_nothing() -> Result<()> {
    everywhere(|world| {
        let app = world.start()?;
        for point in ["before write", "after write"] {
            let old = app.publish(ADA, "Old")?;
            let holds = [app.traps.hold(point, "1.json"), app.traps.hold(point, "2.json")];
            let (publish, replace) =
                (publish_meanwhile(&app, "New"), replace_meanwhile(&app, &old, "Replaced"));
            holds.iter().try_for_each(|hold| hold.wait())?;
            assert_eq!(app.sweep()?, Default::default());
            drop(holds);
            let (new, ()) = (app.run(publish)??, app.run(replace)??);
            app.settle();
            app.ensure_whole(&new, "New")?;
            app.ensure_whole(&old, "Replaced")?;
        }
        Ok(())
    })
}

#[test]
fn a_publish_that_outlasts_the_grace_fails_rather_than_lose_its_body() -> Result<()> {
    everywhere(|world| {
        let app = world.start()?;
        let old = app.publish(ADA, "Old")?;
        let holds =
            [app.traps.hold("after write", "1.json"), app.traps.hold("after write", "2.json")];
        let (publish, replace) =
            (publish_meanwhile(&app, "New"), replace_meanwhile(&app, &old, "Replaced"));
        holds.iter().try_for_each(|hold| hold.wait())?;
        world.wait_hours(2);
        let swept = app.sweep()?;
        assert_eq!((swept.ended, swept.removed), (1, 1));
        drop(holds);
        assert!(matches!(app.run(publish)?, Err(Error::Overtaken)));
        assert!(matches!(app.run(replace)?, Err(Error::Overtaken)));
        assert_eq!(world.keys()?.len(), 2);
        app.ensure_whole(&old, "Old")
    })
}

#[test]
fn a_replace_between_the_sweeps_listing_and_its_removals_loses_nothing() -> Result<()> {
    everywhere(|world| {
        let app = world.start()?;
        let slug = app.publish(ADA, "Old")?;
        let writing = app.traps.hold("after write", "2.json");
        let replace = replace_meanwhile(&app, &slug, "Replaced");
        writing.wait()?;
        world.wait_hours(2);
        let (listing, shares) = (app.traps.hold("after list", ""), app.shares.clone());
        let sweep = app.spawn(async move { shares.sweep().await });
        listing.wait()?;
        drop(writing);
        app.run(replace)??;
        drop(listing);
        app.run(sweep)??;
        app.settle();
        app.ensure_whole(&slug, "Replaced")
    })
}

#[test]
fn of_two_replaces_the_one_that_is_overtaken_is_told() -> Result<()> {
    everywhere(|world| {
        let app = world.start()?;
        let slug = app.publish(ADA, "Old")?;
        let slow = app.traps.hold("before write", "2.json");
        let replace = replace_meanwhile(&app, &slug, "Slow");
        slow.wait()?;
        app.post(ADA, json!({ "title": "Quick", "body": "", "slug": slug })).expect(200)?;
        drop(slow);
        assert!(matches!(app.run(replace)?, Err(Error::Overtaken)));
        app.settle();
        app.ensure_whole(&slug, "Quick")
    })
}

#[test]
fn a_read_that_a_replace_or_a_revoke_overtakes_sees_what_came_of_it() -> Result<()> {
    everywhere(|world| {
        let app = world.start()?;
        let slug = app.publish(ADA, "Old")?;
        let read_during = |change: oblivio_testkit::Call, status| {
            let (reading, shares, slug) =
                (app.traps.hold("before read", ".json"), app.shares.clone(), slug.clone());
            let read = app.spawn(async move { shares.snapshot(&slug).await });
            reading.wait()?;
            change.expect(status)?;
            drop(reading);
            app.settle();
            anyhow::Ok(app.run(read)?)
        };
        let replace = app.post(ADA, json!({ "title": "New", "body": "", "slug": slug }));
        assert_eq!(read_during(replace, 200)??.title, "New");
        assert!(matches!(read_during(app.revoke(ADA, &slug), 204)?, Err(Error::Ended)));
        Ok(())
    })
}
