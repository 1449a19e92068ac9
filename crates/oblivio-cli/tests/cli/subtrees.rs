//! The application writes between the transactions of a large account, with the default throttle.
//! What changes hands is whole or gone.

use anyhow::{Context, Result, ensure};
use oblivio_testkit::{Backend, Running};

use crate::fixture::Fixture;
use crate::interference::{add_trigger, run_until};

/// The default of `batch_rows`.
const BATCH: u32 = 5_000;
/// How many rows hang from the account's projects and teams together.
const CHILDREN: u32 = 4 * BATCH;

/// More parents than one transaction locks.
const MANY: u32 = 2_000;

const POLICY: &str = r#"version = 1
[subject]
table = "users"
identifiers.email = ["users.email"]
[rules]
disputes.user_id = { action = "block", reason = "a dispute is open" }
projects.user_id = "delete"
tasks.parent_id = "delete"
members.user_id = "delete"
members.team_id = "delete"
papers.parent_id = "delete"
[spaces.teams]
members = { table = "members", space = "team_id", user = "user_id" }
owner = "role = 'owner'"
promote = { role = "owner" }
empty = "delete"
"#;

const SCHEMA: &str = "
CREATE TABLE users (id integer PRIMARY KEY, email varchar(40) NOT NULL UNIQUE);
CREATE TABLE disputes (id integer PRIMARY KEY, user_id integer NOT NULL, FOREIGN KEY (user_id) REFERENCES users (id));
CREATE TABLE projects (id integer PRIMARY KEY, user_id integer NOT NULL, FOREIGN KEY (user_id) REFERENCES users (id));
CREATE TABLE tasks (id integer PRIMARY KEY, parent_id integer NOT NULL, FOREIGN KEY (parent_id) REFERENCES projects (id));
CREATE TABLE teams (id integer PRIMARY KEY);
CREATE TABLE members (
    team_id integer NOT NULL, user_id integer NOT NULL, role varchar(10) NOT NULL, PRIMARY KEY (team_id, user_id),
    FOREIGN KEY (team_id) REFERENCES teams (id), FOREIGN KEY (user_id) REFERENCES users (id)
);
CREATE TABLE papers (id integer PRIMARY KEY, parent_id integer NOT NULL, FOREIGN KEY (parent_id) REFERENCES teams (id));
CREATE INDEX projects_by_user ON projects (user_id); CREATE INDEX tasks_by_parent ON tasks (parent_id);
CREATE INDEX members_by_user ON members (user_id); CREATE INDEX papers_by_parent ON papers (parent_id);
INSERT INTO users VALUES (1, 'ann@example.test'), (2, 'bob@example.test');
INSERT INTO projects VALUES (0, 2); INSERT INTO tasks VALUES (0, 0);
INSERT INTO teams VALUES (0); INSERT INTO members VALUES (0, 2, 'owner'); INSERT INTO papers VALUES (0, 0);
";

/// What account 1 owns. Account 2 has the rows whose key is 0.
#[derive(Clone, Copy, Debug)]
enum Owned {
    Projects,
    Teams,
}

#[derive(Clone, Copy, Debug)]
enum Via {
    Erase,
    Worker,
}

struct Race {
    app: Fixture,
    via: Via,
    owned: Owned,
    parents: &'static str,
    children: &'static str,
    /// The key of the parent whose turn comes last.
    last: u32,
}

impl Race {
    /// Runs `test` through the command and the worker, with [`CHILDREN`] under `count` parents.
    fn run(
        backends: &[Backend],
        (owned, count): (Owned, u32),
        test: impl Fn(&Self) -> Result<()>,
    ) -> Result<()> {
        let rows = |table: &str, count: u32, rest: &dyn Fn(u32) -> String| {
            let values = Vec::from_iter((1..=count).map(|id| format!("({id}{})", rest(id))));
            format!("INSERT INTO {table} VALUES {};", values.join(","))
        };
        let (parents, children, own) = match owned {
            Owned::Projects => ("projects", "tasks", rows("projects", count, &|_| ", 1".into())),
            Owned::Teams => {
                let members = rows("members", count, &|_| ", 1, 'owner'".into());
                ("teams", "papers", rows("teams", count, &|_| String::new()) + &members)
            }
        };
        // The children of all parents are mixed, so their order protects no parent.
        let below = rows(children, CHILDREN, &|id| format!(", {}", 1 + id % count));
        for backend in backends.iter().copied().filter(|backend| backend.is_available()) {
            for via in [Via::Erase, Via::Worker] {
                let app = Fixture::custom(backend, &format!("{SCHEMA}{own}{below}"), POLICY)?;
                test(&Self { app, via, owned, parents, children, last: count })
                    .with_context(|| format!("{owned:?} on {backend}, by {via:?}"))?;
            }
        }
        Ok(())
    }

    fn start(&self) -> Result<Running> {
        match self.via {
            Via::Erase => self.app.project.spawn(["erase", "1", "--yes"]),
            Via::Worker => {
                self.app.run("request 1 --window 0s", 0)?;
                self.app.project.spawn(["work", "--once"])
            }
        }
    }

    /// The statement by which account 2 gets the last parent, or joins it.
    fn take_last(&self) -> String {
        match self.owned {
            Owned::Projects => format!("UPDATE projects SET user_id = 2 WHERE id = {}", self.last),
            Owned::Teams => format!("INSERT INTO members VALUES ({}, 2, 'member')", self.last),
        }
    }

    /// What erases account 1 by hand, except for the parent with this key.
    fn erasure_sparing(&self, key: u32) -> String {
        let Self { parents, children, .. } = self;
        format!(
            "DELETE FROM members WHERE user_id = 1; UPDATE members SET role = 'owner';
             DELETE FROM {children} WHERE parent_id NOT IN (0, {key});
             DELETE FROM {parents} WHERE id NOT IN (0, {key}); DELETE FROM users WHERE id = 1"
        )
    }

    fn count(&self, table: &str) -> Result<u32> {
        let rows = self.app.db().query(&format!("SELECT count(*) FROM {table} WHERE id > 0"))?;
        Ok(rows.concat().pop().flatten().unwrap_or_default().parse()?)
    }
}

const SERVERS: [Backend; 2] = [Backend::Postgres, Backend::MySql];
const ALL: [Backend; 3] = [Backend::Sqlite, Backend::Postgres, Backend::MySql];

fn taken_during_the_erasure(race: &Race) -> Result<()> {
    let (db, Race { parents, children, last, .. }) = (race.app.db(), race);
    let erasing = if db.backend() == Backend::Sqlite {
        add_trigger(db, &format!("DELETE ON {parents}"), "OLD.id = 1", &race.take_last())?;
        race.start()?
    } else {
        let mut application = db.connect()?;
        application
            .execute(&format!("BEGIN; SELECT id FROM {parents} WHERE id = {last} FOR UPDATE"))?;
        let has_begun = format!("SELECT count(*) <= {CHILDREN} FROM {children}");
        let erasing = run_until(race.start()?, db, &has_begun)?;
        application.execute(&format!("{}; COMMIT", race.take_last()))?;
        erasing
    };
    erasing.wait()?.ensure_code(0)?;
    race.app.ensure_changed_as_by(&format!("{}; {}", race.take_last(), race.erasure_sparing(*last)))
}

#[test]
fn a_project_that_changes_hands_keeps_all_its_tasks() -> Result<()> {
    Race::run(&ALL, (Owned::Projects, MANY), taken_during_the_erasure)
}

#[test]
fn a_team_that_is_joined_is_whole_and_has_an_owner() -> Result<()> {
    Race::run(&ALL, (Owned::Teams, MANY), taken_during_the_erasure)
}

#[test]
fn a_subtree_larger_than_a_batch_cannot_be_taken_once_it_has_lost_a_row() -> Result<()> {
    let test = |race: &Race| {
        let db = race.app.db();
        let (sleep, is_asleep) = match db.backend().is_postgres() {
            true => (
                "PERFORM pg_sleep(1)",
                "SELECT count(*) > 0 FROM pg_stat_activity
                 WHERE datname = current_database() AND wait_event = 'PgSleep'",
            ),
            false => (
                "DO sleep(1)",
                "SELECT count(*) > 0 FROM information_schema.processlist
                 WHERE db = database() AND state = 'User sleep'",
            ),
        };
        let late = format!("OLD.id = {}", CHILDREN - 1);
        add_trigger(db, &format!("DELETE ON {}", race.children), &late, sleep)?;
        let erasing = run_until(race.start()?, db, is_asleep)?;
        ensure!(race.count(race.children)? == CHILDREN, "others can see that rows are gone");
        // It waits, and then the update finds no row and the insert no parent.
        let is_refused = db.execute(&race.take_last()).is_err();
        ensure!(is_refused == matches!(race.owned, Owned::Teams));
        erasing.wait()?.ensure_code(0)?;
        race.app.ensure_changed_as_by(&race.erasure_sparing(0))
    };
    Race::run(&SERVERS, (Owned::Projects, 1), test)?;
    Race::run(&SERVERS, (Owned::Teams, 1), test)
}

#[test]
fn on_sqlite_a_case_waits_and_says_what_a_large_subtree_lost_before_it_was_taken() -> Result<()> {
    let test = |race: &Race| {
        let (app, Race { parents, children, .. }) = (&race.app, race);
        add_trigger(app.db(), &format!("DELETE ON {children}"), "OLD.id = 1", &race.take_last())?;
        let output = race.start()?.wait()?;
        ensure!(matches!(race.via, Via::Worker) || output.code != 0, "{output}");
        ensure!(race.count(parents)? == 1 && race.count(children)? >= CHILDREN - BATCH);
        ensure!(app.db().holds("SELECT count(*) = 0 FROM members WHERE role <> 'owner'")?);
        let status = app.project.run_line("status 1")?;
        ensure!(status.says(&format!("{parents}:1 (has lost rows of ")), "{status}");
        ensure!(status.says(&format!("{children})")), "{status}");
        ensure!(!app.project.run_line("status 1 --json")?.json()?["attention"].is_null());
        app.run("accept 1 --reason restored", 0)?;
        ensure!(app.project.run_line("status 1 --json")?.json()?["attention"].is_null());
        Ok(())
    };
    Race::run(&[Backend::Sqlite], (Owned::Projects, 1), test)?;
    Race::run(&[Backend::Sqlite], (Owned::Teams, 1), test)
}

#[test]
fn a_new_block_stops_the_next_transaction() -> Result<()> {
    Race::run(&ALL, (Owned::Projects, MANY), |race| {
        let (app, dispute) = (&race.app, "INSERT INTO disputes VALUES (1, 1)");
        add_trigger(app.db(), "DELETE ON projects", "OLD.id = 1", dispute)?;
        let output = race.start()?.wait()?;
        ensure!(output.says("disputes"), "{output}");
        let left = race.count("tasks")?;
        ensure!(left >= CHILDREN - BATCH && left == race.count("projects")? * (CHILDREN / MANY));
        app.db().execute("DELETE FROM disputes")?;
        app.run("erase 1 --yes", 0)?;
        app.ensure_changed_as_by(&race.erasure_sparing(0))
    })
}
