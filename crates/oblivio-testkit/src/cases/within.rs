//! Runs a case with each erasure made by `erase_within`, in the transaction of another program.
//!
//! That program is called as `PROGRAM DRIVER ENDING ID`, in the project's folder and with
//! `DATABASE_URL` and `OBLIVIO_BINARY` set. It prints the report, and exits as the command would.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::format::{Case, Invocation, Step};
use super::run::{contains, take};
use crate::{Backend, Batches, Output, Project, Running};

/// The endings that must leave no trace. With `kill`, the program is killed before it commits. With
/// `kill-binary`, it kills the binary at its first write, and then commits.
pub const INTERRUPTIONS: [&str; 3] = ["rollback", "kill", "kill-binary"];

/// A program that erases within its own transaction, and the driver that it is to use.
#[derive(Clone, Copy)]
pub struct Caller {
    /// Its name on the `PATH`.
    pub program: &'static str,
    /// Its first argument.
    pub driver: &'static str,
}

impl Caller {
    fn call(self, project: &Project, binary: &Path, ending: &str, id: &str) -> Result<Output> {
        let program = crate::find_program(self.program).context("it is not installed")?;
        let mut command = project.command_of(program);
        Running::start(command.env("OBLIVIO_BINARY", binary).args([self.driver, ending, id]))?
            .wait()
    }
}

/// The ids that a step erases, unless it does something that `erase_within` has no way to.
fn erased_ids(invocation: &Invocation) -> Option<Vec<&str>> {
    let (flags, ids): (Vec<_>, Vec<_>) =
        invocation.run.strip_prefix("erase ")?.split(' ').partition(|word| word.starts_with("--"));
    let is_plain = |flag: &&str| ["--yes", "--json", "--atomic", "--no-scan"].contains(flag);
    (flags.contains(&"--yes") && flags.iter().all(is_plain)).then_some(ids)
}

impl Case {
    /// Each erasure is first made with `interruption` as its ending, and then committed.
    pub fn run_within(
        &self,
        binary: &Path,
        backend: Backend,
        caller: Caller,
        interruption: &str,
    ) -> Result<()> {
        let project = self.set_up(binary, (backend, Backend::Sqlite), Batches::Default)?;
        // To erase an id again is not for `erase_within`, which leaves a case that has begun to the worker.
        let mut erased = Vec::new();
        for (index, step) in self.steps.iter().enumerate() {
            let erasure = match step {
                Step::Run(invocation) => erased_ids(invocation).map(|ids| (invocation, ids)),
                _ => None,
            };
            let taken = match erasure.filter(|(_, ids)| ids.iter().all(|id| !erased.contains(id))) {
                Some((invocation, ids)) => ids.iter().try_for_each(|id| {
                    let before = project.db().contents()?;
                    let interrupted = caller.call(&project, binary, interruption, id);
                    // A case that its transaction has left is then forgotten.
                    project.run_line("work --once")?;
                    let is_same = project.db().contents()?.ensure_same_as(&before);
                    is_same.with_context(|| format!("after {interruption}: {interrupted:?}"))?;
                    let output = caller.call(&project, binary, "commit", id)?;
                    judge(invocation, &output, ids.len() == 1)?;
                    erased.extend((output.code == 0).then_some(*id));
                    project.run_line("work --once").map(drop)
                }),
                None => take(step, &project),
            };
            taken.with_context(|| format!("step {}", index + 1))?;
        }
        self.check_outcome(&project)
    }
}

/// There is no scan, so no residue either. Of several accounts, only one need be refused.
fn judge(invocation: &Invocation, output: &Output, is_alone: bool) -> Result<()> {
    let codes = invocation.codes();
    let may_pass = codes.contains(&4) || !is_alone;
    let is_wanted = codes.contains(&output.code) || (output.code == 0 && may_pass);
    ensure!(is_wanted, "wanted an exit code in {codes:?}, but {output}");
    let tables = invocation.json.as_ref().and_then(|json| json.get("tables"));
    if let Some(wanted) = tables.filter(|_| is_alone && output.code == 0) {
        ensure!(
            contains(&output.json()?["tables"], wanted),
            "wanted the counts {wanted}: {output}"
        );
    }
    Ok(())
}
