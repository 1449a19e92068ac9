//! A case's page.

use askama::Template;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::response::Response;
use jiff::Timestamp;
use oblivio::server::{OtherCase, Standing};
use oblivio::{AttentionKind, CaseState, EraseOptions, ManualStep, Origin, Scope, Summary, Whom};
use oblivio_http::{Problem, Result};

use super::Staff;
use super::accounts::AccountView;
use super::actions::{Action, ActionForm, Outcome, not_on_this_page};
use super::advice::{advice, meaning};
use super::cases::Row;
use super::timeline::Entry;
use crate::app::{App, Shared};
use crate::pages::{Posted, render};

pub(super) fn path(case: &str) -> String {
    format!("/console/cases/{case}")
}

#[derive(Template)]
#[template(path = "console/case.html")]
struct CasePage {
    staff: Staff,
    row: Row,
    summary: Summary,
    timeline: Vec<Entry>,
    /// Whichever account has the case's id now.
    account: Option<AccountView>,
    /// Why that is not known.
    unread: Option<String>,
    /// If it is cancelled, a case that has followed it and is not.
    newer: Option<(String, CaseState)>,
    /// What there is to delete by hand, if the staff may confirm that.
    manual: Vec<ManualStep>,
    now: Timestamp,
}

impl CasePage {
    fn waits_for(&self, kind: AttentionKind) -> bool {
        self.summary.attention.as_ref().is_some_and(|attention| attention.kind == kind)
    }

    fn manual_by_provider(&self) -> Vec<&[ManualStep]> {
        self.manual.chunk_by(|a, b| a.provider == b.provider).collect()
    }

    fn is_late(&self) -> bool {
        self.summary
            .deadline_at
            .is_some_and(|at| self.summary.completed_at.unwrap_or(self.now) > at)
    }

    /// How the row that has the id compares with the case's account, unless it is that account.
    fn comparison(&self) -> Option<&OtherCase> {
        let others = &self.account.as_ref()?.details.other_cases;
        others.iter().find(|other| other.case == self.row.id)
    }

    fn own_account(&self) -> Option<&AccountView> {
        self.account.as_ref().filter(|_| self.comparison().is_none())
    }

    /// Whether the account's row belies the case's state, which the worker has yet to notice.
    fn is_contradicted(&self) -> bool {
        let standing = self.own_account().map(|account| account.details.standing);
        self.summary.state != Some(CaseState::Cancelled)
            && matches!(standing, Some(Standing::Reactivated | Standing::Back))
    }

    fn effect_of_cancel(&self) -> &'static str {
        match self.own_account() {
            _ if self.summary.is_guest => "Nothing of the guest's is erased.",
            Some(account) if account.details.is_kept_suspended => {
                "Nothing is erased. The account stays suspended, because staff suspended it too."
            }
            _ => "Nothing is erased, and what this case suspended is put back.",
        }
    }

    /// The label and the effect of accepting, if there is anything to accept.
    fn acceptance(&self) -> Option<(&'static str, &'static str)> {
        Some(match self.summary.attention.as_ref()?.kind {
            AttentionKind::Residue => (
                "Accept",
                "The case goes on, and what was found stays. The person may read the reason on \
                 the receipt.",
            ),
            AttentionKind::Doubt if self.summary.state == Some(CaseState::Unconfirmed) => (
                "The application did commit",
                "The case goes on as an erasure that has happened. The row that has its id now \
                 counts as someone else's, and stays.",
            ),
            AttentionKind::Doubt => (
                "It is someone else's row",
                "That row is not erased. The case goes on without it: Oblivio erases whatever else \
                 it finds of the earlier account, and closes the case. This cannot be undone.",
            ),
            _ => return None,
        })
    }
}

async fn page(app: &App, staff: Staff, case: &str) -> Result<Response> {
    staff.require(Scope::Read)?;
    let (summary, now) = (app.oblivio.status(Whom::Case(case.to_owned())).await?, app.now());
    let row = Row::of(&summary, now);
    // A case that waits for the application's database must be seen while that is down.
    let (account, unread) = match app.state.account_of_case(&row.id).await {
        Ok(details) => (Some(AccountView::of(app, details).await?), None),
        Err(error) => (None, (!error.is_not_found()).then(|| error.to_string())),
    };
    let timeline = summary.history.iter().map(|happening| Entry::of(happening, now)).collect();
    let newer = if unread.is_some() { None } else { app.state.newer_case(&row.id).await? };
    let manual = match staff.may("review") && summary.outside.values().any(|it| it.manual > 0) {
        true => app.oblivio.manual_steps(Whom::Case(row.id.clone())).await?,
        false => Vec::new(),
    };
    render(&CasePage { staff, row, summary, timeline, account, unread, newer, manual, now })
}

pub(super) async fn show(
    State(app): State<Shared>,
    staff: Staff,
    Path(case): Path<String>,
) -> Result<Response> {
    page(&app, staff, &case).await
}

/// Erases and scans once more, as the worker would on its next day.
async fn scan_again(app: &App, case: &str, origin: Origin) -> Result<Outcome> {
    let conflict = |why| Problem::new(StatusCode::CONFLICT, why);
    let whom = Whom::Case(case.to_owned());
    // Any earlier, this would be the erasure itself.
    if app.oblivio.status(whom.clone()).await?.state != Some(CaseState::Settling) {
        return Err(conflict("only a case that is settling can be scanned again".to_owned()));
    }
    let mut options = EraseOptions::default();
    options.origin = origin;
    let mut report = app.oblivio.erase(&[whom], &options).await?.pop().unwrap_or_default();
    if report.verdict.is_some_and(|verdict| !verdict.is_clean()) {
        report.warnings.push("the scan is still not clean".to_owned());
    }
    match (report.error, report.refused) {
        (Some(error), _) => Err(Problem::unavailable(error)),
        (_, Some(why)) => Err(conflict(why)),
        _ => Ok(Outcome { path: path(case), changed: true, warnings: report.warnings }),
    }
}

pub(super) async fn act(
    State(app): State<Shared>,
    staff: Staff,
    Path(case): Path<uuid::Uuid>,
    Posted(form): Posted<ActionForm>,
) -> Result<Response> {
    let case = case.to_string();
    let act = async |origin| {
        let whom = Whom::Case(case.clone());
        let summary = match form.action {
            Action::Cancel => app.oblivio.cancel(whom, &origin).await?,
            Action::Accept => app.oblivio.accept(whom, &origin).await?,
            Action::Approve => app.approve(case.clone(), &origin).await?,
            Action::Confirm => {
                app.oblivio.confirm_manual(whom, form.provider.as_deref(), &origin).await?
            }
            Action::Scan => return scan_again(&app, &case, origin).await,
            _ => return Err(not_on_this_page()),
        };
        Ok(Outcome::of(summary, path(&case)))
    };
    form.perform(&app, staff, act, async |staff| page(&app, staff, &case).await).await
}
