//! The gate's questions to the application's database: whose key is this now, and whose login?

use std::collections::HashMap;
use std::sync::Arc;

use jiff::Timestamp;
use oblivio_core::time::read_time;
use oblivio_core::value::Value;
use oblivio_sql::accounts::{self, Account, canonical_key};
use oblivio_sql::lookup;

use super::standby::Standby;
use crate::admit::{Admitted, Meant, Obstacle, admit};
use crate::case::CaseState;
use crate::error::{Error, OrDatabase, Result};
use crate::journal::Journal;

/// Who has a key against which the state has something.
#[derive(Clone, Copy)]
pub(super) enum Owner {
    Nobody,
    Suspended,
    Erased,
    /// An account in good standing.
    Live,
    /// The same, with a key that was another's.
    Later {
        /// When the other's erasure ended, if it has begun.
        ended_at: Option<Timestamp>,
        /// The last moment before this one's `created`.
        before: Option<Timestamp>,
    },
    Unclear,
}

impl Owner {
    fn of(row: &Account, member: &Admitted, now: Timestamp) -> Self {
        let owner = match (member.obstacle, &member.case) {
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
            // The application's transaction has not committed, unless this is what it wrote.
            (_, Some(case)) if case.state == CaseState::Unconfirmed && !row.looks_erased => {
                Self::Live
            }
            (_, Some(case)) if case.state == CaseState::Pending => return Self::Suspended,
            _ => return Self::Erased,
        };
        member.standing.suspension_of(row).map_or(owner, |_| Self::Suspended)
    }
}

pub(super) async fn owners(standby: &Arc<Standby>, keys: &[Value]) -> Result<Vec<Owner>> {
    let (plan, state) = (standby.plan().await?, standby.state().await?);
    let (mut connection, journal) =
        (standby.connection().await?, Journal::new(&standby.oblivio, &plan, Some(&state)));
    let session = &mut connection.value.session();
    let rows = accounts::find(session, &plan, &journal, keys).await.or_database()?;
    let canonical = |key: &Value| canonical_key(&plan, key);
    // Each once, since one person's requests come together.
    let present = keys
        .iter()
        .zip(&rows)
        .filter_map(|(key, row)| Some((canonical(key), (key.clone(), row.as_ref()?))));
    let (present, rows): (Vec<_>, Vec<_>) =
        HashMap::<_, _>::from_iter(present).into_values().unzip();
    let mut owners = HashMap::new();
    if !present.is_empty() {
        let members = admit(session, &journal, &present, Meant::Earlier).await?;
        owners.extend(members.iter().zip(rows).map(|(member, row)| {
            (member.key.canonical.clone(), Owner::of(row, member, standby.oblivio.now()))
        }));
    }
    session.rest().await.or_database()?;
    standby.give_back(connection);
    Ok(keys
        .iter()
        .map(|key| owners.get(&canonical(key)).copied().unwrap_or(Owner::Nobody))
        .collect())
}

/// For each value of `auth.column`, the keys of the rows that have it.
pub(super) async fn keys(standby: &Arc<Standby>, logins: &[Value]) -> Result<Vec<Vec<Value>>> {
    let (plan, mut connection) = (standby.plan().await?, standby.connection().await?);
    let column =
        plan.subject.login.ok_or_else(|| Error::general("`auth.column` is now the key"))?;
    let session = &mut connection.value.session();
    let keys = lookup::keys_by(session, &plan, column, logins).await.or_database()?;
    session.rest().await.or_database()?;
    standby.give_back(connection);
    Ok(keys)
}
