//! The `webhook` store, against a receiver on loopback.

use std::collections::BTreeSet;
use std::sync::mpsc;

use anyhow::Result;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use hmac::{Hmac, KeyInit, Mac};
use oblivio_connect::stores::{Store, Target};
use oblivio_testkit::{Receiver, Request, Response};
use serde_json::json;

use crate::drive::{block_on, erase, find, open};

const KEY: &[u8] = b"thirty-two bytes of test secret.";

fn secret() -> String {
    format!("whsec_{}", BASE64_STANDARD.encode(KEY))
}

fn start() -> Result<(Receiver, Box<dyn Store>)> {
    let receiver = Receiver::start()?;
    let store = open("webhook", json!({ "url": receiver.url("/purge"), "secret": secret() }))?;
    Ok((receiver, store))
}

fn ids(requests: &[Request]) -> Vec<String> {
    requests.iter().map(|request| request.headers["webhook-id"].clone()).collect()
}

#[test]
fn a_signed_message_names_the_keys_and_the_prefixes() -> Result<()> {
    let (receiver, store) = start()?;
    erase(&*store, &[Target::key("a/\"é*"), Target::prefix("b/1/"), Target::key("c")])?;

    let [request] = &receiver.take()[..] else { panic!("not one message") };
    assert_eq!((&*request.method, &*request.target), ("POST", "/purge"));
    let data = json!({ "keys": ["a/\"é*", "c"], "prefixes": ["b/1/"] });
    assert_eq!(request.json()?, json!({ "type": "purge", "data": data }));
    let head =
        format!("{}.{}.", request.header("webhook-id")?, request.header("webhook-timestamp")?);
    let mac = Hmac::<sha2::Sha256>::new_from_slice(KEY)?.chain_update(head);
    let signature = BASE64_STANDARD.encode(mac.chain_update(&request.body).finalize().into_bytes());
    assert_eq!(request.header("webhook-signature")?, format!("v1,{signature}"));
    Ok(())
}

#[test]
fn checking_finding_and_removing_nothing_send_nothing() -> Result<()> {
    let (receiver, store) = start()?;
    assert!(store.only_notifies());
    block_on(store.check(&["users/{}/*".to_owned()]))?;
    assert_eq!(find(&*store, &[Target::key("a"), Target::prefix("b/")])?.len(), 2);
    assert!(block_on(store.remove(&[], "nothing"))?.is_empty());
    assert!(receiver.take().is_empty());
    Ok(())
}

#[test]
fn many_targets_are_each_named_once_in_messages_with_ids_of_their_own() -> Result<()> {
    let (receiver, store) = start()?;
    let keys: Vec<_> = (0..1050).map(|n| format!("files/{n:04}")).collect();
    erase(&*store, &keys.iter().map(Target::key).collect::<Vec<_>>())?;

    let (requests, mut named) = (receiver.take(), Vec::<String>::new());
    for request in &requests {
        named
            .extend(serde_json::from_value::<Vec<String>>(request.json()?["data"]["keys"].take())?);
    }
    assert_eq!(named, keys);
    assert_eq!(BTreeSet::from_iter(ids(&requests)).len(), 11);
    Ok(())
}

#[test]
fn an_id_outlasts_the_process_and_changes_with_the_operation_or_the_content() -> Result<()> {
    let id = |target: Target, operation| -> Result<_> {
        let (receiver, store) = start()?;
        block_on(store.remove(&find(&*store, &[target])?, operation))?;
        Ok(ids(&receiver.take()))
    };
    let first = id(Target::key("a/"), "one")?;
    assert_eq!(id(Target::key("a/"), "one")?, first);
    assert_ne!(id(Target::key("a/"), "two")?, first);
    assert_ne!(id(Target::key("b/"), "one")?, first);
    assert_ne!(id(Target::prefix("a/"), "one")?, first);
    Ok(())
}

#[test]
fn a_busy_receiver_gets_the_same_message_again() -> Result<()> {
    let (receiver, store) = start()?;
    let mut statuses = [429, 500].into_iter();
    receiver.answer(move |_| {
        Response::status(statuses.next().unwrap_or(204)).header("retry-after", "0")
    });
    erase(&*store, &[Target::key("a")])?;

    let requests = receiver.take();
    assert_eq!(requests.len(), 3);
    assert_eq!(BTreeSet::from_iter(ids(&requests)).len(), 1);
    assert!(requests.iter().all(|request| request.body == requests[0].body));
    Ok(())
}

#[test]
fn only_a_2xx_is_success_and_the_tries_are_bounded() -> Result<()> {
    let (receiver, store) = start()?;
    let elsewhere = Receiver::start()?;
    for (status, tries) in [(503, 4), (307, 1), (401, 1), (404, 1), (410, 1)] {
        let response = Response::status(status).header("retry-after", "0");
        let response = response.header("location", &elsewhere.url("/")).body("no zelda here");
        receiver.answer(move |_| response.clone());
        let error = erase(&*store, &[Target::key("zelda")]).unwrap_err().to_string();
        assert!(error.contains(&status.to_string()) && !error.contains("zelda"), "{error}");
        assert_eq!(receiver.take().len(), tries, "{status}");
    }
    assert!(elsewhere.take().is_empty());
    Ok(())
}

#[test]
fn a_silent_receiver_is_an_outage() -> Result<()> {
    let receiver = Receiver::start()?;
    let (_release, held) = mpsc::channel::<()>();
    receiver.answer(move |_| {
        let _ = held.recv();
        Response::status(200)
    });
    let settings = json!({ "url": receiver.url("/"), "secret": secret(), "timeout": "100ms" });
    let store = open("webhook", settings)?;
    let error = block_on(store.remove(&find(&*store, &[Target::key("a")])?, "one")).unwrap_err();
    assert!(error.is_outage() && error.to_string().contains("within 100ms"), "{error}");
    Ok(())
}

#[test]
fn a_wrong_setting_is_named_and_not_quoted() {
    for (url, secret, word) in
        [("ftp://127.0.0.1/zelda", &*secret(), "`url`"), ("http://127.0.0.1/", "zelda!", "secret")]
    {
        let opened = open("webhook", json!({ "url": url, "secret": secret }));
        let error = opened.err().expect("it is refused").to_string();
        assert!(error.contains(word) && !error.contains("zelda"), "{error}");
    }
}
