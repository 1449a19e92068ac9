//! The gate's questions to the application's database: whose id is this now, and whose login?

use std::collections::HashMap;
use std::sync::Arc;

use jiff::Timestamp;
use oblivio_core::time::read_time;
use oblivio_core::value::Value;
use oblivio_engine::accounts::{Account, canonical_key};

use super::connections::ConnectionCache;
use crate::case::CaseState;
use crate::error::{Error, Result};
use crate::journal::Journal;
use crate::lifecycle::{AccountChoice, Obstacle, ResolvedAccount, identify};
use crate::source::{AccountSource, Source};

/// Who has an id against which the state has something.
#[derive(Clone, Copy)]
pub(super) enum IdHolder {
    Nobody,
    Suspended,
    Erased,
    /// An account in good standing.
    Live,
    /// The same, with an id that was another's.
    Later {
        /// When the other's erasure ended, if it has begun.
        ended_at: Option<Timestamp>,
        /// The last moment before this one's `created`.
        before: Option<Timestamp>,
    },
    Unclear,
}

impl IdHolder {
    fn of(row: &Account, member: &ResolvedAccount, now: Timestamp) -> Self {
        let owner = match (member.obstacle, &member.case) {
            _ if member.shows_commit() => return Self::Erased,
            // It is either the account after a rollback, or a new one.
            (Some(Obstacle::Doubt), Some(case)) if case.state == CaseState::Unconfirmed => {
                Self::Live
            }
            (Some(Obstacle::Ambiguous | Obstacle::Doubt), _) => return Self::Unclear,
            (Some(Obstacle::LaterAccount), Some(case)) => {
                // One that lies ahead is in a zone of its own, and would keep every token out.
                let created = read_time(&row.created).filter(|created| *created <= now);
                let before = created.and_then(|at| {
                    Timestamp::from_microsecond(at.as_second() * 1_000_000 - 1).ok()
                });
                Self::Later { ended_at: case.ended_at(), before }
            }
            (_, None) => Self::Live,
            // The application's transaction is not seen to have committed.
            (_, Some(case)) if case.state == CaseState::Unconfirmed => Self::Live,
            (_, Some(case)) if case.state == CaseState::Pending => return Self::Suspended,
            _ => return Self::Erased,
        };
        member.restrictions.suspension_of(row).map_or(owner, |_| Self::Suspended)
    }
}

pub(super) async fn id_holders(
    cache: &Arc<ConnectionCache>,
    keys: &[Value],
) -> Result<Vec<IdHolder>> {
    let (plan, state) = (cache.plan().await?, cache.state().await?);
    let (mut connection, journal) =
        (cache.connection().await?, Journal::new(&cache.context, &plan, Some(&state)));
    let source = &mut connection.value.source();
    let rows = source.find(&journal, keys).await?;
    let canonical = |key: &Value| canonical_key(&plan, key);
    // Each once, since one person's requests come together.
    let present = keys
        .iter()
        .zip(&rows)
        .filter_map(|(key, row)| Some((canonical(key), (key.clone(), row.as_ref()?))));
    let (present, rows): (Vec<_>, Vec<_>) =
        HashMap::<_, _>::from_iter(present).into_values().unzip();
    let mut id_holders = HashMap::new();
    if !present.is_empty() {
        let members = identify(source, &journal, &present, AccountChoice::Earlier).await?;
        id_holders.extend(members.iter().zip(rows).map(|(member, row)| {
            (member.key.canonical.clone(), IdHolder::of(row, member, cache.context.now()))
        }));
    }
    source.end_read().await?;
    cache.give_back(connection);
    Ok(keys
        .iter()
        .map(|key| id_holders.get(&canonical(key)).copied().unwrap_or(IdHolder::Nobody))
        .collect())
}

/// For each value of `auth.column`, the ids of the rows that have it.
pub(super) async fn keys(
    cache: &Arc<ConnectionCache>,
    logins: &[Value],
) -> Result<Vec<Vec<Value>>> {
    let (plan, mut connection) = (cache.plan().await?, cache.connection().await?);
    let column =
        plan.subject.login.ok_or_else(|| Error::general("`auth.column` is now the account id"))?;
    let source = &mut connection.value.source();
    let keys = source.find_by_column(&plan, column, logins).await?;
    source.end_read().await?;
    cache.give_back(connection);
    Ok(keys)
}
