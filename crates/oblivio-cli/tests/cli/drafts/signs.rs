//! The signs by which a row is taken for the person's own, and the evidence that questions give.

use anyhow::Result;
use oblivio_testkit::Backend;

use super::{USERS, accepted, drafts, has, project};

const TEAMS: &str = "
    CREATE TABLE teams (id integer PRIMARY KEY);
    CREATE TABLE team_members (team_id integer NOT NULL REFERENCES teams, user_id integer NOT NULL REFERENCES users);";

#[test]
fn who_made_or_changed_a_right_or_a_token_does_not_take_it_along() -> Result<()> {
    drafts(
        "CREATE TABLE permissions (id integer PRIMARY KEY, action text, created_by_id integer REFERENCES users, updated_by_id integer REFERENCES users);
         CREATE TABLE api_tokens (id integer PRIMARY KEY, secret text, created_by_id integer REFERENCES users, updated_by_id integer REFERENCES users);",
        &[
            "permissions.created_by_id = \"detach\"",
            "permissions.updated_by_id = \"detach\"",
            "api_tokens.updated_by_id = \"detach\"",
            "The person's rows of api_tokens are deleted",
        ],
    )
}

#[test]
fn a_row_for_each_person_and_thing_goes_even_in_a_shared_place() -> Result<()> {
    drafts(
        &format!(
            "{TEAMS}
             CREATE TABLE layouts (team_id integer NOT NULL REFERENCES teams, user_id integer NOT NULL REFERENCES users, name text, content text, UNIQUE (user_id, team_id, name));
             CREATE TABLE plans (id integer PRIMARY KEY, team_id integer NOT NULL REFERENCES teams, user_id integer NOT NULL REFERENCES users, content text);"
        ),
        &[
            "layouts.user_id = \"delete\"",
            "Evidence: there is one for each person and thing",
            "plans.user_id = { action = \"keep\"",
            "Evidence: it is part of something shared",
        ],
    )
}

#[test]
fn on_delete_is_a_sign_on_every_database() -> Result<()> {
    let setup = "
        CREATE TABLE sketches (id integer PRIMARY KEY, user_id integer, FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE SET NULL);
        CREATE TABLE doodles (id integer PRIMARY KEY, user_id integer, FOREIGN KEY (user_id) REFERENCES users (id) ON DELETE CASCADE);";
    let backends = [Backend::Sqlite, Backend::Postgres, Backend::MySql, Backend::MariaDb];
    for backend in backends.into_iter().filter(|it| it.is_available()) {
        has(
            &accepted(&project(backend, &format!("{USERS}{setup}"))?)?,
            &["sketches.user_id = \"detach\"", "doodles.user_id = \"delete\""],
        )?;
    }
    Ok(())
}

#[test]
fn a_row_stays_only_if_someone_elses_hangs_from_it_however_deep() -> Result<()> {
    let setup = "
        CREATE TABLE atlases (id integer PRIMARY KEY, user_id integer NOT NULL REFERENCES users);
        CREATE TABLE maps (id integer PRIMARY KEY, atlas_id integer NOT NULL REFERENCES atlases);
        CREATE TABLE remarks (id integer PRIMARY KEY, map_id integer NOT NULL REFERENCES maps, author_id integer NOT NULL REFERENCES users, body text);
        INSERT INTO atlases VALUES (1, 1), (2, 1), (3, 2); INSERT INTO maps VALUES (4, 1), (5, 2), (6, 3);
        INSERT INTO remarks VALUES (7, 4, 2, 'theirs'), (8, 5, 1, 'own'), (9, 6, 2, 'theirs');";
    let project = project(Backend::Sqlite, &format!("{USERS}{setup}"))?;
    accepted(&project)?;
    project.run_line("erase 1 --yes")?.ensure_code(0)?;
    let left = "SELECT id FROM atlases UNION ALL SELECT id FROM maps UNION ALL SELECT id FROM remarks ORDER BY 1";
    let left = Vec::from_iter(project.db().query(left)?.into_iter().flatten().flatten());
    assert_eq!(left, ["1", "3", "4", "6", "7", "9"]);
    Ok(())
}

#[test]
fn check_asks_about_the_references_that_init_finds_by_name() -> Result<()> {
    let setup = "CREATE TABLE watchlist (wl_id integer PRIMARY KEY, wl_user integer);
                 CREATE TABLE parts (id integer PRIMARY KEY, create_uid integer, user_id_to integer, printer_id integer);";
    let project = project(Backend::Sqlite, &format!("{USERS}{setup}"))?;
    project.write("oblivio.toml", "version = 1\n[subject]\ntable = \"users\"\n")?;
    let checked = project.run_line("check")?.ensure_code(2)?;
    for place in ["watchlist.wl_user", "parts.create_uid", "parts.user_id_to"] {
        assert!(checked.says(&format!("`{place}` looks like a reference to `users`")), "{checked}");
    }
    assert!(!checked.says("printer_id"), "{checked}");
    Ok(())
}

#[test]
fn a_second_table_of_accounts_is_named_in_a_question() -> Result<()> {
    drafts(
        "ALTER TABLE users ADD password text;
         CREATE TABLE customers (id integer PRIMARY KEY, email text, password text);
         CREATE TABLE visits (customer_id integer REFERENCES customers, user_id integer REFERENCES users);
         CREATE TABLE settings (user_id integer REFERENCES users);",
        &["table = \"users\"", "customers looks like a table of accounts too"],
    )
}

#[test]
fn a_rehearsal_in_which_everyone_is_refused_claims_nothing() -> Result<()> {
    let setup = "CREATE TABLE users (id integer PRIMARY KEY); INSERT INTO users VALUES (1);
                 CREATE TABLE notices (id integer PRIMARY KEY, approved_by integer NOT NULL REFERENCES users); INSERT INTO notices VALUES (1, 1);";
    let drafted = project(Backend::Sqlite, setup)?.run_line("init")?.ensure_code(0)?;
    assert!(
        drafted.says("Every erasure would be refused") && !drafted.says("no residue"),
        "{drafted}"
    );
    Ok(())
}

#[test]
fn an_author_may_be_a_profile_with_a_number_of_its_own() -> Result<()> {
    let tables = "CREATE TABLE profiles (id integer PRIMARY KEY, user_id integer NOT NULL UNIQUE);
                  CREATE TABLE posts (id integer PRIMARY KEY, author_id integer NOT NULL, body text);";
    let asked = "whether posts.author_id holds the id of an account or that of a profile";
    for (rows, words) in [
        (
            "INSERT INTO profiles VALUES (11, 1), (12, 2); INSERT INTO posts VALUES (1, 11, ''), (2, 12, '');",
            ["\"delete profiles\"", &format!("!{asked}")],
        ),
        (
            "INSERT INTO profiles VALUES (11, 1), (12, 2); INSERT INTO posts VALUES (1, 1, ''), (2, 2, '');",
            ["author_id = \"delete users\"", &format!("!{asked}")],
        ),
        (
            "INSERT INTO profiles VALUES (2, 1), (1, 2); INSERT INTO posts VALUES (1, 1, ''), (2, 2, '');",
            ["author_id = \"delete users\"", asked],
        ),
        (
            "CREATE TABLE likes (sender_id integer REFERENCES profiles);",
            ["\"delete profiles\"", asked],
        ),
    ] {
        drafts(&format!("{tables}{rows}"), &words)?;
    }
    Ok(())
}

#[test]
fn what_joins_two_peoples_things_or_is_shared_with_someone_stays() -> Result<()> {
    let setup = "
        CREATE TABLE wallets (id integer PRIMARY KEY, user_id integer NOT NULL REFERENCES users);
        CREATE TABLE wallet_transfers (id integer PRIMARY KEY, from_wallet_id integer NOT NULL REFERENCES wallets, to_wallet_id integer NOT NULL REFERENCES wallets);
        CREATE TABLE folders (id integer PRIMARY KEY, user_id integer NOT NULL REFERENCES users);
        CREATE TABLE folder_shares (folder_id integer NOT NULL REFERENCES folders, user_id integer NOT NULL REFERENCES users);
        INSERT INTO wallets VALUES (1, 1), (2, 2); INSERT INTO wallet_transfers VALUES (3, 1, 2);
        INSERT INTO folders VALUES (4, 1), (5, 1); INSERT INTO folder_shares VALUES (4, 2);";
    let project = project(Backend::Sqlite, &format!("{USERS}{setup}"))?;
    accepted(&project)?;
    project.run_line("erase 1 --yes")?.ensure_code(0)?;
    let left = "SELECT id FROM wallet_transfers UNION ALL SELECT id FROM folders";
    assert_eq!(
        Vec::from_iter(project.db().query(left)?.into_iter().flatten().flatten()),
        ["3", "4"]
    );
    Ok(())
}

#[test]
fn an_id_that_nothing_explains_is_asked_about_unless_its_values_rule_accounts_out() -> Result<()> {
    drafts(
        "CREATE TABLE crews (id integer PRIMARY KEY, captain_id integer, berth_id integer); INSERT INTO crews VALUES (1, 2, 77);",
        &["Nothing says what crews.captain_id refers to", "!berth_id"],
    )
}

#[test]
fn a_tombstone_gets_a_value_that_its_check_allows() -> Result<()> {
    let setup = "
        CREATE TABLE profiles (id integer PRIMARY KEY, user_id integer NOT NULL UNIQUE REFERENCES users, gender text NOT NULL CHECK (gender IN ('f', 'm', 'x')));
        CREATE TABLE orders (id integer PRIMARY KEY, buyer_id integer NOT NULL REFERENCES profiles, total integer);
        INSERT INTO profiles VALUES (7, 1, 'f'); INSERT INTO orders VALUES (1, 7, 5);";
    let project = project(Backend::Sqlite, &format!("{USERS}{setup}"))?;
    has(&accepted(&project)?, &["gender = \"x\"", "retain_for"])?;
    project.run_line("erase 1 --yes")?.ensure_code(0).map(drop)
}
