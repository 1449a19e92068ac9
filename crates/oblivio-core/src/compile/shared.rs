//! Binds `[spaces]` and `[recount]`: the rows that the subject shares with others.

use super::Compiler;
use crate::matching::Inside;
use crate::plan::{Link, Probe, ProbeKind, Recount, ReferenceId, Rule, Space, Subject};
use crate::policy::{self, Action, Name};
use crate::schema::TableId;

impl Compiler<'_> {
    pub(super) fn space(&mut self, written: &policy::Space, subject: &Subject) -> Option<Space> {
        let span = written.table.span.clone();
        let table = self.table(&written.table, &span)?;
        let members = self.table(&written.members, &written.members.span)?;
        self.writable(table, &span)?;
        self.writable(members, &written.members.span)?;
        let space = self.link(members, &written.space, table);
        let user = self.link(members, &written.user, subject.table)?;

        let ruled = self.references.iter().any(|r| r.table == members && r.columns == user.columns);
        // Coverage reports a foreign key that has no rule.
        if !ruled && self.declared(members, &user.columns, None).is_empty() {
            let place = self.schema.tables[members].place(&user.columns);
            let accounts = &self.schema.tables[subject.table].label;
            let help = format!("add to [rules]: {place} = \"delete {accounts}\"");
            self.findings.reject(
                "no-rule",
                &written.user.span,
                format!("`{place}` has no rule"),
                help,
            );
        }
        if let Some(order) = &written.order {
            let kind = ProbeKind::Order(order.value.clone());
            self.probes.push(Probe { table: members, kind, span: order.span.clone() });
        }
        let owner_column = match &written.owner_column {
            Some(name) => Some(self.owner_column(table, name, subject)?),
            None => None,
        };
        Some(Space {
            table,
            members,
            space: space?,
            user,
            when: self.condition(members, &written.when),
            order: written.order.as_ref().map(|order| order.value.clone()),
            eligible: self.condition(members, &written.eligible),
            owner: self.condition(members, &written.owner),
            owner_column,
            promote: written.promote.as_ref().map(|promote| self.writes(members, promote)),
            delete_empty: written.delete_empty,
            span,
        })
    }

    fn link(&mut self, table: TableId, columns: &Name, parent: TableId) -> Option<Link> {
        let found = self.columns(table, columns, &columns.span)?;
        self.link_to(table, &found, parent, &columns.span)
    }

    /// The owner column's own rules apply only to a space with no heir. A column without rules gets
    /// one that deletes nothing.
    fn owner_column(
        &mut self,
        table: TableId,
        name: &Name,
        subject: &Subject,
    ) -> Option<ReferenceId> {
        let link = self.link(table, name, subject.table)?;
        let last = *link.columns.last()?;
        let id = self.reference(table, link, Inside::default(), &name.span);
        if self.references[id].rules.is_empty() {
            let nullable = self.schema.tables[table].columns[last].nullable;
            let action = if nullable { Action::Detach } else { Action::Keep };
            self.references[id].rules.push(Rule::plain(action, vec![last], &name.span));
        }
        Some(id)
    }

    pub(super) fn recount(&mut self, written: &policy::Recount) -> Option<Recount> {
        let span = written.counter.span.clone();
        let counter = self.single(&written.counter);
        let (children, columns) = self.place(&written.of)?;
        let (table, column) = counter?;
        self.writable(table, &span)?;
        self.writable(children, &written.of.span)?;
        let found = &self.schema.tables[table];
        let mut pointed_at = self.targets.iter().filter(|target| target.table == Some(table));
        if found.key.contains(&column)
            || found.columns[column].generated
            || pointed_at.any(|t| t.columns.contains(&column))
        {
            let message = format!(
                "`{}` is a key or is computed, so it cannot be a counter",
                found.place(&[column])
            );
            return self.findings.error(
                "bad-write",
                &span,
                message,
                "name the column that holds the count",
            );
        }
        let declared = self.declared(children, &columns, None);
        if !declared.is_empty() && self.declared(children, &columns, Some(table)).is_empty() {
            let parent = &self.schema.tables[table].label;
            let message = format!("`{}` does not point at `{parent}`", *written.of);
            let help = "name the children's column that holds this table's key";
            return self.findings.error("bad-target", &written.of.span, message, help);
        }
        Some(Recount {
            label: self.schema.tables[table].place(&[column]),
            table,
            column,
            children,
            of: self.link_to(children, &columns, table, &written.of.span)?,
            value: written.value.as_ref().map(|value| value.value.clone()),
            when: written.when.as_ref().map(|when| when.value.clone()),
            span,
        })
    }
}
