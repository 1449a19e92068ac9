//! Users with few rights, other databases, and wrong URLs.

use anyhow::{Context, Result};
use oblivio_testkit::{Backend, Scratch};

use super::on_both;
use crate::fixture::{Fixture, without};

fn name_of(db: &Scratch) -> Result<String> {
    db.query("SELECT DATABASE()")?.concat().remove(0).context("it has no name")
}

/// Goes on as a new user with these rights.
fn become_user(app: &mut Fixture, grants: &[&str]) -> Result<()> {
    let user = name_of(app.db())?;
    let grants: String = grants.iter().map(|grant| format!("GRANT {grant} TO {user};")).collect();
    app.db().execute(&format!("CREATE USER {user} IDENTIFIED BY '{user}'; {grants}"))?;
    app.set_url(app.db().url_as(&user));
    Ok(())
}

#[test]
fn the_grants_that_check_prints_are_enough() -> Result<()> {
    on_both("CREATE TABLE mail (id integer PRIMARY KEY, body text)", "", |mut app| {
        become_user(&mut app, &["SELECT ON users", "SELECT, UPDATE ON notes"])?;
        let checked = app.run("check", 2)?.to_string();
        let grants: Vec<_> =
            checked.lines().filter_map(|line| Some(&line[line.find("GRANT")?..])).collect();
        assert_eq!(grants.len(), 3, "{checked}");
        app.db().execute(&grants.concat())?;
        app.run("check", 0)?;
        app.run("erase 1 --yes", 0)?;
        app.ensure_changed_as_by(&without("1"))
    })
}

#[test]
fn tables_that_the_catalogue_may_hide_are_never_passed_over_in_silence() -> Result<()> {
    on_both("CREATE TABLE mail (id integer PRIMARY KEY, body text)", "", |mut app| {
        become_user(
            &mut app,
            &["SELECT, UPDATE, DELETE ON users", "SELECT, UPDATE, DELETE ON notes"],
        )?;
        let all = format!("{}.*", name_of(app.db())?);
        app.run_saying("--policy draft.toml init", 0, &all)?;
        app.run_saying("erase 1 --yes", 2, &all)?;
        app.ensure_unchanged()?;
        let policy = app.project.read("oblivio.toml")?;
        app.project.write(
            "oblivio.toml",
            format!("{policy}[scan]\nskip.'{all}' = 'no person is in them'"),
        )?;
        app.run("erase 1 --yes", 0)?;
        app.ensure_changed_as_by(&without("1"))
    })
}

#[test]
fn a_foreign_key_that_the_user_cannot_see_still_guards_its_parent() -> Result<()> {
    let setup = "ALTER TABLE users ADD inviter_id integer, ADD FOREIGN KEY (inviter_id) REFERENCES users (id)";
    on_both(setup, "users.inviter_id = 'detach'", |mut app| {
        let other = Scratch::new(app.db().backend())?;
        other.execute(&format!(
            "CREATE TABLE orders (user_id integer, FOREIGN KEY (user_id) REFERENCES {}.users (id));
             INSERT INTO orders VALUES (1)",
            name_of(app.db())?
        ))?;
        become_user(&mut app, &["SELECT, UPDATE, DELETE ON *"])?;
        app.run_saying("erase 1 --yes", 1, "cannot see")?;
        app.ensure_unchanged()
    })
}

#[test]
fn a_foreign_key_from_another_database_needs_a_rule() -> Result<()> {
    on_both("", "", |app| {
        let other = Scratch::new(app.db().backend())?;
        other.execute(&format!(
            "CREATE TABLE apart (id integer PRIMARY KEY, user_id integer);
             CREATE TABLE orders (id integer PRIMARY KEY, user_id integer,
                 FOREIGN KEY (user_id) REFERENCES {}.users (id) ON DELETE CASCADE);
             INSERT INTO orders VALUES (1, 1), (2, 2)",
            name_of(app.db())?
        ))?;
        let orders = format!("{}.orders", name_of(&other)?);
        assert!(!app.run_saying("erase 1 --yes", 2, &orders)?.says("apart"));
        let policy = app.project.read("oblivio.toml")?;
        app.project.write("oblivio.toml", format!("{policy}'{orders}'.user_id = 'detach'"))?;
        app.run("erase 1 --yes", 0)?;
        assert_eq!(
            other.query("SELECT user_id FROM orders ORDER BY id")?.concat(),
            [None, Some("2".into())]
        );
        app.ensure_changed_as_by(&without("1"))
    })
}

#[test]
fn a_login_that_fails_says_what_to_change() -> Result<()> {
    on_both("", "", |mut app| {
        become_user(&mut app, &["SELECT ON users"])?;
        let user = name_of(app.db())?;
        if app.db().backend() == Backend::MySql {
            app.set_url(app.db().url_as(&user) + "?ssl-mode=disabled");
            app.run_saying("check", 1, "ssl-mode=required")?;
        }
        app.set_url(app.db().url_with(&user, "hunter2"));
        assert!(!app.run_saying("check", 1, "check the user")?.says("hunter2"));
        Ok(())
    })
}

#[test]
fn the_state_is_not_kept_there() -> Result<()> {
    on_both("", "[state]\nurl = 'env:DATABASE_URL'", |app| {
        app.run_saying("erase 1 --yes", 2, "a Postgres URL or the path of an SQLite file")?;
        app.ensure_unchanged()
    })
}
