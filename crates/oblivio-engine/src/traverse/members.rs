//! Reads the members of spaces, and whether their accounts stay.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use oblivio_core::matching::Matcher;
use oblivio_core::plan::{Space, TargetId};
use oblivio_core::policy::Stage;
use oblivio_core::value::{Key, Value};
use oblivio_db::{Result, Sessions, Sql, sql};

use super::Traversal;
use super::row_plan::literal;
use super::targets::Rows;
use crate::accounts::{self, Account};
use crate::select::{Read, WHOLE, pick};
use crate::stored::SubjectIndex;

/// How many accounts are looked up at a time, in the search for one that is not a tombstone.
const PROBE: usize = 64;

/// How many members of each space are looked up ahead, for all spaces together.
const LIKELY_HEIRS: usize = 2;

pub(super) struct Member {
    /// The membership, or `None` for the account in the space's `owner_column`.
    pub row: Option<Key>,
    pub target: TargetId,
    pub user: Vec<Value>,
    pub is_owner: bool,
    pub is_eligible: bool,
    pub leaving: Option<SubjectIndex>,
}

/// What a member must be besides not a tombstone.
#[derive(Clone, Copy)]
pub(super) struct Required {
    /// Its account has a row.
    pub must_exist: bool,
    /// It has not asked to leave.
    pub must_stay: bool,
}

/// What is known of a member's account.
#[derive(Clone)]
pub(super) struct Standing {
    account: Option<Account>,
    is_tombstone: bool,
    is_leaving: bool,
}

impl Traversal<'_> {
    /// The members of each space, in the order in which they inherit.
    pub(super) async fn members(
        &self,
        session: &mut Sessions<'_>,
        space: &Space,
        rows: &Rows,
    ) -> Result<HashMap<usize, Vec<Member>>> {
        let (plan, group, dialect) =
            (self.plan, self.group, session.dialect(self.plan.table(space.members)));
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
        .seeing_latest(true)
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
        &mut self,
        session: &mut Sessions<'_>,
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
    pub(super) async fn has_others(
        &mut self,
        session: &mut Sessions<'_>,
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
    pub(super) async fn first_alive<'m>(
        &mut self,
        session: &mut Sessions<'_>,
        members: &[&'m Member],
        required: Required,
    ) -> Result<Option<(&'m Member, Option<Account>)>> {
        for (at, member) in members.iter().enumerate() {
            let key = (member.target, Key::of(&member.user));
            if !self.standings.contains_key(&key) {
                self.read_standings(session, &members[at..members.len().min(at + PROBE)]).await?;
            }
            let Standing { account, is_tombstone, is_leaving } = &self.standings[&key];
            let is_unfit = *is_tombstone
                || required.must_stay && *is_leaving
                || required.must_exist && account.is_none();
            if !is_unfit {
                return Ok(Some((member, account.clone())));
            }
        }
        Ok(None)
    }

    /// Reads the accounts of the first owners and the first others who could inherit each space.
    pub(super) async fn read_likely_heirs(
        &mut self,
        session: &mut Sessions<'_>,
        spaces: impl Iterator<Item = &Vec<Member>>,
    ) -> Result<()> {
        let mut likely = Vec::new();
        for members in spaces {
            let has_leaving_owner = members.iter().any(|it| it.is_owner && it.leaving.is_some());
            let is_asked = has_leaving_owner
                || self.plan.leaves_tombstone()
                || self.mode.stage() == Some(Stage::Request);
            let staying = members.iter().filter(|member| is_asked && member.leaving.is_none());
            likely.extend(staying.clone().filter(|it| it.is_owner).take(LIKELY_HEIRS));
            likely.extend(staying.take(LIKELY_HEIRS));
        }
        self.read_standings(session, &likely).await
    }

    async fn read_standings(
        &mut self,
        session: &mut Sessions<'_>,
        members: &[&Member],
    ) -> Result<()> {
        let mut unknown = BTreeMap::<_, BTreeSet<_>>::new();
        for (target, user) in members.iter().map(|member| (member.target, Key::of(&member.user))) {
            if !self.standings.contains_key(&(target, user.clone())) {
                unknown.entry(target).or_default().insert(user);
            }
        }
        for (target, users) in unknown {
            let values = Vec::from_iter(users.iter().map(Key::values));
            let mut found = accounts::by_target(session, self.plan, target, &values).await?;
            let dead =
                accounts::tombstones(session, self.plan, self.group.host, &mut found).await?;
            let leaving = accounts::leaving(self.group.host, &found).await?;
            for (at, (user, account)) in users.into_iter().zip(found).enumerate() {
                let standing = Standing {
                    account,
                    is_tombstone: dead.contains(&at),
                    is_leaving: leaving.contains(&at),
                };
                self.standings.insert((target, user), standing);
            }
        }
        Ok(())
    }
}
