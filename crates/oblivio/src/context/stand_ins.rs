//! Keeps tests from the policy's stores, providers, webhook and other databases, where their ids are real
//! people's.

use std::sync::Arc;

use futures_util::future::{BoxFuture, ok};
use futures_util::stream;
use oblivio_connect::Result;
use oblivio_connect::providers::{Call, Presence, Provider};
use oblivio_connect::stores::{Object, Pages, Removal, Store, Target};

use super::{Connectors, Context};
use crate::config::Config;
use crate::error::Error;

/// The name by which a test asks for the real `[events] webhook`.
const WEBHOOK: &str = "webhook";

/// A store with no objects, and a provider with no users.
struct Empty;

impl Store for Empty {
    fn check<'a>(&'a self, _: &'a [String]) -> BoxFuture<'a, Result<()>> {
        Box::pin(ok(()))
    }

    fn find<'a>(&'a self, _: &'a [Target]) -> Pages<'a> {
        Box::pin(stream::empty())
    }

    fn remove<'a>(&'a self, _: &'a [Object], _: &'a str) -> BoxFuture<'a, Result<Vec<Removal>>> {
        Box::pin(ok(Vec::new()))
    }
}

impl Provider for Empty {
    fn check(&self) -> BoxFuture<'_, Result<()>> {
        Box::pin(ok(()))
    }

    fn look_up<'a>(&'a self, _: &'a str) -> BoxFuture<'a, Result<Presence>> {
        Box::pin(ok(Presence::Absent))
    }

    fn suspend<'a>(&'a self, _: Call<'a>) -> BoxFuture<'a, Result<()>> {
        Box::pin(ok(()))
    }

    fn reinstate<'a>(&'a self, _: Call<'a>) -> BoxFuture<'a, Result<()>> {
        Box::pin(ok(()))
    }

    fn revoke_sessions<'a>(&'a self, _: Call<'a>) -> BoxFuture<'a, Result<()>> {
        Box::pin(ok(()))
    }

    fn delete<'a>(&'a self, _: Call<'a>) -> BoxFuture<'a, Result<()>> {
        Box::pin(ok(()))
    }
}

impl Context {
    /// A context that reaches only those of the policy's services which are named in `real`.
    pub fn with_stand_ins(mut config: Config, real: &[String]) -> crate::error::Result<Self> {
        let is_real = |name: &str| real.iter().any(|it| it == name);
        if let Some(events) = config.policy.events.as_mut().filter(|_| !is_real(WEBHOOK))
            && events.webhook.take().is_some()
        {
            events.before_erase = false;
        }
        let mut unknown = Vec::from_iter(real.iter().filter(|name| *name != WEBHOOK));
        for database in config.policy.databases.clone() {
            unknown.retain(|it| **it != *database.name);
            if !is_real(&database.name) {
                config.policy.remove_database(&database);
            }
        }
        let mut connectors = Connectors::default();
        for outlet in &mut config.policy.outlets {
            let name = outlet.name.split_once('.').map_or("", |(_, name)| name);
            unknown.retain(|it| *it != name);
            outlet.may_be_empty |= !is_real(name);
            match outlet.is_store() {
                _ if is_real(name) => {}
                true => connectors.add_store(name, Arc::new(Empty)),
                false => connectors.add_provider(name, Arc::new(Empty)),
            }
        }
        if let Some(name) = unknown.first() {
            return Err(Error::input(format!(
                "`{name}` is to be real in tests, but the policy has no such store, provider or database; \
                 give names as in `uploads` for [stores.uploads], or `{WEBHOOK}`"
            )));
        }
        Ok(Self { connectors, ..Self::new(config)? })
    }
}
