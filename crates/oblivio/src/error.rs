//! The one error type, and what a failure says about trying again.

use futures_util::future::BoxFuture;
use oblivio_core::finding::Severity;
use oblivio_core::refusal::Refusal;
use oblivio_engine::Stop;

use crate::checked::{ABSENT_PART, Checked};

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

/// A reason that callers act on, so that none has to match a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Reason {
    LegalHold,
    /// The application has not yet ended the transaction in which it called `erase_within`.
    OpenTransaction,
    Stale(Stale),
}

/// Any error of the application's own.
pub type BoxError = Box<dyn std::error::Error + Send + Sync>;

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
    reason: Option<Reason>,
    case: Option<Box<str>>,
    /// The words for the person, and their name unless they are the policy's.
    plainly: Option<Box<(String, Option<&'static str>)>>,
    /// The store or provider at which it happened.
    pub(crate) outlet: Option<Box<str>>,
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// A result that is still to come. The box keeps the future's code in this crate: that of an
/// `async fn` is compiled again in every crate that awaits it.
pub(crate) type Answer<'a, T> = BoxFuture<'a, Result<T>>;

impl Error {
    /// An error for a program that is built on the library, such as a server with a wrong setting.
    /// The message must name no person and hold no secret.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self::with_cause(kind, Cause::General, message)
    }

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
        match self.reason {
            Some(Reason::Stale(stale)) => Some(stale),
            _ => None,
        }
    }

    /// The case that a failed request or cancel was about, if it got as far as that.
    /// With [`Stale::NewerRequest`], the newer one.
    pub fn case(&self) -> Option<&str> {
        self.case.as_deref()
    }

    /// For a request that is refused for what the person can fix: that, in words to show them.
    pub fn for_the_person(&self) -> Option<&str> {
        self.plainly.as_ref().map(|plainly| plainly.0.as_str())
    }

    /// The name by which a page translates those words. `None` if they are a `block` rule's reason.
    pub fn name_for_the_person(&self) -> Option<&'static str> {
        self.plainly.as_ref()?.1
    }

    fn with_cause(kind: ErrorKind, cause: Cause, message: impl Into<String>) -> Self {
        Self {
            kind,
            cause,
            message: message.into(),
            checked: None,
            is_not_found: false,
            is_of_argument: false,
            reason: None,
            case: None,
            plainly: None,
            outlet: None,
        }
    }

    pub(crate) fn is_refusal(&self) -> bool {
        self.kind == ErrorKind::Refused
    }

    pub(crate) fn is_legal_hold(&self) -> bool {
        self.reason == Some(Reason::LegalHold)
    }

    pub(crate) fn is_open_transaction(&self) -> bool {
        self.reason == Some(Reason::OpenTransaction)
    }

    /// It leaves out the hold's reason, which is for operators and must not reach a log or the
    /// person.
    pub(crate) fn legal_hold() -> Self {
        Self::of_refusal(&Refusal::Held)
    }

    pub(crate) fn open_transaction() -> Self {
        let message = "it is being erased in a transaction that is still open; run this again \
                       when that has ended";
        Self { reason: Some(Reason::OpenTransaction), ..Self::failed(message) }
    }

    pub(crate) fn of_refusal(refusal: &Refusal) -> Self {
        let reason = refusal.is_legal_hold().then_some(Reason::LegalHold);
        Self { reason, ..Self::refused(refusal.to_string()) }
    }

    pub(crate) fn of_stop(stop: Stop) -> Self {
        match stop {
            Stop::Refused(why) => Self::of_refusal(&why),
            Stop::Failed(error) => Self::of_database(error),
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

    pub(crate) fn of_refused_request(refusal: &Refusal) -> Self {
        let plainly = (refusal.for_person().to_owned(), refusal.name_for_person());
        Self { plainly: Some(plainly.into()), ..Self::of_refusal(refusal) }
    }

    pub(crate) fn in_case(self, case: Option<String>) -> Self {
        Self { case: case.map(Into::into), ..self }
    }

    pub(crate) fn no_account() -> Self {
        Self::refused("no account has this id").not_found()
    }

    pub(crate) fn no_guest() -> Self {
        Self::refused(
            "no account has this identifier, and no row is stored under it; check its spelling",
        )
        .not_found()
    }

    pub(crate) fn input(message: impl Into<String>) -> Self {
        Self::with_cause(ErrorKind::Input, Cause::General, message)
    }

    pub(crate) fn argument(message: impl Into<String>) -> Self {
        Self { is_of_argument: true, ..Self::input(message) }
    }

    pub(crate) fn refused(message: impl Into<String>) -> Self {
        Self::with_cause(ErrorKind::Refused, Cause::Subject, message)
    }

    pub(crate) fn outdated(stale: Stale, message: impl Into<String>) -> Self {
        Self { reason: Some(Reason::Stale(stale)), ..Self::refused(message) }
    }

    pub(crate) fn failed(message: impl Into<String>) -> Self {
        Self::with_cause(ErrorKind::Failed, Cause::Subject, message)
    }

    pub(crate) fn general(message: impl Into<String>) -> Self {
        Self::with_cause(ErrorKind::Failed, Cause::General, message)
    }

    pub(crate) fn race() -> Self {
        Self::with_cause(
            ErrorKind::Failed,
            Cause::Race,
            "another process has just opened a case that bears on this one; run this again",
        )
    }

    pub(crate) fn lost() -> Self {
        Self::with_cause(
            ErrorKind::Failed,
            Cause::Interrupted,
            "another process took the case over, and carries it on",
        )
    }

    pub(crate) fn stopped() -> Self {
        Self::interrupted("it was told to stop")
    }

    pub(crate) fn interrupted(message: impl Into<String>) -> Self {
        Self::with_cause(ErrorKind::Failed, Cause::Interrupted, message)
    }

    pub(crate) fn policy(checked: Checked) -> Self {
        let mut errors = checked.findings.iter().filter(|f| f.severity == Severity::Error);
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
            ..Self::with_cause(ErrorKind::Policy, Cause::General, message)
        }
    }

    pub(crate) fn of_database(error: oblivio_db::Error) -> Self {
        let (kind, cause) = match error.kind {
            oblivio_db::ErrorKind::Input => (ErrorKind::Input, Cause::General),
            oblivio_db::ErrorKind::Interrupted => (ErrorKind::Failed, Cause::Interrupted),
            kind if kind.is_general() => (ErrorKind::Failed, Cause::General),
            _ => (ErrorKind::Failed, Cause::Subject),
        };
        Self::with_cause(kind, cause, error.to_string())
    }

    /// With the name of the store or the provider at which it happened.
    pub(crate) fn within(self, outlet: &str) -> Self {
        let message = format!("`{outlet}` failed: {}", self.message);
        Self { message, outlet: Some(outlet.into()), ..self }
    }

    /// The same failure, for the engine.
    pub(crate) fn into_database(self) -> oblivio_db::Error {
        let kind = match self.cause {
            Cause::Interrupted => oblivio_db::ErrorKind::Interrupted,
            Cause::Subject => oblivio_db::ErrorKind::Failed,
            Cause::General | Cause::Race => oblivio_db::ErrorKind::Disconnected,
        };
        oblivio_db::Error::new(kind, self.message)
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

/// `?` cannot convert by itself: a public `From` would make the internal crate part of the
/// interface.
pub(crate) trait OrDatabase<T> {
    fn or_database(self) -> Result<T>;
}

impl<T> OrDatabase<T> for oblivio_db::Result<T> {
    fn or_database(self) -> Result<T> {
        self.map_err(Error::of_database)
    }
}
