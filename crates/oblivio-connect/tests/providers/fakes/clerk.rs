//! Clerk's Backend API. A wrong route gets the same 404 as a missing user.

use oblivio_testkit::Response;
use oblivio_testkit::fakes::{Asked, Service, json_response};
use serde_json::{Value, json};

use super::{Rest, SECRET, Users};
use crate::harness::Imitation;

#[derive(Default)]
pub struct Clerk {
    pub users: Users,
    /// Whether a list comes inside `data`.
    pub wraps_lists: bool,
}

impl Clerk {
    fn act(&mut self, asked: &Asked) -> Option<Value> {
        Some(match asked.route()[..] {
            ["GET", "v1", "users", "count"] => json!({"total_count": self.users.len()}),
            ["GET", "v1", "users", id] => {
                json!({"id": id, "banned": self.users.get(id)?.is_blocked})
            }
            ["POST", "v1", "users", id, action @ ("ban" | "unban")] => {
                let user = self.users.get_mut(id)?;
                user.is_blocked = action == "ban";
                user.sessions.retain(|_| action == "unban");
                json!({"id": id, "banned": user.is_blocked})
            }
            ["DELETE", "v1", "users", id] => {
                self.users.remove(id)?;
                json!({"id": id, "deleted": true})
            }
            ["GET", "v1", "sessions"] => {
                let user = asked.field("user_id")?;
                let limit = asked.field("limit").map_or(10, |limit| limit.parse().unwrap());
                let sessions = self.users.get(user).into_iter().flat_map(|user| &user.sessions);
                let page = sessions.take(limit).map(|id| json!({"id": id, "user_id": user}));
                let page: Value = page.collect();
                if self.wraps_lists { json!({"data": page}) } else { page }
            }
            ["POST", "v1", "sessions", id, "revoke"] => {
                self.users.values_mut().find_map(|user| user.sessions.take(id))?;
                json!({"id": id, "status": "revoked"})
            }
            _ => return None,
        })
    }
}

impl Service for Clerk {
    fn answer(&mut self, asked: &Asked) -> Response {
        let error = |status, code| json_response(status, json!({"errors": [{"code": code}]}));
        if asked.bearer() != Some(SECRET) {
            return error(401, "clerk_key_invalid");
        }
        let body = self.act(asked);
        body.map_or_else(|| error(404, "resource_not_found"), |body| json_response(200, body))
    }
}

impl Imitation for Clerk {
    const KIND: &str = "clerk";

    fn settings(url: &str) -> Value {
        json!({"url": format!("{url}/v1"), "key": SECRET})
    }

    fn mistakes(url: &str) -> Vec<Value> {
        Rest::mistakes(url)
    }

    with_users!();
}
