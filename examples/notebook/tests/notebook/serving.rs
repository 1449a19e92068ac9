//! What holds for every route, and how the server stops.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use anyhow::Result;
use jiff::{SignedDuration, Timestamp};
use oblivio_testkit::eventually;
use serde_json::json;

use crate::disk::objects_of;
use crate::fixture::{Notebook, PATIENT, PROMPT, problem};

#[test]
fn what_no_route_takes_gets_a_problem_document() -> Result<()> {
    let notebook = Notebook::start(PATIENT)?;
    notebook.call("GET /healthz").expect(200)?;
    problem(notebook.call("GET /api/nothing"), 404)?;
    problem(notebook.call("GET /authorize"), 400)?.saying("state")?;
    for route in ["GET /api/signin", "GET /api/publish", "DELETE /"] {
        problem(notebook.call(route), 405)?;
    }
    for route in ["POST /api/signin", "POST /api/publish", "POST /api/me/delete"] {
        problem(notebook.call(route).body(vec![b' '; (1 << 20) + 1]), 413)?;
    }
    Ok(())
}

#[test]
fn links_begin_with_the_url_that_was_given() -> Result<()> {
    let notebook = Notebook::start("--dev-signin --url https://notes.example.test/")?;
    let slug = notebook.publish(&notebook.sign_in("ann", "Ann")?, "Title", "Text")?;
    let page = notebook.call(&format!("GET /s/{slug}")).expect(200)?;
    page.saying(&format!("https://notes.example.test/api/og/{slug}.png")).map(drop)
}

#[test]
fn the_sweep_runs_every_tick() -> Result<()> {
    let notebook = Notebook::start(PROMPT)?;
    let ann = notebook.sign_in("ann", "Ann")?;
    let expires_at = Timestamp::now() + SignedDuration::from_secs(2);
    let share = json!({ "title": "Brief", "body": "a", "expires_at": expires_at });
    let slug = notebook.publishing(&ann, share).expect(201)?.member("slug")?;

    eventually("its objects are gone", || {
        Ok(objects_of(notebook.data.path(), &slug)?.is_empty().then_some(()))
    })?;

    assert!(Timestamp::now() >= expires_at);
    assert_eq!(notebook.reads(&slug)?, [410; 3]);
    Ok(())
}

#[test]
fn a_failing_database_is_a_503_and_a_line_in_the_log() -> Result<()> {
    let notebook = Notebook::start(PATIENT)?;
    let ann = notebook.sign_in("ann", "Ann")?;

    notebook.db()?.execute("DROP TABLE sessions")?;

    problem(notebook.me(&ann), 503)?.saying("try again")?;
    problem(notebook.publishing(&ann, json!({ "title": "Title", "body": "a" })), 503)?;
    let (_, output) = notebook.stop()?;
    assert!(output.says("GET /api/me: the database failed"), "{output}");
    assert!(output.says("cannot check a session: the database failed"), "{output}");
    Ok(())
}

#[test]
fn sigterm_lets_a_request_that_has_begun_finish() -> Result<()> {
    let Notebook { url, process, data } = Notebook::start(PATIENT)?;
    let (address, body) = (url.trim_start_matches("http://"), r#"{"sub":"ann","handle":"Ann"}"#);
    let mut stream = TcpStream::connect(address)?;
    stream.set_read_timeout(Some(Duration::from_secs(30)))?;
    let head = "POST /api/signin HTTP/1.1\r\nhost: notebook\r\nexpect: 100-continue";
    write!(stream, "{head}\r\ncontent-length: {}\r\n\r\n", body.len())?;
    stream.read_exact(&mut [0; b"HTTP/1.1 100 Continue\r\n\r\n".len()])?;

    let process = process.terminate()?;
    eventually("it takes no more connections", || Ok(TcpStream::connect(address).err()))?;
    stream.write_all(body.as_bytes())?;

    let answer = std::io::read_to_string(stream)?;
    assert!(answer.starts_with("HTTP/1.1 200"), "{answer}");
    process.wait()?.ensure_code(0)?;
    let notebook = Notebook::start_in(data, PATIENT)?;
    notebook.signin(json!({ "sub": "ann" })).expect(200).map(drop)
}
