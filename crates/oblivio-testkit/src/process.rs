//! A run of the binary, and what it printed.

use std::fmt;
use std::fs::File;
use std::os::unix::fs::FileExt;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

/// A command that takes longer has hung, and must not hang the tests.
const TIMEOUT: Duration = Duration::from_secs(120);

/// A command that has started. It is killed when this is dropped.
pub struct Running {
    child: Child,
    command: String,
    stdout: File,
    stderr: File,
}

/// How a command ended. It displays as a transcript, for the message of an assertion.
#[derive(Clone, Debug)]
pub struct Output {
    /// The exit code, or as in a shell, 128 plus the signal that ended the process.
    pub code: i32,
    /// Standard output.
    pub stdout: String,
    /// Standard error.
    pub stderr: String,
    command: String,
}

impl Running {
    /// Starts `command` and captures what it prints.
    pub fn start(command: &mut Command) -> Result<Self> {
        // Files, since a full pipe would stall a process that nobody is reading yet.
        let (stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
        let child = command
            .stdout(stdout.try_clone()?)
            .stderr(stderr.try_clone()?)
            .spawn()
            .with_context(|| format!("cannot start {}", command.get_program().display()))?;
        let args: Vec<_> = command.get_args().map(|a| a.to_string_lossy()).collect();
        Ok(Self { child, command: args.join(" "), stdout, stderr })
    }

    /// The process id.
    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// Whether the command has ended.
    pub fn has_ended(&mut self) -> Result<bool> {
        Ok(self.child.try_wait()?.is_some())
    }

    /// Waits for the command to end. After two minutes, kills it and fails.
    pub fn wait(self) -> Result<Output> {
        self.wait_for(TIMEOUT)
    }

    /// Waits for the command to end. After `limit`, kills it and fails.
    pub fn wait_for(mut self, limit: Duration) -> Result<Output> {
        let deadline = Instant::now() + limit;
        while !self.has_ended()? {
            if Instant::now() > deadline {
                bail!("still running after {limit:?}: {}", self.kill()?);
            }
            std::thread::sleep(Duration::from_millis(2));
        }
        self.output()
    }

    /// Its standard output and standard error so far.
    pub fn printed(&self) -> Result<(String, String)> {
        Ok((read_text(&self.stdout)?, read_text(&self.stderr)?))
    }

    /// Sends SIGTERM.
    pub fn terminate(self) -> Result<Self> {
        kill_process(Pid::from_child(&self.child), Signal::TERM)?;
        Ok(self)
    }

    /// Stops the process where it is, with `SIGSTOP`, until [`Running::thaw`].
    pub fn freeze(&self) -> Result<()> {
        Ok(kill_process(Pid::from_child(&self.child), Signal::STOP)?)
    }

    /// Lets a frozen process go on.
    pub fn thaw(&self) -> Result<()> {
        Ok(kill_process(Pid::from_child(&self.child), Signal::CONT)?)
    }

    /// Ends the command as a crash would, with `SIGKILL`, unless it has ended already.
    pub fn kill(mut self) -> Result<Output> {
        self.child.kill()?;
        self.output()
    }

    fn output(&mut self) -> Result<Output> {
        let status = self.child.wait()?;
        let signalled = status.signal().map(|signal| 128 + signal);
        Ok(Output {
            code: status.code().or(signalled).context("no exit status")?,
            stdout: read_text(&self.stdout)?,
            stderr: read_text(&self.stderr)?,
            command: self.command.clone(),
        })
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Output {
    /// Passes the output on if the command exited with `code`, and otherwise fails with the transcript.
    pub fn ensure_code(self, code: i32) -> Result<Self> {
        ensure!(self.code == code, "wanted exit code {code}, but {self}");
        Ok(self)
    }

    /// Whether either stream holds `text`.
    pub fn says(&self, text: &str) -> bool {
        self.stdout.contains(text) || self.stderr.contains(text)
    }

    /// Standard output, which must be one JSON value a line.
    pub fn json_lines(&self) -> Result<Vec<Value>> {
        let lines: Result<_, _> = self.stdout.lines().map(serde_json::from_str).collect();
        lines.with_context(|| format!("a line is not JSON: {self}"))
    }

    /// The last line of standard output, which must be JSON.
    pub fn json(&self) -> Result<Value> {
        let last = self.stdout.lines().next_back().unwrap_or_default();
        serde_json::from_str(last).with_context(|| format!("the last line is not JSON: {self}"))
    }
}

impl fmt::Display for Output {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` exited {}", self.command, self.code)?;
        for (name, text) in [("stdout", &self.stdout), ("stderr", &self.stderr)] {
            if !text.is_empty() {
                write!(f, "\n--- {name}\n{}", text.trim_end())?;
            }
        }
        Ok(())
    }
}

/// Leaves the file's position alone, which is also where the process writes.
fn read_text(file: &File) -> Result<String> {
    let mut bytes = vec![0; file.metadata()?.len().try_into()?];
    file.read_exact_at(&mut bytes, 0)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
