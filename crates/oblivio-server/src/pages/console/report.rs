//! The report of requests and their deadlines, as a page and as CSV.

use askama::Template;
use axum::extract::{Query, State};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use jiff::Timestamp;
use oblivio::{RequestFilter, RequestKind, RequestLine, Scope};
use oblivio_http::{Problem, Result};
use serde::Deserialize;

use super::Staff;
use crate::app::{App, Shared};
use crate::pages::render;
use crate::pages::words::When;

const PAGE: usize = 100;

/// A request in a table.
pub(super) struct Line {
    pub line: RequestLine,
    pub path: String,
    pub received: When,
    pub deadline: When,
    pub completed: Option<When>,
}

impl Line {
    fn of(line: RequestLine, now: Timestamp) -> Self {
        let when = |at| When::new(at, now);
        let folder = if line.kind == RequestKind::Export { "exports" } else { "cases" };
        Self {
            path: format!("/console/{folder}/{}", line.case),
            received: When::or_day(line.received, now),
            deadline: when(line.deadline),
            completed: line.completed.map(when),
            line,
        }
    }

    pub async fn read(
        app: &App,
        filter: RequestFilter,
        limit: usize,
    ) -> Result<(Vec<Self>, Option<String>)> {
        let (lines, next) = app.page_of_requests(filter, limit).await?;
        Ok((lines.into_iter().map(|line| Self::of(line, app.now())).collect(), next))
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Choice {
    from: String,
    to: String,
    urgent: bool,
    after: Option<uuid::Uuid>,
}

impl Choice {
    fn filter(&self) -> Result<RequestFilter> {
        let given = |text| Some(text).filter(|it: &&str| !it.trim().is_empty());
        let mut filter = RequestFilter::between(given(&self.from), given(&self.to))?;
        (filter.only_urgent, filter.after) = (self.urgent, self.after.map(|id| id.to_string()));
        Ok(filter)
    }

    fn query(&self) -> String {
        let pairs = [
            ("from", &*self.from),
            ("to", &self.to),
            ("urgent", if self.urgent { "true" } else { "false" }),
        ];
        url::form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish()
    }
}

#[derive(Template)]
#[template(path = "console/report.html")]
struct ReportPage {
    staff: Staff,
    choice: Choice,
    lines: Vec<Line>,
    next: Option<String>,
}

pub(super) async fn show(
    State(app): State<Shared>,
    mut staff: Staff,
    Query(choice): Query<Choice>,
) -> Result<Response> {
    staff.require(Scope::List)?;
    match choice.filter() {
        Ok(filter) => {
            let (lines, next) = Line::read(&app, filter, PAGE).await?;
            render(&ReportPage { staff, choice, lines, next })
        }
        Err(problem) => {
            staff.refused = Some(problem.detail.clone());
            Ok(problem.answer_with(render(&ReportPage {
                staff,
                choice,
                lines: Vec::new(),
                next: None,
            })?))
        }
    }
}

/// It is put together before it is sent, so that a failure gives no file that looks whole.
pub(super) async fn csv(
    State(app): State<Shared>,
    staff: Staff,
    Query(choice): Query<Choice>,
) -> Result<Response> {
    staff.require(Scope::List)?;
    let (mut filter, mut text) = (choice.filter()?, RequestLine::COLUMNS.join(",") + "\n");
    loop {
        let mut lines = app.state.requests(&filter).await.map_err(Problem::from)?;
        text.extend(lines.iter().map(|line| line.cells().join(",") + "\n"));
        let Some(last) = lines.pop() else { break };
        filter.after = Some(last.case);
    }
    let headers = [
        (header::CONTENT_TYPE, "text/csv; charset=utf-8"),
        (header::CONTENT_DISPOSITION, "attachment; filename=\"requests.csv\""),
    ];
    Ok((headers, text).into_response())
}
