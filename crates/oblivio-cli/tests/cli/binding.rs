//! A state serves the database that its connection reached, whatever else the same address leads to.

use anyhow::Result;
use oblivio_testkit::{Backend, Postgres, Proxy, Replica, Scratch};

use crate::fixture::{Fixture, POLICY, SCHEMA, postgres, without};

const REBIND: &str = "oblivio state rebind";
/// What an earlier release knew of a database was its address.
const AS_FORMAT_1_BEGAN: &str = "DELETE FROM oblivio_databases WHERE address LIKE '{%'";

/// With the same accounts in `public` and in `acme`, which is the one that the setup ends in.
fn two_schemas(backend: Backend) -> Result<Fixture> {
    let setup = format!("{SCHEMA} CREATE SCHEMA acme; SET search_path = acme; {SCHEMA}");
    Fixture::custom(backend, &setup, POLICY)
}

fn ensure_refused(app: &Fixture) -> Result<()> {
    let commands = ["work --once", "erase 1 --yes", "replay", "request 2", "plan 1", "check"];
    commands.iter().try_for_each(|line| app.run_saying(line, 2, REBIND).map(drop))
}

/// Has a proxy change the user and the database with which a client starts, as a pooler does.
fn route(proxy: &Proxy, change: impl Fn(&str) -> String + Send + Sync + 'static) {
    proxy.edit(move |piece| {
        if piece.get(4..8) == Some(&[0, 3, 0, 0]) && piece[0] == 0 {
            let parameters = change(&String::from_utf8_lossy(&piece[8..]));
            let length = parameters.len() as u32 + 8;
            *piece = [&length.to_be_bytes(), &piece[4..8], parameters.as_bytes()].concat();
        }
    });
}

#[test]
fn projects_that_differ_only_in_the_users_name_are_not_taken_for_one() -> Result<()> {
    let Some(backend) = postgres() else { return Ok(()) };
    for [staging, production] in [["abcdefghijklmnopqrst", "tsrqponmlkjihgfedcba"], ["a1", "b2"]] {
        let mut app = Fixture::new(backend)?;
        let (pooler, url) = Proxy::before(&(app.db().url() + "?sslmode=disable"))?;
        // Projects are made from one image, so their servers say the same of themselves.
        route(&pooler, move |start| {
            start.replace(&format!(".{staging}"), "").replace(&format!(".{production}"), "")
        });
        let of = |project| url.replace("//postgres:", &format!("//postgres.{project}:"));
        app.set_url(of(staging));
        app.run("request 1 --window 0s", 0)?;
        app.set_url(of(production));
        ensure_refused(&app)?;
        app.ensure_unchanged()?;

        let role = app.db().name().to_owned();
        app.db().execute(&format!("CREATE ROLE {role} SUPERUSER LOGIN PASSWORD '{role}'"))?;
        let place = url.split('@').next_back().unwrap_or_default();
        app.set_url(format!("postgres://{role}.{staging}:{role}@{place}"));
        app.run("work --once", 0)?;
        app.ensure_changed_as_by(&without("1"))?;
    }
    Ok(())
}

#[test]
fn a_search_path_in_options_is_part_of_what_is_served() -> Result<()> {
    let Some(backend) = postgres() else { return Ok(()) };
    let mut app = two_schemas(backend)?;
    app.set_url(app.db().url() + "?options=-c%20search_path%3Dacme");
    app.run("request 1 --window 0s", 0)?;
    app.set_url(app.db().url());
    ensure_refused(&app)?;
    app.ensure_unchanged()?;

    app.project.set_env("PGOPTIONS", "--search_path=acme,public");
    app.run("work --once", 0)?;
    app.ensure_changed_as_by(&without("1"))
}

#[test]
fn so_is_one_that_comes_with_the_role() -> Result<()> {
    for backend in Backend::available().into_iter().filter(|backend| backend.is_postgres()) {
        let mut app = two_schemas(backend)?;
        let name = app.db().name().to_owned();
        let [set, own, plain] = ["set", "own", "plain"].map(|role| format!("{name}_{role}"));
        for role in [&set, &own, &plain] {
            app.db().execute(&format!("CREATE ROLE {role} SUPERUSER LOGIN PASSWORD '{role}'"))?;
        }
        app.db().execute(&format!("ALTER ROLE {set} SET search_path = acme"))?;
        app.run("request 1 --window 0s", 0)?;

        app.set_url(app.db().url_as(&set));
        ensure_refused(&app)?;
        app.db().execute(&format!("ALTER SCHEMA acme RENAME TO {own}"))?;
        app.set_url(app.db().url_as(&own));
        ensure_refused(&app)?;
        app.db().execute(&format!("ALTER SCHEMA {own} RENAME TO acme"))?;
        app.ensure_unchanged()?;

        app.set_url(app.db().url_as(&plain));
        app.run("work --once", 0)?;
        app.ensure_changed_as_by(&format!("SET search_path = public; {}", without("1")))?;
    }
    Ok(())
}

#[test]
fn a_role_with_few_rights_tells_a_replica_from_another_server_at_the_same_address() -> Result<()> {
    let Some(backend) = postgres() else { return Ok(()) };
    let (mut app, server) = (Fixture::new(backend)?, Postgres::another("true")?);
    let (other, name) = (Scratch::on_postgres(server)?, app.db().name().to_owned());
    let role = format!("CREATE ROLE {name} LOGIN PASSWORD '{name}'");
    let grant = format!("GRANT SELECT, UPDATE, DELETE ON users, notes TO {name}");
    app.db().execute(&format!("{role}; {grant}"))?;
    other.execute(&format!("{SCHEMA} {role}; {grant}"))?;
    let rename = |from: &str, to: &str| {
        Scratch::on_postgres(server)?.execute(&format!("ALTER DATABASE {from} RENAME TO {to}"))
    };
    rename(other.name(), &name)?;
    let (tunnel, url) = Proxy::before(&app.db().url_as(&name))?;
    app.set_url(url);
    app.run("request 1 --window 0s", 0)?;

    tunnel.lead_to(server.port());
    ensure_refused(&app)?;
    rename(&name, other.name())?;
    app.ensure_copy_changed_as_by(&other, "")?;

    let replica = Replica::start()?;
    let (standby, _) = Proxy::before(&replica.url_of(&app.db().url()))?;
    tunnel.lead_to(standby.port());
    app.run("plan 2", 0).map(drop)
}

#[test]
fn a_poolers_name_for_another_database_is_refused_until_it_is_rebound() -> Result<()> {
    let Some(backend) = postgres() else { return Ok(()) };
    let (mut app, other) = (Fixture::new(backend)?, Fixture::new(backend)?);
    let (pooler, url) = Proxy::before(&(app.db().url() + "?sslmode=disable"))?;
    app.set_url(url);
    app.run("request 1 --window 0s", 0)?;
    let [from, to] = [&app, &other].map(|app| format!("\0{}\0", app.db().name()));
    route(&pooler, move |start| start.replace(&from, &to));
    ensure_refused(&app)?;
    other.ensure_unchanged()?;

    app.run("state rebind", 0)?;
    app.run("work --once", 0)?;
    other.ensure_changed_as_by(&without("1"))?;
    app.ensure_unchanged()
}

#[test]
fn a_restore_into_the_same_place_is_still_served() -> Result<()> {
    let Some(backend) = postgres() else { return Ok(()) };
    let app = Fixture::new(backend)?;
    app.run("erase 1 --yes", 0)?;
    let name = app.db().name();
    let mut elsewhere =
        oblivio_testkit::Connection::open(&app.db().url().replace(name, "postgres"))?;
    elsewhere.execute(&format!("DROP DATABASE {name} WITH (FORCE)"))?;
    elsewhere.execute(&format!("CREATE DATABASE {name}"))?;
    app.db().execute(SCHEMA)?;
    app.run("replay", 0)?;
    app.ensure_changed_as_by(&without("1"))
}

#[test]
fn a_state_that_knows_only_an_address_serves_it_and_learns_the_rest() -> Result<()> {
    let Some(backend) = postgres() else { return Ok(()) };
    let mut app = two_schemas(backend)?;
    app.set_url(app.db().url() + "?options=-csearch_path%3Dacme");
    app.run("request 1 --window 0s", 0)?;
    app.project.connect_to_state()?.execute(AS_FORMAT_1_BEGAN)?;
    app.run("work --once", 0)?;
    app.set_url(app.db().url());
    ensure_refused(&app)?;
    app.ensure_changed_as_by(&without("1"))
}

#[test]
fn a_running_worker_notices_that_its_address_leads_elsewhere() -> Result<()> {
    let Some(backend) = postgres() else { return Ok(()) };
    let app = two_schemas(backend)?;
    app.run("request 2", 0)?;
    app.run("request 3 --window 0s", 0)?;
    let worker = app.project.spawn(["work"])?;
    let wait_for = |done: &dyn Fn() -> Result<bool>| {
        oblivio_testkit::eventually("the worker", || Ok(done()?.then_some(())))
    };
    wait_for(&|| app.db().holds("SELECT count(*) = 2 FROM public.users"))?;

    let name = app.db().name();
    let mut application = app.project.command();
    application.env("PGOPTIONS", "-c search_path=public").args(["request", "1", "--window", "0s"]);
    app.db().execute(&format!("ALTER DATABASE {name} SET search_path = acme"))?;
    oblivio_testkit::Running::start(&mut application)?.wait()?.ensure_code(0)?;
    wait_for(&|| worker.printed().map(|(out, err)| (out + &err).contains(REBIND)))?;
    assert!(app.db().holds("SELECT count(*) = 3 FROM acme.users")?);
    Ok(())
}
