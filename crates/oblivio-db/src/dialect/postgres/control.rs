//! Transactions, the server and errors, for Postgres.

use std::time::Duration;

use oblivio_core::schema::{ColumnId, Table};
use oblivio_core::value::Value;

use super::{Postgres, literals};
use crate::dialect::control::{Diagnostics, LONGEST_IDLE, ServerQueries, Transactions};
use crate::dialect::statements::Names;
use crate::error::{CONFLICT, Error, ErrorKind, LOCKED, READ_ONLY, TRIGGER_REFUSED};
use crate::link::DatabaseError;
use crate::sql;
use crate::statement::{Param, Sql};

/// Who asks, and the version of every row of the catalogue that is not Postgres's own.
const CATALOGUE_STAMP: &str = "SELECT concat_ws(' ', pg_postmaster_start_time(), current_database(), current_user, \
    current_schemas(false), count(*), sum(hashtextextended(concat(xmin, ctid), 0)), \
    (SELECT concat(rolsuper, rolbypassrls, rolinherit) FROM pg_roles WHERE rolname = current_user)) \
    FROM (SELECT xmin, ctid FROM pg_class WHERE oid >= 16384 \
    UNION ALL SELECT xmin, ctid FROM pg_attribute WHERE attrelid >= 16384 \
    UNION ALL SELECT xmin, ctid FROM pg_constraint WHERE oid >= 16384 \
    UNION ALL SELECT xmin, ctid FROM pg_index WHERE indexrelid >= 16384 \
    UNION ALL SELECT xmin, ctid FROM pg_type WHERE oid >= 16384 \
    UNION ALL SELECT xmin, ctid FROM pg_rewrite WHERE oid >= 16384 \
    UNION ALL SELECT xmin, ctid FROM pg_trigger UNION ALL SELECT xmin, ctid FROM pg_policy \
    UNION ALL SELECT xmin, ctid FROM pg_inherits UNION ALL SELECT xmin, ctid FROM pg_namespace \
    UNION ALL SELECT xmin, ctid FROM pg_auth_members) AS versions";

/// What follows a `BEGIN` to put the URL's schemas first.
pub(crate) fn search_path(schemas: Option<&str>) -> String {
    let Some(schemas) = schemas else { return String::new() };
    let names = schemas.split(',').chain(["public"]).map(|name| Postgres.quote(name.trim()));
    format!("; SET LOCAL search_path = {}", names.collect::<Vec<_>>().join(", "))
}

/// A parameter as a literal, if it is a few integers or UUIDs, which need no escaping.
fn key_literal(param: &Param) -> Option<String> {
    const MOST_VALUES: usize = 200;
    let uuid = |text: &str| {
        (text.len() == 36 && uuid::Uuid::try_parse(text).is_ok()).then(|| text.to_owned())
    };
    let array = |values: Option<Vec<String>>, kind| {
        Some(format!("CAST('{{{}}}' AS {kind}[])", values?.join(",")))
    };
    match param {
        Param::One(Value::Int(number)) => Some(format!("CAST('{number}' AS bigint)")),
        Param::One(Value::Text(text)) => Some(format!("CAST('{}' AS text)", uuid(text)?)),
        Param::Integers(numbers) if numbers.len() <= MOST_VALUES => {
            array(numbers.iter().map(|it| Some((*it)?.to_string())).collect(), "bigint")
        }
        Param::Texts(texts) if texts.len() <= MOST_VALUES => {
            array(texts.iter().map(|it| uuid(it.as_ref()?)).collect(), "text")
        }
        _ => None,
    }
}

impl Transactions for Postgres {
    fn render(&self, sql: Sql) -> (String, Vec<Param>) {
        sql.render(|number, _| format!("${number}"))
    }

    fn with_literals(&self, sql: Sql) -> String {
        sql.render(|_, param| literals::literal(param)).0
    }

    fn as_script(&self, sql: &Sql) -> Option<String> {
        // The driver takes one round trip to describe a statement with parameters, and one to run it.
        sql.is_single_with(|param| key_literal(param).is_some())
            .then(|| sql.clone().render(|_, param| key_literal(param).unwrap_or_default()).0)
    }

    fn begin(&self, write: bool, lock_timeout: Duration, schema: Option<&str>) -> String {
        // With `row_security` off, a query that a policy would filter fails instead.
        let mut script = format!(
            "BEGIN ISOLATION LEVEL READ COMMITTED{}; SET LOCAL lock_timeout = {}; \
             SET LOCAL row_security = off; SET LOCAL jit = off; SET LOCAL extra_float_digits = 3",
            if write { "" } else { " READ ONLY" },
            lock_timeout.as_millis(),
        );
        // The first ends a client that has stopped reading, and the second one that says nothing.
        let (setting, idle) = ("idle_in_transaction_session_timeout", LONGEST_IDLE.as_millis());
        script += &format!("; SET LOCAL tcp_user_timeout = {idle}");
        if write {
            script += &format!(
                "; SELECT set_config('{setting}', '{idle}', true) \
                 WHERE CAST(current_setting('{setting}') AS interval) NOT BETWEEN '1ms' AND '{idle}ms'"
            );
            // What is reported as done must outlive a crash of the server, and be on its way to
            // replicas.
            script += "; SELECT set_config('synchronous_commit', 'local', true) \
                       WHERE current_setting('synchronous_commit') = 'off'";
        } else {
            script += &format!("; SET LOCAL {setting} = {idle}");
        }
        script + &search_path(schema)
    }

    fn begin_snapshot(&self, lock_timeout: Duration, schema: Option<&str>) -> String {
        self.begin(false, lock_timeout, schema)
            + "; SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; SET LOCAL statement_timeout = 0; SET LOCAL DateStyle = ISO"
    }

    fn is_read_only(&self) -> &'static str {
        "SELECT current_setting('transaction_read_only') = 'on'"
    }

    fn check_deferred(&self) -> Option<&'static str> {
        Some("SET CONSTRAINTS ALL IMMEDIATE")
    }

    fn lift_time_limit(&self) -> Option<&'static str> {
        Some("SET LOCAL statement_timeout = 0")
    }
}

impl ServerQueries for Postgres {
    fn identity(&self) -> &'static str {
        "SELECT CAST(session_user AS text), CAST(current_database() AS text), \
         concat(extract(epoch FROM pg_postmaster_start_time()), ' ', current_database())"
    }

    fn lineage(&self) -> Option<&'static str> {
        Some("SELECT CAST(system_identifier AS text) FROM pg_control_system()")
    }

    fn is_working_on(&self, name: &str, _: Option<i64>) -> Option<String> {
        // The state is hidden from a session that has taken another role.
        Some(format!(
            "SELECT CASE WHEN bool_or(state = 'active' AND strpos(query, '{name}') > 0 \
                 AND wait_event_type IS DISTINCT FROM 'Client') THEN 1 \
             WHEN bool_or(state = 'disabled' OR query = '<insufficient privilege>') THEN NULL ELSE 0 END \
             FROM pg_stat_activity WHERE usename = session_user AND pid <> pg_backend_pid()"
        ))
    }

    fn schema_stamp(&self) -> &'static str {
        "SELECT concat(count(*), ' ', max(oid)) FROM pg_constraint WHERE contype = 'f' AND conparentid = 0"
    }

    fn catalogue_stamp(&self) -> Option<&'static str> {
        Some(CATALOGUE_STAMP)
    }

    fn transaction_id(&self) -> Option<&'static str> {
        // Each open savepoint that has written holds a lock on its own number. That has only 32
        // bits there, and follows the transaction's.
        Some(
            "SELECT CAST(txid_current() + coalesce(max( \
               (CAST(CAST(transactionid AS text) AS bigint) - txid_current()) & 4294967295), 0) AS text) \
             FROM pg_locks WHERE locktype = 'transactionid' AND mode = 'ExclusiveLock' \
               AND pid = pg_backend_pid()",
        )
    }

    fn is_bound_to_snapshot(&self) -> Option<&'static str> {
        Some(
            "SELECT CASE WHEN current_setting('transaction_isolation') \
             IN ('repeatable read', 'serializable') THEN '1' END",
        )
    }

    fn transaction_status(&self, transaction: &str) -> Option<Sql> {
        // After a restore the number may lie in the future, which is an error to ask about.
        let id = || sql!["CAST(", Value::from(transaction), " AS bigint)"];
        Some(sql!["SELECT CASE WHEN ", id(), " < txid_current() THEN txid_status(", id(), ") END"])
    }

    fn position(&self) -> Option<&'static str> {
        Some(
            "SELECT CAST(CASE WHEN pg_is_in_recovery() THEN pg_last_wal_replay_lsn() \
             ELSE pg_current_wal_lsn() END AS text)",
        )
    }

    fn has_reached(&self, position: &str) -> Sql {
        sql![
            "SELECT CASE WHEN pg_is_in_recovery() THEN pg_last_wal_replay_lsn() >= CAST(",
            Value::from(position),
            " AS pg_lsn) END"
        ]
    }

    fn now(&self) -> Option<&'static str> {
        Some("SELECT CAST(extract(epoch FROM clock_timestamp()) * 1000000 AS bigint)")
    }

    fn replica_lag(&self) -> Option<&'static str> {
        // The lag is NULL for a replica that has caught up, and to a role without this right.
        // An archiver of the log replays nothing, so its lag only grows.
        Some(
            "SELECT CAST(coalesce(1000 * extract(epoch FROM max(replay_lag)), 0) AS bigint) \
             FROM pg_stat_replication WHERE replay_lsn IS NOT NULL \
             HAVING pg_has_role('pg_read_all_stats', 'USAGE')",
        )
    }

    fn lock_waiters(&self) -> Option<&'static str> {
        Some(
            "SELECT count(DISTINCT pid) FROM pg_locks JOIN pg_stat_activity USING (pid) \
             WHERE NOT granted AND datname = current_database()",
        )
    }

    fn grant_statistics(&self, role: &str) -> String {
        format!("GRANT pg_read_all_stats TO {role};")
    }
}

impl Diagnostics for Postgres {
    /// The server's own words are passed on only for the classes of error in which they hold nothing
    /// but names. Its `DETAIL` quotes rows, and never is.
    fn explain(&self, error: &DatabaseError) -> Error {
        let (code, words) = (error.code.as_str(), error.message.as_str());
        let raised =
            matches!(error.routine.as_deref(), Some("exec_stmt_raise" | "exec_stmt_assert"));
        let (kind, message) = match (code.get(..2).unwrap_or_default(), code) {
            _ if raised => (ErrorKind::Trigger, TRIGGER_REFUSED.to_owned()),
            (_, "55P03") => (ErrorKind::Busy, LOCKED.to_owned()),
            (_, "40P01" | "40001") => (ErrorKind::Busy, CONFLICT.to_owned()),
            (_, "25006") => (ErrorKind::Failed, READ_ONLY.to_owned()),
            (_, "42501") => {
                (ErrorKind::Statement, format!("{words}; `oblivio check` prints the grants needed"))
            }
            ("28", _) => {
                (ErrorKind::Failed, format!("{words}; check the user and the password in the URL"))
            }
            ("22", _) => {
                (ErrorKind::BadValue, format!("a value does not fit its type (SQLSTATE {code})"))
            }
            ("42" | "0A" | "3F", _) => (ErrorKind::Statement, words.to_owned()),
            ("08", _) | (_, "25P03" | "57P01" | "57P02" | "57P03") => {
                (ErrorKind::Disconnected, words.to_owned())
            }
            (_, "53200") if words.contains("shared memory") => {
                let help = "a transaction locks each table that it reads; raise the server's \
                    `max_locks_per_transaction`";
                (ErrorKind::Failed, format!("{words}: {help}"))
            }
            ("21" | "23" | "25" | "27" | "3D" | "53" | "54" | "55" | "57" | "58", _) => {
                (ErrorKind::Failed, words.to_owned())
            }
            _ => (
                ErrorKind::Failed,
                format!("the server gave SQLSTATE {code}; its log has the details"),
            ),
        };
        Error::new(kind, message)
    }

    fn create_index(&self, table: &Table, columns: &[ColumnId]) -> String {
        let names: Vec<_> = columns.iter().map(|c| self.quote(&table.columns[*c].name)).collect();
        let how = if table.partitioned { "" } else { " CONCURRENTLY" };
        format!("CREATE INDEX{how} ON {} ({});", self.name(table), names.join(", "))
    }
}
