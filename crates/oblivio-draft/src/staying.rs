//! Decides each personal column that a policy would leave in a row that stays, as `check` asks.

use std::collections::BTreeMap;

use oblivio_core::plan::Undecided;
use oblivio_core::policy::quoted;
use toml_edit::{Array, DocumentMut, InlineTable, Item, TableLike, Value, value};

use crate::document::{bind, insert, parse};
use crate::evidence::facts::Facts;
use crate::questions::Place;
use crate::rules::blanks::{Blank, blank};

/// Overwrites those columns, or keeps them with a reason where that cannot be done. Returns them.
pub(crate) fn decide(facts: &Facts, document: &mut DocumentMut) -> Result<Vec<Place>, String> {
    let mut source = document.to_string();
    let undecided = bind(facts.schema, &source)?.plan.undecided;
    let mut by_rule = BTreeMap::<_, Vec<_>>::new();
    for open in undecided.iter().filter(|open| open.rule.is_some()) {
        by_rule.entry((open.span.start, open.span.end)).or_default().push(open);
    }
    let mut kept = Vec::new();
    for ((start, end), columns) in by_rule.into_iter().rev() {
        // A rule under a header of its own is no value, and is left for `check` to report.
        let Some(mut rule) = source[start..end].parse().ok().and_then(with_options) else {
            continue;
        };
        kept.extend(columns.into_iter().filter(|open| overwrite(facts, open, &mut rule).is_none()));
        rule.fmt();
        source.replace_range(start..end, &rule.to_string());
    }
    *document = parse(&source)?;
    if let Some(subject) = document.get_mut("subject").and_then(Item::as_table_like_mut) {
        let own = undecided.iter().filter(|open| open.rule.is_none());
        kept.extend(own.filter(|open| overwrite(facts, open, subject).is_none()));
    }
    for Undecided { table, column, .. } in kept {
        let place = quoted(&facts.table(*table).place(&[*column]));
        let why = quoted("it looks personal, but no value is known that could replace it");
        insert(document, &["ignore"], &format!("{place} = {why}\n"))?;
    }
    Ok(undecided.iter().map(|open| (open.table, vec![open.column])).collect())
}

/// A rule in the form that can take options.
fn with_options(rule: Value) -> Option<InlineTable> {
    let Some(short) = rule.as_str().map(str::trim) else { return rule.as_inline_table().cloned() };
    let (action, to) =
        short.split_once(' ').map_or((short, None), |(action, to)| (action, Some(to.trim())));
    Some(InlineTable::from_iter([("action", action)].into_iter().chain(to.map(|to| ("to", to)))))
}

/// Adds the column to the `set` or the `clear` of a rule or of `[subject]`.
fn overwrite(facts: &Facts, open: &Undecided, options: &mut dyn TableLike) -> Option<()> {
    let name = &facts.column(open.table, open.column).name;
    match blank(facts, open.table, open.column)? {
        Blank::Set(toml) => {
            let set =
                options.entry("set").or_insert(value(InlineTable::new())).as_table_like_mut()?;
            set.insert(name, value(toml.parse::<Value>().ok()?));
            set.fmt();
        }
        Blank::Clear => {
            let clear = options.entry("clear").or_insert(value(Array::new()));
            if let Some(only) = clear.as_str() {
                *clear = value(Array::from_iter([only]));
            }
            clear.as_array_mut()?.push(name);
        }
    }
    Some(())
}
