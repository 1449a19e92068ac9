//! Stored counts that an erasure would put out of step. The data must not contradict one.

use super::doubts::Doubt;
use super::graph::{Graph, Role, Sort};
use super::links::fits;
use super::quoted;
use super::sample::{MOST_ASKED, is_yes};
use super::sheet::{Line, Sheet};
use super::spelling::stem;
use crate::naming::singular;
use crate::policy::Action;
use crate::schema::{ColumnId, Kind, TableId};

/// A larger count is not held against the rows, which would all have to be read.
const LARGEST_CHECKED: i64 = 50;

/// A column of children that could be what a figure counts.
struct Candidate {
    table: TableId,
    column: ColumnId,
    /// How well the names agree.
    rank: u8,
    /// Whether anything but the figure says that the column points at the figure's table.
    is_linked: bool,
    /// Where another column names the table: that column, and the condition that it names the figure's.
    sort: Option<(ColumnId, String)>,
}

/// What a column counts, if it is named like a count.
fn counted(name: &str) -> Option<String> {
    let prefixed = ["num_", "number_of_", "count_", "total_", "nb_"]
        .iter()
        .find_map(|prefix| name.strip_prefix(prefix));
    let suffixed = || {
        ["_count", "_counter", "_num", "_total"].iter().find_map(|suffix| name.strip_suffix(suffix))
    };
    prefixed.or_else(suffixed).map(singular)
}

pub(super) fn draft(graph: &Graph, sheet: &mut Sheet) {
    let facts = graph.facts;
    for table in facts.tables() {
        let Some(key) = facts.names.key_of(table) else { continue };
        for (figure, name, _) in facts
            .columns(table)
            .filter(|(id, _, column)| column.kind == Kind::Integer && *id != key)
        {
            let Some(thing) = counted(name).filter(|_| facts.is_free(table, figure)) else {
                continue;
            };
            let mut candidates = candidates(graph, table, &thing);
            candidates.sort_by_key(|candidate| std::cmp::Reverse(candidate.rank));
            let changes = |child: &Candidate| {
                let detaches = |(columns, rules): (&Vec<_>, &Vec<super::sheet::Rule>)| {
                    columns[..] == [child.column]
                        && rules.iter().any(|rule| rule.action == Action::Detach)
                };
                sheet.erasable.contains(&child.table) || sheet.rules_of(child.table).any(detaches)
            };
            let judged = Vec::from_iter(
                candidates.iter().map(|child| (child, judge(graph, (table, key, figure), child))),
            );
            let proven = judged.iter().find(|(_, found)| matches!(found, Found::Agrees(_)));
            let chosen = proven.or(judged
                .iter()
                .find(|(child, found)| *found == Found::Unknown && child.is_linked));
            match chosen {
                Some((child, found)) if changes(child) => {
                    let (place, of) = (
                        quoted(&facts.table(table).place(&[figure])),
                        quoted(&facts.table(child.table).place(&[child.column])),
                    );
                    let (when, why) = match found {
                        Found::Agrees(when) => (when.as_deref(), "the data agrees"),
                        _ => (None, "by its name alone"),
                    };
                    let tests = child.sort.iter().map(|(_, when)| when.as_str()).chain(when);
                    let value = match Vec::from_iter(tests).join(" AND ") {
                        when if when.is_empty() => of,
                        when => format!("{{ of = {of}, when = {} }}", quoted(&when)),
                    };
                    let line = Line::new(format!("{place} = {value}"), why);
                    sheet.recounts.push((child.table, line));
                }
                None if candidates.iter().any(|child| child.is_linked && changes(child)) => {
                    sheet.ask(Doubt::Counter, table, &[figure])
                }
                _ => {}
            }
        }
    }
}

fn candidates(graph: &Graph, parent: TableId, thing: &str) -> Vec<Candidate> {
    let (facts, mut found) = (graph.facts, Vec::new());
    let root = thing
        .trim_end_matches("ing")
        .trim_end_matches("er")
        .trim_end_matches("ee")
        .trim_end_matches("ed");
    for table in facts.tables().filter(|table| *table != parent) {
        let word = facts.last_word(table);
        let is_named =
            facts.noun(table).ends_with(thing) || (root.len() > 3 && word.starts_with(root));
        let is_of_members = ["member", "user", "participant"].contains(&thing)
            && ["member", "membership", "user"].contains(&word);
        if !is_named && !is_of_members {
            continue;
        }
        for (column, name, found_column) in facts.columns(table) {
            let link = graph.from(table).find(|link| {
                link.columns == [column]
                    && !link.is_list
                    && (link.when.is_none() || link.parent == parent)
            });
            let sort = link.and_then(|link| {
                facts.named(table, &format!("{}_type", link.stem)).zip(link.when.clone())
            });
            if sort.is_none() && link.is_some_and(|link| link.when.is_some()) {
                continue;
            }
            let is_linked = link.is_some_and(|link| {
                link.parent == parent && (graph.lies_in(link) || graph.is_people(parent))
            });
            // Where organizations share the accounts' table, nothing else says where `org_id` points.
            let may_be = link.is_none()
                && is_of_members
                && stem(name).is_some()
                && fits(facts, found_column.kind, parent);
            let is_holder = link.is_some_and(|link| {
                graph.is_people(link.parent)
                    && (graph.role(link) == Role::Holder || link.stem.ends_with("er"))
            });
            // One's followers are the rows in which one is not the follower.
            let is_right_side = graph.sort(table) != Sort::Mark
                || !graph.is_people(parent)
                || is_holder != thing.ends_with("er");
            let leads_name = stem(name).is_some_and(|stem| facts.noun(table).starts_with(stem));
            if (is_linked || may_be) && is_right_side && !(is_of_members && is_holder) {
                let rank = 2 * u8::from(
                    facts.noun(table) == thing || facts.noun(table).starts_with(facts.noun(parent)),
                ) + u8::from(leads_name || is_holder);
                found.push(Candidate { table, column, rank, is_linked, sort });
            }
        }
    }
    found
}

#[derive(PartialEq)]
enum Found {
    /// With the condition that the counted rows meet, if not all do.
    Agrees(Option<String>),
    Differs,
    Unknown,
}

fn judge(
    graph: &Graph,
    (table, key, figure): (TableId, ColumnId, ColumnId),
    child: &Candidate,
) -> Found {
    let facts = graph.facts;
    let stored =
        facts.sample.rows(table).iter().map(|row| (&row[key], row[figure].as_int().unwrap_or(0)));
    let mut stored = Vec::from_iter(stored.filter(|(_, count)| *count <= LARGEST_CHECKED));
    if !facts.sample.is_whole(child.table) {
        stored.sort_by_key(|(_, count)| *count == 0);
        stored.truncate(MOST_ASKED);
    }
    let Some(mut rows) = facts.having(
        child.table,
        child.column,
        &Vec::from_iter(stored.iter().map(|(key, _)| *key)),
    ) else {
        return Found::Unknown;
    };
    if let Some((sort, when)) = &child.sort {
        rows.retain(|row| when.contains(&facts.sql_text(&row[*sort].to_text())));
    }
    let filled = stored.iter().filter(|(key, count)| {
        *count > 0 || rows.iter().any(|row| row[child.column].to_text() == key.to_text())
    });
    let filled = Vec::from_iter(filled);
    // A few stored counts are out of step in any database that has been in use.
    let agrees = |counts: &dyn Fn(&Vec<crate::value::Value>) -> bool| {
        let live = |key: &crate::value::Value| {
            rows.iter()
                .filter(|row| row[child.column].to_text() == key.to_text() && counts(row))
                .count()
        };
        filled.iter().filter(|(key, count)| live(key) as i64 == *count).count() * 10
            >= filled.len() * 9
    };
    if filled.is_empty() {
        return Found::Unknown;
    } else if agrees(&|_| true) {
        return Found::Agrees(None);
    }
    for (id, name, column) in
        facts.columns(child.table).filter(|_| filled.iter().any(|(_, count)| *count > 0))
    {
        let is_set = facts.sql_is_set(child.table, id);
        if name == "deleted_at" && agrees(&|row| row[id].is_null()) {
            return Found::Agrees(Some(format!("{} IS NULL", facts.sql_column(child.table, id))));
        } else if column.kind == Kind::Boolean
            || (name.starts_with("is_") && facts.is_flag(child.table, id))
        {
            let sides = [(true, is_set.clone()), (false, format!("NOT ({is_set})"))];
            if let Some((_, when)) =
                sides.into_iter().find(|(side, _)| agrees(&|row| is_yes(&row[id]) == *side))
            {
                return Found::Agrees(Some(when));
            }
        }
    }
    Found::Differs
}
