//! Drives the TypeScript client in Chromium, through `packages/sync/test/driven.js`.

use std::rc::Rc;

use anyhow::{Context, Result};
use oblivio_sync::Row;
use oblivio_sync::client::TransportError;
use oblivio_sync::protocol::{Change, Code};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Answer, Command, Shown, Stage};
use crate::browser::Page;

pub struct Driven {
    page: Rc<Page>,
    name: Value,
}

#[derive(Deserialize)]
struct Outcome {
    stage: Stage,
    rows: Vec<(String, String, Row)>,
    reports: Vec<(Change, Code)>,
    unsent: u64,
    rejected: u64,
}

/// The status and the body that the client's own HTTP transport is to read.
fn response(answer: Answer) -> Result<Value> {
    let (status, body) = match answer {
        Answer::Pushed(pushed) => (200, serde_json::to_string(&pushed)?),
        Answer::Pulled(page, _) => (200, serde_json::to_string(&page)?),
        Answer::Failed(TransportError::Unauthorized) => (401, String::new()),
        Answer::Failed(TransportError::TooLarge) => (413, String::new()),
        Answer::Failed(TransportError::BadCursor) => (400, String::new()),
        Answer::Failed(TransportError::Refused(_)) => (403, String::new()),
        Answer::Failed(_) => return Ok(Value::Null),
    };
    Ok(json!({ "status": status, "body": body }))
}

impl Driven {
    pub fn open(page: &Rc<Page>, user: &str) -> Result<Self> {
        Ok(Self { page: Rc::clone(page), name: page.call("driven", "create", json!([user]))? })
    }

    pub fn perform(&self, command: Command) -> Result<(Stage, Shown)> {
        let (verb, argument) = match command {
            Command::Write(changes) => ("write", json!(changes)),
            Command::Sync => ("sync", Value::Null),
            Command::Answer(answer) => ("answer", response(answer)?),
            Command::DismissOldest => ("dismissOldest", Value::Null),
            Command::Restart(user) => ("restart", json!(user)),
            Command::SetUser(user) => ("setUser", json!(user)),
        };
        // As text both ways, since WebDriver would round the numbers.
        let arguments = json!([self.name, verb, argument.to_string()]);
        let text = self.page.call("driven", "perform", arguments)?;
        let text = text.as_str().context("no text")?;
        let Outcome { stage, rows, reports, unsent, rejected } =
            serde_json::from_str(text).with_context(|| format!("{text:.300}"))?;
        let view = rows.into_iter().map(|(table, id, row)| ((table, id), row)).collect();
        Ok((stage, Shown { view, reports, unsent, rejected }))
    }

    pub fn close(self) -> Result<()> {
        self.page.call("driven", "close", json!([self.name])).map(drop)
    }
}
