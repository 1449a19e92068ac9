//! References that no foreign key declares.

use anyhow::Result;
use oblivio_testkit::Backend;

use super::{USERS, accepted, drafts, drafts_alone, has, project};
use crate::fixture::databases;

#[test]
fn a_name_points_where_the_data_lets_it() -> Result<()> {
    drafts(
        "CREATE TABLE repositories (id integer PRIMARY KEY, user_id integer NOT NULL);
         CREATE TABLE builds (id integer PRIMARY KEY, repo_id integer NOT NULL, merger_id integer, sponsor_id integer,
             assigned_to_id integer, payee_id integer, github_user_id integer, author text, server_id integer);
         INSERT INTO repositories VALUES (1, 1);
         INSERT INTO builds VALUES (1, 1, 2, 7001, 1, NULL, 1, 'Ann', 1), (2, 1, 10, 7002, 2, NULL, 2, 'Bob', 2);",
        &[
            "builds.merger_id = \"detach users\"",
            "builds.assigned_to_id = \"detach users\"",
            "\"builds.payee_id\" = \"No foreign key says",
            "\"builds.github_user_id\" = \"an id at another service\"",
            "builds.repo_id = \"delete repositories\"",
            "!builds.sponsor_id",
            "!builds.server_id",
            "!builds.author =",
        ],
    )
}

#[test]
fn a_column_that_uses_zero_for_nobody_gets_zero() -> Result<()> {
    drafts(
        "CREATE TABLE tickets (id integer PRIMARY KEY, assignee_id integer NOT NULL); INSERT INTO tickets VALUES (1, 0), (2, 1);",
        &[
            "tickets.assignee_id = { action = \"detach\", to = \"users\", replace_with = 0 }",
            "![subject.set]",
        ],
    )
}

#[test]
fn a_long_key_is_found_under_any_name_and_inside_text() -> Result<()> {
    let key = "9b2f6c1e-3a44-4f0e-8d55-0c1d2e3f4a5b";
    drafts_alone(
        &format!(
            "CREATE TABLE users (id uuid PRIMARY KEY, email text); INSERT INTO users VALUES ('{key}', NULL);
             CREATE TABLE verification (value text NOT NULL); INSERT INTO verification VALUES ('{key}');
             CREATE TABLE jobs (id integer PRIMARY KEY, whom text, trace text, line text);
             INSERT INTO jobs VALUES (1, '{key}', '00000000-3a44-4f0e-8d55-0c1d2e3f4a5b', 'run by {key}.');"
        ),
        &["jobs.whom = \"detach users\"", "jobs.line = { action = \"detach\", to = \"users\", pattern = \"*{}*\" }", "verification.value = { action = \"delete\", to = \"users\", pattern = \"*{}*\", at = \"revoke\" }",
"!jobs.trace", "!9b2f"],
    )
}

#[test]
fn an_id_with_a_type_is_never_matched_without_it() -> Result<()> {
    drafts(
        r"CREATE TABLE notes (id integer PRIMARY KEY, user_id integer NOT NULL);
         CREATE TABLE media (id integer PRIMARY KEY, model_type text NOT NULL, model_id integer NOT NULL);
         INSERT INTO media VALUES (1, 'App\Models\Note', 1), (2, 'Ann''s thing', 1);",
        &[
            r#"{ action = "delete", to = "users", when = "model_type = 'App\\Models\\User'" }"#,
            r#"{ action = "delete", to = "notes", when = "model_type = 'App\\Models\\Note'" }"#,
        ],
    )
}

#[test]
fn keys_and_addresses_are_found_inside_json_and_text() -> Result<()> {
    drafts(
        r#"CREATE TABLE boards (id integer PRIMARY KEY, watcher_ids text, editor_ids text, layout text, remark text, plain text);
           INSERT INTO boards VALUES (1, '[1, 2]', '1,2', '{"cards": [{"ownerId": 2, "width": 1}], "ann@example.test": 1}',
               'write to ann@example.test!', 'no @ here');"#,
        &[
            "boards.watcher_ids = { action = \"detach\", to = \"users\", path = \"$[*]\" }",
            "\"boards.editor_ids\" = \"a list that is not JSON",
            "path = \"$..ownerId\"",
            "boards.remark = { action = \"detach\", to = \"@email\", pattern = \"*{}*\" }",
            "!width",
            "!boards.plain",
        ],
    )
}

#[test]
fn an_address_takes_its_row_only_where_the_row_is_about_it() -> Result<()> {
    drafts(
        "CREATE TABLE invitations (id integer PRIMARY KEY, email text NOT NULL);
         CREATE TABLE password_reset_tokens (email text PRIMARY KEY, token text);
         CREATE TABLE shops (id integer PRIMARY KEY, contact_email text NOT NULL, reply_email text, welcome_email text);
         INSERT INTO shops VALUES (1, 'ann@example.test', NULL, 'Dear customer');
         CREATE TABLE suppressions (email text PRIMARY KEY);",
        &[
            "invitations.email = \"delete @email\"",
            "password_reset_tokens.email = { action = \"delete\", to = \"@email\", at = \"revoke\" }",
            "shops.contact_email = { action = \"detach\", to = \"@email\", replace_with = \"{unique}@erased.invalid\" }",
            "shops.reply_email = \"detach @email\"",
            "\"shops.welcome_email\" = \"no account's address was found there\"",
            "suppressions.email = { action = \"keep\"",
        ],
    )
}

#[test]
fn tables_larger_than_the_sample_are_judged_by_lookups() -> Result<()> {
    let series = "WITH RECURSIVE series (n) AS (SELECT 100 UNION ALL SELECT n + 1 FROM series WHERE n < 1500)";
    let setup = format!(
        "{USERS} {series} INSERT INTO users SELECT n, n || '@example.test', NULL FROM series;
         CREATE TABLE songs (id integer PRIMARY KEY, publisher_id integer, composer_id integer, likes_count integer, stars_count integer);
         {series} INSERT INTO songs SELECT n, 2, 9000 + n, 1, 3 FROM series;
         CREATE TABLE likes (song_id integer, user_id integer, PRIMARY KEY (song_id, user_id));
         CREATE TABLE stars (song_id integer, user_id integer, PRIMARY KEY (song_id, user_id));
         INSERT INTO likes SELECT id, 1 FROM songs; INSERT INTO stars SELECT id, 1 FROM songs;"
    );
    for backend in databases().filter(|backend| *backend != Backend::PgBouncer) {
        has(
            &accepted(&project(backend, &setup)?)?,
            &[
                "songs.publisher_id = \"detach users\"  # it only refers to the person",
                "!songs.composer_id",
                "\"songs.likes_count\" = \"likes.song_id\"  # the data agrees",
                "\"songs.stars_count\" = \"songs.stars_count looks like a count",
            ],
        )?;
    }
    Ok(())
}

#[test]
fn a_prefix_on_every_column_is_read_past() -> Result<()> {
    drafts(
        "CREATE TABLE watchlist (wl_id integer PRIMARY KEY, wl_user integer NOT NULL, wl_title text);
         CREATE TABLE reminders (r_id integer PRIMARY KEY, r_wl_id integer NOT NULL);
         CREATE TABLE alerts (a_id integer PRIMARY KEY, a_watchlist integer NOT NULL);
         INSERT INTO watchlist VALUES (7, 1, 'a'), (8, 2, 'b'); INSERT INTO reminders VALUES (1, 7); INSERT INTO alerts VALUES (1, 8);",
        &[
            "watchlist.wl_user = \"delete users\"",
            "reminders.r_wl_id = \"delete watchlist\"",
            "alerts.a_watchlist = \"delete watchlist\"",
        ],
    )
}

#[test]
fn a_bare_name_is_no_reference_where_other_columns_end_in_id() -> Result<()> {
    drafts(
        "CREATE TABLE pages (id integer PRIMARY KEY, user_id integer NOT NULL);
         CREATE TABLE quotes (id integer PRIMARY KEY, page integer NOT NULL);
         INSERT INTO pages VALUES (1, 1), (2, 2); INSERT INTO quotes VALUES (1, 1), (2, 2);",
        &["pages.user_id = \"delete users\"", "!quotes.page"],
    )
}

#[test]
fn a_tables_own_key_is_no_typed_id() -> Result<()> {
    drafts(
        "CREATE TABLE entries (entry_id integer PRIMARY KEY, entry_type text, line text);
         INSERT INTO entries VALUES (1, 'user', 'a'), (2, 'user', 'b');",
        &["!entries.entry_id = "],
    )
}

#[test]
fn an_id_may_be_run_together_with_a_tables_name() -> Result<()> {
    drafts(
        "CREATE TABLE lms_boards (id integer PRIMARY KEY, userid integer NOT NULL, paid integer);
         CREATE TABLE lms_widgets (id integer PRIMARY KEY, boardid integer NOT NULL, grid integer);",
        &["lms_widgets.boardid = \"delete lms_boards\"", "!paid", "!grid"],
    )
}

#[test]
fn a_word_for_a_person_gives_way_to_a_table_of_that_name() -> Result<()> {
    drafts(
        "CREATE TABLE hosts (id integer PRIMARY KEY, name text, proxy_host_id integer);
         CREATE TABLE hosts_groups (id integer PRIMARY KEY, host_id integer NOT NULL, group_id integer NOT NULL);
         CREATE TABLE outages (id integer PRIMARY KEY, failed_hostid integer NOT NULL);",
        &["!host_id", "!group_id", "!failed_hostid"],
    )
}
