//! Rejects templates that would never be filled, or that would give the wrong object keys.

use crate::finding::Findings;
use crate::plan::Plan;
use crate::plan::outlet::TemplateInput;
use crate::policy::Outlet;
use crate::schema::Kind;
use crate::template::Template;

pub(super) fn check(plan: &Plan, outlets: &[Outlet], findings: &mut Findings) {
    for (outlet, template_inputs) in outlets.iter().zip(&plan.outlets) {
        for (template, input) in outlet.templates.iter().zip(template_inputs.iter().flatten()) {
            if let Some((message, help)) =
                fault(plan, outlet, template, &plan.template_inputs[*input])
            {
                findings.reject("bad-template", &template.span, message, help);
            }
        }
    }
}

fn fault(
    plan: &Plan,
    outlet: &Outlet,
    template: &Template,
    input: &TemplateInput,
) -> Option<(String, &'static str)> {
    let (table, text) = (plan.table(input.table), &template.text);
    if plan.tables[input.table].group.is_none()
        && (outlet.is_store() || !plan.can_outlive(input.table))
    {
        let message =
            format!("no rule erases rows of `{}`, so `{text}` is never filled", table.label);
        return Some((message, "add a rule that deletes them, or remove the template"));
    }

    // A template's cells are read when the row is deleted, which is after all these writes.
    let suspended = plan.subject.suspend.iter().filter(|_| input.table == plan.subject.table);
    let references = plan.references.iter().filter(|reference| reference.table == input.table);
    let by_rules = references
        .flat_map(|reference| &reference.rules)
        .flat_map(|rule| rule.written().map(|column| (column, "a rule", rule.retention.is_some())));
    let writes = suspended.map(|write| (write.column, "`suspend`", true)).chain(by_rules);
    for (column, writer, goes_later) in writes {
        let is_tested =
            input.when.as_ref().is_some_and(|it| it.mentions(&table.columns[column].name));
        if input.columns.contains(&column) || (is_tested && goes_later) {
            let place = table.place(&[column]);
            let message = format!("`{text}` depends on `{place}`, which {writer} overwrites first");
            return Some((
                message,
                "in the template and its `when`, use columns that keep their values",
            ));
        }
    }

    let first = input.columns[0];
    let is_id =
        matches!(table.columns[first].kind, Kind::Integer | Kind::Uuid) || table.key == [first];
    (template.is_prefix && template.head().is_empty() && !is_id).then(|| {
        let message = format!(
            "`{text}` begins with a free-text column, so a value such as `static` would \
             match objects that are not the row's"
        );
        (message, "put fixed text in front, or begin with the table's primary key")
    })
}
