//! The token with which a person whose sessions have ended can still withdraw their request.

use crate::case::Origin;
use crate::error::Result;
use crate::keys::Whom;
use crate::service::Oblivio;
use crate::state::State;
use crate::status::Summary;

const PURPOSE: &str = "a cancel";

impl Oblivio {
    /// A token that cancels this case, and does nothing else. Nothing is stored, and it shows nothing.
    pub async fn cancel_token(&self, case: &str) -> Result<String> {
        let state = State::existing(self).await?;
        let token = state.vault.token(PURPOSE, &case);
        state.close().await;
        token
    }

    /// As [`Oblivio::cancel`], for the case of a [token](Oblivio::cancel_token). `None` if it is not one.
    /// Once a newer request is pending, it is refused with [`Stale::NewerRequest`](crate::Stale).
    pub async fn cancel_by_token(&self, token: &str, origin: &Origin) -> Result<Option<Summary>> {
        let state = State::existing(self).await?;
        let case = state.vault.open_token(PURPOSE, token);
        state.close().await;
        match case {
            Some(case) => self.cancel(Whom::Case(case), origin).await.map(Some),
            None => Ok(None),
        }
    }
}
