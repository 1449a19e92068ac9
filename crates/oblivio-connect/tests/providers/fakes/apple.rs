//! Sign in with Apple. A user is a refresh token.

use jsonwebtoken::{Algorithm, DecodingKey, Validation};
use oblivio_testkit::Response;
use oblivio_testkit::fakes::{Asked, Service, json_response};
use serde_json::{Value, json};

use super::Users;
use crate::harness::Imitation;

#[derive(Default)]
pub struct Apple {
    users: Users,
}

fn is_our_client(asked: &Asked) -> bool {
    let key = DecodingKey::from_ec_pem(include_bytes!("../keys/ec.pub")).unwrap();
    let mut rules = Validation::new(Algorithm::ES256);
    rules.set_audience(&["https://appleid.apple.com"]);
    let secret = asked.field("client_secret").unwrap_or_default();
    jsonwebtoken::decode::<Value>(secret, &key, &rules).is_ok_and(|secret| {
        secret.header.kid.as_deref() == Some("KEY1")
            && secret.claims["iss"] == "TEAM1"
            && secret.claims["sub"] == "test.example.app"
            && secret.claims["iat"].is_u64()
            && asked.field("client_id") == Some("test.example.app")
    })
}

impl Service for Apple {
    fn answer(&mut self, asked: &Asked) -> Response {
        let error = |code| json_response(400, json!({"error": code}));
        match asked.route()[..] {
            ["POST", "auth", _] if !is_our_client(asked) => error("invalid_client"),
            ["POST", "auth", "token"] => error("invalid_grant"),
            ["POST", "auth", "revoke"] => {
                match ["token", "token_type_hint"].map(|f| asked.field(f)) {
                    [Some(token), Some("refresh_token")] => {
                        self.users.remove(token);
                        Response::status(200)
                    }
                    _ => error("invalid_request"),
                }
            }
            _ => Response::status(404),
        }
    }
}

impl Imitation for Apple {
    const KIND: &str = "apple";

    fn settings(url: &str) -> Value {
        json!({
            "url": url,
            "client_id": "test.example.app",
            "team_id": "TEAM1",
            "key_id": "KEY1",
            "key_file": "keys/ec.pem",
        })
    }

    fn mistakes(url: &str) -> Vec<Value> {
        vec![json!({"url": format!("{url}/v2")}), json!({"team_id": "TEAM2"})]
    }

    with_users!();
}
