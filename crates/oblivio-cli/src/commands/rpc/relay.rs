//! Has the client run statements in its own transaction.

use std::sync::Arc;

use oblivio::connect::BoxFuture;
use oblivio::relay::{
    Cell, DatabaseError, DatabaseKind, LinkError, Relay, RelayLink, Relayed, RelayedResult,
};
use serde::Deserialize;
use serde_json::json;

use super::client::{Call, Client};

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Database {
    Sqlite,
    Postgres,
    Mysql,
}

/// A cell as JSON can hold it without loss.
#[derive(Deserialize)]
#[serde(untagged)]
enum JsonCell {
    Null,
    Text(String),
    Integer(i64),
    Flag(bool),
    LongInteger { int: String },
    Real { real: String },
    Bytes { bytes: String },
}

impl JsonCell {
    fn read(self) -> Option<Cell> {
        Some(match self {
            Self::Null => Cell::Null,
            Self::Text(text) => Cell::Text(text),
            Self::Integer(number) => Cell::Int(number),
            Self::Flag(flag) => Cell::Int(flag.into()),
            // An unsigned number beyond `i64` stays text.
            Self::LongInteger { int } => int.parse().map_or(Cell::Text(int), Cell::Int),
            Self::Real { real } => Cell::Real(real.parse().ok()?),
            Self::Bytes { bytes } => Cell::Blob(hex::decode(bytes).ok()?),
        })
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Outcome {
    Rows(Vec<Vec<JsonCell>>),
    Changed(u64),
}

#[derive(Deserialize)]
struct Failure {
    /// Absent unless it is the database's own answer.
    code: Option<String>,
    number: Option<u16>,
    routine: Option<String>,
    message: String,
}

struct ClientRelay {
    client: Arc<Client>,
    call: u64,
}

impl Relay for ClientRelay {
    fn run(&mut self, statement: Relayed) -> BoxFuture<'_, Result<RelayedResult, LinkError>> {
        Box::pin(async move {
            let Relayed { sql, returns_rows, joins, .. } = statement;
            let args = json!({ "sql": sql, "returns_rows": returns_rows, "joins": joins });
            let unreadable = || LinkError::failed("the driver gave a result that cannot be read");
            let result = self.client.ask(Some(self.call), "sql", args).await;
            let result = result.map_err(|error| match serde_json::from_value(error) {
                Ok(Failure { code: Some(code), number, routine, message }) => {
                    let number = number.unwrap_or(0);
                    LinkError::Database(DatabaseError { code, number, routine, message })
                }
                // A driver's own words may quote the statement.
                _ => LinkError::failed("the application's driver could not run a statement"),
            })?;
            match serde_json::from_value(result).map_err(|_| unreadable())? {
                Outcome::Changed(count) => Ok(RelayedResult::Changed(count)),
                Outcome::Rows(rows) => {
                    let row = |row: Vec<JsonCell>| row.into_iter().map(JsonCell::read).collect();
                    let rows: Option<_> = rows.into_iter().map(row).collect();
                    rows.map(RelayedResult::Rows).ok_or_else(unreadable)
                }
            }
        })
    }
}

pub(super) fn link(call: &Call, database: Database) -> RelayLink {
    let kind = match database {
        Database::Sqlite => DatabaseKind::Sqlite,
        Database::Postgres => DatabaseKind::Postgres,
        Database::Mysql => DatabaseKind::MySql,
    };
    RelayLink::new(kind, ClientRelay { client: Arc::clone(&call.client), call: call.id })
}
