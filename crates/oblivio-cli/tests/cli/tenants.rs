//! A schema for each tenant, with one set of rules.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Result;
use oblivio_testkit::{Archive, Proxy, without_review};
use serde_json::json;

use crate::fixture::{ANN, Fixture, postgres, without};

const TABLES: &str = "
CREATE TABLE tasks (id integer PRIMARY KEY, user_id integer REFERENCES public.users, title text, replies integer);
CREATE TABLE replies (id integer PRIMARY KEY, task_id integer, picture bytea);
CREATE TABLE contacts (id integer PRIMARY KEY, email text);
CREATE TABLE disputes (id integer PRIMARY KEY, task_id integer REFERENCES tasks);
CREATE INDEX ON tasks (user_id); CREATE INDEX ON replies (task_id); CREATE INDEX ON disputes (task_id);";

const RULES: &str = r#"
"t_*.tasks".user_id = [
  { action = "block", when = "EXISTS (SELECT 1 FROM t_*.disputes d WHERE d.task_id = tasks.id)", reason = "a dispute is open" },
  { action = "delete" },
]
"t_*.replies".task_id = "delete t_*.tasks"
"t_*.disputes".task_id = "delete"
"t_*.contacts".email = "delete @email"
"#;

/// Each tenant numbers its rows from 1. Task 1 is that of `owner`.
fn tenant(name: &str, owner: u8) -> String {
    format!(
        "CREATE SCHEMA \"{name}\"; SET search_path = \"{name}\"; {TABLES}
         INSERT INTO tasks VALUES (1, {owner}, 'one', 1), (2, 3, 'two', 1);
         INSERT INTO replies VALUES (1, 1, NULL), (2, 2, NULL);
         INSERT INTO contacts SELECT id, email FROM public.users WHERE id IN ({owner}, 3); RESET search_path;"
    )
}

fn erased_in(name: &str) -> String {
    ["replies", "tasks", "contacts"]
        .map(|table| format!("DELETE FROM \"{name}\".{table} WHERE id = 1;"))
        .concat()
}

fn with_two_tenants(rules: &str) -> Result<Option<Fixture>> {
    let setup = tenant("t_acme", 1) + &tenant("t_bolt", 2);
    postgres().map(|backend| Fixture::extended(backend, &setup, rules)).transpose()
}

#[test]
fn the_rules_hold_in_each_tenant_and_in_those_that_come_later() -> Result<()> {
    let Some(app) = with_two_tenants(RULES)? else { return Ok(()) };
    app.run("request 3", 0)?;
    // The second has only begun its migrations.
    let later = tenant("t_New's-Co", 1)
        + "CREATE SCHEMA t_half; CREATE TABLE t_half.tasks (id integer PRIMARY KEY);";
    app.db().execute(&later)?;
    app.run("check", 0)?;
    app.run("erase 1 --yes", 0)?;
    app.ensure_changed_as_by(
        &[later, erased_in("t_acme"), erased_in("t_New's-Co"), without("1")].concat(),
    )
}

#[test]
fn sql_reads_the_tenants_own_tables() -> Result<()> {
    const DISPUTE: &str = "INSERT INTO t_bolt.disputes VALUES (1, 1);";
    let Some(app) = with_two_tenants(RULES)? else { return Ok(()) };
    app.db().execute(DISPUTE)?;
    app.run_saying("erase 2 --yes", 3, "a dispute is open")?;
    app.run("erase 1 --yes", 0)?;
    app.ensure_changed_as_by(&[DISPUTE, &erased_in("t_acme"), &without("1")].concat())
}

#[test]
fn a_line_for_one_tenant_comes_before_the_pattern() -> Result<()> {
    let rules = format!("{RULES}\"t_acme.contacts\".email = 'detach @email'");
    let Some(app) = with_two_tenants(&rules)? else { return Ok(()) };
    app.run("erase 1 --yes", 0)?;
    let kept = "INSERT INTO t_acme.contacts VALUES (1, NULL);";
    app.ensure_changed_as_by(&[&erased_in("t_acme"), kept, &without("1")].concat())
}

#[test]
fn check_refuses_names_that_could_mean_the_wrong_table() -> Result<()> {
    let faults = [
        ("delete t_*.tasks", "delete tasks", 2, "write \"t_*.tasks\" for the tenant's"),
        ("FROM t_*.disputes", "FROM Disputes", 2, "write \"t_*.disputes\" for the tenant's"),
        ("FROM t_*.disputes", "FROM t_acme.disputes", 2, "names the schema `t_acme`"),
        ("delete t_*.tasks", "delete t_acme.tasks", 2, "names the schema `t_acme`"),
        ("t_*.contacts", "t_*.contact", 2, "there is no table `t_acme.contact`"),
        ("t_*.contacts", "x_*.contacts", 2, "no schema matches `x_*`"),
    ];
    for (right, wrong, code, words) in faults {
        let Some(app) = with_two_tenants(&RULES.replace(right, wrong))? else { return Ok(()) };
        app.db().execute(TABLES)?;
        app.run_saying("check", code, words)?;
    }
    Ok(())
}

#[test]
fn the_scan_finds_the_person_in_any_tenant() -> Result<()> {
    let places = [
        ("t_bolt.tasks.title", format!("UPDATE t_bolt.tasks SET title = 'ask {ANN}'")),
        (
            "t_bolt.tasks.title",
            format!("UPDATE t_bolt.tasks SET title = repeat('x ', 900) || '{ANN}'"),
        ),
        ("t_bolt.replies.picture", format!("UPDATE t_bolt.replies SET picture = '{ANN}'")),
        (
            "t_bolt.tasks.title",
            format!(
                "INSERT INTO t_bolt.tasks SELECT g, 2, CASE g WHEN 1500 THEN '{ANN}' END, 0
                 FROM generate_series(3, 1500) g"
            ),
        ),
    ];
    for (place, mention) in places {
        let Some(app) = with_two_tenants(RULES)? else { return Ok(()) };
        app.db().execute(&mention)?;
        app.run_saying("erase 1 --yes", 4, place)?;
    }
    Ok(())
}

#[test]
fn exports_and_counters_take_patterns_and_update_leaves_them_alone() -> Result<()> {
    let more = r#"
[recount]
"t_*.tasks.replies" = { of = "t_*.replies.task_id" }
[export]
users = { include = ["id", "email", "created_at"] }
notes = "private"
"t_*.tasks" = { by = "user_id", include = ["id", "user_id", "title", "replies"] }
"t_*.replies" = "other people's"
"t_*.disputes" = "internal"
"t_*.contacts" = "the tenant's"
"#;
    let Some(app) = with_two_tenants(&format!("{RULES}{more}"))? else { return Ok(()) };
    app.run("export 1 --out copy.zip", 0)?;
    let archive = Archive::open(app.project.folder().join("copy.zip"))?;
    assert_eq!(archive.column("t_acme.tasks", "title")?, json!(["one"]));
    let before = app.project.read("oblivio.toml")?;
    app.run("init --update", 0)?;
    assert_eq!(app.project.read("oblivio.toml")?, before);
    Ok(())
}

#[test]
fn init_and_update_write_each_rule_once_for_all_tenants() -> Result<()> {
    let Some(backend) = postgres() else { return Ok(()) };
    for [first, second, later] in [["t_acme", "t_bolt", "t_cart"], ["acme", "bolt", "cart"]] {
        let app = Fixture::extended(backend, &(tenant(first, 2) + &tenant(second, 1)), "")?;
        let review = || {
            let policy = without_review(&app.project.read("oblivio.toml")?);
            assert!(!policy.contains(first) && !policy.contains(second), "{policy}");
            app.project.write("oblivio.toml", &policy)
        };
        std::fs::remove_file(app.project.folder().join("oblivio.toml"))?;
        app.run("init", 0)?;
        review()?;
        let likes = |name| {
            format!(
                "CREATE TABLE {name}.likes (user_id integer NOT NULL REFERENCES users, task_id integer NOT NULL);
                 INSERT INTO {name}.likes VALUES (1, 2), (3, 2);"
            )
        };
        app.db().execute(&(likes(first) + &likes(second)))?;
        app.run("check", 2)?;
        app.run("init --update", 0)?;
        review()?;
        app.db().execute(&(tenant(later, 1) + &likes(later)))?;
        app.run("check", 0)?;
        app.run("erase 1 --yes", 0)?;
        for name in [first, second, later] {
            let left = app.db().query(&format!("SELECT user_id FROM {name}.likes"))?;
            assert_eq!(left, [[Some("3".to_owned())]]);
        }
    }
    Ok(())
}

#[test]
fn a_drafted_condition_reads_each_tenants_own_rows() -> Result<()> {
    let Some(backend) = postgres() else { return Ok(()) };
    let forum = |name| {
        format!(
            "CREATE SCHEMA {name};
             CREATE TABLE {name}.posts (id integer PRIMARY KEY, user_id integer REFERENCES users, title text);
             CREATE TABLE {name}.comments (id integer PRIMARY KEY, post_id integer NOT NULL REFERENCES {name}.posts,
               user_id integer REFERENCES users, body text);
             INSERT INTO {name}.posts VALUES (1, 1, 'a'), (2, 2, 'b');"
        )
    };
    let setup =
        forum("t_a") + &forum("t_b") + "INSERT INTO t_b.comments VALUES (1, 1, 2, 'so true');";
    let app = Fixture::extended(backend, &setup, "")?;
    std::fs::remove_file(app.project.folder().join("oblivio.toml"))?;
    app.run("init", 0)?;
    app.project.write("oblivio.toml", without_review(&app.project.read("oblivio.toml")?))?;
    app.run("erase 1 --yes", 0)?;
    let posts =
        "DELETE FROM t_a.posts WHERE id = 1; UPDATE t_b.posts SET user_id = NULL WHERE id = 1;";
    app.ensure_changed_as_by(&[posts, &without("1")].concat())
}

#[test]
fn a_tenant_that_is_half_migrated_stops_no_request() -> Result<()> {
    const TEAMS: &str = "CREATE TABLE t_acme.teams (id integer PRIMARY KEY); CREATE TABLE t_bolt.teams (id integer PRIMARY KEY);
        CREATE TABLE t_acme.members (team_id integer REFERENCES t_acme.teams, user_id integer REFERENCES users, role text);
        INSERT INTO t_acme.teams VALUES (1); INSERT INTO t_acme.members VALUES (1, 2, 'owner');";
    let rules = r#"
"t_*.members".user_id = "delete"
[spaces."t_*.teams"]
members = { table = "t_*.members", space = "team_id", user = "user_id" }
owner = "role = 'owner' OR role = 't_*.owner'"
"#;
    let Some(app) = with_two_tenants(&format!("{RULES}{rules}"))? else { return Ok(()) };
    app.db().execute(TEAMS)?;
    app.run("check", 0)?;
    app.db().execute(
        "CREATE TABLE t_bolt.members (team_id integer REFERENCES t_bolt.teams, user_id integer REFERENCES users);
         INSERT INTO t_bolt.teams VALUES (1); INSERT INTO t_bolt.members VALUES (1, 1);",
    )?;
    app.run("check", 2)?;
    app.run("request 1", 0)?;
    app.run_saying("status 1", 0, "pending").map(drop)
}

#[test]
fn more_tenants_take_no_more_statements() -> Result<()> {
    let Some(backend) = postgres() else { return Ok(()) };
    let count = |tenants: u8| {
        let others = (1..tenants).map(|number| tenant(&format!("t_{number}"), 2));
        let setup = tenant("t_0", 1) + &others.collect::<String>();
        let mut app = Fixture::extended(backend, &setup, RULES)?;
        let (proxy, url) = Proxy::before(&(app.db().url() + "?sslmode=disable"))?;
        let statements = Arc::new(AtomicUsize::new(0));
        let counted = Arc::clone(&statements);
        proxy.edit(move |piece| {
            let is_select = piece.windows(6).any(|word| word == b"SELECT");
            let is_start = piece.starts_with(b"P\0") || piece.starts_with(b"Q\0");
            counted.fetch_add(usize::from(is_select && is_start), Ordering::Relaxed);
        });
        app.set_url(url);
        app.run("erase 1 --yes", 0)?;
        app.ensure_changed_as_by(&(erased_in("t_0") + &without("1")))?;
        anyhow::Ok(statements.load(Ordering::Relaxed))
    };
    let (few, many) = (count(5)?, count(40)?);
    assert!(few > 20 && many <= few + 5, "{few} statements, and then {many}");
    Ok(())
}
