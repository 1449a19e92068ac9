//! A notebook with a data folder of its own, and the people who use it.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use oblivio::{Oblivio, Summary, Whom};
use oblivio_shares::{Options, Shares};
use oblivio_sync::server::Server;
use oblivio_testkit::{Answer, Call, Connection, Output, Running, eventually};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::tables;

/// Nothing becomes due, and the worker runs only at the start.
pub const PATIENT: &str = "--dev-signin";
/// An account is erased as soon as it is asked for.
pub const PROMPT: &str = "--dev-signin --window 0s --tick 50ms";

/// It is killed when this is dropped.
pub struct Notebook {
    pub url: String,
    pub process: Running,
    pub data: TempDir,
}

pub struct Person {
    pub id: String,
    pub token: String,
}

pub struct Deletion {
    pub case: String,
    pub cancel_token: String,
}

pub fn spawn(data: &Path, flags: &str) -> Result<Running> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_notebook"));
    command.env("NO_PROXY", "*").arg("--data").arg(data).args(flags.split_whitespace());
    if !flags.contains("--listen") {
        command.args(["--listen", "127.0.0.1:0"]);
    }
    Running::start(&mut command)
}

/// Sends a call that must be refused with a problem document.
pub fn problem(call: Call, status: u16) -> Result<Answer> {
    let answer = call.expect(status)?;
    ensure!(answer.header("content-type") == Some("application/problem+json"), "{answer}");
    ensure!(answer.header("cache-control") == Some("no-store"), "{answer}");
    ensure!(answer.json()?["status"] == status, "{answer}");
    Ok(answer)
}

impl Notebook {
    pub fn start(flags: &str) -> Result<Self> {
        Self::start_in(tempfile::tempdir()?, flags)
    }

    /// A request is due at once, and nothing erases it: the worker's first tick is over.
    pub fn start_overdue() -> Result<Self> {
        let notebook = Self::start(PATIENT)?;
        notebook.sign_in("early", "Early")?;
        let (data, _) = notebook.stop()?;
        // A tick removes old sessions after it has erased.
        let mut db = database_in(data.path())?;
        db.execute("UPDATE sessions SET expires_at = 0")?;
        let notebook = Self::start_in(data, "--dev-signin --window 0s")?;
        eventually("the first tick is over", || {
            Ok(db.holds("SELECT count(*) = 0 FROM sessions")?.then_some(()))
        })?;
        Ok(notebook)
    }

    pub fn start_in(data: TempDir, flags: &str) -> Result<Self> {
        let mut process = spawn(data.path(), flags)?;
        let url = eventually("the notebook is ready", || {
            let (printed, log) = process.printed()?;
            if process.has_ended()? {
                bail!("it did not start: {log}");
            }
            Ok(printed.strip_suffix('\n').and_then(|line| line.rsplit(' ').next()).map(Into::into))
        })?;
        Ok(Self { url, process, data })
    }

    /// Sends SIGTERM, and waits for it to exit with 0.
    pub fn stop(self) -> Result<(TempDir, Output)> {
        Ok((self.data, self.process.terminate()?.wait()?.ensure_code(0)?))
    }

    pub fn restart(self, flags: &str) -> Result<Self> {
        Self::start_in(self.stop()?.0, flags)
    }

    /// The flag with which it comes back where a browser has it.
    pub fn same_address(&self) -> String {
        format!("--listen {}", self.url.trim_start_matches("http://"))
    }

    /// A request to it, given as in `GET /healthz`.
    pub fn call(&self, line: &str) -> Call {
        let (method, path) = line.split_once(' ').unwrap_or(("GET", line));
        Call::new(method, &format!("{}{path}", self.url))
    }

    pub fn signin(&self, body: Value) -> Call {
        self.call("POST /api/signin").json(body)
    }

    pub fn sign_in(&self, sub: &str, handle: &str) -> Result<Person> {
        Person::of(self.signin(json!({ "sub": sub, "handle": handle })))
    }

    pub fn me(&self, person: &Person) -> Call {
        self.call("GET /api/me").bearer(&person.token)
    }

    pub fn publishing(&self, person: &Person, share: Value) -> Call {
        self.call("POST /api/publish").bearer(&person.token).json(share)
    }

    /// Returns the slug.
    pub fn publish(&self, person: &Person, title: &str, body: &str) -> Result<String> {
        self.publishing(person, json!({ "title": title, "body": body })).expect(201)?.member("slug")
    }

    pub fn slugs_of(&self, person: &Person) -> Result<Vec<String>> {
        let list = self.call("GET /api/shares").bearer(&person.token).expect(200)?.json()?;
        let shares = list["shares"].as_array().context("no list of shares")?;
        Ok(shares.iter().filter_map(|share| share["slug"].as_str()).map(Into::into).collect())
    }

    /// The statuses of a share's text, its page and its preview.
    pub fn reads(&self, slug: &str) -> Result<[u16; 3]> {
        let status = |line: String| anyhow::Ok(self.call(&line).send()?.status);
        Ok([
            status(format!("GET /api/snapshots/{slug}"))?,
            status(format!("GET /s/{slug}"))?,
            status(format!("GET /api/og/{slug}.png"))?,
        ])
    }

    pub fn wait_for_reads(&self, slug: &str, status: u16) -> Result<()> {
        let what = format!("all reads of {slug} answer {status}");
        eventually(&what, || Ok((self.reads(slug)? == [status; 3]).then_some(())))
    }

    pub fn request_deletion(&self, person: &Person) -> Result<Deletion> {
        let answer = self.call("POST /api/me/delete").bearer(&person.token).expect(202)?;
        Ok(Deletion { case: answer.member("case")?, cancel_token: answer.member("cancel_token")? })
    }

    pub fn cancel(&self, token: &str) -> Call {
        self.call("DELETE /api/me/delete").bearer(token)
    }

    /// Waits until the rows are gone and the database has been rewritten.
    pub fn wait_for_erasure(&self, deletion: &Deletion) -> Result<()> {
        let waited = eventually("the account is erased", || {
            let summary = self.status(deletion)?;
            Ok((summary.erased_at.is_some() && summary.undelivered == 0).then_some(()))
        });
        waited.with_context(|| self.process.printed().unwrap_or_default().1)
    }

    pub fn erase(&self, person: &Person) -> Result<Deletion> {
        let deletion = self.request_deletion(person)?;
        self.wait_for_erasure(&deletion).map(|()| deletion)
    }

    /// Where a deletion stands, as the page is told.
    pub fn standing(&self, token: &str) -> Result<String> {
        self.call("GET /api/me/delete").bearer(token).expect(200)?.member("standing")
    }

    pub fn db(&self) -> Result<Connection> {
        database_in(self.data.path())
    }

    /// The library, as an operator's own process would open it. It lacks the parts.
    pub fn oblivio(&self) -> Result<Oblivio> {
        Ok(Oblivio::open(self.data.path().join("oblivio.toml"))?)
    }

    /// Adds the parts, which erasing and checking need.
    pub async fn complete(&self, mut oblivio: Oblivio) -> Result<Oblivio> {
        let objects = oblivio::connect::folder(self.data.path().join("objects"));
        Shares::open(&mut oblivio, objects, Options::new(&self.url)).await?;
        let storage = tables::storage(oblivio.pool());
        let sync = Server::open(tables::schema()?, storage, Default::default()).await?;
        Ok(sync.attach(oblivio, async |_, _| Ok(()))?)
    }

    pub fn status(&self, deletion: &Deletion) -> Result<Summary> {
        block_on(self.oblivio()?.status(Whom::Case(deletion.case.clone())))
    }
}

impl Person {
    /// Sends a sign-in that must succeed.
    pub fn of(signin: Call) -> Result<Self> {
        let answer = signin.expect(200)?;
        Ok(Self { id: answer.member("user")?, token: answer.member("token")? })
    }
}

pub fn database_in(data: &Path) -> Result<Connection> {
    Connection::open(&format!("sqlite://{}", data.join("notebook.db").display()))
}

pub fn block_on<T, E: Into<anyhow::Error>>(call: impl Future<Output = Result<T, E>>) -> Result<T> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(call).map_err(Into::into)
}
