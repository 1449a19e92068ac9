//! A policy's text: compiled to see what it lacks, and edited with its comments left in place.

use oblivio_core::finding::{Finding, Findings, Text};
use oblivio_core::plan::Plan;
use oblivio_core::policy::Policy;
use oblivio_core::schema::Schema;
use toml_edit::{DocumentMut, Item, Table};

pub(crate) fn parse(source: &str) -> Result<DocumentMut, String> {
    source.parse().map_err(|error| format!("the policy is not TOML: {error}"))
}

/// A policy, compiled against the schema.
pub(crate) struct Bound {
    pub policy: Policy,
    pub plan: Plan,
    pub findings: Vec<Finding>,
}

pub(crate) fn bind(schema: &Schema, source: &str) -> Result<Bound, String> {
    let mut findings = Findings::default();
    let policy = Policy::parse(source, &mut findings);
    let policy = oblivio_core::for_tenants(&policy, schema, &mut findings).into_owned();
    let compiled = oblivio_core::compile(&policy, schema, &mut findings);
    let compiled = compiled.ok_or(
        "the policy's [subject] does not fit the schema; fix that first, as `oblivio check` shows",
    )?;
    let text = Text { name: String::new(), start: 0, source: source.to_owned() };
    Ok(Bound { policy, plan: compiled.plan, findings: findings.finish(&[text]) })
}

/// Puts lines, with their comments, into a section that is made if need be. A key that is there
/// already is left as it is. Returns how many were new.
pub(crate) fn insert(
    document: &mut DocumentMut,
    path: &[&str],
    lines: &str,
) -> Result<usize, String> {
    let mut section = document.as_table_mut();
    for (depth, name) in path.iter().enumerate() {
        let mut new = Table::new();
        // A table's rules are written as its neighbours' are: `table.column`, or under a header.
        new.set_dotted(depth > 0 && path[depth - 1] == "rules" && !section.is_implicit());
        new.set_implicit(depth == 0 && path[0] == "spaces");
        let item = section.entry(name).or_insert(Item::Table(new));
        if let Some(inline) = item.as_inline_table() {
            *item = Item::Table(inline.clone().into_table());
        }
        section =
            item.as_table_mut().ok_or_else(|| format!("`{name}` in the policy is not a table"))?;
    }
    let lines: DocumentMut =
        lines.parse().map_err(|error| format!("a drafted line is not TOML: {error}"))?;
    let new = Vec::from_iter(
        lines
            .iter()
            .filter(|(name, _)| !section.contains_key(name))
            .filter_map(|(name, _)| lines.get_key_value(name)),
    );
    new.iter().for_each(|(key, item)| drop(section.insert_formatted(key, (*item).clone())));
    Ok(new.len())
}
