//! `poll`: asking whether a deletion that finishes later has finished.

use std::time::Duration;

use jiff::SignedDuration;
use serde_json::Value;

use super::fields::{Condition, Entries, Field};
use super::placeholders::{JOB, Values};
use super::route::{Route, table};
use crate::http::Reply;
use crate::providers::JobState;
use crate::{Error, Result, Settings};

pub(super) struct Poll {
    pub route: Route,
    pub every: Duration,
    /// Where the answer to `delete` may have the job's id.
    job: Vec<Field>,
    entries: Option<Entries>,
    done: Condition,
    failed: Option<Condition>,
}

impl Poll {
    pub fn read(settings: &Settings, values: &Values) -> Result<Option<Self>> {
        let keys = ["job", "list", "match", "done", "failed", "every"];
        let Some(lines) = table(settings, "poll", &keys)? else { return Ok(None) };
        let every = lines.get("every").map_or(Some("1h"), Value::as_str);
        let every = every.and_then(|text| text.parse::<SignedDuration>().ok());
        let every = every.filter(|it| (1..=7 * 24 * 3600).contains(&it.as_secs()));
        let job = match lines.get("job") {
            Some(Value::Array(paths)) => paths.iter().collect(),
            path => Vec::from_iter(path),
        };
        let job = job.into_iter().map(|path| Field::of("poll.job".to_owned(), path));
        Ok(Some(Self {
            route: Route::read_question("poll", lines, JOB, values)?,
            every: every.map(SignedDuration::unsigned_abs).ok_or_else(|| {
                Error::new("`poll.every` must be a time from 1s to 168h, as in \"30m\" or \"6h\"")
            })?,
            job: job.collect::<Result<_>>()?,
            entries: Entries::read("poll", lines)?,
            done: Condition::read("poll", lines, "done")?.ok_or_else(|| {
                Error::new("`poll.done` is missing; write it as { status = \"finished\" }")
            })?,
            failed: Condition::read("poll", lines, "failed")?,
        }))
    }

    /// What to ask about after the deletion of `target`, which has no reply if that was missing.
    pub fn job(&self, target: &str, reply: Option<&Reply>) -> Result<Option<String>> {
        let Some(first) = self.job.first() else { return Ok(Some(target.to_owned())) };
        let Some(answer) = reply.map(Reply::value) else { return Ok(None) };
        let field = self.job.iter().find(|field| field.is_set(&answer)).unwrap_or(first);
        field.id(&answer).map(Some)
    }

    pub fn state(&self, reply: &Reply, job: &str) -> Result<JobState> {
        let answer = reply.json()?;
        let entries = match &self.entries {
            Some(entries) => entries.about(&answer, job)?.0,
            None => vec![&answer],
        };
        let has_failed = |entry: &&Value| self.failed.as_ref().is_some_and(|it| it.is_seen(entry));
        if entries.iter().any(has_failed) {
            return Ok(JobState::Failed);
        }
        // A job that is not listed yet has not finished.
        let mut is_done = !entries.is_empty();
        for entry in entries {
            is_done &= self.done.holds(entry)?;
        }
        Ok(if is_done { JobState::Done } else { JobState::Running })
    }
}
