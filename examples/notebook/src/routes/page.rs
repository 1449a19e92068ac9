//! The web page, whose files are in the binary.

use std::sync::Arc;

use axum::extract::State;
use axum::http::header;
use axum::routing::get;
use axum::{Json, Router};
use serde_json::{Value, json};

use crate::app::App;

/// The page keeps the session's token, so no script but its own may run, and none may write markup.
const CONTENT_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; \
    img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; \
    frame-ancestors 'none'; require-trusted-types-for 'script'";

const SCRIPT: &str = "text/javascript; charset=utf-8";
const FILES: [(&str, &str, &str); 18] = [
    ("/", "text/html; charset=utf-8", include_str!("../../public/index.html")),
    ("/style.css", "text/css; charset=utf-8", include_str!("../../public/style.css")),
    ("/icon.svg", "image/svg+xml", include_str!("../../public/icon.svg")),
    ("/account.js", SCRIPT, include_str!("../../public/account.js")),
    ("/api.js", SCRIPT, include_str!("../../public/api.js")),
    ("/controls.js", SCRIPT, include_str!("../../public/controls.js")),
    ("/desk.js", SCRIPT, include_str!("../../public/desk.js")),
    ("/main.js", SCRIPT, include_str!("../../public/main.js")),
    ("/members.js", SCRIPT, include_str!("../../public/members.js")),
    ("/notes.js", SCRIPT, include_str!("../../public/notes.js")),
    ("/oidc.js", SCRIPT, include_str!("../../public/oidc.js")),
    ("/outbox.js", SCRIPT, include_str!("../../public/outbox.js")),
    ("/projects.js", SCRIPT, include_str!("../../public/projects.js")),
    ("/replica.js", SCRIPT, include_str!("../../public/replica.js")),
    ("/shares.js", SCRIPT, include_str!("../../public/shares.js")),
    ("/sync.js", SCRIPT, include_str!("../../public/sync.js")),
    ("/tasks.js", SCRIPT, include_str!("../../public/tasks.js")),
    ("/view.js", SCRIPT, include_str!("../../public/view.js")),
];

pub fn router() -> Router<Arc<App>> {
    let router = Router::new().route("/api/settings", get(settings));
    FILES.into_iter().fold(router, |router, (path, media_type, text)| {
        let headers = [
            (header::CONTENT_TYPE, media_type),
            (header::CONTENT_SECURITY_POLICY, CONTENT_POLICY),
            (header::REFERRER_POLICY, "no-referrer"),
        ];
        router.route(path, get((headers, text)))
    })
}

async fn settings(State(app): State<Arc<App>>) -> Json<Value> {
    Json(json!({
        "dev_signin": app.trusts_any_sub,
        "oidc": app.provider.is_some(),
        "window_seconds": app.window.as_secs(),
    }))
}
