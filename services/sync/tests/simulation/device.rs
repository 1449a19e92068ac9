//! A user's device, and what the simulation knows of it.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use oblivio_sync::protocol::{Change, Code};

use crate::clients::{Answer, AnyClient, Command, Ending, Platform, Request, Shown, Stage};

/// A sync that waits for an answer.
pub struct Flight {
    pub request: Request,
    /// Once the server has given it.
    pub answer: Option<Answer>,
}

pub struct Device {
    pub user: String,
    /// As of its last command.
    pub shown: Shown,
    pub flight: Option<Flight>,
    /// Every change made here, in order.
    pub written: Vec<Change>,
    /// By `seq`, each verdict that has reached the device.
    pub told: BTreeMap<u64, Option<Code>>,
    /// How many of its changes it had been told of when it last caught up.
    pub settled: usize,
    /// It does not sync before this step.
    pub away_until: usize,
    client: AnyClient,
}

impl Device {
    pub async fn new(platform: &Platform, user: &str) -> Result<Self> {
        let client = AnyClient::open(platform, user).await?;
        let (shown, flight, written, told, settled, away_until) = Default::default();
        let user = user.to_owned();
        Ok(Self { user, shown, flight, written, told, settled, away_until, client })
    }

    /// Returns how the command has ended, unless it waits at a request.
    pub async fn perform(&mut self, command: Command) -> Result<Option<Ending>> {
        let stage;
        (stage, self.shown) = self.client.perform(command).await?;
        match stage {
            Stage::Ended(ending) => return Ok(Some(ending)),
            Stage::Asks(request) => self.flight = Some(Flight { request, answer: None }),
        }
        Ok(None)
    }

    async fn complete(&mut self, command: Command) -> Result<()> {
        match self.perform(command).await? {
            Some(Ending::Done) => Ok(()),
            other => bail!("the client gave {other:?}"),
        }
    }

    pub async fn write(&mut self, changes: Vec<Change>) -> Result<()> {
        self.complete(Command::Write(changes)).await
    }

    pub async fn begin_sync(&mut self) -> Result<Option<Ending>> {
        self.perform(Command::Sync).await
    }

    pub async fn answer(&mut self, answer: Answer) -> Result<Option<Ending>> {
        self.perform(Command::Answer(answer)).await
    }

    pub async fn restart(&mut self) -> Result<()> {
        self.flight = None;
        self.complete(Command::Restart(self.user.clone())).await
    }

    /// Follows a wipe.
    pub async fn sign_in(&mut self, user: &str) -> Result<()> {
        (self.written, self.told, self.settled) = Default::default();
        self.user = user.to_owned();
        self.complete(Command::SetUser(self.user.clone())).await
    }

    pub async fn close(self) -> Result<()> {
        self.client.close().await
    }

    /// Notes what an answer tells the client.
    pub fn hear(&mut self, request: &Request, answer: &Answer) {
        match (request, answer) {
            (Request::Push(push), Answer::Pushed(pushed)) => {
                self.told.extend(push.changes.iter().map(|change| (change.seq, None)));
                self.told.extend(pushed.rejected.iter().map(|it| (it.seq, Some(it.code))));
            }
            (_, Answer::Pulled(page, _)) if !page.more => self.settled = self.told.len(),
            _ => {}
        }
    }

    /// The changes whose verdict has not reached it.
    pub fn unanswered(&self) -> &[Change] {
        &self.written[self.told.len()..]
    }
}
