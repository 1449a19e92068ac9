//! The `redis` store, on Valkey. Each test has servers of its own.

use std::net::{Ipv4Addr, TcpListener};
use std::process::Command;

use anyhow::{Result, ensure};
use futures_util::TryStreamExt;
use oblivio_connect::stores::{Object, Removal, Store, Target};
use oblivio_testkit::{Receiver, Valkey, ValkeyCluster};
use redis::FromRedisValue;
use serde_json::json;

use crate::contract::Harness;
use crate::drive::{block_on, erase, find, open};

/// One server, or the primaries of a cluster.
struct Servers<const IS_CLUSTER: bool>(Vec<Valkey>);

type Alone = Servers<false>;
type Cluster = Servers<true>;

/// Starts the servers, or skips the test.
macro_rules! started {
    ($servers:expr) => {{
        let Some(servers) = $servers? else { return Ok(()) };
        servers
    }};
}

fn valkey(options: &str) -> Result<Option<Valkey>> {
    Valkey::shared()?.map(|_| Valkey::start(options)).transpose()
}

fn connect(node: &Valkey) -> Result<redis::Connection> {
    Ok(redis::Client::open(node.url())?.get_connection()?)
}

fn ask<T: FromRedisValue>(node: &Valkey, line: &str) -> Result<T> {
    let words: Vec<_> = line.split(' ').collect();
    Ok(redis::Cmd::new().arg(words).query(&mut connect(node)?)?)
}

fn run(node: &Valkey, line: &str) -> Result<()> {
    ask(node, line)
}

fn store_at(url: &str) -> Result<Box<dyn Store>> {
    open("redis", json!({ "url": url }))
}

fn check(store: &dyn Store, shapes: &[&str]) -> oblivio_connect::Result<()> {
    block_on(store.check(&strings(shapes)))
}

fn strings(texts: &[&str]) -> Vec<String> {
    texts.iter().map(|text| (*text).to_owned()).collect()
}

#[track_caller]
fn fails<T>(result: Result<T, impl ToString>, words: &str) {
    let error = result.err().expect("it fails").to_string();
    assert!(error.contains(words) && !error.contains("zelda"), "{error}");
}

impl<const IS_CLUSTER: bool> Servers<IS_CLUSTER> {
    /// A store whose user has only these rights.
    fn as_user(&self, rights: &str) -> Result<Box<dyn Store>> {
        for node in &self.0 {
            run(node, &format!("ACL SETUSER zelda reset on >secret {rights}"))?;
        }
        store_at(&format!("redis://zelda:secret@127.0.0.1:{}", self.0[0].port()))
    }
}

impl<const IS_CLUSTER: bool> Harness for Servers<IS_CLUSTER> {
    fn start() -> Result<Option<Self>> {
        if Valkey::shared()?.is_none() {
            return Ok(None);
        }
        let nodes = if IS_CLUSTER {
            ValkeyCluster::start()?.into_nodes()
        } else {
            vec![Valkey::start("")?]
        };
        Ok(Some(Self(nodes)))
    }

    fn open(&self) -> Result<Box<dyn Store>> {
        store_at(&self.0[0].url())
    }

    fn broken(&self) -> Result<Vec<Box<dyn Store>>> {
        let url = self.0[0].url();
        let without_password = format!("redis://127.0.0.1:{}", self.0[0].port());
        let urls = [url.replace(Valkey::PASSWORD, "zelda"), without_password, url + "/99"];
        urls.iter().map(|url| store_at(url)).collect()
    }

    /// Offers each key to every node. Only its owner takes it.
    fn put(&self, keys: &[String]) -> Result<()> {
        let mut pipeline = redis::pipe();
        for key in keys {
            pipeline.cmd("SET").arg(key).arg("value");
        }
        let mut taken = 0;
        for node in &self.0 {
            let answers: Vec<redis::RedisResult<String>> =
                pipeline.ignore_errors().query(&mut connect(node)?)?;
            taken += answers.iter().flatten().count();
        }
        ensure!(taken == keys.len(), "{taken} keys were taken");
        Ok(())
    }

    fn keys(&self) -> Result<Vec<String>> {
        let lists = self.0.iter().map(|node| ask::<Vec<String>>(node, "KEYS *"));
        let mut keys = lists.collect::<Result<Vec<_>>>()?.concat();
        keys.sort();
        Ok(keys)
    }
}

mod alone {
    crate::contract::contract!(super::Alone);
}

mod cluster {
    crate::contract::contract!(super::Cluster);
}

#[test]
fn many_prefixes_take_one_scan() -> Result<()> {
    let place = started!(Alone::start());
    place.put(&strings(&["a:7:x", "a:500:x", "b:499:x", "c:7:x"]))?;
    let prefixes = (0..500).flat_map(|n| ["a", "b"].map(|name| format!("{name}:{n}:")));
    erase(&*place.open()?, &prefixes.map(Target::prefix).collect::<Vec<_>>())?;

    let counts: String = ask(&place.0[0], "INFO commandstats")?;
    assert!(counts.contains("cmdstat_scan:calls=1,"), "{counts}");
    assert_eq!(place.keys()?, ["a:500:x", "c:7:x"]);
    Ok(())
}

#[test]
fn a_lone_prefix_is_no_pattern() -> Result<()> {
    let place = started!(Alone::start());
    place.put(&strings(&["u:a:1", "u:ab:1"]))?;
    for owner in ["*", "?", "[ab]", "\\a", "a\\", "[", "é"] {
        place.put(&[format!("u:{owner}:1")])?;
        assert_eq!(erase(&*place.open()?, &[Target::prefix(format!("u:{owner}:"))])?.len(), 1);
        assert_eq!(place.keys()?, ["u:a:1", "u:ab:1"]);
    }
    Ok(())
}

#[test]
fn keys_go_whatever_their_bytes_and_their_type() -> Result<()> {
    let place = started!(Alone::start());
    let node = &place.0[0];
    for key in [&b"u:1:\xff"[..], b"u:1:\xfe\0\r\n", b"u:1:\xfe", b"u:\xff:1"] {
        redis::cmd("HSET").arg(key).arg(&["field", "value"]).exec(&mut connect(node)?)?;
    }
    // The second is how the surviving key reads when it is made text.
    let targets = [Target::prefix("u:1:"), Target::prefix("u:\u{fffd}:")];
    assert_eq!(erase(&*place.open()?, &targets)?.len(), 3);
    assert_eq!(ask::<Vec<Vec<u8>>>(node, "KEYS *")?, [b"u:\xff:1"]);
    Ok(())
}

#[test]
fn only_the_database_in_the_url_is_touched() -> Result<()> {
    let place = started!(Alone::start());
    place.put(&strings(&["u:1:a"]))?;
    run(&place.0[0], "COPY u:1:a u:1:a DB 3")?;
    let store = store_at(&format!("{}/3?protocol=resp3", place.0[0].url()))?;
    assert_eq!(erase(&*store, &[Target::prefix("u:1:")])?.len(), 1);
    assert_eq!(place.keys()?, ["u:1:a"]);
    Ok(())
}

#[test]
fn the_documented_rights_are_enough() -> Result<()> {
    let place = started!(Cluster::start());
    place.put(&strings(&["s:1", "s:2", "s:{}", "u:1:a", "u:1:b"]))?;
    let store =
        place.as_user("~s:* ~u:* +scan +exists +unlink +multi +cluster|slots +cluster|nodes")?;
    check(&*store, &["s:{}", "u:{}:*"])?;
    erase(&*store, &[Target::key("s:1"), Target::prefix("u:1:")])?;
    assert_eq!(place.keys()?, ["s:2", "s:{}"]);
    Ok(())
}

#[test]
fn a_missing_right_fails_the_check_and_the_keys_that_need_it() -> Result<()> {
    let place = started!(Alone::start());
    place.put(&strings(&["s:1", "u:zelda:a"]))?;
    fails(check(&*place.as_user("~* +@all -unlink")?, &["s:{}"]), "forbids UNLINK");
    fails(check(&*place.as_user("~* +@all -scan")?, &["u:{}:*"]), "forbids SCAN");

    let store = place.as_user("~s:* +@all")?;
    fails(check(&*store, &["u:{}:*"]), "forbids UNLINK");
    fails(find(&*store, &[Target::key("u:zelda:a")]), "forbids EXISTS");
    let removals = block_on(store.remove(&["u:zelda:a", "s:1"].map(Object::new), "erase"))?;
    let [Removal::Failed(error), Removal::Done] = &removals[..] else { panic!("{removals:?}") };
    fails(Err::<(), _>(error), "forbids UNLINK");
    assert_eq!(place.keys()?, ["u:zelda:a"]);
    Ok(())
}

#[test]
fn a_check_without_the_right_to_a_transaction_removes_nothing() -> Result<()> {
    let place = started!(Alone::start());
    place.put(&strings(&["s:{}"]))?;
    check(&*place.as_user("~* +@all -multi")?, &["s:{}"])?;
    assert_eq!(place.keys()?, ["s:{}"]);
    Ok(())
}

#[test]
fn a_replica_is_refused_with_or_without_hello() -> Result<()> {
    for options in ["", "--rename-command HELLO ''"] {
        let (node, primary) = (started!(valkey(options)), started!(valkey("")));
        let store = store_at(&node.url())?;
        check(&*store, &["u:{}:*"])?;
        run(&node, &format!("REPLICAOF 127.0.0.1 {}", primary.port()))?;
        fails(check(&*store, &[]), "it is a replica");
        fails(find(&*store, &[Target::prefix("u:1:")]), "it is a replica");
    }
    Ok(())
}

#[test]
fn a_connection_that_died_while_idle_is_replaced() -> Result<()> {
    let place = started!(Cluster::start());
    let store = place.open()?;
    for _ in 0..2 {
        place.put(&(0..20).map(|n| format!("u:1:{n}")).collect::<Vec<_>>())?;
        assert_eq!(erase(&*store, &[Target::prefix("u:1:")])?.len(), 20);
        place.0.iter().try_for_each(|node| run(node, "CLIENT KILL TYPE normal"))?;
    }
    Ok(())
}

#[test]
fn a_scan_that_loses_its_connection_fails() -> Result<()> {
    let place = started!(Alone::start());
    place.put(&(0..5000).map(|n| format!("u:1:{n}")).collect::<Vec<_>>())?;
    let (store, targets) = (place.open()?, [Target::prefix("u:1:")]);
    let mut pages = store.find(&targets);
    assert!(block_on(pages.try_next())?.is_some());
    run(&place.0[0], "CLIENT KILL TYPE normal")?;
    fails(block_on(pages.try_collect::<Vec<_>>()), "cannot be reached");
    Ok(())
}

#[test]
fn a_cluster_that_lacks_a_node_or_a_slot_is_not_taken_for_empty() -> Result<()> {
    let mut place = started!(Cluster::start());
    let store = place.open()?;
    place.0.pop();
    fails(check(&*store, &[]), "cannot be reached");
    fails(find(&*store, &[Target::prefix("u:1:")]), "cannot be reached");
    run(&place.0[0], "CLUSTER DELSLOTS 7")?;
    fails(find(&*store, &[Target::prefix("u:1:")]), "no primary");
    Ok(())
}

#[test]
fn keys_in_transit_are_followed_and_a_scan_meanwhile_is_not_trusted() -> Result<()> {
    let place = started!(Cluster::start());
    // The tag `b` is in slot 3300, on the first node.
    place.put(&strings(&["{b}:1:gone", "{b}:1:here", "{b}:2:gone", "{b}:2:here", "{b}:3"]))?;
    let (from, to) = (&place.0[0], &place.0[1]);
    let id = |node| ask::<String>(node, "CLUSTER MYID");
    run(to, &format!("CLUSTER SETSLOT 3300 IMPORTING {}", id(from)?))?;
    run(from, &format!("CLUSTER SETSLOT 3300 MIGRATING {}", id(to)?))?;
    for key in ["{b}:1:gone", "{b}:2:gone"] {
        let (port, password) = (to.port(), Valkey::PASSWORD);
        run(from, &format!("MIGRATE 127.0.0.1 {port} {key} 0 60000 AUTH {password}"))?;
    }

    let store = place.open()?;
    assert_eq!(erase(&*store, &["{b}:1:gone", "{b}:1:here"].map(Target::key))?.len(), 2);
    fails(erase(&*store, &[Target::prefix("{b}:2:")]), "moving keys");
    assert_eq!(place.keys()?, ["{b}:3"]);
    Ok(())
}

#[test]
fn a_node_that_announces_no_host_is_on_the_same_one() -> Result<()> {
    let place = started!(Cluster::start());
    place.put(&(0..20).map(|n| format!("u:{}:{n}", n / 19)).collect::<Vec<_>>())?;
    run(&place.0[0], "CONFIG SET cluster-preferred-endpoint-type unknown-endpoint")?;
    erase(&*place.open()?, &[Target::prefix("u:0:")])?;
    assert_eq!(place.keys()?, ["u:1:19"]);
    Ok(())
}

#[test]
fn tls_needs_a_certificate_that_is_trusted() -> Result<()> {
    let place = started!(Alone::start());
    // Not in `TMPDIR`, and open to all, since the server may run as another user.
    let folder = tempfile::tempdir_in("/tmp")?;
    let script = "openssl req -x509 -nodes -newkey rsa:2048 -subj /CN=test -keyout key -out crt \
        -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE \
        && chmod -R a+rX .";
    let made = Command::new("sh").args(["-c", script]).current_dir(&folder).output()?;
    ensure!(made.status.success(), "{made:?}");
    let port = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?.port();
    let path = folder.path().display();
    let files = format!("tls-cert-file {path}/crt tls-key-file {path}/key");
    run(&place.0[0], &format!("CONFIG SET {files} tls-auth-clients no tls-port {port}"))?;
    place.put(&strings(&["u:1:a", "u:2:a"]))?;

    let url = format!("rediss://:{}@127.0.0.1:{port}", Valkey::PASSWORD);
    fails(check(&*store_at(&url)?, &[]), "certificate");
    let store = open("redis", json!({ "url": url, "ca_file": format!("{path}/crt") }))?;
    erase(&*store, &[Target::prefix("u:1:")])?;
    assert_eq!(place.keys()?, ["u:2:a"]);
    fails(open("redis", json!({ "url": url, "ca_file": format!("{path}/key") })), "in PEM");

    let by_options = format!("{}?ssl=true&ssl_ca_certs={path}/crt", url.replace("rediss", "redis"));
    check(&*store_at(&by_options)?, &[])?;
    let by_name = by_options.replace("127.0.0.1", "localhost") + "&family=4";
    fails(check(&*store_at(&by_name)?, &[]), "certificate");
    check(&*store_at(&format!("{by_name}&ssl_check_hostname=false"))?, &[])?;

    run(&place.0[0], &format!("CONFIG SET tls-ca-cert-file {path}/crt tls-auth-clients yes"))?;
    assert!(check(&*store_at(&by_options)?, &[]).is_err());
    check(
        &*store_at(&format!("{by_options}&ssl_certfile={path}/crt&ssl_keyfile={path}/key"))?,
        &[],
    )?;
    Ok(())
}

#[test]
fn a_server_that_stalls_is_an_outage() -> Result<()> {
    let node = started!(valkey(""));
    let store = open("redis", json!({ "url": node.url(), "timeout": "200ms" }))?;
    run(&node, "CLIENT PAUSE 600000 WRITE")?;
    let error = block_on(store.remove(&[Object::new("a")], "erase")).unwrap_err();
    assert!(error.is_outage() && error.to_string().contains("within 200ms"), "{error}");
    Ok(())
}

#[test]
fn another_kind_of_server_is_an_outage() -> Result<()> {
    let web = Receiver::start()?;
    let url = web.url("").replace("http", "redis");
    let store = open("redis", json!({ "url": url, "timeout": "200ms" }))?;
    assert!(check(&*store, &[]).unwrap_err().is_outage());
    Ok(())
}

#[test]
fn a_wrong_setting_is_named_and_not_quoted() {
    fails(store_at("http://:zelda@127.0.0.1"), "`url` is malformed");
    for (url, words) in [
        ("redis://:zelda@127.0.0.1/1?db=2", "`db`, which contradicts"),
        ("redis://:zelda@127.0.0.1?db=1&database=2", "`database`, which contradicts"),
        ("redis://:zelda@127.0.0.1?db=two", "`db`"),
        ("redis://:other@127.0.0.1?password=zelda", "`password`, which contradicts"),
        ("redis://:zelda@127.0.0.1?keyPrefix=app", "`keyPrefix`"),
        ("redis://127.0.0.1:1?zelda=1@127.0.0.1", "an option"),
        ("redis://127.0.0.1:1#zelda@127.0.0.1", "%23"),
        ("redis://:zelda@127.0.0.1?ssl_cert_reqs=required", "`ssl_cert_reqs` needs"),
        ("rediss://:zelda@127.0.0.1?ssl=false", "switched off"),
        ("rediss://:zelda@127.0.0.1?ssl_cert_reqs=required#insecure", "choose one"),
        ("redis://:zelda@203.0.113.9", "unencrypted"),
    ] {
        fails(store_at(url), words);
    }
    fails(open("redis", json!({ "url": "rediss://127.0.0.1", "tls": "no" })), "`tls`");
    assert!(open("redis", json!({ "url": "redis://203.0.113.9", "tls": "off" })).is_ok());
    fails(open("redis", json!({ "url": "redis://127.0.0.1", "ca_file": "ca.pem" })), "rediss");
    fails(open("redis", json!({ "url": "redis://127.0.0.1", "timeout": "soon" })), "`timeout`");
}
