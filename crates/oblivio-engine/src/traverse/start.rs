//! Where a traversal starts.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use futures_util::future::BoxFuture;
use oblivio_core::plan::{ReferenceId, Space};
use oblivio_core::policy::Stage;
use oblivio_core::refusal::Refusal;
use oblivio_core::schema::TableId;
use oblivio_core::value::{Key, Value};
use oblivio_db::{Result, Sessions, Sql, sql};

use super::marks::{Cause, MarkId, Outcome};
use super::mode::Mode;
use super::row_plan::{RefusalKind, RowLink, RowPlan};
use super::{Candidate, Origin, Traversal};
use crate::accounts::matched_before_suspension;
use crate::select::{Read, pick, taken};
use crate::stored::{RetainedRow, SubjectIndex, Topic};

/// Parts of a plan for one transaction to carry out. They are candidates: each is judged again.
#[derive(Clone, Debug, Default)]
pub(crate) struct BatchInput {
    /// Subjects whose spaces are settled.
    pub owners: Vec<SubjectIndex>,
    /// Single spaces to settle, each with the subject who leaves it, its position and its value.
    pub spaces: Vec<(SubjectIndex, usize, Key)>,
    /// The most rows that it may take along paths.
    pub most_rows: Option<usize>,
    /// Erased rows.
    pub rows: Vec<MarkId>,
    /// Positions among the plan's edits.
    pub edits: Vec<usize>,
    /// Rows to revoke, whose parents stay for now.
    pub revoked: Vec<RowLink>,
}

/// A row that is known to be erased, by its identity.
pub(crate) struct KnownRow {
    pub key: Key,
    pub cause: Cause,
    pub owner: SubjectIndex,
}

impl Traversal<'_> {
    /// Starts from all that is known of these subjects.
    pub fn start_from_subjects<'f>(
        &'f mut self,
        session: &'f mut Sessions<'_>,
        owners: &'f [SubjectIndex],
    ) -> BoxFuture<'f, Result<()>> {
        Box::pin(async move {
            let (plan, group) = (self.plan, self.group);
            let is_ours = |owner: &SubjectIndex| owners.binary_search(owner).is_ok();
            let is_leftovers = matches!(self.mode, Mode::Leftovers);
            if !is_leftovers {
                self.start_from_accounts(session, owners).await?;
            }
            for (id, target) in plan.targets.iter().enumerate() {
                let noted = |topic| {
                    group.notes.list(topic).into_iter().map(|(key, owner)| (key.values(), owner))
                };
                let values: Vec<_> = match target.table {
                    _ if is_leftovers => Vec::new(),
                    _ if target.references.iter().all(|id| !self.relevant[*id]) => Vec::new(),
                    Some(_) => noted(Topic::Gone(id)).chain(group.values(id).to_vec()).collect(),
                    None => group.usable_identifiers(id, owners),
                };
                let (values, owners): (Vec<_>, Vec<_>) =
                    values.into_iter().filter(|(_, owner)| is_ours(owner)).unzip();
                let taken = taken(session, plan, id, &values).await?;
                for (at, value) in values.iter().enumerate().filter(|(at, _)| !taken.contains(at)) {
                    let table = target.table.unwrap_or(plan.subject.table);
                    let value_mark = self.found.marks.add_value(
                        table,
                        value,
                        Cause::Gone(id as u32),
                        owners[at],
                    )?;
                    self.parents[id].erased.push(value_mark);
                }
                let wanted = noted(Topic::Wanted(id)).filter(|(_, owner)| is_ours(owner));
                self.candidates.extend(wanted.map(|(value, owner)| Candidate {
                    target: id,
                    value,
                    origin: Origin::root(owner),
                }));
            }
            let leads_on =
                |space: &Space| plan.references_into(space.table).any(|id| self.relevant[id]);
            match self.mode {
                Mode::Stage(Stage::Revoke) => {}
                Mode::Blocks(_)
                    if !plan.spaces.iter().any(|it| it.delete_empty && leads_on(it)) => {}
                _ => self.resolve_spaces(session, owners).await?,
            }
            // What an interrupted run left is certain already, so it is judged before all else.
            self.resolve_targets_where(session, |pointer| pointer.is_none()).await
        })
    }

    /// The subjects' own rows, as [`Self::reader`] selects them and then whether `keep_one` holds.
    /// A row with another `created` is a later account's, and is left out.
    pub(super) async fn account_rows(
        &self,
        session: &mut Sessions<'_>,
        owners: &[SubjectIndex],
        lock: bool,
    ) -> Result<Vec<(SubjectIndex, Vec<Value>)>> {
        let (plan, subject) = (self.plan, &self.plan.subject);
        let (table, width) = (plan.table(subject.table), self.width(subject.table));
        // Once its row is deleted, whatever has the key is someone else.
        let accounts = owners.iter().filter_map(|owner| self.group.subject(*owner).row.as_ref());
        let keys: Vec<_> = accounts.map(|account| vec![account.key.clone()]).collect();
        let read = self.reader(session, subject.table).locking(lock);
        let read = read.and([subject.keep_one.as_ref().map_or_else(|| sql!["0"], Sql::flag)]);
        let read = read.and(session.dialect(table).select(table, subject.created.as_slice()));
        let read = read.then(sql!["ORDER BY ", session.dialect(table).column(table, subject.key)]);
        let mut rows = Vec::new();
        read.having(session, &[subject.key], &keys, &mut |row| {
            let owner = self
                .group
                .owner_of(subject.target, &pick(plan, subject.table, &[subject.key], &row));
            let account = owner.and_then(|owner| self.group.subject(owner).row.as_ref());
            if account.is_some_and(|account| {
                row.get(width + 1).is_none_or(|created| *created == account.created)
            }) {
                rows.extend(owner.map(|owner| (owner, row)));
            }
            Ok(())
        })
        .await?;
        rows.sort_by_key(|(owner, _)| *owner);
        Ok(rows)
    }

    async fn start_from_accounts(
        &mut self,
        session: &mut Sessions<'_>,
        owners: &[SubjectIndex],
    ) -> Result<()> {
        let (table, mut holders) = (self.plan.subject.table, Vec::new());
        for (owner, row) in self.account_rows(session, owners, self.locking()).await? {
            self.erase(table, &row, Cause::Subject, Origin::root(owner))?;
            let key = Key::of(self.identity(table, &row));
            let was_erased = self.noted(Topic::Written(None), &key).is_some();
            let Some(keep_one) = self.plan.subject.keep_one.as_ref().filter(|_| !was_erased) else {
                continue;
            };
            let suspended = &self.group.subject(owner).suspended;
            if row[self.width(table)].is_true()
                || matched_before_suspension(session, self.plan, keep_one, &key, suspended).await?
            {
                holders.push(owner);
            }
        }
        if let Some(last) = holders.pop().filter(|_| {
            !matches!(self.mode, Mode::Blocks(_)) && self.mode.stage() != Some(Stage::Revoke)
        }) && !self.another_matches_keep_one(session).await?
        {
            self.refuse(RefusalKind::LastAccount, last, || Refusal::LastAccount);
        }
        Ok(())
    }

    /// Starts from parts of the plan, as far as they still hold.
    pub async fn start_from_plan(
        &mut self,
        session: &mut Sessions<'_>,
        planned: &RowPlan,
        input: &BatchInput,
    ) -> Result<()> {
        let marks = &planned.marks;
        let mut subjects = Vec::new();
        let mut links: BTreeMap<ReferenceId, Vec<(MarkId, MarkId)>> = BTreeMap::new();
        let mut roots: BTreeMap<Cause, Vec<MarkId>> = BTreeMap::new();
        for id in &input.rows {
            match marks[*id].cause {
                Cause::Subject => subjects.push(marks[*id].owner),
                Cause::Rule(rule) => {
                    links.entry(rule.reference()).or_default().push((*id, marks[*id].parent))
                }
                cause => roots.entry(cause).or_default().push(*id),
            }
        }
        for edit in input.edits.iter().map(|at| &planned.edits[*at]) {
            links.entry(edit.rule.reference()).or_default().push((edit.row, edit.parent));
        }

        for RowLink { reference, row, parent } in &input.revoked {
            links.entry(*reference).or_default().push((*row, *parent));
        }
        self.start_from_accounts(session, &subjects).await?;
        self.resolve_spaces(session, &input.owners).await?;
        if input.owners.is_empty() && input.revoked.is_empty() {
            let mut spaces = self.spaces_left_by(session, planned, &links).await?;
            spaces.extend(input.spaces.iter().cloned());
            self.resolve_some_spaces(session, spaces).await?;
        }
        for (cause, ids) in roots {
            for (id, row) in self.still_roots(session, planned, cause, &ids).await? {
                self.erase(marks[id].table(), &row, cause, Origin::root(marks[id].owner))?;
            }
        }

        let parents: BTreeSet<_> = links.values().flatten().map(|(_, parent)| *parent).collect();
        let mut value_marks = HashMap::new();
        for id in self.still_erased(session, planned, parents).await? {
            let (mark, cells) = (marks[id], marks.cells(id));
            let cause = if let Cause::Gone(_) = mark.cause { mark.cause } else { Cause::None };
            let value_mark = self.found.marks.add_value(mark.table(), &cells, cause, mark.owner)?;
            self.found.marks[value_mark].is_kept_tombstone =
                mark.is_kept_tombstone && !mark.is_erased();
            value_marks.insert(id, value_mark);
            let above = |id: &MarkId| Some(marks[*id].parent).filter(|parent| parent != id);
            let chain = std::iter::successors(Some(id), above).take_while(|it| {
                marks[*it].outcome == Outcome::Deleted && marks[*it].cause != Cause::Subject
            });
            let chain = chain.filter(|_| input.revoked.is_empty());
            self.found
                .begun
                .extend(chain.map(|it| (marks[it].table(), marks.key(it), marks[it].owner)));
        }
        for (reference, mut links) in links {
            links.retain(|(_, parent)| value_marks.contains_key(parent));
            let parents: BTreeSet<_> =
                links.iter().map(|(_, parent)| value_marks[parent]).collect();
            let keys: BTreeSet<_> = links.iter().map(|(row, _)| marks.key(*row)).collect();
            self.search(session, reference, &Vec::from_iter(parents), Some(Vec::from_iter(keys)))
                .await?;
        }
        Ok(())
    }

    /// Starts from the rows that these retention periods are on.
    pub async fn start_from_retained(
        &mut self,
        session: &mut Sessions<'_>,
        clocks: &[RetainedRow],
    ) -> Result<()> {
        for (id, table) in self.plan.schema.tables.iter().enumerate() {
            let keys = clocks
                .iter()
                .filter(|clock| clock.table == table.label)
                .map(|clock| clock.key.values());
            let keys = Vec::from_iter(keys.filter(|key| key.len() == table.key.len()));
            if keys.is_empty() {
                continue;
            }
            let read = Read::identified(session, table, &[]);
            let rows = read.collect_having(session, &table.key, &keys).await?.into_iter();
            let rows = rows
                .map(|row| KnownRow { key: Key::of(&row), cause: Cause::None, owner: 0 })
                .collect();
            self.start_from_rows(session, id, rows).await?;
        }
        Ok(())
    }

    /// Starts from rows that are known to be erased: those that this transaction has locked and
    /// not yet deleted, or retained ones.
    pub async fn start_from_rows(
        &mut self,
        session: &mut Sessions<'_>,
        table: TableId,
        rows: Vec<KnownRow>,
    ) -> Result<()> {
        let keys: Vec<_> = rows.iter().map(|row| row.key.clone()).collect();
        let rows: HashMap<_, _> =
            rows.into_iter().map(|row| (row.key, (row.cause, row.owner))).collect();
        self.reader(session, table)
            .rows(session, &keys, &mut |row| match rows.get(&Key::of(self.identity(table, &row))) {
                Some((cause, owner)) => {
                    self.erase(table, &row, *cause, Origin::root(*owner)).map(drop)
                }
                None => Ok(()),
            })
            .await
    }
}
