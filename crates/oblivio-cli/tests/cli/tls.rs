//! A connection to Postgres is as safe as its URL asks, and by default across the internet.

use std::net::Ipv4Addr;
use std::process::Command;

use anyhow::{Result, ensure};
use oblivio_testkit::{Backend, MySql, Postgres, Proxy, Scratch};

use crate::fixture::{Fixture, POLICY, postgres, without};

/// As in Postgres's manual. Before OpenSSL 3.2 that gives version 1, which later ones must be asked for.
const SIGNED_VERSION_1: &str = "\
    openssl req -new -x509 -nodes -days 2 -subj /CN=root -keyout root.key -out root.crt \
    && sign() { \
        openssl req -new -nodes -subj /CN=$2 -keyout $1.key -out $1.csr && chmod 600 $1.key \
        && set -- -req -in $1.csr -days 2 -CA root.crt -CAkey root.key -CAcreateserial -out $1.crt \
        && { openssl x509 -x509v1 \"$@\" || openssl x509 \"$@\"; }; \
    } && sign server localhost && sign client postgres";
/// As in the manual too: the certificate is an authority, and has only a common name.
const SELF_SIGNED: &str =
    "openssl req -new -x509 -nodes -days 2 -subj /CN=localhost -keyout server.key -out server.crt";

/// A project on a server of its own, its database, and the folder of the server's certificates.
fn on_server(script: &str) -> Result<(Fixture, Scratch, String)> {
    let server = Postgres::another(script)?;
    let (mut app, db) = (Fixture::new(Backend::Postgres)?, Scratch::on_postgres(server)?);
    app.move_to(&db)?;
    Ok((app, db, server.certificate().with_file_name("").display().to_string()))
}

fn by_name(db: &Scratch, options: &str) -> String {
    format!("{}?{options}", db.url().replace("127.0.0.1", "localhost"))
}

fn check(app: &mut Fixture, url: String, code: i32, words: &str) -> Result<()> {
    app.set_url(url);
    app.run_saying("check", code, words).map(drop)
}

#[test]
fn an_authority_in_the_url_is_the_only_one_trusted() -> Result<()> {
    let Some(backend) = postgres() else { return Ok(()) };
    let mut app = Fixture::new(backend)?;
    let own = Postgres::shared()?.certificate().display().to_string();
    let other = Postgres::another("true")?.certificate().display();
    app.project.set_env("SSL_CERT_FILE", &own);
    for options in ["sslmode=verify-ca&sslrootcert", "sslmode=verify-full&sslrootcert", "sslcert"] {
        let url = by_name(app.db(), &format!("{options}={other}"));
        check(&mut app, url, 1, "certificate")?;
        let url = by_name(app.db(), &format!("{options}={own}"));
        check(&mut app, url, 0, "")?;
    }
    let url = by_name(app.db(), "sslrootcert=missing.pem");
    check(&mut app, url, 2, "missing.pem")?;
    app.set_url(by_name(app.db(), "sslrootcert=system"));
    app.run("erase 1 --yes", 0)?;
    app.ensure_changed_as_by(&without("1"))
}

#[test]
fn jdbcs_ssl_verifies_the_server() -> Result<()> {
    let Some(backend) = postgres() else { return Ok(()) };
    let mut app = Fixture::new(backend)?;
    let url = by_name(app.db(), "ssl=true").replace("postgres://", "jdbc:postgresql://");
    check(&mut app, url.clone(), 1, "certificate")?;
    check(&mut app, format!("{url}&sslfactory=org.postgresql.ssl.NonValidatingFactory"), 0, "")?;
    check(
        &mut app,
        format!("{url}&sslrootcert={}", Postgres::shared()?.certificate().display()),
        0,
        "",
    )
}

#[test]
fn channel_binding_signs_in_with_it_or_not_at_all() -> Result<()> {
    let Some(backend) = postgres() else { return Ok(()) };
    let (mut app, db, _) = on_server("sed -i s/scram-sha-256/password/ data/pg_hba.conf")?;
    check(&mut app, by_name(&db, "sslmode=require&channel_binding=require"), 2, "channel binding")?;
    check(&mut app, by_name(&db, "require_auth=scram-sha-256"), 2, "`password`")?;
    check(&mut app, by_name(&db, "require_auth=!md5&channel_binding=prefer"), 0, "")?;

    let mut app = Fixture::new(backend)?;
    let wrong = app.db().url_with("postgres", "wrong") + "?channel_binding=require";
    check(&mut app, wrong, 1, "check the user and the password")?;
    let url = by_name(app.db(), "require_auth=scram-sha-256");
    check(&mut app, url, 0, "")?;
    app.set_url(by_name(app.db(), "sslmode=require&channel_binding=require"));
    app.run("erase 1 --yes", 0)?;
    app.ensure_changed_as_by(&without("1"))
}

#[test]
fn certificates_of_version_1_work_verified_or_not() -> Result<()> {
    let Some(_) = postgres() else { return Ok(()) };
    for version in ["TLSv1.3", "TLSv1.2"] {
        let settings =
            format!("ssl_ca_file = '../root.crt'\nssl_max_protocol_version = '{version}'");
        let (mut app, db, folder) = on_server(&format!(
            "{SIGNED_VERSION_1} && echo \"{settings}\" >>data/postgresql.conf \
             && sed -i '1i hostssl all postgres 127.0.0.1/32 cert' data/pg_hba.conf"
        ))?;
        let client = format!("sslcert={folder}client.crt&sslkey={folder}client.key");
        let full = format!("{client}&sslmode=verify-full&sslrootcert={folder}root.crt");
        // The server is reached, and then asks for the client's certificate.
        check(&mut app, db.url(), 1, "client certificate")?;
        check(&mut app, format!("{}?{client}&sslmode=require", db.url()), 0, "")?;
        check(&mut app, format!("{}?{full}", db.url()), 1, "TLS failed")?;
        let foreign = Postgres::shared()?.certificate().display();
        check(&mut app, by_name(&db, &format!("{client}&sslrootcert={foreign}")), 1, "TLS failed")?;
        let newest = by_name(&db, &format!("{full}&ssl_min_protocol_version=TLSv1.3"));
        check(&mut app, newest, i32::from(version != "TLSv1.3"), "")?;
        app.set_url(by_name(&db, &full));
        app.run("erase 1 --yes", 0)?;
        app.ensure_copy_changed_as_by(&db, &without("1"))?;
    }
    Ok(())
}

#[test]
fn a_self_signed_certificate_is_its_own_authority() -> Result<()> {
    let Some(_) = postgres() else { return Ok(()) };
    let (mut app, db, folder) = on_server(SELF_SIGNED)?;
    let full = format!("sslmode=verify-full&sslrootcert={folder}server.crt");
    check(&mut app, format!("{}?{full}", db.url()), 1, "TLS failed")?;
    check(&mut app, by_name(&db, &full), 0, "")
}

/// Kept for documentation, and so taken for a public address.
const PUBLIC: Ipv4Addr = Ipv4Addr::new(203, 0, 113, 9);
const IS_ISOLATED: &str = "TEST_IS_IN_ITS_OWN_NETWORK";

#[test]
fn a_public_address_is_verified_unless_the_url_says_otherwise() -> Result<()> {
    if std::env::var_os(IS_ISOLATED).is_some() {
        return at_a_public_address();
    }
    let setup = format!("ip link set lo up && ip address add {PUBLIC}/32 dev lo");
    let isolated = |script: &str| {
        let mut command = Command::new("unshare");
        command.args(["--net", "sh", "-c", script]).env(IS_ISOLATED, "1");
        command
    };
    if postgres().is_none() || !isolated(&setup).output().is_ok_and(|ran| ran.status.success()) {
        eprintln!("skipped: it needs Postgres, and the right to make a network namespace");
        return Ok(());
    }
    let name = "tls::a_public_address_is_verified_unless_the_url_says_otherwise";
    let mut again = isolated(&format!("{setup} && exec \"$0\" --exact {name}"));
    let ran = again.arg(std::env::current_exe()?).output()?;
    let printed = String::from_utf8_lossy(&ran.stdout);
    ensure!(ran.status.success() && printed.contains("1 passed"), "{printed}");
    Ok(())
}

fn at_a_public_address() -> Result<()> {
    let outside = |url: String, port: u16| -> Result<_> {
        let proxy = Proxy::start_at(PUBLIC, port)?;
        Ok((
            url.replace(&format!("127.0.0.1:{port}"), &format!("{PUBLIC}:{}", proxy.port())),
            proxy,
        ))
    };
    let mut app = Fixture::new(Backend::Postgres)?;
    let (url, _proxy) = outside(app.db().url(), Postgres::shared()?.port())?;
    check(&mut app, url.clone(), 1, "sslmode=require")?;
    check(&mut app, format!("{url}?sslmode=require"), 0, "")?;
    check(
        &mut app,
        format!("{url}?sslrootcert={}", Postgres::shared()?.certificate().display()),
        0,
        "",
    )?;
    if Backend::MariaDb.is_available() {
        let db = Scratch::new(Backend::MariaDb)?;
        let (url, _proxy) = outside(db.url(), MySql::shared_mariadb()?.port())?;
        check(&mut app, url.clone(), 1, "public address")?;
        check(&mut app, format!("{url}?sslmode=disable"), 2, "users")?;
    }
    app.set_url(app.db().url());
    let state = format!("[state]\nurl = '{url}'\nkey = '{}'", "k".repeat(32));
    app.project.write("oblivio.toml", format!("{POLICY}{state}"))?;
    app.run_saying("erase 1 --yes", 1, "public address")?;
    app.ensure_unchanged()
}
