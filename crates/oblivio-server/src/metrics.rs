//! `/metrics`: what the state says now, and what this process has counted. No label names anyone.

use axum::http::StatusCode;
use jiff::Timestamp;
use oblivio::CaseState;
use oblivio::server::Counters;
use oblivio_http::{Problem, Result};
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::registry::Registry;

pub(crate) const MEDIA_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

pub(crate) const STATES: [CaseState; 6] = [
    CaseState::Unconfirmed,
    CaseState::Pending,
    CaseState::Erasing,
    CaseState::Settling,
    CaseState::Closed,
    CaseState::Cancelled,
];

type Label<T> = (&'static str, T);

#[derive(Default)]
pub(crate) struct Metrics {
    answers: Family<[Label<String>; 2], Counter>,
    decisions: Family<[Label<&'static str>; 1], Counter>,
    mails: Family<[Label<&'static str>; 1], Counter>,
}

impl Metrics {
    pub fn count_answer(&self, route: &str, status: StatusCode) {
        self.answers
            .get_or_create(&[("route", route.to_owned()), ("status", status.as_str().to_owned())])
            .inc();
    }

    /// Counts what the gate said, and passes it on.
    pub fn count_decision<T>(&self, decision: Result<T>) -> Result<T> {
        let word = match &decision {
            Ok(_) => "admitted",
            Err(problem) if problem.status().is_server_error() => "undecided",
            Err(problem) => problem.reason.unwrap_or("invalid"),
        };
        self.decisions.get_or_create(&[("decision", word)]).inc();
        decision
    }

    pub fn count_mail(&self, outcome: &'static str) {
        self.mails.get_or_create(&[("outcome", outcome)]).inc();
    }
}

fn gauge(number: u64) -> Gauge {
    let gauge = Gauge::default();
    gauge.set(number.try_into().unwrap_or(i64::MAX));
    gauge
}

fn gauges<'a>(
    label: &'static str,
    counts: impl Iterator<Item = (&'a str, Option<&'a u64>)>,
) -> Family<[Label<String>; 1], Gauge> {
    let family = Family::<_, Gauge>::default();
    for (name, count) in counts {
        // The encoder writes a value as it is given.
        let name = name.replace('\\', r"\\").replace('"', "\\\"").replace('\n', r"\n");
        family.get_or_create(&[(label, name)]).set(count.map_or(0, |count| *count as i64));
    }
    family
}

/// `outlets` are the names of the policy's stores and providers.
pub(crate) fn text(
    metrics: &Metrics,
    counters: &Counters,
    outlets: &[String],
    now: Timestamp,
) -> Result<String> {
    let mut registry = Registry::with_prefix("oblivio");
    let cases = STATES.iter().map(|state| (state.name(), counters.cases.get(state)));
    let attention = counters.attention.iter().map(|(kind, count)| (kind.as_str(), Some(count)));
    let outlets = outlets.iter().map(|name| (name.as_str(), counters.failing.get(name)));
    let overdue = counters
        .overdue_since
        .map_or(0, |since| now.duration_since(since).unsigned_abs().as_secs());
    registry.register("cases", "Cases by state", gauges("state", cases));
    registry.register(
        "attention_cases",
        "Cases that cannot go on, by the kind of reason",
        gauges("kind", attention),
    );
    registry.register(
        "failing_cases",
        "Cases that wait for a store or a provider that fails",
        gauges("store", outlets),
    );
    registry.register(
        "oldest_overdue_seconds",
        "How long the oldest unfinished erasure has been due",
        gauge(overdue),
    );
    registry.register(
        "requests_past_deadline",
        "Open erasures and exports whose deadline has passed",
        gauge(counters.past_deadline),
    );
    registry.register(
        "requests_near_deadline",
        "Open erasures and exports whose deadline is within seven days",
        gauge(counters.near_deadline),
    );
    registry.register(
        "undelivered_events",
        "Deliveries of events that are outstanding",
        gauge(counters.undelivered),
    );
    registry.register(
        "wrong_clock",
        "1 while a worker has stopped because clocks disagree",
        gauge(counters.wrong_clock.is_some().into()),
    );
    registry.register(
        "gate_decisions",
        "What the gate of this process has said",
        metrics.decisions.clone(),
    );
    registry.register(
        "http_responses",
        "Answers of this process, but for the gate's",
        metrics.answers.clone(),
    );
    registry.register("mails", "Mails of the deletion page", metrics.mails.clone());
    let mut text = String::new();
    let encoded = prometheus_client::encoding::text::encode(&mut text, &registry);
    encoded.map(|()| text).map_err(|error| Problem::unavailable(error.to_string()))
}
