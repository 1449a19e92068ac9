//! The lists of cases, and one case with its timeline.

use askama::Template;
use axum::extract::{Path, Query, State};
use axum::response::Response;
use jiff::Timestamp;
use oblivio::{AttentionKind, CaseFilter, CaseState, RequestFilter, Scope, Summary, What, Whom};
use oblivio_http::{Problem, Result};
use serde::Deserialize;

use super::report::Line;
use super::{Action, ActionForm, Outcome, Staff};
use crate::app::{App, Shared};
use crate::metrics::STATES;
use crate::pages::words::{When, advice, count, meaning, with_times};
use crate::pages::{Posted, download, render};

const FIRST_PAGE: usize = 10;
const PAGE: usize = 50;
const OPEN: [CaseState; 4] =
    [CaseState::Unconfirmed, CaseState::Pending, CaseState::Erasing, CaseState::Settling];

/// A case in a list. What it waits for is given by kind only, since the details can name a team.
struct Row {
    id: String,
    state: &'static str,
    opened: When,
    attention: Option<&'static str>,
    /// When its erasure is due, while that is not finished.
    due: Option<When>,
    is_overdue: bool,

    /// Its latest or next moment, and what that is.
    moment: (&'static str, When),
}

impl Row {
    fn of(summary: &Summary, now: Timestamp) -> Self {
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

            id: summary.case.clone().unwrap_or_default(),
            state: state.name(),
            opened: When::new(summary.opened_at.unwrap_or(now), now),
            attention: summary.attention.as_ref().map(|attention| advice(attention.kind).0),
            moment: (label, When::new(at.unwrap_or(now), now)),
        }
    }
}

#[derive(Default)]
struct Rows {
    rows: Vec<Row>,
    next: Option<String>,
}

impl Rows {
    async fn read(app: &App, limit: usize, choose: impl FnOnce(&mut CaseFilter)) -> Result<Self> {
        let mut filter = CaseFilter::default();
        choose(&mut filter);
        // Whatever has been stuck longest is the most urgent.
        filter.newest_first = filter.needs_attention != Some(true) && !filter.only_overdue;
        let (cases, next) = app.page_of_cases(filter, limit).await?;
        Ok(Self { rows: cases.iter().map(|case| Row::of(case, app.now())).collect(), next })
    }
}

#[derive(Template)]
#[template(path = "console/overview.html")]
struct OverviewPage {
    staff: Staff,
    /// A label, the list that it leads to, and a number.
    tiles: Vec<(&'static str, &'static str, u64)>,
    /// How many open requests are past their deadline, and how many near it.
    deadlines: (u64, u64),
    urgent: Vec<Line>,
    overdue: Rows,
    lacks_worker: bool,
    /// Why the policy does not fit the schema, or cannot be held against it.
    misfit: Option<String>,
    attention: Rows,
    open: Rows,
    undelivered: u64,
    wrong_clock: Option<String>,
}

pub(super) async fn overview(State(app): State<Shared>, staff: Staff) -> Result<Response> {
    let (tiles, deadlines, urgent, overdue, attention, open) = Default::default();
    let mut page = OverviewPage {
        staff,
        tiles,
        deadlines,
        urgent,
        overdue,
        lacks_worker: false,
        misfit: None,
        attention,
        open,
        undelivered: 0,
        wrong_clock: None,
    };
    if page.staff.require(Scope::List).is_ok() {
        let counters = app.state.counters().await?;
        let number = |state| counters.cases.get(&state).copied().unwrap_or(0);
        page.tiles = vec![
            ("Need attention", "attention", counters.attention.values().sum()),
            ("Overdue", "overdue", counters.overdue),
            ("Pending", "pending", number(CaseState::Pending)),
            ("Erasing", "erasing", number(CaseState::Erasing)),
            ("Settling", "settling", number(CaseState::Settling)),
            ("Closed", "closed", number(CaseState::Closed)),
            ("Cancelled", "cancelled", number(CaseState::Cancelled)),
        ];
        (page.undelivered, page.wrong_clock) = (counters.undelivered, counters.wrong_clock);
        page.deadlines = (counters.past_deadline, counters.near_deadline);
        let mut urgent = RequestFilter::default();
        urgent.only_urgent = true;
        page.urgent = Line::read(&app, urgent, FIRST_PAGE).await?.0;
        page.lacks_worker = counters.lacks_worker;
        page.misfit = app
            .state
            .policy_map()
            .await
            .map_or_else(Some, |(_, misfit)| misfit)
            .map(|it| it.to_string());
        let unattended = |filter: &mut CaseFilter| {
            (filter.only_overdue, filter.needs_attention) = (true, Some(false))
        };
        page.overdue = Rows::read(&app, FIRST_PAGE, unattended).await?;
        page.attention =
            Rows::read(&app, FIRST_PAGE, |filter| filter.needs_attention = Some(true)).await?;
        let going_on = |filter: &mut CaseFilter| {
            (filter.states, filter.needs_attention) = (OPEN.into(), Some(false))
        };
        page.open = Rows::read(&app, FIRST_PAGE, going_on).await?;
        page.open.rows.retain(|row| !row.is_overdue);
    }
    render(&page)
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

#[derive(Template)]
#[template(path = "console/case.html")]
struct CasePage {
    staff: Staff,
    row: Row,
    state: CaseState,
    summary: Summary,
    /// If it is cancelled, a case that has followed it and is not.
    newer: Option<(String, CaseState)>,
    now: Timestamp,
}

impl CasePage {
    fn waits_for(&self, kinds: &[AttentionKind]) -> bool {
        self.summary.attention.as_ref().is_some_and(|attention| kinds.contains(&attention.kind))
    }

    fn is_late(&self) -> bool {
        self.summary
            .deadline_at
            .is_some_and(|at| self.summary.completed_at.unwrap_or(self.now) > at)
    }

    fn effect_of_cancel(&self) -> &'static str {
        match self.summary.is_guest {
            true => "Nothing of the guest's is erased.",
            false => "The account is reinstated. The person has to sign in anew.",
        }
    }

    fn can_approve(&self) -> bool {
        self.waits_for(&[AttentionKind::Approval])
    }

    fn can_accept(&self) -> bool {
        self.waits_for(&[AttentionKind::Residue, AttentionKind::Doubt])
    }

    fn when(&self, at: &Timestamp) -> When {
        When::new(*at, self.now)
    }

    /// The colour of a dot on the timeline.
    fn tone(&self, what: &What) -> &'static str {
        match what {
            What::Waiting | What::Held | What::Restored => "warn",
            What::Erased | What::Closed | What::Cancelled => "good",
            _ => "plain",
        }
    }
}

async fn page(app: &App, staff: Staff, case: String) -> Result<Response> {
    staff.require(Scope::Read)?;
    let (summary, now) = (app.oblivio.status(Whom::Case(case)).await?, app.now());
    let state = summary.state.unwrap_or(CaseState::Pending);
    let row = Row::of(&summary, now);
    let newer = app.state.newer_case(&row.id).await?;
    render(&CasePage { staff, row, state, summary, newer, now })
}

pub(super) async fn show(
    State(app): State<Shared>,
    staff: Staff,
    Path(case): Path<String>,
) -> Result<Response> {
    page(&app, staff, case).await
}

pub(super) async fn act(
    State(app): State<Shared>,
    staff: Staff,
    Path(case): Path<uuid::Uuid>,
    Posted(form): Posted<ActionForm>,
) -> Result<Response> {
    let (origin, whom) = (staff.origin(&form)?, Whom::Case(case.to_string()));
    let outcome = match form.action {
        Action::Cancel => app.oblivio.cancel(whom, &origin).await.map_err(Problem::from),
        Action::Accept => app.oblivio.accept(whom, &origin).await.map_err(Problem::from),
        Action::Approve => app.approve(case.to_string(), &origin).await,
        _ => return Err(Problem::bad_request("that is done on the account's page")),
    };
    let again = async |staff| page(&app, staff, case.to_string()).await;
    let outcome = outcome.map(|summary| Outcome::of(summary, format!("/console/cases/{case}")));
    staff.conclude(&app, form.action, outcome, again).await
}

pub(super) async fn receipt(
    State(app): State<Shared>,
    staff: Staff,
    Path(case): Path<String>,
) -> Result<Response> {
    staff.require(Scope::Read)?;
    Ok(download(&case, app.oblivio.receipt(Whom::Case(case.clone())).await?))
}
