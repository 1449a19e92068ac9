//! Reads `[rules]`, and rejects options that cannot go together.

use super::reader::{Fields, Node, Reader};
use super::{Action, At, ColumnRules, Name, Rule, Stage};
use crate::matching::{JsonPath, Pattern};

/// Each option, and the actions that it means something for. Empty is all of them.
const OPTIONS: [(&str, &[Action]); 19] = [
    ("action", &[]),
    ("to", &[]),
    ("when", &[]),
    ("reason", &[]),
    ("at", &[]),
    ("replace_with", &[Action::Detach]),
    ("columns", &[Action::Detach]),
    ("on_conflict", &[Action::Detach]),
    ("tombstone", &[Action::Keep]),
    ("set", STAYING),
    ("clear", STAYING),
    ("pause", &[Action::Delete, Action::Detach, Action::Keep]),
    ("retain_for", STAYING),
    ("retain_from", STAYING),
    ("path", &[]),
    ("pattern", INCOMING),
    ("match", INCOMING),
    ("remove", &[Action::Detach]),
    ("label", &[Action::Detach]),
];
const STAYING: &[Action] = &[Action::Detach, Action::Keep];
const INCOMING: &[Action] = &[Action::Delete, Action::Detach, Action::Keep, Action::Block];

/// Options that mean nothing without another.
const NEEDS: [(&str, &str); 5] = [
    ("match", "path"),
    ("label", "path"),
    ("on_conflict", "replace_with"),
    ("retain_from", "retain_for"),
    ("retain_for", "reason"),
];

/// Rules are numbered in a byte while an erasure runs.
const MAX_RULES_IN_A_LIST: usize = 250;
/// Twice as many as the largest schemas have references.
const MAX_RULES: usize = 20_000;

impl<'a> Reader<'a> {
    pub(super) fn rules(&mut self, node: Node<'a>) -> Vec<ColumnRules> {
        // `[rules.audit] action = "delete"` is about a column; one level down it is an option.
        let is_rule = |reader: &Self, name: &str, node: Node| {
            let has_action = || node.get_ref().get("action").is_some_and(|a| a.get_ref().is_str());
            name.contains('.') && (reader.is_inline(node) || has_action())
        };
        let entries = self.dotted_entries(node, &is_rule);
        if entries.iter().map(|(_, node)| self.list(node).len()).sum::<usize>() > MAX_RULES {
            let message = format!("a policy has at most {MAX_RULES} rules");
            self.findings.reject(
                "too-large",
                &node.span(),
                message,
                "make one policy for each database",
            );
            return Vec::new();
        }
        let read = |(place, node): (Name, Node<'a>)| {
            let items = self.list(node);
            if !(1..=MAX_RULES_IN_A_LIST).contains(&items.len()) {
                let message = format!("a list has from 1 to {MAX_RULES_IN_A_LIST} rules");
                self.findings.reject(
                    "bad-value",
                    &node.span(),
                    message,
                    "give this column a rule, or shorten its list",
                );
                return ColumnRules { place, rules: Vec::new() };
            }
            let rules: Vec<_> = items.into_iter().map(|item| self.rule(item)).collect();
            ColumnRules {
                place,
                rules: rules.into_iter().collect::<Option<_>>().unwrap_or_default(),
            }
        };
        entries.into_iter().map(read).collect()
    }

    fn rule(&mut self, node: Node<'a>) -> Option<At<Rule>> {
        let span = node.span();
        let rule = match node.get_ref().as_str() {
            Some(short) => {
                let (action, to) = short.trim().split_once(' ').unwrap_or((short.trim(), ""));
                let part = |text: &str| At { value: text.trim().to_owned(), span: span.clone() };
                let action = self.action(&part(action))?;
                Rule { to: (!to.is_empty()).then(|| part(to)), ..Rule::plain(action) }
            }
            None => self.rule_with_options(node)?,
        };
        if matches!(rule.action, Action::Keep | Action::Block) && rule.reason.is_none() {
            let action = rule.action.name();
            let help = format!("write {{ action = \"{action}\", reason = \"...\" }}");
            self.findings.reject("missing-key", &span, format!("`{action}` needs a reason"), help);
        }
        Some(At { value: rule, span })
    }

    fn action(&mut self, word: &Name) -> Option<Action> {
        self.choice(word, "action", &Action::ALL.map(|action| (action.name(), action)))
    }

    fn rule_with_options(&mut self, node: Node<'a>) -> Option<Rule> {
        let fields = self.fields(node, &OPTIONS.map(|(name, _)| name));
        let action = self.required(&fields, "action", node)?;
        let action = self.action(&action)?;
        self.check_options(&fields, action);

        let on_conflict = fields.get("on_conflict").and_then(|node| self.name(node));
        let on_conflict = on_conflict.and_then(|w| self.choice(&w, "choice", &[("delete", ())]));
        let path = fields.get("path").and_then(|node| self.path(node));
        let pattern = fields.get("pattern").and_then(|node| {
            let help = "write {} for the value and * for any text, as in \"user:{}:*\"";
            self.parsed(node, "a pattern", help, Pattern::parse)
        });
        let mut is_chosen = |key, choices: &[(&str, bool)]| {
            let word = fields.get(key).and_then(|node| self.name(node));
            word.and_then(|word| self.choice(&word, "choice", choices)).unwrap_or(false)
        };
        let matches_name = is_chosen("match", &[("value", false), ("name", true)]);
        let removes_item = is_chosen("remove", &[("value", false), ("element", true)]);
        if let Some((key, _)) =
            fields.entry("replace_with").filter(|_| matches_name || removes_item)
        {
            let message = "`replace_with` means nothing where the whole member or element goes";
            self.findings.reject("misplaced-option", &key.span, message, "remove it");
        }
        if let Some((key, _)) = fields.entry("remove")
            && fields.get("path").or(fields.get("pattern")).is_none()
        {
            self.findings.reject(
                "missing-key",
                &key.span,
                "`remove` needs `path` or `pattern`",
                "add one",
            );
        }
        let rule = Rule {
            matches_name,
            removes_item,
            labels: self.names(fields.get("label")),
            action,
            to: fields.get("to").and_then(|node| self.name(node)),
            when: self.sql(fields.get("when")),
            reason: fields.get("reason").and_then(|node| self.text(node)),
            replace_with: fields.get("replace_with").and_then(|node| self.expr(node)),
            columns: self.names(fields.get("columns")),
            delete_on_conflict: on_conflict.is_some(),
            is_tombstone: self.flag(fields.get("tombstone")).unwrap_or(false),
            writes: self.writes(&fields),
            pause: self.assignments(fields.get("pause")),
            retain_for: self.period(fields.get("retain_for")),
            retain_from: fields.get("retain_from").and_then(|node| self.name(node)),
            path,
            pattern,
            at: fields
                .get("at")
                .and_then(|node| self.stage(node, action, fields.get("retain_for").is_some())),
        };
        // If one of these could not be read, the rest of the rule would cause misleading findings.
        let lost = |key, is_read: bool| fields.get(key).is_some() && !is_read;
        let incomplete = lost("to", rule.to.is_some())
            || lost("when", rule.when.is_some())
            || lost("path", rule.path.is_some())
            || lost("pattern", rule.pattern.is_some());
        (fields.sound && !incomplete).then_some(rule)
    }

    pub(super) fn path(&mut self, node: Node<'a>) -> Option<At<JsonPath>> {
        let help = "write it as $.author.id, $.ids[*], $..user_id or $['odd key']";
        self.parsed(node, "a JSON path", help, JsonPath::parse)
    }

    fn check_options(&mut self, fields: &Fields<'a>, action: Action) {
        for (option, actions) in OPTIONS {
            if let Some((key, _)) = fields.entry(option)
                && !actions.is_empty()
                && !actions.contains(&action)
            {
                let message = format!("`{option}` means nothing for `{}`", action.name());
                let names: Vec<_> = actions.iter().map(|action| action.name()).collect();
                let help = format!("remove it, or use one of: {}", names.join(", "));
                self.findings.reject("misplaced-option", &key.span, message, help);
            }
        }
        for (option, other) in NEEDS {
            if let Some((key, _)) = fields.entry(option)
                && fields.sound
                && fields.get(other).is_none()
            {
                let (message, help) =
                    (format!("`{option}` needs `{other}`"), format!("add `{other}`"));
                self.findings.reject("missing-key", &key.span, message, help);
            }
        }
    }

    fn stage(&mut self, node: Node, action: Action, retains: bool) -> Option<Stage> {
        let word = self.name(node)?;
        let stages =
            [("request", Stage::Request), ("revoke", Stage::Revoke), ("retain", Stage::Retain)];
        let stage = self.choice(&word, "stage", &stages)?;
        let fits = match stage {
            Stage::Request => action == Action::Block,
            Stage::Revoke => matches!(action, Action::Delete | Action::Detach),
            Stage::Retain => !matches!(action, Action::Keep | Action::Block),
        };
        if stage == Stage::Revoke && retains {
            let help =
                "the request can still be cancelled after revoking; remove `at` or `retain_for`";
            return self.findings.error(
                "misplaced-option",
                &word.span,
                "a retention period cannot start at `revoke`",
                help,
            );
        }
        if !fits {
            let message = format!("`{}` cannot run at `{}`", action.name(), word.value);
            let help = "\"request\" goes with block, \"revoke\" with delete and detach, \
                        and \"retain\" with delete, detach and delete_target";
            return self.findings.error("misplaced-option", &word.span, message, help);
        }
        Some(stage)
    }
}

impl Rule {
    fn plain(action: Action) -> Self {
        Self {
            action,
            to: None,
            when: None,
            reason: None,
            replace_with: None,
            columns: Vec::new(),
            delete_on_conflict: false,
            is_tombstone: false,
            writes: Vec::new(),
            pause: Vec::new(),
            retain_for: None,
            retain_from: None,
            path: None,
            pattern: None,
            matches_name: false,
            removes_item: false,
            labels: Vec::new(),
            at: None,
        }
    }
}
