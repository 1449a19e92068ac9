//! Spaces: who is left in each, and who inherits it.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use oblivio_core::matching::Matcher;
use oblivio_core::plan::{ReferenceId, Space, Target, TargetId};
use oblivio_core::policy::Stage;
use oblivio_core::refusal::Refusal;
use oblivio_core::value::{Key, Value};
use oblivio_db::{Result, Session, Sql, sql};

use super::marks::{Cause, MarkId};
use super::row_plan::{Handover, RefusalKind, RowPlan, literal};
use super::targets::Rows;
use super::{Origin, Traversal};
use crate::accounts;
use crate::accounts::Account;
use crate::select::{Read, WHOLE, pick, taken};
use crate::stored::{SubjectIndex, Topic};

/// How many accounts are looked up at a time, in the search for one that is not a tombstone.
const PROBE: usize = 64;

/// Spaces by their values, each with the subjects in it.
type Joined = BTreeMap<Key, BTreeSet<SubjectIndex>>;

fn canonical(target: &Target, value: &[Value]) -> Key {
    Key::of(&Vec::from_iter(target.equality.iter().zip(value).map(|(by, part)| by.canonical(part))))
}

struct Member {
    /// The membership, or `None` for the account in the space's `owner_column`.
    row: Option<Key>,
    target: TargetId,
    user: Vec<Value>,
    is_owner: bool,
    is_eligible: bool,
    leaving: Option<SubjectIndex>,
}

/// What a member must be besides not a tombstone.
#[derive(Clone, Copy)]
struct Required {
    /// Its account has a row.
    must_exist: bool,
    /// It has not asked to leave.
    must_stay: bool,
}

impl Traversal<'_> {
    /// Finds the spaces that `owners` are in, and for each whether it is emptied or passed on.
    pub(super) async fn resolve_spaces(
        &mut self,
        session: &mut Session<'_>,
        owners: &[SubjectIndex],
    ) -> Result<()> {
        for index in (0..self.plan.spaces.len()).filter(|_| !owners.is_empty()) {
            let joined = self.joined(session, index, owners).await?;
            self.settle(session, index, joined, owners).await?;
        }
        Ok(())
    }

    /// The same for single spaces, each with the subject who leaves it.
    pub(super) async fn resolve_some_spaces(
        &mut self,
        session: &mut Session<'_>,
        spaces: Vec<(SubjectIndex, usize, Key)>,
    ) -> Result<()> {
        let owners = Vec::from_iter(BTreeSet::from_iter(spaces.iter().map(|(owner, ..)| *owner)));
        let mut all = BTreeMap::<_, Joined>::new();
        for (owner, index, value) in spaces {
            let value = canonical(
                &self.plan.targets[self.plan.spaces[index].space.target],
                &value.values(),
            );
            all.entry(index).or_default().entry(value).or_default().insert(owner);
        }
        for (index, joined) in all {
            self.settle(session, index, joined, &owners).await?;
        }
        Ok(())
    }

    /// The spaces of the memberships among a batch's rows, each given with its parent. A membership must
    /// not go before its space is settled, since someone may have joined.
    pub(super) async fn spaces_left_by(
        &self,
        session: &mut Session<'_>,
        planned: &RowPlan,
        links: &BTreeMap<ReferenceId, Vec<(MarkId, MarkId)>>,
    ) -> Result<Vec<(SubjectIndex, usize, Key)>> {
        let (plan, mut left) = (self.plan, Vec::new());
        for (index, space) in plan.spaces.iter().enumerate() {
            for (id, links) in links {
                let reference = &plan.references[*id];
                let (naming, when) = match () {
                    () if space.owner_column == Some(*id) => {
                        (&plan.targets[space.space.target].columns, None)
                    }
                    () if (reference.table, &reference.columns)
                        == (space.members, &space.user.columns) =>
                    {
                        (&space.space.columns, space.when.as_ref())
                    }
                    () => continue,
                };
                let keys = Vec::from_iter(links.iter().map(|(row, _)| planned.marks.key(*row)));
                let read = Read::columns(
                    session,
                    plan.table(reference.table),
                    &[&naming[..], &reference.columns].concat(),
                )
                .only(when);
                for row in read.collect(session, &keys).await? {
                    let (value, user) = row.split_at(naming.len());
                    left.extend(
                        self.group
                            .owner_of(reference.target, user)
                            .map(|owner| (owner, index, Key::of(value))),
                    );
                }
            }
        }
        Ok(left)
    }

    async fn settle(
        &mut self,
        session: &mut Session<'_>,
        index: usize,
        joined: Joined,
        owners: &[SubjectIndex],
    ) -> Result<()> {
        let space = &self.plan.spaces[index];
        let values: Vec<_> = joined.keys().map(Key::values).collect();
        let rows = self.shared_rows(session, space.space.target, &values).await?;
        let mut members = self.members(session, space, &rows).await?;
        let joined: Vec<_> = joined.into_values().collect();
        for (at, row) in &rows {
            let members = members.remove(at).unwrap_or_default();
            let columns = &self.plan.targets[space.space.target].columns;
            let value = Key::of(&pick(self.plan, space.table, columns, row));
            let is_empty = !self.has_others(session, &members, |_| true).await?;
            self.found
                .spaces
                .extend(joined[*at].iter().map(|owner| ((*owner, index, value.clone()), is_empty)));
            if !is_empty {
                self.find_heir(session, index, value, row, &members, owners).await?;
            } else if let Some(owner) = joined[*at].first().filter(|_| space.delete_empty) {
                self.erase(space.table, row, Cause::Emptied(index as u32), Origin::root(*owner))?;
            }
        }
        Ok(())
    }

    /// The spaces that `owners` are in, or were in before an interrupted run took them out.
    async fn joined(
        &self,
        session: &mut Session<'_>,
        index: usize,
        owners: &[SubjectIndex],
    ) -> Result<Joined> {
        let (plan, group, space) = (self.plan, self.group, &self.plan.spaces[index]);
        let own = &plan.targets[space.space.target];
        let mut joined = Joined::new();
        let mut add = |value: &[Value], owner: Option<SubjectIndex>| {
            if let Some(owner) = owner.filter(|owner| owners.binary_search(owner).is_ok()) {
                joined.entry(canonical(own, value)).or_default().insert(owner);
            }
        };
        // A transaction need not lock those again: the plan has any that are empty by now.
        if !self.locking() {
            for (value, owner) in group.notes.list(Topic::Left(index)) {
                add(&value.values(), Some(owner));
            }
        }
        let owned = space.owner_column.map(|id| &plan.references[id]);
        let ways = [(
            space.members,
            &space.space.columns,
            &space.user.columns,
            space.user.target,
            space.when.as_ref(),
        )];
        let ways = ways
            .into_iter()
            .chain(owned.map(|r| (r.table, &own.columns, &r.columns, r.target, None)));
        for (table, naming, user, target, when) in ways.collect::<Vec<_>>() {
            let values = group
                .values(target)
                .iter()
                .filter(|(_, owner)| owners.binary_search(owner).is_ok());
            let (present, former): (Vec<_>, Vec<_>) =
                values.partition(|(_, owner)| group.subject(*owner).row.is_some());
            let [mut values, former] = [present, former]
                .map(|part| Vec::from_iter(part.into_iter().map(|(v, _)| v.clone())));
            let taken = taken(session, self.plan, target, &former).await?;
            let free = former.into_iter().enumerate().filter(|(at, _)| !taken.contains(at));
            values.extend(free.map(|(_, value)| value));
            let read =
                Read::columns(session, plan.table(table), &[&naming[..], user].concat()).only(when);
            read.pointing(session, plan, &plan.targets[target], user, &values, &mut |row| {
                add(&row[..naming.len()], group.owner_of(target, &row[naming.len()..]));
                Ok(())
            })
            .await?;
        }
        Ok(joined)
    }

    /// The members of each space, in the order in which they inherit.
    async fn members(
        &self,
        session: &mut Session<'_>,
        space: &Space,
        rows: &Rows,
    ) -> Result<HashMap<usize, Vec<Member>>> {
        let (plan, group, dialect) = (self.plan, self.group, session.dialect);
        let (table, own) = (plan.table(space.members), &plan.targets[space.space.target]);
        let ruled = plan
            .references
            .iter()
            .filter(|r| r.table == space.members && r.columns == space.user.columns);
        let placeholders =
            ruled.flat_map(|r| &r.rules).filter_map(|rule| literal(rule.replace_with.as_ref()));
        let equality = &plan.targets[space.user.target].equality;
        let placeholders =
            Matcher::new(WHOLE, equality, placeholders.map(|value| (vec![value.clone()], ())));
        let member = |row, target, user: &[Value], is_owner, is_eligible| {
            let leaving = group.owner_of(target, user).filter(|owner| group.is_leaving(*owner));
            let is_someone = !user.iter().any(Value::is_null) && placeholders.get(user).is_none();
            is_someone.then(|| Member {
                row,
                target,
                user: user.to_vec(),
                is_owner,
                is_eligible,
                leaving,
            })
        };

        let mut members: HashMap<usize, Vec<Member>> = HashMap::new();
        let mut values = Vec::new();
        for (at, row) in rows {
            values.push(pick(plan, space.table, &own.columns, row));
            if let Some(reference) = space.owner_column.map(|id| &plan.references[id]) {
                let user = pick(plan, space.table, &reference.columns, row);
                let owner = member(None, reference.target, &user, true, false);
                members.entry(*at).or_default().extend(owner);
            }
        }
        let spaces = Matcher::new(
            WHOLE,
            &own.equality,
            values.iter().cloned().zip(rows.iter().map(|(at, _)| *at)),
        );
        let key =
            dialect.columns(table, if table.key.is_empty() { &table.identity } else { &table.key });
        let order = space.order.iter().map(|order| sql![order.sql()]).chain([key]);
        let is_owner = space.owner.as_ref().map_or_else(|| sql!["0"], Sql::flag);
        let read = Read::identified(
            session,
            table,
            &[&space.space.columns[..], &space.user.columns].concat(),
        )
        .and([is_owner, Sql::flag_or_true(space.eligible.as_ref())])
        .only(space.when.as_ref())
        .then(sql!["ORDER BY ", Sql::list(order)]);
        read.pointing(session, plan, own, &space.space.columns, &values, &mut |row| {
            let (identity, rest) = row.split_at(table.identity.len());
            let (value, rest) = rest.split_at(space.space.columns.len());
            let (user, flags) = rest.split_at(space.user.columns.len());
            if let Some(at) = spaces.get(value) {
                let (row, target) = (Some(Key::of(identity)), space.user.target);
                let found = member(row, target, user, flags[0].is_true(), flags[1].is_true());
                members.entry(at).or_default().extend(found);
            }
            Ok(())
        })
        .await?;
        Ok(members)
    }

    /// Which of `rows` have a member who stays.
    pub(super) async fn with_members_left(
        &self,
        session: &mut Session<'_>,
        index: usize,
        rows: &Rows,
    ) -> Result<HashSet<usize>> {
        let mut with_members_left = HashSet::new();
        for (at, members) in self.members(session, &self.plan.spaces[index], rows).await? {
            if self.has_others(session, &members, |_| true).await? {
                with_members_left.insert(at);
            }
        }
        Ok(with_members_left)
    }

    /// Whether a member of this sort stays. One whose account is missing counts, to be safe.
    async fn has_others(
        &self,
        session: &mut Session<'_>,
        members: &[Member],
        sort: fn(&Member) -> bool,
    ) -> Result<bool> {
        let others: Vec<_> =
            members.iter().filter(|member| member.leaving.is_none() && sort(member)).collect();
        // Two owners must not each ask to leave, counting on the other.
        let is_request = self.mode.stage() == Some(Stage::Request);
        match self.plan.leaves_tombstone() || is_request {
            true => Ok(self
                .first_alive(
                    session,
                    &others,
                    Required { must_exist: false, must_stay: is_request },
                )
                .await?
                .is_some()),
            false => Ok(!others.is_empty()),
        }
    }

    /// The first of `members` who is not a tombstone and is as `required`.
    async fn first_alive<'m>(
        &self,
        session: &mut Session<'_>,
        members: &[&'m Member],
        required: Required,
    ) -> Result<Option<(&'m Member, Option<Account>)>> {
        let parts: Vec<_> = members
            .chunk_by(|a, b| a.target == b.target)
            .flat_map(|same| same.chunks(PROBE))
            .collect();
        for part in parts {
            let users: Vec<_> = part.iter().map(|member| member.user.clone()).collect();
            let mut found = accounts::by_target(session, self.plan, part[0].target, &users).await?;
            let mut dead =
                accounts::tombstones(session, self.plan, self.group.host, &mut found).await?;
            if required.must_stay {
                dead.extend(accounts::leaving(self.group.host, &found).await?);
            }
            let alive =
                |at: &usize| !dead.contains(at) && (found[*at].is_some() || !required.must_exist);
            if let Some(at) = (0..part.len()).find(alive) {
                return Ok(Some((part[at], found.swap_remove(at))));
            }
        }
        Ok(None)
    }

    /// Finds an heir for a space that others stay in, if its last owner is leaving.
    async fn find_heir(
        &mut self,
        session: &mut Session<'_>,
        index: usize,
        value: Key,
        row: &[Value],
        members: &[Member],
        owners: &[SubjectIndex],
    ) -> Result<()> {
        let (plan, space) = (self.plan, &self.plan.spaces[index]);
        let leaving =
            || members.iter().filter(|member| member.is_owner && member.leaving.is_some());
        let last = leaving()
            .filter_map(|member| member.leaving)
            .filter(|o| owners.binary_search(o).is_ok())
            .max();
        let Some(owner) = last.filter(|_| self.noted(Topic::HandedOver(index), &value).is_none())
        else {
            return Ok(());
        };
        let vacates_column = leaving().any(|member| member.row.is_none());
        let mut has_owner = self.has_others(session, members, |member| member.is_owner).await?;
        if has_owner && space.promote.is_none() {
            // Nobody could follow an owner who has asked to leave too, so that one is no help to
            // members who stay.
            let mut others: Vec<_> =
                members.iter().filter(|member| member.leaving.is_none()).collect();
            others.sort_by_key(|member| !member.is_owner);
            if let Some((first, account)) = self
                .first_alive(session, &others, Required { must_exist: false, must_stay: true })
                .await?
            {
                has_owner = first.is_owner;
                self.found.required_accounts.extend(account.map(|account| account.key));
            }
        }
        let fits = |member: &&Member| {
            member.leaving.is_none() && if has_owner { member.is_owner } else { member.is_eligible }
        };
        let candidates: Vec<_> = members.iter().filter(fits).collect();
        // Someone who has asked to leave inherits only if nobody else can.
        let mut heir = None;
        for must_stay in [true, false] {
            if heir.is_none() && (has_owner || space.promote.is_some()) {
                heir = self
                    .first_alive(session, &candidates, Required { must_exist: true, must_stay })
                    .await?;
                let account =
                    heir.as_ref().and_then(|(_, account)| account.as_ref()).filter(|_| must_stay);
                self.found.required_accounts.extend(account.map(|account| account.key.clone()));
            }
        }
        if let (Some((Member { row: Some(key), .. }, _)), true) = (&heir, self.locking()) {
            // The application does not lock a space to take someone out of it.
            self.lock_unchanged(session, space.members, key, None).await?;
        }
        if has_owner && !vacates_column {
            return Ok(());
        }
        let Some((heir, Some(account))) = heir else {
            self.refuse(RefusalKind::LastOwner, owner, || Refusal::LastOwner {
                space: format!("{}:{}", plan.table(space.table).label, value.to_text()),
                can_promote: space.promote.is_some(),
            });
            return Ok(());
        };
        let repointed = space.owner_column.filter(|_| vacates_column).map(|id| {
            let key = Key::of(self.identity(space.table, row));
            self.repointed.insert((id, key.clone()));
            let columns = &plan.targets[plan.references[id].target].columns;
            (key, pick(plan, plan.subject.table, columns, &account.cells))
        });
        let promoted = heir
            .row
            .clone()
            .filter(|_| !has_owner && space.promote.iter().flatten().next().is_some());
        if promoted.is_some() || repointed.is_some() {
            let leavers = members.iter().filter(|member| member.leaving.is_some());
            let stepping_down = leavers.filter_map(|member| member.row.clone()).collect();
            self.found.handovers.push(Handover {
                space: index,
                owner,
                value,
                promoted,
                stepping_down,
                repointed,
            });
        }
        Ok(())
    }
}
