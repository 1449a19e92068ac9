//! Checks that each `pause` can be undone, and changes nothing by which the erasure decides.

use crate::finding::Findings;
use crate::plan::{Plan, Reference, Rule};
use crate::policy::Expr;

pub(super) fn check(plan: &Plan, findings: &mut Findings) {
    for reference in &plan.references {
        for rule in reference.rules.iter().filter(|rule| !rule.pause.is_empty()) {
            if let Some((message, help)) = fault(plan, reference, rule) {
                findings.reject("bad-pause", &rule.span, message, help);
            }
        }
    }
}

fn fault(plan: &Plan, reference: &Reference, rule: &Rule) -> Option<(String, &'static str)> {
    let table = plan.table(reference.table);
    let parent = plan.targets[reference.target].table;
    if parent.is_some_and(|it| it != plan.subject.table) || !reference.inside.is_whole() {
        let message = "`pause` needs a column that holds the account id or an identifier";
        return Some((message.to_owned(), "move it to the rule for such a column"));
    }
    if table.key.is_empty() {
        let message = format!("a paused row of `{}` could not be found again", table.label);
        return Some((message, "give the table a primary key"));
    }
    rule.pause.iter().find_map(|write| {
        let (column, place) = (write.column, table.place(&[write.column]));
        let name = &table.columns[column].name;
        let own = || plan.references.iter().filter(|it| it.table == reference.table);
        let sources = plan.subject.identifiers.iter().flat_map(|it| &it.sources);
        let mut sources = sources.filter(|source| source.table == reference.table);
        let is_read = |other: &Reference| {
            other.rules.iter().filter_map(|rule| rule.when.as_ref()).any(|when| {
                when.mentions(name)
                    && (other.table == reference.table || when.mentions(&table.name))
            })
        };
        let decides = table.key.contains(&column)
            || own().any(|it| it.columns.contains(&column))
            || plan.references.iter().any(is_read)
            || sources.any(|it| {
                it.columns.contains(&column) || it.when.as_ref().is_some_and(|it| it.mentions(name))
            })
            || plan
                .template_inputs
                .iter()
                .any(|it| it.table == reference.table && it.columns.contains(&column));
        match write.value {
            _ if decides => Some((
                format!("`pause` would change `{place}`, which the erasure reads"),
                "pause by another column",
            )),
            _ if write.member.is_some() => Some((
                format!("`pause` cannot write a member of `{place}`"),
                "set the whole column, with { sql = \"...\" }",
            )),
            Expr::Unique(_) => {
                Some((format!("`pause` cannot make `{place}` unique"), "write a fixed value"))
            }
            _ => None,
        }
    })
}
