//! `demo`, `init` and `plan`: what someone runs before trusting Oblivio with an erasure.

use anyhow::Result;
use oblivio_testkit::{Backend, Project};

use crate::fixture::{ANN, Fixture, POLICY, databases, postgres, without};

#[test]
fn the_demo_runs_twice_and_touches_nothing_of_the_users() -> Result<()> {
    let app = Fixture::new(Backend::Sqlite)?;
    for _ in 0..2 {
        let output = app.run_saying("demo", 0, "Valid: this key signed the receipt")?;
        for step in ["Cancelled.", "too late", "erased again: 1 row", "found the account back"] {
            assert!(output.says(step), "{output}");
        }
        assert!(!output.says(ANN), "{output}");
    }
    app.run("demo --json", 0)?.json_lines()?;
    assert_eq!(std::fs::read_dir(app.project.folder())?.count(), 2);
    assert_eq!(app.project.read("oblivio.toml")?, POLICY);
    app.ensure_unchanged()
}

#[test]
fn the_sample_database_overwrites_nothing() -> Result<()> {
    let app = Fixture::new(Backend::Sqlite)?;
    app.run_saying("demo --create app.db", 2, "name a new file")?;
    app.ensure_unchanged()
}

#[test]
fn init_does_not_overwrite_a_policy() -> Result<()> {
    let app = Fixture::new(Backend::Sqlite)?;
    app.run_saying("init", 2, "oblivio.toml exists already")?;
    assert_eq!(app.project.read("oblivio.toml")?, POLICY);
    Ok(())
}

#[test]
fn init_keeps_the_password_out_of_the_draft() -> Result<()> {
    let Some(backend) = postgres() else { return Ok(()) };
    let app = Fixture::new(backend)?;
    let output = app.run(&format!("init {} --policy new.toml", app.db().url()), 0)?;
    let password = oblivio_testkit::Postgres::shared()?.password();
    assert!(!output.says(password) && !app.project.read("new.toml")?.contains(password));
    app.ensure_unchanged()
}

#[test]
fn plan_draws_a_tree_of_rules_and_changes_nothing() -> Result<()> {
    let setup = "
        CREATE TABLE comments (
            id integer PRIMARY KEY,
            note_id integer NOT NULL REFERENCES notes,
            author_id integer REFERENCES users
        );
        CREATE TABLE votes (comment_id integer NOT NULL REFERENCES comments);
        CREATE TABLE newsletter (email text);
        CREATE TABLE logs (line text);
        INSERT INTO comments VALUES (1, 1, 2), (2, 2, 3), (3, 3, 1), (4, 3, 2);
        INSERT INTO votes VALUES (1), (1), (1), (4);
        INSERT INTO newsletter VALUES ('Ann@Example.test'), ('bob@example.test');
        INSERT INTO logs VALUES ('mail to ann@example.test');";
    let rules = "comments.note_id = 'delete'\ncomments.author_id = 'detach'\n\
                 votes.comment_id = 'delete'\nnewsletter.email = 'delete @email'";
    for backend in databases() {
        let app = Fixture::extended(backend, setup, rules)?;
        let plan = app.run("plan 1 --scan", 4)?;
        insta::allow_duplicates! { insta::assert_snapshot!("plan", plan.stdout) }
        app.ensure_unchanged()?;
    }
    Ok(())
}

#[test]
fn a_draft_without_its_questions_erases_an_account() -> Result<()> {
    let app = Fixture::new(Backend::Sqlite)?;
    app.run("init app.db --policy new.toml", 0)?;
    app.project
        .write("new.toml", oblivio_testkit::without_review(&app.project.read("new.toml")?))?;
    app.run("erase 1 --yes --policy new.toml", 0)?;
    app.ensure_changed_as_by(&without("1"))
}

#[test]
fn shells_and_man_learn_of_every_command() -> Result<()> {
    let project = Project::new(env!("CARGO_BIN_EXE_oblivio"), Backend::Sqlite)?;
    for shell in ["bash", "zsh", "Fish"] {
        assert!(project.run(["completions", shell])?.ensure_code(0)?.says("rotate-key"), "{shell}");
    }
    project.run_line("man pages/man1")?.ensure_code(0)?;
    assert!(project.read("pages/man1/oblivio-erase.1")?.contains("atomic"));
    assert!(project.run_line("man pages/man1/oblivio.1")?.ensure_code(1)?.says("cannot write"));
    Ok(())
}
