//! Drives the Rust client.

use anyhow::{Context, Result, bail, ensure};
use futures_util::future::BoxFuture;
use oblivio_sync::client::{Client, Error, Options, Status, Transport, TransportError};
use oblivio_sync::protocol::{Pull, Pulled, Push, Pushed};
use tempfile::TempDir;
use tokio::sync::{mpsc, oneshot};

use super::{Answer, Command, Ending, Request, Shown, Stage};
use crate::backend::{TABLES, schema};
use crate::model::{View, key_of};

type Call = (Request, oneshot::Sender<Answer>);
type Round = BoxFuture<'static, Result<(), Error>>;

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

pub struct Driven {
    client: Client,
    calls: mpsc::UnboundedReceiver<Call>,
    waiting: Option<(Round, oneshot::Sender<Answer>)>,
    folder: TempDir,
}

async fn open(folder: &TempDir, user: &str) -> Result<(Client, mpsc::UnboundedReceiver<Call>)> {
    let mut options =
        Options::default().on_unauthorized(async |client| client.reset().await.unwrap());
    options.user = Some(user.to_owned());
    let (line, calls) = mpsc::unbounded_channel();
    Ok((Client::open(folder.path().join("device"), schema(), Line(line), options).await?, calls))
}

fn ended(outcome: Result<(), Error>, success: Ending) -> Result<Stage> {
    Ok(Stage::Ended(match outcome {
        Ok(()) => success,
        Err(Error::Invalid(_)) => Ending::Invalid,
        Err(Error::OtherUser) => Ending::OtherUser,
        Err(Error::Transport(TransportError::Unavailable { .. })) => Ending::Unavailable,
        Err(Error::Transport(TransportError::Unauthorized)) => Ending::Unauthorized,
        Err(Error::Transport(TransportError::Refused(_))) => Ending::Refused,
        Err(error) => bail!(error),
    }))
}

impl Driven {
    pub async fn open(user: &str) -> Result<Self> {
        // In memory where there is such a place: a client waits for the disk at each commit.
        let folder = TempDir::new_in("/dev/shm").or_else(|_| TempDir::new())?;
        let (client, calls) = open(&folder, user).await?;
        Ok(Self { client, calls, waiting: None, folder })
    }

    pub async fn perform(&mut self, command: Command) -> Result<(Stage, Shown)> {
        let (client, mut written) = (self.client.clone(), Vec::new());
        let stage = match command {
            Command::Write(changes) => {
                let outcome = client.write(changes.clone()).await;
                written.extend(changes.iter().filter(|_| outcome.is_ok()).map(key_of));
                ended(outcome, Ending::Done)?
            }
            Command::Sync => self.resume(Box::pin(async move { client.sync().await })).await?,
            Command::Answer(answer) => {
                let (round, reply) = self.waiting.take().context("no sync waits")?;
                reply.send(answer).ok().context("the sync did not wait for its answer")?;
                self.resume(round).await?
            }
            Command::DismissOldest => {
                ended(client.dismiss(&client.rejected().await?[0]).await, Ending::Done)?
            }
            Command::Restart(user) => {
                self.waiting = None;
                client.close().await?;
                (self.client, self.calls) = open(&self.folder, &user).await?;
                Stage::Ended(Ending::Done)
            }
            Command::SetUser(user) => ended(client.set_user(&user).await, Ending::Done)?,
        };
        let shown = self.shown().await?;
        for key in written {
            let row = self.client.get(&key.0, &key.1).await?;
            ensure!(row.as_ref() == shown.view.get(&key), "`get` and `list` differ on {key:?}");
        }
        Ok((stage, shown))
    }

    /// Lets a sync run to its next request, or to its end.
    async fn resume(&mut self, mut round: Round) -> Result<Stage> {
        tokio::select! {
            outcome = &mut round => ended(outcome, Ending::CaughtUp),
            Some((request, reply)) = self.calls.recv() => {
                self.waiting = Some((round, reply));
                Ok(Stage::Asks(request))
            }
        }
    }

    async fn shown(&self) -> Result<Shown> {
        let mut view = View::new();
        for table in TABLES {
            let rows = self.client.list(table).await?.into_iter();
            view.extend(rows.map(|(id, row)| ((table.to_owned(), id), row)));
        }
        let reports = self.client.rejected().await?.into_iter();
        let reports = reports.map(|report| (report.change, report.code)).collect();
        let Status { unsent, rejected, .. } = *self.client.status().borrow();
        Ok(Shown { view, reports, unsent, rejected })
    }

    pub async fn close(self) -> Result<()> {
        Ok(self.client.close().await?)
    }
}
