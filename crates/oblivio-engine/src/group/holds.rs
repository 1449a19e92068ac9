//! Legal holds. A hold protects every row that its account's own erasure would reach.

use futures_util::future::BoxFuture;
use jiff::Timestamp;
use oblivio_core::schema::TableId;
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
    /// How many of them, from the first, protect their rows.
    heeded: usize,
    /// How often they have been read again. What was judged by an earlier reading is judged anew.
    pub reading: u32,
}

impl Group<'_> {
    /// From now on, refuses whoever would delete or overwrite a row that a hold protects.
    pub async fn protect(&mut self) -> Result<()> {
        let reading = self.holds.as_ref().map_or(0, |holds| holds.reading + 1);
        let accounts = self.host.holds().await?;
        self.holds = Some(Holds { heeded: accounts.len(), accounts, reading });
        Ok(())
    }

    /// Until the holds are read again, those on the subjects themselves protect nothing.
    pub(crate) fn exempt_subjects(&mut self) {
        let own = std::collections::HashSet::<_>::from_iter(
            self.subjects.iter().map(|it| accounts::canonical_key(self.plan, &it.key)),
        );
        if let Some(holds) = &mut self.holds {
            holds.accounts.sort_by_key(|held| own.contains(&held.canonical));
            holds.heeded = holds.accounts.partition_point(|held| !own.contains(&held.canonical));
        }
    }

    /// Whether a subject was under a hold when the holds were last read.
    pub fn is_held(&self, subject: usize) -> bool {
        let key = accounts::canonical_key(self.plan, &self.subjects[subject].key);
        self.holds.iter().flat_map(|holds| &holds.accounts).any(|held| held.canonical == key)
    }

    pub(crate) fn held(&self) -> &[Held] {
        self.holds.as_ref().map_or(&[], |holds| &holds.accounts[..holds.heeded])
    }

    /// Whether a hold has been placed since they were last read.
    pub(crate) async fn has_new_hold(&self) -> Result<bool> {
        match &self.holds {
            Some(holds) => self.host.has_hold_beyond(&holds.accounts).await,
            None => Ok(false),
        }
    }

    /// Reads the holds again if there is a new one, and says whether there is.
    pub(crate) async fn heed_new_holds(&mut self) -> Result<bool> {
        match self.has_new_hold().await? {
            true => self.protect().await.map(|()| true),
            false => Ok(false),
        }
    }

    /// Marks each row of `tables` that erasing the held accounts would reach, now or when a retention period ends.
    // Boxed, since it runs a survey from within a survey.
    pub(crate) fn protected<'s>(
        &'s self,
        session: &'s mut Session<'_>,
        tables: &'s [TableId],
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
                if !tables.contains(&self.plan.subject.table) {
                    survey = survey.towards(tables);
                }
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
