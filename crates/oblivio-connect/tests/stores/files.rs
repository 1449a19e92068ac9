//! Writing and reading objects, in a folder and on MinIO.

use std::fs;

use anyhow::{Context, Result};
use oblivio_connect::stores::{Files, S3, Target, folder};
use oblivio_testkit::{Bucket, Minio};
use tempfile::TempDir;

use crate::drive::{block_on, erase, find};

fn s3(bucket: &Bucket, suffix: &str) -> Result<impl Files + use<>> {
    let settings = bucket.settings();
    let text = |key: &str| settings[key].as_str().context("a setting is missing");
    let place = S3::bucket(&format!("{}{suffix}", text("bucket")?))
        .endpoint(text("endpoint")?)
        .region(text("region")?)
        .credentials(text("access_key_id")?, text("secret_access_key")?)
        .timeout(text("timeout")?);
    Ok(place.open()?)
}

/// `suffix` is added to the name of a place that exists.
fn in_every_place(suffix: &str, test: impl Fn(&dyn Files) -> Result<()>) -> Result<()> {
    let outer = TempDir::new()?;
    fs::create_dir(outer.path().join("root"))?;
    test(&folder(outer.path().join(format!("root{suffix}")))).context("in a folder")?;
    assert_eq!(fs::read_dir(outer.path())?.count(), 1, "something was made beside the folder");
    let Some(server) = Minio::shared()? else { return Ok(()) };
    test(&s3(&Bucket::plain(server)?, suffix)?).context("in a bucket")
}

fn write(files: &dyn Files, key: &str, bytes: &[u8]) -> oblivio_connect::Result<()> {
    block_on(files.write(key, bytes.to_vec()))
}

fn read(files: &dyn Files, key: &str) -> oblivio_connect::Result<Option<Vec<u8>>> {
    block_on(files.read(key))
}

fn keys(files: &dyn Files) -> Result<Vec<String>> {
    Ok(find(files, &[Target::prefix("u/")])?.into_iter().map(|object| object.key).collect())
}

#[test]
fn the_last_write_is_read_and_leaves_nothing_else() -> Result<()> {
    in_every_place("", |files| {
        let large: Vec<_> = (0..=u8::MAX).cycle().take(300_000).collect();
        for bytes in [&large[..], b"short", b""] {
            write(files, "u/1/deep/a", bytes)?;
            assert_eq!(read(files, "u/1/deep/a")?.as_deref(), Some(bytes));
        }
        assert_eq!(keys(files)?, ["u/1/deep/a"]);
        Ok(())
    })
}

#[test]
fn a_key_that_was_never_written_or_is_erased_reads_as_none() -> Result<()> {
    in_every_place("", |files| {
        ["u/1/a", "u/10/a"].into_iter().try_for_each(|key| write(files, key, b"x"))?;
        erase(files, &[Target::prefix("u/1/")])?;
        for key in ["u/1/a", "u/10/b", "u/10", "u/10/a/b", "v"] {
            assert_eq!(read(files, key)?, None, "{key}");
        }
        write(files, "u/1/a", b"again")?;
        assert_eq!(keys(files)?, ["u/1/a", "u/10/a"]);
        Ok(())
    })
}

#[test]
fn a_missing_place_fails_and_names_no_key() -> Result<()> {
    in_every_place("-gone", |files| {
        for error in [read(files, "u/ann").unwrap_err(), write(files, "u/ann", b"x").unwrap_err()] {
            assert!(!error.to_string().contains("u/ann"), "{error}");
        }
        Ok(())
    })
}

#[test]
fn no_character_is_special() -> Result<()> {
    let mut odd = ["a b", "a+b", "a%20b", "a?b=c#d", "é😀", "*", "<&>", "..a", &"n".repeat(200)]
        .map(|name| format!("u/{name}"));
    odd.sort();
    in_every_place("", |files| {
        odd.iter().try_for_each(|key| write(files, key, key.as_bytes()))?;
        for key in &odd {
            assert_eq!(read(files, key)?.as_deref(), Some(key.as_bytes()));
        }
        assert_eq!(keys(files)?, odd);
        Ok(())
    })
}

#[test]
fn a_key_that_would_name_another_is_refused() -> Result<()> {
    in_every_place("", |files| {
        write(files, "u/a", b"x")?;
        for key in ["", "..", "../a", "u/../u/a", "u/./a", "u/."] {
            assert!(write(files, key, b"y").is_err() && read(files, key).is_err(), "{key}");
        }
        assert_eq!((keys(files)?, read(files, "u/a")?), (vec!["u/a".into()], Some(b"x".into())));
        Ok(())
    })
}

#[test]
fn a_link_in_a_folder_is_not_followed() -> Result<()> {
    let (root, beside) = (TempDir::new()?, TempDir::new()?);
    fs::write(beside.path().join("a"), "x")?;
    std::os::unix::fs::symlink(beside.path(), root.path().join("u"))?;
    std::os::unix::fs::symlink(beside.path().join("a"), root.path().join("a"))?;
    let files = folder(root.path());
    assert!(read(&files, "u/a").is_err() && write(&files, "u/a", b"y").is_err());
    assert_eq!(read(&files, "a")?, None);
    write(&files, "a", b"y")?;
    assert_eq!(fs::read(beside.path().join("a"))?, b"x");
    Ok(())
}

#[test]
fn erasing_takes_the_versions_that_overwriting_left() -> Result<()> {
    let Some(server) = Minio::shared()? else { return Ok(()) };
    let bucket = Bucket::versioned(server)?;
    let files = s3(&bucket, "")?;
    [b"x", b"y"].into_iter().try_for_each(|bytes| write(&files, "u/a", bytes))?;
    assert_eq!(erase(&files, &[Target::key("u/a")])?.len(), 2);
    assert!(bucket.keys()?.is_empty());
    Ok(())
}
