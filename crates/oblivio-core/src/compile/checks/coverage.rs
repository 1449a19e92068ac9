//! Finds what the policy says nothing about.

use super::Compiler;
use crate::draft::{quoted, rule_key};
use crate::finding::{Findings, Severity, Span};
use crate::matching::{Inside, JsonPath};
use crate::naming::{Looks, Names};
use crate::plan::{Plan, Suspect};
use crate::policy::{Action, Outlet, Policy, Role, Stage};
use crate::schema::{ColumnId, TableId};

impl Compiler<'_> {
    /// Reports every gap, and returns the columns that only look like references.
    pub(super) fn coverage(
        &mut self,
        policy: &Policy,
        plan: &Plan,
        erasable: &[bool],
    ) -> Vec<Suspect> {
        let span = policy.rules_span.as_ref().unwrap_or(&plan.subject.span);
        let ignored: Vec<_> =
            policy.ignored.iter().filter_map(|place| self.region(place)).collect();
        let names = Names::new(self.schema, (plan.subject.table, plan.subject.key));
        let mut suspects = Vec::new();
        for (id, table) in self.schema.tables.iter().enumerate().filter(|(_, t)| t.is_writable()) {
            if policy.leaves_to_a_part(&table.name) {
                continue;
            }
            self.foreign_keys(id, erasable, span);
            for (column, _) in table.visible_columns() {
                let is_ignored = ignored.iter().any(|(tables, only)| {
                    tables.contains(&id) && only.is_none_or(|only| only == column)
                });
                if let Some(looks) = names.looks(id, column)
                    && !is_ignored
                    && !self.is_covered(plan, id, column)
                {
                    suspects.extend(self.lookalike(
                        (id, column),
                        looks,
                        &names,
                        plan,
                        erasable,
                        span,
                    ));
                }
            }
        }
        if !self.findings.has_errors() {
            self.idle_rules(erasable);
        }
        suspects
    }

    fn foreign_keys(&mut self, id: TableId, erasable: &[bool], span: &Span) {
        let table = &self.schema.tables[id];
        for key in table.foreign_keys.iter().filter(|key| erasable[key.parent]) {
            let target = self.target(key.parent, &key.parent_columns);
            let is_these = |columns: &[ColumnId]| {
                columns.len() == key.columns.len()
                    && columns.iter().all(|c| key.columns.contains(c))
            };
            let mut references = self.references.iter().filter(|r| r.foreign_key && r.table == id);
            if references.any(|r| r.target == target && is_these(&r.columns))
                || self.faulty.iter().any(|(faulty, columns)| *faulty == id && is_these(columns))
            {
                continue;
            }
            let (place, parent) =
                (table.place(&key.columns), &self.schema.tables[key.parent].label);
            let message = format!("`{place}` is a foreign key to `{parent}` and has no rule");
            let nullable = key.columns.last().is_some_and(|last| table.columns[*last].nullable);
            let line = rule_key(table, &key.columns);
            let help = match nullable {
                true => format!(
                    "add to [rules]: {line} = \"detach\" (or \"delete\", if such a row goes too)"
                ),
                false => format!(
                    "add to [rules]: {line} = \"delete\" (or detach it with `replace_with`)"
                ),
            };
            self.findings.reject("no-rule", span, message, help);
        }
    }

    /// Whether the policy has a word for this column.
    fn is_covered(&self, plan: &Plan, table: TableId, column: ColumnId) -> bool {
        let mut references = self.references.iter().filter(|reference| reference.table == table);
        let mut sources =
            plan.subject.identifiers.iter().flat_map(|identifier| &identifier.sources);
        references.any(|reference| {
            let mut written = reference.rules.iter().flat_map(|rule| rule.written());
            let is_address = crate::naming::is_address(&self.schema.tables[table].columns[column]);
            reference.columns.contains(&column) || (is_address && written.any(|c| c == column))
        }) || sources.any(|source| (source.table, source.column) == (table, column))
            || self
                .faulty
                .iter()
                .any(|(faulty, columns)| *faulty == table && columns.contains(&column))
    }

    fn lookalike(
        &mut self,
        (id, column): (TableId, ColumnId),
        looks: Looks,
        names: &Names,
        plan: &Plan,
        erasable: &[bool],
        span: &Span,
    ) -> Option<Suspect> {
        let table = &self.schema.tables[id];
        let place = table.place(&[column]);
        let action =
            if table.columns[column].nullable { Action::Detach } else { Action::Delete }.name();
        let mut gap = |like: &str, rule: String| {
            let (line, ignore) = (rule_key(table, &[column]), quoted(&place));
            let help =
                format!("add to [rules]: {line} = {rule}\nor to [ignore]: {ignore} = \"why\"");
            let message = format!("`{place}` looks like {like} and has no rule");
            self.findings.add(Severity::Gap, "looks-like", span, message, help);
        };
        let (parent, type_column) = match looks {
            Looks::Address if id == plan.subject.table => {
                let message =
                    format!("`{place}` is not an identifier, so the scan will not look for it");
                let help =
                    format!("list {} in `identifiers.email`, or in [ignore]", quoted(&place));
                self.findings.warn("not-an-identifier", &plan.subject.span, message, help);
                return None;
            }
            Looks::Address => {
                gap("an e-mail address", format!("\"{action} @email\""));
                return None;
            }
            Looks::Key(parent) | Looks::Keys(parent) => {
                (Some(parent).filter(|p| erasable[*p])?, None)
            }
            Looks::TypedKey(type_column) => (plan.subject.table, Some(type_column)),
        };
        let label = &self.schema.tables[parent].label;
        let (to, mut inside) = (quoted(label), Inside::default());
        match looks {
            Looks::TypedKey(type_column) => {
                let when = quoted(&format!("{} = '...'", table.columns[type_column].name));
                gap(
                    "an id with a type",
                    format!("{{ action = \"{action}\", to = {to}, when = {when} }}"),
                );
            }
            Looks::Keys(_) => {
                inside.path = JsonPath::parse("$[*]").ok();
                let rule = format!("{{ action = \"detach\", to = {to}, path = \"$[*]\" }}");
                gap(&format!("a list of `{label}`"), rule);
            }
            _ => gap(&format!("a reference to `{label}`"), quoted(&format!("{action} {label}"))),
        }
        let target = self.target(parent, &[names.key_of(parent)?]);
        Some(Suspect { table: id, column, target, inside, type_column })
    }

    fn idle_rules(&mut self, erasable: &[bool]) {
        for reference in &self.references {
            let parent = self.targets[reference.target].table;
            let start =
                if reference.has(Action::DeleteTarget) { Some(reference.table) } else { parent };
            if let Some(table) = start.filter(|table| !erasable[*table]) {
                let label = &self.schema.tables[table].label;
                let message =
                    format!("this never applies, since no row of `{label}` is ever erased");
                let help = "remove it, or add the rule that erases such rows";
                self.findings.warn("idle-rule", &reference.span, message, help);
            }
        }
    }
}

/// Warns of the steps of a case that the policy leaves with nothing to do.
pub(super) fn lifecycle(plan: &Plan, policy: &Policy, findings: &mut Findings) {
    let subject = &plan.subject;
    if findings.has_errors() {
        return;
    }
    // Billing stops renewals, and keeps nobody out.
    let signs_in = |outlet: &&Outlet| !["stripe", "apple"].contains(&outlet.kind.as_str());
    let roles = || policy.outlets.iter().filter(signs_in).map(|outlet| &outlet.role);
    let is_suspended_outside = roles()
        .any(|role| matches!(role, Role::Provider { read_only: false, skips_suspend: false, .. }));
    let is_revoked_outside = roles().any(|role| {
        matches!(
            role,
            Role::Provider { read_only: false, skips_revoke: false, .. }
                | Role::Store { at_revoke: true, .. }
        )
    });
    if subject.suspend.is_empty() && !is_suspended_outside {
        let message = "there is nothing to suspend, so an account works until it is erased";
        findings.warn(
            "no-suspend",
            &subject.span,
            message,
            "add, for example, `suspend = { status = \"suspended\" }`",
        );
    }
    if !plan.has_stage(Stage::Revoke) && !is_revoked_outside {
        let message =
            "there is nothing to revoke, so only the gate can end a session before the erasure";
        findings.warn(
            "no-revoke",
            &subject.span,
            message,
            "add `at = \"revoke\"` to the rules for sessions and tokens",
        );
    }
    if subject.created.is_none() {
        let message = "without `created`, only identifiers tell a restored account from a new one with its key";
        findings.warn(
            "no-created",
            &subject.span,
            message,
            "name a column that never changes: `created = \"...\"`",
        );
    }
}

/// Whether every foreign key into a revoked row has a rule, so that no `ON DELETE` decides.
pub(super) fn covers_revoked_rows(plan: &Plan) -> bool {
    let revoked = plan.revoked_tables();
    plan.schema.tables.iter().enumerate().all(|(id, table)| {
        table.foreign_keys.iter().filter(|key| revoked[key.parent]).all(|key| {
            plan.references.iter().any(|reference| {
                reference.table == id
                    && plan.targets[reference.target].table == Some(key.parent)
                    && key.columns.iter().all(|column| reference.columns.contains(column))
                    && reference.rules.last().is_some_and(|rule| rule.when.is_none())
            })
        })
    })
}
