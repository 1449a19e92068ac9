//! The command line.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};

const EXIT_CODES: &str = "\
Exit codes:
  0  done, which includes nothing found
  1  something failed; running it again is safe
  2  bad arguments, or a policy that is wrong or does not fit the schema; nothing changed
  3  refused; nothing of that subject changed
  4  residue was found, or the scan could not see everything";

/// Deletes an account from an existing SQLite or Postgres application, and shows that it is gone.
#[derive(Parser)]
#[command(name = "oblivio", version, after_help = EXIT_CODES)]
pub struct Cli {
    /// The policy
    #[arg(long, global = true, value_name = "FILE", default_value = "oblivio.toml")]
    pub policy: PathBuf,
    /// Print one JSON object a line
    #[arg(long, global = true)]
    pub json: bool,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Do the whole job on a sample application
    Demo(Demo),
    /// Draft a policy from the database's schema
    Init(Init),
    /// Hold the policy against the live schema; made for CI
    Check,
    /// Show what erasing would do, and by which rule; changes nothing
    Plan(Plan),
    /// Erase accounts now, and look for what is left
    Erase(Erase),
    /// Look for what is left of an account; changes nothing
    Verify(Verify),
    /// Look after Oblivio's own state
    #[command(subcommand)]
    State(StateCommand),
}

#[derive(Args)]
pub struct Demo {
    /// Only make the sample database, at this path, to try the commands on
    #[arg(long, value_name = "FILE")]
    pub create: Option<PathBuf>,
}

#[derive(Args)]
pub struct Init {
    /// The database's URL or path, or env:NAME [default: env:DATABASE_URL]
    pub url: Option<String>,
    /// The table of accounts, if it is not guessed right
    #[arg(long, value_name = "TABLE")]
    pub subject: Option<String>,
}

#[derive(Args)]
pub struct Subjects {
    /// The key of the account's row
    #[arg(value_name = "ID", required_unless_present = "file", allow_negative_numbers = true)]
    pub ids: Vec<String>,
    /// A file with a key a line, or with a column named as the key is
    #[arg(long, value_name = "FILE")]
    pub file: Option<PathBuf>,
    /// The key was erased before, and the account that has it now is meant
    #[arg(long)]
    pub new_account: bool,
}

#[derive(Args)]
pub struct Plan {
    #[command(flatten)]
    pub subjects: Subjects,
    /// Also show what would be left
    #[arg(long)]
    pub scan: bool,
}

#[derive(Args)]
pub struct Erase {
    #[command(flatten)]
    pub subjects: Subjects,
    /// Do not ask first
    #[arg(long, short)]
    pub yes: bool,
    /// Do not look for residue afterwards
    #[arg(long)]
    pub no_scan: bool,
    /// Use one transaction for every 5,000 accounts, whatever their size
    #[arg(long)]
    pub atomic: bool,
    /// Append a line of JSON for each deleted row
    #[arg(long, value_name = "FILE")]
    pub records: Option<PathBuf>,
}

#[derive(Args)]
pub struct Verify {
    /// The key of the account's row
    #[arg(allow_negative_numbers = true)]
    pub id: String,
    /// Also search for this, such as a former address; may be repeated
    #[arg(long, value_name = "TEXT")]
    pub identifier: Vec<String>,
}

#[derive(Subcommand)]
pub enum StateCommand {
    /// Make the state serve the database that the policy now leads to
    Rebind {
        /// Keep the earlier address too, as for a pooler's
        #[arg(long)]
        also: bool,
    },
}
