//! Everything in one run, and the choice of its next step.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};
use fastrand::Rng;
use oblivio_sync::protocol::{Change, Push};
use oblivio_sync::server::{Server, Timestamp};
use oblivio_testkit::Scratch;
use sqlx::{PgPool, Postgres, Transaction};

use crate::backend::Database;
use crate::clients::Platform;
use crate::device::Device;
use crate::model::{Key, Model};

const DEVICES_OF_USERS: [usize; 3] = [3, 2, 2];

pub struct World<'a> {
    pub random: Rng,
    pub step: usize,
    pub db: Database<'a>,
    pub servers: [Server; 2],
    pub model: Model,
    pub devices: Vec<Device>,
    /// Those who can sign in.
    pub users: Vec<String>,
    /// Each deleted user, and who gets their devices.
    pub successors: BTreeMap<String, String>,
    /// Each row that a user could read at some time. A restore does not take that back.
    pub known: BTreeSet<(String, Key)>,
    /// Pushes that are still on their way, with their user.
    pub delayed: Vec<(String, Push)>,
    /// The model at the time of the backup.
    pub backup: Option<Model>,
    /// A transaction of the application's that has written a user's note and not yet committed.
    pub late: Option<(Transaction<'static, Postgres>, String, Change)>,
    pub pool: Option<PgPool>,
    /// When each step began.
    pub times: Vec<Timestamp>,
    names: usize,
    tally: BTreeMap<&'static str, usize>,
    events: Vec<String>,
}

impl<'a> World<'a> {
    pub async fn new(db: &'a Scratch, platform: &Platform, seed: u64) -> Result<Self> {
        let (db, mut random) = (Database(db), Rng::with_seed(seed));
        db.create_mirrors()?;
        let servers = [db.start_server(random.usize(1..6)).await?, db.start_server(12).await?];
        let (mut users, mut devices) = (Vec::new(), Vec::new());
        for (at, count) in DEVICES_OF_USERS.into_iter().enumerate() {
            users.push(format!("founder{at}"));
            for _ in 0..count {
                devices.push(Device::new(platform, &users[at]).await?);
            }
        }
        let pool = if db.is_postgres() { Some(db.postgres().await?) } else { None };
        let (model, successors, known, delayed, backup, late, times, tally, events) =
            Default::default();
        Ok(Self {
            random,
            step: 0,
            db,
            servers,
            model,
            devices,
            users,
            successors,
            known,
            delayed,
            backup,
            late,
            pool,
            times,
            names: 0,
            tally,
            events,
        })
    }

    pub async fn step(&mut self) -> Result<()> {
        self.step += 1;
        self.times.push(Timestamp::now());
        let at = self.random.usize(..self.devices.len());
        match self.random.u32(..1_000) {
            0..280 => self.write_on(at).await,
            280..780 if self.devices[at].away_until > self.step => Ok(()),
            280..780 => {
                // Now and then several stages at once, or few syncs would get through all their pages.
                for _ in 0..self.random.choice([1, 1, 2, 3, 8]).unwrap() {
                    if self.advance(at, true).await? {
                        break;
                    }
                }
                Ok(())
            }
            780..810 => self.deliver_delayed().await,
            810..870 => self.change_members().await,
            870..910 => self.write_as_system().await,
            910..925 => self.commit_late().await,
            925..945 => self.restart_client(at).await,
            945..953 => {
                self.devices[at].away_until = self.step + self.random.usize(50..250);
                Ok(())
            }
            953..961 => self.restart_server().await,
            961..971 => self.trim().await,
            971..975 => self.delete_user().await,
            975..983 => self.back_up_or_restore().await,
            _ => self.check_server().await,
        }
    }

    /// With the network mended, every device must come to the server's rows.
    pub async fn settle(&mut self) -> Result<()> {
        self.finish_late().await?;
        while !self.delayed.is_empty() {
            self.deliver_delayed().await?;
        }
        // To end what is in flight, to push what is left, and to pull what the others pushed.
        for at in (0..3).flat_map(|_| 0..self.devices.len()).collect::<Vec<_>>() {
            let mut stages = 0;
            while !self.advance(at, false).await? {
                stages += 1;
                ensure!(stages < 5_000, "the sync of device {at} does not end");
            }
        }
        self.check_server().await?;
        for at in 0..self.devices.len() {
            let device = &self.devices[at];
            ensure!(
                device.unanswered().is_empty(),
                "device {at} never sent {:?}",
                device.unanswered()
            );
            self.check_device(at, self.model.view(&device.user))?;
        }
        Ok(())
    }

    pub async fn close(mut self) -> Result<BTreeMap<&'static str, usize>> {
        self.late = None;
        for device in self.devices {
            device.close().await?;
        }
        for server in self.servers {
            server.close().await;
        }
        if let Some(pool) = self.pool {
            pool.close().await;
        }
        Ok(self.tally)
    }

    pub fn server(&mut self) -> Server {
        self.servers[self.random.usize(..2)].clone()
    }

    pub fn user(&mut self) -> String {
        self.random.choice(&self.users).unwrap().clone()
    }

    /// A text that no other id or title has.
    pub fn name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    pub fn one_in(&mut self, times: u32) -> bool {
        self.random.u32(..times) == 0
    }

    /// Follows each change to the model that can let someone read a row.
    pub fn learn(&mut self, key: &Key) {
        let readers = self.users.iter().filter(|user| self.model.readable(user, key).is_some());
        self.known.extend(readers.map(|user| (user.clone(), key.clone())));
    }

    pub fn note(&mut self, event: &'static str, detail: impl std::fmt::Debug) {
        *self.tally.entry(event).or_default() += 1;
        self.events.push(format!("{}: {event} {detail:?}", self.step));
    }

    pub fn has_seen(&self, event: &str) -> bool {
        self.tally.contains_key(event)
    }

    pub fn last_events(&self) -> String {
        self.events[self.events.len().saturating_sub(25)..].join("\n")
    }
}
