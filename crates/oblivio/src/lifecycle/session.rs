//! The connections that a command holds while it runs.

use std::sync::Arc;

use super::StepContext;
use super::clock_check::with_checked_clock;
use crate::context::Context;
use crate::error::Result;
use crate::journal::Journal;
use crate::source::{Database, Need, Planned, SqlSource};
use crate::state::{Lease, State};

/// For a command that changes cases.
pub(crate) struct CommandSession {
    context: Context,
    database: Database,
    state: Arc<State>,
    lease: Lease,
}

impl CommandSession {
    pub fn new(context: Context, database: Database, state: Arc<State>) -> Self {
        Self { context, database, lease: state.lease(), state }
    }

    /// For a command that erases. It fails if this machine's clock cannot be trusted.
    pub async fn for_erasing(
        context: &Context,
        mut database: Database,
        state: Arc<State>,
    ) -> Result<Self> {
        let context =
            with_checked_clock(context, &mut database.connection.source(), &state).await?;
        Ok(Self::new(context, database, state))
    }

    pub fn parts(&mut self) -> (StepContext<'_>, SqlSource<'_>) {
        let Database { connection, planned } = &mut self.database;
        (StepContext::new(&self.context, &self.state, planned, &self.lease), connection.source())
    }

    pub async fn close(self) {
        // If this fails the lease runs out by itself.
        let _ = self.state.release(&self.lease).await;
        drop(self.lease);
        self.database.connection.close().await;
        self.state.close().await;
    }
}

/// For a command that changes no case, and so works without a state too.
pub(crate) struct ReadSession<'a> {
    pub context: &'a Context,
    pub database: Database,
    pub state: Option<Arc<State>>,
}

impl<'a> ReadSession<'a> {
    pub async fn new(context: &'a Context, database: Database) -> Result<Self> {
        Ok(Self { context, database, state: context.state().await? })
    }

    pub fn parts(&mut self) -> (Journal<'_>, SqlSource<'_>) {
        let Database { connection, planned } = &mut self.database;
        (Journal::new(self.context, &planned.plan, self.state.as_deref()), connection.source())
    }

    pub async fn close(self) {
        self.database.connection.close().await;
        if let Some(state) = self.state {
            state.close().await;
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Process {
    Command,
    /// A worker or a gate, whose operator may not notice that the state is a new one.
    LongRunning,
}

/// The state, which is made if there is none, once the policy is seen to fit the database.
pub(crate) async fn state_or_new(context: &Context, process: Process) -> Result<Arc<State>> {
    if let Some(state) = context.state().await? {
        return Ok(state);
    }
    // A state is bound to its database, so that must be the right one.
    Planned::fetch(context, Need::Access).await?;
    if process == Process::LongRunning {
        let place = context.config.state_address()?;
        context.warn(format!(
            "making a new state at {place}; if there was one before, its requests and its ledger \
             are not in this one"
        ));
    }
    context.state_or_create().await
}
