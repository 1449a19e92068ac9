//! Suspends and reinstates accounts, and keeps in the state what suspending overwrote.

use oblivio_engine::accounts::{Account, SuspendedCell};

use super::groups::Groups;
use super::identify::ResolvedAccount;
use super::{StepContext, Wait};
use crate::case::{AccountId, AttentionKind, Case, CaseState, OnBehalfOf, OwedStep, Suspension};
use crate::error::{Answer, Error, Result};
use crate::external::{Lift, lift_suspensions};
use crate::source::{AccountSource, SuspensionRecord};
use crate::state::State;

/// Their rows stay locked meanwhile.
const ACCOUNTS_AT_ONCE: usize = 200;
const LEAVING: &[CaseState] = &[CaseState::Pending, CaseState::Erasing];

/// Accounts that are suspended in one transaction.
struct Suspending<'a> {
    state: &'a State,
    behalf: OnBehalfOf,
    accounts: Vec<Candidate<'a>>,
}

struct Candidate<'a> {
    member: &'a ResolvedAccount,
    row: &'a Account,
    /// Whether an operator has asked for its suspension, now or before.
    by_operator: bool,
}

impl SuspensionRecord for Suspending<'_> {
    fn read(&mut self) -> Answer<'_, Vec<Option<Vec<SuspendedCell>>>> {
        Box::pin(async {
            let ids =
                Vec::from_iter(self.accounts.iter().map(|it| it.member.key.canonical.clone()));
            let is_leaving = self.state.have_case(&ids, LEAVING).await?;
            let restrictions = self.state.restrictions(&ids).await?;
            let (is_operators, mut cells) = (self.behalf == OnBehalfOf::Operator, Vec::new());
            for ((account, is_leaving), restrictions) in
                self.accounts.iter_mut().zip(is_leaving).zip(restrictions)
            {
                let earlier = restrictions.suspension_of(account.row);
                account.by_operator = is_operators || earlier.is_some_and(|it| it.by_operator);
                let earlier = earlier.map(|it| it.cells.clone()).unwrap_or_default();
                cells.push((is_operators || is_leaving).then_some(earlier));
            }
            Ok(cells)
        })
    }

    fn save(&mut self, overwritten: Vec<(usize, Vec<SuspendedCell>)>) -> Answer<'_, ()> {
        let suspensions = Vec::from_iter(overwritten.into_iter().map(|(at, cells)| {
            let Candidate { member, row, by_operator } = self.accounts[at];
            let suspension = Suspension {
                key: Some(member.key.value.clone()),
                created: row.created.clone(),
                by_operator,
                cells,
                identifiers: member.subject.identifiers.iter().cloned().collect(),
                stored: None,
            };
            (&member.key.canonical, suspension)
        }));
        Box::pin(async move { self.state.save_suspensions(&suspensions).await })
    }
}

impl StepContext<'_> {
    /// Suspends those of the accounts that have a row.
    pub async fn suspend(
        self,
        source: &mut dyn AccountSource,
        members: &[&ResolvedAccount],
        behalf: OnBehalfOf,
    ) -> Vec<Result<()>> {
        let mut results = Vec::new();
        for members in members.chunks(ACCOUNTS_AT_ONCE) {
            let mut groups = Groups::new(members);
            while let Some(members) = groups.next() {
                let result = self.suspend_together(source, members, behalf).await;
                let result = result.map(|()| vec![Ok(()); members.len()]);
                if let Some(error) = groups.record_or_split(source, members, result).await {
                    groups.results.extend(vec![Err(error); members.len()]);
                }
            }
            results.extend(groups.results);
        }
        results
    }

    async fn suspend_together(
        self,
        source: &mut dyn AccountSource,
        members: &[&ResolvedAccount],
        behalf: OnBehalfOf,
    ) -> Result<()> {
        let accounts = Vec::from_iter(members.iter().filter_map(|member| {
            Some(Candidate { member, row: member.subject.row.as_ref()?, by_operator: false })
        }));
        if accounts.is_empty() {
            return Ok(());
        }
        let rows = Vec::from_iter(accounts.iter().map(|account| account.row));
        let mut record = Suspending { state: self.state, behalf, accounts };
        source.suspend(&self.journal(), &rows, &mut record).await
    }

    /// For each member, whether its case is pending and someone has undone its suspension.
    pub async fn reactivated(
        self,
        source: &mut dyn AccountSource,
        members: &[ResolvedAccount],
    ) -> Result<Vec<bool>> {
        let (positions, rows): (Vec<_>, Vec<_>) = members
            .iter()
            .enumerate()
            .filter(|(_, it)| it.state() == Some(CaseState::Pending) && !it.owes(OwedStep::Suspend))
            .filter_map(|(at, member)| Some((at, member.suspended_row()?)))
            .unzip();
        let mut reactivated = vec![false; members.len()];
        for (at, is) in positions.into_iter().zip(source.are_reactivated(self.plan, &rows).await?) {
            reactivated[at] = is;
        }
        Ok(reactivated)
    }

    /// Undoes an account's suspension, and says what came of it. Only an operator can undo an
    /// operator's. `case` is the cancelled case that owes this, or `None` for an operator.
    pub async fn reinstate(
        self,
        source: &mut dyn AccountSource,
        key: &AccountId,
        case: Option<&Case>,
    ) -> Result<Reinstated> {
        let behalf = if case.is_some() { OnBehalfOf::Case } else { OnBehalfOf::Operator };
        let outcome = match self.reinstate_row(source, key, behalf).await {
            Ok(Reinstated::Leaving) => return Ok(Reinstated::Leaving),
            Ok(outcome) => outcome,
            Err(error) => {
                source.recover().await;
                return Err(error);
            }
        };
        if !self.plan.outlets.is_empty() && !case.is_some_and(|case| self.has_lease_on(case)) {
            self.lease_for_providers(std::slice::from_ref(&key.canonical)).await?;
        }
        // Someone whom an operator keeps out stays out, and pays as before.
        let which =
            if matches!(outcome, Reinstated::KeptSuspended) { Lift::Billing } else { Lift::All };
        let has_lifted =
            lift_suspensions(&self.journal(), self.state, &key.canonical, which).await?;
        Ok(match outcome {
            Reinstated::NotSuspended if has_lifted => Reinstated::Done(Vec::new()),
            outcome => outcome,
        })
    }

    async fn reinstate_row(
        self,
        source: &mut dyn AccountSource,
        key: &AccountId,
        behalf: OnBehalfOf,
    ) -> Result<Reinstated> {
        let journal = self.journal();
        let row = source.find(&journal, std::slice::from_ref(&key.value)).await?.remove(0);
        let (mut outcome, mut undone) = (Reinstated::NotSuspended, None);
        let saved = async {
            let is_own = |case: &Case| {
                row.as_ref()
                    .is_none_or(|row| case.fingerprint.has_created(&row.created) != Some(false))
            };
            let cases = self.state.cases_of_one(&key.canonical).await?;
            let restrictions =
                self.state.restrictions(std::slice::from_ref(&key.canonical)).await?.remove(0);
            match &restrictions.suspension {
                _ if cases.iter().any(|case| case.state.is_leaving() && is_own(case)) => {
                    outcome = Reinstated::Leaving
                }
                None => {}
                Some(it) if it.by_operator && behalf == OnBehalfOf::Case => {
                    outcome = Reinstated::KeptSuspended
                }
                Some(suspension) => undone = Some(suspension.clone()),
            }
            let own = row.as_ref().and_then(|row| restrictions.suspension_of(row));
            Ok(own.filter(|_| undone.is_some()).map(|suspension| suspension.cells.clone()))
        };
        let changed = source.reinstate(&journal, row.as_ref(), Box::pin(saved)).await?;
        let Some(suspension) = undone else { return Ok(outcome) };
        let mut transaction = self.state.begin().await?;
        transaction.drop_suspension(&key.canonical, &suspension).await?;
        transaction.commit().await.map(|()| Reinstated::Done(changed))
    }

    /// Does what a cancelled case still owes. The worker tries again if that fails.
    pub async fn finish_cancel(
        self,
        source: &mut dyn AccountSource,
        case: &Case,
    ) -> Result<Option<Case>> {
        let undo = async {
            // A pause may have been saved since the case was read.
            let saved = self.state.case(&case.id).await?;
            let resumed = self.resume(source, saved.as_ref().unwrap_or(case)).await?;
            let reinstated = self.reinstate(source, &case.key, Some(case)).await?.describe();
            Ok(Vec::from_iter([reinstated].into_iter().chain(resumed)).join("; "))
        };
        let detail = match undo.await {
            Ok(detail) => detail,
            Err(error) => {
                source.recover().await;
                self.record_waits(&Vec::from_iter(Wait::of_error(case, &error))).await?;
                return Err(Error::failed(format!(
                    "it is cancelled, but still suspended until this is run again or the worker \
                     runs: {error}"
                )));
            }
        };
        let changed = self.state.change(std::slice::from_ref(&case.id), |_, case| {
            case.complete(self.now(), OwedStep::Reinstate, &detail);
            case.paused.clear();
            case.release_from(AttentionKind::Failed);
            case.schedule();
        });
        Ok(changed.await?.remove(0))
    }
}

/// What came of reinstating.
pub(crate) enum Reinstated {
    /// These columns had been changed meanwhile, and were left so.
    Done(Vec<String>),
    NotSuspended,
    KeptSuspended,
    Leaving,
}

impl Reinstated {
    pub fn describe(&self) -> String {
        match self {
            Self::Done(changed) if changed.is_empty() => {
                "put back what suspending had overwritten".to_owned()
            }
            Self::Done(changed) => format!(
                "left `{}` as someone has set it since the suspension",
                changed.join("`, `")
            ),
            Self::NotSuspended => "there was no suspension to undo".to_owned(),
            Self::KeptSuspended => {
                "left it suspended, as `oblivio suspend` asked; `oblivio reinstate` ends that"
                    .to_owned()
            }
            Self::Leaving => "left it suspended, since it has an open case".to_owned(),
        }
    }
}
