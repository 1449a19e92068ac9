//! The `folder` store.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use oblivio_connect::stores::{Object, Removal, Store, Target};
use serde_json::json;
use tempfile::TempDir;

use crate::contract::{Harness, contract};
use crate::drive::{block_on, erase, find, open, read};

contract!(Folder);

/// The store is `root`, so that there is room beside it.
struct Folder(TempDir);

impl Folder {
    fn with(keys: &[&str]) -> Result<Self> {
        let folder = Self(TempDir::new()?);
        fs::create_dir(folder.path(""))?;
        folder.put(&keys.iter().map(ToString::to_string).collect::<Vec<_>>())?;
        Ok(folder)
    }

    fn path(&self, key: &str) -> PathBuf {
        self.0.path().join("root").join(key)
    }

    fn entries(&self) -> Result<Vec<String>> {
        contents(&self.path(""), "")
    }

    fn erase(&self, targets: &[Target]) -> Result<Vec<String>> {
        Ok(erase(&*self.open()?, targets)?.into_iter().map(|object| object.key).collect())
    }
}

/// Files and links by their paths, and empty directories with a `/`.
fn contents(directory: &Path, prefix: &str) -> Result<Vec<String>> {
    let mut keys = Vec::new();
    for entry in fs::read_dir(directory)? {
        let entry = entry?;
        let key = format!("{prefix}{}", entry.file_name().display());
        match entry.file_type()?.is_dir() {
            true => keys.extend(contents(&entry.path(), &format!("{key}/"))?),
            false => keys.push(key),
        }
    }
    if keys.is_empty() && !prefix.is_empty() {
        keys.push(prefix.to_owned());
    }
    keys.sort();
    Ok(keys)
}

impl Harness for Folder {
    const LISTS: bool = true;

    fn start() -> Result<Option<Self>> {
        Self::with(&[]).map(Some)
    }

    fn open(&self) -> Result<Box<dyn Store>> {
        open("folder", json!({ "path": self.path("") }))
    }

    fn broken(&self) -> Result<Vec<Box<dyn Store>>> {
        fs::write(self.0.path().join("file"), "x")?;
        let at = |name| open("folder", json!({ "path": self.0.path().join(name) }));
        Ok(vec![at("missing")?, at("file")?])
    }

    fn put(&self, keys: &[String]) -> Result<()> {
        for path in keys.iter().map(|key| self.path(key)) {
            fs::create_dir_all(path.parent().context("no parent")?)?;
            fs::write(path, "x")?;
        }
        Ok(())
    }

    fn keys(&self) -> Result<Vec<String>> {
        Ok(self.entries()?.into_iter().filter(|key| !key.ends_with('/')).collect())
    }

    fn can_hold(&self, owner: &str) -> bool {
        !matches!(owner, "." | "..")
    }
}

#[test]
fn a_link_at_the_end_goes_and_what_it_points_at_stays() -> Result<()> {
    let folder = Folder::with(&["u/1/own", "u/2/photo", "../outside/secret"])?;
    symlink("../2", folder.path("u/1/inside"))?;
    symlink(folder.path("../outside"), folder.path("u/1/outside"))?;
    symlink("nowhere", folder.path("u/1/broken"))?;
    symlink("u/2/photo", folder.path("exact"))?;

    let erased = folder.erase(&[Target::key("exact"), Target::prefix("u/1/")])?;

    assert_eq!(erased, ["exact", "u/1/broken", "u/1/inside", "u/1/outside", "u/1/own"]);
    assert_eq!(contents(folder.0.path(), "")?, ["outside/secret", "root/u/2/photo"]);
    Ok(())
}

#[test]
fn a_key_that_leads_through_a_link_is_residue_and_the_others_still_go() -> Result<()> {
    let folder = Folder::with(&["u/2/photo", "../outside/photo"])?;
    symlink("2", folder.path("u/in"))?;
    symlink(folder.path("../outside"), folder.path("u/out"))?;
    let (store, before) = (folder.open()?, contents(folder.0.path(), "")?);

    for link in ["u/in/", "u/out/"] {
        let key = format!("{link}photo");
        for target in [Target::prefix(link), Target::prefix(&key), Target::key(&key)] {
            folder.put(&["z".to_owned()])?;
            let removals =
                block_on(store.remove(&find(&*store, &[target, Target::key("z")])?, ""))?;
            assert!(matches!(removals[..], [Removal::Locked, Removal::Done]), "{removals:?}");
        }
        let removals = block_on(store.remove(&[Object::new(key)], ""))?;
        assert!(matches!(removals[..], [Removal::Failed(_)]), "{removals:?}");
        assert!(block_on(store.check(&[format!("{link}{{}}/*")])).is_err());
        assert_eq!(contents(folder.0.path(), "")?, before);
    }
    Ok(())
}

#[test]
fn a_key_that_is_no_plain_path_fails_and_one_that_names_a_directory_is_residue() -> Result<()> {
    let folder = Folder::with(&["u/2/photo", "../outside"])?;
    let (store, outside) = (folder.open()?, folder.0.path().join("outside"));
    let odd = ["../outside", "u/2/../2/photo", "u/./2/photo", "u//2/photo", "u/2/.."];
    for key in odd.into_iter().chain(outside.to_str()) {
        assert!(find(&*store, &[Target::key(key)]).is_err(), "{key}");
        let removals = block_on(store.remove(&[Object::new(key)], ""))?;
        assert!(matches!(removals[..], [Removal::Failed(_)]), "{key}: {removals:?}");
    }
    let removals = block_on(store.remove(&find(&*store, &[Target::key("u/2")])?, ""))?;
    assert!(matches!(removals[..], [Removal::Locked]), "{removals:?}");
    for key in ["u/2/photo/below", "u/a\0b", &"n".repeat(300)] {
        assert_eq!(find(&*store, &[Target::key(key)])?, []);
    }
    assert_eq!(contents(folder.0.path(), "")?, ["outside", "root/u/2/photo"]);
    Ok(())
}

#[test]
fn a_prefix_can_end_in_the_middle_of_a_name() -> Result<()> {
    let folder = Folder::with(&["t/1-a", "t/1-old/b", "t/1", "t/10-a", "t/2-a", "t/3-a", "1-a"])?;
    let erased = folder.erase(&[Target::prefix("t/1-"), Target::prefix("t/3-")])?;
    assert_eq!(erased, ["t/1-a", "t/1-old/b", "t/3-a"]);
    assert_eq!(folder.entries()?, ["1-a", "t/1", "t/10-a", "t/2-a"]);
    Ok(())
}

#[test]
fn only_the_empty_directories_that_a_prefix_covers_go() -> Result<()> {
    let folder = Folder::with(&["u/1/a/b/c", "files/ab/cd"])?;
    for empty in ["u/1/empty/too", "u/2", "u/3"] {
        fs::create_dir_all(folder.path(empty))?;
    }
    folder.erase(&[Target::key("files/ab/cd"), Target::prefix("u/1/"), Target::prefix("u/3/")])?;
    assert_eq!(folder.entries()?, ["files/ab/", "u/2/"]);

    folder.erase(&[Target::prefix("u/2/")])?;
    assert_eq!(folder.entries()?, ["files/ab/", "u/"]);
    Ok(())
}

#[test]
fn a_link_or_a_hidden_file_is_no_orphan_and_the_shared_directory_stays() -> Result<()> {
    let folder = Folder::with(&["f/.git/config", "f/.htaccess", "f/a", "g/1/a", "../volume/live"])?;
    symlink(folder.path("../volume"), folder.path("f/2024"))?;
    let store = folder.open()?;
    for head in ["f/", "g/"] {
        block_on(store.remove(&read(store.list(head, "").context("no list")?)?, ""))?;
    }
    assert_eq!(folder.entries()?, ["f/.git/config", "f/.htaccess", "f/2024", "g/"]);
    Ok(())
}

#[test]
#[cfg(target_os = "linux")]
fn a_name_that_is_not_utf_8_goes_too() -> Result<()> {
    let folder = Folder::with(&["u/1/a", "u/2/a"])?;
    for name in [b"\xfe", b"\xff"] {
        fs::write(folder.path("u/1").join(OsStr::from_bytes(name)), "x")?;
    }
    assert_eq!(folder.erase(&[Target::prefix("u/1/")])?.len(), 3);
    assert_eq!(folder.entries()?, ["u/2/a"]);
    Ok(())
}
