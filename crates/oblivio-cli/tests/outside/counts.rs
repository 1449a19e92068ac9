//! What a receipt counts outside the database, after failures and retries.

use anyhow::Result;
use oblivio_testkit::fakes::{Fake, FakeBucket, Fault, Vendor};
use oblivio_testkit::{Receiver, Response};
use serde_json::Value;

use crate::fixture::{App, Layout};
use crate::places::{
    ANNS_FILES, LOGINS, OTHERS_FILES, anns_login, bucket_settings, provider, sign_in_service,
    with_bucket, with_uploads, without_ann,
};

fn start() -> Result<(App, Fake<FakeBucket>)> {
    let keys = [&ANNS_FILES[..], &OTHERS_FILES].concat();
    let bucket = Fake::start(FakeBucket::new(Vendor::Ceph, &keys))?;
    Ok((with_bucket("", &bucket_settings(&bucket))?, bucket))
}

fn on_the_receipt(app: &App, name: &str) -> Result<Value> {
    app.close()?;
    Ok(app.json("receipt show 1")?["receipt"]["outside"][name].take())
}

/// Refuses every request after the first with this method.
fn go_down_after<S: oblivio_testkit::fakes::Service>(service: &Fake<S>, method: &'static str) {
    let mut is_down = false;
    service.fail(move |request| {
        let fault = is_down.then(|| Fault::Answer(Response::status(401)));
        is_down |= request.method == method;
        fault
    });
}

#[test]
fn an_object_counts_once_and_only_when_it_is_gone() -> Result<()> {
    let (app, bucket) = start()?;
    bucket.state().stubborn.insert("files/diary".to_owned());
    for erased in [2, 0] {
        let report = app.run("erase 1 --yes --json", 1)?.json()?;
        assert_eq!(report["outside"]["stores.uploads"]["erased"], erased, "{report}");
    }
    app.run("work --once", 1)?;

    bucket.state().stubborn.clear();
    app.run("work --once", 0)?;
    assert_eq!(on_the_receipt(&app, "stores.uploads")?["erased"], ANNS_FILES.len());
    assert_eq!(bucket.state().keys(), OTHERS_FILES);
    app.ensure_changed_as_by(&without_ann())
}

#[test]
fn objects_count_when_a_later_try_sees_them_gone() -> Result<()> {
    let (app, bucket) = start()?;
    go_down_after(&bucket, "POST");
    let report = app.run("erase 1 --yes --json", 1)?.json()?;
    assert_eq!(report["outside"]["stores.uploads"]["erased"], 0, "{report}");

    bucket.mend();
    app.run("work --once", 0)?;
    assert_eq!(on_the_receipt(&app, "stores.uploads")?["erased"], ANNS_FILES.len());
    assert_eq!(bucket.state().keys(), OTHERS_FILES);
    Ok(())
}

#[test]
fn a_user_whose_deletion_is_confirmed_later_is_erased_and_not_absent() -> Result<()> {
    let service = sign_in_service()?;
    let app = App::extended(Layout::SQLITE, LOGINS, &provider("sign_in", &service))?;
    go_down_after(&service, "DELETE");
    app.run("erase 1 --yes", 1)?;

    service.mend();
    app.run("work --once", 0)?;
    let counts = on_the_receipt(&app, "providers.sign_in")?;
    assert_eq!([&counts["erased"], &counts["absent"]], [1, 0]);
    assert_eq!(anns_login(&service)?, "deleted");
    Ok(())
}

#[test]
fn a_key_that_is_purged_again_counts_once() -> Result<()> {
    let cdn = Receiver::start()?;
    let store = format!(
        "[stores.cdn]\nkind = 'webhook'\nurl = '{}'\nsecret = 'whsec_dGVzdHMt'
         erase = 'avatars/{{users.id}}/*'",
        cdn.url("/purge")
    );
    let app = with_uploads(Layout::SQLITE, "", &store)?;
    app.edit_policy("path = 'uploads'", "path = 'unmounted'")?;
    app.run("erase 1 --yes", 1)?;
    app.run("work --once", 1)?;

    app.edit_policy("path = 'unmounted'", "path = 'uploads'")?;
    app.run("work --once", 0)?;
    assert_eq!(on_the_receipt(&app, "stores.cdn")?["notified"], 1);
    Ok(())
}
