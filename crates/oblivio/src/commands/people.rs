//! Turns what names people in a call into keys: account ids, cases and identifiers.

use oblivio_core::plan::Plan;
use oblivio_core::value::Value;
use oblivio_engine::accounts::{Account, guest_identifiers, guest_key};
use oblivio_engine::{MOST_SUBJECTS, Subject};

use super::whom::{Whom, key_of_case};
use crate::case::{AccountId, GivenIds, parse_id_at};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::journal::Journal;
use crate::lifecycle::{AccountChoice, identify_one};
use crate::source::{AccountSource, Database};

const LONGEST_IDENTIFIER: usize = 1_000;

/// The keys of the people that `whom` names, without repeats. One that cannot be read fails them all.
pub(super) async fn keys_of(
    context: &Context,
    database: &mut Database,
    whom: &[Whom],
) -> Result<GivenIds> {
    let keys = each_key(context, database, whom).await?;
    Ok(GivenIds::new(&database.planned.plan, keys))
}

/// One key for each of `whom`.
pub(super) async fn each_key(
    context: &Context,
    database: &mut Database,
    whom: &[Whom],
) -> Result<Vec<Value>> {
    let known =
        account_keys(&mut database.connection.source(), &database.planned.plan, whom).await?;
    let mut keys = Vec::with_capacity(whom.len());
    for (one, key) in whom.iter().zip(known) {
        keys.push(match (one, key) {
            (_, Some(key)) => key.value,
            (Whom::Subject(id) | Whom::Case(id) | Whom::Identifier(id), None) => {
                key_of_case(context, id).await?.value
            }
        });
    }
    Ok(keys)
}

/// The key that each id or identifier stands for, and `None` for each case.
pub(super) async fn account_keys(
    source: &mut dyn AccountSource,
    plan: &Plan,
    whom: &[Whom],
) -> Result<Vec<Option<AccountId>>> {
    let (mut keys, mut identifiers) = (vec![None; whom.len()], Vec::new());
    for (position, one) in whom.iter().enumerate() {
        match one {
            Whom::Subject(id) => {
                keys[position] =
                    Some(AccountId::new(plan, &parse_id_at(plan, id, position, whom.len())?))
            }
            Whom::Identifier(text) => identifiers.push((position, text.trim())),
            Whom::Case(_) => {}
        }
    }
    for identifiers in identifiers.chunks(MOST_SUBJECTS) {
        for ((position, _), key) in
            identifiers.iter().zip(by_identifiers(source, plan, identifiers, whom.len()).await?)
        {
            keys[*position] = Some(AccountId::new(plan, &key));
        }
    }
    Ok(keys)
}

/// The account that has each identifier, or else the guest. Each comes with its position among `count`.
async fn by_identifiers(
    source: &mut dyn AccountSource,
    plan: &Plan,
    identifiers: &[(usize, &str)],
    count: usize,
) -> Result<Vec<Value>> {
    let name = |position: usize| {
        if count == 1 {
            "this identifier".to_owned()
        } else {
            format!("identifier number {}", position + 1)
        }
    };
    let is_faulty = |text: &str| {
        text.is_empty()
            || text.len() > LONGEST_IDENTIFIER
            || text.contains(|it: char| it.is_control() || it == char::REPLACEMENT_CHARACTER)
    };
    if let Some((position, _)) = identifiers.iter().find(|(_, text)| is_faulty(text)) {
        return Err(Error::argument(format!(
            "{} is empty, too long or not text; give an address, for example",
            name(*position)
        )));
    }
    if plan.subject.identifiers.is_empty() {
        return Err(Error::input(
            "the policy has no identifiers; add `identifiers.email = [\"table.column\"]` to [subject]",
        ));
    }
    let texts = Vec::from_iter(identifiers.iter().map(|(_, text)| *text));
    let found = source.find_by_identifier(plan, &texts, None).await?;
    source.end_read().await?;
    let key = |((position, text), holders): (&(usize, &str), Vec<(Account, String)>)| {
        let mut accounts =
            Vec::from_iter(holders.into_iter().map(|(row, _)| row).filter(|row| row.is_account));
        match accounts.len() {
            0 if guest_identifiers(plan, text).is_empty() => Err(Error::refused(format!(
                "no account has {}, and no rule points at such identifiers, so it names no guest either",
                name(*position)
            ))
            .not_found()),
            0 => Ok(guest_key(text)),
            1 => Ok(accounts.remove(0).key),
            several => Err(Error::refused(format!("{several} accounts have {}; give the id of the one that is meant", name(*position)))),
        }
    };
    identifiers.iter().zip(found).map(key).collect()
}

pub(super) async fn ensure_guest_has_rows(
    source: &mut dyn AccountSource,
    journal: &Journal<'_>,
    key: &Value,
) -> Result<()> {
    let guest = identify_one(source, journal, key, AccountChoice::Present).await?;
    match guest.case.is_some() || have_rows(source, journal, vec![guest.subject]).await?[0] {
        true => Ok(()),
        false => Err(Error::no_guest()),
    }
}

/// For each guest, whether an erasure would find anything of theirs.
pub(super) async fn have_rows(
    source: &mut dyn AccountSource,
    journal: &Journal<'_>,
    guests: Vec<Subject>,
) -> Result<Vec<bool>> {
    let count = guests.len();
    if count == 0 {
        return Ok(Vec::new());
    }
    let mut group = source.start_group(journal, guests, journal.context.now()).await?;
    let decision = source.assess(&mut group).await?;
    Ok((0..count).map(|at| decision.has_rows(at) || decision.refusal(at).is_some()).collect())
}
