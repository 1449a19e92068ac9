//! Transactions, the server and errors, for MySQL.

use std::time::Duration;

use oblivio_core::schema::{ColumnId, Table};

use super::{MySql, literals};
use crate::dialect::control::{Diagnostics, LONGEST_IDLE, ServerQueries, Transactions};
use crate::dialect::statements::Names;
use crate::error::{Error, ErrorKind, LOCKED, READ_ONLY, TRIGGER_REFUSED};
use crate::link::DatabaseError;
use crate::statement::{Param, Sql};

impl Transactions for MySql {
    fn render(&self, sql: Sql) -> (String, Vec<Param>) {
        (literals::render(sql), Vec::new())
    }

    fn with_literals(&self, sql: Sql) -> String {
        literals::render(sql)
    }

    fn precondition(&self, statement: &str) -> Option<(&'static str, &'static str)> {
        literals::has_pipes(statement).then_some((
            "SELECT ('1' || '1') = '11'",
            "this connection takes `||` for `OR`; write `CONCAT(a, b)` in the policy",
        ))
    }

    fn begin(&self, write: bool, lock_timeout: Duration, _: Option<&str>) -> String {
        let seconds = lock_timeout.as_secs().max(1);
        let idle = LONGEST_IDLE.as_secs();
        format!(
            "SET innodb_lock_wait_timeout = {seconds}, lock_wait_timeout = {seconds}, \
             wait_timeout = {idle}; START TRANSACTION{}",
            if write { "" } else { " READ ONLY" }
        )
    }

    fn begin_snapshot(&self, lock_timeout: Duration, schema: Option<&str>) -> String {
        // The level holds for the next transaction only.
        let begin = self.begin(false, lock_timeout, schema);
        format!(
            "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; {begin}, WITH CONSISTENT SNAPSHOT"
        )
    }

    fn end(&self, commit: bool) -> &'static str {
        // MySQL has no limit that is only for transactions. Vitess does not take `DEFAULT`.
        match commit {
            true => "COMMIT; SET wait_timeout = 28800",
            false => "ROLLBACK; SET wait_timeout = 28800",
        }
    }

    fn is_read_only(&self) -> &'static str {
        "SELECT CONCAT(@@global.read_only) NOT IN ('0', 'OFF')"
    }

    fn past_snapshot(&self) -> &'static str {
        " LOCK IN SHARE MODE"
    }
}

impl ServerQueries for MySql {
    fn identity(&self) -> &'static str {
        "SELECT SUBSTRING_INDEX(USER(), '@', 1), DATABASE(), \
         CONCAT_WS(' ', @@hostname, @@port, @@datadir, DATABASE() /*!80000 , @@server_uuid */)"
    }

    fn lineage(&self) -> Option<&'static str> {
        // MariaDB has no id that is both its own and known to its replicas.
        Some("SELECT CONCAT_WS(',', '' /*!80000 , @@server_uuid, @@global.gtid_executed */)")
    }

    fn connection_number(&self) -> Option<&'static str> {
        Some("SELECT CONNECTION_ID()")
    }

    fn is_working_on(&self, name: &str, connection: Option<i64>) -> Option<String> {
        // While a trigger runs, its statement is shown instead. Behind a proxy, the number may be
        // wrong.
        let number = connection.unwrap_or(-1);
        Some(format!(
            "SELECT count(*) > 0 FROM information_schema.PROCESSLIST WHERE ID <> CONNECTION_ID() \
             AND (INSTR(INFO, '{name}') > 0 OR ID = {number} AND COMMAND = 'Query') \
             AND COALESCE(STATE, '') NOT IN ('Sending to client', 'Writing to net')"
        ))
    }

    fn schema_stamp(&self) -> &'static str {
        "SELECT CONCAT_WS(' ', count(*), sum(CRC32(CONCAT_WS(' ', TABLE_NAME, CONSTRAINT_NAME)))) \
         FROM information_schema.REFERENTIAL_CONSTRAINTS WHERE CONSTRAINT_SCHEMA = DATABASE()"
    }

    fn transaction_id(&self) -> Option<&'static str> {
        // To list transactions takes the `PROCESS` right, which shows everyone's statements.
        None
    }

    fn now(&self) -> Option<&'static str> {
        Some("SELECT TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(6))")
    }

    fn lock_waiters(&self) -> Option<&'static str> {
        Some("SELECT count(*) FROM information_schema.INNODB_TRX WHERE trx_state = 'LOCK WAIT'")
    }

    fn grant_statistics(&self, role: &str) -> String {
        format!("GRANT PROCESS ON *.* TO {role};")
    }
}

impl Diagnostics for MySql {
    /// The server's own words are passed on only for the errors in which they hold nothing but names.
    fn explain(&self, error: &DatabaseError) -> Error {
        let (number, words) = (error.number, error.message.as_str());
        let class = error.code.get(..2).unwrap_or_default();
        let (kind, message) = match (class, number) {
            ("45", _) | (_, 1643 | 1644) => (ErrorKind::Trigger, TRIGGER_REFUSED.to_owned()),
            (_, 1205 | 3572) => (ErrorKind::Busy, LOCKED.to_owned()),
            (_, 1020 | 1213) => (
                ErrorKind::Busy,
                "the server rolled the whole transaction back, since it \
                 conflicted with another; run it again"
                    .to_owned(),
            ),
            (_, 1290 | 1792 | 1836 | 3989) => (ErrorKind::Failed, READ_ONLY.to_owned()),
            (_, 1142 | 1143 | 1227 | 1370) => {
                (ErrorKind::Statement, format!("{words}; `oblivio check` prints the grants needed"))
            }
            ("28", _) | (_, 1044 | 1049) => (
                ErrorKind::Failed,
                format!("{words}; check the user, the password and the database's name in the URL"),
            ),
            (_, 1665) => (
                ErrorKind::Statement,
                "the server logs statements, not rows; set `binlog_format` to ROW or MIXED"
                    .to_owned(),
            ),
            (_, 1062 | 1586) => {
                let key = words.rsplit_once(" for key ").map_or("key", |(_, key)| key);
                (ErrorKind::Failed, format!("a new value is a duplicate in the unique index {key}"))
            }
            ("22", _) | (_, 1265 | 1366 | 1525 | 3854) => {
                (ErrorKind::BadValue, format!("a value does not fit its type (error {number})"))
            }
            (_, 1217 | 1451) => (
                ErrorKind::Failed,
                "a row still points at it, from a table that this user cannot see or in \
                 another spelling; grant SELECT on that table and give it a rule, or fix the row"
                    .to_owned(),
            ),
            (_, 1064) => (ErrorKind::Statement, "the server cannot parse a statement".to_owned()),
            ("42" | "0A", _)
            | (_, 1052 | 1111 | 1241 | 1267 | 1270 | 1271 | 1356 | 3143 | 3593 | 4015) => {
                (ErrorKind::Statement, words.to_owned())
            }
            ("08", _) | (_, 1927 | 4031) => (ErrorKind::Disconnected, words.to_owned()),
            (_, 1048 | 1114 | 1242 | 1317 | 1364 | 1442 | 1452 | 1969 | 3024 | 3819 | 4025) => {
                (ErrorKind::Failed, words.to_owned())
            }
            _ => (
                ErrorKind::Failed,
                format!("the server gave error {number}; `perror {number}` explains it"),
            ),
        };
        Error::new(kind, message)
    }

    fn create_index(&self, table: &Table, columns: &[ColumnId]) -> String {
        let part = |id: &ColumnId| {
            let column = &table.columns[*id];
            // A longer one does not fit in an index of an old row format.
            let is_long = column.max_length.is_some_and(|most| most > 191);
            self.quote(&column.name) + if is_long { "(191)" } else { "" }
        };
        let parts: Vec<_> = columns.iter().map(part).collect();
        format!("ALTER TABLE {} ADD INDEX ({}), LOCK = NONE;", self.name(table), parts.join(", "))
    }

    fn may_hide_triggers(&self) -> bool {
        true
    }

    fn pipes_may_be_or(&self) -> bool {
        true
    }

    fn has_local_time(&self) -> Option<&'static str> {
        Some(
            "SELECT IF(@@global.time_zone = 'SYSTEM', @@system_time_zone, @@global.time_zone) \
             NOT IN ('UTC', 'Etc/UTC', '+00:00')",
        )
    }
}
