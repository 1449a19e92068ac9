//! A fake of each service, written from its documentation.

/// The methods of [`Imitation`] for a fake that keeps [`Users`] in `self.users`.
macro_rules! with_users {
    () => {
        fn add(&mut self, id: &str) {
            self.users.insert(id.to_owned(), super::User::new(id, 2));
        }

        fn block(&mut self, id: &str) {
            self.users.get_mut(id).unwrap().is_blocked = true;
        }

        fn see(&self, id: &str) -> Option<crate::harness::Seen> {
            self.users.get(id).map(|user| crate::harness::Seen {
                is_blocked: user.is_blocked,
                is_signed_in: !user.sessions.is_empty(),
            })
        }
    };
}

mod apple;
mod auth0;
mod clerk;
mod cognito;
mod firebase;
mod keycloak;
mod supabase;

use std::collections::{BTreeMap, BTreeSet};

use oblivio_testkit::Response;
use oblivio_testkit::fakes::{Asked, json_response};
use serde_json::{Value, json};

use crate::harness::{Imitation, Seen};

pub use apple::Apple;
pub use auth0::Auth0;
pub use clerk::Clerk;
pub use cognito::Cognito;
pub use firebase::{Firebase, service_account};
pub use keycloak::Keycloak;
pub use oblivio_testkit::fakes::{Rest, Stripe};
pub use supabase::Supabase;

const SECRET: &str = "secret-for-tests";

type Users = BTreeMap<String, User>;

pub struct User {
    pub is_blocked: bool,
    pub sessions: BTreeSet<String>,
}

impl User {
    pub fn new(id: &str, sessions: usize) -> Self {
        Self { is_blocked: false, sessions: (0..sessions).map(|n| format!("{n}:{id}")).collect() }
    }
}

/// Hands out access tokens, and accepts the last one.
#[derive(Default)]
pub struct Issuer {
    pub issued: usize,
    pub token: Option<String>,
}

impl Issuer {
    fn issue(&mut self) -> Response {
        self.issued += 1;
        self.token = Some(format!("token-for-tests-{}", self.issued));
        json_response(200, json!({"access_token": self.token, "expires_in": 300}))
    }

    fn issue_to_client(&mut self, asked: &Asked) -> Response {
        let fields = ["grant_type", "client_id", "client_secret"].map(|name| asked.field(name));
        if fields == ["client_credentials", "oblivio", SECRET].map(Some) {
            return self.issue();
        }
        json_response(401, json!({"error": "unauthorized_client"}))
    }

    fn accepts(&self, asked: &Asked) -> bool {
        self.token.is_some() && asked.bearer() == self.token.as_deref()
    }
}

impl Imitation for Rest {
    const KIND: &str = "rest";

    fn settings(url: &str) -> Value {
        let exists = json!({"path": "/auth/user/{id}", "blocked": {"status": "suspended"}});
        json!({"url": format!("{url}/v1"), "key": Self::KEY, "exists": exists})
    }

    fn mistakes(url: &str) -> Vec<Value> {
        vec![json!({"url": format!("{url}/v2")}), json!({"key": "wrong-for-tests"})]
    }

    fn add(&mut self, id: &str) {
        self.add_user(id);
    }

    fn block(&mut self, id: &str) {
        self.users.get_mut(id).unwrap().is_suspended = true;
    }

    fn see(&self, id: &str) -> Option<Seen> {
        let user = self.users.get(id)?;
        Some(Seen { is_blocked: user.is_suspended, is_signed_in: user.sessions > 0 })
    }
}

impl Imitation for Stripe {
    const KIND: &str = "stripe";

    fn settings(url: &str) -> Value {
        json!({"url": format!("{url}/v1"), "key": Self::KEY})
    }

    fn mistakes(url: &str) -> Vec<Value> {
        Rest::mistakes(url)
    }

    fn add(&mut self, id: &str) {
        self.add_customer(id, &[&format!("sub_a_{id}"), &format!("sub_b_{id}")]);
    }

    fn block(&mut self, id: &str) {
        let theirs = self.subscriptions.values_mut().filter(|it| it.customer == id);
        theirs.for_each(|it| it.pause = Some("void".to_owned()));
    }

    fn see(&self, id: &str) -> Option<Seen> {
        let [a, b] = ["a", "b"].map(|which| self.would_renew(&format!("sub_{which}_{id}")));
        assert_eq!(a, b, "only one of two subscriptions was changed");
        self.has_customer(id).then_some(Seen { is_blocked: !a, is_signed_in: true })
    }
}
