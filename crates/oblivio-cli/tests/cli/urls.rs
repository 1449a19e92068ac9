//! Database URLs as frameworks write them, and TLS.

use anyhow::Result;
use oblivio_testkit::{Backend, Postgres, Proxy, Replica};

use crate::fixture::{Fixture, POLICY, SCHEMA, postgres, without};

/// Erases with the first URL. The state then takes each of the others for the same database.
fn all_lead_to_one_database(mut app: Fixture, urls: &[String]) -> Result<()> {
    app.run("erase 1 --yes", 0)?;
    for url in urls {
        app.set_url(url);
        assert_eq!(app.run("plan 2 --json", 0)?.json()?["found"], true, "{url}");
    }
    app.ensure_changed_as_by(&without("1"))
}

#[test]
fn sqlite_urls_and_paths_lead_to_one_file() -> Result<()> {
    let app = Fixture::new(Backend::Sqlite)?;
    let path = app.project.folder().join("app.db").display().to_string();
    let relative = [
        "app.db",
        "./app.db",
        "sqlite:app.db",
        "sqlite://app.db?mode=rwc",
        "sqlite:///app.db",
        "sqlite+aiosqlite:///./app.db",
        "sqlite3:app.db",
        "file:./app.db?connection_limit=1",
        "jdbc:sqlite:app.db",
        " \"app.db\"\r",
    ];
    let absolute = ["", "file:", "file://", "sqlite:///"].map(|scheme| format!("{scheme}{path}"));
    all_lead_to_one_database(app, &[&relative.map(String::from)[..], &absolute].concat())
}

#[test]
fn a_path_may_hold_spaces_and_percent_signs() -> Result<()> {
    let mut app = Fixture::new(Backend::Sqlite)?;
    app.project.write("100% mine/a.db", std::fs::read(app.project.folder().join("app.db"))?)?;
    for url in ["100% mine/a.db", "sqlite://100% mine/a.db", "file:100%25%20mine/a.db"] {
        app.set_url(url);
        app.run("check", 0)?;
    }
    Ok(())
}

#[test]
fn postgres_urls_lead_to_one_database() -> Result<()> {
    let Some(backend) = postgres() else { return Ok(()) };
    let app = Fixture::new(backend)?;
    app.db().execute("CREATE ROLE escaped SUPERUSER LOGIN PASSWORD 'p@ss/w#rd%'")?;
    let (url, password) = (app.db().url(), Postgres::shared()?.password());
    let place = url.split('@').next_back().unwrap_or_default();
    let urls = [
        url.replace("postgres://", "postgresql://"),
        url.replace("postgres://", "postgresql+psycopg://"),
        format!("{url}?schema=public&connection_limit=5&pgbouncer=true"),
        format!("jdbc:postgresql://{place}?user=postgres&password={password}"),
        app.db().url_with("escaped", "p%40ss%2Fw%23rd%25"),
    ];
    all_lead_to_one_database(app, &urls)
}

#[test]
fn schema_in_the_url_chooses_among_tables_of_one_name() -> Result<()> {
    let Some(backend) = postgres() else { return Ok(()) };
    let setup = format!(r#"{SCHEMA} CREATE SCHEMA "Shop"; SET search_path = "Shop"; {SCHEMA}"#);
    let mut app = Fixture::custom(backend, &setup, POLICY)?;
    app.set_url(format!("{}?schema=Shop", app.db().url()));
    app.run("erase 1 --yes --no-scan", 0)?;
    app.ensure_changed_as_by(&without("1"))
}

/// A project whose policy finds accounts only over an encrypted connection.
fn needing_tls(backend: Backend) -> Result<Fixture> {
    let when = "when = '(SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid())'";
    Fixture::custom(backend, SCHEMA, &POLICY.replace("[subject]", &format!("[subject]\n{when}")))
}

#[test]
fn sslmode_require_encrypts() -> Result<()> {
    let Some(backend) = postgres() else { return Ok(()) };
    let mut app = needing_tls(backend)?;
    app.set_url(format!("{}?sslmode=disable", app.db().url()));
    app.run_saying("plan 1", 3, "not an account")?;
    app.set_url(format!("{}?sslmode=require", app.db().url()));
    app.run("erase 1 --yes", 0)?;
    app.ensure_changed_as_by(&without("1"))
}

#[test]
fn verify_full_needs_the_certificate_and_its_host_name() -> Result<()> {
    let Some(backend) = postgres() else { return Ok(()) };
    let mut app = needing_tls(backend)?;
    let by_number = format!("{}?sslmode=verify-full", app.db().url());
    let by_name = by_number.replace("127.0.0.1", "localhost");
    let trust = format!("&sslrootcert={}", Postgres::shared()?.certificate().display());

    for url in [by_name.clone(), by_number + &trust] {
        app.set_url(url);
        let output = app.run_saying("erase 1 --yes", 1, "certificate")?;
        assert!(!output.says(Postgres::shared()?.password()), "{output}");
    }
    app.ensure_unchanged()?;

    app.set_url(by_name + &trust);
    app.run("erase 1 --yes", 0)?;
    app.ensure_changed_as_by(&without("1"))
}

#[test]
fn a_schema_that_does_not_exist_is_not_taken_for_public() -> Result<()> {
    let Some(backend) = postgres() else { return Ok(()) };
    let mut app = Fixture::new(backend)?;
    app.set_url(format!("{}?schema=stagnig", app.db().url()));
    app.run_saying("erase 1 --yes", 2, "stagnig")?;
    app.ensure_unchanged()
}

#[test]
fn a_mistyped_url_is_not_shown_as_a_path() -> Result<()> {
    let mut app = Fixture::new(Backend::Sqlite)?;
    let mut shown = Vec::new();
    for url in [
        "postgres//ann:hunter2@db.test/app",
        "ann:hunter2@db.test/app",
        "Host=db.test;Username=ann;Password=hunter2",
    ] {
        app.set_url(url);
        shown.extend(Some(app.run("check", 2)?.stderr).filter(|text| text.contains("hunter2")));
    }
    assert!(shown.is_empty(), "{shown:#?}");
    Ok(())
}

#[test]
fn a_read_only_sqlite_url_is_not_written_to() -> Result<()> {
    let mut app = Fixture::new(Backend::Sqlite)?;
    app.set_url("file:app.db?mode=ro");
    app.run_saying("erase 1 --yes", 1, "read-only")?;
    app.ensure_unchanged()
}

#[test]
fn each_drivers_search_path_is_followed() -> Result<()> {
    let setup = format!("{SCHEMA} CREATE SCHEMA acme; SET search_path = acme; {SCHEMA}");
    for backend in Backend::available().into_iter().filter(|backend| backend.is_postgres()) {
        for option in [
            "schema_search_path=acme,public",
            "schema_search_path=%22$user%22,%20%22acme%22",
            "currentSchema=ACME",
        ] {
            let mut app = Fixture::custom(backend, &setup, POLICY)?;
            app.set_url(format!("{}?pool=5&{option}", app.db().url()));
            app.run("erase 1 --yes --no-scan", 0)?;
            app.ensure_changed_as_by(&without("1"))?;
        }
    }
    Ok(())
}

#[test]
fn an_unknown_option_is_refused_by_name_in_every_url() -> Result<()> {
    for url in ["sqlite:app.db", "postgres://ann@127.0.0.1:1/app", "mysql://ann@127.0.0.1:1/app"] {
        let url = format!("{url}?tenant_id=hunter2");
        let mut app = Fixture::new(Backend::Sqlite)?;
        for section in ["state", "scan"] {
            app.project.write("oblivio.toml", format!("{POLICY}[{section}]\nurl = '{url}'"))?;
            assert!(!app.run_saying("check", 2, "`tenant_id`")?.says("hunter2"));
        }
        app.project.write("oblivio.toml", POLICY)?;
        app.set_url(url);
        app.run_saying("erase 1 --yes", 2, "`tenant_id`")?;
        app.ensure_unchanged()?;
    }
    Ok(())
}

#[test]
fn a_url_that_asks_only_to_read_is_not_written_to() -> Result<()> {
    for backend in crate::fixture::databases() {
        let mut app = Fixture::new(backend)?;
        let option = if backend.is_postgres() { "readOnly=true" } else { "_pragma=query_only(1)" };
        app.set_url(format!("{}?{option}", app.db().url()));
        app.run_saying("erase 1 --yes", 1, "read-only")?;
        app.ensure_unchanged()?;
    }
    Ok(())
}

#[test]
fn prismas_path_starts_at_its_schema() -> Result<()> {
    let mut app = Fixture::new(Backend::Sqlite)?;
    app.project.write("prisma/schema.prisma", "")?;
    std::os::unix::fs::symlink("../app.db", app.project.folder().join("prisma/dev.db"))?;
    app.set_url("file:./dev.db");
    app.run("erase 1 --yes", 0)?;
    app.project.write("dev.db", "")?;
    app.run_saying("erase 2 --yes", 2, "could mean")?;
    app.ensure_changed_as_by(&without("1"))
}

#[test]
fn of_several_hosts_the_first_that_will_do_is_taken() -> Result<()> {
    let Some(backend) = postgres() else { return Ok(()) };
    let mut app = Fixture::new(backend)?;
    let (replica, primary) = (Replica::start()?, Postgres::shared()?.port());
    let (standby, _) = Proxy::before(&replica.url_of(&app.db().url()))?;
    let hosts = format!(":1,127.0.0.1:{},127.0.0.1:{primary}/", standby.port());
    let url = app.db().url().replace(&format!(":{primary}/"), &hosts);

    app.set_url(url.clone());
    app.run_saying("erase 1 --yes", 1, "read-only")?;
    app.set_url(url + "?target_session_attrs=read-write");
    app.run("erase 1 --yes", 0)?;
    app.set_url(app.db().url() + "?target_session_attrs=standby");
    app.run_saying("check", 1, "target_session_attrs")?;
    app.ensure_changed_as_by(&without("1"))
}
