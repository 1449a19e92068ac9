//! One of a person's devices, speaking the sync protocol over HTTP.

use std::cell::Cell;
use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use oblivio_testkit::Call;
use serde_json::{Value, json};

use crate::fixture::{Notebook, Person};

/// By table and id, as in `notes/n1`. A deleted row is null.
pub type Rows = BTreeMap<String, Value>;

pub struct Device {
    pub person: Person,
    seq: Cell<u64>,
}

pub struct Pulled {
    pub rows: Rows,
    pub cursor: String,
    pub reset: bool,
}

pub fn set(table: &str, id: &str, fields: Value) -> Value {
    json!({ "table": table, "id": id, "set": fields })
}

impl Device {
    pub fn of(person: Person) -> Self {
        Self { person, seq: Cell::new(0) }
    }
}

impl Notebook {
    /// Signs in with the handle as the `sub`.
    pub fn device(&self, handle: &str) -> Result<Device> {
        self.sign_in(handle, handle).map(Device::of)
    }

    pub fn by(&self, device: &Device, line: &str) -> Call {
        self.call(line).bearer(&device.person.token)
    }

    pub fn pushing(&self, device: &Device, changes: impl IntoIterator<Item = Value>) -> Call {
        let number = |mut change: Value| {
            device.seq.set(device.seq.get() + 1);
            change["seq"] = device.seq.get().into();
            change
        };
        let changes = Vec::from_iter(changes.into_iter().map(number));
        self.by(device, "POST /sync/push").json(json!({ "device": "laptop", "changes": changes }))
    }

    /// Fails if a change is rejected.
    pub fn push(&self, device: &Device, changes: impl IntoIterator<Item = Value>) -> Result<()> {
        let answer = self.pushing(device, changes).expect(200)?;
        ensure!(answer.json()? == json!({ "acked": device.seq.get(), "rejected": [] }), "{answer}");
        Ok(())
    }

    /// The reason why the change is rejected.
    pub fn rejection(&self, device: &Device, change: Value) -> Result<String> {
        let answer = self.pushing(device, [change]).expect(200)?.json()?;
        answer["rejected"][0]["reason"].as_str().map(Into::into).context("it was taken")
    }

    pub fn pull(&self, device: &Device, cursor: &str) -> Result<Pulled> {
        let answer = self.by(device, &format!("GET /sync/pull?device=laptop&cursor={cursor}"));
        let answer = answer.expect(200)?;
        let page = answer.json()?;
        let row = |change: &Value| {
            let [table, id] = ["table", "id"].map(|name| change[name].as_str().unwrap_or_default());
            (format!("{table}/{id}"), change["row"].clone())
        };
        let rows = page["changes"].as_array().context("no changes")?.iter().map(row).collect();
        Ok(Pulled { rows, cursor: answer.member("cursor")?, reset: page["reset"] == true })
    }

    pub fn rows(&self, device: &Device) -> Result<Rows> {
        Ok(self.pull(device, "")?.rows)
    }

    pub fn adding(&self, device: &Device, project: &str, handle: &str) -> Call {
        let line = format!("POST /api/projects/{project}/members");
        self.by(device, &line).json(json!({ "handle": handle }))
    }

    /// Makes a project, with `others` in it too.
    pub fn found(&self, device: &Device, id: &str, name: &str, others: &[&str]) -> Result<()> {
        self.push(device, [set("projects", id, json!({ "name": name }))])?;
        others.iter().try_for_each(|handle| self.adding(device, id, handle).expect(204).map(drop))
    }
}
