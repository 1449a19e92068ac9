//! A migration rebuilds an SQLite table between two runs of an erasure, which renumbers its rows.

use anyhow::Result;
use oblivio_testkit::{Backend, SMALL_BATCHES};

use crate::fixture::{Fixture, without};
use crate::interference::{add_trigger, remove_trigger};

/// Account 1 has six posts. Those that end in `kept` have a reply by account 2.
const POSTS: &str = "
    CREATE TABLE posts (id text PRIMARY KEY, user_id integer REFERENCES users);
    CREATE TABLE replies (id integer PRIMARY KEY, post_id text REFERENCES posts, user_id integer REFERENCES users);
    INSERT INTO posts VALUES ('a', 1), ('b kept', 1), ('c', 1), ('d kept', 1), ('e', 1), ('f kept', 1);
    INSERT INTO replies VALUES (1, 'b kept', 2), (2, 'd kept', 2), (3, 'f kept', 2);";

const REBUILD: &str = "
    PRAGMA foreign_keys = off;
    CREATE TABLE new_posts (id text PRIMARY KEY, user_id integer REFERENCES users);
    INSERT INTO new_posts SELECT id, user_id FROM posts ORDER BY id DESC;
    DROP TABLE posts; ALTER TABLE new_posts RENAME TO posts";

const REPLIES: &str = "replies.post_id = 'delete'\nreplies.user_id = 'delete'\n";

#[test]
fn each_row_keeps_the_answer_of_its_own_condition() -> Result<()> {
    let rules = format!(
        "{REPLIES}posts.user_id = [
            {{ action = 'detach', when = 'EXISTS (SELECT 1 FROM replies r WHERE r.post_id = posts.id)' }},
            {{ action = 'delete' }},
        ]{SMALL_BATCHES}"
    );
    // The erasure stops at each of the posts in turn, so that the numbers move in every way.
    for last in ["a", "c", "e"] {
        let app = Fixture::extended(Backend::Sqlite, POSTS, &rules)?;
        let refuse = "SELECT RAISE(ABORT, 'no')";
        add_trigger(app.db(), "DELETE ON posts", &format!("OLD.id = '{last}'"), refuse)?;
        app.run("erase 1 --yes", 1)?;
        remove_trigger(app.db())?;
        app.db().execute(REBUILD)?;
        app.run("erase 1 --yes", 0)?;
        app.ensure_changed_as_by(&format!(
            "UPDATE posts SET user_id = NULL; DELETE FROM posts WHERE id NOT LIKE '%kept'; {}",
            without("1")
        ))?;
    }
    Ok(())
}

#[test]
fn a_spared_row_that_has_lost_children_is_named_by_its_primary_key() -> Result<()> {
    let more = "INSERT INTO replies VALUES (4, 'c', 2), (5, 'c', 2), (6, 'c', 2), (7, 'c', 2);";
    let rules = format!("{REPLIES}posts.user_id = 'delete'{SMALL_BATCHES}");
    let app = Fixture::extended(Backend::Sqlite, &format!("{POSTS}{more}"), &rules)?;
    let hand_over = "UPDATE posts SET user_id = 2 WHERE id = 'c'";
    add_trigger(app.db(), "DELETE ON replies", "OLD.id = 4", hand_over)?;
    app.run_saying("erase 1 --yes", 4, "posts:c (has lost rows of replies)")?;
    remove_trigger(app.db())?;
    app.db().execute(&format!("INSERT INTO posts VALUES ('z', 2); {REBUILD}"))?;
    app.run_saying("erase 1 --yes", 4, "posts:c (has lost rows of replies)").map(drop)
}
