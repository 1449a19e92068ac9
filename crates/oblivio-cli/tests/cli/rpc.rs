//! `rpc`, as far as the packages' own tests leave it out.

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Stdio};

use anyhow::{Context, Result};
use oblivio_testkit::{Backend, Receiver};
use serde_json::{Value, json};

use crate::fixture::{ANN, Fixture, without};

struct Client(Child, Lines<BufReader<ChildStdout>>);

impl Client {
    fn start(app: &Fixture) -> Result<Self> {
        let mut command = app.project.command();
        let mut child = command.arg("rpc").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let lines = BufReader::new(child.stdout.take().context("no output")?).lines();
        Ok(Self(child, lines))
    }

    fn call(&mut self, name: &str, args: Value) -> Result<Value> {
        let input = self.0.stdin.as_mut().context("no input")?;
        writeln!(input, "{}", json!({ "id": 1, "call": name, "args": args }))?;
        loop {
            let line: Value = serde_json::from_str(&self.1.next().context("it has ended")??)?;
            if line["id"] == 1 {
                return Ok(line);
            }
        }
    }
}

#[test]
fn with_a_state_in_memory_a_test_can_skip_the_window_and_leaves_no_file() -> Result<()> {
    let app = Fixture::new(Backend::Sqlite)?;
    let mut client = Client::start(&app)?;
    client.call("open", json!({ "policy": "oblivio.toml", "state_in_memory": true }))?;
    assert_eq!(client.call("request", json!({ "whom": "1" }))?["result"]["state"], "pending");
    assert_eq!(client.call("work_once", Value::Null)?["result"]["erased"], 0);
    client.call("set_clock", json!({ "time": "2100-01-01T00:00:00Z" }))?;
    assert_eq!(client.call("work_once", Value::Null)?["result"]["erased"], 1);
    drop(client.0.stdin.take());
    assert!(client.0.wait()?.success() && !app.has(".oblivio"));
    app.ensure_changed_as_by(&without("1"))
}

#[test]
fn a_test_reaches_only_the_stores_and_the_webhook_that_it_names() -> Result<()> {
    for real in [&[][..], &["avatars"], &["webhook"]] {
        let receiver = Receiver::start()?;
        let policy = format!(
            "[stores.avatars]\nkind = 'folder'\npath = 'avatars'\nerase = ['{{users.id}}.png']\n\
             [events]\nurl = '{}'\nsecret = 'env:SECRET'\nbefore_erase = true",
            receiver.url("/events")
        );
        let mut app = Fixture::extended(Backend::Sqlite, "", &policy)?;
        app.project.set_env("SECRET", format!("whsec_{}", "a".repeat(32)));
        app.project.write("avatars/1.png", "")?;
        app.project.write("avatars/2.png", "")?;
        let mut client = Client::start(&app)?;
        let mut open = |real: &[&str]| {
            let args =
                json!({ "policy": "oblivio.toml", "state_in_memory": true, "real_in_tests": real });
            client.call("open", args)
        };
        assert!(open(&["avatar"])?["error"].to_string().contains("no such store"));
        open(real)?;
        let erased = client.call("erase", json!({ "whom": ["1"] }))?;
        assert_eq!(erased["result"][0]["state"], "settling", "{erased}");
        assert_eq!(app.has("avatars/1.png"), real != ["avatars"]);
        assert!(app.has("avatars/2.png"));
        assert_eq!(receiver.take().is_empty(), real != ["webhook"]);
        app.ensure_changed_as_by(&without("1"))?;
    }
    Ok(())
}

#[test]
fn a_call_that_is_wrong_is_refused_before_it_does_anything() -> Result<()> {
    let app = Fixture::new(Backend::Sqlite)?;
    let mut client = Client::start(&app)?;
    let mut refusal = |name, args| -> Result<String> {
        let error = client.call(name, args)?["error"].take();
        Ok(format!("{}: {}", error["kind"], error["message"]))
    };
    assert!(refusal("erase", json!({ "whom": ["1"] }))?.contains("call `open` first"));
    refusal("open", json!({ "policy": "oblivio.toml" }))?;
    for (name, args, words) in [
        ("erase", json!({ "whom": ["1"], "dry_run": true }), "no argument `dry_run`"),
        ("erase", json!({ "whom": [1] }), "`whom` is missing or has the wrong form"),
        ("request", json!({ "whom": { "email": ANN } }), "`whom` is missing or has the wrong form"),
        ("request", json!({ "whom": "1", "window": 14 }), "give a period"),
        ("set_clock", json!({ "time": "2100-01-01T00:00:00Z" }), "only with a state in memory"),
        ("purge", Value::Null, "no call `purge`"),
    ] {
        let said = refusal(name, args)?;
        assert!(
            said.starts_with("\"input\"") && said.contains(words) && !said.contains(ANN),
            "{said}"
        );
    }
    writeln!(client.0.stdin.as_mut().context("no input")?, "erase 1")?;
    assert_eq!(client.0.wait()?.code(), Some(2));
    app.ensure_unchanged()
}
