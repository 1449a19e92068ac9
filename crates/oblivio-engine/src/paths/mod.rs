//! A *path* is a reference whose rules, and all the rules below it, SQL can evaluate by itself.
//!
//! A large account's plan lists no row on a path. It counts those rows in one statement, and the
//! executor reads them a page at a time.

mod count;
mod shared;

use oblivio_core::plan::{Plan, Reference, Rule};
use oblivio_core::policy::{Action, Stage};
use oblivio_core::schema::{Kind, TableId, TableKind};
use oblivio_db::Sessions;
use oblivio_db::dialect::Dialect;
use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;

pub(crate) use self::count::{Census, Fate};
pub(crate) use self::shared::{OwnValues, points_at_another_account};
use crate::tables::may_reject_edits;

/// For each reference, whether it is a path.
pub(crate) fn find(plan: &Plan, session: &Sessions) -> Vec<bool> {
    let mut own = vec![Vec::new(); plan.tables.len()];
    plan.references.iter().for_each(|reference| own[reference.table].push(reference));
    let circular = in_circles(plan);
    let is_local = |reference: &Reference| {
        let table = reference.table;
        let is_simple = |rule: &Rule| match rule.action {
            _ if rule.at == Some(Stage::Retain) || rule.retention.is_some() => false,
            Action::Delete => !circular.contains(&table) && can_go_unread(plan, table, &own[table]),
            Action::Detach => !may_reject_edits(plan, table),
            Action::Block => true,
            _ => false,
        };
        reference.indexed
            && is_joinable(plan, reference)
            && plan.targets[reference.target].unique
            && is_ordinary(plan, session.dialect(plan.table(table)), table)
            && reference.rules.iter().all(is_simple)
    };
    let mut paths = Vec::from_iter(plan.references.iter().map(is_local));
    loop {
        let leads_off = |id: &usize| {
            let reference = &plan.references[*id];
            let mut below = plan.references_into(reference.table);
            paths[*id]
                && reference.has(Action::Delete)
                && below.any(|child| !paths[child] || plan.crosses(child))
        };
        let found = Vec::from_iter((0..paths.len()).filter(leads_off));
        if found.is_empty() {
            return paths;
        }
        found.into_iter().for_each(|id| paths[id] = false);
    }
}

/// Whether SQL compares the column with its target as Oblivio does, now and later.
fn is_joinable(plan: &Plan, reference: &Reference) -> bool {
    let target = &plan.targets[reference.target];
    let (Some(parent), &[own], &[theirs]) =
        (target.table, &reference.columns[..], &target.columns[..])
    else {
        return false;
    };
    // Nothing is joined across databases: the values are given to the statement.
    let crosses = plan.table(parent).database != plan.table(reference.table).database;
    let (own, theirs) =
        (&plan.table(reference.table).columns[own], &plan.table(parent).columns[theirs]);
    let is_alike = own.kind == theirs.kind
        && (own.kind == Kind::Integer
            || (own.sql_type == theirs.sql_type && own.collation == theirs.collation));
    reference.inside.is_whole() && !reference.volatile && (is_alike || crosses)
}

/// Whether nothing needs the table's rows one by one before they change.
fn is_ordinary(plan: &Plan, dialect: &dyn Dialect, id: TableId) -> bool {
    let (table, needs) = (plan.table(id), &plan.tables[id]);
    id != plan.subject.table
        && table.kind == TableKind::Table
        && dialect.copy_number(table).is_none()
        && table.large_object_columns().is_empty()
        && !needs.has_retention
        && needs.details.iter().all(|it| it.link.is_some() && it.through.is_none())
        && plan.spaces.iter().all(|space| space.table != id && space.members != id)
        && plan.template_inputs.iter().all(|input| input.table != id)
}

/// Whether no decision about another row depends on which of this table's rows go. `own` are its
/// references.
fn can_go_unread(plan: &Plan, id: TableId, own: &[&Reference]) -> bool {
    let table = plan.table(id);
    let may_collide = |rule: &Rule| {
        let is_unique = |column| {
            table.indexes.iter().any(|index| index.unique && index.columns.contains(&column))
        };
        (rule.replace_with.is_some() || !rule.writes.is_empty())
            && (table.has_computed_key || rule.written().any(is_unique))
    };
    let mut outgoing = plan.tables[id].outgoing.iter().map(|it| &plan.references[*it]);
    outgoing.all(|it| is_joinable(plan, it) && !it.has(Action::DeleteTarget))
        && !own.iter().flat_map(|reference| &reference.rules).any(may_collide)
}

/// The tables whose deleted rows can take rows of another table that take theirs again.
fn in_circles(plan: &Plan) -> Vec<TableId> {
    let deleting = plan.references.iter().filter(|reference| reference.has(Action::Delete));
    let edges = deleting.filter_map(|it| Some((plan.targets[it.target].table?, it.table)));
    let groups = kosaraju_scc(&DiGraphMap::<TableId, ()>::from_edges(edges));
    groups.into_iter().filter(|group| group.len() > 1).flatten().collect()
}
