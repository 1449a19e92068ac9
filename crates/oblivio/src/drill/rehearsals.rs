//! The four rehearsals. Each ends at the first check that does not hold, unless it has erased already.

use oblivio_sql::accounts::Account;

use super::DrillAccount;
use super::application::{Answer, Application, Credential};
use super::database::Database;
use super::sheet::{DrillOutcome, Miss, Sheet, Tried, holds_if};
use crate::case::Origin;
use crate::erase::EraseOptions;
use crate::error::Error;
use crate::report::{Report, Status};
use crate::request::RequestOptions;
use crate::service::Oblivio;

const OLD_CREDENTIAL: &str = "the old credential is refused";
const SAME_KEY: &str = "the account and its key are the same";

/// One throw-away account, and all that acts on it.
pub(super) struct Actor<'a> {
    pub oblivio: &'a Oblivio,
    pub application: &'a Application<'a>,
    pub database: &'a Database<'a>,
    pub account: &'a DrillAccount,
    /// Its row, as the drill first found it.
    pub row: &'a Account,
}

/// A credential that was seen to work.
struct Visit {
    credential: Credential,
    /// How `read` answers a stranger, which may be a redirect or a 404.
    refusal: u16,
}

impl Actor<'_> {
    pub async fn logout(&self, sheet: &mut Sheet) -> Option<()> {
        let visit = self.enter(sheet).await?;
        sheet.note("sign-out is accepted", self.sign_out(&visit).await)?;
        self.recover(sheet, &visit).await
    }

    pub async fn theft(&self, sheet: &mut Sheet) -> Option<()> {
        let visit = self.enter(sheet).await?;
        sheet.note("its sessions are revoked", self.revoke().await)?;
        self.recover(sheet, &visit).await
    }

    pub async fn shutdown(&self, sheet: &mut Sheet) -> Option<()> {
        let visit = self.enter(sheet).await?;
        self.leave(sheet, &visit).await
    }

    pub async fn dispute(&self, sheet: &mut Sheet) -> Option<()> {
        let visit = self.enter(sheet).await?;
        let retained = self.database.retained(self.row).await;
        let retained = sheet.note("it has records to retain", retained)?;
        self.leave(sheet, &visit).await?;
        if !retained.kept.is_empty() {
            let joined = self.database.still_join(self.row, &retained.kept).await;
            sheet.note("kept rows join to the same key", joined);
        }
        if !retained.clocks.is_empty() {
            let listed = self.database.are_on_record(self.row, &retained.clocks).await;
            sheet.note("the key's case leads to rows on a clock", listed);
        }
        Some(())
    }

    /// Shows that the requests whose refusal is checked later can succeed, and can be refused.
    async fn enter(&self, sheet: &mut Sheet) -> Option<Visit> {
        let refusal = sheet.note("a stranger cannot read", self.read_as_stranger().await)?;
        let credential = self.sign_in(DrillOutcome::Failed).await;
        Some(Visit { credential: sheet.note("it signs in and reads", credential)?, refusal })
    }

    /// After a session has ended, and nothing else.
    async fn recover(&self, sheet: &mut Sheet, visit: &Visit) -> Option<()> {
        sheet.note(OLD_CREDENTIAL, self.is_refused(&visit.credential, visit.refusal).await)?;
        sheet.note("sign-in works again", self.sign_in(DrillOutcome::Broken).await)?;
        sheet.note(SAME_KEY, self.database.is_same(&self.account.login, self.row).await)
    }

    /// Requests the deletion, and erases. `Some` if the account was erased.
    async fn leave(&self, sheet: &mut Sheet, visit: &Visit) -> Option<()> {
        let login = &self.account.login;
        sheet.note(SAME_KEY, self.database.is_same(login, self.row).await)?;
        // An application that does not notice the request may not be on this database at all.
        if self.shut_out(sheet, visit).await.is_none() {
            sheet.note("the request is withdrawn, with nothing erased", self.withdraw().await);
            return None;
        }
        let report = sheet.note("it is erased", self.erase().await)?;
        sheet.note("nothing is left of it", is_clean(&report));
        sheet.note("sign-in is still refused", self.cannot_sign_in(visit).await);
        // Last, since some applications make an account for whoever signs in.
        let lookup = self.database.is_not_found(login, self.row).await;
        sheet.note("it is not found by its address", lookup);
        Some(())
    }

    async fn shut_out(&self, sheet: &mut Sheet, visit: &Visit) -> Option<()> {
        sheet.note("its deletion is requested", self.request().await)?;
        sheet.note(OLD_CREDENTIAL, self.is_refused(&visit.credential, visit.refusal).await)?;
        sheet.note("sign-in is refused", self.cannot_sign_in(visit).await)
    }

    async fn read_as_stranger(&self) -> Tried<u16> {
        let answer = self.application.read(self.account, None).await?;
        if answer.is_success() {
            let why = format!("{} with no credential; name something private", answer.seen);
            return Err(Miss(DrillOutcome::Unproven, why));
        }
        Ok((answer.status, answer.seen))
    }

    /// `otherwise` is what it means if the application says no.
    async fn sign_in(&self, otherwise: DrillOutcome) -> Tried<Credential> {
        let (answer, credential) = self.application.sign_in(self.account).await?;
        let mut seen = answer.seen;
        let Some(credential) = credential else {
            return Err(Miss(otherwise, format!("{seen}, and gave no credential")));
        };
        // Twice, since a credential that works only once would be refused whatever happened.
        for _ in 0..2 {
            let answer = self.application.read(self.account, Some(&credential)).await?;
            if !answer.is_success() {
                return Err(Miss(otherwise, format!("{} to the new credential", answer.seen)));
            }
            seen = answer.seen;
        }
        Ok((credential, seen))
    }

    async fn sign_out(&self, visit: &Visit) -> Tried {
        match self.application.sign_out(self.account, &visit.credential).await? {
            Answer { status: ..400, seen } => Ok(((), seen)),
            Answer { seen, .. } => Err(Miss(DrillOutcome::Failed, seen)),
        }
    }

    async fn is_refused(&self, credential: &Credential, refusal: u16) -> Tried {
        let answer = self.application.read(self.account, Some(credential)).await?;
        if answer.is_success() || [401, 403, refusal].contains(&answer.status) {
            return holds_if(!answer.is_success(), answer.seen);
        }
        let why = format!("{}, which is not how it refuses a stranger", answer.seen);
        Err(Miss(DrillOutcome::Failed, why))
    }

    async fn cannot_sign_in(&self, visit: &Visit) -> Tried {
        match self.application.sign_in(self.account).await? {
            (answer, None) => holds_if(true, answer.seen),
            // A form that is shown again often sets cookies too. Only using them tells.
            (_, Some(cookies)) if self.application.uses_cookies() => {
                self.is_refused(&cookies, visit.refusal).await
            }
            (answer, Some(_)) => holds_if(false, format!("{}, and gave a token", answer.seen)),
        }
    }

    fn key(&self) -> String {
        self.row.key.to_text()
    }

    async fn revoke(&self) -> Tried {
        Ok(((), self.oblivio.revoke(&self.key(), &origin()).await?.warnings.join("; ")))
    }

    async fn request(&self) -> Tried {
        // A window of its own, so that no worker erases it, even if the drill is interrupted.
        let options = RequestOptions { window: Some("10y".to_owned()), origin: origin() };
        let summary = self.oblivio.request(&self.key(), &options).await?;
        let case = summary.case.map(|case| format!("case {case}"));
        Ok(((), Vec::from_iter(case.into_iter().chain(summary.warnings)).join("; ")))
    }

    async fn withdraw(&self) -> Tried {
        // A request that failed may have opened its case, or not.
        if !self.oblivio.status(self.key()).await?.state.is_some_and(|state| state.is_leaving()) {
            return Ok(((), "no case was opened".to_owned()));
        }
        Ok(((), self.oblivio.cancel(self.key(), &origin()).await?.warnings.join("; ")))
    }

    async fn erase(&self) -> Tried<Report> {
        let options = EraseOptions { new_account: true, origin: origin(), ..Default::default() };
        let report = self.oblivio.erase(&[self.key()], &options).await?.pop().unwrap_or_default();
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

fn is_clean(report: &Report) -> Tried {
    let Some(verdict) = &report.verdict else {
        return Err(Miss(DrillOutcome::Unproven, "no scan ran".to_owned()));
    };
    let residue = verdict.residue.iter().map(|at| format!("in `{}.{}`", at.table, at.column));
    let unseen = verdict.unseen.iter().map(|at| format!("`{}` was not searched", at.place));
    let outside = report.outside.iter().filter(|(_, at)| at.left > 0 && !at.read_only);
    let places = residue.chain(unseen).chain(outside.map(|(name, _)| format!("in `{name}`")));
    holds_if(report.status() == Status::Done, Vec::from_iter(places).join(", "))
}
