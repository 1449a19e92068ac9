//! Sets a case up and takes its steps.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::format::{Case, Invocation, Step};
use crate::{Backend, Batches, Connection, Project};

const POLICY: &str = "oblivio.toml";

impl Case {
    /// Runs the case against `binary`. The error says where the binary first departed from it.
    pub fn run(&self, binary: &Path, backend: Backend, batches: Batches) -> Result<()> {
        self.run_with_state(binary, (backend, Backend::Sqlite), batches)
    }

    /// The same, with the application's database and Oblivio's state each on a backend of its own.
    pub fn run_with_state(
        &self,
        binary: &Path,
        backends: (Backend, Backend),
        batches: Batches,
    ) -> Result<()> {
        let run = || {
            let project = self.set_up(binary, backends, batches).context("setup")?;
            let _application = self.keep_sqlite_open(&project)?;
            for (index, step) in self.steps.iter().enumerate() {
                take(step, &project).with_context(|| format!("step {}", index + 1))?;
            }
            self.check_outcome(&project)
        };
        run().with_context(|| self.about.trim_end_matches('.').to_owned())
    }

    pub(super) fn set_up(
        &self,
        binary: &Path,
        (backend, state): (Backend, Backend),
        batches: Batches,
    ) -> Result<Project> {
        let mut project = Project::new(binary, backend)?;
        project.db().execute(&self.setup(backend))?;
        if let Some(role) = &self.role {
            project.set_env("DATABASE_URL", project.db().url_as(role));
        }
        for (path, text) in &self.files {
            project.write(path, text)?;
        }
        if let Some(policy) = &self.policy {
            let state = project.keep_state_on(state)?;
            project.write(POLICY, batches.apply_to(policy) + state)?;
        }
        Ok(project)
    }

    /// Plays a running application. When SQLite's last connection closes it cleans the write-ahead
    /// log, which would do the binary's job for it.
    fn keep_sqlite_open(&self, project: &Project) -> Result<Option<Connection>> {
        if self.bytes_gone.is_empty() || project.db().file().is_none() {
            return Ok(None);
        }
        let mut application = project.db().connect()?;
        application.execute("SELECT * FROM sqlite_master")?;
        Ok(Some(application))
    }
}

pub(super) fn take(step: &Step, project: &Project) -> Result<()> {
    match step {
        Step::Run(invocation) => invoke(invocation, project),
        Step::Sql(script) => project.db().execute(script),
        Step::Holds(query) => {
            ensure!(project.db().holds(query)?, "does not hold: {query}");
            Ok(())
        }
        Step::AcceptDraft => {
            let draft = project.read(POLICY).context("no policy was drafted")?;
            project.write(POLICY, crate::without_review(&draft))
        }
    }
}

fn invoke(invocation: &Invocation, project: &Project) -> Result<()> {
    let output = project.run_line(&invocation.run)?;
    let codes = invocation.codes();
    ensure!(codes.contains(&output.code), "wanted an exit code in {codes:?}, but {output}");
    for text in &invocation.says {
        ensure!(output.says(text), "did not say {text:?}: {output}");
    }
    for text in &invocation.never_says {
        ensure!(!output.says(text), "must never say {text:?}: {output}");
    }
    if let Some(wanted) = &invocation.json {
        let printed = output.json()?;
        ensure!(contains(&printed, wanted), "wanted JSON {wanted}: {output}");
    }
    Ok(())
}

/// Objects may have keys beyond the wanted ones. Lists must have the same length, in any order.
pub(super) fn contains(actual: &Value, wanted: &Value) -> bool {
    match (actual, wanted) {
        (Value::Object(actual), Value::Object(wanted)) => {
            wanted.iter().all(|(key, wanted)| actual.get(key).is_some_and(|a| contains(a, wanted)))
        }
        (Value::Array(actual), Value::Array(wanted)) => {
            actual.len() == wanted.len()
                && wanted.iter().all(|w| actual.iter().any(|a| contains(a, w)))
        }
        _ => actual == wanted,
    }
}
