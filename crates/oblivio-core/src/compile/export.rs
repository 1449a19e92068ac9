//! Binds `[export]`. What does not fit there stops an export, and never an erasure.

use std::collections::{BTreeMap, BTreeSet};

use heck::ToSnakeCase;

use super::Compiler;
use crate::finding::{EXPORT_MISFIT, EXPORT_UNDECIDED, Findings, Severity, Span};
use crate::naming::{Tie, Words};
use crate::plan::{
    Export, ExportLink, ExportedTable, LinkEnd, Plan, Probe, ProbeKind, Reference, ReferenceId,
};
use crate::policy::export::{self, ExportDecision, ExportRows};
use crate::policy::{Action, At, Fragment, Name, Policy, bare_key, quoted};
use crate::schema::{ColumnId, TableId};

/// The most ways from the account to one table. Each is a subquery of that table's statement.
const MOST_WAYS: usize = 200;

struct Binder<'a> {
    names: Compiler<'a>,
    plan: &'a Plan,
}

/// `None` if the policy has no `[export]`.
pub(super) fn bind(
    plan: &Plan,
    policy: &Policy,
    findings: &mut Findings,
    probes: &mut Vec<Probe>,
) -> Option<Export> {
    let (span, mut own) = (policy.export_span.as_ref()?, Findings::default());
    let mut names = Compiler::new(&plan.schema, &mut own);
    (names.subject, names.targets) =
        (Some((plan.subject.table, plan.subject.key)), plan.targets.clone());
    let (mut binder, mut export) = (Binder { names, plan }, Export::default());
    let mut decided = BTreeSet::new();
    for entry in &policy.export {
        let Some(table) = binder.names.table(&entry.table, &entry.table.span) else { continue };
        match &entry.decision {
            // The policy's own word comes before a part's.
            _ if !decided.insert(table) => {}
            ExportDecision::LeftOut(why) => export.left_out.push((table, why.clone())),
            ExportDecision::Rows(rows) => {
                export.tables.push(binder.table(table, rows, &entry.table.span))
            }
        }
    }
    export.tables.sort_by_key(|it| (it.table != plan.subject.table, &plan.table(it.table).label));
    binder.check_ways(&export);
    probes.append(&mut binder.names.probes);
    findings.add_as_gaps(own, EXPORT_MISFIT);

    export.undecided_tables = tied_tables(plan, &export).difference(&decided).copied().collect();
    export.undecided_tables.retain(|id| !policy.belongs_to_absent_part(&plan.table(*id).name));
    report_undecided(plan, &export, span, findings);
    Some(export)
}

/// The tables that may have rows of the person: those with a rule, and those that point at exported
/// rows.
fn tied_tables(plan: &Plan, export: &Export) -> BTreeSet<TableId> {
    let taken = plan.references.iter().filter(|it| it.has(Action::DeleteTarget));
    let below = plan.schema.tables.iter().enumerate().filter(|(_, table)| {
        table.foreign_keys.iter().any(|key| export.table(key.parent).is_some())
    });
    (plan.references.iter().map(|it| it.table))
        .chain(taken.filter_map(|it| plan.targets[it.target].table))
        .chain(below.map(|(id, _)| id))
        .chain([plan.subject.table])
        .collect()
}

fn report_undecided(plan: &Plan, export: &Export, span: &Span, findings: &mut Findings) {
    const UPDATE: &str = "run `oblivio init --update`";
    for label in export.undecided_tables.iter().map(|id| &plan.table(*id).label) {
        let message = format!("[export] does not say whether a person's copy has `{label}`");
        let help = format!("{UPDATE}, or leave it out, in [export]: {} = \"why\"", bare_key(label));
        findings.add(Severity::Gap, EXPORT_UNDECIDED, span, message, help);
    }
    for exported in &export.tables {
        let table = plan.table(exported.table);
        for column in &exported.undecided {
            let place = table.place(&[*column]);
            let message = format!("[export] does not say whether a person's copy has `{place}`");
            let name = quoted(&table.columns[*column].name);
            let help = format!("add {name} to `include` or to `omit`, or {UPDATE}");
            findings.add(Severity::Gap, EXPORT_UNDECIDED, &exported.span, message, help);
        }
    }
}

impl Binder<'_> {
    fn misfit<T>(&mut self, span: &Span, message: String, help: &str) -> Option<T> {
        self.names.findings.error(EXPORT_MISFIT, span, message, help)
    }

    fn condition(&mut self, table: TableId, sql: &Option<At<Fragment>>) -> Option<Fragment> {
        let At { value, span } = sql.clone()?;
        let kind = ProbeKind::ExportCondition(value.clone());
        self.names.probes.push(Probe { table, kind, span });
        Some(value)
    }

    fn table(&mut self, id: TableId, rows: &ExportRows, span: &Span) -> ExportedTable {
        let (plan, table) = (self.plan, self.plan.table(id));
        let mut ids = |names: &[Name]| {
            BTreeSet::from_iter(names.iter().filter_map(|it| self.names.column(id, it, &it.span)))
        };
        let (columns, omitted) = (ids(&rows.include), ids(&rows.omit));
        for both in columns.intersection(&omitted) {
            let message = format!("`{}` is in `include` and in `omit`", table.place(&[*both]));
            self.misfit::<()>(span, message, "keep it in one of them");
        }
        let has_links = !rows.by.is_empty() || !rows.of.is_empty();
        if id == plan.subject.table && has_links {
            let message = format!("the other rows of `{}` are other people's", table.label);
            self.misfit::<()>(span, message, "remove `by` and `of`");
        } else if id != plan.subject.table && !has_links {
            let message = format!("nothing says which rows of `{}` are the person's", table.label);
            self.misfit::<()>(span, message, "add `by = \"user_id\"`, or whichever column says so");
        }
        if let Some(why) = table.access.why_unreadable() {
            let message = format!("`{}` cannot be copied, since {why}", table.label);
            self.misfit::<()>(span, message, "let the role read all of it, or leave it out");
        }

        let mut links = Vec::from_iter(rows.by.iter().filter_map(|link| self.by(id, link)));
        links.extend(rows.of.iter().filter_map(|link| self.of(id, link)));
        links.retain(|_| id != plan.subject.table);
        let is_owner = |(at, reference): &(ReferenceId, &Reference)| {
            reference.table == id
                && plan.targets[reference.target].table == Some(plan.subject.table)
                && reference.inside.is_whole()
                && (links.iter().any(|link| link.reference == Some(*at))
                    || says_whose(plan, reference))
        };
        let all = table.visible_columns().map(|(column, _)| column);
        ExportedTable {
            table: id,
            when: self.condition(id, &rows.when),
            undecided: all.filter(|it| !columns.contains(it) && !omitted.contains(it)).collect(),
            owners: plan.references.iter().enumerate().filter(is_owner).map(|it| it.0).collect(),
            links,
            columns: Vec::from_iter(columns),
            omitted: Vec::from_iter(omitted),
            span: span.clone(),
        }
    }

    /// The references whose whole cells are these columns.
    fn references(&self, table: TableId, columns: &[ColumnId]) -> Vec<ReferenceId> {
        let is_same = |id: &ReferenceId| {
            let reference = &self.plan.references[*id];
            reference.table == table
                && reference.inside.is_whole()
                && BTreeSet::from_iter(&reference.columns) == BTreeSet::from_iter(columns)
        };
        (0..self.plan.references.len()).filter(is_same).collect()
    }

    fn by(&mut self, table: TableId, written: &export::ExportLink) -> Option<ExportLink> {
        let (plan, span) = (self.plan, &written.column.span);
        let columns = self.names.columns(table, &written.column, span)?;
        let mut ruled = self.references(table, &columns);
        // `to = "users"` means whichever column of that table the rule points at.
        let parent = written.to.as_ref().and_then(|to| self.names.names.find(to));
        let is_meant = |id: &ReferenceId| {
            written.to.is_none()
                || parent.is_some() && plan.targets[plan.references[*id].target].table == parent
        };
        let link = match (&written.to, &Vec::from_iter(ruled.iter().copied().filter(is_meant))[..])
        {
            (_, [only]) => {
                let Reference { columns, target, .. } = plan.references[*only].clone();
                crate::plan::Link { columns, target }
            }
            (Some(to), _) => self.names.named_target(table, &columns, to)?,
            (None, several) => match &self.names.declared(table, &columns, None)[..] {
                [only] if several.is_empty() => only.clone(),
                _ => {
                    let place = plan.table(table).place(&columns);
                    let help = "name it: { column = \"...\", to = \"table\" }";
                    self.misfit(span, format!("it is not clear what `{place}` points at"), help)?
                }
            },
        };
        ruled.retain(|id| plan.references[*id].target == link.target);
        let target = self.names.targets[link.target].clone();
        if link.columns.len() != target.equality.len() {
            let message = format!("these columns do not match those of `{}`", target.label);
            return self.misfit(span, message, "name as many columns on both sides");
        }
        let declared =
            Vec::from_iter(plan.table(table).foreign_keys_on(&link.columns).map(|key| key.parent));
        if ruled.is_empty()
            && !declared.is_empty()
            && target.table.is_some_and(|it| !declared.contains(&it))
        {
            let message = format!(
                "the foreign key of `{}` does not point at `{}`",
                plan.table(table).place(&link.columns),
                target.label
            );
            return self.misfit(span, message, "remove `to`, or name the right table");
        }
        let equal = match target.table {
            None => LinkEnd::Identifier(link.target),
            Some(parent) if parent == plan.subject.table && link.target < plan.targets.len() => {
                LinkEnd::Account(link.target)
            }
            Some(table) => {
                LinkEnd::Rows { table, columns: target.columns, reference: None, when: None }
            }
        };
        let when = self.condition(table, &written.when);
        Some(ExportLink { columns: link.columns, equal, reference: ruled.pop(), when })
    }

    fn of(&mut self, table: TableId, written: &export::ExportLink) -> Option<ExportLink> {
        let (plan, (other, columns)) = (self.plan, self.names.place(&written.column)?);
        let is_here =
            |id: &ReferenceId| plan.targets[plan.references[*id].target].table == Some(table);
        let reference = self.references(other, &columns).into_iter().find(is_here);
        let (columns, target) = match reference.map(|id| &plan.references[id]) {
            Some(reference) => (reference.columns.clone(), reference.target),
            None => {
                let link = self.names.link_to(other, &columns, table, &written.column.span)?;
                (link.columns, link.target)
            }
        };
        let when = self.condition(other, &written.when);
        Some(ExportLink {
            columns: self.names.targets[target].columns.clone(),
            equal: LinkEnd::Rows { table: other, columns, reference, when },
            reference: None,
            when: None,
        })
    }

    /// Each link must lead back to the account: through exported tables, and in no circle.
    fn check_ways(&mut self, export: &Export) {
        let (plan, mut ways) = (self.plan, BTreeMap::from([(self.plan.subject.table, 1usize)]));
        let mut open =
            Vec::from_iter(export.tables.iter().filter(|it| it.table != plan.subject.table));
        loop {
            let before = open.len();
            open.retain(|exported| {
                let of = |link: &ExportLink| {
                    link.other_table().map_or(Some(1), |it| ways.get(&it).copied())
                };
                let own = exported.links.iter().map(of).sum::<Option<usize>>();
                own.map(|own| ways.insert(exported.table, own.min(MOST_WAYS + 1))).is_none()
            });
            if open.len() == before {
                break;
            }
        }
        for exported in &export.tables {
            let label = &plan.table(exported.table).label;
            let mut others = exported.links.iter().filter_map(ExportLink::other_table);
            let (message, help) = match others.find(|it| !ways.contains_key(it)) {
                Some(other) if export.table(other).is_none() => {
                    let other = &plan.table(other).label;
                    let message =
                        format!("`{label}` is found through `{other}`, which is not exported");
                    (message, "export that table too, perhaps with `include = []`")
                }
                Some(_) => (
                    format!("the links of `{label}` lead into a circle"),
                    "remove the `by` or `of` that leads back",
                ),
                None if ways.get(&exported.table) > Some(&MOST_WAYS) => (
                    format!("more than {MOST_WAYS} ways lead to `{label}`"),
                    "keep only the links that say whose a row is",
                ),
                None => continue,
            };
            self.misfit::<()>(&exported.span, message, help);
        }
    }
}

/// Whether a reference to the accounts names the row's holder or its author.
fn says_whose(plan: &Plan, reference: &Reference) -> bool {
    let (table, accounts) = (plan.table(reference.table), plan.table(plan.subject.table));
    let tie = Tie::of(table, reference.columns[reference.columns.len() - 1], accounts, false);
    // An invitation is as much the invitee's.
    let is_inviter = Words("inviter invited_by")
        .end(table.names(&reference.columns).to_snake_case().trim_end_matches("_id"));
    reference.table != plan.subject.table
        && !is_inviter
        && (plan.shows_owner(reference) || tie != Tie::Other)
}
