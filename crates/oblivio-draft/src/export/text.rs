//! Writes the sections of `[export]`, and edits those that a policy has.

use oblivio_core::policy::{bare_key, quoted};
use oblivio_core::schema::{ColumnId, Schema, Table};
use toml_edit::{Array, Document, DocumentMut, Item, TableLike, Value, value};

use super::rows::{Extent, Link, Rows};
use crate::render::WIDTH;
use crate::rules::proposal::{Line, inline};

const LISTS: [&str; 2] = ["include", "omit"];

/// `source` with `sections` above `[rules]`, which stays last so that a rule can be added at the end.
pub(super) fn before_rules(source: &str, sections: &str) -> String {
    let document = Document::parse(source).ok();
    let rules = document.as_ref().and_then(|it| it.get("rules")?.as_table());
    let header = rules.filter(|it| !it.is_implicit() && !it.is_dotted()).and_then(|it| it.span());
    let Some(start) = header.map(|span| span.start) else {
        return [
            source,
            if source.ends_with('\n') || sections.is_empty() { "" } else { "\n" },
            sections,
        ]
        .concat();
    };
    // The comments right above the header stay with it, and so does the empty line above those.
    let above = source[..start].split_inclusive('\n').rev();
    let comments =
        above.take_while(|line| line.trim_start().starts_with('#') || !line.ends_with('\n'));
    let start = start - comments.map(str::len).sum::<usize>();
    let gap = ["\n\n", "\n\r\n"].iter().find(|it| source[..start].ends_with(**it));
    let (head, tail) = source.split_at(start - gap.map_or(0, |it| it.len() - 1));
    [head, sections, tail].concat()
}

/// `key = [...]`, with its items on lines of their own, so that an update only adds lines.
fn list(key: &str, items: &[String]) -> String {
    let mut lines = vec![String::new()];
    for item in items {
        match lines.last_mut() {
            Some(line) if line.is_empty() || line.len() + item.len() + 4 < WIDTH => {
                *line += &format!(" {item},")
            }
            _ => lines.push(format!(" {item},")),
        }
    }
    format!("{key} = [\n {}\n]\n", lines.join("\n "))
}

fn links(key: &str, links: &[Link]) -> String {
    let entry = |Link { column, to, when }: &Link| match (to, when) {
        (None, None) => quoted(column),
        _ => {
            let options = [("column", Some(column)), ("to", to.as_ref()), ("when", when.as_ref())];
            inline(&Vec::from_iter(
                options.iter().filter_map(|(key, it)| Some(((*key).to_owned(), quoted((*it)?)))),
            ))
        }
    };
    match links {
        [] => String::new(),
        [only] => format!("{key} = {}\n", entry(only)),
        _ => list(key, &Vec::from_iter(links.iter().map(entry))),
    }
}

pub(super) fn section(
    table: &Table,
    rows: &Rows,
    include: &[ColumnId],
    omit: &[ColumnId],
) -> String {
    let why = match rows.extent {
        Extent::Own => "",
        Extent::Written => "what they made",
        Extent::Deed => "what they did, without what it was done to",
        Extent::Outline => "its text may be other people's",
        Extent::Name => "what they are a member of",
        Extent::Access => "only what is known to be no secret",
    };
    let names =
        |ids: &[ColumnId]| Vec::from_iter(ids.iter().map(|id| quoted(&table.columns[*id].name)));
    [
        "\n".to_owned(),
        Line::new(format!("[export.{}]", bare_key(&table.label)), why).render(""),
        links("by", &rows.by),
        links("of", &rows.of),
        list("include", &names(include)),
        if omit.is_empty() { String::new() } else { list("omit", &names(omit)) },
    ]
    .concat()
}

fn export(document: &mut DocumentMut) -> Option<&mut dyn TableLike> {
    document.get_mut("export")?.as_table_like_mut()
}

/// Adds a column to its table's `include` or `omit`. Where that cannot be found, `check` reports it.
pub(super) fn add_column(document: &mut DocumentMut, table: &Table, id: ColumnId, is_copied: bool) {
    let mut add = || {
        let export = export(document)?;
        let entry = match &table.namespace {
            Some(schema) if !export.contains_key(&table.label) => {
                export.get_mut(schema)?.as_table_like_mut()?.get_mut(&table.name)?
            }
            _ => export.get_mut(&table.label)?,
        };
        let list = entry
            .as_table_like_mut()?
            .entry(LISTS[usize::from(!is_copied)])
            .or_insert(value(Array::new()));
        if let Some(only) = list.as_str() {
            *list = value(Array::from_iter([only]));
        }
        let (list, name) = (list.as_array_mut()?, Value::from(&table.columns[id].name));
        if list.is_empty() {
            list.set_trailing("\n");
            list.set_trailing_comma(true);
        }
        match list.trailing().as_str().is_some_and(|it| it.contains('\n')) {
            true => list.push_formatted(name.decorated("\n  ", "")),
            false => list.push(name),
        }
        Some(())
    };
    add();
}

/// Removes the tables and the columns that the schema no longer has. A copy cannot have them anyway.
pub(super) fn drop_lost_names(schema: &Schema, document: &mut DocumentMut) {
    let Some(export) = export(document) else { return };
    let is_schema = |name: &str| {
        let (database, name) = schema.split_name(name);
        let mut own = schema.tables.iter().filter(|it| it.database == database);
        own.any(|it| it.namespace.as_deref() == Some(name))
    };
    for name in Vec::from_iter(export.iter().map(|(name, _)| name.to_owned())) {
        let Some(table) = schema.table_named(&name) else {
            if !is_schema(&name) && !name.contains('*') {
                export.remove(&name);
            }
            continue;
        };
        let Some(entry) = export.get_mut(&name).and_then(Item::as_table_like_mut) else { continue };
        for list in LISTS {
            let names = entry.get_mut(list).and_then(Item::as_array_mut).into_iter();
            names.for_each(|names| {
                names.retain(|it| {
                    it.as_str().is_none_or(|it| schema.column_named(table, it).is_some())
                })
            });
        }
    }
}
