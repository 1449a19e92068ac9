//! `request` and `cancel`.

use oblivio_core::policy::Stage;
use oblivio_core::time::Period;
use oblivio_core::value::Value;
use oblivio_sql::accounts::canonical_key;
use oblivio_sql::{Group, Session};

use crate::admit::{Admitted, Meant, admit};
use crate::case::{AttentionKind, Case, CaseState, Duty, Origin};
use crate::config::Need;
use crate::error::{Error, OrDatabase, Result, Stale};
use crate::keys::{Named, Whom, parse_keys, resolve};
use crate::outside::gives_access;
use crate::service::Oblivio;
use crate::state::State;
use crate::status::Summary;
use crate::steps::{Job, Parts, STILL_OPEN, Site};
use crate::time_check::Skew;

pub(crate) const NOTHING_TO_SUSPEND: &str =
    "the policy has no `suspend`, so nothing in the database keeps the account from being used";
pub(crate) const NOTHING_TO_REVOKE: &str =
    "no rule has `at = \"revoke\"`, so no session in the database was ended";

/// How [`Oblivio::request`] works.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RequestOptions {
    /// How long it can be cancelled, as in `"0s"` or `"30d"`. The default is the policy's.
    pub window: Option<String>,
    /// Who asks and why, for the history.
    pub origin: Origin,
}

/// A request's terms, once they are checked.
#[derive(Clone, Copy)]
struct Terms<'a> {
    window: (Period, &'static str),
    origin: &'a Origin,
    is_bulk: bool,
    /// Why the window cannot start yet, if it cannot.
    skew: Option<Skew>,
}

impl Oblivio {
    /// Opens a case: suspends the account and revokes its sessions now, and has the worker erase it
    /// when the window ends. If it has an open case, that is returned.
    ///
    /// With [`ErrorKind::Failed`](crate::ErrorKind::Failed) the case may have been opened, and the
    /// worker then does what is missing.
    pub async fn request(&self, id: &str, options: &RequestOptions) -> Result<Summary> {
        Summary::only(self.request_all(&[id], options).await?)
    }

    /// As [`Oblivio::request`], for the person themselves, whose session would not serve to ask again.
    /// It succeeds once the case is open, and logs any step that it leaves to the worker.
    pub async fn request_own(&self, id: &str, origin: Origin) -> Result<Summary> {
        match self.request(id, &RequestOptions { window: None, origin }).await {
            Err(ref error) if let Some(case) = error.case() => {
                self.warn(error.to_string());
                self.status(Whom::Case(case.to_owned())).await
            }
            result => result,
        }
    }

    /// As [`Oblivio::request`], with each account decided alone. The worker takes single requests
    /// before these.
    pub async fn request_all(
        &self,
        ids: &[impl AsRef<str> + Sync],
        options: &RequestOptions,
    ) -> Result<Vec<Summary>> {
        options.origin.ensure_fits()?;
        let window = match options.window.as_deref().map(Period::parse) {
            Some(Some(window)) => (window, "its own"),
            Some(None) => {
                return Err(Error::argument(
                    "the window is not a period; write it as 0s, 15min, 1h, 14d or 6mo",
                ));
            }
            None => (self.config.policy.lifecycle.cancel_window, "the policy's"),
        };
        let mut connected = self.connect(Need::Access).await?;
        let (positions, keys): (Vec<_>, Vec<_>) =
            parse_keys(&connected.1.plan, ids)?.into_iter().unzip();
        self.ensure_connectors(gives_access)?;
        self.ensure_reversible()?;
        let state = State::open_or_create(self).await?;
        let (oblivio, skew) = self.timed_for_request(&mut connected.0.session(), &state).await?;
        let terms = Terms { window, origin: &options.origin, is_bulk: keys.len() > 1, skew };
        let mut site = Site::new(&oblivio, connected, state);
        let (job, mut session) = site.job();
        let (mut parts, mut summaries) = (Parts::new(keys.len()), Vec::new());
        while let Some(part) = parts.next() {
            match job.request(&mut session, &keys[part.clone()], terms).await {
                Ok(more) => summaries.extend(more),
                Err(error) if parts.retry(&part, &error) => session.rollback().await,
                Err(error) => summaries.extend(
                    part.map(|_| Summary { error: Some(error.to_string()), ..Summary::default() }),
                ),
            }
        }
        site.close().await;
        summaries.iter_mut().zip(positions).for_each(|(summary, at)| summary.position = at + 1);
        Ok(summaries)
    }

    /// Withdraws a request, and puts back what suspending overwrote. Sessions stay revoked.
    /// It is [refused](crate::ErrorKind::Refused) once the erasure has begun, unless that has failed with
    /// nothing lost, and for a cancelled case that a [newer request](Stale::NewerRequest) has followed.
    pub async fn cancel(&self, whom: impl Into<Whom>, origin: &Origin) -> Result<Summary> {
        let summaries = self.cancel_all(&[whom.into()], origin).await?;
        // A failure that names its case says that the cancel is accepted, and this one is not.
        if summaries.iter().any(|summary| summary.error.as_deref() == Some(STILL_OPEN)) {
            return Err(Error::failed(STILL_OPEN));
        }
        Summary::only(summaries)
    }

    /// As [`Oblivio::cancel`], with each case decided alone.
    pub async fn cancel_all(&self, whom: &[Whom], origin: &Origin) -> Result<Vec<Summary>> {
        origin.ensure_fits()?;
        let (connected, state) = (self.connect(Need::Access).await?, State::open(self).await?);
        let is_open = |case: &Case| case.state.is_leaving();
        let named = resolve(state.as_deref(), Some(&connected.1.plan), whom, is_open).await?;
        let Some(state) = state else {
            let refused = Some(NO_CASE.to_owned());
            return Ok(named
                .iter()
                .map(|named| Summary {
                    position: named.position + 1,
                    refused: refused.clone(),
                    ..Summary::default()
                })
                .collect());
        };
        let mut site = Site::new(self, connected, state);
        let (job, mut session) = site.job();
        let summaries = job.cancel(&mut session, named, origin).await;
        site.close().await;
        summaries
    }
}

const NO_CASE: &str = "there is no request to cancel";
const NEWER_REQUEST: &str = "this request was cancelled before, but a newer request to delete the account is pending; \
     cancel that one to keep the account";

fn too_late(began: jiff::Timestamp) -> Error {
    Error::refused(format!("it is too late to cancel: the erasure began at {began:.0}"))
}

impl Job<'_> {
    async fn request(
        self,
        session: &mut Session<'_>,
        keys: &[Value],
        terms: Terms<'_>,
    ) -> Result<Vec<Summary>> {
        let canonical: Vec<_> = keys.iter().map(|key| canonical_key(self.plan, key)).collect();
        self.confirm_keys(session, &canonical).await?;
        let mut members = admit(session, &self.journal(), keys, Meant::Asker).await?;
        let (mut results, counted_on) = self.judge(session, &members).await?;
        let wanted: Vec<_> =
            (0..members.len()).filter(|at| matches!(results[*at], Ok(true))).collect();
        self.reopen(&mut members).await?;
        self.open(session, &mut members, (&wanted, &counted_on), terms).await?;

        let mut named = Vec::from_iter(members.iter().map(|member| Named {
            position: 0,
            key: member.key.clone(),
            case: member.case.clone(),
        }));
        let with_case: Vec<_> = members
            .iter()
            .filter(|member| member.case.as_ref().is_some_and(Case::owes_access))
            .map(|member| member.key.canonical.clone())
            .collect();
        if !self.plan.outlets.is_empty() && !with_case.is_empty() {
            self.take_for_providers(&with_case).await?;
            // A cancel or the worker may have come first.
            let ids: Vec<_> =
                members.iter().map(|member| member.case_id().unwrap_or_default()).collect();
            for ((member, id), cases) in
                members.iter_mut().zip(ids).zip(self.state.cases_of(&canonical).await?)
            {
                member.case = cases.into_iter().find(|case| case.id == id);
            }
        }
        let owes = |(at, member): &(usize, Admitted)| {
            results[*at].is_ok() && member.case.as_ref().is_some_and(Case::owes_access)
        };
        let (positions, mut owing): (Vec<_>, Vec<_>) =
            members.into_iter().enumerate().filter(owes).unzip();
        let failures = match self.end_access(session, &mut owing).await {
            Ok(failures) => failures,
            Err(error) => vec![Some(error); owing.len()],
        };
        for ((at, member), failure) in positions.into_iter().zip(owing).zip(failures) {
            named[at].case = member.case;
            results[at] = failure.map_or(Ok(true), |error| {
                Err(Error::failed(format!("the request is accepted, but the account's access has not ended yet; the worker will try again: {error}")))
            });
        }
        let has_outside = self.oblivio.config.policy.outlets.iter().any(gives_access);
        let gaps = [
            (
                self.misfit.is_some_and(|misfit| !misfit.is_only_of_absent_parts()),
                "the policy does not fit the schema, and the erasure will wait until it does; run `oblivio check`",
            ),
            (self.plan.subject.suspend.is_empty() && !has_outside, NOTHING_TO_SUSPEND),
            (!self.plan.has_stage(Stage::Revoke) && !has_outside, NOTHING_TO_REVOKE),
        ];
        let mut warnings: Vec<_> =
            gaps.into_iter().filter(|gap| gap.0).map(|gap| gap.1.to_owned()).collect();
        warnings.extend(self.tell(&canonical).await);
        // If this fails the lease runs out by itself.
        let _ = self.state.release(self.lease).await;
        self.summarise(named, &results, &warnings).await
    }

    /// For each member: whether a window is to start, or why the request is refused.
    /// Also gives the accounts that must stay for that to hold.
    async fn judge(
        self,
        session: &mut Session<'_>,
        members: &[Admitted],
    ) -> Result<(Vec<Result<bool>>, Vec<Value>)> {
        let judge = |(member, is_on): (&Admitted, bool)| match (&member.case, member.obstacle) {
            (_, Some(obstacle)) => Err(Error::refused(obstacle.explain(self.plan))),
            (Some(case), _) if case.within.is_some() => Err(Error::failed(STILL_OPEN)),
            // Someone switched it back on, and it asks anew.
            (Some(_), _) => Ok(is_on),
            (None, _) if member.subject.row.is_none() => Err(Error::no_account()),
            (None, _) => Ok(true),
        };
        let mut results: Vec<_> =
            members.iter().zip(self.switched_on(session, members).await?).map(judge).collect();
        let new: Vec<_> = (0..members.len())
            .filter(|at| results[*at].is_ok() && members[*at].case.is_none())
            .collect();
        let (journal, subjects) =
            (self.journal(), new.iter().map(|at| members[*at].subject.clone()));
        let mut group =
            Group::new(session, self.plan, &journal, subjects.collect(), self.oblivio.now())
                .await
                .or_database()?;
        for (at, refusal) in new.into_iter().zip(group.decide_request(session).await.or_database()?)
        {
            results[at] = refusal
                .map_or(Ok(true), |it| Err(Error::refused(it.why).in_plain_words(it.plainly)));
        }
        Ok((results, group.counted_on().to_vec()))
    }

    /// Commits the cases, before anything is done to their accounts.
    async fn open(
        self,
        session: &mut Session<'_>,
        members: &mut [Admitted],
        (wanted, counted_on): (&[usize], &[Value]),
        terms: Terms<'_>,
    ) -> Result<()> {
        if wanted.is_empty() {
            return Ok(());
        }
        let now = self.oblivio.now();
        let (old, new): (Vec<usize>, Vec<usize>) =
            wanted.iter().partition(|at| members[**at].case.is_some());
        let mut transaction = self.state.begin().await?;
        self.ensure_others_stay(session, &mut transaction, counted_on).await?;
        transaction.enlist(self.lease).await?;
        let mut renewed = transaction
            .lock(&Vec::from_iter(old.iter().filter_map(|at| members[*at].case_id())))
            .await?;
        let open = |at: &usize| {
            let mut case = Case::new(members[*at].key.clone(), members[*at].generation, now);
            (case.unsealed.holder, case.is_bulk) = (Some(self.lease.id.clone()), terms.is_bulk);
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

    async fn cancel(
        self,
        session: &mut Session<'_>,
        mut named: Vec<Named>,
        origin: &Origin,
    ) -> Result<Vec<Summary>> {
        let cases: Vec<_> = named.iter().filter_map(|named| named.case.clone()).collect();
        self.confirm(session, &cases).await?;
        // All are cancelled before any is reinstated, which takes longer while the worker goes on.
        let mut results = vec![Err(Error::refused(NO_CASE)); named.len()];
        let with_case: Vec<_> = (0..named.len()).filter(|at| named[*at].case.is_some()).collect();
        let ids: Vec<_> = cases.iter().map(|case| case.id.clone()).collect();
        let cases = self
            .state
            .change(&ids, |at, case| results[with_case[at]] = self.withdraw(case, origin))
            .await?;
        for (at, mut case) in with_case.into_iter().zip(cases) {
            if let Some(owing) = case.as_ref().filter(|case| case.owes.contains(&Duty::Reinstate)) {
                match self.finish_cancel(session, owing).await {
                    Ok(finished) => case = finished,
                    Err(error) => results[at] = Err(error),
                }
            }
            named[at].case = case;
        }
        self.refuse_overtaken(session, &named, &mut results).await?;
        let warnings = Vec::from_iter(
            self.tell(&Vec::from_iter(named.iter().map(|named| named.key.canonical.clone()))).await,
        );
        self.summarise(named, &results, &warnings).await
    }

    fn withdraw(self, case: &mut Case, origin: &Origin) -> Result<bool> {
        match case.began_at {
            // Where nothing tells whether the application's transaction committed, a cancel says that it did not.
            _ if case.within.is_some() && !case.waits_for(AttentionKind::Doubt) => {
                Err(Error::failed(STILL_OPEN))
            }
            _ if case.can_be_cancelled() || case.within.is_some() => {
                case.cancel(self.oblivio.now(), origin);
                Ok(true)
            }
            Some(began) => Err(too_late(began)),
            _ => Ok(false),
        }
    }

    /// "Cancelled before" would be taken to mean that the account is kept, which a later case undoes.
    async fn refuse_overtaken(
        self,
        session: &mut Session<'_>,
        named: &[Named],
        results: &mut [Result<bool>],
    ) -> Result<()> {
        let repeated =
            Vec::from_iter((0..named.len()).filter(|at| matches!(results[*at], Ok(false))));
        let keys = Vec::from_iter(repeated.iter().map(|at| named[*at].key.canonical.clone()));
        self.confirm_keys(session, &keys).await?;
        for (at, cases) in repeated.into_iter().zip(self.state.cases_of(&keys).await?) {
            let newer = named[at].case.as_ref().and_then(|case| case.overtaken_by(&cases));
            let Some(newer) = newer else { continue };
            results[at] = Err(match newer.began_at {
                _ if newer.within.is_some() => Error::failed(STILL_OPEN),
                Some(began) if !newer.can_be_cancelled() => too_late(began),
                _ => Error::outdated(Stale::NewerRequest, NEWER_REQUEST)
                    .in_case(Some(newer.id.clone())),
            });
        }
        Ok(())
    }

    pub async fn summarise(
        self,
        named: Vec<Named>,
        results: &[Result<bool>],
        warnings: &[String],
    ) -> Result<Vec<Summary>> {
        let mut summaries = Summary::of_all(Some(self.state), named).await?;
        for (summary, result) in summaries.iter_mut().zip(results) {
            summary.end(result);
            summary.warnings.extend(warnings.iter().filter(|_| result.is_ok()).cloned());
        }
        Ok(summaries)
    }
}
