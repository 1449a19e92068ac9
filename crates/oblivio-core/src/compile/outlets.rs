//! Binds the templates of stores and providers to columns.

use super::Compiler;
use crate::finding::Findings;
use crate::outlet::{Feed, FeedId};
use crate::plan::Plan;
use crate::policy::{At, Outlet};
use crate::template::Template;

impl Compiler<'_> {
    pub(super) fn outlet(&mut self, outlet: &Outlet, feeds: &mut Vec<Feed>) -> Option<Vec<FeedId>> {
        let mut bind = |template| {
            let feed = self.feed(outlet, template)?;
            Some(feeds.iter().position(|known| known.label == feed.label).unwrap_or_else(|| {
                feeds.push(feed);
                feeds.len() - 1
            }))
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
        })
    }
}

/// Rejects templates that would never be filled.
pub(super) fn check_erasable(plan: &Plan, outlets: &[Outlet], findings: &mut Findings) {
    for (outlet, feeds) in outlets.iter().zip(&plan.outlets) {
        for (template, feed) in outlet.templates.iter().zip(feeds.iter().flatten()) {
            let table = plan.feeds[*feed].table;
            if plan.tables[table].group.is_none() {
                let message = format!(
                    "no rule erases rows of `{}`, so `{}` is never filled",
                    plan.table(table).label,
                    template.text
                );
                findings.reject(
                    "bad-template",
                    &template.span,
                    message,
                    "add a rule that deletes them, or remove the template",
                );
            }
        }
    }
}
