//! What every request shares.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::Request;
use axum::http::StatusCode;
use jiff::Timestamp;
use oblivio::server::{Languages, ServerPolicy, ServerState};
use oblivio::{
    CaseFilter, Error, Export, ExportOptions, Oblivio, Origin, RequestFilter, RequestLine, Summary,
    Whom,
};
use oblivio_http::{Problem, Result};
use serde::Serialize;
use tokio::sync::Semaphore;
use tokio_util::task::TaskTracker;

use crate::limits::{self, Limits};
use crate::mail::Mailer;
use crate::metrics::Metrics;
use crate::settings::Settings;
use crate::token_check::TokenCheck;

/// Each takes a connection to the application's database, and one to the state.
const CALLS_AT_ONCE: usize = 8;
/// Requests without an API key have a limit of their own, so that they cannot keep staff waiting.
const PUBLIC_CALLS_AT_ONCE: usize = 4;
/// Each keeps a connection to the state for as long as its client takes.
const DOWNLOADS_AT_ONCE: usize = 16;

/// A request that could change something, or that failed. It has no id, key or token in it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Served {
    /// When it was answered.
    pub at: Timestamp,
    /// Its method.
    pub method: String,
    /// Its route, as in `/v1/subjects/{id}/hold`.
    pub route: String,
    /// The answer's status.
    pub status: u16,
    /// The name of the API key that it came with.
    pub api_key: Option<String>,
    /// What failed, if the fault is the server's.
    pub error: Option<String>,
}

pub(crate) type Shared = Arc<App>;

pub(crate) struct App {
    pub oblivio: Oblivio,
    pub policy: ServerPolicy,
    pub state: ServerState,
    pub token_check: TokenCheck,
    pub settings: Settings,
    pub languages: Languages,
    pub mailer: Option<Mailer>,
    pub limits: Limits,
    pub metrics: Metrics,
    /// Work that goes on although its client has gone, and that a shutdown waits for.
    pub tasks: TaskTracker,
    pub calls: Arc<Semaphore>,
    pub public_calls: Arc<Semaphore>,
    pub downloads: Arc<Semaphore>,
    tap_locks: [tokio::sync::Mutex<()>; 16],
    pub logger: Box<dyn Fn(&Served) + Send + Sync>,
}

impl App {
    pub async fn open(oblivio: Oblivio) -> std::result::Result<Self, Error> {
        let policy = ServerPolicy::of(&oblivio);
        let settings = Settings::read(&policy)?;
        let mailer = policy.mail.as_ref().map(|mail| Mailer::smtp(mail, settings.url.as_deref()));
        let mailer = mailer.transpose()?;
        let token_check = TokenCheck::open(&oblivio, &policy).await?;
        Ok(Self {
            state: ServerState::new(&token_check.gate),
            limits: Limits::new(&policy),
            policy,
            metrics: Metrics::default(),
            tasks: TaskTracker::new(),
            calls: Arc::new(Semaphore::new(CALLS_AT_ONCE)),
            public_calls: Arc::new(Semaphore::new(PUBLIC_CALLS_AT_ONCE)),
            downloads: Arc::new(Semaphore::new(DOWNLOADS_AT_ONCE)),
            tap_locks: Default::default(),
            languages: ServerPolicy::languages(&oblivio)?,
            logger: Box::new(|_| {}),
            oblivio,
            token_check,
            settings,
            mailer,
        })
    }

    pub fn now(&self) -> Timestamp {
        self.oblivio.now()
    }

    /// The lock of a link or a form, with which a second tap waits for the first.
    pub fn lock_for(&self, token: &str) -> &tokio::sync::Mutex<()> {
        &self.tap_locks[token.bytes().map(usize::from).sum::<usize>() % self.tap_locks.len()]
    }

    pub fn warn(&self, detail: impl Into<String>) {
        self.oblivio.warn(detail);
    }

    /// Whoever asks is not known yet, so only the log gets the cause.
    pub fn cannot_check_key(&self, error: &Error) -> Problem {
        self.token_check.warn_throttled(error.to_string());
        Problem::unavailable("the API key cannot be checked just now; the server's log says why")
    }

    pub fn client(&self, request: &Request) -> Option<IpAddr> {
        limits::client(request.extensions(), request.headers(), &self.settings.proxies)
    }

    /// Up to `limit` cases, and the id after which the next page begins, if there is one.
    pub async fn page_of_cases(
        &self,
        mut filter: CaseFilter,
        limit: usize,
    ) -> Result<(Vec<Summary>, Option<String>)> {
        filter.limit = Some(limit);
        let cases = self.state.cases(&filter).await?;
        (filter.after, filter.limit) = (cases.last().and_then(|last| last.case.clone()), Some(1));
        let has_more = cases.len() == limit && !self.state.cases(&filter).await?.is_empty();
        Ok((cases, filter.after.filter(|_| has_more)))
    }

    /// The same for the requests of the report.
    pub async fn page_of_requests(
        &self,
        mut filter: RequestFilter,
        limit: usize,
    ) -> Result<(Vec<RequestLine>, Option<String>)> {
        filter.limit = Some(limit + 1);
        let mut lines = self.state.requests(&filter).await?;
        let has_more = lines.len() > limit;
        lines.truncate(limit);
        let next = lines.last().filter(|_| has_more).map(|last| last.case.clone());
        Ok((lines, next))
    }

    pub async fn request_export(&self, whom: Whom, options: &ExportOptions) -> Result<Export> {
        match self.policy.exports {
            true => Ok(self.oblivio.request_export(whom, options).await?),
            false => Err(Problem::new(
                StatusCode::CONFLICT,
                "the policy has no [export]; `oblivio init --update` drafts it",
            )),
        }
    }

    pub async fn approve(&self, case: String, origin: &Origin) -> Result<Summary> {
        let mut summaries = self.oblivio.approve(&[Whom::Case(case)], origin).await?;
        Ok(summaries.pop().unwrap_or_default().into_result()?)
    }
}

/// The person, by way of a route or a page.
pub(crate) fn owner(is_guest: bool, way: &str) -> Origin {
    Origin::default()
        .by(format!("{}, {way}", if is_guest { "the guest" } else { "the account's owner" }))
}
