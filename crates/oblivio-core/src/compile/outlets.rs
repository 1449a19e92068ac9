//! Binds the templates of stores and providers to columns.

use super::Compiler;
use crate::finding::suggest;
use crate::plan::TargetId;
use crate::plan::outlet::{TemplateInput, TemplateInputId};
use crate::policy::{At, Name, Outlet};
use crate::template::Template;

impl Compiler<'_> {
    pub(super) fn outlet(
        &mut self,
        outlet: &Outlet,
        template_inputs: &mut Vec<TemplateInput>,
    ) -> Option<Vec<TemplateInputId>> {
        let known = outlet.identifier_templates.iter().map(|it| self.template_identifier(it));
        Vec::from_iter(known).into_iter().collect::<Option<()>>()?;
        let mut bind = |template| {
            let input = self.input(outlet, template)?;
            let id = template_inputs
                .iter()
                .position(|known| known.label == input.label)
                .unwrap_or_else(|| {
                    template_inputs.push(input);
                    template_inputs.len() - 1
                });
            template_inputs[id].is_for_provider |= !outlet.is_store();
            Some(id)
        };
        Vec::from_iter(outlet.templates.iter().map(&mut bind)).into_iter().collect()
    }

    /// The target of an identifier that is written as `@email`.
    pub(super) fn identifier_named(&mut self, to: &Name) -> Option<TargetId> {
        self.targets.iter().position(|target| target.label == to.value).or_else(|| {
            let labels = self.targets.iter().filter(|t| t.table.is_none()).map(|t| &*t.label);
            let add = format!("add `identifiers.{} = [\"table.column\"]` to [subject]", &to[1..]);
            let (message, help) =
                (format!("there is no identifier `{}`", **to), suggest(to, labels, &add));
            self.findings.error("unknown-identifier", &to.span, message, help)
        })
    }

    fn template_identifier(&mut self, template: &At<Template>) -> Option<()> {
        let name = At { value: template.identifier()?.to_owned(), span: template.span.clone() };
        self.identifier_named(&name).map(drop)
    }

    fn input(&mut self, outlet: &Outlet, template: &At<Template>) -> Option<TemplateInput> {
        let place =
            |name: &String| self.single(&At { value: name.clone(), span: template.span.clone() });
        let places: Vec<_> = template.names.iter().map(place).collect::<Option<_>>()?;
        let table = places[0].0;
        if places.iter().any(|(other, _)| *other != table) {
            let message = format!(
                "`{}` names several tables, but a template is filled from one row",
                template.text
            );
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
        Some(TemplateInput {
            label: self.schema.tables[table].place(&columns) + &condition,
            table,
            columns,
            when,
            is_for_provider: false,
            span: template.span.clone(),
        })
    }
}
