//! Accounts' keys as people give them, and the cases that they stand for.

use std::collections::HashSet;

use oblivio_core::naming::singular;
use oblivio_core::plan::Plan;
use oblivio_core::schema::Kind;
use oblivio_core::value::Value;
use oblivio_sql::accounts::{canonical_key, parse_key};

use crate::admit::admit_cases;
use crate::case::{AccountKey, Case, CaseState};
use crate::config::Need;
use crate::error::{Error, Result};
use crate::journal::Journal;
use crate::service::Oblivio;
use crate::state::State;

/// Whom a call is about. A plain string is an account's key.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Whom {
    /// The account with this key.
    Subject(String),
    /// The case with this id.
    Case(String),
}

impl<T: AsRef<str>> From<T> for Whom {
    fn from(key: T) -> Self {
        Self::Subject(key.as_ref().to_owned())
    }
}

impl Oblivio {
    /// What the accounts' keys are called and look like.
    pub async fn key_format(&self) -> Result<KeyFormat> {
        let (connection, planned) = self.connect(Need::Access).await?;
        connection.close().await;
        Ok(KeyFormat { plan: planned.plan })
    }

    /// The key of the account that a case is about. It is refused if the case is cancelled, or if
    /// the key could now lead to another account.
    pub async fn subject_of(&self, case: &str) -> Result<String> {
        let state = State::existing(self).await?;
        let case = find_case(Some(&state), case).await?;
        let all = state.cases_of(std::slice::from_ref(&case.key.canonical)).await?.concat();
        if case.state == CaseState::Cancelled || all.last().is_none_or(|last| last.id != case.id) {
            return Err(Error::refused(
                "this case is cancelled, or its key has had a later one; give the account's key",
            ));
        }
        let (mut connection, planned) = self.connect(Need::Access).await?;
        let journal = Journal::new(self, &planned.plan, Some(&state));
        let member = admit_cases(&mut connection.session(), &journal, &[case]).await?.remove(0);
        connection.close().await;
        state.close().await;
        match member.is_key_taken() {
            true => Err(Error::refused(
                "the key of this case may be another account's by now; give the key if that one is meant",
            )),
            false => Ok(member.key.value.to_text()),
        }
    }

    /// Finds what each of `whom` names. Only a key needs the application's database.
    pub(crate) async fn resolve(
        &self,
        state: Option<&State>,
        whom: &[Whom],
        prefer: fn(&Case) -> bool,
    ) -> Result<Vec<Named>> {
        let format = match whom.iter().any(|whom| matches!(whom, Whom::Subject(_))) {
            true => Some(self.key_format().await?),
            false => None,
        };
        resolve(state, format.as_ref().map(|format| &format.plan), whom, prefer).await
    }
}

/// An account and its case, with the position at which they were named.
pub(crate) struct Named {
    pub position: usize,
    pub key: AccountKey,
    pub case: Option<Case>,
}

async fn find_case(state: Option<&State>, id: &str) -> Result<Case> {
    let id = uuid::Uuid::try_parse(id.trim());
    let id = id.map_err(|_| {
        Error::argument("that is not the id of a case; `oblivio status` lists them")
    })?;
    let case = match state {
        Some(state) => state.case(&id.to_string()).await?,
        None => None,
    };
    case.ok_or_else(|| {
        Error::argument("there is no such case; `oblivio status --all` lists them").not_found()
    })
}

/// Leaves out repeats. A key stands for the last of its cases that is preferred, or else the last.
pub(crate) async fn resolve(
    state: Option<&State>,
    plan: Option<&Plan>,
    whom: &[Whom],
    prefer: fn(&Case) -> bool,
) -> Result<Vec<Named>> {
    let mut named = Vec::new();
    for (position, one) in whom.iter().enumerate() {
        named.push(match (one, plan) {
            (Whom::Subject(id), Some(plan)) => {
                let key = AccountKey::new(plan, &parse(plan, id, (position, whom.len()))?);
                Named { position, key, case: None }
            }
            (Whom::Subject(id) | Whom::Case(id), _) => {
                let case = find_case(state, id).await?;
                Named { position, key: case.key.clone(), case: Some(case) }
            }
        });
    }
    if let Some(state) = state {
        let keys: Vec<_> = named.iter().map(|named| named.key.canonical.clone()).collect();
        for (named, mut cases) in named.iter_mut().zip(state.cases_of(&keys).await?) {
            cases.sort_by_key(prefer);
            named.case = named.case.take().or(cases.pop());
        }
    }
    let mut seen = HashSet::new();
    named.retain(|named| {
        seen.insert((named.key.canonical.clone(), named.case.as_ref().map(|case| case.id.clone())))
    });
    Ok(named)
}

/// What the accounts' keys are called and look like, for reading a list of them.
#[derive(Debug)]
pub struct KeyFormat {
    plan: Plan,
}

impl KeyFormat {
    /// The name of the key's column.
    pub fn column(&self) -> &str {
        &self.plan.table(self.plan.subject.table).columns[self.plan.subject.key].name
    }

    /// The name of the accounts' table, and of one row of it.
    pub fn table(&self) -> [String; 2] {
        let name = &self.plan.table(self.plan.subject.table).name;
        [name.clone(), singular(name)]
    }

    /// Whether any text could be a key.
    pub fn is_free_text(&self) -> bool {
        let kind = self.plan.table(self.plan.subject.table).columns[self.plan.subject.key].kind;
        !matches!(kind, Kind::Integer | Kind::Number | Kind::Uuid | Kind::Binary)
    }

    /// Whether the keys are whole numbers.
    pub fn is_whole_number(&self) -> bool {
        self.plan.table(self.plan.subject.table).columns[self.plan.subject.key].kind
            == Kind::Integer
    }

    /// What is wrong with `id`, if anything, as in "is empty". It does not repeat the id.
    pub fn fault(&self, id: &str) -> Option<String> {
        parse_key(&self.plan, id).err()
    }
}

fn parse(plan: &Plan, id: &str, (position, among): (usize, usize)) -> Result<Value> {
    parse_key(plan, id).map_err(|fault| {
        let which =
            if among == 1 { "the id".to_owned() } else { format!("id number {}", position + 1) };
        Error::argument(format!("{which} {fault}; give the key of the account's row"))
    })
}

/// Fails for an id from a program that has spaces around it. They would be dropped, and a key
/// that really has them would then name another account.
pub(crate) fn ensure_exact(id: &str) -> Result<()> {
    match id.trim() == id || id.trim().is_empty() {
        true => Ok(()),
        false => Err(Error::argument("the id has spaces around it; give the key exactly")),
    }
}

/// A stored key as text, unless that would not be read as the same key.
pub(crate) fn spell(plan: &Plan, key: &Value) -> Result<String> {
    let text = key.to_text();
    match parse_key(plan, &text)
        .is_ok_and(|read| canonical_key(plan, &read) == canonical_key(plan, key))
    {
        true => Ok(text),
        false => Err(Error::failed(
            "an account's key has surrounding spaces or control characters, and could be taken for another's; mend it in the database",
        )),
    }
}

/// The keys without repeats, each with its position among `ids`. One bad id fails them all.
pub(crate) fn parse_keys(plan: &Plan, ids: &[impl AsRef<str>]) -> Result<Vec<(usize, Value)>> {
    let (mut keys, mut seen) = (Vec::new(), HashSet::new());
    for (position, id) in ids.iter().enumerate() {
        let key = parse(plan, id.as_ref(), (position, ids.len()))?;
        if seen.insert(canonical_key(plan, &key)) {
            keys.push((position, key));
        }
    }
    Ok(keys)
}
