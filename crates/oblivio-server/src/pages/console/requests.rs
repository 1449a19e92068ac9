//! The two requests that staff make for an account or a guest: an erasure and an export.

use oblivio::{ExportOptions, Origin, RequestOptions, Whom};
use oblivio_http::Result;

use super::actions::{Action, ActionForm, Outcome, not_on_this_page};
use super::case;
use crate::app::App;
use crate::pages::words::length;

/// How long the policy's cancel window is, in words.
pub(super) fn window(app: &App) -> String {
    let now = app.now();
    length(app.policy.cancel_window.end(now).duration_since(now).unsigned_abs().as_secs())
}

pub(super) async fn make(
    app: &App,
    whom: Whom,
    form: &ActionForm,
    origin: Origin,
) -> Result<Outcome> {
    let received = form.received.clone().filter(|date| !date.trim().is_empty());
    match form.action {
        Action::Request => {
            let mut options = RequestOptions::default();
            (options.received, options.origin) = (received, origin);
            let summary = app.oblivio.request(whom, &options).await?;
            let path = case::path(summary.case.as_deref().unwrap_or_default());
            Ok(Outcome::of(summary, path))
        }
        Action::Export => {
            let mut options = ExportOptions::default();
            (options.received, options.origin) = (received, origin);
            let export = app.request_export(whom, &options).await?.export;
            Ok(Outcome {
                path: format!("/console/exports/{export}"),
                changed: true,
                warnings: Vec::new(),
            })
        }
        _ => Err(not_on_this_page()),
    }
}
