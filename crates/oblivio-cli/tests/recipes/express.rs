//! `examples/express`.

use std::process::Command;

use anyhow::{Context, Result};
use oblivio_testkit::{
    Browser, Call, Project, Running, Serving, find_program, is_installed, repository_path,
};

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

fn start() -> Result<Option<(Project, Application, Serving)>> {
    let packages = repository_path("examples/express/node_modules/.package-lock.json");
    if !["node", &packages.to_string_lossy()].iter().all(|it| is_installed("Express", it)) {
        return Ok(None);
    }
    let project = project()?;
    project.db().execute(&recipe("express/app.sql", &[])?)?;
    let policy = ("express/oblivio.toml", "127.0.0.1:3000");
    let (app, oblivio) =
        Application::start(&project, policy, |port| node("server.js", &port.to_string()))?;
    Ok(Some((project, app, oblivio)))
}

fn sign_in_link(app: &Application, user: &str) -> Result<String> {
    let (_, port) = app.url.rsplit_once(':').context("no port")?;
    let printed = Running::start(node("sign-in.js", port)?.arg(user))?.wait()?.ensure_code(0)?;
    Ok(printed.stdout.trim().to_owned())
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
fn the_button_deletes_across_origins_and_can_be_undone_until_the_erasure() -> Result<()> {
    let Some((project, app, _oblivio)) = start()? else { return Ok(()) };
    let Some(browser) = Browser::start()? else { return Ok(()) };
    let (ann, bob) = (token("1"), token("2"));
    let signed_out = contents_after(&project, "DELETE FROM refresh_tokens WHERE user_id = 1")?;
    let erased = contents_after(&project, WITHOUT_ANN)?;
    let delete = |link: &str| {
        browser.open(link)?;
        browser.sees("Your draft: <b>mine</b>")?;
        browser.click("Delete my account")?;
        browser.click("Yes, delete it")?;
        browser.sees("Your account will be erased on")
    };
    write(&app, &ann, "<b>mine</b>")?;

    delete(&sign_in_link(&app, "1")?)?;
    read(&app, &ann).expect(401)?;
    read(&app, &bob).expect(200)?;

    browser.open(&app.url)?;
    browser.sees("You have asked to delete your account")?;
    browser.click("Keep my account")?;
    browser.sees("Your account is kept")?;
    app.says("Handled deletion_cancelled")?;
    read(&app, &ann).expect(401)?;
    project.db().contents()?.ensure_same_as(&signed_out)?;

    delete(&format!("{}/#{}", app.url, later_token("1")))?;
    project.run_line("erase 1 --yes")?.ensure_code(0)?;
    browser.click("Keep my account")?;
    browser.sees("It is too late")?;
    project.db().contents()?.ensure_same_as(&erased)
}

#[test]
fn the_undo_of_an_earlier_request_tells_of_the_newer_one() -> Result<()> {
    let Some((project, app, _oblivio)) = start()? else { return Ok(()) };
    let Some(browser) = Browser::start()? else { return Ok(()) };
    browser.open(&sign_in_link(&app, "1")?)?;
    browser.sees("Your draft")?;
    browser.click("Delete my account")?;
    browser.click("Yes, delete it")?;
    browser.sees("Your account will be erased on")?;
    for line in ["cancel 1", "request 1"] {
        project.run_line(line)?.ensure_code(0)?;
    }
    browser.click("Keep my account")?;
    browser.sees("A newer request to delete your account is pending")
}

#[test]
fn an_erasure_shuts_the_gate_and_its_event_drops_only_that_draft() -> Result<()> {
    let Some((project, app, _oblivio)) = start()? else { return Ok(()) };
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
    let Some((_project, app, _oblivio)) = start()? else { return Ok(()) };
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
    let Some((_project, app, oblivio)) = start()? else { return Ok(()) };
    let ann = token("1");
    read(&app, &ann).expect(200)?;
    read(&app, "not.a.token").expect(401)?;
    app.call("GET /api/draft").expect(401)?;

    while_down(oblivio, || read(&app, &ann).expect(503).map(drop))
}
