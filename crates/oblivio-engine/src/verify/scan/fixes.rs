//! Says what to add to the policy, so that the next erasure takes what the scan has found.

use oblivio_core::matching::{Equality, Inside, Matcher, Pattern, Sought};
use oblivio_core::plan::{Details, Plan};
use oblivio_core::policy::{quoted, rule_key};
use oblivio_core::schema::Kind;
use oblivio_core::trace::Trace;
use oblivio_core::value::Value;

use super::wanted::{Origin, Wanted};
use crate::select::WHOLE;
use crate::verify::Cell;

const ANYWHERE: &str = "*{}*";

pub(super) fn fix(plan: &Plan, wanted: &Wanted, cell: &Cell, value: &Value) -> String {
    let (table, accounts) = (plan.table(cell.table), &plan.table(plan.subject.table).label);
    let place = table.place(&[cell.column]);
    let history = plan.tables[cell.table].details.iter().find_map(Details::account_link);
    let has_rule =
        |column| plan.references.iter().any(|it| it.table == cell.table && it.columns == [column]);
    match history {
        _ if !table.is_writable() => return format!("refresh {}", table.label),
        Some(link) if cell.table != plan.subject.table && !has_rule(link) => {
            let rule = quoted(&format!("delete {accounts}"));
            return format!("add to [rules]: {} = {rule}", rule_key(table, &[link]));
        }
        _ => {}
    }
    let (declaration, target, text) = match (&wanted.origin, &wanted.sought) {
        (Origin::Identifier(it), _) if it.kind.starts_with('@') => {
            (None, it.kind.clone(), &it.value)
        }
        (Origin::Key, Sought::Text(key)) => (None, accounts.clone(), key),
        (Origin::Trace(trace), _) if let Some(line) = declaration(plan, trace) => {
            (Some(line), format!("@{}", trace.kind.identifier()), &trace.value)
        }
        _ => return by_hand(wanted, &place),
    };
    let equality = if let Sought::Phone(_) = wanted.sought {
        [Equality::Phone]
    } else {
        [Equality::Identifier]
    };
    let column = &table.columns[cell.column];
    let anywhere = Inside {
        pattern: Pattern::parse(ANYWHERE).ok(),
        is_json: column.kind == Kind::Json,
        ..Inside::WHOLE
    };
    let [whole, inside] = [WHOLE, &anywhere]
        .map(|it| Matcher::new(it, &equality, [(vec![text.as_str().into()], ())]));
    let (cells, to) = (std::slice::from_ref(value), quoted(&target));
    let with_pattern =
        |action: &str| format!("{{ action = \"{action}\", to = {to}, pattern = \"{ANYWHERE}\" }}");
    let (is_whole, has_parts) =
        (!whole.find(cells).is_empty(), column.kind.holds_text() || column.kind == Kind::Binary);
    let rule = match () {
        () if is_whole && column.nullable => quoted(&format!("detach {target}")),
        // A namesake's row must not go for a name.
        () if is_whole && declaration.is_none() => quoted(&format!("delete {target}")),
        () if has_parts && inside.detach(value, None).is_some() => with_pattern("detach"),
        () if has_parts && !inside.find(cells).is_empty() => with_pattern("delete"),
        () => return by_hand(wanted, &place),
    };
    let line = match has_rule(cell.column) {
        true => format!("add to the list of rules for {place}: {rule}"),
        false => format!("add to [rules]: {} = {rule}", rule_key(table, &[cell.column])),
    };
    Vec::from_iter(declaration.into_iter().chain([line])).join("\n")
}

/// The line that makes a trace's column an identifier, if a policy can name that column.
fn declaration(plan: &Plan, trace: &Trace) -> Option<String> {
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
    let name = trace.kind.identifier();
    Some(match plan.targets.iter().any(|target| target.label.strip_prefix('@') == Some(name)) {
        true => format!("add to identifiers.{name} in [subject]: {source}"),
        false => format!("add to [subject]: identifiers.{name} = [{source}]"),
    })
}

fn by_hand(wanted: &Wanted, place: &str) -> String {
    let advice = "give these rows a rule by their owner that deletes them or clears the column";
    match wanted.trace() {
        Some(_) => format!("{advice}\nor keep it, in [ignore]: {} = \"why\"", quoted(place)),
        None => advice.to_owned(),
    }
}
