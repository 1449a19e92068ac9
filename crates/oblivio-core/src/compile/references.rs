//! Binds `[rules]`: one reference for each column, target, path and pattern.

use super::Compiler;
use crate::finding::Span;
use crate::matching::Inside;
use crate::plan::{Link, Reference, ReferenceId, Rule, Subject};
use crate::policy::{self, Action, At, ColumnRules, Name, target_name};
use crate::schema::{ColumnId, Kind, TableId};

impl Compiler<'_> {
    pub(super) fn column_rules(&mut self, written: &ColumnRules, subject: &Subject) {
        let span = &written.place.span;
        if self.is_absent(&written.place) {
            return self.watch_targets(written);
        }
        let Some((table, columns)) = self.place(&written.place) else { return };
        let earlier = self.references.len();
        let mut sound = self.writable(table, span).is_some() && !written.rules.is_empty();
        for rule in &written.rules {
            sound &= self.add_rule(table, &columns, rule, span, subject).is_some();
        }
        if !sound {
            // Requests are taken even under a faulty policy, so a list with one bad rule is dropped
            // whole.
            for dropped in self.references.drain(earlier..) {
                self.targets[dropped.target].references.retain(|id| *id < earlier);
            }
            self.faulty.push((table, columns));
            return;
        }
        for reference in self.references[earlier..].iter().filter(|r| r.foreign_key) {
            if reference.rules.last().is_some_and(|rule| rule.when.is_some()) {
                let place = self.schema.tables[table].place(&columns);
                let message = format!(
                    "no rule says what happens to `{place}` if none of its `when` \
                         conditions matches"
                );
                let help = "it is a foreign key, so end the list with a rule that has no `when`";
                self.findings.reject("no-default", span, message, help);
            }
        }
    }

    /// For rules in a database that is absent: has the keys that they point at noted when those go.
    fn watch_targets(&mut self, written: &ColumnRules) {
        for to in written.rules.iter().filter_map(|rule| rule.to.as_ref()) {
            let (table, mut keys) = match self.names.find(to) {
                Some(table) => (table, vec![self.schema.tables[table].key.clone()]),
                None if to.starts_with('@') => continue,
                None => match self.place(to) {
                    Some((table, columns)) => (table, vec![columns]),
                    None => continue,
                },
            };
            keys.retain(|key| !key.is_empty());
            for key in keys {
                let target = self.target(table, &key);
                self.targets[target].is_pointed_at_from_elsewhere = true;
            }
        }
    }

    fn add_rule(
        &mut self,
        table: TableId,
        columns: &[ColumnId],
        written: &At<policy::Rule>,
        span: &Span,
        subject: &Subject,
    ) -> Option<()> {
        let inside = Inside {
            path: written.path.as_ref().map(|path| path.value.clone()),
            pattern: written.pattern.as_ref().map(|pattern| pattern.value.clone()),
            is_name: written.matches_name,
            removes_item: written.removes_item,
            labels: written.labels.iter().map(|label| label.value.clone()).collect(),
            is_json: (written.path.is_some() || written.pattern.is_some())
                && matches!(
                    self.schema.tables[table].columns[columns[0]].kind,
                    Kind::Json | Kind::Array
                ),
        };
        let links = match &written.to {
            Some(to) => vec![self.named_target(table, columns, to)?],
            None if inside.is_whole() => self.declared(table, columns, None),
            None => Vec::new(),
        };
        if links.is_empty() {
            let place = self.schema.tables[table].place(columns);
            let message = format!("no foreign key says what `{place}` points at");
            let tables = &self.schema.tables;
            let (action, accounts) =
                (written.action.name(), target_name(&tables[table], &tables[subject.table]));
            let help =
                format!("name the target, as in \"{action} {accounts}\" or `to = \"{accounts}\"`");
            return self.findings.error("no-target", &written.span, message, help);
        }
        for link in links {
            self.check_shape(table, &link, &inside, written)?;
            let id = self.reference(table, link, inside.clone(), span);
            let rule = self.rule(id, written, subject)?;
            // A rule after `delete_target` is reachable: it applies when another rule erases the
            // target.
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

    pub(super) fn named_target(
        &mut self,
        table: TableId,
        columns: &[ColumnId],
        to: &Name,
    ) -> Option<Link> {
        let target = if to.starts_with('@') {
            self.identifier_named(to)?
        } else if self.names.find(to).is_some() || !to.contains('.') {
            let parent = self.table(to, &to.span)?;
            self.writable(parent, &to.span)?;
            if let Some(link) = self.declared(table, columns, Some(parent)).pop() {
                return Some(link);
            }
            let key = self.key_for(table, columns, parent, &to.span)?;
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
                "the reference and its target have different numbers of columns",
                "name the same number of columns in `to`",
            )
        } else if !inside.is_whole()
            && (link.columns.len() > 1 || !(kind.holds_text() || kind == Kind::Binary))
        {
            (
                "`path` and `pattern` need one column of text, JSON, bytes or an array",
                "remove the option",
            )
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
                "a bare number in text could be anything, not only this id",
                "put literal text beside `{}`, as in \"user:{}:*\"",
            )
        } else if written.action == Action::DeleteTarget && parent.is_none() {
            ("an identifier is not a row, so `delete_target` cannot erase it", "use `delete`")
        } else {
            if let Some(parent) = parent.filter(|parent| !parent.is_unique(&target.columns)) {
                let message = format!("no index keeps `{}` unique", parent.place(&target.columns));
                let help = "add a unique index; if a row that stays has the same value, the \
                     erasure is refused";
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
        let parent = self.targets[target].table.map(|parent| &self.schema.tables[parent]);
        self.targets[target].is_pointed_at_from_elsewhere |=
            parent.is_some_and(|parent| parent.database != found.database);
        self.targets[target].references.push(self.references.len() - 1);
        self.references.len() - 1
    }
}
