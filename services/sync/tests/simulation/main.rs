//! Users and devices on a bad network, against two servers on one database and a model of them.
//!
//! A seed decides every step, and nothing runs between steps, so a failure can be repeated:
//! `OBLIVIO_SYNC_SEED=7 cargo test -p oblivio-sync --test simulation on_sqlite`.
//!
//! `conformance` holds the Rust and the TypeScript client to the same steps, and `browser` has what
//! only the second does.
#![cfg(all(feature = "client", feature = "server"))]

mod backend;
mod browser;
mod checks;
mod clients;
mod conformance;
mod device;
mod events;
mod model;
mod network;
mod world;

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::{Context, Result, anyhow, ensure};
use oblivio_testkit::{Backend, Scratch, slow_suites_enabled};
use tokio::runtime::Runtime;

use crate::clients::Platform;
use crate::world::World;

const SEED: &str = "OBLIVIO_SYNC_SEED";
const STEPS: usize = 1_200;

/// What must have happened, over all seeds, for a pass to mean something.
const DUE: [&str; 28] = [
    "lost request",
    "lost answer",
    "repeated request",
    "delayed push",
    "delayed push with new changes",
    "write during a sync",
    "client restart",
    "client restart during a sync",
    "server restart",
    "further page",
    "member added",
    "member removed",
    "row withdrawn",
    "move",
    "system write",
    "history trimmed",
    "started over",
    "user deleted",
    "mention cleared",
    "device wiped",
    "restore",
    "restore lost writes",
    "deletion replayed",
    "applied",
    "rejected as forbidden",
    "rejected as deleted",
    "rejected as refused",
    "view compared",
];

#[test]
fn on_sqlite() -> Result<()> {
    simulate(Backend::Sqlite, 0, if slow_suites_enabled() { 10 } else { 2 })
}

#[test]
fn on_postgres() -> Result<()> {
    simulate(Backend::Postgres, 100, if slow_suites_enabled() { 4 } else { 1 })
}

#[test]
fn through_pgbouncer() -> Result<()> {
    simulate(Backend::PgBouncer, 200, if slow_suites_enabled() { 2 } else { 1 })
}

fn chosen_seed() -> Result<Option<u64>> {
    std::env::var(SEED).ok().map(|seed| seed.parse()).transpose().context(SEED)
}

fn simulate(backend: Backend, first: u64, count: u64) -> Result<()> {
    let chosen = chosen_seed()?;
    if !backend.is_available() {
        return Ok(());
    }
    let mut tally = BTreeMap::<_, usize>::new();
    for seed in chosen.map_or(first..first + count, |seed| seed..seed + 1) {
        let outcome = catch_unwind(AssertUnwindSafe(|| run(backend, &Platform::Rust, seed)));
        let outcome = outcome.unwrap_or_else(|_| Err(anyhow!("it panicked")));
        for (event, times) in
            outcome.with_context(|| format!("on {backend}, with {SEED}={seed}"))?
        {
            *tally.entry(event).or_default() += times;
        }
    }
    println!("{backend}: {tally:?}");
    for event in DUE.into_iter().chain(backend.is_postgres().then_some("late commit")) {
        ensure!(chosen.is_some() || tally.contains_key(event), "no seed had a {event}: {tally:?}");
    }
    Ok(())
}

fn runtime() -> Result<Runtime> {
    Ok(tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?)
}

fn run(backend: Backend, platform: &Platform, seed: u64) -> Result<BTreeMap<&'static str, usize>> {
    let db = Scratch::new(backend)?;
    runtime()?.block_on(async {
        let mut world = World::new(&db, platform, seed).await?;
        let outcome = async {
            for step in 1..=STEPS {
                world.step().await.with_context(|| format!("in step {step}"))?;
            }
            world.settle().await.context("at the end")
        };
        let outcome = outcome.await.with_context(|| format!("after\n{}", world.last_events()));
        let tally = world.close().await;
        outcome.and(tally)
    })
}
