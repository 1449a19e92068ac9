//! A kill between each two steps. Every step on the rows has a call to the storage before and after it.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use oblivio::Oblivio;
use oblivio_shares::{Author, Draft, Error, Shares};
use oblivio_testkit::eventually;
use serde_json::json;

use crate::world::{BOB, Process, World, slowly_everywhere};

struct Victim {
    oblivio: Oblivio,
    shares: Shares,
    author: Author,
    /// A share of theirs called "Old", which expires in a day.
    slug: String,
}

/// Kills `work` at each point in turn, until it ends before the next. After each kill and one more
/// tick, each share must be whole or gone. Returns each outcome: the titles that the victim had left.
fn kill_at_each_point(
    world: &World,
    work: impl Fn(Victim) -> futures_util::future::BoxFuture<'static, Result<()>>,
    prepare: impl Fn(&Process, &str) -> Result<()>,
) -> Result<BTreeSet<String>> {
    let (mut app, mut outcomes) = (world.start()?, BTreeSet::new());
    let kept = app.publish(BOB, "Bob's")?;
    for point in 0.. {
        let id = (100 + point).to_string();
        world.db.execute(&format!(
            "INSERT INTO users VALUES ({id}, 'u{id}@example.test', 'active', '2020-01-01')"
        ))?;
        let slug = app.publish_this(
            &id,
            json!({ "title": "Old", "body": "", "expires_at": world.in_hours(24) }),
        )?;
        prepare(&app, &id)?;
        let (trap, shares) = (app.traps.hold_after(point), app.shares.clone());
        let work = work(Victim {
            oblivio: app.oblivio.clone(),
            shares: shares.clone(),
            author: Author::new(&id, "u"),
            slug: slug.clone(),
        });
        let task = app.spawn(async move {
            work.await.unwrap();
            shares.settle().await;
        });
        eventually("it ends or is held", || {
            Ok((task.is_finished() || trap.has_sprung()).then_some(()))
        })?;
        if !trap.has_sprung() {
            drop(trap);
            app.run(task)?;
            break;
        }
        drop(app);

        world.wait_hours(2);
        app = world.start()?;
        let slugs = BTreeSet::from_iter(world.rows_of(&id)?.into_iter().chain([slug]));
        app.tick()?;
        let titles =
            judge(&app, &slugs).with_context(|| format!("after a kill at point {point}"))?;
        outcomes.insert(titles.join(", "));
        app.ensure_whole(&kept, "Bob's")?;
        for share in app.run(app.shares.list(&id))? {
            app.revoke(&id, &share.slug).expect(204)?;
        }
        assert_eq!(world.keys()?.len(), 2, "after a kill at point {point}");
    }
    Ok(outcomes)
}

fn judge(app: &Process, slugs: &BTreeSet<String>) -> Result<Vec<String>> {
    let mut titles = Vec::new();
    for slug in slugs {
        match app.run(app.shares.snapshot(slug)) {
            Err(Error::Ended) => app.ensure_gone(slug)?,
            snapshot => {
                let title = snapshot?.title;
                app.ensure_whole(slug, &title)?;
                titles.push(title);
            }
        }
    }
    titles.sort();
    Ok(titles)
}

fn these<const N: usize>(outcomes: [&str; N]) -> BTreeSet<String> {
    outcomes.map(str::to_owned).into()
}

#[test]
fn a_killed_publish_is_whole_or_never_shown() -> Result<()> {
    slowly_everywhere(|world| {
        let publish = async |victim: Victim| {
            victim.shares.publish(&victim.author, Draft::new("New", "")).await?;
            Ok(())
        };
        let outcomes =
            kill_at_each_point(world, |victim| Box::pin(publish(victim)), |_, _| Ok(()))?;
        assert_eq!(outcomes, these(["Old", "New, Old"]));
        Ok(())
    })
}

#[test]
fn a_killed_replace_leaves_the_old_share_or_the_new() -> Result<()> {
    slowly_everywhere(|world| {
        let replace = async |victim: Victim| {
            Ok(victim.shares.replace(&victim.author, &victim.slug, Draft::new("New", "")).await?)
        };
        let outcomes =
            kill_at_each_point(world, |victim| Box::pin(replace(victim)), |_, _| Ok(()))?;
        assert_eq!(outcomes, these(["Old", "New"]));
        Ok(())
    })
}

#[test]
fn a_killed_revoke_is_finished() -> Result<()> {
    slowly_everywhere(|world| {
        let revoke = async |victim: Victim| {
            Ok(victim.shares.revoke(&victim.author.id, &victim.slug).await?)
        };
        assert_eq!(
            kill_at_each_point(world, |victim| Box::pin(revoke(victim)), |_, _| Ok(()))?,
            these([""])
        );
        Ok(())
    })
}

#[test]
fn a_killed_expiry_is_finished() -> Result<()> {
    slowly_everywhere(|world| {
        let sweep = async |victim: Victim| Ok(victim.shares.sweep().await.map(drop)?);
        let expire = |_: &Process, _: &str| {
            world.wait_hours(25);
            Ok(())
        };
        assert_eq!(
            kill_at_each_point(world, |victim| Box::pin(sweep(victim)), expire)?,
            these([""])
        );
        Ok(())
    })
}

#[test]
fn a_killed_erasure_is_finished() -> Result<()> {
    slowly_everywhere(|world| {
        let erase = async |victim: Victim| Ok(victim.oblivio.work_once().await.map(drop)?);
        // Earlier victims' cases are closed first, or their later passes would add points for ever.
        let request = |app: &Process, id: &str| {
            world.wait_hours(12);
            app.tick()?;
            app.request(id, "0s")
        };
        assert_eq!(
            kill_at_each_point(world, |victim| Box::pin(erase(victim)), request)?,
            these([""])
        );
        assert_eq!(world.column("SELECT id FROM users ORDER BY id")?, ["1", "10"]);
        Ok(())
    })
}
