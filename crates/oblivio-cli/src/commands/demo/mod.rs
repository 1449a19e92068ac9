//! `demo`: the real commands, on a sample application in a temporary folder.

mod serve;

use std::io::Write;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context as _, ensure};
use clap::Parser;
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions, Connection, Executor};

use crate::args::{Cli, Demo};
use crate::context::Context;
use crate::exit::{BadInput, Exit};
use crate::output::Output;
use crate::render::{STRONG, paint};

const APP: &str = include_str!("app.sql");
const POLICY: &str = include_str!("oblivio.toml");
/// The rule that the sample's policy lacks, so that the scan has something to find.
const FORGOTTEN: &str = r#"mail_log.line = { action = "detach", to = "@email", pattern = "*{}*" }"#;

const LATE_WRITE: &str =
    "INSERT INTO comments VALUES (5, 2, 1, 'Sent from a tab that was still open')";

pub async fn run(args: Demo, output: Output) -> anyhow::Result<Exit> {
    if let Some(path) = &args.create {
        crate::destination::ensure_creatable(path)?;
        let taken =
            |error| BadInput(format!("cannot create {}: {error}; name a new file", path.display()));
        std::fs::File::create_new(path).map_err(taken)?;
        execute(path, APP).await?;
        output.say(&format!("Made the sample database {}.", path.display()));
        return Ok(Exit::Done);
    }
    let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
    if args.serve {
        return serve::run(folder.path(), args.listen, output).await;
    }
    let mut walkthrough = Walkthrough {
        context: Context::new(folder.path().join("oblivio.toml"), output),
        folder: folder.path(),
    };
    walkthrough.play().await?;
    output.say("\nTo draft a policy for your own database: oblivio init URL");
    Ok(Exit::Done)
}

struct Walkthrough<'a> {
    context: Context,
    folder: &'a Path,
}

impl Walkthrough<'_> {
    async fn play(&mut self) -> anyhow::Result<()> {
        let [database, backup, receipt] =
            ["app.db", "backup.db", "receipt.json"].map(|name| self.folder.join(name));
        execute(&database, APP).await?;
        std::fs::copy(&database, &backup)?;
        std::fs::write(&self.context.policy, POLICY)?;
        let policy =
            Vec::from_iter(POLICY.lines().map(|line| format!("    {line}").trim_end().to_owned()))
                .join("\n");
        self.context.output.say(&format!(
            "Ann is user 1 of a small project tracker. This is its policy:\n\n{policy}"
        ));
        self.run("check").await?;
        self.expect("plan 1 --scan", Exit::Residue).await?;
        self.say(&format!(
            "The scan found her address in a log that the policy forgot. One more \
             rule:\n\n    {FORGOTTEN}"
        ));
        writeln!(
            std::fs::OpenOptions::new().append(true).open(&self.context.policy)?,
            "{FORGOTTEN}"
        )?;

        self.say("She asks for her account to be deleted, changes her mind, and then asks again.");
        self.run("request 1").await?;
        self.run("cancel 1").await?;
        self.run("request 1").await?;
        self.advance_clock(14 * 24, "Fourteen days later, the window has ended.").await?;
        self.expect("cancel 1", Exit::Refused).await?;

        execute(&database, LATE_WRITE).await?;
        self.advance_clock(
            1,
            "A token that was still valid writes a comment in her name. An hour later:",
        )
        .await?;

        std::fs::copy(&backup, &database)?;
        self.advance_clock(
            24,
            "The next day, someone restores a backup from before all this. Nobody tells Oblivio.",
        )
        .await?;
        self.advance_clock(1, "An hour later:").await?;

        self.run("receipt show 1").await?;
        let oblivio = self.context.open()?;
        std::fs::write(&receipt, oblivio.receipt("1").await?)?;
        self.say("Anyone with the public key can check it, without the database.");
        self.run(&format!(
            "receipt verify receipt.json --public-key {}",
            oblivio.public_key().await?
        ))
        .await
    }

    fn say(&self, text: &str) {
        self.context.output.say(&format!("\n{text}"));
    }

    /// Puts the clock forward, and lets the worker do what is due.
    async fn advance_clock(&mut self, hours: u64, words: &str) -> anyhow::Result<()> {
        self.context.skipped += Duration::from_hours(hours);
        self.say(words);
        self.run("work --once").await
    }

    async fn run(&self, line: &str) -> anyhow::Result<()> {
        self.expect(line, Exit::Done).await
    }

    async fn expect(&self, line: &str, expected: Exit) -> anyhow::Result<()> {
        self.say(&paint(STRONG, &format!("$ oblivio {line}")));
        let word =
            |word: &str| if word.ends_with(".json") { self.folder.join(word) } else { word.into() };
        let command =
            Cli::parse_from(["oblivio"].into_iter().chain(line.split(' ')).map(word)).command;
        let exit = Box::pin(super::run(&self.context, command)).await?;
        ensure!(exit == expected, "`{line}` ended with {exit:?}, not {expected:?}");
        Ok(())
    }
}

/// Plays an application that leaves foreign keys unenforced, as SQLite does unless it is told to.
async fn execute(path: &Path, script: &'static str) -> anyhow::Result<()> {
    let options =
        SqliteConnectOptions::new().filename(path).create_if_missing(true).foreign_keys(false);
    let mut connection = options.connect().await?;
    connection.execute(script).await?;
    Ok(connection.close().await?)
}
