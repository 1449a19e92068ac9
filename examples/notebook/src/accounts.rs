//! Finds the account of an identity, or makes one.

use axum::http::StatusCode;
use jiff::Timestamp;
use oblivio_http::{Problem, Result};
use sqlx::{SqliteConnection, SqlitePool};
use uuid::Uuid;

use crate::database::{BEGIN_WRITING, failed};
use crate::handle::Handle;

/// OpenID Connect's limit, in bytes.
const LONGEST_SUB: usize = 255;

/// Who someone is to their provider. A `sub` means nothing without its issuer.
pub struct Identity {
    issuer: String,
    sub: String,
}

impl Identity {
    pub fn new(issuer: &str, sub: String) -> Result<Self> {
        if sub.trim().is_empty() || sub.len() > LONGEST_SUB {
            return Err(Problem::bad_request(format!(
                "the name to sign in with must have 1 to {LONGEST_SUB} bytes, and not only spaces"
            )));
        }
        Ok(Self { issuer: issuer.to_owned(), sub })
    }
}

/// Returns the account's id. `handle` counts only for a new account.
///
/// An erasure takes the identity away, so whoever returns after one starts afresh under a new id,
/// which the old case's later passes do not touch.
pub async fn find_or_create(
    pool: &SqlitePool,
    identity: &Identity,
    handle: Option<&str>,
) -> Result<String> {
    let mut transaction = pool.begin_with(BEGIN_WRITING).await.map_err(failed)?;
    let known = sqlx::query_scalar("SELECT user_id FROM identities WHERE issuer = ? AND sub = ?")
        .bind(&identity.issuer)
        .bind(&identity.sub);
    let id = match known.fetch_optional(&mut *transaction).await.map_err(failed)? {
        Some(id) => id,
        None => {
            let handle = Handle::parse(handle.ok_or_else(handle_needed)?)?;
            create(&mut transaction, identity, &handle).await?
        }
    };
    transaction.commit().await.map_err(failed)?;
    Ok(id)
}

async fn create(
    transaction: &mut SqliteConnection,
    identity: &Identity,
    handle: &Handle,
) -> Result<String> {
    let id = Uuid::new_v4().to_string();
    let user = sqlx::query(
        "INSERT INTO users (id, handle, handle_key, created_at) VALUES (?, ?, ?, ?)
         ON CONFLICT (handle_key) DO NOTHING",
    )
    .bind(&id)
    .bind(&handle.text)
    .bind(&handle.key)
    .bind(Timestamp::now().to_string());
    if user.execute(&mut *transaction).await.map_err(failed)?.rows_affected() == 0 {
        return Err(Problem::new(StatusCode::CONFLICT, "this handle is taken; choose another"));
    }
    sqlx::query("INSERT INTO identities (issuer, sub, user_id) VALUES (?, ?, ?)")
        .bind(&identity.issuer)
        .bind(&identity.sub)
        .bind(&id)
        .execute(transaction)
        .await
        .map_err(failed)?;
    Ok(id)
}

fn handle_needed() -> Problem {
    let mut problem = Problem::bad_request("a new account needs a handle; choose one");
    problem.reason = Some("handle_needed");
    problem
}
