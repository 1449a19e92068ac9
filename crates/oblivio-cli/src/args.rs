//! The command line.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};
use oblivio::{Origin, Scope};

pub const DEFAULT_ADDRESS: &str = "127.0.0.1:8080";

const EXIT_CODES: &str = "Exit codes:
  0  done, which includes nothing found
  1  something failed; running it again is safe
  2  bad arguments, or a policy that is wrong or does not fit the schema; nothing changed
  3  refused; that account was not changed
  4  residue was found, or the scan could not see everything";

/// Deletes an account from an existing SQLite, Postgres or MySQL application, and shows that it is
/// gone.
#[derive(Parser)]
#[command(name = "oblivio", version, after_help = EXIT_CODES)]
pub struct Cli {
    /// The policy file
    #[arg(long, global = true, value_name = "FILE", default_value = "oblivio.toml")]
    pub policy: PathBuf,
    /// Print one JSON object per line
    #[arg(long, global = true)]
    pub json: bool,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Walk through a whole deletion on a sample application
    Demo(Demo),
    /// Draft a policy from the database's schema and a sample of its data
    Init(Init),
    /// Draw what the policy does to each table
    Graph(Graph),
    /// Check the policy against the live schema, and try the stores and providers; made for CI
    Check(Check),
    /// Show what erasing would do, and by which rule; changes nothing
    Plan(Plan),
    /// Suspend, revoke and erase accounts now, with no cancel window, then scan for residue
    Erase(Erase),
    /// Scan for residue of an account; changes nothing
    Verify(Verify),
    /// Open a case: suspend and revoke now; the worker erases when the cancel window ends
    Request(Request),
    /// Withdraw a request, and reactivate the account
    Cancel(Cancel),
    /// Show an account's case, or list the cases that are open
    Status(Status),
    /// Write a copy of a person's data to a ZIP file, and record the request
    Export(Export),
    /// List every request with its deadline, and whether that was met; names nobody
    Report(Report),
    /// Suspend an account without deleting it
    Suspend(Action),
    /// Reactivate a suspended account
    Reinstate(Decision),
    /// End an account's sessions
    Revoke(Action),
    /// Add, lift or list legal holds, which keep an account from being erased
    #[command(subcommand)]
    Hold(HoldCommand),
    /// Let a case close although the scan found residue
    Accept(Accept),
    /// Approve cases that are over an approval limit (`approve_above`)
    Approve(Approve),
    /// List and confirm the deletions that staff do by hand
    #[command(subcommand)]
    Manual(ManualCommand),
    /// Run the worker, which finishes cases when they are due
    Work(Work),
    /// Run the HTTP service: the API, the gate, the deletion page and the console, with the worker inside
    Serve(Serve),
    /// Create, list and revoke the API keys for `serve`
    #[command(subcommand)]
    Key(KeyCommand),
    /// Erase again everyone whom a restored backup brought back
    Replay(Replay),
    /// List or remove objects in stores that no row refers to
    Orphans(Orphans),
    /// Rehearse a logout, a theft, a shutdown and a dispute on a staging system; erases two accounts
    Drill(Drill),
    /// Show and verify the signed proof of an erasure
    #[command(subcommand)]
    Receipt(ReceiptCommand),
    /// List the primary keys of deleted rows, which `events.records` keeps for the application
    Records(OneAccount),
    /// Maintain Oblivio's own state
    #[command(subcommand)]
    State(StateCommand),
    /// Export or import the list of erased accounts, to keep it apart from backups
    #[command(subcommand)]
    Ledger(LedgerCommand),
    /// Take the library's calls as JSON lines, as the Python and Node packages send them
    Rpc,
    /// Print a shell's completion script
    Completions {
        /// The shell
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
    /// Write a manual page for each command
    Man {
        /// The folder to write to, such as /usr/local/share/man/man1
        folder: PathBuf,
    },
}

#[derive(Args)]
pub struct Demo {
    /// Only create the sample database at this path, to try the commands on
    #[arg(long, value_name = "FILE")]
    pub create: Option<PathBuf>,
    /// Serve the sample application, with a few cases in different states
    #[arg(long, conflicts_with = "create")]
    pub serve: bool,
    /// The address to listen on [default: 127.0.0.1:8080, or else a free port]
    #[arg(long, value_name = "ADDR", requires = "serve")]
    pub listen: Option<String>,
}

#[derive(Args)]
pub struct Init {
    /// The database's URL or path, or env:NAME [default: env:DATABASE_URL]
    pub url: Option<String>,
    /// The table of accounts, if the guess is wrong
    #[arg(long, value_name = "TABLE")]
    pub subject: Option<String>,
    /// Update the existing policy after a migration: add rules for new columns, and flag removed ones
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
pub struct Accounts {
    /// The account id
    #[arg(value_name = "ID", allow_negative_numbers = true)]
    pub ids: Vec<String>,
    /// A file with one account id per line, or a CSV file with a column named like the id or an identifier
    #[arg(long, value_name = "FILE")]
    pub file: Option<PathBuf>,
    /// A case id, instead of the account id; may be repeated
    #[arg(long = "case", value_name = "CASE")]
    pub cases: Vec<String>,
    /// An address or another identifier; if no account has it, a guest is meant; may be repeated
    #[arg(long = "identifier", value_name = "TEXT")]
    pub identifiers: Vec<String>,
}

#[derive(Args)]
#[group(required = true, multiple = false)]
pub struct Person {
    /// The account id
    #[arg(allow_negative_numbers = true)]
    pub id: Option<String>,
    /// A case id, instead of the account id
    #[arg(long, value_name = "CASE")]
    pub case: Option<String>,
    /// An address or another identifier; if no account has it, a guest is meant
    #[arg(long, value_name = "TEXT")]
    pub identifier: Option<String>,
}

#[derive(Args)]
#[group(required = true, multiple = false)]
pub struct OneAccount {
    /// The account id
    #[arg(allow_negative_numbers = true)]
    pub id: Option<String>,
    /// A case id, instead of the account id
    #[arg(long, value_name = "CASE")]
    pub case: Option<String>,
}

#[derive(Args)]
pub struct OriginArgs {
    /// Who is asking; recorded in the history
    #[arg(long, value_name = "WHO")]
    pub by: Option<String>,
    /// The reason; recorded in the history
    #[arg(long, value_name = "WHY")]
    pub reason: Option<String>,
}

impl From<OriginArgs> for Origin {
    fn from(OriginArgs { by, reason }: OriginArgs) -> Self {
        let mut origin = Self::default();
        (origin.by, origin.reason) = (by, reason);
        origin
    }
}

#[derive(Args)]
pub struct RevisionArg {
    /// Refuse if the case or account has changed since `status` printed this revision
    #[arg(long, value_name = "REVISION")]
    pub if_revision: Option<String>,
}

impl RevisionArg {
    pub fn with(self, why: OriginArgs) -> Origin {
        let mut origin = Origin::from(why);
        origin.if_revision = self.if_revision;
        origin
    }
}

#[derive(Args)]
pub struct Plan {
    #[command(flatten)]
    pub subjects: Accounts,
    /// Act on the account that has this id now, although an earlier account with the id had a case
    #[arg(long)]
    pub new_account: bool,
    /// Also scan for the residue that would be left
    #[arg(long)]
    pub scan: bool,
}

#[derive(Args)]
pub struct Erase {
    #[command(flatten)]
    pub subjects: Accounts,
    #[command(flatten)]
    pub why: OriginArgs,
    /// Act on the account that has this id now, although an earlier account with the id had a case
    #[arg(long)]
    pub new_account: bool,
    /// Do not ask first
    #[arg(long, short)]
    pub yes: bool,
    /// Do not scan for residue afterwards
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
    pub whom: OneAccount,
    /// Also search for this, such as a former address; may be repeated
    #[arg(long, value_name = "TEXT")]
    pub identifier: Vec<String>,
}

#[derive(Args)]
pub struct Request {
    #[command(flatten)]
    pub subjects: Accounts,
    /// The cancel window, such as 0s or 30d [default: the policy's cancel_window]
    #[arg(long, value_name = "PERIOD", allow_hyphen_values = true)]
    pub window: Option<String>,
    /// When the request arrived, such as 2027-01-31; the deadline counts from there [default: now]
    #[arg(long, value_name = "DATE")]
    pub received: Option<String>,
    /// Have `oblivio serve` mail the receipt to this address when the case has closed
    #[arg(long, value_name = "ADDRESS")]
    pub notify: Option<String>,
    /// That mail's language, such as de [default: the policy's page.language]
    #[arg(long, value_name = "TAG", requires = "notify")]
    pub language: Option<String>,
    #[command(flatten)]
    pub why: OriginArgs,
}

#[derive(Args)]
pub struct Export {
    #[command(flatten)]
    pub person: Person,
    /// The ZIP file to write
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
    /// When the request arrived, such as 2027-01-31; the deadline counts from there [default: now]
    #[arg(long, value_name = "DATE")]
    pub received: Option<String>,
    /// The language of index.html, such as de [default: the policy's page.language]
    #[arg(long, value_name = "TAG")]
    pub language: Option<String>,
    #[command(flatten)]
    pub why: OriginArgs,
}

#[derive(Args)]
pub struct Report {
    /// Only requests that were received on this date or later
    #[arg(long, value_name = "DATE")]
    pub from: Option<String>,
    /// Only requests that were received on this date or earlier
    #[arg(long, value_name = "DATE")]
    pub to: Option<String>,
    /// Print CSV
    #[arg(long, conflicts_with = "json")]
    pub csv: bool,
}

#[derive(Args)]
pub struct Cancel {
    #[command(flatten)]
    pub subjects: Accounts,
    #[command(flatten)]
    pub why: OriginArgs,
}

#[derive(Args)]
#[command(mut_group("Accounts", |group| group.arg("all")))]
pub struct Approve {
    #[command(flatten)]
    pub subjects: Accounts,
    /// Every case that is waiting for approval now
    #[arg(long, conflicts_with = "if_revision")]
    pub all: bool,
    #[command(flatten)]
    pub why: OriginArgs,
    #[command(flatten)]
    pub seen: RevisionArg,
}

#[derive(Args)]
#[command(mut_group("Person", |group| group.required(false).arg("all")))]
pub struct Status {
    #[command(flatten)]
    pub whom: Person,
    /// Also show the history of that account or case
    #[arg(long)]
    pub history: bool,
    /// List every case, including closed and cancelled ones
    #[arg(long)]
    pub all: bool,
}

#[derive(Args)]
pub struct Action {
    #[command(flatten)]
    pub whom: OneAccount,
    #[command(flatten)]
    pub why: OriginArgs,
}

#[derive(Args)]
#[command(mut_arg("reason", |reason| reason.required(true)))]
pub struct AddHold {
    #[command(flatten)]
    pub whom: OneAccount,
    #[command(flatten)]
    pub why: OriginArgs,
}

#[derive(Args)]
pub struct Decision {
    #[command(flatten)]
    pub whom: OneAccount,
    #[command(flatten)]
    pub why: OriginArgs,
    #[command(flatten)]
    pub seen: RevisionArg,
}

#[derive(Args)]
#[command(mut_arg("reason", |reason| reason.required(true)))]
pub struct Accept {
    #[command(flatten)]
    pub whom: Person,
    #[command(flatten)]
    pub why: OriginArgs,
    #[command(flatten)]
    pub seen: RevisionArg,
}

#[derive(Subcommand)]
pub enum HoldCommand {
    /// Put a legal hold on an account; a request still suspends it
    Add(AddHold),
    /// Lift the hold, so that the account's case can continue
    Lift(Decision),
    /// List the holds
    List,
}

#[derive(Subcommand)]
pub enum ManualCommand {
    /// Show whom to delete and where, for one case or for all
    List(ListManual),
    /// Say that the person has been deleted there, so that the case can close
    Confirm(ConfirmManual),
}

#[derive(Args)]
#[command(mut_group("Person", |group| group.required(false)))]
pub struct ListManual {
    #[command(flatten)]
    pub whom: Person,
}

#[derive(Args)]
pub struct ConfirmManual {
    #[command(flatten)]
    pub whom: Person,
    /// Where, by the name in the policy, such as crm; needed if the case waits for several
    #[arg(long, value_name = "NAME")]
    pub provider: Option<String>,
    #[command(flatten)]
    pub why: OriginArgs,
    #[command(flatten)]
    pub seen: RevisionArg,
}

#[derive(Args)]
pub struct Work {
    /// Do what is due, retry whatever has failed or is waiting, and exit
    #[arg(long)]
    pub once: bool,
    /// Show what --once would do; changes nothing
    #[arg(long)]
    pub dry_run: bool,
}

#[derive(Args)]
pub struct Serve {
    /// An address and a port, or only a port to listen on 127.0.0.1
    #[arg(long, value_name = "ADDR", default_value = DEFAULT_ADDRESS)]
    pub listen: String,
    /// Run no worker; use this if `oblivio work` runs in another process
    #[arg(long)]
    pub no_worker: bool,
}

#[derive(Subcommand)]
pub enum KeyCommand {
    /// Make an API key, and print it once
    Create {
        /// The API key's name in histories and logs
        name: String,
        /// What it may do: any of request, expedite, read, list, suspend, hold, review, export and gate
        #[arg(long = "scope", value_name = "SCOPE,...", value_delimiter = ',', required = true)]
        scopes: Vec<Scope>,
    },
    /// List the API keys' names and scopes
    List,
    /// Revoke an API key, and end the console sessions that were opened with it
    Revoke {
        /// The API key's name
        name: String,
    },
}

#[derive(Args)]
pub struct Check {
    /// Do not call any store or provider
    #[arg(long)]
    pub offline: bool,
}

#[derive(Args)]
pub struct Orphans {
    /// Only this store; naming it lets --yes remove orphans even without `orphans` in the policy
    pub store: Option<String>,
    /// Remove the orphans, instead of only listing them
    #[arg(long, short)]
    pub yes: bool,
    /// Continue even if most of the store looks orphaned
    #[arg(long)]
    pub force: bool,
    /// Ignore objects younger than this [default: the policy's, or 1d]
    #[arg(long, value_name = "PERIOD")]
    pub min_age: Option<String>,
    /// The most orphans in this run [default: the policy's, or 500]
    #[arg(long, value_name = "N")]
    pub limit: Option<u64>,
}

#[derive(Args)]
pub struct Drill {
    /// The login of a throw-away account, such as its email address
    pub login: String,
    /// The login of a second throw-away account, which has records that the policy retains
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
    /// Leave the scan for residue to the worker
    #[arg(long)]
    pub no_scan: bool,
}

#[derive(Subcommand)]
pub enum ReceiptCommand {
    /// Show a closed case's receipt; with --json, exactly as it was signed
    Show {
        #[command(flatten)]
        whom: Person,
        /// Also save it, as it was signed
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
    },
    /// Check the signature of a saved receipt, or of an export; needs no policy, database or state
    Verify {
        /// The receipt, or the export's ZIP file
        file: PathBuf,
        /// The signer's public key, as `oblivio receipt key` prints it
        #[arg(long, value_name = "KEY")]
        public_key: String,
    },
    /// Print the public key that receipts are verified with
    Key,
}

#[derive(Subcommand)]
pub enum StateCommand {
    /// Bind the state to the database that the policy now points at, as after a move
    Rebind {
        /// Keep the earlier address too, such as when the new one is a pooler's
        #[arg(long)]
        also: bool,
    },
    /// Re-encrypt the state with a new encryption key
    RotateKey,
}

#[derive(Subcommand)]
pub enum LedgerCommand {
    /// Write the ledger, encrypted with the state's encryption key
    Export {
        /// The file to write; it is replaced atomically [default: standard output]
        file: Option<PathBuf>,
    },
    /// Add an exported ledger to the state, creating the state if there is none
    Import {
        /// The exported ledger
        file: PathBuf,
    },
}
