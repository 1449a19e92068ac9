//! The language of a public page or a mail, and what both say of the application.

use std::convert::Infallible;
use std::sync::Arc;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::http::{HeaderMap, Uri, header};
use jiff::Timestamp;
use oblivio::server::{Argument, Language, Period};

use crate::app::{App, Shared};
use crate::pages::words::in_one_unit;

const PARAMETER: &str = "lang";
/// Stands in a sentence for what a page then puts there itself.
const GAP: &str = "\0";

/// Says Oblivio's messages to one person.
#[derive(Clone)]
pub(super) struct Locale {
    pub app: Shared,
    pub language: Arc<Language>,
    /// Whether the address named the language, and the browser did not choose it.
    is_named: bool,
    /// Whether the person has no account.
    pub is_guest: bool,
}

impl FromRequestParts<Shared> for Locale {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, app: &Shared) -> Result<Self, Infallible> {
        Ok(Self::of_request(app, &parts.uri, &parts.headers))
    }
}

fn seconds(period: Period, app: &App) -> u64 {
    let now = app.now();
    period.end(now).duration_since(now).unsigned_abs().as_secs()
}

impl Locale {
    pub fn of_request(app: &Shared, uri: &Uri, headers: &HeaderMap) -> Self {
        let mut query = url::form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes());
        let named = query.find(|(name, _)| name == PARAMETER);
        let named = named.and_then(|(_, tag)| app.languages.best_for(&tag));
        let asked = headers.get(header::ACCEPT_LANGUAGE).and_then(|it| it.to_str().ok());
        Self {
            is_named: named.is_some(),
            ..Self::named(app, named.map(|it| it.tag()).as_deref().or(asked))
        }
    }

    /// The best language for `tags`, or else the default.
    pub fn named(app: &Shared, tags: Option<&str>) -> Self {
        let language = tags.and_then(|tags| app.languages.best_for(tags));
        let language = language.unwrap_or_else(|| app.languages.default());
        Self { app: Arc::clone(app), language, is_named: false, is_guest: false }
    }

    pub fn for_guest(self, is_guest: bool) -> Self {
        Self { is_guest, ..self }
    }

    pub fn say(&self, id: &str) -> String {
        self.say_with(id, [])
    }

    pub fn say_with<const N: usize>(&self, id: &str, own: [(&'static str, Argument); N]) -> String {
        let (policy, for_guest) = (&self.app.policy, format!("{id}-guest"));
        let product = policy.page.product.as_deref();
        let common = [
            ("product", product.unwrap_or_default().into()),
            ("has_product", if product.is_some() { "yes" } else { "no" }.into()),
            ("window", self.length(policy.cancel_window).into()),
            ("link_lifetime", self.length(policy.page.link_lifetime).into()),
        ];
        let id = if self.is_guest && self.language.has(&for_guest) { &for_guest } else { id };
        self.language.say(id, &Vec::from_iter(common.into_iter().chain(own)))
    }

    /// A message that has a time in it.
    pub fn say_at(&self, id: &str, at: &Timestamp) -> String {
        self.say_with(id, [("time", self.language.time(*at).into())])
    }

    /// What a message has before one of its arguments, and after it.
    pub fn around(&self, id: &str, argument: &'static str) -> (String, Option<String>) {
        let text = self.say_with(id, [(argument, GAP.into())]);
        match text.split_once(GAP) {
            Some((before, after)) => (before.to_owned(), Some(after.replace(GAP, ""))),
            None => (text, None),
        }
    }

    fn length(&self, period: Period) -> String {
        let (count, unit) = in_one_unit(seconds(period, &self.app));
        self.language.say(&format!("length-{unit}"), &[("count", count.into())])
    }

    pub fn has_window(&self) -> bool {
        seconds(self.app.policy.cancel_window, &self.app) > 0
    }

    /// A text of `[page.wording]` with its placeholders filled, unless the team has translated `id` itself.
    pub fn wording(&self, id: &str, text: &Option<String>) -> Option<String> {
        let text = text.as_deref().filter(|_| !self.language.has_own(id))?;
        let (policy, usual) = (&self.app.policy, Self::named(&self.app, None));
        let window = if self.has_window() {
            usual.length(policy.cancel_window)
        } else {
            "no time".to_owned()
        };
        Some(
            text.replace("{product}", policy.page.product.as_deref().unwrap_or_default())
                .replace("{window}", &window)
                .replace("{link_lifetime}", &usual.length(policy.page.link_lifetime)),
        )
    }

    /// `path`, so that it leads to a page in the same language.
    pub fn link(&self, path: &str) -> String {
        match self.is_named {
            true => format!("{path}?{PARAMETER}={}", self.language.tag()),
            false => path.to_owned(),
        }
    }

    /// The same for a mail, which may be opened in another browser. Its host is never the request's
    /// `Host`, which is the sender's to choose.
    pub fn url(&self, path: &str) -> String {
        let is_named = self.is_named || self.language.tag() != self.app.languages.default().tag();
        self.app.settings.url.clone().unwrap_or_default()
            + &Self { is_named, ..self.clone() }.link(path)
    }

    /// Where the contact leads, if it is an address on the web or of mail.
    pub fn contact_link(&self) -> Option<String> {
        match self.app.policy.page.contact.as_deref()? {
            url if url.starts_with("https://") || url.starts_with("http://") => {
                Some(url.to_owned())
            }
            address => {
                address.parse::<lettre::Address>().ok().map(|address| format!("mailto:{address}"))
            }
        }
    }
}
