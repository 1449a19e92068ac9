//! What a connection has reached, in the database's own words.

use std::collections::BTreeSet;

use oblivio_core::plan::Plan;
use oblivio_core::value::Value;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::address::{Address, Protocol, Server};
use crate::check::used_tables;
use crate::error::{ErrorKind, Result};
use crate::session::Session;

/// What tells apart the databases that one [`Address`] can lead to. A failover, another password
/// or role, and a restore into the same server all leave it as it is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Reach {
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

impl Reach {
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
        let (schema, other_schemas) = schemas(plan);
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

fn schemas(plan: &Plan) -> (String, BTreeSet<String>) {
    let schema = plan.table(plan.subject.table).namespace.clone().unwrap_or_default();
    let tables = used_tables(plan).into_keys().map(|id| plan.table(id));
    let searched = tables.filter(|table| table.label == table.name);
    let others = searched.filter_map(|table| table.namespace.clone());
    let others = others.filter(|other| *other != schema).collect();
    (schema, others)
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
    /// The role, the database and the instance.
    async fn whereabouts(&mut self) -> Result<[String; 3]> {
        let row = self.rows(self.dialect.whereabouts().into()).await?.concat();
        Ok(std::array::from_fn(|at| row.get(at).map(Value::to_text).unwrap_or_default()))
    }

    /// Names this database of this very server, which no copy of it shares.
    pub async fn instance(&mut self) -> Result<String> {
        self.whereabouts().await.map(|[_, _, instance]| instance)
    }

    /// What this connection, which was made to `address`, has reached, and its
    /// [instance](Self::instance).
    pub async fn reach(&mut self, address: &Address, plan: &Plan) -> Result<(Reach, String)> {
        let [role, database, instance] = self.whereabouts().await?;
        let listed = self.text_if_told(self.dialect.lineage().map(Into::into)).await?;
        self.rest().await?;
        self.expect_instance(&instance);
        // MySQL has each id with the numbers of its transactions.
        let ids =
            listed.iter().flat_map(|list| list.split(',')).filter_map(|id| id.split(':').next());
        let lineage: BTreeSet<_> =
            ids.map(|id| id.trim().to_owned()).filter(|id| !id.is_empty()).collect();
        let route = address.on_server().map(|server| route(server, &role, !lineage.is_empty()));
        let (schema, other_schemas) = schemas(plan);
        let route = route.unwrap_or_default();
        Ok((Reach { route, database, lineage, schema, other_schemas }, instance))
    }

    /// The one value of a query that a hosted server may refuse. `None` then, and for NULL.
    pub(crate) async fn text_if_told(
        &mut self,
        query: Option<crate::Sql>,
    ) -> Result<Option<String>> {
        let Some(query) = query else { return Ok(None) };
        match self.rows(query).await {
            Ok(rows) => {
                Ok(rows.concat().first().filter(|cell| !cell.is_null()).map(Value::to_text))
            }
            Err(error) if matches!(error.kind, ErrorKind::Statement | ErrorKind::Failed) => {
                Ok(None)
            }
            Err(error) => Err(error),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn on(lineage: &[&str], other_schemas: &[&str]) -> Reach {
        let set = |names: &[&str]| names.iter().map(ToString::to_string).collect();
        Reach { lineage: set(lineage), other_schemas: set(other_schemas), ..Reach::default() }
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
