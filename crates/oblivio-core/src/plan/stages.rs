//! Which parts of a plan are needed before the erasure itself: for a request, and to revoke.

use super::{Plan, Reference, Rule};
use crate::policy::{Action, Fragment, Stage};
use crate::schema::TableId;

impl Plan {
    /// The tables whose rows go when sessions are revoked.
    pub fn revoked_tables(&self) -> Vec<bool> {
        let mut tables = vec![false; self.tables.len()];
        self.spread(&mut tables, |tables, reference, parent| {
            let is_reached = parent.is_some_and(|parent| tables[parent]);
            let mut erasing = reference.rules.iter().filter(|rule| rule.can_erase());
            let erases = erasing.any(|rule| is_reached || rule.at == Some(Stage::Revoke));
            let takes_target = tables[reference.table] && reference.has(Action::DeleteTarget);
            [erases.then_some(reference.table), parent.filter(|_| takes_target)]
        });
        tables
    }

    /// For each reference, whether it lies on a way from the subject to a rule that runs at `stage`,
    /// or follows from such a rule.
    pub fn references_at(&self, stage: Stage) -> Vec<bool> {
        let is_staged = |reference: &Reference| reference.runs_at(stage);
        let mut above = vec![false; self.tables.len()];
        let leads_down = |above: &[bool], reference: &Reference| {
            above[reference.table] && reference.rules.iter().any(Rule::can_erase)
        };
        self.spread(&mut above, |above, reference, parent| {
            let is_on_way = is_staged(reference) || leads_down(above, reference);
            [parent.filter(|parent| is_on_way && *parent != self.subject.table), None]
        });
        let below =
            if stage == Stage::Revoke { self.revoked_tables() } else { vec![false; above.len()] };
        let follows = |reference: &Reference| {
            self.targets[reference.target]
                .table
                .is_some_and(|parent| below[parent] && parent != self.subject.table)
        };
        self.references
            .iter()
            .map(|r| is_staged(r) || leads_down(&above, r) || follows(r))
            .collect()
    }

    /// For each reference, whether it lies on a way from the subject to rows of these tables.
    pub fn references_to(&self, tables: &[TableId]) -> Vec<bool> {
        let mut wanted = Vec::from_iter(
            (0..self.tables.len())
                .map(|table| tables.contains(&table) && table != self.subject.table),
        );
        self.spread(&mut wanted, |wanted, reference, parent| {
            let leads_down = wanted[reference.table] && reference.rules.iter().any(Rule::can_erase);
            let leads_up =
                parent.is_some_and(|parent| wanted[parent]) && reference.has(Action::DeleteTarget);
            [parent.filter(|_| leads_down), leads_up.then_some(reference.table)]
                .map(|table| table.filter(|table| *table != self.subject.table))
        });
        self.references.iter().map(|reference| wanted[reference.table]).collect()
    }

    /// Adds the tables that `next` names for each reference, until it names no new one.
    fn spread(
        &self,
        tables: &mut [bool],
        next: impl Fn(&[bool], &Reference, Option<TableId>) -> [Option<TableId>; 2],
    ) {
        let mut grew = true;
        while std::mem::take(&mut grew) {
            for reference in &self.references {
                for table in next(tables, reference, self.targets[reference.target].table)
                    .into_iter()
                    .flatten()
                {
                    grew |= !std::mem::replace(&mut tables[table], true);
                }
            }
        }
    }

    /// Whether any rule runs at `stage`.
    pub fn has_stage(&self, stage: Stage) -> bool {
        self.references.iter().any(|reference| reference.runs_at(stage))
    }

    /// Whether suspending or revoking could change what a reference's conditions say.
    pub fn is_disturbed_early(&self, reference: &Reference) -> bool {
        let subject = self.table(self.subject.table);
        let columns = self.subject.suspend.iter().map(|write| &subject.columns[write.column].name);
        let revoked = self.revoked_tables();
        let tables =
            self.references.iter().filter(|r| revoked[r.table] || r.runs_at(Stage::Revoke));
        let names: Vec<_> = columns.chain(tables.map(|r| &self.table(r.table).name)).collect();
        let reads = |when: &Fragment| names.iter().any(|name| when.mentions(name));
        reference.rules.iter().filter_map(|rule| rule.when.as_ref()).any(reads)
    }
}
