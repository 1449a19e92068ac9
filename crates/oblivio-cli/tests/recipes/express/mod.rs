//! `examples/express`: its application, its gate and its webhook.

mod page;

use std::process::Command;

use anyhow::{Context, Result};
use oblivio_testkit::{Call, Project, Serving, find_program, is_installed, repository_path};

use crate::fixture::{
    Application, WEBHOOK_KEY, command, contents_after, later_token, project, recipe, token,
    while_down,
};

const WITHOUT_ANN: &str =
    "DELETE FROM refresh_tokens WHERE user_id = 1; DELETE FROM users WHERE id = 1";

fn node(script: &str, port: &str) -> Result<Command> {
    let mut node = command(&find_program("node").context("Node is not installed")?);
    node.current_dir(repository_path("examples/express")).arg(script).env("PORT", port);
    Ok(node)
}

/// `more` is added to the policy, which is otherwise as committed, on whatever port.
fn start(more: &str) -> Result<Option<(Project, Application, Serving)>> {
    let packages = repository_path("examples/express/node_modules/.package-lock.json");
    if !["node", &packages.to_string_lossy()].iter().all(|it| is_installed("Express", it)) {
        return Ok(None);
    }
    let mut project = project()?;
    project.db().execute(&recipe("express/app.sql", &[])?)?;
    let policy = |_: &str| Ok(recipe("express/oblivio.toml", &[])? + more);
    let (app, oblivio) =
        Application::start(&mut project, policy, |_, port| node("server.js", &port.to_string()))?;
    Ok(Some((project, app, oblivio)))
}

fn read(app: &Application, token: &str) -> Call {
    app.call("GET /api/draft").bearer(token)
}

fn draft(app: &Application, token: &str) -> Result<String> {
    read(app, token).expect(200)?.member("text")
}

fn write(app: &Application, token: &str, text: &str) -> Result<()> {
    let call = app.call("PUT /api/draft").bearer(token).header("content-type", "text/plain");
    call.body(text).expect(204).map(drop)
}

#[test]
fn an_erasure_shuts_the_gate_and_its_event_drops_only_that_draft() -> Result<()> {
    let Some((project, app, _oblivio)) = start("")? else { return Ok(()) };
    let (ann, bob) = (token("1"), token("2"));
    let erased = contents_after(&project, WITHOUT_ANN)?;
    write(&app, &ann, "Ann's")?;
    write(&app, &bob, "Bob's")?;

    project.run_line("erase 1 --yes")?.ensure_code(0)?;

    app.says("Handled profile_deleted")?;
    read(&app, &ann).expect(401)?;
    assert_eq!(draft(&app, &bob)?, "Bob's");
    project.db().contents()?.ensure_same_as(&erased)?;
    // Only the key's next owner can show that the draft is gone.
    project
        .db()
        .execute("INSERT INTO users VALUES (1, 'cyd@example.test', 'active', '2025-01-01')")?;
    assert_eq!(draft(&app, &later_token("1"))?, "");
    Ok(())
}

#[test]
fn an_event_counts_once_and_only_with_the_right_signature() -> Result<()> {
    let Some((_project, app, _oblivio)) = start("")? else { return Ok(()) };
    let bob = token("2");
    let event = |key| app.event(key, "event-1", "profile_deleted", "2");
    write(&app, &bob, "first")?;

    event("another key")?.expect(400)?;
    app.call("POST /hooks/oblivio").expect(400)?;
    assert_eq!(draft(&app, &bob)?, "first");

    event(WEBHOOK_KEY)?.expect(204)?;
    assert_eq!(draft(&app, &bob)?, "");

    write(&app, &bob, "second")?;
    event(WEBHOOK_KEY)?.expect(204)?;
    assert_eq!(draft(&app, &bob)?, "second");
    Ok(())
}

#[test]
fn the_gate_lets_nobody_in_without_a_good_token_or_without_oblivio() -> Result<()> {
    let Some((_project, app, oblivio)) = start("")? else { return Ok(()) };
    let ann = token("1");
    read(&app, &ann).expect(200)?;
    read(&app, "not.a.token").expect(401)?;
    app.call("GET /api/draft").expect(401)?;

    while_down(oblivio, || read(&app, &ann).expect(503).map(drop))
}
