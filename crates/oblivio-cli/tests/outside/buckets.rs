//! A whole case on services that speak S3 in their own ways.

use anyhow::Result;
use oblivio_testkit::fakes::{Fake, FakeBucket, Vendor};
use oblivio_testkit::{Bucket, Miniflare, SeaweedFs};

use crate::fixture::App;
use crate::places::{ANNS_FILES, OTHERS_FILES, bucket_settings, with_bucket, without_ann};

const ANNS_UPLOADS: [&str; 5] =
    ["avatars/1/%41é", "avatars/1/a b", "avatars/1/a+b", "avatars/1/c d", "files/my diary+1"];
const OTHERS_UPLOADS: [&str; 2] = ["avatars/10/a b", "files/my diary 1"];
const ODD_NAME: &str = "INSERT INTO attachments VALUES (9, 1, 'my diary+1');";

fn erase_ann(app: &App, objects: usize) -> Result<()> {
    app.run("check", 0)?;
    assert_eq!(app.json("erase 1 --yes")?["outside"]["stores.uploads"]["erased"], objects);
    app.close()?;
    app.ensure_changed_as_by(&without_ann())
}

#[test]
fn uploads_with_a_space_or_a_plus_leave_seaweedfs() -> Result<()> {
    let Some(server) = SeaweedFs::shared()? else { return Ok(()) };
    let bucket = Bucket::on_seaweedfs(server)?;
    bucket.put(&[&ANNS_FILES[..], &OTHERS_FILES].concat())?;
    bucket.begin_uploads(&[&ANNS_UPLOADS[..], &OTHERS_UPLOADS].concat())?;
    erase_ann(&with_bucket(ODD_NAME, &bucket.policy_lines()?)?, 8)?;
    assert_eq!(bucket.keys()?, OTHERS_FILES);
    assert_eq!(bucket.uploads()?, OTHERS_UPLOADS);
    Ok(())
}

#[test]
fn keys_that_miniflare_would_misread_go_and_their_lookalikes_stay() -> Result<()> {
    let Some(server) = Miniflare::shared()? else { return Ok(()) };
    let bucket = Bucket::on_miniflare(server)?;
    let setup = "INSERT INTO attachments VALUES (8, 1, 'q&a'), (9, 1, 'both ');";
    let anns = ["avatars/1/<a>", "files/both ", "files/q&a"];
    let others = [&OTHERS_FILES[..], &["files/q&#38;a"]].concat();
    bucket.put(&[&ANNS_FILES[..], &anns, &others].concat())?;
    erase_ann(&with_bucket(setup, &bucket.policy_lines()?)?, 6)?;
    assert_eq!(bucket.keys()?, others);
    Ok(())
}

/// Account 1 has more objects and uploads than fit a page, and with `old`, further versions.
fn erase_ann_at(vendor: Vendor, old: &[&str], deletes_in_bulk: bool) -> Result<()> {
    let anns = [&ANNS_FILES[..], &ANNS_UPLOADS, old].concat();
    let mut bucket = FakeBucket::new(vendor, &[&anns[..], &OTHERS_FILES].concat());
    bucket.uploads.extend(ANNS_UPLOADS.iter().chain(&OTHERS_UPLOADS).map(ToString::to_string));
    bucket.deletes_in_bulk = deletes_in_bulk;
    let bucket = Fake::start(bucket)?;
    erase_ann(&with_bucket(ODD_NAME, &bucket_settings(&bucket))?, anns.len() + ANNS_UPLOADS.len())?;
    assert_eq!(bucket.state().keys(), OTHERS_FILES);
    assert_eq!(Vec::from_iter(&bucket.state().uploads), OTHERS_UPLOADS);
    Ok(())
}

#[test]
fn uploads_with_a_space_or_a_plus_leave_ceph() -> Result<()> {
    erase_ann_at(Vendor::Ceph, &[], true)
}

#[test]
fn every_generation_leaves_google() -> Result<()> {
    erase_ann_at(Vendor::Google, &["files/diary"; 4], true)?;
    erase_ann_at(Vendor::Google, &["files/diary"; 4], false)
}

#[test]
fn objects_and_uploads_leave_supabase() -> Result<()> {
    erase_ann_at(Vendor::Supabase, &[], true)
}

#[test]
fn a_service_that_keeps_versions_and_does_not_list_them_is_refused() -> Result<()> {
    let bucket = Fake::start(FakeBucket::new(Vendor::Supabase, &OTHERS_FILES))?;
    bucket.state().is_versioned = true;
    let app = with_bucket("", &bucket_settings(&bucket))?;
    app.run_saying("check", 2, "keeps old versions").map(drop)
}
