//! Traces: the values in a person's own rows by which the scan knows them elsewhere.
//!
//! No rule acts on a trace, so a wrong guess here can never delete a row.

mod extract;
mod shapes;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

pub use self::extract::{Extractor, Row};
use crate::matching::{Sought, fold, phone_digits};
use crate::naming::Detail;

/// The most traces of one kind that are kept for a person.
const MOST_OF_A_KIND: usize = 100;

/// What a trace is. The state stores these names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TraceKind {
    /// An email address.
    Email,
    /// A user name.
    UserName,
    /// A full name.
    Name,
    /// A phone number.
    Phone,
    /// The line of a postal address that has the street.
    Street,
    /// An IP address.
    Ip,
    /// An id at another service.
    ProviderId,
    /// A password's hash or a token.
    Secret,
}

impl TraceKind {
    /// What results call it.
    pub fn name(self) -> &'static str {
        self.detail().name()
    }

    /// What a column that holds one would be said to hold.
    pub fn detail(self) -> Detail {
        match self {
            Self::Email => Detail::Email,
            Self::UserName => Detail::UserName,
            Self::Name => Detail::FullName,
            Self::Phone => Detail::Phone,
            Self::Street => Detail::Street,
            Self::Ip => Detail::Ip,
            Self::ProviderId => Detail::ProviderId,
            Self::Secret => Detail::Secret,
        }
    }

    /// What a policy would call an identifier of this kind.
    pub fn identifier(self) -> &'static str {
        match self {
            Self::Email => "email",
            Self::UserName => "username",
            Self::Name => "name",
            Self::Phone => "phone",
            Self::Street => "street",
            Self::Ip => "ip",
            Self::ProviderId => "provider_id",
            Self::Secret => "secret",
        }
    }
}

/// A value that could identify a person.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Trace {
    /// What it is.
    pub kind: TraceKind,
    /// The value, as it was written.
    pub value: String,
    /// Whether it may well be someone else's, so that finding it is only `possible`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_weak: bool,
    /// The `table.column` that it was read from, or the two that were joined. Empty for a part of
    /// a cell.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub source: Vec<String>,
}

impl Trace {
    /// The one spelling that equal values share.
    pub fn canonical(&self) -> String {
        let digits = (self.kind == TraceKind::Phone).then(|| phone_digits(&self.value));
        digits.flatten().unwrap_or_else(|| fold(&self.value))
    }

    /// What to look for.
    pub fn sought(&self) -> Sought {
        match self.kind {
            TraceKind::Name => Sought::Name(self.value.clone()),
            TraceKind::Street => Sought::Street(self.value.clone()),
            TraceKind::Secret if self.value.len() >= shapes::END_OF_TOKEN => {
                Sought::Fragment(self.value.clone())
            }
            TraceKind::Phone => Sought::Phone(self.value.clone()),
            TraceKind::Ip if let Ok(address) = self.value.parse() => Sought::Ip(address),
            _ => Sought::Text(self.value.clone()),
        }
    }
}

/// A person's traces, which are bounded in number.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Traces {
    values: Vec<Trace>,
    /// What was left out, as a receipt says it.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub left_out: BTreeSet<String>,
}

impl Traces {
    /// Whether there is nothing to store.
    pub fn is_empty(&self) -> bool {
        self.values.is_empty() && self.left_out.is_empty()
    }

    /// The traces, in the order of their finding.
    pub fn iter(&self) -> impl Iterator<Item = &Trace> {
        self.values.iter()
    }

    /// Adds a trace, unless it is known or its kind has too many. A weak one gives way to another.
    pub fn add(&mut self, trace: Trace) {
        let (canonical, kind) = (trace.canonical(), trace.kind);
        let mut alike = Vec::from_iter(self.values.iter_mut().filter(|it| it.kind == kind));
        let is_full = alike.len() >= MOST_OF_A_KIND;
        if let Some(known) = alike.iter_mut().find(|known| known.canonical() == canonical) {
            if known.is_weak && !trace.is_weak {
                **known = trace;
            }
        } else if !is_full {
            self.values.push(trace);
        } else {
            if let Some(weak) = alike.into_iter().find(|it| it.is_weak && !trace.is_weak) {
                *weak = trace;
            }
            self.left_out.insert(format!(
                "values of the kind \"{}\" beyond the first {MOST_OF_A_KIND}",
                kind.name()
            ));
        }
    }

    /// Adds all of `other`.
    pub fn extend(&mut self, other: &Self) {
        if self != other {
            other.values.iter().for_each(|trace| self.add(trace.clone()));
            self.left_out.extend(other.left_out.iter().cloned());
        }
    }
}
