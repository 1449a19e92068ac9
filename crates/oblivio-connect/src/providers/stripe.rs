//! Stripe, where the id is a customer's and suspending stops renewals.

use std::collections::HashSet;

use futures_util::future::BoxFuture;
use reqwest::{Method, RequestBuilder, Url};
use secrecy::{ExposeSecret, SecretString};
use serde::Deserialize;

use super::success::accepted;
use super::{Abilities, Call, Presence, Provider};
use crate::http::{Http, Reply, segment, under};
use crate::{Error, Kind, Result, Settings};

pub(super) const KIND: Kind<dyn Provider> =
    Kind { name: "stripe", required: &["key"], optional: &["account", "url", "timeout"], open };

/// Invoices that fall due during the pause are voided, so none is collected after a cancel.
const VOID: &str = "void";
const NOBODY: &str = "cus_oblivio_check";

struct Stripe {
    http: Http,
    base: Url,
    key: SecretString,
    account: Option<String>,
}

#[derive(Deserialize)]
struct Customer {
    #[serde(rename = "id")]
    _id: String,
    #[serde(default)]
    deleted: bool,
}

#[derive(Deserialize)]
struct Page {
    data: Vec<Subscription>,
    has_more: bool,
}

#[derive(Deserialize)]
struct Subscription {
    id: String,
    customer: String,
    status: String,
    #[serde(default)]
    cancel_at_period_end: bool,
    pause_collection: Option<Pause>,
}

#[derive(Deserialize)]
struct Pause {
    behavior: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Change {
    Pause,
    Resume,
}

fn open(settings: &Settings) -> Result<Box<dyn Provider>> {
    Ok(Box::new(Stripe {
        http: Http::of(settings)?,
        base: settings.base_url("url", Some("https://api.stripe.com/v1"))?,
        key: settings.secret("key")?,
        account: settings.optional("account")?,
    }))
}

fn is_transient(reply: &Reply) -> bool {
    match reply.header("stripe-should-retry") {
        Some(advice) => advice == "true",
        None => reply.is_transient() || reply.status == 409,
    }
}

impl Subscription {
    fn has_ended(&self) -> bool {
        matches!(self.status.as_str(), "canceled" | "incomplete_expired")
    }

    /// A status that is new to us counts as one that renews.
    fn would_renew(&self) -> bool {
        !self.has_ended()
            && !matches!(self.status.as_str(), "incomplete" | "paused")
            && !self.cancel_at_period_end
            && self.pause_collection.is_none()
    }
}

impl Stripe {
    fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let request = self.http.client.request(method, under(&self.base, path));
        let request = request.bearer_auth(self.key.expose_secret());
        match &self.account {
            Some(account) => request.header("stripe-account", account),
            None => request,
        }
    }

    /// None if there is no such object.
    async fn call(&self, request: RequestBuilder) -> Result<Option<Reply>> {
        let reply = self.http.send_judged(request, is_transient).await?;
        let body = reply.value();
        let message = body["error"]["message"].as_str().unwrap_or_default();
        match body["error"]["code"].as_str() {
            Some("resource_missing") if message.contains("a similar object exists in") => {
                Err(Error::outage(
                    "the key is for test mode and the id for live mode, or the reverse; \
                     check `key`",
                ))
            }
            Some("resource_missing") if reply.status == 404 => Ok(None),
            code => accepted(reply, code).map(Some),
        }
    }

    /// Whether the customer is gone after this request.
    async fn is_gone(&self, method: Method, id: &str) -> Result<bool> {
        let reply = self.call(self.request(method, &format!("customers/{}", segment(id)?))).await?;
        reply.map_or(Ok(true), |reply| Ok(reply.json::<Customer>()?.deleted))
    }

    async fn page(&self, query: &[(&str, &str)]) -> Result<Page> {
        let reply = self.call(self.request(Method::GET, "subscriptions").query(query)).await?;
        reply.ok_or_else(|| Error::new("it would not list subscriptions; try again later"))?.json()
    }

    async fn renewing(&self, customer: &str) -> Result<Vec<String>> {
        let (mut renewing, mut cursors, mut after) = (Vec::new(), HashSet::new(), None::<String>);
        loop {
            let mut query = vec![("customer", customer), ("limit", "100")];
            query.extend(after.as_deref().map(|after| ("starting_after", after)));
            let Page { data, has_more } = self.page(&query).await?;
            after = data.last().map(|last| last.id.clone());
            let theirs = data.into_iter().filter(|it| it.customer == customer);
            renewing.extend(theirs.filter(Subscription::would_renew).map(|it| it.id));
            if !has_more {
                return Ok(renewing);
            }
            if after.is_none() || !cursors.insert(after.clone()) {
                return Err(Error::outage("its list of subscriptions never ends; check the URL"));
            }
        }
    }

    /// Whether a subscription still has to be paused, or still has our pause on it.
    async fn needs_change(&self, path: &str, change: Change) -> Result<bool> {
        let reply = self.call(self.request(Method::GET, path)).await?;
        let Some(reply) = reply else { return Ok(false) };
        let subscription: Subscription = reply.json()?;
        let pause = subscription.pause_collection.as_ref();
        let is_pausing = change == Change::Pause;
        Ok(!subscription.has_ended()
            && pause.map_or(is_pausing, |pause| !is_pausing && pause.behavior == VOID))
    }

    async fn change_all(&self, call: Call<'_>, change: Change) -> Result<()> {
        let field = match change {
            Change::Pause => ("pause_collection[behavior]", VOID),
            Change::Resume => ("pause_collection", ""),
        };
        let mut result = Ok(());
        for id in call.parts {
            let id = segment(id)?;
            let path = format!("subscriptions/{id}");
            if !self.needs_change(&path, change).await? {
                continue;
            }
            let request = (self.request(Method::POST, &path).form(&[field]))
                .header("idempotency-key", format!("{}-{id}", call.idempotency_key));
            match self.call(request).await {
                Err(error) if error.is_outage() => return Err(error),
                // One that has just ended refuses every change. One that fails must not leave the rest to renew.
                Err(error) if self.needs_change(&path, change).await? => result = Err(error),
                _ => {}
            }
        }
        result
    }
}

impl Provider for Stripe {
    fn check(&self) -> BoxFuture<'_, Result<()>> {
        Box::pin(async {
            self.is_gone(Method::GET, NOBODY).await?;
            self.page(&[("limit", "1")]).await.map(drop)
        })
    }

    fn look_up<'a>(&'a self, id: &'a str) -> BoxFuture<'a, Result<Presence>> {
        Box::pin(async move {
            if self.is_gone(Method::GET, id).await? {
                return Ok(Presence::Absent);
            }
            self.renewing(id).await.map(Presence::Present)
        })
    }

    fn suspend<'a>(&'a self, call: Call<'a>) -> BoxFuture<'a, Result<()>> {
        Box::pin(self.change_all(call, Change::Pause))
    }

    fn reinstate<'a>(&'a self, call: Call<'a>) -> BoxFuture<'a, Result<()>> {
        Box::pin(self.change_all(call, Change::Resume))
    }

    fn revoke_sessions<'a>(&'a self, _: Call<'a>) -> BoxFuture<'a, Result<()>> {
        Box::pin(async { Err(Error::new("it has no sessions to end")) })
    }

    fn delete<'a>(&'a self, call: Call<'a>) -> BoxFuture<'a, Result<()>> {
        Box::pin(async move {
            let is_gone = self.is_gone(Method::DELETE, call.id).await?;
            is_gone.then_some(()).ok_or_else(|| {
                Error::outage("it did not say that the customer is deleted; check the URL")
            })
        })
    }

    fn abilities(&self) -> Abilities {
        Abilities::BILLING
    }
}
