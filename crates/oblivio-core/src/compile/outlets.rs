//! Binds the templates of stores and providers to columns.

use super::Compiler;
use crate::plan::outlet::{TemplateInput, TemplateInputId};
use crate::policy::{At, Outlet};
use crate::template::Template;

impl Compiler<'_> {
    pub(super) fn outlet(
        &mut self,
        outlet: &Outlet,
        template_inputs: &mut Vec<TemplateInput>,
    ) -> Option<Vec<TemplateInputId>> {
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
