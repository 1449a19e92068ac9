//! Tests of the generator and the model themselves. None of them runs the binary.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use anyhow::{Context, Result};

use super::database::{ACCOUNTS, Database, Kind, Table, Value};
use super::embedded::{Path, Pattern};
use super::erase::World;
use super::policy::UNIQUE_ADDRESS;
use super::scenario::Scenario;
use super::sql::{self, Dialect};
use super::trial::{self, DEFAULT_SEEDS, dialect};
use super::{features, policy_file, rows};
use crate::{Backend, Scratch, runs_slow_test};

static SCENARIOS: LazyLock<Vec<Scenario>> =
    LazyLock::new(|| (0..DEFAULT_SEEDS).map(Scenario::new).collect());

#[test]
fn default_seeds_show_every_feature_and_outcome() {
    let mut unseen: BTreeSet<_> = features::all().iter().map(|f| f.name).collect();
    for scenario in SCENARIOS.iter() {
        let world = World::new(&scenario.before, &scenario.policy);
        let erasure = world.erase(&scenario.subjects).unwrap();
        for feature in features::all() {
            let alike = feature.group == (scenario.subjects.len() > 1)
                && feature.refusal != erasure.refusals.is_empty();
            if alike && (feature.shown_by)(&erasure) {
                unseen.remove(feature.name);
            }
        }
    }
    assert_eq!(unseen, BTreeSet::new());
}

#[test]
fn default_seeds_delete_from_every_shape_of_table() {
    type Shape = (&'static str, fn(&Table) -> bool);
    fn key(table: &Table) -> Vec<Kind> {
        table.key.iter().map(|&c| table.columns[c].kind).collect()
    }
    fn on_delete(table: &Table, action: &str) -> bool {
        table.foreign_keys.iter().any(|key| key.on_delete == action)
    }
    let shapes: [Shape; 14] = [
        ("an integer key", |t| key(t) == [Kind::Integer]),
        ("a text key", |t| key(t) == [Kind::Text]),
        ("a composite key", |t| t.key.len() > 1),
        ("no key", |t| t.key.is_empty()),
        ("no rowid", |t| t.without_rowid),
        ("an index", |t| !t.indexes.is_empty()),
        ("no index", |t| t.indexes.len() < t.foreign_keys.len()),
        ("NO ACTION", |t| on_delete(t, "NO ACTION")),
        ("RESTRICT", |t| on_delete(t, "RESTRICT")),
        ("CASCADE", |t| on_delete(t, "CASCADE")),
        ("SET NULL", |t| on_delete(t, "SET NULL")),
        ("a space in a name", |t| t.name.contains(' ')),
        ("a capital in a name", |t| t.name != t.name.to_lowercase()),
        ("a quote in a name", |t| t.columns.iter().any(|column| column.name.contains('"'))),
    ];
    let shrunk: Vec<_> = (SCENARIOS.iter())
        .flat_map(|s| s.before.tables.iter().zip(&s.after.tables))
        .filter(|(before, after)| after.rows.len() < before.rows.len())
        .collect();
    for (name, has) in shapes {
        assert!(shrunk.iter().any(|(table, _)| has(table)), "{name}");
    }
}

#[test]
fn most_seeds_delete_many_rows_and_few_are_refused() {
    let size = |db: &Database| db.tables.iter().map(|t| t.rows.len()).sum::<usize>();
    let large = |s: &&Scenario| size(&s.before) - size(&s.after) >= 6;
    assert!(SCENARIOS.iter().filter(large).count() > SCENARIOS.len() / 2);
    assert!(SCENARIOS.iter().filter(|s| s.refused).count() <= SCENARIOS.len() / 4);
    for scenario in SCENARIOS.iter() {
        assert!((3..=8).contains(&scenario.before.tables.len()));
    }
}

#[test]
fn a_seed_always_gives_the_same_scenario() {
    let text = |s: &Scenario| {
        let policy =
            policy_file::render(&s.before, &s.policy, &Default::default(), [Dialect::Sqlite; 2]);
        (sql::setup(&s.before, Dialect::Sqlite), policy, s.keys())
    };
    assert_eq!(text(&Scenario::new(3)), text(&SCENARIOS[3]));
}

#[test]
fn policies_are_toml() {
    for scenario in SCENARIOS.iter() {
        let policy = policy_file::render(
            &scenario.before,
            &scenario.policy,
            &Default::default(),
            [Dialect::Sqlite; 2],
        );
        if let Err(error) = policy.parse::<toml::Table>() {
            panic!("{error}\n{policy}");
        }
    }
}

#[test]
fn sqlite_accepts_the_scenarios() -> Result<()> {
    accepts_the_scenarios(Backend::Sqlite)
}

#[test]
fn postgres_accepts_the_scenarios() -> Result<()> {
    accepts_the_scenarios(Backend::Postgres)
}

#[test]
fn mysql_and_mariadb_accept_the_scenarios() -> Result<()> {
    if !runs_slow_test() {
        return Ok(());
    }
    Backend::MYSQL.into_iter().try_for_each(accepts_the_scenarios)
}

fn accepts_the_scenarios(backend: Backend) -> Result<()> {
    if !backend.is_available() {
        return Ok(());
    }
    for (seed, scenario) in SCENARIOS.iter().enumerate() {
        let before = load(backend, &scenario.before).with_context(|| format!("seed {seed}"))?;
        assert_conditions_agree(&before, scenario)?;
        // A result that breaks a constraint could only be a fault in the model.
        load(backend, &with_tokens(&scenario.after))
            .with_context(|| format!("the result of seed {seed}"))?;
    }
    Ok(())
}

fn load(backend: Backend, db: &Database) -> Result<Scratch> {
    let real = Scratch::new(backend)?;
    real.execute(&sql::setup(db, dialect(backend)))?;
    rows::ensure_same(&real, db)?;
    Ok(real)
}

fn assert_conditions_agree(real: &Scratch, scenario: &Scenario) -> Result<()> {
    let (db, mut connection) = (&scenario.before, real.connect()?);
    for reference in &scenario.policy.references {
        let table = reference.table;
        for when in reference.rules.iter().flat_map(|rule| &rule.when) {
            let name = sql::name(&db.tables[table].name);
            let text = when.sql(db, table, dialect(real.backend()));
            let found = connection.query(&format!("SELECT 1 FROM {name} WHERE {text}"))?;
            let wanted = db.rows(table).filter(|&row| when.holds(db, row));
            assert_eq!(found.len(), wanted.count(), "{text}");
        }
    }
    Ok(())
}

fn with_tokens(db: &Database) -> Database {
    let mut filled = db.clone();
    let email = db.tables[ACCOUNTS].column("email");
    for account in db.rows(ACCOUNTS) {
        if db[account][email] == UNIQUE_ADDRESS.into() {
            let address = UNIQUE_ADDRESS.replace("{unique}", &account.row.to_string());
            filled.set(account, email, Value::Text(address));
        }
    }
    filled
}

#[test]
fn a_database_that_was_not_erased_differs_from_the_model() -> Result<()> {
    for scenario in SCENARIOS.iter().filter(|scenario| !scenario.refused) {
        let untouched = load(Backend::Sqlite, &scenario.before)?;
        assert!(rows::ensure_same(&untouched, &scenario.after).is_err());
    }
    Ok(())
}

#[test]
fn patterns_match_whole_values_only() {
    let address = |text| Pattern("*{}*").detach(text, &["ann@x.test".into()], true);
    let erased = address("mailed ANN@x.test, then ann@x.test.");
    assert_eq!(erased.unwrap(), "mailed [erased], then [erased].");
    assert_eq!(address("joann@x.test jo.ann@x.test ann@x.test.org"), None);

    let key = |text| Pattern("user:{}:*").detach(text, &[Value::Integer(1)], false);
    assert_eq!(key("user:1:1").unwrap(), "user:[erased]:1");
    assert_eq!(key("user:10:posts"), None);
    assert_eq!(key("team:1:posts"), None);
}

#[test]
fn paths_remove_elements_and_null_members() {
    let detach = |path: Path, text| path.detach(text, &[Value::Integer(1)]);
    assert_eq!(detach(Path::Elements, "[1,10,1,21]").unwrap(), "[10,21]");
    assert_eq!(
        detach(Path::NestedMember, r#"{"by":{"who":1},"who":1}"#).unwrap(),
        r#"{"by":{"who":null},"who":1}"#
    );
    assert_eq!(detach(Path::Elements, "not JSON: [1]"), None);
}

#[test]
fn a_failure_shows_the_seed_the_sql_the_policy_and_the_difference() {
    // `true` stands for a binary that claims success and does nothing.
    let failure = trial::check_seeds("true".as_ref(), Backend::Sqlite, &[0]).unwrap_err();
    let failure = failure.to_string();
    for part in ["OBLIVIO_SEED=0", "CREATE TABLE", "[subject]", "only in the database"] {
        assert!(failure.contains(part), "no {part} in:\n{failure}");
    }
}
