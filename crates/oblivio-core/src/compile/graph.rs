//! What follows from all the rules together: which tables lose rows, and in what order.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use crate::plan::{Plan, Reference, TablePlan, Target};
use crate::policy::{Action, Fragment};
use crate::schema::{ColumnId, Kind, TableId, TableKind};

/// For each table, whether any of its rows can be erased.
pub(super) fn erasable(plan: &Plan, references: &[Reference], targets: &[Target]) -> Vec<bool> {
    let mut erasable = vec![false; plan.schema.tables.len()];
    erasable[plan.subject.table] = true;
    for space in plan.spaces.iter().filter(|space| space.delete_empty) {
        erasable[space.table] = true;
    }
    loop {
        let before = erasable.clone();
        for reference in references {
            let parent = targets[reference.target].table;
            if parent.is_none_or(|parent| erasable[parent]) {
                erasable[reference.table] |= reference.rules.iter().any(|rule| rule.can_erase());
            }
            if let Some(parent) = parent.filter(|_| reference.has(Action::DeleteTarget)) {
                erasable[parent] |= erasable[reference.table];
            }
        }
        if erasable == before {
            return erasable;
        }
    }
}

/// Fills in the parts of `plan` that are derived from the others.
pub(super) fn arrange(plan: &mut Plan, erasable: &[bool]) {
    plan.tables = (0..plan.schema.tables.len()).map(|table| table_plan(plan, table)).collect();
    order(plan, erasable);
    for id in 0..plan.references.len() {
        let reference = &plan.references[id];
        let mut conditions = reference.rules.iter().filter_map(|rule| rule.when.as_ref());
        let volatile = conditions.any(|when| is_volatile(plan, reference.table, when));
        plan.targets[reference.target].unguarded |= !reference.is_enforced;
        plan.references[id].sweepable = is_sweepable(plan, &plan.references[id]);
        plan.references[id].volatile = volatile;
    }
    for target in &mut plan.targets {
        target.unguarded |= target.is_pointed_at_from_elsewhere;
    }
    for suspect in &plan.suspects {
        plan.targets[suspect.target].unguarded = true;
    }
    // A restore can bring back whatever pointed at an account, foreign keys or not.
    for target in &plan.tables[plan.subject.table].targets {
        plan.targets[*target].unguarded = true;
    }
}

fn table_plan(plan: &Plan, id: TableId) -> TablePlan {
    let table = plan.table(id);
    let targets: Vec<_> =
        (0..plan.targets.len()).filter(|t| plan.targets[*t].table == Some(id)).collect();
    let own = || plan.references.iter().enumerate().filter(|(_, reference)| reference.table == id);
    let retentions =
        || own().flat_map(|(_, r)| &r.rules).filter_map(|rule| rule.retention.as_ref());
    let is_outgoing = |reference: &Reference| {
        let to_accounts = plan.targets[reference.target].table == Some(plan.subject.table);
        (to_accounts && reference.inside.pattern.is_none()) || reference.has(Action::DeleteTarget)
    };
    let outgoing: Vec<_> = own().filter(|(_, r)| is_outgoing(r)).map(|(id, _)| id).collect();
    let has_retention = retentions().next().is_some();

    let wanted = (targets.iter().flat_map(|target| &plan.targets[*target].columns))
        .chain(outgoing.iter().flat_map(|reference| &plan.references[*reference].columns))
        .chain(plan.recounts.iter().filter(|r| r.children == id).flat_map(|r| &r.of.columns))
        .chain(retentions().flat_map(|retention| &retention.steady))
        .chain(table.key.iter().filter(|_| has_retention));
    let mut carried = table.identity.clone();
    for column in wanted {
        if !carried.contains(column) {
            carried.push(*column);
        }
    }
    TablePlan {
        details: Vec::new(),
        group: None,
        cyclic: false,
        has_retention,
        targets,
        outgoing,
        carried,
    }
}

fn order(plan: &mut Plan, erasable: &[bool]) {
    let mut graph = DiGraph::<(), ()>::new();
    for _ in erasable {
        graph.add_node(());
    }
    let mut is_parent = vec![false; erasable.len()];
    for reference in plan.references.iter().filter(|reference| erasable[reference.table]) {
        if let Some(parent) = plan.targets[reference.target].table.filter(|p| erasable[*p]) {
            graph.add_edge(NodeIndex::new(parent), NodeIndex::new(reference.table), ());
            plan.tables[parent].cyclic |= parent == reference.table;
            is_parent[parent] = true;
        }
    }
    // The components come out with those that nothing points at first.
    let groups = kosaraju_scc(&graph).into_iter();
    let groups = groups.map(|group| group.into_iter().map(NodeIndex::index).collect::<Vec<_>>());
    plan.order = groups.filter(|group| erasable[group[0]]).collect();
    // With the leaf tables first, a transaction has to look less often for rows that triggers
    // wrote.
    plan.order.sort_by_key(|group| is_parent[group[0]] || group[0] == plan.subject.table);
    for (position, group) in plan.order.iter_mut().enumerate() {
        group.sort_unstable();
        for table in group.iter() {
            plan.tables[*table].group = Some(position);
            plan.tables[*table].cyclic |= group.len() > 1;
        }
    }
}

fn is_sweepable(plan: &Plan, reference: &Reference) -> bool {
    let (id, table, target) =
        (reference.table, plan.table(reference.table), &plan.targets[reference.target]);
    let is_exact = |(own, theirs): (&ColumnId, &ColumnId)| {
        let kinds =
            (table.columns[*own].kind, target.table.map(|t| plan.table(t).columns[*theirs].kind));
        reference.is_enforced || kinds == (Kind::Integer, Some(Kind::Integer))
    };
    let mut rules =
        plan.references.iter().filter(|other| other.table == id).flat_map(|other| &other.rules);
    let is_leaf =
        plan.tables[id].targets.is_empty() && plan.spaces.iter().all(|space| space.members != id);
    is_leaf
        && plan.template_inputs.iter().all(|input| input.table != id)
        && table.kind == TableKind::Table
        && table.triggers.is_none()
        && table.large_object_columns().is_empty()
        && reference.indexed
        && reference.columns.iter().zip(&target.columns).all(is_exact)
        && matches!(&reference.rules[..], [rule] if rule.action == Action::Delete && rule.when.is_none())
        && rules.all(|rule| {
            matches!(rule.action, Action::Delete | Action::Detach) && rule.retention.is_none()
        })
}

/// Whether the erasure, or a trigger that it sets off, may change what `when` reads.
fn is_volatile(plan: &Plan, id: TableId, when: &Fragment) -> bool {
    let table = plan.table(id);
    let by_trigger = |name: &str| {
        let code = plan.schema.tables.iter().filter_map(|table| table.triggers.as_ref());
        let (table, name) = (table.name.to_lowercase(), name.to_lowercase());
        code.map(|code| code.to_lowercase())
            .any(|code| code.contains(&table) && code.contains(&name))
    };
    let written = written_columns(plan, id);
    let mut mentioned = table.columns.iter().enumerate().filter(|(_, c)| when.mentions(&c.name));
    when.reads_other_rows()
        || mentioned.any(|(id, column)| {
            written.contains(&id) || column.generated || by_trigger(&column.name)
        })
}

fn written_columns(plan: &Plan, table: TableId) -> Vec<ColumnId> {
    let references = plan.references.iter().filter(|reference| reference.table == table);
    // Whatever its action, a pointing column may be nulled in a tombstone or handed to an heir.
    let by_rules = references.flat_map(|reference| &reference.rules);
    let by_rules = by_rules.flat_map(|rule| rule.written().chain(rule.detached.iter().copied()));
    let subject = &plan.subject;
    let on_subject =
        subject.tombstone.iter().chain(&subject.suspend).filter(|_| subject.table == table);
    let promoted = plan.spaces.iter().filter(|space| space.members == table);
    let promoted = promoted.flat_map(|space| space.promote.iter().flatten());
    let counters = plan.recounts.iter().filter(|recount| recount.table == table);
    by_rules
        .chain(on_subject.chain(promoted).map(|write| write.column))
        .chain(counters.map(|recount| recount.column))
        .collect()
}

/// Whether every foreign key into a revoked row has a rule, so that no `ON DELETE` decides.
pub(super) fn covers_revoked_rows(plan: &Plan) -> bool {
    let revoked = plan.revoked_tables();
    plan.schema.tables.iter().enumerate().all(|(id, table)| {
        table.foreign_keys.iter().filter(|key| revoked[key.parent]).all(|key| {
            plan.references.iter().any(|reference| {
                reference.table == id
                    && plan.targets[reference.target].table == Some(key.parent)
                    && key.columns.iter().all(|column| reference.columns.contains(column))
                    && reference.rules.last().is_some_and(|rule| rule.when.is_none())
            })
        })
    })
}
