//! Binds one rule of a reference, and checks that its row can be changed as the rule says.

use super::Compiler;
use crate::plan::{Reference, ReferenceId, Retention, Rule, Subject, Write};
use crate::policy::{self, Action, At, Expr, Name};
use crate::schema::{ColumnId, Table, TableId};

impl Compiler<'_> {
    pub(super) fn rule(
        &mut self,
        id: ReferenceId,
        written: &At<policy::Rule>,
        subject: &Subject,
    ) -> Option<Rule> {
        let Reference { table, columns, .. } = self.references[id].clone();
        let detached = match &written.columns[..] {
            [] => columns.last().copied().into_iter().collect(),
            named => named
                .iter()
                .map(|name| self.part_of(table, &columns, name))
                .collect::<Option<_>>()?,
        };
        let from =
            written.retain_from.as_ref().and_then(|from| self.column(table, from, &from.span));
        let rule = Rule {
            action: written.action,
            when: self.condition(table, &written.when),
            reason: written.reason.clone(),
            detached,
            replace_with: written.replace_with.as_ref().map(|with| with.value.clone()),
            delete_on_conflict: written.delete_on_conflict,
            is_tombstone: written.is_tombstone,
            writes: self.writes(table, &written.writes),
            pause: self.writes(table, &written.pause),
            retention: written.retain_for.map(|period| Retention {
                period,
                from,
                steady: steady_columns(&self.schema.tables[table], from),
            }),
            at: written.at,
            span: written.span.clone(),
        };
        self.check_release(id, &rule, written, subject);
        let found = &self.schema.tables[table];
        let keeps_key = !found.key.is_empty() && !rule.written().any(|c| found.key.contains(&c));
        if rule.retention.is_some() && table == subject.table && subject.when.is_none() {
            let help = "remove `retain_for`: at the end of the period it would erase that account";
            self.findings.reject(
                "bad-value",
                &written.span,
                "this would give another account a retention period",
                help,
            );
        }
        let is_whole = self.references[id].inside.is_whole();
        let is_profile = is_whole
            && self.targets[self.references[id].target].table == Some(subject.table)
            && table != subject.table;
        if rule.is_tombstone
            && (!is_profile || subject.tombstone.is_empty() || rule.retention.is_some())
        {
            let message =
                "only a row that goes on pointing at the account's tombstone can be one too";
            let help = "use `tombstone` on a column for the account id, with no `retain_for`, and \
                        give [subject] a `set` or a `clear`";
            self.findings.reject("bad-keep", &written.span, message, help);
        }
        if let Some(write) = rule.writes.iter().find(|w| {
            is_whole && rule.action == Action::Detach && rule.detached.contains(&w.column)
        }) {
            let message = format!("`{}` is written twice", found.place(&[write.column]));
            let help = "`detach` writes it already; give its new value as `replace_with`";
            self.findings.reject("bad-write", &written.span, message, help);
        }
        if rule.retention.is_some() && !keeps_key {
            let message = format!(
                "a retained row of `{}` could not be found again when its period ends",
                found.label
            );
            let help = "give the table a primary key that this rule does not change";
            self.findings.reject("no-key", &written.span, message, help);
        }
        Some(rule)
    }

    fn part_of(&mut self, table: TableId, columns: &[ColumnId], name: &Name) -> Option<ColumnId> {
        Some(self.column(table, name, &name.span)?).filter(|c| columns.contains(c)).or_else(|| {
            let message = format!("`{}` is not part of this reference", **name);
            self.findings.error("bad-value", &name.span, message, "use `clear` for other columns")
        })
    }

    /// Whether the schema lets the row be detached, or kept, as the rule says.
    fn check_release(
        &mut self,
        id: ReferenceId,
        rule: &Rule,
        written: &At<policy::Rule>,
        subject: &Subject,
    ) {
        let reference = self.references[id].clone();
        let table = &self.schema.tables[reference.table];
        let (place, span) = (table.place(&rule.detached), &written.span);
        let nullable = rule.detached.iter().all(|column| table.columns[*column].nullable);
        let has_tombstone = !subject.tombstone.is_empty();
        let parent = self.targets[reference.target].table;
        let to_tombstone = has_tombstone
            && parent.is_some_and(|it| it == subject.table || self.tombstones.contains(&it));
        let outlives_target =
            rule.at.is_some() || (has_tombstone && reference.table == subject.table);
        match (rule.action, &written.replace_with) {
            (Action::Keep, _) if reference.foreign_key && !to_tombstone => {
                let message =
                    format!("`{place}` is a foreign key, so it cannot point at a row that is gone");
                let help = "use `detach`, or leave a tombstone with `set` or `clear` in [subject]";
                self.findings.reject("bad-keep", span, message, help);
            }
            (Action::Detach, None) if reference.inside.is_whole() && !nullable => {
                let help = "point it at a placeholder with `replace_with`, or use `delete`";
                self.findings.reject("not-null", span, format!("`{place}` cannot be NULL"), help);
            }
            (Action::DeleteTarget, _)
                if outlives_target && reference.inside.is_whole() && !nullable =>
            {
                let help = "this row stays when its target goes, so make the column nullable";
                self.findings.reject("not-null", span, format!("`{place}` cannot be NULL"), help);
            }
            (Action::Detach, Some(with)) if reference.inside.is_whole() => {
                for column in &rule.detached {
                    let write = Write { column: *column, member: None, value: with.value.clone() };
                    self.check_write(reference.table, &write, &with.span);
                }
                let collides = !rule.delete_on_conflict && !matches!(with.value, Expr::Unique(_));
                if let Some(index) = rule.collisions(table).next().filter(|_| collides) {
                    let message =
                        format!("`replace_with` can collide on `{}`", table.place(&index.columns));
                    let help =
                        "add `on_conflict = \"delete\"`, or an erasure that collides will fail";
                    self.findings.warn("may-collide", span, message, help);
                }
            }
            (Action::Detach, Some(with)) if !matches!(with.value, Expr::Literal(_)) => {
                let message = "inside JSON or text, `replace_with` takes only text or a number";
                self.findings.reject("bad-value", &with.span, message, "write the value itself");
            }
            _ => {}
        }
    }
}

/// The columns that tell a retained row from a later one with its key: the start of the period, the
/// creation time, and unique values such as an invoice's number.
fn steady_columns(table: &Table, from: Option<ColumnId>) -> Vec<ColumnId> {
    let is_steady = |id: &ColumnId| {
        let is_created = table.columns[*id].is_creation_time();
        Some(*id) == from || (!table.key.contains(id) && (is_created || table.is_unique(&[*id])))
    };
    table.visible_columns().map(|(id, _)| id).filter(is_steady).collect()
}
