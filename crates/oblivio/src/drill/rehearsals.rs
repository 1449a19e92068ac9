//! The four rehearsals. Each ends at the first check that does not hold, unless it has erased
//! already.

use oblivio_engine::accounts::Account;

use super::DrillAccount;
use super::application::{Application, Credential, Response};
use super::checklist::{CheckFailure, CheckResult, Checklist, DrillOutcome, holds_if};
use super::database::DatabaseChecks;
use crate::case::Origin;
use crate::commands::{self, RequestOptions};
use crate::context::Context;
use crate::error::Error;
use crate::lifecycle::EraseOptions;
use crate::report::{Report, Status};

const OLD_CREDENTIAL: &str = "the old credential is refused";
const SAME_KEY: &str = "the account and its key are the same";

/// One throw-away account, and all that acts on it.
pub(super) struct TestAccount<'a> {
    pub context: &'a Context,
    pub application: &'a Application<'a>,
    pub database: &'a DatabaseChecks<'a>,
    pub account: &'a DrillAccount,
    /// Its row, as the drill first found it.
    pub row: &'a Account,
}

/// A credential that was seen to work.
struct SignedIn {
    credential: Credential,
    /// How `read` answers a request with no credential, which may be a redirect or a 404.
    refusal: u16,
}

impl TestAccount<'_> {
    pub async fn logout(&self, checklist: &mut Checklist) -> Option<()> {
        let signed_in = self.enter(checklist).await?;
        checklist.note("sign-out is accepted", self.sign_out(&signed_in).await)?;
        self.recover(checklist, &signed_in).await
    }

    pub async fn theft(&self, checklist: &mut Checklist) -> Option<()> {
        let signed_in = self.enter(checklist).await?;
        checklist.note("its sessions are revoked", self.revoke().await)?;
        self.recover(checklist, &signed_in).await
    }

    pub async fn shutdown(&self, checklist: &mut Checklist) -> Option<()> {
        let signed_in = self.enter(checklist).await?;
        self.leave(checklist, &signed_in).await
    }

    pub async fn dispute(&self, checklist: &mut Checklist) -> Option<()> {
        let signed_in = self.enter(checklist).await?;
        let retained = self.database.retained(self.row).await;
        let retained = checklist.note("it has records to retain", retained)?;
        self.leave(checklist, &signed_in).await?;
        if !retained.kept.is_empty() {
            let joined = self.database.still_join(self.row, &retained.kept).await;
            checklist.note("kept rows join to the same key", joined);
        }
        if !retained.clocks.is_empty() {
            let listed = self.database.are_on_record(self.row, &retained.clocks).await;
            checklist.note("the key's case leads to rows on a clock", listed);
        }
        Some(())
    }

    /// Shows that the requests whose refusal is checked later can succeed, and can be refused.
    async fn enter(&self, checklist: &mut Checklist) -> Option<SignedIn> {
        let refusal = checklist.note("a stranger cannot read", self.read_signed_out().await)?;
        let credential = self.sign_in(DrillOutcome::Failed).await;
        Some(SignedIn { credential: checklist.note("it signs in and reads", credential)?, refusal })
    }

    /// After a session has ended, and nothing else.
    async fn recover(&self, checklist: &mut Checklist, signed_in: &SignedIn) -> Option<()> {
        checklist.note(
            OLD_CREDENTIAL,
            self.is_refused(&signed_in.credential, signed_in.refusal).await,
        )?;
        checklist.note("sign-in works again", self.sign_in(DrillOutcome::Broken).await)?;
        checklist.note(SAME_KEY, self.database.is_same(&self.account.login, self.row).await)
    }

    /// Requests the deletion, and erases. `Some` if the account was erased.
    async fn leave(&self, checklist: &mut Checklist, signed_in: &SignedIn) -> Option<()> {
        let login = &self.account.login;
        checklist.note(SAME_KEY, self.database.is_same(login, self.row).await)?;
        // An application that does not notice the request may not be on this database at all.
        if self.shut_out(checklist, signed_in).await.is_none() {
            checklist.note("the request is withdrawn, with nothing erased", self.withdraw().await);
            return None;
        }
        let report = checklist.note("it is erased", self.erase().await)?;
        checklist.note("nothing is left of it", is_clean(&report));
        checklist.note("sign-in is still refused", self.cannot_sign_in(signed_in).await);
        // Last, since some applications make an account for whoever signs in.
        let lookup = self.database.is_not_found(login, self.row).await;
        checklist.note("it is not found by its address", lookup);
        Some(())
    }

    async fn shut_out(&self, checklist: &mut Checklist, signed_in: &SignedIn) -> Option<()> {
        checklist.note("its deletion is requested", self.request().await)?;
        checklist.note(
            OLD_CREDENTIAL,
            self.is_refused(&signed_in.credential, signed_in.refusal).await,
        )?;
        checklist.note("sign-in is refused", self.cannot_sign_in(signed_in).await)
    }

    async fn read_signed_out(&self) -> CheckResult<u16> {
        let answer = self.application.read(self.account, None).await?;
        if answer.is_success() {
            let why = format!("{} with no credential; name something private", answer.seen);
            return Err(CheckFailure(DrillOutcome::Unproven, why));
        }
        Ok((answer.status, answer.seen))
    }

    /// `otherwise` is what it means if the application says no.
    async fn sign_in(&self, otherwise: DrillOutcome) -> CheckResult<Credential> {
        let (answer, credential) = self.application.sign_in(self.account).await?;
        let mut seen = answer.seen;
        let Some(credential) = credential else {
            return Err(CheckFailure(otherwise, format!("{seen}, and gave no credential")));
        };
        // Twice, since a credential that works only once would be refused whatever happened.
        for _ in 0..2 {
            let answer = self.application.read(self.account, Some(&credential)).await?;
            if !answer.is_success() {
                return Err(CheckFailure(
                    otherwise,
                    format!("{} to the new credential", answer.seen),
                ));
            }
            seen = answer.seen;
        }
        Ok((credential, seen))
    }

    async fn sign_out(&self, signed_in: &SignedIn) -> CheckResult {
        match self.application.sign_out(self.account, &signed_in.credential).await? {
            Response { status: ..400, seen } => Ok(((), seen)),
            Response { seen, .. } => Err(CheckFailure(DrillOutcome::Failed, seen)),
        }
    }

    async fn is_refused(&self, credential: &Credential, refusal: u16) -> CheckResult {
        let answer = self.application.read(self.account, Some(credential)).await?;
        if answer.is_success() || [401, 403, refusal].contains(&answer.status) {
            return holds_if(!answer.is_success(), answer.seen);
        }
        let why = format!("{}, which is not how it refuses a stranger", answer.seen);
        Err(CheckFailure(DrillOutcome::Failed, why))
    }

    async fn cannot_sign_in(&self, signed_in: &SignedIn) -> CheckResult {
        match self.application.sign_in(self.account).await? {
            (answer, None) => holds_if(true, answer.seen),
            // A form that is shown again often sets cookies too. Only using them tells.
            (_, Some(cookies)) if self.application.uses_cookies() => {
                self.is_refused(&cookies, signed_in.refusal).await
            }
            (answer, Some(_)) => holds_if(false, format!("{}, and gave a token", answer.seen)),
        }
    }

    fn key(&self) -> String {
        self.row.key.to_text()
    }

    async fn revoke(&self) -> CheckResult {
        Ok(((), commands::revoke(self.context, &self.key(), &origin()).await?.warnings.join("; ")))
    }

    async fn request(&self) -> CheckResult {
        // A window of its own, so that no worker erases it, even if the drill is interrupted.
        let options = RequestOptions {
            window: Some("10y".to_owned()),
            origin: origin(),
            ..RequestOptions::default()
        };
        let summary = commands::request(self.context, self.key().into(), &options).await?;
        let case = summary.case.map(|case| format!("case {case}"));
        Ok(((), Vec::from_iter(case.into_iter().chain(summary.warnings)).join("; ")))
    }

    async fn withdraw(&self) -> CheckResult {
        // A request that failed may have opened its case, or not.
        if !commands::status(self.context, self.key().into())
            .await?
            .state
            .is_some_and(|state| state.is_leaving())
        {
            return Ok(((), "no case was opened".to_owned()));
        }
        Ok((
            (),
            commands::cancel(self.context, self.key().into(), &origin()).await?.warnings.join("; "),
        ))
    }

    async fn erase(&self) -> CheckResult<Report> {
        let options = EraseOptions { new_account: true, origin: origin(), ..Default::default() };
        let report = commands::erase(self.context, &[self.key().into()], &options)
            .await?
            .pop()
            .unwrap_or_default();
        if let Some(why) = report.error.as_ref().or(report.refused.as_ref()) {
            return Err(Error::failed(format!("{why}; its case stays open")).into());
        }
        let rows: u64 = report.changes.tables.values().map(|counts| counts.deleted).sum();
        Ok((report, format!("rows deleted: {rows}")))
    }
}

fn origin() -> Origin {
    Origin::default().by("oblivio drill")
}

fn is_clean(report: &Report) -> CheckResult {
    let Some(verdict) = &report.verdict else {
        return Err(CheckFailure(DrillOutcome::Unproven, "no scan ran".to_owned()));
    };
    let residue = verdict.residue.iter().map(|at| format!("in `{}.{}`", at.table, at.column));
    let unseen = verdict.unseen.iter().map(|at| format!("`{}` was not searched", at.place));
    let outside = report.outside.iter().filter(|(_, at)| at.left > 0 && !at.read_only);
    let places = residue.chain(unseen).chain(outside.map(|(name, _)| format!("in `{name}`")));
    holds_if(report.status() == Status::Done, Vec::from_iter(places).join(", "))
}
