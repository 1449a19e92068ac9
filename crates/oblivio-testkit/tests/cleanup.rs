//! The servers and their files go when the test process does, however it ends.

use std::io::{BufRead, BufReader};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use oblivio_testkit::{Backend, Connection, Postgres, Scratch};

const TEST: &str = "servers_and_their_files_go_when_the_process_is_killed";
const VICTIM: &str = "OBLIVIO_TEST_VICTIM";

#[test]
fn servers_and_their_files_go_when_the_process_is_killed() -> Result<()> {
    if !Backend::PgBouncer.is_available() {
        return Ok(());
    }
    if std::env::var_os(VICTIM).is_some() {
        return start_servers_and_wait();
    }
    let mut victim = Command::new(std::env::current_exe()?)
        .args([TEST, "--exact", "--nocapture"])
        .env(VICTIM, "1")
        .stdin(Stdio::piped())
        .stderr(Stdio::piped())
        .stdout(Stdio::null())
        .spawn()?;
    let mut line = String::new();
    BufReader::new(victim.stderr.take().context("no pipe")?).read_line(&mut line)?;
    let (url, port, certificate): (String, u16, String) =
        serde_json::from_str(&line).with_context(|| line.clone())?;
    let folder = Path::new(&certificate).parent().context("no folder")?;
    // An open transaction must not hold the servers up.
    let mut client = Connection::open(&url)?;
    client.execute("BEGIN")?;
    assert!(folder.exists());

    victim.kill()?;
    victim.wait()?;

    let pooler = url.split(['@', '/']).nth(3).context("no address")?;
    let is_gone = || {
        !folder.exists()
            && TcpStream::connect(("127.0.0.1", port)).is_err()
            && TcpStream::connect(pooler).is_err()
    };
    let deadline = Instant::now() + Duration::from_secs(30);
    while !is_gone() {
        assert!(Instant::now() < deadline, "a server outlived its process");
        std::thread::sleep(Duration::from_millis(20));
    }
    Ok(())
}

fn start_servers_and_wait() -> Result<()> {
    let db = Scratch::new(Backend::PgBouncer)?;
    let postgres = Postgres::shared()?;
    let addresses = (db.url(), postgres.port(), postgres.certificate());
    eprintln!("{}", serde_json::to_string(&addresses)?);
    // Ends by itself if the process that should kill this one dies first.
    std::io::stdin().read_line(&mut String::new())?;
    Ok(())
}
