//! What goes wrong.

use std::time::Duration;

use anyhow::{Context, Result};
use fastrand::Rng;
use oblivio_testkit::fakes::{Fake, Fault as Mishap, Service};
use oblivio_testkit::{Response, eventually};
use rustix::process::{Pid, Resource, Rlimit, Signal, getrlimit, kill_process, prlimit};

use crate::world::World;

#[derive(Clone, Copy, Debug)]
pub enum Fault {
    Kill,
    CutTheDatabase,
    /// A state in SQLite has no connection, and gets a full disk instead.
    CutTheState,
    CrashPostgres,
    /// A state in Postgres refuses each write with the error of a full disk.
    FillTheStatesDisk,
    LoseTheStore,
    StoreFails,
    StoreHangs,
    ProviderFails,
    ProviderHangs,
}

const CUT: &str = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE datname = current_database() AND pid <> pg_backend_pid() AND client_addr IS NOT NULL";

impl Fault {
    pub const ALL: [Self; 10] = [
        Self::Kill,
        Self::CutTheDatabase,
        Self::CutTheState,
        Self::CrashPostgres,
        Self::FillTheStatesDisk,
        Self::LoseTheStore,
        Self::StoreFails,
        Self::StoreHangs,
        Self::ProviderFails,
        Self::ProviderHangs,
    ];

    /// Returns once it is over. `processes` are children that have not been waited for.
    pub fn inflict(
        self,
        world: &World,
        processes: [u32; 2],
        lasting: Duration,
        rng: &mut Rng,
    ) -> Result<()> {
        let pids = processes.map(|id| Pid::from_raw(id as i32)).into_iter().flatten();
        match (self, &world.state) {
            (Self::Kill, _) => {
                pids.take(rng.usize(1..=2)).try_for_each(|pid| kill_process(pid, Signal::KILL))?
            }
            (Self::CutTheDatabase, _) => world.project.db().execute(CUT)?,
            (Self::CutTheState, Some(state)) => state.execute(CUT)?,
            (Self::CrashPostgres, _) => crash(world)?,
            (Self::FillTheStatesDisk, Some(state)) => {
                state.execute(include_str!("full.sql"))?;
                std::thread::sleep(lasting);
                state.execute("SET synchronous_commit = on; UPDATE disk SET is_full = false")?;
            }
            (Self::FillTheStatesDisk | Self::CutTheState, None) => {
                let usual = getrlimit(Resource::Fsize);
                for (limit, lasting) in
                    [(Rlimit { current: Some(0), ..usual }, lasting), (usual, Duration::ZERO)]
                {
                    // One that has ended takes no limit, and needs none.
                    pids.clone().for_each(|pid| _ = prlimit(Some(pid), Resource::Fsize, limit));
                    std::thread::sleep(lasting);
                }
            }
            (Self::LoseTheStore, _) => {
                let (here, away) = (world.uploads(), world.uploads().with_extension("away"));
                std::fs::rename(&here, &away)?;
                std::thread::sleep(lasting);
                std::fs::rename(away, here)?;
            }
            (Self::StoreFails, _) => fail(&world.cdn, lasting, rng),
            (Self::StoreHangs, _) => hang(&world.cdn, lasting),
            (Self::ProviderFails, _) => fail(&world.sign_in, lasting, rng),
            (Self::ProviderHangs, _) => hang(&world.sign_in, lasting),
        }
        Ok(())
    }
}

fn fail(service: &Fake<impl Service>, lasting: Duration, rng: &mut Rng) {
    match rng.bool() {
        true => service.fail_with(500),
        false => service.fail(|_| Some(Mishap::LostReply)),
    }
    std::thread::sleep(lasting);
    service.mend();
}

fn hang(service: &Fake<impl Service>, lasting: Duration) {
    const PAST_THE_TIMEOUT: Duration = Duration::from_millis(1_200);
    service.fail(|_| {
        std::thread::sleep(PAST_THE_TIMEOUT);
        Some(Mishap::Answer(Response::status(500)))
    });
    std::thread::sleep(lasting + PAST_THE_TIMEOUT);
    service.mend();
}

/// When one of its processes is killed, the server ends all the others and recovers from its log.
fn crash(world: &World) -> Result<()> {
    let (db, mut victim) = (world.project.db(), world.project.db().connect()?);
    let mut witness = db.connect()?;
    let pid = victim.query("SELECT pg_backend_pid()")?.concat().remove(0).context("no id")?;
    kill_process(Pid::from_raw(pid.parse()?).context("no id")?, Signal::KILL)?;
    eventually("it has crashed", || Ok(witness.execute("SELECT 1").err().map(drop)))?;
    eventually("it has recovered", || Ok(db.execute("SELECT 1").ok()))
}
