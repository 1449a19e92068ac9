//! Everything that changes rows or members: each is one transaction, tried again after a conflict.

use futures_util::future::BoxFuture;
use oblivio::Connection;

use super::apply::{Applied, Applier, Writer};
use super::error::{Error, Result};
use super::storage::{Device, Transaction};
use super::{Server, check_space, check_user};
use crate::protocol::{Change, MOST_CHANGES, Push, Pushed, Rejection};
use crate::schema::check_id;

const MOST_TRIES: usize = 8;

enum Work<'a> {
    Push {
        user: &'a str,
        device: &'a str,
        /// In order, with no `seq` twice.
        changes: &'a [Change],
    },
    Write(Option<&'a str>, &'a [Change]),
    Member {
        space: &'a str,
        user: &'a str,
        is_in: bool,
    },
    Purge(&'a str),
}

#[derive(Default)]
struct Done {
    applied: Applied,
    acked: u64,
    has_changed: bool,
}

impl Server {
    /// Applies a device's changes, each at most once. One that is rejected stops no other.
    pub async fn push(&self, user: &str, push: Push) -> Result<Pushed> {
        let Push { device, mut changes } = push;
        check_user(user)?;
        check_id(&device).map_err(|flaw| Error::Invalid(format!("`device` {flaw}")))?;
        if changes.len() > MOST_CHANGES {
            return Err(Error::TooLarge(format!(
                "a push has at most {MOST_CHANGES} changes; send them in parts"
            )));
        }
        if changes.iter().any(|change| !(1..=i64::MAX as u64).contains(&change.seq)) {
            return Err(Error::Invalid("each change needs a `seq` from 1 to 2^63 - 1".into()));
        }
        changes.sort_by_key(|change| change.seq);
        changes.dedup_by_key(|change| change.seq);
        let done = self.run(Work::Push { user, device: &device, changes: &changes }).await?;
        Ok(Pushed { acked: done.acked, rejected: done.applied.rejected })
    }

    /// Makes all of the changes as the system, or none. Private rows among them must be `owner`'s; a
    /// new one needs an owner. Unlike a user, the system brings a deleted row back by setting it.
    ///
    /// In [`Error::Rejected`], `seq` is that of the first change that cannot be made.
    pub async fn write(&self, owner: Option<&str>, changes: &[Change]) -> Result<()> {
        self.run(Work::Write(owner, changes)).await.map(drop)
    }

    /// As [`Self::write`], in the caller's transaction. After an `Err` that is as it was.
    pub async fn write_within<'c>(
        &self,
        transaction: impl Into<Connection<'c>>,
        owner: Option<&str>,
        changes: &[Change],
    ) -> Result<()> {
        self.run_within(transaction.into(), Work::Write(owner, changes)).await.map(drop)
    }

    /// Puts a user in a space, which is made if it is new. Their devices get its rows, and none of
    /// its history. Returns false if they were in it.
    pub async fn add_member(&self, space: &str, user: &str) -> Result<bool> {
        Ok(self.run(Work::Member { space, user, is_in: true }).await?.has_changed)
    }

    /// As [`Self::add_member`], in the caller's transaction.
    pub async fn add_member_within<'c>(
        &self,
        transaction: impl Into<Connection<'c>>,
        space: &str,
        user: &str,
    ) -> Result<bool> {
        let work = Work::Member { space, user, is_in: true };
        Ok(self.run_within(transaction.into(), work).await?.has_changed)
    }

    /// Takes a user out of a space. Their devices drop its rows. Returns false if they were not in it.
    pub async fn remove_member(&self, space: &str, user: &str) -> Result<bool> {
        Ok(self.run(Work::Member { space, user, is_in: false }).await?.has_changed)
    }

    /// As [`Self::remove_member`], in the caller's transaction.
    pub async fn remove_member_within<'c>(
        &self,
        transaction: impl Into<Connection<'c>>,
        space: &str,
        user: &str,
    ) -> Result<bool> {
        let work = Work::Member { space, user, is_in: false };
        Ok(self.run_within(transaction.into(), work).await?.has_changed)
    }

    /// Drops the rows, history and mirror rows of a space that has no member. No hook runs. Returns
    /// false, and changes nothing, if it has one.
    pub async fn purge_space(&self, space: &str) -> Result<bool> {
        Ok(self.run(Work::Purge(space)).await?.has_changed)
    }

    fn run<'a>(&'a self, work: Work<'a>) -> BoxFuture<'a, Result<Done>> {
        Box::pin(async move {
            let mut tries = 1;
            let mut done = loop {
                match self.commit(&work).await {
                    Err(Error::Conflict) if tries < MOST_TRIES => tries += 1,
                    done => break done?,
                }
            };
            if done.has_changed {
                self.announce().await;
            }
            let touched = std::mem::take(&mut done.applied.touched);
            if let Some(hook) = self.0.options.after_commit.as_ref().filter(|_| !touched.is_empty())
            {
                hook(touched).await;
            }
            Ok(done)
        })
    }

    async fn commit(&self, work: &Work<'_>) -> Result<Done> {
        let mut transaction = self.0.storage.begin().await?;
        let done = self.perform(&mut *transaction, work).await?;
        if done.has_changed {
            transaction.commit().await?;
        }
        Ok(done)
    }

    fn run_within<'a, 'c: 'a>(
        &'a self,
        mut connection: Connection<'c>,
        work: Work<'a>,
    ) -> BoxFuture<'a, Result<Done>> {
        Box::pin(async move {
            let (mut transaction, mut tries) =
                (self.0.storage.join(connection.reborrow()).await?, 1);
            loop {
                transaction.mark().await?;
                let done = self.perform(&mut *transaction, &work).await;
                transaction.unmark(done.is_ok()).await?;
                match done {
                    Err(Error::Conflict) if tries < MOST_TRIES => tries += 1,
                    Err(error) => return Err(error),
                    Ok(done) => return transaction.commit().await.map(|()| done),
                }
            }
        })
    }

    async fn perform(
        &self,
        transaction: &mut (dyn Transaction + '_),
        work: &Work<'_>,
    ) -> Result<Done> {
        let (schema, options, mut done) = (&self.0.schema, &self.0.options, Done::default());
        match *work {
            Work::Push { user, device, changes } => {
                let Device { acked, mut rejected } = transaction.device(user, device).await?;
                rejected.retain(|Rejection { seq, .. }| {
                    changes.binary_search_by_key(seq, |change| change.seq).is_ok()
                });
                let new = &changes[changes.partition_point(|change| change.seq <= acked)..];
                let writer = Writer::User(user);
                done.applied = Applier { schema, options, writer, transaction }.apply(new).await?;
                rejected.append(&mut done.applied.rejected);
                let now = Device { acked: new.last().map_or(acked, |change| change.seq), rejected };
                done.has_changed = !new.is_empty();
                if done.has_changed {
                    transaction.save_device(user, device, &now).await?;
                }
                (done.acked, done.applied.rejected) = (now.acked, now.rejected);
            }
            Work::Write(owner, changes) => {
                owner.map(check_user).transpose()?;
                let writer = Writer::System(owner);
                done.applied =
                    Applier { schema, options, writer, transaction }.apply(changes).await?;
                if let Some(rejection) = done.applied.rejected.first() {
                    return Err(Error::Rejected(rejection.clone()));
                }
                done.has_changed = !done.applied.touched.is_empty();
            }
            Work::Member { space, user, is_in } => {
                check_space(schema, space).and(check_user(user))?;
                done.has_changed = transaction.set_member(space, user, is_in).await?;
            }
            Work::Purge(space) => {
                check_space(schema, space)?;
                done.has_changed = transaction.purge(space).await?;
            }
        }
        Ok(done)
    }
}
