//! Requests and cancels, and where their cases stand.

use oblivio_engine::Record;

use super::{Oblivio, people};
use crate::case::{CaseFilter, Origin};
use crate::commands::{self, KeyFormat, Named, Overview, RequestOptions, Whom};
use crate::error::Result;
use crate::report::Summary;

impl Oblivio {
    /// What the accounts' ids are called and look like.
    pub async fn key_format(&self) -> Result<KeyFormat> {
        commands::key_format(&self.context).await
    }

    /// The id of the account that a case is about. It is refused if the case is cancelled, or if
    /// the id could now lead to another account.
    pub async fn subject_of(&self, case: &str) -> Result<String> {
        commands::subject_of(&self.context, case).await
    }

    /// Opens a case: suspends the account and revokes its sessions now, and has the worker erase it
    /// when the window ends. If it has an open case, that is returned.
    ///
    /// With [`ErrorKind::Failed`](crate::ErrorKind::Failed) the case may have been opened, and the
    /// worker then does what is missing.
    pub async fn request(
        &self,
        whom: impl Into<Whom>,
        options: &RequestOptions,
    ) -> Result<Summary> {
        commands::request(&self.context, whom.into(), options).await
    }

    /// As [`Oblivio::request`], for the person themselves, whose session would not serve to ask
    /// again. It succeeds once the case is open, and logs any step that it leaves to the worker.
    pub async fn request_own(&self, id: &str, origin: Origin) -> Result<Summary> {
        self.request_own_with(id, &RequestOptions { origin, ..RequestOptions::default() }).await
    }

    /// As [`Oblivio::request_own`], with options.
    pub async fn request_own_with(
        &self,
        whom: impl Into<Whom>,
        options: &RequestOptions,
    ) -> Result<Summary> {
        commands::request_own(&self.context, whom.into(), options).await
    }

    /// As [`Oblivio::request`], with each account decided alone. The worker takes single requests
    /// before these.
    pub async fn request_all(
        &self,
        ids: &[impl Named],
        options: &RequestOptions,
    ) -> Result<Vec<Summary>> {
        commands::request_all(&self.context, &people(ids), options).await
    }

    /// Withdraws a request, and puts back what suspending overwrote. Sessions stay revoked.
    /// It is [refused](crate::ErrorKind::Refused) once the erasure has begun, unless that has
    /// failed with nothing lost, and for a cancelled case that a [newer
    /// request](crate::Stale::NewerRequest) has followed.
    pub async fn cancel(&self, whom: impl Into<Whom>, origin: &Origin) -> Result<Summary> {
        commands::cancel(&self.context, whom.into(), origin).await
    }

    /// As [`Oblivio::cancel`], with each case decided alone.
    pub async fn cancel_all(&self, whom: &[Whom], origin: &Origin) -> Result<Vec<Summary>> {
        commands::cancel_all(&self.context, whom, origin).await
    }

    /// A token that cancels this case or asks where it stands, and does nothing else. Nothing is
    /// stored, and it shows nothing.
    pub async fn cancel_token(&self, case: &str) -> Result<String> {
        commands::cancel_token(&self.context, case).await
    }

    /// As [`Oblivio::cancel`], for the case of a [token](Oblivio::cancel_token). `None` if it is
    /// not one. Once a newer request is pending, it is refused with
    /// [`Stale::NewerRequest`](crate::Stale).
    pub async fn cancel_by_token(&self, token: &str, origin: &Origin) -> Result<Option<Summary>> {
        commands::cancel_by_token(&self.context, token, origin).await
    }

    /// As [`Oblivio::status`], for the case of a [token](Oblivio::cancel_token). `None` if it is
    /// not one. Much of a summary is for operators, so choose what the person is shown.
    pub async fn status_by_token(&self, token: &str) -> Result<Option<Summary>> {
        match self.context.case_of_cancel_token(token).await? {
            Some(case) => self.status(Whom::Case(case)).await.map(Some),
            None => Ok(None),
        }
    }

    /// Where an account or a case stands.
    pub async fn status(&self, whom: impl Into<Whom>) -> Result<Summary> {
        commands::status(&self.context, whom.into()).await
    }

    /// A page of cases, in the order of their opening. It does not say whose they are.
    pub async fn cases(&self, filter: &CaseFilter) -> Result<Vec<Summary>> {
        commands::cases(&self.context, filter).await
    }

    /// Counts the cases.
    pub async fn overview(&self) -> Result<Overview> {
        commands::overview(&self.context).await
    }

    /// A page of the rows that a case deleted from the tables of `events.records`, each with the
    /// number to give as `after` for those that follow it. Begin with 0. They are kept until the
    /// case closes.
    pub async fn records(&self, whom: impl Into<Whom>, after: i64) -> Result<Vec<(i64, Record)>> {
        commands::records(&self.context, whom.into(), after).await
    }

    /// The signed receipt of a closed case, byte for byte as
    /// [`Receipt::verify`](crate::Receipt::verify) wants it.
    pub async fn receipt(&self, whom: impl Into<Whom>) -> Result<String> {
        commands::receipt(&self.context, whom.into()).await
    }

    /// The public key that this state's receipts are verified with, in hexadecimal. It never
    /// changes.
    pub async fn public_key(&self) -> Result<String> {
        commands::public_key(&self.context).await
    }
}
