//! `demo`: the real commands, on a sample application in a temporary folder.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, ensure};
use clap::Parser;
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions, Connection, Executor};

use crate::args::{Cli, Demo};
use crate::exit::{BadInput, Exit};
use crate::output::Output;
use crate::render::{STRONG, paint};

const APP: &str = include_str!("app.sql");
const POLICY: &str = include_str!("oblivio.toml");
/// The rule that the sample's policy lacks, so that the scan has something to find.
const FORGOTTEN: &str = r#"mail_log.line = { action = "detach", to = "@email", pattern = "*{}*" }"#;

pub async fn run(args: Demo, output: Output) -> anyhow::Result<Exit> {
    if let Some(path) = &args.create {
        let taken =
            |error| BadInput(format!("cannot create {}: {error}; name a new file", path.display()));
        std::fs::File::create_new(path).map_err(taken)?;
        create(path).await?;
        output.say(&format!("Made the sample database {}.", path.display()));
        return Ok(Exit::Done);
    }
    let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
    let policy = folder.path().join("oblivio.toml");
    create(&folder.path().join("app.db")).await?;
    std::fs::write(&policy, POLICY)?;
    let step = async |line: &str, expected: Exit| {
        output.say(&format!("\n{}", paint(STRONG, &format!("$ oblivio {line}"))));
        let cli = Cli {
            policy: policy.clone(),
            ..Cli::parse_from(["oblivio"].into_iter().chain(line.split(' ')))
        };
        let exit = Box::pin(crate::run(cli, output)).await?;
        ensure!(exit == expected, "`{line}` ended with {exit:?}, not {expected:?}");
        Ok(())
    };

    output.say(
        "Ann, user 1 of a small project tracker, wants her account deleted. This is its policy:\n",
    );
    output.say(
        &Vec::from_iter(POLICY.lines().map(|line| format!("    {line}").trim_end().to_owned()))
            .join("\n"),
    );
    step("check", Exit::Done).await?;
    step("plan 1 --scan", Exit::Residue).await?;
    output.say(&format!("\nThe scan found her address in a log that the policy forgot. One more rule:\n\n    {FORGOTTEN}"));
    writeln!(std::fs::OpenOptions::new().append(true).open(&policy)?, "{FORGOTTEN}")?;
    step("erase 1 --yes", Exit::Done).await?;
    step("verify 1", Exit::Done).await?;
    output.say("\nTo draft a policy for your own database: oblivio init URL");
    Ok(Exit::Done)
}

async fn create(path: &Path) -> anyhow::Result<()> {
    let mut connection =
        SqliteConnectOptions::new().filename(path).create_if_missing(true).connect().await?;
    connection.execute(APP).await?;
    Ok(connection.close().await?)
}
