//! What the lower layers get in place of the public handle: the policy, the clock and the log, the
//! application's hooks, and the stores and providers.

mod connectors;
mod hooks;
mod kept;
mod stand_ins;

use std::sync::{Arc, OnceLock};

use jiff::Timestamp;
use oblivio_connect::Webhook;
use oblivio_core::plan::Plan;
use oblivio_core::policy::Policy;
use oblivio_db::Address;
use oblivio_engine::Progress;

use self::connectors::Connectors;
pub(crate) use self::hooks::Handler;
use self::hooks::Hooks;
use self::kept::WithinCache;
pub(crate) use self::kept::{Kept, KeptPlan, LONGEST_USE};
use crate::case::Recipient;
use crate::config::Config;
use crate::environment::{Environment, Notice};
use crate::error::{Answer, Error, Result};
use crate::state::{BindingCache, State, StateSettings};

/// A plan, and what keeps it from being used to erase, if anything does.
pub(crate) struct Planned {
    pub plan: Plan,
    pub misfit: Option<Error>,
}

/// Clones are cheap, and share what has been opened or learnt.
#[derive(Clone)]
pub(crate) struct Context {
    pub config: Arc<Config>,
    /// The application's database.
    pub address: Address,
    pub binding: Arc<BindingCache>,
    pub env: Environment,
    pub hooks: Hooks,
    pub connectors: Connectors,
    pub within: Arc<WithinCache>,
    webhook: Arc<OnceLock<Result<Option<Webhook>>>>,
}

impl Context {
    pub fn new(config: Config) -> Result<Self> {
        config.ensure_readable()?;
        Ok(Self {
            address: config.address()?,
            config: Arc::new(config),
            binding: Arc::default(),
            env: Environment::default(),
            hooks: Hooks::default(),
            connectors: Connectors::default(),
            within: Arc::default(),
            webhook: Arc::default(),
        })
    }

    pub fn policy(&self) -> &Policy {
        &self.config.policy
    }

    pub fn now(&self) -> Timestamp {
        self.env.now()
    }

    pub fn with_clock(mut self, clock: impl Fn() -> Timestamp + Send + Sync + 'static) -> Self {
        self.env.clock = Arc::new(clock);
        self
    }

    /// Logs a warning, which must not name anyone.
    pub fn warn(&self, detail: impl Into<String>) {
        (self.env.logger)(&Notice {
            at: self.now(),
            case: None,
            what: None,
            detail: detail.into(),
        });
    }

    pub fn progress(&self, progress: Progress) {
        (self.env.progress)(progress);
    }

    pub fn state_settings(&self) -> Result<StateSettings> {
        Ok(StateSettings {
            address: self.config.state_address()?,
            is_default_address: self.policy().state_url.is_none(),
            encryption_key: self.policy().state_key.clone(),
            policy_folder: self.config.folder().to_owned(),
            database: self.address.clone(),
            binding: Arc::clone(&self.binding),
            channels: self.channels(),
            deadline: self.policy().lifecycle.deadline,
            env: self.env.clone(),
        })
    }

    /// Fails unless `oblivio serve` could write to this person.
    pub fn ensure_can_notify(&self, to: &Recipient) -> Result<()> {
        to.ensure_fits()?;
        self.config.language(to.language.as_deref())?;
        match self.policy().mail {
            Some(_) => Ok(()),
            None => {
                Err(Error::argument("the policy has no [mail], so nobody can be notified; add it"))
            }
        }
    }

    /// The state, or `None` if none has been made yet.
    pub fn state(&self) -> Answer<'_, Option<Arc<State>>> {
        Box::pin(async { State::open(&self.state_settings()?).await })
    }

    /// The state, for a command that makes no sense without one.
    pub fn existing_state(&self) -> Answer<'_, Arc<State>> {
        Box::pin(async { State::existing(&self.state_settings()?).await })
    }

    pub fn state_or_create(&self) -> Answer<'_, Arc<State>> {
        Box::pin(async { State::open_or_create(&self.state_settings()?).await })
    }
}
