//! Turns the policy's `[stores]` and `[providers]` into things that can be called.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use oblivio_connect::providers::{self, Provider};
use oblivio_connect::stores::{self, Store};
use oblivio_connect::{Kind, Settings};
use oblivio_core::finding::{Findings, Severity, suggest};
use oblivio_core::policy::{Outlet, Policy};

use crate::error::{Error, Result};
use crate::service::Oblivio;

/// The kind of a store or a provider that the application brings.
pub(super) const CUSTOM: &str = "custom";

/// What is wrong with a provider that [may lift bans](Oblivio::may_lift_bans), and the choices.
pub(super) const UNDECIDED_BANS: (&str, &str) = (
    "cannot see who is blocked, so a cancel would lift an earlier ban too",
    "add `exists` with `blocked`; or `skip = \"suspend\"`; or, if nobody else bans users there, \
     `lift_any_ban = true`",
);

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
        if may_lift_bans(outlet, &settings_of(outlet, Path::new(""))) {
            let (why, help) = UNDECIDED_BANS;
            let message = format!("`{}` {why}", *outlet.name);
            findings.add(Severity::Gap, "lifts-bans", &outlet.name.span, message, help);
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

fn settings_of(outlet: &Outlet, folder: &Path) -> Settings {
    let values = outlet.settings.iter().map(|(key, value)| (key.value.clone(), value.clone()));
    Settings { values: values.collect(), folder: folder.to_owned() }
}

fn may_lift_bans(outlet: &Outlet, settings: &Settings) -> bool {
    outlet.may_suspend() && providers::may_lift_bans(&outlet.kind, settings)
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
        settings_of(outlet, self.config.folder())
    }

    /// If the two can reach the same objects or users, what to put before the keys of each to
    /// compare them. That is nothing, unless one is a folder inside the other.
    pub(super) fn common_ground(&self, one: &Outlet, other: &Outlet) -> Option<[String; 2]> {
        if self.are_one_place(one, other) {
            return Some(Default::default());
        }
        let root = |outlet: &Outlet| {
            let path = stores::location(&outlet.kind, &self.settings(outlet), "path");
            Some(path?.trim_end_matches('/').to_owned() + "/")
        };
        let (ours, theirs) = (root(one)?, root(other)?);
        (ours.starts_with(&theirs) || theirs.starts_with(&ours)).then_some([ours, theirs])
    }

    /// Whether both lead to the same objects or users, whatever credentials and limits two stores have.
    fn are_one_place(&self, one: &Outlet, other: &Outlet) -> bool {
        if *one.kind != *other.kind || one.settings.is_empty() {
            return false;
        }
        let (ours, theirs) = (self.settings(one), self.settings(other));
        let kind = stores::KINDS.iter().find(|kind| kind.name == *one.kind);
        let is_same = |key: &&str| {
            let location = |settings| stores::location(&one.kind, settings, key);
            ours.values.get(*key) == theirs.values.get(*key)
                || location(&ours).is_some_and(|ours| Some(ours) == location(&theirs))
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

    /// Whether undoing a suspension there could lift a ban that the policy has not given up.
    pub(super) fn may_lift_bans(&self, outlet: &Outlet) -> bool {
        may_lift_bans(outlet, &self.settings(outlet))
    }

    /// Fails unless the policy says how each suspension is undone. An erasure needs no such choice.
    pub(crate) fn ensure_reversible(&self) -> Result<()> {
        let undecided = self.config.policy.outlets.iter().find(|outlet| self.may_lift_bans(outlet));
        undecided.map_or(Ok(()), |outlet| {
            let (why, help) = UNDECIDED_BANS;
            Err(Error::input(format!("`{}` {why}; {help}", *outlet.name)))
        })
    }
}
