//! Drafts for the empty schemas of real applications agree with the labels in `tests/schemas`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, Result};
use oblivio_testkit::{Backend, Project, repository_path, runs_slow_test, without_review};
use toml::{Table, Value};

/// For each measure, how many labels the drafts meet and how many there are.
#[derive(Debug, Default)]
struct Score {
    counts: BTreeMap<&'static str, (usize, usize)>,
    misses: Vec<String>,
}

impl Score {
    fn add(&mut self, measure: &'static str, place: &str, is_met: bool) {
        let (met, all) = self.counts.entry(measure).or_default();
        (*met, *all) = (*met + usize::from(is_met), *all + 1);
        self.misses.extend((!is_met).then(|| format!("{measure}: {place}")));
    }
}

/// What a draft does with each `table.column`, in lower case.
#[derive(Default)]
struct Treatments {
    covered: BTreeSet<String>,
    deleting: BTreeSet<String>,
    deleting_unasked: BTreeSet<String>,
}

impl Treatments {
    fn of(draft: &str) -> Result<Self> {
        let (policy, mut found) = (draft.parse::<Table>()?, Self::default());
        let tables = |section| policy.get(section).and_then(Value::as_table).into_iter().flatten();
        for (table, space) in tables("spaces") {
            let column = space.get("owner_column").and_then(Value::as_str);
            found.covered.extend(column.map(|column| format!("{table}.{column}").to_lowercase()));
        }
        let asked = asked_places(draft);
        for (table, columns) in tables("rules") {
            found.add(&table.to_lowercase(), columns, &asked);
        }
        Ok(found)
    }

    fn add(&mut self, table: &str, entries: &Value, asked: &BTreeSet<String>) {
        for (columns, rules) in entries.as_table().into_iter().flatten() {
            let place = format!("{table}.{}", columns.to_lowercase());
            // The first word was a schema's name.
            if rules.is_table() && rules.get("action").is_none() {
                self.add(&place, rules, asked);
                continue;
            }
            let named = |column: &str| format!("{table}.{}", column.trim().to_lowercase());
            self.covered.extend(columns.split(',').map(named));
            for rule in rules.as_array().map_or(std::slice::from_ref(rules), Vec::as_slice) {
                let set =
                    rule.get("set").and_then(Value::as_table).into_iter().flat_map(Table::keys);
                self.covered
                    .extend(set.map(String::as_str).chain(texts(rule.get("clear"))).map(named));
                let action = rule.get("action").unwrap_or(rule).as_str().unwrap_or_default();
                if action.split(' ').next() == Some("delete") {
                    self.deleting.extend(columns.split(',').map(named));
                    let unasked = columns.split(',').filter(|_| !asked.contains(&place));
                    self.deleting_unasked.extend(unasked.map(named));
                }
            }
        }
    }
}

/// The keys of the rules that are marked for review, on their own line or on the one above.
fn asked_places(draft: &str) -> BTreeSet<String> {
    let marked = draft.lines().zip(draft.lines().skip(1));
    marked
        .filter(|(above, line)| above.starts_with("# review") || line.contains("  # review"))
        .filter_map(|(_, line)| Some(line.split_once(" = ")?.0.replace('"', "").to_lowercase()))
        .collect()
}

fn texts(list: Option<&Value>) -> impl Iterator<Item = &str> {
    list.and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str)
}

fn table_of(place: &str) -> &str {
    place.rsplit_once('.').map_or(place, |(table, _)| table)
}

/// Drafts for one schema, and makes sure that the draft passes `check`.
fn judge(folder: &Path, labels: &Table, backend: Backend, score: &mut Score) -> Result<()> {
    let project = Project::new(env!("CARGO_BIN_EXE_oblivio"), backend)?;
    project.db().execute(&std::fs::read_to_string(folder.join("schema.sql"))?)?;
    let subject = labels["subject"].as_str().context("the subject")?;
    let guessed = project.run_line("init --json --policy guessed.toml")?;
    score.add("subject", subject, guessed.code == 0 && guessed.json()?["subject"] == subject);

    let drafted = project.run(["init", "--json", "--subject", subject])?.ensure_code(0)?.json()?;
    let draft = project.read("oblivio.toml")?;
    assert!(drafted["review"].as_u64() <= Some(12), "{draft}");
    project.write("oblivio.toml", without_review(&draft))?;
    project.run(["check"])?.ensure_code(0)?;

    let found = Treatments::of(&draft)?;
    let [own, others, either, children] = ["own", "others", "either", "own_children"]
        .map(|list| Vec::from_iter(texts(labels.get(list)).map(str::to_lowercase)));
    for place in own.iter().chain(&others).chain(&either) {
        score.add("reference", place, found.covered.contains(place));
    }
    for table in BTreeSet::from_iter(own.iter().map(|place| table_of(place))) {
        let deletes = |place: &String| table_of(place) == table && found.deleting.contains(place);
        score.add("own table", table, own.iter().any(deletes));
    }
    for table in &children {
        score.add("own table", table, found.deleting.iter().any(|it| table_of(it) == table));
    }
    for place in &others {
        score.add("kept or asked", place, !found.deleting_unasked.contains(place));
    }
    Ok(())
}

/// Run it with `--nocapture` to see the scores.
#[test]
fn drafts_miss_only_what_misses_txt_lists() -> Result<()> {
    if !runs_slow_test() {
        return Ok(());
    }
    let (root, mut score) = (repository_path("tests/schemas"), Score::default());
    let listed = std::fs::read_to_string(root.join("misses.txt"))?;
    let (mut missed, mut expected) = (BTreeSet::new(), BTreeSet::new());
    for folder in std::fs::read_dir(&root)? {
        let folder = folder?;
        let Ok(labels) = std::fs::read_to_string(folder.path().join("labels.toml")) else {
            continue;
        };
        let (labels, name) =
            (labels.parse::<Table>()?, format!("{}: ", folder.file_name().display()));
        let is_sqlite = labels["database"].as_str() == Some("sqlite");
        let backend = if is_sqlite { Backend::Sqlite } else { Backend::Postgres };
        if backend.is_available() {
            judge(&folder.path(), &labels, backend, &mut score).context(name.clone())?;
            missed.extend(score.misses.drain(..).map(|miss| format!("{name}{miss}")));
            expected.extend(listed.lines().filter(|it| it.starts_with(&name)).map(str::to_owned));
        }
    }
    for (measure, (met, all)) in &score.counts {
        println!("{measure}: {met} of {all}");
    }
    assert!(score.counts.contains_key("reference"));
    let [new, mended] = [(&missed, &expected), (&expected, &missed)]
        .map(|(one, other)| Vec::from_iter(one.difference(other)));
    assert!(new.is_empty() && mended.is_empty(), "new: {new:#?}\nno longer missed: {mended:#?}");
    Ok(())
}
