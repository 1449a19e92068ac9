//! Where an account stands, as its owner may be told. It shows no hold, and nobody's reasons.

use axum::Json;
use axum::extract::State;
use oblivio::server::AccountDetails;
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
        let (status, summary) = (&details.status, &details.status.summary);
        let stays_off = details.is_kept_suspended || details.was_off_before;
        let (account, case) = match &summary.case {
            // Only a hold can be left of it.
            None if !status.account.has_row() => return Err(no_account()),
            None if !status.is_suspended => return Ok(Self::active(app)),
            Some(_) if status.is_erased || !summary.can_be_cancelled => return Ok(Self::ERASED),
            Some(case) if !stays_off => (Account::Leaving, Some(case.clone())),
            None if !stays_off => (Account::Returning, None),
            _ => (Account::Suspended, None),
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
