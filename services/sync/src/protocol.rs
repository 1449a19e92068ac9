//! What a device and the server say to each other, and the limits that both keep to.

use serde::{Deserialize, Serialize};

/// A row's fields by name. Its id is not among them.
pub type Row = serde_json::Map<String, serde_json::Value>;

/// The most changes in one push.
pub const MOST_CHANGES: usize = 1_000;
/// The most bytes in the body of one push.
pub const LARGEST_PUSH: usize = 1 << 20;
/// The most bytes in a row, as JSON.
pub const LARGEST_ROW: usize = 512 << 10;
/// The most bytes in the id of a row, a user or a device.
pub const LONGEST_ID: usize = 255;
/// How deep the value of a JSON field may nest.
pub const DEEPEST_VALUE: usize = 32;
/// The most seconds that a pull waits. A longer `wait` counts as this.
pub const LONGEST_WAIT: u64 = 60;

/// The body of `POST /sync/push`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Push {
    /// Chosen by the device. It counts only together with the user.
    pub device: String,
    /// Applied in the order of their `seq`.
    pub changes: Vec<Change>,
}

impl Push {
    /// A push from `device`.
    pub fn new(device: impl Into<String>, changes: Vec<Change>) -> Self {
        Self { device: device.into(), changes }
    }
}

/// A write to one row.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Change {
    /// From 1, and higher with each change that the device makes. The system's writes need none.
    pub seq: u64,
    /// The row's table.
    pub table: String,
    /// The row's id, which is unique in its table.
    pub id: String,
    /// The fields to change. The row is made if it is new.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub set: Option<Row>,
    /// Whether to delete the row instead.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub delete: bool,
}

impl Change {
    /// Sets the members of the JSON object `fields`. Anything but an object is rejected.
    pub fn set(table: impl Into<String>, id: impl Into<String>, fields: serde_json::Value) -> Self {
        let set = match fields {
            serde_json::Value::Object(fields) => Some(fields),
            _ => None,
        };
        Self { seq: 0, table: table.into(), id: id.into(), set, delete: false }
    }

    /// Deletes a row.
    pub fn delete(table: impl Into<String>, id: impl Into<String>) -> Self {
        Self { seq: 0, table: table.into(), id: id.into(), set: None, delete: true }
    }

    /// The same with a `seq`.
    #[must_use]
    pub fn numbered(self, seq: u64) -> Self {
        Self { seq, ..self }
    }
}

/// The answer to a push. A repeated push gets the same one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Pushed {
    /// The highest `seq` that the server has had from this device, whether applied or rejected.
    pub acked: u64,
    /// The changes of this push that were not applied.
    pub rejected: Vec<Rejection>,
}

/// Why one change was not applied.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Rejection {
    /// The change's `seq`.
    pub seq: u64,
    /// The cause, for a program.
    #[serde(default)]
    pub code: Code,
    /// The cause, for a person.
    pub reason: String,
}

impl Rejection {
    /// A rejection of the change `seq`.
    pub fn new(seq: u64, code: Code, reason: impl Into<String>) -> Self {
        Self { seq, code, reason: reason.into() }
    }
}

/// The kinds of [`Rejection`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Code {
    /// The change does not fit the schema, or is over a limit.
    Invalid,
    /// The row or the space is not the user's to write. Whether it exists is not said.
    Forbidden,
    /// The row was deleted.
    Deleted,
    /// The application refused it. A code from a later release reads as this too.
    #[default]
    #[serde(other)]
    Refused,
}

/// The query of `GET /sync/pull`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Pull {
    /// The device. The answer does not depend on it.
    pub device: String,
    /// From the last answer. With none, the answer has the current rows.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cursor: Option<String>,
    /// How many seconds to wait if nothing is new.
    pub wait: u64,
}

impl Pull {
    /// A pull that does not wait.
    pub fn new(device: impl Into<String>, cursor: Option<String>) -> Self {
        Self { device: device.into(), cursor, wait: 0 }
    }

    /// The same, waiting up to `seconds` for changes.
    #[must_use]
    pub fn waiting(self, seconds: u64) -> Self {
        Self { wait: seconds, ..self }
    }
}

/// The answer to a pull: one page.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Pulled {
    /// For the next pull.
    pub cursor: String,
    /// Rows as they are now.
    pub changes: Vec<Update>,
    /// Whether to pull again at once.
    pub more: bool,
    /// Whether the device must drop the rows it pulled before. This page is then the first of the
    /// current rows, as if there had been no cursor.
    pub reset: bool,
}

/// A row as it is now.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Update {
    /// Its table.
    pub table: String,
    /// Its id.
    pub id: String,
    /// All its fields. `None` if it is deleted, or no longer the user's to read.
    pub row: Option<Row>,
}

impl Update {
    /// The row `id` of `table`.
    pub fn new(table: impl Into<String>, id: impl Into<String>, row: Option<Row>) -> Self {
        Self { table: table.into(), id: id.into(), row }
    }
}
