//! Cuts work into groups, and a group that fails into halves, until the item at fault is alone.

use oblivio_engine::MOST_SUBJECTS;

use crate::error::{Cause, Error, Result};
use crate::source::Source;

/// How often in all a group is tried again because another process was quicker.
const MOST_RACES: usize = 20;

/// Hands out groups of `items`, and gathers one result for each item, in order.
pub(crate) struct Groups<'a, Item, Output> {
    /// The next one is last.
    pending: Vec<&'a [Item]>,
    races: usize,
    /// Whether a group that fails may be tried in halves.
    pub may_split: bool,
    pub results: Vec<Output>,
}

impl<'a, Item, Output> Groups<'a, Item, Output> {
    pub fn new(items: &'a [Item]) -> Self {
        let pending = items.chunks(MOST_SUBJECTS).rev().collect();
        Self { pending, races: 0, may_split: true, results: Vec::new() }
    }

    pub fn next(&mut self) -> Option<&'a [Item]> {
        self.pending.pop()
    }

    /// Takes what came of a group. Returns the error if the group has failed for good, and the
    /// caller must then add its results.
    pub async fn record_or_split(
        &mut self,
        source: &mut dyn Source,
        group: &'a [Item],
        result: Result<Vec<Output>>,
    ) -> Option<Error> {
        let error = match result {
            Ok(results) => {
                self.results.extend(results);
                return None;
            }
            Err(error) => error,
        };
        source.recover().await;
        match error.cause {
            Cause::Race if self.races < MOST_RACES => {
                self.races += 1;
                self.pending.push(group);
            }
            Cause::Subject if self.may_split && group.len() > 1 => {
                let (first, second) = group.split_at(group.len() / 2);
                self.pending.extend([second, first]);
            }
            _ => return Some(error),
        }
        None
    }
}
