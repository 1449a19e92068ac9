//! Decides where each column points: by its foreign key, or else by its strongest claim that stands.

use std::collections::BTreeMap;

use oblivio_core::naming::is_address;
use oblivio_core::schema::{ColumnId, Kind, TableId};

use super::claims::{Candidate, Claim, Strength, is_login};
use super::edges::{Edge, Evidence, agreement, fits};
use super::tables::TableNames;
use crate::evidence::names::stem;

/// Columns that are named like references and are none, each with the reason.
pub(crate) type Rejected = BTreeMap<(TableId, ColumnId), String>;

/// Rows outlive their parents where no foreign key guards them, so some values may be missing.
const ENOUGH_AGREEMENT: f64 = 0.5;

/// Every foreign key, and every other column that seems to point.
/// A column that is only named like a reference goes into `rejected`.
pub(crate) fn find(
    names: &TableNames,
    rejected: &mut Rejected,
    is_typed: impl Fn(TableId, ColumnId) -> bool,
) -> Vec<Edge> {
    let (facts, mut edges) = (names.facts, Vec::new());
    for table in facts.tables() {
        for key in &facts.table(table).foreign_keys {
            let name = facts.name(table, key.columns[key.columns.len() - 1]);
            let is_known = |edge: &Edge| {
                (edge.table, &edge.columns, edge.parent) == (table, &key.columns, key.parent)
            };
            if !edges.iter().rev().take_while(|edge: &&Edge| edge.table == table).any(is_known) {
                edges.push(Edge {
                    table,
                    columns: key.columns.clone(),
                    parent: key.parent,
                    key: key.parent_columns.clone(),
                    evidence: Evidence::ForeignKey,
                    stem: stem(name).unwrap_or(name).to_owned(),
                    is_list: false,
                    when: None,
                    type_names: Vec::new(),
                });
            }
        }
        for (id, _, column) in facts.columns(table) {
            let is_own_key = (table, id) == (facts.accounts, facts.key);
            if facts.table(table).is_in_foreign_key(id)
                || is_own_key
                || column.generated
                || is_address(column)
                || is_typed(table, id)
            {
                continue;
            }
            match rank(Candidate { names, table, id }) {
                Ok(edge) => edges.extend(edge),
                Err(why) => {
                    rejected.insert((table, id), why.to_owned());
                }
            }
        }
    }
    edges
}

/// The error says why the strongest claim falls, if all of them do.
fn rank(column: Candidate) -> Result<Option<Edge>, &'static str> {
    let (mut claims, mut why) = (column.claims(), None);
    claims.sort_by_key(|claim| std::cmp::Reverse(claim.strength));
    for claim in claims {
        // A provider's id for the person may well equal the account id.
        if claim.strength == Strength::Chance && why.is_some() {
            break;
        }
        match weigh(column, claim) {
            Ok(None) => {}
            Ok(edge) => return Ok(edge),
            Err(reason) if claim.strength > Strength::Chance => why = why.or(Some(reason)),
            Err(_) => {}
        }
    }
    why.map_or(Ok(None), Err)
}

/// Holds a claim against the objections, the types and the values. `None` if the types rule it out.
fn weigh(
    column @ Candidate { names, table, id }: Candidate,
    claim: Claim,
) -> Result<Option<Edge>, &'static str> {
    let (facts, Claim { parent, strength }) = (names.facts, claim);
    let (name, kind) = (facts.name(table, id), facts.column(table, id).kind);
    if let Some(why) = column.objection(claim) {
        return Err(why);
    }
    let Some(mut edge) = Edge::new(facts, table, id, parent, Evidence::Name) else {
        return Ok(None);
    };
    if name.ends_with("_ids") {
        return match facts
            .sample
            .texts(table, id)
            .all(|text| text.starts_with('[') || text == "null")
        {
            true => Ok(kind.holds_text().then_some(Edge { is_list: true, ..edge })),
            false => Err("a list that is not JSON, which no rule can edit"),
        };
    }
    if !fits(facts, kind, parent) {
        return Ok(None);
    }
    if is_login(name) {
        let role = name.strip_suffix("_username").or(name.strip_suffix("_name"));
        role.unwrap_or("user").clone_into(&mut edge.stem);
    }
    let key_kind = facts.column(parent, edge.key[0]).kind;
    let is_alike = kind == key_kind || kind == Kind::Untyped || key_kind == Kind::Uuid;
    let is_plain = strength >= Strength::Plain;
    let is_keyed_by_name = is_login(facts.name(parent, edge.key[0]));
    edge.evidence = match agreement(facts, &edge) {
        Some(share) if share >= ENOUGH_AGREEMENT && strength == Strength::Chance => Evidence::Data,
        Some(share) if share >= ENOUGH_AGREEMENT => Evidence::Name,
        Some(_) if is_plain && is_alike && stem(name) == Some(facts.last_word(parent)) => {
            Evidence::Name
        }
        Some(_) => return Err("its values are not keys of that table"),
        None if strength == Strength::Chance => return Ok(None),
        None if is_plain && (is_alike || parent == facts.accounts) => Evidence::Name,
        None if is_alike && (stem(name).is_some() || kind != Kind::Text || is_keyed_by_name) => {
            Evidence::Guess
        }
        None => return Err("its type says that it is more likely a name than a key"),
    };
    Ok(Some(edge))
}
