//! The application, its database and its policy, ready for a drill.

use anyhow::{Result, ensure};
use oblivio_testkit::fakes::Fake;
use oblivio_testkit::{Backend, Output, Project, Scratch};

use crate::application::{Application, PASSWORD, SCHEMA};

pub const DRILL: &str = "drill ann+drill@example.test bob@example.test --yes";

const POLICY: &str = r#"version = 1
[subject]
table = "users"
created = "created_at"
suspend = { status = "suspended" }
identifiers.email = ["users.email"]

[rules]
notes.user_id = "delete"
sessions.user_id = { action = "delete", at = "revoke" }
invoices.user_id = { action = "keep", to = "users", retain_for = "7y", reason = "tax law" }
"#;

pub const COOKIES: &str = r#"
[drill]
url = "env:STAGING_URL"
sign_in = { path = "/login", form = { email = "{login}", password = "{password}" } }
sign_out = { path = "/logout" }
read = { path = "/notes" }
"#;

pub const BEARER: &str = r#"
[drill]
url = "env:STAGING_URL"
credential = { bearer = "/data/token" }
sign_in = { path = "/api/session", json.user = { email = "{login}", password = "{password}" } }
sign_out = { method = "DELETE", path = "/api/session", headers.authorization = "Bearer {credential}" }
read = { path = "/api/notes/{login}", headers.x-api-key = "env:STAGING_KEY" }
"#;

pub struct Staging {
    pub server: Fake<Application>,
    pub project: Project,
}

impl Staging {
    pub fn new(drill: &str) -> Result<Self> {
        let mut project = Project::new(env!("CARGO_BIN_EXE_oblivio"), Backend::Sqlite)?;
        project.db().execute(SCHEMA)?;
        project.write("oblivio.toml", format!("{POLICY}{drill}"))?;
        let server = Fake::start(Application::new(project.db().connect()?))?;
        project.set_env("STAGING_URL", server.url(""));
        project.set_env("STAGING_KEY", "staging");
        project.set_env("OBLIVIO_DRILL_PASSWORD", PASSWORD);
        Ok(Self { server, project })
    }

    pub fn edit_policy(&self, from: &str, to: &str) -> Result<()> {
        let policy = self.project.read("oblivio.toml")?;
        ensure!(policy.contains(from), "the policy has no {from:?}");
        self.project.write("oblivio.toml", policy.replacen(from, to, 1))
    }

    /// Runs a command that must exit with `code`, say `words`, and show no secret and no address.
    pub fn run(&self, line: &str, code: i32, words: &str) -> Result<Output> {
        let output = self.project.run_line(line)?.ensure_code(code)?;
        ensure!(output.says(words), "did not say {words:?}: {output}");
        for secret in ["tr0ub", "s3cret", "example.test"] {
            ensure!(!output.says(secret), "said {secret:?}: {output}");
        }
        Ok(output)
    }

    /// Drills, and gives the checks that did not hold as `rehearsal: check: outcome`.
    pub fn misses(&self, code: i32) -> Result<Vec<String>> {
        let checks = self.run(&format!("{DRILL} --json"), code, "")?.json_lines()?;
        let misses = checks.iter().filter(|check| check["outcome"] != "held").map(|check| {
            ["rehearsal", "check", "outcome"]
                .map(|key| check[key].as_str().unwrap_or("?"))
                .join(": ")
        });
        Ok(misses.collect())
    }

    /// Fails unless every row is as `change` would have left it, but for sessions that the drill
    /// opened on an account that is still there.
    pub fn ensure_changed_as_by(&self, change: &str) -> Result<()> {
        let twin = Scratch::new(Backend::Sqlite)?;
        twin.execute(&format!("{SCHEMA}{change}"))?;
        let db = self.project.db();
        db.execute("DELETE FROM sessions WHERE user_id IN (SELECT id FROM users WHERE id < 3)")?;
        db.contents()?.ensure_same_as(&twin.contents()?)
    }

    /// Runs a command that must stop before it sends or changes anything.
    pub fn ensure_stops(&self, line: &str, code: i32, words: &str) -> Result<()> {
        let rows = self.project.db().contents()?;
        self.run(line, code, words)?;
        ensure!(self.server.take().is_empty(), "the application was called");
        self.project.db().contents()?.ensure_same_as(&rows)
    }
}

/// The statements that erase these accounts by hand.
pub fn without(ids: &str) -> String {
    format!("DELETE FROM notes WHERE user_id IN ({ids}); DELETE FROM users WHERE id IN ({ids});")
}
