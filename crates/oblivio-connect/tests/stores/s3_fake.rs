//! The `s3` store against a fake, for what MinIO never answers, and to count requests.

use std::collections::HashMap;

use anyhow::Result;
use oblivio_connect::stores::{Object, Removal, Store, Target};
use oblivio_testkit::{Receiver, Request, Response};
use serde_json::json;

use crate::drive::{block_on, erase, find, open};

fn fake(
    script: impl FnMut(&Request) -> Response + Send + 'static,
) -> Result<(Receiver, Box<dyn Store>)> {
    let server = Receiver::start()?;
    server.answer(script);
    let settings = json!({
        "bucket": "b", "endpoint": server.url("/"), "region": "auto",
        "access_key_id": "id", "secret_access_key": "secret", "session_token": "token",
    });
    Ok((server, open("s3", settings)?))
}

fn xml(root: &str, inside: &str) -> Response {
    Response::status(200).body(format!("<?xml version=\"1.0\"?>\n<{root}>{inside}</{root}>"))
}

fn query(request: &Request) -> HashMap<String, String> {
    let query = request.target.split_once('?').unwrap_or_default().1;
    url::form_urlencoded::parse(query.as_bytes()).into_owned().collect()
}

/// Lists sorted keys as Amazon does: `versions` for `?versions`, `uploads` for `?uploads`, and
/// `versions` again for the plain listing.
fn listing(request: &Request, versions: &[String], uploads: &[String]) -> Response {
    let query = query(request);
    let get = |names: &[&str]| names.iter().find_map(|name| query.get(*name)).map_or("", |v| v);
    let (root, entry, keys) = match () {
        () if request.method != "GET" => return xml("DeleteResult", ""),
        () if query.contains_key("uploads") => ("ListMultipartUploadsResult", "Upload", uploads),
        () if query.contains_key("versions") => ("ListVersionsResult", "Version", versions),
        () => ("ListBucketResult", "Contents", versions),
    };
    let (prefix, after) =
        (get(&["prefix"]), get(&["continuation-token", "key-marker", "start-after"]));
    let keys = &keys[keys.partition_point(|key| **key < *prefix || **key <= *after)..];
    let keys = &keys[..keys.partition_point(|key| key.starts_with(prefix))];
    let page = &keys[..keys.len().min(get(&["max-keys", "max-uploads"]).parse().unwrap())];
    let mut inside = format!("<IsTruncated>{}</IsTruncated>", page.len() < keys.len());
    for key in page {
        inside += &format!("<{entry}><Key>{key}</Key><UploadId>u</UploadId></{entry}>");
    }
    if let Some(last) = page.last() {
        let name = if entry == "Contents" { "NextContinuationToken" } else { "NextKeyMarker" };
        inside += &format!("<{name}>{last}</{name}>");
    }
    xml(root, &inside)
}

fn numbered(prefix: &str, count: usize) -> Vec<String> {
    (0..count).map(|n| format!("{prefix}{n:06}")).collect()
}

#[test]
fn requests_grow_with_the_job_and_not_with_the_bucket() -> Result<()> {
    let keys = numbered("f/", 100_000);
    let all = keys.clone();
    let (server, store) = fake(move |request| listing(request, &all, &[]))?;
    // How many listings there were, and how many of them were not for one key.
    let cost = |wanted: Vec<&String>| {
        let targets: Vec<_> = wanted.iter().map(|key| Target::key(*key)).collect();
        let found = find(&*store, &targets)?;
        assert!(found.iter().map(|object| &object.key).eq(wanted));
        let queries: Vec<_> = server.take().iter().map(query).collect();
        let sizes: Vec<_> = queries.iter().filter_map(|query| query.get("max-keys")).collect();
        anyhow::Ok((sizes.len(), sizes.iter().filter(|size| size.len() > 2).count()))
    };

    assert_eq!(cost(keys.iter().step_by(10_000).collect())?, (10, 0));
    assert_eq!(cost(keys[..20_000].iter().step_by(2).collect())?, (20, 20));
    assert_eq!(cost(keys[500..1400].iter().chain(&keys[90_000..90_900]).collect())?, (2, 2));
    let (requests, full_pages) = cost(keys.iter().step_by(500).collect())?;
    assert!(requests <= 200 && full_pages <= 5, "{requests} and {full_pages}");
    Ok(())
}

#[test]
fn a_prefix_costs_one_listing_and_one_delete_for_each_page() -> Result<()> {
    let keys = numbered("u/1/", 4900);
    let (server, store) = fake(move |request| listing(request, &keys, &[]))?;
    assert_eq!(erase(&*store, &[Target::prefix("u/1/")])?.len(), 4900);
    let (posts, gets): (Vec<_>, Vec<_>) =
        server.take().into_iter().partition(|r| r.method == "POST");
    assert_eq!((posts.len(), gets.len()), (5, 6));
    assert_eq!(posts[0].header("content-md5")?.len(), 24);
    assert_eq!(posts[0].header("x-amz-security-token")?, "token");
    Ok(())
}

#[test]
fn uploads_beyond_the_first_page_are_searched_for() -> Result<()> {
    let uploads = [numbered("a/", 5000), numbered("u/1/", 2), numbered("u/10/", 2)].concat();
    let (server, store) = fake(move |request| listing(request, &[], &uploads))?;
    erase(&*store, &[Target::prefix("u/1/")])?;
    let (aborts, gets): (Vec<_>, Vec<_>) =
        server.take().into_iter().partition(|request| request.method == "DELETE");
    let mut aborted: Vec<_> = aborts.iter().map(|request| &request.target).collect();
    aborted.sort();
    assert_eq!(aborted, ["/b/u/1/000000?uploadId=u", "/b/u/1/000001?uploadId=u"]);
    assert_eq!(gets.len(), 3);
    Ok(())
}

#[test]
fn only_a_501_means_that_there_are_no_versions() -> Result<()> {
    let without_versions = |status| {
        let keys = [numbered("u/1/", 1500), numbered("u/10/", 2)].concat();
        fake(move |request| match query(request).contains_key("versions") {
            true => Response::status(status),
            false => listing(request, &keys, &[]),
        })
    };
    let (server, store) = without_versions(501)?;
    block_on(store.check(&[]))?;
    assert_eq!(erase(&*store, &[Target::prefix("u/1/")])?.len(), 1500);
    let sent: Vec<_> = server.take().into_iter().flat_map(|request| request.body).collect();
    let sent = String::from_utf8(sent)?;
    assert_eq!(sent.matches("<Key>u/1/").count(), 1500);
    assert!(!sent.contains("VersionId") && !sent.contains("u/10/"));

    let (_server, store) = without_versions(403)?;
    assert!(find(&*store, &[Target::prefix("u/1/")]).is_err());
    Ok(())
}

#[test]
fn inside_a_200_a_lock_is_told_from_a_lack_of_rights() -> Result<()> {
    let denied = |key: &str, words: &str| {
        format!(
            "<Error><Key>{key}</Key><Code>AccessDenied</Code><Message>{words}</Message></Error>"
        )
    };
    let errors = denied("held", "Access Denied because object protected by object lock.")
        + &denied(
            "zelda",
            "User: x is not authorized on resource b/zelda object is WORM protected",
        );
    let (_server, store) = fake(move |_| xml("DeleteResult", &errors))?;

    let objects = ["zelda", "free", "held"].map(Object::new);
    let removals = block_on(store.remove(&objects, ""))?;

    let [Removal::Failed(error), Removal::Done, Removal::Locked] = &removals[..] else {
        panic!("{removals:?}")
    };
    assert_eq!(
        error.to_string(),
        "it did not delete an object (AccessDenied); grant s3:DeleteObject and s3:DeleteObjectVersion"
    );
    // An error about a key that it cannot place could be about any.
    assert!(block_on(store.remove(&objects[1..], "")).is_err());
    Ok(())
}

#[test]
fn a_200_that_is_not_a_whole_answer_fails() -> Result<()> {
    let bodies = [
        "",
        "<html><body>Welcome</body></html>",
        "<Error><Code>InternalError</Code></Error>",
        "<DeleteResult><Error><Key>a</Key>",
        "<ListVersionsResult><IsTruncated>false</IsTruncated>",
        "<ListVersionsResult><IsTruncated>true</IsTruncated></ListVersionsResult>",
        "<ListVersionsResult><IsTruncated>true</IsTruncated>\
         <NextKeyMarker>a</NextKeyMarker></ListVersionsResult>",
    ];
    for body in bodies {
        let (_server, store) = fake(move |request| match query(request).contains_key("uploads") {
            true => listing(request, &[], &[]),
            false => Response::status(200).body(body),
        })?;
        assert!(find(&*store, &[Target::prefix("a")]).is_err(), "{body}");
        assert!(block_on(store.remove(&[Object::new("a")], "")).is_err(), "{body}");
    }
    Ok(())
}

#[test]
fn dots_in_a_key_never_reach_a_url() -> Result<()> {
    let keys = ["u/1/../2/a".to_owned()];
    let (server, store) = fake(move |request| listing(request, &keys, &keys))?;
    let objects = find(&*store, &[Target::prefix("u/1/")])?;
    server.take();

    let removals = block_on(store.remove(&objects, ""))?;

    assert!(matches!(removals[..], [Removal::Failed(_), Removal::Done]), "{removals:?}");
    let [request] = &server.take()[..] else { panic!("not one request") };
    assert_eq!(request.target, "/b?delete=");
    assert!(str::from_utf8(&request.body)?.contains("<Key>u/1/../2/a</Key>"));
    Ok(())
}

#[test]
fn wrong_settings_are_refused_before_any_request() {
    let refusal = |key: &str, value: &str| {
        let mut settings = json!({ "bucket": "b", "endpoint": "http://127.0.0.1" });
        settings[key] = value.into();
        open("s3", settings).err().map(|error| error.to_string()).unwrap_or_default()
    };
    assert!(refusal("bucket", "s3://b/folder").contains("`bucket`"));
    assert!(refusal("region", "eu west/1").contains("`region`"));
    assert!(refusal("access_key_id", "id").contains("`secret_access_key` is missing"));
}
