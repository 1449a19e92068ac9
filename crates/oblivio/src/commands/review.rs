//! What an operator decides about a case: holds, approvals, and accepted residue.

use std::collections::HashMap;

use super::inspect::{PlanOptions, plan};
use super::whom::{Whom, decide_each, resolve};
use crate::case::{
    AccountId, Action, AttentionKind, Case, CaseState, Hold, Origin, RevisionPart, What,
    ensure_named, others_in, parse_id,
};
use crate::context::Context;
use crate::error::{Answer, Error, Result};
use crate::journal::Journal;
use crate::report::{NamedAccount, Summary};
use crate::source::{AccountSource, Database, Need};
use crate::state::State;

const NO_CASE: &str = "this account has no case";

pub(crate) fn add_hold<'a>(
    context: &'a Context,
    id: &'a str,
    origin: &'a Origin,
) -> Answer<'a, Summary> {
    Box::pin(async move {
        origin.ensure_reason()?;
        let Database { mut connection, planned } = Database::open(context, Need::Access).await?;
        let key = AccountId::new(&planned.plan, &parse_id(&planned.plan, id)?);
        let state = context.state_or_create().await?;
        let journal = Journal::new(context, &planned.plan, Some(&state));
        let rows = connection.source().find(&journal, std::slice::from_ref(&key.value)).await;
        connection.close().await;
        // A hold on a mistyped id would protect nobody.
        if rows?[0].is_none() && state.cases_of_one(&key.canonical).await?.is_empty() {
            return Err(Error::no_account());
        }
        // One id has one hold, so a second matter must not hide the first.
        let subject = key.value.to_text();
        let join = |earlier: Option<Hold>| {
            let Some(earlier) = earlier else {
                let origin = Origin::default().and(origin);
                return Ok(Some(Hold { subject, since: context.now(), count: 1, origin }));
            };
            let origin = earlier.origin.and(origin);
            let count = earlier.count + u32::from(origin != earlier.origin);
            Ok(Some(Hold { count, origin, ..earlier }))
        };
        change_hold(context, &state, key, origin, join).await
    })
}

pub(crate) fn lift_hold<'a>(
    context: &'a Context,
    id: &'a str,
    origin: &'a Origin,
) -> Answer<'a, Summary> {
    Box::pin(async move {
        origin.ensure_fits()?;
        let state = context.state().await?;
        let named = resolve(context, state.as_deref(), &[id.into()], |_| true).await?;
        let key = named[0].key.clone();
        let mut summary = Summary::only(Summary::of_all(state.as_deref(), named).await?)?;
        let lift = |hold: Option<Hold>| {
            let Some(hold) = hold else { return Ok(None) };
            RevisionPart::Hold(Some(&hold)).ensure_as_seen(origin)?;
            if hold.count > 1 {
                let more = format!("the account is under {} holds, and this lifts all", hold.count);
                ensure_named(origin, &more)?;
            }
            Ok(None)
        };
        match state.filter(|_| summary.hold.is_some()) {
            Some(state) => change_hold(context, &state, key, origin, lift).await,
            None => {
                summary.warnings.push("there was no hold on this account".to_owned());
                Ok(summary)
            }
        }
    })
}

/// `change` is given the hold that there is, which nobody else can alter meanwhile.
async fn change_hold(
    context: &Context,
    state: &State,
    key: AccountId,
    origin: &Origin,
    change: impl FnOnce(Option<Hold>) -> Result<Option<Hold>>,
) -> Result<Summary> {
    let known = state.cases_of_one(&key.canonical).await?;
    let ids: Vec<_> = known
        .into_iter()
        .filter(|case| case.state != CaseState::Cancelled)
        .map(|case| case.id)
        .collect();
    let mut transaction = state.begin().await?;
    let hold = change(transaction.lock_hold(&key).await?)?;
    let mut cases: Vec<_> = transaction.lock(&ids).await?.into_iter().flatten().collect();
    let (what, detail) = match hold {
        Some(_) => (What::Held, "a legal hold was put on the account"),
        None => (What::HoldLifted, "the legal hold was lifted"),
    };
    for case in &mut cases {
        case.note_from(context.now(), what, detail, origin);
        if hold.is_none() {
            case.release_from(AttentionKind::Hold);
        }
    }
    if cases.is_empty() {
        let action = Action::new(context.now(), what, detail, origin, None);
        transaction.add_action(&key.canonical, &action).await?;
    }
    transaction.set_hold(&key, hold.as_ref()).await?;
    transaction.update(Vec::from_iter(&mut cases)).await?;
    transaction.commit().await?;
    let named = NamedAccount { outcome: Ok(true), ..NamedAccount::new(key, cases.pop()) };
    state.close_after(Summary::of_one(Some(state), named)).await
}

pub(crate) fn holds(context: &Context) -> Answer<'_, Vec<Hold>> {
    Box::pin(async move {
        let Some(state) = context.state().await? else { return Ok(Vec::new()) };
        let holds = state.close_after(state.holds()).await?;
        let mut holds = Vec::from_iter(holds.into_iter().map(|(_, hold)| hold));
        holds.sort_by_key(|hold| hold.since);
        Ok(holds)
    })
}

pub(crate) fn approve<'a>(
    context: &'a Context,
    whom: &'a [Whom],
    origin: &'a Origin,
) -> Answer<'a, Vec<Summary>> {
    Box::pin(async move {
        origin.ensure_fits()?;
        let is_pending = |case: &Case| case.state == CaseState::Pending;
        let state = context.existing_state().await?;
        let named = resolve(context, Some(&state), whom, is_pending).await?;
        let cases = named.iter().filter_map(|named| named.case.as_ref());
        let uncounted = cases.filter(|case| is_pending(case) && case.others.is_none());
        let others = count_others(context, uncounted.collect()).await?;
        let approve = |case: &mut Case| match case.state {
            CaseState::Pending if !case.is_approved => {
                RevisionPart::Review(Some(case)).ensure_as_seen(origin)?;
                if case.history.iter().any(|happening| happening.what == What::Approved) {
                    ensure_named(origin, "this case takes more than it was approved for before")?;
                }
                case.others.get_or_insert(others.get(&case.id).copied().unwrap_or(0));
                case.is_approved = true;
                case.note_from(context.now(), What::Approved, "approved", origin);
                case.release_from(AttentionKind::Approval);
                Ok(true)
            }
            CaseState::Cancelled => Err(Error::refused("the case is cancelled")),
            _ => Ok(false),
        };
        decide(&state, named, approve).await
    })
}

/// By case, how many rows of other people its plan has now, if the policy limits those.
async fn count_others(context: &Context, cases: Vec<&Case>) -> Result<HashMap<String, u64>> {
    if cases.is_empty() || context.policy().lifecycle.most_others.is_none() {
        return Ok(HashMap::new());
    }
    let whom = Vec::from_iter(cases.iter().map(|case| match case.key.is_guest() {
        true => Whom::Case(case.id.clone()),
        false => Whom::Subject(case.key.value.to_text()),
    }));
    let plans = plan(context, &whom, &PlanOptions::default()).await?.into_iter();
    Ok(plans.filter_map(|plan| Some((plan.case?, others_in(&plan.changes)))).collect())
}

pub(crate) fn accept<'a>(
    context: &'a Context,
    whom: Whom,
    origin: &'a Origin,
) -> Answer<'a, Summary> {
    Box::pin(async move {
        origin.ensure_reason()?;
        let accept = |case: &mut Case| {
            if case.waits_for(AttentionKind::Doubt) {
                RevisionPart::Review(Some(case)).ensure_as_seen(origin)?;
                let what = match &mut case.within {
                    Some(within) => {
                        within.is_accepted = true;
                        case.fingerprint.is_key_reused = within.overwritten.is_empty();
                        "accepted that the application's transaction committed"
                    }
                    None => {
                        case.fingerprint.is_key_reused = true;
                        "accepted that the row with its id is another account"
                    }
                };
                case.note_from(context.now(), What::Accepted, what, origin);
                case.release_from(AttentionKind::Doubt);
            } else if case.state == CaseState::Settling
                && case.scan.as_ref().is_some_and(|scan| !scan.verdict.is_clean())
            {
                RevisionPart::Review(Some(case)).ensure_as_seen(origin)?;
                if case.has_residue_grown {
                    ensure_named(
                        origin,
                        "a later scan of this case has found more than the first",
                    )?;
                }
                case.accept_residue(context.now(), origin);
            } else {
                return Err(Error::refused(
                    "there is nothing to accept: no scan of this case has found residue that is \
                     still open",
                ));
            }
            Ok(true)
        };
        let state = context.existing_state().await?;
        let waits = |case: &Case| case.attention.is_some();
        let named = resolve(context, Some(&state), &[whom], waits).await?;
        Summary::only(decide(&state, named, accept).await?)
    })
}

async fn decide(
    state: &State,
    mut named: Vec<NamedAccount>,
    decide: impl Fn(&mut Case) -> Result<bool>,
) -> Result<Vec<Summary>> {
    decide_each(state, &mut named, NO_CASE, decide).await?;
    state.close_after(Summary::of_all(Some(state), named)).await
}
