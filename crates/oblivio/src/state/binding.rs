//! Which database the state serves, so that one database's cases are never carried out on another.
//!
//! `oblivio_databases` has a row for each address that is served, and one in JSON for each database
//! that was reached there. An address that has none yet takes the first that is reached.

use std::sync::{Mutex, MutexGuard, PoisonError};

use oblivio_core::plan::Plan;
use oblivio_core::value::Value;
use oblivio_db::{Address, Sql, sql};
use oblivio_engine::DatabaseIdentity;
use serde::{Deserialize, Serialize};

use super::{State, StateSettings, ensure_format, text};
use crate::error::{Error, Result};

const ROWS: &str = "SELECT address FROM oblivio_databases ORDER BY address";

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Binding {
    address: String,
    tenant: String,
    reach: DatabaseIdentity,
}

/// What a handle has learnt of the database and of the state. Either may be opened first, and the
/// second is checked against it.
#[derive(Default)]
pub(crate) struct BindingCache(Mutex<Seen>);

#[derive(Default)]
struct Seen {
    /// What the last connection to the database reached, and its instance.
    reached: Option<(DatabaseIdentity, String)>,
    /// The state's rows, when it was last opened.
    rows: Option<Vec<String>>,
}

impl BindingCache {
    fn seen(&self) -> MutexGuard<'_, Seen> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn reach(&self) -> Option<DatabaseIdentity> {
        self.seen().reached.clone().map(|(reach, _)| reach)
    }

    /// Whether the last connection reached the tables of `plan` in this instance.
    pub fn has_reached(&self, instance: &str, plan: &Plan) -> bool {
        let seen = self.seen();
        seen.reached
            .as_ref()
            .is_some_and(|(reach, own)| own == instance && reach.has_schemas_of(plan))
    }

    /// Has the next connection taken as it is, since the state is about to be bound to it.
    pub fn forget_state(&self) {
        self.seen().rows = None;
    }
}

impl Binding {
    fn new(address: &Address, reach: DatabaseIdentity) -> Self {
        Self { address: address.identity(), tenant: address.tenant(), reach }
    }

    fn row(&self) -> String {
        serde_json::json!(self).to_string()
    }
}

fn insert(row: &str) -> Sql {
    sql!["INSERT INTO oblivio_databases VALUES (", text(row), ") ON CONFLICT DO NOTHING"]
}

/// The statements that have the state serve what the handle has reached.
pub(super) fn bind(settings: &StateSettings) -> Vec<Sql> {
    let address = &settings.database;
    // A file's path says all that can be known of it.
    let reach = settings.binding.reach().filter(|_| address.path().is_none());
    let binding = reach.map(|reach| Binding::new(address, reach).row());
    [address.identity()].into_iter().chain(binding).map(|row| insert(&row)).collect()
}

/// Fails unless the state's `rows` allow this database. Returns the statements that record what
/// they do not say of it yet.
fn judge(rows: &[String], address: &Address, reach: Option<&DatabaseIdentity>) -> Result<Vec<Sql>> {
    let (identity, tenant) = (address.identity(), address.tenant());
    let refusal = |what: String| {
        Error::input(format!(
            "{what}; check the database's URL, or if the database has moved, run `oblivio state \
             rebind`"
        ))
    };
    if !rows.contains(&identity) {
        let served = Vec::from_iter(rows.iter().filter(|row| !row.starts_with('{')).cloned());
        return Err(refusal(format!("the state serves {}, not {address}", served.join(" and "))));
    }
    let mut difference = None;
    for row in rows {
        let Ok(known) = serde_json::from_str::<Binding>(row) else { continue };
        if known.address != identity {
            continue;
        }
        difference = match known.tenant == tenant {
            true => reach.and_then(|reach| known.reach.difference(reach)),
            false => Some("another project, which its user or its options name".to_owned()),
        };
        if difference.is_none() {
            let grown =
                reach.map(|reach| known.reach.with(reach)).filter(|new| *new != known.reach);
            let forget = sql!["DELETE FROM oblivio_databases WHERE address = ", text(row)];
            let replace = |reach| vec![forget, insert(&Binding { reach, ..known }.row())];
            return Ok(grown.map(replace).unwrap_or_default());
        }
    }
    match (difference, reach.filter(|_| address.path().is_none())) {
        (Some(what), _) => Err(refusal(format!(
            "the state serves a database at {address}, but the URL now leads to {what}"
        ))),
        (None, Some(reach)) => Ok(vec![insert(&Binding::new(address, reach.clone()).row())]),
        (None, None) => Ok(Vec::new()),
    }
}

fn texts(rows: Vec<Vec<Value>>) -> Vec<String> {
    rows.iter().flatten().map(Value::to_text).collect()
}

impl BindingCache {
    /// Learns what a new connection to `database` has reached. Fails if a state that this process
    /// has opened serves another database. `settings` is called only if the state must be read
    /// again.
    pub async fn observe(
        &self,
        database: &Address,
        reach: DatabaseIdentity,
        instance: String,
        settings: impl FnOnce() -> Result<StateSettings>,
    ) -> Result<()> {
        let judged = self.seen().rows.as_ref().map(|rows| judge(rows, database, Some(&reach)));
        // The state may have been rebound since it was read.
        if judged.is_some_and(|news| !news.is_ok_and(|news| news.is_empty()))
            && let Some(state) = State::open_unbound(&settings()?).await?
        {
            state.close_after(state.ensure_serves(Some(&reach))).await?;
        }
        self.seen().reached = Some((reach, instance));
        Ok(())
    }
}

impl State {
    /// Fails if the state serves another database, or a newer release has taken it over.
    pub async fn ensure_bound(&self) -> Result<()> {
        ensure_format(&self.read(sql!["SELECT version FROM oblivio_format"]).await?)?;
        self.ensure_serves(self.settings.binding.reach().as_ref()).await
    }

    async fn ensure_serves(&self, reach: Option<&DatabaseIdentity>) -> Result<()> {
        let mut rows = texts(self.read(ROWS.into()).await?);
        let judged = match judge(&rows, &self.settings.database, reach) {
            Ok(news) if !news.is_empty() => match self.record(reach).await {
                Ok(recorded) => {
                    rows = recorded;
                    judge(&rows, &self.settings.database, reach)
                }
                // Whoever may not write the state cannot carry out its cases either.
                Err(_) if self.is_read_only().await => Ok(news),
                Err(error) => Err(error),
            },
            judged => judged,
        };
        self.settings.binding.seen().rows = Some(rows);
        judged.map(drop)
    }

    /// Adds what is new, unless another database came first. Returns the rows as they are then.
    async fn record(&self, reach: Option<&DatabaseIdentity>) -> Result<Vec<String>> {
        let mut transaction = self.begin().await?;
        transaction.exclude_others().await?;
        let rows = texts(transaction.run(vec![ROWS.into()]).await?);
        transaction.run(judge(&rows, &self.settings.database, reach).unwrap_or_default()).await?;
        let rows = texts(transaction.run(vec![ROWS.into()]).await?);
        transaction.commit().await.map(|()| rows)
    }

    async fn is_read_only(&self) -> bool {
        let nothing = sql!["UPDATE oblivio_holders SET seen_at = seen_at WHERE 1 = 0"];
        self.write(vec![nothing]).await.is_err() && self.read(ROWS.into()).await.is_ok()
    }

    pub async fn rebind(settings: &StateSettings, also: bool) -> Result<()> {
        let state = Self::open_unbound(settings).await?.ok_or_else(|| Self::missing(settings))?;
        let forget = (!also).then(|| sql!["DELETE FROM oblivio_databases"]);
        state.write(forget.into_iter().chain(bind(settings)).collect()).await?;
        state.close_after(state.ensure_bound()).await
    }
}
