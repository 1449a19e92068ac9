//! A whole case against a real bucket and a real cache.

use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpStream};

use anyhow::Result;
use oblivio_testkit::{Bucket, Minio, Valkey};

use crate::fixture::{App, Layout, without};
use crate::places::{
    ANNS_FILES, ATTACHMENT_RULE, ATTACHMENTS, OTHERS_FILES, TEMPLATES, without_ann,
};

#[test]
fn every_version_and_upload_leaves_a_bucket() -> Result<()> {
    let Some(server) = Minio::shared()? else { return Ok(()) };
    let bucket = Bucket::versioned(server)?;
    let store = format!("[stores.uploads]\nkind = 's3'\n{TEMPLATES}{}", bucket.policy_lines()?);
    let app = App::extended(Layout::SQLITE, ATTACHMENTS, &format!("{ATTACHMENT_RULE}{store}"))?;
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
    let store = format!("[stores.uploads]\nkind = 's3'\n{TEMPLATES}{}", bucket.policy_lines()?);
    let app = App::extended(Layout::SQLITE, ATTACHMENTS, &format!("{ATTACHMENT_RULE}{store}"))?;
    // MinIO lists the unfinished uploads of other buckets too, and account 2 has none in any.
    bucket.put(&["avatars/2/a.png"])?;
    bucket.put_held("avatars/2/held")?;

    let result = app.run("erase 2 --yes --json", 4)?.json()?;
    assert_eq!(result["outside"]["stores.uploads"]["left"], 1, "{result}");
    assert_eq!(bucket.keys()?, ["avatars/2/held"]);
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
