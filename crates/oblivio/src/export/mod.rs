//! Makes a copy of one person's data: a ZIP file with their rows, their files, a page to read and a
//! signed manifest.

mod archive;
mod files;
mod index;
mod manifest;
mod paths;
mod pieces;
mod tables;
mod values;

use std::io::Write;

use oblivio_core::plan::{Export, Plan};
use oblivio_core::redact::Redactor;
use oblivio_core::trace::TraceKind;
use oblivio_core::value::Value;

use self::archive::Archive;
use self::index::Index;
pub use self::manifest::{ArchivedFile, Manifest};
pub(crate) use self::pieces::SealedPieces;
use self::tables::TableWriter;
use crate::case::{CaseState, ExportPerson, ExportRecord, ExportSize, Fingerprint};
use crate::error::{Error, Result};
use crate::journal::Journal;
use crate::lifecycle::{AccountChoice, ResolvedAccount, identify_one};
use crate::source::AccountSource;
use crate::state::State;

const INDEX: &str = "index.html";

/// What the policy exports.
pub(crate) fn export_of(plan: &Plan) -> Result<&Export> {
    plan.export.as_ref().ok_or_else(|| {
        Error::input("the policy has no [export], which says what a copy holds; `oblivio init --update` drafts it")
    })
}

/// The account that has this key now, or the guest, unless their erasure has begun.
async fn living(
    source: &mut dyn AccountSource,
    journal: &Journal<'_>,
    key: &Value,
) -> Result<ResolvedAccount> {
    let member = identify_one(source, journal, key, AccountChoice::Present).await?;
    match (member.obstacle, member.state()) {
        (Some(obstacle), _) => Err(Error::refused(obstacle.explain(journal.plan))),
        (_, Some(state)) if state != CaseState::Pending => Err(too_late()),
        _ if member.subject.row.is_none() && !member.key.is_guest() => Err(Error::no_account()),
        _ => Ok(member),
    }
}

pub(crate) fn too_late() -> Error {
    Error::refused("the erasure has begun, so there is nothing left to copy")
}

/// Whose export it would be. It is refused if there is nobody to copy.
pub(crate) async fn person(
    source: &mut dyn AccountSource,
    journal: &Journal<'_>,
    key: &Value,
) -> Result<ExportPerson> {
    let ResolvedAccount { key, subject, .. } = living(source, journal, key).await?;
    let mut fingerprint = Fingerprint::new();
    fingerprint.learn(subject.row.as_ref(), &subject.identifiers);
    Ok(ExportPerson { key, fingerprint })
}

/// Writes the archive to `file`, and gives that back. After an `Err` the file must be thrown away.
pub(crate) async fn write<W: Write + Send + 'static>(
    source: &mut dyn AccountSource,
    (journal, state): (&Journal<'_>, &State),
    record: &ExportRecord,
    file: W,
) -> Result<(W, ExportSize)> {
    let (context, export) = (journal.context, export_of(journal.plan)?);
    let person = record.person.as_ref().ok_or_else(too_late)?;
    let language = context.config.language(record.language.as_deref())?;

    source.begin_snapshot().await?;
    let (now, mut member) = (context.now(), living(source, journal, &person.key.value).await?);
    if !person.fingerprint.fits(&member.subject) {
        return Err(Error::refused("another account has the id by now"));
    }
    let mut group = source.start_group(journal, vec![member.take_subject()], now).await?;
    source.collect_traces(&mut group, None).await?;
    let secrets = group.traces(0).iter().filter(|trace| trace.kind == TraceKind::Secret);
    let redactor = Redactor::new(secrets.map(|trace| trace.value.as_str()));
    let redactor =
        redactor.ok_or_else(|| Error::failed("the person has too many secrets to search for"))?;

    let (mut archive, mut index) = (Archive::new(file, now), Index::default());
    let mut tables = TableWriter::new(journal.plan, redactor, &mut archive, &mut index);
    let file_names = source.export(&group, export, &mut tables).await?;
    tables.finish()?;
    // No store may keep the snapshot open.
    source.recover().await;
    let stores =
        files::add(source, (journal, &group, &file_names), &mut archive, &mut index).await?;

    archive.start(INDEX)?;
    archive.write(
        index.render(&language, context.policy().page.product.as_deref(), now)?.as_bytes(),
    )?;
    let manifest = Manifest::new(
        state,
        record,
        now,
        (journal.plan, export),
        (&index, stores),
        archive.entries().await?,
    );
    archive.start(Manifest::PATH)?;
    archive.write(manifest.signed(state).as_bytes())?;
    let (file, bytes) = archive.finish().await?;
    let (rows, tables) = (manifest.rows.values().sum(), manifest.rows.len() as u64);
    Ok((file, ExportSize { rows, tables, files: index.files, bytes }))
}
