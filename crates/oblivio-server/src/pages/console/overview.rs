//! The first page: is anything late or stuck, and is the worker running?

use askama::Template;
use axum::extract::State;
use axum::response::Response;
use jiff::Timestamp;
use oblivio::server::Counters;
use oblivio::{CaseFilter, CaseState, RequestFilter};
use oblivio_http::Result;

use super::Staff;
use super::cases::{OPEN, Rows};
use super::report::Line;
use crate::app::{App, Shared};
use crate::pages::render;
use crate::pages::words::count;

/// How many rows each of its lists has.
const ROWS: usize = 10;

#[derive(Template)]
#[template(path = "console/overview.html")]
struct OverviewPage {
    staff: Staff,
    /// `None` for a key that may not list.
    overview: Option<Overview>,
    now: Timestamp,
}

struct Overview {
    counters: Counters,
    /// Why the policy does not fit the schema, or cannot be held against it.
    misfit: Option<String>,
    mail_failure: Option<String>,
    urgent: Vec<Line>,
    overdue: Rows,
    attention: Rows,
    open: Rows,
}

impl Overview {
    async fn read(app: &App) -> Result<Self> {
        let mut urgent = RequestFilter::default();
        urgent.only_urgent = true;
        let unattended = |filter: &mut CaseFilter| {
            (filter.only_overdue, filter.needs_attention) = (true, Some(false));
        };
        let going_on = |filter: &mut CaseFilter| {
            (filter.states, filter.needs_attention) = (OPEN.into(), Some(false));
        };
        let mut open = Rows::read(app, ROWS, going_on).await?;
        open.rows.retain(|row| !row.is_overdue);
        let misfit = app.state.policy_map().await.map_or_else(Some, |(_, misfit)| misfit);
        Ok(Self {
            counters: app.state.counters().await?,
            misfit: misfit.map(|error| error.to_string()),
            mail_failure: match &app.mailer {
                Some(mailer) => mailer.failure.lock().await.clone(),
                None => None,
            },
            urgent: Line::read(app, urgent, ROWS).await?.0,
            overdue: Rows::read(app, ROWS, unattended).await?,
            attention: Rows::read(app, ROWS, |filter| filter.needs_attention = Some(true)).await?,
            open,
        })
    }

    fn stuck(&self) -> u64 {
        self.counters.attention.values().sum()
    }

    /// A label, the list that it leads to, and a number.
    fn tiles(&self) -> [(&'static str, &'static str, u64); 7] {
        let number = |state| self.counters.cases.get(&state).copied().unwrap_or(0);
        [
            ("Need attention", "attention", self.stuck()),
            ("Overdue", "overdue", self.counters.overdue),
            ("Pending", "pending", number(CaseState::Pending)),
            ("Erasing", "erasing", number(CaseState::Erasing)),
            ("Settling", "settling", number(CaseState::Settling)),
            ("Closed", "closed", number(CaseState::Closed)),
            ("Cancelled", "cancelled", number(CaseState::Cancelled)),
        ]
    }

    /// What is late or stuck, as in "2 cases overdue".
    fn troubles(&self) -> Vec<String> {
        let troubles = [
            (self.counters.past_deadline, "request", "past the legal deadline"),
            (self.counters.overdue, "erasure", "overdue"),
            (self.stuck(), "case", "in need of attention"),
            (self.counters.undelivered, "event", "not yet delivered to the application"),
        ];
        let troubles = troubles.into_iter().filter(|(number, ..)| *number > 0);
        troubles.map(|(number, thing, state)| format!("{} {state}", count(number, thing))).collect()
    }
}

pub(super) async fn show(State(app): State<Shared>, staff: Staff) -> Result<Response> {
    let overview = if staff.may("list") { Some(Overview::read(&app).await?) } else { None };
    render(&OverviewPage { staff, overview, now: app.now() })
}
