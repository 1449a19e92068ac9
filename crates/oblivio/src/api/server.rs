//! What a long-running server needs beyond the handle's calls.

use std::collections::BTreeMap;
use std::sync::Arc;

use futures_util::future::BoxFuture;
use jiff::Timestamp;
use oblivio_core::map::Map;
use oblivio_core::policy::serving::{Auth, Mail, Page, Serve};
use oblivio_core::time::Period;
use oblivio_language::Languages;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value as Json;

use super::Oblivio;
use crate::case::{CaseFilter, CaseState, Hold, RequestFilter, RequestLine};
use crate::commands::{self, AccountDetails, AccountRef, AccountStatus, FindBy, ListedHold};
use crate::error::{Answer, Error, Result};
use crate::gate::{Batcher, ConnectionCache, Gate, batcher};
use crate::report::Summary;
use crate::source::{Need, Planned};
use crate::state::{ApiKey, Counters, DueMail, State};

/// The session that asks for a deletion is a ticket for its case, or for `None` until that is open.
const ASKED: &str = "the session that asked for a deletion";

/// The parts of the policy that a server acts on, as they were written. Read a value that may be
/// `env:NAME` with [`secret`](crate::server::secret).
#[derive(Clone)]
#[non_exhaustive]
pub struct ServerPolicy {
    /// `[auth]`: how the application's tokens are checked.
    pub auth: Option<Auth>,
    /// `[mail]`: how the deletion page sends mail.
    pub mail: Option<Mail>,
    /// `[page]`: the deletion page's words and limits.
    pub page: Page,
    /// `[serve]`: the server's address, proxies and limits.
    pub serve: Serve,
    /// How long a request can be cancelled, unless it asks for another window.
    pub cancel_window: Period,
    /// Whether a request writes to the account's row to suspend it.
    pub suspends: bool,
    /// Whether it has `[export]`.
    pub exports: bool,
    /// Whether a rule points at an identifier, so that a guest can have rows.
    pub has_guests: bool,
    /// The names of the stores and providers, as in `stores.uploads`.
    pub outlets: Vec<String>,
}

impl ServerPolicy {
    /// Copies them from the policy that the handle has read.
    pub fn of(oblivio: &Oblivio) -> Self {
        let policy = oblivio.context.policy();
        Self {
            auth: policy.auth.clone(),
            mail: policy.mail.clone(),
            page: policy.page.clone(),
            serve: policy.serve.clone(),
            cancel_window: policy.lifecycle.cancel_window,
            suspends: policy.suspends(),
            exports: policy.exports(),
            has_guests: policy.points_at_identifiers(),
            outlets: policy.outlets.iter().map(|outlet| outlet.name.value.clone()).collect(),
        }
    }

    /// Reads the built-in languages, and the files in `page.translations`.
    pub fn languages(oblivio: &Oblivio) -> Result<Languages> {
        oblivio.context.config.languages()
    }
}

/// The state, on connections that stay open between requests.
///
/// It caches no answer, so what any process has committed counts on the next call. A *ticket* is
/// stored, expires and can be spent. A *token* holds its content itself, and never expires. Both
/// are encrypted, and open only for the `purpose` that they were made for.
pub struct ServerState {
    cache: Arc<ConnectionCache>,
    api_keys: Batcher<String, Option<Arc<ApiKey>>>,
}

impl ServerState {
    /// Shares the connections of `gate`. It must be called inside a Tokio runtime.
    pub fn new(gate: &Gate) -> Self {
        let cache = Arc::clone(gate.cache());
        let api_keys = batcher!(cache, |secrets| authenticate(&cache, &secrets).await);
        Self { cache, api_keys }
    }

    /// The API key that `secret` is, unless it is revoked. Calls that come together share a read.
    pub fn authenticate(&self, secret: &str) -> BoxFuture<'_, Result<Option<Arc<ApiKey>>>> {
        Box::pin(self.api_keys.ask(secret.to_owned()))
    }

    /// The API key that has this [digest](ApiKey::digest), unless it is revoked.
    pub fn api_key_by_digest(
        &self,
        digest: [u8; 32],
    ) -> BoxFuture<'_, Result<Option<Arc<ApiKey>>>> {
        Box::pin(async move {
            Ok(self.cache.state().await?.api_keys_by(&[digest]).await?.pop().map(Arc::new))
        })
    }

    /// Stores `content` for whoever brings the returned ticket before `until`.
    pub async fn issue_ticket(
        &self,
        purpose: &str,
        content: &(impl Serialize + Sync),
        until: Timestamp,
    ) -> Result<String> {
        self.issue_json(purpose, to_json(content)?, until).await
    }

    /// The same under a ticket that the caller has chosen, in the place of what that stood for.
    pub async fn keep_ticket(
        &self,
        purpose: &str,
        ticket: &str,
        content: &(impl Serialize + Sync),
        until: Timestamp,
    ) -> Result<()> {
        self.state().await?.keep_ticket(purpose, ticket, content, until).await
    }

    /// What a ticket stands for, unless it has expired or is spent.
    pub async fn read_ticket<T: DeserializeOwned>(
        &self,
        purpose: &str,
        ticket: &str,
    ) -> Result<Option<T>> {
        self.read_json(purpose, ticket).await?.map(from_json).transpose()
    }

    /// The same, and spends the ticket. Of any number of callers, one gets the content.
    pub async fn spend_ticket<T: DeserializeOwned>(
        &self,
        purpose: &str,
        ticket: &str,
    ) -> Result<Option<T>> {
        self.spend_json(purpose, ticket).await?.map(from_json).transpose()
    }

    /// Has a ticket stand for other content, for the rest of its time.
    pub async fn change_ticket(
        &self,
        purpose: &str,
        ticket: &str,
        content: &(impl Serialize + Sync),
    ) -> Result<()> {
        self.state().await?.change_ticket(purpose, ticket, content).await
    }

    /// Deletes the tickets that have expired. Call it now and then.
    pub fn drop_expired_tickets(&self) -> BoxFuture<'_, Result<()>> {
        Box::pin(async { self.cache.state().await?.drop_expired_tickets().await })
    }

    /// `content` as a token that nobody can read or forge.
    pub async fn seal(&self, purpose: &str, content: &(impl Serialize + Sync)) -> Result<String> {
        self.state().await?.data_key.token(purpose, content)
    }

    /// What [`seal`](Self::seal) was given for this purpose. `None` for any other text.
    pub async fn unseal<T: DeserializeOwned>(
        &self,
        purpose: &str,
        token: &str,
    ) -> Result<Option<T>> {
        Ok(self.state().await?.data_key.open_token(purpose, token))
    }

    /// Counts cases and events, for monitoring.
    pub fn counters(&self) -> BoxFuture<'_, Result<Counters>> {
        Box::pin(self.cache.read(|| async { self.cache.state().await?.counters().await }))
    }

    /// Runs `request`, and knows the secret `session` as its asker until `until`. The request ends
    /// the session, and an answer that got lost must not take the undo with it. With the outer error,
    /// the request has not run.
    pub async fn request_in_session(
        &self,
        session: &str,
        until: Timestamp,
        request: impl Future<Output = Result<Summary>>,
    ) -> Result<Result<Summary>> {
        self.keep_ticket(ASKED, session, &None::<String>, until).await?;
        let requested = request.await;
        let case = requested.as_ref().ok().and_then(|summary| summary.case.as_deref());
        // A request that opened no case leaves a ticket for none.
        let kept = self.keep_ticket(ASKED, session, &case.or(Some("")), until).await;
        kept.unwrap_or_else(|error| self.cache.context.warn(error.to_string()));
        Ok(requested)
    }

    /// Whether `session` has [asked](Self::request_in_session) for the case of this account.
    pub async fn has_asked(&self, session: &str, account: &Summary) -> Result<bool> {
        let asked: Option<Option<String>> = self.read_ticket(ASKED, session).await?;
        Ok(asked
            .is_some_and(|case| case.is_none() || account.case.is_none() || case == account.case))
    }

    /// As [`Oblivio::cases`].
    pub fn cases<'a>(&'a self, filter: &'a CaseFilter) -> BoxFuture<'a, Result<Vec<Summary>>> {
        Box::pin(
            self.cache.read(move || async move {
                commands::cases_in(&*self.state().await?, filter).await
            }),
        )
    }

    /// As [`Oblivio::requests`].
    pub fn requests<'a>(
        &'a self,
        filter: &'a RequestFilter,
    ) -> BoxFuture<'a, Result<Vec<RequestLine>>> {
        Box::pin(self.cache.read(move || async move {
            commands::requests_in(&*self.state().await?, filter).await
        }))
    }

    /// Up to 20 live accounts that have `text` as an identifier, each with its own spelling of it.
    /// It may read the whole table of accounts.
    pub fn find_accounts<'a>(
        &'a self,
        text: &'a str,
        by: FindBy,
    ) -> BoxFuture<'a, Result<Vec<(AccountRef, String)>>> {
        Box::pin(async move {
            let state = self.state().await?;
            commands::find_accounts(&self.cache.context, &state, text, by).await
        })
    }

    /// Where the guest who gave this identifier stands. `None` if an account has it, or if nothing is
    /// stored under it. It may read whole tables.
    pub fn find_guest<'a>(&'a self, text: &'a str) -> BoxFuture<'a, Result<Option<Summary>>> {
        Box::pin(async move {
            commands::find_guest(&self.cache.context, &*self.state().await?, text).await
        })
    }

    /// Takes the next mail that is due, about a request that is done. It comes again later unless it is
    /// [forgotten](Self::forget_mail), for three days at most.
    pub fn take_mail(&self) -> BoxFuture<'_, Result<Option<DueMail>>> {
        Box::pin(async { self.state().await?.take_mail().await })
    }

    /// Drops the address of a mail that was sent, or never can be.
    pub fn forget_mail<'a>(&'a self, mail: &'a DueMail) -> BoxFuture<'a, Result<()>> {
        Box::pin(async { self.state().await?.forget_mail(&mail.request).await })
    }

    /// Where the account with this id stands. The error [is not found](Error::is_not_found) if no
    /// row, case or hold has the id.
    pub fn account_status<'a>(&'a self, id: &'a str) -> BoxFuture<'a, Result<AccountStatus>> {
        Box::pin(async move {
            let state = self.state().await?;
            commands::account_status(&self.cache.context, &state, id).await
        })
    }

    /// The same, with how its row stands now and all that has happened to it.
    pub fn account_details<'a>(&'a self, id: &'a str) -> BoxFuture<'a, Result<AccountDetails>> {
        Box::pin(async move {
            commands::account_details(&self.cache.context, &*self.state().await?, id).await
        })
    }

    /// The same for whichever account has the id that this case is about. If that is not known to be
    /// the case's own, the case is among its [other cases](AccountDetails::other_cases).
    pub fn account_of_case<'a>(&'a self, case: &'a str) -> BoxFuture<'a, Result<AccountDetails>> {
        Box::pin(async move {
            commands::account_of_case(&self.cache.context, &*self.state().await?, case).await
        })
    }

    /// These holds as a list may show them, without naming their accounts.
    pub fn describe_holds<'a>(
        &'a self,
        holds: &'a [Hold],
    ) -> BoxFuture<'a, Result<Vec<ListedHold>>> {
        Box::pin(async move {
            commands::describe_holds(&self.cache.context, &*self.state().await?, holds).await
        })
    }

    /// If this case is cancelled, the id and the state of a later one of the same account that is not.
    pub fn newer_case<'a>(
        &'a self,
        case: &'a str,
    ) -> BoxFuture<'a, Result<Option<(String, CaseState)>>> {
        Box::pin(async move {
            commands::newer_case(&self.cache.context, &*self.state().await?, case).await
        })
    }

    /// The policy as a map of tables, and why it does not fit the schema, if it does not.
    pub fn policy_map(&self) -> BoxFuture<'_, Result<(Map, Option<Error>)>> {
        Box::pin(async {
            let context = &self.cache.context;
            let Planned { plan, misfit } = Planned::fetch(context, Need::Outline).await?;
            Ok((Map::of(&plan, &context.policy().outlets), misfit))
        })
    }

    fn state(&self) -> Answer<'_, Arc<State>> {
        Box::pin(self.cache.state())
    }

    fn issue_json<'a>(
        &'a self,
        purpose: &'a str,
        content: Json,
        until: Timestamp,
    ) -> Answer<'a, String> {
        Box::pin(async move { self.state().await?.issue_ticket(purpose, &content, until).await })
    }

    fn read_json<'a>(&'a self, purpose: &'a str, ticket: &'a str) -> Answer<'a, Option<Json>> {
        Box::pin(
            self.cache
                .read(move || async move { self.state().await?.ticket(purpose, ticket).await }),
        )
    }

    fn spend_json<'a>(&'a self, purpose: &'a str, ticket: &'a str) -> Answer<'a, Option<Json>> {
        Box::pin(async move { self.state().await?.spend_ticket(purpose, ticket).await })
    }
}

fn to_json(content: &impl Serialize) -> Result<Json> {
    serde_json::to_value(content)
        .map_err(|_| Error::argument("a ticket's content cannot be written as JSON"))
}

fn from_json<T: DeserializeOwned>(content: Json) -> Result<T> {
    serde_json::from_value(content)
        .map_err(|_| Error::general("a ticket holds another type than the one that was asked for"))
}

async fn authenticate(
    cache: &ConnectionCache,
    secrets: &[String],
) -> Result<Vec<Option<Arc<ApiKey>>>> {
    let state = cache.state().await?;
    // Nearly all of them are the same one.
    let mut digests = BTreeMap::new();
    for secret in secrets {
        digests.entry(secret).or_insert_with(|| state.api_key_digest(secret));
    }
    let keys = state.api_keys_by(&Vec::from_iter(digests.values().copied())).await?;
    let keys: Vec<_> = keys.into_iter().map(Arc::new).collect();
    Ok(secrets
        .iter()
        .map(|secret| keys.iter().find(|key| key.digest == Some(digests[secret])).cloned())
        .collect())
}
