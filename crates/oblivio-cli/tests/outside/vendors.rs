//! A fake of the six vendors that have presets, each under its own routes, with the same people.

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use oblivio_testkit::Response;
use oblivio_testkit::fakes::{Asked, Fake, Service, json_response};
use serde_json::{Value, json};

pub const KEY: &str = "vendor-key-for-tests";
pub const TOKEN: &str = "project-token-for-tests";

#[derive(Clone, Copy)]
pub struct Person {
    /// The vendor's own.
    pub id: &'static str,
    email: &'static str,
    /// Of the address in lower case.
    md5: &'static str,
    account: &'static str,
}

const fn person(id: &'static str, [email, md5, account]: [&'static str; 3]) -> Person {
    Person { id, email, md5, account }
}

pub const ANN_THERE: Person =
    person("v-ann", ["Ann@Example.test", "51d91289b5d3e08fd6f4c5bb14f6b383", "1"]);
/// Her address ends in Ann's other one, and her account id begins with Ann's.
const JOANN: Person =
    person("v-joann", ["joann@work.test", "290363f40dfa32a675dd4bb5bfdc9556", "12"]);
const BOB: Person = person("v-bob", ["bob@example.test", "94dbbb40db96c96463c3e6402e50a40c", "2"]);
pub const ANN_AT_WORK: Person =
    person("v-ann2", ["ann@work.test", "a60854ace41fa31650dfeb27086bb884", "none"]);
pub const OTHERS: [&str; 2] = [JOANN.id, BOB.id];

pub struct Vendors {
    pub people: Vec<Person>,
    /// Whom each deletion that finishes later is about. Its position is its id.
    pub jobs: Vec<String>,
    /// In the vendor's words. The jobs are running while it is empty.
    status: &'static str,
}

impl Vendors {
    pub fn start() -> Result<Fake<Self>> {
        Fake::start(Self { people: vec![ANN_THERE, JOANN, BOB], jobs: Vec::new(), status: "" })
    }

    pub fn ids(&self) -> Vec<&'static str> {
        self.people.iter().map(|person| person.id).collect()
    }

    pub fn end_jobs(&mut self, status: &'static str) {
        self.status = status;
        if ["completed", "FINISHED", "SUCCESS"].contains(&status) {
            self.people.retain(|person| self.jobs.iter().all(|job| job != person.account));
        }
    }

    fn status_or(&self, running: &'static str) -> &'static str {
        if self.status.is_empty() { running } else { self.status }
    }

    fn remove(&mut self, is_meant: impl Fn(&Person) -> bool) -> bool {
        self.people.extract_if(.., |person| is_meant(person)).count() > 0
    }

    fn add_job(&mut self, about: &Value) -> Option<String> {
        self.jobs.push(about.as_str()?.to_owned());
        Some((self.jobs.len() - 1).to_string())
    }

    /// Looser than any vendor's: it gives all whose address or account id holds the text.
    fn search(&self, text: &str, entry: fn(&Person) -> Value) -> Value {
        let is_like =
            |it: &&Person| it.email.to_lowercase().contains(text) || it.account.contains(text);
        self.people.iter().filter(is_like).map(entry).collect()
    }

    fn mailchimp(&mut self, asked: &Asked) -> Response {
        let missing = json_response(404, json!({"title": "Resource Not Found", "status": 404}));
        match asked.route()[..] {
            ["GET", _, "lists", "a1", "members", md5]
                if self.people.iter().any(|it| it.md5 == md5) =>
            {
                json_response(200, json!({"id": md5}))
            }
            ["POST", _, "lists", "a1", "members", md5, "actions", "delete-permanent"] => {
                if self.remove(|it| it.md5 == md5) { Response::status(204) } else { missing }
            }
            _ => missing,
        }
    }

    fn act(&mut self, asked: &Asked) -> Option<(u16, Value)> {
        let body = &asked.json;
        Some(match asked.route()[..] {
            ["POST", "hubspot", "crm", "v3", "objects", "contacts", "batch", "read"]
                if body["idProperty"] == "email" =>
            {
                let entry = |it: &Person| json!({"id": it.id, "properties": {"email": it.email}});
                let results = self.search(body["inputs"][0]["id"].as_str()?, entry);
                (if results == json!([]) { 207 } else { 200 }, json!({"results": results}))
            }
            ["POST", "hubspot", "crm", "v3", "objects", "contacts", "gdpr-delete"] => {
                self.remove(|it| body["objectId"] == it.id).then_some((200, Value::Null))?
            }
            ["POST", "intercom", "contacts", "search"]
                if body["query"]["field"] == "email"
                    && asked.header("intercom-version").is_some() =>
            {
                let entry = |it: &Person| json!({"id": it.id, "email": it.email});
                let data = self.search(body["query"]["value"].as_str()?, entry);
                (200, json!({"data": data, "pages": {"page": 1}}))
            }
            ["DELETE", "intercom", "contacts", id] => {
                self.remove(|it| it.id == id).then(|| (200, json!({"id": id, "deleted": true})))?
            }
            ["GET", "posthog", "api", "projects", "7", "persons", ""] => {
                let entry = |it: &Person| json!({"uuid": it.id, "distinct_ids": ["x", it.account]});
                (
                    200,
                    json!({"results": self.search(asked.field("distinct_id")?, entry), "next": null}),
                )
            }
            ["POST", "posthog", "api", "projects", "7", "persons", "bulk_delete", ""]
                if body["delete_events"] == true =>
            {
                let is_found = self.remove(|it| body["ids"][0] == it.id);
                if is_found {
                    self.add_job(&body["ids"][0])?;
                }
                (202, json!({"persons_found": u8::from(is_found), "deletion_errors": []}))
            }
            ["GET", "posthog", "api", "projects", "7", "persons", "deletion_status", ""] => {
                let entry = |id| json!({"person_uuid": id, "status": self.status_or("pending")});
                let another = json!({"person_uuid": "v-earlier", "status": "completed"});
                let all = [another].into_iter().chain(self.jobs.iter().map(entry));
                (200, json!({"results": Value::from_iter(all)}))
            }
            ["POST", "segment", "regulations"]
                if body["regulationType"] == "DELETE_ONLY" && body["subjectType"] == "USER_ID" =>
            {
                (200, json!({"data": {"regulateId": self.add_job(&body["subjectIds"][0])?}}))
            }
            ["GET", "segment", "regulations", job]
                if job.parse::<usize>().ok()? < self.jobs.len() =>
            {
                (200, json!({"data": {"regulation": {"overallStatus": self.status_or("RUNNING")}}}))
            }
            ["POST", "mixpanel", "data-deletions", "v3.0", ""]
                if asked.field("token")? == TOKEN =>
            {
                let job = self.add_job(&body["distinct_ids"][0])?;
                (200, json!({"status": "ok", "results": [{"tracking_id": job}]}))
            }
            ["GET", "mixpanel", "data-deletions", "v3.0", job]
                if asked.field("token")? == TOKEN
                    && job.parse::<usize>().ok()? < self.jobs.len() =>
            {
                (200, json!({"status": "ok", "results": {"status": self.status_or("STAGING")}}))
            }
            _ => return None,
        })
    }
}

impl Service for Vendors {
    fn answer(&mut self, asked: &Asked) -> Response {
        let basic = format!("Basic {}", BASE64_STANDARD.encode(format!("oblivio:{KEY}")));
        match asked.route()[1] {
            "mailchimp" if asked.header("authorization") == Some(&basic) => self.mailchimp(asked),
            vendor if vendor != "mailchimp" && asked.bearer() == Some(KEY) => {
                let (status, body) =
                    self.act(asked).unwrap_or((404, json!({"error": "not_found"})));
                json_response(status, body)
            }
            _ => json_response(401, json!({"error": "unauthorized"})),
        }
    }
}

/// The section `[providers.vendor]` for a preset.
pub fn preset(kind: &str, service: &Fake<Vendors>) -> String {
    let own = match kind {
        "mailchimp" => "id = '{@email}'\nlist = 'a1'".to_owned(),
        "posthog" => "id = '{users.id}'\nproject = 7".to_owned(),
        "segment" => "id = '{users.id}'".to_owned(),
        "mixpanel" => format!("id = '{{users.id}}'\ntoken = '{TOKEN}'"),
        _ => "id = '{@email}'".to_owned(),
    };
    let url = service.url(&format!("/{kind}"));
    format!("\n[providers.vendor]\nkind = '{kind}'\nurl = '{url}'\nkey = '{KEY}'\n{own}\n")
}
