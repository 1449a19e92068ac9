//! What the URL of a store, a provider or a webhook may say, and where it may lead without TLS.

use anyhow::Result;
use oblivio_testkit::fakes::{Fake, FakeBucket, Vendor};

use crate::fixture::{App, Layout};
use crate::places::{
    ANNS_FILES, LOGINS, OTHERS_FILES, anns_login, bucket_settings, provider, sign_in_service,
    with_bucket,
};

/// No account has a key at these, so that nothing is sent to them even if they are not refused.
#[test]
fn plain_http_to_a_public_address_is_refused_before_anything_changes() -> Result<()> {
    let (store, provider) =
        ("[stores.s]\nerase = 'a={users.idp}'", "[providers.p]\nid = '{users.idp}'");
    let aws = "access_key_id = 'a'\nsecret_access_key = 's'";
    let sections = [
        format!("{store}\nkind = 's3'\nbucket = 'b'\n{aws}\nendpoint = 'http://HOST'"),
        format!("{store}\nkind = 'opensearch'\nindex = 'i'\nurl = 'http://HOST'"),
        format!("{store}\nkind = 'meilisearch'\nindex = 'i'\nurl = 'http://HOST'"),
        format!("{store}\nkind = 'webhook'\nsecret = 'whsec_dGVzdHMt'\nurl = 'http://HOST'"),
        format!("{store}\nkind = 'redis'\nurl = 'redis://HOST'"),
        format!("{provider}\nkind = 'stripe'\nkey = 'k'\nurl = 'http://HOST'"),
        format!("{provider}\nkind = 'firebase'\nproject = 'p'\nemulator = 'HOST'"),
    ];
    let app = App::extended(Layout::SQLITE, "ALTER TABLE users ADD COLUMN idp text;", "")?;
    let policy = app.project.read("oblivio.toml")?;
    for host in ["203.0.113.9", "[2001:db8::1]:8080"] {
        for section in &sections {
            app.project.write("oblivio.toml", policy.clone() + &section.replace("HOST", host))?;
            assert!(!app.run_saying("erase 1 --yes", 2, "unencrypted")?.says(host));
        }
        let events = format!("[events]\nurl = 'http://{host}/'\nsecret = 'whsec_dGVzdHMt'");
        app.project.write("oblivio.toml", policy.clone() + &events)?;
        app.run_saying("check --offline", 2, "unencrypted")?;
    }
    app.ensure_changed_as_by("")
}

#[test]
fn plain_http_to_a_name_with_a_private_address_works() -> Result<()> {
    let service = sign_in_service()?;
    let policy = provider("sign_in", &service).replace("127.0.0.1", "localhost");
    App::extended(Layout::SQLITE, LOGINS, &policy)?.run("erase 1 --yes", 0)?;
    assert_eq!(anns_login(&service)?, "deleted");
    Ok(())
}

#[test]
fn what_an_endpoint_says_and_would_be_ignored_is_refused() -> Result<()> {
    let keys = [&ANNS_FILES[..], &OTHERS_FILES].concat();
    let bucket = Fake::start(FakeBucket::new(Vendor::Ceph, &keys))?;
    let url = bucket.url("");
    for (changed, words) in [
        (format!("{url}?region=eu"), "the option `region`"),
        (url.replace("//", "//other:zelda@"), "a user or a password"),
    ] {
        let app = with_bucket("", &bucket_settings(&bucket).replace(&url, &changed))?;
        assert!(!app.run_saying("erase 1 --yes", 2, words)?.says("zelda"));
        app.ensure_changed_as_by("")?;
    }
    Ok(())
}
