//! Searching one's own notes, in their mirror.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use oblivio_http::{Fields, Result};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::app::App;
use crate::database::failed;
use crate::folding::fold;
use crate::sessions::User;

/// It comes in a body, since a proxy would log a URL.
#[derive(Deserialize)]
pub struct Search {
    text: String,
}

pub async fn notes(
    State(app): State<Arc<App>>,
    user: User,
    Fields(search): Fields<Search>,
) -> Result<Json<Value>> {
    let select = "SELECT id, coalesce(text, '') FROM notes WHERE owner_id = ? ORDER BY id";
    let notes: Vec<(String, String)> =
        sqlx::query_as(select).bind(&user.id).fetch_all(&app.pool).await.map_err(failed)?;
    let words = Vec::from_iter(search.text.split_whitespace().map(fold));
    let found = notes.into_iter().filter(|(_, text)| {
        let text = fold(text);
        words.iter().all(|word| text.contains(word))
    });
    Ok(Json(json!({ "notes": Vec::from_iter(found.map(|(id, _)| id)) })))
}
