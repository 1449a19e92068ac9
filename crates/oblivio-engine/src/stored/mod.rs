//! The types that the state stores. Their serialized form must not change.

mod notes;
mod verdict;

use jiff::Timestamp;
use oblivio_core::matching::Equality;
use oblivio_core::plan::{Plan, Source};
use oblivio_core::trace::Traces;
use oblivio_core::value::{Key, Value};
use serde::{Deserialize, Serialize};

pub use self::notes::Note;
pub(crate) use self::notes::{Direction, Noted, Notes, Topic};
pub use self::verdict::{Coverage, Omission, Place, Verdict};

/// A subject's position in its group.
pub(crate) type SubjectIndex = u16;

/// One value that names a person.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Identifier {
    /// Its kind, as in `@email`.
    pub kind: String,
    /// The value, trimmed and in lower case.
    pub value: String,
}

impl Identifier {
    /// `None` if the value is empty.
    pub fn new(kind: &str, value: &Value) -> Option<Self> {
        let value = Equality::Identifier.canonical(value).as_str()?.to_owned();
        Some(Self { kind: kind.to_owned(), value })
    }

    /// The traces that were read from columns which the policy now lists as identifiers. So a rule
    /// that is added after the person's rows have gone can still act.
    pub fn among(plan: &Plan, traces: &Traces) -> Vec<Self> {
        let mut found = Vec::new();
        for identifier in &plan.subject.identifiers {
            let is_plain = |it: &&Source| it.when.is_none() && it.path.is_none() && it.join == " ";
            for source in identifier.sources.iter().filter(is_plain) {
                let mut ties =
                    plan.tables[source.table].details.iter().filter(|it| it.reference.is_some());
                if ties.any(|it| {
                    it.reference != source.via
                        && it.columns.iter().any(|(id, _)| source.columns.contains(id))
                }) {
                    continue;
                }
                let table = plan.table(source.table);
                let places = Vec::from_iter(source.columns.iter().map(|id| table.place(&[*id])));
                let own = traces.iter().filter(|trace| !trace.is_weak && trace.source == places);
                let kind = &plan.targets[identifier.target].label;
                found.extend(own.filter_map(|trace| Self::new(kind, &trace.value.as_str().into())));
            }
        }
        found
    }
}

/// A row that is kept until a given time.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RetainedRow {
    /// Its table.
    pub table: String,
    /// Its primary key.
    pub key: Key,
    /// Digests of cells that tell it from a later row with its key, by column.
    pub witness: Vec<(String, u32)>,
    /// When it goes.
    pub until: Timestamp,
    /// The column whose rule keeps it.
    pub rule: String,
    /// Why it is kept.
    pub reason: String,
    /// Whether it has run out. It is then kept only to know its row again after a restore.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_ended: bool,
}

/// A deleted row.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Record {
    /// Its table.
    pub table: String,
    /// Its primary key, by column. Empty if the table has none.
    pub key: serde_json::Map<String, serde_json::Value>,
}
