//! The lists of cases.

use askama::Template;
use axum::extract::{Query, State};
use axum::response::Response;
use jiff::Timestamp;
use oblivio::{CaseFilter, CaseState, Scope, Summary};
use oblivio_http::Result;
use serde::Deserialize;

use super::Staff;
use super::advice::advice;
use crate::app::{App, Shared};
use crate::metrics::STATES;
use crate::pages::render;
use crate::pages::words::When;

const PAGE: usize = 50;
pub(super) const OPEN: [CaseState; 4] =
    [CaseState::Unconfirmed, CaseState::Pending, CaseState::Erasing, CaseState::Settling];

/// A case in a list. What it waits for is given by kind only, since the details can name a team.
pub(super) struct Row {
    pub id: String,
    pub state: &'static str,
    pub opened: When,
    pub attention: Option<&'static str>,
    /// When its erasure is due, while that is not finished.
    pub due: Option<When>,
    pub is_overdue: bool,
    pub is_held: bool,
    /// Whether it is unanswered, and its legal deadline has passed.
    pub is_past_deadline: bool,
    /// Its latest or next moment, and what that is.
    pub moment: (&'static str, When),
}

impl Row {
    pub fn of(summary: &Summary, now: Timestamp) -> Self {
        let state = summary.state.unwrap_or(CaseState::Pending);
        let (label, at) = match state {
            _ if let Some(attention) = &summary.attention => ("stopped", Some(attention.since)),
            CaseState::Closed | CaseState::Cancelled => (state.name(), summary.closed_at),
            CaseState::Settling => ("erased", summary.erased_at),
            CaseState::Erasing => ("began", summary.began_at),
            _ => ("opened", summary.opened_at),
        };
        let due =
            summary.due_at.filter(|_| matches!(state, CaseState::Pending | CaseState::Erasing));
        Self {
            due: due.map(|at| When::new(at, now)),
            is_overdue: due.is_some_and(|at| now.duration_since(at).as_mins() >= 5),
            is_held: summary.is_held,
            is_past_deadline: summary.completed_at.is_none()
                && summary.deadline_at.is_some_and(|at| at < now),
            id: summary.case.clone().unwrap_or_default(),
            state: state.name(),
            opened: When::new(summary.opened_at.unwrap_or(now), now),
            attention: summary.attention.as_ref().map(|attention| advice(attention.kind).0),
            moment: (label, When::new(at.unwrap_or(now), now)),
        }
    }
}

#[derive(Default)]
pub(super) struct Rows {
    pub rows: Vec<Row>,
    pub next: Option<String>,
}

impl Rows {
    pub async fn read(
        app: &App,
        limit: usize,
        choose: impl FnOnce(&mut CaseFilter),
    ) -> Result<Self> {
        let mut filter = CaseFilter::default();
        choose(&mut filter);
        // Whatever has been stuck longest is the most urgent.
        filter.newest_first = filter.needs_attention != Some(true) && !filter.only_overdue;
        let (cases, next) = app.page_of_cases(filter, limit).await?;
        Ok(Self { rows: cases.iter().map(|case| Row::of(case, app.now())).collect(), next })
    }
}

#[derive(Deserialize)]
pub(super) struct Choice {
    #[serde(default)]
    show: String,
    after: Option<uuid::Uuid>,
}

#[derive(Template)]
#[template(path = "console/cases.html")]
struct ListPage {
    staff: Staff,
    show: String,
    list: Rows,
}

pub(super) async fn list(
    State(app): State<Shared>,
    staff: Staff,
    Query(Choice { show, after }): Query<Choice>,
) -> Result<Response> {
    staff.require(Scope::List)?;
    let choose = |filter: &mut CaseFilter| {
        filter.after = after.map(|case| case.to_string());
        filter.needs_attention = (show == "attention").then_some(true);
        filter.only_overdue = show == "overdue";
        let is_shown =
            |state: &CaseState| state.name() == show || (show == "open" && OPEN.contains(state));
        filter.states = STATES.into_iter().filter(is_shown).collect();
    };
    let list = Rows::read(&app, PAGE, choose).await?;
    render(&ListPage { staff, show, list })
}
