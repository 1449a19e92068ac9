//! Says what to add to the policy, so that the next erasure takes what the scan has found.
//!
//! A rule is suggested only if it takes no more than the scan would report, and works every time.

use std::collections::{BTreeMap, BTreeSet};

use oblivio_core::matching::{Equality, Inside, JsonPath, Matcher, Pattern, Setting, Sought};
use oblivio_core::plan::{Details, Plan};
use oblivio_core::policy::{add_rule, quoted, target_name};
use oblivio_core::schema::{ColumnId, Kind, TableId};
use oblivio_core::trace::Trace;
use oblivio_core::value::Value;

use super::wanted::{Origin, Wanted};
use crate::select::WHOLE;
use crate::verify::Cell;

const ANYWHERE: &str = "*{}*";
const BY_HAND: &str = "no rule can remove this safely: edit or delete these rows yourself";

/// What would remove one value from one column.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fix {
    /// A rule for that column, as TOML, and the identifier that it needs.
    Rule {
        rule: String,
        declares: Option<Declaration>,
    },
    Advice(String),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Declaration {
    name: &'static str,
    /// As TOML.
    source: String,
}

pub(super) fn fix(
    plan: &Plan,
    wanted: &Wanted,
    setting: &Setting,
    cell: &Cell,
    value: &Value,
) -> Fix {
    let table = plan.table(cell.table);
    let accounts = &target_name(table, plan.table(plan.subject.table));
    let history = plan.tables[cell.table].details.iter().find_map(Details::account_link);
    match history {
        _ if !table.is_writable() => return Fix::Advice(format!("refresh {}", table.label)),
        Some(link) if cell.table != plan.subject.table && !has_rule(plan, cell.table, link) => {
            let (key, rule) = (add_rule(table, &[link]), quoted(&format!("delete {accounts}")));
            return Fix::Advice(format!("{key} = {rule}"));
        }
        _ => {}
    }
    let by_hand = || match wanted.may_be_kept() {
        true => {
            let place = quoted(&table.place(&[cell.column]));
            Fix::Advice(format!("{BY_HAND}\nor keep it, in [ignore]: {place} = \"why\""))
        }
        false => Fix::Advice(BY_HAND.to_owned()),
    };
    let (declares, target, text) = match (&wanted.origin, &wanted.sought) {
        (Origin::Identifier(it), _) if it.kind.starts_with('@') => {
            (None, it.kind.clone(), &it.value)
        }
        (Origin::Key, Sought::Text(key)) => (None, accounts.clone(), key),
        (Origin::Trace(trace), _) if let Some(declaration) = declaration(plan, trace) => {
            (Some(declaration), format!("@{}", trace.kind.identifier()), &trace.value)
        }
        _ => return by_hand(),
    };
    let is_phone = matches!(wanted.sought, Sought::Phone(_));
    let equality = [if is_phone { Equality::Phone } else { Equality::Identifier }];
    let column = &table.columns[cell.column];
    let (option, inside) = match setting {
        // A user name may be an ordinary word too.
        _ if !wanted.is_user_name() => by_pattern(ANYWHERE),
        Setting::Mention => by_pattern("*@{}*"),
        Setting::Named(name) => by_path(&format!("$..{name}")),
        _ => (String::new(), Inside::WHOLE),
    };
    let inside = Inside { is_json: column.kind == Kind::Json, ..inside };
    let [whole, inside] =
        [WHOLE, &inside].map(|it| Matcher::new(it, &equality, [(vec![text.as_str().into()], ())]));
    let cells = std::slice::from_ref(value);
    let is_whole = !whole.find(cells).is_empty();
    let has_parts = !option.is_empty() && (column.kind.holds_text() || column.kind == Kind::Binary);
    // The second person's `[erased]` would collide with the first's.
    let is_unique = table.indexes.iter().any(|it| it.unique && it.columns.contains(&cell.column));
    // A namesake's row must not go for a name.
    let may_delete = declares.is_none() && !wanted.may_be_kept();
    // A session is one person's, whereas a file may be many people's.
    let is_signed = value.as_str().is_some_and(|it| {
        it.bytes().all(|it| it.is_ascii_graphic()) && (it.contains(['.', ':']) || it.contains("--"))
    });
    let (action, option) = match () {
        () if is_whole && column.nullable => ("detach", None),
        () if is_whole && may_delete => ("delete", None),
        () if has_parts && !is_unique && inside.detach(value, None).is_some() => {
            ("detach", Some(option))
        }
        () if has_parts
            && may_delete
            && (is_unique || is_signed)
            && !inside.find(cells).is_empty() =>
        {
            ("delete", Some(option))
        }
        () => return by_hand(),
    };
    let rule = match option {
        None => quoted(&format!("{action} {target}")),
        Some(option) => format!("{{ action = \"{action}\", to = {}, {option} }}", quoted(&target)),
    };
    Fix::Rule { rule, declares }
}

fn by_pattern(pattern: &str) -> (String, Inside) {
    let inside = Inside { pattern: Pattern::parse(pattern).ok(), ..Inside::WHOLE };
    (format!("pattern = {}", quoted(pattern)), inside)
}

fn by_path(path: &str) -> (String, Inside) {
    (
        format!("path = {}", quoted(path)),
        Inside { path: JsonPath::parse(path).ok(), ..Inside::WHOLE },
    )
}

fn has_rule(plan: &Plan, table: TableId, column: ColumnId) -> bool {
    plan.references.iter().any(|it| it.table == table && it.columns == [column])
}

/// What makes a trace's column an identifier, if a policy can name that column.
fn declaration(plan: &Plan, trace: &Trace) -> Option<Declaration> {
    let (label, _) = trace.source.first()?.rsplit_once('.')?;
    let table = plan.schema.table_named(label)?;
    let is_tied =
        plan.tables[table].details.iter().any(|it| it.reference.is_some() && it.link.is_some());
    let columns = Vec::from_iter(trace.source.iter().map(|place| quoted(place)));
    let source = match &columns[..] {
        _ if table != plan.subject.table && !is_tied => return None,
        [column] => column.clone(),
        _ => format!("{{ columns = [{}] }}", columns.join(", ")),
    };
    Some(Declaration { name: trace.kind.identifier(), source })
}

/// The lines for each of one subject's places. No key is in them twice, so all can be pasted.
pub(super) fn lines(
    plan: &Plan,
    places: &BTreeMap<(TableId, ColumnId), BTreeSet<Fix>>,
) -> Vec<((TableId, ColumnId), String)> {
    let mut undeclared = BTreeMap::<_, BTreeSet<&str>>::new();
    for fix in places.values().flatten() {
        if let Fix::Rule { declares: Some(Declaration { name, source }), .. } = fix {
            undeclared.entry(*name).or_default().insert(source);
        }
    }
    let mut all = Vec::new();
    for (&(table, column), fixes) in places {
        let (mut lines, mut rules, mut advice) = (Vec::new(), BTreeSet::new(), BTreeSet::new());
        for fix in fixes {
            match fix {
                Fix::Advice(text) => drop(advice.insert(text.clone())),
                Fix::Rule { rule, declares } => {
                    rules.insert(rule.as_str());
                    let sources = declares.as_ref().and_then(|it| undeclared.remove_entry(it.name));
                    lines.extend(sources.map(|(name, sources)| declare(plan, name, &sources)));
                }
            }
        }
        let (found, list) = (plan.table(table), Vec::from_iter(rules.iter().copied()).join(", "));
        let key = add_rule(found, &[column]);
        lines.extend(match rules.len() {
            0 => None,
            _ if has_rule(plan, table, column) => {
                Some(format!("add to the list of rules for {}: {list}", found.place(&[column])))
            }
            1 => Some(format!("{key} = {list}")),
            _ => Some(format!("{key} = [{list}]")),
        });
        lines.extend(advice);
        all.push(((table, column), lines.join("\n")));
    }
    all
}

fn declare(plan: &Plan, name: &str, sources: &BTreeSet<&str>) -> String {
    let sources = Vec::from_iter(sources.iter().copied()).join(", ");
    match plan.targets.iter().any(|target| target.label.strip_prefix('@') == Some(name)) {
        true => format!("add to identifiers.{name} in [subject]: {sources}"),
        false => format!("add to [subject]: identifiers.{name} = [{sources}]"),
    }
}
