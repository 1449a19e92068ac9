//! Who is in a project. All members have the same rights.

use std::sync::Arc;

use axum::Json;
use axum::extract::rejection::PathRejection;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use oblivio_http::{Fields, Parameters, Problem, Result};
use oblivio_sync::server::Error;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::app::App;
use crate::database::{self, BEGIN_WRITING};
use crate::handle::Handle;
use crate::sessions::User;
use crate::sync;

type InPath<T> = std::result::Result<Path<T>, PathRejection>;

#[derive(Deserialize)]
pub struct NewMember {
    handle: String,
}

#[derive(Deserialize)]
pub struct Removal {
    /// For a caller who has been promised that the project stays.
    #[serde(default)]
    unless_last: bool,
}

fn space_of(project: &str) -> String {
    format!("project:{project}")
}

/// The same for a project that does not exist and for one that is other people's.
fn no_project() -> Problem {
    Problem::not_found("you are not a member of this project")
}

/// Fails unless `user` is among them.
async fn members_of(app: &App, project: &str, user: &User) -> Result<Vec<String>> {
    match app.sync.members(&space_of(project)).await {
        Ok(members) if members.contains(&user.id) => Ok(members),
        Ok(_) | Err(Error::Invalid(_)) => Err(no_project()),
        Err(error) => Err(sync::failed(error)),
    }
}

pub async fn list(
    State(app): State<Arc<App>>,
    user: User,
    path: InPath<String>,
) -> Result<Json<Value>> {
    let Path(project) = path.map_err(|_| no_project())?;
    let members = members_of(&app, &project, &user).await?;
    let select = sqlx::query_as(
        "SELECT id, handle, (
             SELECT count(*) FROM tasks
             WHERE assignee_id = users.id AND project_id = ? AND done IS NOT TRUE
         ) FROM users
         WHERE id IN (SELECT value FROM json_each(?)) AND deleted_at IS NULL ORDER BY handle_key",
    )
    .bind(&project)
    .bind(json!(members).to_string());
    let rows: Vec<(String, String, i64)> =
        select.fetch_all(&app.pool).await.map_err(database::failed)?;
    let member = |(id, handle, open)| json!({ "user": id, "handle": handle, "open_tasks": open });
    Ok(Json(json!({ "members": Vec::from_iter(rows.into_iter().map(member)) })))
}

pub async fn add(
    State(app): State<Arc<App>>,
    user: User,
    path: InPath<String>,
    Fields(member): Fields<NewMember>,
) -> Result<StatusCode> {
    let Path(project) = path.map_err(|_| no_project())?;
    let _turn = app.changing_members.lock().await;
    members_of(&app, &project, &user).await?;
    let row = app.sync.row("projects", &project).await.map_err(sync::failed)?;
    if row.is_none_or(|row| row.is_deleted) {
        return Err(no_project());
    }
    let handle = Handle::parse(&member.handle)?;
    // In one transaction, so that no erasure falls between finding the account and adding it.
    let mut transaction = app.pool.begin_with(BEGIN_WRITING).await.map_err(database::failed)?;
    let select = sqlx::query_scalar("SELECT id FROM users WHERE handle_key = ?").bind(&handle.key);
    let found = select.fetch_optional(&mut *transaction).await.map_err(database::failed)?;
    let id: String = found.ok_or_else(unknown_handle)?;
    let space = space_of(&project);
    app.sync.add_member_within(&mut transaction, &space, &id).await.map_err(sync::failed)?;
    transaction.commit().await.map_err(database::failed)?;
    Ok(StatusCode::NO_CONTENT)
}

/// Succeeds for someone who is not in the project, since that is what the caller wants.
pub async fn remove(
    State(app): State<Arc<App>>,
    user: User,
    path: InPath<(String, String)>,
    Parameters(removal): Parameters<Removal>,
) -> Result<StatusCode> {
    let Path((project, member)) = path.map_err(|_| no_project())?;
    let (_turn, space) = (app.changing_members.lock().await, space_of(&project));
    let members = members_of(&app, &project, &user).await?;
    let is_last = members == [member.as_str()];
    if is_last && removal.unless_last {
        let detail = "nobody else is in this project any more, so leaving would erase it";
        let mut problem = Problem::new(StatusCode::CONFLICT, detail);
        problem.reason = Some("last_member");
        return Err(problem);
    }
    if members.contains(&member) {
        app.sync.remove_member(&space, &member).await.map_err(sync::failed)?;
    }
    if is_last {
        app.sync.purge_space(&space).await.map_err(sync::failed)?;
    }
    Ok(StatusCode::NO_CONTENT)
}

fn unknown_handle() -> Problem {
    let mut problem = Problem::not_found("nobody has this handle; check its spelling");
    problem.reason = Some("unknown_handle");
    problem
}
