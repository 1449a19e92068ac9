//! A plan as a picture: what happens to each table, and which other table leads to it.

mod lines;
mod svg;
mod text;

use std::collections::{HashMap, VecDeque};
use std::iter::successors;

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
}

/// A table, a store or a provider.
#[derive(Clone, Debug)]
pub struct Node {
    /// Its name.
    pub name: String,
    /// Every way in which an erasure reaches it. Empty only among [`Map::untouched`].
    pub lines: Vec<Line>,
    /// What the policy says of columns that are kept or not scanned.
    pub notes: Vec<String>,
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
    /// Its condition, its time, what it writes and its reason, each with a label.
    pub facts: Vec<(&'static str, String)>,
}

/// All that a policy touches.
#[derive(Clone, Debug)]
pub struct Map {
    /// The accounts' table first.
    pub nodes: Vec<Node>,
    /// The tables that no rule reaches.
    pub untouched: Vec<Node>,
}

impl Node {
    /// Its colour.
    pub fn tone(&self) -> Tone {
        self.lines.iter().map(|line| line.tone).min().unwrap_or(Tone::Keep)
    }
}

impl Map {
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
        let line = |from: &usize| Line { from: Some(*from), ..Line::new(Tone::Delete, "", "") };
        let node = |(name, from): &(&str, &[usize])| Node {
            name: (*name).to_owned(),
            lines: from.iter().map(line).collect(),
            notes: Vec::new(),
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
