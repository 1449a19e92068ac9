//! A real client, whose sync stands still at each request until the simulation answers it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use futures_util::future::BoxFuture;
use oblivio_sync::client::{Client, Error, Options, Transport, TransportError};
use oblivio_sync::protocol::{Change, Code, Pull, Pulled, Push, Pushed};
use tokio::sync::{mpsc, oneshot};

use crate::backend::{TABLES, schema};
use crate::model::View;

#[derive(Clone, Debug)]
pub enum Request {
    Push(Push),
    Pull(Pull),
}

#[derive(Debug)]
pub enum Answer {
    Pushed(Pushed),
    /// With all that the user could read at that moment.
    Pulled(Pulled, View),
    Failed(TransportError),
}

type Call = (Request, oneshot::Sender<Answer>);

struct Line(mpsc::UnboundedSender<Call>);

impl Line {
    async fn call(&self, request: Request) -> Answer {
        let (reply, answer) = oneshot::channel();
        self.0.send((request, reply)).unwrap();
        answer.await.unwrap()
    }
}

impl Transport for Line {
    async fn push(&self, push: &Push) -> Result<Pushed, TransportError> {
        match self.call(Request::Push(push.clone())).await {
            Answer::Pushed(pushed) => Ok(pushed),
            Answer::Failed(error) => Err(error),
            other => panic!("{other:?} for a push"),
        }
    }

    async fn pull(&self, pull: &Pull) -> Result<Pulled, TransportError> {
        match self.call(Request::Pull(pull.clone())).await {
            Answer::Pulled(pulled, _) => Ok(pulled),
            Answer::Failed(error) => Err(error),
            other => panic!("{other:?} for a pull"),
        }
    }
}

/// A sync that waits for an answer.
pub struct Flight {
    pub sync: BoxFuture<'static, Result<(), Error>>,
    pub request: Request,
    pub reply: oneshot::Sender<Answer>,
    /// Once the server has given it.
    pub answer: Option<Answer>,
}

pub struct Device {
    pub user: String,
    pub client: Client,
    pub flight: Option<Flight>,
    /// Every change made here, in order.
    pub written: Vec<Change>,
    /// By `seq`, each verdict that has reached the device.
    pub told: BTreeMap<u64, Option<Code>>,
    /// How many of its changes it had been told of when it last caught up.
    pub settled: usize,
    /// It does not sync before this step.
    pub away_until: usize,
    calls: mpsc::UnboundedReceiver<Call>,
    path: PathBuf,
}

async fn open(path: &Path, user: &str) -> Result<(Client, mpsc::UnboundedReceiver<Call>)> {
    let mut options =
        Options::default().on_unauthorized(async |client| client.reset().await.unwrap());
    options.user = Some(user.to_owned());
    let (line, calls) = mpsc::unbounded_channel();
    Ok((Client::open(path, schema(), Line(line), options).await?, calls))
}

impl Device {
    pub async fn new(path: PathBuf, user: &str) -> Result<Self> {
        let (client, calls) = open(&path, user).await?;
        let (flight, written, told, settled, away_until) = Default::default();
        Ok(Self {
            user: user.to_owned(),
            client,
            flight,
            written,
            told,
            settled,
            away_until,
            calls,
            path,
        })
    }

    pub async fn restart(&mut self) -> Result<()> {
        self.flight = None;
        self.client.close().await?;
        (self.client, self.calls) = open(&self.path, &self.user).await?;
        Ok(())
    }

    /// Follows a wipe.
    pub async fn sign_in(&mut self, user: &str) -> Result<()> {
        (self.written, self.told, self.settled) = Default::default();
        self.user = user.to_owned();
        Ok(self.client.set_user(user).await?)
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

    /// Lets a sync run to its next request. If it ends first, returns how.
    pub async fn resume(
        &mut self,
        mut sync: BoxFuture<'static, Result<(), Error>>,
    ) -> Option<Result<(), Error>> {
        tokio::select! {
            outcome = &mut sync => return Some(outcome),
            Some((request, reply)) = self.calls.recv() => {
                self.flight = Some(Flight { sync, request, reply, answer: None });
            }
        }
        None
    }

    pub async fn view(&self) -> Result<View> {
        let mut view = View::new();
        for table in TABLES {
            let rows = self.client.list(table).await?.into_iter();
            view.extend(rows.map(|(id, row)| ((table.to_owned(), id), row)));
        }
        Ok(view)
    }

    /// The changes whose verdict has not reached it.
    pub fn unanswered(&self) -> &[Change] {
        &self.written[self.told.len()..]
    }
}
