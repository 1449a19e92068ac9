//! Times `request`, for the benchmarks that hold the Python and Node packages against it.
//!
//! `time_request POLICY` reads one account id a line, and prints each call's microseconds. A benchmark
//! can so take turns with it, and both meet the same load.

use std::time::Instant;

use anyhow::{Context, Result};
use oblivio::{Oblivio, RequestOptions};

#[tokio::main]
async fn main() -> Result<()> {
    let policy = std::env::args_os().nth(1).context("usage: time_request POLICY <IDS")?;
    let oblivio = Oblivio::open(policy)?;
    for id in std::io::stdin().lines() {
        let (id, start) = (id?, Instant::now());
        oblivio.request(id.as_str(), &RequestOptions::default()).await?;
        println!("{}", start.elapsed().as_micros());
    }
    Ok(())
}
