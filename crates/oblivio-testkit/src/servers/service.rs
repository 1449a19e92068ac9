//! What the servers have in common.

use std::io::{BufRead, BufReader, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::sync::OnceLock;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};

use super::programs::find_program;

/// A server that is still starting may take a connection and leave it unanswered.
const PATIENCE: Duration = Duration::from_secs(10);

/// The place of the one server of its kind in this process.
pub(super) struct Shared<T>(OnceLock<Option<Result<T>>>);

impl<T> Shared<T> {
    pub const fn new() -> Self {
        Self(OnceLock::new())
    }

    /// The server, started on the first call. None if `program` is missing, which is said once.
    ///
    /// # Panics
    ///
    /// If it is missing with `CI=true`, where a skip would let untested code through.
    pub fn get(
        &self,
        name: &str,
        program: &str,
        start: impl FnOnce() -> Result<T>,
    ) -> Result<Option<&T>> {
        let server = self.0.get_or_init(|| is_installed(name, program).then(start));
        let server = server.as_ref().map(Result::as_ref).transpose();
        server.map_err(|error| anyhow!("cannot start {name}: {error:#}"))
    }
}

/// Whether `program` is installed. If not, says that the tests on `name` are skipped.
///
/// # Panics
///
/// If it is missing with `CI=true`.
pub fn is_installed(name: &str, program: &str) -> bool {
    if find_program(program).is_some() {
        return true;
    }
    let problem = format!("`{program}` is not installed (scripts/test installs it)");
    assert!(
        !std::env::var("CI").is_ok_and(|ci| ci == "true"),
        "{problem}, and CI=true forbids skipping the tests on {name}"
    );
    // Not `eprintln!`, whose output the test harness hides when a test passes.
    let _ = writeln!(std::io::stderr(), "skipped: tests on {name}: {problem}");
    false
}

/// Connects to a port on loopback and sends `text`.
pub(super) fn send(port: u16, text: &str) -> Result<BufReader<TcpStream>> {
    let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, port))?;
    stream.set_read_timeout(Some(PATIENCE))?;
    stream.write_all(text.as_bytes())?;
    Ok(BufReader::new(stream))
}

/// Succeeds if a `GET` of `path` is answered with 200.
pub(super) fn answers(port: u16, path: &str) -> Result<()> {
    let request =
        format!("GET {path} HTTP/1.1\r\nhost: 127.0.0.1:{port}\r\nconnection: close\r\n\r\n");
    let mut status = String::new();
    send(port, &request)?.read_line(&mut status)?;
    ensure!(status.split(' ').nth(1) == Some("200"), "it answers {status}");
    Ok(())
}
