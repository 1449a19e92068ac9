//! `orphans`: objects that have a template's form, but that no row names.

mod guard;
mod search;

use jiff::Timestamp;
use oblivio_core::policy::{self, Role};
use serde::{Deserialize, Serialize};

use self::search::Search;
use crate::error::{Cause, Result};
use crate::journal::Journal;
use crate::report::Status;
use crate::source::Source;
use crate::state::State;

/// What one run found in one store.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Orphans {
    /// The store, as in `stores.uploads`.
    pub store: String,
    /// How many keys were looked at.
    pub examined: u64,
    /// The orphans' keys, which can name people.
    pub orphans: Vec<String>,
    /// How many of them were removed.
    pub removed: u64,
    /// Whether the run reached the end of the store. If not, the next that removes goes on from
    /// there.
    pub finished: bool,
    /// Why nothing was removed.
    pub refused: Option<String>,
    /// What failed.
    pub error: Option<String>,
}

impl Orphans {
    /// How the run fared.
    pub fn status(&self) -> Status {
        match (&self.error, &self.refused) {
            (Some(_), _) => Status::Failed,
            (_, Some(_)) => Status::Refused,
            _ => Status::Done,
        }
    }
}

/// One search for orphans in one store.
#[derive(Clone, Copy)]
pub(crate) struct OrphanRun {
    /// The store's position among the policy's outlets.
    pub id: usize,
    pub terms: policy::Orphans,
    pub removes: bool,
    /// Goes on although most of the store looks orphaned.
    pub force: bool,
}

/// Where the search of one store stands.
#[derive(Default, Serialize, Deserialize)]
struct Bookmark {
    after: String,
    /// When it last reached the end, or was refused.
    rested_at: Option<Timestamp>,
}

impl Orphans {
    /// Removes orphans from the stores whose policy asks for it, and whose turn it is.
    pub(crate) async fn remove_due(
        source: &mut dyn Source,
        journal: &Journal<'_>,
        state: &State,
    ) -> Result<Vec<Self>> {
        let (now, mut all) = (journal.context.now(), Vec::new());
        for (id, outlet) in journal.outlets().iter().enumerate() {
            let Role::Store { orphans: Some(terms), .. } = outlet.role else { continue };
            let bookmark: Bookmark = state.bookmark(&outlet.name).await?.unwrap_or_default();
            if bookmark.rested_at.is_none_or(|then| then > now || terms.every.end(then) <= now) {
                let run = OrphanRun { id, terms, removes: true, force: false };
                all.push(find_orphans(source, journal, run).await?);
            }
        }
        Ok(all)
    }
}

pub(crate) async fn find_orphans(
    source: &mut dyn Source,
    journal: &Journal<'_>,
    run: OrphanRun,
) -> Result<Orphans> {
    let outlet = &journal.outlets()[run.id];
    let mut report = Orphans { store: outlet.name.value.clone(), ..Orphans::default() };
    let result = match journal.context.store(outlet) {
        Ok(store) => {
            Search { journal, id: run.id, store: &*store }.run(source, run, &mut report).await
        }
        Err(error) => Err(error),
    };
    match result {
        Err(error) if error.cause == Cause::Interrupted => return Err(error),
        result => report.error = result.err().map(|error| error.to_string()),
    }
    Ok(report)
}
