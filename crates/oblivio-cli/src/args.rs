//! The command line.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};
use oblivio::{Origin, Scope};

const EXIT_CODES: &str = "\
Exit codes:
  0  done, which includes nothing found
  1  something failed; running it again is safe
  2  bad arguments, or a policy that is wrong or does not fit the schema; nothing changed
  3  refused; nothing of that subject changed
  4  residue was found, or the scan could not see everything";

/// Deletes an account from an existing SQLite, Postgres or MySQL application, and shows that it is gone.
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
    /// Draft a policy from the database's schema and a sample of its data
    Init(Init),
    /// Draw what the policy does to each table
    Graph(Graph),
    /// Hold the policy against the live schema, and try the stores and providers; made for CI
    Check(Check),
    /// Show what erasing would do, and by which rule; changes nothing
    Plan(Plan),
    /// Suspend, revoke and erase accounts now, with no window, and look for what is left
    Erase(Erase),
    /// Look for what is left of an account; changes nothing
    Verify(Verify),
    /// Open a case: suspend and revoke now, and have the worker erase when the window ends
    Request(Request),
    /// Withdraw a request, and switch the account on again
    Cancel(Decision),
    /// Show an account's case, or list the cases that are open
    Status(Status),
    /// Switch an account off, without deleting it
    Suspend(Step),
    /// Switch a suspended account on again
    Reinstate(Release),
    /// End an account's sessions
    Revoke(Step),
    /// Keep an account from being erased, for legal reasons
    #[command(subcommand)]
    Hold(HoldCommand),
    /// Let a case close with the residue that was found
    Accept(Accept),
    /// Let cases go on that `approve_above` holds back
    Approve(Approve),
    /// Run the worker, which finishes cases when they are due
    Work(Work),
    /// Run the HTTP service: the API, the gate, the deletion page and the console, with the worker inside
    Serve(Serve),
    /// Make, list and revoke the keys that `serve` takes
    #[command(subcommand)]
    Key(KeyCommand),
    /// Erase again everyone whom a restored backup brought back
    Replay(Replay),
    /// List, or remove, objects in stores that no row yields
    Orphans(Orphans),
    /// Rehearse a logout, a theft, a shutdown and a dispute on a staging system; erases two accounts
    Drill(Drill),
    /// Show and verify the signed proof of an erasure
    #[command(subcommand)]
    Receipt(ReceiptCommand),
    /// List the deleted keys that `events.records` keeps for the application
    Records(One),
    /// Look after Oblivio's own state
    #[command(subcommand)]
    State(StateCommand),
    /// Copy the list of erased accounts, to keep apart from backups
    #[command(subcommand)]
    Ledger(LedgerCommand),
    /// Print the script with which a shell completes these commands
    Completions {
        /// The shell
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
    /// Write a manual page for each command
    Man {
        /// Where to, such as /usr/local/share/man/man1
        folder: PathBuf,
    },
}

#[derive(Args)]
pub struct Demo {
    /// Only make the sample database, at this path, to try the commands on
    #[arg(long, value_name = "FILE")]
    pub create: Option<PathBuf>,
    /// Serve the sample application, with a few cases in different states
    #[arg(long, conflicts_with = "create")]
    pub serve: bool,
    /// Where to, as for `serve` [default: 127.0.0.1:8080, or else a free port]
    #[arg(long, value_name = "ADDR", requires = "serve")]
    pub listen: Option<String>,
}

#[derive(Args)]
pub struct Init {
    /// The database's URL or path, or env:NAME [default: env:DATABASE_URL]
    pub url: Option<String>,
    /// The table of accounts, if it is not guessed right
    #[arg(long, value_name = "TABLE")]
    pub subject: Option<String>,
    /// Add rules for what a migration has added to the policy that is there, and flag what it has removed
    #[arg(long, conflicts_with = "subject")]
    pub update: bool,
}

#[derive(Args)]
pub struct Graph {
    /// What to write to standard output
    #[arg(long, value_enum, ignore_case = true, default_value = "svg")]
    pub format: GraphFormat,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum GraphFormat {
    Svg,
    Mermaid,
    Dot,
}

#[derive(Args)]
#[group(required = true, multiple = true)]
pub struct Subjects {
    /// The key of the account's row
    #[arg(value_name = "ID", allow_negative_numbers = true)]
    pub ids: Vec<String>,
    /// A file with a key a line, or with a column named as the key is
    #[arg(long, value_name = "FILE")]
    pub file: Option<PathBuf>,
    /// A case, instead of its account's key; may be repeated
    #[arg(long = "case", value_name = "CASE")]
    pub cases: Vec<String>,
}

#[derive(Args)]
#[group(required = true, multiple = false)]
pub struct One {
    /// The key of the account's row
    #[arg(allow_negative_numbers = true)]
    pub id: Option<String>,
    /// A case, instead of its account's key
    #[arg(long, value_name = "CASE")]
    pub case: Option<String>,
}

#[derive(Args)]
pub struct Why {
    /// Who asks, for the history
    #[arg(long, value_name = "WHO")]
    pub by: Option<String>,
    /// Why, for the history
    #[arg(long, value_name = "WHY")]
    pub reason: Option<String>,
}

impl From<Why> for Origin {
    fn from(Why { by, reason }: Why) -> Self {
        let mut origin = Self::default();
        (origin.by, origin.reason) = (by, reason);
        origin
    }
}

#[derive(Args)]
pub struct Seen {
    /// Refuse if what this decides about has changed since `status` gave this revision
    #[arg(long, value_name = "REVISION")]
    pub if_revision: Option<String>,
}

impl Seen {
    pub fn with(self, why: Why) -> Origin {
        let mut origin = Origin::from(why);
        origin.if_revision = self.if_revision;
        origin
    }
}

#[derive(Args)]
pub struct Plan {
    #[command(flatten)]
    pub subjects: Subjects,
    /// The key has had a case before, and the account that has it now is meant
    #[arg(long)]
    pub new_account: bool,
    /// Also show what would be left
    #[arg(long)]
    pub scan: bool,
}

#[derive(Args)]
pub struct Erase {
    #[command(flatten)]
    pub subjects: Subjects,
    #[command(flatten)]
    pub why: Why,
    /// The key has had a case before, and the account that has it now is meant
    #[arg(long)]
    pub new_account: bool,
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
    #[command(flatten)]
    pub whom: One,
    /// Also search for this, such as a former address; may be repeated
    #[arg(long, value_name = "TEXT")]
    pub identifier: Vec<String>,
}

#[derive(Args)]
pub struct Request {
    #[command(flatten)]
    pub subjects: Subjects,
    /// How long it can be cancelled, as in 0s or 30d [default: the policy's cancel_window]
    #[arg(long, value_name = "PERIOD", allow_hyphen_values = true)]
    pub window: Option<String>,
    #[command(flatten)]
    pub why: Why,
}

#[derive(Args)]
pub struct Decision {
    #[command(flatten)]
    pub subjects: Subjects,
    #[command(flatten)]
    pub why: Why,
}

#[derive(Args)]
#[command(mut_group("Subjects", |group| group.arg("all")))]
pub struct Approve {
    #[command(flatten)]
    pub subjects: Subjects,
    /// Every case that is waiting for approval now
    #[arg(long, conflicts_with = "if_revision")]
    pub all: bool,
    #[command(flatten)]
    pub why: Why,
    #[command(flatten)]
    pub seen: Seen,
}

#[derive(Args)]
#[command(mut_group("One", |group| group.required(false).arg("all")))]
pub struct Status {
    #[command(flatten)]
    pub whom: One,
    /// Also show all that happened to that account or case
    #[arg(long)]
    pub history: bool,
    /// List every case, the closed and the cancelled too
    #[arg(long)]
    pub all: bool,
}

#[derive(Args)]
pub struct Step {
    #[command(flatten)]
    pub whom: One,
    #[command(flatten)]
    pub why: Why,
}

#[derive(Args)]
#[command(mut_arg("reason", |reason| reason.required(true)))]
pub struct Justified {
    #[command(flatten)]
    pub whom: One,
    #[command(flatten)]
    pub why: Why,
}

#[derive(Args)]
pub struct Release {
    #[command(flatten)]
    pub whom: One,
    #[command(flatten)]
    pub why: Why,
    #[command(flatten)]
    pub seen: Seen,
}

#[derive(Args)]
#[command(mut_arg("reason", |reason| reason.required(true)))]
pub struct Accept {
    #[command(flatten)]
    pub decision: Release,
}

#[derive(Subcommand)]
pub enum HoldCommand {
    /// Put a hold on an account; a request still suspends it
    Add(Justified),
    /// End the hold, and let the account's case go on
    Lift(Release),
    /// List the holds
    List,
}

#[derive(Args)]
pub struct Work {
    /// Do what is due, try again whatever has failed or waits, and exit
    #[arg(long)]
    pub once: bool,
    /// Show what --once would do; changes nothing
    #[arg(long)]
    pub dry_run: bool,
}

#[derive(Args)]
pub struct Serve {
    /// An address and a port, or only a port for this machine alone
    #[arg(long, value_name = "ADDR", default_value = crate::commands::serve::DEFAULT_ADDRESS)]
    pub listen: String,
    /// Leave the cases to `oblivio work` in another process
    #[arg(long)]
    pub no_worker: bool,
}

#[derive(Subcommand)]
pub enum KeyCommand {
    /// Make an API key, and print it once
    Create {
        /// What histories and logs call it
        name: String,
        /// What it may do: any of request, expedite, read, list, suspend, hold, review and gate
        #[arg(long = "scope", value_name = "SCOPE,...", value_delimiter = ',', required = true)]
        scopes: Vec<Scope>,
    },
    /// List the keys' names and scopes
    List,
    /// End a key, and the console's sessions that began with it
    Revoke {
        /// Its name
        name: String,
    },
}

#[derive(Args)]
pub struct Check {
    /// Call no store and no provider
    #[arg(long)]
    pub offline: bool,
}

#[derive(Args)]
pub struct Orphans {
    /// Only this store; with --yes, also if its policy has no `orphans`
    pub store: Option<String>,
    /// Remove them
    #[arg(long, short)]
    pub yes: bool,
    /// Go on although most of the store looks orphaned
    #[arg(long)]
    pub force: bool,
    /// Leave younger objects alone [default: the policy's, or 1d]
    #[arg(long, value_name = "PERIOD")]
    pub min_age: Option<String>,
    /// The most in this run [default: the policy's, or 500]
    #[arg(long, value_name = "N")]
    pub limit: Option<u64>,
}

#[derive(Args)]
pub struct Drill {
    /// What a throw-away account signs in with, such as its address
    pub login: String,
    /// The same for a second one, which has records that the policy retains
    pub disputed_login: String,
    /// One password for both, or a line for each [default: the variable OBLIVIO_DRILL_PASSWORD]
    #[arg(long, value_name = "FILE")]
    pub password_file: Option<PathBuf>,
    /// Go ahead, and erase both accounts
    #[arg(long, short)]
    pub yes: bool,
}

#[derive(Args)]
pub struct Replay {
    /// Leave the search for residue to the worker
    #[arg(long)]
    pub no_scan: bool,
}

#[derive(Subcommand)]
pub enum ReceiptCommand {
    /// Show a closed case's receipt; with --json, exactly as it was signed
    Show {
        #[command(flatten)]
        whom: One,
        /// Also save it, as it was signed
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
    },
    /// Check a saved receipt's signature; needs no policy, database or state
    Verify {
        /// The receipt
        file: PathBuf,
        /// The key that should have signed it, as `oblivio receipt key` prints it
        #[arg(long, value_name = "KEY")]
        public_key: String,
    },
    /// Print the public key that receipts are verified with
    Key,
}

#[derive(Subcommand)]
pub enum StateCommand {
    /// Make the state serve the database that the policy now leads to
    Rebind {
        /// Keep the earlier address too, as for a pooler's
        #[arg(long)]
        also: bool,
    },
    /// Put the state under a new key
    RotateKey,
}

#[derive(Subcommand)]
pub enum LedgerCommand {
    /// Write the ledger, encrypted under the state's key
    Export {
        /// Where to; it is replaced whole or not at all [default: standard output]
        file: Option<PathBuf>,
    },
    /// Add an exported ledger to the state, which is made if there is none
    Import {
        /// The exported ledger
        file: PathBuf,
    },
}
