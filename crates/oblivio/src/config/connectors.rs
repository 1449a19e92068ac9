//! What the policy's `[stores]` and `[providers]` say, as far as that needs no call to any of them.

use std::path::Path;

use oblivio_connect::providers::Outline;
use oblivio_connect::{Kind, Settings, providers, stores};
use oblivio_core::finding::{Findings, Severity, suggest};
use oblivio_core::policy::{Outlet, Policy, Role};

use super::Config;
use crate::error::{Error, Result};

/// The kind of a store or a provider that the application brings.
const CUSTOM: &str = "custom";
const FOLDER: &str = "folder";

/// What is wrong with a provider that [may lift bans](Config::may_lift_bans).
pub(crate) const LIFTS_BANS: &str =
    "cannot see who is blocked, so a cancel would lift an earlier ban too";
pub(crate) const LIFTS_BANS_FIX: &str = "add `exists` with `blocked`; or `skip = \"suspend\"`; \
    or, if nobody else bans users there, `lift_any_ban = true`";

/// Reports kinds and keys that do not exist, and skips the steps that a kind does not have. It needs
/// no secret and calls nobody.
pub(crate) fn validate_connectors(policy: &mut Policy, findings: &mut Findings) {
    for outlet in &mut policy.outlets {
        let (outline, errors) = (outline(outlet), findings.errors());
        if let Role::Provider { skips_suspend, skips_revoke, .. } = &mut outlet.role
            && outline.only_deletes
        {
            (*skips_suspend, *skips_revoke) = (true, true);
        }
        match outlet.is_store() {
            true => validate_keys(outlet, stores::KINDS, Outlet::STORE_KEYS, findings),
            false => validate_keys(outlet, &providers::KINDS, Outlet::PROVIDER_KEYS, findings),
        }
        if outline.lacks_credentials && findings.errors() == errors {
            let help = "add `key = \"...\"` for a bearer token, or `user` or `headers`";
            findings.reject("missing-key", &outlet.name.span, "`key` is missing", help);
        }
        for template in outlet.templates.iter().filter(|_| outline.ignores_case) {
            let message = format!(
                "`{}` ignores letter case, so `{}` could lead to another account's user",
                *outlet.name, template.text
            );
            let help = "name an identifier instead, as in `id = \"{@email}\"`";
            findings.reject("bad-template", &template.span, message, help);
        }
        if may_lift_bans(outlet) {
            let message = format!("`{}` {LIFTS_BANS}", *outlet.name);
            findings.add(Severity::Gap, "lifts-bans", &outlet.name.span, message, LIFTS_BANS_FIX);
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

pub(crate) fn is_custom(outlet: &Outlet) -> bool {
    *outlet.kind == CUSTOM
}

/// Whether `a//b` and `a/b` are one object there. In a bucket they are two.
pub(crate) fn is_file_system(outlet: &Outlet) -> bool {
    *outlet.kind == FOLDER
}

/// Whether it is a provider that is only looked at.
pub(crate) fn is_read_only(outlet: &Outlet) -> bool {
    matches!(outlet.role, Role::Provider { read_only: true, .. })
}

/// Whether suspending or revoking has to do with it.
pub(crate) fn gives_access(outlet: &Outlet) -> bool {
    matches!(
        outlet.role,
        Role::Store { at_revoke: true, .. } | Role::Provider { read_only: false, .. }
    ) && !outline(outlet).only_deletes
}

fn outline(outlet: &Outlet) -> Outline {
    Outline::of(&outlet.kind, &settings_of(outlet, Path::new("")))
}

fn may_lift_bans(outlet: &Outlet) -> bool {
    outlet.may_suspend() && outline(outlet).may_lift_bans
}

impl Config {
    pub fn settings(&self, outlet: &Outlet) -> Settings {
        settings_of(outlet, self.folder())
    }

    /// If the two can reach the same objects or users, what to put before the keys of each to
    /// compare them. That is nothing, unless one is a folder inside the other.
    pub fn shared_roots(&self, one: &Outlet, other: &Outlet) -> Option<[String; 2]> {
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

    /// Whether both lead to the same objects or users, whatever credentials and limits two stores
    /// have.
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

    /// Whether undoing a suspension there could lift a ban that the policy has not given up.
    pub fn may_lift_bans(&self, outlet: &Outlet) -> bool {
        may_lift_bans(outlet)
    }

    /// Fails unless the policy says how each suspension is undone. An erasure needs no such choice.
    pub fn ensure_reversible(&self) -> Result<()> {
        let undecided = self.policy.outlets.iter().find(|outlet| self.may_lift_bans(outlet));
        undecided.map_or(Ok(()), |outlet| {
            Err(Error::input(format!("`{}` {LIFTS_BANS}; {LIFTS_BANS_FIX}", *outlet.name)))
        })
    }
}
