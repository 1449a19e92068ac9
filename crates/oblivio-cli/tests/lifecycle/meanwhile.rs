//! Sign-ups, holds and other erasures that come while an erasure runs.

use anyhow::{Result, ensure};
use oblivio_testkit::Running;

use crate::fixture::{App, Layout, on, on_each, run_until, without};

/// An account of [`many_notes`] then takes about three seconds.
const SLOWLY: &str = "[throttle]\nbatch_rows = 10\nrows_per_second = 20\n";

/// Sixty more notes of this account, numbered from a hundred times its key.
fn many_notes(id: u32) -> String {
    let rows = Vec::from_iter((0..60).map(|at| format!("({}, {id}, 'x')", 100 * id + at)));
    format!("INSERT INTO notes (id, user_id, body) VALUES {};", rows.join(", "))
}

/// Starts an erasure, and hands it back once `query` holds.
fn erase_until(app: &App, line: &str, query: &str) -> Result<Running> {
    let mut observer = app.db().connect()?;
    run_until(app.project.spawn(line.split(' '))?, || observer.holds(query))
}

const WAITS_FOR_A_LOCK: &str = "SELECT count(*) > 0 FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'";
const HAS_BEGUN: &str = "SELECT count(*) < 60 FROM notes WHERE user_id = 1";

#[test]
fn whoever_takes_a_freed_identifier_keeps_what_they_write_under_it() -> Result<()> {
    let setup = format!(
        "CREATE TABLE pages (id integer PRIMARY KEY, author text); INSERT INTO pages VALUES (1, 'annie_lee'); {}",
        many_notes(2)
    );
    let sign_up =
        "INSERT INTO users VALUES (9, 'new@example.test', 'Annie_Lee', 'active', '2026-01-01');
        INSERT INTO pages VALUES (2, 'Annie_Lee');";
    on_each(|layout| {
        let app =
            App::extended(layout, &setup, &format!("pages.author = 'delete @handle'\n{SLOWLY}"))?;
        let mut erasing =
            erase_until(&app, "erase 1 2 --yes", "SELECT count(*) = 0 FROM users WHERE id = 1")?;
        app.db().execute(sign_up)?;
        ensure!(!erasing.has_ended()?, "the sign-up came too late");
        erasing.wait()?.ensure_code(0)?;
        app.close()?;
        app.ensure_changed_as_by(&format!("DELETE FROM pages; {} {sign_up}", without("1, 2")))
    })
}

#[test]
fn what_they_write_during_a_scan_is_no_residue() -> Result<()> {
    on(&[Layout::POSTGRES], |layout| {
        let app = App::extended(layout, "CREATE TABLE journal (line text)", "")?;
        app.run("erase 1 --yes --no-scan", 0)?;
        let mut application = app.db().connect()?;
        application.execute("BEGIN; LOCK TABLE journal")?;
        let verifying = erase_until(&app, "verify 1", WAITS_FOR_A_LOCK)?;
        application.execute(
            "INSERT INTO users VALUES (9, 'new@example.test', 'annie_lee', 'active', '2026-01-01');
             INSERT INTO journal VALUES ('annie_lee signed up'); COMMIT",
        )?;
        verifying.wait()?.ensure_code(0).map(drop)
    })
}

#[test]
fn a_hold_on_an_unrelated_account_does_not_disturb_a_running_erasure() -> Result<()> {
    on_each(|layout| {
        let app = App::extended(layout, &many_notes(1), SLOWLY)?;
        let mut erasing = erase_until(&app, "erase 1 --yes", HAS_BEGUN)?;
        app.run("hold add 3 --reason audit", 0)?;
        ensure!(!erasing.has_ended()?, "the hold came too late");
        erasing.wait()?.ensure_code(0)?;
        app.ensure_changed_as_by(&without("1"))
    })
}

#[test]
fn a_large_account_is_refused_whole_for_one_held_row_deep_below_it() -> Result<()> {
    let setup = format!(
        "CREATE TABLE profiles (id integer PRIMARY KEY, user_id integer REFERENCES users (id));
         CREATE TABLE replies (id integer PRIMARY KEY, note_id integer REFERENCES notes (id), profile_id integer REFERENCES profiles (id));
         CREATE INDEX own_notes ON notes (user_id); CREATE INDEX own_profiles ON profiles (user_id);
         CREATE INDEX by_note ON replies (note_id); CREATE INDEX by_profile ON replies (profile_id);
         {} INSERT INTO profiles VALUES (7, 2); INSERT INTO replies VALUES (1, 159, 7);", many_notes(1));
    let policy = "profiles.user_id = 'delete'\nreplies.note_id = 'delete'\nreplies.profile_id = 'delete'\n\
        [throttle]\nbatch_rows = 10\n";
    on_each(|layout| {
        let app = App::extended(layout, &setup, policy)?;
        app.run("hold add 2 --reason court", 0)?;
        app.run("hold add 3 --reason audit", 0)?;
        app.run_saying("erase 1 --yes", 3, "`replies`")?;
        app.ensure_changed_as_by("")?;

        app.run("hold lift 2", 0)?;
        app.run("erase 1 --yes", 0)?;
        app.ensure_changed_as_by(&format!("DELETE FROM replies; {}", without("1")))
    })
}

#[test]
fn an_unrelated_hold_does_not_disturb_an_erasure_in_one_transaction() -> Result<()> {
    on(&[Layout::POSTGRES], |layout| {
        let app = App::new(layout)?;
        let mut application = app.db().connect()?;
        application.execute("BEGIN; SELECT FROM notes FOR UPDATE")?;
        let erasing = erase_until(&app, "erase 1 --yes --atomic", WAITS_FOR_A_LOCK)?;
        app.run("hold add 3 --reason audit", 0)?;
        application.execute("COMMIT")?;
        erasing.wait()?.ensure_code(0)?;
        app.ensure_changed_as_by(&without("1"))
    })
}

#[test]
fn a_hold_that_is_placed_meanwhile_protects_its_rows_and_so_does_one_whose_rows_are_new()
-> Result<()> {
    let setup = format!(
"CREATE TABLE profiles (id integer PRIMARY KEY, user_id integer REFERENCES users (id));
         CREATE TABLE replies (id integer PRIMARY KEY, note_id integer REFERENCES notes (id), profile_id integer REFERENCES profiles (id));
         ALTER TABLE notes ADD profile_id integer; INSERT INTO profiles VALUES (7, 2); {}", many_notes(1));
    let policy = format!(
        "profiles.user_id = 'delete'\nreplies.note_id = 'delete'\nreplies.profile_id = 'delete'\n\
         notes.profile_id = 'delete profiles'\n{SLOWLY}"
    );
    type Write = fn(&App) -> Result<()>;
    let share: Write = |app| app.db().execute("UPDATE notes SET profile_id = 7 WHERE id = 159");
    let reply: Write = |app| app.db().execute("INSERT INTO replies VALUES (1, 159, 7)");
    let hold: Write = |app| app.run("hold add 2 --reason court", 0).map(drop);
    on_each(|layout| {
        for (before, meanwhile) in [(share, hold), (hold, reply)] {
            let app = App::extended(layout, &setup, &policy)?;
            before(&app)?;
            let erasing = erase_until(&app, "erase 1 --yes", HAS_BEGUN)?;
            meanwhile(&app)?;
            assert!(erasing.wait()?.ensure_code(1)?.says("under a hold"));
            assert!(app.db().holds("SELECT count(*) = 1 FROM notes WHERE id = 159")?);

            app.run("hold lift 2", 0)?;
            app.run("work --once", 0)?;
            app.ensure_changed_as_by(&without("1"))?;
        }
        Ok(())
    })
}

/// Runs the command on accounts 1 and 2 at once. One must go, and the other be refused, whole and active.
fn race(app: &App, command: &str) -> Result<()> {
    // So that they do not wait for each other to make the state.
    app.run("work --once", 0)?;
    let both =
        [1, 2].map(|id| app.project.spawn(command.replace("ID", &id.to_string()).split(' ')));
    let mut codes = Vec::new();
    for running in both {
        codes.push(running?.wait()?.code);
    }
    let stays = match codes[..] {
        [0, 3] => 2,
        [3, 0] => 1,
        _ => anyhow::bail!("they exited with {codes:?}"),
    };
    app.ensure_standing(stays, "")?;
    let is_whole = format!(
"SELECT count(*) = 1 FROM users WHERE id = {stays} AND status = 'active'
         AND id IN (SELECT user_id FROM sessions) AND (SELECT count(*) FROM notes WHERE user_id = {stays}) > 60");
    ensure!(app.db().holds(&is_whole)?, "the account that stays is not whole");
    Ok(())
}

#[test]
fn of_the_last_two_administrators_one_is_refused_whole_and_active() -> Result<()> {
    on_each(|layout| {
        ["erase ID --yes", "request ID"].repeat(2).into_iter().try_for_each(|command| {
            let app = App::extended(
                layout,
                &(many_notes(1) + &many_notes(2)),
                "[throttle]\nbatch_rows = 20",
            )?;
            app.edit_policy("[rules]", "keep_one = 'id < 3'\n[rules]")?;
            race(&app, command)
        })
    })
}

#[test]
fn of_the_last_two_owners_of_a_space_one_is_refused_whole_and_active() -> Result<()> {
    let setup = format!(
"CREATE TABLE teams (id integer PRIMARY KEY);
         CREATE TABLE members (id integer PRIMARY KEY, team_id integer REFERENCES teams (id), user_id integer REFERENCES users (id), kind text);
         INSERT INTO teams VALUES (1);
         INSERT INTO members VALUES (1, 1, 1, 'owner'), (2, 1, 2, 'owner'), (3, 1, 3, 'member'); {}{}", many_notes(1), many_notes(2));
    let policy = r#"members.user_id = "delete"
        [spaces.teams]
        members = { table = "members", space = "team_id", user = "user_id" }
        owner = "kind = 'owner'""#;
    on_each(|layout| {
        ["erase ID --yes", "request ID"]
            .into_iter()
            .try_for_each(|command| race(&App::extended(layout, &setup, policy)?, command))
    })
}
