//! Turns the policy's `[stores]` and `[providers]` into things that can be called.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use oblivio_connect::providers::{self, Provider};
use oblivio_connect::stores::{self, Store};
use oblivio_connect::{Kind, Settings};
use oblivio_core::finding::{Findings, Severity, suggest};
use oblivio_core::policy::{Outlet, Policy};

use crate::error::{Error, Result};
use crate::service::Oblivio;

/// The kind of a store or a provider that the application brings.
const CUSTOM: &str = "custom";

type Opened<T> = Arc<Mutex<HashMap<String, Arc<T>>>>;

/// Each is opened when it is first needed, so a process needs only the secrets that it uses.
#[derive(Clone, Default)]
pub(crate) struct Connectors {
    stores: Opened<dyn Store>,
    providers: Opened<dyn Provider>,
}

/// Reports kinds and keys that do not exist. It needs no secret and calls nobody.
pub(crate) fn validate(policy: &Policy, findings: &mut Findings) {
    for outlet in &policy.outlets {
        match outlet.is_store() {
            true => validate_keys(outlet, stores::KINDS, Outlet::STORE_KEYS, findings),
            false => validate_keys(outlet, providers::KINDS, Outlet::PROVIDER_KEYS, findings),
        }
        for template in outlet.templates.iter().filter(|_| outlet.is_store()) {
            if let Some(help) = stores::objection(&outlet.kind, &template.shape()) {
                findings.reject(
                    "bad-template",
                    &template.span,
                    format!("`{}` does not suit this kind of store", template.text),
                    help,
                );
            }
        }
    }
}

fn validate_keys<T: ?Sized>(
    outlet: &Outlet,
    kinds: &[Kind<T>],
    common: &[&str],
    findings: &mut Findings,
) {
    let (required, optional) = match kinds.iter().find(|kind| kind.name == *outlet.kind) {
        Some(kind) => (kind.required, kind.optional),
        None if *outlet.kind == CUSTOM => (&[][..], &[][..]),
        None => {
            let names: Vec<_> = kinds.iter().map(|kind| kind.name).chain([CUSTOM]).collect();
            let help = suggest(
                &outlet.kind,
                names.clone(),
                &format!("the kinds are: {}", names.join(", ")),
            );
            return findings.reject(
                "unknown-kind",
                &outlet.kind.span,
                format!("there is no kind `{}`", *outlet.kind),
                help,
            );
        }
    };
    let (known, errors) = ([common, required, optional].concat(), findings.errors());
    for (key, _) in outlet.settings.iter().filter(|(key, _)| !known.contains(&key.as_str())) {
        let help = suggest(
            key,
            known.iter().copied(),
            &format!("the keys here are: {}", known.join(", ")),
        );
        findings.reject("unknown-key", &key.span, format!("unknown key `{}`", **key), help);
    }
    // A mistyped key is probably the missing one.
    let is_sound = findings.errors() == errors;
    for key in required
        .iter()
        .filter(|key| is_sound && outlet.settings.iter().all(|(name, _)| name.value != **key))
    {
        findings.reject(
            "missing-key",
            &outlet.name.span,
            format!("`{key}` is missing"),
            format!("add `{key} = \"...\"`"),
        );
    }
}

/// A setting that says where a store is, in one spelling.
fn address(settings: &Settings, key: &str) -> Option<String> {
    if key == "path" {
        return Some(settings.path(key).ok()?.canonicalize().ok()?.display().to_string());
    }
    let text = settings.text(key).ok()?;
    // A URL's scheme and credentials make no other place, and Redis's database 0 is the default.
    let place = text.rsplit("://").next()?.rsplit('@').next()?.trim_end_matches('/');
    Some(place.trim_end_matches("/0").to_owned())
}

fn with<T: ?Sized>(opened: &Opened<T>, name: String, connector: Arc<T>) -> Opened<T> {
    let mut all = opened.lock().unwrap_or_else(PoisonError::into_inner).clone();
    all.insert(name, connector);
    Arc::new(Mutex::new(all))
}

impl Connectors {
    pub fn add_store(&mut self, name: &str, store: Arc<dyn Store>) {
        self.stores = with(&self.stores, format!("stores.{name}"), store);
    }
}

impl Oblivio {
    /// Uses `store` for `[stores.NAME]`, whose `kind` is usually `"custom"`.
    #[must_use]
    pub fn with_store(mut self, name: &str, store: impl Store + 'static) -> Self {
        self.connectors.add_store(name, Arc::new(store));
        self
    }

    /// Uses `provider` for `[providers.NAME]`, whose `kind` is usually `"custom"`.
    #[must_use]
    pub fn with_provider(mut self, name: &str, provider: impl Provider + 'static) -> Self {
        self.connectors.providers =
            with(&self.connectors.providers, format!("providers.{name}"), Arc::new(provider));
        self
    }

    pub(crate) fn store(&self, outlet: &Outlet) -> Result<Arc<dyn Store>> {
        self.connector(&self.connectors.stores, stores::KINDS, outlet)
    }

    pub(crate) fn provider(&self, outlet: &Outlet) -> Result<Arc<dyn Provider>> {
        self.connector(&self.connectors.providers, providers::KINDS, outlet)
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
        let kind = kind.ok_or_else(|| Error::general("it is the application's own, and this process does not have it; leave the case to the application's worker"))?;
        let connector = (kind.open)(&self.settings(outlet));
        let connector: Arc<T> =
            connector.map_err(|error| Error::general(error.to_string()))?.into();
        opened.insert(outlet.name.value.clone(), Arc::clone(&connector));
        Ok(connector)
    }

    fn settings(&self, outlet: &Outlet) -> Settings {
        let values = outlet.settings.iter().map(|(key, value)| (key.value.clone(), value.clone()));
        Settings { values: values.collect(), folder: self.config.folder().to_owned() }
    }

    /// Whether both lead to the same objects or users, whatever credentials and limits two stores have.
    pub(super) fn are_one_place(&self, one: &Outlet, other: &Outlet) -> bool {
        if *one.kind != *other.kind || one.settings.is_empty() {
            return false;
        }
        let (ours, theirs) = (self.settings(one), self.settings(other));
        let kind = stores::KINDS.iter().find(|kind| kind.name == *one.kind);
        let is_same = |key: &&str| {
            ours.values.get(*key) == theirs.values.get(*key)
                || address(&ours, key).is_some_and(|ours| Some(ours) == address(&theirs, key))
        };
        match kind {
            Some(kind) => kind.required.iter().all(is_same),
            None => ours.values == theirs.values,
        }
    }

    /// Fails if a setting of an outlet that is `wanted` is wrong or missing. It calls nobody.
    pub(crate) fn ensure_connectors(&self, wanted: fn(&Outlet) -> bool) -> Result<()> {
        for outlet in self
            .config
            .policy
            .outlets
            .iter()
            .filter(|outlet| wanted(outlet) && *outlet.kind != CUSTOM)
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

    /// Tries each store and provider, and changes nothing.
    pub(crate) async fn try_connectors(&self, findings: &mut Findings) {
        let mut trials = Vec::new();
        for outlet in &self.config.policy.outlets {
            trials.push(self.try_connector(outlet));
        }
        for (outlet, result) in
            self.config.policy.outlets.iter().zip(futures_util::future::join_all(trials).await)
        {
            let provider = (!outlet.is_store()).then(|| self.provider(outlet).ok()).flatten();
            if let Some((caveat, help)) = provider.and_then(|provider| provider.caveat()) {
                let message = format!("`{}` {caveat}", *outlet.name);
                findings.warn("provider-limit", &outlet.name.span, message, help);
            }
            let Err(error) = result else { continue };
            let is_absent = *outlet.kind == CUSTOM
                && self.store(outlet).is_err()
                && self.provider(outlet).is_err();
            let (severity, help) = match is_absent {
                true => (Severity::Warning, "have the application call `Oblivio::check`"),
                false => (
                    Severity::Gap,
                    "mend that; `oblivio check --offline` does not try stores and providers",
                ),
            };
            findings.add(
                severity,
                "no-connection",
                &outlet.name.span,
                format!("`{}` cannot be used: {error}", *outlet.name),
                help,
            );
        }
    }

    async fn try_connector(&self, outlet: &Outlet) -> Result<()> {
        let shapes: Vec<_> = outlet.templates.iter().map(|template| template.shape()).collect();
        match outlet.is_store() {
            true => self.store(outlet)?.check(&shapes).await?,
            false => self.provider(outlet)?.check().await?,
        }
        Ok(())
    }
}
