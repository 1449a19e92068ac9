//! A user pool of Cognito. It checks whose signature a request has, not whether it is right.

use oblivio_testkit::Response;
use oblivio_testkit::fakes::{Asked, Service, json_response};
use serde_json::{Value, json};

use super::{SECRET, Users};
use crate::harness::Imitation;

const POOL: &str = "eu-west-1_pool";

#[derive(Default)]
pub struct Cognito {
    users: Users,
}

impl Cognito {
    /// The `sub` of the user named `Google_1`.
    pub const SUB: &str = "7d8ca528-4931-4254-9273-ea5ee853f271";

    fn act(&mut self, asked: &Asked) -> Result<Value, &'static str> {
        let signature = asked.header("authorization").unwrap_or_default();
        if !signature.contains("Credential=KEYID/")
            || !signature.contains("/eu-west-1/cognito-idp/")
        {
            return Err("UnrecognizedClientException");
        }
        let target = asked.header("x-amz-target").filter(|_| asked.route() == ["POST", ""]);
        let operation = target.and_then(|it| it.strip_prefix("AWSCognitoIdentityProviderService."));
        let operation = operation.ok_or("UnknownOperationException")?;
        if asked.json["UserPoolId"] != POOL {
            return Err("ResourceNotFoundException");
        }
        if operation == "ListUsers" {
            let is_asked = asked.json["Filter"] == format!("sub = \"{}\"", Self::SUB);
            return Ok(match self.users.get("Google_1").filter(|_| is_asked) {
                None => json!({"Users": []}),
                Some(_) if asked.json["PaginationToken"] != "next" => {
                    json!({"Users": [], "PaginationToken": "next"})
                }
                Some(user) => {
                    json!({"Users": [{"Username": "Google_1", "Enabled": !user.is_blocked}]})
                }
            });
        }
        let name = asked.json["Username"].as_str().unwrap_or_default();
        let user = self.users.get_mut(name).ok_or("com.amazonaws#UserNotFoundException")?;
        match operation {
            "AdminGetUser" => return Ok(json!({"Username": name, "Enabled": !user.is_blocked})),
            "AdminDisableUser" => user.is_blocked = true,
            "AdminEnableUser" => user.is_blocked = false,
            "AdminUserGlobalSignOut" => user.sessions.clear(),
            "AdminDeleteUser" => drop(self.users.remove(name)),
            _ => return Err("UnknownOperationException"),
        }
        Ok(json!({}))
    }
}

impl Service for Cognito {
    fn answer(&mut self, asked: &Asked) -> Response {
        match self.act(asked) {
            Ok(body) => json_response(200, body),
            Err(kind) => {
                json_response(400, json!({"__type": kind, "message": asked.json.to_string()}))
            }
        }
    }
}

impl Imitation for Cognito {
    const KIND: &str = "cognito";

    fn settings(url: &str) -> Value {
        json!({"url": url, "user_pool": POOL, "access_key_id": "KEYID", "secret_access_key": SECRET})
    }

    fn mistakes(url: &str) -> Vec<Value> {
        vec![
            json!({"url": format!("{url}/v2")}),
            json!({"user_pool": "eu-west-1_other"}),
            json!({"access_key_id": "OTHER"}),
        ]
    }

    with_users!();
}
