//! What a deletion and an export have in common: when they arrived, their deadline, and whom to tell.

use jiff::Timestamp;
use jiff::tz::TimeZone;
use oblivio_core::date::When;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

/// RFC 5321's limit.
const LONGEST_ADDRESS: usize = 254;
/// An earlier date is a typing error.
const EARLIEST: Timestamp = Timestamp::constant(946_684_800, 0);

/// What a request asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum RequestKind {
    /// To erase an account, or a guest's data.
    Erasure,
    /// A copy of someone's data.
    Export,
}

impl RequestKind {
    /// Its name, as it is printed.
    pub fn name(self) -> &'static str {
        match self {
            Self::Erasure => "erasure",
            Self::Export => "export",
        }
    }
}

/// Whom `oblivio serve` mails when a request is done.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Recipient {
    /// Their email address.
    pub address: String,
    /// The mail's language, as in `de`. The default is the policy's `page.language`.
    pub language: Option<String>,
}

impl Recipient {
    /// Someone who reads `language`.
    pub fn new(address: impl Into<String>, language: Option<String>) -> Self {
        Self { address: address.into().trim().to_owned(), language }
    }

    pub(crate) fn ensure_fits(&self) -> Result<()> {
        let parts = self
            .address
            .rsplit_once('@')
            .filter(|(name, host)| !name.is_empty() && !host.is_empty());
        let is_plain = self.address.len() <= LONGEST_ADDRESS
            && !self.address.contains(|it: char| it.is_whitespace() || it.is_control());
        match parts.is_some() && is_plain {
            true => Ok(()),
            false => Err(Error::argument(
                "the address to notify is not one; write it as name@example.com",
            )),
        }
    }
}

/// One request in a report. It does not say whose it is.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct RequestLine {
    /// The id of the case, or of the export.
    pub case: String,
    /// What it asks for.
    pub kind: RequestKind,
    /// When it arrived.
    pub received: Timestamp,
    /// By when it must be answered.
    pub deadline: Timestamp,
    /// When the data was erased or copied, or the request was withdrawn.
    pub completed: Option<Timestamp>,
    /// Whether that was by the deadline. `None` while there is still time. In JSON it is `yes`, `no` or null.
    #[serde(serialize_with = "yes_or_no")]
    pub on_time: Option<bool>,
    /// The name of its [`CaseState`](crate::CaseState) or its [`ExportState`](crate::ExportState).
    pub state: String,
}

fn yes_or_no<S: serde::Serializer>(
    answer: &Option<bool>,
    serializer: S,
) -> std::result::Result<S::Ok, S::Error> {
    answer.map(word).serialize(serializer)
}

fn word(is_on_time: bool) -> &'static str {
    if is_on_time { "yes" } else { "no" }
}

impl RequestLine {
    /// The names of the [`cells`](Self::cells).
    pub const COLUMNS: [&str; 7] =
        ["case", "kind", "received", "deadline", "completed", "on_time", "state"];

    pub(crate) fn new(
        (case, kind, state): (String, RequestKind, String),
        [received, deadline]: [Timestamp; 2],
        completed: Option<Timestamp>,
        now: Timestamp,
    ) -> Self {
        let on_time = completed.map(|at| at <= deadline).or((now > deadline).then_some(false));
        Self { case, kind, received, deadline, completed, on_time, state }
    }

    /// [`on_time`](Self::on_time) as `yes` or `no`.
    pub fn on_time_word(&self) -> Option<&'static str> {
        self.on_time.map(word)
    }

    /// It as a row of a table. No cell has a comma, a quote or anything that a spreadsheet would compute.
    pub fn cells(&self) -> [String; 7] {
        let time = |at: Timestamp| format!("{at:.0}");
        [
            self.case.clone(),
            self.kind.name().to_owned(),
            time(self.received),
            time(self.deadline),
            self.completed.map(time).unwrap_or_default(),
            self.on_time_word().unwrap_or_default().to_owned(),
            self.state.clone(),
        ]
    }
}

/// Which requests [`Oblivio::requests`](crate::Oblivio::requests) lists.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RequestFilter {
    /// Only those that were received at this time or later.
    pub from: Option<Timestamp>,
    /// Only those that were received before this time.
    pub before: Option<Timestamp>,
    /// Only those that are open, and past their deadline or within seven days of it. They then come in
    /// the order of their deadlines.
    pub only_urgent: bool,
    /// Only those that come after the request with this id, the last of the page before.
    pub after: Option<String>,
    /// How many at most. The default, and the most, is 10,000.
    pub limit: Option<usize>,
}

impl RequestFilter {
    /// Those that were received from one date to another, both included, as people type dates.
    pub fn between(from: Option<&str>, to: Option<&str>) -> Result<Self> {
        let read = |text: Option<&str>, name| text.map(|text| read_date(text, name)).transpose();
        let from = read(from, "the first date")?.map(When::start);
        let before = read(to, "the last date")?.map(When::end);
        match from.zip(before).is_some_and(|(from, before)| from >= before) {
            true => Err(Error::argument("the first date is after the last; swap them")),
            false => Ok(Self { from, before, ..Self::default() }),
        }
    }
}

fn read_date(text: &str, name: &str) -> Result<When> {
    When::parse(text).map_err(|fault| Error::argument(format!("{name} {fault}")))
}

/// When a request arrived, as its caller has typed that. A day counts from its beginning.
pub(crate) fn read_received(text: Option<&str>, now: Timestamp) -> Result<Option<Timestamp>> {
    const NAME: &str = "the date on which the request was received";
    let Some(when) = text.map(|text| read_date(text, NAME)).transpose()? else { return Ok(None) };
    // East of Greenwich, today may not have begun in UTC.
    let is_today = when == When::Day(TimeZone::system().to_datetime(now).date());
    match when.start() {
        start if start > now && !is_today => {
            Err(Error::argument(format!("{NAME} is in the future; check it")))
        }
        start if start < EARLIEST => {
            Err(Error::argument(format!("{NAME} is before 2000; check its year")))
        }
        start => Ok(Some(start.min(now))),
    }
}
