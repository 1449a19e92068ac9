//! What a policy says that depends on the kind of server, or on how it is set up.

use std::collections::BTreeMap;

use oblivio_core::Compiled;
use oblivio_core::finding::Findings;
use oblivio_core::plan::{Plan, ProbeKind};
use oblivio_db::{Result, Sessions};

use crate::erase::load_limits;

/// Conditions that the database accepts, but may not read as their author does.
pub(super) async fn ambiguities(
    session: &mut Sessions<'_>,
    compiled: &Compiled,
    findings: &mut Findings,
) -> Result<()> {
    const TIME_FUNCTIONS: &str = "now sysdate curdate curtime current_timestamp current_date \
        current_time localtime localtimestamp";
    let probed = compiled.probes.iter().filter_map(|probe| match &probe.kind {
        ProbeKind::Condition(when) => Some((probe.table, when, &probe.span)),
        _ => None,
    });
    let counted =
        compiled.plan.recounts.iter().filter_map(|r| Some((r.children, r.when.as_ref()?, &r.span)));
    for (table, when, span) in Vec::from_iter(probed.chain(counted)) {
        let session = session.of(compiled.plan.table(table));
        if when.has_pipes() && session.dialect.pipes_may_be_or() {
            let message = "in this database `||` can mean two things";
            findings.reject("bad-sql", span, message, "write `OR`, or `CONCAT(a, b)`");
        }
        if let Some(query) = session.dialect.has_local_time()
            && TIME_FUNCTIONS.split(' ').any(|name| when.mentions(name))
            && session.value(query.into()).await?.is_true()
        {
            let message = "this reads the time in UTC, but the server's time zone is another";
            let help =
                "write `UTC_TIMESTAMP()`, inside `CONVERT_TZ` if the column holds local time";
            findings.warn("time-zone", span, message, help);
        }
    }
    Ok(())
}

/// A limit that cannot be measured would hold nothing back, or everything.
pub(super) async fn throttles(
    session: &mut Sessions<'_>,
    plan: &Plan,
    findings: &mut Findings,
) -> Result<()> {
    let mut is_measured = BTreeMap::new();
    for (session, database) in session.iter_mut().zip(&plan.schema.databases) {
        for limit in load_limits(&plan.throttle, session.dialect) {
            let (_, is) = is_measured.entry(limit.span.start).or_insert((limit.span, false));
            *is |= limit.query.is_some();
            let Some(query) = limit.query.filter(|_| !database.is_absent) else { continue };
            if session.rejection(query.into()).await?.is_some()
                || session.rows(query.into()).await?.is_empty()
            {
                let help = session.dialect.grant_statistics(&database.role);
                findings.reject("no-access", limit.span, "the role may not measure this", help);
            }
        }
    }
    for (span, _) in is_measured.into_values().filter(|(_, is)| !is) {
        let help = "remove it; `rows_per_second` works on every database";
        findings.reject("bad-value", span, "this database cannot measure this", help);
    }
    Ok(())
}
