//! Decides which columns point at which tables, what each table holds, and whose its rows are.

mod conditions;
mod dependents;
pub(crate) mod edges;
pub(crate) mod graph;
mod mirrors;
pub(crate) mod ownership;
pub(crate) mod polymorphic;
mod references;
pub(crate) mod repeats;

pub(crate) mod roles;
mod signs;
mod visibility;

use std::collections::HashSet;

use self::graph::Graph;
use self::polymorphic::Polymorphic;
use self::references::Rejected;

use crate::evidence::facts::Facts;

pub(crate) struct Resolved<'a> {
    pub graph: Graph<'a>,
    /// The graph has their edges only to the tables that the sample names.
    pub polymorphic: Vec<Polymorphic>,
    pub rejected: Rejected,
}

pub(crate) fn resolve<'a>(facts: &'a Facts<'a>) -> Resolved<'a> {
    let polymorphic = polymorphic::find(facts);
    let copies = mirrors::find(facts);
    let mut typed =
        HashSet::<_>::from_iter(polymorphic.iter().map(|column| (column.table, column.id)));
    typed.extend(copies.iter().map(|edge| (edge.table, edge.column())));
    let mut rejected = Rejected::new();
    let mut edges =
        references::find(facts, &mut rejected, |table, id| typed.contains(&(table, id)));
    edges.retain(|edge| {
        copies.iter().all(|it| (it.table, &it.columns) != (edge.table, &edge.columns))
    });
    edges.extend(copies);
    edges.extend(polymorphic.iter().flat_map(|column| column.seen(facts)));
    Resolved { graph: Graph::new(facts, edges), polymorphic, rejected }
}
