//! Why a command could not run at all.

use crate::config::{ABSENT_PART, Checked};

/// The sorts of [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An argument or a setting is wrong. Nothing changed.
    Input,
    /// The policy is wrong, or does not fit the database. Nothing changed.
    Policy,
    /// It may not be done: there is a hold or a block, or it is too late. Nothing changed.
    Refused,
    /// Something failed. Running it again is safe.
    Failed,
}

/// Why a call that rests on an earlier look is [refused](ErrorKind::Refused).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stale {
    /// The request to cancel was cancelled before, and a newer one is pending.
    NewerRequest,
    /// What was to be lifted, reinstated, approved or accepted is not what the caller saw.
    Changed,
}

impl Stale {
    /// Its name, as the HTTP service gives it.
    pub fn name(self) -> &'static str {
        match self {
            Self::NewerRequest => "newer_request",
            Self::Changed => "changed",
        }
    }
}

/// What a failure says about trying again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    /// It may lie in the data of one subject, so the others are worth trying without it.
    Subject,
    /// It would have happened to anyone.
    General,
    /// Another process was quicker. Looking again will do.
    Race,
    /// The work was told to stop, or is someone else's now. That is no fault of the case.
    Interrupted,
}

/// A failure. Its message names no person and holds no secret.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    pub(crate) cause: Cause,
    message: String,
    checked: Option<Box<Checked>>,
    is_not_found: bool,
    /// Whether an input that is wrong is the caller's, and not a setting.
    is_of_argument: bool,
    stale: Option<Stale>,
    case: Option<Box<str>>,
    plainly: Option<Box<str>>,
    /// The store or provider at which it happened.
    pub(crate) outlet: Option<Box<str>>,
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// What sort it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// For [`ErrorKind::Policy`], all that is wrong.
    pub fn findings(&self) -> Option<&Checked> {
        self.checked.as_deref()
    }

    /// Whether the account, the case or the API key that was named does not exist.
    pub fn is_not_found(&self) -> bool {
        self.is_not_found
    }

    /// Whether an argument of the call is wrong, such as an ill-formed id, and not a setting.
    pub fn is_of_argument(&self) -> bool {
        self.is_of_argument
    }

    /// Whether the call was refused because things have changed since the caller looked.
    pub fn stale(&self) -> Option<Stale> {
        self.stale
    }

    /// The case that a failed request or cancel was about, if it got as far as that.
    /// With [`Stale::NewerRequest`], the newer one.
    pub fn case(&self) -> Option<&str> {
        self.case.as_deref()
    }

    /// For a request that is refused for what the person can mend: that, in words to show them.
    pub fn for_the_person(&self) -> Option<&str> {
        self.plainly.as_deref()
    }

    fn new(kind: ErrorKind, cause: Cause, message: impl Into<String>) -> Self {
        let (message, (checked, is_not_found, case, plainly, outlet)) =
            (message.into(), Default::default());
        Self {
            kind,
            cause,
            message,
            checked,
            is_not_found,
            is_of_argument: false,
            stale: None,
            case,
            plainly,
            outlet,
        }
    }

    /// Whether the policy would fit in a process that has its parts.
    pub(crate) fn is_only_of_absent_parts(&self) -> bool {
        self.findings()
            .is_some_and(|checked| checked.findings.iter().all(|f| f.code == ABSENT_PART))
    }

    pub(crate) fn not_found(self) -> Self {
        Self { is_not_found: true, ..self }
    }

    pub(crate) fn in_plain_words(self, words: String) -> Self {
        Self { plainly: Some(words.into()), ..self }
    }

    pub(crate) fn in_case(self, case: Option<String>) -> Self {
        Self { case: case.map(Into::into), ..self }
    }

    pub(crate) fn no_account() -> Self {
        Self::refused("no account has this key").not_found()
    }

    pub(crate) fn input(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Input, Cause::General, message)
    }

    pub(crate) fn argument(message: impl Into<String>) -> Self {
        Self { is_of_argument: true, ..Self::input(message) }
    }

    pub(crate) fn refused(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Refused, Cause::Subject, message)
    }

    pub(crate) fn outdated(stale: Stale, message: impl Into<String>) -> Self {
        Self { stale: Some(stale), ..Self::refused(message) }
    }

    pub(crate) fn failed(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Failed, Cause::Subject, message)
    }

    pub(crate) fn general(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Failed, Cause::General, message)
    }

    pub(crate) fn race() -> Self {
        Self::new(
            ErrorKind::Failed,
            Cause::Race,
            "another process has just opened a case that bears on this one; run this again",
        )
    }

    pub(crate) fn lost() -> Self {
        Self::new(
            ErrorKind::Failed,
            Cause::Interrupted,
            "another process took the case over, and carries it on",
        )
    }

    pub(crate) fn stopped() -> Self {
        Self::interrupted("it was told to stop")
    }

    pub(crate) fn interrupted(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Failed, Cause::Interrupted, message)
    }

    pub(crate) fn policy(checked: Checked) -> Self {
        let mut errors = checked.findings.iter().filter(|f| f.severity == crate::Severity::Error);
        let first = errors.next().map(|f| match &f.part {
            Some(part) => format!("line {} of the part `{part}`: {}", f.line, f.message),
            None => format!("line {}: {}", f.line, f.message),
        });
        let first = first.unwrap_or_default();
        let more = match errors.count() {
            0 => String::new(),
            more => format!(" (and {more} more)"),
        };
        let message = format!("the policy cannot be used: {first}{more}");
        Self {
            checked: Some(Box::new(checked)),
            ..Self::new(ErrorKind::Policy, Cause::General, message)
        }
    }

    pub(crate) fn of_database(error: oblivio_sql::Error) -> Self {
        let (kind, cause) = match error.kind {
            oblivio_sql::ErrorKind::Input => (ErrorKind::Input, Cause::General),
            oblivio_sql::ErrorKind::Interrupted => (ErrorKind::Failed, Cause::Interrupted),
            kind if kind.is_general() => (ErrorKind::Failed, Cause::General),
            _ => (ErrorKind::Failed, Cause::Subject),
        };
        Self::new(kind, cause, error.to_string())
    }

    /// With the name of the store or the provider at which it happened.
    pub(crate) fn within(self, outlet: &str) -> Self {
        let message = format!("`{outlet}` failed: {}", self.message);
        Self { message, outlet: Some(outlet.into()), ..self }
    }

    /// The same failure, for the executor.
    pub(crate) fn into_database(self) -> oblivio_sql::Error {
        let kind = match self.cause {
            Cause::Interrupted => oblivio_sql::ErrorKind::Interrupted,
            Cause::Subject => oblivio_sql::ErrorKind::Failed,
            Cause::General | Cause::Race => oblivio_sql::ErrorKind::Disconnected,
        };
        oblivio_sql::Error::new(kind, self.message)
    }
}

impl From<oblivio_connect::Error> for Error {
    fn from(error: oblivio_connect::Error) -> Self {
        if error.is_outage() {
            Self::general(error.to_string())
        } else {
            Self::failed(error.to_string())
        }
    }
}

/// `?` cannot convert by itself: a public `From` would make the internal crate part of the interface.
pub(crate) trait OrDatabase<T> {
    fn or_database(self) -> Result<T>;
}

impl<T> OrDatabase<T> for oblivio_sql::Result<T> {
    fn or_database(self) -> Result<T> {
        self.map_err(Error::of_database)
    }
}
