//! The scratch databases on MySQL and MariaDB behave as the other tests assume.

use anyhow::Result;
use oblivio_testkit::{Backend, Connection, Scratch};

#[test]
fn the_url_leads_to_mysql_and_mariadb_as_users_have_them() -> Result<()> {
    for backend in Backend::available_mysql() {
        let db = Scratch::new(backend)?;
        db.execute(r#"CREATE TABLE "a b" (body text); INSERT INTO "a b" VALUES ('\' || 'é')"#)?;

        let mut application = Connection::open(&db.url())?;
        assert!(application.holds(r#"SELECT body = "\\E" FROM `a b`"#)?);
        assert!(application.holds("SELECT @@sql_mode LIKE '%STRICT_TRANS_TABLES%'")?);
        assert!(application.holds("SELECT (1 || 1) = 1")?);
        let is_mariadb = application.holds("SELECT version() LIKE '%MariaDB%'")?;
        assert_eq!(is_mariadb, backend == Backend::MariaDb);
        assert!(Connection::open(&db.url_with("root", "")).is_err());
    }
    Ok(())
}

#[test]
fn values_on_mysql_and_mariadb_are_bytes_only_in_binary_columns() -> Result<()> {
    for backend in Backend::available_mysql() {
        let db = Scratch::new(backend)?;
        db.execute(
            "CREATE TABLE t (a binary(1), b blob, c bit(8), d text COLLATE utf8mb4_bin, e json,
                             f decimal(3, 1), g date, h integer);
             INSERT INTO t VALUES ('a', x'ff', 255, 'Ann', '[1]', 1.5, '2024-01-01', NULL)",
        )?;
        let row: Vec<_> = db.query("SELECT * FROM t")?.into_iter().flatten().flatten().collect();
        assert_eq!(row, [r"\x61", r"\xff", r"\xff", "Ann", "[1]", "1.5", "2024-01-01"]);
        assert_eq!(db.contents()?.tables_holding("ann"), ["`t`"]);
    }
    Ok(())
}
