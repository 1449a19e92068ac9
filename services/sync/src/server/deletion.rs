//! Deleting a user: by itself, or as a part of the application's case.

use std::sync::Arc;

use futures_util::future::BoxFuture;
use oblivio::{Changes, Connection, Event, EventKind, Oblivio, Whom};
use serde::Serialize;

use super::error::Result;
use super::sql::deletion_of;
use super::storage::Scope;
use super::{Server, check_user};
use crate::BoxError;

/// What deleting a user did.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Deletion {
    /// Whether there was anything to change.
    pub found: bool,
    /// Each private row, those that the user had deleted too, for the application's own copies.
    pub records: Vec<Record>,
    /// The spaces that the user left.
    pub spaces: Vec<String>,
    /// Those of them that have no member now. Their rows stay until [`Server::purge_space`].
    pub empty_spaces: Vec<String>,
    /// Says so if SQLite's write-ahead log could not be emptied. See also [`Server::scrub`].
    pub warning: Option<String>,
}

/// A private row that is gone.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[non_exhaustive]
pub struct Record {
    /// Its table.
    pub table: String,
    /// Its id.
    pub id: String,
}

impl Server {
    /// Deletes a user's private rows with their history, their devices and their memberships, and
    /// clears the fields that name them. It is one transaction, runs no hook, and can be repeated.
    ///
    /// End their sessions first: a later push stores them again.
    pub async fn delete_user(&self, user: &str) -> Result<Deletion> {
        check_user(user)?;
        let deletion = self.0.storage.delete_user(None, user).await?;
        self.announce().await;
        self.wake(user);
        Ok(deletion)
    }

    /// As [`Self::delete_user`], in the caller's transaction. After an `Err` that is as it was.
    pub async fn delete_user_within<'c>(
        &self,
        transaction: impl Into<Connection<'c>>,
        user: &str,
    ) -> Result<Deletion> {
        let mut transaction = transaction.into();
        check_user(user)?;
        self.0.storage.delete_user(Some(transaction.reborrow()), user).await
    }

    /// On SQLite, rewrites the whole database with `VACUUM`, during which nothing else can write.
    ///
    /// A deletion overwrites each row where it is, but SQLite can leave copies behind when it moves
    /// rows between pages. Only a rewrite removes those. On Postgres it does nothing.
    pub async fn scrub(&self) -> Result<()> {
        self.0.storage.scrub().await
    }

    /// Makes this user's waiting pulls call `auth` again now, as after their sessions were ended.
    pub fn wake(&self, user: &str) {
        self.0.notifier.wake(Some(vec![Scope::User(user.to_owned())]));
    }

    /// Makes each erasure by `oblivio` delete the user here too. Its policy must say `include =
    /// ["sync"]` and be on this database, and a user's id must be their account id.
    ///
    /// `deleted` gets `profile_deleted` with all that the case has deleted so far. That comes again
    /// after an `Err`, after a later pass that found more, and after a restore.
    pub fn attach<F>(
        &self,
        oblivio: Oblivio,
        deleted: impl Fn(Event, Deletion) -> F + Send + Sync + 'static,
    ) -> Result<Oblivio>
    where
        F: Future<Output = std::result::Result<(), BoxError>> + Send + 'static,
    {
        let oblivio = oblivio.with_part(self.0.storage.part()?)?;
        let shared = Arc::new((self.clone(), oblivio.clone(), deleted));
        Ok(oblivio.on_event(move |event| {
            let shared = Arc::clone(&shared);
            async move {
                let (server, oblivio, deleted) = &*shared;
                server.wake(&event.subject);
                let (EventKind::ProfileDeleted, Some(case)) = (event.kind, &event.case) else {
                    return Ok(());
                };
                let deletion =
                    read_case(oblivio, case).await.inspect_err(|error| server.log(error))?;
                deleted(event, deletion).await
            }
        }))
    }
}

fn read_case<'a>(oblivio: &'a Oblivio, case: &'a str) -> BoxFuture<'a, Result<Deletion>> {
    Box::pin(async move {
        let whom = || Whom::Case(case.to_owned());
        let (summary, mut records, mut after) = (oblivio.status(whom()).await?, Vec::new(), 0);
        loop {
            let page = oblivio.records(whom(), after).await?;
            let Some((last, _)) = page.last() else { break };
            after = *last;
            records.extend(page.into_iter().map(|(_, record)| record));
        }
        let mut changes = Changes::default();
        (changes.spaces, changes.empty_spaces) = (summary.spaces, summary.empty_spaces);
        changes.found = !summary.tables.is_empty();
        Ok(deletion_of(&changes, records))
    })
}
