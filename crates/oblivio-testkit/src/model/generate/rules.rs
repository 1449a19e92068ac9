//! Lists of rules, their conditions and options, and recounts.

use super::Draft;
use super::edges::{Edge, Purpose, stored_as};
use crate::model::condition::Condition;
use crate::model::database::{ACCOUNTS, Kind, Value};
use crate::model::policy::{
    Action, Owner, PAST, Place, RECENT, Recount, Reference, Retain, Rule, Target, Write,
};

impl Draft<'_> {
    /// Gives every edge its rules, whether or not its target can be erased.
    pub(super) fn add_rules(&mut self) {
        for edge in self.edges.clone() {
            let target = Target::Rows { table: edge.target, columns: edge.target_columns.clone() };
            let rules = if edge.purpose == Purpose::Attaches {
                vec![Rule::new(Action::DeleteTarget, target)]
            } else {
                let actions = self.actions(&edge);
                self.rule_list(edge.table, &target, Place::Column, &actions, edge.declared)
            };
            self.policy.references.push(Reference {
                table: edge.table,
                columns: edge.columns,
                declared: edge.declared,
                rules,
            });
        }
    }

    /// The actions that are valid for an edge, each repeated by how likely it is to be drawn.
    fn actions(&mut self, edge: &Edge) -> Vec<Action> {
        let single = edge.columns.len() == 1;
        let delete = match (edge.table, edge.purpose) {
            // From an account, `delete` mostly refuses.
            (ACCOUNTS, _) => 4 * usize::from(single),
            (_, Purpose::Belongs) => 16,
            _ => 2,
        };
        let mut actions = vec![Action::Delete; delete];
        if edge.nullable {
            actions.extend(vec![Action::Detach; 5]);
        }
        let to_tombstone = edge.target == ACCOUNTS && !self.policy.tombstone.is_empty();
        if to_tombstone || !edge.declared {
            actions.extend(vec![Action::Keep; 3]);
        }
        if single {
            let kind = self.db.tables[edge.table].columns[edge.columns[0]].kind;
            let with = if kind == Kind::Integer && !edge.declared && self.chance(30) {
                Value::Integer(0)
            } else {
                let placeholder = &self.db[self.placeholder_row(edge.target)];
                stored_as(&placeholder[edge.target_columns[0]], kind)
            };
            let on_conflict = edge.unique.clone();
            let weight = if on_conflict.is_some() { 20 } else { 2 };
            actions.extend(vec![Action::Replace { with, on_conflict }; weight]);
        }
        actions
    }

    /// One to three rules for one target. A `complete` list ends with a rule that has no `when`.
    pub(super) fn rule_list(
        &mut self,
        table: usize,
        target: &Target,
        place: Place,
        actions: &[Action],
        complete: bool,
    ) -> Vec<Rule> {
        let length = self.pick(&[1, 1, 1, 1, 2, 2, 3]);
        let mut rules = Vec::new();
        for number in 1..=length {
            let conditional = number < length || (!complete && self.chance(15));
            let action = match conditional && self.chance(10) {
                true => Action::Block,
                false => self.pick(actions),
            };
            let mut rule = Rule::new(action, target.clone());
            rule.place = place;
            rule.when = conditional.then(|| self.condition(table));
            self.add_options(table, &mut rule);
            rules.push(rule);
        }
        rules
    }

    fn add_options(&mut self, table: usize, rule: &mut Rule) {
        let may_retain = match &rule.action {
            Action::Delete | Action::Block | Action::DeleteTarget => return,
            Action::Replace { on_conflict, .. } => on_conflict.is_none(),
            Action::Detach | Action::Keep => rule.place == Place::Column,
        };
        if self.chance(40) {
            rule.writes = self.writes(table);
        }
        // A clock finds its row again by the key.
        if may_retain && table != ACCOUNTS && self.keyed.contains(&table) && self.chance(20) {
            rule.retain = Some(match self.chance(80) {
                true => Retain::From(self.issue_date(table)),
                false => Retain::FromErasure,
            });
        }
    }

    /// Each column has one new value, so two rules that meet in a row agree.
    pub(super) fn writes(&mut self, table: usize) -> Vec<Write> {
        let all = [("state", "done".into()), ("note", Value::Null), ("score", Value::Integer(0))];
        let mut writes = Vec::new();
        for (name, value) in all {
            if self.chance(55) {
                let column = self.db.tables[table].column(name);
                writes.push(Write { column, value });
            }
        }
        writes
    }

    fn issue_date(&mut self, table: usize) -> usize {
        if let Some(column) = self.db.tables[table].find("issued") {
            return column;
        }
        let kind = self.pick(&[Kind::Date, Kind::Text, Kind::Integer]);
        self.add_column(table, "issued", kind, false, |draft, _| {
            let (date, unix) = draft.pick(&[PAST, RECENT]);
            match kind {
                Kind::Integer => Value::Integer(unix),
                _ => date.into(),
            }
        })
    }

    /// A `when`. Most look at something that the erasure may change.
    fn condition(&mut self, table: usize) -> Condition {
        let mut choices = vec![self.content_condition(table)];
        for edge in self.edges.clone() {
            let (column, key) = (edge.columns[0], edge.target_columns[0]);
            if edge.table == table && edge.nullable && self.chance(40) {
                choices.push(Condition::IsNotNull(edge.columns[edge.columns.len() - 1]));
            }
            // Postgres does not compare text with a number.
            let kind = |table: usize, column: usize| self.db.tables[table].columns[column].kind;
            if kind(edge.table, column) != kind(edge.target, key) {
                continue;
            }
            let negated = self.chance(30);
            let exists = |table, column, own| Condition::Exists { table, column, own, negated };
            if edge.target == table {
                choices.push(exists(edge.table, column, key));
            }
            if edge.table == table && self.chance(40) {
                choices.push(exists(edge.target, key, column));
            }
        }
        self.pick(&choices)
    }

    pub(super) fn content_condition(&mut self, table: usize) -> Condition {
        let column = |name| self.db.tables[table].column(name);
        self.pick(&[
            Condition::Equals(column("state"), "open".into()),
            Condition::Equals(column("state"), "done".into()),
            Condition::IsNull(column("note")),
            Condition::IsNotNull(column("note")),
            Condition::AtLeast(column("score"), 2),
        ])
    }

    pub(super) fn add_recounts(&mut self) {
        for reference in self.policy.references.clone() {
            let first = &reference.rules[0];
            let Target::Rows { table, columns } = &first.target else {
                continue;
            };
            let plain = |rule: &Rule| rule.target == first.target && rule.place == Place::Column;
            let to_simple_key = columns.len() == 1 && *columns == self.db.tables[*table].key;
            // A polymorphic column may have only one target, and so look plain.
            let has_catch_all = reference.rules.iter().any(|rule| rule.when.is_none());
            if reference.rules.iter().all(plain)
                && to_simple_key
                && has_catch_all
                && self.chance(20)
            {
                self.add_recount(*table, reference.table, reference.columns[0]);
            }
        }
    }

    fn add_recount(&mut self, table: usize, child: usize, via: usize) {
        // Every figure starts out wrong, which shows exactly which rows were recounted.
        let name = self.column_name(table, "total");
        let column = self.add_column(table, &name, Kind::Integer, true, |_, _| Value::Integer(99));
        let space = self.policy.space.as_ref().filter(|s| s.members == child);
        let when = match space.map(|space| space.owner.clone()) {
            Some(Owner::Member(owns)) if self.chance(50) => Some(owns),
            _ => self.chance(35).then(|| self.content_condition(child)),
        };
        let sum = self.chance(35).then(|| self.db.tables[child].column("score"));
        self.policy.recounts.push(Recount { table, column, child, via, sum, when });
    }
}
