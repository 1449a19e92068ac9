//! Opens the stores and providers that the policy names.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use oblivio_connect::Kind;
use oblivio_connect::providers::{self, Provider};
use oblivio_connect::stores::{self, Store};
use oblivio_core::policy::Outlet;

use super::Context;
use crate::config::is_custom;
use crate::error::{Error, Result};

type Opened<T> = Arc<Mutex<HashMap<String, Arc<T>>>>;

/// Each is opened when it is first needed, so a process needs only the secrets that it uses.
#[derive(Clone, Default)]
pub(crate) struct Connectors {
    stores: Opened<dyn Store>,
    providers: Opened<dyn Provider>,
}

fn with<T: ?Sized>(opened: &Opened<T>, name: String, connector: Arc<T>) -> Opened<T> {
    let mut all = opened.lock().unwrap_or_else(PoisonError::into_inner).clone();
    all.insert(name, connector);
    Arc::new(Mutex::new(all))
}

impl Connectors {
    pub fn add_provider(&mut self, name: &str, provider: Arc<dyn Provider>) {
        self.providers = with(&self.providers, format!("providers.{name}"), provider);
    }

    pub fn add_store(&mut self, name: &str, store: Arc<dyn Store>) {
        self.stores = with(&self.stores, format!("stores.{name}"), store);
    }
}

impl Context {
    pub fn store(&self, outlet: &Outlet) -> Result<Arc<dyn Store>> {
        self.connector(&self.connectors.stores, stores::KINDS, outlet)
    }

    pub fn provider(&self, outlet: &Outlet) -> Result<Arc<dyn Provider>> {
        self.connector(&self.connectors.providers, &providers::KINDS, outlet)
    }

    fn connector<T: ?Sized>(
        &self,
        opened: &Opened<T>,
        kinds: &[Kind<T>],
        outlet: &Outlet,
    ) -> Result<Arc<T>> {
        let mut opened = opened.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(connector) = opened.get(&*outlet.name) {
            return Ok(Arc::clone(connector));
        }
        let kind = kinds.iter().find(|kind| kind.name == *outlet.kind);
        let kind = kind.ok_or_else(|| {
            Error::general(
                "it is the application's own, and this process does not have it; leave the case \
                 to the application's worker",
            )
        })?;
        let connector = (kind.open)(&self.config.settings(outlet));
        let connector: Arc<T> =
            connector.map_err(|error| Error::general(error.to_string()))?.into();
        opened.insert(outlet.name.value.clone(), Arc::clone(&connector));
        Ok(connector)
    }

    /// Fails if a setting of an outlet that is `wanted` is wrong or missing. It calls nobody.
    pub fn ensure_connectors(&self, wanted: fn(&Outlet) -> bool) -> Result<()> {
        for outlet in
            self.config.policy.outlets.iter().filter(|outlet| wanted(outlet) && !is_custom(outlet))
        {
            let opened = if outlet.is_store() {
                self.store(outlet).map(drop)
            } else {
                self.provider(outlet).map(drop)
            };
            opened.map_err(|error| Error::input(format!("in [{}], {error}", *outlet.name)))?;
        }
        Ok(())
    }
}
