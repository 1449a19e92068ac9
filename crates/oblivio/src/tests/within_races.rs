//! `erase_within` while the application writes: before the call, beside it, and before the worker
//! looks.

use anyhow::Result;
use oblivio_testkit::Backend;
use sqlx::{Connection, Executor, MySqlConnection, PgConnection, SqliteConnection};

use super::fixture::{App, POLICY, SETUP, all_databases};
use crate::{AttentionKind, CaseState, Error, ErrorKind, Origin, Report};

const PROFILE: &str = "ALTER TABLE users ADD name varchar(40); ALTER TABLE users ADD seen text;
    UPDATE users SET name = 'Ann Smith', seen = 'monday' WHERE id = 1;";
/// What each erasure of account 1 does outside its own row.
const ROWS: &str = "DELETE FROM sessions WHERE user_id = 1; DELETE FROM notes WHERE user_id = 1;
    UPDATE invoices SET user_id = NULL WHERE id = 1;";
const NAMED: &str = "set = { name = 'Deleted user' }\nclear = ['email', 'seen']";

const TEAMS: &str = "
CREATE TABLE teams (id integer PRIMARY KEY, owner_id integer, FOREIGN KEY (owner_id) REFERENCES users (id));
CREATE TABLE members (id integer PRIMARY KEY, team_id integer, user_id integer);
CREATE TABLE disputes (id integer PRIMARY KEY, user_id integer);
CREATE TABLE invites (id integer PRIMARY KEY, email varchar(40));
INSERT INTO teams VALUES (1, 1); INSERT INTO members VALUES (1, 1, 1);
INSERT INTO invites VALUES (1, 'ann@example.test');";
const TEAM_RULES: &str = "members.user_id = 'delete users'
members.team_id = 'delete teams'
teams.owner_id = 'detach'
disputes.user_id = { action = 'block', to = 'users', reason = 'a dispute is open' }
invites.email = 'delete @email'
[spaces.teams]
members = { table = 'members', space = 'team_id', user = 'user_id' }
owner_column = 'owner_id'
promote = {}
empty = 'delete'";

fn servers() -> impl Iterator<Item = Backend> {
    all_databases().filter(|backend| *backend != Backend::Sqlite)
}

fn with_tombstone(backend: Backend, setup: &str, tombstone: &str) -> Result<App> {
    let policy = POLICY.replace("[rules]", &format!("{tombstone}\n[rules]"));
    App::custom((backend, Backend::Sqlite), &format!("{SETUP}{PROFILE}{setup}"), &policy)
}

fn with_teams(backend: Backend, setup: &str) -> Result<App> {
    let accounts = SETUP.replace("email text", "email varchar(40)");
    let setup = format!("{accounts}CREATE INDEX by_email ON users (email);{TEAMS}{setup}");
    App::custom((backend, Backend::Sqlite), &setup, &format!("{POLICY}{TEAM_RULES}"))
}

/// The statements of a caller's transaction around the call, and of another connection in between.
#[derive(Clone, Copy, Default)]
struct Around {
    before: &'static str,
    by_another: &'static str,
    after: &'static str,
    rolls_back: bool,
}

async fn erase(app: &App, id: &str, around: Around) -> Result<Result<Report, Error>> {
    macro_rules! on {
        ($driver:ty) => {{
            let mut connection = <$driver>::connect(&app.db.url()).await?;
            let mut other = <$driver>::connect(&app.db.url()).await?;
            let mut transaction = connection.begin().await?;
            if !around.before.is_empty() {
                transaction.execute(around.before).await?;
            }
            if !around.by_another.is_empty() {
                other.execute(around.by_another).await?;
            }
            let report = app.oblivio.erase_within(&mut transaction, id).await;
            if !around.after.is_empty() {
                transaction.execute(around.after).await?;
            }
            match around.rolls_back {
                true => transaction.rollback().await?,
                false => transaction.commit().await?,
            }
            Ok(report)
        }};
    }
    match app.db.backend() {
        Backend::Sqlite => on!(SqliteConnection),
        Backend::Postgres | Backend::PgBouncer => on!(PgConnection),
        Backend::MySql | Backend::MariaDb => on!(MySqlConnection),
    }
}

/// Begins as a request does that has read its user at REPEATABLE READ.
fn with_snapshot(backend: Backend) -> &'static str {
    match backend.is_postgres() {
        true => "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; SELECT * FROM users",
        false => "SELECT * FROM users",
    }
}

fn waits_in_doubt(app: &App) -> Result<bool> {
    Ok(app.status("1")?.attention.is_some_and(|it| it.kind == AttentionKind::Doubt))
}

#[test]
fn a_rollback_is_not_taken_for_a_commit_when_the_account_is_then_switched_off() -> Result<()> {
    const BAN: &str = "UPDATE users SET status = 'suspended' WHERE id = 1";
    let tombstone = "set = { status = 'suspended', name = { sql = \"upper('gone')\" } }";
    let undone = [
        Around { rolls_back: true, ..Around::default() },
        Around { before: "SAVEPOINT mine", after: "ROLLBACK TO mine", ..Around::default() },
    ];
    for (backend, around) in all_databases().flat_map(|it| undone.map(|around| (it, around))) {
        let app = with_tombstone(backend, "", tombstone)?;
        app.run(erase(&app, "1", around))??;
        app.db.execute(BAN)?;
        app.work()?;
        assert_eq!(app.state("1")?, None, "{backend}");
        app.ensure_changed_as_by(BAN)?;
    }
    Ok(())
}

#[test]
fn a_commit_counts_although_a_request_in_flight_writes_to_the_tombstone() -> Result<()> {
    const LATE: &str = "UPDATE users SET seen = 'tuesday', name = 'Former member' WHERE id = 1;";
    for backend in all_databases() {
        let app = with_tombstone(backend, "", NAMED)?;
        let (gate, issued_at) = (app.run(app.oblivio.gate())?, app.oblivio.now());
        app.run(erase(&app, "1", Around::default()))??;
        app.db.execute(LATE)?;
        assert!(app.run(gate.check("1", Some(issued_at)))?.refusal.is_some(), "{backend}");
        app.work()?;
        assert_eq!(app.state("1")?, Some(CaseState::Settling), "{backend}");
        let tombstone = "UPDATE users SET email = NULL, status = 'suspended' WHERE id = 1;";
        app.ensure_changed_as_by(&[ROWS, tombstone, LATE].concat())?;
    }
    Ok(())
}

#[test]
fn a_row_with_old_and_new_values_is_never_taken_for_a_rollback() -> Result<()> {
    for backend in all_databases() {
        let app = with_tombstone(backend, "", NAMED)?;
        app.run(erase(&app, "1", Around::default()))??;
        app.db.execute("UPDATE users SET seen = 'monday' WHERE id = 1")?;
        app.work()?;
        // Postgres knows what became of the savepoint. Elsewhere an operator must say.
        assert_eq!(waits_in_doubt(&app)?, !backend.is_postgres(), "{backend}");
        if !backend.is_postgres() {
            app.run(app.oblivio.accept("1", &Origin::default().because("it is in the log")))?;
            app.work()?;
        }
        assert_eq!(app.state("1")?, Some(CaseState::Settling), "{backend}");
    }
    Ok(())
}

#[test]
fn on_postgres_a_stale_copy_saved_over_the_tombstone_does_not_lose_the_case() -> Result<()> {
    for backend in servers().filter(|backend| backend.is_postgres()) {
        let app = with_tombstone(backend, "", NAMED)?;
        app.run(erase(&app, "1", Around::default()))??;
        app.db.execute(
            "UPDATE users SET email = 'ann@example.test', name = 'Ann Smith', seen = 'monday',
             status = 'active' WHERE id = 1",
        )?;
        app.work()?;
        assert!(waits_in_doubt(&app)?);
        app.run(app.oblivio.accept("1", &Origin::default().because("it is in the log")))?;
        app.work()?;
        app.skip_hours(2);
        app.work()?;
        let tombstone = "UPDATE users SET email = NULL, seen = NULL, name = 'Deleted user',
            status = 'suspended' WHERE id = 1";
        app.ensure_changed_as_by(&[ROWS, tombstone].concat())?;
    }
    Ok(())
}

#[test]
fn a_tombstone_that_a_trigger_alters_is_still_one() -> Result<()> {
    for (backend, is_within) in all_databases().flat_map(|it| [(it, true), (it, false)]) {
        let trigger = match backend {
            Backend::Sqlite => "CREATE TRIGGER shout AFTER UPDATE OF name ON users
                BEGIN UPDATE users SET name = upper(name) WHERE id = new.id; END;",
            _ if backend.is_mysql() => "CREATE TRIGGER shout BEFORE UPDATE ON users
                FOR EACH ROW SET new.name = concat(new.name, '!')",
            _ => "CREATE FUNCTION shout() RETURNS trigger LANGUAGE plpgsql
                    AS 'BEGIN new.name = upper(new.name); RETURN new; END';
                  CREATE TRIGGER shout BEFORE UPDATE ON users FOR EACH ROW EXECUTE FUNCTION shout();",
        };
        let folder = tempfile::TempDir::new()?;
        let files = ["1", "2"].map(|id| folder.path().join(format!("{id}.png")));
        files.iter().try_for_each(|file| std::fs::write(file, "a face"))?;
        let store = format!(
            "{NAMED}\n[stores.faces]\nkind = 'folder'\npath = '{}'\nerase = ['{{users.id}}.png']",
            folder.path().display()
        );
        let app = with_tombstone(backend, trigger, &store)?;
        match is_within {
            true => drop(app.run(erase(&app, "1", Around::default()))??),
            false => drop(app.run(app.oblivio.erase(&["1"], &Default::default()))?),
        }
        app.work()?;
        assert_eq!(app.state("1")?, Some(CaseState::Settling), "{backend}");
        assert_eq!(files.map(|file| file.exists()), [false, true], "{backend}");
    }
    Ok(())
}

#[test]
fn a_suspended_account_is_not_taken_for_a_tombstone_that_sql_computes() -> Result<()> {
    let setup = "CREATE TABLE mentions (id integer PRIMARY KEY, name varchar(40));
        INSERT INTO mentions VALUES (1, 'Ann Smith'), (2, 'Bob'); CREATE UNIQUE INDEX by_name ON users (name);";
    let tombstone = "set = { status = 'suspended', name = { sql = \"upper('gone')\" } }";
    let policy = POLICY.replace("[rules]", &format!("{tombstone}\n[rules]"));
    let app = App::custom(
        (Backend::Sqlite, Backend::Sqlite),
        &format!("{SETUP}{PROFILE}{setup}"),
        &format!("{policy}mentions.name = 'delete users.name'"),
    )?;
    app.run(app.oblivio.suspend("1", &Origin::default()))?;
    app.run(app.oblivio.erase(&["1"], &Default::default()))?;
    let own = "UPDATE users SET name = 'GONE', status = 'suspended' WHERE id = 1;
        DELETE FROM mentions WHERE id = 1";
    app.ensure_changed_as_by(&[ROWS, own].concat())
}

#[test]
fn a_block_that_came_after_the_snapshot_still_stops_the_erasure() -> Result<()> {
    const DISPUTE: &str = "INSERT INTO disputes VALUES (1, 1)";
    for backend in servers() {
        let app = with_teams(backend, "")?;
        let around =
            Around { before: with_snapshot(backend), by_another: DISPUTE, ..Around::default() };
        let error = app.run(erase(&app, "1", around))?.unwrap_err();
        let wanted = if backend.is_postgres() { ErrorKind::Failed } else { ErrorKind::Refused };
        assert_eq!(error.kind(), wanted, "{backend}: {error}");
        app.work()?;
        app.ensure_changed_as_by(DISPUTE)?;
    }
    Ok(())
}

#[test]
fn what_became_someone_elses_after_the_snapshot_stays() -> Result<()> {
    let own = "DELETE FROM members WHERE id = 1; DELETE FROM users WHERE id = 1";
    let changes = [
        (
            "INSERT INTO members VALUES (2, 1, 2);",
            "UPDATE teams SET owner_id = 2; DELETE FROM invites;",
        ),
        ("UPDATE users SET email = 'ann@example.test' WHERE id = 2;", "DELETE FROM teams;"),
    ];
    for (backend, (by_another, outcome)) in servers().flat_map(|it| changes.map(|c| (it, c))) {
        let app = with_teams(backend, "")?;
        let around = Around { before: with_snapshot(backend), by_another, ..Around::default() };
        let first = app.run(erase(&app, "1", around))?;
        assert_eq!(first.is_err(), backend.is_postgres(), "{backend}: {first:?}");
        if first.is_err() {
            app.run(erase(&app, "1", Around { by_another: "", ..around }))??;
        }
        app.work()?;
        app.ensure_changed_as_by(&[by_another, outcome, ROWS, own].concat())?;
    }
    Ok(())
}

#[test]
fn an_owner_and_their_heir_can_leave_at_the_same_moment() -> Result<()> {
    let setup = "INSERT INTO users VALUES (3, 'cy@example.test', 'active', '2024-03');
        INSERT INTO members VALUES (2, 1, 2), (3, 1, 3);
        CREATE INDEX by_team ON members (team_id); CREATE INDEX by_user ON members (user_id);
        CREATE INDEX disputes_by_user ON disputes (user_id);";
    for backend in servers() {
        let app = with_teams(backend, setup)?;
        let undone = Around { rolls_back: true, ..Around::default() };
        for around in [undone, undone, undone, undone, Around::default()] {
            let (one, two) =
                app.run(async { tokio::join!(erase(&app, "1", around), erase(&app, "2", around)) });
            one?.and(two?).map_err(|error| anyhow::anyhow!("{backend}: {error}"))?;
            app.work()?;
        }
        app.ensure_changed_as_by(
            "DELETE FROM sessions; DELETE FROM notes; UPDATE invoices SET user_id = NULL;
             DELETE FROM invites; DELETE FROM members WHERE id < 3; UPDATE teams SET owner_id = 3;
             DELETE FROM users WHERE id < 3",
        )?;
    }
    Ok(())
}
