//! A whole case against a real bucket and a real cache.

use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::process::Command;

use anyhow::{Result, ensure};
use oblivio_testkit::{Bucket, Minio, Valkey};

use crate::fixture::{App, Layout, without};
use crate::places::{ANNS_FILES, OTHERS_FILES, with_bucket, without_ann};

#[test]
fn every_version_and_upload_leaves_a_bucket() -> Result<()> {
    let Some(server) = Minio::shared()? else { return Ok(()) };
    let bucket = Bucket::versioned(server)?;
    let app = with_bucket("", &bucket.policy_lines()?)?;
    bucket.put(&[&ANNS_FILES[..], &OTHERS_FILES].concat())?;
    bucket.put(&ANNS_FILES[..1])?;
    bucket.delete(&ANNS_FILES[1..])?;
    bucket.begin_uploads(&["avatars/1/big", "avatars/10/big"])?;

    app.run("check", 0)?;
    app.run("erase 1 --yes", 0)?;
    assert_eq!(bucket.keys()?, OTHERS_FILES);
    assert_eq!(bucket.uploads()?, ["avatars/10/big"]);
    app.close()?;
    app.ensure_changed_as_by(&without_ann())
}

#[test]
fn a_locked_version_is_residue_and_keeps_the_case_open() -> Result<()> {
    let Some(server) = Minio::shared()? else { return Ok(()) };
    let bucket = Bucket::versioned(server)?;
    let app = with_bucket("", &bucket.policy_lines()?)?;
    // MinIO lists the unfinished uploads of other buckets too, and account 2 has none in any.
    bucket.put(&["avatars/2/a.png", "files/diary"])?;
    bucket.put_held("avatars/2/held")?;

    let result = app.run("erase 2 --yes --json", 4)?.json()?;
    assert_eq!(result["outside"]["stores.uploads"]["left"], 1, "{result}");
    assert_eq!(bucket.keys()?, ["avatars/2/held", "files/diary"]);
    app.ensure_standing(2, "settling/residue")
}

/// Runs a command, and returns the keys that the server then has.
fn keys_after(server: &Valkey, command: &str) -> Result<Vec<String>> {
    let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, server.port()))?;
    let script = format!("AUTH {}\r\n{command}\r\nKEYS *\r\nQUIT\r\n", Valkey::PASSWORD);
    stream.write_all(script.as_bytes())?;
    let mut answers = String::new();
    stream.read_to_string(&mut answers)?;
    let keys = answers.lines().filter(|line| !line.starts_with(['+', '*', '$']));
    let mut keys = Vec::from_iter(keys.map(str::to_owned));
    keys.sort();
    Ok(keys)
}

#[test]
fn sessions_leave_a_cache_at_the_request_and_the_rest_at_the_erasure() -> Result<()> {
    let Some(server) = Valkey::shared()? else { return Ok(()) };
    let head = format!("kind = 'redis'\nurl = '{}'", server.url());
    let policy = format!(
        "[stores.sessions]\n{head}\nerase = ['session:{{sessions.id}}']\nat = 'revoke'
         [stores.cache]\n{head}\nerase = ['user:{{users.id}}:*']"
    );
    let app = App::extended(Layout::SQLITE, "", &policy)?;
    keys_after(server, "MSET session:1 x session:10 x user:1:feed x user:10:feed x")?;

    app.run("request 1", 0)?;
    assert_eq!(keys_after(server, "PING")?, ["session:10", "user:10:feed", "user:1:feed"]);
    app.run("erase 1 --yes", 0)?;
    assert_eq!(keys_after(server, "PING")?, ["session:10", "user:10:feed"]);
    app.close()?;
    app.ensure_changed_as_by(&without("1"))
}

/// A server of one test's own.
fn own_valkey(options: &str) -> Result<Option<Valkey>> {
    Valkey::shared()?.map(|_| Valkey::start(options)).transpose()
}

fn cache(name: &str, url: &str, template: &str) -> String {
    format!("[stores.{name}]\nkind = 'redis'\nurl = '{url}'\nerase = '{template}'\n")
}

#[test]
fn the_database_in_a_redis_urls_options_is_the_one_erased_from() -> Result<()> {
    let Some(server) = own_valkey("")? else { return Ok(()) };
    let keys = "MSET user:1 x user:2 x text:a x text:b x";
    keys_after(&server, &format!("{keys}\r\nSELECT 2\r\n{keys}"))?;
    let url = format!(
        "redis://127.0.0.1:{}?db=2&password={}&socket_timeout=5",
        server.port(),
        Valkey::PASSWORD
    );
    // The same database in another spelling, whose rows protect their keys.
    let policy = cache("users", &url, "user:{users.id}")
        + &cache("notes", &format!("{}?db=2", server.url()), "text:{notes.body}")
        + &cache("handles", &format!("{}/2", server.url()), "text:{users.handle}");
    let app =
        App::extended(Layout::SQLITE, "UPDATE users SET handle = 'b' WHERE id = 2;", &policy)?;

    app.run("erase 1 --yes", 0)?;
    assert_eq!(keys_after(&server, "SELECT 2")?, ["text:b", "user:2"]);
    assert_eq!(keys_after(&server, "SELECT 0")?.len(), 4);

    app.edit_policy("socket_timeout=5", "keyPrefix=app")?;
    app.run_saying("erase 2 --yes", 2, "`keyPrefix`")?;
    app.ensure_changed_as_by(&without("1"))
}

#[test]
fn an_empty_cache_is_wrong_only_if_the_policy_expects_keys_in_it() -> Result<()> {
    let Some(server) = own_valkey("")? else { return Ok(()) };
    let app =
        App::extended(Layout::SQLITE, "", &cache("cache", &server.url(), "user:{users.id}:*"))?;
    app.run("check", 0)?;
    app.edit_policy("kind = 'redis'", "kind = 'redis'\nmay_be_empty = false")?;
    app.run_saying("check", 2, "wrong store")?;
    keys_after(&server, "SET user:3:feed x")?;
    app.run("check", 0).map(drop)
}

#[test]
fn a_self_signed_certificate_is_accepted_only_when_the_policy_or_the_url_says_so() -> Result<()> {
    let Some(server) = own_valkey("")? else { return Ok(()) };
    // Not in `TMPDIR`, and open to all, since the server may run as another user.
    let folder = tempfile::tempdir_in("/tmp")?;
    let script = "openssl req -x509 -nodes -newkey rsa:2048 -subj /CN=elsewhere -keyout key -out crt \
        && chmod -R a+rX .";
    let made = Command::new("sh").args(["-c", script]).current_dir(&folder).output()?;
    ensure!(made.status.success(), "{made:?}");
    let port = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?.port();
    let path = folder.path().display();
    let files = format!("tls-cert-file {path}/crt tls-key-file {path}/key");
    keys_after(&server, &format!("CONFIG SET {files} tls-auth-clients no tls-port {port}"))?;

    let url = format!("rediss://:{}@127.0.0.1:{port}", Valkey::PASSWORD);
    let store = |end: &str| cache("cache", &format!("{url}{end}"), "user:{users.id}");
    for policy in
        [store("") + "tls = 'unverified'", store("?ssl_cert_reqs=CERT_NONE"), store("/#insecure")]
    {
        keys_after(&server, "MSET user:1 x user:2 x")?;
        App::extended(Layout::SQLITE, "", &policy)?.run("erase 1 --yes", 0)?;
        assert_eq!(keys_after(&server, "PING")?, ["user:2"]);
    }
    let app = App::extended(Layout::SQLITE, "", &store(""))?;
    app.run_saying("check", 2, "tls = \"unverified\"").map(drop)
}
