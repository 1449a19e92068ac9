//! The checks of a drill that look at the database and the state.

use oblivio_core::plan::{Plan, ReferenceId};
use oblivio_core::value::Key;
use oblivio_engine::accounts::Account;
use oblivio_engine::{RetainedRow, verify};

use super::checklist::{CheckFailure, CheckResult, DrillOutcome, holds_if};
use crate::commands;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::journal::Journal;
use crate::lifecycle::{AccountChoice, identify_one};
use crate::source::{AccountSource, Need, Planned, Source, SourceConnection};

/// It connects for each look, so that no reader is in the way of an erasure.
pub(super) struct DatabaseChecks<'a> {
    context: &'a Context,
    plan: Plan,
}

/// The records that the policy retains of an account.
pub(super) struct Retained {
    /// The rows that go on holding its id, by column.
    pub kept: Vec<(ReferenceId, Vec<Key>)>,
    pub clocks: Vec<RetainedRow>,
}

impl<'a> DatabaseChecks<'a> {
    pub async fn open(context: &'a Context) -> Result<Self> {
        Ok(Self { context, plan: Planned::fetch(context, Need::Write).await?.plan })
    }

    async fn connect(&self) -> Result<SourceConnection> {
        SourceConnection::open(self.context).await
    }

    async fn holders(&self, login: &str) -> Result<Vec<Account>> {
        let mut connection = self.connect().await?;
        let holders = connection
            .source()
            .find_by_identifier(&self.plan, &[login], None)
            .await
            .map(|found| found.concat());
        connection.close().await;
        Ok(holders?.into_iter().map(|(row, _)| row).collect())
    }

    /// The one account that each login names.
    pub async fn find_both(&self, logins: [&str; 2]) -> Result<[Account; 2]> {
        let rows = [self.only(logins[0], 1).await?, self.only(logins[1], 2).await?];
        match has_key(&rows[0], &rows[1]) {
            true => Err(Error::input("both logins are of one account; a drill needs two")),
            false => Ok(rows),
        }
    }

    async fn only(&self, login: &str, number: usize) -> Result<Account> {
        if login.trim().is_empty() {
            return Err(Error::input(format!("login {number} is empty")));
        }
        let mut rows = self.holders(login).await?;
        rows.retain(|row| row.is_account);
        match (rows.pop(), rows.is_empty()) {
            // The drill names the account to the other commands by its id, as text.
            (Some(row), true) if row.key.to_text().trim() != row.key.to_text() => {
                Err(Error::refused(format!(
                    "the id of account {number} begins or ends with a space; use another account"
                )))
            }
            (Some(row), true) => Ok(row),
            (Some(_), false) => Err(Error::refused(format!(
                "several accounts have login {number}; name one that has its own"
            ))),
            (None, _) => Err(Error::input(format!(
                "no account has login {number}; make the account, and list the column that it \
                 signs in with under `identifiers` in [subject]"
            ))),
        }
    }

    pub async fn is_same(&self, login: &str, was: &Account) -> CheckResult {
        let mut rows = self.holders(login).await?;
        rows.retain(|row| row.is_account);
        match rows.as_slice() {
            [row] if has_key(row, was) && row.created == was.created => holds_if(true, ""),
            [] => holds_if(false, "no account has the login now"),
            _ => holds_if(false, "another account has the login now"),
        }
    }

    pub async fn is_not_found(&self, login: &str, was: &Account) -> CheckResult {
        // A tombstone may have stopped counting as an account, and still have the address.
        match self.holders(login).await?.iter().any(|row| row.is_account || has_key(row, was)) {
            true => holds_if(false, "a row of the accounts' table still has the login"),
            false => holds_if(true, ""),
        }
    }

    /// What an erasure would retain.
    pub async fn retained(&self, row: &Account) -> CheckResult<Retained> {
        let (mut connection, state) = (self.connect().await?, self.context.state().await?);
        let (plan, now) = (&self.plan, self.context.now());
        let (journal, source) =
            (Journal::new(self.context, plan, state.as_deref()), &mut connection.source());
        let subject =
            identify_one(source, &journal, &row.key, AccountChoice::Present).await?.subject;
        let mut group = source.start_group(&journal, vec![subject], now).await?;
        let decision = source.assess(&mut group).await?;
        connection.close().await;
        if let Some(state) = &state {
            state.close().await;
        }
        if let Some(why) = decision.refusal(0) {
            return Err(Error::of_refusal(why).into());
        }
        let (kept, clocks) =
            (verify::kept_rows(&decision, plan), decision.previews(plan, 1).remove(0).clocks);
        if kept.is_empty() && clocks.is_empty() {
            let why = "the policy retains no row of account 2, so this rehearsal proved nothing; \
                give the account an invoice, or whatever a `keep` or `retain_for` rule keeps";
            return Err(CheckFailure(DrillOutcome::Unproven, why.to_owned()));
        }
        let holding: usize = kept.iter().map(|(_, rows)| rows.len()).sum();
        let seen = format!("{holding} to keep the key, {} to go on a clock", clocks.len());
        Ok((Retained { kept, clocks }, seen))
    }

    pub async fn still_join(&self, was: &Account, kept: &[(ReferenceId, Vec<Key>)]) -> CheckResult {
        let (mut connection, mut seen, mut holds) = (self.connect().await?, Vec::new(), true);
        let source = &mut connection.source();
        for (reference, identities) in kept {
            let (reference, wanted) = (*reference, identities.len());
            let rows = source.count_joined(&self.plan, reference, identities, &was.key).await?;
            holds &= rows == wanted;
            seen.push(format!("{rows} of {wanted} by `{}`", self.plan.place(reference)));
        }
        connection.close().await;
        holds_if(holds, seen.join(", "))
    }

    /// A detached row has lost the id, and is tied to it only by its retention period in the id's
    /// case.
    pub async fn are_on_record(&self, was: &Account, wanted: &[RetainedRow]) -> CheckResult {
        let case = commands::status(self.context, was.key.to_text().into()).await?.case;
        let state = self.context.existing_state().await?;
        let running = state.close_after(state.retained_rows_of(case.as_slice())).await;
        let mut running = Vec::from_iter(running?.into_values().flatten());
        running.retain(|clock| wanted.iter().any(|w| w.table == clock.table && w.key == clock.key));
        let mut connection = self.connect().await?;
        let rows = connection.source().count_retained(&self.plan, &running).await;
        connection.close().await;
        let rows = rows?;
        holds_if(rows == wanted.len(), format!("{rows} of {} are there", wanted.len()))
    }
}

fn has_key(row: &Account, of: &Account) -> bool {
    Key::of([&row.key]) == Key::of([&of.key])
}
