//! Uses a store as Oblivio does, from a plain test, and holds it to the trait's promises meanwhile.

use std::collections::HashSet;
use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use futures_util::TryStreamExt;
use oblivio_connect::Settings;
use oblivio_connect::stores::{KINDS, Object, Pages, Removal, Store, Target};
use tokio::runtime::Runtime;

/// One runtime serves all calls, since a store's connections die with the one that made them.
pub fn block_on<T>(future: impl Future<Output = T>) -> T {
    static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| Runtime::new().expect("a runtime"));
    RUNTIME.block_on(future)
}

/// Opens a store with these policy keys, which its kind must list.
pub fn open(kind: &str, values: serde_json::Value) -> Result<Box<dyn Store>> {
    let kind = KINDS.iter().find(|known| known.name == kind).context("no such kind")?;
    let values = values.as_object().context("the settings are no table")?.clone();
    for key in values.keys().map(String::as_str) {
        ensure!(kind.required.contains(&key) || kind.optional.contains(&key), "unlisted: {key}");
    }
    Ok((kind.open)(&Settings { values, ..Settings::default() })?)
}

/// All the objects of all the pages.
pub fn read(pages: Pages<'_>) -> Result<Vec<Object>> {
    let pages: Vec<_> = block_on(pages.try_collect())?;
    assert!(pages.iter().all(|page| page.len() <= 1000), "a page is too long");
    Ok(pages.concat())
}

/// What the store finds. The targets may come in any order.
pub fn find(store: &dyn Store, targets: &[Target]) -> Result<Vec<Object>> {
    let targets = sorted(targets);
    Ok(checked(read(store.find(&targets))?, &targets))
}

/// Removes each page before it reads the next, and gives what it removed. All of it must go.
pub fn erase(store: &dyn Store, targets: &[Target]) -> Result<Vec<Object>> {
    let targets = sorted(targets);
    let (mut pages, mut erased) = (store.find(&targets), Vec::new());
    while let Some(page) = block_on(pages.try_next())? {
        assert!(page.len() <= 1000, "a page is too long");
        let removals = block_on(store.remove(&page, "erase"))?;
        assert_eq!(removals.len(), page.len());
        let left = removals.iter().find(|removal| !matches!(removal, Removal::Done));
        ensure!(left.is_none(), "an object stayed: {left:?}");
        erased.extend(page);
    }
    Ok(checked(erased, &targets))
}

fn sorted(targets: &[Target]) -> Vec<Target> {
    let mut targets = targets.to_vec();
    targets.sort();
    targets
}

fn checked(objects: Vec<Object>, targets: &[Target]) -> Vec<Object> {
    let mut seen = HashSet::new();
    for object in &objects {
        let before = &targets[..targets.partition_point(|target| target.text <= object.key)];
        assert!(before.last().is_some_and(|target| target.covers(&object.key)), "{object:?}");
        assert!(seen.insert((&object.key, &object.handle)), "found twice: {object:?}");
    }
    objects
}
