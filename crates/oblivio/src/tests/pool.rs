//! The pool that a library keeps its tables through.

use anyhow::{Result, bail};
use oblivio_testkit::{Backend, Postgres, Scratch};
use sqlx::AssertSqlSafe;
use tempfile::TempDir;

use super::fixture::App;
use crate::{Oblivio, Pool};

#[test]
fn on_sqlite_it_overwrites_what_it_deletes() -> Result<()> {
    let app = App::new(Backend::Sqlite)?;
    let Pool::Sqlite(pool) = app.pool() else { bail!("it is not on SQLite") };
    let read = sqlx::query_as("SELECT secure_delete, count(*) FROM pragma_secure_delete, users");
    let (secure_delete, accounts): (i64, i64) = app.run(read.fetch_one(&pool))?;
    assert_eq!((secure_delete, accounts), (1, 2));
    Ok(())
}

#[test]
fn on_postgres_its_transactions_are_in_the_urls_schema_through_a_pooler_too() -> Result<()> {
    for backend in Backend::available().into_iter().filter(|backend| backend.is_postgres()) {
        let (db, folder) = (Scratch::new(backend)?, TempDir::new()?);
        db.execute(
            r#"CREATE SCHEMA "My app";
               CREATE TABLE "My app".users (id integer); CREATE TABLE public.users (id integer)"#,
        )?;
        let (path, url) = (folder.path().join("oblivio.toml"), db.url());
        let url = format!("{url}?sslmode=disable&schema=My%20app");
        std::fs::write(
            &path,
            format!("version = 1\ndatabase.url = '{url}'\nsubject.table = 'users'"),
        )?;

        tokio::runtime::Runtime::new()?.block_on(async {
            let Pool::Postgres { pool, begin } = Oblivio::open(path)?.pool() else {
                bail!("it is not on Postgres")
            };
            for id in 1..=3 {
                let mut transaction = pool.begin_with(AssertSqlSafe(begin.clone())).await?;
                let insert = sqlx::query("INSERT INTO users VALUES ($1)").persistent(false);
                insert.bind(id).execute(&mut *transaction).await?;
                transaction.commit().await?;
            }
            pool.close().await;
            Ok(())
        })?;
        assert!(db.holds(r#"SELECT count(*) = 3 FROM "My app".users"#)?);
        assert!(db.holds("SELECT count(*) = 0 FROM public.users")?);
    }
    Ok(())
}

#[test]
fn on_postgres_it_goes_to_the_host_and_with_the_tls_that_the_url_asks_for() -> Result<()> {
    if !Backend::Postgres.is_available() {
        return Ok(());
    }
    let (db, folder) = (Scratch::new(Backend::Postgres)?, TempDir::new()?);
    let (path, root) = (folder.path().join("oblivio.toml"), Postgres::shared()?.certificate());
    let options =
        format!("sslmode=verify-full&channel_binding=require&sslrootcert={}", root.display());
    let is_encrypted = |hosts: &str| {
        let url = format!("{}?{options}", db.url().replace("127.0.0.1", hosts));
        std::fs::write(&path, format!("version = 1\ndatabase.url = '{url}'\nsubject.table = 'a'"))?;
        tokio::runtime::Runtime::new()?.block_on(async {
            let Pool::Postgres { pool, .. } = Oblivio::open(&path)?.pool() else {
                bail!("it is not on Postgres")
            };
            let query = "SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()";
            Ok(sqlx::query_scalar::<_, bool>(query).fetch_one(&pool).await?)
        })
    };
    assert!(is_encrypted("127.0.0.1:1,localhost")?);
    assert!(is_encrypted("127.0.0.1").is_err_and(|error| error.to_string().contains("TLS failed")));
    Ok(())
}
