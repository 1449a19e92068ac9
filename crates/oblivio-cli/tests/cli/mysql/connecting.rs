//! TLS, servers behind one address, and Vitess.

use anyhow::Result;
use oblivio_testkit::{Backend, MySql, Proxy, Scratch};

use super::{SCHEMA, on_both};
use crate::fixture::{Fixture, POLICY, without};

fn on_mysql() -> Result<Option<Fixture>> {
    Backend::MySql
        .is_available()
        .then(|| Fixture::custom(Backend::MySql, SCHEMA, POLICY))
        .transpose()
}

#[test]
fn each_drivers_way_to_ask_for_verification_verifies() -> Result<()> {
    on_both("", "", |mut app| {
        for options in [
            "ssl_verify_cert=true",
            "ssl_verify_identity=true",
            "useSSL=true&verifyServerCertificate=true",
            "tls=true",
        ] {
            app.set_url(format!("{}?{options}", app.db().url()));
            app.run_saying("erase 1 --yes", 1, "TLS failed")?;
        }
        app.ensure_unchanged()
    })
}

#[test]
fn an_authority_in_the_url_is_the_only_one_trusted() -> Result<()> {
    let Some(mut app) = on_mysql()? else { return Ok(()) };
    let (own, user) = (MySql::shared()?.authority(), app.db().name().to_owned());
    let (own, other) = (own.display(), own.with_file_name("client-cert.pem"));
    app.project.set_env("SSL_CERT_FILE", own.to_string());
    app.db().execute(&format!(
        "CREATE USER {user} IDENTIFIED BY '{user}' REQUIRE SSL; GRANT ALL ON {user}.* TO {user}"
    ))?;
    let url = app.db().url_as(&user);
    app.set_url(format!("{url}?ssl-mode=verify_ca&ssl-ca={}", other.display()));
    app.run_saying("check", 1, "TLS failed")?;
    app.set_url(format!("{url}?ssl-mode=verify_identity&ssl-ca={own}"));
    app.run_saying("check", 1, "TLS failed")?;
    app.set_url(format!("{}?ssl-ca={own}", app.db().url_with(&user, "wrong")));
    app.run_saying("check", 1, "check the user")?;
    // The server wants the password itself the first time, and then remembers it.
    app.set_url(format!("{url}?ssl_ca={own}&ssl_verify_cert=true"));
    app.run("check", 0)?;
    app.run("erase 1 --yes", 0)?;
    app.ensure_changed_as_by(&without("1"))
}

#[test]
fn another_server_at_the_same_address_is_refused_unless_it_took_over() -> Result<()> {
    let Some(mut app) = on_mysql()? else { return Ok(()) };
    let (server, name) = (MySql::another()?, app.db().name().to_owned());
    let other = Scratch::on_mysql(server)?;
    let user =
        format!("CREATE USER {name} IDENTIFIED BY '{name}'; GRANT ALL ON {name}.* TO {name}");
    app.db().execute(&user)?;
    let (tunnel, url) = Proxy::before(&app.db().url_as(&name))?;
    app.set_url(url);
    app.run("request 1 --window 0s", 0)?;

    let id = |db: &Scratch| anyhow::Ok(db.query("SELECT @@server_uuid")?.concat().remove(0));
    other.execute(&format!("CREATE DATABASE {name}; USE {name}; {SCHEMA} {user}"))?;
    tunnel.lead_to(server.port());
    app.run_saying("work --once", 2, "another server")?;
    assert!(other.holds(&format!("SELECT count(*) = 2 FROM {name}.users"))?);

    let first = id(app.db())?.unwrap_or_default();
    other.execute(&format!("SET GLOBAL gtid_purged = '+{first}:1-5'"))?;
    app.run("work --once", 0)?;
    assert!(other.holds(&format!("SELECT count(*) = 1 AND min(id) = 2 FROM {name}.users"))?);
    app.ensure_unchanged()
}

#[test]
fn a_server_that_refuses_pipes_as_concat_is_used_without_them() -> Result<()> {
    if !Backend::MariaDb.is_available() {
        return Ok(());
    }
    let mut app = Fixture::custom(Backend::MariaDb, SCHEMA, POLICY)?;
    let (vitess, url) = Proxy::before(&app.db().url())?;
    vitess.edit(|piece| {
        if let Some(at) = piece.windows(15).position(|word| word == b"PIPES_AS_CONCAT") {
            piece[at] = b'X';
        }
    });
    app.set_url(url);
    let tombstone = "[subject]\nset.email = { sql = \"'gone' || id\" }";
    app.project.write("oblivio.toml", POLICY.replace("[subject]", tombstone))?;
    app.run_saying("erase 1 --yes", 2, "CONCAT(a, b)")?;
    app.ensure_unchanged()?;

    app.project.write("oblivio.toml", POLICY)?;
    app.run("erase 1 --yes", 0)?;
    app.ensure_changed_as_by(&without("1"))
}
