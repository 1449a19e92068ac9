//! `orphans`: lists or removes the objects that no row names.

use oblivio_core::policy::{self, Outlet, Role};
use oblivio_core::time::Period;

use crate::context::Context;
use crate::error::{Answer, Error};
use crate::external::{OrphanRun, Orphans, find_orphans};
use crate::lifecycle::{ReadSession, with_checked_clock};
use crate::source::{Database, Need};

/// How [`Oblivio::orphans`](crate::Oblivio::orphans) works.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct OrphanOptions {
    /// Only this store. Without it, every store that can be listed is looked at, and those whose
    /// policy has `orphans` have them removed.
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

pub(crate) fn orphans<'a>(
    context: &'a Context,
    options: &'a OrphanOptions,
) -> Answer<'a, Vec<Orphans>> {
    Box::pin(async move {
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
        context.ensure_connectors(Outlet::is_store)?;
        let mut wanted = Vec::new();
        for (id, outlet) in context.policy().outlets.iter().enumerate() {
            let Role::Store { orphans, .. } = outlet.role else { continue };
            let can_list = orphans.is_some()
                || context.store(outlet).is_ok_and(|store| store.list("", "").is_some());
            if named.as_ref().map_or(can_list, |named| *named == *outlet.name) {
                let terms = orphans.unwrap_or_default();
                let terms = policy::Orphans {
                    min_age: min_age.unwrap_or(terms.min_age),
                    limit: options.limit.unwrap_or(terms.limit),
                    ..terms
                };
                let removes = options.remove && (orphans.is_some() || named.is_some());
                wanted.push(OrphanRun { id, terms, removes, force: options.force });
            }
        }
        if wanted.is_empty() {
            return Err(Error::input(match named {
                Some(_) => "the policy has no such store; give a name from its [stores]",
                None => "the policy has no store that can be listed; folders and buckets can",
            }));
        }
        let database = Database::open(context, Need::Read).await?;
        let state = match options.remove {
            true => Some(context.state_or_create().await?),
            false => context.state().await?,
        };
        let mut command = ReadSession { context, database, state };
        let ((journal, source), mut all) = (&mut command.parts(), Vec::new());
        // An object's age is judged by this machine's clock.
        if let Some(state) = journal.state.filter(|_| options.remove) {
            with_checked_clock(context, source, state).await?;
        }
        for run in wanted {
            all.push(find_orphans(source, journal, run).await?);
        }
        command.close().await;
        Ok(all)
    })
}
