//! What every request shares.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::Request;
use jiff::Timestamp;
use oblivio::desk::{self, Desk};
use oblivio::{CaseFilter, Error, Oblivio, Origin, Summary, Whom};
use oblivio_core::policy::Policy;
use oblivio_http::{Problem, Result};
use tokio::sync::Semaphore;
use tokio_util::task::TaskTracker;

use crate::checkpoint::Checkpoint;
use crate::intake::Served;
use crate::limits::{self, Limits};
use crate::mail::Mailer;
use crate::metrics::Metrics;
use crate::settings::Settings;

/// Each takes a connection to the application's database, and one to the state.
const CALLS_AT_ONCE: usize = 8;
/// Strangers have turns of their own, so that they cannot keep staff waiting.
const PUBLIC_CALLS_AT_ONCE: usize = 4;

pub(crate) type Shared = Arc<App>;

pub(crate) struct App {
    pub oblivio: Oblivio,
    pub desk: Desk,
    pub checkpoint: Checkpoint,
    pub settings: Settings,
    pub mailer: Option<Mailer>,
    pub limits: Limits,
    pub metrics: Metrics,
    /// Work that goes on although its client has gone, and that a shutdown waits for.
    pub tasks: TaskTracker,
    pub calls: Arc<Semaphore>,
    pub public_calls: Arc<Semaphore>,
    pub logger: Box<dyn Fn(&Served) + Send + Sync>,
}

impl App {
    pub async fn open(oblivio: Oblivio) -> std::result::Result<Self, Error> {
        let policy = desk::policy(&oblivio);
        let settings = Settings::read(policy)?;
        let mailer = policy.mail.as_ref().map(|mail| Mailer::smtp(mail, settings.url.as_deref()));
        let mailer = mailer.transpose()?;
        let checkpoint = Checkpoint::open(&oblivio).await?;
        Ok(Self {
            desk: Desk::new(&checkpoint.gate),
            limits: Limits::new(policy),
            metrics: Metrics::default(),
            tasks: TaskTracker::new(),
            calls: Arc::new(Semaphore::new(CALLS_AT_ONCE)),
            public_calls: Arc::new(Semaphore::new(PUBLIC_CALLS_AT_ONCE)),
            logger: Box::new(|_| {}),
            oblivio,
            checkpoint,
            settings,
            mailer,
        })
    }

    pub fn policy(&self) -> &Policy {
        desk::policy(&self.oblivio)
    }

    pub fn now(&self) -> Timestamp {
        self.oblivio.now()
    }

    pub fn warn(&self, detail: impl Into<String>) {
        self.oblivio.warn(detail);
    }

    /// Whoever asks is not known yet, so only the log gets the cause.
    pub fn cannot_check_key(&self, error: &Error) -> Problem {
        self.checkpoint.complain(error.to_string());
        Problem::unavailable("the key cannot be checked just now; the server's log says why")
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
        let cases = self.oblivio.cases(&filter).await?;
        (filter.after, filter.limit) = (cases.last().and_then(|last| last.case.clone()), Some(1));
        let has_more = cases.len() == limit && !self.oblivio.cases(&filter).await?.is_empty();
        Ok((cases, filter.after.filter(|_| has_more)))
    }

    pub async fn approve(&self, case: String, origin: &Origin) -> Result<Summary> {
        let mut summaries = self.oblivio.approve(&[Whom::Case(case)], origin).await?;
        Ok(summaries.pop().unwrap_or_default().into_result()?)
    }

    pub async fn request_own(&self, id: &str, origin: Origin) -> Result<Summary> {
        self.oblivio.request_own(id, origin).await.map_err(Problem::for_the_person)
    }
}

/// The person, by way of a route or a page.
pub(crate) fn owner(way: &str) -> Origin {
    Origin::default().by(format!("the account's owner, {way}"))
}
