//! Requests that are ill-formed, too large, too many or too slow.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use anyhow::{Context, Result};
use oblivio_testkit::{Answer, Call};
use serde_json::json;

use crate::fixture::{Layout, on_both};
use crate::site::{Site, problem};

const MIB: usize = 1 << 20;

#[test]
fn an_ill_formed_request_gets_a_problem_that_names_the_cause() -> Result<()> {
    let bodies = [
        (r#"{"subject": "1""#.to_owned(), "EOF"),
        (r#"{"subject": "1"} {}"#.to_owned(), "trailing"),
        (r#"["1"]"#.to_owned(), "a JSON object"),
        ("subject=1".to_owned(), "a JSON object"),
        (String::new(), "missing field `subject`"),
        (r#"{"subject": "1", "subject": "2"}"#.to_owned(), "duplicate field"),
        (r#"{"subject": "1", "skip_suspend": true}"#.to_owned(), "unknown field `skip_suspend`"),
        (r#"{"subject": 1.5}"#.to_owned(), "the account id"),
        (r#"{"subject": " "}"#.to_owned(), "is empty"),
        (r#"{"subject": "1 "}"#.to_owned(), "spaces around it"),
        (r#"{"subject": "1 OR 1=1"}"#.to_owned(), "not a whole number"),
        (r#"{"subject": "1\u0000"}"#.to_owned(), "control character"),
        (r#"{"subject": "1", "window": "6m"}"#.to_owned(), "not a period"),
        (json!({ "subject": "1", "reason": "x".repeat(2_001) }).to_string(), "2,000 characters"),
        (format!(r#"{{"subject": {}"#, "[".repeat(100_000)), "recursion"),
    ];
    let paths = [
        ("/v1/subjects/abc", "not a whole number"),
        ("/v1/subjects/1%20", "spaces around it"),
        ("/v1/subjects/%ff", "not UTF-8"),
        ("/v1/subjects/99999999999999999999", "not a whole number"),
        ("/v1/deletions/%00", "not the id of a case"),
        ("/v1/deletions?after=%00", "not the id of a case"),
        ("/v1/deletions?state=gone", "`state` takes any of"),
        ("/v1/deletions?limit=0", "from 1 to 1000"),
        ("/v1/deletions?subject=1", "unknown field"),
        ("/v1/gate/abc", "not a whole number"),
        ("/v1/gate/1?issued_at=soon", "issued_at"),
        ("/v1/gate/1?issued_at=NaN", "seconds since 1970"),
        ("/v1/gate/1?issued_at=1798270227000", "not in milliseconds"),
    ];
    on_both(|layout| {
        let site = Site::start(layout, "", "")?;
        site.app.ensure_untouched_by(|| {
            for (body, cause) in &bodies {
                problem(site.api("POST /v1/deletions").body(&**body), 400)?.saying(cause)?;
            }
            for (path, cause) in paths {
                problem(site.api(path), 400)?.saying(cause)?;
            }
            for page in ["/console/cases?after=x", "/delete-account/case/%ff"] {
                site.api(page).expect(400)?.saying("<h1>That did not work")?;
            }
            // Too large for the column, which must not fail those who ask with it.
            site.api("/v1/gate/9999999999999").expect(204)?;
            problem(site.api("/v1/subjects/9999999999999"), 404)?;
            problem(site.api("PATCH /v1/deletions").body(""), 405).map(drop)
        })?;
        site.api("POST /v1/deletions")
            .body("\u{feff} {\"subject\": \"1\"}\r\n")
            .expect(201)
            .map(drop)
    })
}

#[test]
fn a_mistake_is_told_in_the_terms_of_the_api_and_quotes_no_value() -> Result<()> {
    let site = Site::start(Layout::SQLITE, "", "")?;
    let post = |body: &str| site.api("POST /v1/deletions").body(body);
    for (call, detail) in [
        (post("{}"), "missing field `subject`; add it to the body, or add `identifier`"),
        (post(r#"{"subject": 1, "by": 5551234}"#), "`by` must be text in quotes"),
        (
            post(r#"{"subject": [1]}"#),
            "`subject` must be the account id, as text or as a whole number",
        ),
        (post(r#"{"by": "a", "by": "b"}"#), "duplicate field `by`; give it only once in the body"),
        (
            post(r#"{"id": 1}"#),
            "unknown field `id`; remove it, or write one of `subject`, `identifier`, `received`, `notify`, `by`, `reason`, `window`",
        ),
        (
            post("{subject: 1}"),
            "the body is not valid JSON: key must be a string at line 1 column 2",
        ),
        (site.api("/v1/gate/1?issued_at=soon"), "`issued_at` must be a number"),
        (site.api("/v1/gate/1?iat=1"), "unknown field `iat`; remove it, or write `issued_at`"),
        (site.api("/v1/deletions?attention=yes"), "`attention` must be true or false"),
    ] {
        assert_eq!(problem(call, 400)?.member("detail")?, detail);
    }
    for page in ["PUT /delete-account", "PUT /console"] {
        site.api(page).body("").expect(405)?.saying("<h1>")?;
    }
    Ok(())
}

/// Sends these bytes and nothing more, and reads until the server hangs up.
fn raw(site: &Site, bytes: &[u8]) -> Result<String> {
    let (mut stream, mut answer) =
        (TcpStream::connect(site.server.url.trim_start_matches("http://"))?, String::new());
    stream.set_read_timeout(Some(Duration::from_secs(60)))?;
    stream.write_all(bytes)?;
    stream.read_to_string(&mut answer).context("the server did not hang up")?;
    Ok(answer)
}

#[test]
fn a_body_over_a_mebibyte_gets_413_however_it_comes() -> Result<()> {
    let site = Site::start(Layout::SQLITE, "", "")?;
    let of_length = |length: usize| r#"{"subject": "1"}"#.to_owned() + &" ".repeat(length - 16);
    for route in [
        "POST /v1/deletions",
        "POST /api/me/delete",
        "POST /delete-account",
        "POST /console/sign-in",
    ] {
        problem(site.api(route).body(of_length(MIB + 1)), 413)?;
    }
    problem(site.api("POST /v1/deletions").body(of_length(8 * MIB)), 413)?;
    let head = "POST /v1/deletions HTTP/1.1\r\nhost: a\r\nconnection: close\r\n";
    let chunked = format!(
        "{head}transfer-encoding: chunked\r\n\r\n{:x}\r\n{}\r\n0\r\n\r\n",
        MIB + 1,
        of_length(MIB + 1)
    );
    for request in [chunked, format!("{head}content-length: 9999999999\r\n\r\n")] {
        assert!(raw(&site, request.as_bytes())?.starts_with("HTTP/1.1 413"));
    }
    site.app.ensure_changed_as_by("")?;
    site.api("POST /v1/deletions").body(of_length(MIB)).expect(201).map(drop)
}

#[test]
fn a_slow_client_is_cut_off() -> Result<()> {
    let site = Site::start(Layout::SQLITE, "", "[serve]\ntimeout = '300ms'")?;
    assert_eq!(raw(&site, b"")?, "");
    assert_eq!(raw(&site, b"GET /healthz HTTP/1.1\r\nhost: a\r\n")?, "");
    let answer =
        raw(&site, b"POST /v1/deletions HTTP/1.1\r\nhost: a\r\ncontent-length: 20\r\n\r\n{")?;
    assert!(answer.starts_with("HTTP/1.1 408") && answer.contains("problem+json"), "{answer}");
    Ok(())
}

/// The first answer that does not have the `usual` status.
fn flood(call: impl Fn() -> Call, usual: u16) -> Result<Answer> {
    let mut answers = (0..5_000).map(|_| call().send());
    answers
        .find(|answer| !answer.as_ref().is_ok_and(|it| it.status == usual))
        .context("it was never limited")?
}

#[test]
fn a_flood_gets_429_and_leaves_others_and_the_gate_alone() -> Result<()> {
    let site = Site::start(Layout::SQLITE, "", "[serve]\nper_key = 1")?;
    let other = site.app.project.api_key("other", "list")?;
    for limited in [
        flood(|| site.api("/v1/deletions"), 200)?,
        flood(|| site.server.call("/v1/deletions").bearer("guess"), 401)?,
    ] {
        assert_eq!(limited.json()?["status"], 429, "{limited}");
        assert!(limited.header("retry-after").is_some_and(|wait| wait.parse::<u32>().is_ok()));
    }
    assert_eq!(flood(|| site.server.call("DELETE /api/me/delete"), 401)?.status, 429);
    assert_eq!(flood(|| site.server.call("GET /delete-account"), 200)?.status, 429);
    site.server.call("/v1/deletions").bearer(&other).expect(200)?;
    for _ in 0..20 {
        assert_eq!(site.gate("1", 0)?, "in");
        site.server.call("GET /v1/gate").expect(401)?;
    }
    Ok(())
}
