//! Opens a handle on another database than the policy's, or with a state that is not kept.

use std::path::Path;

use super::Oblivio;
use crate::config::Config;
use crate::context::Context;
use crate::error::Result;

/// What [`Oblivio::open_with`] puts in the place of the policy's own settings.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct OpenOptions {
    /// The application's database, as `[database] url` would give it. With a state in memory it may
    /// be `":memory:"`, for an SQLite database that only [`Oblivio::erase_within`] can reach.
    pub database_url: Option<String>,
    /// For tests: begins with an empty state, which goes with the handle's last clone. The policy's
    /// stores and providers are then empty ones, and its webhook is not called.
    pub state_in_memory: bool,
    /// The stores and providers that such a test really uses, by name, and `"webhook"` for that.
    pub real_in_tests: Vec<String>,
}

impl Oblivio {
    /// As [`Oblivio::open`], with options.
    pub fn open_with(path: impl AsRef<Path>, options: &OpenOptions) -> Result<Self> {
        let mut config = Config::read(path.as_ref())?;
        if options.state_in_memory {
            config.keep_state_in_memory()?;
        }
        options.database_url.iter().for_each(|url| config.use_database(url));
        let context = match options.state_in_memory {
            true => Context::with_stand_ins(config, &options.real_in_tests)?,
            false => Context::new(config)?,
        };
        Ok(Self { context })
    }

    /// Whether it was opened with [`OpenOptions::state_in_memory`].
    pub fn is_state_in_memory(&self) -> bool {
        self.context.config.scratch.is_some()
    }
}
