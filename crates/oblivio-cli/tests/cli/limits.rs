//! Input past a limit of `docs/limits.md` is refused, and input inside them is handled, with little
//! memory and little work.
#![cfg(target_os = "linux")]

use std::process::Command;

use anyhow::{Result, ensure};
use oblivio_testkit::{Backend, Output, Running};

use crate::fixture::{Fixture, POLICY, without};

/// Runs a command with this much data and 30 s of the processor, past which it would be killed.
fn run_within(app: &Fixture, mebibytes: u64, line: &str) -> Result<Output> {
    let plain = app.project.command();
    let mut capped = Command::new("sh");
    let script = format!("ulimit -d {} && ulimit -t 30 && exec \"$@\"", mebibytes << 10);
    capped.args(["-c", &script, "sh"]);
    capped.arg(plain.get_program()).args(line.split(' ')).current_dir(app.project.folder());
    capped.env_clear().envs(plain.get_envs().filter_map(|(name, value)| Some((name, value?))));
    Running::start(&mut capped)?.wait()
}

fn refuses_within(app: &Fixture, mebibytes: u64, line: &str, words: &str) -> Result<()> {
    let output = run_within(app, mebibytes, line)?.ensure_code(2)?;
    ensure!(output.says(words), "did not say {words:?}: {:.2000}", output.stderr);
    app.ensure_unchanged()
}

fn refuses(app: &Fixture, line: &str, words: &str) -> Result<()> {
    refuses_within(app, 1024, line, words)
}

#[test]
fn a_file_with_no_end() -> Result<()> {
    let app = Fixture::new(Backend::Sqlite)?;
    refuses(&app, "--policy /dev/zero check", "4 MiB")?;
    refuses(&app, "erase --yes --file /dev/zero", "256 MiB")?;
    let key = "0".repeat(64);
    refuses(&app, &format!("receipt verify /dev/zero --public-key {key}"), "16 MiB")?;
    refuses(&app, "ledger import /dev/zero", "ledger")
}

#[test]
fn an_id_file_with_too_many_lines() -> Result<()> {
    let app = Fixture::new(Backend::Sqlite)?;
    app.project.write("ids.txt", "1\n".repeat(20_000_000))?;
    refuses(&app, "erase --yes --file ids.txt", "5,000,000 lines")
}

#[test]
fn an_argument_that_is_too_long() -> Result<()> {
    let (app, long) = (Fixture::new(Backend::Sqlite)?, "7".repeat(100_000));
    refuses(&app, &format!("erase {long} --yes"), "1000")?;
    refuses(&app, &format!("request 1 --reason {long}"), "2,000")
}

#[test]
fn a_policy_with_too_much_or_too_deep() -> Result<()> {
    let app = Fixture::new(Backend::Sqlite)?;
    let with_path = |path: String| {
        format!("notes.body = {{ action = 'detach', to = 'users', path = '{path}' }}")
    };
    for (rules, words) in [
        ((0..20_000).map(|n| format!("t.c{n} = 'delete'\n")).collect(), "at most 20000 rules"),
        (format!("notes.body = [{}]", "'delete users',".repeat(251)), "1 to 250 rules"),
        (format!("notes.body = {}", "[".repeat(1_000_000)), "recurs"),
        (with_path(format!("${}", ".a".repeat(100_000))), "1,000 bytes"),
        (with_path(format!("${}", "[?(@".repeat(30))), "8 filters"),
        (with_path("$[?@..*..*..*..*..id]".to_owned()), "`..` only once"),
        ("[throttle]\nbatch_rows = 100001".to_owned(), "1 to 100000"),
    ] {
        app.project.write("oblivio.toml", format!("{POLICY}{rules}"))?;
        refuses(&app, "erase 1 --yes", words)?;
    }
    Ok(())
}

#[test]
fn an_id_file_of_separators() -> Result<()> {
    let app = Fixture::new(Backend::Sqlite)?;
    app.project.write("ids.csv", ",".repeat(20_000_000))?;
    refuses_within(&app, 128, "erase --yes --file ids.csv", "line 1 is longer than 1 MiB")?;

    let padded = format!("1{}\n", ",".repeat(50_000));
    for header in ["", "id,name\n"] {
        app.project.write("ids.csv", header.to_owned() + &padded.repeat(60))?;
        run_within(&app, 64, "plan --file ids.csv")?.ensure_code(0)?;
    }
    Ok(())
}

#[test]
fn a_long_list_of_ids() -> Result<()> {
    let app = Fixture::new(Backend::Sqlite)?;
    app.project.write("ids.csv", "1\n".repeat(200_000))?;
    let refused = run_within(&app, 128, "cancel --file ids.csv")?.ensure_code(3)?;
    ensure!(refused.says("no request to cancel"), "{refused}");
    Ok(())
}

#[test]
fn a_ledger_with_a_line_that_does_not_end() -> Result<()> {
    let app = Fixture::new(Backend::Sqlite)?;
    app.run("hold add 1 --reason audit", 0)?;
    app.run("ledger export ledger", 0)?;
    let unended = app.project.read("ledger")?.trim_end().to_owned();
    app.project.write("ledger", unended + &"0".repeat(80 << 20))?;
    refuses_within(&app, 64, "ledger import ledger", "damaged or cut short at line 2")
}

#[test]
fn a_path_with_many_ways_to_the_same_value() -> Result<()> {
    let nested =
        |id: &str| format!("{}{{\"user_id\": {id}}}{}", "{\"a\":".repeat(120), "}".repeat(120));
    for path in ["$..*..*..*..*..user_id".to_owned(), format!("${}.user_id", "[*,*]".repeat(120))] {
        let setup = format!(
            "CREATE TABLE events (id integer PRIMARY KEY, data text);
             INSERT INTO events VALUES (1, '{}'), (2, '{}');",
            nested("1"),
            nested("2")
        );
        let rule = format!("events.data = {{ action = 'detach', to = 'users', path = '{path}' }}");
        let app = Fixture::extended(Backend::Sqlite, &setup, &rule)?;
        run_within(&app, 128, "erase 1 --yes")?.ensure_code(0)?;
        let detached = format!("UPDATE events SET data = '{}' WHERE id = 1;", nested("null"));
        app.ensure_changed_as_by(&(detached + &without("1")))?;
    }
    Ok(())
}

#[test]
fn a_policy_that_has_many_entries_share_one_long_name_or_line() -> Result<()> {
    let app = Fixture::new(Backend::Sqlite)?;
    let entries = Vec::from_iter((0..3_000).map(|n| format!("c{n} = 'delete'")));
    let long = "t".repeat(1 << 20);
    for (rules, words) in [
        (format!("[rules.{long}]\n{}", entries.join("\n")), "longer than 500 bytes"),
        (
            format!("notes.body = {{ action = 'delete', {} }} # {long}", entries.join(", ")),
            "unknown key `c7`",
        ),
    ] {
        app.project.write("oblivio.toml", format!("{POLICY}{rules}"))?;
        refuses_within(&app, 256, "check", words)?;
    }
    Ok(())
}
