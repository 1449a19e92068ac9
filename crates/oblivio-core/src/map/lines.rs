//! Says what a plan does to each table: the action, its cause, and its particulars.

use super::{Line, Map, Node, Tone};
use crate::plan::{Plan, Recount, Reference, Rule, Space, Write};
use crate::policy::{Action, Expr, Fragment, Outlet, Role, Stage};
use crate::schema::{Table, TableId};
use crate::value::Value;

const DELETE: &str = "delete";
const TOMBSTONE: &str = "tombstone";
const OVERWRITE: &str = "overwrite";
const RETAIN: &str = "retain";
const KEEP: &str = "keep";
const REPORT: &str = "report";
const PROMOTE: &str = "promote";
const RECOUNT: &str = "recount";
const IF: &str = "if…";

impl Map {
    /// Each word of a line's action, with its colour and its meaning. A store or a provider has its
    /// kind there instead.
    pub const LEGEND: [(&str, Tone, &str); 12] = [
        (DELETE, Tone::Delete, "The rows go."),
        ("detach", Tone::Detach, "The rows stay, and no longer point at what is erased."),
        (OVERWRITE, Tone::Detach, "The rows stay, and some of their columns change."),
        (TOMBSTONE, Tone::Detach, "The row stays as a placeholder, and counts as erased."),
        (RETAIN, Tone::Retain, "The rows stay for this period, and then go."),
        (KEEP, Tone::Keep, "The rows stay as they are."),
        ("block", Tone::Block, "The erasure waits while there is such a row."),
        (PROMOTE, Tone::Detach, "Another member becomes the owner."),
        (RECOUNT, Tone::Detach, "A counter is computed again."),
        (REPORT, Tone::Keep, "The row stays, and the application is told that it has no member."),
        (
            IF,
            Tone::Keep,
            "Only under a condition. Of a column's rules, the first that fits counts.",
        ),
        ("outside", Tone::Outside, "A store or a provider, with its kind, such as s3."),
    ];

    /// The map of `plan`, whose policy has these stores and providers.
    pub fn of(plan: &Plan, outlets: &[Outlet]) -> Self {
        let mut map =
            Builder { plan, nodes: Vec::new(), node_of: vec![None; plan.schema.tables.len()] };
        map.account();
        plan.spaces.iter().for_each(|space| map.space(space));
        plan.references.iter().for_each(|reference| map.reference(reference));
        plan.recounts.iter().for_each(|recount| map.recount(recount));
        map.outlets(outlets);
        for node in map.nodes.iter_mut().filter(|node| node.lines.is_empty()) {
            node.lines.push(Line::new(Tone::Keep, KEEP, "no rule erases its rows"));
        }
        let mut untouched = Vec::new();
        for (id, table) in plan.schema.tables.iter().enumerate() {
            match map.node_of[id] {
                Some(node) => map.nodes[node].notes = notes(plan, id),
                None if table.is_writable() => untouched.push(Node {
                    name: table.label.clone(),
                    lines: Vec::new(),
                    notes: notes(plan, id),
                }),
                None => {}
            }
        }
        Self { nodes: map.nodes, untouched }
    }
}

impl Line {
    pub(super) fn new(tone: Tone, action: impl Into<String>, cause: impl Into<String>) -> Self {
        Self { tone, action: action.into(), cause: cause.into(), from: None, facts: Vec::new() }
    }

    fn with(mut self, label: &'static str, text: impl IntoIterator<Item: Into<String>>) -> Self {
        let text = Vec::from_iter(text.into_iter().map(Into::<String>::into)).join(", ");
        self.facts.extend((!text.is_empty()).then_some((label, text)));
        self
    }

    fn only_if(self, condition: Option<&Fragment>) -> Self {
        self.with("Only if", condition.map(Fragment::sql))
    }
}

/// What the policy says about columns that keep a person's details, or that are not searched.
fn notes(plan: &Plan, id: TableId) -> Vec<String> {
    let kept = plan.kept.iter().filter(|kept| kept.table == id).map(|kept| {
        format!("{} is kept: {}", plan.table(id).columns[kept.column].name, kept.reason)
    });
    let skipped = plan.skips.iter().filter(|skip| skip.tables.contains(&id));
    kept.chain(skipped.map(|skip| format!("{} is not scanned: {}", skip.label, skip.reason)))
        .collect()
}

fn expression(value: &Expr) -> String {
    match value {
        Expr::Literal(Value::Null) => "NULL".to_owned(),
        Expr::Literal(Value::Text(text)) | Expr::Unique(text) => format!("'{text}'"),
        Expr::Literal(value) => value.to_text(),
        Expr::Boolean(value) => value.to_string(),
        Expr::Sql(fragment) => fragment.sql().to_owned(),
    }
}

fn assignments(table: &Table, writes: &[Write]) -> Vec<String> {
    let assignment = |write: &Write| {
        let part = if write.member.is_some() { "part of " } else { "" };
        format!("{part}{} = {}", table.columns[write.column].name, expression(&write.value))
    };
    writes.iter().map(assignment).collect()
}

fn timing(table: &Table, rule: &Rule) -> String {
    let own = match &rule.retention {
        Some(retention) => format!(
            "the rows go {} after {}",
            retention.period,
            retention.from.map_or("the erasure", |column| &table.columns[column].name)
        ),
        None => "at the erasure".to_owned(),
    };
    match rule.at {
        Some(Stage::Request) => format!("at the request, and {own}"),
        Some(Stage::Revoke) => format!("when sessions are revoked, and {own}"),
        Some(Stage::Retain) => format!("when the row that it points at is retained, and {own}"),
        None => own,
    }
}

fn action(rule: &Rule) -> (Tone, String) {
    let (tone, word) = match (&rule.retention, rule.action) {
        (Some(retention), _) => (Tone::Retain, format!("{RETAIN} {}", retention.period)),
        _ if rule.is_tombstone => (Tone::Detach, TOMBSTONE.to_owned()),
        (_, Action::Delete | Action::DeleteTarget) => (Tone::Delete, DELETE.to_owned()),
        (_, Action::Keep) if rule.is_inert() => (Tone::Keep, KEEP.to_owned()),
        (_, Action::Keep) => (Tone::Detach, OVERWRITE.to_owned()),
        (_, Action::Detach) => (Tone::Detach, rule.action.name().to_owned()),
        (_, Action::Block) => (Tone::Block, rule.action.name().to_owned()),
    };
    (tone, if rule.when.is_some() { format!("{word} {IF}") } else { word })
}

struct Builder<'a> {
    plan: &'a Plan,
    nodes: Vec<Node>,
    node_of: Vec<Option<usize>>,
}

impl Builder<'_> {
    fn node(&mut self, table: TableId) -> usize {
        *self.node_of[table].get_or_insert_with(|| {
            let name = self.plan.table(table).label.clone();
            self.nodes.push(Node { name, lines: Vec::new(), notes: Vec::new() });
            self.nodes.len() - 1
        })
    }

    fn add(&mut self, table: TableId, from: Option<TableId>, line: Line) {
        let (from, node) = (from.map(|from| self.node(from)), self.node(table));
        self.nodes[node].lines.push(Line { from, ..line });
    }

    fn account(&mut self) {
        let (subject, table) = (&self.plan.subject, self.plan.table(self.plan.subject.table));
        let (tone, action) = match self.plan.leaves_tombstone() {
            true => (Tone::Detach, TOMBSTONE),
            false => (Tone::Delete, DELETE),
        };
        let line = Line::new(tone, action, "the account")
            .only_if(subject.when.as_ref())
            .with("At the request", assignments(table, &subject.suspend))
            .with("When", ["at the erasure, once the cancel window has ended"])
            .with("Sets", assignments(table, &subject.tombstone))
            .with("Refused for the last with", subject.keep_one.as_ref().map(Fragment::sql));
        self.add(subject.table, None, line);
    }

    fn space(&mut self, space: &Space) {
        let (plan, accounts) = (self.plan, Some(self.plan.subject.table));
        let (tone, word) =
            if space.delete_empty { (Tone::Delete, DELETE) } else { (Tone::Keep, REPORT) };
        let emptied = Line::new(tone, format!("{word} {IF}"), "no member is left")
            .with("Members are in", [&plan.table(space.members).label])
            .with("Counted if", space.when.as_ref().map(Fragment::sql));
        self.add(space.table, accounts, emptied);
        if space.owner.is_none() && space.owner_column.is_none() {
            return;
        }
        let cause = format!("the last owner leaves {}", plan.table(space.table).label);
        let owner = space.owner.as_ref().map(Fragment::sql);
        let Some(writes) = &space.promote else {
            let line = Line::new(Tone::Block, format!("block {IF}"), cause);
            return self.add(space.members, accounts, line.with("An owner has", owner));
        };
        let line = Line::new(Tone::Detach, format!("{PROMOTE} {IF}"), cause)
            .with("An owner has", owner)
            .with("The heir has", space.eligible.as_ref().map(Fragment::sql))
            .with("First by", space.order.as_ref().map(Fragment::sql));
        if let Some(column) = space.owner_column {
            let names = plan.table(space.table).names(&plan.references[column].columns);
            let line = line.clone().with("Sets", [format!("{names} = the heir")]);
            self.add(space.table, accounts, line);
        }
        if !writes.is_empty() {
            let line = line.with("Sets", assignments(plan.table(space.members), writes));
            self.add(space.members, accounts, line);
        }
    }

    fn reference(&mut self, reference: &Reference) {
        let (plan, target) = (self.plan, &self.plan.targets[reference.target]);
        let (table, parent) =
            (plan.table(reference.table), target.table.unwrap_or(plan.subject.table));
        let to = target.table.map_or(&target.label, |parent| &plan.table(parent).label);
        for rule in &reference.rules {
            let (tone, action) = action(rule);
            let (changed, from, cause) = match rule.action {
                Action::DeleteTarget => {
                    let cause = format!("target of {}", table.place(&reference.columns));
                    (parent, reference.table, cause)
                }
                _ => {
                    let part = if reference.inside.is_whole() { "" } else { "part of " };
                    let cause = format!("{part}{} → {to}", table.names(&reference.columns));
                    (reference.table, parent, cause)
                }
            };
            let replacement = expression(rule.replace_with.as_ref().unwrap_or(&Expr::NULL));
            let detached = (rule.action == Action::Detach && reference.inside.is_whole())
                .then(|| format!("{} = {replacement}", table.names(&rule.detached)));
            let line = Line::new(tone, action, cause)
                .only_if(rule.when.as_ref())
                .with("At the request", assignments(table, &rule.pause))
                .with("When", (!rule.is_inert()).then(|| timing(table, rule)))
                .with("Sets", detached.into_iter().chain(assignments(table, &rule.writes)))
                .with("A duplicate", rule.delete_on_conflict.then_some("is deleted instead"))
                .with("Why", &rule.reason);
            self.add(changed, Some(from), line);
        }
    }

    fn recount(&mut self, recount: &Recount) {
        let (table, children) = (self.plan.table(recount.table), self.plan.table(recount.children));
        let counter = &table.columns[recount.column].name;
        let value = recount.value.as_ref().map_or("count(*)", Fragment::sql);
        let line = Line::new(Tone::Detach, RECOUNT, format!("{counter} from {}", children.label))
            .with("When", [format!("after rows of {} have gone", children.label)])
            .with("Sets", [format!("{counter} = {value}")])
            .with("Counted if", recount.when.as_ref().map(Fragment::sql));
        self.add(recount.table, Some(recount.children), line);
    }

    fn outlets(&mut self, outlets: &[Outlet]) {
        let plan = self.plan;
        for (outlet, template_inputs) in outlets.iter().zip(&plan.outlets) {
            let timing = match outlet.role {
                Role::Store { at_revoke: true, .. } => {
                    "when sessions are revoked, and at the erasure"
                }
                Role::Provider { read_only: true, .. } => "never; the user is only looked for",
                _ => "at the erasure",
            };
            let templates = outlet.templates.iter().zip(template_inputs.iter().flatten());
            let tables = templates.map(|(it, input)| (it, plan.template_inputs[*input].table));
            let of_person = outlet.identifier_templates.iter().map(|it| (it, plan.subject.table));
            let lines = Vec::from_iter(tables.chain(of_person).map(|(template, table)| {
                let line = Line::new(Tone::Outside, &outlet.kind.value, &template.text)
                    .only_if(outlet.when.as_deref())
                    .with("Removed", [timing]);
                Line { from: Some(self.node(table)), ..line }
            }));
            if !lines.is_empty() {
                let name = outlet.name.value.clone();
                self.nodes.push(Node { name, lines, notes: Vec::new() });
            }
        }
    }
}
