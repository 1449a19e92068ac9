//! One tenant of Firebase Authentication, with Google's exchange of a signed assertion for a token.

use jsonwebtoken::{Algorithm, DecodingKey, Validation};
use oblivio_testkit::Response;
use oblivio_testkit::fakes::{Asked, Service, json_response};
use serde_json::{Value, json};

use super::{Issuer, Users};
use crate::harness::Imitation;

const EMAIL: &str = "oblivio@app.iam.test";

#[derive(Default)]
pub struct Firebase {
    users: Users,
    pub issuer: Issuer,
}

/// The key of a service account whose tokens come from `url`.
pub fn service_account(url: &str) -> String {
    let key = json!({
        "project_id": "app",
        "client_email": EMAIL,
        "private_key": include_str!("../keys/rsa.pem"),
        "token_uri": format!("{url}/token"),
    });
    key.to_string()
}

fn is_our_account(asked: &Asked) -> bool {
    let key = DecodingKey::from_rsa_pem(include_bytes!("../keys/rsa.pub")).unwrap();
    let mut rules = Validation::new(Algorithm::RS256);
    rules.set_audience(&[format!("http://{}/token", asked.header("host").unwrap())]);
    let assertion = asked.field("assertion").unwrap_or_default();
    asked.field("grant_type") == Some("urn:ietf:params:oauth:grant-type:jwt-bearer")
        && jsonwebtoken::decode::<Value>(assertion, &key, &rules).is_ok_and(|assertion| {
            assertion.claims["iss"] == EMAIL
                && assertion.claims["scope"] == "https://www.googleapis.com/auth/identitytoolkit"
        })
}

impl Firebase {
    fn act(&mut self, action: &str, body: &Value) -> Option<Value> {
        if action == "accounts:lookup" {
            let user = body["localId"][0].as_str().and_then(|id| self.users.get(id));
            return Some(
                user.map_or(json!({}), |it| json!({"users": [{"disabled": it.is_blocked}]})),
            );
        }
        let id = body["localId"].as_str()?;
        let user = self.users.get_mut(id)?;
        user.is_blocked = body["disableUser"].as_bool().unwrap_or(user.is_blocked);
        user.sessions.retain(|_| !body["validSince"].is_string());
        if action == "accounts:delete" {
            self.users.remove(id);
        }
        Some(json!({}))
    }
}

impl Service for Firebase {
    fn answer(&mut self, asked: &Asked) -> Response {
        let error = |status, message| json_response(status, json!({"error": {"message": message}}));
        match asked.route()[..] {
            ["POST", "token"] if is_our_account(asked) => self.issuer.issue(),
            ["POST", "token"] => json_response(400, json!({"error": "invalid_grant"})),
            _ if !self.issuer.accepts(asked) => error(401, "Request had invalid credentials."),
            ["POST", "v1", "projects", "app", "tenants", "shop", action] => {
                let body = self.act(action, &asked.json);
                body.map_or_else(|| error(400, "USER_NOT_FOUND"), |body| json_response(200, body))
            }
            ["POST", "v1", "projects", "app", ..] => error(400, "TENANT_NOT_FOUND : no such"),
            ["POST", "v1", "projects", ..] => error(400, "CONFIGURATION_NOT_FOUND"),
            _ => Response::status(404),
        }
    }
}

impl Imitation for Firebase {
    const KIND: &str = "firebase";

    fn settings(url: &str) -> Value {
        json!({"url": format!("{url}/v1"), "key": service_account(url), "tenant": "shop"})
    }

    fn mistakes(url: &str) -> Vec<Value> {
        vec![
            json!({"url": format!("{url}/v2")}),
            json!({"project": "other"}),
            json!({"tenant": "other"}),
            json!({"key": service_account(url).replace(EMAIL, "other@app.iam.test")}),
        ]
    }

    with_users!();
}
