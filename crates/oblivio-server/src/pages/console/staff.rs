//! Who is signed in, and what the frame of each page shows them.

use std::sync::Arc;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::response::Redirect;
use jiff::SignedDuration;
use oblivio::{ApiKey, Scope};
use oblivio_http::{Problem, Result};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::api::require;
use crate::app::{App, Shared};

/// Long enough for a slow browser to follow a redirect.
const NOTICE_LIFETIME: SignedDuration = SignedDuration::from_mins(2);

pub(super) struct Staff {
    pub key: Arc<ApiKey>,
    /// What the action that led here did.
    pub notice: Option<Notice>,
    /// Why it was not done.
    pub refused: Option<String>,
    /// That action's name and reason, for its form to have again.
    pub typed: Option<(String, String)>,
    /// Stands for this showing of the page, in each of its forms.
    pub form_id: Uuid,
}

/// What an action did. It is a ticket in the next page's address, and the page spends it, so neither
/// Back nor a saved link shows it again.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Notice {
    pub words: String,
    pub warnings: Vec<String>,
}

impl Notice {
    pub async fn show_on(&self, app: &App, path: &str) -> Result<Redirect> {
        let ticket = app.state.issue_ticket(path, self, app.now() + NOTICE_LIFETIME).await?;
        Ok(Redirect::to(&format!("{path}?done={ticket}")))
    }
}

impl FromRequestParts<Shared> for Staff {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, app: &Shared) -> Result<Self> {
        let key = parts.extensions.get().cloned();
        let mut staff = Self::new(key.ok_or_else(|| Problem::unauthorized("sign in first"))?);
        if let Some(ticket) = parts.uri.query().and_then(|query| query.strip_prefix("done=")) {
            staff.notice = app.state.spend_ticket(parts.uri.path(), ticket).await?;
        }
        Ok(staff)
    }
}

impl Staff {
    pub fn new(key: Arc<ApiKey>) -> Self {
        Self { key, notice: None, refused: None, typed: None, form_id: Uuid::new_v4() }
    }

    pub fn reason_typed_for(&self, action: &str) -> Option<&str> {
        self.typed
            .as_ref()
            .filter(|(typed_for, _)| typed_for == action)
            .map(|(_, reason)| &**reason)
    }

    pub fn may(&self, scope: &str) -> bool {
        self.key.scopes.iter().any(|own| own.name() == scope)
    }

    pub fn require(&self, scope: Scope) -> Result<()> {
        require(&self.key, scope)
    }

    /// For a page that names nobody.
    pub fn require_list_or_read(&self) -> Result<()> {
        self.require(Scope::List).or_else(|_| self.require(Scope::Read))
    }
}
