//! Finds the spaces that subjects leave, and whether each is emptied or who inherits it.

use std::collections::{BTreeMap, BTreeSet};

use oblivio_core::plan::{ReferenceId, Target};

use oblivio_core::refusal::Refusal;
use oblivio_core::value::{Key, Value};
use oblivio_db::{Result, Sessions};

use super::marks::{Cause, MarkId};
use super::members::{Member, Required};
use super::row_plan::{Handover, RefusalKind, RowPlan};
use super::{Origin, Traversal};

use crate::select::{Read, pick, taken};
use crate::stored::{SubjectIndex, Topic};

/// Spaces by their values, each with the subjects in it.
type Joined = BTreeMap<Key, BTreeSet<SubjectIndex>>;

fn canonical(target: &Target, value: &[Value]) -> Key {
    Key::of(&Vec::from_iter(target.equality.iter().zip(value).map(|(by, part)| by.canonical(part))))
}

impl Traversal<'_> {
    /// Finds the spaces that `owners` are in, and for each whether it is emptied or passed on.
    pub(super) async fn resolve_spaces(
        &mut self,
        session: &mut Sessions<'_>,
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
        session: &mut Sessions<'_>,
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
        session: &mut Sessions<'_>,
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
        session: &mut Sessions<'_>,
        index: usize,
        joined: Joined,
        owners: &[SubjectIndex],
    ) -> Result<()> {
        let space = &self.plan.spaces[index];
        let values: Vec<_> = joined.keys().map(Key::values).collect();
        let rows = self.shared_rows(session, space.space.target, &values).await?;
        let mut members = self.members(session, space, &rows).await?;
        let (joined, mut heirs) = (Vec::from_iter(joined.into_values()), Vec::new());
        self.read_likely_heirs(session, members.values()).await?;
        for (at, row) in &rows {
            let members = members.remove(at).unwrap_or_default();
            let columns = &self.plan.targets[space.space.target].columns;
            let value = Key::of(&pick(self.plan, space.table, columns, row));
            let is_empty = !self.has_others(session, &members, |_| true).await?;
            self.found
                .spaces
                .extend(joined[*at].iter().map(|owner| ((*owner, index, value.clone()), is_empty)));
            if !is_empty {
                heirs.extend(self.find_heir(session, index, value, row, &members, owners).await?);
            } else if let Some(owner) = joined[*at].first().filter(|_| space.delete_empty) {
                self.erase(space.table, row, Cause::Emptied(index as u32), Origin::root(*owner))?;
            }
        }
        // The application does not lock a space to take someone out of it.
        if self.locking() {
            self.lock_unchanged(session, space.members, &heirs, None).await?;
        }
        Ok(())
    }

    /// The spaces that `owners` are in, or were in before an interrupted run took them out.
    async fn joined(
        &self,
        session: &mut Sessions<'_>,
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
        if !self.follows_plan() {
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

    /// Finds an heir for a space that others stay in, if its last owner is leaving. Returns the
    /// membership of whoever is to be its owner.
    async fn find_heir(
        &mut self,
        session: &mut Sessions<'_>,
        index: usize,
        value: Key,
        row: &[Value],
        members: &[Member],
        owners: &[SubjectIndex],
    ) -> Result<Option<Key>> {
        let (plan, space) = (self.plan, &self.plan.spaces[index]);
        let leaving =
            || members.iter().filter(|member| member.is_owner && member.leaving.is_some());
        let last = leaving()
            .filter_map(|member| member.leaving)
            .filter(|o| owners.binary_search(o).is_ok())
            .max();
        let Some(owner) = last.filter(|_| self.noted(Topic::HandedOver(index), &value).is_none())
        else {
            return Ok(None);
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
        let membership = heir.as_ref().and_then(|(member, _)| member.row.clone());
        if has_owner && !vacates_column {
            return Ok(membership);
        }
        let Some((heir, Some(account))) = heir else {
            self.refuse(RefusalKind::LastOwner, owner, || Refusal::LastOwner {
                space: format!("{}:{}", plan.table(space.table).label, value.to_text()),
                can_promote: space.promote.is_some(),
            });
            return Ok(None);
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
        Ok(membership)
    }
}
