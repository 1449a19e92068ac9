//! Repeats the lines whose schema is a pattern, as in `tenant_*.notes`, for each schema that matches.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashSet};

use crate::finding::Findings;
use crate::policy::export::{ExportDecision, ExportEntry};
use crate::policy::{
    Assignment, At, ColumnRules, Expr, Fragment, Name, Policy, Recount, Space, quoted,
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
            // A tenant that is being made or migrated may lack the table or the column.
            let mut having = Vec::from_iter(schemas.iter().filter(|it| self.exists(&named(it))));
            if having.is_empty() {
                having.push(first);
            }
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
                own.settle(&mut Tenant { prefix, pattern, schema, names, findings });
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
        let (pattern, schema) =
            (self.pattern, format!("\"{}\".", self.schema.replace('"', "\"\"")));
        let text = sql.sql().replace(&format!("\"{pattern}\"."), &format!("{pattern}."));
        let words = Vec::from_iter(text.split(|c: char| c.is_whitespace() || "(),".contains(c)));
        let words = Vec::from_iter(words.into_iter().filter(|word| !word.is_empty()));
        for pair in words.windows(2) {
            if ["from", "join"].iter().any(|word| pair[0].eq_ignore_ascii_case(word)) {
                let table = match pair[1].starts_with('"') {
                    true => pair[1].trim_matches('"').to_owned(),
                    false => pair[1].to_lowercase(),
                };
                self.ensure_unambiguous(&table, sql);
            }
        }
        match Fragment::parse(&text.replace(&format!("{pattern}."), &schema)) {
            Ok(own) => sql.value = own,
            Err(why) => {
                let message = format!("this is no SQL for the schema `{}`: {why}", self.schema);
                self.findings.reject(
                    "bad-value",
                    &sql.span,
                    message,
                    "keep the pattern out of quotes",
                );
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
