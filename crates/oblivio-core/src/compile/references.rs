//! Binds `[rules]`: one reference for each column, target, path and pattern.

use super::Compiler;
use crate::finding::{Span, suggest};
use crate::matching::Inside;
use crate::plan::{Link, Reference, ReferenceId, Retention, Rule, Subject, Write};
use crate::policy::{self, Action, At, ColumnRules, Expr, Name};
use crate::schema::{ColumnId, Kind, Table, TableId};

/// What the time of a row's making is called. Stored clocks depend on this list.
const CREATED: [&str; 7] = [
    "created_at",
    "date_joined",
    "inserted_at",
    "created",
    "created_on",
    "created_unix",
    "registered_at",
];

impl Compiler<'_> {
    pub(super) fn column_rules(&mut self, written: &ColumnRules, subject: &Subject) {
        let span = &written.place.span;
        let Some((table, columns)) = self.place(&written.place) else { return };
        let earlier = self.references.len();
        let mut sound = self.writable(table, span).is_some() && !written.rules.is_empty();
        for rule in &written.rules {
            sound &= self.add_rule((table, &columns), rule, span, subject).is_some();
        }
        if !sound {
            // Requests go on with a faulty policy, and half a list must not decide for the whole.
            for dropped in self.references.drain(earlier..) {
                self.targets[dropped.target].references.retain(|id| *id < earlier);
            }
            self.faulty.push((table, columns));
            return;
        }
        for reference in self.references[earlier..].iter().filter(|r| r.foreign_key) {
            if reference.rules.last().is_some_and(|rule| rule.when.is_some()) {
                let place = self.schema.tables[table].place(&columns);
                let message =
                    format!("no rule says what happens to `{place}` when no `when` holds");
                let help = "it is a foreign key, so end the list with a rule that has no `when`";
                self.findings.reject("no-default", span, message, help);
            }
        }
    }

    fn add_rule(
        &mut self,
        (table, columns): (TableId, &[ColumnId]),
        written: &At<policy::Rule>,
        span: &Span,
        subject: &Subject,
    ) -> Option<()> {
        let inside = Inside {
            path: written.path.as_ref().map(|path| path.value.clone()),
            pattern: written.pattern.as_ref().map(|pattern| pattern.value.clone()),
        };
        let links = match &written.to {
            Some(to) => vec![self.named_target((table, columns), to)?],
            None if inside.is_whole() => self.declared(table, columns, None),
            None => Vec::new(),
        };
        if links.is_empty() {
            let place = self.schema.tables[table].place(columns);
            let message = format!("no foreign key says what `{place}` points at");
            let (action, accounts) =
                (written.action.name(), &self.schema.tables[subject.table].label);
            let help =
                format!("name the target, as in \"{action} {accounts}\" or `to = \"{accounts}\"`");
            return self.findings.error("no-target", &written.span, message, help);
        }
        for link in links {
            self.check_shape(table, &link, &inside, written)?;
            let id = self.reference(table, link, inside.clone(), span);
            let rule = self.rule(id, written, subject)?;
            // A rule after `delete_target` still decides for a target that goes by another route.
            let is_outgoing = |rule: &Rule| rule.action == Action::DeleteTarget;
            let hides =
                |first: &Rule| first.when.is_none() && (is_outgoing(&rule) || !is_outgoing(first));
            if self.references[id].rules.iter().any(hides) {
                let message = "this rule is never reached";
                let help = "an earlier rule for this column has no `when`; put that one last";
                return self.findings.error("unreachable", &written.span, message, help);
            }
            self.references[id].rules.push(rule);
        }
        Some(())
    }

    fn named_target(
        &mut self,
        (table, columns): (TableId, &[ColumnId]),
        to: &Name,
    ) -> Option<Link> {
        let target = if to.starts_with('@') {
            self.targets.iter().position(|target| target.label == to.value).or_else(|| {
                let labels = self.targets.iter().filter(|t| t.table.is_none()).map(|t| &*t.label);
                let add =
                    format!("add `identifiers.{} = [\"table.column\"]` to [subject]", &to[1..]);
                let (message, help) =
                    (format!("there is no identifier `{}`", **to), suggest(to, labels, &add));
                self.findings.error("unknown-identifier", &to.span, message, help)
            })?
        } else if self.schema.table_named(to).is_some() || !to.contains('.') {
            let parent = self.table(to, &to.span)?;
            self.writable(parent, &to.span)?;
            if let Some(link) = self.declared(table, columns, Some(parent)).pop() {
                return Some(link);
            }
            let key = self.key_for((table, columns), parent, &to.span)?;
            self.target(parent, &key)
        } else {
            let (parent, key) = self.place(to)?;
            self.writable(parent, &to.span)?;
            let pairs = |columns: &[ColumnId], key: &[ColumnId]| -> std::collections::BTreeSet<_> {
                columns.iter().copied().zip(key.iter().copied()).collect()
            };
            // A foreign key may list the same pairs in another order.
            let mut declared = self.declared(table, columns, Some(parent));
            declared.retain(|l| {
                pairs(&l.columns, &self.targets[l.target].columns) == pairs(columns, &key)
            });
            if let Some(link) = declared.pop().filter(|_| key.len() == columns.len()) {
                return Some(link);
            }
            self.target(parent, &key)
        };
        Some(Link { columns: columns.to_vec(), target })
    }

    /// Whether the columns can hold a value of the target in the way that the rule says.
    fn check_shape(
        &mut self,
        table: TableId,
        link: &Link,
        inside: &Inside,
        written: &At<policy::Rule>,
    ) -> Option<()> {
        let target = &self.targets[link.target];
        let kind = self.schema.tables[table].columns[link.columns[0]].kind;
        let parent = target.table.map(|parent| &self.schema.tables[parent]);
        let key_kind = parent.map(|parent| parent.columns[target.columns[0]].kind);
        let is_number = matches!(key_kind, Some(Kind::Integer | Kind::Number));
        let (message, help) = if target.equality.len() != link.columns.len() {
            (
                "the column and its target have different numbers of parts",
                "name as many columns in `to`",
            )
        } else if !inside.is_whole() && (link.columns.len() > 1 || !kind.holds_text()) {
            ("`path` and `pattern` need one column of text, JSON or an array", "remove the option")
        } else if inside.is_whole()
            && matches!(kind, Kind::Array | Kind::Json)
            && key_kind != Some(kind)
        {
            (
                "this column holds JSON or an array",
                "say where the reference is, as in `path = \"$[*]\"`",
            )
        } else if is_number && inside.pattern.as_ref().is_some_and(|p| !p.has_text_beside_value()) {
            (
                "a bare number in text could be anything",
                "put literal text beside `{}`, as in \"user:{}:*\"",
            )
        } else if written.action == Action::DeleteTarget && parent.is_none() {
            ("an identifier is not a row, so `delete_target` cannot erase it", "use `delete`")
        } else {
            if let Some(parent) = parent.filter(|parent| !parent.is_unique(&target.columns)) {
                let message = format!("nothing keeps `{}` unique", parent.place(&target.columns));
                let help = "add a unique index; if a row that stays has the same value, the erasure is refused";
                self.findings.warn("not-unique", &written.span, message, help);
            }
            return Some(());
        };
        self.findings.error("bad-target", &written.span, message, help)
    }

    pub(super) fn reference(
        &mut self,
        table: TableId,
        link: Link,
        inside: Inside,
        span: &Span,
    ) -> ReferenceId {
        let Link { columns, target } = link;
        let siblings = self.references.iter().enumerate();
        let siblings =
            siblings.filter(|(_, r)| (r.table, &r.columns, r.target) == (table, &columns, target));
        if let Some((id, _)) = siblings.clone().find(|(_, sibling)| sibling.inside == inside) {
            return id;
        }
        let found = &self.schema.tables[table];
        let label = format!(
            "{}>{}#{}",
            found.place(&columns),
            self.targets[target].label,
            siblings.count()
        );
        let declared =
            self.declared(table, &columns, None).iter().any(|link| link.target == target);
        let by_equality = inside.is_whole() && self.targets[target].table.is_some();
        let foreign_key = declared && inside.is_whole();
        let is_enforced = foreign_key && found.foreign_keys_on(&columns).all(|key| key.enforced);
        self.references.push(Reference {
            label,
            table,
            foreign_key,
            is_enforced,
            indexed: by_equality && found.is_indexed(&columns),
            columns,
            target,
            inside,
            rules: Vec::new(),
            sweepable: false,
            volatile: false,
            span: span.clone(),
        });
        self.targets[target].references.push(self.references.len() - 1);
        self.references.len() - 1
    }

    fn rule(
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
            writes: self.writes(table, &written.writes),
            retention: written.retain_for.map(|period| Retention {
                period,
                from,
                steady: steady_columns(&self.schema.tables[table], from),
            }),
            at: written.at,
        };
        self.check_release(id, &rule, written, subject);
        let found = &self.schema.tables[table];
        let keeps_key = !found.key.is_empty() && !rule.written().any(|c| found.key.contains(&c));
        if rule.retention.is_some() && table == subject.table && subject.when.is_none() {
            let help = "remove `retain_for`: when the clock ended, it would erase that account";
            self.findings.reject(
                "bad-value",
                &written.span,
                "this would put another account on a clock",
                help,
            );
        }
        let is_whole = self.references[id].inside.is_whole();
        if let Some(write) = rule.writes.iter().find(|w| {
            is_whole && rule.action == Action::Detach && rule.detached.contains(&w.column)
        }) {
            let message = format!("`{}` is written twice", found.place(&[write.column]));
            let help = "`detach` writes it already; give its new value as `replace_with`";
            self.findings.reject("bad-write", &written.span, message, help);
        }
        if rule.retention.is_some() && !keeps_key {
            let message = format!("a clock could not find its row of `{}` again", found.label);
            let help = "the table needs a primary key, and one that this rule does not change";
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

    /// Whether the row can stop pointing, or go on pointing, as the rule says.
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
        let to_tombstone =
            has_tombstone && self.targets[reference.target].table == Some(subject.table);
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
                    let help = "add `on_conflict = \"delete\"`, or such an erasure fails";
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

/// The start of a period, the time of the row's making, and unique values such as an invoice's number.
fn steady_columns(table: &Table, from: Option<ColumnId>) -> Vec<ColumnId> {
    let is_steady = |id: &ColumnId| {
        let is_created =
            CREATED.iter().any(|name| name.eq_ignore_ascii_case(&table.columns[*id].name));
        Some(*id) == from || (!table.key.contains(id) && (is_created || table.is_unique(&[*id])))
    };
    table.visible_columns().map(|(id, _)| id).filter(is_steady).collect()
}
