//! `/openapi.json`, held to the server by Schemathesis.

use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};
use oblivio_testkit::{Running, find_program, is_installed, runs_slow_test};
use serde_json::{Value, json};

use crate::fixture::{LOGS, on_both};
use crate::site::{AUTH, Site, token};

/// Whether an id is well-formed depends on the application's schema, so the check that all described
/// input is accepted is left out.
const CHECKS: &str = "not_a_server_error,status_code_conformance,content_type_conformance,\
    response_headers_conformance,response_schema_conformance,unsupported_method,missing_required_header";

const PEOPLE: &str = "
WITH RECURSIVE n (i) AS (SELECT 4 UNION ALL SELECT i + 1 FROM n WHERE i < 99)
INSERT INTO users SELECT i, 'user' || i || '@example.test', NULL, 'active', '2024-01-01' FROM n;";

/// Runs Schemathesis with the key, and with these settings for single operations.
fn fuzz(site: &Site, operations: &[(&str, String)]) -> Result<()> {
    let mut config = format!("headers = {{ Authorization = 'Bearer {}' }}\n", site.key);
    config.extend(
        operations
            .iter()
            .map(|(id, line)| format!("[[operations]]\ninclude-operation-id = '{id}'\n{line}\n")),
    );
    site.app.project.write("schemathesis.toml", config)?;
    let mut command = Command::new(find_program("test-schemathesis").context("it is installed")?);
    command.current_dir(site.app.project.folder()).env("NO_PROXY", "*").env("no_proxy", "*");
    command.args([
        "run",
        &format!("{}/openapi.json", site.server.url),
        "--checks",
        CHECKS,
        "--no-color",
    ]);
    command.args(["--seed", "1", "--max-examples", "50"]);
    println!(
        "{}",
        Running::start(&mut command)?.wait_for(Duration::from_mins(20))?.ensure_code(0)?
    );
    Ok(())
}

/// Ids and tokens that exist, since made-up ones never get as far as most answers.
fn real_values(site: &Site) -> Result<Vec<(&'static str, String)>> {
    let case = |line: &str| anyhow::Ok(site.app.json(line)?["case"].take());
    let closed = case("erase 3 --yes")?;
    site.app.work_after(2 * crate::fixture::HOUR)?;
    let (unclean, pending) = (case("erase 1 --yes --no-scan")?, case("request 10")?);
    site.app.run("work --once", 0)?;
    let leaver = site.server.call("POST /api/me/delete").bearer(&token("11", 0)).expect(202)?;
    let bearer = |token: String| format!("headers = {{ Authorization = 'Bearer {token}' }}");
    let with = |name: &str, value: &Value| format!("parameters = {{ {name} = {value} }}");
    let of_accounts = [
        "show_subject",
        "show_standing",
        "suspend_subject",
        "reinstate_subject",
        "revoke_subject",
        "add_hold",
        "lift_hold",
    ];
    let mut operations = vec![
        ("check_token", bearer(token("12", 0))),
        ("show_me", bearer(token("12", 0))),
        ("delete_me", bearer(token("13", 0))),
        ("keep_me", bearer(leaver.member("cancel_token")?)),
        ("get_receipt", with("case", &closed)),
        ("cancel_deletion", with("case", &pending)),
        ("check_subject", with("id", &json!("3"))),
    ];
    operations.extend(
        [
            "show_deletion",
            "list_records",
            "approve_deletion",
            "accept_residue",
            "list_manual_steps",
        ]
        .map(|id| (id, with("case", &unclean))),
    );
    operations.extend(of_accounts.map(|id| (id, with("id", &json!("14")))));
    Ok(operations)
}

#[test]
fn no_request_gets_a_500_or_an_answer_outside_the_description() -> Result<()> {
    if !runs_slow_test() || !is_installed("Schemathesis", "test-schemathesis") {
        return Ok(());
    }
    on_both(|layout| {
        let policy = format!(
            "[events]\nrecords = ['notes']\nsubscriber = false\n[serve]\nper_key = 10000\n{AUTH}fresh = '1h'"
        );
        let site = Site::start(layout, &format!("{PEOPLE}{LOGS}"), &policy)?;
        fuzz(&site, &real_values(&site)?)?;
        fuzz(&site, &[])?;

        let (metrics, description) = (
            site.api("/metrics").expect(200)?.text,
            site.api("/openapi.json").expect(200)?.json()?,
        );
        let routes = description["paths"].as_object().context("no paths")?.keys();
        for route in routes
            .filter(|route| route.starts_with("/v1/deletions") || route.starts_with("/v1/subjects"))
        {
            assert!(
                metrics.contains(&format!("route=\"{route}\",status=\"20")),
                "{route} never succeeded: {metrics}"
            );
        }
        Ok(())
    })
}
