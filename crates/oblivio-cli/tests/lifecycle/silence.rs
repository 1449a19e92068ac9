//! A connection falls silent, as after a failover. The worker goes on, and stops when it is asked.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use oblivio_testkit::{Backend, Project, Proxy, Running, SMALL_BATCHES, slow_suites_enabled};

use crate::fixture::run_until;

const POLICY: &str = "version = 1
    [subject]
    table = 'users'
    identifiers.email = ['users.email']
    [rules]
    notes.user_id = 'delete users'
";
const SCHEMA: &str = "
    CREATE TABLE users (id integer PRIMARY KEY, email text);
    CREATE TABLE notes (id integer PRIMARY KEY, user_id integer);
    CREATE INDEX notes_by_user ON notes (user_id);
    INSERT INTO users VALUES (1, 'ann@example.test'), (2, 'bob@example.test');
    INSERT INTO notes VALUES (0, 2);";
const NOTES: u32 = 1000;

pub const SERVERS: [Backend; 4] =
    [Backend::Postgres, Backend::PgBouncer, Backend::MySql, Backend::MariaDb];

/// A project in which account 1 has many notes. `more` follows its policy.
pub fn project(db: Backend, state: Backend, more: &str) -> Result<Project> {
    let mut project = Project::new(env!("CARGO_BIN_EXE_oblivio"), db)?;
    if db == Backend::Sqlite {
        project.db().execute("PRAGMA journal_mode = WAL")?;
    }
    let notes = Vec::from_iter((1..=NOTES).map(|id| format!("({id}, 1)"))).join(", ");
    project.db().execute(&format!("{SCHEMA} INSERT INTO notes VALUES {notes}"))?;
    let state = project.keep_state_on(state)?;
    project.write("oblivio.toml", format!("{POLICY}{more}{state}"))?;
    Ok(project)
}

pub fn only_bob_is_left(project: &Project) -> Result<bool> {
    project.db().holds(
        "SELECT (SELECT count(*) = 1 AND min(id) = 2 FROM users)
            AND (SELECT count(*) = 1 AND min(user_id) = 2 FROM notes)",
    )
}

/// Runs `test` for each of the cases at once, since each mostly waits.
pub fn side_by_side<T: Copy + Send + std::fmt::Debug>(
    cases: impl IntoIterator<Item = T>,
    test: impl Fn(T) -> Result<()> + Sync,
) -> Result<()> {
    std::thread::scope(|scope| {
        let test = &test;
        let start = |case| scope.spawn(move || test(case).with_context(|| format!("{case:?}")));
        let threads = Vec::from_iter(cases.into_iter().map(start));
        threads.into_iter().try_for_each(|thread| thread.join().expect("the test panicked"))
    })
}

pub fn slow_servers() -> impl Iterator<Item = Backend> {
    SERVERS.into_iter().filter(|backend| slow_suites_enabled() && backend.is_available())
}

/// Leads the variable's URL through a proxy.
fn intercept(project: &mut Project, variable: &str) -> Result<Proxy> {
    let command = project.command();
    let url = command.get_envs().find(|(name, _)| *name == variable).and_then(|(_, url)| url);
    let (proxy, url) = Proxy::before(&url.context("it is not set")?.to_string_lossy())?;
    project.set_env(variable, url);
    Ok(proxy)
}

/// Starts `command` with account 1 due, and returns in the middle of the erasure.
fn erasing(project: &Project, command: &str) -> Result<Running> {
    project.run_line("request 1 --window 0s")?.ensure_code(0)?;
    let has_begun = format!("SELECT count(*) < {NOTES} FROM notes");
    run_until(project.spawn(command.split(' '))?, || project.db().holds(&has_begun))
}

#[test]
fn the_worker_goes_on_after_its_connections_fall_silent() -> Result<()> {
    let databases = slow_servers().map(|db| (db, Backend::Sqlite, "DATABASE_URL"));
    let states = slow_servers().filter(|state| state.is_postgres());
    let states = states.map(|state| (Backend::Sqlite, state, "OBLIVIO_STATE_URL"));
    side_by_side(databases.chain(states), |(db, state, variable)| {
        let mut project = project(db, state, SMALL_BATCHES)?;
        let proxy = intercept(&mut project, variable)?;
        let worker = erasing(&project, "work")?;
        // The first time, the lease's heartbeat may be the one to take the state's only connection.
        for _ in 0..2 {
            proxy.silence();
            std::thread::sleep(Duration::from_secs(1));
        }
        let worker = run_until(worker, || only_bob_is_left(&project))?;
        let output = worker.terminate()?.wait()?.ensure_code(0)?;
        ensure!(output.says("fell silent") || output.says("did not answer"), "{output}");
        Ok(())
    })
}

#[test]
fn a_statement_that_takes_long_is_waited_for() -> Result<()> {
    side_by_side(slow_servers(), |db| {
        let project = project(db, Backend::Sqlite, "")?;
        project.db().execute(match db.is_postgres() {
            true => {
                "CREATE FUNCTION slowly() RETURNS trigger LANGUAGE plpgsql
                     AS 'BEGIN PERFORM pg_sleep(45); RETURN OLD; END';
                 CREATE TRIGGER slowly BEFORE DELETE ON users FOR EACH ROW EXECUTE FUNCTION slowly()"
            }
            false => "CREATE TRIGGER slowly BEFORE DELETE ON users FOR EACH ROW DO SLEEP(45)",
        })?;
        project.run_line("erase 1 --yes")?.ensure_code(0)?;
        assert!(only_bob_is_left(&project)?);
        Ok(())
    })
}

#[test]
fn the_worker_and_the_server_stop_while_a_connection_is_silent() -> Result<()> {
    let commands = ["work", "serve --listen 127.0.0.1:0"].into_iter();
    let commands = commands.filter(|_| Backend::Postgres.is_available());
    let cases = commands.flat_map(|line| [(line, "DATABASE_URL"), (line, "OBLIVIO_STATE_URL")]);
    side_by_side(cases, |(command, variable)| {
        let mut project = project(Backend::Postgres, Backend::Postgres, SMALL_BATCHES)?;
        let proxy = intercept(&mut project, variable)?;
        let running = erasing(&project, command)?;
        proxy.silence_all();
        // Time to send a statement. The connection would be given up only after 40 seconds.
        std::thread::sleep(Duration::from_millis(500));
        running.terminate()?.wait_for(Duration::from_secs(25))?.ensure_code(0)?;

        proxy.restore();
        proxy.cut();
        project.write("oblivio.toml", project.read("oblivio.toml")?.replace(SMALL_BATCHES, ""))?;
        project.run_line("erase 1 --yes")?.ensure_code(0)?;
        assert!(only_bob_is_left(&project)?);
        Ok(())
    })
}
