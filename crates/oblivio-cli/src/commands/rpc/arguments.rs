//! A call's arguments, by name.

use anyhow::Result;
use oblivio::{
    CaseFilter, CheckOptions, EraseOptions, ExportOptions, Origin, OrphanOptions, PlanOptions,
    RequestFilter, RequestOptions, Timestamp, Whom,
};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::exit::BadInput;

/// Each is taken once, so that one which no call knows is noticed.
pub(super) struct Arguments(Map<String, Value>);

/// An id is text, since JSON's numbers lose digits.
#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields)]
enum Named {
    Account(String),
    Case { case: String },
    Identifier { identifier: String },
}

impl From<Named> for Whom {
    fn from(named: Named) -> Self {
        match named {
            Named::Account(id) => Self::Subject(id),
            Named::Case { case } => Self::Case(case),
            Named::Identifier { identifier } => Self::Identifier(identifier),
        }
    }
}

/// Options of the library, with each of these fields taken from the argument of its name.
macro_rules! options {
    ($arguments:ident, $kind:ty, $($field:ident),*) => {{
        let mut options = <$kind>::default();
        $(options.$field = $arguments.or_default(stringify!($field))?;)*
        options
    }};
}

impl Arguments {
    pub fn new(args: Value) -> Result<Self> {
        match args {
            Value::Null => Ok(Self(Map::new())),
            Value::Object(members) => Ok(Self(members)),
            _ => Err(BadInput("`args` is not an object".to_owned()).into()),
        }
    }

    pub fn take<T: DeserializeOwned>(&mut self, name: &str) -> Result<T> {
        // The parser's own words would quote the value, which may name a person.
        let example = match name {
            "window" | "min_age" => "; give a period, such as \"14d\"",
            "issued_at" | "session_until" | "time" => "; give a date and time, and not a number",
            _ => "",
        };
        let wrong = |_| {
            BadInput(format!("the argument `{name}` is missing or has the wrong form{example}"))
        };
        Ok(serde_json::from_value(self.0.remove(name).unwrap_or_default()).map_err(wrong)?)
    }

    pub fn or_default<T: DeserializeOwned + Default>(&mut self, name: &str) -> Result<T> {
        self.take::<Option<T>>(name).map(Option::unwrap_or_default)
    }

    pub fn text(&mut self, name: &str) -> Result<String> {
        self.take(name)
    }

    /// Fails if any has not been taken.
    pub fn finish(self) -> Result<()> {
        match self.0.keys().next() {
            Some(name) => Err(BadInput(format!("this call takes no argument `{name}`")).into()),
            None => Ok(()),
        }
    }

    pub fn whom(&mut self) -> Result<Whom> {
        self.take::<Named>("whom").map(Whom::from)
    }

    pub fn people(&mut self) -> Result<Vec<Whom>> {
        Ok(self.take::<Vec<Named>>("whom")?.into_iter().map(Whom::from).collect())
    }

    pub fn origin(&mut self) -> Result<Origin> {
        Ok(options!(self, Origin, by, reason, if_revision))
    }

    pub fn request(&mut self) -> Result<RequestOptions> {
        let mut options = options!(self, RequestOptions, window, received, notify);
        options.origin = self.origin()?;
        Ok(options)
    }

    /// A session's secret, and until when it is to be known again.
    pub fn session(&mut self) -> Result<Option<(String, Timestamp)>> {
        let session: Option<String> = self.take("session")?;
        session.map(|session| Ok((session, self.take("session_until")?))).transpose()
    }

    pub fn erase(&mut self) -> Result<EraseOptions> {
        let mut options = options!(self, EraseOptions, no_scan, atomic, new_account);
        options.origin = self.origin()?;
        Ok(options)
    }

    pub fn export(&mut self) -> Result<ExportOptions> {
        let mut options = options!(self, ExportOptions, received, language, notify);
        options.origin = self.origin()?;
        Ok(options)
    }

    pub fn plan(&mut self) -> Result<PlanOptions> {
        Ok(options!(self, PlanOptions, scan, new_account))
    }

    pub fn check(&mut self) -> Result<CheckOptions> {
        Ok(options!(self, CheckOptions, offline))
    }

    pub fn orphans(&mut self) -> Result<OrphanOptions> {
        Ok(options!(self, OrphanOptions, store, remove, force, min_age, limit))
    }

    pub fn cases(&mut self) -> Result<CaseFilter> {
        Ok(options!(
            self,
            CaseFilter,
            states,
            needs_attention,
            only_overdue,
            id_start,
            identifier,
            after,
            limit,
            newest_first
        ))
    }

    pub fn requests(&mut self) -> Result<RequestFilter> {
        let (from, to): (Option<String>, Option<String>) = (self.take("from")?, self.take("to")?);
        let period = RequestFilter::between(from.as_deref(), to.as_deref())?;
        let mut filter = options!(self, RequestFilter, only_urgent, after, limit);
        (filter.from, filter.before) = (period.from, period.before);
        Ok(filter)
    }
}
