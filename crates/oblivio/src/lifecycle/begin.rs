//! The point of no return: one transaction in the state, which a cancel either precedes or follows.

use jiff::SignedDuration;
use oblivio_core::value::Value;
use oblivio_engine::{Changes, Decision};

use super::StepContext;
use super::pass::Pass;
use crate::case::{AttentionKind, Case, CaseState, Origin, Reappeared, What, after, others_in};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::source::AccountSource;
use crate::state::Transaction;

const BY_COMMAND: &str = "`erase` was asked for, which has no window";

impl Pass<'_> {
    /// Opens, begins or reopens the case of each live member that has anything to do.
    /// Returns those that may not go on after all, with why.
    pub(super) async fn begin(
        &mut self,
        source: &mut dyn AccountSource,
        decision: &Decision,
        required_accounts: &[Value],
        found_externally: &[usize],
    ) -> Result<Vec<(usize, Error)>> {
        let (step, now) = (self.step, self.step.now());
        let mut wanted = self.live();
        wanted.retain(|at| {
            decision.has_work(*at)
                || found_externally.binary_search(at).is_ok()
                || self.members[*at].account.state().is_some_and(|state| state != CaseState::Closed)
        });
        if wanted.is_empty() {
            return Ok(Vec::new());
        }
        if wanted.iter().any(|at| decision.has_work(*at)) {
            source.ensure_writable(step.plan).await?;
        }
        let planned = decision.changes(step.plan, self.members.len());
        let (old, new): (Vec<_>, Vec<_>) =
            wanted.into_iter().partition(|at| self.members[*at].account.case.is_some());

        let mut transaction = step.state.begin().await?;
        if !new.is_empty() {
            step.ensure_others_stay(source, &mut transaction, required_accounts).await?;
        }
        transaction.register(step.lease).await?;
        let is_limited = self.run_by.is_worker()
            && old.iter().any(|at| self.members[*at].account.state() == Some(CaseState::Pending));
        let mut allowance =
            if is_limited { step.allowance(&mut transaction).await? } else { u64::MAX };
        let ids: Vec<_> = old.iter().filter_map(|at| self.members[*at].account.case_id()).collect();
        let (mut cases, mut stopped) = (transaction.lock(&ids).await?, Vec::new());
        for (&at, case) in old.iter().zip(&mut cases) {
            self.members[at].is_intact = case.as_ref().is_some_and(Case::can_be_cancelled);
            let moved = case.as_mut().map_or(Err(Error::lost()), |case| {
                self.move_on(at, case, &planned[at], &mut allowance)
            });
            stopped.extend(moved.err().map(|error| (at, error)));
        }
        for member in
            old.iter().map(|at| &self.members[*at].account).filter(|member| member.is_key_taken())
        {
            // The application has replaced the suspended row, and the record holds identifiers.
            if let Some((case, suspension)) =
                member.case.as_ref().zip(member.restrictions.suspension.as_ref())
                && case.fingerprint.has_created(&suspension.created) == Some(true)
            {
                transaction.drop_suspension(&member.key.canonical, suspension).await?;
            }
        }
        let open = |&at: &usize| {
            let member = &self.members[at].account;
            let mut case = Case::new(member.key.clone(), member.generation, now);
            (case.holder, case.is_bulk) = (Some(step.lease.id.clone()), self.members.len() > 1);
            case.note_from(
                now,
                What::Requested,
                "requested, to be erased at once",
                &self.options.origin,
            );
            case.begin(now, Some(BY_COMMAND), &Origin::default());
            case.learn(&member.subject);
            case.note_template_inputs(step.plan);
            case.plan_pass(planned[at].clone(), &step.context.config.digest);
            case
        };
        let mut opened: Vec<_> = new.iter().map(open).collect();
        transaction.update(Vec::from_iter(cases.iter_mut().flatten())).await?;
        transaction.insert(Vec::from_iter(&mut opened)).await?;
        transaction.commit().await?;

        for (&at, case) in old.iter().zip(cases).chain(new.iter().zip(opened.into_iter().map(Some)))
        {
            self.members[at].account.case = case;
        }
        for at in new {
            (self.members[at].is_new, self.members[at].is_intact) = (true, true);
        }
        Ok(stopped)
    }

    fn move_on(
        &self,
        at: usize,
        case: &mut Case,
        planned: &Changes,
        allowance: &mut u64,
    ) -> Result<()> {
        let (member, context) = (&self.members[at].account, self.step.context);
        let now = context.now();
        match case.state {
            CaseState::Cancelled => return Err(Error::refused("it was cancelled just now")),
            _ if !self.step.has_lease_on(case) => {
                return Err(Error::lost());
            }
            _ if case.within.is_some() => return Err(Error::open_transaction()),
            CaseState::Pending if !self.run_by.is_worker() => {
                case.begin(now, Some(BY_COMMAND), &self.options.origin)
            }
            CaseState::Pending if !case.is_due(now) => return Err(Error::lost()),
            CaseState::Pending => {
                if let Some(why) = approval_needed(context, case, planned, allowance) {
                    case.ask_approval_for(planned);
                    case.wait(now, AttentionKind::Approval, &why);
                    return Err(Error::refused(why));
                }
                case.counted_at = Some(now).filter(|_| !case.is_approved);
                case.begin(now, None, &Origin::default());
            }
            CaseState::Closed | CaseState::Settling if member.is_back() => {
                case.reopen(now, Reappeared::Account)
            }
            CaseState::Closed => case.reopen(now, Reappeared::Data),
            _ => {}
        }
        case.note_template_inputs(self.step.plan);
        (case.is_key_taken, case.is_intact) = (member.is_key_taken(), false);
        case.learn(&member.subject);
        case.plan_pass(planned.clone(), &context.config.digest);
        Ok(())
    }
}

impl StepContext<'_> {
    /// Fails as a race unless these accounts still stay, as a decision has assumed. Until
    /// `transaction` ends no other process gets past this, so two accounts cannot each leave by
    /// counting on the other.
    pub async fn ensure_others_stay(
        self,
        source: &mut dyn AccountSource,
        transaction: &mut Transaction<'_>,
        keys: &[Value],
    ) -> Result<()> {
        if keys.is_empty() {
            return Ok(());
        }
        transaction.exclude_others().await?;
        let all_stay = source.all_stay(&self.journal(), keys).await?;
        all_stay.then_some(()).ok_or_else(Error::race)
    }

    /// How many more erasures the worker may begin in this hour without approval.
    pub async fn allowance(self, transaction: &mut Transaction<'_>) -> Result<u64> {
        let Some(most) = self.context.policy().lifecycle.most_cases_per_hour else {
            return Ok(u64::MAX);
        };
        let since = after(self.now(), SignedDuration::from_hours(-1));
        Ok(most.saturating_sub(transaction.begun_since(since).await?))
    }
}

/// Why a pending case needs approval. If it does not, it takes its share of the `allowance`.
pub(crate) fn approval_needed(
    context: &Context,
    case: &Case,
    planned: &Changes,
    allowance: &mut u64,
) -> Option<String> {
    let limits = &context.policy().lifecycle;
    let others = others_in(planned);
    match (limits.most_others, limits.most_cases_per_hour) {
        _ if case.is_approved_for(others, limits.most_others) => None,
        (Some(most), _) if others > most => Some(format!(
            "{others} of its rows also point at other accounts, and `approve_above` allows {most}"
        )),
        (_, Some(most)) if *allowance == 0 => Some(format!(
            "the erasures of the last hour had reached {most}, the limit of `approve_above`"
        )),
        _ => {
            *allowance -= 1;
            None
        }
    }
}
