//! The web page, whose files are in the binary.

use std::sync::Arc;

use axum::extract::State;
use axum::http::{HeaderName, header};
use axum::routing::get;
use axum::{Json, Router};
use serde_json::{Value, json};

use crate::app::App;

/// The page keeps the session's token, so no script but its own may run, and none may write markup.
const CONTENT_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; \
    img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; \
    frame-ancestors 'none'; require-trusted-types-for 'script'";

/// The path, the media type and the text of each named file in `public/`, or in another folder.
macro_rules! files {
    ($media_type:literal: $($name:literal),+) => {
        files!($media_type, "../../public/" at "/": $($name),+)
    };
    ($media_type:literal, $folder:literal at $path:literal: $($name:literal),+) => {
        &[$((concat!($path, $name), $media_type, include_str!(concat!($folder, $name)))),+]
    };
}

const FILES: [&[(&str, &str, &str)]; 5] = [
    &[("/", HTML, include_str!("../../public/index.html"))],
    files!("text/css; charset=utf-8": "style.css"),
    files!("image/svg+xml": "icon.svg"),
    files!("text/javascript; charset=utf-8":
        "account.js", "actions.js", "api.js", "data.js", "deletion.js", "desk.js", "drafts.js",
        "editor.js", "edits.js", "folding.js", "ids.js", "lists.js", "main.js", "members.js",
        "messages.js", "notes.js", "oidc.js", "parked.js", "projects.js", "rejected.js",
        "shares.js", "storage.js", "takeover.js", "tasks.js", "time.js", "view.js"
    ),
    // The npm package has no build step, so its modules are served as they are.
    files!("text/javascript; charset=utf-8", "../../../../packages/sync/src/" at "/oblivio-sync/":
        "background.js", "client.js", "database.js", "device.js", "errors.js", "http.js",
        "index.js", "json.js", "listeners.js", "outbox.js", "pages.js", "round.js", "rows.js",
        "schema.js"
    ),
];

pub const HTML: &str = "text/html; charset=utf-8";

pub fn headers(media_type: &'static str) -> [(HeaderName, &'static str); 3] {
    [
        (header::CONTENT_TYPE, media_type),
        (header::CONTENT_SECURITY_POLICY, CONTENT_POLICY),
        (header::REFERRER_POLICY, "no-referrer"),
    ]
}

pub fn router() -> Router<Arc<App>> {
    let router = Router::new().route("/api/settings", get(settings));
    FILES.into_iter().flatten().fold(router, |router, &(path, media_type, text)| {
        router.route(path, get((headers(media_type), text)))
    })
}

async fn settings(State(app): State<Arc<App>>) -> Json<Value> {
    Json(json!({
        "dev_signin": app.trusts_any_sub,
        "oidc": app.provider.is_some(),
        "window_seconds": app.window.as_secs(),
    }))
}
