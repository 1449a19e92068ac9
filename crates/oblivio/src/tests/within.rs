//! `erase_within`, in transactions that commit, roll back, or stay open.

use anyhow::Result;
use oblivio_testkit::Backend;
use sqlx::{Connection, MySqlConnection, PgConnection, SqliteConnection};

use super::fixture::{App, ERASURE, EXPIRY, POLICY, SETUP, all_databases};
use crate::EventKind::{ProfileDeleted, ProfileSuspended, SessionsRevoked};
use crate::server::{OwnersView, ServerState};
use crate::{CaseState, Error, ErrorKind, Origin, Pool, Refusal, Report, RequestOptions};

const OWN_WRITE: &str = "INSERT INTO notes VALUES (7, 2);";

/// Erases account 1 and makes a write of its own. `meanwhile` runs before the transaction ends.
fn transact(
    app: &App,
    commits: bool,
    meanwhile: impl AsyncFnOnce(),
) -> Result<Result<Report, Error>> {
    macro_rules! on {
        ($driver:ty) => {
            app.run(async {
                let mut connection = <$driver>::connect(&app.db.url()).await?;
                let mut transaction = connection.begin().await?;
                let report = app.oblivio.erase_within(&mut transaction, "1").await;
                sqlx::query(OWN_WRITE).execute(&mut *transaction).await?;
                meanwhile().await;
                if commits { transaction.commit().await } else { transaction.rollback().await }?;
                connection.close().await?;
                Ok(report)
            })
        };
    }
    match app.db.backend() {
        Backend::Sqlite => on!(SqliteConnection),
        Backend::Postgres | Backend::PgBouncer => on!(PgConnection),
        Backend::MySql | Backend::MariaDb => on!(MySqlConnection),
    }
}

fn ledger_size(app: &App) -> Result<u64> {
    Ok(app.run(app.oblivio.export_ledger(std::io::sink()))?)
}

#[test]
fn a_rollback_leaves_the_database_the_ledger_and_the_events_as_they_were() -> Result<()> {
    for backend in all_databases() {
        let app = App::new(backend)?;
        let report = transact(&app, false, async || {})??;
        assert_eq!((report.changes.tables["notes"].deleted, ledger_size(&app)?), (2, 0));
        app.work()?;
        app.skip_hours(3 * 365 * 24);
        app.work()?;
        assert_eq!((app.state("1")?, ledger_size(&app)?, app.heard()), (None, 0, vec![]));
        app.ensure_changed_as_by("")?;
    }
    Ok(())
}

#[test]
fn a_process_that_dies_just_after_the_commit_still_gets_its_later_passes() -> Result<()> {
    for backend in all_databases() {
        let app = App::extended((backend, Backend::Sqlite), "", "")?;
        transact(&app, true, async || {})??;
        app.db.execute("INSERT INTO notes VALUES (9, 1)")?;
        app.work()?;
        assert_eq!((app.state("1")?, ledger_size(&app)?), (Some(CaseState::Settling), 1));
        assert_eq!(app.heard(), [ProfileSuspended, SessionsRevoked, ProfileDeleted]);
        app.db.execute("INSERT INTO notes VALUES (10, 1)")?;
        app.skip_hours(2);
        assert_eq!(app.work()?.closed, 1);
        app.ensure_changed_as_by(&[ERASURE, OWN_WRITE].concat())?;
        app.skip_hours(3 * 365 * 24);
        app.work()?;
        app.ensure_changed_as_by(&[ERASURE, OWN_WRITE, EXPIRY].concat())?;
    }
    Ok(())
}

#[test]
fn the_worker_waits_while_the_transaction_is_open() -> Result<()> {
    for backend in all_databases() {
        let app = App::new(backend)?;
        if backend == Backend::Sqlite {
            app.db.execute("PRAGMA journal_mode = WAL")?;
        }
        let look = async || {
            app.oblivio.work_once().await.unwrap();
            assert_eq!(app.oblivio.status("1").await.unwrap().state, Some(CaseState::Unconfirmed));
            let failure = app.oblivio.cancel("1", &Origin::default()).await.unwrap_err();
            assert_eq!((failure.kind(), failure.case()), (ErrorKind::Failed, None));
        };
        transact(&app, true, look)??;
        app.work()?;
        assert_eq!(app.state("1")?, Some(CaseState::Settling));
    }
    Ok(())
}

#[test]
fn a_retry_after_a_rollback_counts_once() -> Result<()> {
    for backend in all_databases() {
        let app = App::new(backend)?;
        transact(&app, false, async || {})??;
        transact(&app, true, async || {})??;
        app.work()?;
        assert_eq!((app.status("1")?.tables["notes"].deleted, ledger_size(&app)?), (2, 1));
        app.ensure_changed_as_by(&[ERASURE, OWN_WRITE].concat())?;
    }
    Ok(())
}

#[test]
fn a_rollback_leaves_a_pending_request_pending() -> Result<()> {
    for backend in all_databases() {
        let app = App::new(backend)?;
        app.run(app.oblivio.request("1", &RequestOptions::default()))?;
        transact(&app, false, async || {})??;
        app.work()?;
        assert_eq!(app.state("1")?, Some(CaseState::Pending));
        app.run(app.oblivio.cancel("1", &Origin::default()))?;
        app.ensure_changed_as_by("DELETE FROM sessions WHERE user_id = 1")?;
    }
    Ok(())
}

#[test]
fn a_refusal_is_an_error_that_leaves_the_transaction_usable() -> Result<()> {
    for backend in all_databases() {
        let app = App::new(backend)?;
        app.run(app.oblivio.add_hold("1", &Origin::default().because("a secret inquiry")))?;
        let error = transact(&app, true, async || {})?.unwrap_err();
        assert!(
            error.kind() == ErrorKind::Refused && !error.to_string().contains("inquiry"),
            "{error}"
        );
        assert_eq!(app.state("1")?, None);
        app.ensure_changed_as_by(OWN_WRITE)?;
    }
    Ok(())
}

#[test]
fn a_failure_half_way_takes_back_only_the_erasure() -> Result<()> {
    for backend in all_databases() {
        let guard = match backend.is_postgres() {
            true => "CREATE FUNCTION no() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE ''no''; END';
                     CREATE TRIGGER guard BEFORE DELETE ON users FOR EACH ROW EXECUTE FUNCTION no();",
            _ if backend.is_mysql() => "CREATE TRIGGER guard BEFORE DELETE ON users FOR EACH ROW SIGNAL SQLSTATE '45000'",
            false => "CREATE TRIGGER guard BEFORE DELETE ON users BEGIN SELECT RAISE(ABORT, 'no'); END;",
        };
        let app = App::extended((backend, backend), guard, "")?;
        assert_eq!(transact(&app, true, async || {})?.unwrap_err().kind(), ErrorKind::Failed);
        assert_eq!(app.state("1")?, None);
        app.ensure_changed_as_by(OWN_WRITE)?;
    }
    Ok(())
}

/// By default a transaction on MySQL reads a snapshot, and yet writes over the latest rows.
#[test]
fn what_others_committed_since_the_transaction_began_is_neither_missed_nor_lost() -> Result<()> {
    let setup = "CREATE TABLE boards (id integer PRIMARY KEY, members text, notes integer);
        INSERT INTO boards VALUES (2, '[1,2]', 0); ALTER TABLE notes ADD board_id integer DEFAULT 2";
    let rules = "boards.members = { action = 'detach', to = 'users', path = '$[*]' }
        [recount]\n'boards.notes' = { of = 'notes.board_id' }";
    let meanwhile = "INSERT INTO sessions VALUES ('c', 1); INSERT INTO notes VALUES (8, 2, 2);
        UPDATE boards SET members = '[1,2,3]';";
    for backend in Backend::available_mysql() {
        let app = App::extended((backend, backend), setup, rules)?;
        let Pool::MySql(pool) = app.pool() else { anyhow::bail!("it is not on MySQL") };
        let mut transaction = app.run(pool.begin())?;
        app.run(sqlx::query("SELECT 1 FROM users").execute(&mut *transaction))?;
        app.db.execute(meanwhile)?;
        app.run(app.oblivio.erase_within(&mut transaction, "1"))?;
        app.run(transaction.commit())?;
        app.ensure_changed_as_by(&format!(
            "{meanwhile}{ERASURE} UPDATE boards SET members = '[2,3]', notes = 2"
        ))?;
    }
    Ok(())
}

/// Servers spawn these, which takes futures that can move between threads.
#[test]
fn the_calls_can_be_spawned() -> Result<()> {
    let app = App::new(Backend::Sqlite)?;
    let (oblivio, url) = (app.oblivio.clone(), app.db.url());
    let calls = async move {
        let (origin, mut connection) =
            (Origin::default().because("why not"), SqliteConnection::connect(&url).await?);
        oblivio.suspend("2", &origin).await?;
        oblivio.reinstate("2", &origin).await?;
        oblivio.add_hold("2", &origin).await?;
        oblivio.request("1", &RequestOptions::default()).await?;
        oblivio.approve(&["1".into()], &origin).await?;
        oblivio.cancel("1", &origin).await?;
        oblivio.plan(&["1"], &Default::default()).await?;
        let mut transaction = connection.begin().await?;
        oblivio.erase_within(&mut transaction, "1").await?;
        transaction.commit().await?;
        oblivio.erase(&["1"], &Default::default()).await?;
        oblivio.replay(&Default::default()).await?;
        oblivio.rehearse().await?;
        oblivio.check(&Default::default()).await?;
        assert!(oblivio.plan_drill(["a", "b"]).await.is_err(), "the policy has no drill");
        let accounts = ["a", "b"].map(|login| crate::DrillAccount::new(login, "password"));
        assert!(oblivio.drill(&accounts).await.is_err());
        oblivio.verify("1", &["ann"]).await?;
        anyhow::Ok(oblivio.status("1").await?.state)
    };
    assert_eq!(app.run(async { tokio::spawn(calls).await })??, Some(CaseState::Settling));
    app.ensure_changed_as_by(ERASURE)
}

#[test]
fn a_rollback_is_not_taken_for_a_commit_when_the_address_changes_before_the_worker_looks()
-> Result<()> {
    const MOVE: &str = "UPDATE users SET email = 'moved@example.test' WHERE id = 1";
    all_databases().try_for_each(|backend| {
        let app = App::custom(
            (backend, backend),
            SETUP,
            &POLICY.replace("created = \"created_at\"", ""),
        )?;
        transact(&app, false, async || {})??;
        app.db.execute(MOVE)?;
        app.work()?;
        assert_eq!((ledger_size(&app)?, app.heard()), (0, vec![]));
        // Postgres knows what became of the transaction. Elsewhere an operator must say.
        if !backend.is_postgres() {
            assert_eq!(
                app.status("1")?.attention.map(|it| it.kind),
                Some(crate::AttentionKind::Doubt)
            );
            app.run(app.oblivio.cancel("1", &Origin::default()))?;
        }
        app.skip_hours(2);
        app.work()?;
        assert_eq!(ledger_size(&app)?, 0);
        app.ensure_changed_as_by(MOVE)
    })
}

#[test]
fn a_migration_between_two_calls_is_not_overlooked() -> Result<()> {
    for backend in all_databases() {
        let app = App::new(backend)?;
        transact(&app, false, async || {})??;
        let migration =
            "CREATE TABLE pins (user_id integer, FOREIGN KEY (user_id) REFERENCES users (id));";
        app.db.execute(migration)?;
        let refused = transact(&app, true, async || {})?;
        assert_eq!(refused.err().map(|error| error.kind()), Some(ErrorKind::Policy), "{backend}");
        app.ensure_changed_as_by(&[migration, OWN_WRITE].concat())?;
    }
    Ok(())
}

#[test]
fn whoever_gets_the_id_before_the_worker_looks_stays_signed_in() -> Result<()> {
    const SIGN_UP: &str = "INSERT INTO users VALUES (1, 'cy@example.test', 'active', '2030-05');";
    let app = App::new(Backend::Sqlite)?;
    let (gate, earlier) = (app.run(app.oblivio.gate())?, app.oblivio.now());
    transact(&app, true, async || {})??;
    app.db.execute(SIGN_UP)?;
    app.skip_hours(1);
    let later = app.oblivio.now();
    app.work()?;
    let refusal = |issued_at| app.run(gate.check("1", Some(issued_at))).map(|it| it.refusal);
    assert_eq!((refusal(earlier)?, refusal(later)?), (Some(Refusal::Erased), None));
    app.ensure_changed_as_by(&[ERASURE, OWN_WRITE, SIGN_UP].concat())
}

#[test]
fn after_a_rollback_the_gate_lets_the_account_in_before_the_worker_looks() -> Result<()> {
    for backend in all_databases() {
        let app = App::new(backend)?;
        let (gate, issued_at) = (app.run(app.oblivio.gate())?, app.oblivio.now());
        transact(&app, false, async || {})??;
        assert_eq!(app.run(gate.check("1", Some(issued_at)))?.refusal, None, "{backend}");
        let state = app.run(async { ServerState::new(&gate) });
        let view = || app.run(state.account_details("1"))?.for_owner();
        assert_eq!(view()?, OwnersView::Active);
        transact(&app, true, async || {})??;
        assert_eq!(view()?, OwnersView::Erased);
    }
    Ok(())
}

#[test]
fn a_state_that_is_removed_between_two_calls_is_not_written_to() -> Result<()> {
    let app = App::new(Backend::Sqlite)?;
    transact(&app, false, async || {})??;
    std::fs::remove_dir_all(app.oblivio.context.config.folder().join(".oblivio"))?;
    transact(&app, true, async || {})??;
    app.work()?;
    assert_eq!((app.state("1")?, ledger_size(&app)?), (Some(CaseState::Settling), 1));
    app.ensure_changed_as_by(&[ERASURE, OWN_WRITE].concat())
}

#[test]
fn a_computed_value_that_points_at_an_erased_row_is_followed() -> Result<()> {
    const SHARES: &str = "
CREATE TABLE shares (id integer PRIMARY KEY, from_id integer, to_id integer,
  FOREIGN KEY (from_id) REFERENCES users (id), FOREIGN KEY (to_id) REFERENCES users (id));
INSERT INTO shares VALUES (1, 1, 2), (2, 2, 2);";
    const RULES: &str = r#"
shares.from_id = { action = "detach", set = { to_id = { sql = "to_id - 1" } } }
shares.to_id = "delete"
"#;
    for backend in all_databases() {
        let app = App::extended((backend, Backend::Sqlite), SHARES, RULES)?;
        transact(&app, true, async || {})??;
        let erasure = ["DELETE FROM shares WHERE id = 1;", ERASURE, OWN_WRITE];
        app.ensure_changed_as_by(&erasure.concat())?;
    }
    Ok(())
}
