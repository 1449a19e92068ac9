//! The server's start, its worker, and its end.

use std::io::{Read, Write};
use std::net::TcpStream;

use anyhow::Result;
use oblivio_testkit::eventually;
use serde_json::json;

use crate::fixture::{App, Layout, cut_off, on_both, without};
use crate::site::{AUTH, Site, mail_through, problem};

#[test]
fn the_worker_inside_erases_what_is_due() -> Result<()> {
    on_both(|layout| {
        let app = App::new(layout)?;
        let server = app.project.serve("serve")?;
        server.call("/healthz").expect(200)?;
        assert!(server.log()?.contains("making a new state"));
        let site = Site { key: app.project.api_key("backend", "request,expedite")?, app, server };
        site.request(json!({ "subject": "1", "window": "0s" }))?;
        eventually("it is erased", || Ok((site.app.standing(1)? == "settling").then_some(())))?;
        site.server.stop()?;
        site.app.ensure_changed_as_by(&without("1"))
    })
}

#[test]
fn sigterm_lets_a_request_that_has_begun_finish() -> Result<()> {
    let Site { server, app, key } = Site::of(App::new(Layout::SQLITE)?, "serve")?;
    let (address, body) = (server.url.replace("http://", ""), r#"{"subject": "1"}"#);
    let (mut stream, mut answer, mut go_on) =
        (TcpStream::connect(&address)?, String::new(), [0; 25]);
    let head = format!(
        "host: a\r\nauthorization: Bearer {key}\r\nexpect: 100-continue\r\ncontent-length: {}",
        body.len()
    );
    write!(stream, "POST /v1/deletions HTTP/1.1\r\n{head}\r\n\r\n")?;
    stream.read_exact(&mut go_on)?;
    let ending = server.into_process().terminate()?;
    std::thread::sleep(std::time::Duration::from_millis(300));
    stream.write_all(body.as_bytes())?;
    stream.read_to_string(&mut answer)?;
    assert!(answer.starts_with("HTTP/1.1 201"), "{answer}");
    ending.wait()?.ensure_code(0)?;
    app.ensure_changed_as_by(&cut_off("1"))
}

#[test]
fn requests_go_on_after_a_migration_and_a_lost_database_is_no_fault_of_the_caller() -> Result<()> {
    let site = Site::start(Layout::SQLITE, "", "")?;
    site.app.db().execute("CREATE TABLE likes (user_id integer REFERENCES users)")?;
    site.api("POST /v1/deletions")
        .json(json!({ "subject": "1" }))
        .expect(201)?
        .saying("oblivio check")?;
    site.api("/console/policy").expect(200)?.saying("Erasures are waiting")?;
    std::fs::remove_file(site.app.project.folder().join("app.db"))?;
    problem(site.api("POST /v1/deletions").json(json!({ "subject": "2" })), 503).map(drop)
}

#[test]
fn a_setting_that_cannot_be_used_stops_check_and_serve() -> Result<()> {
    let mail = mail_through("smtp://127.0.0.1:1");
    for (policy, cause) in [
        ("[auth]\nissuer = 'a'\naudience = 'b'".to_owned(), "either `jwks_url` or `secret`"),
        ("[auth]\nsecret = 'x'\nissuer = 'a'".to_owned(), "`audience` is missing"),
        (
            "[auth]\njwks_url = 'http://id.example.test/keys'\nissuer = 'a'\naudience = 'b'"
                .to_owned(),
            "must be an https URL",
        ),
        (format!("{AUTH}algorithm = 'RS256'"), "unknown algorithm `RS256`"),
        (format!("{AUTH}column = 'handel'"), "handle"),
        (format!("{AUTH}column = 'status'"), "`suspend` overwrites"),
        (format!("{AUTH}origins = ['*']"), "no path or wildcard"),
        (
            "[mail]\nurl = 'smtp://127.0.0.1:1'\nfrom = 'a@example.test'".to_owned(),
            "needs `url` in [serve]",
        ),
        (mail.replace("smtp:", "imap:"), "`mail.url` is malformed"),
        (mail.replace("<privacy@example.test>", ""), "`mail.from` is not an address"),
        (mail + "wording.mail_text = 'Goodbye'", "it has no link"),
        ("[serve]\nproxies = ['nginx']".to_owned(), "addresses and networks"),
        ("[page]\nper_client = 0".to_owned(), "a number from 1"),
        ("[review]\n'notes.user_id' = 'really?'".to_owned(), "has not been reviewed"),
    ] {
        let app = App::extended(Layout::SQLITE, "", &policy)?;
        app.run_saying("check", 2, cause)?;
        app.run_saying("serve --listen 0", 2, cause)?;
        assert!(!app.has_state()?, "{policy}");
    }
    let app = App::extended(
        Layout::SQLITE,
        "",
        "[auth]\nsecret = 'env:UNSET_SECRET'\nissuer = 'a'\naudience = 'b'",
    )?;
    app.run("check", 0)?;
    app.run_saying("serve --listen 0", 2, "UNSET_SECRET is not set")?;
    app.run_saying("serve --listen 127.0.0.1", 2, "cannot listen on").map(drop)
}

#[test]
fn it_does_not_serve_without_the_worker_that_it_should_have() -> Result<()> {
    let app = App::extended(
        Layout::SQLITE,
        "",
        "[events]\nurl = 'env:UNSET_URL'\nsecret = 'env:UNSET_SECRET'",
    )?;
    app.run_saying("serve --listen 0", 2, "UNSET_URL is not set").map(drop)
}
