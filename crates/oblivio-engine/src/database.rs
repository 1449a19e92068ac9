//! Which database a connection has reached, and how far that has come.

use std::collections::BTreeSet;
use std::time::Duration;

use futures_util::future::BoxFuture;
use oblivio_core::plan::Plan;
use oblivio_core::schema::{DatabaseId, MAIN};
use oblivio_core::value::Value;
use oblivio_db::{
    Address, ErrorKind, Result, ServerIdentity, Sessions, Sql, TransactionState, sql,
};
use serde::{Deserialize, Serialize};

use crate::select::Read;
use crate::tables::used_tables;

/// What tells apart the databases that one [`Address`] can lead to. A failover, another password
/// or role, and a restore into the same server all leave it as it is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct DatabaseIdentity {
    /// A digest of the part of the user's name that a pooler kept for itself.
    route: String,
    /// Its name on the server, which a pooler may know by another.
    database: String,
    /// The ids of the server, and of those that it took over from. Empty if it does not tell.
    lineage: BTreeSet<String>,
    /// That of the accounts' table.
    schema: String,
    /// The others in which the search path finds tables of the policy.
    other_schemas: BTreeSet<String>,
}

impl DatabaseIdentity {
    /// What the session on `database`, which was connected to `address`, has reached, and its
    /// [instance](oblivio_db::Session::instance).
    pub fn read<'f>(
        session: &'f mut Sessions<'_>,
        (database, address): (DatabaseId, &'f Address),
        plan: &'f Plan,
    ) -> BoxFuture<'f, Result<(Self, String)>> {
        Box::pin(async move {
            let (schema, other_schemas) = schemas(plan, database);
            let ServerIdentity { route, database, lineage, instance } =
                session.at(database).server_identity(address).await?;
            Ok((Self { route, database, lineage, schema, other_schemas }, instance))
        })
    }

    /// How `now` is another database than this, if it is.
    pub fn difference(&self, now: &Self) -> Option<String> {
        let (ours, theirs) = (&self.other_schemas, &now.other_schemas);
        let list =
            |schemas: &BTreeSet<String>| Vec::from_iter(schemas.iter().cloned()).join("`, `");
        if self.route != now.route {
            Some("another project, which the pooler chooses by the user's name".to_owned())
        } else if self.database != now.database {
            Some(format!("the database `{}`, not `{}`", now.database, self.database))
        } else if !(self.lineage.is_empty() || now.lineage.is_empty())
            && self.lineage.is_disjoint(&now.lineage)
        {
            Some("another server, which is no replica of the earlier one".to_owned())
        } else if self.schema != now.schema {
            Some(format!("the accounts of the schema `{}`, not `{}`", now.schema, self.schema))
        } else if !ours.is_subset(theirs) && !theirs.is_subset(ours) {
            // Rules come and go, so only a schema in another's place is a difference.
            Some(format!("the tables of the schema `{}`, not `{}`", list(theirs), list(ours)))
        } else {
            None
        }
    }

    /// This, with what `now` has to add about the same database.
    #[must_use]
    pub fn with(&self, now: &Self) -> Self {
        Self {
            lineage: &self.lineage | &now.lineage,
            other_schemas: &self.other_schemas | &now.other_schemas,
            ..self.clone()
        }
    }

    /// Whether the policy's names mean the same tables in `plan`.
    pub fn has_schemas_of(&self, plan: &Plan) -> bool {
        let (schema, other_schemas) = schemas(plan, MAIN);
        self.schema == schema && self.other_schemas == other_schemas
    }

    /// Whether both are one database of one server, or of it and its replica. `None` if one of the
    /// servers does not tell.
    pub fn is_copy_of(&self, primary: &Self) -> Option<bool> {
        let is_known = !(self.lineage.is_empty() || primary.lineage.is_empty());
        is_known.then(|| {
            self.database == primary.database && !self.lineage.is_disjoint(&primary.lineage)
        })
    }
}

fn schemas(plan: &Plan, database: DatabaseId) -> (String, BTreeSet<String>) {
    let accounts = Some(plan.table(plan.subject.table)).filter(|it| it.database == database);
    let schema = accounts.and_then(|it| it.namespace.clone()).unwrap_or_default();
    let tables = used_tables(plan).into_keys().map(|id| plan.table(id));
    let searched =
        tables.filter(|table| table.database == database && table.own_label() == table.name);
    let others = searched.filter_map(|table| table.namespace.clone());
    let others = others.filter(|other| *other != schema).collect();
    (schema, others)
}

/// Fails unless each database that the plan changes takes writes. Changes nothing.
pub fn ensure_writable<'f>(
    session: &'f mut Sessions<'_>,
    plan: &'f Plan,
) -> BoxFuture<'f, Result<()>> {
    Box::pin(async move {
        let used =
            BTreeSet::from_iter(used_tables(plan).into_keys().map(|id| plan.table(id).database));
        for database in used {
            session.at(database).ensure_writable().await?;
        }
        Ok(())
    })
}

/// What has become of another connection's write transaction, which locked the account that has `key`.
pub fn transaction_state<'f>(
    session: &'f mut Sessions<'_>,
    transaction: &'f str,
    plan: &'f Plan,
    key: &'f Value,
) -> BoxFuture<'f, Result<TransactionState>> {
    Box::pin(async move {
        let asked = async {
            session.begin(Duration::from_millis(200)).await?;
            if let Some(state) = session.main().transaction_state(transaction).await? {
                return Ok(state);
            }
            // Being let in to lock that row is the answer.
            let (table, column) = (plan.table(plan.subject.table), [plan.subject.key]);
            let read = Read::columns(session, table, &column).locking(true);
            let locked = read.having(session, &column, &[vec![key.clone()]], &mut |_| Ok(())).await;
            locked.map(|()| TransactionState::Over)
        };
        let state = match asked.await {
            Err(error) if error.kind == ErrorKind::Busy => Ok(TransactionState::Open),
            answer => answer,
        };
        session.rollback().await;
        state
    })
}

/// The rows of the accounts with the lowest keys, of which any replica has some.
pub fn first_accounts<'f>(
    session: &'f mut Sessions<'_>,
    plan: &'f Plan,
) -> BoxFuture<'f, Result<Vec<Vec<Value>>>> {
    Box::pin(async move {
        let table = plan.table(plan.subject.table);
        let dialect = session.dialect(table);
        let cells = Sql::list(dialect.select(table, &Vec::from_iter(0..table.columns.len())));
        let key = dialect.column(table, plan.subject.key);
        let query =
            sql!["SELECT ", cells, " FROM ", dialect.table(table), " ORDER BY ", key, " LIMIT 20"];
        let rows = session.of(table).rows(query).await?;
        session.end_read().await.map(|()| rows)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn on(lineage: &[&str], other_schemas: &[&str]) -> DatabaseIdentity {
        let set = |names: &[&str]| names.iter().map(ToString::to_string).collect();
        DatabaseIdentity {
            lineage: set(lineage),
            other_schemas: set(other_schemas),
            ..DatabaseIdentity::default()
        }
    }

    #[test]
    fn a_server_that_took_over_is_the_same_database_and_so_is_its_successor() {
        let (first, second, third) = (on(&["a"], &[]), on(&["a", "b"], &[]), on(&["b", "c"], &[]));
        assert_eq!(first.difference(&second), None);
        assert!(first.difference(&third).is_some());
        assert_eq!(first.with(&second).difference(&third), None);
    }

    #[test]
    fn tenants_that_share_their_accounts_differ_by_their_other_tables() {
        let (none, acme, beta) = (on(&[], &[]), on(&[], &["acme"]), on(&[], &["beta"]));
        assert_eq!(none.difference(&acme), None);
        assert!(none.with(&acme).difference(&beta).is_some());
    }
}
