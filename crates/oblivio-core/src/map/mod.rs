//! A plan as a picture: what happens to each table, and which other table leads to it.

mod svg;
mod text;

use std::collections::{HashMap, VecDeque};
use std::iter::successors;

use crate::plan::{Plan, Reference, Rule};
use crate::policy::{Action, Outlet};
use crate::schema::TableId;

/// What a box or a line is coloured by. A box with several takes the one listed first here.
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
            Action::Keep if rule.is_inert() => Self::Keep,
            Action::Keep => Self::Detach,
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

    fn add(&mut self, table: TableId, tone: Tone, action: &str, cause: String, from: TableId) {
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
                (_, Action::Keep) if !rule.is_inert() => "overwrite".to_owned(),
                (_, action) => action.name().to_owned(),
            };
            let action = if rule.when.is_some() { action + " if…" } else { action };
            let tone = Tone::of(rule);
            match rule.action {
                Action::DeleteTarget => {
                    let cause = format!("target of {}", table.place(&reference.columns));
                    self.add(parent, tone, &action, cause, reference.table);
                }
                _ => {
                    let cause = format!("{} → {to}", table.names(&reference.columns));
                    self.add(reference.table, tone, &action, cause, parent);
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
            let (tone, action) = match space.delete_empty {
                true => (Tone::Delete, "delete if…"),
                false => (Tone::Keep, "report if…"),
            };
            map.add(space.table, tone, action, "no member is left".to_owned(), plan.subject.table);
        }
        plan.references.iter().for_each(|reference| map.reference(reference));
        for (outlet, template_inputs) in outlets.iter().zip(&plan.outlets) {
            let templates = outlet.templates.iter().zip(template_inputs.iter().flatten());
            let lines = Vec::from_iter(templates.map(|(template, input)| Line {
                tone: Tone::Outside,
                action: outlet.kind.value.clone(),
                cause: template.text.clone(),
                from: Some(map.node(plan.template_inputs[*input].table)),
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

    /// For each node, the one that it hangs from, with the tone of the line that leads from there.
    fn parents(&self) -> Vec<Option<(usize, Tone)>> {
        let mut lines = vec![Vec::new(); self.nodes.len()];
        for (at, node) in self.nodes.iter().enumerate() {
            node.lines
                .iter()
                .filter_map(|line| Some((line.from?, line.tone)))
                .for_each(|(from, tone)| lines[from].push((at, tone)));
        }
        let (mut parents, mut is_placed) =
            (vec![None; self.nodes.len()], vec![false; self.nodes.len()]);
        for root in 0..self.nodes.len() {
            let mut queue = VecDeque::from_iter(
                (!std::mem::replace(&mut is_placed[root], true)).then_some(root),
            );
            while let Some(at) = queue.pop_front() {
                for (child, tone) in lines[at].iter().copied() {
                    if !std::mem::replace(&mut is_placed[child], true) {
                        parents[child] = Some((at, tone));
                        queue.push_back(child);
                    }
                }
            }
        }
        // Nearly every table points at the accounts, so another parent that deletes its rows is the
        // more informative one to draw.
        for (at, node) in self.nodes.iter().enumerate() {
            let is_apart = |from: &usize| {
                *from != 0 && successors(Some(*from), |up| Some(parents[*up]?.0)).all(|up| up != at)
            };
            let other = node
                .lines
                .iter()
                .filter(|line| line.tone == Tone::Delete)
                .filter_map(|line| line.from)
                .find(is_apart);
            if let (Some(from), Some((0, _))) = (other, parents[at]) {
                parents[at] = Some((from, Tone::Delete));
            }
        }
        parents
    }

    /// A tree through the map, with each node after its parent.
    fn branches(&self) -> Vec<Branch> {
        let (parents, mut children) = (self.parents(), HashMap::<_, Vec<_>>::new());
        for (at, parent) in parents.iter().enumerate() {
            children.entry(parent.map(|(parent, _)| parent)).or_default().push(at);
        }
        let mut below = |parent, depth| {
            let mut nodes = children.remove(&parent).unwrap_or_default();
            nodes.sort_by_key(|at| (*at != 0, self.nodes[*at].tone(), &self.nodes[*at].name));
            nodes.into_iter().rev().map(move |node| (node, depth))
        };
        let (mut pending, mut branches) = (Vec::from_iter(below(None, 0)), Vec::new());
        while let Some((node, depth)) = pending.pop() {
            let waiting = pending.len();
            pending.extend(below(Some(node), depth + 1));
            branches.push(Branch {
                node,
                depth,
                parent: parents[node],
                is_leaf: pending.len() == waiting,
            });
        }
        branches
    }

    /// The nodes in the order of the picture, each with its depth.
    pub fn outline(&self) -> Vec<(usize, &Node)> {
        self.branches().iter().map(|branch| (branch.depth, &self.nodes[branch.node])).collect()
    }
}

/// A node's place in the tree.
struct Branch {
    node: usize,
    depth: usize,
    parent: Option<(usize, Tone)>,
    is_leaf: bool,
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each table with those that delete it.
    fn outline(tables: &[(&str, &[usize])]) -> Vec<String> {
        let line = |from: &usize| Line {
            tone: Tone::Delete,
            action: String::new(),
            cause: String::new(),
            from: Some(*from),
        };
        let node = |(name, from): &(&str, &[usize])| Node {
            name: (*name).to_owned(),
            lines: from.iter().map(line).collect(),
        };
        let map = Map { nodes: tables.iter().map(node).collect(), untouched: Vec::new() };
        assert_eq!(map.to_svg().matches("<rect").count(), tables.len());
        map.outline().iter().map(|(depth, node)| "-".repeat(*depth) + &node.name).collect()
    }

    #[test]
    fn a_table_hangs_from_what_else_takes_it_along() {
        let tables: [(_, &[_]); 4] =
            [("users", &[]), ("replies", &[0, 2]), ("posts", &[0]), ("keys", &[0])];
        assert_eq!(outline(&tables), ["users", "-keys", "-posts", "--replies"]);
    }

    #[test]
    fn cycles_and_islands_are_drawn_once() {
        let tables: [(_, &[_]); 5] =
            [("users", &[1]), ("a", &[0, 1, 2]), ("b", &[0, 1]), ("c", &[4]), ("d", &[3])];
        assert_eq!(outline(&tables), ["users", "-b", "--a", "c", "-d"]);
    }
}
