//! The admin routes of Supabase Auth.

use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};
use oblivio_testkit::Response;
use oblivio_testkit::fakes::{Asked, Service, json_response};
use serde_json::{Value, json};

use super::{Rest, SECRET};
use crate::harness::{Imitation, Seen, serial};

#[derive(Default)]
pub struct Supabase {
    /// Every user, by id.
    pub banned_until: BTreeMap<String, Option<Timestamp>>,
}

impl Service for Supabase {
    fn answer(&mut self, asked: &Asked) -> Response {
        let error =
            |status, code| json_response(status, json!({"code": status, "error_code": code}));
        if [asked.bearer(), asked.header("apikey")] != [Some(SECRET); 2] {
            return error(401, "no_authorization");
        }
        let [method, "auth", "v1", "admin", "users", id] = asked.route()[..] else {
            return Response::status(404).body("404 page not found");
        };
        if id.len() != 36 {
            return error(404, "validation_failed");
        }
        let Some(end) = self.banned_until.get_mut(id) else { return error(404, "user_not_found") };
        match (method, asked.json["ban_duration"].as_str()) {
            ("GET", None) => {}
            ("PUT", Some("none")) => *end = None,
            ("PUT", Some(ban)) => {
                *end = Some(Timestamp::now() + ban.parse::<SignedDuration>().unwrap())
            }
            ("DELETE", None) => {
                self.banned_until.remove(id);
                return json_response(200, json!({}));
            }
            _ => return Response::status(405),
        }
        json_response(200, json!({"id": id, "banned_until": end}))
    }
}

impl Imitation for Supabase {
    const KIND: &str = "supabase";

    fn settings(url: &str) -> Value {
        json!({"url": format!("{url}/auth/v1"), "key": SECRET})
    }

    fn mistakes(url: &str) -> Vec<Value> {
        Rest::mistakes(url)
    }

    fn id(_: &str) -> String {
        format!("7d8ca528-4931-4254-9273-{:012}", serial())
    }

    fn add(&mut self, id: &str) {
        self.banned_until.insert(id.to_owned(), None);
    }

    fn block(&mut self, id: &str) {
        self.banned_until.insert(id.to_owned(), "2999-01-01T00:00:00Z".parse().ok());
    }

    fn see(&self, id: &str) -> Option<Seen> {
        let is_blocked = self.banned_until.get(id)?.is_some_and(|end| end > Timestamp::now());
        Some(Seen { is_blocked, is_signed_in: true })
    }
}
