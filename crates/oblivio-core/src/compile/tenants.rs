//! Repeats the lines whose schema is a pattern, as in `tenant_*.notes`, for each schema that matches.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashSet};

use crate::finding::Findings;
use crate::policy::export::{ExportDecision, ExportEntry};
use crate::policy::{
    Assignment, At, ColumnRules, Expr, Fragment, Name, Policy, Recount, Space, quoted,
    quoted_length,
};
use crate::schema::{Schema, TableNames};

/// The most lines that the patterns of one policy stand for.
const MOST_LINES: usize = 200_000;

/// The policy with a line for each tenant in the place of each line that has a pattern.
pub fn for_tenants<'p>(
    policy: &'p Policy,
    schema: &Schema,
    findings: &mut Findings,
) -> Cow<'p, Policy> {
    let reasons = policy.ignored.iter().chain(&policy.skipped).map(|(place, _)| place);
    let mut places = (policy.rules.iter().map(Line::place))
        .chain(policy.spaces.iter().map(Line::place))
        .chain(policy.recounts.iter().map(Line::place))
        .chain(policy.export.iter().map(Line::place))
        .chain(reasons);
    if !places.any(|place| pattern_of(schema, place).is_some()) {
        return Cow::Borrowed(policy);
    }
    let mut repeater = Repeater { names: TableNames::of(schema), schema, findings, lines: 0 };
    Cow::Owned(Policy {
        rules: repeater.repeat(&policy.rules),
        spaces: repeater.repeat(&policy.spaces),
        recounts: repeater.repeat(&policy.recounts),
        export: repeater.repeat(&policy.export),
        ignored: repeater.repeat(&policy.ignored),
        skipped: repeater.repeat(&policy.skipped),
        ..policy.clone()
    })
}

/// The pattern that a name begins with, after that of its database.
pub fn pattern_of<'n>(schema: &Schema, name: &'n str) -> Option<&'n str> {
    let (first, _) = schema.split_name(name).1.split_once('.')?;
    first.contains('*').then_some(first)
}

/// Whether a schema has a name that fits, where `*` stands for any run of characters.
pub fn matches_pattern(pattern: &str, name: &str) -> bool {
    let mut parts = pattern.split('*');
    let (first, last) = (parts.next().unwrap_or_default(), parts.next_back().unwrap_or_default());
    let middle = name.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    middle
        .and_then(|middle| parts.try_fold(middle, |rest, part| Some(rest.split_once(part)?.1)))
        .is_some()
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

struct Repeater<'a> {
    schema: &'a Schema,
    names: TableNames<'a>,
    findings: &'a mut Findings,
    lines: usize,
}

impl Repeater<'_> {
    fn repeat<L: Line>(&mut self, lines: &[L]) -> Vec<L> {
        let spelt_out = HashSet::<_>::from_iter(lines.iter().map(|line| line.place().as_str()));
        let mut all = Vec::new();
        for line in lines {
            let place = line.place();
            let database = self.schema.split_name(place).0;
            let is_read = self.schema.databases.get(database).is_none_or(|it| !it.is_absent);
            let Some(pattern) = pattern_of(self.schema, place).filter(|_| is_read) else {
                all.push(line.clone());
                continue;
            };
            let tables = self.schema.tables.iter().filter(|table| table.database == database);
            let tables = tables.filter(|table| pattern != "*" || table.own_label() != table.name);
            let schemas = tables.filter_map(|table| table.namespace.as_deref());
            let schemas =
                BTreeSet::from_iter(schemas.filter(|name| matches_pattern(pattern, name)));
            let Some(first) = schemas.first() else {
                let message = format!("no schema matches `{pattern}`, so this line does nothing");
                let help = "check the pattern, unless the application has no tenant yet";
                self.findings.warn("no-tenant", &place.span, message, help);
                continue;
            };
            let named = |schema: &str| place.replacen(pattern, schema, 1);
            // A tenant that is being made or migrated may lack a table or the column.
            let others = line.other_places();
            let others =
                others.into_iter().filter(|it| pattern_of(self.schema, it) == Some(pattern));
            let needed = Vec::from_iter(others.chain([place]));
            let has_all = |schema: &str| {
                needed.iter().all(|it| self.exists(&it.replacen(pattern, schema, 1)))
            };
            let mut having = Vec::from_iter(schemas.iter().filter(|it| has_all(it)));
            if having.is_empty() {
                having.push(first);
            }
            let tenants = HashSet::from_iter(having.iter().map(|it| **it));
            having.retain(|schema| !spelt_out.contains(named(schema).as_str()));
            self.lines += having.len();
            if self.lines > MOST_LINES {
                let message = format!("the patterns stand for more than {MOST_LINES} lines");
                self.findings.reject("too-large", &place.span, message, "match fewer schemas");
                break;
            }
            let prefix = &place[..place.len() - self.schema.split_name(place).1.len()];
            for schema in having {
                let mut own = line.clone();
                let (names, findings) = (&self.names, &mut *self.findings);
                let (all_tables, schemas) = (self.schema, &tenants);
                own.settle(&mut Tenant {
                    prefix,
                    pattern,
                    schema,
                    schemas,
                    all_tables,
                    names,
                    findings,
                });
                all.push(own);
            }
        }
        all
    }

    /// Whether there is such a table, or such columns. `schema.*` always counts.
    fn exists(&self, place: &str) -> bool {
        let whole = place.strip_suffix(".*");
        let has_columns = |(at, _)| {
            self.names.find(&place[..at]).is_some_and(|table| {
                let has = |name: &str| self.schema.column_named(table, name.trim()).is_some();
                has(&place[at + 1..]) || place[at + 1..].split(',').all(has)
            })
        };
        whole.is_some_and(|name| !name.contains('.'))
            || self.names.find(whole.unwrap_or(place)).is_some()
            || place.match_indices('.').any(has_columns)
    }
}

/// One schema that a pattern stands for.
struct Tenant<'a> {
    /// The name of its database and a colon, if the line has those.
    prefix: &'a str,
    pattern: &'a str,
    schema: &'a str,
    /// All those that the line is for.
    schemas: &'a HashSet<&'a str>,
    all_tables: &'a Schema,
    names: &'a TableNames<'a>,
    findings: &'a mut Findings,
}

impl Tenant<'_> {
    fn name(&mut self, name: &mut Name) {
        let bare = name.strip_prefix(self.prefix).unwrap_or(name);
        let (first, rest) = bare.split_once('.').unwrap_or((bare, ""));
        if first == self.pattern {
            name.value = format!("{}{}.{rest}", self.prefix, self.schema);
        } else {
            self.ensure_unambiguous(first, name);
            self.ensure_no_tenant(first, name);
        }
    }

    /// Every tenant's rows would be judged by that one's.
    fn ensure_no_tenant<T>(&mut self, schema: &str, at: &At<T>) {
        if self.schemas.contains(schema) {
            let message = format!("this line is for every tenant, but names the schema `{schema}`");
            let help = format!("write `{}` in its place", self.pattern);
            self.findings.reject("no-target", &at.span, message, help);
        }
    }

    /// Leaves out the columns that this tenant's table has yet to get.
    fn columns(&self, table: &Name, columns: &mut Vec<Name>) {
        if let Some(table) = self.names.find(table) {
            columns.retain(|name| self.all_tables.column_named(table, name).is_some());
        }
    }

    /// A name without a schema means the table in the search path, which is often an empty model of
    /// the tenants' tables.
    fn ensure_unambiguous<T>(&mut self, table: &str, at: &At<T>) {
        if self.names.find(&format!("{}{}.{table}", self.prefix, self.schema)).is_some() {
            let own = quoted(&format!("{}.{table}", self.pattern));
            let message = format!("`{table}` does not say whether it is the tenant's own table");
            let help = format!("write {own} for the tenant's, or else name the table's schema");
            self.findings.reject("no-target", &at.span, message, help);
        }
    }

    fn sql(&mut self, sql: &mut At<Fragment>) {
        let (pattern, own) = (self.pattern, format!("\"{}\"", self.schema.replace('"', "\"\"")));
        let (mut rest, mut text, mut last) = (sql.sql(), String::new(), "");
        let mut tables = Vec::new();
        while let Some(first) = rest.chars().next() {
            let is_pattern = rest.strip_prefix(pattern).is_some_and(|it| it.starts_with('.'));
            let length = match first {
                // `count(t.*)` and `a * b` have no dot after the star.
                _ if is_pattern => pattern.len(),
                '\'' | '"' => quoted_length(rest, first).unwrap_or(rest.len()),
                _ if is_in_word(first) => rest.find(|c| !is_in_word(c)).unwrap_or(rest.len()),
                _ => first.len_utf8(),
            };
            let word;
            (word, rest) = rest.split_at(length);
            let name = match word.strip_prefix('"').and_then(|it| it.strip_suffix('"')) {
                Some(name) => name.replace("\"\"", "\""),
                None if is_pattern => word.to_owned(),
                None => word.to_lowercase(),
            };
            let is_schema = rest.starts_with('.');
            text += if is_schema && name == pattern { &own } else { word };
            if ["from", "join"].iter().any(|it| last.eq_ignore_ascii_case(it)) {
                tables.push((name, is_schema));
            }
            if !first.is_whitespace() {
                last = word;
            }
        }
        for (name, is_schema) in tables {
            match is_schema {
                true => self.ensure_no_tenant(&name, sql),
                false => self.ensure_unambiguous(&name, sql),
            }
        }
        match Fragment::parse(&text) {
            Ok(own) => sql.value = own,
            Err(why) => {
                let message = format!("this is no SQL for the schema `{}`: {why}", self.schema);
                self.findings.reject("bad-value", &sql.span, message, "rename that schema");
            }
        }
    }

    fn conditions<'c>(&mut self, all: impl IntoIterator<Item = &'c mut Option<At<Fragment>>>) {
        all.into_iter().flatten().for_each(|sql| self.sql(sql));
    }

    fn value(&mut self, value: &mut At<Expr>) {
        if let Expr::Sql(sql) = &value.value {
            let mut sql = At { value: sql.clone(), span: value.span.clone() };
            self.sql(&mut sql);
            value.value = Expr::Sql(sql.value);
        }
    }

    fn writes(&mut self, writes: &mut [Assignment]) {
        writes.iter_mut().for_each(|write| self.value(&mut write.value));
    }
}

/// Something in a policy that is about one table.
trait Line: Clone {
    fn place(&self) -> &Name;

    /// The other tables and columns without which it has nothing to do.
    fn other_places(&self) -> Vec<&Name> {
        Vec::new()
    }

    /// Puts the tenant's schema wherever the pattern stands.
    fn settle(&mut self, tenant: &mut Tenant);
}

impl Line for (Name, String) {
    fn place(&self) -> &Name {
        &self.0
    }

    fn settle(&mut self, tenant: &mut Tenant) {
        tenant.name(&mut self.0);
    }
}

impl Line for ColumnRules {
    fn place(&self) -> &Name {
        &self.place
    }

    fn other_places(&self) -> Vec<&Name> {
        // With several rules, the others still have work.
        match &self.rules[..] {
            [only] => only.to.iter().collect(),
            _ => Vec::new(),
        }
    }

    fn settle(&mut self, tenant: &mut Tenant) {
        tenant.name(&mut self.place);
        for At { value: rule, .. } in &mut self.rules {
            rule.to.iter_mut().for_each(|to| tenant.name(to));
            tenant.conditions([&mut rule.when]);
            rule.replace_with.iter_mut().for_each(|value| tenant.value(value));
            tenant.writes(&mut rule.writes);
            tenant.writes(&mut rule.pause);
        }
    }
}

impl Line for Space {
    fn other_places(&self) -> Vec<&Name> {
        vec![&self.members]
    }

    fn place(&self) -> &Name {
        &self.table
    }

    fn settle(&mut self, tenant: &mut Tenant) {
        tenant.name(&mut self.table);
        tenant.name(&mut self.members);
        tenant.conditions([&mut self.when, &mut self.order, &mut self.eligible, &mut self.owner]);
        self.promote.iter_mut().for_each(|writes| tenant.writes(writes));
    }
}

impl Line for Recount {
    fn place(&self) -> &Name {
        &self.counter
    }

    fn other_places(&self) -> Vec<&Name> {
        vec![&self.of]
    }

    fn settle(&mut self, tenant: &mut Tenant) {
        tenant.name(&mut self.counter);
        tenant.name(&mut self.of);
        tenant.conditions([&mut self.value, &mut self.when]);
    }
}

impl Line for ExportEntry {
    fn place(&self) -> &Name {
        &self.table
    }

    fn settle(&mut self, tenant: &mut Tenant) {
        tenant.name(&mut self.table);
        let ExportDecision::Rows(rows) = &mut self.decision else { return };
        tenant.conditions([&mut rows.when]);
        tenant.columns(&self.table, &mut rows.include);
        tenant.columns(&self.table, &mut rows.omit);
        rows.of.iter_mut().for_each(|link| tenant.name(&mut link.column));
        for link in rows.by.iter_mut().chain(&mut rows.of) {
            link.to.iter_mut().for_each(|to| tenant.name(to));
            tenant.conditions([&mut link.when]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::matches_pattern;

    #[test]
    fn a_star_stands_for_any_run_of_characters() {
        let fits =
            ["t_*", "*", "*_eu", "t*a*u", "t_acme_eu*"].map(|it| matches_pattern(it, "t_acme_eu"));
        let misfits =
            ["T_*", "*_us", "t*x*u", "t_acme_*_eu"].map(|it| matches_pattern(it, "t_acme_eu"));
        assert_eq!((fits, misfits), ([true; 5], [false; 4]));
    }
}
