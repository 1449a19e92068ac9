//! `orphans`: objects that have a template's form, but that no row yields.

mod guard;
mod search;

use jiff::Timestamp;
use oblivio_core::policy::{self, Role};
use oblivio_core::time::Period;
use oblivio_sql::Session;
use serde::{Deserialize, Serialize};

use self::search::Search;
use crate::config::Need;
use crate::error::{Cause, Error, Result};
use crate::inspect::close;
use crate::journal::Journal;
use crate::report::Status;
use crate::service::Oblivio;
use crate::state::State;

/// How [`Oblivio::orphans`] works.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct OrphanOptions {
    /// Only this store. Without it, every store that can be listed is looked at, and those whose
    /// policy has `orphans` are swept.
    pub store: Option<String>,
    /// Removes them, instead of only listing them.
    pub remove: bool,
    /// Goes on although most of the store looks orphaned.
    pub force: bool,
    /// Instead of the policy's, as in `"7d"`.
    pub min_age: Option<String>,
    /// Instead of the policy's.
    pub limit: Option<u64>,
}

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
    /// Whether the run reached the end of the store. If not, the next that removes goes on from there.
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

/// Where the sweep of one store stands.
#[derive(Default, Serialize, Deserialize)]
struct Bookmark {
    after: String,
    /// When it last reached the end, or was refused.
    rested_at: Option<Timestamp>,
}

impl Oblivio {
    /// Lists, or removes, objects that have the form of one of a store's templates, that no row
    /// yields, and that are older than `min_age`.
    pub async fn orphans(&self, options: &OrphanOptions) -> Result<Vec<Orphans>> {
        let min_age = options.min_age.as_deref().map(|text| {
            Period::parse(text)
                .ok_or_else(|| Error::input("the age is not a period; write it as 1h or 7d"))
        });
        let (min_age, named) = (
            min_age.transpose()?,
            options
                .store
                .as_ref()
                .map(|name| format!("stores.{}", name.trim_start_matches("stores."))),
        );
        self.ensure_connectors(policy::Outlet::is_store)?;
        let mut wanted = Vec::new();
        for (id, outlet) in self.config.policy.outlets.iter().enumerate() {
            let Role::Store { orphans, .. } = outlet.role else { continue };
            let can_list = orphans.is_some()
                || self.store(outlet).is_ok_and(|store| store.list("", "").is_some());
            if named.as_ref().map_or(can_list, |named| *named == *outlet.name) {
                let terms = orphans.unwrap_or_default();
                let terms = policy::Orphans {
                    min_age: min_age.unwrap_or(terms.min_age),
                    limit: options.limit.unwrap_or(terms.limit),
                    ..terms
                };
                wanted.push((id, terms, options.remove && (orphans.is_some() || named.is_some())));
            }
        }
        if wanted.is_empty() {
            return Err(Error::input(match named {
                Some(_) => "the policy has no such store; give a name from its [stores]",
                None => "the policy has no store that can be listed; folders and buckets can",
            }));
        }
        let (mut connection, planned) = self.connect(Need::Read).await?;
        let state = if options.remove {
            Some(State::open_or_create(self).await?)
        } else {
            State::open(self).await?
        };
        let (journal, mut all) = (Journal::new(self, &planned.plan, state.as_deref()), Vec::new());
        let mut session = connection.session();
        // An object's age is judged by this machine's clock.
        if let Some(state) = state.as_ref().filter(|_| options.remove) {
            self.timed(&mut session, state).await?;
        }
        for (id, terms, removes) in wanted {
            all.push(run(&mut session, &journal, id, terms, (removes, options.force)).await?);
        }
        connection.close().await;
        close(state.as_deref()).await;
        Ok(all)
    }
}

impl Orphans {
    /// Sweeps the stores whose policy asks for it, and whose turn it is.
    pub(crate) async fn sweep(
        session: &mut Session<'_>,
        journal: &Journal<'_>,
        state: &State,
    ) -> Result<Vec<Self>> {
        let (now, mut all) = (journal.oblivio.now(), Vec::new());
        for (id, outlet) in journal.oblivio.config.policy.outlets.iter().enumerate() {
            let Role::Store { orphans: Some(terms), .. } = outlet.role else { continue };
            let bookmark: Bookmark = state.bookmark(&outlet.name).await?.unwrap_or_default();
            if bookmark.rested_at.is_none_or(|then| then > now || terms.every.end(then) <= now) {
                all.push(run(session, journal, id, terms, (true, false)).await?);
            }
        }
        Ok(all)
    }
}

async fn run(
    session: &mut Session<'_>,
    journal: &Journal<'_>,
    id: usize,
    terms: policy::Orphans,
    how: (bool, bool),
) -> Result<Orphans> {
    let outlet = &journal.oblivio.config.policy.outlets[id];
    let mut report = Orphans { store: outlet.name.value.clone(), ..Orphans::default() };
    let result = match journal.oblivio.store(outlet) {
        Ok(store) => {
            Search { journal, id, store: &*store }.run(session, terms, how, &mut report).await
        }
        Err(error) => Err(error),
    };
    match result {
        Err(error) if error.cause == Cause::Interrupted => return Err(error),
        result => report.error = result.err().map(|error| error.to_string()),
    }
    Ok(report)
}
