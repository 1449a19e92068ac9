//! Copies of a person's data, and the report of all requests.

use std::path::Path;

use super::Oblivio;
use crate::case::{RequestFilter, RequestLine};
use crate::commands::{self, Download, Export, ExportOptions, Whom};
use crate::error::Result;

impl Oblivio {
    /// Writes a copy of a person's data to the ZIP file at `path`, and records the request. It reads
    /// the database from one snapshot, and also works during the cancel window.
    ///
    /// After an `Err` there is no new file at `path`, and nothing is recorded.
    pub async fn export(
        &self,
        whom: impl Into<Whom>,
        path: impl AsRef<Path>,
        options: &ExportOptions,
    ) -> Result<Export> {
        commands::export(&self.context, whom.into(), path.as_ref(), options).await
    }

    /// Has the worker make such a copy, and keep it encrypted in the state for
    /// [`Oblivio::download`]. It goes after `page.download_lifetime`, when a newer one is ready, and
    /// when the person's erasure begins.
    pub async fn request_export(
        &self,
        whom: impl Into<Whom>,
        options: &ExportOptions,
    ) -> Result<Export> {
        commands::request_export(&self.context, whom.into(), options).await
    }

    /// Where the export with this id stands.
    pub async fn export_status(&self, export: &str) -> Result<Export> {
        commands::export_status(&self.context, export).await
    }

    /// The archive of an export. It is [refused](crate::ErrorKind::Refused) unless that is ready.
    pub async fn download(&self, export: &str) -> Result<Download> {
        commands::download(&self.context, export).await
    }

    /// A page of erasures and exports with their deadlines, in the order in which they were received.
    pub async fn requests(&self, filter: &RequestFilter) -> Result<Vec<RequestLine>> {
        commands::requests(&self.context, filter).await
    }
}
