//! Which of the subjects' identifiers are theirs alone, and which another account has too.

use std::collections::{HashMap, HashSet};

use futures_util::future::BoxFuture;
use oblivio_core::matching::Matcher;
use oblivio_core::plan::{Target, TargetId};
use oblivio_core::value::{Key, Value};
use oblivio_db::{Result, Sessions};

use super::{Group, SubjectValues};
use crate::accounts::{Holder, holders_in};
use crate::host::JournalEntry;
use crate::select::WHOLE;
use crate::stored::{Identifier, Notes, SubjectIndex, Topic};

/// Who has each identifier: a subject, or `None` for any other account.
pub(crate) type Holders = HashMap<Identifier, Vec<Option<SubjectIndex>>>;

impl Group<'_> {
    pub(crate) async fn find_holders(&mut self, session: &mut Sessions<'_>) -> Result<()> {
        let mut holders = Holders::new();
        for identifier in &self.plan.subject.identifiers {
            let kind = &self.plan.targets[identifier.target].label;
            let all = self.subjects().flat_map(|(subject, _)| &subject.identifiers);
            let own = all.filter(|it| it.kind == *kind);
            let values = own.map(|own| vec![own.value.as_str().into()]).collect();
            holders.extend(self.read_holders(session, identifier.target, values).await?);
        }
        (self.holders, self.knows_holders) = (holders, true);
        Ok(())
    }

    /// Who has these values of an identifier's target now.
    pub(crate) async fn read_holders(
        &self,
        session: &mut Sessions<'_>,
        id: TargetId,
        values: Vec<Vec<Value>>,
    ) -> Result<Holders> {
        let (plan, mut holders) = (self.plan, Holders::new());
        let kinds =
            plan.subject.identifiers.iter().filter(|it| it.target == id && !values.is_empty());
        let sources =
            Vec::from_iter(kinds.flat_map(|it| it.sources.iter().chain(&it.other_holdings)));
        let Target { label, equality, .. } = &plan.targets[id];
        let matcher = Matcher::new(WHOLE, equality, values.iter().map(|value| (value.clone(), ())));
        // Each holder may space a phone number in its own way.
        let mut spellings: HashMap<Key, HashSet<Identifier>> = HashMap::new();
        let canonical = |value: &Value| Key::of([&equality[0].canonical(value)]);
        for value in values.iter().map(|value| &value[0]) {
            spellings.entry(canonical(value)).or_default().extend(Identifier::new(label, value));
        }
        for Holder { account, value, target, link } in
            holders_in(session, plan, &sources, &matcher, &values).await?
        {
            let Some(spellings) = spellings.get(&canonical(&value)).filter(|_| account.is_account)
            else {
                continue;
            };
            // A new account may have been given the key of a subject that has just gone.
            let is_same = |owner: &SubjectIndex| {
                let own = self.subject(*owner).row.as_ref();
                own.is_some_and(|own| own.created == account.created)
            };
            let owner = self.owner_of(target, &link).filter(is_same);
            for identifier in spellings {
                holders.entry(identifier.clone()).or_default().push(owner);
            }
        }
        Ok(holders)
    }

    /// Whether an account that stays, other than `owner`, is among those that have `identifier`. One
    /// that has given it up again may have left rows under it, so that counts too.
    pub(crate) fn is_shared(
        &self,
        holders: &Holders,
        identifier: &Identifier,
        owner: SubjectIndex,
    ) -> bool {
        let stays = |holder: SubjectIndex| holder != owner && !self.is_leaving(holder);
        match holders.get(identifier) {
            // Such a guest has only the rows that their case has seen.
            _ if self.is_guest(owner) && self.subject(owner).has_closed_before => false,
            Some(holders) => holders.iter().any(|holder| holder.is_none_or(stays)),
            None => {
                self.notes.has(Topic::SharedIdentifier)
                    && self
                        .notes
                        .get(
                            Topic::SharedIdentifier,
                            &self.shared_identifier_key(identifier, owner),
                        )
                        .is_some()
            }
        }
    }

    fn shared_identifier_key(&self, identifier: &Identifier, owner: SubjectIndex) -> Key {
        Key::of([
            &identifier.kind.as_str().into(),
            &identifier.value.as_str().into(),
            &self.subject(owner).key,
        ])
    }

    /// Commits to the state which identifiers other accounts have been seen to have.
    pub fn save_shared_identifiers(&mut self) -> BoxFuture<'_, Result<()>> {
        Box::pin(async move {
            let mut new = Notes::default();
            for owner in self.leaving() {
                let is_another = |it: &&Identifier| {
                    self.holders.get(*it).is_some_and(|holders| holders.contains(&None))
                };
                let keys = self
                    .subject(owner)
                    .identifiers
                    .iter()
                    .filter(is_another)
                    .map(|it| self.shared_identifier_key(it, owner));
                keys.filter(|key| self.notes.get(Topic::SharedIdentifier, key).is_none())
                    .for_each(|key| new.add(Topic::SharedIdentifier, key, owner));
            }
            if new.has(Topic::SharedIdentifier) {
                self.host
                    .save(JournalEntry {
                        notes: new
                            .by_topic(self.plan)
                            .into_iter()
                            .map(|(_, owner, note)| (owner, note))
                            .collect(),
                        ..JournalEntry::default()
                    })
                    .await?;
                self.notes.absorb(new);
            }
            Ok(())
        })
    }

    /// A subject's identifiers, each with whether an account that stays has it too.
    pub(crate) fn identifiers(
        &self,
        owner: SubjectIndex,
    ) -> impl Iterator<Item = (&Identifier, bool)> {
        self.subject(owner)
            .identifiers
            .iter()
            .map(move |it| (it, self.is_shared(&self.holders, it, owner)))
    }

    /// The values of an identifier's target that are these subjects' alone.
    pub(crate) fn usable_identifiers(
        &self,
        target: TargetId,
        owners: &[SubjectIndex],
    ) -> SubjectValues {
        let all =
            owners.iter().flat_map(|owner| self.identifiers(*owner).map(move |i| (i, *owner)));
        let own = all.filter(|((identifier, shared), _)| {
            !shared && identifier.kind == self.plan.targets[target].label
        });
        own.map(|((identifier, _), owner)| (vec![identifier.value.as_str().into()], owner))
            .collect()
    }

    /// Reads again who else has the subjects' identifiers.
    pub fn refresh_holders<'f>(
        &'f mut self,
        session: &'f mut Sessions<'_>,
    ) -> BoxFuture<'f, Result<()>> {
        Box::pin(async move {
            self.find_holders(session).await?;
            session.end_read().await
        })
    }

    /// A subject's identifiers of one kind, each with whether it may be another account's too.
    pub fn identifiers_of_kind(&self, subject: usize, kind: &str) -> Vec<(String, bool)> {
        let owner = subject as SubjectIndex;
        // Whoever has a guest's identifier after their case has closed is someone new.
        let is_over = self.is_guest(owner) && self.subject(owner).has_closed_before;
        let own = self.identifiers(owner).filter(|(it, _)| it.kind == kind && !is_over);
        own.map(|(it, is_shared)| (it.value.clone(), is_shared || !self.knows_holders)).collect()
    }

    /// The kinds of a subject's identifiers that are not used, since another account has them too.
    pub fn shared_identifiers(&self, subject: usize) -> Vec<String> {
        let shared = self.identifiers(subject as SubjectIndex).filter(|(_, shared)| *shared);
        shared.map(|(identifier, _)| identifier.kind.trim_start_matches('@').to_owned()).collect()
    }
}
