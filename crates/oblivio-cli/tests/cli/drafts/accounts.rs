//! The accounts' table, and what its columns are for.

use anyhow::Result;

use super::{drafts, drafts_alone};

#[test]
fn the_accounts_are_told_from_tables_that_belong_to_them() -> Result<()> {
    let beside = "
        CREATE TABLE accounts (id integer PRIMARY KEY, user_id integer NOT NULL, email text, password text);
        CREATE TABLE profiles (id integer PRIMARY KEY REFERENCES users, username text);
        CREATE TABLE members (team_id integer, user_id integer);";
    drafts(beside, &["table = \"users\""])?;
    let tenants = "
        CREATE TABLE accounts (id integer PRIMARY KEY, title text);
        CREATE TABLE people (id integer PRIMARY KEY, account_id integer REFERENCES accounts, email text);";
    drafts_alone(tenants, &["table = \"people\""])?;
    drafts_alone(
        "CREATE TABLE pilots (id integer PRIMARY KEY, email text, password_hash text)",
        &["table = \"pilots\""],
    )
}

#[test]
fn the_column_that_suspends_is_found() -> Result<()> {
    for (columns, words) in [
        ("is_active boolean", "suspend = { is_active = false }"),
        (
            "is_active boolean, banned boolean, ban_expires timestamp",
            "suspend = { banned = true, ban_expires = { sql = \"NULL\" } }",
        ),
        ("banned_until timestamp", "suspend = { banned_until = \"2999-01-01 00:00:00\" }"),
        ("locked_at timestamp", "suspend = { locked_at = { sql = \"CURRENT_TIMESTAMP\" } }"),
        ("status text", "\"users.status\" = \"Does your application keep a person out"),
        ("status integer", "# suspend = { status = ... }"),
        ("\"createdAt\" timestamp", "created = \"createdAt\""),
        ("is_admin boolean", "# keep_one = \"is_admin\""),
    ] {
        drafts_alone(&format!("CREATE TABLE users (id integer PRIMARY KEY, {columns})"), &[words])?;
    }
    let in_use = "CREATE TABLE users (id integer PRIMARY KEY, state text); INSERT INTO users VALUES (1, 'ON'), (2, 'DISABLED')";
    drafts_alone(in_use, &["suspend = { state = \"DISABLED\" }", "![review]"])
}

#[test]
fn groups_in_the_accounts_table_are_not_people() -> Result<()> {
    let by_class = "CREATE TABLE users (id integer PRIMARY KEY, type text NOT NULL);
                    INSERT INTO users VALUES (1, 'User'), (2, 'Manager'), (3, 'Group')";
    drafts_alone(by_class, &["when = \"type NOT IN ('Group')\""])?;
    let by_number = "CREATE TABLE users (id integer PRIMARY KEY, kind integer NOT NULL, email text);
                     INSERT INTO users VALUES (1, 0, 'a@example.test'), (2, 0, ''), (3, 1, ''), (4, 2, 'b@example.test')";
    drafts_alone(by_number, &["when = \"kind NOT IN (1)\""])
}

#[test]
fn only_addresses_that_are_surely_the_persons_are_identifiers() -> Result<()> {
    drafts_alone(
        "CREATE TABLE users (id integer PRIMARY KEY, email text, unconfirmed_email text);
         CREATE TABLE user_emails (user_id integer NOT NULL, address text, confirmed_at timestamp);
         CREATE TABLE contacts (user_id integer NOT NULL, email text);",
        &[
            r#"identifiers.email = ["users.email", { column = "user_emails.address", when = "confirmed_at IS NOT NULL" }]"#,
        ],
    )
}

#[test]
fn a_tombstone_keeps_no_text_that_is_not_known_to_be_harmless() -> Result<()> {
    drafts_alone(
        "CREATE TABLE users (id integer PRIMARY KEY, email text NOT NULL UNIQUE, login varchar(8) NOT NULL UNIQUE,
             motto text, shoe text NOT NULL, born_on date, locale text NOT NULL, is_admin boolean, deleted_at timestamp);
         CREATE TABLE pages (id integer PRIMARY KEY, edited_by integer NOT NULL REFERENCES users);",
        &[
            "email = \"{unique}@erased.invalid\"\nlogin = \"{unique}\"\nshoe = \"\"\nis_admin = false\ndeleted_at = { sql",
            "clear = [\"motto\", \"born_on\"]",
            "Some kept rows have a NOT NULL reference",
            "!locale",
        ],
    )
}

#[test]
fn the_state_in_an_address_suspends_nobody() -> Result<()> {
    drafts_alone(
        "CREATE TABLE users (id integer PRIMARY KEY, email text, city text, state text)",
        &["!suspend"],
    )
}
