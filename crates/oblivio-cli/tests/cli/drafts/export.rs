//! The `[export]` that `init` drafts.

use anyhow::Result;
use oblivio_testkit::{Archive, Backend, without_review};

use super::{USERS, accepted, has, project};

/// Fails unless account 1's export has each of `words`, and none of those that begin with `!`.
fn exports(setup: &str, words: &[&str]) -> Result<()> {
    let project = project(Backend::Sqlite, &format!("{USERS}{setup}"))?;
    accepted(&project)?;
    let draft = project.read("oblivio.toml")?;
    project.run_line("export 1 --out copy.zip")?.ensure_code(0)?;
    let tables = Archive::open(project.folder().join("copy.zip"))?
        .0
        .into_iter()
        .filter(|(path, _)| path.starts_with("tables/"));
    let text = String::from_utf8(tables.flat_map(|(_, bytes)| bytes).collect())?;
    has(&text, words).map_err(|error| error.context(draft))
}

#[test]
fn an_order_comes_with_its_lines_and_its_address_and_a_seller_gets_neither() -> Result<()> {
    exports(
        "CREATE TABLE addresses (id integer PRIMARY KEY, street text);
         CREATE TABLE products (id integer PRIMARY KEY, seller_id integer NOT NULL REFERENCES users, title text);
         CREATE TABLE orders (id integer PRIMARY KEY, user_id integer REFERENCES users, address_id integer REFERENCES addresses);
         CREATE TABLE order_items (id integer PRIMARY KEY, order_id integer NOT NULL REFERENCES orders,
           product_id integer NOT NULL REFERENCES products, engraving text);
         INSERT INTO addresses VALUES (1, 'Own Row 1'), (2, 'Other Row 2');
         INSERT INTO products VALUES (1, 1, 'own bell'), (2, 2, 'other bell');
         INSERT INTO orders VALUES (1, 1, 1), (2, 2, 2);
         INSERT INTO order_items VALUES (1, 1, 2, 'own words'), (2, 2, 1, 'other words');",
        &["Own Row", "own bell", "own words", "!Other Row", "!other"],
    )
}

#[test]
fn what_visitors_have_left_on_a_persons_page_is_not_theirs() -> Result<()> {
    exports(
        "CREATE TABLE forms (id integer PRIMARY KEY, owner_id integer NOT NULL REFERENCES users, title text);
         CREATE TABLE form_fields (id integer PRIMARY KEY, form_id integer NOT NULL REFERENCES forms, label text);
         CREATE TABLE form_submissions (id integer PRIMARY KEY, form_id integer NOT NULL REFERENCES forms, data text);
         CREATE TABLE pings (id integer PRIMARY KEY, form_id integer NOT NULL REFERENCES forms, ip text);
         INSERT INTO forms VALUES (1, 1, 'own form'); INSERT INTO form_fields VALUES (1, 1, 'own field');
         INSERT INTO form_submissions VALUES (1, 1, 'other answer'); INSERT INTO pings VALUES (1, 1, '192.0.2.7');",
        &["own form", "own field", "!other", "!192.0.2.7"],
    )
}

#[test]
fn secrets_and_other_peoples_details_are_left_out() -> Result<()> {
    exports(
        "ALTER TABLE users ADD newpassword text; ALTER TABLE users ADD emergency_phone text;
         ALTER TABLE users ADD admin_notes text DEFAULT 'hidden 7'; ALTER TABLE users ADD securityAnswer text DEFAULT 'hidden 8';
         UPDATE users SET newpassword = 'hidden 1', emergency_phone = 'hidden 2';
         CREATE TABLE sessions (id text PRIMARY KEY, user_id integer NOT NULL REFERENCES users, ip text, payload text);
         CREATE TABLE contacts (id integer PRIMARY KEY, user_id integer NOT NULL REFERENCES users, name text, email text);
         CREATE TABLE mails (id integer PRIMARY KEY, user_id integer NOT NULL REFERENCES users, body text);
         CREATE TABLE audit_logs (id integer PRIMARY KEY, actor_id integer REFERENCES users, action text, changes text);
         INSERT INTO sessions VALUES ('hidden 3', 1, '192.0.2.1', 'hidden 4');
         INSERT INTO contacts VALUES (1, 1, 'hidden 5', 'hidden@elsewhere.test');
         INSERT INTO mails VALUES (1, 1, 'Open https://app.test/reset/hidden0123456789abcdef/ today');
         INSERT INTO audit_logs VALUES (1, 1, 'renamed', 'hidden 6');",
        &["192.0.2.1", "reset/[secret]/ today", "renamed", "!hidden"],
    )
}

#[test]
fn a_member_gets_the_teams_name_and_their_own_messages() -> Result<()> {
    exports(
        "CREATE TABLE teams (id integer PRIMARY KEY, name text, billing_note text);
         CREATE TABLE team_members (team_id integer NOT NULL REFERENCES teams, user_id integer NOT NULL REFERENCES users, role text);
         CREATE TABLE messages (id integer PRIMARY KEY, sender_id integer REFERENCES users, recipient_id integer REFERENCES users, body text);
         INSERT INTO teams VALUES (1, 'own team', 'other note'), (2, 'other team', NULL);
         INSERT INTO team_members VALUES (1, 1, 'member'), (1, 2, 'owner'), (2, 2, 'owner');
         INSERT INTO messages VALUES (1, 1, 2, 'own words'), (2, 2, 1, 'other words');",
        &["own team", "own words", "!other", "!owner"],
    )
}

#[test]
fn a_row_between_two_people_goes_to_the_one_whose_it_is() -> Result<()> {
    exports(
        "CREATE TABLE clinical_notes (id integer PRIMARY KEY, patient_id integer REFERENCES users, author_id integer REFERENCES users, body text);
         CREATE TABLE reports (id integer PRIMARY KEY, user_id integer REFERENCES users, reported_by integer REFERENCES users, reason text);
         CREATE TABLE profile_views (id integer PRIMARY KEY, user_id integer REFERENCES users, viewer_id integer REFERENCES users, user_agent text);
         CREATE TABLE offers (id integer PRIMARY KEY, buyer_id integer REFERENCES users, seller_id integer REFERENCES users, message text);
         CREATE TABLE _UserMutes (A integer NOT NULL REFERENCES users, B integer NOT NULL REFERENCES users, UNIQUE (A, B));
         INSERT INTO clinical_notes VALUES (1, 1, 2, 'own record'), (2, 2, 1, 'other record');
         INSERT INTO reports VALUES (1, 2, 1, 'own report'), (2, 1, 2, 'other report');
         INSERT INTO profile_views VALUES (1, 2, 1, 'own browser'), (2, 1, 2, 'other browser');
         INSERT INTO offers VALUES (1, 1, 2, 'own offer'), (2, 2, 1, 'other offer'); INSERT INTO _UserMutes VALUES (10, 1);",
        &["own record", "own report", "own browser", "own offer", "!other", "!\"A\""],
    )
}

#[test]
fn a_payment_and_a_credit_go_to_the_customer_and_a_teams_or_a_guests_words_to_nobody() -> Result<()>
{
    exports(
        "CREATE TABLE addresses (id integer PRIMARY KEY, street text);
         CREATE TABLE cards (id integer PRIMARY KEY, user_id integer REFERENCES users);
         CREATE TABLE orders (id integer PRIMARY KEY, user_id integer REFERENCES users, ship_address_id integer);
         CREATE TABLE payments (id integer PRIMARY KEY, order_id integer REFERENCES orders, card_id integer REFERENCES cards, memo text);
         CREATE TABLE credits (id integer PRIMARY KEY, user_id integer REFERENCES users);
         CREATE TABLE credit_events (id integer PRIMARY KEY, credit_id integer REFERENCES credits, action text, originator_type text, originator_id integer);
         CREATE TABLE bookings (id integer PRIMARY KEY, user_id integer REFERENCES users, description text);
         CREATE TABLE attendees (id integer PRIMARY KEY, booking_id integer REFERENCES bookings, email text);
         CREATE TABLE teams (id integer PRIMARY KEY);
         CREATE TABLE team_members (team_id integer NOT NULL REFERENCES teams, user_id integer NOT NULL REFERENCES users);
         CREATE TABLE clients (id integer PRIMARY KEY, team_id integer REFERENCES teams, email text, notes text);
         INSERT INTO addresses VALUES (1, 'own street'); INSERT INTO cards VALUES (1, 1); INSERT INTO orders VALUES (1, 1, 1);
         INSERT INTO payments VALUES (1, 1, 1, 'own payment'); INSERT INTO credits VALUES (1, 1), (2, 2);
         INSERT INTO credit_events VALUES (1, 1, 'own credit', 'User', 2), (2, 2, 'other credit', 'User', 1);
         INSERT INTO bookings VALUES (1, 1, 'other words'); INSERT INTO attendees VALUES (1, 1, 'other@elsewhere.test');
         INSERT INTO teams VALUES (1); INSERT INTO clients VALUES (1, 1, 'ann@example.test', 'other notes');",
        &["own street", "own payment", "own credit", "!other"],
    )
}

#[test]
fn an_update_decides_new_columns_and_tables_asks_about_them_and_keeps_edits() -> Result<()> {
    let notes = "CREATE TABLE notes (id integer PRIMARY KEY, user_id integer NOT NULL REFERENCES users, body text, mood text);";
    let project = project(Backend::Sqlite, &format!("{USERS}{notes}"))?;
    accepted(&project)?;
    let edited = project
        .read("oblivio.toml")?
        .replace(" \"body\", \"mood\",\n]", " \"mood\",\n]\nomit = ['body']  # ours");
    project.write("oblivio.toml", edited)?;
    project.db().execute(
        "ALTER TABLE notes DROP mood; ALTER TABLE notes ADD title text; ALTER TABLE users ADD api_token text;
         CREATE TABLE note_tags (note_id integer NOT NULL REFERENCES notes, tag text);",
    )?;
    project.run_line("check")?.ensure_code(2)?;
    project.run_line("init --update")?.ensure_code(0)?;
    let updated = project.read("oblivio.toml")?;
    has(
        &updated,
        &[
            "omit = ['body']  # ours",
            "\"user_id\",\n  \"title\",\n]",
            "omit = [\n  \"api_token\",\n]",
            "[export.note_tags]",
            "now puts notes.title",
            "!mood",
        ],
    )?;
    project.write("oblivio.toml", without_review(&updated))?;
    project.run_line("check")?.ensure_code(0)?;
    assert!(project.run_line("init --update")?.ensure_code(0)?.says("nothing to add"));
    Ok(())
}
