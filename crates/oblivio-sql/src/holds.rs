//! Legal holds. A hold protects every row that its account's own erasure would reach.

use futures_util::future::BoxFuture;
use jiff::Timestamp;
use oblivio_core::value::{Key, Value};

use crate::accounts::{self, Identifier};
use crate::erase::marked::Marked;
use crate::erase::survey::Survey;
use crate::error::Result;
use crate::group::{Group, MOST_SUBJECTS, Subject};
use crate::host::Clock;
use crate::notes::{Note, Notes};
use crate::session::Session;

/// Why an account that is under a hold is not erased.
pub const HELD: &str = "it is under a legal hold";

/// An account under a hold, with what the state knows of it.
#[derive(Clone, Debug)]
pub struct Held {
    /// Its key.
    pub key: Value,
    /// The spelling by which the state knows that key.
    pub canonical: Key,
    /// The identifiers that its cases have saved.
    pub identifiers: Vec<Identifier>,
    /// What its own erasure has noted, if that has begun.
    pub notes: Vec<Note>,
    /// The clocks on its retained rows.
    pub clocks: Vec<Clock>,
}

pub(crate) struct Holds {
    accounts: Vec<Held>,
    /// How often they have been read again. What was judged by an earlier reading is judged anew.
    pub reading: u32,
}

impl Group<'_> {
    /// From now on, refuses whoever would delete or overwrite a row that a hold protects.
    pub async fn protect(&mut self) -> Result<()> {
        let reading = self.holds.as_ref().map_or(0, |holds| holds.reading + 1);
        self.holds = Some(Holds { accounts: self.host.holds().await?, reading });
        Ok(())
    }

    /// Whether a subject was under a hold when the holds were last read.
    pub fn is_held(&self, subject: usize) -> bool {
        let key = accounts::canonical_key(self.plan, &self.subjects[subject].key);
        self.held().iter().any(|held| held.canonical == key)
    }

    pub(crate) fn held(&self) -> &[Held] {
        self.holds.as_ref().map_or(&[], |holds| &holds.accounts)
    }

    /// Whether a hold has been placed since they were last read.
    pub(crate) async fn has_new_hold(&self) -> Result<bool> {
        Ok(self.holds.is_some() && self.host.has_hold_beyond(self.held()).await?)
    }

    /// Reads the holds again if there is a new one, and says whether there is.
    pub(crate) async fn heed_new_holds(&mut self) -> Result<bool> {
        match self.has_new_hold().await? {
            true => self.protect().await.map(|()| true),
            false => Ok(false),
        }
    }

    /// Marks each row that erasing the held accounts would reach, now or when a retention period ends.
    // Boxed, since it runs a survey from within a survey.
    pub(crate) fn protected<'s>(
        &'s self,
        session: &'s mut Session<'_>,
    ) -> BoxFuture<'s, Result<Vec<Marked>>> {
        Box::pin(async move {
            let mut all = Vec::new();
            for held in self.held().chunks(MOST_SUBJECTS) {
                let subjects = self.as_subjects(session, held).await?;
                let group =
                    Group::gather(session, self.plan, self.host, subjects, self.now).await?;
                let clocks = Vec::from_iter(held.iter().flat_map(|held| held.clocks.clone()));
                let mut chosen = Notes::default();
                let mut survey =
                    Survey::new(&group, &mut chosen, None, true).only_marking(Timestamp::MAX);
                survey.seed_subjects(session, &group.owners()).await?;
                survey.seed_clocks(session, &clocks).await?;
                all.push(survey.finish(session).await?);
            }
            Ok(all)
        })
    }

    async fn as_subjects(&self, session: &mut Session<'_>, held: &[Held]) -> Result<Vec<Subject>> {
        let keys = Vec::from_iter(held.iter().map(|held| held.key.clone()));
        let rows = accounts::find(session, self.plan, self.host, &keys).await?;
        let pairs = Vec::from_iter(keys.iter().zip(rows.iter().map(Option::as_ref)));
        let identifiers = accounts::identifiers(session, self.plan, self.host, &pairs).await?;
        let subject =
            |((held, row), identifiers): ((&Held, _), std::collections::BTreeSet<_>)| Subject {
                identifiers: identifiers.into_iter().chain(held.identifiers.clone()).collect(),
                notes: held.notes.clone(),
                ..Subject::new(held.key.clone(), row)
            };
        Ok(held.iter().zip(rows).zip(identifiers).map(subject).collect())
    }
}
