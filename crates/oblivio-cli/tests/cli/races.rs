//! The application writes after the plan was made. The result is as if it had written before.

use anyhow::{Context, Result};
use oblivio_testkit::{Backend, Batches, SMALL_BATCHES};

use crate::fixture::{Fixture, postgres, without};
use crate::interference::{SOMEONE_WAITS, add_trigger, run_until};

/// Sessions go in an erasure's first batch, which makes them the place to hold it up.
const SESSIONS: &str = "
    CREATE TABLE sessions (id integer PRIMARY KEY, user_id integer NOT NULL REFERENCES users);
    INSERT INTO sessions VALUES (1, 1), (2, 2);";
const SESSIONS_RULE: &str = "sessions.user_id = { action = 'delete', at = 'revoke' }\n";

/// When the application's write happens.
#[derive(Clone, Copy, Debug)]
enum Moment {
    /// On SQLite, which has one writer: from a trigger, in the first batch.
    InFirstBatch,
    /// While the first transaction waits for a lock.
    AfterThePlan(Batches),
    /// It is made first, and committed only when the erasure runs into its locks.
    Uncommitted(Batches),
}

const EARLY: [Moment; 3] = [
    Moment::InFirstBatch,
    Moment::AfterThePlan(Batches::Small),
    Moment::AfterThePlan(Batches::Default),
];
const LATE: [Moment; 2] =
    [Moment::Uncommitted(Batches::Small), Moment::Uncommitted(Batches::Default)];

struct Race<'a> {
    setup: &'a str,
    rules: &'a str,
    /// What the application does while account 1 is erased.
    write: &'a str,
    /// What must happen after that, besides the account, its notes and its sessions going.
    erasure: &'a str,
}

impl Race<'_> {
    fn run(&self, moments: &[Moment]) -> Result<()> {
        moments.iter().try_for_each(|at| self.run_at(*at).with_context(|| format!("{at:?}")))
    }

    fn run_at(&self, moment: Moment) -> Result<()> {
        let (backend, batches) = match (moment, postgres()) {
            (Moment::InFirstBatch, _) => (Backend::Sqlite, Batches::Small),
            (Moment::AfterThePlan(b) | Moment::Uncommitted(b), Some(backend)) => (backend, b),
            (_, None) => return Ok(()),
        };
        let Self { setup, rules, write, erasure } = *self;
        let policy = batches.apply_to(&format!("{SESSIONS_RULE}{rules}"));
        let app = Fixture::extended(backend, &format!("{SESSIONS}{setup}"), &policy)?;
        let (before, after) = match moment {
            Moment::InFirstBatch => {
                add_trigger(app.db(), "DELETE ON sessions", "OLD.id = 1", write)?;
                app.run("erase 1 --yes", 0)?;
                return self.ensure_result(&app, erasure);
            }
            Moment::AfterThePlan(Batches::Small) => ("SELECT FROM sessions FOR UPDATE", write),
            Moment::AfterThePlan(Batches::Default) => ("SELECT FROM users FOR UPDATE", write),
            Moment::Uncommitted(_) => (write, ""),
        };
        let mut application = app.db().connect()?;
        application.execute(&format!("BEGIN; {before}"))?;
        let erasing = app.project.spawn(["erase", "1", "--yes"])?;
        let erasing = run_until(erasing, app.db(), SOMEONE_WAITS)?;
        application.execute(&format!("{after}; COMMIT"))?;
        erasing.wait()?.ensure_code(0)?;
        self.ensure_result(&app, erasure)
    }

    fn ensure_result(&self, app: &Fixture, erasure: &str) -> Result<()> {
        let sessions = "DELETE FROM sessions WHERE user_id = 1";
        app.ensure_changed_as_by(&[self.write, erasure, sessions, &without("1")].join(";"))
    }
}

fn comments(on_delete: &str) -> String {
    format!(
        "CREATE TABLE comments (id integer PRIMARY KEY, note_id integer REFERENCES notes {on_delete});
         INSERT INTO comments VALUES (1, 1), (2, 1), (3, 2), (4, 2), (5, 2), (6, 3);"
    )
}

#[test]
fn a_row_given_to_another_account_survives_with_its_children() -> Result<()> {
    let race = Race {
        setup: &comments(""),
        rules: "comments.note_id = 'delete'",
        write: "UPDATE notes SET user_id = 2 WHERE id = 2",
        erasure: "DELETE FROM comments WHERE note_id = 1",
    };
    race.run(&EARLY)?;
    race.run(&[Moment::Uncommitted(Batches::Default)])
}

#[test]
fn a_child_moved_to_another_parent_survives() -> Result<()> {
    let race = Race {
        setup: &comments(""),
        rules: "comments.note_id = 'delete'",
        write: "UPDATE comments SET note_id = 3 WHERE id = 4",
        erasure: "DELETE FROM comments WHERE note_id IN (1, 2)",
    };
    race.run(&EARLY[..1])?;
    race.run(&LATE)
}

#[test]
fn a_late_child_goes_with_its_parent() -> Result<()> {
    let race = Race {
        setup: &comments(""),
        rules: "comments.note_id = 'delete'",
        write: "INSERT INTO comments VALUES (7, 2), (8, 3)",
        erasure: "DELETE FROM comments WHERE note_id IN (1, 2)",
    };
    race.run(&EARLY)?;
    race.run(&LATE)
}

#[test]
fn a_late_child_is_detached_although_the_foreign_key_cascades() -> Result<()> {
    let race = Race {
        setup: &comments("ON DELETE CASCADE"),
        rules: "comments.note_id = 'detach'",
        write: "INSERT INTO comments VALUES (7, 2), (8, 3)",
        erasure: "UPDATE comments SET note_id = NULL WHERE note_id IN (1, 2)",
    };
    race.run(&EARLY)?;
    race.run(&LATE)
}

const TEAMS: &str = "
    CREATE TABLE teams (id integer PRIMARY KEY);
    CREATE TABLE members (
        team_id integer REFERENCES teams, user_id integer REFERENCES users, role text,
        PRIMARY KEY (team_id, user_id)
    );
    CREATE TABLE boards (id integer PRIMARY KEY, team_id integer NOT NULL REFERENCES teams);
    INSERT INTO teams VALUES (1), (2), (3);
    INSERT INTO members VALUES (1, 1, 'owner'), (2, 1, 'owner'), (3, 2, 'owner');
    INSERT INTO boards VALUES (1, 1), (2, 1), (3, 1), (4, 2), (5, 3);";

const JOINING: Race = Race {
    setup: TEAMS,
    rules: r#"
        members.user_id = "delete"
        members.team_id = "delete"
        boards.team_id = "delete"
        [spaces.teams]
        members = { table = "members", space = "team_id", user = "user_id" }
        owner = "role = 'owner'"
        promote = { role = "owner" }
        empty = "delete""#,
    write: "INSERT INTO members VALUES (1, 3, 'member')",
    erasure: "DELETE FROM members WHERE user_id = 1; UPDATE members SET role = 'owner';
              DELETE FROM boards WHERE team_id = 2; DELETE FROM teams WHERE id = 2",
};

#[test]
fn someone_who_joins_a_space_about_to_be_emptied_inherits_it() -> Result<()> {
    JOINING.run(&EARLY)?;
    JOINING.run(&LATE)
}

#[test]
fn a_new_pointer_keeps_a_target_with_its_children() -> Result<()> {
    let race = Race {
        setup: "
            CREATE TABLE files (id integer PRIMARY KEY);
            CREATE TABLE chunks (id integer PRIMARY KEY, file_id integer REFERENCES files);
            CREATE TABLE uploads (
                id integer PRIMARY KEY, user_id integer REFERENCES users,
                file_id integer REFERENCES files
            );
            INSERT INTO files VALUES (1), (2), (3);
            INSERT INTO chunks VALUES (1, 1), (2, 1), (3, 1), (4, 2), (5, 3);
            INSERT INTO uploads VALUES (1, 1, 1), (2, 1, 2), (3, 2, 3);",
        rules: "uploads.user_id = 'delete'\nuploads.file_id = 'delete_target'\n\
                chunks.file_id = 'delete'",
        write: "INSERT INTO uploads VALUES (4, 3, 1)",
        erasure: "DELETE FROM uploads WHERE user_id = 1;
                  DELETE FROM chunks WHERE file_id = 2; DELETE FROM files WHERE id = 2",
    };
    race.run(&EARLY)?;
    race.run(&LATE)
}

#[test]
fn a_row_that_is_being_given_away_keeps_its_children() -> Result<()> {
    let Some(backend) = postgres() else { return Ok(()) };
    let setup = "CREATE TABLE comments (id integer PRIMARY KEY, note_id integer REFERENCES notes);
                 INSERT INTO comments VALUES (1, 1), (2, 2), (3, 2), (4, 3);";
    let rules = format!("comments.note_id = 'delete'{SMALL_BATCHES}");
    let app = Fixture::extended(backend, setup, &rules)?;
    let (mut application, give) =
        (app.db().connect()?, "UPDATE notes SET user_id = 2 WHERE id = 2");
    application.execute(&format!("BEGIN; {give}"))?;
    let erasing = run_until(app.project.spawn(["erase", "1", "--yes"])?, app.db(), SOMEONE_WAITS)?;
    application.execute("COMMIT")?;
    erasing.wait()?.ensure_code(0)?;
    app.ensure_changed_as_by(&format!(
        "{give}; DELETE FROM comments WHERE id = 1; {}",
        without("1")
    ))
}
