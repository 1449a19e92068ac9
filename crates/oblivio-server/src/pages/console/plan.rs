//! What erasing an account or a guest would do.

use askama::Template;
use axum::response::Response;
use oblivio::{PlanOptions, Report, Step, Whom};
use oblivio_http::Result;
use serde::Deserialize;

use super::Staff;
use crate::app::App;
use crate::pages::render;

#[derive(Deserialize)]
pub(super) struct Depth {
    #[serde(default)]
    scan: bool,
}

#[derive(Template)]
#[template(path = "console/plan.html")]
struct PlanPage<'a> {
    staff: Staff,
    path: String,
    report: &'a Report,
    /// Each step after its parent, with its depth.
    steps: Vec<(usize, &'a Step)>,
}

/// `path` is that of the person's page.
pub(super) async fn page(
    app: &App,
    staff: Staff,
    whom: Whom,
    depth: Depth,
    path: String,
) -> Result<Response> {
    let mut options = PlanOptions::default();
    (options.scan, options.new_account) = (depth.scan, true);
    let report = &app.oblivio.plan(&[whom], &options).await?.pop().unwrap_or_default();
    let children = |parent| {
        report.steps.iter().enumerate().rev().filter(move |(_, step)| step.parent == parent)
    };
    let (mut pending, mut steps) =
        (Vec::from_iter(children(None).map(|child| (0, child))), Vec::new());
    while let Some((depth, (at, step))) = pending.pop() {
        steps.push((depth, step));
        pending.extend(children(Some(at)).map(|child| (depth + 1, child)));
    }
    render(&PlanPage { staff, path, report, steps })
}
