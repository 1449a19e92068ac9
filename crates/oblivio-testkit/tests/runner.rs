//! The case runner notices each kind of fault. A shell stands in for the binary.

use std::path::Path;

use anyhow::{Context, Result};
use oblivio_testkit::cases::{self, Case};
use oblivio_testkit::{Backend, Batches, repository_path, runs_slow_test};

const NOTES: &str = r#"
about = "A test of the runner."
setup = "CREATE TABLE notes (id integer, body text); INSERT INTO notes VALUES (1, 'secret'), (2, 'b')"
same_as = "DELETE FROM notes WHERE id = 1"
"#;
const ERASE: &str = r#"{ sql = "DELETE FROM notes WHERE id = 1" }"#;

fn case(keys: &str, steps: &[&str]) -> Result<Case> {
    format!("{NOTES}{keys}\nstep = [{}]", steps.join(", ")).parse()
}

fn run(keys: &str, steps: &[&str]) -> Result<()> {
    case(keys, steps)?.run(Path::new("/bin/sh"), Backend::Sqlite, Batches::Small)
}

fn shell(script: &str, expectations: &str) -> String {
    let line = format!("-c {}", shlex::try_quote(script).unwrap());
    format!("{{ run = {}, {expectations} }}", toml::Value::from(line))
}

#[track_caller]
fn assert_fails(outcome: Result<()>, message: &str) {
    let error = format!("{:#}", outcome.expect_err("the case passed"));
    assert!(error.contains(message), "{error}");
}

#[test]
fn rows_must_end_as_same_as_leaves_them() -> Result<()> {
    run("", &[ERASE])?;
    assert_fails(run("", &[&shell("true", "")]), "unexpected row (1, ");
    assert_fails(run("", &["{ sql = 'DELETE FROM notes' }"]), "missing row (2, ");
    assert_fails(run("", &["{ sql = 'DROP TABLE notes' }"]), "missing table");
    assert_fails(run("", &[ERASE, "{ sql = 'CREATE TABLE marks (id)' }"]), "unexpected table");
    Ok(())
}

#[test]
fn only_the_excepted_columns_may_differ() -> Result<()> {
    let steps = [ERASE, r#"{ sql = "UPDATE notes SET body = 'c'" }"#];
    run("except = ['notes.body']", &steps)?;
    assert_fails(run("except = ['notes.id']", &steps), "the rows differ");
    Ok(())
}

#[test]
fn a_query_must_hold_at_its_step() -> Result<()> {
    let holds = "{ holds = 'SELECT count(*) = 2 FROM notes' }";
    run("", &[holds, ERASE])?;
    assert_fails(run("", &[ERASE, holds]), "step 2: does not hold");
    Ok(())
}

#[test]
fn the_exit_code_and_both_streams_are_checked() -> Result<()> {
    let expect = |keys| run("", &[ERASE, &shell("echo out; echo err >&2; exit 3", keys)]);
    expect("exit = [2, 3], says = ['out', 'err'], never_says = ['other']")?;
    assert_fails(expect(""), "wanted an exit code in [0]");
    assert_fails(expect("exit = 3, says = ['other']"), "did not say");
    assert_fails(expect("exit = 3, never_says = ['out']"), "must never say");
    assert_fails(expect("exit = 3, never_says = ['err']"), "must never say");
    assert_fails(expect("exit = 3, json = {}"), "not JSON");
    Ok(())
}

#[test]
fn json_may_have_more_keys_but_not_more_elements() -> Result<()> {
    let script = r#"echo first; echo '{"a": {"b": 1, "c": 2}, "list": [1, 2], "none": null}'"#;
    let expect = |json: &str| run("", &[ERASE, &shell(script, &format!("json = {json}"))]);
    expect("{ a = { b = 1 }, list = [2, 1] }")?;
    for json in [
        "{ a = { b = 2 } }",
        "{ absent = false }",
        "{ list = [1] }",
        "{ list = [1, 3] }",
        "{ none = [] }",
    ] {
        assert_fails(expect(json), "wanted JSON");
    }
    Ok(())
}

#[test]
fn exactly_the_listed_files_must_be_left() -> Result<()> {
    let files = "files = { 'uploads/a/1' = 'x', 'uploads/b' = 'x' }\nfiles_left = ['uploads/b']";
    let after = |script| run(files, &[ERASE, &shell(script, "")]);
    after("rm uploads/a/1")?;
    assert_fails(after("true"), "files left");
    assert_fails(after("rm -r uploads"), "files left");
    Ok(())
}

#[test]
fn bytes_are_found_in_the_database_and_in_the_state() -> Result<()> {
    let gone = "bytes_gone = ['secret']";
    let vacuum = "{ sql = 'VACUUM' }";
    let leak = shell("mkdir .oblivio; echo secret >.oblivio/state", "");
    run(gone, &[ERASE, vacuum])?;
    assert_fails(run(gone, &[&shell("true", "")]), "app.db");
    assert_fails(run(gone, &[ERASE, vacuum, &leak]), ".oblivio/state");
    Ok(())
}

#[test]
fn bytes_are_found_in_a_log_that_nobody_truncated() -> Result<()> {
    let case: Case = r#"
        about = "A test of the runner."
        setup = "PRAGMA journal_mode = WAL; CREATE TABLE notes (body text)"
        same_as = ""
        bytes_gone = ["secret"]
        step = [{ sql = "PRAGMA secure_delete = ON; INSERT INTO notes VALUES ('secret'); DELETE FROM notes" }]
    "#
    .parse()?;
    let outcome = case.run(Path::new("/bin/sh"), Backend::Sqlite, Batches::Default);
    assert_fails(outcome, "app.db-wal");
    Ok(())
}

#[test]
fn accepting_a_draft_removes_only_the_review() -> Result<()> {
    let accept = "{ accept_draft = true }";
    let draft = r#"policy = "head\n[review]\ndoubt\n[rules]\ntail""#;
    let wanted = r#"says = ["head\n[rules]\ntail\n[throttle]\nbatch_rows = 2"]"#;
    run(draft, &[ERASE, accept, &shell("cat oblivio.toml", wanted)])?;
    assert_fails(run("", &[ERASE, accept]), "no policy was drafted");
    Ok(())
}

#[test]
fn a_key_that_would_have_no_effect_is_an_error() {
    assert_fails(run("exept = []", &[ERASE]), "exept");
    assert_fails(run("on = ['postgress']", &[ERASE]), "postgress");
    assert_fails(run("", &[&shell("true", "sais = []")]), "sais");
    assert_fails(run("", &["{ sql = '', exit = 2 }"]), "exit");
    assert_fails(run("", &[]), "needs a step");
}

#[test]
fn a_case_with_a_policy_also_runs_in_small_batches() -> Result<()> {
    let variants = |keys| anyhow::Ok(case(keys, &[ERASE])?.variants());
    assert_eq!(variants("policy = ''")?.len(), 10);
    assert_eq!(variants("policy = ''\none_transaction = true")?.len(), 5);
    assert_eq!(
        variants("on = ['postgres', 'mysql']")?,
        [Backend::Postgres, Backend::PgBouncer, Backend::MySql, Backend::MariaDb]
            .map(|backend| (backend, Batches::Default))
    );
    Ok(())
}

#[test]
fn a_spelling_for_text_that_is_not_in_the_setup_is_an_error() {
    assert!(case("spelling.mysql = { 'body text' = 'body json' }", &[ERASE]).is_ok());
    assert!(case("spelling.mysql = { 'body uuid' = 'body json' }", &[ERASE]).is_err());
}

/// With its steps replaced by its own `same_as`, a case passes unless its SQL is at fault.
#[test]
fn the_sql_of_every_case_runs_on_its_databases() -> Result<()> {
    if !runs_slow_test() {
        return Ok(());
    }
    let files = cases::find(&repository_path("tests/cases"))?;
    assert!(!files.is_empty());
    for file in files {
        let mut keys: toml::Table = std::fs::read_to_string(&file)?.parse()?;
        let step = toml::Table::from_iter([(
            "sql".to_owned(),
            keys.get("same_as").cloned().unwrap_or("".into()),
        )]);
        keys.insert("step".to_owned(), vec![step].into());
        keys.retain(|key, _| !["policy", "bytes_gone", "files_left"].contains(&key));
        let solved: Case = keys.to_string().parse()?;
        for (backend, batches) in Case::load(&file)?.variants() {
            if batches == Batches::Default
                && backend != Backend::PgBouncer
                && backend.is_available()
            {
                let outcome = solved.run(Path::new("/bin/sh"), backend, batches);
                outcome.with_context(|| format!("{} on {backend}", file.display()))?;
            }
        }
    }
    Ok(())
}
