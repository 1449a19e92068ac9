//! What the sweep repairs and removes, and what it must leave.

use anyhow::Result;
use oblivio_testkit::eventually;

use crate::world::{ADA, World, everywhere, slowly_everywhere};

/// The objects of a slug that the database has never had.
fn orphan(number: usize, name: &str) -> String {
    format!("shares/{number:032x}/{name}")
}

#[test]
fn a_failed_drawing_fails_no_publish_and_the_sweep_repairs_it() -> Result<()> {
    everywhere(|world| {
        let app = world.start()?;
        let outage = app.traps.fail("before write", ".png");
        let (slug, other) = (app.publish(ADA, "Engines")?, app.publish(ADA, "Looms")?);
        assert!(world.has_logged("a preview waits for the sweep"));
        let [snapshot, preview, page] = app.reads(&slug).map(|read| read.send().unwrap().status);
        assert_eq!([snapshot, preview, page], [200, 404, 200]);
        let swept = app.sweep()?;
        assert_eq!((swept.drawn, swept.failed), (0, 2));

        drop(outage);
        assert_eq!(app.sweep()?.drawn, 2);
        assert_eq!(app.sweep()?, Default::default());
        app.ensure_whole(&slug, "Engines")?;
        app.ensure_whole(&other, "Looms")
    })
}

#[test]
fn objects_with_no_row_go_once_they_are_old_and_nothing_else_does() -> Result<()> {
    everywhere(|world| {
        let app = world.start()?;
        let slug = app.publish(ADA, "Engines")?;
        let foreign =
            ["avatars/1.png", "shares-old/1.json", "shares/notes.txt", "shares/logo/1.png"];
        world.plant(&foreign.map(str::to_owned))?;
        let kept = world.keys()?;
        world.plant(&[
            orphan(1, "1.json"),
            orphan(1, "1.png"),
            format!("shares/{slug}/1.png.0a1b.tmp"),
            format!("shares/{slug}/7.json"),
        ])?;
        assert_eq!(app.sweep()?, Default::default());

        world.wait_hours(2);
        assert_eq!(app.sweep()?.removed, 4);
        assert_eq!(world.keys()?, kept);
        // Version 7 was fenced, and the share can still be replaced.
        app.post(ADA, serde_json::json!({ "title": "Looms", "body": "", "slug": slug }))
            .expect(200)?;
        app.settle();
        app.ensure_whole(&slug, "Looms")
    })
}

#[test]
fn a_share_whose_row_was_deleted_gets_its_tombstones_time_from_the_sweep() -> Result<()> {
    everywhere(|world| {
        let app = world.start()?;
        let slug = app.publish(ADA, "Engines")?;
        // As `erase_within` does.
        world.db.execute("DELETE FROM oblivio_shares")?;
        assert_eq!(app.sweep()?.removed, 2);
        app.ensure_gone(&slug)
    })
}

#[test]
fn a_sweep_removes_five_hundred_and_the_next_goes_on_after_a_restart() -> Result<()> {
    slowly_everywhere(|world| {
        let app = world.start()?;
        let outage = app.traps.fail("before write", ".png");
        let slug = app.publish(ADA, "Engines")?;
        drop(outage);
        // More than a page, with a share's objects on both sides of the cap and of the page's end.
        let orphans: Vec<_> = (0..350)
            .flat_map(|n| ["1.json", "1.png", "2.json"].map(|name| orphan(n, name)))
            .collect();
        world.plant(&orphans)?;
        world.wait_hours(24 * 400);

        let swept = app.sweep()?;
        assert_eq!((swept.removed, swept.is_capped, swept.drawn), (500, true, 1));
        assert_eq!(world.keys()?[..550], orphans[500..]);
        drop(app);
        let app = world.start()?;
        for expected in [(500, true), (50, false), (0, false)] {
            let swept = app.sweep()?;
            assert_eq!((swept.removed, swept.is_capped), expected);
        }
        assert_eq!(world.keys()?.len(), 2);
        app.ensure_whole(&slug, "Engines")
    })
}

#[test]
fn objects_that_will_not_go_do_not_starve_the_rest() -> Result<()> {
    let world = World::local()?;
    let app = world.start()?;
    let stuck: Vec<_> = (0..600).map(|number| orphan(number, "1.png")).collect();
    world.plant(&stuck)?;
    world.plant(&[orphan(700, "1.json")])?;
    world.wait_hours(2);
    let outage = app.traps.fail("before remove", ".png");
    assert_eq!(
        [app.sweep()?, app.sweep()?].map(|swept| (swept.removed, swept.failed)),
        [(0, 500), (1, 499)]
    );
    assert_eq!(world.keys()?, stuck);
    drop(outage);
    assert_eq!(app.sweep()?.removed + app.sweep()?.removed, 600);
    Ok(())
}

#[test]
fn the_loop_goes_on_after_a_failure_until_it_is_stopped() -> Result<()> {
    let world = World::local()?;
    let app = world.start()?;
    world.plant(&[orphan(1, "1.json")])?;
    world.wait_hours(2);
    let (outage, shares) = (app.traps.fail("before list", ""), app.shares.clone());
    let (stop, stopped) = tokio::sync::oneshot::channel::<()>();
    let pause = std::time::Duration::from_millis(20);
    let sweeping =
        app.spawn(async move { shares.sweep_every(pause, async { drop(stopped.await) }).await });
    eventually("the failure is logged", || {
        Ok(world.has_logged("sweep of the shares failed").then_some(()))
    })?;
    drop(outage);
    let left = world.folder.path().join(format!("objects/{}", orphan(1, "1.json")));
    eventually("the orphan goes", || Ok((!left.exists()).then_some(())))?;
    drop(stop);
    Ok(app.run(sweeping)?)
}
