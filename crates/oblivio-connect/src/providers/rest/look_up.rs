//! `exists` and `find`: asking whether the service has a user, and under which ids of its own.

use serde_json::Value;

use super::fields::{Condition, Entries, Field};
use super::placeholders::{ID, Values};
use super::route::{Route, Table, table};
use crate::http::Reply;
use crate::providers::Presence;
use crate::{Error, Result, Settings};

pub(super) struct LookUp {
    pub route: Route,
    /// The id that `check` looks up.
    pub probe: String,
    reading: Reading,
}

enum Reading {
    Exists { blocked: Option<Condition> },
    Find { entries: Entries, take: Field, more: Option<Field> },
}

impl LookUp {
    pub fn read(settings: &Settings, values: &Values) -> Result<Option<Self>> {
        let of_find = ["list", "match", "ignore_case", "take", "more", "probe"];
        let exists = table(settings, "exists", &["blocked", "probe"])?;
        let (step, lines) = match (exists, table(settings, "find", &of_find)?) {
            (None, None) => return Ok(None),
            (Some(lines), None) => ("exists", lines),
            (None, Some(lines)) => ("find", lines),
            _ => return Err(Error::new("`exists` and `find` both look the user up; keep one")),
        };
        let probe = lines.get("probe").map_or(Some("0"), Value::as_str);
        Ok(Some(Self {
            route: Route::read_question(step, lines, ID, values)?,
            probe: probe.ok_or_else(|| Error::new(format!("`{step}.probe` must be text")))?.into(),
            reading: match exists {
                Some(_) => Reading::Exists { blocked: Condition::read(step, lines, "blocked")? },
                None => Reading::of_find(lines)?,
            },
        }))
    }

    /// Whether the parts of a user who is present are the service's own ids.
    pub fn finds_ids(&self) -> bool {
        matches!(self.reading, Reading::Find { .. })
    }

    pub fn presence(&self, reply: &Reply, id: &str) -> Result<Presence> {
        let (entries, take, more) = match &self.reading {
            Reading::Exists { blocked: None } => return Ok(Presence::account(false)),
            Reading::Exists { blocked: Some(blocked) } => {
                return Ok(Presence::account(blocked.holds(&reply.json()?)?));
            }
            Reading::Find { entries, take, more } => (entries, take, more),
        };
        let answer = reply.json()?;
        match entries.about(&answer, id)? {
            (own, _) if !own.is_empty() => {
                own.into_iter().map(|it| take.id(it)).collect::<Result<_>>().map(Presence::Present)
            }
            _ if more.as_ref().is_some_and(|more| more.is_set(&answer)) => Err(Error::new(
                "the user is not on the first page of its answer, and there are more; make `find` \
                 ask for an exact match",
            )),
            (_, true) => Ok(Presence::OnlyOthers),
            (_, false) => Ok(Presence::Absent),
        }
    }
}

impl Reading {
    fn of_find(lines: &Table) -> Result<Self> {
        let no_take =
            || Error::new("`find.take` is missing; name the field with the service's own id");
        Ok(Self::Find {
            entries: Entries::read("find", lines)?.ok_or_else(|| Entries::no_match("find"))?,
            take: Field::read("find", lines, "take")?.ok_or_else(no_take)?,
            more: Field::read("find", lines, "more")?,
        })
    }
}
