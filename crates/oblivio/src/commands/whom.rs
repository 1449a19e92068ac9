//! Whom a call is about: an account id, a case or an identifier, as people give them.

use std::collections::HashSet;

use oblivio_core::naming::singular;
use oblivio_core::plan::Plan;
use oblivio_core::schema::Kind;
use oblivio_engine::accounts::{canonical_guest, parse_key};

use super::people::account_keys;
use crate::case::{AccountId, Case, CaseState};
use crate::context::Context;
use crate::error::{Answer, Error, Result};
use crate::journal::Journal;
use crate::lifecycle::identify_cases;
use crate::report::NamedAccount;
use crate::source::{Database, Need, Planned};
use crate::state::State;

/// Whom a call is about. A plain string is an account's id.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Whom {
    /// The account with this id.
    Subject(String),
    /// The case with this id.
    Case(String),
    /// The one account that has this identifier, such as an email address. If none has it, the guest
    /// who gave it. If several have it, the call is refused.
    Identifier(String),
}

/// What names a person in a list: an account id as text, or a [`Whom`].
pub trait Named: Sync {
    /// Whom it names.
    fn whom(&self) -> Whom;
}

impl<T: AsRef<str> + Sync + ?Sized> Named for T {
    fn whom(&self) -> Whom {
        self.into()
    }
}

impl Named for Whom {
    fn whom(&self) -> Whom {
        self.clone()
    }
}

impl<T: AsRef<str>> From<T> for Whom {
    fn from(key: T) -> Self {
        Self::Subject(key.as_ref().to_owned())
    }
}

pub(crate) fn key_format(context: &Context) -> Answer<'_, KeyFormat> {
    Box::pin(
        async move { Ok(KeyFormat { plan: Planned::fetch(context, Need::Access).await?.plan }) },
    )
}

pub(crate) fn subject_of<'a>(context: &'a Context, case: &'a str) -> Answer<'a, String> {
    Box::pin(async move {
        match key_of_case(context, case).await? {
            key if key.is_guest() => {
                Err(Error::refused("this is a guest's case, so there is no account"))
            }
            key => Ok(key.value.to_text()),
        }
    })
}

/// The key of the person whom a case is about, if that still leads to them.
pub(super) fn key_of_case<'a>(context: &'a Context, case: &'a str) -> Answer<'a, AccountId> {
    Box::pin(async move {
        let state = context.existing_state().await?;
        let case = find_case(Some(&state), case).await?;
        if case.key.is_guest() && case.has_closed_before() {
            return Err(Error::refused(
                "this guest's case has closed, and does not cover what was written since; give the identifier",
            ));
        }
        let all = state.cases_of_one(&case.key.canonical).await?;
        if case.state == CaseState::Cancelled || all.last().is_none_or(|last| last.id != case.id) {
            return Err(Error::refused(
                "this case is cancelled, or its account id has had a later case; give the \
                 account id",
            ));
        }
        let Database { mut connection, planned } = Database::open(context, Need::Access).await?;
        let journal = Journal::new(context, &planned.plan, Some(&state));
        let member = identify_cases(&mut connection.source(), &journal, &[case]).await?.remove(0);
        connection.close().await;
        state.close().await;
        match member.is_key_taken() {
            true => Err(Error::refused(
                "this case's account id may be another account's by now; give the id if you mean \
                 that account",
            )),
            false => Ok(member.key),
        }
    })
}

/// Finds what each of `whom` names. A case needs no connection to the application's database.
pub(super) async fn resolve(
    context: &Context,
    state: Option<&State>,
    whom: &[Whom],
    prefer: fn(&Case) -> bool,
) -> Result<Vec<NamedAccount>> {
    if whom.iter().all(|whom| matches!(whom, Whom::Case(_))) {
        return resolve_with(state, None, whom, prefer).await;
    }
    let mut database = Database::open(context, Need::Access).await?;
    let named = resolve_with(state, Some(&mut database), whom, prefer).await;
    database.connection.close().await;
    named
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

/// Leaves out repeats. An id stands for the last of its cases that is preferred, or else the last.
pub(super) async fn resolve_with(
    state: Option<&State>,
    database: Option<&mut Database>,
    whom: &[Whom],
    prefer: fn(&Case) -> bool,
) -> Result<Vec<NamedAccount>> {
    let mut named = Vec::new();

    let mut keys = match database {
        Some(database) => {
            account_keys(&mut database.connection.source(), &database.planned.plan, whom).await?
        }
        None => vec![None; whom.len()],
    };
    for (position, one) in whom.iter().enumerate() {
        named.push(match (one, keys[position].take()) {
            (_, Some(key)) => NamedAccount { position, ..NamedAccount::new(key, None) },
            (Whom::Subject(id) | Whom::Case(id) | Whom::Identifier(id), None) => {
                let case = find_case(state, id).await?;
                NamedAccount { position, ..NamedAccount::new(case.key.clone(), Some(case)) }
            }
        });
    }
    if let Some(state) = state {
        let keys = NamedAccount::canonical_ids(&named);
        for (named, mut cases) in named.iter_mut().zip(state.cases_of(&keys).await?) {
            cases.sort_by_key(prefer);
            named.case = named.case.take().or(cases.pop());
        }
        // A guest may have signed up since their request.
        for named in named.iter_mut().filter(|it| it.case.is_none() && !it.key.is_guest()) {
            if let Whom::Identifier(text) = &whom[named.position] {
                let cases = state.cases_of_one(&canonical_guest(text.trim())).await?;
                if let Some(case) = cases.into_iter().find(|case| case.state == CaseState::Pending)
                {
                    (named.key, named.case) = (case.key.clone(), Some(case));
                }
            }
        }
    }
    let mut seen = HashSet::new();
    named.retain(|named| {
        seen.insert((named.key.canonical.clone(), named.case.as_ref().map(|case| case.id.clone())))
    });
    Ok(named)
}

/// Applies `decide` to the case of each, with its row locked, and keeps the outcome. One that has
/// no case is refused with `no_case`.
pub(super) async fn decide_each(
    state: &State,
    named: &mut [NamedAccount],
    no_case: &str,
    decide: impl Fn(&mut Case) -> Result<bool>,
) -> Result<()> {
    named.iter_mut().for_each(|named| named.outcome = Err(Error::refused(no_case)));
    let mut with_case = Vec::from_iter(named.iter_mut().filter(|named| named.case.is_some()));
    let ids = Vec::from_iter(with_case.iter().flat_map(|it| &it.case).map(|case| case.id.clone()));
    let cases = state.change(&ids, |at, case| with_case[at].outcome = decide(case)).await?;
    with_case.into_iter().zip(cases).for_each(|(named, case)| named.case = case);
    Ok(())
}

/// What the accounts' ids are called and look like, for reading a list of them.
#[derive(Debug)]
pub struct KeyFormat {
    plan: Plan,
}

impl KeyFormat {
    /// The name of the id's column.
    pub fn column(&self) -> &str {
        &self.plan.table(self.plan.subject.table).columns[self.plan.subject.key].name
    }

    /// The name of the accounts' table, and of one row of it.
    pub fn table(&self) -> [String; 2] {
        let name = &self.plan.table(self.plan.subject.table).name;
        [name.clone(), singular(name)]
    }

    /// The names of the policy's identifiers, and of the columns of the accounts' table that hold them.
    pub fn identifier_names(&self) -> Vec<String> {
        let (plan, subject) = (&self.plan, &self.plan.subject);
        let kinds = subject
            .identifiers
            .iter()
            .map(|it| plan.targets[it.target].label.trim_start_matches('@'));
        let sources = subject
            .identifiers
            .iter()
            .flat_map(|it| &it.sources)
            .filter(|it| it.via.is_none() && it.is_whole());
        let columns = sources.map(|it| plan.table(it.table).columns[it.columns[0]].name.as_str());
        kinds.chain(columns).map(str::to_owned).collect()
    }

    /// Whether any text could be an id.
    pub fn is_free_text(&self) -> bool {
        let kind = self.plan.table(self.plan.subject.table).columns[self.plan.subject.key].kind;
        !matches!(kind, Kind::Integer | Kind::Number | Kind::Uuid | Kind::Binary)
    }

    /// Whether the ids are whole numbers.
    pub fn is_whole_number(&self) -> bool {
        self.plan.table(self.plan.subject.table).columns[self.plan.subject.key].kind
            == Kind::Integer
    }

    /// What is wrong with `id`, if anything, as in "is empty". It does not repeat the id.
    pub fn fault(&self, id: &str) -> Option<String> {
        parse_key(&self.plan, id).err()
    }
}
