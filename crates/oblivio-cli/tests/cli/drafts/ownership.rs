//! What a person owns, and what they only touched.

use anyhow::Result;
use oblivio_testkit::Backend;

use super::{USERS, accepted, drafts, has, project};

#[test]
fn sessions_and_tokens_go_at_once_and_things_that_are_only_called_so_do_not() -> Result<()> {
    drafts(
        "CREATE TABLE sessions (id text PRIMARY KEY, user_id integer REFERENCES users, impersonated_by integer REFERENCES users);
         CREATE TABLE personal_access_tokens (id integer PRIMARY KEY, user_id integer NOT NULL, token text, revoked_by integer);
         CREATE TABLE yoga_sessions (id integer PRIMARY KEY, user_id integer NOT NULL REFERENCES users, title text);",
        &[
            "sessions.user_id = { action = \"delete\", at = \"revoke\" }",
            "sessions.impersonated_by = { action = \"delete\", at = \"revoke\" }",
            "personal_access_tokens.user_id = { action = \"delete\", to = \"users\", at = \"revoke\" }",
            "personal_access_tokens.revoked_by = \"detach users\"",
            "yoga_sessions.user_id = \"delete\"",
        ],
    )
}

#[test]
fn a_post_or_a_comment_stays_only_if_someone_elses_hangs_from_it() -> Result<()> {
    let setup = "
        CREATE TABLE posts (id integer PRIMARY KEY, user_id integer NOT NULL REFERENCES users, title text);
        CREATE TABLE comments (id integer PRIMARY KEY, post_id integer NOT NULL REFERENCES posts ON DELETE CASCADE,
            parent_id integer REFERENCES comments, user_id integer NOT NULL REFERENCES users, body text NOT NULL);
        INSERT INTO posts VALUES (1, 1, 'answered'), (2, 1, 'alone'), (3, 2, 'theirs');
        INSERT INTO comments VALUES (1, 1, NULL, 2, 'a'), (2, 2, NULL, 1, 'b'), (3, 3, NULL, 1, 'c'), (4, 3, 3, 1, 'd'),
            (5, 3, 4, 2, 'e'), (6, 3, NULL, 1, 'f');";
    for backend in crate::fixture::databases() {
        let project = project(backend, &format!("{USERS}{setup}"))?;
        accepted(&project)?;
        project.run_line("erase 1 --yes")?.ensure_code(0)?;
        let rows = project.db().query(
            "SELECT title FROM posts UNION ALL SELECT id || body FROM comments ORDER BY 1",
        )?;
        let rows = Vec::from_iter(rows.into_iter().flatten().flatten());
        assert_eq!(rows, ["1a", "4[deleted]", "5e", "answered", "theirs"]);
        assert!(
            project
                .db()
                .holds("SELECT count(*) = 2 FROM users WHERE email LIKE '%@example.test'")?
        );
    }
    Ok(())
}

#[test]
fn a_list_is_private_if_the_data_shows_only_its_owner_in_it() -> Result<()> {
    let lists = |writer: u8| {
        format!(
            "CREATE TABLE lists (id integer PRIMARY KEY, user_id integer NOT NULL REFERENCES users);
             CREATE TABLE todos (id integer PRIMARY KEY, list_id integer NOT NULL REFERENCES lists, user_id integer NOT NULL REFERENCES users, title text);
             INSERT INTO lists VALUES (1, 1); INSERT INTO todos VALUES (1, 1, 1, 'a'), (2, 1, {writer}, 'b');"
        )
    };
    drafts(
        &lists(1),
        &["lists.user_id = \"delete\"", "todos.user_id = \"delete\"", "![subject.set]"],
    )?;
    drafts(
        &lists(2),
        &["FROM todos other WHERE other.list_id = lists.id", "todos.user_id = { action = \"keep\""],
    )
}

#[test]
fn an_upload_that_other_rows_use_does_not_take_them() -> Result<()> {
    drafts(
        "CREATE TABLE images (id integer PRIMARY KEY, user_id integer NOT NULL REFERENCES users, path text);
         CREATE TABLE image_sizes (image_id integer NOT NULL REFERENCES images, width integer);
         CREATE TABLE products (id integer PRIMARY KEY, image_id integer NOT NULL REFERENCES images);",
        &["when = \"EXISTS (SELECT 1 FROM products other WHERE other.image_id = images.id)\"", "# erase = [\"{images.path}\"]"],
    )
}

#[test]
fn a_row_that_stays_loses_what_it_repeats_of_the_person() -> Result<()> {
    drafts(
        "CREATE TABLE edits (id integer PRIMARY KEY, author_id integer REFERENCES users, author_name text NOT NULL, ip text,
             locked_by integer REFERENCES users, locked boolean);",
        &[
            "edits.author_id = { action = \"detach\", set = { author_name = \"Deleted user\" }, clear = [\"ip\"] }",
            "edits.locked_by = { action = \"detach\", set = { locked = false } }",
        ],
    )
}

#[test]
fn records_that_the_law_may_want_are_put_on_a_clock() -> Result<()> {
    let setup = "
        CREATE TABLE orders (id integer PRIMARY KEY, user_id integer REFERENCES users ON DELETE CASCADE, email text);
        CREATE TABLE order_items (order_id integer NOT NULL REFERENCES orders, price integer);
        CREATE TABLE payments (id integer PRIMARY KEY, order_id integer NOT NULL REFERENCES orders, user_id integer REFERENCES users);
        INSERT INTO orders VALUES (1, 1, 'ann@example.test'); INSERT INTO order_items VALUES (1, 5); INSERT INTO payments VALUES (1, 1, 1);";
    let project = project(Backend::Sqlite, &format!("{USERS}{setup}"))?;
    has(
        &accepted(&project)?,
        &[
            "orders.user_id = { action = \"detach\", retain_for = \"10y\"",
            "Is that your retention period?",
        ],
    )?;
    project.run_line("erase 1 --yes")?.ensure_code(0)?;
    assert!(project.db().holds(
        "SELECT count(*) = 1 FROM orders, order_items, payments WHERE orders.user_id IS NULL"
    )?);
    Ok(())
}

#[test]
fn a_profile_with_a_key_of_its_own_stays_and_the_rules_reach_through_it() -> Result<()> {
    let setup = "
        CREATE TABLE customers (id integer PRIMARY KEY, user_id integer NOT NULL UNIQUE REFERENCES users, street text);
        CREATE TABLE orders (id integer PRIMARY KEY, customer_id integer NOT NULL REFERENCES customers);
        CREATE TABLE carts (id integer PRIMARY KEY, customer_id integer NOT NULL REFERENCES customers);
        INSERT INTO customers VALUES (7, 1, 'a'), (8, 2, 'b'), (9, 10, 'c'); INSERT INTO orders VALUES (1, 7); INSERT INTO carts VALUES (1, 7), (2, 8), (3, 9);";
    let project = project(Backend::Sqlite, &format!("{USERS}{setup}"))?;
    has(
        &accepted(&project)?,
        &[
            "tombstone = true",
            "Evidence: orders.customer_id cannot be NULL",
            "!the erasure is refused",
        ],
    )?;
    project.run_line("erase 1 2 --yes")?.ensure_code(0)?;
    let left = "SELECT id || coalesce(street, '-') FROM customers UNION ALL SELECT 'order' FROM orders UNION ALL SELECT 'cart' || id FROM carts";
    assert_eq!(
        Vec::from_iter(project.db().query(left)?.into_iter().flatten().flatten()),
        ["7-", "8-", "9c", "order", "cart3"]
    );
    Ok(())
}

/// In each, all but the account's own row is someone else's, or must stay for them.
#[test]
fn rows_that_only_look_like_the_persons_stay() -> Result<()> {
    for (setup, holds) in [
        (
            "CREATE TABLE clinics (id integer PRIMARY KEY, user_id integer NOT NULL REFERENCES users); INSERT INTO clinics VALUES (1, 1);
             ALTER TABLE users ADD clinic_id integer REFERENCES clinics; UPDATE users SET clinic_id = 1;",
            "SELECT count(*) = 2 FROM users JOIN clinics ON clinics.id = clinic_id WHERE users.id <> 1",
        ),
        (
            "CREATE TABLE rooms (id integer PRIMARY KEY, user_id integer NOT NULL REFERENCES users); INSERT INTO rooms VALUES (1, 1);
             CREATE TABLE stays (room_id integer NOT NULL REFERENCES rooms, guest_name text); INSERT INTO stays VALUES (1, 'Z');",
            "SELECT count(*) = 1 FROM stays",
        ),
        (
            "CREATE TABLE cached (user_id integer NOT NULL, uid integer NOT NULL, PRIMARY KEY (user_id, uid)); INSERT INTO cached VALUES (2, 1), (2, 2);",
            "SELECT count(*) = 2 FROM cached",
        ),
        (
            "CREATE TABLE applications (id integer PRIMARY KEY, user_id integer NOT NULL); INSERT INTO applications VALUES (1, 1);
             CREATE TABLE releases (app_id integer NOT NULL); INSERT INTO releases VALUES (1), (77), (78);",
            "SELECT count(*) = 3 FROM releases",
        ),
        ("CREATE TABLE plans (max_user integer); INSERT INTO plans VALUES (1), (2);", "SELECT sum(max_user) = 3 FROM plans"),
        (
            "CREATE TABLE leads (id integer PRIMARY KEY, user_id integer REFERENCES users, email text);
             INSERT INTO leads VALUES (1, 2, 'ann@example.test'), (2, 1, NULL);",
            "SELECT count(*) = 2 FROM leads WHERE email IS NULL",
        ),
        (
            "CREATE TABLE saved_addresses (user_id integer NOT NULL, email text); INSERT INTO saved_addresses VALUES (2, 'ann@example.test');",
            "SELECT count(*) = 1 FROM saved_addresses WHERE email IS NULL",
        ),
    ] {
        let project = project(Backend::Sqlite, &format!("{USERS}{setup}"))?;
        let draft = accepted(&project)?;
        project.run_line("erase 1 --yes")?.ensure_code(0)?;
        assert!(project.db().holds(holds)?, "{holds} after\n{draft}");
    }
    Ok(())
}

#[test]
fn many_questions_of_one_sort_share_a_line() -> Result<()> {
    let table = |at| {
        format!(
            "CREATE TABLE t{at} (id integer PRIMARY KEY, author_id integer NOT NULL REFERENCES users, title text);"
        )
    };
    let draft = accepted(&project(
        Backend::Sqlite,
        &format!("{USERS}{}", String::from_iter((10..40).map(table))),
    )?)?;
    has(
        &draft,
        &["t10, t11, t12", "and 22 more that are marked", "t39.author_id = \"delete\"  # review"],
    )?;
    assert_eq!(draft.matches("Are they the person's alone").count(), 1);
    Ok(())
}

#[test]
fn what_an_actor_did_stays_and_the_actor_loses_its_name() -> Result<()> {
    drafts(
        "CREATE TABLE actors (id integer PRIMARY KEY, user_id integer UNIQUE, name varchar(80) NOT NULL UNIQUE);
         CREATE TABLE edits (id integer PRIMARY KEY, actor integer NOT NULL, summary text);
         INSERT INTO actors VALUES (51, 1, 'a'), (52, 2, 'b'); INSERT INTO edits VALUES (1, 51, 'x'), (2, 52, 'y');",
        &["name = \"deleted-{unique}\"", "tombstone = true", "!edits.actor = \"delete"],
    )
}

#[test]
fn a_row_with_a_key_that_everyone_shares_is_only_signed() -> Result<()> {
    drafts(
        "CREATE TABLE reserved (zone text, word text, user_id integer NOT NULL, PRIMARY KEY (zone, word));",
        &["reserved.user_id = { action = \"keep\""],
    )
}

#[test]
fn a_column_that_repeats_the_persons_name_is_overwritten() -> Result<()> {
    drafts(
        "CREATE TABLE commit_log (id integer PRIMARY KEY, user_id integer, committer text, user_text text, merger text);
         INSERT INTO commit_log VALUES (1, 1, 'Ann L', 'ann', 'Bob'), (2, 2, 'Bob S', 'bob', 'Bob');",
        &["committer = \"Deleted user\"", "user_text = \"Deleted user\"", "!merger ="],
    )
}

#[test]
fn a_count_of_typed_children_counts_its_own_type() -> Result<()> {
    drafts(
        "CREATE TABLE articles (id integer PRIMARY KEY, comments_count integer);
         CREATE TABLE comments (id integer PRIMARY KEY, user_id integer NOT NULL, target_type text, target_id integer, body text);
         INSERT INTO articles VALUES (1, 1);
         INSERT INTO comments VALUES (1, 1, 'Article', 1, 'a'), (2, 2, 'Other', 1, 'b');",
        &["{ of = \"comments.target_id\", when = \"target_type = 'Article'\" }  # the data agrees"],
    )
}

#[test]
fn an_owner_makes_a_token_and_a_feed_their_own() -> Result<()> {
    drafts(
        "CREATE TABLE auth_tokens (id integer PRIMARY KEY, owner integer NOT NULL, token text);
         CREATE TABLE feeds (id integer PRIMARY KEY, owner_id integer NOT NULL, folder_id integer);",
        &["auth_tokens.owner = { action = \"delete\", to = \"users\", at = \"revoke\" }", "feeds.owner_id = \"delete users\""],
    )
}

#[test]
fn a_name_that_goes_on_after_owner_in_another_alphabet_gets_a_rule() -> Result<()> {
    drafts(
        "CREATE TABLE notes (id integer PRIMARY KEY, \"ownerübergabe_id\" integer REFERENCES users, body text);",
        &["notes.\"ownerübergabe_id\" = "],
    )
}
