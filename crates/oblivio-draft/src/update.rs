//! Brings a policy up to date after a migration. Every edit and comment stays.

use std::collections::BTreeSet;

use oblivio_core::finding::Finding;
use oblivio_core::naming::Lookalike;
use oblivio_core::pattern_of;
use oblivio_core::policy::{bare_key, quoted, rules_section};
use oblivio_core::schema::{Schema, TableId};
use toml_edit::DocumentMut;

use crate::document::{Bound, bind, insert, parse};
use crate::draft::{Draft, unreadable_labels};
use crate::evidence::accounts::Accounts;
use crate::evidence::facts::Facts;
use crate::evidence::sample::Sample;
use crate::questions::{Place, Question, Questions};
use crate::resolve::resolve;
use crate::rules::people::AccountRow;
use crate::rules::proposal::{Proposal, RecountLine};
use crate::rules::{self, Existing};
use crate::{export, staying};

/// `source` with rules for the columns that lack one, and a line under `[review]` for those and for
/// each name that the schema no longer has. The error says why that cannot be done.
pub fn update(schema: &Schema, sample: &Sample, source: &str) -> Result<Draft, String> {
    let Bound { policy, plan, findings } = bind(schema, source)?;
    let facts =
        Facts::new(schema, sample, Accounts { table: plan.subject.table, key: plan.subject.key });
    let resolved = resolve(&facts);
    let mut proposal = rules::propose(
        &resolved,
        Existing {
            row: if plan.leaves_tombstone() { AccountRow::Tombstone } else { AccountRow::Deleted },
            erasable: facts.tables().filter(|table| plan.tables[*table].group.is_some()).collect(),
            settled_profiles: plan
                .references
                .iter()
                .filter(|it| it.target == plan.subject.target)
                .map(|it| it.table)
                .filter(|table| !plan.has_tombstones(*table))
                .collect(),
            identifiers: Some(plan.targets.iter().map(|target| target.label.clone()).collect()),
        },
    );
    let mut document = parse(source)?;
    let mut added = BTreeSet::new();
    // A new rule can let a table lose rows, and what points at that then needs a rule too.
    while add_missing(&facts, &proposal, &mut document, &mut added)? {}

    let tables = BTreeSet::from_iter(added.iter().map(|(table, _)| *table));
    let decided = staying::decide(&facts, &mut document)?;
    added.extend(decided);
    for RecountLine { label, children, line } in &proposal.recounts {
        let is_beside = schema.split_name(label).0 == facts.table(*children).database;
        if is_beside
            && tables.contains(children)
            && plan.recounts.iter().all(|known| known.label != *label)
        {
            insert(&mut document, &["recount"], &line.render(""))?;
        }
    }
    let is_new = |place: &Place| {
        added.contains(place)
            || proposal.spaces.iter().any(|space| {
                space.table == place.0
                    && tables.contains(&space.members)
                    && plan.spaces.iter().all(|known| known.table != space.table)
            })
    };
    proposal.questions.retain(|(_, place), _| is_new(place));
    let unasked = Vec::from_iter(
        added.iter().filter(|place| proposal.questions.keys().all(|(_, asked)| asked != *place)),
    );
    proposal
        .questions
        .extend(unasked.into_iter().map(|place| ((Question::Added, place.clone()), String::new())));
    let export = export::decide(&resolved.graph, &mut document)?;
    // A policy that never exported goes on erasing, with no question to answer first.
    let copied = export.copied.into_iter().filter(|_| !export.is_new);
    proposal.questions.extend(copied.map(|place| ((Question::Copied, place), String::new())));
    let mut questions = 0;
    for line in
        proposal.render_review(schema).into_iter().chain(findings.iter().filter_map(removal))
    {
        questions += insert(&mut document, &["review"], &line)?;
    }

    let is_changed = document.to_string() != parse(source)?.to_string();
    let text = match (is_changed, source.contains("\r\n")) {
        (false, _) => source.to_owned(),
        (_, true) => document.to_string().replace("\r\n", "\n").replace('\n', "\r\n"),
        (_, false) => document.to_string(),
    };
    Ok(Draft {
        text,
        subject: facts.table(facts.accounts).label.clone(),
        rules: added.iter().filter(|place| proposal.rules.contains_key(place)).count(),
        questions,
        is_changed,
        unreadable: unreadable_labels(&facts),
        has_database_url: policy.database_url.is_some(),
        rehearsal: None,
        asked: Questions::new(),
        answers: facts.answers,
        sources: None,
    })
}

/// The line that flags a table or a column that is gone.
fn removal(finding: &Finding) -> Option<String> {
    let question =
        "The schema no longer has this. Was it renamed? Fix or delete the lines that name it.";
    Some(format!("{} = {}\n", quoted(finding.missing_name()?), quoted(question)))
}

/// Adds what `check` would ask for, and the other rules of a table that is new. Returns whether there was any.
fn add_missing(
    facts: &Facts,
    proposal: &Proposal,
    document: &mut DocumentMut,
    added: &mut BTreeSet<Place>,
) -> Result<bool, String> {
    let Bound { policy, plan, .. } = bind(facts.schema, &document.to_string())?;
    let named = policy.decided_places();
    let named = BTreeSet::from_iter(named.map(|name| name.trim_end_matches(".*").to_lowercase()));
    let has_word = |(table, columns): &Place| {
        let (found, mut sources) = (
            facts.table(*table),
            plan.subject.identifiers.iter().flat_map(|identifier| &identifier.sources),
        );
        // The label of the tenant that stands for all has a pattern, and the bound policy has none.
        let label = match (&found.namespace, pattern_of(facts.schema, &found.label)) {
            (Some(schema), Some(pattern)) => found.label.replacen(pattern, schema, 1),
            _ => found.label.clone(),
        };
        let spellings = [format!("{label}.{}", found.names(columns)), label];
        spellings.iter().chain(&found.namespace).any(|name| named.contains(&name.to_lowercase()))
            || plan.references.iter().any(|reference| {
                reference.table == *table && columns.iter().all(|id| reference.columns.contains(id))
            })
            || sources.any(|source| source.table == *table && *columns == source.columns)
    };
    let loses_rows = |table: TableId| plan.tables[table].group.is_some();
    let is_asked_for = |(table, columns): &Place| {
        facts.table(*table).foreign_keys_on(columns).any(|key| loses_rows(key.parent))
            || match facts.lookalike(*table, columns[0]) {
                Some(Lookalike::Key(parent) | Lookalike::Keys(parent)) => loses_rows(parent),
                Some(Lookalike::Address) => *table != facts.accounts,
                lookalike => lookalike.is_some(),
            }
    };
    let ignored =
        proposal.ignored.keys().chain(&proposal.sources).map(|(table, id)| (*table, vec![*id]));
    let open = Vec::from_iter(
        proposal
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
        is_asked_for(place) || (proposal.rules.contains_key(place) && is_new(place.0))
    }));
    let is_in_main = |table: TableId| facts.can_join(table, facts.accounts);
    for space in proposal.spaces.iter().filter(|it| is_new(it.members) && is_in_main(it.members)) {
        let lines = String::from_iter(space.lines.iter().map(|line| line.render("")));
        if plan.spaces.iter().all(|known| known.table != space.table) {
            insert(document, &["spaces", &facts.table(space.table).label], &lines)?;
        }
    }
    for place @ (table, columns) in &missing {
        let found = facts.table(*table);
        match proposal.rules.contains_key(place) {
            true => insert(
                document,
                &[&rules_section(found)[..], &[found.own_label()]].concat(),
                &proposal.render_rules(facts.schema, place, &bare_key(&found.names(columns))),
            )?,
            false => {
                let why = proposal
                    .ignored
                    .get(&(*table, columns[0]))
                    .map_or("the account's own address: list it in `identifiers`", String::as_str);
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
