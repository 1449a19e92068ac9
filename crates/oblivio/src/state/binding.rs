//! Which database the state serves, so that one database's cases are never carried out on another.
//!
//! `oblivio_databases` has a row for each address that is served, and one in JSON for each database
//! that was reached there. An address that has none yet takes the first that is reached.
//! Each of the policy's `[databases]` has rows in JSON with its name, and a name that has none yet
//! takes the first database that is reached under it.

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
pub(crate) struct Binding {
    /// Which of the policy's `[databases]` it is about, if not the main one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    address: String,
    tenant: String,
    reach: DatabaseIdentity,
}

/// What one set of connections has reached.
#[derive(Clone)]
pub(crate) struct Reached {
    pub main: DatabaseIdentity,
    /// That of the main database.
    pub instance: String,
    /// Those of `[databases]` that were connected to.
    pub others: Vec<Binding>,
}

/// What a handle has learnt of the database and of the state. Either may be opened first, and the
/// second is checked against it.
#[derive(Default)]
pub(crate) struct BindingCache(Mutex<Seen>);

#[derive(Default)]
struct Seen {
    /// What the last connections reached.
    reached: Option<Reached>,
    /// The state's rows, when it was last opened.
    rows: Option<Vec<String>>,
}

impl BindingCache {
    fn seen(&self) -> MutexGuard<'_, Seen> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn reach(&self) -> Option<Reached> {
        self.seen().reached.clone()
    }

    /// Whether the last connection reached the tables of `plan` in this instance.
    pub fn has_reached(&self, instance: &str, plan: &Plan) -> bool {
        let seen = self.seen();
        seen.reached
            .as_ref()
            .is_some_and(|it| it.instance == instance && it.main.has_schemas_of(plan))
    }

    /// Has the next connection taken as it is, since the state is about to be bound to it.
    pub fn forget_state(&self) {
        self.seen().rows = None;
    }
}

impl Binding {
    fn new(address: &Address, reach: DatabaseIdentity) -> Self {
        Self { name: None, address: address.identity(), tenant: address.tenant(), reach }
    }

    pub fn of_other(name: &str, address: &Address, reach: DatabaseIdentity) -> Self {
        Self { name: Some(name.to_owned()), ..Self::new(address, reach) }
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
    let (main, others) = settings.binding.reach().map(|it| (it.main, it.others)).unzip();
    // A file's path says all that can be known of it.
    let main = main.filter(|_| address.path().is_none()).map(|it| Binding::new(address, it));
    let bindings = main.into_iter().chain(others.into_iter().flatten()).map(|it| it.row());
    [address.identity()].into_iter().chain(bindings).map(|row| insert(&row)).collect()
}

fn refusal(what: String) -> Error {
    Error::input(format!(
        "{what}; check the database's URL, or if the database has moved, run `oblivio state rebind`"
    ))
}

fn bindings(rows: &[String]) -> impl Iterator<Item = (&String, Binding)> + Clone {
    rows.iter().filter_map(|row| Some((row, serde_json::from_str(row).ok()?)))
}

/// Fails unless the state's `rows` allow these databases. Returns the statements that record what
/// they do not say of them yet.
fn judge(rows: &[String], address: &Address, reached: Option<&Reached>) -> Result<Vec<Sql>> {
    if !rows.contains(&address.identity()) {
        let served = Vec::from_iter(rows.iter().filter(|row| !row.starts_with('{')).cloned());
        return Err(refusal(format!("the state serves {}, not {address}", served.join(" and "))));
    }
    let main = Binding::new(address, reached.map(|it| it.main.clone()).unwrap_or_default());
    let mut news = match compare(rows, &main, reached.is_some())? {
        None if reached.is_some() && address.path().is_none() => vec![insert(&main.row())],
        news => news.unwrap_or_default(),
    };
    for other in reached.iter().flat_map(|it| &it.others) {
        let earlier = bindings(rows).find(|(_, known)| known.name == other.name);
        match (compare(rows, other, true)?, earlier) {
            (Some(more), _) => news.extend(more),
            (None, None) => news.push(insert(&other.row())),
            (None, Some((_, known))) => {
                let (name, served) = (other.name.as_deref().unwrap_or_default(), known.address);
                let what = format!("the state serves {served} as `{name}`, not {}", other.address);
                return Err(refusal(what));
            }
        }
    }
    Ok(news)
}

/// As [`judge`], for one database. `None` if no row has its name and its address. Unless it
/// `is_reached`, only its URL is known.
fn compare(rows: &[String], now: &Binding, is_reached: bool) -> Result<Option<Vec<Sql>>> {
    let (reach, mut difference) = (Some(&now.reach).filter(|_| is_reached), None);
    let is_its = |(_, it): &(_, Binding)| it.name == now.name && it.address == now.address;
    for (row, known) in bindings(rows).filter(is_its) {
        difference = match known.tenant == now.tenant {
            true => reach.and_then(|reach| known.reach.difference(reach)),
            false => Some("another project, which its user or its options name".to_owned()),
        };
        if difference.is_none() {
            let grown =
                reach.map(|reach| known.reach.with(reach)).filter(|new| *new != known.reach);
            let forget = sql!["DELETE FROM oblivio_databases WHERE address = ", text(row)];
            let replace = |reach| vec![forget, insert(&Binding { reach, ..known }.row())];
            return Ok(Some(grown.map(replace).unwrap_or_default()));
        }
    }
    let Some(what) = difference else { return Ok(None) };
    let name = now.name.as_ref().map(|name| format!(" as `{name}`")).unwrap_or_default();
    let address = &now.address;
    Err(refusal(format!(
        "the state serves a database at {address}{name}, but the URL now leads to {what}"
    )))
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
        reach: Reached,
        settings: impl FnOnce() -> Result<StateSettings>,
    ) -> Result<()> {
        let judged = self.seen().rows.as_ref().map(|rows| judge(rows, database, Some(&reach)));
        // The state may have been rebound since it was read.
        if judged.is_some_and(|news| !news.is_ok_and(|news| news.is_empty()))
            && let Some(state) = State::open_unbound(&settings()?).await?
        {
            state.close_after(state.ensure_serves(Some(&reach))).await?;
        }
        self.seen().reached = Some(reach);
        Ok(())
    }
}

impl State {
    /// Fails if the state serves another database, or a newer release has taken it over.
    pub async fn ensure_bound(&self) -> Result<()> {
        ensure_format(&self.read(sql!["SELECT version FROM oblivio_format"]).await?)?;
        self.ensure_serves(self.settings.binding.reach().as_ref()).await
    }

    async fn ensure_serves(&self, reach: Option<&Reached>) -> Result<()> {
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
    async fn record(&self, reach: Option<&Reached>) -> Result<Vec<String>> {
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
