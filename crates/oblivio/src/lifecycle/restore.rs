//! Looks for accounts that are back: erased ones, and suspended ones that are on again.

use std::collections::HashSet;

use oblivio_sql::{Group, Host, Moment, Session, accounts};

use super::Job;
use super::advance::{DOUBT, SWITCHED_ON};
use super::outside::has_traces;
use crate::admit::{Admitted, Meant, Obstacle, admit, admit_cases};
use crate::case::{AttentionKind, Case, CaseState};
use crate::error::{Error, OrDatabase, Result};
use crate::outside::{Errand, Party, Reach};
use crate::status::CaseFilter;
use oblivio_sql::feeds::Foreseen;

/// How much of an erased account is looked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Depth {
    /// Its own row.
    Accounts,
    /// Also the rows that point at it, if its case is closed.
    References,
    /// Those whatever its state, and its objects in stores.
    Everything,
}

/// What a slice of the ledger showed.
#[derive(Default)]
pub(crate) struct Sighting {
    /// Its cases.
    pub ids: Vec<String>,
    /// Those of which something is there.
    pub back: Vec<Admitted>,
    /// Those whose key a row has that cannot be told from theirs.
    pub doubtful: Vec<Admitted>,
    /// How many keys belong to later accounts.
    pub reused: u64,
    /// Why a store could not be looked at, if one could not.
    pub unseen: Option<Error>,
    /// Where the next slice begins.
    pub last: String,
}

impl Job<'_> {
    /// Looks at the next slice of the ledger, if there is one. Changes nothing.
    pub async fn sight(
        self,
        session: &mut Session<'_>,
        after: &str,
        depth: Depth,
    ) -> Result<Option<Sighting>> {
        let journal = self.journal();
        journal.reached(Moment::BetweenBatches).or_database()?;
        let mut entries = self.state.erased_keys(after).await?;
        let Some((last, _)) = entries.last().cloned() else { return Ok(None) };
        let mut sighting = Sighting {
            ids: entries.iter().map(|(id, _)| id.clone()).collect(),
            last,
            ..Sighting::default()
        };
        let is_thorough = depth == Depth::Everything;
        if depth == Depth::Accounts {
            let keys: Vec<_> = entries.iter().map(|(_, key)| key.clone()).collect();
            let mut rows = accounts::find(session, self.plan, &journal, &keys)
                .await
                .or_database()?
                .into_iter();
            entries.retain(|_| rows.next().flatten().is_some_and(|row| !row.looks_erased));
        }
        let (ids, keys): (Vec<_>, Vec<_>) = entries.into_iter().unzip();
        let members = admit(session, &journal, &keys, Meant::OfCase(&ids)).await?;
        // A row that one case knows as its own is no riddle for another with the same key.
        let has_row = |member: &&Admitted| member.subject.row.is_some();
        let known: HashSet<_> =
            members.iter().filter(has_row).map(|member| member.key.canonical.clone()).collect();
        let is_leaving = self
            .state
            .have_case(
                &Vec::from_iter(members.iter().map(|member| member.key.canonical.clone())),
                &[CaseState::Pending],
            )
            .await?;
        let (mut absent, mut seen) = (Vec::new(), HashSet::new());
        for (member, is_leaving) in members.into_iter().zip(is_leaving) {
            match member.obstacle {
                Some(Obstacle::Doubt) if !is_leaving && !known.contains(&member.key.canonical) => {
                    sighting.doubtful.push(member)
                }
                Some(_) => sighting.reused += 1,
                None if member.is_back()
                    || (is_thorough && member.state() == Some(CaseState::Erasing)) =>
                {
                    sighting.back.push(member)
                }
                // What points at the key is the next case's to decide, after its window.
                None if (is_thorough
                    || (depth == Depth::References
                        && member.state() == Some(CaseState::Closed)))
                    && !is_leaving
                    && seen.insert(member.key.canonical.clone()) =>
                {
                    absent.push(member)
                }
                None => {}
            }
        }
        // With neither `created` nor a way to tell them apart, one row can fit several cases.
        let mut seen = HashSet::new();
        sighting.back.retain(|member| seen.insert(member.key.canonical.clone()));
        absent.retain(|member| !seen.contains(&member.key.canonical));
        if !absent.is_empty() {
            let subjects = absent.iter_mut().map(Admitted::take_subject).collect();
            let mut group = Group::new(session, self.plan, &journal, subjects, self.oblivio.now())
                .await
                .or_database()?;
            let decision = group.decide(session).await.or_database()?;
            // A provider is not in the application's backups, and a store can be.
            let mut parties: Vec<_> =
                absent.iter().enumerate().map(|(at, member)| member.party(at)).collect();
            if is_thorough {
                Reach { journal: &journal, group: &group, foreseen: &Foreseen::default() }
                    .visit(session, &mut parties, Errand::Plan, |outlet| outlet.is_store())
                    .await;
            }
            sighting.unseen = parties.iter().find_map(Party::failure);
            let found = absent.into_iter().enumerate().filter(|(at, _)| {
                decision.has_work(*at)
                    || decision.refusal(*at).is_some()
                    || has_traces(&parties[*at])
            });
            sighting.back.extend(found.map(|(_, member)| member));
        }
        Ok(Some(sighting))
    }

    /// The next page of pending cases after the case `after`, which it moves on.
    pub async fn next_pending(self, after: &mut Option<String>) -> Result<Option<Vec<Case>>> {
        self.journal().reached(Moment::BetweenBatches).or_database()?;
        let filter = CaseFilter {
            states: vec![CaseState::Pending],
            after: after.take(),
            ..CaseFilter::default()
        };
        let cases = self.state.list(&filter, oblivio_sql::MOST_SUBJECTS).await?;
        *after = cases.last().map(|case| case.id.clone());
        Ok(after.is_some().then_some(cases))
    }

    /// Flags the pending cases whose account is switched on, and returns them.
    pub async fn watch_pending(self, session: &mut Session<'_>) -> Result<Vec<Case>> {
        let (mut found, mut after) = (Vec::new(), None);
        while !self.plan.subject.suspend.is_empty()
            && let Some(cases) = self.next_pending(&mut after).await?
        {
            let members = admit_cases(session, &self.journal(), &cases).await?;
            let mut news = Vec::new();
            for (case, is_on) in cases.into_iter().zip(self.switched_on(session, &members).await?) {
                if is_on != case.waits_for(AttentionKind::SwitchedOn)
                    && (!is_on || case.attention.is_none())
                {
                    news.push((case.id.clone(), (is_on, case.history.len())));
                }
                found.extend(is_on.then_some(case));
            }
            let (ids, news): (Vec<_>, Vec<_>) = news.into_iter().unzip();
            let flag = |at: usize, case: &mut Case| match news[at] {
                // A cancel or a new request came between.
                (_, lines) if case.history.len() != lines => {}
                (true, _) => case.flag(self.oblivio.now(), AttentionKind::SwitchedOn, SWITCHED_ON),
                (false, _) => case.release_from(AttentionKind::SwitchedOn),
            };
            self.state.change(&ids, flag).await?;
        }
        Ok(found)
    }

    /// Reopens the cases that are back, and asks for an operator where it is not clear.
    pub async fn heed(self, sighting: &mut Sighting) -> Result<()> {
        self.reopen(&mut sighting.back).await?;
        let cases = sighting.doubtful.iter().filter_map(|member| member.case.as_ref());
        let news =
            cases.filter(|case| case.state.is_erased() && !case.waits_for(AttentionKind::Doubt));
        let ids: Vec<_> = news.map(|case| case.id.clone()).collect();
        self.state
            .change(&ids, |_, case| case.flag(self.oblivio.now(), AttentionKind::Doubt, DOUBT))
            .await
            .map(drop)
    }
}
