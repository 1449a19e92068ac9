//! Stores and providers in a plan: which rows their keys and ids come from.

use heck::ToSnakeCase;

use super::{Plan, Reference, Source};
use crate::finding::Span;
use crate::naming::singular;
use crate::policy::{Action, Fragment};
use crate::schema::{ColumnId, TableId};

/// A position in [`Plan::template_inputs`](crate::plan::Plan::template_inputs).
pub type TemplateInputId = usize;

/// The cells of an erased row that templates are filled from.
#[derive(Clone, Debug)]
pub struct TemplateInput {
    /// The state knows it by this. It does not depend on the text around the placeholders.
    pub label: String,
    /// The table.
    pub table: TableId,
    /// A column for each placeholder.
    pub columns: Vec<ColumnId>,
    /// Which rows count.
    pub when: Option<Fragment>,
    /// Whether a provider uses it. A user there ends with the person, even if the row stays.
    pub is_for_provider: bool,
    /// Where the first template with these cells is in the policy.
    pub span: Span,
}

impl Plan {
    /// The columns that hold whole values of an identifier such as `@email`, as if a template at `span`
    /// named each.
    pub fn identifier_inputs(&self, kind: &str, span: &Span) -> Vec<TemplateInput> {
        let named =
            self.subject.identifiers.iter().filter(|it| self.targets[it.target].label == kind);
        let input = |source: &Source| TemplateInput {
            label: kind.to_owned(),
            table: source.table,
            columns: source.columns.clone(),
            when: source.when.clone(),
            is_for_provider: true,
            span: span.clone(),
        };
        named.flat_map(|it| &it.sources).filter(|source| source.is_whole()).map(input).collect()
    }

    /// Whether a row that points at an account in this way is that person's own, even if it stays.
    /// A column such as `approved_by`, which is only ever detached, does not make it so.
    pub fn shows_owner(&self, reference: &Reference) -> bool {
        let (table, accounts) = (self.table(reference.table), self.table(self.subject.table));
        let is_to_person =
            self.targets[reference.target].table.is_none_or(|parent| parent == self.subject.table);
        let name = table.names(&reference.columns).to_snake_case();
        let is_named =
            name == "user_id" || name == singular(&accounts.name).to_snake_case() + "_id";
        is_to_person
            && reference.inside.is_whole()
            && reference.table != self.subject.table
            && (is_named
                || table.is_unique(&reference.columns)
                || reference.rules.iter().any(|rule| rule.can_erase()))
    }

    /// Whether a person's row of this table can be there after their erasure: retained, below a
    /// retained row, detached or kept.
    pub fn can_outlive(&self, table: TableId) -> bool {
        let on_the_way =
            self.references.iter().zip(self.references_to(&[table])).filter(|(_, is)| *is);
        on_the_way.into_iter().any(|(reference, _)| {
            let stays = reference.has(Action::Detach) || reference.has(Action::Keep);
            reference.rules.iter().any(|rule| rule.retention.is_some())
                || (stays && reference.table == table && self.shows_owner(reference))
        })
    }
}
