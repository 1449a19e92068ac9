//! The judge tells an untouched application from an erased one, and from a damaged one.

use anyhow::Result;
use oblivio_testkit::{App, Backend, Scratch, repository_path};

fn restored(name: &str, backend: Backend) -> Result<(App, Scratch)> {
    let app = App::load(&repository_path(&format!("tests/apps/{name}")), backend)?;
    let db = Scratch::new(backend)?;
    app.restore(&db)?;
    Ok((app, db))
}

#[test]
fn a_fresh_database_is_untouched_and_not_erased() -> Result<()> {
    for (name, backend) in [("wagtail", Backend::Sqlite), ("betterauth", Backend::Postgres)] {
        if !backend.is_available() {
            continue;
        }
        let (app, db) = restored(name, backend)?;
        app.ensure_untouched(&db)?;
        let error = app.ensure_erased(&db).unwrap_err().to_string();
        assert!(error.contains("erased: ") && error.contains("gone: "), "{error}");
        assert!(!error.contains("kept: "), "{error}");
    }
    Ok(())
}

#[test]
fn the_loss_of_another_persons_row_is_named() -> Result<()> {
    let (app, db) = restored("wagtail", Backend::Sqlite)?;
    db.execute("DELETE FROM wagtailcore_commentreply WHERE user_id = 7343")?;
    let error = app.ensure_erased(&db).unwrap_err().to_string();
    assert!(error.contains("kept: bobs_reply_to_the_subject"), "{error}");
    Ok(())
}
