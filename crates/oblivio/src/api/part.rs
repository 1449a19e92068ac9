//! What a library contributes to the deletion of an application's accounts.

use std::sync::Arc;

use oblivio_connect::stores::Store;

use super::Oblivio;
use crate::case::Event;
use crate::context::Handler;
use crate::error::{BoxError, Error, Result};

/// A library's rules for its own tables, with the code that they need.
///
/// The application's policy names it in `include`, so a process that lacks it erases nobody.
pub struct Part {
    name: String,
    policy: String,
    cleaners: Vec<Handler>,
    stores: Vec<(String, Arc<dyn Store>)>,
}

impl std::fmt::Debug for Part {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Part").field("name", &self.name).finish_non_exhaustive()
    }
}

impl Part {
    /// `policy` is TOML with any of `[rules]`, `[spaces]`, `[recount]`, `[ignore]`, `[stores]` and
    /// `[providers]`, and `records`. As a rule's target, `@subject` is the application's table of
    /// accounts.
    pub fn new(name: impl Into<String>, policy: impl Into<String>) -> Self {
        Self { name: name.into(), policy: policy.into(), cleaners: Vec::new(), stores: Vec::new() }
    }

    /// As [`Oblivio::before_erase`]. It runs after the application's own clean-up.
    #[must_use]
    pub fn before_erase<F>(mut self, cleaner: impl Fn(Event) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = std::result::Result<(), BoxError>> + Send + 'static,
    {
        self.cleaners.push(Arc::new(move |event| Box::pin(cleaner(event))));
        self
    }

    /// As [`Oblivio::with_store`].
    #[must_use]
    pub fn with_store(mut self, name: &str, store: impl Store + 'static) -> Self {
        self.stores.push((name.to_owned(), Arc::new(store)));
        self
    }
}

impl Oblivio {
    /// Adds a library's part to the policy, which must name it in `include`.
    pub fn with_part(mut self, part: Part) -> Result<Self> {
        let known = self.context.policy().outlets.len();
        self.context.config = Arc::new(self.context.config.with_part(&part.name, &part.policy)?);
        let own = &self.context.policy().outlets[known..];
        let is_own =
            |name: &str| own.iter().any(|outlet| outlet.name.value == format!("stores.{name}"));
        if let Some((name, _)) = part.stores.iter().find(|(name, _)| !is_own(name)) {
            return Err(Error::input(format!(
                "the part `{}` has code for the store `{name}`; add `[stores.{name}]` to its \
                 policy",
                part.name
            )));
        }
        self.context.hooks.cleaners_of_parts.extend(part.cleaners);
        for (name, store) in part.stores {
            self.context.connectors.add_store(&name, store);
        }
        Ok(self)
    }
}
