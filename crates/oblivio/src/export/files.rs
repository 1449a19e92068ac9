//! Copies the person's files from folders and buckets into the archive.

use std::collections::HashSet;
use std::io::Write;
use std::sync::Arc;

use futures_util::TryStreamExt;
use oblivio_connect::stores::Store;
use oblivio_core::policy::Outlet;
use oblivio_engine::templates::PlannedCells;
use oblivio_engine::{Omission, Progress};

use super::archive::Archive;
use super::index::Index;
use super::paths::{Paths, safe_name};
use crate::error::{Error, Result};
use crate::external::ExternalContext;
use crate::journal::Journal;
use crate::source::{AccountGroup, Source};

/// Returns the stores and providers that it took nothing from, since they hold no files.
pub(super) async fn add<W: Write + Send + 'static>(
    source: &mut dyn Source,
    (journal, group, planned_cells): (&Journal<'_>, &AccountGroup<'_>, &PlannedCells),
    archive: &mut Archive<W>,
    index: &mut Index,
) -> Result<Vec<Omission>> {
    let (external, mut paths, mut unread) =
        (ExternalContext { journal, group, planned_cells }, Paths::default(), Vec::new());
    for (id, outlet) in journal.outlets().iter().enumerate() {
        let name = &outlet.name.value;
        let copy = async {
            let Some(store) = store_with_files(journal, outlet)? else { return Ok(false) };
            let mut own = external.own_objects(source, id, &*store).await?;
            index.shared_files += own.shared;
            let (folder, mut seen) = (
                format!("files/{}", safe_name(name.trim_start_matches("stores."))),
                HashSet::new(),
            );
            // A bucket lists each version of an object.
            for object in own.objects.iter().filter(|object| seen.insert(&object.key)) {
                journal.ensure_running()?;
                journal.context.progress(Progress::exporting(name, index.files));
                let Some(mut chunks) = store.download(object).await? else { continue };
                let path = paths.claim(&folder, &object.key);
                archive.start(&path)?;
                while let Some(chunk) = chunks.try_next().await? {
                    archive.write(&chunk)?;
                }
                index.add_file(path);
                own.named.remove(&object.key);
            }
            index.missing_files += own.named.len() as u64;
            Ok(true)
        };
        if !copy.await.map_err(|error: Error| error.within(name))? {
            unread
                .push(Omission::new(name.clone(), "it holds no files, and is not read".to_owned()));
        }
    }
    Ok(unread)
}

fn store_with_files(journal: &Journal<'_>, outlet: &Outlet) -> Result<Option<Arc<dyn Store>>> {
    let store = outlet.is_store().then(|| journal.context.store(outlet)).transpose()?;
    Ok(store.filter(|store| store.has_files()))
}
