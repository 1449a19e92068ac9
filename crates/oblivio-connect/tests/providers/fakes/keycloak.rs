//! One realm of Keycloak.

use oblivio_testkit::Response;
use oblivio_testkit::fakes::{Asked, Service, json_response};
use serde_json::{Value, json};

use super::{Issuer, SECRET, Users};
use crate::harness::Imitation;

/// A user's first session is online. The others are offline, and are named for their clients.
#[derive(Default)]
pub struct Keycloak {
    users: Users,
    pub issuer: Issuer,
    /// Whether every user is in a brute-force lockout.
    pub locks_out: bool,
}

fn missing(what: &str) -> Response {
    json_response(404, json!({"error": what}))
}

impl Keycloak {
    fn act(&mut self, asked: &Asked, id: &str, rest: &[&str]) -> Response {
        let Some(user) = self.users.get_mut(id) else { return missing("User not found") };
        let is_offline = |session: &String| !session.starts_with("0:");
        match (asked.request.method.as_str(), rest) {
            ("GET", []) => {
                let enabled = !user.is_blocked && !self.locks_out;
                return json_response(200, json!({"id": id, "username": id, "enabled": enabled}));
            }
            ("PUT", []) => user.is_blocked = asked.json == json!({"enabled": false}),
            ("DELETE", []) => drop(self.users.remove(id)),
            ("POST", ["logout"]) => user.sessions.retain(is_offline),
            ("GET", ["consents"]) => {
                let clients = user.sessions.iter().filter(|session| is_offline(session));
                return json_response(200, clients.map(|it| json!({"clientId": it})).collect());
            }
            ("DELETE", &["consents", client]) => {
                if !user.sessions.remove(client) {
                    return missing("Consent nor offline token not found");
                }
            }
            _ => return missing("HTTP 404 Not Found"),
        }
        Response::status(204)
    }
}

impl Service for Keycloak {
    fn answer(&mut self, asked: &Asked) -> Response {
        match asked.route()[..] {
            ["POST", "realms", "master" | "app", "protocol", "openid-connect", "token"] => {
                self.issuer.issue_to_client(asked)
            }
            [_, "realms", ..] => missing("Realm does not exist"),
            [_, "admin", ..] if !self.issuer.accepts(asked) => Response::status(401),
            ["GET", "admin", "realms", "app", "attack-detection", "brute-force", "users", _] => {
                json_response(200, json!({"disabled": self.locks_out}))
            }
            ["GET", "admin", "realms", "app", "users"] => {
                let found = self.users.iter().filter(|(id, user)| {
                    asked.field("username") == Some(id)
                        && (asked.field("enabled") != Some("true") || !user.is_blocked)
                });
                json_response(200, found.map(|(id, _)| json!({"id": id})).collect())
            }
            [_, "admin", "realms", "app", "users", id, ref rest @ ..] => self.act(asked, id, rest),
            [_, "admin", "realms", ..] => missing("Realm not found."),
            _ => missing("HTTP 404 Not Found"),
        }
    }
}

impl Imitation for Keycloak {
    const KIND: &str = "keycloak";

    fn settings(url: &str) -> Value {
        json!({"url": url, "realm": "app", "client_id": "oblivio", "client_secret": SECRET})
    }

    fn mistakes(url: &str) -> Vec<Value> {
        vec![
            json!({"url": format!("{url}/auth")}),
            json!({"realm": "other"}),
            json!({"realm": "other", "client_realm": "master"}),
            json!({"client_secret": "wrong-for-tests"}),
        ]
    }

    with_users!();
}
