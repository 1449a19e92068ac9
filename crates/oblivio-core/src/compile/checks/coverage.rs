//! Finds what the policy says nothing about.

use crate::compile::Compiler;
use crate::finding::{Severity, Span};
use crate::matching::{Inside, JsonPath};
use crate::naming::{Lookalike, Names, is_address};
use crate::plan::{Plan, Skip, Suspect};
use crate::policy::{Action, Policy, add_rule, quoted, target_name};
use crate::schema::{ColumnId, TableId};

/// What every column is checked against.
struct Context<'a> {
    plan: &'a Plan,
    names: Names<'a>,
    /// For each table, whether it can lose rows.
    erasable: &'a [bool],
    /// Where a missing rule belongs.
    span: &'a Span,
}

impl Compiler<'_> {
    /// Reports every gap, and returns the columns that only look like references.
    pub(in crate::compile) fn coverage(
        &mut self,
        policy: &Policy,
        plan: &Plan,
        ignored: &[Skip],
        erasable: &[bool],
    ) -> Vec<Suspect> {
        let span = policy.rules_span.as_ref().unwrap_or(&plan.subject.span);

        let names = Names::new(self.schema, plan.subject.table, plan.subject.key);
        let context = Context { plan, names, erasable, span };
        let mut suspects = Vec::new();
        for (id, table) in self.schema.tables.iter().enumerate().filter(|(_, t)| t.is_writable()) {
            if policy.belongs_to_absent_part(&table.name) {
                continue;
            }
            self.foreign_keys(id, erasable, span);
            for (column, _) in table.visible_columns() {
                let is_ignored = ignored.iter().any(|line| line.covers(id, column));
                if let Some(lookalike) = context.names.lookalike(id, column)
                    && !is_ignored
                    && !self.is_covered(plan, id, column)
                {
                    suspects.extend(self.report_lookalike(id, column, lookalike, &context));
                }
            }
        }
        let is_whole = self.schema.databases.iter().all(|it| !it.is_absent);
        if is_whole && !self.findings.has_errors() {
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
            let line = add_rule(table, &key.columns);
            let help = match nullable {
                true => format!("{line} = \"detach\" (or \"delete\", if such a row goes too)"),
                false => format!("{line} = \"delete\" (or detach it with `replace_with`)"),
            };
            self.findings.reject("no-rule", span, message, help);
        }
    }

    /// Whether a rule or an identifier names this column, or a rule overwrites its address.
    fn is_covered(&self, plan: &Plan, table: TableId, column: ColumnId) -> bool {
        let mut references = self.references.iter().filter(|reference| reference.table == table);
        let mut sources =
            plan.subject.identifiers.iter().flat_map(|identifier| &identifier.sources);
        references.any(|reference| {
            let mut written = reference.rules.iter().flat_map(|rule| rule.written());
            let holds_address = is_address(&self.schema.tables[table].columns[column]);
            reference.columns.contains(&column) || (holds_address && written.any(|c| c == column))
        }) || sources.any(|source| source.table == table && source.columns.contains(&column))
            || self
                .faulty
                .iter()
                .any(|(faulty, columns)| *faulty == table && columns.contains(&column))
    }

    fn report_lookalike(
        &mut self,
        id: TableId,
        column: ColumnId,
        lookalike: Lookalike,
        context: &Context,
    ) -> Option<Suspect> {
        let &Context { plan, ref names, erasable, span } = context;
        let table = &self.schema.tables[id];
        let place = table.place(&[column]);
        let action =
            if table.columns[column].nullable { Action::Detach } else { Action::Delete }.name();
        let mut gap = |like: &str, rule: String| {
            let (line, ignore) = (add_rule(table, &[column]), quoted(&place));
            let fix = format!("{line} = {rule}");
            let help = format!("{fix}\nor to [ignore]: {ignore} = \"why\"");
            let message = format!("`{place}` looks like {like} and has no rule");
            self.findings.add(Severity::Gap, "looks-like", span, message, help);
            fix
        };
        let (parent, type_column) = match lookalike {
            Lookalike::Address if id == plan.subject.table => {
                let message =
                    format!("`{place}` is not an identifier, so no rule can act on its address");
                let help =
                    format!("list {} in `identifiers.email`, or in [ignore]", quoted(&place));
                self.findings.warn("not-an-identifier", &plan.subject.span, message, help);
                return None;
            }
            Lookalike::Address => {
                gap("an email address", format!("\"{action} @email\""));
                return None;
            }
            Lookalike::Key(parent) | Lookalike::Keys(parent) => {
                (Some(parent).filter(|p| erasable[*p])?, None)
            }
            Lookalike::TypedKey(type_column) => (plan.subject.table, Some(type_column)),
        };
        let label = &self.schema.tables[parent].label;
        let name = target_name(table, &self.schema.tables[parent]);
        let (to, mut inside) = (quoted(&name), Inside::default());
        let fix = match lookalike {
            Lookalike::TypedKey(type_column) => {
                let when = quoted(&format!("{} = '...'", table.columns[type_column].name));
                gap(
                    "an id with a type",
                    format!("{{ action = \"{action}\", to = {to}, when = {when} }}"),
                )
            }
            Lookalike::Keys(_) => {
                inside.path = JsonPath::parse("$[*]").ok();
                let rule = format!("{{ action = \"detach\", to = {to}, path = \"$[*]\" }}");
                gap(&format!("a list of `{label}`"), rule)
            }
            _ => gap(&format!("a reference to `{label}`"), quoted(&format!("{action} {name}"))),
        };
        let target = self.target(parent, &[names.key_of(parent)?]);
        Some(Suspect { table: id, column, target, inside, type_column, fix })
    }

    fn idle_rules(&mut self, erasable: &[bool]) {
        for reference in &self.references {
            let parent = self.targets[reference.target].table;
            let start =
                if reference.has(Action::DeleteTarget) { Some(reference.table) } else { parent };
            if let Some(table) = start.filter(|table| !erasable[*table]) {
                let label = &self.schema.tables[table].label;
                let message =
                    format!("this rule never applies, since no row of `{label}` is ever erased");
                let help = "remove it, or add the rule that erases such rows";
                self.findings.warn("idle-rule", &reference.span, message, help);
            }
        }
    }
}
