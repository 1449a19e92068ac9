//! Sessions. Only a token's digest is stored, so a copy of the database signs nobody in.

use axum::http::HeaderMap;
use jiff::{SignedDuration, Timestamp};
use oblivio_http::{Problem, Result, bearer};
use sha2::{Digest, Sha256};
use sqlx::SqlitePool;

use crate::app::App;
use crate::database::failed;

const LIFETIME: SignedDuration = SignedDuration::from_hours(30 * 24);
/// How much longer an expired session is told from one that was ended, so that a page may keep its
/// unsent changes for the next sign-in.
const REMEMBERED: SignedDuration = SignedDuration::from_hours(30 * 24);

/// Someone who is signed in, and whose account is neither suspended nor erased.
pub struct User {
    pub id: String,
    pub handle: String,
}

pub enum Session {
    Live(User),
    /// Nothing but its age is against it.
    Expired,
    /// It never existed, or has been ended.
    Unknown,
}

pub fn digest(token: &str) -> String {
    hex::encode(Sha256::digest(token))
}

/// Returns the new session's token, or `None` if the account is suspended or erased.
pub async fn start(app: &App, user: &str) -> Result<Option<String>> {
    // The session is dated before the gate is asked. If a request for deletion slips in between, its
    // revoke is the later of the two, and the gate refuses this session even after a cancel.
    let issued_at = app.oblivio.now();
    if app.gate.check_account(user).await?.refusal.is_some() {
        return Ok(None);
    }
    let mut secret = [0; 32];
    getrandom::fill(&mut secret)
        .map_err(|error| Problem::unavailable(format!("cannot make a token: {error}")))?;
    let token = hex::encode(secret);
    let insert = sqlx::query(
        "INSERT INTO sessions (digest, user_id, issued_at, expires_at)
         SELECT ?, id, ?, ? FROM users WHERE id = ? AND NOT suspended AND deleted_at IS NULL",
    )
    .bind(digest(&token))
    .bind(issued_at.as_microsecond())
    .bind((issued_at + LIFETIME).as_microsecond())
    .bind(user);
    let inserted = insert.execute(&app.pool).await.map_err(failed)?.rows_affected();
    Ok((inserted == 1).then_some(token))
}

/// Whose request this is. An `Err` means that the session could not be checked.
pub async fn of(app: &App, headers: &HeaderMap) -> Result<Session> {
    let Some(token) = bearer(headers) else { return Ok(Session::Unknown) };
    let select = sqlx::query_as(
        "SELECT users.id, handle, issued_at, expires_at FROM sessions JOIN users ON users.id = user_id
         WHERE digest = ? AND NOT suspended AND deleted_at IS NULL",
    )
    .bind(digest(token));
    let session: Option<(String, String, i64, i64)> =
        select.fetch_optional(&app.pool).await.map_err(failed)?;
    let Some((id, handle, issued_at, expires_at)) = session else { return Ok(Session::Unknown) };
    // A case is committed before the account's rows are touched, and only the gate knows of it then.
    let admission = app.gate.check(&id, Timestamp::from_microsecond(issued_at).ok()).await?;
    Ok(match admission.refusal {
        Some(_) => Session::Unknown,
        None if expires_at <= Timestamp::now().as_microsecond() => Session::Expired,
        None => Session::Live(User { id, handle }),
    })
}

impl Session {
    pub fn user(self) -> Result<User> {
        match self {
            Self::Live(user) => Ok(user),
            Self::Expired => {
                let mut problem = Problem::unauthorized("the session has expired; sign in again");
                problem.reason = Some("expired");
                Err(problem)
            }
            Self::Unknown => Err(Problem::unauthorized(
                "sign in, and send the token as `Authorization: Bearer TOKEN`",
            )),
        }
    }
}

/// Returns whose session it was, if anyone's.
pub async fn end(pool: &SqlitePool, token: &str) -> sqlx::Result<Option<String>> {
    let delete = sqlx::query_scalar("DELETE FROM sessions WHERE digest = ? RETURNING user_id");
    // The deletion commits only once its last row has been read.
    Ok(delete.bind(digest(token)).fetch_all(pool).await?.pop())
}

pub async fn forget_expired(pool: &SqlitePool) -> sqlx::Result<()> {
    let delete = sqlx::query("DELETE FROM sessions WHERE expires_at <= ?");
    delete.bind((Timestamp::now() - REMEMBERED).as_microsecond()).execute(pool).await.map(drop)
}
