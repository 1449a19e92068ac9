//! What scripts rely on: exit codes, JSON, and each subject being decided alone.

use anyhow::Result;
use oblivio_testkit::{Backend, Batches};
use serde_json::{Value, json};

use crate::fixture::{Fixture, databases, without};
use crate::interference::refuse_to_delete_user;

/// Account 1 leaves residue, 2 is blocked, 3 fails and 4 goes cleanly.
fn one_of_each() -> Result<Fixture> {
    let setup = "
        INSERT INTO users VALUES (4, 'dee@example.test', '2024-04-01');
        CREATE TABLE logs (line text);
        INSERT INTO logs VALUES ('mail to ann@example.test');
        CREATE TABLE disputes (user_id integer REFERENCES users);
        INSERT INTO disputes VALUES (2);";
    let rule = "disputes.user_id = { action = 'block', reason = 'open dispute' }";
    let app = Fixture::extended(Backend::Sqlite, setup, rule)?;
    refuse_to_delete_user(app.db(), 3)?;
    Ok(app)
}

#[test]
fn the_exit_code_is_the_first_of_2_1_3_4_0_that_applies() -> Result<()> {
    for (ids, code, erased) in [
        ("4 1 2 3 x", 2, "0"),
        ("4 1 2 3", 1, "1, 4"),
        ("3 2 1 4", 1, "1, 4"),
        ("4 1 2", 3, "1, 4"),
        ("2 1", 3, "1"),
        ("1 4", 4, "1, 4"),
        ("4 99", 0, "4"),
    ] {
        let app = one_of_each()?;
        app.run(&format!("erase {ids} --yes"), code)?;
        app.ensure_changed_as_by(&without(erased))?;
    }
    Ok(())
}

#[test]
fn each_subject_has_a_line_of_json_in_the_order_given() -> Result<()> {
    let output = one_of_each()?.run("erase 4 3 99 2 1 --yes --json", 1)?;
    let lines = output.json_lines()?;
    let field = |name: &str| Value::from_iter(lines.iter().map(|line| line[name].clone()));
    let present = |name: &str| Vec::from_iter(lines.iter().map(|line| line[name].is_string()));

    assert_eq!(field("position"), json!([1, 2, 3, 4, 5]));
    assert_eq!(field("state"), json!(["settling", "erasing", null, null, "settling"]));
    assert_eq!(present("case"), [true, true, false, false, true]);
    assert_eq!(present("error"), [false, true, false, false, false]);
    assert_eq!(present("refused"), [false, false, false, true, false]);
    assert_eq!((&lines[0]["found"], &lines[2]["found"]), (&json!(true), &json!(false)));
    assert_eq!(lines[0]["residue"], json!([]));

    let last = &lines[4];
    let notes = json!({ "deleted": 2, "detached": 0, "kept": 0, "others": 0 });
    assert_eq!(last["tables"]["notes"], notes);
    assert_eq!((&last["spaces"], &last["empty_spaces"]), (&json!([]), &json!([])));
    let fix =
        r#"add to [rules]: logs.line = { action = "detach", to = "@email", pattern = "*{}*" }"#;
    let residue = json!({ "table": "logs", "column": "line", "rows": 1, "kinds": ["email address"], "fixes": [fix] });
    assert_eq!(last["residue"], json!([residue]));
    Ok(())
}

#[test]
fn residue_is_null_without_a_scan_and_verify_still_finds_it() -> Result<()> {
    let app = one_of_each()?;
    let erased = app.run("erase 1 --yes --json --no-scan", 0)?.json()?;
    assert_eq!(erased.get("residue"), Some(&Value::Null));
    app.run_saying("verify 1", 4, "logs.line")?;
    app.ensure_changed_as_by(&without("1"))
}

#[test]
fn erasing_again_finds_nothing_and_keeps_the_case() -> Result<()> {
    let app = Fixture::new(Backend::Sqlite)?;
    let first = app.run("erase 1 --yes --json", 0)?.json()?;
    let second = app.run("erase 1 --yes --json", 0)?.json()?;
    assert_eq!((&second["found"], &second["case"]), (&json!(false), &first["case"]));
    app.ensure_changed_as_by(&without("1"))
}

#[test]
fn an_error_is_json_too() -> Result<()> {
    let app = Fixture::extended(Backend::Sqlite, "", "notes.bdoy = 'delete users'")?;
    let lines = app.run("erase 1 --yes --json", 2)?.json_lines()?;
    assert!(lines.len() == 1 && lines[0]["error"].is_string(), "{lines:?}");
    let finding = &lines[0]["findings"][0];
    assert_eq!((&finding["code"], &finding["line"]), (&json!("unknown-column"), &json!(10)));
    Ok(())
}

#[test]
fn one_failing_subject_does_not_stop_the_others() -> Result<()> {
    for backend in databases() {
        for batches in Batches::ALL {
            let app = Fixture::extended(backend, "", &batches.apply_to(""))?;
            refuse_to_delete_user(app.db(), 2)?;
            app.run_saying("erase 1 2 3 --yes", 1, "2 erased, 1 failed")?;
            app.ensure_changed_as_by(&without("1, 3"))?;
        }
    }
    Ok(())
}
