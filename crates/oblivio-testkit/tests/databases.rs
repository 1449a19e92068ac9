//! The scratch databases behave as the other tests assume, on every backend.

use anyhow::Result;
use oblivio_testkit::{Backend, Connection, Postgres, Scratch};

const NOTES: &str = "CREATE TABLE notes (id integer, body text);";

fn notes(backend: Backend, rows: &str) -> Result<Scratch> {
    let db = Scratch::new(backend)?;
    db.execute(&format!("{NOTES} INSERT INTO notes VALUES {rows}"))?;
    Ok(db)
}

#[test]
fn the_url_leads_to_the_rows_that_were_written() -> Result<()> {
    for backend in Backend::available() {
        let db = notes(backend, "(1, 'a'), (2, NULL)")?;
        let rows = Connection::open(&db.url())?.query("SELECT * FROM notes ORDER BY id")?;
        let text = |text: &str| Some(text.to_owned());
        assert_eq!(rows, [[text("1"), text("a")], [text("2"), None]]);
    }
    Ok(())
}

#[test]
fn only_a_true_value_holds() -> Result<()> {
    for backend in Backend::available() {
        let db = Scratch::new(backend)?;
        assert!(db.holds("SELECT 1 = 1")?);
        assert!(!db.holds("SELECT 1 = 2")?);
        assert!(!db.holds("SELECT 1 = NULL")?);
        assert!(db.holds("SELECT 1 WHERE 1 = 2").is_err());
    }
    Ok(())
}

#[test]
fn contents_ignore_the_order_of_rows_and_the_spelling_of_json() -> Result<()> {
    for backend in Backend::available() {
        let one = notes(backend, r#"(1, '{"a": 1, "b": [2, 3]}'), (2, 'x')"#)?;
        let other = notes(backend, r#"(2, 'x'), (1, '{"b":[2,3],"a":1}')"#)?;
        assert_eq!(one.contents()?, other.contents()?);
    }
    Ok(())
}

#[test]
fn contents_count_repeats_and_tell_null_from_text() -> Result<()> {
    for backend in Backend::available() {
        let actual = notes(backend, "(1, 'a'), (2, 'NULL')")?.contents()?;
        let wanted = notes(backend, "(1, 'a'), (1, 'a'), (2, NULL)")?.contents()?;
        let error = actual.ensure_same_as(&wanted).unwrap_err().to_string();
        assert_eq!(error.matches("missing row (").count(), 2, "{error}");
        assert_eq!(error.matches("unexpected row (").count(), 1, "{error}");
    }
    Ok(())
}

#[test]
fn contents_on_sqlite_tell_a_number_from_its_digits() -> Result<()> {
    let contents = |value: &str| {
        let db = Scratch::new(Backend::Sqlite)?;
        db.execute(&format!("CREATE TABLE t (v); INSERT INTO t VALUES ({value})"))?;
        db.contents()
    };
    for other in ["'1'", "1.0", "x'31'"] {
        assert_ne!(contents("1")?, contents(other)?);
    }
    Ok(())
}

#[test]
fn text_is_found_in_any_case_inside_json_and_in_bytes() -> Result<()> {
    for backend in Backend::available() {
        let db = notes(backend, r#"(1, '{"to": "Ann\u0040x.test"}')"#)?;
        db.execute(if backend.is_postgres() {
            "CREATE TABLE files AS SELECT 'for bob@x.test'::bytea AS data"
        } else {
            "CREATE TABLE files AS SELECT CAST('for bob@x.test' AS blob) AS data"
        })?;
        let contents = db.contents()?;
        assert_eq!(contents.tables_holding("ann@X.test").len(), 1);
        assert_eq!(contents.tables_holding("bob@x.test").len(), 1);
        assert!(contents.tables_holding("carol@x.test").is_empty());
    }
    Ok(())
}

#[test]
fn a_held_transaction_keeps_its_locks_until_it_is_dropped() -> Result<()> {
    for backend in Backend::available() {
        let db = notes(backend, "(1, 'a')")?;
        let impatient = if backend.is_postgres() {
            "SET lock_timeout = 1; DELETE FROM notes"
        } else {
            "PRAGMA busy_timeout = 0; DELETE FROM notes"
        };
        let mut application = db.connect()?;
        application.execute("BEGIN; UPDATE notes SET body = 'b'")?;
        assert!(db.execute(impatient).is_err());

        drop(application);
        db.execute("UPDATE notes SET id = 2")?;
        assert!(db.holds("SELECT body = 'a' FROM notes WHERE id = 2")?);
    }
    Ok(())
}

#[test]
fn roles_made_at_the_same_time_can_sign_in_with_their_password_only() -> Result<()> {
    let create = "DO $$ BEGIN CREATE ROLE clerk LOGIN PASSWORD 'clerk'; PERFORM pg_sleep(0.2);
                  EXCEPTION WHEN duplicate_object THEN NULL; END $$";
    for backend in Backend::available().into_iter().filter(|b| b.is_postgres()) {
        let db = Scratch::new(backend)?;
        std::thread::scope(|scope| {
            let other = scope.spawn(|| db.execute(create));
            db.execute(create).and(other.join().unwrap())
        })?;
        assert!(Connection::open(&db.url_as("clerk"))?.holds("SELECT current_user = 'clerk'")?);
        assert!(Connection::open(&db.url_with("clerk", "wrong")).is_err());
    }
    Ok(())
}

#[test]
fn the_certificate_is_valid_for_localhost_only() -> Result<()> {
    if !Backend::Postgres.is_available() {
        return Ok(());
    }
    let db = Scratch::new(Backend::Postgres)?;
    let certificate = Postgres::shared()?.certificate().display();
    let url = format!("{}?sslmode=verify-full&sslrootcert={certificate}", db.url());

    let mut verified = Connection::open(&url.replace("127.0.0.1", "localhost"))?;
    assert!(verified.holds("SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()")?);
    assert!(Connection::open(&url).is_err());
    Ok(())
}

#[test]
fn the_pooler_forgets_a_session_between_transactions() -> Result<()> {
    if !Backend::PgBouncer.is_available() {
        return Ok(());
    }
    let db = Scratch::new(Backend::PgBouncer)?;
    let mut pooled = Connection::open(&db.url())?;
    pooled.execute("BEGIN; CREATE TEMPORARY TABLE marks (id integer)")?;
    pooled.execute("SELECT * FROM marks; COMMIT")?;
    assert!(pooled.execute("SELECT * FROM marks").is_err());
    Ok(())
}
