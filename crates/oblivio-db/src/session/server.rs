//! Questions about the server: which one it is, its time, and how far a transaction or a replica
//! has come.

use std::collections::BTreeSet;

use futures_util::future::BoxFuture;
use jiff::{SignedDuration, Timestamp};
use oblivio_core::value::Value;
use sha2::{Digest, Sha256};

use super::Session;
use crate::address::{Address, Protocol, Server};
use crate::error::{ErrorKind, Result};
use crate::statement::Sql;

/// What has become of a transaction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TransactionState {
    /// It is still open.
    Open,
    /// Nothing of it counts.
    RolledBack,
    /// It has committed.
    Committed,
    /// It has ended, and only the rows can tell what of it counts.
    Over,
}

impl Session<'_> {
    async fn text_of(&mut self, query: Option<&str>) -> Result<String> {
        match query {
            Some(query) => Ok(self.value(query.into()).await?.to_text()),
            None => Ok(String::new()),
        }
    }

    /// A text that changes when the foreign keys do.
    pub fn schema_stamp(&mut self) -> BoxFuture<'_, Result<String>> {
        Box::pin(async move { self.text_of(Some(self.dialect.schema_stamp())).await })
    }

    /// A text that changes when anything in the catalogue does. `None` if that cannot be told cheaply.
    pub fn catalogue_stamp(&mut self) -> BoxFuture<'_, Result<Option<String>>> {
        Box::pin(async move {
            let stamp = self.text_of(self.dialect.catalogue_stamp()).await?;
            Ok(Some(stamp).filter(|stamp| !stamp.is_empty()))
        })
    }

    /// Whether the open transaction reads a snapshot that no lock leads past.
    pub fn is_bound_to_snapshot(&mut self) -> BoxFuture<'_, Result<bool>> {
        Box::pin(async move { Ok(self.text_of(self.dialect.is_bound_to_snapshot()).await? == "1") })
    }

    /// What the open transaction is known by, for [`Session::transaction_state`]. Once a savepoint
    /// has written, it is that savepoint's.
    pub fn transaction_id(&mut self) -> BoxFuture<'_, Result<String>> {
        Box::pin(async move { self.text_of(self.dialect.transaction_id()).await })
    }

    /// What has become of another connection's transaction. `None` if the database cannot be asked.
    pub fn transaction_state<'f>(
        &'f mut self,
        id: &'f str,
    ) -> BoxFuture<'f, Result<Option<TransactionState>>> {
        Box::pin(async move {
            let Some(query) = self.dialect.transaction_status(id) else { return Ok(None) };
            Ok(Some(match self.value(query).await?.as_str() {
                Some("in progress") => TransactionState::Open,
                Some("aborted") => TransactionState::RolledBack,
                Some("committed") => TransactionState::Committed,
                _ => TransactionState::Over,
            }))
        })
    }

    /// How far the database has written, for [`Session::has_reached`]. `None` if it does not tell,
    /// as Aurora does not.
    pub fn position(&mut self) -> BoxFuture<'_, Result<Option<String>>> {
        Box::pin(async move {
            let position = self.text_if_told(self.dialect.position().map(Into::into)).await?;
            self.end_read().await.map(|()| position)
        })
    }

    /// Whether this replica has caught up with `position`. `None` if it cannot tell.
    pub fn has_reached<'f>(
        &'f mut self,
        position: Option<&'f str>,
    ) -> BoxFuture<'f, Result<Option<bool>>> {
        Box::pin(async move {
            let query = position.map(|position| self.dialect.has_reached(position));
            let reached = self.text_if_told(query).await?;
            self.end_read().await.map(|()| reached.map(|flag| flag == "1"))
        })
    }
}

/// What a connection has reached, in the server's own words.
#[derive(Debug)]
pub struct ServerIdentity {
    /// A digest of the part of the user's name that a pooler kept for itself.
    pub route: String,
    /// The database's name on the server, which a pooler may know by another.
    pub database: String,
    /// The ids of the server, and of those that it took over from. Empty if it does not tell.
    pub lineage: BTreeSet<String>,
    /// See [`Session::instance`].
    pub instance: String,
}

/// What is in the URL's user and not in the role that the server sees, as `.REF` in `postgres.REF`.
fn route(server: &Server, role: &str, has_lineage: bool) -> String {
    let user = server.user.as_str();
    match user.strip_prefix(role).or(user.strip_suffix(role)).unwrap_or(user) {
        "" => String::new(),
        // No two MySQL servers share an id, whereas Postgres servers made from one image do.
        _ if has_lineage && server.protocol == Protocol::MySql => String::new(),
        rest => hex::encode(&Sha256::digest(rest)[..8]),
    }
}

impl Session<'_> {
    /// What this connection, which was made to `address`, has reached. From now on, a connection that
    /// replaces it must reach the same instance.
    pub fn server_identity<'f>(
        &'f mut self,
        address: &'f Address,
    ) -> BoxFuture<'f, Result<ServerIdentity>> {
        Box::pin(async move {
            let [role, database, instance] = self.identity().await?;
            let listed = self.text_if_told(self.dialect.lineage().map(Into::into)).await?;
            self.end_read().await?;
            self.link.expect_instance(&instance);
            // MySQL has each id with the numbers of its transactions.
            let ids = listed
                .iter()
                .flat_map(|list| list.split(','))
                .filter_map(|id| id.split(':').next());
            let lineage: BTreeSet<_> =
                ids.map(|id| id.trim().to_owned()).filter(|id| !id.is_empty()).collect();
            let route = address.on_server().map(|server| route(server, &role, !lineage.is_empty()));
            Ok(ServerIdentity { route: route.unwrap_or_default(), database, lineage, instance })
        })
    }

    /// The role, the database and the instance.
    async fn identity(&mut self) -> Result<[String; 3]> {
        let row = self.rows(self.dialect.identity().into()).await?.concat();
        Ok(std::array::from_fn(|at| row.get(at).map(Value::to_text).unwrap_or_default()))
    }

    /// Names this database of this very server, which no copy of it shares.
    pub fn instance(&mut self) -> BoxFuture<'_, Result<String>> {
        Box::pin(async move { self.identity().await.map(|[_, _, instance]| instance) })
    }

    /// The one value of a query that a hosted server may refuse. `None` then, and for NULL.
    async fn text_if_told(&mut self, query: Option<Sql>) -> Result<Option<String>> {
        let Some(query) = query else { return Ok(None) };
        match self.value(query).await {
            Ok(value) => Ok((!value.is_null()).then(|| value.to_text())),
            Err(error) if matches!(error.kind, ErrorKind::Statement | ErrorKind::Failed) => {
                Ok(None)
            }
            Err(error) => Err(error),
        }
    }

    /// How far the server's clock is ahead of this machine's, at the least. `None` if there is no
    /// server.
    pub fn clock_offset(&mut self) -> BoxFuture<'_, Result<Option<SignedDuration>>> {
        Box::pin(async move {
            let Some(query) = self.dialect.now() else { return Ok(None) };
            let asked = Timestamp::now();
            let micros = self.value(query.into()).await?.as_int();
            let answered = Timestamp::now().max(asked);
            self.end_read().await?;
            let theirs = micros.and_then(|micros| Timestamp::from_microsecond(micros).ok());
            // However long the answer took, a time between the question and the answer is right.
            Ok(theirs.map(|theirs| theirs.duration_since(theirs.clamp(asked, answered))))
        })
    }
}
