//! Carries requests and answers, badly, and holds each answer against the model.

use anyhow::{Context, Result, bail, ensure};
use oblivio_sync::client::TransportError;
use oblivio_sync::protocol::{Code, Pull, Push, Pushed};

use crate::clients::{Answer, Ending, Request};
use crate::device::Flight;
use crate::model::key_of;
use crate::world::World;

fn lost() -> Answer {
    Answer::Failed(TransportError::unavailable("lost"))
}

impl World<'_> {
    /// Takes a device's sync one stage on: it begins, its request arrives, or its answer does.
    /// Returns whether it has ended.
    pub async fn advance(&mut self, at: usize, has_faults: bool) -> Result<bool> {
        let (outcome, view) = match self.devices[at].flight.take() {
            None => (self.devices[at].begin_sync().await?, None),
            Some(mut flight @ Flight { answer: None, .. }) => {
                flight.answer = Some(self.carry(at, &flight.request, has_faults).await?);
                self.devices[at].flight = Some(flight);
                return Ok(false);
            }
            Some(Flight { request, answer: Some(answer) }) => {
                self.devices[at].hear(&request, &answer);
                let view = match &answer {
                    Answer::Pulled(page, view) if !page.more => Some(view.clone()),
                    _ => None,
                };
                (self.devices[at].answer(answer).await?, view)
            }
        };
        match &outcome {
            Some(Ending::CaughtUp) => self.check_device(at, view.context("a sync ended early")?)?,
            None | Some(Ending::Unavailable) => self.check_pending(at)?,
            Some(Ending::Unauthorized) => self.hand_over(at).await?,
            Some(other) => bail!("device {at} failed: {other:?}"),
        }
        Ok(outcome.is_some())
    }

    async fn carry(&mut self, at: usize, request: &Request, has_faults: bool) -> Result<Answer> {
        let user = self.devices[at].user.clone();
        let fault = if has_faults { self.random.u32(..100) } else { u32::MAX };
        let is_push = matches!(request, Request::Push(_));
        // A sync has many more pulls than pushes.
        let fault = if is_push { fault / 3 } else { fault };
        if let (Request::Push(push), 1..6) = (request, fault) {
            self.delayed.push((user.clone(), push.clone()));
        }
        if fault < 4 {
            self.note("lost request", at);
            return Ok(lost());
        }
        if !self.users.contains(&user) {
            return Ok(Answer::Failed(TransportError::Unauthorized));
        }
        let is_repeated = (12..16).contains(&fault);
        if is_repeated {
            self.note("repeated request", at);
        }
        let answer = match request {
            Request::Push(push) => {
                let pushed = self.push(&user, push, is_repeated).await?;
                self.check_rejections(&user, push, &pushed)?;
                Answer::Pushed(pushed)
            }
            Request::Pull(pull) => {
                if is_repeated {
                    self.pull(&user, pull).await?;
                }
                self.pull(&user, pull).await?
            }
        };
        if (7..11).contains(&fault) {
            self.note("lost answer", at);
            return Ok(lost());
        }
        Ok(answer)
    }

    /// Nobody waits for its answer any more.
    pub async fn deliver_delayed(&mut self) -> Result<()> {
        let Some(any) = self.random.choice(0..self.delayed.len()) else { return Ok(()) };
        // Only a recent one is likely to arrive before its device has sent it again.
        let at = if self.one_in(3) { any } else { self.delayed.len() - 1 };
        let (user, push) = self.delayed.remove(at);
        if self.users.contains(&user) {
            let before = self.acked(&user, &push);
            let has_new = self.push(&user, &push, false).await?.acked > before;
            self.note(if has_new { "delayed push with new changes" } else { "delayed push" }, user);
        }
        Ok(())
    }

    fn acked(&self, user: &str, push: &Push) -> u64 {
        let verdicts = self.model.verdicts.get(&(user.to_owned(), push.device.clone()));
        verdicts.and_then(|verdicts| verdicts.keys().next_back().copied()).unwrap_or(0)
    }

    async fn push(&mut self, user: &str, push: &Push, is_repeated: bool) -> Result<Pushed> {
        let pushed = if is_repeated {
            let [one, other] =
                self.servers.each_ref().map(|server| server.push(user, push.clone()));
            let (one, other) = tokio::try_join!(one, other)?;
            ensure!(one == other, "one push had two answers: {one:?} and {other:?}");
            one
        } else {
            self.server().push(user, push.clone()).await?
        };
        let acked = self.acked(user, push);
        for change in push.changes.iter().filter(|change| change.seq > acked) {
            let key = key_of(change);
            let home = self.model.rows.get(&key).map(|entry| entry.home.clone());
            let was_deleted = self.model.rows.get(&key).is_some_and(|row| row.fields.is_none());
            let verdict = self.model.judge(user, change).err();
            if was_deleted && self.model.rows[&key].fields.is_some() {
                ensure!(self.has_seen("restore"), "{key:?} came back");
                self.note("project claimed again", (user, &key));
            }
            let event = match verdict {
                None if home.is_some_and(|home| home != self.model.rows[&key].home) => "move",
                None => "applied",
                Some(Code::Forbidden) => "rejected as forbidden",
                Some(Code::Deleted) => "rejected as deleted",
                Some(_) => "rejected as refused",
            };
            self.note(event, (user, change));
            self.learn(&key);
            let device = (user.to_owned(), push.device.clone());
            self.model.verdicts.entry(device).or_default().insert(change.seq, verdict);
        }
        ensure!(pushed.acked == self.acked(user, push), "{pushed:?} for {push:?}");
        Ok(pushed)
    }

    fn check_rejections(&self, user: &str, push: &Push, pushed: &Pushed) -> Result<()> {
        let verdicts = self.model.verdicts.get(&(user.to_owned(), push.device.clone()));
        let due =
            push.changes.iter().filter_map(|change| Some((change.seq, verdicts?[&change.seq]?)));
        let due = Vec::from_iter(due);
        let given = Vec::from_iter(pushed.rejected.iter().map(|it| (it.seq, it.code)));
        ensure!(given == due, "{user} was told {given:?} and not {due:?} for {push:?}");
        Ok(())
    }

    async fn pull(&mut self, user: &str, pull: &Pull) -> Result<Answer> {
        let page = self.server().pull(user, pull.clone()).await?;
        for update in &page.changes {
            let key = (update.table.clone(), update.id.clone());
            let due = self.model.readable(user, &key);
            ensure!(update.row.as_ref() == due, "{user} was given {update:?} and may read {due:?}");
            let is_known = self.known.contains(&(user.to_owned(), key.clone()));
            ensure!(is_known, "{user} was told of {key:?}, which they could never read");
            if due.is_none() && self.model.rows.get(&key).is_some_and(|row| row.fields.is_some()) {
                self.note("row withdrawn", (user, key));
            }
        }
        if page.more {
            self.note("further page", user);
        }
        if page.reset {
            self.note("started over", user);
        }
        Ok(Answer::Pulled(page, self.model.view(user)))
    }
}
