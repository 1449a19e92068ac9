//! Binds a policy to a schema. What does not fit becomes a finding, and the rest becomes a plan.

mod checks;
mod export;
mod graph;
mod lookup;
mod outlets;
mod personal;
mod references;
mod rules;
mod shared;
mod subject;
mod tenants;
mod writes;

pub use self::tenants::{for_tenants, matches_pattern, pattern_of};
use crate::finding::Findings;
use crate::plan::{Plan, Probe, Reference, Target};
use crate::policy::{Policy, Stage};
use crate::schema::{ColumnId, Schema, TableId, TableNames};

/// A plan, and the SQL and values that only the database can check.
#[derive(Debug)]
pub struct Compiled {
    /// The plan. It must not be run if the findings have an error.
    pub plan: Plan,
    /// The policy's SQL and values.
    pub probes: Vec<Probe>,
    /// Whether it is clear what an account is and what suspends it, and the policy has been reviewed.
    /// Requests and cancels can then go on, whatever else a migration has broken.
    pub knows_accounts: bool,
}

struct Compiler<'a> {
    schema: &'a Schema,
    names: TableNames<'a>,
    findings: &'a mut Findings,
    /// The accounts' table and its column for the account id, once they are known.
    subject: Option<(TableId, ColumnId)>,
    targets: Vec<Target>,
    references: Vec<Reference>,
    /// Columns whose rules were wrong. They have their finding, and are not also reported as
    /// having none.
    faulty: Vec<(TableId, Vec<ColumnId>)>,
    probes: Vec<Probe>,
    /// The tables other than the accounts' whose rows can stay as tombstones.
    tombstones: Vec<TableId>,
}

impl<'a> Compiler<'a> {
    fn new(schema: &'a Schema, findings: &'a mut Findings) -> Self {
        let (targets, references, faulty, probes, tombstones) = Default::default();
        Self {
            schema,
            names: TableNames::of(schema),
            findings,
            subject: None,
            targets,
            references,
            faulty,
            probes,
            tombstones,
        }
    }
}

/// Binds `policy` to `schema`. Gives `None` if it is not even clear what an account is.
pub fn compile(policy: &Policy, schema: &Schema, findings: &mut Findings) -> Option<Compiled> {
    for (place, question) in &policy.review {
        let message = format!("`{}` has not been reviewed: {question}", **place);
        let help = "check its rule, change the rule if it is wrong, and then delete this line";
        findings.reject("unreviewed", &place.span, message, help);
    }
    // What is wrong with a tenant's line leaves it clear what an account is.
    let mut of_tenants = Findings::default();
    let policy = &*for_tenants(policy, schema, &mut of_tenants);
    let mut compiler = Compiler::new(schema, findings);
    let written = policy.subject.as_ref()?;
    let mut subject = compiler.subject(written)?;
    let login = policy.auth.as_ref().and_then(|auth| auth.column.as_ref());
    subject.login = login.and_then(|name| compiler.login(name, &subject));
    let (knows_accounts, mut can_revoke) =
        (!compiler.findings.has_errors(), !of_tenants.has_errors());
    compiler.findings.append(of_tenants);
    let kept = policy.rules.iter().filter(|column| column.rules.iter().any(|it| it.is_tombstone));
    let kept = kept.filter_map(|column| compiler.names.find(column.place.rsplit_once('.')?.0));
    compiler.tombstones = kept.collect();
    for column in &policy.rules {
        let errors = compiler.findings.errors();
        compiler.column_rules(column, &subject);
        let revokes = column.rules.iter().any(|rule| rule.at == Some(Stage::Revoke));
        can_revoke &= !revokes
            || (compiler.findings.errors() == errors && !compiler.is_absent(&column.place));
    }
    let spaces = policy.spaces.iter().filter_map(|space| compiler.space(space, &subject)).collect();
    let recounts = policy.recounts.iter().filter_map(|line| compiler.recount(line)).collect();
    compiler.identifier_sources(written, &mut subject);
    let skips =
        policy.skipped.iter().filter_map(|(place, why)| compiler.skip(place, why)).collect();

    let recorded_for_parts = policy.recorded_for_parts.iter();
    let recorded_for_parts: Vec<_> =
        recorded_for_parts.filter_map(|name| compiler.table(name, &name.span)).collect();
    let recorded = policy.events.iter().flat_map(|events| &events.records);
    let recorded = recorded.filter_map(|name| compiler.table(name, &name.span));
    let recorded = recorded.chain(recorded_for_parts.iter().copied()).collect();

    let mut template_inputs = Vec::new();
    let outlets =
        policy.outlets.iter().map(|outlet| compiler.outlet(outlet, &mut template_inputs)).collect();

    let mut plan = Plan {
        schema: schema.clone(),
        subject,
        targets: Vec::new(),
        references: Vec::new(),
        tables: Vec::new(),
        order: Vec::new(),
        spaces,
        recounts,
        suspects: Vec::new(),
        undecided: Vec::new(),
        kept: Vec::new(),
        skips,
        recorded,
        recorded_for_parts,
        template_inputs,
        outlets,
        can_revoke,
        export: None,
        throttle: policy.throttle.clone(),
    };
    let erasable = graph::erasable(&plan, &compiler.references, &compiler.targets);
    let ignored = policy.ignored.iter().filter_map(|(place, why)| compiler.skip(place, why));
    let ignored = Vec::from_iter(ignored);
    plan.suspects = compiler.coverage(policy, &plan, &ignored, &erasable);
    plan.targets = compiler.targets;
    plan.references = compiler.references;
    graph::arrange(&mut plan, &erasable);
    personal::bind(&mut plan, &ignored);
    plan.export = export::bind(&plan, policy, compiler.findings, &mut compiler.probes);
    checks::run(&plan, policy, compiler.findings);
    plan.can_revoke &= graph::covers_revoked_rows(&plan);
    Some(Compiled { plan, probes: compiler.probes, knows_accounts })
}
