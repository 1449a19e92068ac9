//! `export`: a copy of someone's data, as a file now or as a download that the worker makes.

use std::path::Path;
use std::sync::Arc;

use jiff::Timestamp;
use serde::Serialize;

use super::people::{each_key, ensure_guest_has_rows};
use super::whom::Whom;
use crate::case::{
    AT_ONCE, CaseState, ExportRecord, ExportSize, ExportState, Origin, Recipient, RequestKind,
    read_received,
};
use crate::context::Context;
use crate::error::{Answer, Error, Result};
use crate::export::{self, export_of, too_late};
use crate::journal::Journal;
use crate::source::{Database, Need};
use crate::state::State;

/// How [`Oblivio::export`](crate::Oblivio::export) and
/// [`Oblivio::request_export`](crate::Oblivio::request_export) work.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ExportOptions {
    /// When the request arrived, as in `"2027-01-31"`. The deadline counts from there. The default is now.
    pub received: Option<String>,
    /// The language of `index.html`, as in `"de"`. The default is the policy's `page.language`.
    pub language: Option<String>,
    /// For a download: whom `oblivio serve` mails a link to it.
    pub notify: Option<Recipient>,
    /// Who asks and why, for the record.
    pub origin: Origin,
}

/// Where an export stands. It does not say whose it is.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Export {
    /// Its id, which the report and the manifest have too.
    pub export: String,
    /// Its state.
    pub state: ExportState,
    /// When the request arrived.
    pub received_at: Timestamp,
    /// By when it must be answered.
    pub deadline_at: Timestamp,
    /// When the archive was made.
    pub completed_at: Option<Timestamp>,
    /// Until when it can be downloaded, if it is ready.
    pub expires_at: Option<Timestamp>,
    /// How much the archive holds, once it is made.
    #[serde(flatten)]
    pub size: Option<ExportSize>,
    /// Why the worker's last try failed, if it did.
    pub error: Option<String>,
    /// Who asked, and why.
    #[serde(flatten)]
    pub origin: Origin,
}

impl Export {
    pub(super) fn of(mut record: ExportRecord, now: Timestamp) -> Self {
        // The worker may not have come round to it.
        if record.expires_at.is_some_and(|at| at <= now) {
            record.end_download();
        }
        let ExportRecord {
            id,
            state,
            origin,
            received_at,
            deadline_at,
            completed_at,
            expires_at,
            size,
            failure,
            ..
        } = record;
        let error = failure.map(|(why, _)| why);
        Self {
            export: id,
            state,
            received_at,
            deadline_at,
            completed_at,
            expires_at,
            size,
            error,
            origin,
        }
    }
}

/// The archive of an export that is ready, decrypted piece by piece.
pub struct Download {
    state: Arc<State>,
    export: String,
    pieces: u64,
    /// How many bytes are still to come.
    left: u64,
}

impl std::fmt::Debug for Download {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_tuple("Download").field(&self.export).finish()
    }
}

impl Download {
    /// How many bytes are still to come. At first that is the archive's length.
    pub fn remaining(&self) -> u64 {
        self.left
    }

    /// The next megabyte, or `None` at the end. It fails if the download goes meanwhile.
    pub fn next_piece(&mut self) -> Answer<'_, Option<Vec<u8>>> {
        Box::pin(async move {
            if self.left == 0 {
                self.state.close().await;
                return Ok(None);
            }
            let piece = self.state.piece(&self.export, self.pieces).await?.ok_or_else(gone)?;
            (self.pieces, self.left) =
                (self.pieces + 1, self.left.saturating_sub(piece.len() as u64));
            Ok(Some(piece))
        })
    }
}

fn gone() -> Error {
    Error::refused("this export can no longer be downloaded; ask for a new one")
}

/// Checks a request, and gives its record with the connections that it was checked on.
async fn open(
    context: &Context,
    whom: Whom,
    options: &ExportOptions,
) -> Result<(ExportRecord, Database, Arc<State>)> {
    options.origin.ensure_fits()?;
    let now = context.now();
    let received_at = read_received(options.received.as_deref(), now)?.unwrap_or(now);
    context.config.language(options.language.as_deref())?;
    let mut database = Database::open(context, Need::Export).await?;
    export_of(&database.planned.plan)?;
    let key = each_key(context, &mut database, &[whom]).await?.remove(0);

    let state = context.state_or_create().await?;
    let journal = Journal::new(context, &database.planned.plan, Some(&state));
    let record = ExportRecord {
        id: uuid::Uuid::new_v4().to_string(),
        state: ExportState::Pending,
        person: Some(export::person(&mut database.connection.source(), &journal, &key).await?),
        origin: options.origin.clone(),
        language: options.language.clone(),
        received_at,
        deadline_at: context.policy().lifecycle.deadline.end(received_at),
        completed_at: None,
        wake_at: Some(AT_ONCE),
        expires_at: None,
        size: None,
        failure: None,
    };
    Ok((record, database, state))
}

/// Commits a new record, unless the person's erasure has begun `since` then, and so has missed it.
async fn add(
    state: &State,
    (record, since): (&ExportRecord, Timestamp),
    notify: Option<&Recipient>,
) -> Result<()> {
    let key = &record.person.as_ref().ok_or_else(too_late)?.key.canonical;
    let cases = state.cases_of_one(key).await?;
    let open = Vec::from_iter(
        cases
            .into_iter()
            .filter(|case| case.state == CaseState::Pending || case.began_at >= Some(since))
            .map(|case| case.id),
    );
    let mut transaction = state.begin().await?;
    if transaction
        .lock(&open)
        .await?
        .iter()
        .flatten()
        .any(|case| !matches!(case.state, CaseState::Pending | CaseState::Cancelled))
    {
        return Err(too_late());
    }
    transaction.put_exports(std::slice::from_ref(record)).await?;
    if let Some(to) = notify {
        transaction.mail_when_done(&record.id, RequestKind::Export, to).await?;
    }
    transaction.commit().await
}

pub(crate) fn export<'a>(
    context: &'a Context,
    whom: Whom,
    path: &'a Path,
    options: &'a ExportOptions,
) -> Answer<'a, Export> {
    Box::pin(async move {
        if options.notify.is_some() {
            return Err(Error::argument("only a download has a link to mail; leave out `notify`"));
        }
        let unwritable =
            |error: std::io::Error| format!("cannot write {}: {error}", path.display());
        let since = context.now();
        let (mut record, Database { mut connection, planned }, state) =
            open(context, whom, options).await?;
        // Only a whole archive gets the name that was asked for.
        let folder =
            path.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let draft =
            tempfile::Builder::new().prefix(".oblivio-").suffix(".partial").tempfile_in(folder);
        let (file, draft) = draft.map_err(|error| Error::input(unwritable(error)))?.into_parts();

        let journal = Journal::new(context, &planned.plan, Some(&state));
        let (file, size) =
            export::write(&mut connection.source(), (&journal, &state), &record, file).await?;
        connection.close().await;
        if size.rows == 0 && record.person.as_ref().is_some_and(|person| person.key.is_guest()) {
            let why = "no account has this identifier, and [export] finds no row under it; check its spelling, and see what `oblivio plan` finds";
            return Err(Error::refused(why).not_found());
        }
        file.sync_all().map_err(|error| Error::failed(unwritable(error)))?;
        draft.persist(path).map_err(|error| Error::failed(unwritable(error.error)))?;
        record.complete(context.now(), size, None);
        // An answer that is not on record was not given.
        let added = add(&state, (&record, since), None)
            .await
            .inspect_err(|_| drop(std::fs::remove_file(path)));
        state.close().await;
        added.map(|()| Export::of(record, context.now()))
    })
}

pub(crate) fn request_export<'a>(
    context: &'a Context,
    whom: Whom,
    options: &'a ExportOptions,
) -> Answer<'a, Export> {
    Box::pin(async move {
        options.notify.as_ref().map_or(Ok(()), |to| context.ensure_can_notify(to))?;
        let since = context.now();
        let (record, Database { mut connection, planned }, state) =
            open(context, whom, options).await?;
        if let Some(person) = record.person.as_ref().filter(|person| person.key.is_guest()) {
            let journal = Journal::new(context, &planned.plan, Some(&state));
            ensure_guest_has_rows(&mut connection.source(), &journal, &person.key.value).await?;
        }
        connection.close().await;
        state.close_after(add(&state, (&record, since), options.notify.as_ref())).await?;
        Ok(Export::of(record, context.now()))
    })
}

async fn find(context: &Context, id: &str) -> Result<(Export, Arc<State>)> {
    let missing =
        || Error::argument("there is no such export; `oblivio report` lists them").not_found();
    let id = uuid::Uuid::try_parse(id.trim()).map_err(|_| missing())?;
    let state = context.state().await?.ok_or_else(missing)?;
    let record = state.export_record(&id.to_string()).await?.ok_or_else(missing)?;
    Ok((Export::of(record, context.now()), state))
}

pub(crate) fn export_status<'a>(context: &'a Context, id: &'a str) -> Answer<'a, Export> {
    Box::pin(async move {
        let (export, state) = find(context, id).await?;
        state.close().await;
        Ok(export)
    })
}

pub(crate) fn download<'a>(context: &'a Context, id: &'a str) -> Answer<'a, Download> {
    Box::pin(async move {
        match find(context, id).await? {
            (Export { export, state: ExportState::Ready, size: Some(size), .. }, state) => {
                Ok(Download { state, export, pieces: 0, left: size.bytes })
            }
            (Export { state: ExportState::Pending, .. }, _) => {
                Err(Error::refused("this export is not ready yet; ask again later"))
            }
            _ => Err(gone()),
        }
    })
}
