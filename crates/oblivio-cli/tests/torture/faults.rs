//! What goes wrong.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use oblivio_testkit::fakes::{Fake, Fault as Mishap, Service};
use oblivio_testkit::{Backend, Proxy, Response, Scratch, eventually};
use rustix::process::{Pid, Resource, Rlimit, Signal, getrlimit, kill_process, prlimit};

use crate::world::{BYSTANDER, NEWCOMERS, World};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    Kill,
    /// SQLite has no connection, and is locked instead.
    CutTheDatabase,
    /// Where there is none, the main database is cut.
    CutTheSecondDatabase,
    /// The same as [`Self::CrashTheServer`], for the second database.
    CrashTheSecondServer,
    /// A state in SQLite gets a full disk instead.
    CutTheState,
    /// Only Postgres is crashed. Other databases are cut.
    CrashTheServer,
    /// A state in Postgres refuses each write with the error of a full disk.
    FillTheStatesDisk,
    /// The connections to the servers carry nothing, and neither end is told.
    Silence,
    Freeze,
    LoseTheStore,
    StoreFails,
    StoreHangs,
    ProviderFails,
    ProviderHangs,
    WrongClock,
    /// Someone signs up with the account's handle as soon as that is free, and writes a page under it.
    TakeTheHandle,
    HoldTheAccount,
    HoldABystander,
}

/// Whom a fault hits, and for how long.
pub struct Aim {
    pub account: u64,
    /// The command and the worker, which are children that have not been waited for.
    pub processes: [u32; 2],
    pub lasting: Duration,
    /// Whether silent connections stay so, which leaves it to both ends to give up.
    pub is_for_good: bool,
}

const CUT: &str = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE datname = current_database() AND pid <> pg_backend_pid() AND client_addr IS NOT NULL";

impl Fault {
    pub const ALL: [Self; 18] = [
        Self::Kill,
        Self::CutTheDatabase,
        Self::CutTheSecondDatabase,
        Self::CrashTheSecondServer,
        Self::CutTheState,
        Self::CrashTheServer,
        Self::FillTheStatesDisk,
        Self::Silence,
        Self::Freeze,
        Self::LoseTheStore,
        Self::StoreFails,
        Self::StoreHangs,
        Self::ProviderFails,
        Self::ProviderHangs,
        Self::WrongClock,
        Self::TakeTheHandle,
        Self::HoldTheAccount,
        Self::HoldABystander,
    ];

    /// Returns once it is over.
    pub fn inflict(self, world: &World, aim: &Aim, rng: &mut Rng) -> Result<()> {
        let (db, lasting) = (world.project.db(), aim.lasting);
        let pids = aim.processes.map(|id| Pid::from_raw(id as i32)).into_iter().flatten();
        let proxies = || world.to_database.iter().chain(&world.to_state).chain(&world.to_second);
        match (self, &world.state) {
            (Self::Kill, _) => {
                pids.take(rng.usize(1..=2)).try_for_each(|pid| kill_process(pid, Signal::KILL))?
            }
            (Self::CrashTheServer, _) if db.backend().is_postgres() => crash(db)?,
            (Self::CutTheSecondDatabase | Self::CrashTheSecondServer, _) => match &world.second {
                None => Self::CutTheDatabase.inflict(world, aim, rng)?,
                Some(db) if self == Self::CrashTheSecondServer && db.backend().is_postgres() => {
                    crash(db)?
                }
                Some(_) => world.to_second.iter().for_each(Proxy::cut),
            },
            (Self::CutTheDatabase, _) if db.backend().is_postgres() && rng.bool() => {
                db.execute(CUT)?
            }
            (Self::CutTheDatabase | Self::CrashTheServer | Self::Silence, _)
                if db.backend() == Backend::Sqlite =>
            {
                let mut writer = db.connect()?;
                writer.execute("BEGIN IMMEDIATE")?;
                std::thread::sleep(lasting);
            }
            (Self::CutTheDatabase | Self::CrashTheServer, _) => {
                world.to_database.iter().for_each(Proxy::cut)
            }
            (Self::CutTheState, Some(state)) => state.execute(CUT)?,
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
            (Self::Silence, _) => {
                proxies().for_each(Proxy::silence);
                std::thread::sleep(lasting);
                proxies().filter(|_| !aim.is_for_good).for_each(Proxy::cut);
            }
            (Self::Freeze, _) => {
                pids.clone().try_for_each(|pid| kill_process(pid, Signal::STOP))?;
                std::thread::sleep(lasting);
                pids.clone().try_for_each(|pid| kill_process(pid, Signal::CONT))?;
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
            (Self::WrongClock, _) => {
                world.clock.set(["+10y", "-20d"][rng.usize(..2)])?;
                // The worker looks once a second.
                std::thread::sleep(lasting + Duration::from_secs(1));
                world.clock.set("+0")?;
            }
            (Self::TakeTheHandle, _) => take_the_handle(world, aim)?,
            (Self::HoldTheAccount, _) => hold(world, aim.account, lasting)?,
            (Self::HoldABystander, _) => hold(world, BYSTANDER, lasting)?,
        }
        Ok(())
    }
}

fn take_the_handle(world: &World, aim: &Aim) -> Result<()> {
    let (id, key, start) = (aim.account, NEWCOMERS + aim.account, Instant::now());
    let mut db = world.project.db().connect()?;
    while db.holds(&format!("SELECT count(*) FROM users WHERE id = {id}"))? {
        if start.elapsed() > 3 * aim.lasting {
            return Ok(());
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    db.execute(&format!(
"INSERT INTO users VALUES ({key}, 'new{id}@elsewhere.test', 'handle_{id}_', 'active', '2026-01-01');
         INSERT INTO pages VALUES ({key}, 'handle_{id}_')"
))
}

/// Once a hold is placed, the account may lose only what a transaction that was committing then takes.
fn hold(world: &World, id: u64, lasting: Duration) -> Result<()> {
    const ONE_TRANSACTION: u64 = 25;
    let rows = || {
        world.number(&format!("SELECT (SELECT count(*) FROM first_events JOIN events USING (id) WHERE whose = -{id}) + (SELECT count(*) FROM posts WHERE user_id = {id})"))
    };
    world.project.run_line(&format!("hold add {id} --reason court"))?.ensure_code(0)?;
    let before = rows()?;
    std::thread::sleep(lasting);
    let lost = before.saturating_sub(rows()?);
    ensure!(lost <= ONE_TRANSACTION, "account {id} lost {lost} rows under a hold");
    world.project.run_line(&format!("hold lift {id}"))?.ensure_code(0).map(drop)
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
fn crash(db: &Scratch) -> Result<()> {
    let (mut victim, mut witness) = (db.connect()?, db.connect()?);
    let pid = victim.query("SELECT pg_backend_pid()")?.concat().remove(0).context("no id")?;
    kill_process(Pid::from_raw(pid.parse()?).context("no id")?, Signal::KILL)?;
    eventually("it has crashed", || Ok(witness.execute("SELECT 1").err().map(drop)))?;
    eventually("it has recovered", || Ok(db.execute("SELECT 1").ok()))
}
