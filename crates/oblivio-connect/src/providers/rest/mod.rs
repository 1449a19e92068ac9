//! Any service with an HTTP API and a route for each step.

mod credentials;
mod fields;
mod look_up;
mod not_found;
mod placeholders;
mod poll;
mod presets;
mod route;

use futures_util::future::BoxFuture;
use reqwest::Url;
use reqwest::header::HeaderMap;
use serde_json::json;
use sha2::{Digest, Sha256};

use self::fields::Field;
use self::look_up::LookUp;
use self::not_found::NotFound;
use self::placeholders::{FOUND, ID, Placeholder, Values};
use self::poll::Poll;
use self::route::{Defaults, Route, strings, table};
use super::success::accepted;
use super::{Abilities, Call, Completion, JobState, Outline, Presence, Provider};
use crate::http::{Http, Reply};
use crate::{Error, Kind, Result, Settings};

const KIND: Kind<dyn Provider> = Kind {
    name: "rest",
    required: &["url"],
    optional: &[
        "key",
        "user",
        "headers",
        "values",
        "suspend",
        "reinstate",
        "revoke",
        "delete",
        "exists",
        "find",
        "poll",
        "not_found",
        "lift_any_ban",
        "timeout",
    ],
    open,
};

struct Rest {
    http: Http,
    base: Url,
    headers: HeaderMap,
    values: Values,
    suspension: Option<Suspension>,
    revoke: Option<Route>,
    delete: Route,
    /// Where a 2xx to `delete` lists what failed.
    delete_errors: Option<Field>,
    look_up: Option<LookUp>,
    poll: Option<Poll>,
    not_found: NotFound,
}

struct Suspension {
    suspend: Route,
    reinstate: Route,
}

/// `rest` itself, and its presets.
pub(super) fn kinds() -> impl Iterator<Item = Kind<dyn Provider>> {
    [KIND].into_iter().chain(presets::kinds())
}

/// None if the kind is not one of [`kinds`].
pub(super) fn outline(kind: &str, given: &Settings) -> Option<Outline> {
    let settings = match presets::named(kind) {
        Some(preset) => preset.expand(given).values,
        None if kind == KIND.name => given.values.clone(),
        None => return None,
    };
    let is = |key, truth: bool| settings.get(key).is_some_and(|value| *value == truth);
    let inner = |step, key| settings.get(step).and_then(|lines| lines.get(key));
    let mut placeholders = settings.values().flat_map(strings).flat_map(Placeholder::all_in);
    Some(Outline {
        only_deletes: kind != KIND.name,
        may_lift_bans: !is("suspend", false)
            && !is("lift_any_ban", true)
            && inner("exists", "blocked").is_none(),
        ignores_case: inner("find", "ignore_case").is_some_and(|it| *it == true)
            || placeholders.any(|it| it.lowers_id()),
        lacks_credentials: kind == KIND.name
            && !credentials::KEYS.iter().any(|key| settings.contains_key(*key)),
    })
}

fn open(settings: &Settings) -> Result<Box<dyn Provider>> {
    settings.flag("lift_any_ban")?;
    let values = Values::read(settings)?;
    let is_off = |key| settings.values.get(key).is_some_and(|value| *value == false);
    let route = |key, default| Route::read(key, table(settings, key, &[])?, default, &values);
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
    let look_up = LookUp::read(settings, &values)?;
    let delete = table(settings, "delete", &["errors"])?;
    let about = if look_up.as_ref().is_some_and(LookUp::finds_ids) { FOUND } else { ID };
    let deletion = Defaults { about, ..Defaults::new("DELETE", "/auth/user/delete/{id}") };
    Ok(Box::new(Rest {
        http: Http::of(settings)?,
        base: settings.base_url("url", None)?,
        headers: credentials::headers(settings)?,
        suspension,
        revoke: (!is_off("revoke")).then(revoke).transpose()?,
        delete: Route::read("delete", delete, deletion, &values)?,
        delete_errors: delete.map_or(Ok(None), |lines| Field::read("delete", lines, "errors"))?,
        look_up,
        poll: Poll::read(settings, &values)?,
        not_found: NotFound::read(settings.values.get("not_found"))?,
        values,
    }))
}

impl Rest {
    /// None if there is no such user.
    async fn call(&self, route: &Route, id: &str, key: Option<&str>) -> Result<Option<Reply>> {
        let mut request =
            route.request(&self.http, &self.base, &self.values, id)?.headers(self.headers.clone());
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
        if self.look_up.is_some() && call.parts.is_empty() {
            return Ok(());
        }
        self.step(route, call).await
    }

    fn finds_ids(&self) -> bool {
        self.look_up.as_ref().is_some_and(LookUp::finds_ids)
    }

    /// Deletes the call's user or, with `find`, its parts. Returns the jobs to poll.
    async fn delete_each(&self, call: Call<'_>) -> Result<Vec<String>> {
        let key = call.idempotency_key;
        let targets = match self.finds_ids() {
            true => Vec::from_iter(call.parts.iter().map(|found| {
                (found.as_str(), format!("{key}-{}", hex::encode(&Sha256::digest(found)[..8])))
            })),
            false => vec![(call.id, key.to_owned())],
        };
        let mut jobs = Vec::new();
        for (target, key) in targets {
            let reply = self.call(&self.delete, target, Some(&key)).await?;
            if let Some((errors, reply)) = self.delete_errors.as_ref().zip(reply.as_ref())
                && errors.is_set(&reply.value())
            {
                return Err(Error::new("it accepted the deletion, but reported errors with it"));
            }
            if let Some(poll) = &self.poll {
                jobs.extend(poll.job(target, reply.as_ref())?);
            }
        }
        Ok(jobs)
    }
}

impl Provider for Rest {
    fn check(&self) -> BoxFuture<'_, Result<()>> {
        Box::pin(async {
            if let Some(look_up) = &self.look_up {
                return self.look_up(&look_up.probe).await.map(drop);
            }
            let request = self.http.client.get(self.base.clone());
            let reply = self.http.send(request.headers(self.headers.clone())).await?;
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
            let Some(look_up) = &self.look_up else { return Ok(Presence::Unknown) };
            let reply = self.call(&look_up.route, id, None).await?;
            reply.map_or(Ok(Presence::Absent), |reply| look_up.presence(&reply, id))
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
        Box::pin(async move {
            let presence = if self.finds_ids() { Some(self.look_up(call.id).await?) } else { None };
            let found = if let Some(Presence::Present(ids)) = presence { ids } else { Vec::new() };
            self.delete_each(Call { parts: &found, ..call }).await.map(drop)
        })
    }

    fn completion(&self) -> Completion {
        let later = |poll: &Poll| Completion::Later { every: poll.every };
        self.poll.as_ref().map_or(Completion::AtOnce, later)
    }

    fn start_deletion<'a>(&'a self, call: Call<'a>) -> BoxFuture<'a, Result<Vec<String>>> {
        Box::pin(self.delete_each(call))
    }

    fn job_state<'a>(&'a self, job: &'a str) -> BoxFuture<'a, Result<JobState>> {
        Box::pin(async move {
            let Some(poll) = &self.poll else { return Ok(JobState::Failed) };
            let reply = self.call(&poll.route, job, None).await?;
            reply.map_or(Ok(JobState::Failed), |reply| poll.state(&reply, job))
        })
    }

    fn abilities(&self) -> Abilities {
        Abilities {
            suspends: self.suspension.is_some(),
            revokes: self.revoke.is_some(),
            bills: false,
        }
    }
}
