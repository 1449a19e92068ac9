//! On random schemas, data and policies, the binary does what a slow model says it must.
//!
//! A failure names its seed. To run that one again:
//! `OBLIVIO_SEED=17 cargo test -p oblivio-cli --test model`.

use std::path::Path;

use anyhow::Result;
use oblivio::{ErrorKind, Oblivio, OpenOptions};
use oblivio_testkit::{Backend, Project, model};
use sqlx::{Connection, MySqlConnection, PgConnection, SqliteConnection};

fn agrees_with_the_model(backend: Backend) {
    if backend.is_available()
        && let Err(failure) = model::check(env!("CARGO_BIN_EXE_oblivio"), backend)
    {
        panic!("{failure:#}");
    }
}

#[test]
fn agrees_with_the_model_on_sqlite() {
    agrees_with_the_model(Backend::Sqlite);
}

#[test]
fn agrees_with_the_model_on_postgres() {
    agrees_with_the_model(Backend::Postgres);
}

#[test]
fn agrees_with_the_model_through_pgbouncer() {
    agrees_with_the_model(Backend::PgBouncer);
}

#[test]
fn agrees_with_the_model_on_mysql() {
    agrees_with_the_model(Backend::MySql);
}

#[test]
fn agrees_with_the_model_on_mariadb() {
    agrees_with_the_model(Backend::MariaDb);
}

#[tokio::main(flavor = "current_thread")]
async fn erase_within(project: &Project, id: &str) -> Result<Option<serde_json::Value>> {
    let (url, mut options) = (project.db().url(), OpenOptions::default());
    (options.database_url, options.state_in_memory) = (Some(url.clone()), true);
    let oblivio = Oblivio::open_with(project.folder().join("oblivio.toml"), &options)?;
    macro_rules! on {
        ($driver:ty) => {{
            let mut connection = <$driver>::connect(&url).await?;
            let mut transaction = connection.begin().await?;
            let report = oblivio.erase_within(&mut transaction, id).await;
            transaction.commit().await?;
            connection.close().await?;
            report
        }};
    }
    let report = match project.db().backend() {
        Backend::Sqlite => on!(SqliteConnection),
        Backend::Postgres | Backend::PgBouncer => on!(PgConnection),
        Backend::MySql | Backend::MariaDb => on!(MySqlConnection),
    };
    match report {
        Err(error) if error.kind() == ErrorKind::Refused => Ok(None),
        report => Ok(Some(serde_json::to_value(report?)?)),
    }
}

#[test]
fn an_erasure_in_the_callers_transaction_agrees_with_the_model() -> Result<()> {
    let binary = Path::new(env!("CARGO_BIN_EXE_oblivio"));
    let backends = [Backend::Sqlite, Backend::Postgres, Backend::MySql];
    let mut available = backends.into_iter().filter(|backend| backend.is_available());
    available.try_for_each(|backend| model::check_within(binary, backend, &erase_within))
}

#[test]
fn two_databases_give_the_result_of_one() -> Result<()> {
    use Backend::{MySql, Postgres, Sqlite};
    let binary = Path::new(env!("CARGO_BIN_EXE_oblivio"));
    let pairs = [
        (Sqlite, Sqlite),
        (Postgres, Sqlite),
        (Sqlite, Postgres),
        (Postgres, MySql),
        (MySql, Sqlite),
    ];
    let mut available = pairs.into_iter().filter(|(a, b)| a.is_available() && b.is_available());
    available.try_for_each(|(main, second)| model::check_split(binary, main, second))
}
