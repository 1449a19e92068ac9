//! The scan knows the person by their own rows, and forgets them when the case closes.

use anyhow::{Context, Result};
use oblivio_testkit::Backend;
use serde_json::{Value, json};

use crate::fixture::{App, Layout, on_both, on_each, without};

/// Ann and Bob share an office's IP address.
const PEOPLE: &str = "
ALTER TABLE users ADD COLUMN full_name varchar(80);
ALTER TABLE users ADD COLUMN phone varchar(30);
UPDATE users SET full_name = 'Ann Volé', phone = '+44 7700 900102' WHERE id = 1;
UPDATE users SET full_name = 'Bob Wren', phone = '+44 7700 900103' WHERE id = 2;
ALTER TABLE sessions ADD COLUMN ip varchar(45);
UPDATE sessions SET ip = '198.51.100.9';
INSERT INTO sessions VALUES (4, 1, '203.0.113.77');
";

const COPIES: &str = "
CREATE TABLE texts (id integer PRIMARY KEY, recipient varchar(30), body text);
INSERT INTO texts VALUES (1, '+447700900102', 'Hello Ann Volé, welcome'),
    (2, '+447700900103', 'Hello Bob Wren, from 198.51.100.9');
";

const TRACES: [&str; 5] = ["Ann Volé", "7700-900102", "7700 900102", "7700900102", "203.0.113.77"];

/// Each place of one of a report's lists, as `table.column: kinds`.
fn places(list: &Value) -> Vec<String> {
    let place = |it: &Value| format!("{}.{}: {}", it["table"], it["column"], it["kinds"]);
    let places = list.as_array().into_iter().flatten().map(place);
    places.map(|it| it.replace(['"', '[', ']'], "")).collect()
}

fn erase(app: &App, code: i32) -> Result<Value> {
    app.run("erase 1 --yes --json", code)?.json()
}

#[test]
fn the_lines_that_residue_comes_with_remove_it_after_the_account_has_gone() -> Result<()> {
    on_each(|layout| {
        let app = App::extended(layout, &format!("{PEOPLE}{COPIES}"), "")?;
        let predicted = app.run("plan 1 --scan --json", 4)?.json()?;
        let report = erase(&app, 4)?;
        assert_eq!(
            places(&report["residue"]),
            ["texts.recipient: phone number", "texts.body: name"]
        );
        assert_eq!(predicted["residue"], report["residue"]);
        app.ensure_changed_as_by(&without("1"))?;

        let residue = report["residue"].as_array().into_iter().flatten();
        let fixes = residue.filter_map(|place| place["fixes"][0].as_str());
        for line in fixes.flat_map(str::lines) {
            let (section, line) =
                line.trim_start_matches("add to ").split_once(": ").context("a fix")?;
            app.edit_policy(section, &format!("{section}\n{line}"))?;
        }
        erase(&app, 0)?;
        let edit =
            "UPDATE texts SET recipient = NULL, body = 'Hello [erased], welcome' WHERE id = 1";
        app.ensure_changed_as_by(&format!("{}{edit}", without("1")))
    })
}

#[test]
fn the_worker_knows_what_revoking_deleted_and_then_forgets_it() -> Result<()> {
    on_both(|layout| {
        let log = "CREATE TABLE logs (id integer PRIMARY KEY, line text);
                   INSERT INTO logs VALUES (1, 'GET / from 203.0.113.77'), (2, 'from 198.51.100.9');";
        let app = App::extended(layout, &format!("{PEOPLE}{log}"), "")?;
        let mut outputs = vec![app.run("request 1 --window 0s --reason 'Ann Volé rang'", 0)?];
        outputs.push(app.run("work --once", 0)?);
        app.ensure_standing(1, "settling/residue")?;
        let found = &app.json("status 1")?["scan"]["residue"];
        assert_eq!(
            (places(found), &found[0]["rows"]),
            (vec!["logs.line: IP address".into()], &json!(1))
        );
        let state = app.state_contents()?;
        assert!(TRACES.iter().all(|trace| state.tables_holding(trace).is_empty()));

        outputs.push(app.run("verify 1", 4)?);
        app.run("accept 1 --reason 'the log with 203.0.113.77 and 07700-900102 rotates'", 0)?;
        app.close()?;
        outputs.push(app.run_saying("status 1 --history", 0, "[erased] rang")?);
        outputs.push(app.run_saying("receipt show 1", 0, "IP address; email address")?);
        outputs.push(app.run("receipt show 1 --json", 0)?);
        for output in outputs {
            assert!(TRACES.iter().all(|trace| !output.says(trace)), "{output}");
        }
        // The log still has the address, so only a scan that has forgotten it finds nothing.
        let report = app.json("verify 1")?;
        assert_eq!((&report["residue"], &report["covered"]["traces"]), (&json!([]), &json!(0)));
        app.ensure_changed_as_by(&without("1"))
    })
}

#[test]
fn a_cancelled_case_forgets_the_traces() -> Result<()> {
    let app = App::extended(Layout::SQLITE, &format!("{PEOPLE}{COPIES}"), "")?;
    app.run("request 1", 0)?;
    app.run("cancel 1", 0)?;
    app.db().execute("UPDATE users SET full_name = NULL, phone = NULL WHERE id = 1")?;
    assert_eq!(erase(&app, 0)?["covered"]["traces"], 0);
    Ok(())
}

#[test]
fn an_account_with_100_000_ip_addresses_keeps_100_and_the_receipt_says_so() -> Result<()> {
    let many = "ALTER TABLE notes ADD COLUMN ip text;
        WITH RECURSIVE n(i) AS (SELECT 10 UNION ALL SELECT i + 1 FROM n WHERE i < 100009)
        INSERT INTO notes SELECT i, 1, '', printf('44.%d.%d.%d', i / 65536, i / 256 % 256, i % 256) FROM n;";
    let app = App::extended(Layout::SQLITE, many, "")?;
    assert_eq!(erase(&app, 0)?["covered"]["traces"], 100);
    app.close()?;
    let receipt = app.json("receipt show 1")?["receipt"]["out_of_reach"].to_string();
    assert!(receipt.contains(r#"\"IP address\" beyond the first 100"#), "{receipt}");
    assert!(receipt.contains("rows of notes beyond the first 10000"), "{receipt}");
    app.ensure_changed_as_by(&without("1"))
}

#[test]
fn values_are_found_in_binary_and_numeric_columns() -> Result<()> {
    on_each(|layout| {
        let (kind, bytes): (_, fn(String) -> String) = match layout.db {
            Backend::Postgres => ("bytea", |digits| format!("'\\x{digits}'")),
            _ => ("blob", |digits| format!("X'{digits}'")),
        };
        let pickled = |text: &str| bytes(format!("8004ff{}94fe", hex::encode(text)));
        let jobs = format!(
            "CREATE TABLE jobs (id integer PRIMARY KEY, state {kind}, peer {kind}, dialled bigint, ip bigint);
             INSERT INTO jobs VALUES (1, {}, {}, 447700900102, 3405803853), (2, {}, {}, 447700900103, 3325256713);",
            pickled("to ANN@example.test"),
            bytes("cb00714d".into()),
            pickled("to bob@example.test"),
            bytes("c6336409".into()),
        );
        let app = App::extended(layout, &format!("{PEOPLE}{jobs}"), "")?;
        let residue = &erase(&app, 4)?["residue"];
        let wanted = [
            "jobs.state: email address",
            "jobs.peer: IP address",
            "jobs.dialled: phone number",
            "jobs.ip: IP address",
        ];
        assert_eq!(places(residue), wanted);
        assert!((0..4).all(|at| residue[at]["rows"] == 1), "{residue}");
        app.ensure_changed_as_by(&without("1"))
    })
}

#[test]
fn a_personal_column_of_a_detached_row_is_residue_until_the_policy_decides() -> Result<()> {
    on_each(|layout| {
        let reviews = "CREATE TABLE reviews (id integer PRIMARY KEY, author_id integer, author_name text, ip_address text);
            INSERT INTO reviews VALUES (1, 1, 'Annie', '10.0.0.1'), (2, 2, 'Bobby', '10.0.0.1');";
        let rule = "reviews.author_id = { action = 'detach', to = 'users' }\n";
        let app = App::extended(layout, reviews, rule)?;
        app.run_saying("check", 2, "personal-column")?;
        let wanted = ["reviews.author_name: name", "reviews.ip_address: IP address"];
        assert_eq!(places(&erase(&app, 4)?["residue"]), wanted);

        let decided = "clear = ['ip_address'] }\n[ignore]\n'reviews.author_name' = 'a pen name'";
        app.edit_policy("to = 'users' }", &format!("to = 'users', {decided}"))?;
        app.run("check", 0)?;
        erase(&app, 0)?;
        let edit = "UPDATE reviews SET author_id = NULL, ip_address = NULL WHERE id = 1";
        app.ensure_changed_as_by(&format!("{}{edit}", without("1")))
    })
}

#[test]
fn init_update_decides_each_personal_column() -> Result<()> {
    let reviews = "CREATE TABLE reviews (id integer PRIMARY KEY, author_id integer REFERENCES users, ip_address text);
        INSERT INTO reviews VALUES (1, 1, '10.0.0.1'), (2, 2, '10.0.0.1');";
    let app = App::extended(Layout::SQLITE, reviews, "reviews.author_id = 'detach'\n")?;
    app.run("init --update", 0)?;
    let updated = app.project.read("oblivio.toml")?;
    app.project.write("oblivio.toml", oblivio_testkit::without_review(&updated))?;
    app.run("check", 0)?;
    erase(&app, 0)?;
    let edit = "UPDATE reviews SET author_id = NULL, ip_address = NULL WHERE id = 1";
    app.ensure_changed_as_by(&format!("{}{edit}", without("1")))
}

#[test]
fn other_peoples_words_are_kept_with_a_reason_that_the_receipt_gives() -> Result<()> {
    let setup = format!("{PEOPLE} UPDATE notes SET body = 'Lunch with Ann Volé' WHERE id = 3;");
    let app =
        App::extended(Layout::SQLITE, &setup, "[ignore]\n'notes.body' = 'their own words'\n")?;
    assert_eq!(places(&erase(&app, 0)?["kept"]), ["notes.body: name"]);
    app.close()?;
    app.run_saying("receipt show 1", 0, "Kept: notes.body, 1 row: name (their own words)")?;
    app.ensure_changed_as_by(&without("1"))
}

#[test]
fn a_django_session_goes_when_sessions_are_revoked() -> Result<()> {
    use base64::Engine;
    let session = |id: u32| {
        let json = format!(r#"{{"_auth_user_id":"{id}","cart":[1]}}"#);
        let payload = base64::engine::general_purpose::URL_SAFE_NO_PAD.encode(json);
        format!("({id}, '{payload}:1vQx2a:c2lnbmF0dXJlLW9mLXRoZS1zZXNzaW9u')")
    };
    let setup = format!(
        "CREATE TABLE web_sessions (id integer PRIMARY KEY, data text); INSERT INTO web_sessions VALUES {};",
        [1, 2, 11].map(session).join(", ")
    );
    let rule = "web_sessions.data = { action = 'delete', to = 'users', path = '$._auth_user_id', at = 'revoke' }";
    on_each(|layout| {
        let app = App::extended(layout, &setup, rule)?;
        app.run("request 1", 0)?;
        let gone = "DELETE FROM web_sessions WHERE id = 1";
        app.ensure_changed_as_by(&format!("{}{gone}", crate::fixture::cut_off("1")))
    })
}

#[test]
fn identifiers_come_from_a_path_and_from_joined_columns() -> Result<()> {
    let setup = r#"
        ALTER TABLE users ADD COLUMN given text; ALTER TABLE users ADD COLUMN family text;
        ALTER TABLE users ADD COLUMN extra text;
        UPDATE users SET given = 'Ann', family = 'Vole', extra = '{"old": ["av@x.test", "both@x.test"]}' WHERE id = 1;
        UPDATE users SET given = 'Ann', family = 'Wren', extra = '{"old": ["both@x.test"]}' WHERE id = 2;
        CREATE TABLE letters (id integer PRIMARY KEY, sent_to text, signed text);
        INSERT INTO letters VALUES (1, 'av@x.test', ''), (2, 'both@x.test', 'Ann Vole'), (3, '', 'Ann Wren');"#;
    let rules = "letters.sent_to = 'delete @former'\nletters.signed = 'detach @name'\n";
    on_each(|layout| {
        let app = App::extended(layout, setup, rules)?;
        let sources = "identifiers.former = [{ column = 'users.extra', path = '$.old[*]' }]
            identifiers.name = [{ columns = ['users.given', 'users.family'] }]\n[rules]";
        app.edit_policy("[rules]", sources)?;
        erase(&app, 0)?;
        let edits =
            "DELETE FROM letters WHERE id = 1; UPDATE letters SET signed = NULL WHERE id = 2";
        app.ensure_changed_as_by(&format!("{}{edits}", without("1")))
    })
}

#[test]
fn a_malformed_cell_is_unseen_only_for_whom_it_may_name() -> Result<()> {
    let setup = "CREATE TABLE boards (id integer PRIMARY KEY, editors text);
        INSERT INTO boards VALUES (1, '[1, 30'), (2, '[2, 3]');";
    on_each(|layout| {
        let rule = "boards.editors = { action = 'detach', to = 'users', path = '$[*]' }";
        let app = App::extended(layout, setup, rule)?;
        assert_eq!(erase(&app, 4)?["unseen"][0]["place"], "boards.editors");
        app.run("erase 2 --yes", 0)?;
        app.ensure_changed_as_by(&format!(
            "{}UPDATE boards SET editors = '[3]' WHERE id = 2",
            without("1, 2")
        ))
    })
}
