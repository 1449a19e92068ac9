//! What an operator decides about a case: holds, approvals, and accepted residue.

use std::collections::HashMap;

use oblivio_sql::accounts;

use crate::case::{AccountKey, AttentionKind, Case, CaseState, Origin, What, others_in};
use crate::config::Need;
use crate::error::{Error, OrDatabase, Result};
use crate::inspect::PlanOptions;
use crate::journal::Journal;
use crate::keys::{Named, Whom, parse_keys};
use crate::revision::{Matter, ensure_named};
use crate::service::Oblivio;
use crate::state::{Hold, State};
use crate::status::Summary;

const NO_CASE: &str = "this account has no case";

impl Oblivio {
    /// Keeps all of an account from being erased, retained rows too, until the hold is lifted.
    /// A request still suspends it and revokes its sessions. `origin` must have a reason.
    pub async fn add_hold(&self, id: &str, origin: &Origin) -> Result<Summary> {
        origin.ensure_reason()?;
        let (mut connection, planned) = self.connect(Need::Access).await?;
        let key = AccountKey::new(&planned.plan, &parse_keys(&planned.plan, &[id])?.remove(0).1);
        let state = State::open_or_create(self).await?;
        let journal = Journal::new(self, &planned.plan, Some(&state));
        let row = accounts::find(
            &mut connection.session(),
            &planned.plan,
            &journal,
            std::slice::from_ref(&key.value),
        )
        .await;
        connection.close().await;
        // A hold on a mistyped key would protect nobody.
        if row.or_database()?[0].is_none()
            && state.cases_of(std::slice::from_ref(&key.canonical)).await?[0].is_empty()
        {
            return Err(Error::no_account());
        }
        // One key has one hold, so a second matter must not hide the first.
        let subject = key.value.to_text();
        let join = |earlier: Option<Hold>| {
            let Some(earlier) = earlier else {
                let origin = Origin::default().and(origin);
                return Ok(Some(Hold { subject, since: self.now(), count: 1, origin }));
            };
            let origin = earlier.origin.and(origin);
            let count = earlier.count + u32::from(origin != earlier.origin);
            Ok(Some(Hold { count, origin, ..earlier }))
        };
        self.change_hold(&state, key, origin, join).await
    }

    /// Ends the hold on an account, with all that were joined in it, and lets its case go on.
    /// It is refused if one was put on after [`Origin::if_revision`].
    pub async fn lift_hold(&self, id: &str, origin: &Origin) -> Result<Summary> {
        origin.ensure_fits()?;
        let state = State::open(self).await?;
        let named = self.resolve(state.as_deref(), &[id.into()], |_| true).await?;
        let key = named[0].key.clone();
        let mut summary = Summary::only(Summary::of_all(state.as_deref(), named).await?)?;
        let lift = |hold: Option<Hold>| {
            let Some(hold) = hold else { return Ok(None) };
            Matter::Hold(Some(&hold)).ensure_as_seen(origin)?;
            if hold.count > 1 {
                let more = format!("the account is under {} holds, and this lifts all", hold.count);
                ensure_named(origin, &more)?;
            }
            Ok(None)
        };
        match state.filter(|_| summary.hold.is_some()) {
            Some(state) => self.change_hold(&state, key, origin, lift).await,
            None => {
                summary.warnings.push("there was no hold on this account".to_owned());
                Ok(summary)
            }
        }
    }

    /// `change` is given the hold that there is, which nobody else can alter meanwhile.
    async fn change_hold(
        &self,
        state: &State,
        key: AccountKey,
        origin: &Origin,
        change: impl FnOnce(Option<Hold>) -> Result<Option<Hold>>,
    ) -> Result<Summary> {
        let known = state.cases_of(std::slice::from_ref(&key.canonical)).await?.concat();
        let ids: Vec<_> = known
            .into_iter()
            .filter(|case| case.state != CaseState::Cancelled)
            .map(|case| case.id)
            .collect();
        let mut transaction = state.begin().await?;
        let hold = change(transaction.lock_hold(&key).await?)?;
        let mut cases: Vec<_> = transaction.lock(&ids).await?.into_iter().flatten().collect();
        for case in &mut cases {
            match hold {
                Some(_) => case.note_from(
                    self.now(),
                    What::Held,
                    "a legal hold was put on the account",
                    origin,
                ),
                None => {
                    case.note_from(
                        self.now(),
                        What::HoldLifted,
                        "the legal hold was lifted",
                        origin,
                    );
                    case.release_from(AttentionKind::Hold);
                }
            }
        }
        transaction.set_hold(&key, hold.as_ref()).await?;
        transaction.update(Vec::from_iter(&mut cases)).await?;
        transaction.commit().await?;
        let summary = Summary::only(
            Summary::of_all(Some(state), vec![Named { position: 0, key, case: cases.pop() }])
                .await?,
        )?;
        state.close().await;
        Ok(Summary { changed: true, ..summary })
    }

    /// All holds, the oldest first.
    pub async fn holds(&self) -> Result<Vec<Hold>> {
        let Some(state) = State::open(self).await? else { return Ok(Vec::new()) };
        let mut holds: Vec<_> = state.holds().await?.into_iter().map(|(_, hold)| hold).collect();
        state.close().await;
        holds.sort_by_key(|hold| hold.since);
        Ok(holds)
    }

    /// Lets pending cases past the limits of `approve_above`. Their windows still count.
    ///
    /// An approval covers as many rows of other people as the case waits for or, if it does not
    /// wait yet, as its plan has now. A case that has more when it is due waits again.
    pub async fn approve(&self, whom: &[Whom], origin: &Origin) -> Result<Vec<Summary>> {
        origin.ensure_fits()?;
        let is_pending = |case: &Case| case.state == CaseState::Pending;
        let state = State::existing(self).await?;
        let named = self.resolve(Some(&state), whom, is_pending).await?;
        let cases = named.iter().filter_map(|named| named.case.as_ref());
        let uncounted = cases.filter(|case| is_pending(case) && case.others.is_none());
        let others = self.count_others(uncounted.collect()).await?;
        let approve = |case: &mut Case| match case.state {
            CaseState::Pending if !case.is_approved => {
                Matter::Review(Some(case)).ensure_as_seen(origin)?;
                if case.history.iter().any(|happening| happening.what == What::Approved) {
                    ensure_named(origin, "this case takes more than it was approved for before")?;
                }
                case.others.get_or_insert(others.get(&case.id).copied().unwrap_or(0));
                case.is_approved = true;
                case.note_from(self.now(), What::Approved, "approved", origin);
                case.release_from(AttentionKind::Approval);
                Ok(true)
            }
            CaseState::Cancelled => Err(Error::refused("the case is cancelled")),
            _ => Ok(false),
        };
        decide(&state, named, approve).await
    }

    /// By case, how many rows of other people its plan has now, if the policy limits those.
    async fn count_others(&self, cases: Vec<&Case>) -> Result<HashMap<String, u64>> {
        if cases.is_empty() || self.config.policy.lifecycle.most_others.is_none() {
            return Ok(HashMap::new());
        }
        let keys = Vec::from_iter(cases.iter().map(|case| case.key.value.to_text()));
        let plans = self.plan(&keys, &PlanOptions::default()).await?.into_iter();
        Ok(plans.filter_map(|plan| Some((plan.case?, others_in(&plan.changes)))).collect())
    }

    /// Lets a case close with the residue that its last scan found; the receipt shows the reason.
    /// For a case in doubt, says that the row with its key is someone else's.
    /// It is refused if a scan has found something else after [`Origin::if_revision`].
    pub async fn accept(&self, whom: impl Into<Whom>, origin: &Origin) -> Result<Summary> {
        origin.ensure_reason()?;
        let accept = |case: &mut Case| {
            if case.waits_for(AttentionKind::Doubt) {
                Matter::Review(Some(case)).ensure_as_seen(origin)?;
                case.fingerprint.is_key_reused = true;
                case.note_from(
                    self.now(),
                    What::Accepted,
                    "accepted that the row with its key is another account",
                    origin,
                );
                case.release_from(AttentionKind::Doubt);
            } else if case.state == CaseState::Settling
                && case.scan.as_ref().is_some_and(|scan| !scan.verdict.is_clean())
            {
                Matter::Review(Some(case)).ensure_as_seen(origin)?;
                if case.has_residue_grown {
                    ensure_named(
                        origin,
                        "a later scan of this case has found more than the first",
                    )?;
                }
                case.accept_residue(self.now(), origin);
            } else {
                return Err(Error::refused(
                    "there is nothing to accept: no scan of this case has found residue that is still open",
                ));
            }
            Ok(true)
        };
        let state = State::existing(self).await?;
        let waits = |case: &Case| case.attention.is_some();
        let named = self.resolve(Some(&state), &[whom.into()], waits).await?;
        Summary::only(decide(&state, named, accept).await?)
    }
}

/// Applies `decide` to each case, with its row locked.
async fn decide(
    state: &State,
    mut named: Vec<Named>,
    decide: impl Fn(&mut Case) -> Result<bool>,
) -> Result<Vec<Summary>> {
    let mut results = vec![Err(Error::refused(NO_CASE)); named.len()];
    let cases = named
        .iter()
        .enumerate()
        .filter_map(|(at, named)| Some((at, named.case.as_ref()?.id.clone())));
    let (positions, ids): (Vec<_>, Vec<_>) = cases.unzip();
    let cases = state.change(&ids, |at, case| results[positions[at]] = decide(case)).await?;
    positions.into_iter().zip(cases).for_each(|(at, case)| named[at].case = case);
    let mut summaries = Summary::of_all(Some(state), named).await?;
    state.close().await;
    summaries.iter_mut().zip(&results).for_each(|(summary, result)| summary.end(result));
    Ok(summaries)
}
