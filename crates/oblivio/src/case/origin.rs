//! Who asked, and why.

use serde::{Deserialize, Serialize};

use super::revision::ensure_well_formed;
use crate::error::{Error, Result};

/// Who asked for something and why, in their own words.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Origin {
    /// Who.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub by: Option<String>,
    /// Why.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The name of the API key with which they asked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub api_key: Option<String>,
    /// The [`revision`](crate::Summary::revision) that they saw. It is not kept.
    #[serde(skip)]
    pub if_revision: Option<String>,
}

impl Origin {
    const LONGEST: usize = 2_000;

    pub(crate) fn ensure_fits(&self) -> Result<()> {
        self.if_revision.as_deref().map_or(Ok(()), ensure_well_formed)?;
        match self.by.iter().chain(&self.reason).all(|text| text.chars().count() <= Self::LONGEST) {
            true => Ok(()),
            false => Err(Error::argument(
                "a name or a reason is longer than 2,000 characters; shorten it",
            )),
        }
    }

    pub(crate) fn ensure_reason(&self) -> Result<()> {
        match self.reason.as_ref().is_some_and(|reason| !reason.trim().is_empty()) {
            true => self.ensure_fits(),
            false => Err(Error::argument("this needs a reason, for the record; give one")),
        }
    }

    /// The names and reasons of both, each once.
    pub(crate) fn and(&self, later: &Self) -> Self {
        let join = |first: &Option<String>, second: &Option<String>| {
            let mut parts =
                Vec::from_iter(first.iter().chain(second).flat_map(|it| it.split("; ")));
            let mut seen = std::collections::HashSet::new();
            parts.retain(|part| seen.insert(*part));
            (!parts.is_empty()).then(|| parts.join("; "))
        };
        Self {
            by: join(&self.by, &later.by),
            reason: join(&self.reason, &later.reason),
            api_key: join(&self.api_key, &later.api_key),
            if_revision: None,
        }
    }

    /// With the name of whoever acts.
    #[must_use]
    pub fn by(self, who: impl Into<String>) -> Self {
        Self { by: Some(who.into()), ..self }
    }

    /// With their reason.
    #[must_use]
    pub fn because(self, reason: impl Into<String>) -> Self {
        Self { reason: Some(reason.into()), ..self }
    }

    /// With the [`revision`](crate::Summary::revision) that they saw. Lifting a hold, reinstating,
    /// approving, accepting and confirming are then refused if what they decide about has changed.
    #[must_use]
    pub fn if_revision(self, revision: impl Into<String>) -> Self {
        Self { if_revision: Some(revision.into()), ..self }
    }
}
