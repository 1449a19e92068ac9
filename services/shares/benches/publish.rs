//! Times a publish with previews on and off, in turns, and prints the ratio of the medians.
//!
//! The publishes of a turn follow each other with no pause, so with previews on the drawing never rests.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use oblivio::Oblivio;
use oblivio::connect::{self, Files, S3};
use oblivio_shares::{Author, Draft, Options, Shares};
use oblivio_testkit::{Backend, Bucket, Minio, Scratch};
use tokio::runtime::Runtime;

const TURNS: usize = 10;
const PUBLISHES: usize = 100;
const TITLE: &str =
    "The engine weaves algebraic patterns just as the loom weaves flowers and leaves";

fn main() -> Result<()> {
    let runtime = Runtime::new()?;
    println!("median of {} publishes     off        on  ratio", TURNS * PUBLISHES);
    let folder = tempfile::tempdir()?;
    compare(&runtime, "SQLite and a folder", Backend::Sqlite, || {
        Ok(connect::folder(folder.path().to_owned()))
    })?;
    if let Some(minio) = Minio::shared()?.filter(|_| Backend::Postgres.is_available()) {
        let settings = Bucket::plain(minio)?.settings();
        let bucket = S3::bucket(settings["bucket"].as_str().unwrap_or_default());
        let bucket = bucket.endpoint(&minio.endpoint()).region("us-east-1");
        let bucket = bucket.credentials(Minio::ACCESS_KEY, Minio::SECRET_KEY);
        compare(&runtime, "Postgres and MinIO", Backend::Postgres, || Ok(bucket.open()?))?;
    }
    Ok(())
}

fn compare<F: Files + 'static>(
    runtime: &Runtime,
    name: &str,
    backend: Backend,
    files: impl Fn() -> Result<F>,
) -> Result<()> {
    let (db, folder) = (Scratch::new(backend)?, tempfile::tempdir()?);
    if backend == Backend::Sqlite {
        db.execute("PRAGMA journal_mode = WAL")?;
    }
    db.execute("CREATE TABLE users (id INTEGER PRIMARY KEY); INSERT INTO users VALUES (1)")?;
    let policy = folder.path().join("oblivio.toml");
    let url = db.url();
    std::fs::write(
        &policy,
        format!(
            "version = 1\ninclude = ['shares']\ndatabase.url = {url:?}\nsubject.table = 'users'"
        ),
    )?;

    let [off, on] = runtime.block_on(async {
        let mut options = Options::new("https://notes.example");
        let on = Shares::open(&mut Oblivio::open(&policy)?, files()?, options.clone()).await?;
        options.drawers = 0;
        let off = Shares::open(&mut Oblivio::open(&policy)?, files()?, options).await?;
        let mut times = [Vec::new(), Vec::new()];
        // Off, on, on, off: whatever one turn leaves to the next weighs on both alike.
        for has_previews in [false, true, true, false].into_iter().cycle().take(2 * TURNS) {
            let shares = if has_previews { on.clone() } else { off.clone() };
            times[usize::from(has_previews)]
                .extend(tokio::spawn(turn(shares, has_previews)).await??);
        }
        on.close().await;
        off.close().await;
        anyhow::Ok(times.map(median))
    })?;
    println!("{name:<22} {off:>6.2} ms {on:>6.2} ms {:>6.2}", on / off);
    Ok(())
}

async fn turn(shares: Shares, has_previews: bool) -> Result<Vec<Duration>> {
    let (author, body) = (Author::new("1", "ada"), TITLE.repeat(50));
    let (mut slugs, mut times) = (Vec::new(), Vec::new());
    for number in 0..PUBLISHES {
        let (draft, start) = (Draft::new(format!("{TITLE}, {number}"), &body), Instant::now());
        slugs.push(shares.publish(&author, draft).await?);
        times.push(start.elapsed());
    }
    shares.settle().await;
    for slug in slugs {
        ensure!(
            shares.preview(&slug).await?.is_some() == has_previews,
            "a preview is missing, or one too many"
        );
    }
    Ok(times)
}

/// In milliseconds.
fn median(mut times: Vec<Duration>) -> f64 {
    times.sort();
    times[times.len() / 2].as_secs_f64() * 1e3
}
