//! What only the TypeScript client does. The tests' steps in the page are in `packages/sync/test`.

mod page;

use anyhow::Result;
use oblivio_sync::protocol::Change;
use serde_json::json;

pub use self::page::Page;

fn pass_all_of(module: &str) -> Result<()> {
    Page::start()?.map_or(Ok(()), |page| page.pass_all_of(module))
}

#[test]
fn reading_and_writing() -> Result<()> {
    pass_all_of("rows")
}

#[test]
fn tabs_and_users() -> Result<()> {
    pass_all_of("tabs")
}

#[test]
fn failures_and_retries() -> Result<()> {
    pass_all_of("failures")
}

fn set_offline(page: &Page, is_offline: bool) -> Result<()> {
    let conditions = json!({
        "offline": is_offline, "latency": 0, "downloadThroughput": -1, "uploadThroughput": -1
    });
    page.browser.devtools("Network.enable", json!({}))?;
    page.browser.devtools("Network.emulateNetworkConditions", conditions).map(drop)
}

#[test]
fn a_device_that_was_offline_during_a_deletion_wipes_itself() -> Result<()> {
    let Some(page) = Page::start()? else { return Ok(()) };
    page.call("stories", "adaAndBobSync", json!([]))?;
    set_offline(&page, true)?;
    page.call("stories", "bothWriteOffline", json!([]))?;
    page.delete_user("ada")?;

    set_offline(&page, false)?;

    page.call("stories", "onlyAdaIsWiped", json!([]))?;
    let rows = page.db.query("SELECT owner || ' ' || item FROM oblivio_sync_rows ORDER BY 1")?;
    assert_eq!(json!(rows), json!([["bob bob-sent"], ["bob bob-unsent"]]));
    Ok(())
}

#[test]
fn a_write_that_finds_no_room_says_so_and_a_full_device_still_wipes_itself() -> Result<()> {
    let Some(page) = Page::start()? else { return Ok(()) };
    let limit = |bytes: u32| {
        let quota = json!({ "origin": page.url, "quotaSize": bytes });
        page.browser.devtools("Storage.overrideQuotaForOrigin", quota)
    };
    limit(1 << 20)?;

    page.call("stories", "writeUntilFull", json!([]))?;
    limit(1)?;
    page.call("stories", "wipeWhileFull", json!([]))?;

    assert!(page.db.holds("SELECT count(*) = 0 FROM oblivio_sync_rows")?);
    Ok(())
}

#[test]
#[ignore = "a benchmark"]
fn load_10_000_rows() -> Result<()> {
    const TURNS: usize = 9;
    const TEXT: &str = "The engine weaves algebraic patterns just as the loom weaves flowers";
    let Some(page) = Page::start()? else { return Ok(()) };
    let mut random = fastrand::Rng::with_seed(1);
    let notes = Vec::from_iter((0..10_000).map(|size| {
        let id = format!("{:032x}", random.u128(..));
        Change::set("notes", id, json!({ "text": TEXT, "size": size }))
    }));
    for batch in notes.chunks(1_000) {
        page.runtime.block_on(page.server.write(Some("ada"), batch))?;
    }
    page.call("load", "prepare", json!([]))?;

    let ways = ["straight", "fromServer", "fromMemory"];
    let mut times = ways.map(|_| Vec::new());
    for _ in 0..TURNS {
        for (way, times) in ways.iter().zip(&mut times) {
            times.push(serde_json::from_value::<f64>(page.call("load", way, json!([]))?)?);
        }
    }

    let [straight, from_server, from_memory] = times.map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[TURNS / 2]
    });
    println!("straight to IndexedDB      {straight:>6.0} ms");
    println!("loaded from the server     {from_server:>6.0} ms {:>5.2}", from_server / straight);
    println!("loaded from recorded pages {from_memory:>6.0} ms {:>5.2}", from_memory / straight);
    Ok(())
}
