//! What must hold once the faults are over. The application itself checks that it was not held up.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};

use crate::world::{DOMAIN, FIRST_LEAVER, NEWCOMERS, PATIENT, World};

/// What a command's success has promised of an account.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Promised {
    Erasure,
    Return,
    /// It may go or stay, but not by halves.
    Nothing,
}

fn has_session(world: &World, id: u64) -> Result<bool> {
    world.project.db().holds(&format!("SELECT count(*) > 0 FROM sessions WHERE user_id = {id}"))
}

fn is_purged(world: &World, id: u64) -> bool {
    world.cdn.state().0.contains(&format!("{id}/"))
}

/// The account's rows, files and sign-in are gone.
pub fn ensure_gone(world: &World, id: u64) -> Result<()> {
    let has_row = format!(
        "SELECT count(*) FROM users WHERE id = {id} UNION SELECT count(*) FROM pages WHERE id = {id} ORDER BY 1 DESC"
    );
    ensure!(!world.project.db().holds(&has_row)?, "the row or the page of {id} is left");
    let events =
        format!("SELECT count(*) > 0 FROM events JOIN first_events USING (id) WHERE whose = -{id}");
    ensure!(!world.project.db().holds(&events)?, "events of {id} are left");
    if let Some(second) = &world.second {
        let clicks = format!("SELECT count(*) FROM clicks WHERE user_id = {id}");
        ensure!(second.query(&clicks)? == [[Some("0".to_owned())]], "clicks of {id} are left");
    }
    ensure!(is_purged(world, id), "the CDN was not told of {id}");
    ensure!(!world.uploads().join(format!("{id}/picture")).exists(), "the file of {id} is left");
    ensure!(!world.sign_in.state().users.contains_key(&id.to_string()), "{id} can sign in");
    Ok(())
}

/// The account has its file and its sign-in and, unless it is `pending`, is switched on.
fn ensure_there(world: &World, id: u64, is_pending: bool) -> Result<()> {
    let status = world.project.db().query(&format!("SELECT status FROM users WHERE id = {id}"))?;
    let status = status.concat().pop().flatten().context("its row is gone")?;
    let user =
        world.sign_in.state().users.get(&id.to_string()).cloned().context("its sign-in is gone")?;
    ensure!(world.uploads().join(format!("{id}/picture")).exists(), "its file is gone");
    ensure!(!is_purged(world, id), "its copies were purged");
    ensure!(!is_pending || !has_session(world, id)?, "it has a session");
    ensure!(
        (status != "active", user.is_suspended) == (is_pending, is_pending),
        "it is {status}, and {user:?}"
    );
    Ok(())
}

/// Takes out of `promised` the accounts whose case has closed, which nothing changes any more.
pub fn ensure_kept(
    world: &World,
    promised: &mut Vec<(u64, Promised)>,
    comments: &[u64],
    printed: &str,
) -> Result<()> {
    let mut printed = printed.to_owned();
    for id in 1..FIRST_LEAVER {
        ensure_there(world, id, id == PATIENT).with_context(|| format!("account {id}"))?;
        ensure!(id == PATIENT || has_session(world, id)?, "the session of {id} is gone");
    }
    for (id, promise) in std::mem::take(promised) {
        let status = world.project.run_line(&format!("status {id} --history --json"))?;
        let state = status.json()?["state"].take();
        promised.extend((state != "closed").then_some((id, promise)));
        let kept = match (state.as_str(), promise) {
            (Some("closed"), Promised::Erasure | Promised::Nothing) => {
                printed +=
                    &world.project.run_line(&format!("receipt show {id}"))?.ensure_code(0)?.stdout;
                ensure_gone(world, id)
            }
            (Some("cancelled"), Promised::Return | Promised::Nothing)
            | (None, Promised::Nothing) => ensure_there(world, id, false),
            (Some("pending"), Promised::Nothing) => ensure_there(world, id, true),
            _ => Err(anyhow::anyhow!("{promise:?} was promised")),
        };
        kept.with_context(|| format!("account {id}: {status}"))?;
        printed += &status.stdout;
    }
    ensure_rows_follow_their_owners(world, comments)?;
    ensure_subtrees_are_whole(world)?;
    ensure_second_follows_main(world)?;
    ensure!(!printed.contains(DOMAIN), "an address was printed");
    match &world.state {
        Some(state) => {
            ensure!(state.contents()?.tables_holding(DOMAIN).is_empty(), "the state has an address")
        }
        None => {
            for file in std::fs::read_dir(world.project.folder().join(".oblivio"))? {
                let bytes = std::fs::read(file?.path())?;
                ensure!(
                    !String::from_utf8_lossy(&bytes).contains(DOMAIN),
                    "the state has an address"
                );
            }
        }
    }
    Ok(())
}

fn ensure_rows_follow_their_owners(world: &World, comments: &[u64]) -> Result<()> {
    let db = world.project.db();
    for table in ["posts", "events", "comments"] {
        let lost = db.query(&format!(
            "SELECT id, -whose FROM first_{table} WHERE -whose IN (SELECT id FROM users)
             EXCEPT SELECT id, user_id FROM {table}"
        ))?;
        ensure!(lost.is_empty(), "{table} lost {lost:?}");
    }
    let detached = "SELECT count(*) FROM comments JOIN first_comments USING (id)
        WHERE coalesce(post_id, -1) <> coalesce((SELECT id FROM posts WHERE id = -under), -1)";
    ensure!(!db.holds(detached)?, "a comment left a post that stays");
    let orphans = db.query("SELECT user_id FROM events EXCEPT SELECT id FROM users")?;
    ensure!(orphans.is_empty(), "events are left of {orphans:?}");
    ensure!(
        world.number("SELECT count(*) FROM invoices")? == world.last,
        "a retained invoice is gone"
    );
    let authors = db.query("SELECT id FROM users EXCEPT SELECT id FROM pages")?;
    ensure!(
        authors.is_empty(),
        "the pages of {authors:?} are gone; those above {NEWCOMERS} have taken a freed handle"
    );
    let there =
        BTreeSet::from_iter(db.query("SELECT id FROM comments")?.into_iter().flatten().flatten());
    let lost = Vec::from_iter(comments.iter().filter(|id| !there.contains(&id.to_string())));
    ensure!(lost.is_empty(), "of {} new comments, {lost:?} are lost", comments.len());
    Ok(())
}

fn ensure_subtrees_are_whole(world: &World) -> Result<()> {
    let db = world.project.db();
    for (parents, children) in [("projects", "tasks"), ("teams", "documents")] {
        let lost = db.query(&format!(
            "SELECT id FROM first_tasks WHERE -under IN (SELECT id FROM {parents})
             EXCEPT SELECT id FROM {children}"
        ))?;
        ensure!(lost.is_empty(), "{parents} that stay have lost the {children} {lost:?}");
        let lost = db.query(&format!(
            "SELECT id FROM first_projects WHERE -whose IN (SELECT id FROM users)
             EXCEPT SELECT id FROM {parents}"
        ))?;
        ensure!(lost.is_empty(), "people who stay have lost the {parents} {lost:?}");
    }
    let unowned =
        db.query("SELECT id FROM teams EXCEPT SELECT team_id FROM members WHERE role = 'owner'")?;
    ensure!(unowned.is_empty(), "the teams {unowned:?} have no owner");
    Ok(())
}

/// The second database has a click and a view for each of the first posts that is left, and no other.
fn ensure_second_follows_main(world: &World) -> Result<()> {
    let Some(second) = &world.second else { return Ok(()) };
    let posts =
        world.project.db().query("SELECT id FROM posts JOIN first_posts USING (id) ORDER BY id")?;
    for table in ["clicks", "views"] {
        let rows = second.query(&format!("SELECT id FROM {table} ORDER BY id"))?;
        ensure!(rows == posts, "{} {table} are left, for {} posts", rows.len(), posts.len());
    }
    Ok(())
}
