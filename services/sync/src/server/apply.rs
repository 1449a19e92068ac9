//! Decides what each change does, and stores the result.

use std::collections::{BTreeMap, HashMap};

use jiff::Timestamp;
use serde_json::Value;

use super::error::{Error, Result};
use super::options::{Claim, Objection, Options, Touched};
use super::storage::{Scope, Stored, Transaction, Write};
use crate::protocol::{Change, Code, Rejection};
use crate::schema::{Schema, Table, check_size};

/// How many changes are read and stored together, unless their rows are large.
const AT_ONCE: usize = 200;
/// Each write holds its row twice. Past this [`weight`] of earlier rows, changes go one at a time.
const HEAVIEST_WRITES: usize = 16 << 20;
const LONGEST_REASON: usize = 500;
/// The same for what is someone else's and for what does not exist.
const FORBIDDEN: &str = "this row or its space is not yours to write";

#[derive(Clone, Copy)]
pub(super) enum Writer<'a> {
    User(&'a str),
    /// With the user whose private rows it writes, if it names one.
    System(Option<&'a str>),
}

#[derive(Default)]
pub(super) struct Applied {
    pub touched: Vec<Touched>,
    pub rejected: Vec<Rejection>,
}

pub(super) struct Applier<'a, 't> {
    pub schema: &'a Schema,
    pub options: &'a Options,
    pub writer: Writer<'a>,
    pub transaction: &'a mut (dyn Transaction + 't),
}

/// What is known while some changes are decided together.
#[derive(Default)]
struct Known {
    rows: HashMap<(String, String), Stored>,
    memberships: HashMap<String, bool>,
}

fn forbidden() -> Error {
    Error::rejected(Code::Forbidden, FORBIDDEN)
}

fn invalid(reason: String) -> Error {
    Error::rejected(Code::Invalid, reason)
}

fn refused(reason: String) -> Error {
    Error::rejected(Code::Refused, String::from_iter(reason.chars().take(LONGEST_REASON)))
}

/// Roughly the bytes that a value takes in memory, which can be fifty times those of its JSON.
fn weight(value: &Value) -> usize {
    let inside = match value {
        Value::String(text) => text.len(),
        Value::Array(items) => items.iter().map(weight).sum(),
        Value::Object(members) => members.iter().map(|(key, item)| key.len() + weight(item)).sum(),
        _ => 0,
    };
    size_of::<Value>() + inside
}

impl Applier<'_, '_> {
    /// A change that is rejected leaves no trace, and stops no other.
    pub async fn apply(&mut self, changes: &[Change]) -> Result<Applied> {
        let mut applied = Applied::default();
        // `on_write` sees each write before the next is made, and may write too.
        let at_once = if self.options.on_write.is_some() { 1 } else { AT_ONCE };
        let mut parts = Vec::from_iter(changes.chunks(at_once).rev());
        while let Some(part) = parts.pop() {
            self.transaction.mark().await?;
            let outcome = self.apply_together(part).await;
            let unmarked = self.transaction.unmark(outcome.is_ok()).await;
            match (outcome, part) {
                (Ok(Applied { touched, rejected }), _) => {
                    applied.touched.extend(touched);
                    applied.rejected.extend(rejected);
                }
                (Err(Error::Rejected(rejection)), [change]) => {
                    applied.rejected.push(Rejection { seq: change.seq, ..rejection })
                }
                // The storage does not say which it was, or they are too large to hold together.
                (Err(Error::Rejected(_) | Error::TooLarge(_)), [_, _, ..]) => {
                    parts.extend(part.chunks(1).rev())
                }
                (Err(error), _) => return Err(error),
            }
            unmarked?;
        }
        Ok(applied)
    }

    async fn apply_together(&mut self, changes: &[Change]) -> Result<Applied> {
        let (mut applied, mut known, mut writes) = <(Applied, Known, Vec<_>)>::default();
        let checked = Vec::from_iter(changes.iter().map(|change| self.schema.check(change)));
        let sound = changes.iter().zip(&checked).filter(|(_, table)| table.is_ok());
        let keys =
            Vec::from_iter(sound.map(|(change, _)| (change.table.clone(), change.id.clone())));
        self.load(&mut known, &keys).await?;
        let mut held = 0;
        for (change, table) in changes.iter().zip(checked) {
            if held > HEAVIEST_WRITES {
                return Err(Error::TooLarge("these rows are too large to write together".into()));
            }
            let decided = match table {
                Ok(table) => self.decide(&mut known, table, change).await,
                Err(reason) => Err(invalid(reason)),
            };
            match decided {
                Ok(Some((mut write, claim))) => {
                    if let Some(claim) = claim {
                        self.claim(&mut known, claim, &mut write).await?;
                    }
                    known
                        .rows
                        .insert((change.table.clone(), change.id.clone()), write.after.clone());
                    let earlier = write.before.iter().flat_map(|row| row.fields.values());
                    held += earlier.map(weight).sum::<usize>();
                    writes.push(write);
                }
                Ok(None) => {}
                Err(Error::Rejected(rejection)) => {
                    applied.rejected.push(Rejection { seq: change.seq, ..rejection })
                }
                Err(error) => return Err(error),
            }
        }
        drop(known);
        self.transaction.save(&writes, Timestamp::now()).await?;
        for write in writes {
            if let Some(hook) = &self.options.on_write {
                hook(&write, self.transaction.connection()?).await.map_err(|objection| {
                    match objection {
                        Objection::Reject(reason) => refused(reason),
                        Objection::Fail(error) => Error::Hook("on_write", error),
                    }
                })?;
            }
            let (author, Stored { table, id, scope, is_deleted, .. }) = (write.author, write.after);
            applied.touched.push(Touched { table, id, scope, author, is_deleted });
        }
        Ok(applied)
    }

    async fn load(&mut self, known: &mut Known, keys: &[(String, String)]) -> Result<()> {
        let mut by_table = BTreeMap::<&str, Vec<&str>>::new();
        keys.iter().for_each(|(table, id)| by_table.entry(table).or_default().push(id));
        for (table, ids) in by_table {
            for row in self.transaction.rows(table, &ids).await? {
                known.rows.insert((row.table.clone(), row.id.clone()), row);
            }
        }
        Ok(())
    }

    /// The write that a change comes to, if any, and the claim that it needs. Stores nothing.
    async fn decide(
        &mut self,
        known: &mut Known,
        table: &Table,
        change: &Change,
    ) -> Result<Option<(Write, Option<Claim>)>> {
        let before = known.rows.get(&(change.table.clone(), change.id.clone())).cloned();
        let (author, owner) = match self.writer {
            Writer::User(user) => (Some(user), Some(user)),
            Writer::System(owner) => (None, owner),
        };
        let may_write_it = match &before {
            Some(row) => self.may_write(known, &row.scope).await?,
            None => change.set.is_some() || author.is_none(),
        };
        // The row that stood for a space is made anew by whoever claims that space later.
        let is_renewed = !may_write_it
            && table.stands_for_spaces()
            && change.set.is_some()
            && before.as_ref().is_some_and(|row| row.is_deleted);
        if !may_write_it && !is_renewed {
            return Err(forbidden());
        }
        let mut after = before.clone().filter(|_| !is_renewed).unwrap_or_default();
        match &change.set {
            None if after.is_deleted || before.is_none() => return Ok(None),
            Some(_) if after.is_deleted && author.is_some() => {
                return Err(Error::rejected(Code::Deleted, "this row has been deleted"));
            }
            None => {}
            Some(set) => after.fields.extend(set.clone()),
        }
        (after.table, after.id) = (change.table.clone(), change.id.clone());
        (after.version, after.is_deleted) = (after.version + 1, change.delete);
        after.scope = match (&table.space, after.scope, owner) {
            (Some((_, by)), ..) => match table.space_of(&change.id, &after.fields) {
                Some(space) => Scope::Space(space),
                None if author.is_some() => return Err(forbidden()),
                None => return Err(invalid(format!("a new row of `{}` needs `{by}`", table.name))),
            },
            (None, Scope::User(user), _) => Scope::User(user),
            (None, _, Some(owner)) => Scope::User(owner.to_owned()),
            (None, _, None) => {
                return Err(invalid(format!("a new row of `{}` needs an owner", table.name)));
            }
        };
        check_size(&after.fields).map_err(invalid)?;

        let claim = match self.may_write(known, &after.scope).await? {
            true => None,
            false => Some(self.may_claim(table, &after.scope).await?),
        };
        if is_renewed && claim.is_none() {
            return Err(forbidden());
        }
        let (set, before) = (change.set.clone(), before.filter(|_| !is_renewed));
        let write = Write { author: author.map(str::to_owned), set, before, after };
        if let Some(validate) = self.options.validate.as_ref().filter(|_| author.is_some()) {
            validate(&write).map_err(refused)?;
        }
        Ok(Some((write, claim)))
    }

    async fn may_write(&mut self, known: &mut Known, scope: &Scope) -> Result<bool> {
        Ok(match (self.writer, scope) {
            (Writer::User(user) | Writer::System(Some(user)), Scope::User(owner)) => user == owner,
            (Writer::System(_), _) => true,
            (Writer::User(_), Scope::Nobody) => false,
            (Writer::User(user), Scope::Space(space)) => match known.memberships.get(space) {
                Some(is_member) => *is_member,
                None => {
                    let is_member = self.transaction.is_member(space, user).await?;
                    *known.memberships.entry(space.clone()).or_insert(is_member)
                }
            },
        })
    }

    async fn may_claim(&mut self, table: &Table, scope: &Scope) -> Result<Claim> {
        let (Writer::User(user), Scope::Space(space)) = (self.writer, scope) else {
            return Err(forbidden());
        };
        let claim =
            Claim { user: user.to_owned(), space: space.clone(), table: table.name.clone() };
        let is_granted = match &self.options.claim_space {
            None if !table.stands_for_spaces() => false,
            _ if !self.transaction.is_claimable(space, user).await? => false,
            None => true,
            Some(hook) => {
                hook(claim.clone()).await.map_err(|error| Error::Hook("claim_space", error))?
            }
        };
        is_granted.then_some(claim).ok_or_else(forbidden)
    }

    /// Claiming purges the space, so its deleted rows are read again.
    async fn claim(&mut self, known: &mut Known, claim: Claim, write: &mut Write) -> Result<()> {
        self.transaction.claim(&claim.space, &claim.user).await?;
        known.memberships.insert(claim.space, true);
        let purged = known.rows.extract_if(|_, row| row.scope == write.after.scope);
        let purged = Vec::from_iter(purged.map(|(key, _)| key));
        self.load(known, &purged).await?;
        if let Some(left) = known.rows.get(&(claim.table, write.after.id.clone())) {
            (write.after.version, write.before) = (left.version + 1, Some(left.clone()));
        }
        Ok(())
    }
}
