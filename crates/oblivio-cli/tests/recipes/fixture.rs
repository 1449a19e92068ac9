//! What the recipes' tests share: a project, an application beside Oblivio, tokens and events.

use std::fs;
use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use hmac::{Hmac, KeyInit, Mac};
use oblivio_testkit::{
    Backend, Call, Contents, Project, Running, Scratch, Serving, eventually, jwt, repository_path,
    unix_now,
};
use rustix::process::{Pid, Signal, WaitOptions, kill_process, waitpid};
use serde_json::json;

const JWT_SECRET: &str = "a secret that signs the tokens of these tests";
pub const WEBHOOK_KEY: &str = "the key that signs their events!";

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

fn secrets() -> [(&'static str, String); 2] {
    [
        ("JWT_SECRET", JWT_SECRET.to_owned()),
        ("OBLIVIO_WEBHOOK_SECRET", format!("whsec_{}", BASE64_STANDARD.encode(WEBHOOK_KEY))),
    ]
}

/// An empty project on SQLite, with the secrets that the recipes' policies name.
pub fn project() -> Result<Project> {
    let mut project = Project::new(env!("CARGO_BIN_EXE_oblivio"), Backend::Sqlite)?;
    for (name, value) in secrets() {
        project.set_env(name, value);
    }
    Ok(project)
}

/// A command with the same secrets.
pub fn command(program: &Path) -> Command {
    let mut command = Command::new(program);
    command.envs(secrets());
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
    /// Starts Oblivio on the policy that `policy` gives for the application's address, and then
    /// the command that `application` gives for a port. That must print its URL once it listens.
    pub fn start(
        project: &mut Project,
        policy: impl Fn(&str) -> Result<String>,
        mut application: impl FnMut(&Project, u16) -> Result<Command>,
    ) -> Result<(Self, Serving)> {
        let mut failures = String::new();
        for _ in 0..ATTEMPTS {
            let address = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?;
            let url = format!("http://{address}");
            project.set_env("APP_URL", &url);
            project.set_env("APP_WEBHOOK_URL", format!("{url}/hooks/oblivio"));
            project.write("oblivio.toml", policy(&address.to_string())?)?;
            let checked = project.run_line("check")?.ensure_code(0)?;
            ensure!(!checked.says("warning"), "{checked}");
            let oblivio = project.serve("serve")?;
            let mut process = Running::start(
                application(project, address.port())?.env("OBLIVIO_URL", &oblivio.url),
            )?;
            let listens = eventually("the application listens", || match process.has_ended()? {
                true => Ok(Some(false)),
                false => Ok(process.printed()?.0.contains(&url).then_some(true)),
            })?;
            if listens {
                return Ok((Self { process, url }, oblivio));
            }
            failures += &format!("\n{}", process.wait()?);
        }
        bail!("the application did not start: {failures}")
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

    /// An event signed with `key`. Its spacing would not survive being parsed and written again.
    pub fn event(&self, key: &str, id: &str, kind: &str, subject: &str) -> Result<Call> {
        let body = format!(r#"{{ "type":  "{kind}", "data": {{ "subject": "{subject}" }} }}"#);
        let now = unix_now().to_string();
        let mac = Hmac::<sha2::Sha256>::new_from_slice(key.as_bytes())?;
        let signature = mac.chain_update(format!("{id}.{now}.{body}")).finalize().into_bytes();
        Ok(self
            .call("POST /hooks/oblivio")
            .header("content-type", "application/json")
            .header("webhook-id", id)
            .header("webhook-timestamp", &now)
            .header("webhook-signature", &format!("v1,{}", BASE64_STANDARD.encode(signature)))
            .body(body))
    }
}
