//! The engine with no state.

use anyhow::Result;

use super::fixture::{App, ERASURE, databases};
use crate::{Erased, Eraser, Error, ErrorKind, Pool};

const RULES: &str = r#"
records = ["notes"]

[rules]
sessions.user_id = "delete"
notes.user_id = "delete @subject"
"#;

/// Commits whatever the result.
fn erase(app: &App, more: &str, id: &str) -> Result<Result<Erased, Error>> {
    let eraser = Eraser::new("own", &format!("{RULES}{more}"), "users")?;
    macro_rules! on {
        ($pool:expr) => {{
            let mut transaction = $pool.begin().await?;
            let erased = eraser.erase_within((&mut transaction).into(), id).await;
            Ok(transaction.commit().await.map(|()| erased)?)
        }};
    }
    app.run(async {
        match app.oblivio.pool() {
            Pool::Sqlite(pool) => on!(pool),
            Pool::Postgres { pool, .. } => on!(pool),
            Pool::MySql(pool) => on!(pool),
        }
    })
}

#[test]
fn it_erases_gives_the_records_and_finds_what_points_at_a_key_with_no_row() -> Result<()> {
    for backend in databases() {
        let (app, rule) = (App::new(backend)?, "invoices.user_id = 'detach'");
        let keys = |erased: Erased| {
            Vec::from_iter(erased.records.iter().map(|record| record.key["id"].clone()))
        };
        assert_eq!(keys(erase(&app, rule, "1")??), [1, 2]);
        assert!(!erase(&app, rule, "1")??.changes.found);
        app.db.execute("INSERT INTO notes VALUES (9, 1)")?;
        assert_eq!(keys(erase(&app, rule, "1")??), [9]);
        app.ensure_changed_as_by(ERASURE)?;
    }
    Ok(())
}

#[test]
fn it_refuses_what_would_need_a_state_and_changes_nothing() -> Result<()> {
    let store = "[stores.files]\nkind = 'custom'\nerase = '{users.id}/*'";
    assert!(Eraser::new("own", store, "users").unwrap_err().to_string().contains("needs a case"));
    for backend in databases() {
        let app = App::new(backend)?;
        for (more, kind) in [
            ("", ErrorKind::Policy),
            ("invoices.user_id = { action = 'block', reason = 'unpaid' }", ErrorKind::Refused),
            (
                "invoices.user_id = { action = 'detach', retain_for = '2y', reason = 'tax' }\nlines.invoice_id = 'delete'",
                ErrorKind::Input,
            ),
        ] {
            assert_eq!(erase(&app, more, "1")?.unwrap_err().kind(), kind, "{more}");
        }
        app.ensure_changed_as_by("")?;
    }
    Ok(())
}
