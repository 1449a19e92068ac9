//! Cuts work into groups, and a group that fails into halves, until the one at fault is alone.

use std::ops::Range;

use crate::error::{Cause, Error};

/// How often in all a group is tried again because another process was quicker.
const MOST_RACES: usize = 20;

pub(crate) struct Parts {
    /// The next one is last.
    pending: Vec<Range<usize>>,
    races: usize,
}

impl Parts {
    pub fn new(count: usize) -> Self {
        let starts = (0..count).step_by(oblivio_sql::MOST_SUBJECTS).rev();
        Self {
            pending: starts
                .map(|start| start..count.min(start + oblivio_sql::MOST_SUBJECTS))
                .collect(),
            races: 0,
        }
    }

    pub fn next(&mut self) -> Option<Range<usize>> {
        self.pending.pop()
    }

    /// Whether `part` will be tried again after `error`, whole or in halves.
    pub fn retry(&mut self, part: &Range<usize>, error: &Error) -> bool {
        let middle = part.start.midpoint(part.end);
        match error.cause {
            Cause::Race if self.races < MOST_RACES => {
                self.races += 1;
                self.pending.push(part.clone());
            }
            Cause::Subject if part.len() > 1 => {
                self.pending.extend([middle..part.end, part.start..middle])
            }
            _ => return false,
        }
        true
    }
}
