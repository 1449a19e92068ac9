//! Where an account stands, as its owner may be told. It shows no hold, and nobody's reasons.

use axum::Json;
use axum::extract::State;
use oblivio::server::{AccountDetails, OwnersView};
use oblivio_http::{Problem, Result};
use serde::Serialize;
use utoipa::ToSchema;

use super::bodies::Time;
use super::extract::Id;
use crate::app::{App, Shared};

/// `active`: Oblivio has nothing against it. `leaving`: its deletion is pending, and a cancel gives
/// it back. `returning`: its deletion is cancelled, and it is not switched on again yet. `suspended`:
/// it is switched off, and a cancel would not change that. `erased`: its erasure has begun or finished.
#[derive(Clone, Copy, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum Account {
    Active,
    Leaving,
    Returning,
    Suspended,
    Erased,
}

/// What an application needs to draw the account's page.
#[derive(Serialize, ToSchema)]
pub(super) struct Standing {
    #[schema(inline)]
    account: Account,
    /// While it is `leaving`, the case to cancel.
    #[schema(format = "uuid")]
    pub case: Option<String>,
    /// While a deletion is pending, when its cancel window ends.
    due_at: Option<Time>,
    /// While it is `active`, when the window of a request made now would end. Null if there is no window.
    would_be_due_at: Option<Time>,
}

impl Standing {
    pub const ERASED: Self =
        Self { account: Account::Erased, case: None, due_at: None, would_be_due_at: None };

    pub fn active(app: &App) -> Self {
        let now = app.now();
        let end = Some(app.policy.cancel_window.end(now)).filter(|end| *end > now);
        Self { account: Account::Active, case: None, due_at: None, would_be_due_at: end.map(Time) }
    }

    pub fn of(app: &App, details: &AccountDetails) -> Result<Self> {
        let summary = &details.status.summary;
        let (account, case) = match details.for_owner().map_err(|_| no_account())? {
            OwnersView::Active => return Ok(Self::active(app)),
            OwnersView::Erased => return Ok(Self::ERASED),
            OwnersView::Leaving => (Account::Leaving, summary.case.clone()),
            OwnersView::Returning => (Account::Returning, None),
            OwnersView::Suspended => (Account::Suspended, None),
        };
        Ok(Self { account, case, due_at: summary.due_at.map(Time), would_be_due_at: None })
    }
}

pub(super) fn no_account() -> Problem {
    Problem::not_found("this user has no account")
}

/// Show an account as its owner may see it
///
/// For the application's own pages, once the user has proved who they are.
#[utoipa::path(get, path = "/v1/subjects/{id}/standing", tag = "accounts", operation_id = "show_standing",
    security(("api_key" = ["request"])), params(("id" = String, Path, example = "1")),
    responses((status = 200, description = "Where it stands", body = Standing)))]
pub(super) async fn show(State(app): State<Shared>, Id(id): Id) -> Result<Json<Standing>> {
    match app.state.account_details(&id).await {
        Err(error) if error.is_not_found() => Err(no_account()),
        details => Ok(Json(Standing::of(&app, &details?)?)),
    }
}
