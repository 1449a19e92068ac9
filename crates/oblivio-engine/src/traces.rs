//! Reads each subject's traces from their own rows, before anything changes.

use std::collections::{BTreeMap, HashMap};

use futures_util::future::BoxFuture;
use oblivio_core::plan::{Details, Plan, ReferenceId, StandIn};
use oblivio_core::policy::Stage;
use oblivio_core::schema::TableId;
use oblivio_core::trace::{Extractor, Row, Traces};
use oblivio_core::value::{Key, Value};
use oblivio_db::{Result, Sessions, Sql, sql};

use crate::decide::Decision;
use crate::group::Group;
use crate::select::Read;
use crate::stored::SubjectIndex;
use crate::traverse::{Cause, MarkId, RowPlan};

/// The most rows of one table that are read for one subject.
const MOST_ROWS: usize = 10_000;

type Extractors<'a> = BTreeMap<SubjectIndex, Extractor<'a>>;
/// Rows that a plan reaches, each with the references that lead to it and for whom.
type Reached = HashMap<Key, Vec<(ReferenceId, SubjectIndex)>>;

/// Selects the columns of `details`, and then the value that says whose row it is, if it has one.
pub(crate) fn read_details<'a>(
    session: &Sessions,
    plan: &'a Plan,
    table: TableId,
    details: &Details,
) -> Read<'a> {
    let table = plan.table(table);
    let dialect = session.dialect(table);
    let owner = |(column, _)| match details.through {
        None => dialect.select(table, &[column]),
        Some(StandIn { table: parent, key, link }) => {
            let parent = plan.table(parent);
            let joined = sql![dialect.column(parent, key), " = ", dialect.column(table, column)];
            let link = Sql::list(dialect.select(parent, &[link]));
            vec![sql!["(", Sql::select(link, dialect.table(parent), joined), ")"]]
        }
    };
    let columns = Vec::from_iter(details.columns.iter().map(|(id, _)| *id));
    Read::identified(session, table, &columns).and(details.link.into_iter().flat_map(owner))
}

impl<'a> Group<'a> {
    /// The traces that are known of the subject at this position.
    pub fn traces(&self, subject: usize) -> &Traces {
        &self.members[subject].subject.traces
    }

    /// Adds to each subject's traces those in their account, in its history, and in the rows that
    /// `decision` takes. Without a decision, it reads the rows that revoking takes.
    pub fn collect_traces<'f>(
        &'f mut self,
        session: &'f mut Sessions<'_>,
        decision: Option<&'f Decision>,
    ) -> BoxFuture<'f, Result<()>> {
        Box::pin(async move {
            let (plan, mut owners) = (self.plan, self.leaving());
            // Rows that an erasure has written do not say who the person is.
            let writes = Vec::from_iter(&plan.subject.tombstone);
            owners.retain(|owner| match self.subject(*owner).row {
                Some(_) => !self.is_overwritten(*owner, &writes),
                None => self.subject(*owner).erased_at.is_none(),
            });
            if owners.is_empty() {
                return Ok(());
            }
            let mut extractors =
                Extractors::from_iter(owners.iter().map(|it| (*it, Extractor::new(plan))));
            let others = (0..plan.tables.len()).filter(|table| *table != plan.subject.table);
            for table in Vec::from_iter([plan.subject.table].into_iter().chain(others)) {
                for details in plan.tables[table].details.iter().filter(|it| it.reference.is_none())
                {
                    self.read_linked(session, table, details, &mut extractors).await?;
                }
            }
            let mut revoked = plan.tables.iter().zip(plan.revoked_tables());
            let revokes_details = plan.can_revoke
                && plan.has_stage(Stage::Revoke)
                && revoked.any(|(table, is_revoked)| is_revoked && !table.details.is_empty());
            if let Some(decision) = decision {
                self.read_reached(session, &decision.planned, &mut extractors).await?;
            } else if revokes_details {
                let planned = self.plan_stage(session, Stage::Revoke, &owners).await?;
                self.read_reached(session, &planned, &mut extractors).await?;
            }
            for (owner, extractor) in extractors {
                extractor.finish(&mut self.members[usize::from(owner)].subject.traces);
            }
            session.end_read().await
        })
    }

    /// Reads the subjects' rows that need no rule: accounts, their earlier versions, and the rows
    /// behind a stand-in.
    async fn read_linked(
        &self,
        session: &mut Sessions<'_>,
        id: TableId,
        details: &Details,
        extractors: &mut Extractors<'a>,
    ) -> Result<()> {
        let (plan, table) = (self.plan, self.plan.table(id));
        let Some((link, target)) = details.link else { return Ok(()) };
        let keys = self.values(target).iter().filter(|(_, owner)| extractors.contains_key(owner));
        let keys = Vec::from_iter(keys.map(|(key, _)| key.clone()));
        let visit = &mut |row: Vec<Value>| {
            let (cells, link) = row[table.identity.len()..].split_at(details.columns.len());
            let Some(owner) = self.owner_of(target, link) else { return Ok(()) };
            let unsuspended = |((column, _), cell): (&(usize, _), &Value)| {
                let mut suspended = self.subject(owner).suspended.iter();
                let name = &table.columns[*column].name;
                suspended.find_map(|it| it.before(name, cell)).unwrap_or(cell).clone()
            };
            let cells = Vec::from_iter(details.columns.iter().zip(cells).map(unsuspended));
            if let Some(extractor) = extractors.get_mut(&owner) {
                extractor.add(Row { table: id, details, cells: &cells });
            }
            Ok(())
        };
        let (read, target) = (read_details(session, plan, id, details), &plan.targets[target]);
        let Some(stand_in) = details.through else {
            return read.pointing(session, plan, target, &[link], &keys, visit).await;
        };
        let mut found = Vec::new();
        let keep = &mut |row| {
            found.push(row);
            Ok(())
        };
        let stand_ins = Read::columns(session, plan.table(stand_in.table), &[stand_in.key]);
        stand_ins.pointing(session, plan, target, &[stand_in.link], &keys, keep).await?;
        read.having(session, &[link], &found, visit).await
    }

    async fn read_reached(
        &mut self,
        session: &mut Sessions<'_>,
        planned: &RowPlan,
        extractors: &mut Extractors<'a>,
    ) -> Result<()> {
        let plan = self.plan;
        let mut all = self.reached(planned);
        self.add_unlisted(session, planned, &mut all).await?;
        for (id, reached) in all {
            let table = plan.table(id);
            for details in plan.tables[id].details.iter().filter(|it| it.reference.is_some()) {
                let by_reference = |key: &Key| {
                    let mut ways = reached.get(key)?.iter();
                    ways.find(|(way, _)| Some(*way) == details.reference).map(|(_, owner)| *owner)
                };
                // A rule may have reached the person's own row by way of its parent first.
                let keys = reached
                    .keys()
                    .filter(|it| details.link.is_some() || by_reference(it).is_some());
                let mut keys = Vec::from_iter(keys.cloned());
                keys.sort_unstable();
                let visit = &mut |row: Vec<Value>| {
                    let (identity, rest) = row.split_at(table.identity.len());
                    let (cells, link) = rest.split_at(details.columns.len());
                    let owner = match details.link {
                        Some((_, target)) => self.owner_of(target, link),
                        None => by_reference(&Key::of(identity)),
                    };
                    if let Some(extractor) = owner.and_then(|owner| extractors.get_mut(&owner)) {
                        extractor.add(Row { table: id, details, cells });
                    }
                    Ok(())
                };
                read_details(session, plan, id, details).rows(session, &keys, visit).await?;
            }
        }
        Ok(())
    }

    /// Adds some of the rows that point at an account by a path, which the plan does not list.
    async fn add_unlisted(
        &mut self,
        session: &mut Sessions<'_>,
        planned: &RowPlan,
        reached: &mut BTreeMap<TableId, Reached>,
    ) -> Result<()> {
        let plan = self.plan;
        for &(id, parent) in &planned.paths {
            let (table, owner) = (plan.references[id].table, planned.marks[parent].owner);
            if plan.tables[table].details.iter().any(|it| it.reference == Some(id)) {
                let (page, rows) = planned.page(session, plan, id, parent, MOST_ROWS + 1).await?;
                let keys =
                    rows.iter().take(MOST_ROWS).map(|row| (page.marks.key(*row), Vec::new()));
                reached.entry(table).or_default().extend(keys);
                if rows.len() > MOST_ROWS {
                    self.note_left_out(table, owner);
                }
            }
        }
        Ok(())
    }

    fn note_left_out(&mut self, table: TableId, owner: SubjectIndex) {
        let table = &self.plan.table(table).label;
        let text = format!(
            "values that are only in the account's rows of {table} beyond the first {MOST_ROWS}"
        );
        self.members[usize::from(owner)].subject.traces.left_out.insert(text);
    }

    /// The rows that a plan erases or edits, in the tables that can have details.
    fn reached(&mut self, planned: &RowPlan) -> BTreeMap<TableId, Reached> {
        let (plan, marks) = (self.plan, &planned.marks);
        let is_of_account = |reference: ReferenceId| {
            let target = plan.targets[plan.references[reference].target].table;
            target.is_none_or(|table| table == plan.subject.table)
        };
        let rule_of = |id: MarkId| match marks[id].cause {
            Cause::Rule(rule) => Some(rule.reference()),
            _ => None,
        };
        let erased =
            planned.erased.iter().filter_map(|id| Some((*id, marks[*id].parent, rule_of(*id)?)));
        let edited =
            planned.edits.iter().map(|edit| (edit.row, edit.parent, edit.rule.reference()));
        let (mut reached, mut counts) = (BTreeMap::<_, Reached>::new(), HashMap::<_, usize>::new());
        for (row, parent, reference) in erased.chain(edited) {
            let (table, owner) = (marks[row].table(), marks[parent].owner);
            if plan.tables[table].details.iter().all(|details| details.reference.is_none()) {
                continue;
            }
            let count = counts.entry((table, owner)).or_default();
            *count += 1;
            if *count <= MOST_ROWS {
                let is_theirs =
                    is_of_account(reference) || rule_of(parent).is_some_and(is_of_account);
                let ways = reached.entry(table).or_default().entry(marks.key(row)).or_default();
                ways.extend(is_theirs.then_some((reference, owner)));
            } else if *count == MOST_ROWS + 1 {
                self.note_left_out(table, owner);
            }
        }
        reached
    }
}
