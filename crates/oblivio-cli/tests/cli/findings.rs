//! What `check` says of each kind of mistake, and that doing as it says mends it.

use anyhow::{Context, Result};
use oblivio_testkit::Backend;

use crate::fixture::{Fixture, POLICY, databases};

const RULE: &str = r#"notes.user_id = "delete""#;
const TABLE: &str = r#"table = "users""#;

/// A finding's code, text in [`POLICY`], and a mistake to put in its place.
const ERRORS: [(&str, &str, &str); 17] = [
    ("syntax", TABLE, "table = “users”"),
    ("unknown-key", "created =", "craeted ="),
    ("missing-key", "version = 1", ""),
    ("wrong-type", TABLE, "table = 7"),
    ("bad-value", "\"delete\"", "\"delte\""),
    ("misplaced-option", "\"delete\"", r#"{ action = "delete", clear = ["body"] }"#),
    ("unknown-table", TABLE, r#"table = "user""#),
    ("unknown-column", "users.email", "users.emial"),
    ("unknown-identifier", "[rules]", "[rules]\nnotes.body = \"delete @mail\""),
    ("no-target", "[rules]", "[rules]\nnotes.body = \"delete\""),
    ("bad-target", "\"delete\"", r#"{ action = "delete", to = "users", path = "$.id" }"#),
    ("no-default", "\"delete\"", r#"{ action = "delete", when = "body = 'a'" }"#),
    ("unreachable", "\"delete\"", r#"["delete", { action = "block", reason = "no" }]"#),
    ("bad-keep", "\"delete\"", r#"{ action = "keep", reason = "history" }"#),
    ("not-null", "\"delete\"", "\"detach\""),
    ("bad-write", TABLE, "table = \"users\"\nclear = [\"email\"]"),
    ("bad-sql", TABLE, "table = \"users\"\nwhen = \"kind = 'person'\""),
];

/// The findings, but for those that the fixture's bare policy always gets.
fn findings(app: &Fixture, exit: i32) -> Result<Vec<serde_json::Value>> {
    let mut lines = app.run("check --json", exit)?.json_lines()?;
    lines.retain(|line| !matches!(line["code"].as_str(), None | Some("no-suspend" | "no-revoke")));
    Ok(lines)
}

fn codes(app: &Fixture, exit: i32) -> Result<Vec<String>> {
    Ok(findings(app, exit)?
        .iter()
        .filter_map(|line| Some(line["code"].as_str()?.to_owned()))
        .collect())
}

/// The help of the first finding.
fn help(app: &Fixture, exit: i32) -> Result<String> {
    let first = findings(app, exit)?.into_iter().next().context("there is no finding")?;
    Ok(first["help"].as_str().context("there is no help")?.to_owned())
}

/// What `check` prints under `policy`, which must have a finding with `code`.
fn text_of(app: &Fixture, code: &str, policy: &str, exit: i32) -> Result<String> {
    app.project.write("oblivio.toml", policy)?;
    let output = app.run_saying("check", exit, &format!("[{code}]"))?;
    Ok(format!("{}{}\n", output.stderr, output.stdout))
}

#[test]
fn each_error_has_a_place_and_a_fix_and_stops_the_erasure() -> Result<()> {
    let (app, mut text) = (Fixture::new(Backend::Sqlite)?, String::new());
    for (code, right, wrong) in ERRORS {
        text += &text_of(&app, code, &POLICY.replace(right, wrong), 2)?;
        app.run_saying("erase 1 --yes", 2, code)?;
    }
    insta::assert_snapshot!("errors", text);
    assert!(!app.has(".oblivio"));
    app.ensure_unchanged()
}

#[test]
fn a_slip_that_is_hard_to_see_is_named() -> Result<()> {
    let app = Fixture::new(Backend::Sqlite)?;
    for (slip, words) in [
        ("[throttle]\nbatch_rows\u{a0}= 5", "special space"),
        ("[throttle]\nbatch_rows =\u{a0}5", "special space"),
        ("[state]\nurl = \"C:\\Users\\state.db\"", "single quotes"),
        ("[lifecycle]\ncancel_window = 14", "14d"),
    ] {
        app.project.write("oblivio.toml", format!("{POLICY}\n{slip}\n"))?;
        let help = help(&app, 2)?;
        assert!(help.contains(words), "{slip}: {help}");
    }
    Ok(())
}

#[test]
fn accounts_need_a_table_with_a_key() -> Result<()> {
    let setup = "CREATE VIEW people AS SELECT * FROM users; CREATE TABLE guests (name text);";
    let app = Fixture::extended(Backend::Sqlite, setup, "")?;
    let policy = |table: &str| format!("version = 1\n[subject]\ntable = \"{table}\"\n");
    let view = text_of(&app, "view", &policy("people"), 2)?;
    let keyless = text_of(&app, "no-key", &policy("guests"), 2)?;
    insta::assert_snapshot!("unusable_subjects", view + &keyless);
    Ok(())
}

#[test]
fn an_open_question_stops_the_erasure() -> Result<()> {
    let app = Fixture::new(Backend::Sqlite)?;
    let policy = format!("{POLICY}[review]\n\"notes.user_id\" = \"are notes shared?\"\n");
    insta::assert_snapshot!("open_question", text_of(&app, "unreviewed", &policy, 2)?);
    app.run_saying("erase 1 --yes", 2, "are notes shared?")?;
    app.ensure_unchanged()
}

#[test]
fn a_policy_with_too_many_rules_is_refused() -> Result<()> {
    let rules: String = (0..20_000).map(|n| format!("notes.c{n} = 'delete'\n")).collect();
    assert!(
        codes(&Fixture::extended(Backend::Sqlite, "", &rules)?, 2)?.contains(&"too-large".into())
    );
    Ok(())
}

#[test]
fn warnings_stop_nothing() -> Result<()> {
    let setup = "
        CREATE TABLE topics (id integer PRIMARY KEY);
        CREATE TABLE stars (
            topic_id integer REFERENCES topics, user_id integer REFERENCES users,
            UNIQUE (topic_id, user_id)
        );";
    let policy = r#"version = 1
[subject]
table = "users"
[rules]
notes.user_id = "delete"
notes.body = "detach users.created_at"
stars.topic_id = "delete"
stars.user_id = { action = "detach", replace_with = 3 }
"#;
    let app = Fixture::extended(Backend::Sqlite, setup, "")?;
    let text = text_of(&app, "no-index", policy, 0)?;
    for code in ["not-an-identifier", "not-unique", "idle-rule", "may-collide"] {
        assert!(text.contains(&format!("warning[{code}]")), "{text}");
    }
    insta::assert_snapshot!("warnings", text);
    app.run("erase 1 --yes", 0).map(drop)
}

#[test]
fn all_findings_come_at_once_in_the_order_of_the_file() -> Result<()> {
    let setup = "
        CREATE TABLE likes (user_id integer NOT NULL REFERENCES users);
        CREATE TABLE newsletter (email text);";
    let rules = "note.body = \"delete users\"\nnotes.bdoy = \"delete users\"\n";
    let policy = POLICY.replace("created =", "craeted =") + rules;
    let app = Fixture::extended(Backend::Sqlite, setup, "")?;
    insta::assert_snapshot!("all_at_once", text_of(&app, "unknown-key", &policy, 2)?);
    let mut found = codes(&app, 2)?;
    found[1..3].sort();
    assert_eq!(found, ["unknown-key", "looks-like", "no-rule", "unknown-table", "unknown-column"]);
    Ok(())
}

#[test]
fn the_nearest_name_mends_a_mistyped_one() -> Result<()> {
    let app = Fixture::new(Backend::Sqlite)?;
    for (right, wrong) in [
        ("identifiers", "identifers"),
        ("created_at", "createdAt"),
        ("notes", "ntoes"),
        ("user_id", "userid"),
        ("delete", "delte"),
        ("rules", "rulez"),
    ] {
        app.project.write("oblivio.toml", POLICY.replace(right, wrong))?;
        app.run_saying("check", 2, &format!("did you mean `{right}`?"))?;
    }
    Ok(())
}

#[test]
fn the_suggested_rule_clears_a_foreign_key_without_one() -> Result<()> {
    let odd = r#"CREATE TABLE "odd ""100%"" likes" ("user's id" integer REFERENCES users);"#;
    for backend in databases() {
        let app = Fixture::extended(backend, odd, "")?;
        let mut policy = POLICY.replace(RULE, "");
        app.project.write("oblivio.toml", &policy)?;
        assert_eq!(codes(&app, 2)?, ["no-rule", "no-rule"]);
        for finding in &app.run("check --json", 2)?.json_lines()?[..2] {
            let help = finding["help"].as_str().and_then(|h| h.strip_prefix("add to [rules]: "));
            let (rule, _) = help.and_then(|h| h.split_once(" (or")).context("no rule")?;
            policy += &format!("{rule}\n");
        }
        app.project.write("oblivio.toml", &policy)?;
        app.run("check", 0)?;
    }
    Ok(())
}

#[test]
fn either_suggestion_clears_a_column_that_looks_like_a_reference() -> Result<()> {
    for column in ["user_id integer", "email text", "user_ids text"] {
        let app = Fixture::extended(Backend::Sqlite, &format!("CREATE TABLE t ({column})"), "")?;
        assert_eq!(codes(&app, 2)?, ["looks-like"]);
        for suggestion in help(&app, 2)?.lines() {
            let (section, line) = suggestion.split_once(": ").context("no line to add")?;
            let header = if section.ends_with("[ignore]") { "[ignore]\n" } else { "" };
            app.project.write("oblivio.toml", format!("{POLICY}{header}{line}\n"))?;
            app.run("check", 0)?;
        }
    }
    Ok(())
}

#[test]
fn the_suggested_index_clears_its_warning() -> Result<()> {
    for backend in databases() {
        let app = Fixture::extended(backend, "DROP INDEX notes_by_user", "")?;
        assert_eq!(codes(&app, 0)?, ["no-index"]);
        app.db().execute(&help(&app, 0)?)?;
        assert!(codes(&app, 0)?.is_empty());
    }
    Ok(())
}

#[test]
fn an_included_part_is_a_warning_that_keeps_the_command_from_erasing() -> Result<()> {
    let setup = "CREATE TABLE oblivio_pins (user_id text, reader integer REFERENCES users)";
    let app = Fixture::extended(Backend::Sqlite, setup, "")?;
    assert_eq!(codes(&app, 2)?, ["no-rule", "looks-like"]);

    let policy = POLICY.replace("version = 1", "version = 1\ninclude = [\"pins\"]");
    insta::assert_snapshot!("absent_part", text_of(&app, "absent-part", &policy, 0)?);
    assert_eq!(codes(&app, 0)?, ["absent-part"]);
    app.run("request 1 --window 0s", 0)?;
    for line in ["plan 1", "verify 1", "erase 1 --yes", "replay", "work --once"] {
        app.run_saying(line, 2, "the part `pins`")?;
    }
    app.run("cancel 1", 0)?;
    app.ensure_unchanged()
}
