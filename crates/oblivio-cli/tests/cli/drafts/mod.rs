//! `init`: each signal on a small schema, and what it does with a database that it cannot judge.

mod accounts;
mod export;
mod input;
mod links;
mod ownership;
mod shared;
mod signs;
mod update;

use anyhow::{Result, ensure};
use oblivio_testkit::{Backend, Project, without_review};

const USERS: &str = "
CREATE TABLE users (id integer PRIMARY KEY, email varchar(80) NOT NULL UNIQUE, name varchar(80));
INSERT INTO users VALUES (1, 'ann@example.test', 'Ann'), (2, 'bob@example.test', 'Bob'), (10, 'jo@example.test', 'Jo');";

fn project(backend: Backend, setup: &str) -> Result<Project> {
    let project = Project::new(env!("CARGO_BIN_EXE_oblivio"), backend)?;
    project.db().execute(setup).map(|()| project)
}

/// The draft without `[export]`. All of it is left in the project without its questions, and passes `check`.
fn accepted(project: &Project) -> Result<String> {
    let before = project.db().contents()?;
    project.run_line("init")?.ensure_code(0)?;
    project.db().contents()?.ensure_same_as(&before)?;
    let draft = project.read("oblivio.toml")?;
    ensure!(
        !["example.test", "Ann", "Bob"].iter().any(|value| draft.contains(value)),
        "data is in:\n{draft}"
    );
    project.write("oblivio.toml", without_review(&draft))?;
    let checked = project.run_line("check")?;
    ensure!(checked.code == 0, "{checked}\n{draft}");
    let (head, export) = draft.split_once("\n[export]\n").unwrap_or((&draft, ""));
    Ok([head, export.find("\n[rules]\n").map_or("", |at| &export[at..])].concat())
}

/// Fails unless the draft has each of `words`, and none of those that begin with `!`.
fn has(draft: &str, words: &[&str]) -> Result<()> {
    let is_amiss = |words: &&&str| {
        words.strip_prefix('!').map_or(!draft.contains(**words), |words| draft.contains(words))
    };
    let amiss = Vec::from_iter(words.iter().filter(is_amiss));
    ensure!(amiss.is_empty(), "{amiss:#?} does not hold of:\n{draft}");
    Ok(())
}

fn drafts_alone(setup: &str, words: &[&str]) -> Result<()> {
    has(&accepted(&project(Backend::Sqlite, setup)?)?, words)
}

/// With [`USERS`].
fn drafts(setup: &str, words: &[&str]) -> Result<()> {
    drafts_alone(&format!("{USERS}{setup}"), words)
}
