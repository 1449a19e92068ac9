//! The `s3` store on MinIO.

use anyhow::Result;
use futures_util::TryStreamExt;
use oblivio_connect::stores::{Removal, Store, Target};
use oblivio_testkit::{Bucket, Minio};

use crate::contract::Harness;
use crate::drive::{block_on, erase, find, open, read};

mod plain {
    crate::contract::contract!(super::S3<false>);
}

mod versioned {
    crate::contract::contract!(super::S3<true>);
}

struct S3<const IS_VERSIONED: bool>(Bucket);

impl<const IS_VERSIONED: bool> Harness for S3<IS_VERSIONED> {
    const LISTS: bool = true;

    fn start() -> Result<Option<Self>> {
        let create = if IS_VERSIONED { Bucket::versioned } else { Bucket::plain };
        Minio::shared()?.map(|server| create(server).map(Self)).transpose()
    }

    fn open(&self) -> Result<Box<dyn Store>> {
        open("s3", self.0.settings())
    }

    fn broken(&self) -> Result<Vec<Box<dyn Store>>> {
        let with_wrong = |key: &str| {
            let mut settings = self.0.settings();
            settings[key] = "wrong".into();
            open("s3", settings)
        };
        ["bucket", "access_key_id", "secret_access_key", "session_token"]
            .into_iter()
            .map(with_wrong)
            .collect()
    }

    fn put(&self, keys: &[String]) -> Result<()> {
        self.0.put(keys)
    }

    fn keys(&self) -> Result<Vec<String>> {
        self.0.keys()
    }

    /// MinIO refuses these, though Amazon does not.
    fn can_hold(&self, owner: &str) -> bool {
        !matches!(owner, "." | "..")
    }
}

#[test]
fn every_version_and_delete_marker_goes_and_none_is_made() -> Result<()> {
    let Some(place) = S3::<true>::start()? else { return Ok(()) };
    let (bucket, store) = (&place.0, place.open()?);
    // Pages end among the versions of one key.
    let mut keys: Vec<_> = (0..1120).map(|n| format!("u/1/{}", n % 70)).collect();
    keys.extend(std::iter::repeat_n("f/a".to_owned(), 45));
    bucket.put(&keys)?;
    bucket.put(&["f/ab", "u/10/a", "u/10/a"])?;
    bucket.delete(&["f/a", "u/1/0", "u/1/69", "u/10/a"])?;

    let listed = read(store.list("u/", "").expect("it lists"))?;
    assert!(listed.is_sorted_by_key(|object| &object.key));
    assert_eq!(listed.len(), 1125);

    let targets = [Target::key("f/a"), Target::key("f/never"), Target::prefix("u/1/")];
    assert_eq!(erase(&*store, &targets)?.len(), keys.len() + 3);
    assert_eq!(bucket.keys()?, ["f/ab", "u/10/a", "u/10/a", "u/10/a"]);
    Ok(())
}

#[test]
fn a_version_under_a_legal_hold_is_locked_and_the_rest_go() -> Result<()> {
    let Some(place) = S3::<true>::start()? else { return Ok(()) };
    let (bucket, store) = (&place.0, place.open()?);
    bucket.put_held("u/1/a <&+ ")?;
    bucket.put(&["u/1/a <&+ ", "u/1/b", "u/2/a"])?;

    let objects = find(&*store, &[Target::prefix("u/1/")])?;
    let removals = block_on(store.remove(&objects, ""))?;

    assert!(
        matches!(removals[..], [Removal::Done, Removal::Locked, Removal::Done]),
        "{removals:?}"
    );
    assert_eq!(find(&*store, &[Target::prefix("u/1/")])?, objects[1..2]);
    assert_eq!(bucket.keys()?, ["u/1/a <&+ ", "u/2/a"]);
    Ok(())
}

#[test]
fn the_delete_marker_above_a_locked_version_stays() -> Result<()> {
    let Some(place) = S3::<true>::start()? else { return Ok(()) };
    let (bucket, store) = (&place.0, place.open()?);
    bucket.put_held("u/1/a")?;
    bucket.put(&["u/1/b", "u/2/a"])?;
    bucket.delete(&["u/1/a", "u/1/b"])?;

    block_on(store.remove(&find(&*store, &[Target::prefix("u/1/")])?, ""))?;

    assert_eq!(bucket.keys()?, ["u/1/a", "u/1/a", "u/2/a"]);
    Ok(())
}

#[test]
fn a_page_does_not_end_between_a_delete_marker_and_its_locked_version() -> Result<()> {
    let Some(place) = S3::<true>::start()? else { return Ok(()) };
    let (bucket, store) = (&place.0, place.open()?);
    bucket.put(&Vec::from_iter((0..999).map(|n| format!("u/1/a{n}"))))?;
    bucket.put_held("u/1/b")?;
    bucket.delete(&["u/1/b"])?;

    let targets = [Target::prefix("u/1/")];
    for page in block_on(store.find(&targets).try_collect::<Vec<_>>())? {
        block_on(store.remove(&page, ""))?;
    }

    assert_eq!(bucket.keys()?, ["u/1/b", "u/1/b"]);
    Ok(())
}

#[test]
fn an_upload_to_another_bucket_is_not_found() -> Result<()> {
    let (Some(ours), Some(other)) = (S3::<false>::start()?, S3::<false>::start()?) else {
        return Ok(());
    };
    other.0.begin_uploads(&["elsewhere/1/a"])?;
    assert_eq!(find(&*ours.open()?, &[Target::prefix("elsewhere/1/")])?, []);
    assert_eq!(erase(&*other.open()?, &[Target::prefix("elsewhere/1/")])?.len(), 1);
    Ok(())
}

#[test]
fn unfinished_uploads_go_under_a_prefix_and_at_a_key() -> Result<()> {
    let Some(place) = S3::<false>::start()? else { return Ok(()) };
    let (bucket, store) = (&place.0, place.open()?);
    let mut going: Vec<_> = (0..1005).map(|n| format!("u/1/{n}")).collect();
    going.extend(["f/a", "f/a", "u/1/é +%41&?#", "u/1/\u{1} +"].map(String::from));
    bucket.begin_uploads(&going)?;
    bucket.begin_uploads(&["f/ab", "u/10/a"])?;

    let erased = erase(&*store, &[Target::key("f/a"), Target::prefix("u/1/")])?;

    assert_eq!(erased.len(), going.len());
    assert_eq!(bucket.uploads()?, ["f/ab", "u/10/a"]);
    let again = block_on(store.remove(&erased[..1], ""))?;
    assert!(matches!(again[..], [Removal::Done]), "{again:?}");
    Ok(())
}

#[test]
fn keys_that_xml_changes_or_cannot_hold_go() -> Result<()> {
    let Some(place) = S3::<true>::start()? else { return Ok(()) };
    let going = ["u/1/", "u/1/\u{1}", "u/1/a\tb", "u/1/a\nb", "u/1/a\r\nb", "u/1/a\rb"];
    place.0.put(&going)?;
    place.0.put(&["u/2/a\nb"])?;
    assert_eq!(erase(&*place.open()?, &[Target::prefix("u/1/")])?.len(), going.len());
    assert_eq!(place.keys()?, ["u/2/a\nb"]);
    Ok(())
}

#[test]
fn a_key_that_minio_cannot_hold_does_not_stop_the_others() -> Result<()> {
    let Some(place) = S3::<false>::start()? else { return Ok(()) };
    let keys: Vec<_> = (0..40).map(|n| format!("f/{n:02}")).collect();
    place.put(&keys)?;
    let mut targets: Vec<_> = keys[1..].iter().map(Target::key).collect();
    targets.extend(["f/../f/00", "f/./00", "f//00"].map(Target::key));
    assert_eq!(erase(&*place.open()?, &targets)?.len(), 39);
    assert_eq!(place.keys()?, ["f/00"]);
    Ok(())
}
