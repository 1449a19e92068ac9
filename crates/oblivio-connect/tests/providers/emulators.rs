//! The services that can be installed: Google's emulator of Firebase, and moto for Cognito.

use std::cell::RefCell;
use std::collections::HashMap;
use std::time::Duration;

use oblivio_connect::http::Http;
use oblivio_testkit::{FirebaseEmulator, Moto};
use serde_json::{Value, json};

use crate::harness::{Harness, Seen, Step, UNTOUCHED, parts, wait};

/// A new user's `validSince`. The emulator honours old refresh tokens, so only this shows a revoke.
const LONG_AGO: &str = "1000";
const PASSWORD: &str = "Passw0rd-for-tests";

fn http() -> Http {
    Http::new(Duration::from_secs(60)).unwrap()
}

pub struct Emulator {
    host: String,
    http: Http,
}

impl Emulator {
    fn call(&self, action: &str, body: Value) -> Value {
        let (host, project) = (&self.host, FirebaseEmulator::PROJECT);
        let url = format!("http://{host}/identitytoolkit.googleapis.com/v1/projects/{project}");
        let request = self.http.client.post(format!("{url}/accounts{action}"));
        wait(self.http.send(request.bearer_auth("owner").json(&body))).unwrap().json().unwrap()
    }
}

impl Harness for Emulator {
    const KIND: &str = "firebase";

    fn begin() -> Option<Self> {
        Some(Self { host: FirebaseEmulator::shared().unwrap()?.host(), http: http() })
    }

    fn settings(&self) -> Value {
        json!({"emulator": self.host, "project": FirebaseEmulator::PROJECT, "timeout": "60s"})
    }

    /// It makes up any project or tenant that it is asked about, but it issues no tokens.
    fn mistakes(&self) -> Vec<Value> {
        let url = format!("http://{}", self.host);
        vec![json!({"emulator": null, "url": url, "key": crate::fakes::service_account(&url)})]
    }

    fn add(&self, id: &str) {
        self.call("", json!({"localId": id}));
        self.call(":update", json!({"localId": id, "validSince": LONG_AGO}));
    }

    fn block(&self, id: &str) {
        self.call(":update", json!({"localId": id, "disableUser": true}));
    }

    fn see(&self, id: &str) -> Option<Seen> {
        self.call(":lookup", json!({"localId": [id]}))["users"].get(0).map(|user| Seen {
            is_blocked: user["disabled"] == true,
            is_signed_in: user["validSince"] == LONG_AGO,
        })
    }
}

pub struct Pool {
    url: String,
    http: Http,
    id: Value,
    client: Value,
    refresh_tokens: RefCell<HashMap<String, Value>>,
}

impl Pool {
    fn call(&self, operation: &str, mut body: Value) -> Option<Value> {
        body["UserPoolId"] = self.id.clone();
        // moto reads the service and the region from this, and does not check it.
        let signature = "AWS4-HMAC-SHA256 Credential=test/20260101/eu-west-1/cognito-idp/\
                         aws4_request, SignedHeaders=host, Signature=0";
        let request = (self.http.client.post(&self.url).header("authorization", signature))
            .header("content-type", "application/x-amz-json-1.1")
            .header("x-amz-target", format!("AWSCognitoIdentityProviderService.{operation}"));
        let reply = wait(self.http.send_once(request.body(body.to_string()))).unwrap();
        assert!(!reply.status.is_server_error(), "{operation}");
        reply.status.is_success().then(|| reply.value())
    }

    fn sign_in(&self, flow: &str, with: Value) -> Option<Value> {
        let body = json!({"ClientId": self.client, "AuthFlow": flow, "AuthParameters": with});
        self.call("AdminInitiateAuth", body)
    }
}

impl Harness for Pool {
    const KIND: &str = "cognito";

    fn begin() -> Option<Self> {
        let mut pool = Self {
            url: Moto::shared().unwrap()?.endpoint(),
            http: http(),
            id: Value::Null,
            client: Value::Null,
            refresh_tokens: RefCell::default(),
        };
        let mut made = pool.call("CreateUserPool", json!({"PoolName": "app"})).unwrap();
        pool.id = made["UserPool"]["Id"].take();
        made = pool.call("CreateUserPoolClient", json!({"ClientName": "web"})).unwrap();
        pool.client = made["UserPoolClient"]["ClientId"].take();
        Some(pool)
    }

    fn settings(&self) -> Value {
        json!({
            "url": self.url,
            "user_pool": self.id,
            "access_key_id": "test",
            "secret_access_key": "secret-for-tests",
            "timeout": "60s",
        })
    }

    fn mistakes(&self) -> Vec<Value> {
        vec![json!({"user_pool": "eu-west-1_other"})]
    }

    fn add(&self, id: &str) {
        self.call("AdminCreateUser", json!({"Username": id})).unwrap();
        let password = json!({"Username": id, "Password": PASSWORD, "Permanent": true});
        self.call("AdminSetUserPassword", password).unwrap();
        let with = json!({"USERNAME": id, "PASSWORD": PASSWORD});
        let tokens = self.sign_in("ADMIN_USER_PASSWORD_AUTH", with).unwrap();
        let token = tokens["AuthenticationResult"]["RefreshToken"].clone();
        self.refresh_tokens.borrow_mut().insert(id.to_owned(), token);
    }

    fn block(&self, id: &str) {
        self.call("AdminDisableUser", json!({"Username": id})).unwrap();
    }

    fn see(&self, id: &str) -> Option<Seen> {
        let user = self.call("AdminGetUser", json!({"Username": id}))?;
        let with = json!({"REFRESH_TOKEN": self.refresh_tokens.borrow()[id]});
        let is_signed_in = self.sign_in("REFRESH_TOKEN_AUTH", with).is_some();
        Some(Seen { is_blocked: user["Enabled"] == false, is_signed_in })
    }
}

#[test]
fn moto_finds_a_user_by_sub() {
    let Some(pool) = Pool::begin() else { return };
    let (provider, name, other) = (pool.provider(), pool.user("ann"), pool.user("bob"));
    let user = pool.call("AdminGetUser", json!({"Username": name})).unwrap();
    let sub = user["UserAttributes"].as_array().unwrap().iter().find(|it| it["Name"] == "sub");
    let sub = sub.unwrap()["Value"].as_str().unwrap();

    assert_eq!(parts(&*provider, sub), ["account"]);
    Step::Delete.take(&*provider, sub, &[]).unwrap();
    assert_eq!((pool.see(&name), pool.see(&other)), (None, UNTOUCHED));
}
