//! References that no foreign key could declare: polymorphic pairs, JSON, patterns and addresses.

use serde_json::{Value as Json, json};

use super::Draft;
use super::edges::stored_as;
use super::tables::ADDRESSES;
use crate::model::condition::Condition;
use crate::model::database::{ACCOUNTS, Kind, Value};
use crate::model::embedded::{self, Path, Pattern};
use crate::model::policy::{Action, Aliases, Place, Reference, Rule, Target};

/// Further addresses, and whether each is verified. The first two make one that is shared.
const ALIASES: [(&str, bool); 7] = [
    ("family@home.test", true),
    ("Family@home.test", true),
    ("w1@work.test", true),
    (" W2@work.test ", true),
    ("w3@work.test", true),
    ("guest@other.test", false),
    ("", true),
];

const PATHS: [Path; 5] =
    [Path::Elements, Path::ListMember, Path::NestedMember, Path::OddMember, Path::AnyDepth];

/// Each pattern, with texts that it matches and texts that it nearly does.
const KEY_PATTERNS: [(&str, &[&str]); 4] = [
    ("of:{}:*", &["of:{}:posts", "of:{}:", "xof:{}:a", "of:{}"]),
    ("a_b%/{}", &["a_b%/{}", "a_b%/{}", "axby/{}", "a_b%/{}/x"]),
    ("*[{}]*", &["[{}]", "see [{}] and [{}]", "see ({})"]),
    ("*#{}*", &["#{}", "see #{}, #{}.", "#{}.5 #{}", "#{}x"]),
];

const ADDRESS_TEXTS: [&str; 5] =
    ["{}", "mailed <{}>, then {}.", "to {} today", "to x.{} and {}", "to {}.org"];

impl Draft<'_> {
    pub(super) fn add_indirect_references(&mut self) {
        let kinds: [fn(&mut Self, usize); 5] = [
            Self::add_polymorphic_pair,
            Self::add_json,
            Self::add_key_pattern,
            Self::add_address,
            Self::add_address_pattern,
        ];
        for add in kinds {
            if self.chance(25) {
                let table = self.pick(&self.ordinary.clone());
                add(self, table);
            }
        }
    }

    pub(super) fn add_aliases(&mut self) {
        let table = self.add_table("aliases", ALIASES.len());
        let accounts: Vec<_> = ALIASES.map(|_| Some(self.some_row(ACCOUNTS))).into();
        let user = self.add_fixed_reference(table, "holder", ACCOUNTS, &accounts, Action::Delete);
        let address =
            self.add_column(table, "address", Kind::Text, false, |_, row| ALIASES[row].0.into());
        let verified = self.add_column(table, "verified", Kind::Integer, false, |_, row| {
            Value::Integer(ALIASES[row].1.into())
        });
        self.add_contents(table);
        self.policy.aliases = Some(Aliases {
            table,
            user,
            address,
            when: Condition::Equals(verified, Value::Integer(1)),
        });
    }

    fn add_polymorphic_pair(&mut self, table: usize) {
        let mut targets = vec![self.simple_target(), self.simple_target(), ACCOUNTS];
        targets.sort_unstable();
        targets.dedup();
        let integers = targets.iter().all(|&t| self.key_kind(t) == Kind::Integer);
        let kind = match integers && self.chance(50) {
            true => Kind::Integer,
            false => Kind::Text,
        };
        let label = |target: usize| Value::Text(format!("Type{target}"));
        let rows = self.db.tables[table].rows.len();
        let chosen: Vec<_> = (0..rows).map(|_| self.pick(&targets)).collect();
        let name = self.column_name(table, "kind");
        let which =
            self.add_column(table, &name, Kind::Text, false, |draft, row| match draft.chance(15) {
                true => "Other".into(),
                false => label(chosen[row]),
            });
        let name = self.column_name(table, "object");
        let column = self.add_column(table, &name, kind, true, |draft, row| {
            let key = draft.some_key(chosen[row]);
            match draft.chance(10) {
                true => draft.near_miss(&key, kind),
                false => stored_as(&key, kind),
            }
        });
        let actions = [Action::Delete, Action::Delete, Action::Detach, Action::Keep];
        let mut rules = Vec::new();
        for target in targets {
            let is_type = Condition::Equals(which, label(target));
            let target = self.key_of(target);
            for mut rule in self.rule_list(table, &target, Place::Column, &actions, false) {
                rule.when = Some(match rule.when {
                    Some(when) => Condition::Both(is_type.clone().into(), when.into()),
                    None => is_type.clone(),
                });
                rules.push(rule);
            }
        }
        self.add_undeclared(table, column, rules);
    }

    fn add_json(&mut self, table: usize) {
        let (target, path) = (self.simple_target(), self.pick(&PATHS));
        let kind = self.pick(&[Kind::Json, Kind::JsonText]);
        let name = self.column_name(table, "meta");
        let column = self.add_column(table, &name, kind, true, |draft, _| {
            let document = draft.document(path, target);
            match draft.rng.u8(..10) {
                0 => Value::Null,
                1 if kind == Kind::JsonText => Value::Text(format!("not JSON: {document}")),
                2 => "{}".into(),
                3 => Value::Text(format!("{document:#}").replace('\n', "")),
                _ => Value::Text(document.to_string()),
            }
        });
        self.add_inner_rules(table, column, self.key_of(target), Place::Path(path));
    }

    /// Keys at the path, and others beside it that must be left.
    fn document(&mut self, path: Path, target: usize) -> Json {
        let [a, b, c] = [(); 3].map(|()| embedded::json(&self.some_key(target)));
        let list = Json::from(&[a.clone(), b.clone(), c.clone()][..self.rng.usize(..=3)]);
        match path {
            Path::Elements => list,
            Path::ListMember => json!({ "list": list, "size": a }),
            Path::NestedMember => json!({ "by": { "who": a, "size": b }, "who": c }),
            Path::OddMember => json!({ "odd key": a, "odd": b }),
            Path::AnyDepth => json!({ "who": a, "steps": [{ "who": b }, { "size": c }] }),
        }
    }

    fn add_key_pattern(&mut self, table: usize) {
        let (target, (pattern, texts)) = (self.simple_target(), self.pick(&KEY_PATTERNS));
        let column = self.add_lines(table, texts, |draft| draft.some_key(target));
        let place = Place::Pattern(Pattern(pattern));
        self.add_inner_rules(table, column, self.key_of(target), place);
    }

    fn add_address_pattern(&mut self, table: usize) {
        let column = self.add_lines(table, &ADDRESS_TEXTS, Self::some_address);
        let place = Place::Pattern(Pattern("*{}*"));
        self.add_inner_rules(table, column, Target::Email, place);
    }

    fn add_address(&mut self, table: usize) {
        let texts = ["{}", "{}", "{}", "{}", " {} ", "x{}", ""];
        let column = self.add_lines(table, &texts, Self::some_address);
        let actions = [Action::Delete, Action::Delete, Action::Detach];
        let rules = self.rule_list(table, &Target::Email, Place::Column, &actions, false);
        self.add_undeclared(table, column, rules);
    }

    /// A column of `texts`, with a fresh `value` for each `{}`.
    fn add_lines(
        &mut self,
        table: usize,
        texts: &[&str],
        value: impl Fn(&mut Self) -> Value,
    ) -> usize {
        let name = self.column_name(table, "line");
        self.add_column(table, &name, Kind::Text, true, |draft, _| {
            if draft.chance(8) {
                return Value::Null;
            }
            let mut text = draft.pick(texts).to_owned();
            while text.contains("{}") {
                text = text.replacen("{}", &value(draft).text().unwrap_or_default(), 1);
            }
            Value::Text(text)
        })
    }

    fn add_inner_rules(&mut self, table: usize, column: usize, target: Target, place: Place) {
        let actions = [Action::Detach, Action::Detach, Action::Delete];
        let rules = self.rule_list(table, &target, place, &actions, false);
        self.add_undeclared(table, column, rules);
    }

    fn add_undeclared(&mut self, table: usize, column: usize, rules: Vec<Rule>) {
        self.policy.references.push(Reference {
            table,
            columns: vec![column],
            declared: false,
            rules,
        });
    }

    fn some_address(&mut self) -> Value {
        let address = match self.policy.aliases.is_some() && self.chance(50) {
            true => self.pick(&ALIASES).0.trim(),
            false => ADDRESSES[self.some_row(ACCOUNTS).row],
        };
        match self.chance(30) {
            true => Value::Text(address.to_uppercase()),
            false => address.into(),
        }
    }

    /// A table whose key is one column.
    fn simple_target(&mut self) -> usize {
        let mut tables = self.keyed.clone();
        tables.retain(|&table| self.db.tables[table].key.len() == 1);
        tables.push(ACCOUNTS);
        self.pick(&tables)
    }

    fn some_key(&mut self, table: usize) -> Value {
        let row = self.some_row(table);
        self.db.key(row).remove(0)
    }

    pub(super) fn key_of(&self, table: usize) -> Target {
        let columns = self.db.tables[table].key.clone();
        Target::Rows { table, columns }
    }

    pub(super) fn key_kind(&self, table: usize) -> Kind {
        let table = &self.db.tables[table];
        table.columns[table.key[0]].kind
    }
}
