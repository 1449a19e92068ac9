//! The name under which a person publishes, and is added to projects.

use oblivio_http::{Problem, Result};
use sqlx::SqliteConnection;

use crate::folding::fold;

/// In characters.
const LONGEST: usize = 64;

/// Any text, markup included: whatever shows it must escape it.
pub struct Handle {
    pub text: String,
    /// The same for handles that read the same.
    pub key: String,
}

impl Handle {
    pub fn parse(text: &str) -> Result<Self> {
        let text = text.trim();
        if text.chars().count() > LONGEST {
            return Err(Problem::bad_request(format!(
                "the handle is longer than {LONGEST} characters; shorten it"
            )));
        }
        match fold(text) {
            key if key.is_empty() => Err(Problem::bad_request("the handle is empty; choose one")),
            key => Ok(Self { text: text.to_owned(), key }),
        }
    }
}

/// Gives each stored handle the key that it would get now. If that is someone else's, it keeps its own.
pub async fn renew_keys(connection: &mut SqliteConnection) -> sqlx::Result<()> {
    let select = "SELECT id, handle FROM users WHERE handle IS NOT NULL ORDER BY created_at";
    let users: Vec<(String, String)> = sqlx::query_as(select).fetch_all(&mut *connection).await?;
    for (id, handle) in users {
        let update = sqlx::query("UPDATE OR IGNORE users SET handle_key = ? WHERE id = ?");
        update.bind(fold(&handle)).bind(id).execute(&mut *connection).await?;
    }
    Ok(())
}
