//! The gate's questions to the application's database: whose key is this now, and whose login?

use std::collections::HashMap;
use std::sync::Arc;

use jiff::Timestamp;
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
    /// An account in good standing, with the time until which the key was another's.
    Live(Option<Timestamp>),
    Unclear,
}

impl Owner {
    fn of(row: &Account, member: &Admitted) -> Self {
        match (member.obstacle, member.state()) {
            (Some(Obstacle::Ambiguous | Obstacle::Doubt), _) => Self::Unclear,
            (Some(Obstacle::LaterAccount), _) | (_, None) => Self::standing(row, member),
            // The application's transaction has not committed, unless this is what it wrote.
            (_, Some(CaseState::Unconfirmed)) if !row.looks_erased => Self::standing(row, member),
            (_, Some(CaseState::Pending)) => Self::Suspended,
            _ => Self::Erased,
        }
    }

    fn standing(row: &Account, member: &Admitted) -> Self {
        match member.standing.suspension_of(row) {
            Some(_) => Self::Suspended,
            None => Self::Live(member.case.as_ref().and_then(|case| case.ended_at())),
        }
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
        owners.extend(
            members
                .iter()
                .zip(rows)
                .map(|(member, row)| (member.key.canonical.clone(), Owner::of(row, member))),
        );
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
