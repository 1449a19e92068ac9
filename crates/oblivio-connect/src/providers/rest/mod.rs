//! Any service with a bearer key and a route for each step.

mod answers;
mod route;

use futures_util::future::BoxFuture;
use reqwest::Url;
use secrecy::{ExposeSecret, SecretString};
use serde_json::json;

use self::answers::{Blocked, NotFound};
use self::route::{Defaults, Route, table};
use super::success::accepted;
use super::{Abilities, Call, Presence, Provider};
use crate::http::{Http, Reply};
use crate::{Error, Kind, Result, Settings};

pub(super) const KIND: Kind<dyn Provider> = Kind {
    name: "rest",
    required: &["url", "key"],
    optional: &[
        "suspend",
        "reinstate",
        "revoke",
        "delete",
        "exists",
        "not_found",
        "lift_any_ban",
        "timeout",
    ],
    open,
};

struct Rest {
    http: Http,
    base: Url,
    key: SecretString,
    suspension: Option<Suspension>,
    revoke: Option<Route>,
    delete: Route,
    exists: Option<Exists>,
    not_found: NotFound,
}

struct Suspension {
    suspend: Route,
    reinstate: Route,
}

struct Exists {
    route: Route,
    blocked: Option<Blocked>,
    /// The id that `check` looks up.
    probe: String,
}

/// Whether it suspends without seeing who is blocked already, and the policy has not accepted that.
pub(super) fn may_lift_bans(settings: &Settings) -> bool {
    let is = |key, truth: bool| settings.values.get(key).is_some_and(|value| *value == truth);
    let sees_blocks = settings.values.get("exists").is_some_and(|it| it.get("blocked").is_some());
    !(is("suspend", false) || sees_blocks || is("lift_any_ban", true))
}

fn open(settings: &Settings) -> Result<Box<dyn Provider>> {
    settings.flag("lift_any_ban")?;
    let is_off = |key| settings.values.get(key).is_some_and(|value| *value == false);
    let route = |key, default| Route::read(key, table(settings, key, &[])?, default);
    let update = |status| Defaults {
        body: Some(json!({"status": status})),
        ..Defaults::new("PATCH", "/auth/user/update/{id}")
    };
    let suspension = match (is_off("suspend"), settings.values.contains_key("reinstate")) {
        (true, true) => return Err(Error::new("`suspend` is false; remove `reinstate`")),
        (true, false) => None,
        (false, false) if settings.values.contains_key("suspend") => {
            return Err(Error::new(
                "`suspend` has a route of its own; give `reinstate` too, to undo it",
            ));
        }
        (false, _) => Some(Suspension {
            suspend: route("suspend", update("suspended"))?,
            reinstate: route("reinstate", update("active"))?,
        }),
    };
    let revoke =
        || route("revoke", Defaults::new("POST", "/auth/session/revoke_all_for_user/{id}"));
    Ok(Box::new(Rest {
        http: Http::of(settings)?,
        base: settings.base_url("url", None)?,
        key: settings.secret("key")?,
        suspension,
        revoke: (!is_off("revoke")).then(revoke).transpose()?,
        delete: route("delete", Defaults::new("DELETE", "/auth/user/delete/{id}"))?,
        exists: Exists::read(settings)?,
        not_found: NotFound::read(settings.values.get("not_found"))?,
    }))
}

impl Exists {
    fn read(settings: &Settings) -> Result<Option<Self>> {
        let lines = table(settings, "exists", &["blocked", "probe"])?;
        let Some(lines) = lines else { return Ok(None) };
        let probe = lines.get("probe").map_or(Some("0"), |probe| probe.as_str());
        let exists = Self {
            route: Route::read("exists", Some(lines), Defaults::new("GET", ""))?,
            blocked: lines.get("blocked").map(Blocked::read).transpose()?,
            probe: probe.ok_or_else(|| Error::new("`exists.probe` must be text"))?.to_owned(),
        };
        if !matches!(exists.route.method.as_str(), "GET" | "POST") {
            return Err(Error::new("`exists` must change nothing; its `method` is GET or POST"));
        }
        Ok(Some(exists))
    }
}

impl Rest {
    /// None if there is no such user.
    async fn call(&self, route: &Route, id: &str, key: Option<&str>) -> Result<Option<Reply>> {
        let mut request =
            route.request(&self.http, &self.base, id)?.bearer_auth(self.key.expose_secret());
        if let Some(key) = key {
            request = request.header("idempotency-key", key);
        }
        let reply = self.http.send(request).await?;
        if self.not_found.matches(&reply) {
            return Ok(None);
        }
        if reply.status == 404 {
            return Err(Error::new(
                "it answered 404 without saying that the user is missing; check `url` and \
                 the path, or set `not_found` to how the service reports a missing user",
            ));
        }
        // An unknown service's codes could be anything, an id too.
        accepted(reply, None).map(Some)
    }

    async fn step(&self, route: Option<&Route>, call: Call<'_>) -> Result<()> {
        let route = route.ok_or_else(|| Error::new("the policy switches this step off"))?;
        self.call(route, call.id, Some(call.idempotency_key)).await.map(drop)
    }

    async fn change_access(&self, route: Option<&Route>, call: Call<'_>) -> Result<()> {
        // No part was active, so someone else blocked the user. Without a look-up, nobody can know
        // that.
        if self.exists.is_some() && call.parts.is_empty() {
            return Ok(());
        }
        self.step(route, call).await
    }
}

impl Provider for Rest {
    fn check(&self) -> BoxFuture<'_, Result<()>> {
        Box::pin(async {
            if let Some(exists) = &self.exists {
                return self.look_up(&exists.probe).await.map(drop);
            }
            let request = self.http.client.get(self.base.clone());
            let reply = self.http.send(request.bearer_auth(self.key.expose_secret())).await?;
            // The bare URL need not be a route, so a 404 or a redirect says nothing.
            if reply.is_transient() || reply.status == 401 {
                Err(reply.error(None))
            } else {
                Ok(())
            }
        })
    }

    fn look_up<'a>(&'a self, id: &'a str) -> BoxFuture<'a, Result<Presence>> {
        Box::pin(async move {
            let Some(exists) = &self.exists else { return Ok(Presence::Unknown) };
            let reply = self.call(&exists.route, id, None).await?;
            let Some(reply) = reply else { return Ok(Presence::Absent) };
            let is_blocked = exists.blocked.as_ref().map(|blocked| blocked.matches(&reply));
            Ok(Presence::account(is_blocked.transpose()?.unwrap_or(false)))
        })
    }

    fn suspend<'a>(&'a self, call: Call<'a>) -> BoxFuture<'a, Result<()>> {
        Box::pin(self.change_access(self.suspension.as_ref().map(|routes| &routes.suspend), call))
    }

    fn reinstate<'a>(&'a self, call: Call<'a>) -> BoxFuture<'a, Result<()>> {
        Box::pin(self.change_access(self.suspension.as_ref().map(|routes| &routes.reinstate), call))
    }

    fn revoke_sessions<'a>(&'a self, call: Call<'a>) -> BoxFuture<'a, Result<()>> {
        Box::pin(self.step(self.revoke.as_ref(), call))
    }

    fn delete<'a>(&'a self, call: Call<'a>) -> BoxFuture<'a, Result<()>> {
        Box::pin(self.step(Some(&self.delete), call))
    }

    fn abilities(&self) -> Abilities {
        Abilities {
            suspends: self.suspension.is_some(),
            revokes: self.revoke.is_some(),
            bills: false,
        }
    }
}
