//! Kinds that are `rest` with a vendor's settings filled in. Each is a file in `presets/`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;
use serde_json::{Value, json};

use super::route::Table;
use crate::providers::Provider;
use crate::{Kind, Result, Settings};

/// The settings of `rest` that a policy can lay over those of a preset.
const ADJUSTABLE: [&str; 9] =
    ["url", "key", "headers", "timeout", "exists", "find", "delete", "poll", "not_found"];

type Open = fn(&Settings) -> Result<Box<dyn Provider>>;

macro_rules! files {
    ($($name:literal),+) => {
        &[$((
            $name,
            include_str!(concat!("../../../presets/", $name, ".toml")),
            |settings| super::open(&PRESETS[$name].expand(settings)),
        )),+]
    };
}

const FILES: &[(&str, &str, Open)] =
    files!["hubspot", "intercom", "mailchimp", "mixpanel", "posthog", "segment"];

static PRESETS: LazyLock<BTreeMap<&str, Preset>> = LazyLock::new(|| {
    let read = |text| toml::from_str(text).expect("the tests open every preset");
    FILES.iter().map(|(name, text, _)| (*name, read(text))).collect()
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Preset {
    /// What the policy must give. A key that is no setting of `rest` is one of its `values`.
    required: Vec<String>,
    /// The values that the policy may give, with their defaults.
    #[serde(default)]
    values: Table,
    settings: Table,
}

pub(super) fn named(kind: &str) -> Option<&'static Preset> {
    FILES.iter().any(|(name, ..)| *name == kind).then(|| &PRESETS[kind])
}

pub(super) fn kinds() -> impl Iterator<Item = Kind<dyn Provider>> {
    FILES.iter().map(|&(name, _, open)| {
        let preset = &PRESETS[name];
        let required = Vec::from_iter(preset.required.iter().map(String::as_str));
        let optional = preset.values.keys().map(String::as_str).chain(ADJUSTABLE);
        let optional = Vec::from_iter(optional.filter(|key| !required.contains(key)));
        Kind { name, required: required.leak(), optional: optional.leak(), open }
    })
}

impl Preset {
    /// The settings of `rest` that the policy's lines stand for.
    pub(super) fn expand(&self, given: &Settings) -> Settings {
        let (mut settings, mut values) = (self.settings.clone(), self.values.clone());
        for (key, value) in given.values.clone() {
            match (settings.get_mut(&key), value) {
                (Some(Value::Object(own)), Value::Object(changes)) => own.extend(changes),
                (_, value) if ADJUSTABLE.contains(&key.as_str()) => _ = settings.insert(key, value),
                (_, value) => _ = values.insert(key, value),
            }
        }
        let fixed =
            [("values", values.into()), ("suspend", json!(false)), ("revoke", json!(false))];
        settings.extend(fixed.map(|(key, value)| (key.to_owned(), value)));
        Settings { values: settings, folder: given.folder.clone() }
    }
}
