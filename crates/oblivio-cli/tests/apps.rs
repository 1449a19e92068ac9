//! The example policies, and drafts with no edit, take a person out of real applications, and leave everyone else whole.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use oblivio_testkit::{App, Backend, Batches, Project, repository_path, without_review};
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
fn the_scan_reports_what_a_draft_leaves_in_a_django_service() -> Result<()> {
    erase_by_draft("saas", Backend::Sqlite).map(drop)
}

#[test]
fn a_draft_for_better_auth() -> Result<()> {
    draft_misses("betterauth", &[Backend::Postgres], &[])
}

#[test]
fn a_draft_for_wagtail() -> Result<()> {
    draft_misses("wagtail", &[Backend::Sqlite, Backend::Postgres], &[])
}

#[test]
fn a_draft_for_gitea() -> Result<()> {
    draft_misses(
        "gitea",
        &[Backend::Sqlite],
        &["erased: action.content", "kept: sharedco_has_an_owner"],
    )
}

#[test]
fn a_draft_for_redmine() -> Result<()> {
    draft_misses("redmine", &Backend::MYSQL, &["erased: issues.private", "erased: queries.private"])
}

#[test]
fn a_draft_for_mediawiki() -> Result<()> {
    let misses = [
        "erased: comment.comment_text",
        "erased: logging.log_title",
        "erased: oathauth_users",
        "erased: page.page_title",
        "erased: querycachetwo.qcc_title",
        "erased: recentchanges.rc_ip",
        "erased: recentchanges.rc_title",
        "erased: searchindex",
        "erased: text.old_text",
        "erased: watchlist_expiry",
        "gone: 192.0.2.42",
    ];
    draft_misses("mediawiki", &Backend::MYSQL, &misses)
}

/// Fails unless an unedited draft passes all checks but these.
fn draft_misses(name: &str, backends: &[Backend], misses: &[&str]) -> Result<()> {
    for backend in backends.iter().copied().filter(|backend| backend.is_available()) {
        let (missed, draft) = erase_by_draft(name, backend)?;
        let checks = Vec::from_iter(missed.iter().filter_map(|miss| miss.split(" is ").next()));
        assert_eq!(checks, misses, "on {backend}: {draft}");
    }
    Ok(())
}

/// Erases by an unedited draft, whose only identifiers are email addresses. Returns the checks that
/// fail, and the draft.
fn erase_by_draft(name: &str, backend: Backend) -> Result<(Vec<String>, String)> {
    let app = App::load(&repository_path(&format!("tests/apps/{name}")), backend)?;
    let project = Project::new(env!("CARGO_BIN_EXE_oblivio"), backend)?;
    app.restore(project.db())?;
    app.ensure_untouched(project.db())?;
    let drafted = project.run_line("init --json")?.ensure_code(0)?;
    let draft = project.read("oblivio.toml")?;
    assert!(drafted.json()?["review"].as_u64() <= Some(15), "{draft}");
    assert!(
        !draft.to_lowercase().contains("quillfeather") && !draft.contains(app.subject()),
        "{draft}"
    );
    assert_eq!(draft.matches("\nidentifiers.").count(), 1, "{draft}");

    project.write("oblivio.toml", without_review(&draft))?;
    project.run(["check"])?.ensure_code(0).with_context(|| draft.clone())?;
    let before = app.columns_naming_subject(project.db())?;
    let erase = project.run(["erase", app.subject(), "--yes", "--json"])?;
    let report = erase.json()?;
    erase.ensure_code(if report["residue"] == json!([]) { 0 } else { 4 })?;
    assert!(ensure_reported(&app, &project, &report)?.len() < before.len());
    Ok((app.misses(project.db())?, draft))
}

/// Fails unless the report has each column that still names the subject. Returns those columns.
fn ensure_reported(app: &App, project: &Project, report: &Value) -> Result<BTreeSet<String>> {
    let lists = ["residue", "possible", "retained", "kept"].map(|list| report[list].as_array());
    let name = |place: &Value| {
        [&place["table"], &place["column"]].map(|it| it.as_str().unwrap_or_default()).join(".")
    };
    let reported = BTreeSet::from_iter(lists.into_iter().flatten().flatten().map(name));
    let left = app.columns_naming_subject(project.db())?;
    let unreported = Vec::from_iter(left.difference(&reported));
    ensure!(unreported.is_empty(), "{unreported:?} are not among {reported:?}");
    Ok(left)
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
    ensure_reported(app, project, &erased).map(drop)
}
