//! The checks that need the database: rights, indexes, and whether the policy's SQL means anything.

mod settings;

use std::collections::HashMap;

use futures_util::future::BoxFuture;
use oblivio_core::Compiled;
use oblivio_core::finding::{EXPORT_MISFIT, Findings, Severity};
use oblivio_core::plan::{Plan, Probe, ProbeKind};
use oblivio_core::policy::{Expr, Fragment};
use oblivio_core::schema::{Hidden, Storage, Table, TableId, TableKind};
use oblivio_db::dialect::Dialect;
use oblivio_db::{Result, Sessions, Sql, sql};

use crate::erase::recount_statement;
use crate::tables::used_tables;
use crate::verify::{scanned_columns, why_stale};

/// Adds what the database has to say about a plan to `findings`. Reads no row and changes nothing.
/// Unless the plan is `to_write`, reading rights are enough.
pub fn check<'f>(
    session: &'f mut Sessions<'_>,
    compiled: &'f Compiled,
    to_write: bool,
    findings: &'f mut Findings,
) -> BoxFuture<'f, Result<()>> {
    Box::pin(async move {
        let plan = &compiled.plan;
        let lacking = rights(plan, session, to_write, findings);
        indexes(plan, session, findings);
        storage(plan, session, findings);
        settings::ambiguities(session, compiled, findings).await?;
        if to_write {
            settings::throttles(session, plan, findings).await?;
        }

        let probes = compiled.probes.iter().filter(|probe| !lacking.contains(&probe.table));
        let mut trials: Vec<_> =
            probes.filter_map(|p| Some((p.table, trial(plan, session, p)?, &p.span))).collect();
        for recount in plan
            .recounts
            .iter()
            .filter(|r| !lacking.contains(&r.table) && !lacking.contains(&r.children))
            .filter(|r| plan.table(r.table).database == plan.table(r.children).database)
        {
            let dialect = session.dialect(plan.table(recount.table));
            let strictly = |fragment: &Fragment| dialect.strictly(fragment);
            let statement = recount_statement(plan, session, recount, &[], &strictly);
            trials.push((recount.table, sql!["EXPLAIN ", statement], &recount.span));
        }
        for (id, span) in used_tables(plan) {
            let table = plan.table(id);
            let dialect = session.dialect(table);
            if dialect.explains_triggers()
                && table.triggers.is_some()
                && plan.tables[id].group.is_some()
                && !(id == plan.subject.table && plan.leaves_tombstone())
                && let Some(rejection) = session
                    .of(table)
                    .rejection(format!("EXPLAIN DELETE FROM {}", dialect.table(table)).into())
                    .await?
            {
                let message =
                    format!("a trigger on `{}` cannot run in Oblivio: {rejection}", table.label);
                let help = "change the trigger, so that it needs no function or module that \
                        only the application has";
                findings.reject("unchangeable", span, message, help);
            }
        }
        // One line of the policy is tried once for the tenants whose tables have the same columns.
        let mut tried = HashMap::new();
        trials.retain(|(id, _, span)| {
            let table = plan.table(*id);
            let columns = Vec::from_iter(table.columns.iter().map(|it| (&it.name, &it.sql_type)));
            *tried.entry((*span, &table.name, columns)).or_insert(*id) == *id
        });
        for (table, statement, span) in trials {
            if let Some(rejection) = session.of(plan.table(table)).rejection(statement).await? {
                let help = "fix it; SQL names its own row by the table's name, and text \
                        goes in single quotes";
                let is_for_export = |it: &Probe| {
                    it.span == *span && matches!(it.kind, ProbeKind::ExportCondition(_))
                };
                let (severity, code) = match compiled.probes.iter().any(is_for_export) {
                    true => (Severity::Gap, EXPORT_MISFIT),
                    false => (Severity::Error, "bad-sql"),
                };
                findings.add(
                    severity,
                    code,
                    span,
                    format!("the database rejects this: {rejection}"),
                    help,
                );
            }
        }
        session.end_read().await
    })
}

fn trial(plan: &Plan, session: &Sessions, probe: &Probe) -> Option<Sql> {
    let table = plan.table(probe.table);
    let dialect = session.dialect(table);
    let from = dialect.table(table);
    Some(match &probe.kind {
        ProbeKind::Condition(when) | ProbeKind::ExportCondition(when) => {
            format!("SELECT 1 FROM {from} WHERE ({}) LIMIT 0", dialect.strictly(when)).into()
        }
        ProbeKind::Order(order) => {
            format!("SELECT 1 FROM {from} ORDER BY {} LIMIT 0", dialect.strictly(order)).into()
        }
        ProbeKind::Write(write) => {
            let column = &table.columns[write.column];
            match (&write.value, &write.member) {
                (Expr::Sql(value), Some(_)) => {
                    let json = dialect.json_of(format!("({})", dialect.strictly(value)).into());
                    sql!["SELECT ", json, " FROM ", from, " LIMIT 0"]
                }
                (Expr::Sql(value), None) if !dialect.update_can_read_own_table() => {
                    let value = dialect.strictly(value);
                    format!("SELECT 1 FROM {from} WHERE ({value}) IS NULL LIMIT 0").into()
                }
                (Expr::Sql(value), None) => {
                    let (name, value) = (dialect.quote(&column.name), dialect.strictly(value));
                    format!("EXPLAIN UPDATE {from} SET {name} = ({value})").into()
                }
                (_, Some(_)) => return None,
                (value, None) => {
                    sql!["SELECT ", Sql::flag(sql![dialect.expr(value, column)?, " IS NULL"])]
                }
            }
        }
    })
}

/// Reports missing rights, and returns the tables that lack some.
fn rights(
    plan: &Plan,
    session: &Sessions,
    to_write: bool,
    findings: &mut Findings,
) -> Vec<TableId> {
    let (used, mut lacking) = (used_tables(plan), Vec::new());
    for (id, table) in plan.schema.tables.iter().enumerate() {
        let dialect = session.dialect(table);
        if let Some(span) = used.get(&id) {
            // Locking a row takes `UPDATE`, even where it is only deleted.
            let needed = ["SELECT", "UPDATE", "DELETE"];
            let needed = &needed[..if plan.tables[id].group.is_some() { 3 } else { 2 }];
            if !to_write && remedy(plan, dialect, table, &needed[..1]).is_none() {
                lacking.extend(remedy(plan, dialect, table, needed).map(|_| id));
            } else if let Some(help) = remedy(plan, dialect, table, needed) {
                let why = table.access.why_unreadable().unwrap_or("the role may not change it");
                findings.reject(
                    "no-access",
                    span,
                    format!("`{}` is out of reach: {why}", table.label),
                    help,
                );
                lacking.push(id);
            }
        } else if let Some(why) = table.access.why_unreadable().or(why_stale(plan, id))
            && table.kind != TableKind::View
            && scanned_columns(plan, dialect, id).is_some()
        {
            let remedy = remedy(plan, dialect, table, &["SELECT"]).unwrap_or_else(|| {
                let add = "add the triggers that keep it in step with its content, and rebuild it";
                table.stale_index_of.map_or("", |_| add).to_owned()
            });
            let help = format!(
                "{remedy}\nor leave it out: [scan] skip = {{ {:?} = \"why\" }}",
                table.label
            );
            let message = format!("the scan cannot see `{}`: {why}", table.label);
            // The `ON DELETE` of a foreign key that nobody has seen could take anyone's rows.
            let may_cascade = to_write && table.access.hidden == Some(Hidden::Unlisted);
            let severity = if may_cascade { Severity::Error } else { Severity::Gap };
            findings.add(severity, "unseen", &plan.subject.span, message, help);
        }
    }
    lacking
}

fn remedy(plan: &Plan, dialect: &dyn Dialect, table: &Table, needed: &[&str]) -> Option<String> {
    let (role, access) = (&plan.schema.databases[table.database].role, &table.access);
    let mut lines = Vec::new();
    if let Some(namespace) = table.namespace.as_ref().filter(|_| access.lacks_usage) {
        lines.push(format!("GRANT USAGE ON SCHEMA {} TO {role};", dialect.quote(namespace)));
    }
    let lacks: Vec<_> =
        access.lacks.iter().copied().filter(|right| needed.contains(right)).collect();
    if !lacks.is_empty() {
        lines.push(format!("GRANT {} ON {} TO {role};", lacks.join(", "), dialect.name(table)));
    }
    lines.extend(access.hidden.and_then(|hidden| match hidden {
        Hidden::RowSecurity => Some(format!("ALTER ROLE {role} BYPASSRLS;")),
        Hidden::Unlisted => None,
        Hidden::Remote => Some("erase there with a policy of its own".to_owned()),
        Hidden::MissingModule => Some("have the application clean it".to_owned()),
    }));

    (!lines.is_empty()).then(|| lines.join("\n"))
}

fn indexes(plan: &Plan, session: &Sessions, findings: &mut Findings) {
    for input in &plan.template_inputs {
        let table = plan.table(input.table);
        if table.kind == TableKind::Table && !input.columns.chunks(1).any(|it| table.is_indexed(it))
        {
            let (columns, place) = (&input.columns[..1], table.place(&input.columns[..1]));
            let message = format!(
                "`{place}` has no index, so each look for a shared key reads the whole table"
            );
            findings.warn(
                "no-index",
                &input.span,
                message,
                session.dialect(table).create_index(table, columns),
            );
        }
    }
    for (id, reference) in plan.references.iter().enumerate() {
        let table = plan.table(reference.table);
        let parent = plan.targets[reference.target].table;
        let is_used = parent.is_some_and(|parent| plan.tables[parent].group.is_some());
        if is_used
            && reference.inside.is_whole()
            && !reference.indexed
            && table.kind == TableKind::Table
        {
            let message =
                format!("`{}` has no index, so each erasure reads the whole table", plan.place(id));
            findings.warn(
                "no-index",
                &reference.span,
                message,
                session.dialect(table).create_index(table, &reference.columns),
            );
        }
    }
}

fn storage(plan: &Plan, session: &Sessions, findings: &mut Findings) {
    for (id, span) in used_tables(plan) {
        let table = plan.table(id);
        let (label, name) = (&table.label, session.dialect(table).name(table));
        match table.storage {
            Storage::Ordinary => {}
            Storage::NoTransactions => findings.warn(
                "no-transactions",
                span,
                format!(
                    "`{label}` has no transactions: a change locks the whole table and cannot \
                     be rolled back, so `--atomic` and `erase_within` are refused"
                ),
                format!("ALTER TABLE {name} ENGINE = InnoDB;"),
            ),
            Storage::Contentless => findings.reject(
                "unchangeable",
                span,
                format!(
                    "`{label}` is a full-text index with no content, from which SQLite \
                     cannot delete a row"
                ),
                "create it again with `contentless_delete=1`; or remove the rule, and \
                 delete its rows in `before_erase`",
            ),
            Storage::Unidentified => findings.reject(
                "unchangeable",
                span,
                format!(
                    "`{label}` is published with no replica identity, so Postgres refuses \
                     to change its rows"
                ),
                format!("ALTER TABLE {name} REPLICA IDENTITY FULL;"),
            ),
            Storage::Versioned => findings.reject(
                "keeps-history",
                span,
                format!("`{label}` is system-versioned, so erased rows would stay in its history"),
                format!("ALTER TABLE {name} DROP SYSTEM VERSIONING;"),
            ),
        }
    }
}
