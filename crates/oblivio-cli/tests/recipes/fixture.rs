//! What the recipes' tests share: a project, an application, and tokens.

use std::fs;
use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use oblivio_testkit::{
    Backend, Call, Contents, Project, Running, Scratch, Serving, eventually, jwt, repository_path,
    unix_now,
};
use rustix::process::{Pid, Signal, WaitOptions, kill_process, waitpid};
use serde_json::json;

const JWT_SECRET: &str = "a secret that signs the tokens of these tests";

/// Another process may take a free port before the application binds it.
const ATTEMPTS: usize = 3;

/// A file in `examples/`, with each address or line replaced by its partner.
pub fn recipe(path: &str, changes: &[(&str, &str)]) -> Result<String> {
    let mut text = fs::read_to_string(repository_path("examples").join(path))?;
    for (old, new) in changes {
        ensure!(text.contains(old), "{path} has no {old:?}");
        text = text.replace(old, new);
    }
    Ok(text)
}

/// An empty project on SQLite, with the secret that the recipes' policies name.
pub fn project() -> Result<Project> {
    let mut project = Project::new(env!("CARGO_BIN_EXE_oblivio"), Backend::Sqlite)?;
    project.set_env("JWT_SECRET", JWT_SECRET);
    Ok(project)
}

/// A command with the same secret.
pub fn command(program: &Path) -> Command {
    let mut command = Command::new(program);
    command.env("JWT_SECRET", JWT_SECRET);
    command
}

/// What the database would hold after `sql`.
pub fn contents_after(project: &Project, sql: &str) -> Result<Contents> {
    let copy = Scratch::new(Backend::Sqlite)?;
    let file = copy.file().context("SQLite has a file")?;
    project.db().execute(&format!("VACUUM INTO '{}'", file.display()))?;
    copy.execute(sql)?;
    copy.contents()
}

/// Runs the operator's commands.
pub fn run(project: &Project, lines: &[&str]) -> Result<()> {
    lines.iter().try_for_each(|line| project.run_line(line)?.ensure_code(0).map(drop))
}

/// A token from now, which outlasts any test.
pub fn token(user: &str) -> String {
    token_at(user, unix_now())
}

/// A token that is newer than all that has happened, though `iat` counts whole seconds.
pub fn later_token(user: &str) -> String {
    token_at(user, unix_now() + 1)
}

pub fn token_at(user: &str, issued_at: i64) -> String {
    let claims = json!({
        "iss": "https://id.example.com", "aud": "app", "sub": user,
        "iat": issued_at, "exp": issued_at + 86_400,
    });
    jwt(JWT_SECRET, &claims)
}

/// Runs `check` while Oblivio takes connections and answers none, and again once it is gone.
pub fn while_down(oblivio: Serving, mut check: impl FnMut() -> Result<()>) -> Result<()> {
    let process = oblivio.into_process();
    let id = Pid::from_raw(process.id().try_into()?).context("it has no id")?;
    kill_process(id, Signal::STOP)?;
    waitpid(Some(id), WaitOptions::UNTRACED)?;
    check().context("while Oblivio is silent")?;
    process.kill()?;
    check().context("once Oblivio is gone")
}

/// A recipe's running application.
pub struct Application {
    process: Running,
    pub url: String,
}

impl Application {
    /// Checks the project's policy, and starts the command that `application` gives for a port.
    /// That must print its URL once it listens.
    pub fn start(project: &Project, application: impl Fn(u16) -> Result<Command>) -> Result<Self> {
        let checked = project.run_line("check")?.ensure_code(0)?;
        ensure!(!checked.says("warning"), "{checked}");
        let mut failures = String::new();
        for _ in 0..ATTEMPTS {
            let address = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?;
            let url = format!("http://{address}");
            let mut process = Running::start(&mut application(address.port())?)?;
            let listens = eventually("the application listens", || match process.has_ended()? {
                true => Ok(Some(false)),
                false => Ok(process.printed()?.0.contains(&url).then_some(true)),
            })?;
            if listens {
                return Ok(Self { process, url });
            }
            failures += &format!("\n{}", process.wait()?);
        }
        bail!("the application did not start: {failures}")
    }

    /// Its process's id.
    pub fn id(&self) -> u32 {
        self.process.id()
    }

    /// A request to it, given as in `GET /`.
    pub fn call(&self, line: &str) -> Call {
        let (method, path) = line.split_once(' ').unwrap_or(("GET", line));
        Call::new(method, &format!("{}{path}", self.url))
    }

    /// How often it has printed `words`.
    pub fn times_said(&self, words: &str) -> Result<usize> {
        Ok(self.process.printed()?.0.matches(words).count())
    }

    /// Waits until it has printed `words`.
    pub fn says(&self, words: &str) -> Result<()> {
        eventually(words, || Ok((self.times_said(words)? > 0).then_some(())))
            .with_context(|| format!("{:?}", self.process.printed()))
    }
}
