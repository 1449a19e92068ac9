//! Finds the keys under any number of prefixes, in one pass over each primary.

use std::collections::{BTreeSet, HashSet};

use super::layout::Layout;
use super::node::{Address, Connection, Nodes};
use super::{PAGE, object_of};
use crate::Result;
use crate::stores::Object;

/// A pass that is under way.
pub(super) struct Scan<'a> {
    nodes: &'a Nodes,
    /// Sorted, and none begins with another.
    prefixes: Vec<&'a [u8]>,
    pattern: Vec<u8>,
    /// Read when the pass begins.
    layout: Option<Layout>,
    unvisited: BTreeSet<Address>,
    /// A cursor means nothing to another process, so a lost connection ends the pass.
    current: Option<(Connection, u64)>,
    /// `SCAN` can give a key twice.
    seen: HashSet<Vec<u8>>,
    found: Vec<Object>,
}

impl<'a> Scan<'a> {
    pub fn new(nodes: &'a Nodes, prefixes: Vec<&'a [u8]>) -> Self {
        Self {
            nodes,
            pattern: pattern(&prefixes),
            prefixes,
            layout: None,
            unvisited: BTreeSet::new(),
            current: None,
            seen: HashSet::new(),
            found: Vec::new(),
        }
    }

    /// None once all is found.
    pub async fn next_page(&mut self) -> Result<Option<Vec<Object>>> {
        if self.layout.is_none() && !self.prefixes.is_empty() {
            self.unvisited = self.layout.insert(Layout::read(self.nodes).await?).primaries();
        }
        while self.found.len() < PAGE {
            if let Some((node, cursor)) = self.current.take() {
                self.step(node, cursor).await?;
            } else if let Some(address) = self.unvisited.pop_first() {
                self.current = Some((self.nodes.primary(&address).await?, 0));
            } else {
                break;
            }
        }
        if !self.found.is_empty() {
            return Ok(Some(self.found.split_off(self.found.len().saturating_sub(PAGE))));
        }
        if let Some(layout) = &self.layout {
            layout.ensure_unchanged(self.nodes).await?;
        }
        Ok(None)
    }

    async fn step(&mut self, mut node: Connection, cursor: u64) -> Result<()> {
        let mut command = redis::cmd("SCAN");
        command.arg(cursor).arg("MATCH").arg(&self.pattern).arg("COUNT").arg(PAGE);
        let answer = command.query_async(&mut node).await;
        let (cursor, keys): (u64, Vec<Vec<u8>>) =
            answer.map_err(|error| self.nodes.explain("SCAN", &error))?;
        for key in keys {
            if self.covers(&key) && !self.seen.contains(&key) {
                self.found.push(object_of(&key));
                self.seen.insert(key);
            }
        }
        self.current = (cursor != 0).then_some((node, cursor));
        Ok(())
    }

    fn covers(&self, key: &[u8]) -> bool {
        let before = &self.prefixes[..self.prefixes.partition_point(|prefix| *prefix <= key)];
        before.last().is_some_and(|prefix| key.starts_with(prefix))
    }
}

/// A glob that matches every key under `prefixes`, and few others. It only saves traffic:
/// [`Scan::covers`] decides.
fn pattern(prefixes: &[&[u8]]) -> Vec<u8> {
    let mut pattern = Vec::new();
    for at in 0..prefixes.iter().map(|prefix| prefix.len()).min().unwrap_or(0) {
        let mut is_used = [false; 256];
        prefixes.iter().for_each(|prefix| is_used[usize::from(prefix[at])] = true);
        let bytes: Vec<u8> = (0..=u8::MAX).filter(|byte| is_used[usize::from(*byte)]).collect();
        match bytes[..] {
            [byte] if b"*?[]\\".contains(&byte) => pattern.extend([b'\\', byte]),
            [byte] => pattern.push(byte),
            // Between brackets, other characters can have a meaning.
            _ if bytes.iter().all(u8::is_ascii_alphanumeric) => {
                pattern.extend([b"[", &bytes[..], b"]"].concat());
            }
            _ => pattern.push(b'?'),
        }
    }
    pattern.push(b'*');
    pattern
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_pattern_is_as_narrow_as_the_prefixes_allow() {
        assert_eq!(pattern(&[br"a*?[]\:"]), br"a\*\?\[\]\\:*");
        assert_eq!(pattern(&[b"user:1:", b"user:2:"]), b"user:[12]:*");
        assert_eq!(pattern(&[b"ab:1:", b"c:1:"]), b"[ac]???*");
    }
}
