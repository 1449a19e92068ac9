//! Brings a policy up to date after a migration. It only adds lines, so every edit and comment stays.

use std::collections::BTreeSet;

use toml_edit::{DocumentMut, Item, Table};

use super::doubts::Doubt;
use super::facts::Facts;
use super::people::Row;
use super::render::bare_key;
use super::sheet::{Line, Place, Sheet};
use super::{Draft, Given, Sample, infer, quoted, unreadable};
use crate::finding::{Finding, Findings, Text};
use crate::naming::Looks;
use crate::plan::Plan;
use crate::policy::Policy;
use crate::schema::{Schema, TableId};

/// `source` with rules for the columns that lack one, and a line under `[review]` for those and for
/// each name that the schema no longer has. The error says why that cannot be done.
pub fn update(schema: &Schema, sample: &Sample, source: &str) -> Result<Draft, String> {
    let (_, plan, findings) = bind(schema, source)?;
    let facts = Facts::new(schema, sample, (plan.subject.table, plan.subject.key));
    let mut sheet = infer(
        &facts,
        Given {
            row: if plan.leaves_tombstone() { Row::Stays } else { Row::Goes },
            erasable: facts.tables().filter(|table| plan.tables[*table].group.is_some()).collect(),
            has_addresses: plan
                .targets
                .iter()
                .any(|target| target.label == super::addresses::TARGET),
        },
    );
    let mut document: DocumentMut =
        source.parse().map_err(|error| format!("the policy is not TOML: {error}"))?;
    let mut added = BTreeSet::new();
    // A new rule can let a table lose rows, and what points at that then needs a rule too.
    while add_missing(&facts, &sheet, &mut document, &mut added)? {}

    let tables = BTreeSet::from_iter(added.iter().map(|(table, _)| *table));
    let is_known = |line: &Line| {
        plan.recounts.iter().any(|known| line.text.starts_with(&quoted(&known.label)))
    };
    for (_, line) in sheet
        .recounts
        .iter()
        .filter(|(children, line)| tables.contains(children) && !is_known(line))
    {
        insert(&mut document, &["recount"], &line.render(""))?;
    }
    let is_new = |place: &Place| {
        added.contains(place)
            || sheet.spaces.iter().any(|space| {
                space.table == place.0
                    && tables.contains(&space.members)
                    && plan.spaces.iter().all(|known| known.table != space.table)
            })
    };
    sheet.doubts.retain(|(_, place)| is_new(place));
    let unasked = Vec::from_iter(
        added.iter().filter(|place| sheet.doubts.iter().all(|(_, asked)| asked != *place)),
    );
    sheet.doubts.extend(unasked.into_iter().map(|place| (Doubt::Added, place.clone())));
    let mut questions = 0;
    for line in sheet.render_review(schema).into_iter().chain(findings.iter().filter_map(removal)) {
        questions += insert(&mut document, &["review"], &line)?;
    }

    let text = match (added.len() + questions, source.contains("\r\n")) {
        (0, _) => source.to_owned(),
        (_, true) => document.to_string().replace("\r\n", "\n").replace('\n', "\r\n"),
        (_, false) => document.to_string(),
    };
    Ok(Draft {
        text,
        subject: facts.table(facts.accounts).label.clone(),
        rules: added.iter().filter(|place| sheet.rules.contains_key(place)).count(),
        questions,
        unreadable: unreadable(&facts).map(|table| facts.table(table).label.clone()).collect(),
    })
}

fn bind(schema: &Schema, source: &str) -> Result<(Policy, Plan, Vec<Finding>), String> {
    let mut findings = Findings::default();
    let policy = Policy::parse(source, &mut findings);
    let compiled = crate::compile(&policy, schema, &mut findings);
    let compiled = compiled.ok_or(
        "the policy's [subject] does not fit the schema; mend that first, as `oblivio check` shows",
    )?;
    let text = Text { name: String::new(), start: 0, source: source.to_owned() };
    Ok((policy, compiled.plan, findings.finish(&[text])))
}

/// The line that flags a table or a column that is gone.
fn removal(finding: &Finding) -> Option<String> {
    let names = Vec::from_iter(finding.message.split('`').skip(1).step_by(2));
    let question =
        "The schema no longer has this. Was it renamed? Mend or delete the lines that name it.";
    ["unknown-table", "unknown-column"]
        .contains(&finding.code)
        .then(|| format!("{} = {}\n", quoted(&names.join(".")), quoted(question)))
}

/// Adds what `check` would ask for, and the other rules of a table that is new. Returns whether there was any.
fn add_missing(
    facts: &Facts,
    sheet: &Sheet,
    document: &mut DocumentMut,
    added: &mut BTreeSet<Place>,
) -> Result<bool, String> {
    let (policy, plan, _) = bind(facts.schema, &document.to_string())?;
    let named = policy.rules.iter().map(|rules| &rules.place).chain(&policy.ignored);
    let named = BTreeSet::from_iter(named.map(|name| name.trim_end_matches(".*").to_lowercase()));
    let has_word = |(table, columns): &Place| {
        let (found, mut sources) = (
            facts.table(*table),
            plan.subject.identifiers.iter().flat_map(|identifier| &identifier.sources),
        );
        let spellings = [found.label.clone(), format!("{}.{}", found.label, found.names(columns))];
        spellings.iter().chain(&found.namespace).any(|name| named.contains(&name.to_lowercase()))
            || plan.references.iter().any(|reference| {
                reference.table == *table && columns.iter().all(|id| reference.columns.contains(id))
            })
            || sources.any(|source| source.table == *table && columns[..] == [source.column])
    };
    let loses_rows = |table: TableId| plan.tables[table].group.is_some();
    let is_asked_for = |(table, columns): &Place| {
        facts.table(*table).foreign_keys_on(columns).any(|key| loses_rows(key.parent))
            || match facts.names.looks(*table, columns[0]) {
                Some(Looks::Key(parent) | Looks::Keys(parent)) => loses_rows(parent),
                Some(Looks::Address) => *table != facts.accounts,
                looks => looks.is_some(),
            }
    };
    let ignored = sheet.ignored.keys().chain(&sheet.sources).map(|(table, id)| (*table, vec![*id]));
    let open = Vec::from_iter(
        sheet
            .rules
            .keys()
            .cloned()
            .chain(ignored)
            .filter(|place| !has_word(place) && !added.contains(place)),
    );
    let is_new = |table: TableId| {
        plan.references.iter().all(|reference| reference.table != table)
            && open.iter().any(|place| place.0 == table && is_asked_for(place))
    };
    let missing = Vec::from_iter(open.iter().filter(|place| {
        is_asked_for(place) || (sheet.rules.contains_key(place) && is_new(place.0))
    }));
    for space in sheet.spaces.iter().filter(|space| is_new(space.members)) {
        let lines = String::from_iter(space.lines.iter().map(|line| line.render("")));
        if plan.spaces.iter().all(|known| known.table != space.table) {
            insert(document, &["spaces", &facts.table(space.table).label], &lines)?;
        }
    }
    for place @ (table, columns) in &missing {
        let found = facts.table(*table);
        match sheet.rules.contains_key(place) {
            true => insert(
                document,
                &["rules", &found.label],
                &sheet.render_rules(place, &bare_key(&found.names(columns))),
            )?,
            false => {
                let why = sheet
                    .ignored
                    .get(&(*table, columns[0]))
                    .map_or("an address of their own: list it in `identifiers`", String::as_str);
                insert(
                    document,
                    &["ignore"],
                    &format!("{} = {}\n", quoted(&found.place(columns)), quoted(why)),
                )?
            }
        };
        added.insert((*place).clone());
    }
    Ok(!missing.is_empty())
}

/// Puts lines, with their comments, into a section that is made if need be. A key that is there
/// already is left as it is. Returns how many were new.
fn insert(document: &mut DocumentMut, path: &[&str], lines: &str) -> Result<usize, String> {
    let mut section = document.as_table_mut();
    for (depth, name) in path.iter().enumerate() {
        let mut new = Table::new();
        // A table's rules are written as its neighbours' are: `table.column`, or under a header.
        new.set_dotted(depth > 0 && path[0] == "rules" && !section.is_implicit());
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
