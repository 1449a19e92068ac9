//! The pool that a library keeps its tables through.

use anyhow::{Result, bail};
use oblivio_testkit::{Backend, Scratch};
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
