//! A plan as a picture: what happens to each table, and which other table leads to it.

mod svg;

use std::collections::VecDeque;

use crate::plan::{Plan, Reference, Rule};
use crate::policy::{Action, Outlet};
use crate::schema::TableId;

/// What a box or a line is coloured by. Of several in one box, the least counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tone {
    /// The erasure is refused.
    Block,
    /// Rows go.
    Delete,
    /// Rows stay until a period ends.
    Retain,
    /// Rows stay and stop pointing, or are overwritten.
    Detach,
    /// Rows stay as they are.
    Keep,
    /// Something goes from a store or a provider.
    Outside,
}

impl Tone {
    /// Its word in a legend.
    pub fn name(self) -> &'static str {
        match self {
            Self::Block => "block",
            Self::Delete => "delete",
            Self::Retain => "retain",
            Self::Detach => "detach",
            Self::Keep => "keep",
            Self::Outside => "outside",
        }
    }

    fn of(rule: &Rule) -> Self {
        match rule.action {
            _ if rule.retention.is_some() => Self::Retain,
            Action::Block => Self::Block,
            Action::Delete | Action::DeleteTarget => Self::Delete,
            Action::Detach => Self::Detach,
            Action::Keep => Self::Keep,
        }
    }
}

/// A table, a store or a provider.
#[derive(Clone, Debug)]
pub struct Node {
    /// Its name.
    pub name: String,
    /// Every way in which an erasure reaches it. Never empty.
    pub lines: Vec<Line>,
}

/// One thing that happens to a node.
#[derive(Clone, Debug)]
pub struct Line {
    /// Its colour.
    pub tone: Tone,
    /// The action, in a word or two.
    pub action: String,
    /// What leads to it.
    pub cause: String,
    /// The node that it comes from.
    pub from: Option<usize>,
}

/// All that a policy touches.
#[derive(Clone, Debug)]
pub struct Map {
    /// The accounts' table first.
    pub nodes: Vec<Node>,
    /// The tables that no rule reaches.
    pub untouched: Vec<String>,
}

impl Node {
    /// Its colour.
    pub fn tone(&self) -> Tone {
        self.lines.iter().map(|line| line.tone).min().unwrap_or(Tone::Keep)
    }
}

struct Builder<'a> {
    plan: &'a Plan,
    nodes: Vec<Node>,
    node_of: Vec<Option<usize>>,
}

impl Builder<'_> {
    fn node(&mut self, table: TableId) -> usize {
        *self.node_of[table].get_or_insert_with(|| {
            self.nodes.push(Node { name: self.plan.table(table).label.clone(), lines: Vec::new() });
            self.nodes.len() - 1
        })
    }

    fn add(&mut self, table: TableId, (tone, action): (Tone, &str), cause: String, from: TableId) {
        let (from, node) = (Some(self.node(from)), self.node(table));
        self.nodes[node].lines.push(Line { tone, action: action.to_owned(), cause, from });
    }

    fn reference(&mut self, reference: &Reference) {
        let (plan, target) = (self.plan, &self.plan.targets[reference.target]);
        let (table, parent) =
            (plan.table(reference.table), target.table.unwrap_or(plan.subject.table));
        let to = target.table.map_or(&target.label, |parent| &plan.table(parent).label);
        for rule in &reference.rules {
            let action = match (&rule.retention, rule.action) {
                (Some(retention), _) => format!("retain {}", retention.period),
                (_, Action::DeleteTarget) => "delete".to_owned(),
                (_, action) => action.name().to_owned(),
            };
            let action = if rule.when.is_some() { action + " if…" } else { action };
            let what = (Tone::of(rule), &*action);
            match rule.action {
                Action::DeleteTarget => {
                    let cause = format!("target of {}", table.place(&reference.columns));
                    self.add(parent, what, cause, reference.table);
                }
                _ => {
                    let cause = format!("{} → {to}", table.names(&reference.columns));
                    self.add(reference.table, what, cause, parent);
                }
            }
        }
    }
}

impl Map {
    /// The map of `plan`, whose policy has these stores and providers.
    pub fn of(plan: &Plan, outlets: &[Outlet]) -> Self {
        let mut map =
            Builder { plan, nodes: Vec::new(), node_of: vec![None; plan.schema.tables.len()] };
        let (tone, action) = match plan.leaves_tombstone() {
            true => (Tone::Detach, "tombstone"),
            false => (Tone::Delete, "delete"),
        };
        let (accounts, cause) = (map.node(plan.subject.table), "the account".to_owned());
        map.nodes[accounts].lines.push(Line { tone, action: action.to_owned(), cause, from: None });
        for space in &plan.spaces {
            let what = match space.delete_empty {
                true => (Tone::Delete, "delete if…"),
                false => (Tone::Keep, "report if…"),
            };
            map.add(space.table, what, "no member is left".to_owned(), plan.subject.table);
        }
        plan.references.iter().for_each(|reference| map.reference(reference));
        for (outlet, feeds) in outlets.iter().zip(&plan.outlets) {
            let templates = outlet.templates.iter().zip(feeds.iter().flatten());
            let lines = Vec::from_iter(templates.map(|(template, feed)| Line {
                tone: Tone::Outside,
                action: outlet.kind.value.clone(),
                cause: template.text.clone(),
                from: Some(map.node(plan.feeds[*feed].table)),
            }));
            map.nodes.extend(
                (!lines.is_empty()).then(|| Node { name: outlet.name.value.clone(), lines }),
            );
        }
        for node in map.nodes.iter_mut().filter(|node| node.lines.is_empty()) {
            let (action, cause) = ("keep".to_owned(), "no rule erases its rows".to_owned());
            node.lines.push(Line { tone: Tone::Keep, action, cause, from: None });
        }
        let tables = plan.schema.tables.iter().zip(&map.node_of);
        let untouched = tables.filter(|(table, node)| node.is_none() && table.is_writable());
        Self {
            untouched: untouched.map(|(table, _)| table.label.clone()).collect(),
            nodes: map.nodes,
        }
    }

    /// A tree through the map, by the shortest ways from the accounts' table. Gives the roots, and
    /// for each node its children, each with the tone of the line that leads there.
    fn tree(&self) -> (Vec<usize>, Vec<Vec<(usize, Tone)>>) {
        let mut children = vec![Vec::new(); self.nodes.len()];
        for (at, node) in self.nodes.iter().enumerate() {
            for (from, line) in node.lines.iter().filter_map(|line| Some((line.from?, line))) {
                children[from].push((at, line.tone));
            }
        }
        let (mut roots, mut is_placed) = (Vec::new(), vec![false; self.nodes.len()]);
        for root in 0..self.nodes.len() {
            if std::mem::replace(&mut is_placed[root], true) {
                continue;
            }
            roots.push(root);
            let mut queue = VecDeque::from([root]);
            while let Some(at) = queue.pop_front() {
                children[at].sort_by_key(|(child, tone)| (*tone, &self.nodes[*child].name));
                children[at].retain(|(child, _)| !std::mem::replace(&mut is_placed[*child], true));
                queue.extend(children[at].iter().map(|(child, _)| *child));
            }
        }
        (roots, children)
    }
}
