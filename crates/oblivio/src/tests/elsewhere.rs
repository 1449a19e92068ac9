//! `erase_within` refuses a transaction that is not on the policy's tables.

use anyhow::Result;
use oblivio_testkit::Backend;
use sqlx::{Connection, Executor, MySqlConnection, PgConnection, SqliteConnection};

use super::fixture::{App, SETUP, all_databases};
use crate::ErrorKind;

/// Tries to erase account 1 in a transaction at `url` that begins with `first`, and commits.
fn ensure_refused(app: &App, url: &str, first: &'static str) -> Result<()> {
    macro_rules! on {
        ($driver:ty) => {
            app.run(async {
                let mut connection = <$driver>::connect(url).await?;
                let mut transaction = connection.begin().await?;
                transaction.execute(first).await?;
                let report = app.oblivio.erase_within(&mut transaction, "1").await;
                transaction.commit().await.map(|()| report)
            })
        };
    }
    let report = match app.db.backend() {
        Backend::Sqlite => on!(SqliteConnection),
        Backend::Postgres | Backend::PgBouncer => on!(PgConnection),
        Backend::MySql | Backend::MariaDb => on!(MySqlConnection),
    };
    let error = report?.expect_err("it was not refused");
    assert!(error.kind() == ErrorKind::Input && error.to_string().contains("policy's database"));
    assert_eq!(app.state("1")?, None);
    Ok(())
}

#[test]
fn a_transaction_on_another_database_is_refused() -> Result<()> {
    for backend in all_databases() {
        let (app, other) = (App::new(backend)?, App::new(backend)?);
        ensure_refused(&app, &other.db.url(), "SELECT 1")?;
        other.ensure_changed_as_by("")?;
    }
    Ok(())
}

#[test]
fn a_transaction_in_another_tenants_schema_is_refused() -> Result<()> {
    for backend in all_databases().filter(|backend| backend.is_postgres()) {
        let tenant = format!("CREATE SCHEMA acme; SET search_path = acme; {SETUP}");
        let app = App::extended((backend, Backend::Sqlite), &tenant, "")?;
        ensure_refused(&app, &app.db.url(), "SET LOCAL search_path = acme")?;
        app.ensure_changed_as_by("")?;
    }
    Ok(())
}
