//! Binds the templates of stores and providers to columns.

use super::Compiler;
use crate::finding::Findings;
use crate::outlet::{Feed, FeedId};
use crate::plan::Plan;
use crate::policy::{At, Outlet};
use crate::schema::Kind;
use crate::template::Template;

impl Compiler<'_> {
    pub(super) fn outlet(&mut self, outlet: &Outlet, feeds: &mut Vec<Feed>) -> Option<Vec<FeedId>> {
        let mut bind = |template| {
            let feed = self.feed(outlet, template)?;
            let id =
                feeds.iter().position(|known| known.label == feed.label).unwrap_or_else(|| {
                    feeds.push(feed);
                    feeds.len() - 1
                });
            feeds[id].is_for_provider |= !outlet.is_store();
            Some(id)
        };
        Vec::from_iter(outlet.templates.iter().map(&mut bind)).into_iter().collect()
    }

    fn feed(&mut self, outlet: &Outlet, template: &At<Template>) -> Option<Feed> {
        let place =
            |name: &String| self.single(&At { value: name.clone(), span: template.span.clone() });
        let places: Vec<_> = template.names.iter().map(place).collect::<Option<_>>()?;
        let table = places[0].0;
        if places.iter().any(|(other, _)| *other != table) {
            let message =
                format!("`{}` names several tables, and is filled from one row", template.text);
            return self.findings.error(
                "bad-template",
                &template.span,
                message,
                "use columns of one table",
            );
        }
        let (columns, when) = (
            Vec::from_iter(places.iter().map(|(_, column)| *column)),
            self.condition(table, &outlet.when),
        );
        let condition =
            when.as_ref().map(|when| format!(" when {}", when.sql())).unwrap_or_default();
        Some(Feed {
            label: self.schema.tables[table].place(&columns) + &condition,
            table,
            columns,
            when,
            is_for_provider: false,
            span: template.span.clone(),
        })
    }
}

/// Rejects templates that would never be filled, or that would give the wrong keys.
pub(super) fn check_erasable(plan: &Plan, outlets: &[Outlet], findings: &mut Findings) {
    for (outlet, feeds) in outlets.iter().zip(&plan.outlets) {
        for (template, feed) in outlet.templates.iter().zip(feeds.iter().flatten()) {
            if let Some((message, help)) = objection(plan, outlet, template, &plan.feeds[*feed]) {
                findings.reject("bad-template", &template.span, message, help);
            }
        }
    }
}

fn objection(
    plan: &Plan,
    outlet: &Outlet,
    template: &Template,
    feed: &Feed,
) -> Option<(String, &'static str)> {
    let (table, text) = (plan.table(feed.table), &template.text);
    if plan.tables[feed.table].group.is_none()
        && (outlet.is_store() || !plan.can_outlive(feed.table))
    {
        let message =
            format!("no rule erases rows of `{}`, so `{text}` is never filled", table.label);
        return Some((message, "add a rule that deletes them, or remove the template"));
    }

    // The cells are read as the row goes, which is after all these writes.
    let suspended = plan.subject.suspend.iter().filter(|_| feed.table == plan.subject.table);
    let references = plan.references.iter().filter(|reference| reference.table == feed.table);
    let by_rules = references
        .flat_map(|reference| &reference.rules)
        .flat_map(|rule| rule.written().map(|column| (column, "a rule", rule.retention.is_some())));
    let writes = suspended.map(|write| (write.column, "`suspend`", true)).chain(by_rules);
    for (column, writer, goes_later) in writes {
        let is_tested =
            feed.when.as_ref().is_some_and(|it| it.mentions(&table.columns[column].name));
        if feed.columns.contains(&column) || (is_tested && goes_later) {
            let place = table.place(&[column]);
            let message = format!("`{text}` depends on `{place}`, which {writer} overwrites first");
            return Some((
                message,
                "in the template and its `when`, use columns that keep their values",
            ));
        }
    }

    let first = feed.columns[0];
    let is_id =
        matches!(table.columns[first].kind, Kind::Integer | Kind::Uuid) || table.key == [first];
    (template.is_prefix && template.head().is_empty() && !is_id).then(|| {
        let message = format!("`{text}` begins with free text, so a value such as `static` would take keys that are not the row's");
        (message, "put fixed text in front, or begin with the table's primary key")
    })
}
