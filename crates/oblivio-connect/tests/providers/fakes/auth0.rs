//! Auth0's Management API.

use oblivio_testkit::Response;
use oblivio_testkit::fakes::{Asked, Service, json_response};
use serde_json::{Value, json};

use super::{Issuer, SECRET, Users};
use crate::harness::Imitation;

/// A user's sessions stand for refresh tokens. A grant covers the first, and the others rotate.
#[derive(Default)]
pub struct Auth0 {
    pub users: Users,
    pub issuer: Issuer,
    pub is_enterprise: bool,
}

impl Auth0 {
    fn act(&mut self, asked: &Asked) -> Option<Response> {
        let route = asked.route();
        let [method, "api", "v2", ref path @ ..] = route[..] else {
            return Some(json_response(404, json!({"statusCode": 404, "error": "Not Found"})));
        };
        let named = asked.field("user_id").unwrap_or_default();
        match (method, path) {
            ("GET" | "PATCH", &["users", id]) => {
                let user = self.users.get_mut(id)?;
                user.is_blocked = asked.json["blocked"].as_bool().unwrap_or(user.is_blocked);
                let mut body = json!({"user_id": id});
                if user.is_blocked {
                    body["blocked"] = true.into();
                }
                return Some(json_response(200, body));
            }
            ("DELETE", &["users", id]) => drop(self.users.remove(id)),
            ("DELETE", ["users", _, _]) if !self.is_enterprise => {
                return Some(json_response(403, json!({"errorCode": "feature_not_enabled"})));
            }
            ("DELETE", ["users", _, "sessions"]) => return Some(Response::status(202)),
            ("DELETE", &["users", id, "refresh-tokens"]) => {
                self.users.get_mut(id)?.sessions.clear()
            }
            ("DELETE", ["grants"]) => {
                self.users.get_mut(named)?.sessions.remove(&format!("0:{named}"));
            }
            ("GET", ["device-credentials"]) => {
                let rotate = asked.field("type") == Some("rotating_refresh_token");
                let tokens = self.users.get(named)?.sessions.iter();
                let page = tokens.filter(|id| rotate && !id.starts_with("0:")).take(50);
                return Some(json_response(200, page.map(|id| json!({"id": id})).collect()));
            }
            ("DELETE", &["device-credentials", id]) => {
                if !self.users.values_mut().any(|user| user.sessions.remove(id)) {
                    return Some(Response::status(404));
                }
            }
            _ => return Some(Response::status(404)),
        }
        Some(Response::status(204))
    }
}

impl Service for Auth0 {
    fn answer(&mut self, asked: &Asked) -> Response {
        let is_for_us = asked.field("audience") == Some("https://acme.auth0.test/api/v2/");
        match asked.route()[..] {
            ["POST", "oauth", "token"] if is_for_us => self.issuer.issue_to_client(asked),
            ["POST", "oauth", "token"] => json_response(403, json!({"error": "access_denied"})),
            [_, "api", ..] if !self.issuer.accepts(asked) => Response::status(401),
            _ => self.act(asked).unwrap_or_else(|| {
                json_response(404, json!({"error": "Not Found", "errorCode": "inexistent_user"}))
            }),
        }
    }
}

impl Imitation for Auth0 {
    const KIND: &str = "auth0";

    fn settings(url: &str) -> Value {
        json!({"url": url, "domain": "acme.auth0.test", "client_id": "oblivio", "client_secret": SECRET})
    }

    fn mistakes(url: &str) -> Vec<Value> {
        vec![
            json!({"url": format!("{url}/v2")}),
            json!({"domain": "other.auth0.test"}),
            json!({"client_secret": "wrong-for-tests"}),
        ]
    }

    with_users!();
}
