//! `delete_target`: a row goes once every row that needed it has gone.

use std::collections::{BTreeMap, HashSet};

use oblivio_core::matching::Matcher;
use oblivio_core::plan::TargetId;
use oblivio_core::policy::Action;
use oblivio_core::value::{Key, Value};
use oblivio_db::{Result, Sessions, sql};

use super::marks::{Cause, MarkId};
use super::{Candidate, Traversal};
use crate::select::{Read, WHOLE, pick, rule_choice, walk_latest_for};
use crate::stored::{Direction, SubjectIndex};

/// Rows as [`Traversal::reader`] selects them, each with the position of the value that found it.
pub(super) type Rows = [(usize, Vec<Value>)];

impl Traversal<'_> {
    pub(super) async fn resolve_targets(&mut self, session: &mut Sessions<'_>) -> Result<()> {
        self.resolve_targets_where(session, |_| true).await
    }

    /// Judges the candidates whose pointing row is `wanted`. One that is still needed is dropped:
    /// it becomes a candidate again if the row that needs it is erased.
    pub(super) async fn resolve_targets_where(
        &mut self,
        session: &mut Sessions<'_>,
        wanted: fn(Option<MarkId>) -> bool,
    ) -> Result<()> {
        let mut by_target: BTreeMap<TargetId, Vec<_>> = BTreeMap::new();
        for Candidate { target, value, origin } in
            self.candidates.extract_if(.., |candidate| wanted(candidate.origin.parent))
        {
            by_target.entry(target).or_default().push((value, origin));
        }
        for (target, candidates) in by_target {
            let (values, origins): (Vec<_>, Vec<_>) = candidates.into_iter().unzip();
            let rows = self.shared_rows(session, target, &values).await?;
            let needed = self.needed(session, target, &rows, origins[0].owner).await?;
            for (at, row) in rows.iter().filter(|(at, _)| !needed.contains(at)) {
                let table = self.plan.targets[target].table.unwrap_or(self.plan.subject.table);
                self.erase(table, row, Cause::Unneeded(target as u32), origins[*at])?;
            }
        }
        Ok(())
    }

    /// The rows with these values of a target. They are locked in key order, as every other
    /// erasure locks them.
    pub(super) async fn shared_rows(
        &self,
        session: &mut Sessions<'_>,
        id: TargetId,
        values: &[Vec<Value>],
    ) -> Result<Vec<(usize, Vec<Value>)>> {
        let (plan, target) = (self.plan, &self.plan.targets[id]);
        let Some(table) = target.table else { return Ok(Vec::new()) };
        let matcher = Matcher::new(WHOLE, &target.equality, values.iter().cloned().zip(0..));
        let distinct =
            values.iter().enumerate().filter(|(at, value)| matcher.get(value) == Some(*at));
        let distinct: Vec<_> = distinct.map(|(_, value)| value.clone()).collect();
        let order = session
            .dialect(plan.table(table))
            .columns(plan.table(table), &plan.table(table).identity);
        let mut rows = Vec::new();
        let read = self.reader(session, table).then(sql!["ORDER BY ", order]);
        read.pointing(session, plan, target, &target.columns, &distinct, &mut |row| {
            rows.extend(matcher.get(&pick(plan, table, &target.columns, &row)).map(|at| (at, row)));
            Ok(())
        })
        .await?;
        Ok(rows)
    }

    /// Which of `rows` a surviving row points at under a `delete_target` rule.
    pub(super) async fn needed(
        &mut self,
        session: &mut Sessions<'_>,
        target: TargetId,
        rows: &Rows,
        owner: SubjectIndex,
    ) -> Result<HashSet<usize>> {
        let (plan, mut needed) = (self.plan, HashSet::new());
        let Some(parent) = plan.targets[target].table.filter(|_| !rows.is_empty()) else {
            return Ok(needed);
        };
        for (id, reference) in plan.references.iter().enumerate() {
            let (table, target) = (plan.table(reference.table), &plan.targets[reference.target]);
            if target.table != Some(parent) || !reference.has(Action::DeleteTarget) {
                continue;
            }
            let values: Vec<_> =
                rows.iter().map(|(_, row)| pick(plan, parent, &target.columns, row)).collect();
            let tagged = values.iter().cloned().zip(rows.iter().map(|(at, _)| *at));
            let matcher = Matcher::new(&reference.inside, &target.equality, tagged);
            let walked = match reference.inside.is_whole() {
                true => None,
                false => {
                    Some(walk_latest_for(session, table, &reference.columns, &matcher, true).await?)
                }
            };
            let read = Read::identified(session, table, &[])
                .seeing_latest(true)
                .and([rule_choice(reference, Direction::Outgoing)]);
            let (read, width) = (
                read.and(session.dialect(table).select(table, &reference.columns)),
                table.identity.len(),
            );
            let visit = &mut |row: Vec<Value>| {
                let mark = self.found.marks.find(reference.table, &Key::of(&row[..width]));
                let rule =
                    self.choose_rule(id, Direction::Outgoing, &row[..width], &row[width], owner);
                if rule.is_some_and(|rule| rule.of(plan).action == Action::DeleteTarget)
                    && !mark.is_some_and(|mark| self.released.contains(&(mark, id)))
                {
                    needed.extend(matcher.find_possible(&row[width + 1..]));
                }
                Ok(())
            };
            match walked {
                Some(keys) => read.rows(session, &keys, visit).await?,
                None => {
                    read.pointing(session, plan, target, &reference.columns, &values, visit).await?
                }
            }
        }
        Ok(needed)
    }
}
