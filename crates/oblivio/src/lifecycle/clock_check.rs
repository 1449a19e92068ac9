//! Holds this machine's clock against others. Time decides when an account and its retained rows
//! go, and none of that can be undone, so nothing is erased while the clocks disagree.
//!
//! It is the system's clock that is checked. One given to `Oblivio::with_clock` is taken as meant.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use jiff::{SignedDuration, Timestamp};

use crate::case::after;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::source::Source;
use crate::state::State;

const TOLERANCE: SignedDuration = SignedDuration::from_mins(2);
/// How long a server must confirm a new time before a worker believes it, as after the machine has
/// slept.
const CONFIRMATION: Duration = Duration::from_secs(3600);

/// Another clock that disagrees with this machine's.
#[derive(Clone, Copy)]
pub(crate) struct Skew {
    /// How far the other one is ahead.
    offset: SignedDuration,
    other: Other,
}

#[derive(Clone, Copy, PartialEq)]
enum Other {
    Database,
    State,
    /// The time at which an SQLite file was last written.
    File,
    /// The time that has passed since the worker started.
    Elapsed,
}

impl std::fmt::Display for Skew {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let minutes = (self.offset.as_secs().abs() + 30) / 60;
        let amount = match minutes {
            ..120 => format!("{minutes} minutes"),
            120..2880 => format!("{} hours", (minutes + 30) / 60),
            _ => format!("{} days", (minutes + 720) / 1440),
        };
        let side = if self.offset.is_positive() { "behind" } else { "ahead of" };
        let other = match self.other {
            Other::Database => "the database server's",
            Other::State => "the state server's",
            Other::File => "the last write to an SQLite file",
            Other::Elapsed => "the time that has passed since the worker started",
        };
        write!(formatter, "this machine's clock is {amount} {side} {other}")
    }
}

impl Skew {
    fn of(offset: SignedDuration, other: Other) -> Option<Self> {
        (offset.abs() > TOLERANCE).then_some(Self { offset, other })
    }

    /// How the servers' clocks disagree, if one does.
    async fn of_servers(database: Option<SignedDuration>, state: &State) -> Result<Option<Self>> {
        let own = state.clock_offset().await?.and_then(|offset| Self::of(offset, Other::State));
        Ok(database.and_then(|offset| Self::of(offset, Other::Database)).or(own))
    }

    /// How the database's or the state's clock disagrees, if one does.
    pub async fn find(source: &mut dyn Source, state: &State) -> Result<Option<Self>> {
        Self::of_servers(source.clock_offset().await?, state).await
    }

    pub fn explain(self) -> String {
        let way = match self.other {
            Other::Elapsed => {
                "set it right, or restart the worker if the new time is the right one"
            }
            _ => "set the wrong one right",
        };
        format!("{self}, and nothing is erased while clocks disagree; {way}")
    }
}

/// A context for one command, whose time no later jump of the clock can move. It fails if this
/// machine's clock disagrees with the database's or the state's.
pub(crate) async fn with_checked_clock(
    context: &Context,
    source: &mut dyn Source,
    state: &State,
) -> Result<Context> {
    match steadied(context, source, state).await? {
        (context, None) => Ok(context),
        (_, Some(skew)) => Err(Error::general(skew.explain())),
    }
}

/// The same for a request, which is taken anyway and by the server's time. Also says why its
/// window cannot start now, if it cannot. A file that was written in the future is doubt enough
/// for that, since waiting for the worker costs nothing.
pub(crate) async fn with_clock_for_request(
    context: &Context,
    source: &mut dyn Source,
    state: &State,
) -> Result<(Context, Option<Skew>)> {
    let (context, skew) = steadied(context, source, state).await?;
    let Some(Skew { offset, .. }) = skew else {
        let written = context
            .address
            .path()
            .and_then(|file| Timestamp::try_from(file.metadata().ok()?.modified().ok()?).ok());
        let ahead = written
            .map(|written| written.duration_since(Timestamp::now()))
            .filter(|ahead| ahead.is_positive());
        return Ok((context, ahead.and_then(|ahead| Skew::of(ahead, Other::File))));
    };
    Ok((context.clone().with_clock(move || after(context.now(), offset)), skew))
}

async fn steadied(
    context: &Context,
    source: &mut dyn Source,
    state: &State,
) -> Result<(Context, Option<Skew>)> {
    loop {
        let watch = Arc::new(TimeWatch::new());
        let skew = Skew::find(source, state).await?;
        if watch.jump().is_none() {
            return Ok((watched_by(context, watch), skew));
        }
    }
}

/// A context that does not see the jumps of the system's clock which `watch` does.
pub(crate) fn watched_by(context: &Context, watch: Arc<TimeWatch>) -> Context {
    let own = context.clone();
    context.clone().with_clock(move || watch.steady(|| own.now()))
}

/// A process's view of the time since it started.
pub(crate) struct TimeWatch(Mutex<Watched>);

#[derive(Clone, Copy)]
struct Watched {
    /// One moment, by the monotonic clock and by the system's.
    start: (Instant, Timestamp),
    /// Since when the clocks have disagreed.
    doubted_since: Option<Instant>,
}

impl TimeWatch {
    pub fn new() -> Self {
        Self(Mutex::new(Watched { start: (Instant::now(), Timestamp::now()), doubted_since: None }))
    }

    fn watched(&self) -> std::sync::MutexGuard<'_, Watched> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// How the system's clock has jumped since the start, if it has.
    fn jump(&self) -> Option<Skew> {
        let (instant, time) = self.watched().start;
        let (before, now, latest) = (instant.elapsed(), Timestamp::now(), instant.elapsed());
        // A process that was frozen between two of these readings has seen no jump.
        let expected = now.clamp(time.checked_add(before).ok()?, time.checked_add(latest).ok()?);
        Skew::of(expected.duration_since(now), Other::Elapsed)
    }

    /// What `clock` would say without that jump, so that work which is under way does not see it.
    fn steady(&self, clock: impl Fn() -> Timestamp) -> Timestamp {
        let offset = || self.jump().map_or(SignedDuration::ZERO, |skew| skew.offset);
        loop {
            let (before, time) = (offset(), clock());
            if (offset() - before).abs() < TOLERANCE {
                return after(time, before);
            }
        }
    }

    /// Whether there is a reason to check now, even with nothing to do.
    pub fn is_in_doubt(&self) -> bool {
        let is_doubted = self.watched().doubted_since.is_some();
        is_doubted || self.jump().is_some()
    }

    /// Whether all clocks agree. If not, the log and the state say why. `database` is the offset of
    /// that server's clock.
    pub async fn check(
        &self,
        context: &Context,
        state: &State,
        database: Option<SignedDuration>,
    ) -> Result<bool> {
        let (servers, since) =
            (Skew::of_servers(database, state).await?, self.watched().doubted_since);
        if servers.is_none()
            && database.is_some()
            && since.is_some_and(|since| since.elapsed() > CONFIRMATION)
        {
            self.watched().start = (Instant::now(), Timestamp::now());
        }
        let why =
            servers.or(self.jump()).map(|skew| format!("a worker has stopped: {}", skew.explain()));
        if state.wrong_clock().await? != why {
            state.set_wrong_clock(why.as_deref()).await?;
        }
        match (&why, since) {
            (Some(why), None) => context.warn(why),
            (None, Some(_)) => context.warn("the clocks agree again, and the worker goes on"),
            _ => {}
        }
        self.watched().doubted_since = why.as_ref().map(|_| since.unwrap_or_else(Instant::now));
        Ok(why.is_none())
    }
}
