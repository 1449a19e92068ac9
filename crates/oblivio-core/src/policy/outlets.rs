//! Reads `[stores]` and `[providers]`. Settings that belong to one kind are passed on unchecked.

use jiff::ToSpan;
use serde_json::Value as Json;
use toml::de::DeValue;

use super::reader::{Node, Reader};
use super::{At, Fragment, Name};
use crate::template::Template;
use crate::time::Period;

/// A store or a provider.
#[derive(Clone, Debug)]
pub struct Outlet {
    /// As in `stores.uploads`.
    pub name: Name,
    /// Its kind.
    pub kind: Name,
    /// What only a store, or only a provider, has.
    pub role: Role,
    /// A store's `erase`, or a provider's `id`, as far as rows fill them.
    pub templates: Vec<At<Template>>,
    /// The rest of a provider's `id`, which the person's identifiers fill.
    pub identifier_templates: Vec<At<Template>>,
    /// Which rows the templates are filled from.
    pub when: Option<At<Fragment>>,
    /// Whether it counts as the application's even if it has nothing for any live row.
    pub may_be_empty: bool,
    /// The other keys.
    pub settings: Vec<(Name, Json)>,
}

/// What a store or a provider is to do.
#[derive(Clone, Debug)]
pub enum Role {
    /// It holds copies.
    Store {
        /// Whether they also go when sessions are revoked.
        at_revoke: bool,
        /// How the worker removes orphans, if it does.
        orphans: Option<Orphans>,
    },
    /// It has an account.
    Provider {
        /// Whether it is only looked at.
        read_only: bool,
        /// Whether suspending is left out.
        skips_suspend: bool,
        /// Whether revoking is.
        skips_revoke: bool,
    },
}

/// How the worker removes orphans: objects that no row refers to.
#[derive(Clone, Copy, Debug)]
pub struct Orphans {
    /// The minimum age. A younger object may be an upload whose row is not committed yet.
    pub min_age: Period,
    /// The most that one run removes.
    pub limit: u64,
    /// How long the worker waits after it has been through the whole store.
    pub every: Period,
}

impl Default for Orphans {
    fn default() -> Self {
        Self { min_age: Period(1.day()), limit: 500, every: Period(6.hours()) }
    }
}

impl Outlet {
    /// The keys that every store has.
    pub const STORE_KEYS: &[&str] = &["kind", "erase", "when", "at", "orphans", "may_be_empty"];
    /// The keys that every provider has.
    pub const PROVIDER_KEYS: &[&str] = &["kind", "id", "when", "read_only", "skip", "may_be_empty"];

    /// Whether it is a store.
    pub fn is_store(&self) -> bool {
        matches!(self.role, Role::Store { .. })
    }

    /// Whether it is a provider at which the policy lets users be suspended.
    pub fn may_suspend(&self) -> bool {
        matches!(self.role, Role::Provider { read_only: false, skips_suspend: false, .. })
    }

    /// How long its tokens last by default, if that is more than an hour.
    pub(super) fn token_lifetime(&self) -> Option<Period> {
        (!self.is_store() && *self.kind == "auth0").then(|| Period(24.hours()))
    }
}

impl<'a> Reader<'a> {
    pub(super) fn outlets(&mut self, section: &str, node: Option<Node<'a>>) -> Vec<Outlet> {
        let entries = node.map(|node| self.entries(node)).unwrap_or_default();
        let outlet = |(name, node): (Name, _)| {
            self.outlet(At { value: format!("{section}.{}", name.value), ..name }, node)
        };
        entries.into_iter().filter_map(outlet).collect()
    }

    fn outlet(&mut self, name: Name, node: Node<'a>) -> Option<Outlet> {
        let (is_store, mut entries) = (name.starts_with("stores."), self.entries(node));
        let (common, main) =
            if is_store { (Outlet::STORE_KEYS, "erase") } else { (Outlet::PROVIDER_KEYS, "id") };
        let own = entries.extract_if(.., |(key, _)| !common.contains(&key.as_str()));
        let settings = own.map(|(key, node)| (key, to_json(node))).collect();
        let get = |wanted: &str| {
            entries.iter().find(|(key, _)| key.value == wanted).map(|(_, node)| *node)
        };
        let listed = get(main).map(|node| self.list(node)).unwrap_or_default();
        for (key, _) in [("kind", get("kind").is_none()), (main, listed.is_empty())]
            .into_iter()
            .filter(|(_, is_missing)| *is_missing)
        {
            self.findings.reject(
                "missing-key",
                &name.span,
                format!("`{key}` is missing"),
                format!("add `{key} = \"...\"`"),
            );
        }
        let help = "write it as \"avatars/{users.id}/*\" or \"files/{attachments.key}\"";
        let templates = listed.into_iter().filter_map(|node| {
            self.parsed(node, "a safe template", help, |text| {
                let why = |why| format!("in `{text}`, {why}");
                let template = Template::parse(text).map_err(why)?;
                objection(&template, is_store, get("when").is_some())
                    .map(why)
                    .map_or(Ok(template), Err)
            })
        });
        let (identifier_templates, templates) =
            templates.partition(|template: &At<Template>| template.identifier().is_some());
        let role = match is_store {
            true => {
                let at = get("at").and_then(|node| self.name(node));
                let at_revoke = at
                    .and_then(|word| self.choice(&word, "stage", &[("revoke", true)]))
                    .unwrap_or(false);
                Role::Store { at_revoke, orphans: get("orphans").map(|node| self.orphans(node)) }
            }
            false => {
                let skipped = self.names(get("skip"));
                let skipped: Vec<_> = skipped
                    .iter()
                    .filter_map(|word| {
                        self.choice(word, "step", &[("suspend", "suspend"), ("revoke", "revoke")])
                    })
                    .collect();
                Role::Provider {
                    read_only: self.flag(get("read_only")).unwrap_or(false),
                    skips_suspend: skipped.contains(&"suspend"),
                    skips_revoke: skipped.contains(&"revoke"),
                }
            }
        };
        let kind = self.name(get("kind")?)?;
        // Sessions and caches expire, and nothing is known of what an application's own store holds.
        let may_expire = matches!(role, Role::Store { at_revoke: true, .. })
            || (is_store && matches!(kind.as_str(), "redis" | "custom"));
        Some(Outlet {
            may_be_empty: self.flag(get("may_be_empty")).unwrap_or(may_expire),
            kind,
            name,
            role,
            templates,
            identifier_templates,
            when: self.sql(get("when")),
            settings,
        })
    }

    fn orphans(&mut self, node: Node<'a>) -> Orphans {
        let (fields, default) =
            (self.fields(node, &["min_age", "limit", "every"]), Orphans::default());
        Orphans {
            min_age: self.period(fields.get("min_age")).unwrap_or(default.min_age),
            limit: self.limit(fields.get("limit")).unwrap_or(default.limit),
            every: self.period(fields.get("every")).unwrap_or(default.every),
        }
    }
}

/// Why a well-formed template cannot stand in a store or a provider.
fn objection(template: &Template, is_store: bool, has_condition: bool) -> Option<&'static str> {
    let is_call = |name: &String| {
        ["md5(", "sha1(", "sha256(", "lower("].iter().any(|function| name.starts_with(function))
    };
    Some(match template.identifier() {
        _ if template.is_prefix && !is_store => "`*` would mean every user",
        _ if template.names.iter().any(is_call) => {
            "a function hides whose the value is; give the plain value here, and put the function \
             in a request of a `rest` provider, as in `/users/{md5(id)}`"
        }
        Some(_) if is_store => "an identifier stands for a store's key; only a provider takes one",
        Some(_) if template.names.len() > 1 => "an identifier must be the only placeholder",
        Some(_) if has_condition => {
            "no row fills an identifier, so `when` cannot apply; put the condition on the identifier"
        }
        _ => return None,
    })
}

pub(super) fn to_json(node: Node) -> Json {
    match node.get_ref() {
        DeValue::String(text) => text.as_ref().into(),
        DeValue::Integer(number) => {
            i64::from_str_radix(number.as_str(), number.radix()).ok().into()
        }
        DeValue::Float(number) => number.as_str().parse::<f64>().ok().into(),
        DeValue::Boolean(truth) => (*truth).into(),
        DeValue::Datetime(time) => time.to_string().into(),
        DeValue::Array(items) => items.iter().map(to_json).collect(),
        DeValue::Table(table) => {
            table.iter().map(|(key, node)| (key.get_ref().to_string(), to_json(node))).collect()
        }
    }
}
