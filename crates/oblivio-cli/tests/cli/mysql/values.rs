//! Collations, types, and the policy's own SQL.

use anyhow::Result;

use super::{on_both, on_both_alone};
use crate::fixture::without;

#[test]
fn a_foreign_key_holds_however_its_collation_lets_it_be_spelt() -> Result<()> {
    let setup = "
        CREATE TABLE users (handle varchar(20) PRIMARY KEY, posts integer);
        CREATE TABLE posts (id integer PRIMARY KEY, author varchar(20), editor varchar(20),
            FOREIGN KEY (author) REFERENCES users (handle) ON DELETE CASCADE,
            FOREIGN KEY (editor) REFERENCES users (handle) ON DELETE CASCADE);
        INSERT INTO users VALUES ('jose', 0), ('zoë', 9);
        INSERT INTO posts VALUES (1, 'JOSÉ', 'zoe'), (2, 'Zoe', 'josé'), (3, 'jose', NULL)";
    let policy = "version = 1\nsubject.table = 'users'\n[rules]\nposts.author = 'delete'\nposts.editor = 'detach'";
    on_both_alone(setup, policy, |app| {
        // The server would take this for the other account's key.
        app.project.run_line("erase zoe --yes")?;
        app.ensure_unchanged()?;
        assert_eq!(app.run("erase jose --yes --json", 0)?.json()?["tables"]["posts"]["deleted"], 2);
        app.ensure_changed_as_by(
            "UPDATE posts SET editor = NULL WHERE id = 2; DELETE FROM users WHERE handle = 'jose'",
        )
    })
}

#[test]
fn a_uuid_in_sixteen_bytes_is_a_uuid() -> Result<()> {
    let (ann, bob) = ("ff112233445566778899aabbccddeeff", "41414141414141414141414141414141");
    let setup = format!(
        "CREATE TABLE users (id binary(16) PRIMARY KEY);
         CREATE TABLE notes (id varbinary(8) PRIMARY KEY, user_id binary(16), FOREIGN KEY (user_id) REFERENCES users (id));
         CREATE TABLE jobs (id integer PRIMARY KEY, user_id char(36), INDEX (user_id));
         INSERT INTO users VALUES (X'{ann}'), (X'{bob}');
         INSERT INTO notes VALUES (X'ff00', X'{ann}'), ('a', X'{ann}'), ('', X'{ann}'), ('A', X'{bob}');
         INSERT INTO jobs VALUES (1, 'ff112233-4455-6677-8899-aabbccddeeff'), (2, '{bob}')"
    );
    let policy = "version = 1\nsubject.table = 'users'\n[rules]\nnotes.user_id = 'delete'\njobs.user_id = 'delete users'";
    on_both_alone(&setup, policy, |app| {
        app.run("erase FF112233-4455-6677-8899-AABBCCDDEEFF --yes", 0)?;
        app.ensure_changed_as_by(&format!(
            "DELETE FROM notes WHERE id <> 'A'; DELETE FROM jobs WHERE id = 1; DELETE FROM users WHERE id = X'{ann}'"
        ))
    })
}

#[test]
fn text_is_found_in_every_character_set() -> Result<()> {
    let setup = "
        UPDATE users SET email = 'żoë@example.test' WHERE id = 1;
        CREATE TABLE old (id integer PRIMARY KEY, email varchar(80), INDEX (email)) CHARSET latin1;
        CREATE TABLE raw (id integer PRIMARY KEY, email varbinary(80), body blob) CHARSET binary;
        INSERT INTO old VALUES (1, '?oë@example.test');
        INSERT INTO raw VALUES (1, 'ŻOË@example.test', ''), (2, 'zoe@example.test', X'ff00'), (3, '', 'to żoë@example.test')";
    on_both(setup, "old.email = 'delete @email'\nraw.email = 'delete @email'", |app| {
        app.run_saying("erase 1 --yes", 4, "raw.body")?;
        app.ensure_changed_as_by(&format!("DELETE FROM raw WHERE id = 1; {}", without("1")))
    })
}

#[test]
fn a_class_name_matches_with_one_backslash_or_two() -> Result<()> {
    let setup = r#"
        CREATE TABLE tokens (id integer PRIMARY KEY, "key" varchar(40), owner_id integer, other_id integer);
        INSERT INTO tokens VALUES (1, 'App\Models\User', 1, 2), (2, 'App\Models\User', 2, 1), (3, 'AppModelsUser', 1, 1)"#;
    let rules = r#"
        tokens.owner_id = { action = "delete", to = "users", when = """"key" = 'App\\Models\\User'""" }
        tokens.other_id = { action = "delete", to = "users", when = "`key` = 'App\\\\Models\\\\User'" }"#;
    on_both(setup, rules, |app| {
        app.run("erase 1 --yes", 0)?;
        app.ensure_changed_as_by(&format!("DELETE FROM tokens WHERE id < 3; {}", without("1")))
    })
}

#[test]
fn computed_values_see_the_row_as_it_was_and_may_query_its_table() -> Result<()> {
    let setup = "
        CREATE TABLE tasks (id integer PRIMARY KEY, user_id integer, a varchar(9), b varchar(9), n decimal(6, 2));
        INSERT INTO tasks VALUES (1, 1, 'x', 'y', 0), (2, 1, 'z', NULL, 0), (3, 2, 'v', 'w', 100)";
    let rules = "tasks.user_id = { action = 'detach', to = 'users', set = \
        { a = { sql = 'b' }, b = { sql = 'a' }, n = { sql = '(SELECT max(t.n) FROM tasks t) + user_id - 1' } } }";
    on_both(setup, rules, |app| {
        app.run("erase 1 --yes", 0)?;
        app.ensure_changed_as_by(&format!(
            "REPLACE INTO tasks VALUES (1, NULL, 'y', 'x', 100), (2, NULL, NULL, 'z', 100); {}",
            without("1")
        ))
    })
}

#[test]
fn a_cancelled_request_puts_back_every_type() -> Result<()> {
    let setup = "SET sql_mode = '';
        CREATE TABLE users (id integer PRIMARY KEY, state enum('1', '0'), live bit(1), until datetime, salt binary(4), flags json);
        INSERT INTO users VALUES (1, '1', 1, '0000-00-00 00:00:00', X'ff000100', '{\"a\": 1}'), (2, '1', 1, NULL, NULL, NULL)";
    let policy = "version = 1\n[subject]\ntable = 'users'\n\
        suspend = { state = 0, live = false, until = { sql = 'now()' }, salt = { sql = \"'x'\" }, flags = '{}' }";
    on_both_alone(setup, policy, |app| {
        app.run("request 1", 0)?;
        assert!(app.db().holds(
            "SELECT state = '0' AND live = 0 AND year(until) > 0 FROM users WHERE id = 1"
        )?);
        app.run("cancel 1", 0)?;
        app.ensure_unchanged()
    })
}

#[test]
fn the_servers_errors_quote_no_value() -> Result<()> {
    // A plan foresees no collision in a generated column, so it is the server that objects.
    let setup = "
        CREATE TABLE cards (
            id integer PRIMARY KEY, user_id integer, word varchar(9), copy varchar(9), n integer,
            twin varchar(9) AS (copy) STORED UNIQUE
        );
        INSERT INTO cards (id, user_id, word, copy, n) VALUES (1, 1, 'secret', NULL, 0), (2, 2, NULL, 'secret', 0)";
    for (column, words) in [("copy", "duplicate"), ("n", "does not fit")] {
        let rules = format!(
            "cards.user_id = {{ action = 'detach', to = 'users', set.{column}.sql = 'word' }}"
        );
        on_both(setup, &rules, |app| {
            assert!(!app.run_saying("erase 1 --yes", 1, words)?.says("secret"));
            app.ensure_unchanged()
        })?;
    }
    Ok(())
}

#[test]
fn keys_that_a_collation_tells_apart_are_different_people() -> Result<()> {
    let policy = "version = 1\nsubject.table = 'users'\n[rules]\nposts.author = 'delete users'";
    let pairs = [
        ("turkish", "irmak", "Irmak"),
        ("general", "kate", "\u{212a}ate"),
        ("czech", "chad", "cHad"),
    ];
    for (language, leaving, staying) in pairs {
        let text = format!("varchar(20) COLLATE utf8mb4_{language}_ci");
        let setup = format!(
            "CREATE TABLE users (handle {text} PRIMARY KEY);
             CREATE TABLE posts (id integer PRIMARY KEY, author {text});
             INSERT INTO users VALUES ('{leaving}'), ('{staying}');
             INSERT INTO posts VALUES (1, '{leaving}'), (2, '{staying}')"
        );
        on_both_alone(&setup, policy, |app| {
            app.run(&format!("erase {leaving} --yes"), 0)?;
            app.ensure_changed_as_by(&format!(
                "DELETE FROM posts WHERE id = 1; DELETE FROM users WHERE handle = '{leaving}'"
            ))
        })?;
    }
    Ok(())
}

#[test]
fn a_foreign_key_holds_with_spaces_after_it() -> Result<()> {
    let setup = "
        CREATE TABLE users (handle varchar(20) PRIMARY KEY) COLLATE utf8mb4_bin;
        CREATE TABLE posts (id integer PRIMARY KEY, author varchar(20), FOREIGN KEY (author) REFERENCES users (handle)) COLLATE utf8mb4_bin;
        INSERT INTO users VALUES ('ann'), ('Ann');
        INSERT INTO posts VALUES (1, 'ann '), (2, 'Ann ')";
    on_both_alone(
        setup,
        "version = 1\nsubject.table = 'users'\nrules.posts.author = 'delete'",
        |app| {
            app.run("erase ann --yes", 0)?;
            app.ensure_changed_as_by(
                "DELETE FROM posts WHERE id = 1; DELETE FROM users WHERE handle = 'ann'",
            )
        },
    )
}

#[test]
fn an_address_kept_as_bytes_is_still_an_address() -> Result<()> {
    let setup = "CREATE TABLE invites (id integer PRIMARY KEY, email varbinary(80));
        INSERT INTO invites VALUES (1, 'Ann@example.test'), (2, 'bob@example.test'), (3, X'ff00')";
    on_both(setup, "", |app| app.run_saying("check", 2, "invites.email").map(drop))?;
    on_both(setup, "invites.email = 'delete @email'", |app| {
        app.run("erase 1 --yes", 0)?;
        app.ensure_changed_as_by(&format!("DELETE FROM invites WHERE id = 1; {}", without("1")))
    })
}

#[test]
fn a_float_is_read_with_all_its_digits() -> Result<()> {
    let setup = "
        CREATE TABLE marks (at float PRIMARY KEY, user_id integer);
        CREATE TABLE loose (at float, user_id integer);
        INSERT INTO marks VALUES (0.1, 1), (1234567, 1), (1234568, 2);
        INSERT INTO loose VALUES (1234567, 1), (1234568, 1)";
    let rules = "marks.user_id = 'delete users'
        loose.user_id = [{ action = 'detach', to = 'users', when = 'at > 1234567' }, { action = 'delete', to = 'users' }]";
    on_both(setup, rules, |app| {
        app.run("erase 1 --yes", 0)?;
        assert!(app.db().holds("SELECT count(*) = 1 FROM loose WHERE at > 1234567")?);
        app.ensure_changed_as_by(&format!(
            "DELETE FROM marks WHERE user_id = 1; DELETE FROM loose WHERE at < 1234568; UPDATE loose SET user_id = NULL; {}",
            without("1")
        ))
    })
}

#[test]
fn two_pipes_in_a_condition_are_refused() -> Result<()> {
    let setup = "CREATE TABLE loans (id integer PRIMARY KEY, user_id integer, state varchar(9))";
    for (when, code) in [("state = 'a' || state = 'b'", 2), ("state = 'a||b' OR id | 1", 0)] {
        let rules =
            format!("loans.user_id = {{ action = 'delete', to = 'users', when = \"{when}\" }}");
        on_both(setup, &rules, |app| {
            assert_eq!(app.run("check", code)?.says("CONCAT"), code == 2);
            Ok(())
        })?;
    }
    Ok(())
}
