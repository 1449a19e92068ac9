//! The application keeps writing while a large account is erased. Before a batch acts on a row,
//! this checks that the whole chain from the subject down to it is still as the plan found it.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use oblivio_core::matching::Matcher;
use oblivio_core::plan::TargetId;
use oblivio_core::value::{Key, Value};
use oblivio_db::{Result, Sessions};

use super::Traversal;
use super::marks::{Cause, MarkId, RuleId};
use super::row_plan::RowPlan;
use crate::select::{Read, pick, rule_choice, taken};
use crate::stored::{Direction, Identifier};

impl Traversal<'_> {
    /// Those of the plan's `rows` that are still to be erased for the reason that it gave.
    pub(super) async fn still_erased(
        &mut self,
        session: &mut Sessions<'_>,
        planned: &RowPlan,
        rows: BTreeSet<MarkId>,
    ) -> Result<Vec<MarkId>> {
        let marks = &planned.marks;
        let above =
            |id: MarkId| matches!(marks[id].cause, Cause::Rule(_)).then_some(marks[id].parent);
        let (mut chain, mut by_cause) = (HashSet::new(), BTreeMap::<Cause, Vec<MarkId>>::new());
        for row in &rows {
            for id in std::iter::successors(Some(*row), |id| above(*id))
                .take_while(|id| chain.insert(*id))
            {
                by_cause.entry(marks[id].cause).or_default().push(id);
            }
        }
        let mut sound = HashSet::new();
        for (cause, ids) in by_cause {
            match cause {
                // A retained row: what hangs from it goes in the transaction that starts the
                // retention period.
                Cause::None => {}
                Cause::Subject => {
                    let owners: Vec<_> = ids.iter().map(|id| marks[*id].owner).collect();
                    let present = self.account_rows(session, &owners, false).await?;
                    sound.extend(
                        ids.iter().filter(|id| {
                            present.iter().any(|(owner, _)| *owner == marks[**id].owner)
                        }),
                    );
                }
                Cause::Gone(target) if self.plan.targets[target as usize].table.is_none() => {
                    sound.extend(self.still_unshared(session, planned, target as usize, ids).await?)
                }
                Cause::Gone(target) => {
                    let values: Vec<_> = ids.iter().map(|id| marks.cells(*id)).collect();
                    let taken = taken(session, self.plan, target as usize, &values).await?;
                    sound.extend((0..ids.len()).filter(|at| !taken.contains(at)).map(|at| ids[at]));
                }
                Cause::Rule(rule) => {
                    sound.extend(self.still_pointing(session, planned, rule, &ids).await?)
                }
                // The row that needs it is the subject's, and is still there.
                Cause::Unneeded(_) if self.mode.stage().is_some() => sound.extend(ids),
                Cause::Unneeded(_) | Cause::Emptied(_) | Cause::Due => {
                    sound.extend(
                        self.still_roots(session, planned, cause, &ids)
                            .await?
                            .into_iter()
                            .map(|(id, _)| id),
                    );
                }
            }
        }
        let mut verdicts: HashMap<MarkId, bool> = HashMap::new();
        let holds = |row: &MarkId| {
            let path = std::iter::successors(Some(*row), |id| above(*id));
            let path: Vec<_> = path.take_while(|id| !verdicts.contains_key(id)).collect();
            for id in path.into_iter().rev() {
                verdicts.insert(
                    id,
                    sound.contains(&id) && above(id).is_none_or(|parent| verdicts[&parent]),
                );
            }
            verdicts[row]
        };
        Ok(rows.into_iter().filter(holds).collect())
    }

    /// Those of the identifiers `ids` that no account which stays has taken since the plan.
    async fn still_unshared(
        &mut self,
        session: &mut Sessions<'_>,
        planned: &RowPlan,
        target: TargetId,
        mut ids: Vec<MarkId>,
    ) -> Result<Vec<MarkId>> {
        let (marks, kind) = (&planned.marks, &self.plan.targets[target].label);
        let values = ids.iter().map(|id| marks.cells(*id)).collect();
        let holders = self.group.read_holders(session, target, values).await?;
        ids.retain(|id| {
            let identifier = Identifier::new(kind, &marks.cells(*id)[0]);
            identifier.is_some_and(|it| !self.group.is_shared(&holders, &it, marks[*id].owner))
        });
        self.found.holders.extend(holders);
        Ok(ids)
    }

    /// Those of `ids` that point at the same parent under the same rule, and have the same values.
    async fn still_pointing(
        &mut self,
        session: &mut Sessions<'_>,
        planned: &RowPlan,
        rule: RuleId,
        ids: &[MarkId],
    ) -> Result<Vec<MarkId>> {
        let (plan, marks, id) = (self.plan, &planned.marks, rule.reference());
        let (reference, needs) = (&plan.references[id], &plan.tables[plan.references[id].table]);
        let table = plan.table(reference.table);
        let parents: BTreeSet<_> = ids.iter().map(|id| marks[*id].parent).collect();
        let value = |parent: MarkId| marks.value(plan, parent, reference.target);
        let tagged = parents.into_iter().map(|parent| (value(parent), parent));
        let matcher =
            Matcher::new(&reference.inside, &plan.targets[reference.target].equality, tagged);
        let read = Read::columns(session, table, &needs.carried)
            .and([rule_choice(reference, Direction::Incoming)]);
        let read = read.and(session.dialect(table).select(table, &reference.columns));
        // Locked, since the application may be giving one of them away this very moment.
        let read = read.locking(true);
        let (width, mut sound) = (needs.carried.len(), Vec::new());
        read.rows(session, &marks.keys(ids), &mut |row| {
            let identity = self.identity(reference.table, &row);
            let Some(mark) = marks.find(reference.table, &Key::of(identity)) else { return Ok(()) };
            let same_value = |target: &usize| {
                marks.value(plan, mark, *target)
                    == pick(plan, reference.table, &plan.targets[*target].columns, &row)
            };
            if matcher.find(&row[width + 1..]).contains(&marks[mark].parent)
                && self.choose_rule(
                    id,
                    Direction::Incoming,
                    identity,
                    &row[width],
                    marks[mark].owner,
                ) == Some(rule)
                && needs.targets.iter().all(same_value)
            {
                sound.push(mark);
            }
            Ok(())
        })
        .await?;
        Ok(sound)
    }

    /// Locks those of `ids` that are as the plan found them.
    async fn unchanged(
        &self,
        session: &mut Sessions<'_>,
        planned: &RowPlan,
        ids: &[MarkId],
    ) -> Result<Vec<(MarkId, Vec<Value>)>> {
        let (marks, mut rows) = (&planned.marks, Vec::new());
        for ids in ids.chunk_by(|a, b| marks[*a].table() == marks[*b].table()) {
            let table = marks[ids[0]].table();
            self.reader(session, table)
                .rows(session, &marks.keys(ids), &mut |row| {
                    let id = marks.find(table, &Key::of(self.identity(table, &row)));
                    rows.extend(
                        id.filter(|id| row.starts_with(&marks.cells(*id))).map(|id| (id, row)),
                    );
                    Ok(())
                })
                .await?;
        }
        Ok(rows)
    }

    /// Locks the shared rows among `ids`, and gives those that nobody else needs even now.
    pub(super) async fn still_roots(
        &mut self,
        session: &mut Sessions<'_>,
        planned: &RowPlan,
        cause: Cause,
        ids: &[MarkId],
    ) -> Result<Vec<(MarkId, Vec<Value>)>> {
        let target = match cause {
            Cause::Unneeded(target) => target as usize,
            Cause::Emptied(space) => self.plan.spaces[space as usize].space.target,
            Cause::Due => return self.unchanged(session, planned, ids).await,
            _ => return Ok(Vec::new()),
        };
        let values: Vec<_> =
            ids.iter().map(|id| planned.marks.value(self.plan, *id, target)).collect();
        let mut rows = self.shared_rows(session, target, &values).await?;
        let needed = match cause {
            Cause::Emptied(space) => self.with_members_left(session, space as usize, &rows).await?,
            _ => self.needed(session, target, &rows, planned.marks[ids[0]].owner).await?,
        };
        rows.retain(|(at, _)| !needed.contains(at));
        Ok(rows.into_iter().map(|(at, row)| (ids[at], row)).collect())
    }
}
