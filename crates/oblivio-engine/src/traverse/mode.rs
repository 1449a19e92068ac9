//! What a traversal is for.

use jiff::Timestamp;
use oblivio_core::plan::{Plan, ReferenceId};
use oblivio_core::policy::Stage;
use oblivio_core::schema::TableId;

use super::row_plan::RowPlan;

/// What a [`Traversal`](super::Traversal) is for, which decides the rules that it follows and what
/// it locks.
#[derive(Clone, Copy)]
pub(crate) enum Mode<'a> {
    /// The whole plan with its refusals, without locks.
    Plan,
    /// The same, in the transaction that is to carry it out. Every row that is to change is locked.
    LockedPlan,
    /// After a locked plan has been carried out: only the spaces and `delete_target` rows, which that
    /// may have freed.
    Leftovers,
    /// Only the rules that lead to those of a stage before the erasure, or from them.
    Stage(Stage),
    /// Only the rules that lead to the rows which this reference's `block` applies to.
    Blocks(ReferenceId),
    /// Only marks the rows that would be erased or changed.
    MarkOnly {
        /// The time by which retention periods are judged.
        at: Timestamp,
        /// Follows only the rules that lead to rows of these tables, if any are given.
        towards: Option<&'a [TableId]>,
    },
    /// Part of a plan again, in a write transaction. Every row that is read is locked.
    Write(WriteMode<'a>),
}

/// How a write transaction follows its part of the plan.
#[derive(Clone, Copy)]
pub(crate) struct WriteMode<'a> {
    pub planned: &'a RowPlan,
    pub targets: Targets,
    /// Whether [sweepable](oblivio_core::plan::Reference::sweepable) rows are deleted as they are
    /// found, which saves a statement for each leaf. The caller must be able to roll that back.
    pub deletes_leaves: bool,
    /// The most rows that it may take along paths.
    pub most_rows: Option<usize>,
    /// The stage before the erasure that it serves, if any.
    pub stage: Option<Stage>,
}

/// What becomes of the rows that `delete_target` frees.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Targets {
    /// They are erased in the same transaction.
    Erase,
    /// They are noted for a later round.
    Note,
}

impl<'a> Mode<'a> {
    /// In a write transaction, the plan that it carries out.
    pub fn planned(self) -> Option<&'a RowPlan> {
        match self {
            Self::Write(write) => Some(write.planned),
            _ => None,
        }
    }

    pub fn stage(self) -> Option<Stage> {
        match self {
            Self::Stage(stage) => Some(stage),
            Self::Write(write) => write.stage,
            _ => None,
        }
    }

    pub fn erases_targets(self, plan: &Plan) -> bool {
        match self {
            Self::Stage(stage) => plan.has_stage(stage),
            Self::Write(write) => write.targets == Targets::Erase,
            Self::Blocks(_) => false,
            Self::Plan | Self::LockedPlan | Self::Leftovers | Self::MarkOnly { .. } => true,
        }
    }

    pub fn deletes_leaves(self) -> bool {
        matches!(self, Self::Write(write) if write.deletes_leaves)
    }

    /// Whether it follows every rule, and so can tell who would lose by them.
    pub fn is_complete(self) -> bool {
        matches!(self, Self::Plan | Self::LockedPlan | Self::Leftovers | Self::Write(_))
    }

    /// For each reference, whether it is searched.
    pub fn references(self, plan: &Plan) -> Vec<bool> {
        match self {
            Self::Stage(stage) => plan.references_at(stage),
            Self::MarkOnly { towards: Some(tables), .. } => plan.references_to(tables),
            Self::Blocks(id) => {
                let parent = plan.targets[plan.references[id].target].table;
                let mut relevant = plan.references_to(parent.as_slice());
                relevant[id] = true;
                relevant
            }
            _ => vec![true; plan.references.len()],
        }
    }
}
