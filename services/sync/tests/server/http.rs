//! The routes, over loopback.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::Result;
use oblivio_sync::server::Options;
use oblivio_testkit::{Backend, Call, eventually};
use serde_json::json;

use crate::world::*;

struct Site {
    world: World,
    server: oblivio_sync::server::Server,
    url: String,
    is_signed_out: Arc<AtomicBool>,
    log: Arc<Mutex<Vec<String>>>,
}

impl Site {
    /// A token is its user's id.
    fn start() -> Result<Self> {
        let (world, is_signed_out) =
            (World::on(Backend::Sqlite)?, Arc::new(AtomicBool::new(false)));
        let log = Arc::new(Mutex::new(Vec::new()));
        let (lines, is_out) = (Arc::clone(&log), Arc::clone(&is_signed_out));
        let server = world.open(
            Options::default().log(move |line| lines.lock().unwrap().push(line.to_owned())),
        )?;
        let router = server.router(move |parts| {
            let user =
                oblivio_http::bearer(&parts.headers).filter(|_| !is_out.load(Ordering::SeqCst));
            std::future::ready(match user {
                Some(CYD) => Err(format!("{CYD} cannot be looked up").into()),
                user => Ok(user.map(str::to_owned)),
            })
        });
        let listener = world.run(tokio::net::TcpListener::bind("127.0.0.1:0"))?;
        let url = format!("http://{}/sync", listener.local_addr()?);
        let patience = Duration::from_secs(30);
        world.runtime.spawn(oblivio_http::serve(
            (listener, router),
            patience,
            drop,
            std::future::pending(),
        ));
        Ok(Self { world, server, url, is_signed_out, log })
    }

    fn push(&self) -> Call {
        Call::new("POST", &format!("{}/push", self.url))
    }

    fn pull(&self, query: &str) -> Call {
        Call::new("GET", &format!("{}/pull?{query}", self.url))
    }
}

#[test]
fn the_routes_speak_the_protocol() -> Result<()> {
    let site = Site::start()?;
    let first = site.pull("device=d&cursor=&wait=").bearer(ADA).expect(200)?;
    assert_eq!(first.header("cache-control"), Some("no-store"));
    let changes = json!([
        { "seq": 1, "table": "notes", "id": "n1", "set": { "text": "a" } },
        { "seq": 2, "table": "notes", "id": "n2", "set": {} },
        { "seq": 3, "table": "notes", "id": "n2", "delete": true },
    ]);
    let pushed =
        site.push().bearer(ADA).json(json!({ "device": "d", "changes": changes })).expect(200)?;
    assert_eq!(pushed.json()?, json!({ "acked": 3, "rejected": [] }));

    let next = site
        .pull(&format!("device=d&cursor={}&wait=0.5", first.member("cursor")?))
        .bearer(ADA)
        .expect(200)?;
    let changes = json!([{ "table": "notes", "id": "n1", "row": { "text": "a" } }, { "table": "notes", "id": "n2", "row": null }]);
    assert_eq!(
        next.json()?,
        json!({ "cursor": next.member("cursor")?, "changes": changes, "more": false, "reset": false })
    );
    Ok(())
}

#[test]
fn an_ill_formed_change_is_rejected_alone_and_an_ill_formed_request_whole() -> Result<()> {
    let site = Site::start()?;
    let changes = json!([
        { "seq": 1, "table": 7, "id": "n1", "set": {} },
        { "seq": 2, "table": "notes", "id": 7, "set": {} },
        { "seq": 3, "table": "notes", "id": "n1", "set": "text" },
        { "seq": 4, "table": "notes", "id": "n1", "set": {}, "delete": true },
        { "seq": 5, "table": "notes", "id": "n1", "delete": "yes" },
        { "seq": 6, "table": "notes", "id": "n1" },
        { "seq": 7, "table": "notes", "id": "n1", "set": {}, "delete": false },
    ]);
    let pushed = site
        .push()
        .bearer(ADA)
        .json(json!({ "device": "d", "changes": changes }))
        .expect(200)?
        .json()?;
    assert_eq!((&pushed["acked"], pushed["rejected"].as_array().unwrap().len()), (&json!(7), 6));

    let before = site.world.db.contents()?;
    let change =
        json!({ "seq": 8, "table": "notes", "id": "n2", "set": { "text": "x".repeat(600) } });
    for (body, status, words) in [
        (json!({ "changes": [] }), 400, "device"),
        (json!({ "device": "d", "changes": 1 }), 400, "changes"),
        (json!({ "device": "d", "changes": [change, { "seq": -1 }] }), 400, "`seq`"),
        (json!({ "device": "d", "changes": vec![&change; 1001] }), 413, "at most 1000 changes"),
        (json!({ "device": "d", "changes": vec![&change; 2000] }), 413, "1 MiB"),
    ] {
        site.push().bearer(ADA).json(body).expect(status)?.saying(words)?;
    }
    for (query, words) in [
        ("cursor=7", "start over"),
        ("wait=-1", "`wait`"),
        ("wait=NaN", "`wait`"),
        ("wait=1&wait=2", "wait"),
    ] {
        site.pull(query).bearer(ADA).expect(400)?.saying(words)?;
    }
    Call::new("GET", &format!("{}/push", site.url)).bearer(ADA).expect(405)?;
    site.world.db.contents()?.ensure_same_as(&before)
}

#[test]
fn no_user_is_401_and_a_failure_is_503_that_names_nobody() -> Result<()> {
    let site = Site::start()?;
    site.push().body("{").expect(401)?;
    assert_eq!(site.pull("").expect(401)?.header("content-type"), Some("application/problem+json"));
    site.pull("").bearer(CYD).expect(503)?;
    site.world.db.execute("DROP TABLE oblivio_sync_members")?;
    assert!(!site.pull("").bearer(ADA).expect(503)?.text.contains("oblivio_sync"));
    let log = site.log.lock().unwrap().clone();
    assert_eq!(log[0], "the application's `auth` gave an error");
    assert!(log[1].contains("oblivio_sync_members"), "{log:?}");
    Ok(())
}

#[test]
fn a_pull_that_waits_gives_nothing_to_a_user_who_was_signed_out_meanwhile() -> Result<()> {
    let site = Site::start()?;
    site.world.share_a_project()?;
    for has_news in [true, false] {
        site.is_signed_out.store(false, Ordering::SeqCst);
        let cursor = site.pull("").bearer(BOB).expect(200)?.member("cursor")?;
        let pull = site.pull(&format!("cursor={cursor}&wait=60")).bearer(BOB);
        let waiting = std::thread::spawn(|| pull.send());
        std::thread::sleep(Duration::from_millis(300));
        site.is_signed_out.store(true, Ordering::SeqCst);
        match has_news {
            true => site.world.push(ADA, [task("t2", "p1")])?,
            false => site.server.wake(BOB),
        }
        eventually("the pull ends", || Ok(waiting.is_finished().then_some(())))?;
        assert_eq!(waiting.join().unwrap()?.status, 401);
    }
    Ok(())
}
