//! Valkey, alone and as a cluster.

use std::cell::Cell;
use std::io::{BufRead, Read};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::programs::shell_word;
use super::service::{Shared, send};
use super::supervisor::{Recipe, Supervised, free_port};

const PROGRAM: &str = "valkey-server";

/// The first and last slot of each primary.
const SLOTS: [(u16, u16); 3] = [(0, 5460), (5461, 10922), (10923, 16383)];

/// Generous, since tests share their cores with compilers.
const MEETING_TIMEOUT: Duration = Duration::from_secs(60);

/// A Valkey server that asks for a password.
pub struct Valkey(Supervised);

/// Three primaries that share the slots, and ask for [`Valkey::PASSWORD`].
pub struct ValkeyCluster(Vec<Valkey>);

impl Valkey {
    /// The password of the user `default`.
    pub const PASSWORD: &str = "test-password-0123456789";

    /// The process's server, started on the first call. None if its tests are skipped.
    pub fn shared() -> Result<Option<&'static Self>> {
        static SHARED: Shared<Valkey> = Shared::new();
        SHARED.get("Valkey", PROGRAM, || Self::start(""))
    }

    /// A server for one test, with more options on its command line. It stops when it is dropped.
    pub fn start(options: &str) -> Result<Self> {
        Self::start_with(|| Ok(options.to_owned()))
    }

    /// The server's URL, with the password.
    pub fn url(&self) -> String {
        format!("redis://:{}@127.0.0.1:{}", Self::PASSWORD, self.port())
    }

    /// The server's port on 127.0.0.1.
    pub fn port(&self) -> u16 {
        self.0.port()
    }

    fn start_with(options: impl Fn() -> Result<String>) -> Result<Self> {
        let (program, password) = (shell_word(PROGRAM)?, Self::PASSWORD);
        let recipe = |port| {
            Ok(Recipe {
                files: Vec::new(),
                prepare: "true".to_owned(),
                serve: format!(
                    "{program} --bind 127.0.0.1 --port {port} --save '' --requirepass {password} {}",
                    options()?
                ),
            })
        };
        Supervised::start(recipe, |server| ask(server.port(), "PING").map(drop)).map(Self)
    }
}

impl ValkeyCluster {
    /// The process's cluster, started on the first call. None if its tests are skipped.
    pub fn shared() -> Result<Option<&'static Self>> {
        static SHARED: Shared<ValkeyCluster> = Shared::new();
        SHARED.get("a Valkey cluster", PROGRAM, Self::start)
    }

    /// A cluster for one test. It stops when it is dropped.
    pub fn start() -> Result<Self> {
        let mut nodes: Vec<Valkey> = Vec::new();
        for (index, (first, last)) in SLOTS.into_iter().enumerate() {
            // The default, 10,000 above the other port, may be taken or out of range.
            let bus = Cell::new(0);
            let node = Valkey::start_with(|| {
                bus.set(free_port()?);
                Ok(format!("--cluster-enabled yes --cluster-port {}", bus.get()))
            })?;
            ask(node.port(), &format!("CLUSTER SET-CONFIG-EPOCH {}", index + 1))?;
            ask(node.port(), &format!("CLUSTER ADDSLOTSRANGE {first} {last}"))?;
            let meet = format!("CLUSTER MEET 127.0.0.1 {} {}", node.port(), bus.get());
            for other in &nodes {
                ask(other.port(), &meet)?;
            }
            nodes.push(node);
        }
        let deadline = Instant::now() + MEETING_TIMEOUT;
        for node in &nodes {
            while !ask(node.port(), "CLUSTER INFO")?.contains("cluster_state:ok") {
                ensure!(Instant::now() < deadline, "the nodes do not find each other");
                std::thread::sleep(Duration::from_millis(25));
            }
        }
        Ok(Self(nodes))
    }

    /// The URL of one node, with the password.
    pub fn url(&self) -> String {
        self.0[0].url()
    }

    /// The primaries, in the order of their slots.
    pub fn into_nodes(self) -> Vec<Valkey> {
        self.0
    }

    /// The primaries, in the order of their slots.
    pub fn nodes(&self) -> &[Valkey] {
        &self.0
    }
}

/// Runs a command whose answer is a status or a text.
fn ask(port: u16, command: &str) -> Result<String> {
    let mut reader = send(port, &format!("AUTH {}\r\n{command}\r\n", Valkey::PASSWORD))?;
    let mut line = String::new();
    for _ in ["AUTH", command] {
        line.clear();
        reader.read_line(&mut line)?;
        ensure!(line.starts_with(['+', '$']), "`{command}` is answered with {line}");
    }
    let Some(length) = line.trim_end().strip_prefix('$') else { return Ok(line) };
    let mut text = String::new();
    reader.take(length.parse()?).read_to_string(&mut text)?;
    Ok(text)
}
