//! `examples/express`: its application, its gate and its hook for events.

mod page;

use std::process::Command;

use anyhow::{Context, Result};
use oblivio_testkit::{Call, Project, eventually, find_program, is_installed, repository_path};
use rustix::process::{Pid, Signal, kill_process};

use crate::fixture::{Application, command, contents_after, later_token, project, recipe, token};

const WITHOUT_ANN: &str =
    "DELETE FROM refresh_tokens WHERE user_id = 1; DELETE FROM users WHERE id = 1";

fn node(script: &str, port: &str) -> Result<Command> {
    let mut node = command(&find_program("node").context("Node is not installed")?);
    node.arg(repository_path("examples/express").join(script)).env("PORT", port);
    Ok(node)
}

/// `more` is added to the policy, which is otherwise as committed.
fn start(more: &str) -> Result<Option<(Project, Application)>> {
    let packages = repository_path("examples/express/node_modules/.package-lock.json");
    if !["node", &packages.to_string_lossy()].iter().all(|it| is_installed("Express", it)) {
        return Ok(None);
    }
    let project = project()?;
    project.db().execute(&recipe("express/app.sql", &[])?)?;
    project.write("oblivio.toml", recipe("express/oblivio.toml", &[])? + more)?;
    let app = Application::start(&project, |port| {
        let mut server = node("server.js", &port.to_string())?;
        server.current_dir(project.folder()).env("OBLIVIO_BINARY", env!("CARGO_BIN_EXE_oblivio"));
        Ok(server)
    })?;
    Ok(Some((project, app)))
}

fn signal(process: u32, signal: Signal) -> Result<()> {
    Ok(kill_process(Pid::from_raw(process.try_into()?).context("it has no id")?, signal)?)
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
    let Some((project, app)) = start("")? else { return Ok(()) };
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
fn the_gate_lets_nobody_in_without_a_good_token_or_without_oblivio() -> Result<()> {
    let Some((project, app)) = start("")? else { return Ok(()) };
    let ann = token("1");
    read(&app, &ann).expect(200)?;
    read(&app, "not.a.token").expect(401)?;
    app.call("GET /api/draft").expect(401)?;

    let child = std::fs::read_to_string(format!("/proc/{0}/task/{0}/children", app.id()))?;
    let child = child.trim().parse()?;
    signal(child, Signal::STOP)?;
    let while_silent = read(&app, &ann).expect(503);
    signal(child, Signal::KILL)?;
    while_silent?;

    // Another takes its place, with a worker.
    eventually("the gate answers", || Ok(read(&app, &ann).expect(200).ok()))?;
    project.run_line("revoke 1")?.ensure_code(0)?;
    app.says("Handled sessions_revoked")?;
    read(&app, &ann).expect(401).map(drop)
}
