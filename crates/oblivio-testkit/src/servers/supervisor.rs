//! Ties a server and its files to the life of the test process.
//!
//! Destructors cannot do that: statics are never dropped, and a killed process runs no code. So a
//! shell runs the server and reads a pipe that only the test process can write to. The kernel
//! closes the pipe however that process ends, and the shell then cleans up.

use std::fs::{self, File, Permissions};
use std::io::{Read, Seek};
use std::net::{Ipv4Addr, TcpListener};
use std::os::unix::fs::{PermissionsExt, chown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

/// The databases and PgBouncer refuse to run as root.
const NOBODY: u32 = 65534;

/// Where servers keep their files. Any other `TMPDIR` may be closed to `nobody`, or too long for
/// the path of a socket.
const DISK: &str = "/tmp";
const MEMORY: &str = "/dev/shm";

/// Generous, since tests share their cores with compilers.
const START_TIMEOUT: Duration = Duration::from_secs(120);

/// Another process may take a free port before the server binds it.
const ATTEMPTS: usize = 3;

/// Arguments: the folder, the command that prepares it, and the server's command.
///
/// `QUIT` stops a server without waiting for its clients, but a background job ignores it until it
/// has installed its handlers. `TERM` covers that gap.
const SCRIPT: &str = r#"
exec 3<&0 </dev/null
trap 'cd / && rm -rf "$1"' EXIT
trap '' HUP
eval "$2" || exit
eval "exec $3" 3<&- &
server=$!
{ read -r _ <&3; kill -TERM "$server"; kill -QUIT "$server"; } &
watcher=$!
trap 'kill -TERM "$server"; kill -QUIT "$server"; wait "$server"; kill "$watcher"; exit' TERM
wait "$server"
kill "$watcher"
"#;

/// How to start a server. The commands are for `sh`, and run in the server's folder.
pub(super) struct Recipe {
    /// The names and contents of the files that the commands need.
    pub files: Vec<(&'static str, String)>,
    /// Runs to its end before the server starts.
    pub prepare: String,
    /// One simple command that stays in the foreground.
    pub serve: String,
}

/// A running server. It stops when this is dropped or the process ends.
pub(super) struct Supervised {
    shell: Child,
    log: File,
    folder: PathBuf,
    port: u16,
}

impl Supervised {
    /// Starts the server that `recipe` describes for a free port, and waits until `probe` succeeds.
    pub fn start(
        recipe: impl Fn(u16) -> Result<Recipe>,
        probe: impl Fn(&Self) -> Result<()>,
    ) -> Result<Self> {
        Self::start_in(Path::new(DISK), None, recipe, probe)
    }

    /// As [`Supervised::start`], in a folder that begins as a copy of `template`, if there is one.
    /// That folder is in memory if `TMPDIR` is, since most tests create and drop a database.
    pub fn start_database(
        template: Option<&Path>,
        recipe: impl Fn(u16) -> Result<Recipe>,
        probe: impl Fn(&Self) -> Result<()>,
    ) -> Result<Self> {
        let parent = if std::env::temp_dir() == Path::new(MEMORY) { MEMORY } else { DISK };
        Self::start_in(Path::new(parent), template, recipe, probe)
    }

    fn start_in(
        parent: &Path,
        template: Option<&Path>,
        recipe: impl Fn(u16) -> Result<Recipe>,
        probe: impl Fn(&Self) -> Result<()>,
    ) -> Result<Self> {
        let mut log = String::new();
        for _ in 0..ATTEMPTS {
            let port = free_port()?;
            let mut server = Self::spawn(parent, template, &recipe(port)?, port)?;
            if server.becomes_ready(&probe)? {
                return Ok(server);
            }
            log = server.read_log()?;
        }
        bail!("the server stopped as it started:\n{log}")
    }

    /// A folder that only the server's user can enter.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn port(&self) -> u16 {
        self.port
    }

    fn spawn(parent: &Path, template: Option<&Path>, recipe: &Recipe, port: u16) -> Result<Self> {
        let folder = tempfile::Builder::new()
            .prefix("oblivio-server-")
            .permissions(Permissions::from_mode(0o700))
            .tempdir_in(parent)?;
        let owner = rustix::process::geteuid().is_root().then_some(NOBODY);
        if let Some(template) = template {
            super::template::copy(template, folder.path(), owner)?;
        }
        for (name, text) in &recipe.files {
            let path = folder.path().join(name);
            fs::write(&path, text)?;
            chown(&path, owner, owner)?;
        }
        chown(folder.path(), owner, owner)?;

        // The log has no name, so it outlives the folder of a server that fails, and nothing else.
        let log = tempfile::tempfile()?;
        let mut command = Command::new("/bin/sh");
        command
            .args(["-c", SCRIPT, "oblivio-server"])
            .arg(folder.path())
            .args([&recipe.prepare, &recipe.serve])
            .current_dir(folder.path())
            .env_clear()
            .envs([("PATH", "/usr/bin:/bin"), ("LC_ALL", "C")])
            .stdin(Stdio::piped())
            .stdout(log.try_clone()?)
            .stderr(log.try_clone()?)
            // Ctrl-C and test runners signal a whole group, which would leave nobody to clean up.
            .process_group(0);
        if let Some(owner) = owner {
            command.uid(owner).gid(owner);
        }
        Ok(Self {
            shell: command.spawn().context("cannot start /bin/sh")?,
            log,
            folder: folder.keep(),
            port,
        })
    }

    /// False if the server stopped first.
    fn becomes_ready(&mut self, probe: impl Fn(&Self) -> Result<()>) -> Result<bool> {
        let deadline = Instant::now() + START_TIMEOUT;
        while self.shell.try_wait()?.is_none() {
            match probe(self) {
                Ok(()) => return Ok(true),
                Err(error) if Instant::now() > deadline => {
                    bail!("the server does not answer: {error:#}\n{}", self.read_log()?)
                }
                Err(_) => std::thread::sleep(Duration::from_millis(25)),
            }
        }
        Ok(false)
    }

    fn read_log(&mut self) -> Result<String> {
        let mut bytes = Vec::new();
        self.log.rewind()?;
        self.log.read_to_end(&mut bytes)?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }
}

impl Drop for Supervised {
    fn drop(&mut self) {
        // Waiting closes the pipe first.
        let _ = self.shell.wait();
    }
}

pub(super) fn free_port() -> Result<u16> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    Ok(listener.local_addr()?.port())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_server_that_cannot_start_is_reported_with_its_log() {
        let recipe = |_| {
            Ok(Recipe {
                files: vec![("complaint", "bad setting".to_owned())],
                prepare: "true".to_owned(),
                serve: "cat complaint".to_owned(),
            })
        };
        let started = Supervised::start(recipe, |_| bail!("no answer"));
        let error = started.err().expect("the server never answers");
        assert!(error.to_string().contains("bad setting"), "{error}");
    }
}
