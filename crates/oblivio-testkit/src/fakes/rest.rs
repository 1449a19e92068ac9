//! A sign-in service with the default routes of the `rest` provider.

use std::collections::{BTreeMap, HashMap};

use serde_json::json;

use super::{Asked, Service, json_response};
use crate::Response;

/// The service, under `/v1`. It also has `GET /auth/user/{id}`, which gives the user's `status`,
/// for a policy to name as `exists`.
#[derive(Default)]
pub struct Rest {
    /// Its users, by id.
    pub users: BTreeMap<String, RestUser>,
    answered: HashMap<String, Response>,
}

/// A user of [`Rest`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RestUser {
    /// Whether signing in is refused.
    pub is_suspended: bool,
    /// How many sessions are open.
    pub sessions: usize,
}

impl Rest {
    /// The key that it accepts.
    pub const KEY: &str = "rest-key-for-tests";

    /// Adds a user who is signed in.
    pub fn add_user(&mut self, id: &str) {
        self.users.insert(id.to_owned(), RestUser { is_suspended: false, sessions: 1 });
    }

    fn act(&mut self, asked: &Asked) -> Option<Response> {
        match asked.route()[..] {
            ["GET", "v1", "auth", "user", id] => {
                let status = if self.users.get(id)?.is_suspended { "suspended" } else { "active" };
                return Some(json_response(200, json!({"id": id, "status": status})));
            }
            ["PATCH", "v1", "auth", "user", "update", id] => {
                self.users.get_mut(id)?.is_suspended = match asked.json["status"].as_str() {
                    Some("suspended") => true,
                    Some("active") => false,
                    _ => return Some(json_response(422, json!({"error": "bad_status"}))),
                };
            }
            ["POST", "v1", "auth", "session", "revoke_all_for_user", id] => {
                self.users.get_mut(id)?.sessions = 0;
            }
            ["DELETE", "v1", "auth", "user", "delete", id] => _ = self.users.remove(id)?,
            _ => return Some(json_response(404, json!({"error": "not_found"}))),
        }
        Some(json_response(200, json!({"ok": true})))
    }
}

impl Service for Rest {
    fn answer(&mut self, asked: &Asked) -> Response {
        if asked.bearer() != Some(Self::KEY) {
            return json_response(401, json!({"error": "unauthorized"}));
        }
        let missing = || json_response(404, json!({"error": "user_not_found"}));
        if asked.request.method == "GET" {
            return self.act(asked).unwrap_or_else(missing);
        }
        let Some(key) = asked.header("idempotency-key") else {
            return json_response(400, json!({"error": "idempotency_key_missing"}));
        };
        // A key that is used for a second step gets the first one's answer, and nothing is done.
        if !self.answered.contains_key(key) {
            let response = self.act(asked).unwrap_or_else(missing);
            self.answered.insert(key.to_owned(), response);
        }
        self.answered[key].clone()
    }
}
