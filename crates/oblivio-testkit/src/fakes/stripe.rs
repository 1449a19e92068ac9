//! Stripe's customers and subscriptions.

use std::collections::{BTreeMap, HashMap};

use serde_json::{Value, json};

use super::{Asked, Service, json_response};
use crate::Response;

/// The service, under `/v1`.
#[derive(Default)]
pub struct Stripe {
    /// Its subscriptions, by id.
    pub subscriptions: BTreeMap<String, Subscription>,
    is_deleted: BTreeMap<String, bool>,
    /// For each idempotency key, what was asked and what was answered.
    answered: HashMap<String, ((String, Vec<u8>), Response)>,
}

/// A subscription at [`Stripe`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Subscription {
    /// Whose it is.
    pub customer: String,
    /// Such as `active`, `trialing` or `canceled`.
    pub status: &'static str,
    /// Whether it ends instead of renewing.
    pub cancel_at_period_end: bool,
    /// The behaviour of `pause_collection`, if it is paused.
    pub pause: Option<String>,
}

impl Stripe {
    /// The key that it accepts.
    pub const KEY: &str = "stripe-key-for-tests";

    /// Adds a customer with these active subscriptions.
    pub fn add_customer(&mut self, id: &str, subscriptions: &[&str]) {
        self.is_deleted.insert(id.to_owned(), false);
        let active = Subscription {
            customer: id.to_owned(),
            status: "active",
            cancel_at_period_end: false,
            pause: None,
        };
        self.subscriptions.extend(subscriptions.iter().map(|id| (id.to_string(), active.clone())));
    }

    /// Whether the customer was added and has not been deleted.
    pub fn has_customer(&self, id: &str) -> bool {
        self.is_deleted.get(id) == Some(&false)
    }

    /// Whether the subscription would be charged when its period ends.
    pub fn would_renew(&self, subscription: &str) -> bool {
        self.subscriptions.get(subscription).is_some_and(|it| {
            matches!(it.status, "active" | "trialing" | "past_due" | "unpaid")
                && !it.cancel_at_period_end
                && it.pause.is_none()
        })
    }

    fn list(&self, asked: &Asked) -> Value {
        let limit = asked.field("limit").and_then(|n| n.parse().ok()).unwrap_or(10).min(100);
        let mut listed = self.subscriptions.iter().filter(|(id, it)| {
            it.status != "canceled"
                && asked.field("customer").is_none_or(|customer| customer == it.customer)
                && asked.field("starting_after").is_none_or(|after| id.as_str() > after)
        });
        let data: Vec<_> = listed.by_ref().take(limit).map(|(id, it)| it.json(id)).collect();
        json!({"object": "list", "data": data, "has_more": listed.next().is_some()})
    }

    fn act(&mut self, asked: &Asked) -> Option<Response> {
        let body = match asked.route()[..] {
            ["GET", "v1", "customers", id] if *self.is_deleted.get(id)? => {
                json!({"object": "customer", "id": id, "deleted": true})
            }
            ["GET", "v1", "customers", id] => json!({"object": "customer", "id": id}),
            ["DELETE", "v1", "customers", id] => {
                *self.is_deleted.get_mut(id).filter(|is_deleted| !**is_deleted)? = true;
                let theirs = self.subscriptions.values_mut().filter(|it| it.customer == id);
                theirs.for_each(|it| it.status = "canceled");
                json!({"object": "customer", "id": id, "deleted": true})
            }
            ["GET", "v1", "subscriptions"] => self.list(asked),
            ["GET", "v1", "subscriptions", id] => self.subscriptions.get(id)?.json(id),
            ["POST", "v1", "subscriptions", id] => {
                let subscription = self.subscriptions.get_mut(id)?;
                if subscription.status == "canceled" {
                    return Some(error(400, None, "A canceled subscription cannot be updated"));
                }
                if let Some(behavior) = asked.field("pause_collection[behavior]") {
                    subscription.pause = Some(behavior.to_owned());
                } else if asked.field("pause_collection") == Some("") {
                    subscription.pause = None;
                }
                subscription.json(id)
            }
            _ => return Some(error(404, None, "Unrecognized request URL")),
        };
        Some(json_response(200, body))
    }
}

impl Service for Stripe {
    fn answer(&mut self, asked: &Asked) -> Response {
        if asked.bearer() != Some(Self::KEY) {
            let key = asked.bearer().unwrap_or_default();
            return error(401, None, &format!("Invalid API Key provided: {key}"));
        }
        let request = asked.request;
        let missing =
            || error(404, Some("resource_missing"), &format!("No such {}", request.target));
        let Some(key) = asked.header("idempotency-key").filter(|_| request.method == "POST") else {
            return self.act(asked).unwrap_or_else(missing);
        };
        let question = (request.target.clone(), request.body.clone());
        match self.answered.get(key) {
            Some((first, response)) if *first == question => response.clone(),
            Some(_) => error(400, None, "The idempotency key was used with other parameters"),
            None => {
                let response = self.act(asked).unwrap_or_else(missing);
                self.answered.insert(key.to_owned(), (question, response.clone()));
                response
            }
        }
    }
}

impl Subscription {
    fn json(&self, id: &str) -> Value {
        json!({
            "object": "subscription",
            "id": id,
            "customer": self.customer,
            "status": self.status,
            "cancel_at_period_end": self.cancel_at_period_end,
            "pause_collection": self.pause.as_ref().map(|behavior| json!({"behavior": behavior})),
        })
    }
}

fn error(status: u16, code: Option<&str>, message: &str) -> Response {
    let error = json!({"type": "invalid_request_error", "code": code, "message": message});
    json_response(status, json!({"error": error}))
}
