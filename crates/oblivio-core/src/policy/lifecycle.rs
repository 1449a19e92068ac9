//! Reads `[lifecycle]` and `[events]`.

use jiff::{Timestamp, ToSpan};

use super::reader::{Node, Reader};
use super::{Name, Outlet};
use crate::finding::Span;
use crate::time::Period;

/// The periods and the approval limits of a case.
#[derive(Clone, Debug)]
pub struct Lifecycle {
    /// How long a request can be cancelled.
    pub cancel_window: Period,
    /// How soon after it arrives a request must be answered.
    pub deadline: Period,
    /// The longest that a token issued earlier stays valid.
    pub token_lifetime: Period,
    has_own_token_lifetime: bool,
    /// Where the window is set, or else the deadline.
    pub(crate) window_span: Option<Span>,
    /// The worker begins no more erasures than this in an hour without approval.
    pub most_cases_per_hour: Option<u64>,
    /// The worker deletes no more rows of other people in one case than this without approval.
    pub most_others: Option<u64>,
}

impl Default for Lifecycle {
    fn default() -> Self {
        Self {
            cancel_window: Period(14.days()),
            deadline: Period(1.month()),
            token_lifetime: Period(1.hour()),
            has_own_token_lifetime: false,
            window_span: None,
            most_cases_per_hour: None,
            most_others: None,
        }
    }
}

impl Lifecycle {
    /// Unless the policy gives `token_lifetime`, makes it as long as these providers' tokens last.
    pub(super) fn allow_for(&mut self, outlets: &[Outlet]) {
        if !self.has_own_token_lifetime {
            let lifetimes = outlets.iter().filter_map(Outlet::token_lifetime);
            let longest = lifetimes.max_by_key(|lifetime| lifetime.end(Timestamp::UNIX_EPOCH));
            self.token_lifetime = longest.unwrap_or(self.token_lifetime);
        }
    }
}

/// How the application is told what happens.
#[derive(Clone, Debug)]
pub struct Events {
    /// The webhook's URL and secret, either of which may be `env:NAME`.
    pub webhook: Option<(String, String)>,
    /// Whether events are kept for a subscriber in Rust, even by processes that have none.
    pub subscriber: bool,
    /// Whether the application's own clean-up must succeed before any row goes.
    pub before_erase: bool,
    /// Where the webhook's URL is, or else the section.
    pub span: Span,
    pub(crate) records: Vec<Name>,
}

impl<'a> Reader<'a> {
    pub(super) fn period(&mut self, node: Option<Node>) -> Option<Period> {
        let parse = |text: &str| Period::parse(text).ok_or("its unit is missing or ambiguous");
        let period =
            self.parsed(node?, "a period", "write it as 90s, 15min, 1h, 14d, 6mo or 7y", parse);
        period.map(|period| period.value)
    }

    pub(super) fn flag(&mut self, node: Option<Node>) -> Option<bool> {
        let node = node?;
        node.get_ref().as_bool().or_else(|| self.mistyped(node, "true or false"))
    }

    pub(super) fn limit(&mut self, node: Option<Node>) -> Option<u64> {
        let node = node?;
        self.integer(node)?.try_into().ok().or_else(|| self.mistyped(node, "a number from 0"))
    }

    pub(super) fn lifecycle(&mut self, node: Node<'a>) -> Lifecycle {
        let fields =
            self.fields(node, &["cancel_window", "deadline", "token_lifetime", "approve_above"]);
        let limits = fields
            .get("approve_above")
            .map(|node| self.fields(node, &["cases_per_hour", "others"]));
        let limit = |key| limits.as_ref().and_then(|limits| limits.get(key));
        let default = Lifecycle::default();
        Lifecycle {
            cancel_window: self
                .period(fields.get("cancel_window"))
                .unwrap_or(default.cancel_window),
            token_lifetime: self
                .period(fields.get("token_lifetime"))
                .unwrap_or(default.token_lifetime),
            deadline: self.period(fields.get("deadline")).unwrap_or(default.deadline),
            window_span: fields
                .get("cancel_window")
                .or(fields.get("deadline"))
                .map(|node| node.span()),
            has_own_token_lifetime: fields.get("token_lifetime").is_some(),
            most_cases_per_hour: self.limit(limit("cases_per_hour")),
            most_others: self.limit(limit("others")),
        }
    }

    pub(super) fn events(&mut self, node: Node<'a>) -> Events {
        let fields = self.fields(node, &["url", "secret", "records", "before_erase", "subscriber"]);
        let webhook = fields.get("url").or(fields.get("secret")).and_then(|_| {
            let url = self.required(&fields, "url", node);
            Some((url?.value, self.required(&fields, "secret", node)?.value))
        });
        Events {
            before_erase: self.flag(fields.get("before_erase")).unwrap_or(false),
            subscriber: self.flag(fields.get("subscriber")).unwrap_or(webhook.is_none()),
            webhook,
            span: fields.get("url").unwrap_or(node).span(),
            records: self.names(fields.get("records")),
        }
    }
}
