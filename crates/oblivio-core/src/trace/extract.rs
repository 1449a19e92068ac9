//! Reads the traces in a person's rows.

use std::collections::{BTreeMap, BTreeSet};

use heck::ToSnakeCase;

use super::{Trace, TraceKind, Traces, shapes};
use crate::cell::{Allowance, Content, Document, Expect, Node};
use crate::matching::{NO_NAME, fold};
use crate::naming::{Detail, Tie, Words, ends_in, is_about_another, is_role, singular};
use crate::plan::{Details, Plan};
use crate::policy::Expr;
use crate::schema::{ColumnId, TableId};
use crate::token::UNIQUE;
use crate::value::Value;

/// With more different values than this in one column of their rows, it is an address book.
const MOST_OWN_VALUES: usize = 4;
/// What is read of one column, beyond which the bound on traces has long been reached.
const MOST_VALUES_OF_A_COLUMN: usize = 150;
/// Anyone can give someone else's address, until it is confirmed.
const UNCONFIRMED: Words = Words("unconfirmed unverified pending");
/// Words before `email`, `phone` or `address` that leave it the person's own.
const OWN: Words = Words(
    "home work office mobile cell personal private public main primary secondary alt alternate \
     alternative backup recovery other contact billing bill shipping ship delivery postal mailing \
     street old new previous former last current original normalized normalised canonical verified \
     confirmed login account customer buyer payer member subscriber patient client profile \
     notification receipt sms mfa otp two factor from to",
);
/// A member with such a name holds what its parent's name says.
const VERSIONS: Words = Words("old new before after from to value values previous current");

/// A row, and the way in which it is tied to the person.
pub struct Row<'a> {
    /// Its table.
    pub table: TableId,
    /// Its columns that are about the person.
    pub details: &'a Details,
    /// Its cell in each of those.
    pub cells: &'a [Value],
}

/// A cell, or a part of one, with what its name says.
struct Field {
    detail: Detail,
    value: Value,
    column: ColumnId,
    /// Whether it is the whole cell.
    is_whole: bool,
    is_unconfirmed: bool,
    /// Fields that lie side by side have the same number.
    record: usize,
}

/// Gathers one person's traces. It must get the account's own row first.
pub struct Extractor<'a> {
    plan: &'a Plan,
    /// The words of each name that the account has had.
    names: Vec<Vec<String>>,
    found: BTreeMap<(usize, TableId, ColumnId, TraceKind), Found>,
}

#[derive(Default)]
struct Found {
    traces: Vec<Trace>,
    seen: BTreeSet<String>,
    may_be_of_others: bool,
}

impl<'a> Extractor<'a> {
    /// One that has found nothing yet.
    pub fn new(plan: &'a Plan) -> Self {
        Self { plan, names: Vec::new(), found: BTreeMap::new() }
    }

    /// Reads a row.
    pub fn add(&mut self, Row { table, details, cells }: Row) {
        let (tie, mut fields) = (details.tie, Vec::new());
        for (&(column, detail), value) in details.columns.iter().zip(cells) {
            let name = self.plan.table(table).columns[column].name.to_snake_case();
            let is_unconfirmed = UNCONFIRMED.occur_in(&name)
                || self.is_conditional(table, column)
                || self.may_be_of_a_thing(tie, detail, &name);
            let field = Field {
                detail,
                value: value.clone(),
                column,
                is_whole: true,
                is_unconfirmed,
                record: 0,
            };
            let read = |bytes| Document::read(bytes, Expect::Anything, &mut Allowance::default());
            match value.as_bytes().and_then(|bytes| read(bytes).ok().flatten()) {
                Some(document) => parts(
                    &document.root,
                    &Field { record: fields.len() + 1, ..field },
                    tie,
                    &mut fields,
                ),
                None if detail != Detail::Unknown || tie != Tie::Holder => fields.push(field),
                None => {}
            }
        }
        fields.sort_by_key(|field| field.record);
        for record in fields.chunk_by(|a, b| a.record == b.record) {
            self.add_record(table, tie, record);
        }
    }

    /// Whether a column such as `pharmacy_phone` may say how to reach something else.
    fn may_be_of_a_thing(&self, tie: Tie, detail: Detail, name: &str) -> bool {
        let is_contact = matches!(detail, Detail::Email | Detail::Phone | Detail::Street);
        let prefix = Detail::named(name).filter(|_| is_contact).map_or("", |(_, prefix)| prefix);
        let accounts = singular(&self.plan.table(self.plan.subject.table).name);
        let is_own = |word: &str| {
            word.is_empty() || OWN.has(word) || is_role(word) || ends_in(&accounts, word)
        };
        let is_a_table = || self.plan.schema.tables.iter().any(|it| singular(&it.name) == prefix);
        !prefix.split('_').all(is_own) && (tie != Tie::Account || is_a_table())
    }

    /// Whether the policy takes only some of the column's values for identifiers.
    fn is_conditional(&self, table: TableId, column: ColumnId) -> bool {
        let sources = self.plan.subject.identifiers.iter().flat_map(|it| &it.sources);
        let mut own = sources.filter(|it| it.table == table && it.columns == [column]).peekable();
        own.peek().is_some() && own.all(|it| it.when.is_some())
    }

    fn add_record(&mut self, table: TableId, tie: Tie, fields: &[Field]) {
        let mut found = Vec::new();
        for field in fields {
            let traces = shapes::traces(field.detail, &field.value).into_iter();
            found.extend(traces.map(|(kind, value)| (kind, value, vec![field])));
        }
        let named = |detail| fields.iter().filter(move |field| field.detail == detail);
        for (first, last) in named(Detail::FirstName).zip(named(Detail::LastName)) {
            let name =
                [first, last].map(|it| it.value.as_str().unwrap_or_default().trim()).join(" ");
            let traces = shapes::traces(Detail::FullName, &name.as_str().into()).into_iter();
            found.extend(traces.map(|(kind, value)| (kind, value, vec![first, last])));
        }
        found.retain(|(_, value, _)| !self.is_written_by_policy(value));

        let names = found.iter().filter(|(kind, ..)| *kind == TraceKind::Name);
        let names = Vec::from_iter(names.map(|(_, name, _)| words(name)));
        let is_surely_theirs = matches!(tie, Tie::Account | Tie::Topic);
        if is_surely_theirs && self.names.len() < MOST_VALUES_OF_A_COLUMN {
            self.names.extend(names.iter().cloned());
        }
        // An order can be a gift, and an address book has other people's addresses.
        let has_other_name = !is_surely_theirs
            && !self.names.is_empty()
            && names.iter().any(|name| self.names.iter().all(|own| !is_same_name(own, name)));
        for (kind, value, from) in found {
            let is_contact = matches!(
                kind,
                TraceKind::Email
                    | TraceKind::Name
                    | TraceKind::Phone
                    | TraceKind::Street
                    | TraceKind::UserName
            );
            let source =
                from.iter().filter(|it| it.is_whole && it.value.to_text().len() <= value.len() + 2);
            let source = source.map(|it| self.plan.table(table).place(&[it.column])).collect();
            let is_weak = from[0].is_unconfirmed || (is_contact && has_other_name);
            let rank =
                [Tie::Account, Tie::Description].iter().position(|it| *it == tie).unwrap_or(2);
            let column = self.found.entry((rank, table, from[0].column, kind)).or_default();
            column.may_be_of_others |= is_contact && !is_surely_theirs;
            if column.traces.len() < MOST_VALUES_OF_A_COLUMN && column.seen.insert(fold(&value)) {
                column.traces.push(Trace { kind, value, is_weak, source });
            }
        }
    }

    /// What an erasure or a suspension writes names nobody.
    fn is_written_by_policy(&self, value: &str) -> bool {
        let (subject, rules) =
            (&self.plan.subject, self.plan.references.iter().flat_map(|it| &it.rules));
        let writes =
            rules.flat_map(|rule| &rule.writes).chain(&subject.tombstone).chain(&subject.suspend);
        value == NO_NAME
            || writes.into_iter().any(|write| match &write.value {
                Expr::Literal(written) => written.as_str() == Some(value),
                Expr::Unique(template) => {
                    template.split_once(UNIQUE).is_some_and(|(before, after)| {
                        template != UNIQUE && value.starts_with(before) && value.ends_with(after)
                    })
                }
                Expr::Boolean(_) | Expr::Sql(_) => false,
            })
    }

    /// Adds what it has found to `traces`, those of the account's own row first.
    pub fn finish(self, traces: &mut Traces) {
        for Found { traces: found, may_be_of_others, .. } in self.found.into_values() {
            let is_book = may_be_of_others && found.len() > MOST_OWN_VALUES;
            for trace in found {
                traces.add(Trace { is_weak: trace.is_weak || is_book, ..trace });
            }
        }
    }
}

fn words(name: &str) -> Vec<String> {
    fold(name).split([' ', ',']).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// Whether one has all the words of the other, as with a middle name or a title.
fn is_same_name(a: &[String], b: &[String]) -> bool {
    a.iter().all(|word| b.contains(word)) || b.iter().all(|word| a.contains(word))
}

/// Adds the fields in a document's node. `above` has what the names around the node have said.
fn parts(node: &Node, above: &Field, tie: Tie, fields: &mut Vec<Field>) {
    let like =
        |detail, record| Field { detail, value: Value::Null, is_whole: false, record, ..*above };
    match node.innermost() {
        Content::List(items) => {
            for item in items {
                // A list of records is seldom about one person.
                let is_record = matches!(item.innermost(), Content::Map(_));
                let is_unconfirmed =
                    above.is_unconfirmed || (is_record && above.detail == Detail::Unknown);
                let record = if is_record { fields.len() + 1 } else { above.record };
                parts(item, &Field { is_unconfirmed, ..like(above.detail, record) }, tie, fields);
            }
        }
        Content::Map(members) => {
            let named =
                Vec::from_iter(members.iter().map(|it| (it.name().to_snake_case(), &it.value)));
            let has_email = named.iter().any(|(name, _)| name == "email");
            let record = fields.len() + 1;
            for (name, value) in named {
                let detail = match (Detail::named(&name), name.as_str()) {
                    (Some((_, prefix)), _) if is_about_another(prefix, "") => continue,
                    (Some((detail, _)), _) => detail,
                    (_, "name")
                        if has_email || (tie == Tie::Topic && above.detail == Detail::Unknown) =>
                    {
                        Detail::FullName
                    }
                    (_, "sub") => Detail::ProviderId,
                    _ if VERSIONS.has(&name) && above.detail != Detail::Unknown => above.detail,
                    _ if is_about_another(&name, "") => continue,
                    _ => Detail::Unknown,
                };
                let record = if VERSIONS.has(&name) { above.record } else { record };
                parts(value, &like(detail, record), tie, fields);
            }
        }
        // Only in the account's own row does the shape of a value say whose it is.
        _ if above.detail == Detail::Unknown && tie != Tie::Account => {}
        _ => {
            let value = node.text().unwrap_or_default().into();
            fields.push(Field { value, ..like(above.detail, above.record) });
        }
    }
}
