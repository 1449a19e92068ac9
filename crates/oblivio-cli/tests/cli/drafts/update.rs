//! `init --update`.

use anyhow::Result;
use oblivio_testkit::{Backend, Project, without_review};

use super::{USERS, has, project};

const BEFORE: &str = "
CREATE TABLE notes (id integer PRIMARY KEY, user_id integer REFERENCES users, old_owner_id integer, likes_count integer);
CREATE TABLE logs (line text); INSERT INTO logs VALUES ('mail to ann@example.test');
CREATE TABLE gone (user_id integer);";

const MIGRATION: &str = "
ALTER TABLE notes ADD reviewer_id integer REFERENCES users;
CREATE TABLE pins (id integer PRIMARY KEY, note_id integer NOT NULL REFERENCES notes, github_user_id integer);
CREATE TABLE pin_colours (pin_id integer NOT NULL REFERENCES pins);
CREATE TABLE likes (note_id integer NOT NULL REFERENCES notes, user_id integer NOT NULL REFERENCES users);
CREATE TABLE teams (id integer PRIMARY KEY);
CREATE TABLE team_members (team_id integer NOT NULL REFERENCES teams, user_id integer NOT NULL REFERENCES users, role text);";

const HEAD: &str = "# Ours.\nversion = 1\n\n[subject]\ntable   = 'users'  # spaced so\nidentifiers.email = ['users.email']\n\n";

/// The ways in which people write the same rules.
const STYLES: [&str; 3] = [
    "[rules]\n# Notes are private here.\nnotes.user_id = 'delete'\nnotes.old_owner_id = 'detach users'\ngone.user_id = 'delete users'\n",
    "[rules.notes]\n# Notes are private here.\nuser_id = 'delete'\nold_owner_id = 'detach users'\n\n[rules.gone]\nuser_id = 'delete users'\n",
    "[rules]\n\"notes.user_id\" = 'delete'  # private\n\"notes.old_owner_id\" = 'detach users'\n\"gone.user_id\" = 'delete users'\n",
];

fn with_policy(policy: &str) -> Result<Project> {
    let project = project(Backend::Sqlite, &format!("{USERS}{BEFORE}"))?;
    project.write("oblivio.toml", policy).map(|()| project)
}

/// The new text, which must have every line of the old in its order.
fn update(project: &Project) -> Result<String> {
    let old = project.read("oblivio.toml")?;
    project.run_line("init --update")?.ensure_code(0)?;
    let new = project.read("oblivio.toml")?;
    let mut lines = new.split_inclusive('\n');
    assert!(
        old.split_inclusive('\n').all(|line| lines.any(|kept| kept == line)),
        "{old}\nbecame\n{new}"
    );
    Ok(new)
}

#[test]
fn it_adds_rules_for_what_is_new_and_keeps_every_line() -> Result<()> {
    let policies = STYLES.map(|rules| format!("{HEAD}{rules}"));
    for policy in policies.iter().chain([&policies[0].replace('\n', "\r\n")]) {
        let project = with_policy(policy)?;
        let first = update(&project)?;
        has(&first, &["[export.notes]", "![review]"])?;
        assert_eq!(update(&project)?, first);

        project.db().execute(MIGRATION)?;
        let new = update(&project)?;
        has(
            &new,
            &[
                "reviewer_id = \"detach\"",
                "pin_id = \"delete\"",
                "pins.github_user_id",
                "[spaces.teams]",
                "notes.likes_count",
                "!logs",
            ],
        )?;
        assert!(project.run_line("check")?.ensure_code(2)?.says("has not been reviewed"));
        assert_eq!(update(&project)?, new);
        project.write("oblivio.toml", without_review(&new))?;
        project.run_line("check")?.ensure_code(0)?;
    }
    Ok(())
}

#[test]
fn it_flags_what_is_gone_once() -> Result<()> {
    let project = with_policy(&format!("{HEAD}{}", STYLES[0]))?;
    project.db().execute("DROP TABLE gone; ALTER TABLE notes DROP old_owner_id")?;
    let new = update(&project)?;
    has(
        &new,
        &[
            "\"gone\" = \"The schema no longer has this",
            "\"notes.old_owner_id\" = \"The schema no longer has this",
        ],
    )?;
    assert_eq!(update(&project)?, new);
    Ok(())
}

#[test]
fn it_never_adds_a_tombstone_but_blocks() -> Result<()> {
    let project = with_policy(&format!("{HEAD}{}", STYLES[0]))?;
    project.db().execute(
        "CREATE TABLE pages (id integer PRIMARY KEY, edited_by integer NOT NULL REFERENCES users)",
    )?;
    has(&update(&project)?, &["pages.edited_by = { action = \"block\"", "![subject.set]"])
}

#[test]
fn a_policy_that_is_missing_or_broken_is_left_as_it_is() -> Result<()> {
    let project = project(Backend::Sqlite, USERS)?;
    assert!(project.run_line("init --update")?.ensure_code(2)?.says("oblivio init"));
    for broken in ["version = 1\n[subject", "version = 1\nsubject.table = 'nobody'"] {
        project.write("oblivio.toml", broken)?;
        project.run_line("init --update")?.ensure_code(2)?;
        assert_eq!(project.read("oblivio.toml")?, broken);
    }
    Ok(())
}

#[test]
fn it_asks_nothing_again_of_a_space_that_the_policy_has() -> Result<()> {
    let project = with_policy(&format!("{HEAD}{}", STYLES[0]))?;
    project.db().execute(MIGRATION)?;
    project.write("oblivio.toml", without_review(&update(&project)?))?;
    project.db().execute("ALTER TABLE team_members ADD added_by integer REFERENCES users")?;
    has(&update(&project)?, &["The rules for team_members.added_by are new", "!When the last"])
}

#[test]
fn a_new_table_of_other_peoples_rows_does_not_go_with_an_old_rule() -> Result<()> {
    let project = with_policy(&format!("{HEAD}{}", STYLES[0]))?;
    project.db().execute(
        "CREATE TABLE comments (id integer PRIMARY KEY, note_id integer NOT NULL REFERENCES notes, user_id integer NOT NULL REFERENCES users);
         DELETE FROM logs; INSERT INTO notes (id, user_id) VALUES (1, 1), (2, 10); INSERT INTO comments VALUES (1, 1, 2), (2, 2, 10);",
    )?;
    project.write("oblivio.toml", without_review(&update(&project)?))?;
    project.run_line("erase 1 --yes")?.ensure_code(3)?;
    project.run_line("erase 10 --yes")?.ensure_code(0)?;
    assert!(project.db().holds("SELECT count(*) = 1 AND min(user_id) = 2 FROM comments")?);
    Ok(())
}
