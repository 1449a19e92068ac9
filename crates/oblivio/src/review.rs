//! What an operator decides about a case: holds, approvals, and accepted residue.

use oblivio_sql::accounts;

use crate::case::{AccountKey, AttentionKind, Case, CaseState, Origin, What};
use crate::config::Need;
use crate::error::{Error, OrDatabase, Result};
use crate::journal::Journal;
use crate::keys::{Named, Whom, parse_keys};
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
        let earlier = state.standings(std::slice::from_ref(&key.canonical)).await?.remove(0).hold;
        // One key has one hold, so a second matter must not hide the first.
        let (since, first) =
            earlier.map_or((self.now(), Origin::default()), |hold| (hold.since, hold.origin));
        let hold = Hold { subject: key.value.to_text(), since, origin: first.and(origin) };
        self.set_hold(&state, key, Some(&hold), origin).await
    }

    /// Ends the hold on an account, and lets its case go on.
    pub async fn lift_hold(&self, id: &str, origin: &Origin) -> Result<Summary> {
        origin.ensure_fits()?;
        let state = State::open(self).await?;
        let named = self.resolve(state.as_deref(), &[id.into()], |_| true).await?;
        let key = named[0].key.clone();
        let mut summary = Summary::only(Summary::of_all(state.as_deref(), named).await?)?;
        match state.filter(|_| summary.hold.is_some()) {
            Some(state) => self.set_hold(&state, key, None, origin).await,
            None => {
                summary.warnings.push("there was no hold on this account".to_owned());
                Ok(summary)
            }
        }
    }

    async fn set_hold(
        &self,
        state: &State,
        key: AccountKey,
        hold: Option<&Hold>,
        origin: &Origin,
    ) -> Result<Summary> {
        let known = state.cases_of(std::slice::from_ref(&key.canonical)).await?.concat();
        let ids: Vec<_> = known
            .into_iter()
            .filter(|case| case.state != CaseState::Cancelled)
            .map(|case| case.id)
            .collect();
        let mut transaction = state.begin().await?;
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
        transaction.set_hold(&key, hold).await?;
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
    pub async fn approve(&self, whom: &[Whom], origin: &Origin) -> Result<Vec<Summary>> {
        origin.ensure_fits()?;
        let approve = |case: &mut Case| match case.state {
            CaseState::Pending if !case.is_approved => {
                case.is_approved = true;
                case.note_from(self.now(), What::Approved, "approved", origin);
                case.release_from(AttentionKind::Approval);
                Ok(true)
            }
            CaseState::Cancelled => Err(Error::refused("the case is cancelled")),
            _ => Ok(false),
        };
        self.decide(whom, |case| case.state == CaseState::Pending, approve).await
    }

    /// Lets a case close with the residue that its last scan found; the receipt shows the reason.
    /// For a case in doubt, says that the row with its key is someone else's.
    pub async fn accept(&self, whom: impl Into<Whom>, origin: &Origin) -> Result<Summary> {
        origin.ensure_reason()?;
        let accept = |case: &mut Case| {
            if case.waits_for(AttentionKind::Doubt) {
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
                case.accept_residue(self.now(), origin);
            } else {
                return Err(Error::refused(
                    "there is nothing to accept: no scan of this case has found residue that is still open",
                ));
            }
            Ok(true)
        };
        Summary::only(self.decide(&[whom.into()], |case| case.attention.is_some(), accept).await?)
    }

    async fn decide(
        &self,
        whom: &[Whom],
        prefer: fn(&Case) -> bool,
        decide: impl Fn(&mut Case) -> Result<bool>,
    ) -> Result<Vec<Summary>> {
        let state = State::existing(self).await?;
        let mut named = self.resolve(Some(&state), whom, prefer).await?;
        let mut results = vec![Err(Error::refused(NO_CASE)); named.len()];
        let cases = named
            .iter()
            .enumerate()
            .filter_map(|(at, named)| Some((at, named.case.as_ref()?.id.clone())));
        let (positions, ids): (Vec<_>, Vec<_>) = cases.unzip();
        let cases = state.change(&ids, |at, case| results[positions[at]] = decide(case)).await?;
        positions.into_iter().zip(cases).for_each(|(at, case)| named[at].case = case);
        let mut summaries = Summary::of_all(Some(&state), named).await?;
        state.close().await;
        summaries.iter_mut().zip(&results).for_each(|(summary, result)| summary.end(result));
        Ok(summaries)
    }
}
