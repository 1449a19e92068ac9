//! The example policies, and drafts with no edit, take a person out of real applications, and leave everyone else whole.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use oblivio_testkit::{App, Archive, Backend, Batches, Project, repository_path, without_review};
use serde_json::{Value, json};

#[test]
fn wagtail_on_sqlite() -> Result<()> {
    erase_from("wagtail", Backend::Sqlite)
}

#[test]
fn better_auth_on_postgres() -> Result<()> {
    erase_from("betterauth", Backend::Postgres)
}

#[test]
fn better_auth_through_pgbouncer() -> Result<()> {
    erase_from("betterauth", Backend::PgBouncer)
}

#[test]
fn gitea_on_sqlite() -> Result<()> {
    erase_from("gitea", Backend::Sqlite)
}

#[test]
fn a_django_service_on_sqlite() -> Result<()> {
    erase_from("saas", Backend::Sqlite)
}

#[test]
fn a_draft_for_a_django_service() -> Result<()> {
    draft_misses("saas", &[Backend::Sqlite])
}

#[test]
fn a_draft_for_better_auth() -> Result<()> {
    draft_misses("betterauth", &[Backend::Postgres])
}

#[test]
fn a_draft_for_wagtail() -> Result<()> {
    draft_misses("wagtail", &[Backend::Sqlite, Backend::Postgres])
}

#[test]
fn a_draft_for_gitea() -> Result<()> {
    draft_misses("gitea", &[Backend::Sqlite])
}

#[test]
fn a_draft_for_redmine() -> Result<()> {
    draft_misses("redmine", &Backend::MYSQL)
}

#[test]
fn a_draft_for_mediawiki() -> Result<()> {
    draft_misses("mediawiki", &Backend::MYSQL)
}

#[test]
fn a_draft_for_wordpress() -> Result<()> {
    draft_misses("wordpress", &Backend::MYSQL)
}

#[test]
fn a_draft_for_goiardi() -> Result<()> {
    draft_misses("goiardi", &[Backend::Postgres])
}

#[test]
fn a_draft_for_directus() -> Result<()> {
    draft_misses("directus", &[Backend::Postgres])
}

#[test]
fn a_draft_for_request_tracker() -> Result<()> {
    draft_misses("rt", &[Backend::Postgres])
}

#[test]
fn a_draft_for_oscar() -> Result<()> {
    draft_misses("oscar", &[Backend::Sqlite])
}

#[test]
fn a_draft_for_ghost() -> Result<()> {
    draft_misses("ghost", &Backend::MYSQL)
}

#[test]
fn a_draft_for_kallithea() -> Result<()> {
    draft_misses("kallithea", &[Backend::Sqlite])
}

#[test]
fn a_draft_for_a_django_service_whose_events_are_in_postgres() -> Result<()> {
    if !Backend::Postgres.is_available() {
        return Ok(());
    }
    let app = App::load(&repository_path("tests/apps/saas"), Backend::Sqlite)?;
    let mut project = Project::new(env!("CARGO_BIN_EXE_oblivio"), Backend::Sqlite)?;
    app.restore(project.db())?;
    let rows = project.db().query(
        "SELECT concat_ws(', ', id, quote(user_id), quote(name), quote(ip), quote(properties), quote(created_at)) FROM analytics_event",
    )?;
    let rows = Vec::from_iter(rows.into_iter().flatten().flatten()).join("), (");
    project.db().execute("DROP TABLE analytics_event")?;
    project.add_database("ANALYTICS_URL", Backend::Postgres)?.execute(&format!(
        "CREATE TABLE analytics_event (id bigint PRIMARY KEY, user_id bigint, name varchar(50) NOT NULL,
           ip inet, properties jsonb NOT NULL, created_at timestamptz NOT NULL);
         CREATE INDEX ON analytics_event (user_id); INSERT INTO analytics_event VALUES ({rows})"
    ))?;
    let (subject, analytics) = (app.subject(), project.databases().last().context("none")?);
    let events = |whose| {
        analytics.query(&format!("SELECT * FROM analytics_event WHERE {whose} ORDER BY id"))
    };
    let (own, others) =
        (events(format!("user_id = {subject}"))?, events(format!("user_id <> {subject}"))?);

    project.run_line("init")?.ensure_code(0)?;
    let added = "\n[databases.analytics]\nurl = \"env:ANALYTICS_URL\"\n";
    project.write("oblivio.toml", without_review(&project.read("oblivio.toml")?) + added)?;
    project.run_line("check")?.ensure_code(2)?;
    project.run_line("init --update")?.ensure_code(0)?;
    let policy = without_review(&project.read("oblivio.toml")?);
    project.write("oblivio.toml", &policy)?;
    project.run_line("check")?.ensure_code(0).context(policy)?;

    project.run(["export", subject, "--out", "copy.zip"])?.ensure_code(0)?;
    let archive = Archive::open(project.folder().join("copy.zip"))?;
    assert_eq!(archive.rows("analytics_analytics_event")?.len(), own.len());
    assert_eq!(app.export_misses(&archive), [""; 0]);

    let before = project.run(["verify", subject, "--json"])?.json()?["residue"].to_string();
    assert!(before.contains("analytics:analytics_event"), "{before}");
    project.run(["erase", subject, "--yes"])?.ensure_code(0)?;
    assert_eq!(app.columns_naming_subject(analytics)?, BTreeSet::new());
    assert_eq!(events(format!("user_id <> {subject}"))?, others);
    // The checks of the main database expect the table there.
    project.db().execute("CREATE TABLE analytics_event (id integer, user_id integer, name, ip, properties, created_at)")?;
    let back = Vec::from_iter(events("true".to_owned())?.iter().map(|row| {
        Vec::from_iter(
            row.iter().map(|it| it.as_ref().map_or("NULL".to_owned(), |it| format!("'{it}'"))),
        )
        .join(", ")
    }));
    project.db().execute(&format!("INSERT INTO analytics_event VALUES ({})", back.join("), (")))?;
    // The same as with one database.
    let known = std::fs::read_to_string(repository_path("tests/apps/saas/misses.txt"))?;
    let known = Vec::from_iter(known.lines().map(|check| format!("{check} is false")));
    assert_eq!(app.misses(project.db())?, known);
    Ok(())
}

/// Fails unless an unedited draft passes all checks but those in the folder's `misses.txt`.
fn draft_misses(name: &str, backends: &[Backend]) -> Result<()> {
    let misses = std::fs::read_to_string(repository_path(&format!("tests/apps/{name}/misses.txt")))
        .unwrap_or_default();
    for backend in backends.iter().copied().filter(|backend| backend.is_available()) {
        let app = App::load(&repository_path(&format!("tests/apps/{name}")), backend)?;
        let draft = draft_for(&app, backend)?;
        let mut missed = erase_by(&app, backend, &draft)?;
        let by_address = erase_by(&app, backend, &only_by_address(&draft)?)?.into_iter();
        missed.extend(
            by_address
                .filter(|it| it.starts_with("unreported"))
                .map(|it| format!("by address alone, {it}")),
        );
        missed.extend(export_by(&app, backend, &draft)?);
        let checks = Vec::from_iter(missed.iter().map(|miss| {
            miss.rsplit_once(" is ")
                .filter(|_| !miss.starts_with("export misses"))
                .map_or(&**miss, |it| it.0)
        }));
        assert_eq!(checks, Vec::from_iter(misses.lines()), "on {backend}: {missed:#?}");
    }
    Ok(())
}

/// The draft, without its questions.
fn draft_for(app: &App, backend: Backend) -> Result<String> {
    let project = Project::new(env!("CARGO_BIN_EXE_oblivio"), backend)?;
    app.restore(project.db())?;
    app.ensure_untouched(project.db())?;
    let before = project.db().contents()?;
    let drafted = project.run_line("init --json")?.ensure_code(0)?.json()?;
    project.db().contents()?.ensure_same_as(&before)?;
    let draft = project.read("oblivio.toml")?;
    assert!(drafted["review"].as_u64() <= Some(12), "{draft}");
    assert!(drafted["rehearsal"]["stopped"].is_null(), "{drafted}{draft}");
    let is_anonymous =
        ["quillfeather", "quellm", app.subject()].map(|it| !draft.to_lowercase().contains(it));
    assert_eq!(is_anonymous, [true; 3], "{draft}");
    Ok(without_review(&draft))
}

/// Exports the subject's data. Returns what the archive lacks or leaks.
fn export_by(app: &App, backend: Backend, policy: &str) -> Result<Vec<String>> {
    let project = Project::new(env!("CARGO_BIN_EXE_oblivio"), backend)?;
    app.restore(project.db())?;
    project.write("oblivio.toml", policy)?;
    let before = project.db().contents()?;
    project.run(["export", app.subject(), "--out", "copy.zip"])?.ensure_code(0)?;
    project.db().contents()?.ensure_same_as(&before)?;
    Ok(app.export_misses(&Archive::open(project.folder().join("copy.zip"))?))
}

/// A policy without its other identifiers and their rules, so that only traces find those values.
fn only_by_address(policy: &str) -> Result<String> {
    let mut policy: toml::Table = policy.parse()?;
    policy.remove("export");
    let is_other = |rule: &toml::Value| {
        let target = rule.get("to").unwrap_or(rule).as_str().unwrap_or_default();
        target.contains('@') && !target.ends_with("email")
    };
    if let Some(identifiers) =
        policy["subject"].get_mut("identifiers").and_then(toml::Value::as_table_mut)
    {
        identifiers.retain(|name, _| name.ends_with("email"));
    }
    for (_, columns) in policy["rules"].as_table_mut().into_iter().flatten() {
        columns.as_table_mut().context("a table's rules")?.retain(|_, rules| {
            rules.as_array_mut().into_iter().for_each(|list| list.retain(|rule| !is_other(rule)));
            !is_other(rules) && rules.as_array().is_none_or(|list| !list.is_empty())
        });
    }
    Ok(policy.to_string())
}

/// Erases the subject. Returns the checks that fail, and what the result fails to report.
fn erase_by(app: &App, backend: Backend, policy: &str) -> Result<Vec<String>> {
    let project = Project::new(env!("CARGO_BIN_EXE_oblivio"), backend)?;
    app.restore(project.db())?;
    project.write("oblivio.toml", policy)?;
    project.run(["check"])?.ensure_code(0).with_context(|| policy.to_owned())?;
    let erase = project.run(["erase", app.subject(), "--yes", "--json"])?;
    let (report, mut missed) = (erase.json()?, app.misses(project.db())?);
    let is_clean = report["residue"] == json!([]);
    erase.ensure_code(if is_clean { 0 } else { 4 })?;
    if is_clean && report["retained"] == json!([]) && missed.iter().any(|it| it.starts_with("gone"))
    {
        missed.push("unreported: any residue".to_owned());
    }
    missed.extend(unreported(app, &project, &report)?.iter().map(|it| format!("unreported: {it}")));
    Ok(missed)
}

/// The columns that still name the subject, and that the report does not have.
fn unreported(app: &App, project: &Project, report: &Value) -> Result<Vec<String>> {
    let lists = ["residue", "possible", "retained", "kept"].map(|list| report[list].as_array());
    let name = |place: &Value| {
        let [table, column] =
            [&place["table"], &place["column"]].map(|it| it.as_str().unwrap_or_default());
        format!("{}.{column}", table.rsplit('.').next().unwrap_or(table))
    };
    let reported = BTreeSet::from_iter(lists.into_iter().flatten().flatten().map(name));
    let left = app.columns_naming_subject(project.db())?;
    Ok(left.difference(&reported).cloned().collect())
}

fn erase_from(name: &str, backend: Backend) -> Result<()> {
    if !backend.is_available() {
        return Ok(());
    }
    let app = App::load(&repository_path(&format!("tests/apps/{name}")), backend)?;
    let policy = repository_path(&format!("examples/policies/{name}.toml"));
    let policy = std::fs::read_to_string(policy)?;
    for batches in Batches::ALL {
        let project = Project::new(env!("CARGO_BIN_EXE_oblivio"), backend)?;
        project.write("oblivio.toml", batches.apply_to(&policy))?;
        app.restore(project.db())?;
        check_plan_and_erase(&app, &project).with_context(|| format!("{batches:?} batches"))?;
    }
    for person in app.people().skip(1) {
        let project = Project::new(env!("CARGO_BIN_EXE_oblivio"), backend)?;
        // One of them is the last administrator.
        project.write("oblivio.toml", policy.replace("\nkeep_one", "\n# keep_one"))?;
        app.restore(project.db())?;
        project.run(["erase", person, "--yes"])?.ensure_code(0)?;
    }
    Ok(())
}

fn check_plan_and_erase(app: &App, project: &Project) -> Result<()> {
    let (db, subject) = (project.db(), app.subject());
    app.ensure_untouched(db)?;
    let before = db.contents()?;

    project.run(["check"])?.ensure_code(0)?;
    let plan = project.run(["plan", subject, "--json"])?.ensure_code(0)?;
    db.contents()?.ensure_same_as(&before)?;

    let erase = project.run(["erase", subject, "--yes", "--json"])?;
    let erase = erase.ensure_code(0)?;
    app.ensure_erased(db)?;

    let (planned, erased) = (plan.json()?, erase.json()?);
    assert!(erased["tables"].is_object(), "{erase}");
    assert_eq!(planned["tables"], erased["tables"]);
    assert_eq!(unreported(app, project, &erased)?, [""; 0]);
    Ok(())
}
