//! Input past a limit of `docs/limits.md` is refused, with little memory and little work.
#![cfg(target_os = "linux")]

use std::process::Command;

use anyhow::{Result, ensure};
use oblivio_testkit::{Backend, Running};

use crate::fixture::{Fixture, POLICY};

/// Runs a command with 1 GiB of data and 30 s of the processor, past which it would be killed.
fn refuses(app: &Fixture, line: &str, words: &str) -> Result<()> {
    let plain = app.project.command();
    let mut capped = Command::new("sh");
    capped.args(["-c", "ulimit -d 1048576 && ulimit -t 30 && exec \"$@\"", "sh"]);
    capped.arg(plain.get_program()).args(line.split(' ')).current_dir(app.project.folder());
    capped.env_clear().envs(plain.get_envs().filter_map(|(name, value)| Some((name, value?))));
    let output = Running::start(&mut capped)?.wait()?.ensure_code(2)?;
    ensure!(output.says(words), "did not say {words:?}: {:.2000}", output.stderr);
    app.ensure_unchanged()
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
        ("[throttle]\nbatch_rows = 100001".to_owned(), "1 to 100000"),
    ] {
        app.project.write("oblivio.toml", format!("{POLICY}{rules}"))?;
        refuses(&app, "erase 1 --yes", words)?;
    }
    Ok(())
}
