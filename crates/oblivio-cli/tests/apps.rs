//! The example policies, and drafts with no edit, take a person out of real applications, and leave everyone else whole.

use anyhow::{Context, Result};
use oblivio_testkit::{App, Backend, Batches, Project, repository_path, without_review};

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
fn a_draft_erases_nearly_everything_and_keeps_the_rest() -> Result<()> {
    let gitea = ["erased: action.content is false", "kept: sharedco_has_an_owner is false"];
    for (name, backend, misses) in [
        ("betterauth", Backend::Postgres, &[][..]),
        ("wagtail", Backend::Sqlite, &[]),
        ("gitea", Backend::Sqlite, &gitea),
    ] {
        if !backend.is_available() {
            continue;
        }
        let app = App::load(&repository_path(&format!("tests/apps/{name}")))?;
        let project = Project::new(env!("CARGO_BIN_EXE_oblivio"), backend)?;
        app.restore(project.db())?;
        let drafted = project.run_line("init --json")?.ensure_code(0)?;
        let draft = project.read("oblivio.toml")?;
        assert!(drafted.json()?["review"].as_u64() <= Some(15), "{draft}");
        assert!(
            !draft.to_lowercase().contains("quillfeather") && !draft.contains(app.subject()),
            "{draft}"
        );

        project.write("oblivio.toml", without_review(&draft))?;
        project.run(["check"])?.ensure_code(0).with_context(|| draft.clone())?;
        project
            .run(["erase", app.subject(), "--yes"])?
            .ensure_code(0)
            .with_context(|| draft.clone())?;
        assert_eq!(app.misses(project.db())?, misses, "{draft}");
    }
    Ok(())
}

fn erase_from(name: &str, backend: Backend) -> Result<()> {
    if !backend.is_available() {
        return Ok(());
    }
    let app = App::load(&repository_path(&format!("tests/apps/{name}")))?;
    let policy = repository_path(&format!("examples/policies/{name}.toml"));
    let policy = std::fs::read_to_string(policy)?;
    for batches in Batches::ALL {
        let project = Project::new(env!("CARGO_BIN_EXE_oblivio"), backend)?;
        project.write("oblivio.toml", batches.apply_to(&policy))?;
        app.restore(project.db())?;
        check_plan_and_erase(&app, &project).with_context(|| format!("{batches:?} batches"))?;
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
    Ok(())
}
