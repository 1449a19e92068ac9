//! What the buttons do. A form that is sent twice is carried out once, and gets the same answer.

use axum::response::{IntoResponse, Response};
use jiff::SignedDuration;
use oblivio::{Origin, Scope, Summary};
use oblivio_http::{Problem, Result};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::staff::{Notice, Staff};
use crate::api::by_key;
use crate::app::App;

const ANSWER: &str = "the answer to a form";
/// For how long a form that comes again is taken for a repeat.
const ANSWER_LIFETIME: SignedDuration = SignedDuration::from_mins(15);

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Action {
    Request,
    Export,
    Cancel,
    Approve,
    Accept,
    Confirm,
    Scan,
    Hold,
    Lift,
    Suspend,
    Reinstate,
    Revoke,
}

impl Action {
    fn scope(self) -> Scope {
        match self {
            Self::Request | Self::Cancel => Scope::Request,
            Self::Export => Scope::Export,
            Self::Approve | Self::Accept | Self::Confirm | Self::Scan => Scope::Review,
            Self::Hold | Self::Lift => Scope::Hold,
            Self::Suspend | Self::Reinstate | Self::Revoke => Scope::Suspend,
        }
    }

    /// It says only what is on record. How the account then stands is for the page to find out.
    fn outcome(self) -> &'static str {
        match self {
            Self::Request => "The case is open.",
            Self::Export => "The export is on record.",
            Self::Cancel => "The case is cancelled.",
            Self::Approve => "The case is approved.",
            Self::Accept => "It is accepted, and the case goes on.",
            Self::Confirm => "The deletion by hand is on record.",
            Self::Scan => "The scan has run again.",
            Self::Hold => "The hold is on record.",
            Self::Lift => "The hold is lifted.",
            Self::Suspend => "The suspension is on record.",
            Self::Reinstate => "The suspension is lifted.",
            Self::Revoke => "The revoke is on record, and the gate refuses earlier tokens.",
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct ActionForm {
    pub action: Action,
    reason: Option<String>,
    /// When a request arrived.
    pub received: Option<String>,
    /// Where a deletion by hand is confirmed.
    pub provider: Option<String>,
    /// That of the page on which the button was.
    if_revision: Option<String>,
    form_id: Option<Uuid>,
}

/// What an action has done, and the page that shows it.
pub(super) struct Outcome {
    pub path: String,
    pub changed: bool,
    pub warnings: Vec<String>,
}

impl Outcome {
    pub fn of(Summary { changed, warnings, .. }: Summary, path: String) -> Self {
        Self { path, changed, warnings }
    }
}

pub(super) fn not_on_this_page() -> Problem {
    Problem::bad_request("that is not done on this page")
}

impl ActionForm {
    /// Runs `act` and leads on to its outcome, or has `page` say why it was not done.
    pub async fn perform(
        &self,
        app: &App,
        mut staff: Staff,
        act: impl AsyncFnOnce(Origin) -> Result<Outcome>,
        page: impl AsyncFnOnce(Staff) -> Result<Response>,
    ) -> Result<Response> {
        staff.require(Scope::Read)?;
        staff.require(self.action.scope())?;
        let mut origin = by_key(&staff.key, None, self.reason.clone());
        origin.if_revision.clone_from(&self.if_revision);
        match self.once(app, async || act(origin).await).await {
            Ok((path, notice)) => Ok(notice.show_on(app, &path).await?.into_response()),
            Err(problem) => {
                staff.refused = Some(problem.detail.clone());
                let name = serde_json::json!(self.action).as_str().map(str::to_owned);
                staff.typed = name.zip(self.reason.clone());
                Ok(problem.answer_with(page(staff).await?))
            }
        }
    }

    async fn once(
        &self,
        app: &App,
        act: impl AsyncFnOnce() -> Result<Outcome>,
    ) -> Result<(String, Notice)> {
        let answer = async || {
            let Outcome { path, changed, warnings } = act().await?;
            let words =
                if changed { self.action.outcome() } else { "There was nothing to change." };
            Ok((path, Notice { words: words.to_owned(), warnings }))
        };
        if self.form_id.is_none() {
            return answer().await;
        }
        let ticket = serde_json::json!(self).to_string();
        let _only_tap = app.lock_for(&ticket).lock().await;
        if let Some(first) = app.state.read_ticket(ANSWER, &ticket).await? {
            return Ok(first);
        }
        let first = answer().await?;
        app.state.keep_ticket(ANSWER, &ticket, &first, app.now() + ANSWER_LIFETIME).await?;
        Ok(first)
    }
}
