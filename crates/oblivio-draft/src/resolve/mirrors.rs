//! Tables that copy another's rows: earlier versions, and the text in a full-text index.

use oblivio_core::schema::{ColumnId, TableId, TableKind};

use super::edges::{Edge, Evidence};
use crate::evidence::facts::Facts;
use crate::evidence::words::HISTORIES;

/// The edge from each copy to the row that it copies.
pub(crate) fn find(facts: &Facts) -> Vec<Edge> {
    let edge = |table| history(facts, table).or_else(|| full_text(facts, table));
    facts.tables().filter_map(edge).collect()
}

fn history(facts: &Facts, table: TableId) -> Option<Edge> {
    let noun = facts.noun(table);
    if !HISTORIES.iter().any(|word| noun.contains(word)) {
        return None;
    }
    let shared = |origin: TableId| {
        let key = facts.key_of(origin)?;
        let rest = noun.replacen(facts.last_word(origin), "_", 1);
        let is_named = rest != noun && rest.split('_').any(|word| HISTORIES.has(word));
        let columns = facts.columns(origin).filter(|(id, ..)| *id != key && is_named);
        let copies = columns.clone().filter(|(_, name, _)| facts.named(table, name).is_some());
        let (copies, all) = (copies.count(), columns.count());
        let link = link(facts, table, origin, key).filter(|_| origin != table)?;
        (copies > 0 && copies * 3 >= all * 2).then_some((copies, origin, link))
    };
    let (_, origin, link) = facts.tables().filter_map(shared).max()?;
    Edge::new(facts, table, link, origin, Evidence::Copy)
}

/// The column of a history that has the key of the row whose version it is.
fn link(facts: &Facts, table: TableId, origin: TableId, key: ColumnId) -> Option<ColumnId> {
    let is_new = |id: &ColumnId| facts.named(origin, facts.name(table, *id)).is_none();
    let names = [facts.last_word(origin), "original", "record"].map(|it| format!("{it}_id"));
    let own = names.iter().filter_map(|name| facts.named(table, name)).find(is_new);
    own.or(facts.named(table, facts.name(origin, key)).filter(|id| facts.table(table).key != [*id]))
}

/// An index of SQLite that no trigger keeps in step, and whose `rowid` is its row's key.
fn full_text(facts: &Facts, table: TableId) -> Option<Edge> {
    let index = Some(facts.table(table)).filter(|it| it.kind == TableKind::Virtual)?;
    let [rowid] = index.identity[..] else { return None };
    let is_origin = |origin: &TableId| {
        let found = facts.table(*origin);
        let copied =
            facts.columns(table).map(|(id, name, _)| Some((id, facts.named(*origin, name)?)));
        let (Some(copied), Some(key)) = (copied.collect::<Option<Vec<_>>>(), facts.key_of(*origin))
        else {
            return false;
        };
        let rows = Vec::from_iter(facts.sample.rows(table).iter().take(5));
        let keys = Vec::from_iter(rows.iter().map(|row| &row[rowid]));
        let agrees = facts.rows_with(*origin, key, &keys).into_iter().flatten().all(|original| {
            let mut copies = rows.iter().filter(|row| row[rowid] == original[key]);
            copies.all(|copy| copied.iter().any(|(own, theirs)| copy[*own] == original[*theirs]))
        });
        found.kind == TableKind::Table
            && facts.noun(table).contains(facts.last_word(*origin))
            && !found.triggers.as_ref().is_some_and(|text| text.contains(&index.name))
            && agrees
    };
    let origin = index.stale_index_of.or_else(|| facts.tables().find(is_origin))?;
    Edge::new(facts, table, rowid, origin, Evidence::Copy)
}
