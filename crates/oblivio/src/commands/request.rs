//! `request`: opens cases, and ends the access of their accounts.

use jiff::Timestamp;
use oblivio_core::policy::Stage;
use oblivio_core::time::Period;
use oblivio_core::value::Value;
use oblivio_engine::accounts::canonical_key;

use super::people::{have_rows, keys_of};
use super::status::status;
use super::whom::Whom;
use crate::case::{
    CancelWindow, Case, CaseState, Origin, Recipient, RequestKind, What, read_received,
};
use crate::config::gives_access;
use crate::context::Context;
use crate::error::{Answer, Error, Result};
use crate::lifecycle::{
    AccountChoice, CommandSession, Groups, ResolvedAccount, Skew, StepContext, identify,
    with_clock_for_request,
};
use crate::report::{NamedAccount, Summary};
use crate::source::{AccountSource, Database, Need};
use crate::state::Transaction;

pub(crate) const NOTHING_TO_SUSPEND: &str =
    "the policy has no `suspend`, so nothing in the database keeps the account from being used";
pub(crate) const NOTHING_TO_REVOKE: &str =
    "no rule has `at = \"revoke\"`, so no session in the database was ended";

const MISFIT: &str = "the policy does not fit the schema, and the erasure will wait until it \
    does; run `oblivio check`";

/// How [`Oblivio::request`](crate::Oblivio::request) works.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RequestOptions {
    /// How long it can be cancelled, as in `"0s"` or `"30d"`. The default is the policy's.
    pub window: Option<String>,
    /// When the request arrived, as in `"2027-01-31"`. The deadline counts from there. The default is now.
    pub received: Option<String>,
    /// Whom `oblivio serve` mails the receipt when the case has closed. Only for a request about one person.
    pub notify: Option<Recipient>,
    /// Who asks and why, for the history.
    pub origin: Origin,
}

/// A request's terms, once they are checked.
#[derive(Clone, Copy)]
struct Terms<'a> {
    window: CancelWindow,
    received: Option<Timestamp>,
    notify: Option<&'a Recipient>,
    origin: &'a Origin,
    is_bulk: bool,
    /// Why the window cannot start yet, if it cannot.
    skew: Option<Skew>,
}

impl Terms<'_> {
    async fn apply_to(self, case: &mut Case, transaction: &mut Transaction<'_>) -> Result<()> {
        case.receive(self.received);
        match self.notify {
            Some(to) => transaction.mail_when_done(&case.id, RequestKind::Erasure, to).await,
            None => Ok(()),
        }
    }
}

/// Warns of a pending case that cannot meet its deadline.
fn deadline_warning(summary: &Summary, now: Timestamp) -> Option<String> {
    let (due, deadline) = summary
        .due_at
        .zip(summary.deadline_at)
        .filter(|_| summary.state == Some(CaseState::Pending))?;
    match deadline {
        _ if deadline < now => {
            Some(format!("the deadline passed at {deadline:.0}; `oblivio erase` erases at once"))
        }
        _ if deadline <= due => Some(format!(
            "the cancel window ends after the deadline, {deadline:.0}; to meet that, run `oblivio erase` before then"
        )),
        _ => None,
    }
}

pub(crate) fn request<'a>(
    context: &'a Context,
    whom: Whom,
    options: &'a RequestOptions,
) -> Answer<'a, Summary> {
    Box::pin(async move { Summary::only(request_all(context, &[whom], options).await?) })
}

pub(crate) fn request_own<'a>(
    context: &'a Context,
    whom: Whom,
    options: &'a RequestOptions,
) -> Answer<'a, Summary> {
    Box::pin(async move {
        match request(context, whom, options).await {
            Err(ref error) if let Some(case) = error.case() => {
                context.warn(error.to_string());
                status(context, Whom::Case(case.to_owned())).await
            }
            result => result,
        }
    })
}

pub(crate) fn request_all<'a>(
    context: &'a Context,
    whom: &'a [Whom],
    options: &'a RequestOptions,
) -> Answer<'a, Vec<Summary>> {
    Box::pin(async move {
        options.origin.ensure_fits()?;
        let window = match options.window.as_deref().map(Period::parse) {
            Some(Some(length)) => CancelWindow { length, is_from_policy: false },
            Some(None) => {
                return Err(Error::argument(
                    "the window is not a period; write it as 0s, 15min, 1h, 14d or 6mo",
                ));
            }
            None => CancelWindow {
                length: context.policy().lifecycle.cancel_window,
                is_from_policy: true,
            },
        };
        let received = read_received(options.received.as_deref(), context.now())?;
        if let Some(to) = &options.notify {
            context.ensure_can_notify(to)?;
            if whom.len() > 1 {
                return Err(Error::argument(
                    "one address cannot be notified of several people's erasures; request them one at a time",
                ));
            }
        }
        let mut database = Database::open(context, Need::Access).await?;
        let ids = keys_of(context, &mut database, whom).await?;
        context.ensure_connectors(gives_access)?;
        context.config.ensure_reversible()?;
        let state = context.state_or_create().await?;
        let (timed, skew) =
            with_clock_for_request(context, &mut database.connection.source(), &state).await?;
        let terms = Terms {
            window,
            received,
            notify: options.notify.as_ref(),
            origin: &options.origin,
            is_bulk: ids.values.len() > 1,
            skew,
        };
        let mut command = CommandSession::new(timed, database, state);
        let (step, source) = &mut command.parts();
        let mut groups = Groups::new(&ids.values);
        while let Some(keys) = groups.next() {
            let result = step.request(source, keys, terms).await;
            if let Some(error) = groups.record_or_split(source, keys, result).await {
                let failed = Summary { error: Some(error.to_string()), ..Summary::default() };
                groups.results.extend(vec![failed; keys.len()]);
            }
        }
        command.close().await;
        Ok(ids.number(groups.results, |summary| &mut summary.position))
    })
}

impl StepContext<'_> {
    async fn request(
        self,
        source: &mut dyn AccountSource,
        keys: &[Value],
        terms: Terms<'_>,
    ) -> Result<Vec<Summary>> {
        let canonical: Vec<_> = keys.iter().map(|key| canonical_key(self.plan, key)).collect();
        self.confirm_keys(source, &canonical).await?;
        let mut members = identify(source, &self.journal(), keys, AccountChoice::Requester).await?;
        let (mut results, required_accounts) = self.assess_requests(source, &members).await?;
        let members_are_guests = members.iter().all(|member| member.key.is_guest());
        let wanted: Vec<_> =
            (0..members.len()).filter(|at| matches!(results[*at], Ok(true))).collect();
        self.reopen(&mut members).await?;
        self.open_cases(source, &mut members, &wanted, &required_accounts, terms).await?;
        self.amend_cases(&mut members, &mut results, terms).await?;
        let mut named = Vec::from_iter(members.iter().zip(results).map(|(member, outcome)| {
            NamedAccount { outcome, ..NamedAccount::new(member.key.clone(), member.case.clone()) }
        }));
        let with_case: Vec<_> = members
            .iter()
            .filter(|member| member.owes_access())
            .map(|member| member.key.canonical.clone())
            .collect();
        if !self.plan.outlets.is_empty() && !with_case.is_empty() {
            self.lease_for_providers(&with_case).await?;
            // A cancel or the worker may have come first.
            let ids: Vec<_> =
                members.iter().map(|member| member.case_id().unwrap_or_default()).collect();
            for ((member, id), cases) in
                members.iter_mut().zip(ids).zip(self.state.cases_of(&canonical).await?)
            {
                member.case = cases.into_iter().find(|case| case.id == id);
            }
        }
        let owes = |(at, member): &(usize, ResolvedAccount)| {
            named[*at].outcome.is_ok() && member.owes_access()
        };
        let (positions, mut owing): (Vec<_>, Vec<_>) =
            members.into_iter().enumerate().filter(owes).unzip();
        let failures = match self.end_access(source, &mut owing).await {
            Ok(failures) => failures,
            Err(error) => vec![Some(error); owing.len()],
        };
        for ((at, member), failure) in positions.into_iter().zip(owing).zip(failures) {
            named[at].case = member.case;
            named[at].outcome = failure.map_or(Ok(true), |error| {
                Err(Error::failed(format!(
                    "the request is accepted, but the account's access has not ended yet; the \
                     worker will try again: {error}"
                )))
            });
        }
        let mut warnings = self.request_warnings(members_are_guests);
        warnings.extend(self.send_events(&canonical).await);
        // If this fails the lease runs out by itself.
        let _ = self.state.release(self.lease).await;
        let mut summaries = self.summarise(named, &warnings).await?;
        for summary in &mut summaries {
            summary.warn(deadline_warning(summary, self.now()).as_slice());
        }
        Ok(summaries)
    }

    /// Gives cases that were open already the date of an earlier request, and the address to notify.
    async fn amend_cases(
        self,
        members: &mut [ResolvedAccount],
        results: &mut [Result<bool>],
        terms: Terms<'_>,
    ) -> Result<()> {
        let is_open = |member: &ResolvedAccount| {
            member.state().is_some_and(|state| state != CaseState::Closed)
        };
        let repeated = members
            .iter_mut()
            .zip(results)
            .filter(|(it, result)| matches!(result, Ok(false)) && is_open(it));
        let (repeated, mut results): (Vec<_>, Vec<_>) = repeated.unzip();
        if repeated.is_empty() || (terms.received.is_none() && terms.notify.is_none()) {
            return Ok(());
        }
        let mut transaction = self.state.begin().await?;
        let mut cases = transaction
            .lock(&Vec::from_iter(repeated.iter().filter_map(|it| it.case_id())))
            .await?;
        for (case, result) in cases.iter_mut().zip(&mut results) {
            let Some(case) = case.as_mut().filter(|case| case.closed_at.is_none()) else {
                continue;
            };
            let known = case.received();
            terms.apply_to(case, &mut transaction).await?;
            if case.received() != known {
                let detail = format!(
                    "learnt that the request arrived on {}, so its deadline counts from then",
                    case.received().strftime("%F")
                );
                case.note_from(self.now(), What::Requested, &detail, terms.origin);
                **result = Ok(true);
            }
        }
        transaction.update(Vec::from_iter(cases.iter_mut().flatten())).await?;
        transaction.commit().await?;
        repeated.into_iter().zip(cases).for_each(|(member, case)| member.case = case);
        Ok(())
    }

    /// Warns of what the policy leaves undone at a request.
    fn request_warnings(self, is_for_guests: bool) -> Vec<String> {
        let is_covered = is_for_guests || self.context.policy().outlets.iter().any(gives_access);
        let gaps = [
            self.misfit.is_some_and(|misfit| !misfit.is_only_of_absent_parts()).then_some(MISFIT),
            (self.plan.subject.suspend.is_empty() && !is_covered).then_some(NOTHING_TO_SUSPEND),
            (!self.plan.has_stage(Stage::Revoke) && !is_covered).then_some(NOTHING_TO_REVOKE),
        ];
        gaps.into_iter().flatten().map(str::to_owned).collect()
    }

    /// For each member: whether a window is to start, or why the request is refused.
    /// Also gives the accounts that must stay for that to hold.
    async fn assess_requests(
        self,
        source: &mut dyn AccountSource,
        members: &[ResolvedAccount],
    ) -> Result<(Vec<Result<bool>>, Vec<Value>)> {
        let judge = |(member, is_reactivated): (&ResolvedAccount, bool)| match (
            &member.case,
            member.obstacle,
        ) {
            (_, Some(obstacle)) => Err(Error::refused(obstacle.explain(self.plan))),
            (Some(case), _) if case.within.is_some() => Err(Error::open_transaction()),
            // Someone reactivated it, and it asks anew.
            (Some(_), _) => Ok(is_reactivated),
            (None, _) if member.subject.row.is_none() && !member.key.is_guest() => {
                Err(Error::no_account())
            }
            (None, _) => Ok(true),
        };
        let mut results: Vec<_> =
            members.iter().zip(self.reactivated(source, members).await?).map(judge).collect();
        let new =
            (0..members.len()).filter(|at| results[*at].is_ok() && members[*at].case.is_none());
        let (guests, new): (Vec<_>, Vec<_>) = new.partition(|at| members[*at].key.is_guest());
        let subjects = guests.iter().map(|at| members[*at].subject.clone()).collect();
        for (at, has_rows) in
            guests.into_iter().zip(have_rows(source, &self.journal(), subjects).await?)
        {
            results[at] = if has_rows { Ok(true) } else { Err(Error::no_guest()) };
        }
        let (journal, subjects) =
            (self.journal(), new.iter().map(|at| members[*at].subject.clone()));
        let mut group = source.start_access_group(&journal, subjects.collect(), self.now()).await?;
        for (at, refusal) in new.into_iter().zip(source.assess_request(&mut group).await?) {
            results[at] = refusal.map_or(Ok(true), Err);
        }
        Ok((results, group.required_accounts().to_vec()))
    }

    /// Commits the cases, before anything is done to their accounts.
    async fn open_cases(
        self,
        source: &mut dyn AccountSource,
        members: &mut [ResolvedAccount],
        wanted: &[usize],
        required_accounts: &[Value],
        terms: Terms<'_>,
    ) -> Result<()> {
        if wanted.is_empty() {
            return Ok(());
        }
        let now = self.now();
        let (old, new): (Vec<usize>, Vec<usize>) =
            wanted.iter().partition(|at| members[**at].case.is_some());
        let mut transaction = self.state.begin().await?;
        self.ensure_others_stay(source, &mut transaction, required_accounts).await?;
        transaction.register(self.lease).await?;
        let mut renewed = transaction
            .lock(&Vec::from_iter(old.iter().filter_map(|at| members[*at].case_id())))
            .await?;
        let open = |at: &usize| {
            let mut case = Case::new(members[*at].key.clone(), members[*at].generation, now);
            (case.holder, case.is_bulk) = (Some(self.lease.id.clone()), terms.is_bulk);
            Some(case)
        };
        let mut opened: Vec<_> = new.iter().map(open).collect();
        for (at, case) in old.iter().zip(&mut renewed).chain(new.iter().zip(&mut opened)) {
            let case = case
                .as_mut()
                .filter(|case| case.state == CaseState::Pending)
                .ok_or_else(Error::race)?;
            case.learn(&members[*at].subject);
            case.request(now, terms.window, terms.origin);
            terms.apply_to(case, &mut transaction).await?;
            terms.skew.into_iter().for_each(|skew| case.defer_window(now, &skew.to_string()));
        }
        transaction.update(Vec::from_iter(renewed.iter_mut().flatten())).await?;
        transaction.insert(Vec::from_iter(opened.iter_mut().flatten())).await?;
        transaction.commit().await?;
        old.iter()
            .zip(renewed)
            .chain(new.iter().zip(opened))
            .for_each(|(at, case)| members[*at].case = case);
        Ok(())
    }
}
